"""Transcribes and scans a recording in chunks, each cached by content, so that memory is flat and a run can resume."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from typing import Any

from linecut.analysis.run import Run
from linecut.analysis.scheduler import Scheduler
from linecut.analysis.tasks import Call, mouth_task, sound_key
from linecut.faces import tracks
from linecut.faces.excerpts import Excerpt, Mouth
from linecut.faces.models import TRACKING_MODELS
from linecut.footage import Media
from linecut.models import Model
from linecut.speech import transcript as transcripts
from linecut.speech.transcript import FRAME_RATE
from linecut.speech.whisper_model import prepared_model
from linecut.wide.chunks import (
    LIPS_VERSION,
    PICTURE_VERSION,
    SOUND_VERSION,
    Chunks,
    LipChunk,
    Lips,
    Maps,
    PictureChunk,
    SoundChunk,
    Stretch,
)
from linecut.wide.options import StageOptions
from linecut.wide.recording import Part, Recording, source_seconds
from linecut.workers.task import Task, picture_files, sound_files

PICTURE_SECONDS, SOUND_SECONDS = 24, 90  # the longest chunks
FEWEST_BATCHES, LARGEST_BATCH = 16, 12  # of stretches, which share the opening of their file


class StageTasks:
    """The tasks of one recording. It needs every chunk, so the first failure is raised."""

    def __init__(self, run: Run, options: StageOptions, models: Sequence[Model]) -> None:
        self._scheduler, self._cache, self._options, self._models = Scheduler(run), run.cache, options, models

    def chunks(self, recording: Recording, saliency_key: str | None) -> Chunks:
        """Run the models over the recording. `saliency_key` stands for the content of the user's saliency model."""
        files = {reel.source.media.fingerprint: reel.source.media for each in recording.cameras for reel in each.reels}
        saliency = {}
        if model := self._options.saliency_model and self._options.saliency_model.absolute():
            function = "linecut.wide.saliency_model:predict_saliency"
            saliency = {id: self._start(each, Maps, function, saliency_key, model, model) for id, each in files.items()}
        sound = [list(map(self._scheduler.start, self._sound_tasks(part, recording.rate))) for part in recording.parts]
        used = [each for each in self._models if each in TRACKING_MODELS]
        function, key = "linecut.wide.picture_scan:scan_chunk", (tracks.VERSION, used)
        picture = {id: self._start(each, PictureChunk, function, key, used) for id, each in files.items()}

        def results(jobs: list[Any]) -> list[Any]:
            return list(map(self._scheduler.result, jobs))

        maps = {id: results(jobs) for id, jobs in saliency.items()}
        return Chunks(list(map(results, sound)), {id: results(jobs) for id, jobs in picture.items()}, maps)

    def watch(self, stretches: Sequence[tuple[Media, Stretch]]) -> list[Lips]:
        """Measure the lips in each stretch of a file."""
        size, tasks = min(len(stretches) // FEWEST_BATCHES + 1, LARGEST_BATCH), []
        for media, pairs in groupby(stretches, lambda pair: pair[0]):
            own = [stretch for _, stretch in pairs]
            for batch in (own[first : first + size] for first in range(0, len(own), size)):
                work = Call("linecut.wide.lip_scan:scan_lips", media, batch)
                entry = self._cache.entry(LipChunk, LIPS_VERSION, media.picture_content, batch)
                tasks.append(Task(work, picture_files(media), sum(each.end - each.start for each in batch), entry))
        return [lips for chunk in self._scheduler.results(tasks) for lips in chunk.stretches]

    def check(self, excerpts: Sequence[Excerpt]) -> list[Sequence[Mouth]]:
        """Check the mouths in each excerpt."""
        tasks = [mouth_task(each, self._models, self._cache) for each in excerpts]
        return [each.faces for each in self._scheduler.results(tasks)]

    def _start(self, media: Media, kind: type, function: str, key: object, model: object, *files: Path) -> list[Any]:
        """Start a function on each chunk of a camera file. `files` are those that it reads besides."""
        return [
            self._scheduler.start(
                Task(
                    Call(function, media, start, end, model),
                    (*picture_files(media), *files),
                    float(end - start),
                    self._cache.entry(kind, PICTURE_VERSION, key, media.picture_content, start, end),
                )
            )
            for start, end in _spans(media.duration, PICTURE_SECONDS)
        ]

    def _sound_tasks(self, part: Part, rate: Fraction) -> list[Task[SoundChunk]]:
        length, options = int((part.end - part.start) / rate * FRAME_RATE), self._options
        if not part.take.microphones or not length:
            return []
        summed = [part.take.microphones.index(each) for each in part.take.used_microphones]
        microphones = [
            replace(each, source=replace(each.source, offset=source_seconds(each.source, part.start, rate)))
            for each in part.take.microphones
        ]
        files, tasks = sound_files(each.source.media for each in microphones), []
        for start, end in _spans(Fraction(length), SOUND_SECONDS * FRAME_RATE):
            what = (summed, (int(start), int(end)), length, options.language, options.model)
            entry = self._cache.entry(SoundChunk, SOUND_VERSION, transcripts.VERSION, sound_key(microphones), what)
            work = Call("linecut.wide.transcription:transcribe_chunk", microphones, *what)
            tasks.append(
                Task(work, files, float(end - start) / FRAME_RATE, entry, partial(prepared_model, options.model))
            )
        return tasks


def _spans(length: Fraction, longest: int) -> list[tuple[Fraction, Fraction]]:
    count = max(1, ceil(length / longest))
    return list(pairwise(length * index / count for index in range(count + 1)))
