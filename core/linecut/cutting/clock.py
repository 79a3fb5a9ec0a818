"""Converts between a take's samples and the timeline's frames."""

from math import ceil, floor
from typing import NamedTuple

from linecut.footage import Source
from linecut.timecode import SECOND, Span

FRAME_TOLERANCE = 1e-4  # of a frame: the error of floats

_new = tuple.__new__  # twice as fast as calling a NamedTuple, and a cut makes thousands of these


class Clock(NamedTuple):
    """A linear map from a take's samples to the timeline's frames."""

    zero: float
    scale: float

    @classmethod
    def of(cls, source: Source, rate: float) -> "Clock":
        """Make the clock that puts the file's first frame at zero. Move it only by whole frames."""
        offset, speed, _ = source.timing
        return cls(offset * rate, speed * rate / SECOND)

    def frame(self, sample: float) -> float:
        return self.zero + self.scale * sample

    def sample(self, frame: float) -> float:
        return (frame - self.zero) / self.scale

    def moved(self, frames: int) -> "Clock":
        return _new(Clock, (self.zero + frames, self.scale))

    def within(self, span: Span) -> "Frames":
        """Return the whole frames that lie inside a span of samples."""
        zero, scale = self
        start, end = span
        return _new(Frames, (ceil(zero + scale * start - FRAME_TOLERANCE), floor(zero + scale * end + FRAME_TOLERANCE)))

    def around(self, span: Span) -> "Frames":
        """Return the whole frames that cover a span of samples."""
        zero, scale = self
        start, end = span
        return _new(Frames, (floor(zero + scale * start + FRAME_TOLERANCE), ceil(zero + scale * end - FRAME_TOLERANCE)))


class Frames(NamedTuple):
    """A half-open range on the timeline."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def moved(self, frames: int) -> "Frames":
        return _new(Frames, (self.start + frames, self.end + frames))

    def inside(self, other: "Frames") -> "Frames":
        (start, end), (first, last) = self, other
        return _new(Frames, (first if first > start else start, last if last < end else end))
