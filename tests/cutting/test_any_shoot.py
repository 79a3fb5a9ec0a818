"""What must hold whatever was shot."""

import importlib.util
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cuts import (
    DEFAULT,
    PAPER,
    as_json,
    assert_no_digital_silence,
    assert_no_picture_gap,
    assert_sound_and_lips_are_right,
    assert_well_formed,
    pauses,
    styled,
)
from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from scenes import CHATTER, FILM, false_start, random_shoot

RATES = (FILM, Fraction(25), Fraction(30000, 1001), Fraction(50))


def rough_shoot(seed):
    """A clean master, then takes with everything that can happen in one."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, 10))
    shoot = random_shoot(seed, lines=count, takes=1, cast=int(rng.integers(2, 4)), rate=RATES[seed % 4])
    shoot.lines = [replace(line, action="He sits." * (rng.random() < 0.1)) for line in shoot.lines]
    for _ in range(rng.integers(1, 7)):
        order = []
        for line in range(int(rng.integers(count)) * (rng.random() < 0.2), count):
            order += ([line], [], [false_start(line), line], [CHATTER, line], [line, line])[
                max(rng.integers(-12, 5), 0)
            ]
        odd = {place: rng.choice([-0.25, 0.02, 0.1, 0.2, 3.0]) for place in range(1, len(order)) if rng.random() < 0.2}
        odd = {at: gap for at, gap in odd.items() if gap > 0.05 or _in_turn(order[at - 1], order[at])}
        recorder = rng.uniform(1, 4) if rng.random() < 0.4 else None
        shoot.take(
            rng.choice([None, *shoot.cast]),
            int(rng.integers(3, 7)),
            order=order,
            pauses=odd,
            second_camera=(rng.choice(shoot.cast), 5) if rng.random() < 0.25 else None,
            recorder=recorder,
            drift=Fraction(int(rng.integers(-100, 100)), 10**6) if recorder else 0,
            wild=rng.random() < 0.08,
            rate=RATES[rng.integers(4)] if rng.random() < 0.15 else None,
        )
    shoot.cutaway(30)
    return shoot


def _in_turn(one, two):
    return isinstance(one, int) and isinstance(two, int) and two == one + 1


STYLES = (
    DEFAULT,
    PAPER,
    replace(styled("speaker-visible:-1", "reactions", "performance-fast"), split_edits=True, best_microphone=True),
    replace(styled("speaker-visible", "performance-slow:9", "reactions,after=1"), alpha=0, beta=0, split_edits=True),
    replace(styled("performance-fast", "avoid-jump-cuts:-1"), alpha=3, beta=3, best_microphone=True),
)


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from(STYLES))
@example(1472, STYLES[2])  # an interjection at the tail of a speech, then an L cut
@example(179, STYLES[4])  # wild lines that overlap
def test_any_style_cuts_any_shoot_cleanly(seed, style):
    scene = rough_shoot(seed).scene()
    edit = Cutter(scene).cut(style, alternates=seed % 3)
    assert_well_formed(edit)
    assert_sound_and_lips_are_right(scene, edit)
    assert_no_picture_gap(edit)
    assert_no_digital_silence(edit)
    assert all(placed.heard.complete for placed in edit.lines)
    assert all(pause <= 2 or line.action for pause, line in zip(pauses(edit), scene.lines[1:], strict=True))


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from(STYLES))
def test_any_choices_give_a_sound_timeline(seed, style):
    scene, rng = rough_shoot(seed).scene(), np.random.default_rng(seed)
    ids, lines = [reading.id for reading in scene.readings], [line.id for line in scene.lines]
    pinned = {reading.line: reading.id for reading in rng.choice(scene.readings, 3)}
    choices = Choices(
        frozenset(pinned.values()),
        frozenset(rng.choice(ids, 5)),
        frozenset(take.id for take in scene.takes if rng.random() < 0.3),
        {line: rng.choice([0, 0.5, 6]) for line in rng.choice(lines, 2)},
        {line: rng.choice([-9, -0.3, 0, 0.3, 9]) for line in rng.choice(lines, 2)},
    )
    edit = Cutter(scene).cut(style, choices, alternates=seed % 3)
    assert_well_formed(edit)
    for line, placed in enumerate(edit.lines):
        if line in pinned:
            assert pinned[line] in (placed.heard.id, placed.seen and placed.seen.id)
        elif placed.heard:
            assert placed.heard.id not in choices.banned and placed.heard.take.id not in choices.excluded
    if not any("overlaps" in note for note in edit.notes):
        assert_sound_and_lips_are_right(scene, edit)


@pytest.fixture(scope="module")
def score_cut(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "tools" / "score.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.score_cut


@pytest.mark.parametrize("seed", range(24))
def test_the_scores_of_dailies_with_misplaced_edges(seed, score_cut):
    shoot = random_shoot(seed, lines=(10, 14, 27)[seed % 3], mishaps=True, jitter=True, recorder=seed % 2 * 2.3457)
    cutter = Cutter(shoot.scene())
    paper, default = (score_cut(shoot.truth, as_json(cutter.cut(style))) for style in (PAPER, DEFAULT))
    for score in (paper, default):
        assert score["lines_in_order"] and score["opens_widest"] and score["from_recorder"] == seed % 2
        assert not any(score[fault] for fault in ("clipped", "stray", "lips_disagree", "jump_cuts", "picture_gaps"))
        assert score["longest_pause"] <= 2 and score["sync_ms"] <= 5 and score["shortest_shot"] >= 0.5
    assert paper["speaker_seen"] == 1 and not paper["split_edits"]
    assert default["singles"] >= 0.5 and default["longest_shot"] <= 15
    assert default["split_edits"] >= 1 / 3 and default["on_microphone"] >= 0.95
