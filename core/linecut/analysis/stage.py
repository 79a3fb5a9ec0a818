"""The entry to analysing a recording. With everything cached it loads no model and no decoder."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from linecut.analysis.run import Run
from linecut.analysis.scenes import StrPath, paths_of
from linecut.faces.models import STAGE_MODELS, at_hand
from linecut.footage import Media
from linecut.media.takes import gather_takes
from linecut.models import lacking
from linecut.notes import Kind, without
from linecut.project import Project, as_project
from linecut.project.directing_dormant import dormant_notes
from linecut.script.language import check_language
from linecut.util.cache import code_stamp, digest
from linecut.util.files import read_bytes
from linecut.util.progress import Progress
from linecut.wide.options import MODEL_LIMIT_MB, StageOptions
from linecut.wide.recording import join_takes
from linecut.wide.soundtrack import Sound, with_soundtrack
from linecut.wide.stage import Stage
from linecut.workers.pool import Workers


def analyze_stage(
    media: StrPath | Iterable[StrPath],
    *,
    project: Project | StrPath | None = None,
    options: StageOptions | None = None,
    progress: Progress = lambda done, total: None,
    workers: int | None = None,
    cluster: str | None = None,
) -> Stage:
    """Find who is where and who speaks in the files of one recording, with the project's names and merges."""
    options = options or StageOptions()
    check_language(options.language)
    project = as_project(project)
    with Workers(workers, cluster) as pool:
        run = Run(project.cache, progress, pool)
        stage, gone = pool.rerun_if_changed(partial(_analyze, paths_of(media), project, options, run))
    return replace(stage, notes=(*gone, *stage.notes))


def _analyze(paths: Sequence[Path], project: Project, options: StageOptions, run: Run) -> Stage:
    model = digest(read_bytes(options.saliency_model, limit_mb=MODEL_LIMIT_MB)) if options.saliency_model else None
    gathered = gather_takes(
        paths, run.cache, options.takes, run.workers, preload="linecut.wide.transcription", one_event=True
    )

    def own_sound(camera: Media) -> Sound:
        return gather_takes([camera.path], run.cache, None, run.workers).takes[0].microphones

    joined, notes = join_takes(gathered.takes)
    recording = with_soundtrack(joined, gathered.takes, own_sound)
    if len(recording.parts) > len(joined.parts):
        sound_files = dict.fromkeys(
            each.source.media.path.name for part in recording.parts for each in part.take.microphones[:1]
        )
        notes.append(f"No one file has all of the sound, so it comes in turn from {', '.join(sound_files)}.")
    files = {each.fingerprint for each in recording.media}
    saved = project.directing()
    castings = [each for each in saved.castings if each.who.fingerprint in files]
    models = at_hand(STAGE_MODELS)
    key = digest(code_stamp(), recording, options, model, models, castings)

    def work() -> Stage:
        from linecut.analysis.stage_tasks import StageTasks
        from linecut.wide.mouths import MouthOdds
        from linecut.wide.stage_builder import build_stage

        tasks = StageTasks(run, options, models)
        kept = partial(run.cache.entry, MouthOdds, code_stamp(), recording, options, models)
        return build_stage(key, recording, tasks.chunks(recording, model), castings, tasks.watch, tasks.check, kept)

    stage = run.cache.entry(Stage, key).get(work)
    about_files = without(gathered.notes, Kind.TAKE_GROUPING)
    dormant = dormant_notes(saved, stage)
    return replace(stage, notes=(*about_files, *notes, *lacking(STAGE_MODELS), *stage.notes, *dormant))
