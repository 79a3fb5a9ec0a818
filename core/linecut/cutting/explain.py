"""Why each reading won, and how any edit fares under each idiom."""

from dataclasses import dataclass, replace

import numpy as np

from linecut.cutting.choices import Choices
from linecut.cutting.costs import Costs, WeightedCosts
from linecut.cutting.parts import Division
from linecut.cutting.solver import Path
from linecut.cutting.swaps import local_costs, swap_costs
from linecut.idioms.registry import Kind
from linecut.scene import Reading
from linecut.screenplay import Line

NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class RunnerUp:
    reading: Reading
    cost: float  # how much the cut's cost rises with it in the winner's place and every other line unchanged
    differences: tuple[tuple[str, float], ...]  # that cost by idiom, worst first; negative where it is better


@dataclass(frozen=True)
class Verdict:
    line: Line
    chosen: Reading | None
    reason: str
    runners_up: tuple[RunnerUp, ...] = ()


@dataclass(frozen=True)
class Matrix:
    idioms: tuple[str, ...]
    kinds: tuple[Kind, ...]
    weights: tuple[float, ...]
    readings: tuple[Reading | None, ...]  # one for each line
    # Idioms by lines: the chosen reading's factor over the best on offer, so 1 where the idiom is fully kept and near 0
    # where it is broken. NaN where the idiom has nothing to say.
    scores: np.ndarray


def verdicts(costs: Costs, weighed: WeightedCosts, path: Path, choices: Choices, runners_up: int) -> list[Verdict]:
    """Explain each line's choice, with up to `runners_up` of the next best readings."""
    grid, lines = costs.candidates, np.arange(len(path.columns))
    swaps = swap_costs(costs, weighed, path)
    totals = np.where(weighed.usable, swaps.sum(0), np.inf)
    totals[lines, path.columns] = np.inf
    order = np.argsort(totals, 1, kind="stable")[:, :runners_up] if runners_up > 1 else totals.argmin(1)[:, None]
    others, ranked = order.tolist(), np.take_along_axis(totals, order, 1).tolist()
    parts = swaps[:, lines[:, None], order].transpose(1, 2, 0)
    worst_terms, worst = parts[:, 0].argmax(1).tolist(), parts[:, 0].max(1).tolist()
    # What it gained over the field in general, which says more than the one rival that came closest.
    gains = np.einsum("tln,ln->tl", np.minimum(swaps, 10, out=swaps), weighed.usable.astype(float)) / np.maximum(
        weighed.usable.sum(1) - 1, 1
    )
    merits = np.where(gains > 5 * NEGLIGIBLE, gains, np.nan).T
    best_merits, has_merit = np.argsort(-merits, 1)[:, :2].tolist(), (merits > 0).tolist()
    titles = [term.title for term in weighed.terms]

    found = []
    for number, (line, column) in enumerate(zip(grid.scene.lines, path.columns.tolist(), strict=True)):
        if column == grid.gap:
            reason = "Every reading of this line is ruled out." if grid.rows[number] else "No take holds this line."
            found.append(Verdict(line, None, reason))
            continue
        rivals = [
            RunnerUp(
                grid.reading(number, others[number][rank]), cost, _differences(titles, parts[number, rank].tolist())
            )
            for rank, cost in enumerate(ranked[number][:runners_up])
            if cost < np.inf
        ]
        chosen = grid.reading(number, column)
        if chosen.id in choices.pinned:
            reason = "is pinned."
        elif ranked[number][0] == np.inf:
            reason = "is the only reading." if len(grid.rows[number]) == 1 else "is the only reading fit to use."
        else:
            names = [titles[term] for term in best_merits[number] if has_merit[number][term]]
            reason = f"wins on {' and '.join(names)}." if names else "suits the style as well as any."
            how = f"worse on {titles[worst_terms[number]]}" if worst[number] > NEGLIGIBLE else "which is as good"
            reason += f" Next is {grid.describe(grid.reading(number, others[number][0]))}, {how}."
        if resort := grid.last_resort(chosen):
            reason += f" It is {resort}."
        found.append(Verdict(line, chosen, f"{grid.describe(chosen)} {reason}", tuple(rivals)))
    return found


def _differences(titles: list[str], costs: list[float]) -> tuple[tuple[str, float], ...]:
    differing = [each for each in zip(titles, costs, strict=True) if abs(each[1]) > NEGLIGIBLE]
    return tuple(sorted(differing, key=lambda each: -each[1]))


def matrix(costs: Costs, weighed: WeightedCosts, path: Path) -> Matrix:
    """Score a path under each of the style's idioms, line by line."""
    grid, lines = costs.candidates, np.arange(len(path.columns))
    terms = weighed.terms[len(costs.base_terms) :]
    present = path.columns != grid.gap
    on_offer = weighed.usable.copy()
    on_offer[lines, path.columns] = True
    scores = np.full((len(terms), len(lines)), np.nan)
    for row, term in zip(scores, terms, strict=True):
        local = np.sign(term.weight) * local_costs(costs, weighed, path, term, onward=False)
        best, chosen = local.min(1, where=on_offer, initial=np.inf), local[lines, path.columns]
        applies = present.copy()
        if term.kind == "start":
            applies &= lines == weighed.opening
        elif term.kind == "transition":
            applies &= np.r_[False, present[:-1]]
        elif term.kind == "reaction":
            offered = weighed.problem.reaction[lines, path.columns]
            applies &= np.isfinite(offered)
            chosen, best = np.where(path.reacts, offered, 0), np.minimum(offered, 0)
        row[applies] = np.exp(best - chosen)[applies]
    return Matrix(
        tuple(term.title for term in terms),
        tuple(term.kind for term in terms),
        tuple(term.weight for term in terms),
        tuple(grid.readings(path.columns)),
        np.minimum(scores, 1),
    )


def by_line(division: Division, rows: list[Verdict], scored: Matrix) -> tuple[tuple[Verdict, ...], Matrix]:
    """Give a speech in parts one verdict and one column: its first part's, with the reasons for them all."""
    if division.scene is division.whole:
        return tuple(rows), scored
    lines = []
    for index, (line, first) in enumerate(zip(division.whole.lines, division.first_rows, strict=True)):
        own = rows[first : first + division.line_of.count(index)]
        reason = " ".join(f"“{each.line.text}”: {each.reason}" for each in own) if own[1:] else own[0].reason
        rivals = tuple(replace(each, reading=division.reading(each.reading)) for each in own[0].runners_up)
        lines.append(Verdict(line, own[0].chosen and division.reading(own[0].chosen), reason, rivals))
    readings = tuple(each.chosen for each in lines)
    return tuple(lines), replace(scored, readings=readings, scores=scored.scores[:, division.first_rows])
