"""The exact best path through the grid: Viterbi's algorithm, with the age of the shot in the state.

A shot's age is `2 * k + r`: it began `k` lines back, at that line's start (`r` = 0) or on the return from a reaction
inside it (`r` = 1). A shot that outlasts the ages is charged as if it ended there and another began.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Problem:
    """Costs over L lines, N columns and S ages. Infinity forbids."""

    emission: np.ndarray  # (L, N)
    transition: np.ndarray  # (L - 1, N, N), from and to
    previous: np.ndarray  # (L, N): the column that each runs on from without a cut, or -1
    ending: np.ndarray  # (L, N, S): of ending a shot of that age after this line
    leaving: np.ndarray  # (L, N, S): of leaving it for this line's reactions
    reaction: np.ndarray  # (L, N): of the best listener


@dataclass(frozen=True)
class Path:
    columns: np.ndarray  # (L,)
    reacts: np.ndarray  # (L,) of bool


def solve(problem: Problem) -> Path:
    """Find the path of least cost, in O(L N (N + S)) time."""
    lines, columns, ages = problem.ending.shape
    previous, ending = problem.previous, problem.ending
    line_of, column_of = np.nonzero(previous >= 0)
    staying = np.full((lines, columns), np.inf)
    staying[line_of, column_of] = problem.transition[line_of - 1, previous[line_of, column_of], column_of]
    oldest_endings = ending[np.arange(lines)[:, None] - 1, previous, -2:]
    can_react, least = np.isfinite(problem.reaction).any(1).tolist(), np.minimum.reduce

    # Up to the end of each line, with its shot still open. Ages come before columns, as a minimum is then faster.
    by_age, ended = np.empty((lines, ages, columns)), np.empty((lines, columns))
    by_age[0], by_age[0, 0], by_age[:, 1] = np.inf, 0, np.inf
    cuts, every = np.empty((columns + 1, columns)), np.arange(columns)  # the spare row is where -1 points
    real_cuts = cuts[:-1]
    for line, here in enumerate(by_age):
        if line:
            np.add(ended[line - 1, :, None], problem.transition[line - 1], out=real_cuts)
            cuts[previous[line], every] = np.inf
            carried = by_age[line - 1].take(previous[line], 1, mode="wrap")
            carried += staying[line]
            np.add(carried[:-2], problem.emission[line], out=here[2:])
            np.minimum(least(real_cuts), least(carried[-2:] + oldest_endings[line].T), out=here[0])
        here[0] += problem.emission[line]
        if can_react[line]:
            here[1] = least(here + problem.leaving[line].T) + problem.reaction[line]
        least(here + ending[line].T, out=ended[line])

    best = by_age.swapaxes(1, 2)
    path = Path(np.zeros(lines, int), np.zeros(lines, bool))
    column = int(ended[-1].argmin())
    age = int((best[-1, column] + ending[-1, column]).argmin())
    for line in reversed(range(lines)):
        path.columns[line], path.reacts[line] = column, age == 1
        if age == 1:
            arrivals = best[line, column] + problem.leaving[line, column]
            arrivals[1] = np.inf
            age = int(arrivals.argmin())
        if not line:
            break
        before = previous[line, column]
        if age:
            column, age = before, age - 2
            continue
        into = ended[line - 1] + problem.transition[line - 1, :, column]
        outlasted, age = np.inf, 0
        if before >= 0:
            into[before] = np.inf
            oldest = best[line - 1, before, -2:] + oldest_endings[line, column] + staying[line, column]
            outlasted = oldest[age := int(oldest.argmin())]
        if outlasted < into[column := int(into.argmin())]:
            column, age = before, ages - 2 + age
        else:
            age = int((best[line - 1, column] + ending[line - 1, column]).argmin())
    return path


def ages_on(path: Path, previous: np.ndarray, ages: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the age of the shot as each line begins, and as it ends."""
    columns = path.columns
    stays = np.r_[False, previous[np.arange(1, len(columns)), columns[1:]] == columns[:-1]].tolist()
    entering, leaving = [], [0]
    for stay, reacts in zip(stays, path.reacts.tolist(), strict=True):
        entering.append(leaving[-1] + 2 if stay and leaving[-1] + 2 < ages else 0)
        leaving.append(1 if reacts else entering[-1])
    return np.array(entering), np.array(leaving[1:])


def cost_of(problem: Problem, path: Path) -> float:
    lines, columns = np.arange(len(path.columns)), path.columns
    steps = problem.emission[lines, columns].sum() + problem.transition[lines[:-1], columns[:-1], columns[1:]].sum()
    shots = cost_of_shots(path, problem.previous, problem.ending, problem.leaving)
    return float(steps + shots + problem.reaction[lines, columns][path.reacts].sum())


def cost_of_shots(path: Path, previous: np.ndarray, ending: np.ndarray, leaving: np.ndarray) -> float:
    lines, columns = np.arange(len(path.columns)), path.columns
    entered, left = ages_on(path, previous, ending.shape[-1])
    ends = np.r_[entered[1:] == 0, True]
    return float(ending[lines, columns, left][ends].sum() + leaving[lines, columns, entered][path.reacts].sum())
