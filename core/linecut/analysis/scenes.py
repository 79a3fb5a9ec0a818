"""The entry to analysis. With everything cached it loads no model and no decoder."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from linecut.analysis.run import Inputs, Run
from linecut.analysis.scene_cache import PackedScenes, packed, unpacked
from linecut.errors import LinecutError, WriteError
from linecut.faces.models import SCENE_MODELS, at_hand, fetched
from linecut.media.catalogue import start_probing
from linecut.media.takes import gather_takes
from linecut.models import SENTENCE_ENCODER, lacking
from linecut.options import AnalysisOptions
from linecut.project import Project, Sources, as_project
from linecut.project.corrections import decided
from linecut.project.decisions import Decisions
from linecut.project.line_changes import rewritten, with_line_numbers, wordings
from linecut.project.migrations import placed_by_people
from linecut.project.take_files import fingerprints
from linecut.scene import Scene
from linecut.screenplay import Line, Script
from linecut.util.cache import Cache, Entry, code_stamp
from linecut.util.files import read_bytes
from linecut.util.progress import Progress
from linecut.workers.pool import Workers

StrPath = str | PathLike[str]


def analyze_scenes(
    script: StrPath | None,
    media: StrPath | Iterable[StrPath],
    *,
    project: Project | StrPath | None = None,
    options: AnalysisOptions | None = None,
    progress: Progress = lambda done, total: None,
    workers: int | None = None,
    cluster: str | None = None,
) -> tuple[Scene, ...]:
    """Analyse every scene that the media cover, with the project's corrections. Without a script, one is drafted."""
    project = as_project(project)
    sources = Sources(None if script is None else Path(script), paths_of(media), options or AnalysisOptions())
    scenes, decisions = migrated_with_scenes(
        project,
        lambda decisions: undecided_scenes(sources, decisions, Run(project.cache, progress, Workers(workers, cluster))),
    )
    return tuple(decided(scene, decisions) for scene in with_line_numbers(scenes, decisions.rewrites))


def migrated_with_scenes(project: Project, find: Callable[[Decisions], list[Scene]]) -> tuple[list[Scene], Decisions]:
    """Find the scenes, and save what they add to decisions from an earlier version: spots for names, and drafts."""

    def completed(decisions: Decisions) -> Decisions:
        decisions = placed_by_people(decisions, scenes)
        return decisions.with_drafts(scene for scene in scenes if not decisions.revision(scene).drafts)

    scenes = find(before := project.decisions())
    if (decisions := completed(before)) == before:
        return scenes, before
    with suppress(WriteError):  # a project that is read-only is migrated on every run
        decisions = project.change_decisions(completed)
    return scenes if decisions.names == before.names else find(decisions), decisions


def paths_of(media: StrPath | Iterable[StrPath]) -> tuple[Path, ...]:
    return (Path(media),) if isinstance(media, str | PathLike) else tuple(map(Path, media))


def undecided_scenes(sources: Sources, decisions: Decisions, run: Run) -> list[Scene]:
    """Analyse the scenes, without the editor's corrections. The run's workers are ended."""
    options = sources.options

    def found() -> list[Scene]:
        gathered = gather_takes(sources.media, run.cache, options.takes, workers, preload="linecut.speech.pipeline")
        scripted = [scene.lines for scene in screenplay.scenes] if screenplay else []
        rewrites = wordings(decisions.carried_to_script(scripted, gathered.takes).rewrites_of(gathered.takes))
        worded = [rewritten(lines, rewrites) for lines in scripted]
        cast = {line.speaker for lines in worded for line in lines}
        models = (*(SCENE_MODELS if any(take.cameras for take in gathered.takes) else ()), SENTENCE_ENCODER)
        names = decisions.carried_to_script(worded, gathered.takes).names_of(gathered.takes, cast)
        inputs = Inputs(screenplay, gathered.takes, options, names, rewrites, at_hand(models))
        entry = partial(run.cache.entry, PackedScenes, code_stamp())
        problems: list[str] = []
        if not (scenes := unpacked(entry(inputs).load())):
            from linecut.analysis.pipeline import find_scenes

            inputs = replace(inputs, models=fetched(models))
            scenes, problems = find_scenes(inputs, sources.script, run)
            if not problems:  # or the next run would not try those files again
                entry(inputs).save(packed(scenes))
        files = frozenset(fingerprints(gathered.takes))
        scenes = [replace(scene, other_scenes=_other_scenes(scene, worded), job_files=files) for scene in scenes]
        return _noted(scenes, (*gathered.notes, *problems, *lacking(models)))

    with run.workers as workers:
        meanwhile = partial(start_probing, sources.media, run.cache, workers)
        screenplay = cached_script(sources.script, run.cache, meanwhile) if sources.script else None
        if screenplay:
            characters = dict.fromkeys(line.speaker for scene in screenplay.scenes for line in scene.lines)
            options = replace(options, takes=replace(options.takes, characters=tuple(characters)))
        named = _scenes_named(screenplay, options)  # fails before the footage is waited for
        scenes, gone = workers.rerun_if_changed(found)
    covered = {(scene.number, scene.heading) for scene in scenes}
    absent = [f"Scene {name} is in no take, so it is left out." for name in named if covered.isdisjoint(named[name])]
    return _noted(scenes, (*(screenplay.notes if screenplay else ()), *gone, *absent))


def _other_scenes(scene: Scene, script: Sequence[tuple[Line, ...]]) -> tuple[tuple[Line, ...], ...]:
    own = {line.id for line in scene.lines}
    return tuple(lines for lines in script if lines and lines[0].id not in own)


def _scenes_named(script: Script | None, options: AnalysisOptions) -> dict[str, list[tuple[str | None, str]]]:
    """Give the number and heading of the scenes that each name in the options means."""
    if not script or not options.scenes:
        return {}
    from linecut.script.selection import select_scenes

    return {name: [(each.number, each.heading) for each in select_scenes(script, name)] for name in options.scenes}


def _noted(scenes: list[Scene], notes: Sequence[str]) -> list[Scene]:
    return [replace(scenes[0], notes=(*notes, *scenes[0].notes)), *scenes[1:]]


def analyze(
    script: StrPath | None,
    media: StrPath | Iterable[StrPath],
    *,
    project: Project | StrPath | None = None,
    options: AnalysisOptions | None = None,
    progress: Progress = lambda done, total: None,
    workers: int | None = None,
    cluster: str | None = None,
) -> Scene:
    """As `analyze_scenes`, for media that cover one scene."""
    return only_scene(
        analyze_scenes(
            script, media, project=project, options=options, progress=progress, workers=workers, cluster=cluster
        )
    )


def scene_titled(scenes: Sequence[Scene], title: str | None) -> Scene:
    """Find the scene with that title or, failing that, the one with the most footage."""
    return max(scenes, key=lambda scene: (scene.title == title, len(scene.readings)))


def only_scene(scenes: Sequence[Scene]) -> Scene:
    if len(scenes) > 1:
        names = "; ".join(scene.title for scene in scenes)
        raise LinecutError(f"The takes cover {len(scenes)} scenes, so name one with --scene: {names}.")
    return scenes[0]


def cached_script(path: Path, store: Cache, meanwhile: Callable[[], None] = lambda: None) -> Script:
    """Read a script through the cache. If it must be parsed, `meanwhile` first starts other work."""

    def entry() -> Entry[Script]:
        return store.entry(Script, code_stamp(), path.suffix, read_bytes(path, limit_mb=200))

    if known := (before := entry()).load():
        return known
    meanwhile()
    from linecut.script import read_script

    script = read_script(path)
    return before.save(script) if entry() == before else script  # it may have been saved again meanwhile
