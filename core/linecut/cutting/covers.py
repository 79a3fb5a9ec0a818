"""Shots of a listener that are laid on the picture track: over a join, for a wild line, and to end the scene."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from linecut.cutting.candidates import SHORTEST_COVER, Candidates
from linecut.cutting.clock import Clock, Frames
from linecut.cutting.names import describe
from linecut.cutting.phrases import nearest_break
from linecut.cutting.room_tone import Silence
from linecut.cutting.segments import Segment, reach_of
from linecut.cutting.shots import Shot
from linecut.footage import same_camera
from linecut.idioms.continuity import jumps
from linecut.scene import Reading
from linecut.timecode import SECOND, Span

BEFORE_JOIN, AFTER_JOIN = 0.7, 1.1  # seconds on the listener, so that the eye has left before the ear could notice

CLOSING, SHORTEST_CLOSING = 2.0, 1.2  # seconds of the reaction that ends a scene
LANDED = 0.3  # seconds on the speaker after their last word


def laid_over(shots: Sequence[Shot], cover: Shot) -> list[Shot]:
    """Return the shots with the cover in its place, and those under it trimmed."""
    before = [s if s.end <= cover.start else replace(s, end=cover.start) for s in shots if s.start < cover.start]
    after = [s if s.start >= cover.end else replace(s, start=cover.end) for s in shots if s.end > cover.end]
    return [*before, cover, *after]


class Coverer:
    """Finds listeners in the takes. `watchable` marks the readings whose picture may be used."""

    def __init__(self, grid: Candidates, watchable: np.ndarray, shortest_shot: float, rate: float) -> None:
        self.grid, self.watchable, self.rate = grid, watchable, rate
        self.shortest = max(round(shortest_shot * rate), 1)

    def with_joins_hidden(self, segments: Sequence[Segment], shots: list[Shot]) -> list[Shot]:
        """Cut to a listener across each join at which the speaker would be seen on both sides."""
        for segment, wanted, least in self._joins(segments, shots):
            if cover := self._listener(segment, wanted, least, shots):
                shots, segment.covered = laid_over(shots, cover), True
        return shots

    def closing_reaction(self, last: Segment, shots: Sequence[Shot]) -> tuple[Shot, Silence] | None:
        """Make the shot of whoever heard the last line, unless the picture is already on them."""
        if not last.shows_speaker or not shots or shots[-1].camera != last.camera:
            return None
        if last.view.framing == "group" and shots[-1].end - last.speech.end >= SHORTEST_CLOSING * self.rate:
            return None
        start = max(last.speech.end + round(LANDED * self.rate), last.core.end, shots[-1].start + self.shortest)
        start = min(start, shots[-1].end)
        for reading, clock, frames in self._listening(last, own_line=True):
            assert reading.camera
            if self._jumps(last.seen, reading):
                continue
            until = min(frames.end, round(clock.frame(reading.end) + (LANDED + CLOSING) * self.rate))
            unseen = _longest_unseen(
                Frames(until - round(CLOSING * self.rate), until).inside(frames), clock, reading, shots
            )
            if unseen.length >= SHORTEST_CLOSING * self.rate:
                remark = f"Reaction: {describe(reading)} takes in the last line."
                moved = clock.moved(start - unseen.start)
                played = self.grid.performance(*self.grid.places[reading.id])
                silence = Silence(reading.take, moved, moved.within(Span(played.core.end, played.room.end)))
                return Shot(reading.camera, moved, start, start + unseen.length, last, remark), silence
        return None

    def with_holes_filled(self, segments: Sequence[Segment], shots: list[Shot], end: int) -> list[Shot]:
        """Play a line that outlasts every listener's shot over several of them."""
        for segment in (each for each in segments if each.heard and not each.camera):
            start = max((shot.end for shot in shots if shot.start < segment.speech.start), default=0)
            until = min((shot.start for shot in shots if shot.start >= start), default=end)
            beside = [segments[n] if 0 <= n < len(segments) else None for n in (segment.number - 1, segment.number + 1)]
            if beside[0] and not beside[0].camera:
                start = max(start, segment.cut)
            if beside[1] and not beside[1].camera:
                until = min(until, beside[1].cut)
            before, after = (each.seen if each else None for each in beside)
            if filling := self._several_listeners(segment, Frames(start, until), before, after, shots):
                shots, segment.covered = sorted((*shots, *filling), key=lambda shot: shot.start), True
        return shots

    def _several_listeners(
        self, segment: Segment, hole: Frames, before: Reading | None, after: Reading | None, shots: Sequence[Shot]
    ) -> list[Shot]:
        """Fill a hole with as few shots as will do it, and none that jumps if that can be helped; or not at all."""
        filling: list[Shot] = []
        start, listening = hole.start, list(self._listening(segment))
        while (left := hole.end - start) > 0:
            options = []
            for reading, clock, frames in listening:
                unseen = _longest_unseen(frames, clock, reading, (*shots, *filling))
                length = left if unseen.length >= left else min(unseen.length, left - self.shortest)
                if length >= min(self.shortest, left):
                    jumping = self._jumps(before, reading) + (length == left and self._jumps(reading, after))
                    options.append(((jumping, -length), reading, clock.moved(start - unseen.start), length))
            if not options:
                return []
            _, before, clock, length = min(options, key=lambda option: option[0])
            assert before.camera
            remark = f"Reaction: {describe(before)} listens to this line, which has no picture of its own."
            filling.append(Shot(before.camera, clock, start, start + length, segment, remark))
            start += length
        return filling

    def _jumps(self, one: Reading | None, two: Reading | None) -> bool:
        if not one or not two:
            return False
        a, b = (self.grid.clips.at(self.grid.index[self.grid.places[each.id]]) for each in (one, two))
        return bool(jumps(a, b))

    def _joins(self, segments: Sequence[Segment], shots: Sequence[Shot]) -> list[tuple[Segment, Frames, Frames]]:
        """List each join's incoming segment, the frames that a cover should have, and those that it must."""
        joins: list[tuple[Segment, Frames, Frames]] = []
        for a, b in pairwise(segments):
            if not b.continues or b.runs_on or not (a.shows_speaker and b.shows_speaker):
                continue
            place = next((n for n, shot in enumerate(shots) if n and shot.start == b.cut), None)
            if place is None:
                continue
            first, last = shots[place - 1].start, shots[place].end
            start = self._between_words(a, a.speech.end - BEFORE_JOIN * self.rate, first + self.shortest, b.cut)
            end = self._between_words(b, b.speech.start + AFTER_JOIN * self.rate, b.cut, last - self.shortest)
            start, end = min(max(start, first + self.shortest), b.cut), max(min(end, last - self.shortest), b.cut)
            if joins and start - joins[-1][1].end < self.shortest:  # a short part plays wholly on the listener
                segment, wanted, least = joins.pop()
                joins.append((segment, Frames(wanted.start, end), Frames(least.start, b.cut)))
            else:
                joins.append((b, Frames(start, end), Frames(b.cut, b.cut)))
        return joins

    def _between_words(self, segment: Segment, wanted: float, least: int, most: int) -> int:
        assert segment.spoken
        near = (max(least, wanted - 0.5 * self.rate), min(most, wanted + 0.5 * self.rate))
        aim, first, last = map(segment.voice.sample, (wanted, *near))
        return round(segment.voice.frame(nearest_break(segment.spoken.breaks, aim, first, last, 0.5 * SECOND)))

    def _listener(self, segment: Segment, wanted: Frames, least: Frames, shots: Sequence[Shot]) -> Shot | None:
        """Make the best listener's shot for the wanted frames, or for as many as there are around `least`."""
        needed = max(least.length, min(wanted.length, round(SHORTEST_COVER * self.rate)), self.shortest // 2, 1)
        for reading, clock, frames in self._listening(segment) if wanted.length >= needed else ():
            assert reading.camera
            if (unseen := _longest_unseen(frames, clock, reading, shots)).length < needed:
                continue
            length = min(wanted.length, unseen.length)
            spare = (wanted.length - length) // 2
            start = min(max(wanted.start + spare, least.end - length), least.start)
            clock = clock.moved(start - unseen.start - (unseen.length - length) // 2)
            remark = f"Reaction: {describe(reading)} hides a join in this speech."
            return Shot(reading.camera, clock, start, start + length, segment, remark)
        return None

    def _listening(self, segment: Segment, *, own_line: bool = False) -> Iterator[tuple[Reading, Clock, Frames]]:
        """Yield, best first, each picture of someone listening to this speaker, and the frames in which they do."""
        grid, rows = self.grid, slice(segment.number, segment.number + 1) if own_line else slice(0, None)
        clips = grid.clips.at(grid.index[rows])
        able = self.watchable[rows] & grid.listening[rows] & (clips.speaker == segment.line.speaker)
        drawbacks = abs(clips.line - segment.number) + 6 * ~clips.shows_addressed + 2 * ~clips.single
        drawbacks = drawbacks + 0.5 * np.fmin(abs(clips.size - (segment.view.size or 4)), 3) + 4 * clips.softness
        for row, column in np.argwhere(able)[np.argsort(drawbacks[able], kind="stable")].tolist():
            reading = grid.reading(line := rows.start + row, column)
            assert reading.camera
            clock, span = Clock.of(reading.camera, self.rate), reach_of(grid, reading, grid.performance(line, column))
            yield reading, clock, clock.within(span).inside(clock.within(reading.camera.extent))


def _longest_unseen(frames: Frames, clock: Clock, reading: Reading, shots: Sequence[Shot]) -> Frames:
    """Return the longest run of a camera's frames that the cut does not show elsewhere."""
    own = (shot for shot in shots if same_camera(shot.camera, reading.camera))
    seen = sorted(Frames(shot.start, shot.end).moved(round(clock.zero - shot.clock.zero)) for shot in own)
    runs, start = [], frames.start
    for each in seen:
        runs.append(Frames(start, min(each.start, frames.end)))
        start = max(start, each.end)
    return max([*runs, Frames(start, frames.end)], key=lambda run: run.length)
