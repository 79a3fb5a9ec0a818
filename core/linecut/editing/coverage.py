"""What a scene's takes offer to a cut that is being changed."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from linecut.checking.speech import SceneSpeech, TakeSpeech
from linecut.checking.stretches import Stretch, heard_stretches, stretch_of
from linecut.cutting.choices import Choices
from linecut.cutting.clock import Clock
from linecut.cutting.performances import GUARD, may_show
from linecut.edit import Event, Format, PictureEvent, SoundEvent, crop_of
from linecut.footage import Source, Take
from linecut.idioms.addressee import addressed
from linecut.scene import Reading, Scene
from linecut.screenplay import Line
from linecut.timecode import SECOND
from linecut.timelines.layout import extended, trimmed

LONGEST_HANDLE = 30 * SECOND  # as far as speech is looked for beyond an edge


class Coverage:
    """A scene's takes, looked up by line, by event and by time."""

    def __init__(self, scene: Scene, format: Format, choices: Choices, speech: SceneSpeech | None = None) -> None:
        self.scene, self.format, self.choices = scene, format, choices
        self.speech, self.rate = speech or SceneSpeech(scene), float(format.rate)
        self.per_frame = SECOND / self.rate  # samples
        self._quiet: dict[tuple[object, ...], tuple[int, int]] = {}

    def frames(self, seconds: float) -> int:
        return round(seconds * self.rate)

    @cached_property
    def _by_line(self) -> dict[str, list[Reading]]:
        by_line = defaultdict(list)
        for reading in self.scene.readings:
            by_line[self.scene.lines[reading.line].id].append(reading)
        return by_line

    def readings_of(self, line: Line) -> list[Reading]:
        return self._by_line.get(line.id, [])

    def is_voice_over(self, line: Line) -> bool:
        """Test whether a line may play over its speaker's still lips. One end of a call may not, if it was filmed."""
        return line.off_screen and not any(line.speaker in each.view.visible for each in self.readings_of(line))

    def is_permitted(self, reading: Reading) -> bool:
        return reading.id not in self.choices.banned and reading.take.id not in self.choices.excluded

    def offered(self, line: Line) -> list[Reading]:
        """List the line's filmed, whole readings that the editor has not ruled out, the soundest first."""
        own = (each for each in self.readings_of(line) if each.camera and each.whole and self.is_permitted(each))
        return sorted(own, key=drawbacks)

    def listeners(self, line: Line) -> list[Reading]:
        """List the readings of a line that show someone listening to it, the best first."""
        own = [
            each
            for each in self.readings_of(line)
            if each.camera and self.is_permitted(each) and not may_show(each.view, line.speaker)
        ]
        hearer = addressed(self.scene, own[0].line) if own else None
        return sorted(own, key=lambda each: (hearer not in each.view.visible, len(each.view.faces), drawbacks(each)))

    @cached_property
    def _silent(self) -> list[Take]:
        return inserts_of(self.scene)

    @property
    def inserts(self) -> list[Take]:
        """The takes that hold no line and that the editor has not excluded."""
        return [take for take in self._silent if take.id not in self.choices.excluded]

    def is_insert(self, event: Event) -> bool:
        return any(camera.media.fingerprint == event.media.fingerprint for t in self._silent for camera in t.cameras)

    def name_of(self, event: Event) -> str:
        """Name a shot by its take or, where that has several cameras, by its file."""
        speech = self.speech_in(event)
        files = {each.media.fingerprint for each in speech.take.cameras} if speech else set()
        return speech.take.name if speech and len(files) == 1 else event.media.path.stem

    def speech_in(self, event: Event) -> TakeSpeech | None:
        """Find the take that an event is from."""
        return self.speech.at(event.media.fingerprint, float(event.source_in) + event.length / 2 / self.rate)

    def stretch(self, event: Event) -> Stretch | None:
        """Place an event in its take. None for other footage, and at any other speed than its own."""
        return None if event.retimed else stretch_of(self.speech, event, self.rate)

    def heard(self, events: Iterable[SoundEvent]) -> list[Stretch]:
        return heard_stretches(self.speech, events, self.rate)

    def handles(self, event: Event) -> tuple[int, int]:
        """Count the frames of its file before an event, and after it."""
        if event.retimed:
            return 0, 0
        before = float(event.source_in) * self.rate
        after = float(event.media.duration) * self.rate - before - event.length
        return math.floor(before + 1e-4), math.floor(after + 1e-4)

    def quiet_handles(self, event: Event) -> tuple[int, int]:
        """Count the frames by which an event can grow at its head, and at its tail, without reaching any speech."""
        key = event.media.fingerprint, float(event.source_in), event.length, float(event.speed)
        if key not in self._quiet:
            self._quiet[key] = self._quiet_handles(event)
        return self._quiet[key]

    def _quiet_handles(self, event: Event) -> tuple[int, int]:
        before, after = self.handles(event)
        if not (stretch := self.stretch(event)):
            return before, after
        start, end = stretch.start - stretch.shift, stretch.end - stretch.shift
        near = stretch.speech.utterances(start - LONGEST_HANDLE, end + LONGEST_HANDLE)
        # Words lie within their reading, so those of one that is wholly beyond another are never the nearest.
        ended = max(
            (each.readings[0].start for each in near if each.readings[0].end < start - SECOND), default=-math.inf
        )
        begun = min((each.readings[0].end for each in near if each.readings[0].start > end + SECOND), default=math.inf)
        near = [each for each in near if each.readings[0].end >= ended and each.readings[0].start <= begun]
        spoken = [
            *((word.start, word.end) for each in near for word in each.words),
            *stretch.speech.surroundings.chatter,
        ]
        head = min((start - last for first, last in spoken if (first + last) / 2 < start), default=LONGEST_HANDLE)
        tail = min((first - end for first, last in spoken if (first + last) / 2 > end), default=LONGEST_HANDLE)
        head, tail = (max(math.floor(max(gap - GUARD, gap / 2) / self.per_frame), 0) for gap in (head, tail))
        return min(before, head), min(after, tail)

    def piece(self, shot: PictureEvent, start: int, end: int) -> PictureEvent:
        """Run a shot from `start` to `end`, at the offset that it has, whether or not its file reaches that far."""
        if start < shot.record_in or end > shot.record_out:
            shot = extended(shot, max(shot.record_in - start, 0), max(end - shot.record_out, 0), self.format.rate)
        return trimmed(shot, start, end, self.format.rate)

    def shot(self, camera: Source, sample: float, frame: float, start: int, end: int) -> PictureEvent:
        """Make a shot from `start` to `end` that shows a moment of its take at a frame. It may run outside its file."""
        first = round(Clock.of(camera, self.rate).frame(sample) + start - frame)
        return PictureEvent(
            media=camera.media,
            source_in=Fraction(first) / self.format.rate,
            record_in=start,
            length=end - start,
            crop=crop_of(camera),
        )


def inserts_of(scene: Scene) -> list[Take]:
    """List the filmed takes that hold no line."""
    spoken = {reading.take.id for reading in scene.readings}
    return [take for take in scene.takes if take.cameras and take.id not in spoken]


def drawbacks(reading: Reading) -> tuple[bool, bool, bool, float]:
    """Give a key that sorts sound readings before doubtful ones."""
    slate = reading.take.slate_for(reading.camera)
    return slate.no_good, bool(reading.doubts), not slate.circled, reading.view.softness + reading.view.shake
