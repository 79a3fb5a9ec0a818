"""Transcribes each take and scans each camera file, once: results are cached by the files' content."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import partial

from linecut.analysis.run import Run
from linecut.analysis.scheduler import Scheduler
from linecut.analysis.take_order import transcription_order
from linecut.analysis.tasks import Call, mouth_task, sound_key
from linecut.faces import tracks
from linecut.faces.excerpts import Excerpt, Mouth
from linecut.faces.models import SCANNING_MODELS
from linecut.faces.tracks import Scan, joined
from linecut.footage import Media, Take
from linecut.models import Model
from linecut.speech import transcript as transcripts
from linecut.speech.transcript import Frames, HeardAgain, Transcript, to_span
from linecut.speech.whisper_model import prepared_model
from linecut.timecode import Span, seconds_to_samples
from linecut.workers.task import Task, picture_files, sound_files

Preview = Callable[[Mapping[Take, Transcript], Mapping[str, Scan]], None]

_PREVIEW_REST = 8  # times as long as the last one took, so that previews cost little of the whole
_PART_SECONDS = 240  # a long file is scanned in parts, whatever the number of workers, so that all can share it


def _sound_seconds(take: Take) -> float:
    return float(take.microphones[0].source.media.duration)


def _picture_seconds(take: Take) -> float:
    return sum(float(camera.media.duration) for camera in take.cameras)


class TakeTasks:
    """Takes are transcribed in the rounds of `transcription_order`, and each is scanned after its transcript.

    With a `preview`, the first transcript is handed over at once, and then the finished takes along the way.
    A file that fails is left out, and named in `scheduler.problems`.
    """

    def __init__(self, run: Run, models: Sequence[Model], preview: Preview | None = None) -> None:
        self.scheduler = Scheduler(run, self._offer_preview)
        self._cache, self._workers, self._models, self._preview = run.cache, run.workers, models, preview
        self._transcripts: dict[Take, Transcript] = {}
        self._scans: dict[str, list[Future[Scan]]] = {}  # the parts of each file, by fingerprint
        self._scanned: set[Take] = set()
        self._previewed, self._next_preview = 0, 0.0

    def transcribe(
        self,
        takes: Sequence[Take],
        language: str | None,
        model: str,
        worth_scanning: Callable[[Take, Transcript], bool],
    ) -> dict[Take, Transcript]:
        scheduler = self.scheduler
        scheduler.expected = sum(_sound_seconds(take) + _picture_seconds(take) for take in takes)
        entries = {
            take: self._cache.entry(Transcript, transcripts.VERSION, sound_key(take.used_microphones), language, model)
            for take in takes
        }
        cached = [take for take in takes if entries[take].path.exists()]
        new = len(takes) - len(cached)
        order = transcription_order(takes)
        at_once = min(new, sum(not earlier for earlier in order.values()))

        def start(take: Take, among: int) -> Future[Transcript]:
            threads = self._workers.threads_for(among) if new else 1
            scheduler.expected -= _sound_seconds(take)
            microphones = take.used_microphones
            # Two files with one sound are one hearing of it.
            heard = {entries[other]: self._transcripts[other] for other in order[take] if other in self._transcripts}
            others = list(heard.values())
            work = Call("linecut.speech.pipeline:transcribe_take", microphones, language, model, threads, others)
            files = sound_files(each.source.media for each in microphones)
            return scheduler.start(
                Task(work, files, _sound_seconds(take), entries[take], partial(prepared_model, model))
            )

        order |= {take: [] for take in cached}
        waiting = list(dict.fromkeys([*cached, *order]))
        jobs: dict[Take, Future[Transcript]] = {}
        done: set[Take] = set()
        # A camera that ran on over several recordings must wait for the speech of them all.
        users = Counter(camera.media.fingerprint for take in takes for camera in take.cameras)
        while waiting or jobs:
            most = len(takes)
            if self._preview and new:
                # The first take has two cores, and after it few enough start that scans go straight to a worker.
                most = self._workers.count + 1 if done else max(1, self._workers.count // 2)
            for take in [take for take in waiting if done.issuperset(order[take])][: max(0, most - len(jobs))]:
                waiting.remove(take)
                jobs[take] = start(take, min(most, at_once))
            if new and not done:  # workers with nothing to transcribe get ready to scan
                self._workers.warm_up("linecut.faces.scan", min(len(users), self._workers.count - len(jobs)))
            scheduler.wait_for_any(jobs.values())
            take = next(take for take, job in jobs.items() if job.done())
            transcript = scheduler.result_or_none(jobs.pop(take))
            done.add(take)
            scheduler.expected -= _picture_seconds(take)
            if transcript:
                self._transcripts[take] = transcript
                alone = all(users[camera.media.fingerprint] == 1 for camera in take.cameras)
                if alone and transcript.phrases and worth_scanning(take, transcript):
                    self._start_scanning(take)
        return {take: self._transcripts[take] for take in takes if take in self._transcripts}

    def transcribe_again(self, take: Take, phrases: Sequence[Frames], language: str, model: str) -> Future[HeardAgain]:
        """Start to transcribe some of a transcribed take's phrases in another language."""
        microphones, signal = take.used_microphones, self._transcripts[take].signal
        entry = self._cache.entry(HeardAgain, transcripts.VERSION, sound_key(microphones), phrases, language, model)
        work = Call("linecut.speech.pipeline:transcribe_again", microphones, signal, phrases, language, model)
        files, seconds = (
            sound_files(each.source.media for each in microphones),
            sum(to_span(p).seconds for p in phrases),
        )
        return self.scheduler.start(Task(work, files, float(seconds), entry, partial(prepared_model, model)))

    def scan(self, takes: Sequence[Take]) -> dict[str, Scan]:
        """Scan each camera file of the takes. The results are by fingerprint."""
        for take in takes:
            self._start_scanning(take)
        wanted = dict.fromkeys(camera.media.fingerprint for take in takes for camera in take.cameras)
        for file in wanted:
            for part in self._scans[file]:
                self.scheduler.result_or_none(part)
        return self._finished_scans(wanted)

    def check(self, excerpts: Sequence[Excerpt]) -> list[Sequence[Mouth] | None]:
        """Check the mouths in each excerpt. One that fails gives None."""
        jobs = [self.scheduler.start(mouth_task(each, self._models, self._cache)) for each in excerpts]
        return [result.faces if result else None for result in map(self.scheduler.result_or_none, jobs)]

    def _finished_scans(self, files: Iterable[str]) -> dict[str, Scan]:
        return {
            file: joined([part.result() for part in self._scans[file]])
            for file in files
            if all(part.done() and not part.exception() for part in self._scans[file])
        }

    def _start_scanning(self, take: Take) -> None:
        self._scanned.add(take)
        for media in (camera.media for camera in take.cameras):
            if media.fingerprint not in self._scans:
                self._scans[media.fingerprint] = list(map(self.scheduler.start, self._scan_tasks(media)))

    def _scan_tasks(self, media: Media) -> Iterator[Task[Scan]]:
        speech, seconds = self._speech_in(media), float(media.duration)
        models = [model for model in self._models if model in SCANNING_MODELS]
        parts = max(1, round(seconds / _PART_SECONDS))
        for part in range(parts):
            entry = self._cache.entry(Scan, tracks.VERSION, media.picture_content, speech, models, part, parts)
            work = Call("linecut.faces.scan:scan", media, speech, models, part, parts)
            yield Task(work, picture_files(media), seconds / parts, entry)

    def _speech_in(self, media: Media) -> list[Span]:
        length = seconds_to_samples(media.duration)
        spans = sorted(
            camera.file_span(to_span(phrase))
            for take, transcript in self._transcripts.items()
            for camera in take.cameras
            if camera.media.fingerprint == media.fingerprint
            for phrase in transcript.phrases
        )
        return [Span(max(0, start), min(length, end)) for start, end in spans if end > 0 and start < length]

    def _offer_preview(self) -> None:
        if not self._preview or (began := time.monotonic()) < self._next_preview:
            return
        scans = self._finished_scans(self._scans)
        finished = {
            take: transcript
            for take, transcript in self._transcripts.items()
            if take in self._scanned and all(camera.media.fingerprint in scans for camera in take.cameras)
        }
        if not finished and not self._next_preview and self._scanned:
            # One take leaves nothing to choose between, so its cut need not wait for its faces.
            first = next(take for take in self._transcripts if take in self._scanned)
            unscanned = {camera.media.fingerprint: Scan.empty(camera.media.fingerprint) for camera in first.cameras}
            self._preview({first: self._transcripts[first]}, unscanned)
            self._next_preview = began
        elif len(finished) > self._previewed:
            self._preview(dict(sorted(finished.items(), key=lambda item: item[0].name)), scans)
            self._previewed, self._next_preview = len(finished), began + _PREVIEW_REST * (time.monotonic() - began)
