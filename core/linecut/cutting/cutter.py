"""Cuts one scene, again and again."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linecut.checking import Checker, Finding, flagged
from linecut.cutting import explain
from linecut.cutting.assembly import assemble
from linecut.cutting.candidates import Candidates
from linecut.cutting.choices import NO_CHOICES, Choices
from linecut.cutting.costs import Costs, WeightedCosts
from linecut.cutting.explain import Matrix, Verdict
from linecut.cutting.format import format_for
from linecut.cutting.levels import Levels
from linecut.cutting.mending import avoiding, gravity
from linecut.cutting.parts import Division, Edges, edges_for
from linecut.cutting.solver import Path, cost_of, solve
from linecut.edit import Edit, Format
from linecut.errors import LinecutError
from linecut.idioms.styles import Style, StyleLike, as_style
from linecut.scene import Reading, Scene

MOST_MENDINGS = 2  # each costs as much as a cut
LEAST_DIFFERENCE = 0.3  # the share of the free lines that another cut must show differently


@dataclass(frozen=True)
class Explanation:
    lines: tuple[Verdict, ...]
    matrix: Matrix


@dataclass(frozen=True)
class Variation:
    edit: Edit
    cost: float  # above that of the best cut
    changed: tuple[int, ...]  # indices of the lines whose reading is not the best cut's
    choices: Choices  # with the pins that make `Cutter.cut` give these readings


@dataclass(frozen=True)
class _Rows:
    """What the solver chooses from: the scene's lines, with some speeches in parts."""

    division: Division
    costs: Costs
    levels: Levels

    @classmethod
    def of(cls, scene: Scene, edges: Mapping[int, Edges]) -> "_Rows":
        division = Division(scene, edges)
        grid = Candidates(division.scene, division.continued)
        return cls(division, Costs(grid), Levels(grid))


@dataclass(frozen=True)
class _Solution:
    rows: _Rows
    choices: Choices  # carried over to the rows
    weighed: WeightedCosts
    path: Path
    edit: Edit
    findings: tuple[Finding, ...]


class Cutter:
    """Cuts one scene. It keeps all that does not depend on the weights, so make one and call `cut` for each change."""

    def __init__(self, scene: Scene, format: Format | None = None, *, excerpt: bool = False) -> None:
        """An `excerpt` is a few lines out of a scene, so its cut does not end on a reaction."""
        if not scene.readings:
            raise LinecutError(f"No take holds any line of {scene.heading or 'the scene'}, so there is nothing to cut.")
        self.scene, self._excerpt = scene, excerpt
        self.format = format or format_for(scene)
        self._undivided = _Rows.of(scene, {})
        self.costs, self.candidates = self._undivided.costs, self._undivided.costs.candidates
        self.levels, self.checker = self._undivided.levels, Checker(scene)
        self._edges: dict[Hashable, Edges | None] = {}
        self._divided: tuple[dict[int, Edges], _Rows] = {}, self._undivided  # the latest
        self._latest: tuple[tuple[Style, Choices], _Solution] | None = None  # which is often explained next

    def cut(self, style: StyleLike, choices: Choices = NO_CHOICES, *, alternates: int = 0) -> Edit:
        """Make the best cut in a style, with up to `alternates` runners-up above each line.

        The cut is checked. What choosing again cannot mend gets a red marker and a note.
        """
        asked = as_style(style), choices
        self._latest = asked, self._best(*asked, max(alternates, 0))
        return self._latest[1].edit

    def explain(self, style: StyleLike, choices: Choices = NO_CHOICES, *, runners_up: int = 3) -> Explanation:
        """Say why each line's reading wins in a style, with its runners-up and the matrix of idioms by lines."""
        asked = as_style(style), choices
        best = self._latest[1] if self._latest and self._latest[0] == asked else self._best(*asked, 0)
        costs, division = best.rows.costs, best.rows.division
        verdicts = explain.verdicts(costs, best.weighed, best.path, best.choices, max(runners_up, 0))
        matrix = explain.matrix(costs, best.weighed, best.path)
        return Explanation(*explain.by_line(division, verdicts, matrix))

    def matrix(self, style: StyleLike, readings: Sequence[Reading | None]) -> Matrix:
        """Score any choice of readings, one or None for each line, under each of the style's idioms."""
        columns = self.candidates.columns_of(readings)
        weighed = self.costs.weigh(as_style(style), NO_CHOICES)
        opening = int((columns != self.candidates.gap).argmax())
        return explain.matrix(self.costs, replace(weighed, opening=opening), weighed.through(columns))

    def variations(self, style: StyleLike, choices: Choices = NO_CHOICES, *, count: int = 3) -> list[Variation]:
        """Make the best cut, then up to `count - 1` more that each frame many lines differently from all before.

        These are diverse M-best solutions (Batra and others, 2012): the framings already used are made dearer until the
        best path leaves enough of them. Asking for more never changes those before.
        """
        style = as_style(style)
        best = self._best(style, choices, 0)
        grid, division = best.rows.costs.candidates, best.rows.division
        problem, lines = best.weighed.problem, np.arange(len(grid.rows))
        framing = grid.clips.visible * 8 + np.nan_to_num(grid.clips.size)
        paths = [best.path]
        alike = [framing == framing[lines, paths[0].columns, None]]
        free = (np.isfinite(problem.emission) & ~alike[0] & grid.real).any(1).sum()
        while free and len(paths) < count:
            for penalty in 0.01 * 1.6 ** np.arange(20):
                path = solve(replace(problem, emission=problem.emission + penalty * sum(alike)))
                if all((~used[lines, path.columns]).sum() >= LEAST_DIFFERENCE * free for used in alike):
                    break
            else:
                break
            paths.append(path)
            alike.append(framing == framing[lines, path.columns, None])
        found = []
        for path in paths:
            changed = {division.line_of[row] for row in np.flatnonzero(path.columns != best.path.columns)}
            pinned = frozenset(division.reading(each).id for each in grid.readings(path.columns) if each)
            found.append(
                Variation(
                    self._checked(best.rows, style, best.choices, best.weighed, path, 0).edit,
                    cost_of(problem, path) - cost_of(problem, best.path),
                    tuple(sorted(changed)),
                    replace(choices, pinned=pinned),
                )
            )
        return found

    def is_decided(self, choices: Choices) -> bool:
        """Test whether the choices pin one reading of every line that has any, so that no style could pick another."""
        rows = self._rows(choices)
        grid = rows.costs.candidates
        return bool((grid.marked(rows.division.choices(choices).pinned).sum(1) == grid.real.any(1)).all())

    def _best(self, style: Style, choices: Choices, alternates: int) -> _Solution:
        """Solve, check the result, and choose again for as long as that mends it."""
        rows = self._rows(choices)
        choices = rows.division.choices(choices)
        weighed, grid = rows.costs.weigh(style, choices), rows.costs.candidates
        best = last = self._checked(rows, style, choices, weighed, solve(weighed.problem), alternates)
        for _ in range(MOST_MENDINGS):
            if not last.findings:
                break
            again = avoiding(grid, rows.division, style, last.weighed, last.path, last.edit, last.findings)
            if not again:
                break
            last = self._checked(rows, style, choices, again, solve(again.problem), alternates)
            best = min(best, last, key=lambda each: gravity(each.findings))
        return best

    def _rows(self, choices: Choices) -> _Rows:
        """Divide each speech whose best readings, or pinned ones, have faults that other parts can mend."""
        grid, edges = self.candidates, {}
        if not grid.fault.any():
            return self._undivided
        allowed, _, audible, _ = grid.offer(choices)
        whole, offered = (grid.fault == 0) & ~grid.partial, grid.permitted(choices) | grid.marked(choices.pinned)
        dubbed = grid.picture_only & (grid.dubs.fit & (whole & audible)[:, None, :]).any(2)
        for line in np.flatnonzero(~(allowed & (whole | dubbed)).any(1)).tolist():
            key = line, allowed[line].tobytes(), offered[line].tobytes()
            if key not in self._edges:
                readings, wanted = (
                    [grid.reading(line, at) for at in row.nonzero()[0]]
                    for row in (offered[line], allowed[line] & grid.real[line])
                )
                self._edges[key] = edges_for(self.scene.lines[line], readings, wanted)
            if found := self._edges[key]:
                edges[line] = found
        if edges and edges != self._divided[0]:
            self._divided = edges, _Rows.of(self.scene, edges)
        return self._divided[1] if edges else self._undivided

    def _checked(
        self, rows: _Rows, style: Style, choices: Choices, weighed: WeightedCosts, path: Path, alternates: int
    ) -> _Solution:
        verdicts = explain.verdicts(rows.costs, weighed, path, choices, alternates)
        grid, division = rows.costs.candidates, rows.division
        edit = assemble(
            division,
            grid,
            rows.levels,
            self.format,
            style,
            choices,
            weighed,
            path,
            verdicts,
            alternates=alternates > 0,
            ends_on_reaction=not self._excerpt,
        )
        findings = tuple(found for found in self.checker.check(edit) if not _already_marked(edit, found))
        return _Solution(rows, choices, weighed, path, flagged(edit, findings) if findings else edit, findings)


def _already_marked(edit: Edit, found: Finding) -> bool:
    """Test for a gap or a false start, which has a marker and a note of its own."""
    heard = edit.lines[found.line].heard
    return found.kind == "missing" and not (heard and (heard.complete or heard.faults))
