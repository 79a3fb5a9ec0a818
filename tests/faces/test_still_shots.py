"""A locked-off shot in which nothing changes is looked at less, and what does change is still seen."""

from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np
import pytest

from linecut.faces.active_speaker import check_mouths
from linecut.faces.bursts import tells_speech_from_rest
from linecut.faces.excerpts import Feed
from linecut.faces.heads import Head
from linecut.faces.naming import name_people
from linecut.faces.quality import is_unchanged
from linecut.faces.sampling import plan
from linecut.labels.views import label_views
from linecut.media.probe import probe
from linecut.timecode import SECOND, Span
from media_files import babble, write_wav
from studio import Role, dressed_set, film, label

LINES = ["RAY", "NORA"] * 13


def test_a_still_single_is_sampled_ever_less_and_an_absence_of_seven_seconds_is_seen(cast, tmp_path):
    roles = [Role(cast("RAY"), "RAY", between=(0, 33.5)), Role(cast("RAY"), "RAY", between=(40.5, np.inf))]
    shot = film(tmp_path / "a.mp4", roles, LINES, lines=270, gop=25)
    glances, bursts = shot.scan.glances, shot.scan.bursts[:, 0]
    assert 4 < np.diff(glances[glances < 33]).max() <= 6.3
    speech = [Span(round(cue.start * SECOND), round(cue.end * SECOND)) for cue in shot.cues]
    assert len(bursts) < len(plan(range(58), float(shot.media.duration), speech).bursts)
    [views] = label([shot])
    assert [view.visible == {"RAY"} for view in views] == [True] * 15 + [False] * 3 + [True] * 8


def test_twins_in_long_still_takes_are_told_apart_by_a_closer_look(cast, tmp_path):
    sound = Feed(probe(write_wav(tmp_path / "a.wav", babble(60))), (0,), Fraction(0))
    takes = [film(tmp_path / f"{n}.mp4", [Role(cast("RAY"), n)], LINES, lines=270, gop=25) for n in ("RAY", "NORA")]
    takes = [replace(take, cues=[replace(cue, sound=sound) for cue in take.cues]) for take in takes]
    people = name_people(takes, (), (), lambda excerpts: [check_mouths(each, ()).faces for each in excerpts])
    assert [{view.visible for view in views} for views in label_views(takes, people)] == [
        {frozenset([name])} for name in ("RAY", "NORA")
    ]


def test_only_the_people_may_move_in_an_unchanged_picture():
    room, head = cv2.cvtColor(dressed_set(144), cv2.COLOR_RGB2GRAY), Head(0.5, 0.4, 0.2)
    grain = (room + np.random.default_rng(0).integers(0, 2, room.shape)).astype(np.uint8)
    gesture, entrance = room.copy(), room.copy()
    gesture[100:130, 30:110], entrance[40:45, 230:234] = 20, 200
    assert is_unchanged(room, grain, [head]) and is_unchanged(room, gesture, [head])
    assert not is_unchanged(room, entrance, [head])
    assert not is_unchanged(room, np.roll(room, 1, axis=1), [head])
    assert not is_unchanged(room, room, [Head(0.9, 0.5, 0.9)])  # no set is left to show that the camera is still


@pytest.mark.parametrize(
    ("in_speech", "in_pauses", "told"),
    [
        ([0.02, 0.001, 0.03, 0.002], [], True),
        ([0.02, 0.001, 0.002, 0.001], [0.001], False),  # once may be a smile
        ([0.02, 0.001, 0.03, 0.002], [0.02], False),  # chewing
        ([0.02, 0.012, 0.03, 0.01], [], False),  # a restless listener
        ([0.02, np.nan, 0.03, np.nan], [], False),
    ],
)
def test_lips_are_watched_until_they_have_plainly_both_spoken_and_rested(in_speech, in_pauses, told):
    motion = np.array([*in_speech, *in_pauses])
    times = np.arange(len(motion))[:, None] + np.arange(4) * 0.08
    lips, speaking = motion[:, None] * [0, 1, 0, 1], np.arange(len(motion)) < len(in_speech)
    assert tells_speech_from_rest(times.ravel(), lips.ravel(), times[:, [0, -1]], speaking) == told
