import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

from cuts import DEFAULT, PAPER, cut, pins, shots, styled
from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from linecut.errors import LinecutError
from scenes import Shoot, random_scene, random_shoot

SCRIPT = [f"{name}: one two three four five six." for name in ("RAY", "NORA", "RAY")]


def test_a_verdict_names_the_idiom_that_decided():
    shoot = Shoot(SCRIPT[:1])
    shoot.take(size=2), shoot.take(size=4), shoot.take(size=6)
    cutter = Cutter(shoot.scene())
    [verdict] = cutter.explain(PAPER).lines
    assert verdict.reason == "A001 (WS of RAY) wins on start-wide. Next is A002 (MS of RAY), worse on start-wide."
    assert [rival.cost for rival in verdict.runners_up] == pytest.approx(np.log([2, 3]), abs=1e-3)
    assert "is pinned" in cutter.explain(PAPER, Choices(pins(shoot.readings[2]))).lines[0].reason


def test_every_clip_carries_its_line_and_reason():
    shoot = random_shoot(1, lines=27)
    edit, verdicts = cut(shoot), Cutter(shoot.scene()).explain(DEFAULT).lines
    assert all(shot.markers for shot in shots(edit))
    markers = [marker for shot in shots(edit) for marker in shot.markers]
    for verdict in verdicts:
        assert any(verdict.line.text in each.name and each.note.startswith(verdict.reason) for each in markers)


def test_the_matrix_shows_where_a_persons_edit_breaks_each_idiom():
    shoot = Shoot(SCRIPT)
    shoot.take(size=2)
    close, closer = shoot.take("RAY", 4), shoot.take("RAY", 5)
    cutter = Cutter(shoot.scene())
    matrix = cutter.matrix(PAPER, [close[0], close[1], closer[2]])
    assert matrix.idioms == ("start-wide", "speaker-visible", "avoid-jump-cuts")
    np.testing.assert_allclose(matrix.scores, [[0.5, np.nan, np.nan], [1, 0, 1], [np.nan, 1, 0]], atol=0.01)
    assert np.nanmin(cutter.explain(PAPER).matrix.scores) == 1
    assert cutter.matrix(PAPER, [None, close[1], close[2]]).scores[0, 1] == pytest.approx(0.5)
    with pytest.raises(LinecutError, match="one for each line"):
        cutter.matrix(PAPER, close[:2])


@pytest.mark.parametrize("style", [DEFAULT, PAPER])
def test_variations_really_differ(style):
    cutter = Cutter(random_scene(2, lines=20, takes=15))
    variations = cutter.variations(style, count=4)
    assert len(variations) == 4 and variations[0].edit == cutter.cut(style) and variations[0].cost == 0
    for one, two in combinations(variations, 2):
        views = [(a.seen.view, b.seen.view) for a, b in zip(one.edit.lines, two.edit.lines, strict=True)]
        assert two.cost >= 0 and sum((a.size, a.visible) != (b.size, b.visible) for a, b in views) >= 6
    again = cutter.cut(style, variations[2].choices)
    assert [placed.seen for placed in again.lines] == [placed.seen for placed in variations[2].edit.lines]


def test_one_take_has_no_variations():
    assert len(Cutter(random_scene(takes=1)).variations(styled("start-wide"))) == 1


def test_a_recut_loads_no_heavy_library():
    program = "import sys, linecut.cutting.cutter; sys.exit(bool({'scipy', 'av', 'cv2'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_reason_tells_two_goes_in_one_take_apart():
    shoot = Shoot(SCRIPT[:1])
    shoot.take(order=[0, 0])
    [verdict] = Cutter(shoot.scene()).explain(styled("performance-fast:50")).lines
    assert "A001#1 (WS of RAY)" in verdict.reason and "A001#2 (WS of RAY)" in verdict.reason


@pytest.mark.parametrize("seed", range(4))
def test_a_variation_keeps_its_number_however_many_are_asked_for(seed):
    cutter = Cutter(random_scene(seed, lines=18))
    few, many = ([each.choices for each in cutter.variations(DEFAULT, count=count)] for count in (3, 7))
    assert few == many[:3]


def test_a_line_whose_readings_are_all_banned_is_reported():
    shoot = Shoot(SCRIPT)
    edit = cut(shoot, banned=pins(shoot.take()[1]))
    assert edit.notes == ("Line 2 is left as a gap, since every reading of it is ruled out.",)
