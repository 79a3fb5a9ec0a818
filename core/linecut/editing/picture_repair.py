"""Repairs the picture around a change as an editor would: rolls a cut, or goes to the listener where it would jump."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations_with_replacement, pairwise

import numpy as np

from linecut.cutting.clock import Frames
from linecut.edit import Edit, PictureEvent, altered
from linecut.editing.angles import Angle, Angles, camera_key, sync_key
from linecut.editing.coverage import Coverage
from linecut.editing.picture_solver import PictureProblem, solve
from linecut.editing.picture_track import main_shots, relabelled, with_shots
from linecut.idioms.tables import numbers_for

REACH = 4.0  # seconds of a neighbouring line that a repair may change
SHORTEST, COMFORTABLE = 0.5, 1.2  # seconds for a shot
STEP = 3  # frames between the cuts that are tried, besides those at words and at existing cuts
MOST_TOGETHER = 3  # ranges in one region, since the solver's time grows with the square of its length

# The cost of changing a second of picture, by whose it is.
FREE, TOUCHED, ASKED, LOCKED, FIXED = 1.0, 3.0, 15.0, 500.0, 1e5
SAME_PEOPLE = 0.3  # the share of that for another take of the same people
GROUP = 2.0  # more for a shot of several people, which makes a poor reaction
OVERRUN = 45.0  # more for a shot whose length was asked for
# The costs of faults. Their order is what matters: anything is better than black, and a jump than wrong lips.
CUT, CUT_IN_A_WORD, BRIEF, TOO_SHORT, JUMP = 0.2, 0.15, 5.0, 25.0, 60.0
WRONG_FRAME, BLACK_FRAME, NO_FRAME = 100.0, 300.0, 1e7
FLAWLESS = 3.0  # a repair that costs less needs no other take


@dataclass(frozen=True)
class Repair:
    edit: Edit
    cost: float
    failed: tuple[Frames, ...]  # the doubtful ranges around which a fault is left
    wrong: bool  # lips disagree, the crew is in shot, or there is no picture


def repair_picture(
    coverage: Coverage,
    edit: Edit,
    doubtful: Sequence[Frames],
    firmness: Sequence[tuple[Frames, float]],
    shortest_shot: float,
    timed: PictureEvent | None = None,
) -> Repair:
    """Make the picture right in and around the doubtful ranges, changing as little as it can.

    The main track holds what is wanted, which in those ranges may be wrong or outside its file. Nothing changes beyond
    the line on either side of a range. `firmness` gives the cost of changing other frames than FREE ones. A `timed`
    shot was given its start and length by the editor, so it grows only where a flash would be left beside it.
    """
    shots, cost, failed, wrong = main_shots(edit), 0.0, list[Frames](), False
    regions = list(_regions(coverage, edit, doubtful))
    for parts, own in regions:
        region = _Region(coverage, edit, shots, parts, own, firmness, max(shortest_shot, SHORTEST))
        if timed:
            region.discourage(timed)
        solved, spent, faulty = region.solve()
        before = [shot for shot in shots if shot.record_out <= region.frames.start]
        after = [shot for shot in shots if shot.record_in >= region.frames.end]
        shots, cost, wrong = [*before, *solved, *after], cost + spent, wrong or faulty
        failed += own if spent >= ASKED / 2 + FLAWLESS * len(own) else []
    lines = relabelled(coverage, edit.lines, shots, [Frames(parts[0].start, parts[-1].end) for parts, _ in regions])
    return Repair(replace(with_shots(edit, shots), lines=lines), cost, tuple(failed), wrong)


def _regions(coverage: Coverage, edit: Edit, doubtful: Sequence[Frames]) -> Iterator[tuple[list[Frames], list[Frames]]]:
    """Group the ranges that must be solved together. Yields the frames that may change, and those ranges."""
    reach, margin, length = coverage.frames(REACH), coverage.frames(COMFORTABLE), edit.length
    starts, ends = np.array([(each.record_in, each.record_out) for each in edit.lines], int).reshape(-1, 2).T
    parts: list[Frames] = []
    own: list[Frames] = []
    for gap in sorted(doubtful):
        # A change inside a line has the lines on either side for its neighbours.
        inside = np.flatnonzero((starts < gap.start) & (gap.end < ends))
        first, last = (starts[inside[0]], ends[inside[0]]) if len(inside) else gap
        start = int(starts.max(where=starts < first, initial=0))
        end = int(ends.min(where=ends > last, initial=length))
        free = Frames(max(start, gap.start - reach, 0), min(end, gap.end + reach))
        crowded = len(own) >= MOST_TOGETHER and gap.start > own[-1].end + 2 * margin
        if crowded or (parts and free.start >= parts[-1].end + margin):
            yield parts, own
            parts, own = [], []
        parts.append(free)
        own.append(gap)
    if parts:
        yield parts, own


class _Region:
    """One range of the picture, with a fixed margin at each end so that the shots there are judged whole."""

    def __init__(
        self,
        coverage: Coverage,
        edit: Edit,
        shots: Sequence[PictureEvent],
        free: Sequence[Frames],
        doubtful: Sequence[Frames],
        firmness: Sequence[tuple[Frames, float]],
        shortest_shot: float,
    ) -> None:
        margin, self.coverage, self.shortest = coverage.frames(COMFORTABLE), coverage, coverage.frames(shortest_shot)
        length = edit.length
        self.frames = Frames(max(free[0].start - margin, 0), min(max(each.end for each in free) + margin, length))
        self.shots = [
            each for each in shots if each.record_in < self.frames.end and each.record_out > self.frames.start
        ]
        self.runs_on = self.frames.start > 0, self.frames.end < length
        self.judge, self.doubtful = Angles(coverage, edit, self.frames), doubtful
        self.firmness = np.full(self.frames.length, FIXED)
        for span in free:
            self.firmness[self._slice(span)] = FREE
        for span, value in firmness:
            if span.start < self.frames.end and span.end > self.frames.start:
                np.maximum(own := self.firmness[self._slice(span)], value, out=own)
        self.trusted = np.ones(self.frames.length, bool)
        for span in doubtful:
            self.trusted[self._slice(span)] = False
        self.angles: list[Angle] = []
        self._known: dict[object, int] = {}
        self.wanted = np.full(self.frames.length, -1)  # an index into `angles`; the last is black
        for shot in self.shots:
            self.wanted[self._slice(Frames(shot.record_in, shot.record_out))] = self._add(self.judge.of(shot))
        self._faults: list[np.ndarray] = []
        self._jumping: dict[tuple[int, int], bool] = {}

    def _slice(self, span: Frames) -> slice:
        return slice(max(span.start - self.frames.start, 0), max(span.end - self.frames.start, 0))

    def _add(self, angle: Angle) -> int:
        index = self._known.setdefault(sync_key(angle.event, self.coverage.rate), len(self.angles))
        if index == len(self.angles):
            self.angles.append(angle)
        return index

    def discourage(self, shot: PictureEvent) -> None:
        """Make it costly to show more of a shot than is wanted, unless it runs on from one that is there."""
        index = self._add(self.judge.of(shot))
        if np.count_nonzero(self.wanted == index) <= shot.length:
            self.angles[index].drawback = OVERRUN

    def solve(self) -> tuple[list[PictureEvent], float, bool]:
        """Return the shots, their cost, and whether any frame is still wrong."""
        problem = self._problem()
        chosen, cost = solve(problem)
        if cost >= FLAWLESS:
            for angle in chain(self.judge.in_sync(), self.judge.reactions()):
                self._add(angle)
            problem = self._problem()
            chosen, cost = solve(problem, at_most=cost)
        wrong = any(problem.showing[angle, start:end].max() >= WRONG_FRAME for angle, start, end in chosen)
        return self._events(chosen), cost, wrong

    def _problem(self) -> PictureProblem:
        angles, rate, length = self.angles, self.coverage.rate, self.frames.length
        wanted, every = self.wanted % (len(angles) + 1), np.arange(len(angles) + 1)
        for index in range(len(self._faults), len(angles)):
            unproven = ~(self.trusted & (wanted == index))
            wrong, filmed = self.judge.wrong(angles[index]), self.judge.filmed(angles[index])
            self._faults.append(WRONG_FRAME * (wrong & unproven) + NO_FRAME * ~filmed)
        people = numbers_for([*(each.view.visible or id(each) for each in angles), None])
        change = np.where((people[:, None] == people[wanted]) & (self.firmness < ASKED), SAME_PEOPLE, 1) * self.firmness
        drawbacks = np.array([each.drawback + GROUP * (len(each.view.faces) > 1) for each in angles] + [0])[:, None]
        showing = (change + drawbacks) * (wanted != every[:, None]) / rate
        showing += np.array([*self._faults, BLACK_FRAME * (wanted != len(angles))])

        changes, words = wanted[1:] != wanted[:-1], self._word_edges()
        cuts = (np.flatnonzero(changes) + 1).tolist()
        tried = np.zeros(length + 1, bool)
        tried[::STEP] = tried[words.clip(0, length).astype(int)] = True
        for index in set(wanted[[0, *cuts]].tolist()) - {len(angles)}:
            tried[1:-1] |= self._faults[index][1:] != self._faults[index][:-1]
        free = self.firmness < FIXED
        tried[1:-1] = tried[1:-1] & (free[1:] | free[:-1]) | changes
        tried[-1] = True
        points = np.flatnonzero(tried)
        in_a_word = ((words[:, :1] < points) & (points < words[:, 1:])).any(0)
        between = self._jumps() * JUMP
        present = {
            int(points.searchsorted(cut)): (int(wanted[cut - 1]), int(wanted[cut]))
            for cut in cuts
            if not (self._is_doubtful(cut, cut) and between[wanted[cut - 1], wanted[cut]])
        }
        cutting = CUT + CUT_IN_A_WORD * in_a_word
        runs = [(int(wanted[start]), start, end) for start, end in pairwise([0, *cuts, length])]
        settled = {
            int(points.searchsorted(end)): (int(points.searchsorted(start)), angle)
            for angle, start, end in runs
            if self._may_be_brief(angle, start, end)
        }
        return PictureProblem(points, showing, cutting, between, self._brief(runs), present, settled, self.runs_on)

    def _is_doubtful(self, start: int, end: int) -> bool:
        first = self.frames.start
        return any(span.start <= first + end and first + start <= span.end for span in self.doubtful)

    def _word_edges(self) -> np.ndarray:
        samples = [(word.start, word.end) for placed in self.judge.lines for word in placed.words]
        return np.rint(np.array(samples).reshape(-1, 2) / self.coverage.per_frame) - self.frames.start

    def _jumps(self) -> np.ndarray:
        """(A, A): whether a cut would jump. It is asked once for each pair of cameras."""
        cameras = [camera_key(each.event) for each in self.angles]
        firsts = [cameras.index(key) for key in cameras]
        frame = (self.doubtful[0].start + self.doubtful[-1].end) // 2
        jumps = np.zeros((len(cameras) + 1, len(cameras) + 1), bool)
        for pair in combinations_with_replacement(sorted(set(firsts)), 2):
            if pair not in self._jumping:
                self._jumping[pair] = self.judge.jumps(self.angles[pair[0]], self.angles[pair[1]], frame)
            jumps[pair] = jumps[pair[::-1]] = self._jumping[pair]
        return jumps.take([*firsts, -1], 0).take([*firsts, -1], 1)

    def _brief(self, runs: Sequence[tuple[int, int, int]]) -> np.ndarray:
        """(A, F + 1): the cost of a shot of each length. None need grow beyond the length that is wanted of it."""
        comfortable = np.full(len(self.angles) + 1, max(self.shortest, self.coverage.frames(COMFORTABLE)))
        for angle, start, end in runs[self.runs_on[0] : len(runs) - self.runs_on[1]]:
            if end - start >= self.shortest:
                comfortable[angle] = min(comfortable[angle], end - start)
        lengths = np.arange(self.frames.length + 1)
        lacking = np.maximum(comfortable[:, None] - lengths, 0) / self.coverage.rate
        flash = 2 * JUMP * np.maximum(1 - lengths / self.shortest, 0)  # no way to hide a jump
        return TOO_SHORT * (lengths < self.shortest) + flash + BRIEF * lacking

    def _may_be_brief(self, angle: int, start: int, end: int) -> bool:
        """Test whether a wanted shot is untouched by the change, was asked for, or is a gap."""
        asked = self.firmness[start:end].min() >= ASKED and not self.trusted[start:end].any() and end - start > STEP
        return asked or angle == len(self.angles) or not self._is_doubtful(start, end)

    def _events(self, chosen: Sequence[tuple[int, int, int]]) -> list[PictureEvent]:
        """Make the chosen shots' events, with the lines' markers on whichever shot now plays there."""
        first, events, links = self.frames.start, list[PictureEvent](), set[int | None]()
        markers = [each for shot in self.shots for each in shot.markers if each.colour != "green"]
        for index, start, end in chosen:
            if index == len(self.angles):
                continue
            angle = self.angles[index]
            start = min(first, self.shots[0].record_in) if not start and self.shots else first + start
            end = (
                max(first + end, self.shots[-1].record_out) if end == self.frames.length and self.shots else first + end
            )
            own = (each for each in self.shots if each.record_in < end and each.record_out > start)
            source = next(
                (each for each in own if self._known[sync_key(each, self.coverage.rate)] == index), angle.event
            )
            event = self.coverage.piece(source, start, end)
            remarks = [replace(each, frame=start) for each in source.markers if each.colour == "green"]
            inside = [each for each in markers if start <= each.frame < end]
            link = None if event.link in links else event.link
            events.append(altered(event, markers=tuple(dict.fromkeys((*remarks, *inside))), link=link))
            links.add(link)
        return events
