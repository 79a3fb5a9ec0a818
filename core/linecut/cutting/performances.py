"""Each reading among its neighbours in the take: what it runs on from, and how much quiet lies around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linecut.cutting.phrases import Breaks, word_breaks
from linecut.footage import Take
from linecut.idioms.tables import numbers_for
from linecut.scene import Reading, Scene, View
from linecut.timecode import Span, seconds_to_samples

PAD = seconds_to_samples(0.13)  # kept at each edge of speech, for soft endings and for error in the edge itself
GUARD = seconds_to_samples(0.15)  # kept clear of speech that must be neither heard nor seen
TOUCHING = seconds_to_samples(0.05)  # lines this close cannot be parted
LONGEST_PAUSE = seconds_to_samples(1.8)  # with the error of two edges, still under 2 s
TALKED_OVER = seconds_to_samples(0.2)
FAINT, CLEAR = 8.0, 14.0  # dB above the background
MASKED_TAIL = seconds_to_samples(0.4)  # how much of a faint line's last word the background may hide
_APART, _FAR_AWAY = 1 << 40, 1 << 62  # samples


@dataclass(frozen=True, eq=False)
class Performance:
    """One saying of a line, however many cameras saw it. Lines that overlap one another form a group."""

    number: int
    line: int
    readings: Sequence[Reading]
    group: Sequence[int]  # its lines, this one included
    span: Span
    speech: Span  # with, for the first and last lines of a group, any that sticks out beyond it
    core: Span  # what must be heard
    room: Span  # what may be heard
    quiet: Span  # from the speech before its group, or the start of the sound, to the speech after
    pause_before: int | None  # since the line before; None where something else was said last
    pause_after: int | None
    text: str  # of its line

    @cached_property
    def breaks(self) -> Breaks:
        return word_breaks(self.readings[0], self.text)

    @property
    def overlaps_before(self) -> bool:
        return self.group[0] != self.line

    @property
    def overlaps_after(self) -> bool:
        return self.group[-1] != self.line


def may_show(view: View, character: str) -> bool:
    """Test whether the character is on screen, or could be one of the figures too small to name."""
    for face in view.faces:
        if face.character == character or (not face.character and (view.size or 0) <= 3):
            return True
    return not view.faces


class _Timings(NamedTuple):
    """Arrays with an entry for each performance."""

    order: np.ndarray  # by group, then line; the other arrays are in this order
    group: np.ndarray  # equal within a group, and rising
    speech_start: np.ndarray  # of its group
    speech_end: np.ndarray
    quiet_from: np.ndarray
    quiet_until: np.ndarray
    pause: np.ndarray
    runs_on: np.ndarray
    talked_over: np.ndarray


class Performances:
    """Arrays with an entry for each performance, take by take. One that runs on follows the one numbered before it.

    There can be tens of thousands, so a `Performance` is made only of those that are asked for.
    """

    def __init__(self, scene: Scene) -> None:
        self._lines, self._readings = scene.lines, scene.readings
        readings = scene.readings
        takes = list({reading.take.id: reading.take for reading in readings}.values())
        take_of = numbers_for(reading.take.id for reading in readings)
        keys = np.array([[r.start for r in readings], [r.line for r in readings], [r.end for r in readings]])
        clarity = np.array([reading.delivery.clarity for reading in readings])
        masked_tail = np.rint(MASKED_TAIL * np.clip((CLEAR - clarity) / (CLEAR - FAINT), 0, 1)).astype(int)

        own = np.lexsort((*keys[::-1], take_of))
        new = np.r_[True, np.diff(keys[:, own]).any(0) | (np.diff(take_of[own]) > 0)]
        first = own[new]
        every = _timings(keys[:, first], masked_tail[first], take_of[first], takes, scene)
        self.of = np.zeros(len(readings), int)  # each reading's performance
        self.of[own] = np.argsort(every.order)[np.cumsum(new) - 1]
        first = first[every.order]

        self.start, self.line, self.end = keys[:, first]
        self.quiet_from, self.quiet_until, self.talked_over = every.quiet_from, every.quiet_until, every.talked_over
        self.runs_on, self.pause = every.runs_on, every.pause * every.runs_on
        self.overlaps_before = np.r_[False, np.diff(every.group) == 0]
        self.overlaps_after = np.roll(self.overlaps_before, -1)
        self._spans = self._edges(every, masked_tail[first])
        self._groups = np.c_[every.group.searchsorted(every.group), every.group.searchsorted(every.group, "right")]
        self._by_performance = np.argsort(self.of, kind="stable")
        self._bounds = np.r_[0, np.cumsum(np.bincount(self.of))]
        self._made: dict[int, Performance] = {}

    def _edges(self, every: _Timings, masked_tail: np.ndarray) -> np.ndarray:
        """Return the spans of `Performance`, in its order, as (performances, 5, 2) samples."""
        overlaps_before, overlaps_after = self.overlaps_before, self.overlaps_after
        quiet_from, quiet_until = self.quiet_from, self.quiet_until
        start = np.where(overlaps_before, self.start, every.speech_start)
        end = np.where(overlaps_after, self.end, every.speech_end)
        quiet = quiet_until - end
        first = start - np.where(overlaps_before, PAD // 3, np.minimum(PAD, (start - quiet_from) // 2))
        last = end + np.where(
            overlaps_after, PAD // 3, np.minimum(PAD + masked_tail, np.maximum(quiet // 2, quiet - PAD))
        )
        room = (
            np.where(overlaps_before, first, np.minimum(first, quiet_from + GUARD)),
            np.where(overlaps_after, last, np.maximum(last, quiet_until - GUARD)),
        )
        spans = (self.start, self.end), (start, end), (first, last), room, (quiet_from, quiet_until)
        return np.array(spans).transpose(2, 0, 1)

    def __getitem__(self, number: int) -> Performance:
        if number not in self._made:
            own = self._by_performance[self._bounds[number] : self._bounds[number + 1]].tolist()
            span, speech, core, room, quiet = map(Span._make, self._spans[number].tolist())
            before, after = (
                int(self.pause[each]) if each < len(self.pause) and self.runs_on[each] else None
                for each in (number, number + 1)
            )
            readings, group = [self._readings[each] for each in own], self.line[slice(*self._groups[number])].tolist()
            line = readings[0].line
            self._made[number] = Performance(
                number, line, readings, group, span, speech, core, room, quiet, before, after, self._lines[line].text
            )
        return self._made[number]

    def earlier(self, performance: Performance) -> Performance | None:
        """Return the performance of the line before, if nothing else is said between."""
        return None if performance.pause_before is None else self[performance.number - 1]

    def later(self, performance: Performance) -> Performance | None:
        return None if performance.pause_after is None else self[performance.number + 1]


def _groups(start: np.ndarray, line: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Mark the performances that begin a group of overlapping lines.

    A line said again, or straight after an unrelated one, is a reset and no overlap.
    """
    began = np.arange(len(start))
    for at in np.flatnonzero(start[1:] < np.maximum.accumulate(end)[:-1] + TOUCHING) + 1:
        group = slice(began[at - 1], at)
        overlap = end[group].max() - start[at]
        if (
            overlap > -TOUCHING
            and line[at] not in line[group]
            and (line[at] - 1 in line[group] or overlap > TALKED_OVER)
        ):
            began[at] = group.start
    return began == np.arange(len(start))


def _timings(
    keys: np.ndarray, masked_tail: np.ndarray, take_of: np.ndarray, takes: Sequence[Take], scene: Scene
) -> _Timings:
    """Time the performances, given in order take by take. `masked_tail` is how long each may go on unheard, in samples.

    The takes are laid far apart on one clock, so that all are timed at once.
    """
    take_of = take_of.astype(np.int64)  # NumPy's integers have 32 bits on Windows
    start, line, end = keys[0] + take_of * _APART, keys[1], keys[2] + take_of * _APART
    begins = _groups(start, line, end)
    firsts, group = np.flatnonzero(begins), np.cumsum(begins) - 1
    starts, ends, zero = start[firsts], np.maximum.reduceat(end, firsts), take_of[firsts] * _APART
    recorded = np.array([take.extent for take in takes])
    first, last = recorded[take_of[firsts]].T + zero + [[-GUARD], [GUARD]]
    opens = np.r_[True, np.diff(zero) > 0]
    spoken_before = np.where(opens, first, np.roll(np.maximum.accumulate(ends), 1))
    spoken_after = np.where(np.roll(opens, -1), last, np.roll(starts, -1))
    chatter = (scene.surroundings[each.id].chatter if each.id in scene.surroundings else () for each in takes)
    spans = [(a + n * _APART, b + n * _APART) for n, own in enumerate(chatter) for a, b in own]
    talk = np.array(spans, np.int64).reshape(-1, 2)
    talk_before = np.maximum(_latest_end(talk, starts), first)
    talk_after = np.minimum(-_latest_end(-talk[:, ::-1], -ends), last)
    long_talk = talk[talk[:, 1] - talk[:, 0] > TALKED_OVER]
    over = (_latest_end(long_talk, ends - TALKED_OVER) > starts + TALKED_OVER) & (ends - starts > TALKED_OVER)
    lingering = np.clip(starts - spoken_before - 2 * PAD, 0, masked_tail[firsts - 1] * ~opens)
    quiet_from = np.minimum(np.maximum(spoken_before + lingering, talk_before), starts)
    quiet_until = np.maximum(np.minimum(spoken_after, talk_after), ends)
    pause = np.maximum(starts - spoken_before, 0)[group] * begins

    order = np.lexsort((line, group))
    in_turn = np.r_[False, (np.diff(line[order]) == 1) & (np.diff(take_of) == 0)]
    runs_on = in_turn & (~begins | (talk_before <= spoken_before + TOUCHING)[group])
    out_of_order = ~begins & ~in_turn  # with a line that is not its neighbour in the script
    talked_over = over[group] | out_of_order | np.roll(out_of_order, -1)
    speech_start, speech_end, since, until = ((each - zero)[group] for each in (starts, ends, quiet_from, quiet_until))
    return _Timings(order, group, speech_start, speech_end, since, until, pause, runs_on, talked_over)


def _latest_end(spans: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Give, for each moment, the latest end among the (n, 2) spans that start before it."""
    starts, ends = spans[spans[:, 0].argsort()].T
    return np.r_[-_FAR_AWAY, np.maximum.accumulate(ends)][starts.searchsorted(moments)]
