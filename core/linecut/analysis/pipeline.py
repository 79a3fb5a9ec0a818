"""The whole analysis of a script and its takes, for when no finished Scene is in the cache."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from linecut.align.crew_calls import is_wordless
from linecut.align.matches import Match
from linecut.align.other_languages import OtherLanguages
from linecut.align.scene_sorter import SceneSorter, is_slated_for
from linecut.analysis.assembly import assemble
from linecut.analysis.run import Inputs, Run
from linecut.analysis.sentiment_task import start_reading
from linecut.analysis.take_tasks import TakeTasks
from linecut.errors import LinecutError
from linecut.faces.tracks import Scan
from linecut.footage import Source, Take
from linecut.labels import sentiment
from linecut.labels.cutaway_sounds import cutaway_sound
from linecut.models import SENTENCE_ENCODER
from linecut.project.line_changes import rewritten
from linecut.scene import CutawaySound, Scene, TakesIn
from linecut.screenplay import Script, ScriptScene
from linecut.script.language import check_language, main_language
from linecut.script.selection import select_scenes
from linecut.speech.transcript import Transcript

_NAMED = 8  # takes in one message


class _Matched(NamedTuple):
    language: str
    found: dict[ScriptScene, dict[Take, list[Match]]]
    strays: list[Take]  # with speech, but no line of the script


def find_scenes(inputs: Inputs, script_path: Path | None, run: Run) -> tuple[list[Scene], list[str]]:
    """Return the scenes that the takes cover, and a sentence on each file that could not be analysed."""
    takes, options, names = inputs.takes, inputs.options, inputs.names
    check_language(options.language)

    def reworded(scene: ScriptScene) -> ScriptScene:
        return replace(scene, lines=rewritten(scene.lines, inputs.rewrites))

    script = inputs.script and Script(tuple(map(reworded, inputs.script.scenes)))
    scenes = [scene for scene in script.scenes if scene.lines] if script else []
    cast = tuple(dict.fromkeys(line.speaker for scene in scenes for line in scene.lines))
    wanted = select_scenes(script, *options.scenes) if script and options.scenes else scenes
    language = options.language or main_language([line.text for scene in scenes for line in scene.lines])

    @cache
    def sorter(language: str) -> SceneSorter:
        return SceneSorter(scenes, language)

    def worth_scanning(take: Take, transcript: Transcript) -> bool:
        return not script or any(scenes[n] in wanted for n in sorter(transcript.language).shortlist(take, transcript))

    def other_languages(take: Take, transcript: Transcript) -> OtherLanguages:
        # A pickup of a foreign line may sound like no scene at all.
        likely = [scenes[n] for n in sorted(sorter(transcript.language).shortlist(take, transcript))] or scenes
        return OtherLanguages(
            [line for scene in likely if scene in wanted for line in scene.lines], transcript.language
        )

    def matched(transcripts: Mapping[Take, Transcript]) -> _Matched:
        spoken = {take: each for take, each in transcripts.items() if each.phrases}
        if not spoken:
            raise LinecutError(
                tasks.scheduler.problems[0] if tasks.scheduler.problems else f"Nobody speaks in {_named(takes)}."
            )
        [(language, _)] = Counter(each.language for each in spoken.values() for _ in each.phrases).most_common(1)
        if script:
            own, everything = scenes, sorter(language).sort(spoken)
        else:
            from linecut.align.draft import draft_scene

            own = [reworded(draft_scene(list(spoken.values()), language, options.speakers))]
            everything = SceneSorter(own, language).sort(spoken)
        found = {own[index]: each for index, each in everything.items() if not script or own[index] in wanted}
        if not found:
            named = " or ".join(options.scenes)
            where = f"scene {named} of {script_path}" if named else script_path or "dialogue"
            raise LinecutError(f"No line of {where} is spoken in {_named(list(spoken))}: are they of another scene?")
        return _Matched(language, found, [take for take in spoken if all(take not in e for e in everything.values())])

    def preview(transcripts: Mapping[Take, Transcript], scans: Mapping[str, Scan]) -> None:
        try:
            language, found, _ = matched(transcripts)
        except LinecutError:  # later takes may hold the scene
            return
        if run.so_far:
            takes_in = TakesIn(len(transcripts), sum(bool(take.microphones) for take in takes))
            early = (
                assemble(scene, cast, language, own, transcripts, scans, (), names) for scene, own in found.items()
            )
            run.so_far([replace(scene, provisional=takes_in) for scene in early])

    tasks = TakeTasks(run, inputs.models, preview if run.so_far else None)
    transcripts = tasks.transcribe(
        [take for take in takes if take.microphones], language, options.model, worth_scanning
    )
    if script:
        transcripts = _with_other_languages(transcripts, other_languages, tasks, options.model)
    language, found, strays = matched(transcripts)
    inserts = {take for take in transcripts if not transcripts[take].phrases}
    inserts |= {take for take in strays if take.cameras and is_wordless(transcripts[take])}
    strays = [take for take in strays if take not in inserts]
    silent = [take for take in takes if not take.microphones or take in inserts]
    cutaways = {scene: _cutaways(silent, scene, scenes) for scene in found}
    readable = language == sentiment.LANGUAGE and SENTENCE_ENCODER in inputs.models
    read = start_reading((line for scene in found if readable for line in scene.lines), run.cache, tasks.scheduler)
    scans = tasks.scan([take for scene, own in found.items() for take in (*own, *cutaways[scene])])
    sentiments = read() if readable else None

    results = [
        replace(
            assemble(scene, cast, language, own, transcripts, scans, cutaways[scene], names, tasks.check, sentiments),
            cutaway_sounds=_sounds_of(cutaways[scene], transcripts),
        )
        for scene, own in found.items()
    ]
    if strays:
        results[0] = replace(
            results[0], notes=(f"Left out, as no line of the script is in it: {_named(strays)}.", *results[0].notes)
        )
    return results, tasks.scheduler.problems


def _with_other_languages(
    transcripts: Mapping[Take, Transcript],
    languages_of: Callable[[Take, Transcript], OtherLanguages],
    tasks: TakeTasks,
    model: str,
) -> dict[Take, Transcript]:
    """Hear again what may be lines in another language than the rest."""
    languages = {take: languages_of(take, each) for take, each in transcripts.items() if each.phrases}
    jobs = {
        (take, code): tasks.transcribe_again(take, phrases, code, model)
        for take, own in languages.items()
        for code, phrases in own.to_hear_again(transcripts[take]).items()
    }
    merged = dict(transcripts)
    for (take, code), job in jobs.items():
        if again := tasks.scheduler.result_or_none(job):
            merged[take] = languages[take].merged(merged[take], code, again.words)
    return merged


def _cutaways(silent: Sequence[Take], scene: ScriptScene, scenes: Sequence[ScriptScene]) -> list[Take]:
    """Pick a scene's cutaways: silent takes that are slated for it, or for no scene."""
    return [
        replace(take, cameras=tuple(Source(camera.media) for camera in take.cameras), microphones=())
        for take in silent
        if take.cameras and (is_slated_for(take, scene) or not any(is_slated_for(take, other) for other in scenes))
    ]


def _sounds_of(cutaways: Sequence[Take], transcripts: Mapping[Take, Transcript]) -> dict[str, CutawaySound]:
    ids = {take.id for take in cutaways}
    return {
        camera.media.fingerprint: sound
        for take, transcript in transcripts.items()
        for camera in take.cameras
        if take.id in ids and (sound := cutaway_sound(take, camera, transcript))
    }


def _named(takes: Sequence[Take]) -> str:
    names = [(take.cameras[0] if take.cameras else take.microphones[0].source).media.path.name for take in takes]
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
