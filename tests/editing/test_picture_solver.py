"""The solver for the picture's repair, against trying every choice of shots."""

from itertools import groupby, product

import numpy as np
import pytest

from linecut.editing.picture_solver import PictureProblem, solve

ANGLES, POINTS, FRAMES = 3, 7, 20


def random_problem(seed):
    rng = np.random.default_rng(seed)
    points = np.r_[0, np.sort(rng.choice(np.arange(1, FRAMES), POINTS - 2, replace=False)), FRAMES]
    brief = np.maximum(rng.integers(0, 9, (ANGLES, 1)) - np.arange(FRAMES + 1), 0) * rng.random()
    return PictureProblem(
        points,
        showing=rng.random((ANGLES, FRAMES)) ** 4 * 5,
        cutting=rng.random(POINTS),
        between=5.0 * (rng.random((ANGLES, ANGLES)) < 0.3),
        brief=brief,
        present={int(rng.integers(1, POINTS - 1)): (0, 1)},
        settled={3: (int(rng.integers(3)), 2)},
        runs_on=(bool(seed % 2), bool(seed % 3)),
    )


def cost_of(problem, shots):
    places, cost, before = problem.points.tolist(), 0.0, None
    for angle, start, end in shots:
        first, last = places.index(start), places.index(end)
        cost += problem.showing[angle, start:end].sum()
        goes_on = (problem.runs_on[0] and not start) or (problem.runs_on[1] and end == FRAMES)
        if not goes_on and problem.settled.get(last) != (first, angle):
            cost += problem.brief[angle, end - start]
        if start and problem.present.get(first) != (before, angle):
            cost += problem.cutting[first] + problem.between[before, angle]
        before = angle
    return cost


def every_choice(points):
    for angles in product(range(ANGLES), repeat=POINTS - 1):
        runs = [(angle, list(own)) for angle, own in groupby(range(POINTS - 1), angles.__getitem__)]
        yield [(angle, points[own[0]], points[own[-1] + 1]) for angle, own in runs]


@pytest.mark.parametrize("seed", range(24))
def test_it_finds_the_cheapest_shots(seed):
    problem = random_problem(seed)
    least = min(cost_of(problem, shots) for shots in every_choice(problem.points.tolist()))
    for shots, cost in (solve(problem), solve(problem, at_most=least)):
        assert cost == pytest.approx(least) and cost_of(problem, shots) == pytest.approx(least)
