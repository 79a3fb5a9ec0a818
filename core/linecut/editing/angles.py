"""The pictures that could play over a stretch of a cut's sound, and the frames on which each would be wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from linecut.checking.picture import would_jump
from linecut.checking.stretches import Stretch, framing_of
from linecut.checking.words import Hearing, hearings_in
from linecut.cutting.clock import Frames
from linecut.cutting.names import describe
from linecut.cutting.performances import PAD, may_show
from linecut.edit import Edit, Marker, PictureEvent, PlacedLine, altered
from linecut.editing.coverage import Coverage
from linecut.editing.names import marker_title
from linecut.footage import Source
from linecut.scene import Reading, View

IN_SYNC = 0.6  # frames; a second camera's frames fall between the first's
MOST_LISTENERS = 4  # takes tried for each line
MOST_INSERTS = 2
MOST_STARTS = 8  # tried in one take
INSERT_HEAD = 0.3  # the share of an insert that is passed over, where the slate and the settling are


@dataclass(eq=False)
class Angle:
    """One camera, running against the timeline at a fixed offset."""

    event: PictureEvent  # any piece of it
    stretch: Stretch | None  # None for footage that is no take of the scene
    view: View
    drawback: float = 0.0  # for each second on screen


def camera_key(shot: PictureEvent) -> tuple[object, ...]:
    """Give a value that is equal for shots of one file that are framed and treated alike."""
    moving = shot.record_in if len(shot.crop) > 1 else None
    return shot.media.fingerprint, shot.crop, moving, _speed(shot), shot.rotation, shot.matte, shot.native


def sync_key(shot: PictureEvent, rate: float) -> tuple[object, ...]:
    """Give a value that is equal for shots that would join without a cut."""
    return camera_key(shot), round(float(shot.source_in) * rate - _speed(shot) * shot.record_in, 2)


def _speed(shot: PictureEvent) -> float:
    return float(shot.speed) if shot.retimed else 1.0


class Angles:
    """Judges pictures against the sound that a cut has in a range of frames."""

    def __init__(self, coverage: Coverage, edit: Edit, frames: Frames) -> None:
        self.coverage, self.frames = coverage, frames
        start, end = frames
        self.lines = [each for each in edit.lines if each.record_in < end and each.record_out > start]
        sound = (each for each in edit.sound if each.record_in < end and each.record_in + each.length > start)
        self.hearings: list[Hearing] = [each for one in coverage.heard(sound) for each in hearings_in(one)]

    def of(self, event: PictureEvent) -> Angle:
        stretch = self.coverage.stretch(event)
        middle = self._middle(event)
        return Angle(
            event, stretch, stretch.speech.view_at(stretch.source, middle - stretch.shift) if stretch else View()
        )

    def _middle(self, event: PictureEvent) -> float:
        inside = Frames(event.record_in, event.record_out).inside(self.frames)
        return (inside.start + inside.end) / 2 * self.coverage.per_frame

    def filmed(self, angle: Angle) -> np.ndarray:
        """Mark the frames that its file has."""
        before, after = self.coverage.handles(angle.event)
        frames = np.arange(*self.frames)
        return (angle.event.record_in - before <= frames) & (frames < angle.event.record_out + after)

    def wrong(self, angle: Angle) -> np.ndarray:
        """Mark the frames on which a face would disagree with the sound, or the crew would be talking."""
        wrong, per_frame = np.zeros(self.frames.length, bool), self.coverage.per_frame
        for start, end in self._disagreements(angle.stretch) if angle.stretch else ():
            if (last := round(end / per_frame) - self.frames.start) > 0:
                wrong[max(round(start / per_frame) - self.frames.start, 0) : last] = True
        return wrong

    def playable(self, angle: Angle, *, backwards: bool = False) -> int:
        """Count the frames for which it can play, from the start of the range or back from its end."""
        unusable = (self.wrong(angle) | ~self.filmed(angle))[:: -1 if backwards else 1]
        return int(unusable.argmax()) if unusable.any() else self.frames.length

    def _disagreements(self, shot: Stretch) -> Iterator[tuple[float, float]]:
        speech, shift = shot.speech, shot.shift
        first, last = (edge * self.coverage.per_frame - shift for edge in self.frames)
        yield from ((start + shift, end + shift) for start, end in speech.surroundings.chatter)
        in_sync = [
            each
            for each in self.hearings
            if each.stretch.speech is speech and abs(each.stretch.shift - shift) <= IN_SYNC * self.coverage.per_frame
        ]
        for utterance in speech.utterances(first, last):
            reading = utterance.seen_by(shot.source)
            if reading and _shows(reading.view, utterance.line.speaker):
                if any(each.words is utterance.words for each in in_sync):
                    continue
                heard = {word for each in in_sync if each.utterance is utterance for word in each.words}
                unheard = (word for word in utterance.words if word not in heard and word.fault != "other voice")
                yield from ((word.start + shift, word.end + shift) for word in unheard)
        for hearing in self.hearings:
            line = hearing.utterance.line
            if not self.coverage.is_voice_over(line) and not any(hearing is each for each in in_sync):
                view = speech.view_at(shot.source, (hearing.start + hearing.end) / 2 - shift)
                if _shows(view, line.speaker):
                    yield hearing.start, hearing.end

    def jumps(self, one: Angle, two: Angle, frame: int) -> bool:
        if not one.stretch or not two.stretch:
            return one.event.media.fingerprint == two.event.media.fingerprint
        moment = frame * self.coverage.per_frame
        return would_jump(one.stretch, moment, two.stretch, moment)

    def in_sync(self) -> Iterator[Angle]:
        """Yield every camera that saw what is heard."""
        for stretch in {id(each.stretch): each.stretch for each in self.hearings}.values():
            for camera in stretch.speech.take.cameras:
                if stretch.speech.take.id not in self.coverage.choices.excluded:
                    yield self._new(camera, 0, stretch.shift / self.coverage.per_frame, 0.1)

    def reactions(self) -> Iterator[Angle]:
        """Yield listeners at the same point of the scene, and then inserts."""
        for placed in self.lines:
            listeners = self.coverage.listeners(placed.line)
            for rank, reading in enumerate(varied(listeners)[:MOST_LISTENERS]):
                yield from self.aligned(reading, placed, 0.3 + 0.1 * rank)
        for take in self.coverage.inserts[:MOST_INSERTS]:
            yield self.insert(take.cameras[0], self.frames.start, 4.0)

    def aligned(self, reading: Reading, placed: PlacedLine, drawback: float = 0.0) -> Iterator[Angle]:
        """Yield a reading's picture against a line: from its start, to its end, and reaching over either pause."""
        assert reading.camera
        edges = [(reading.start, placed.record_in), (reading.end, placed.record_out)]
        for before, after in pairwise(self.lines):
            edges += [(reading.end, after.record_in)] if before is placed else []
            edges += [(reading.start, before.record_out)] if after is placed else []
        edges += [(reading.start, self.frames.start)] if placed is self.lines[0] else []
        edges += [(reading.end, self.frames.end)] if placed is self.lines[-1] else []
        line = placed.line
        title, remark = marker_title(line), f"Reaction: {describe(reading)}."
        for rank, (sample, frame) in enumerate(edges):
            marker = Marker(self.frames.start, title, remark, "green")
            yield self._new(reading.camera, sample, frame, drawback + 0.02 * rank, marker)

    def starting(self, camera: Source, sample: int) -> Angle:
        """Give a camera from a moment of its take, at the start of the range."""
        return self._new(camera, sample, self.frames.start, 0.0)

    def insert(self, camera: Source, frame: int, drawback: float = 0.0) -> Angle:
        """Give a wordless shot that starts at a frame, from some way into its file."""
        start, end = camera.extent
        spare = max(end - start - (self.frames.end - frame) * self.coverage.per_frame, 0)
        marker = Marker(frame, f"Insert: {camera.media.path.stem}", "", "green")
        return self._new(camera, start + min(INSERT_HEAD * (end - start), spare), frame, drawback, marker)

    def after_speech(self, camera: Source) -> Iterator[Angle]:
        """Yield a camera from its first frame, and from each moment at which the crew stops talking."""
        speech = self.coverage.speech.of_camera(camera)
        marker = Marker(self.frames.start, f"Insert: {camera.media.path.stem}", "", "green")
        ends = (end + PAD for _, end in speech.surroundings.chatter[:MOST_STARTS])
        for sample in (*ends, camera.extent[0]):
            yield self._new(camera, sample, self.frames.start, 0.0, marker)

    def _new(self, camera: Source, sample: float, frame: float, drawback: float, *markers: Marker) -> Angle:
        coverage = self.coverage
        event = altered(coverage.shot(camera, sample, frame, *self.frames), markers=markers)
        speech = coverage.speech.of_camera(camera)
        start, end = (edge * coverage.per_frame for edge in self.frames)
        shift = start - camera.take_sample(event.source_in)
        view = speech.view_at(camera, (start + end) / 2 - shift)
        return Angle(event, Stretch(speech, camera, start, end, shift, framing_of(camera)), view, drawback)


def _shows(view: View, character: str) -> bool:
    return bool(view.faces) and may_show(view, character)


def varied(readings: Sequence[Reading]) -> list[Reading]:
    """Put the first reading of each framing before any second take of one, since a jump needs another framing."""
    firsts = {(each.view.visible, each.view.size): each for each in reversed(readings)}
    return sorted(readings, key=lambda each: firsts[each.view.visible, each.view.size] is not each)
