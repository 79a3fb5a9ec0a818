"""A take as seen from one of its readings, and the corrections that can be made there. No Qt."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from linecut.anchors import Anchor
from linecut.edit import Format
from linecut.project.records import Correction
from linecut.scene import Reading, Scene, Surroundings, Word, source_of
from linecut.timecode import SECOND, Span
from linecut.timelines.layout import start_timecode

SHORTEST = SECOND // 20
IN, OUT = 0, 1  # a reading's edges, as indices into its Span

Item = Reading | Word  # a reading, or a phrase of the other talk


class TakeView:
    def __init__(self, scene: Scene, reading: Reading) -> None:
        self.scene, self.take, self.source = scene, reading.take, source_of(reading)
        own = [each for each in scene.readings if each.take.id == self.take.id]
        self.reading = next((each for each in own if each.id == reading.id), reading)
        # Cameras that rolled together have a reading each of one performance: show this camera's.
        performances = {each.span: each for each in sorted(own, key=lambda each: each.camera == reading.camera)}
        self.readings = sorted((performances | {self.reading.span: self.reading}).values(), key=lambda each: each.span)
        self.surroundings = scene.surroundings.get(self.take.id, Surroundings())
        self.items: list[Item] = sorted([*self.readings, *self.surroundings.asides], key=lambda each: each.start)
        sound = self.take.microphones[0].source
        self.length = max(1, sound.take_sample(sound.media.duration))
        self.limits = Span(
            max(0, self.source.take_sample(Fraction(0))),
            min(self.length, self.source.take_sample(self.source.media.duration)),
        )
        picture = self.source.media.picture
        self.frame = round(SECOND / picture.rate) if picture else SECOND // 25  # in samples
        cameras = (camera.media.picture for take in scene.takes for camera in take.cameras)
        rate = next((each.rate for each in cameras if each), Fraction(25))  # in which a sound file is counted
        self.start = start_timecode(self.source.media, Format(rate, 0, 0))

    def moved(self, span: Span, edge: int, sample: float) -> Span:
        """Return the span with one edge moved as near to `sample` as the file and the other edge allow."""
        if edge == IN:
            return Span(min(max(round(sample), self.limits.start), span.end - SHORTEST), span.end)
        return Span(span.start, max(min(round(sample), self.limits.end), span.start + SHORTEST))

    def seconds(self, sample: int) -> float:
        """Convert a sample of the take to seconds into the file that identifies the reading."""
        return round(float(self.source.file_seconds(sample)), 3)

    def correction(self, **changes: Any) -> Correction:
        return Correction(Anchor.of(self.reading), **changes)

    def edges_correction(self, old: Span, new: Span) -> Correction:
        """Make a correction of only the edges that moved, so that analysis may still improve the other."""
        edges = zip(("start", "end"), old, new, strict=True)
        return self.correction(**{name: self.seconds(now) for name, was, now in edges if now != was})

    def neighbour(self, item: Item, direction: int) -> Item | None:
        index = self.items.index(item) + direction
        return self.items[index] if 0 <= index < len(self.items) else None

    def playable(self, item: Item, span: Span) -> Reading:
        """Make a Reading of the item between those edges, for the player."""
        reading = item if isinstance(item, Reading) else self.reading
        return reading if span == reading.span else replace(reading, start=span.start, end=span.end, words=())

    def title(self, index: int) -> str:
        line = self.scene.lines[index]
        return f"{self.scene.line_number(index)}  {line.speaker}: {line.text}"
