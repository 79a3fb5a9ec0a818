"""Chooses shots for a range of frames, by dynamic programming over where each starts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

_ROUNDING = 1e-3


@dataclass(frozen=True)
class PictureProblem:
    """Costs for A angles over F frames, with cuts allowed at P points. The points include both ends."""

    points: np.ndarray  # (P,) frames from the range's start, rising
    showing: np.ndarray  # (A, F): of each angle on each frame
    cutting: np.ndarray  # (P,): of a cut at each point
    between: np.ndarray  # (A, A): of a cut from one angle to another
    brief: np.ndarray  # (A, F + 1): of a shot of each length
    present: Mapping[int, tuple[int, int]]  # by point: the cut that is there already, which costs nothing
    settled: Mapping[int, tuple[int, int]]  # by last point: the first point and angle of a shot that may be brief
    runs_on: tuple[bool, bool]  # whether the first and the last shot go on outside the range, and so are never brief


def solve(problem: PictureProblem, at_most: float = np.inf) -> tuple[list[tuple[int, int, int]], float]:
    """Return the cheapest shots as (angle, start, end), and their cost, which may be known to be `at_most` so much.

    Each round allows one more shot, at every point at once. There are far fewer shots than points.
    """
    points, count = problem.points, len(problem.showing)
    shown = np.c_[np.zeros(count), problem.showing.cumsum(1)][:, points].T
    starts, brief = _recent_starts(problem)
    between = problem.between + np.diag(np.full(count, np.inf))
    at, before, after = np.array([(at, *cut) for at, cut in problem.present.items()], int).reshape(-1, 3).T
    # By point and angle, less what that angle would have cost so far. The spare last row is where -1 points.
    entering = np.full((len(points) + 1, count), np.inf)
    entering[0] = 0
    ending = np.full((len(points), count), np.inf)
    while True:
        options = entering.take(starts, 0)
        options[0] = np.minimum.accumulate(entering)[starts[0]] + entering[np.minimum(starts[0], 0)]  # infinite for -1
        options += brief
        earlier, ending = ending, options.min(0) + shown
        # No cost is negative, so a shot that ends dearer than a whole solution leads to nothing.
        at_most = min(at_most, ending[-1].min())
        where, which = np.nonzero(((ending < earlier) & (ending <= at_most + _ROUNDING))[:-1])
        if not len(where):
            break
        firsts = np.flatnonzero(np.diff(where, prepend=-1))
        cut = np.full_like(ending, np.inf)
        cut[where[firsts]] = np.minimum.reduceat(ending[where, which, None] + between[which], firsts)
        cut += problem.cutting[:, None]
        cut[at, after] = np.minimum(cut[at, after], ending[at, before])
        np.minimum(entering[:-1], cut - shown, out=entering[:-1])

    shots, point, angle = [], len(points) - 1, int(ending[-1].argmin())
    while point:
        recent, entries = starts[:, point] >= 0, entering[:point, angle].copy()
        entries[starts[recent, point]] += brief[recent, point, angle]
        start = int(entries.argmin())
        shots.append((angle, int(points[start]), int(points[point])))
        cuts = ending[start] + between[:, angle] + problem.cutting[start]
        if (present := problem.present.get(start)) and present[1] == angle:
            cuts[present[0]] = ending[start, present[0]]
        point, angle = start, int(cuts.argmin())
    return shots[::-1], float(ending[-1].min())


def _recent_starts(problem: PictureProblem) -> tuple[np.ndarray, np.ndarray]:
    """Give (W, P) the last few points before each, or -1, and (W, P, A) the cost for its length of a shot from there.

    The first row is so far back that no shot from there, or from earlier, is brief.
    """
    points, every = problem.points, np.arange(len(problem.points))
    longest = np.flatnonzero(problem.brief.any(0)).max(initial=0)
    width = 1 + int((every - points.searchsorted(points - longest)).max())
    starts = np.maximum(every + np.arange(-width, 0)[:, None], -1)
    brief = np.ascontiguousarray(problem.brief.T).take(np.maximum(points - points[starts], 0), 0)
    if problem.runs_on[0]:
        brief[starts == 0] = 0
    if problem.runs_on[1]:
        brief[:, -1] = 0
    for point, (start, angle) in problem.settled.items():
        brief[starts[:, point] == start, point, angle] = 0
    return starts, brief
