"""Subsequence dynamic time warping: where in a long recording a short one fits best, at half to twice its pace."""

import numpy as np

_CHANGE_OF_PACE = 0.05  # the cost of a step off the diagonal


class Warping:
    """All the ways to lay a query on a reference. `costs` is (query frame, reference frame)."""

    def __init__(self, costs: np.ndarray, starts: np.ndarray) -> None:
        """`starts` marks the reference frames at which the query may begin."""
        self._costs = costs
        # Two rows and columns of padding, so that every step has somewhere to come from.
        self._totals = totals = np.full((len(costs) + 2, costs.shape[1] + 2), np.inf, np.float32)
        totals[2, 2:] = np.where(starts, costs[0], np.inf)
        for row in range(1, len(costs)):
            best, hurried, drawn_out = totals[row + 2, 2:], totals[row + 1, :-2].copy(), totals[row, 1:-1]
            hurried[1:] += costs[row, :-1] / 2
            np.minimum(hurried, drawn_out + costs[row - 1], out=best)
            best += _CHANGE_OF_PACE
            np.minimum(best, totals[row + 1, 1:-1], out=best)
            best += costs[row]

    @property
    def ends(self) -> np.ndarray:
        """The least cost of ending at each reference frame; infinite where the query cannot."""
        return self._totals[-1, 2:]

    def path(self, end: int) -> np.ndarray:
        """Give the pairs of query and reference frames, in order, of the best way to end there. None is left out."""
        costs, totals = self._costs, self._totals
        row, column, pairs = len(costs) - 1, end, []
        while row > 0:
            pairs.append((row, column))
            even = totals[row + 1, column + 1]
            hurried = totals[row + 1, column] + costs[row, column - 1] / 2 + _CHANGE_OF_PACE
            drawn_out = totals[row, column + 1] + costs[row - 1, column] + _CHANGE_OF_PACE
            if hurried < min(even, drawn_out):
                pairs.append((row, column := column - 1))
            elif drawn_out < even:
                pairs.append((row := row - 1, column))
            row, column = row - 1, column - 1
        return np.array([(row, column), *reversed(pairs)])
