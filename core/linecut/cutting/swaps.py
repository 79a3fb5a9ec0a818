"""What it would cost, idiom by idiom, to swap one line's reading while the rest stay."""

import numpy as np

from linecut.cutting.costs import Costs, Term, WeightedCosts
from linecut.cutting.solver import Path, ages_on


def local_costs(costs: Costs, weighed: WeightedCosts, path: Path, term: Term, *, onward: bool = True) -> np.ndarray:
    """Return the part of a term's unweighted cost that depends on each line's column, as (L, N).

    Without `onward`, a transition counts only the way in, so that each cut belongs to one line.
    """
    columns, lines = path.columns, np.arange(len(path.columns))
    if term.kind == "emission":
        return term.costs
    if term.kind == "shot":
        return _shot_costs(weighed, path, *term.costs)
    local = np.zeros(weighed.usable.shape)
    if term.kind == "start":
        local[weighed.opening] = term.costs[weighed.opening]
    elif term.kind == "transition":
        local[1:] = term.unit * term.costs[lines[:-1], columns[:-1]]
        if onward:
            local[:-1] += term.unit * term.costs[lines[:-1], :, columns[1:]]
    else:
        long = costs.listeners.long_lines
        local[long] = np.take_along_axis(term.costs, weighed.listeners[long, :, None], 2)[..., 0]
        local *= _reacting(weighed, path)
    return local


def swap_costs(costs: Costs, weighed: WeightedCosts, path: Path) -> np.ndarray:
    """Return how much each weighted term would rise with each swap, as (terms, L, N)."""
    local = np.empty((len(weighed.terms), *weighed.usable.shape))
    chosen = np.arange(len(path.columns)), path.columns
    for own, term in zip(local, weighed.terms, strict=True):
        np.multiply(term.weight, local_costs(costs, weighed, path, term), out=own, dtype=float)
        own -= own[chosen][:, None]
    return local


def _reacting(weighed: WeightedCosts, path: Path) -> np.ndarray:
    """Mark the readings that would keep their line's reactions if they were swapped in."""
    return path.reacts[:, None] & np.isfinite(weighed.problem.reaction)


def _shot_costs(weighed: WeightedCosts, path: Path, ending: np.ndarray, leaving: np.ndarray) -> np.ndarray:
    previous, columns = weighed.problem.previous, path.columns
    count, width, ages = ending.shape
    lines, every = np.arange(count)[:, None], np.arange(width)
    _, left = ages_on(path, previous, ages)

    carried = np.roll(left, 1)[:, None] + 2
    age = np.where((previous == np.roll(columns, 1)[:, None]) & (carried < ages), carried, 0)
    local = np.r_[0, ending[lines[:-1, 0], columns[:-1], left[:-1]]][:, None] * (age == 0)
    reacting = _reacting(weighed, path)
    local += leaving[lines, every, age] * reacting
    age = np.where(reacting, 1, age)

    # The shot that follows closes at its first reaction or its last line, older if it runs on from this one.
    runs_on_from = np.r_[previous[lines[1:, 0], columns[1:]], -1]
    closes = np.flatnonzero(path.reacts | (runs_on_from != columns))
    close = np.r_[closes, count - 1][np.searchsorted(closes, lines + 1)]
    joined = runs_on_from[:, None] == every
    closing_age = np.clip(np.where(joined, age, -2) + 2 * (close - lines), 0, ages - 1)
    at = (close, columns[close], closing_age)
    following = np.where(path.reacts[close], leaving[at], ending[at]) * (lines < count - 1)
    return local + following + ending[lines, every, age] * ~joined
