"""Where a reading is in the footage, in a form that outlasts new analysis, and finding it there again."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from linecut.footage import Source
from linecut.scene import Reading, source_of
from linecut.timecode import Span

_OUTSIDE = 600  # seconds


def sample_at(source: Source, seconds: float) -> int:
    """Convert stored seconds in a file to a sample of its take. A damaged project could put them days outside it."""
    return source.take_sample(Fraction(min(max(seconds, -_OUTSIDE), float(source.media.duration) + _OUTSIDE)))


def _punched_on(source: Source) -> str | None:
    return source.punch_in.character if source.punch_in else None


@dataclass(frozen=True)
class Anchor:
    """Where a reading is in the footage: seconds in a file that is known by its content."""

    fingerprint: str
    start: float
    end: float
    punch_in: str | None = None  # on which character

    @classmethod
    def of(cls, reading: Reading) -> Self:
        return cls.within(source_of(reading), reading.span)

    @classmethod
    def within(cls, source: Source, span: Span) -> Self:
        start, end = (round(float(source.file_seconds(edge)), 3) for edge in span)
        return cls(source.media.fingerprint, start, end, _punched_on(source))

    def source(self, reading: Reading) -> Source:
        """Give the file of that reading's take in which the seconds count."""
        sources = source_of(reading), *reading.take.sources
        return next(each for each in sources if each.media.fingerprint == self.fingerprint)

    def span(self, source: Source) -> Span:
        return Span(sample_at(source, self.start), sample_at(source, self.end))

    def find(self, readings: Iterable[Reading]) -> Reading | None:
        """Find the reading that lies mostly at this anchor, if any."""
        return Finder(readings).at(self)


class Finder:
    """Looks up many anchors among the same readings."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        by_source: dict[int, list[Reading]] = defaultdict(list)
        for reading in readings:
            by_source[id(source_of(reading))].append(reading)
        self._files: dict[str, list[list[Reading]]] = defaultdict(list)
        for own in by_source.values():
            recorders = (each.media for each in own[0].take.sources if not each.media.picture)
            for file in {media.fingerprint for media in (source_of(own[0]).media, *recorders)}:
                self._files[file].append(own)

    def at(self, anchor: Anchor) -> Reading | None:
        best, most = None, 0.5
        for own in self._files.get(anchor.fingerprint, ()):
            if _punched_on(source_of(own[0])) != anchor.punch_in:
                continue
            start, end = anchor.span(anchor.source(own[0]))
            for each in [each for each in own if each.start < end and start < each.end]:
                common = min(end, each.end) - max(start, each.start)
                if (share := common / max(min(end - start, each.end - each.start), 1)) > most:
                    best, most = each, share
        return best
