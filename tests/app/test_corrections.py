from dataclasses import replace

import pytest

from linecut.anchors import Anchor
from linecut.cutting.choices import Choices
from linecut.project.corrections import corrected
from linecut.project.decisions import Decisions
from linecut.project.records import Correction
from linecut.timecode import SECOND
from scenes import Shoot, random_scene


def test_a_reading_that_was_moved_right_away_can_still_be_corrected():
    scene, corrections = random_scene(lines=3, takes=1), []
    first = scene.readings[0]
    end = first.end / SECOND
    for change in ({"end": end + 3}, {"start": end + 0.1}, {"complete": False}):
        now = next(each for each in corrected(scene, corrections).readings if each.id == first.id)
        corrections.append(Correction(Anchor.of(now), **change))
    (changed,) = (each for each in corrected(scene, corrections).readings if not each.complete)
    assert (changed.id, changed.start / SECOND) == (first.id, pytest.approx(end + 0.1))


def test_decisions_on_a_recorder_file_hold_once_a_camera_has_joined_it():
    shoot = Shoot(["NORA: Where were you?", "RAY: Out walking.", "NORA: All night?"])
    first, second, third = shoot.take(recorder=2.5)
    joined, track = shoot.scene(), replace(first.take, id="wild", cameras=())
    lone = [replace(each, id=f"wild-{each.id}", take=track, camera=None) for each in joined.readings]
    wild = replace(joined, takes=(track,), readings=tuple(lone))
    choices = Choices(frozenset({lone[0].id}), frozenset({lone[1].id}), pauses={"line-1": 1.2})
    late = Correction(Anchor.of(lone[2]), start=Anchor.of(lone[2]).start + 0.2)
    decisions = Decisions(corrections=(late,)).with_choices(wild, choices)

    assert decisions.choices(joined) == replace(choices, pinned={first.id}, banned={second.id})
    moved = corrected(joined, decisions.corrections).readings[2].start - third.start
    assert moved / SECOND == pytest.approx(0.2, abs=0.001)
    assert decisions.with_choices(joined, Choices()).without_corrections(joined) == Decisions()
