"""Decisions on made-up scenes whose script or takes change."""

from dataclasses import replace

import pytest

from linecut.anchors import Anchor
from linecut.cutting.choices import Choices
from linecut.project.corrections import decided, without_unapplied
from linecut.project.decisions import Decisions
from linecut.project.line_changes import rewrite_of
from linecut.project.records import Correction
from linecut.scene import FaceName, Spot, source_of
from scenes import Shoot
from speech import script_lines

ROWS = "NORA: There is a letter.", "SAM: I was going to say.", "NORA: Tell me now.", "SAM: They offered me the job."


@pytest.fixture
def scene():
    shoot = Shoot(script_lines(*ROWS))
    for who in (None, "NORA", "SAM"):
        shoot.take(who)
    return shoot.scene()


def spoken_by(scene, speakers):
    rows = (f"{name}: {line.text}" for name, line in zip(speakers.split(), scene.lines, strict=True))
    return replace(scene, lines=script_lines(*rows))


def named(decisions, scene, *characters):
    file = source_of(scene.readings[0]).media.fingerprint
    names = (FaceName(Spot(file, 1.0, place, 0.4), name) for place, name in enumerate(characters))
    return replace(decisions, names=(*decisions.names, *names)).with_drafts([scene])


def names(decisions, scene):
    return [each.character for each in decisions.carried(scene).names]


@pytest.mark.parametrize(("nora", "sam"), [("SAM", "NORA"), ("SAM", "TOM")])
def test_names_follow_speakers_who_take_each_others_names(scene, nora, sam):
    seen = Correction(Anchor.of(scene.readings[0]), visible=("NORA",))
    decisions = named(Decisions(corrections=(seen,)), scene, "NORA", "SAM")
    blue = spoken_by(scene, f"{nora} {sam} {nora} {sam}")
    assert names(decisions, blue) == [nora, sam]
    assert decisions.carried(blue).corrections[0].visible == (nora,)
    assert not any("in doubt" in note for note in decided(blue, decisions).notes)

    decisions = named(decisions, blue, nora)
    assert names(decisions, blue) == [nora, sam, nora]
    assert names(decisions, scene) == ["NORA", "SAM", "NORA"]
    assert [each.character for each in decisions.carried_to_script([blue.lines], blue.takes).names] == [nora, sam, nora]


def test_a_name_is_in_doubt_when_its_lines_are_shared_out(scene):
    decisions, blue = named(Decisions(), scene, "NORA"), spoken_by(scene, "SAM NORA SAM SAM")
    assert names(decisions, blue) == ["NORA"]
    assert any("named NORA is in doubt" in note for note in decided(blue, decisions).notes)
    again = named(replace(decisions, names=()), blue, "NORA")
    assert not any("in doubt" in note for note in decided(blue, again).notes)


def without_take(scene, take):
    takes = tuple(each for each in scene.takes if each != take)
    return replace(scene, takes=takes, readings=tuple(each for each in scene.readings if each.take != take))


def unapplied(scene, decisions):
    notes = decided(scene, decisions.with_drafts([scene])).notes
    return [note.removeprefix("Not applied: ") for note in notes if note.startswith("Not applied")]


def test_decisions_on_lines_that_changed_before_the_first_draft_are_named(scene):
    old = Decisions(rewrites=(rewrite_of(scene, scene.lines[2].id, omitted=True),))
    old = old.with_choices(scene, Choices(pauses={scene.lines[3].id: 1.0}))
    blue = replace(scene, lines=script_lines(*ROWS[:2], "NORA: Tell me right now.", "SAM: They offered me a job."))
    assert unapplied(blue, old) == [
        "your pause of 1 s at a line that the script has since changed or lost.",
        "your omission of a line that the script has since changed or lost.",
    ]
    assert without_unapplied(old, blue) == Decisions()
    assert unapplied(replace(blue, other_scenes=(scene.lines[2:],)), old) == []


def test_a_pin_on_a_take_that_went_before_the_first_draft_is_named(scene):
    pinned = next(each for each in scene.readings if each.take == scene.takes[2])
    old, fewer = Decisions().with_choices(scene, Choices(frozenset([pinned.id]))), without_take(scene, pinned.take)
    changed = replace(old, rewrites=(rewrite_of(scene, scene.lines[2].id, omitted=True),))
    assert unapplied(fewer, changed) == ["your pin on line 1 in an earlier take, which is no longer among the takes."]
    another_job = replace(old, rewrites=(rewrite_of(fewer, scene.lines[2].id, omitted=True),))
    assert unapplied(fewer, another_job) == []


@pytest.mark.parametrize("seconds", [None, 2.0])
def test_a_pause_that_was_changed_while_a_take_was_away_does_not_come_back(scene, seconds):
    line, fewer = scene.lines[3].id, without_take(scene, scene.takes[2])
    decisions = Decisions().with_choices(scene, Choices(pauses={line: 1.0})).with_drafts([scene])
    choices = Choices(pauses={line: seconds} if seconds else {})
    decisions = decisions.with_choices(fewer, choices).with_drafts([fewer])
    only_that_take = without_take(without_take(scene, scene.takes[0]), scene.takes[1])
    assert decisions.choices(scene) == decisions.choices(only_that_take) == choices


def test_a_pin_from_before_a_rewording_follows_a_swap_of_speakers(scene):
    pin = Choices(frozenset([scene.readings[-1].id]))
    reworded = replace(scene, lines=(*scene.lines[:3], replace(scene.lines[3], text="They offered me a job.")))
    decisions = Decisions().with_choices(scene, pin).with_drafts([reworded])
    assert decisions.choices(spoken_by(scene, "SAM NORA SAM NORA")) == pin
