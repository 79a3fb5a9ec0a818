"""Transcribes and scans a recording in chunks, each cached by content, so that memory is flat and a run can resume."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from typing import TypeVar

from linecut.analysis.run import Run
from linecut.analysis.scheduler import Scheduler
from linecut.analysis.stage_proxies import Proxied, find_proxy
from linecut.analysis.tasks import Call, mouth_task, sound_key
from linecut.errors import FileError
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

T = TypeVar("T")

PICTURE_SECONDS, SOUND_SECONDS = 24, 90  # the longest chunks
FEWEST_BATCHES, LARGEST_BATCH = 16, 12  # of stretches, which share the opening of their file


class StageTasks:
    """The tasks of one recording. It needs every chunk, so the first failure is raised."""

    def __init__(self, run: Run, options: StageOptions, models: Sequence[Model]) -> None:
        self._scheduler, self._cache, self._options, self._models = Scheduler(run), run.cache, options, models
        self._run = run
        self._proxied: dict[str, Media] = {}  # by fingerprint, the files whose picture is read from a proxy

    def chunks(self, recording: Recording, saliency_key: str | None) -> Chunks:
        """Run the models over the recording. `saliency_key` stands for the content of the user's saliency model."""
        files = {reel.source.media.fingerprint: reel.source.media for each in recording.cameras for reel in each.reels}
        saliency = {}
        if model := self._options.saliency_model and self._options.saliency_model.absolute():
            function = "linecut.wide.saliency_model:predict_saliency"
            for id, each in files.items():
                saliency[id] = self._start(self._picture_tasks(each, Maps, function, saliency_key, model, model))
        sound = [self._start(self._sound_tasks(part, recording.rate)) for part in recording.parts]
        proxies = {id: self._proxy(each) for id, each in files.items()}
        files = {id: each.without_proxy() for id, each in files.items()}
        scans = {
            id: self._start(self._scan_tasks(proxy.media if proxy else files[id])) for id, proxy in proxies.items()
        }
        maps = {id: self._results(jobs) for id, jobs in saliency.items()}
        heard = list(map(self._results, sound))
        return Chunks(heard, {id: self._picture(files[id], proxies[id], jobs) for id, jobs in scans.items()}, maps)

    def watch(self, stretches: Sequence[tuple[Media, Stretch]]) -> list[Lips]:
        """Measure the lips in each stretch of a file."""
        size, tasks = min(len(stretches) // FEWEST_BATCHES + 1, LARGEST_BATCH), []
        for media, pairs in groupby(stretches, lambda pair: self._as_read(pair[0])):
            own = [stretch for _, stretch in pairs]
            for batch in (own[first : first + size] for first in range(0, len(own), size)):
                work = Call("linecut.wide.lip_scan:scan_lips", media, batch)
                entry = self._cache.entry(LipChunk, LIPS_VERSION, media.picture_content, batch)
                tasks.append(Task(work, picture_files(media), sum(each.end - each.start for each in batch), entry))
        return [lips for chunk in self._scheduler.results(tasks) for lips in chunk.stretches]

    def check(self, excerpts: Sequence[Excerpt]) -> list[Sequence[Mouth]]:
        """Check the mouths in each excerpt."""
        tasks = [
            mouth_task(replace(each, media=self._as_read(each.media)), self._models, self._cache) for each in excerpts
        ]
        return [each.faces for each in self._scheduler.results(tasks)]

    def _start(self, tasks: Sequence[Task[T]]) -> list[Future[T]]:
        return list(map(self._scheduler.start, tasks))

    def _results(self, jobs: Sequence[Future[T]]) -> list[T]:
        return list(map(self._scheduler.result, jobs))

    def _as_read(self, media: Media) -> Media:
        return self._proxied.get(media.fingerprint) or media.without_proxy()

    def _proxy(self, media: Media) -> Proxied | None:
        """Find a proxy to try, unless there is no choice or the scan of the file itself has begun."""
        original = media.without_proxy()
        entry = self._scan_tasks(original)[0].entry
        return None if original.proxy or (entry and entry.path.exists()) else find_proxy(media, self._run)

    def _picture(self, media: Media, proxy: Proxied | None, jobs: list[Future[PictureChunk]]) -> list[PictureChunk]:
        """Wait for a file's scan. If that was of a proxy which proves too small or damaged, scan the original."""
        if not proxy:
            return self._results(jobs)
        with suppress(FileError):
            if proxy.shows_lips(chunks := self._results(jobs)):
                self._proxied[media.fingerprint] = proxy.media
                return chunks
        return self._scheduler.results(self._scan_tasks(media))

    def _scan_tasks(self, media: Media) -> list[Task[PictureChunk]]:
        used = [each for each in self._models if each in TRACKING_MODELS]
        function = "linecut.wide.picture_scan:scan_chunk"
        return self._picture_tasks(media, PictureChunk, function, (tracks.VERSION, used), used)

    def _picture_tasks(
        self, media: Media, kind: type[T], function: str, key: object, model: object, *files: Path
    ) -> list[Task[T]]:
        """Make a task of a function on each chunk of a camera file. `files` are those that it reads besides."""
        return [
            Task(
                Call(function, media, start, end, model),
                (*picture_files(media), *files),
                float(end - start),
                self._cache.entry(kind, PICTURE_VERSION, key, media.picture_content, start, end),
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
