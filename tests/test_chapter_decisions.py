"""Decisions from when each chapter of a recording was a take of its own."""

from dataclasses import replace
from fractions import Fraction

from linecut.anchors import Anchor
from linecut.footage import Microphone, Source
from linecut.project.corrections import decided
from linecut.project.decisions import Decisions
from linecut.project.records import Correction, Mark
from scenes import Shoot, media


def test_a_pin_and_a_correction_in_a_later_chapter_hold_in_the_whole_recording():
    shoot = Shoot(["RAY: Where have you been all night?", "NORA: Out walking.", "RAY: In this rain?"])
    shoot.take()
    scene = shoot.scene()
    old = scene.takes[0].cameras[0].media
    first, second = replace(old, duration=Fraction(6)), media("GX020001.mov", old.duration - 6)
    camera = Source(replace(old, chapters=(first, second)))
    take = replace(scene.takes[0], cameras=(camera,), microphones=(Microphone(camera, (0,)),))
    scene = replace(scene, takes=(take,), readings=tuple(replace(r, take=take, camera=camera) for r in scene.readings))
    last = Mark.of(scene, scene.readings[-1])
    at = Anchor(second.fingerprint, last.at.start - 6, last.at.end - 6)
    stored = Decisions(pins=(replace(last, at=at),), corrections=(Correction(at, size=7, end=at.end + 0.25),))

    assert stored.choices(scene).pinned == {scene.readings[-1].id}
    corrected = decided(scene, stored).readings[-1]
    assert corrected.view.size == 7 and abs(corrected.end - scene.readings[-1].end - 12000) < 50
    assert stored.with_choices(scene, replace(stored.choices(scene), pinned=frozenset())).pins == ()
