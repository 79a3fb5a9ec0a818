from dataclasses import replace

import numpy as np
import pytest

import linecut
from linecut.analysis.run import Run
from linecut.analysis.stage_tasks import StageTasks
from linecut.util.cache import Cache
from linecut.wide.snippets import gather_speech
from linecut.wide.speakers import diarise
from media_files import write_wav
from wide.films import TURNS, film_talkers, voices
from wide.stages import on_air

MIDDLES = 3 * np.arange(len(TURNS)) + 1.5


def find_turns(snippets, lips, wearers):
    return diarise(snippets, lips, wearers).turns


def speakers(turns):
    return tuple(next((turn.person for turn in turns if turn.start < time < turn.end), "silence") for time in MIDDLES)


@pytest.fixture(scope="module")
def snippets(talk):
    run = Run(Cache(talk.project / "cache"), print)
    [pieces] = StageTasks(run, linecut.StageOptions(), ()).chunks(talk.stage.recording, None).sound
    return gather_speech([(0, ["mix"], piece) for piece in pieces], 27).snippets


def true_lips(snippets):
    return 6.0 * np.eye(3)[[TURNS[int((each.start + each.end) / 6)] for each in snippets]] - 3


def test_speakers_are_found_also_while_every_mouth_is_covered(talk):
    assert len(talk.stage.people) == 3 and speakers(talk.stage.turns) == TURNS
    assert sum(len(turn.words) for turn in talk.stage.turns) >= 40


def test_a_listener_who_chews_throughout_is_not_the_speaker(snippets):
    lips = np.column_stack([true_lips(snippets), np.full(len(snippets), 1.9)])
    lips[[each.start > 18 for each in snippets], :3] = np.nan
    assert speakers(find_turns(snippets, lips, {})) == TURNS


def test_lips_too_faint_to_enrol_by_still_claim_their_cluster_of_voice(snippets):
    lips = np.minimum(true_lips(snippets), (3, 3, 0.5))
    lips[[each.start > 18 for each in snippets]] = np.nan
    assert speakers(find_turns(snippets, lips, {})) == TURNS


def test_one_wrong_enrolment_captures_no_voice(snippets):
    lips = np.where(true_lips(snippets) > 0, 0.7, -0.7)  # too faint to enrol anyone
    wrong = next(index for index, each in enumerate(snippets) if each.start > 3)
    lips[wrong] = (3, -0.7, -0.7)
    found = speakers(find_turns(snippets, lips, {}))
    assert found[:1] + found[2:] == TURNS[:1] + TURNS[2:]


def test_thin_evidence_is_doubt(snippets):
    assert all(turn.confidence < 0.8 for turn in find_turns(snippets, 0.05 * true_lips(snippets), {}))


def test_a_voice_from_off_screen_is_given_to_nobody(snippets):
    found = speakers(find_turns(snippets, true_lips(snippets)[:, :2], {}))
    assert found == tuple(None if talker == 2 else talker for talker in TURNS)


def test_a_mouth_that_stays_still_does_not_get_an_unseen_speaker_who_sounds_alike(snippets):
    alike = [replace(each, voice=snippets[0].voice) for each in snippets]
    found = speakers(find_turns(alike, true_lips(snippets)[:, :1], {}))
    assert found == tuple(0 if talker == 0 else None for talker in TURNS)


def test_the_one_voice_left_belongs_to_the_one_whose_mouth_is_never_seen(snippets):
    lips = true_lips(snippets)
    lips[:, 2] = np.nan
    assert speakers(find_turns(snippets, lips, {})) == TURNS


@pytest.mark.parametrize("named", [False, True])
def test_microphones_tell_apart_voices_that_are_alike(snippets, named):
    lips = true_lips(snippets)
    tracks = [dict(zip("abc", -45 + 2.5 * (own + 3) + (0, 9, -6), strict=True), mix=-25) for own in lips]
    alike = [replace(each, voice=snippets[0].voice, powers=own) for each, own in zip(snippets, tracks, strict=True)]
    lips[[each.start > (0 if named else 9) for each in snippets]] = np.nan
    assert speakers(find_turns(alike, lips, {"a": 0, "b": 1, "c": 2} if named else {})) == TURNS


def test_voices_name_the_speakers_whose_lips_were_not_watched(snippets):
    lips, watched = true_lips(snippets), np.array([each.start < 18 for each in snippets])
    lips[~watched] = np.nan
    assert speakers(diarise(snippets, lips, {}, watched).turns) == TURNS


def test_voices_that_are_alike_are_never_proven(snippets):
    alike = [replace(each, voice=snippets[0].voice) for each in snippets]
    assert diarise(alike, true_lips(snippets), {}).proof < 0.6 < 0.8 < diarise(snippets, true_lips(snippets), {}).proof


def test_a_recording_split_over_two_files_is_one(shared, talk_project, tmp_path):
    film_talkers(shared, tmp_path / "card/GX010001.mov", 0, 18)
    film_talkers(shared, tmp_path / "card/GX020001.mov", 18, 9)
    stage = linecut.analyze_stage(tmp_path / "card", project=talk_project)
    assert (len(stage.people), len(stage.recording.cameras), stage.recording.seconds) == (3, 1, 27)
    assert speakers(stage.turns) == TURNS


def test_a_second_camera_and_a_recorder_that_starts_late_join_in(shared, talk, talk_project, tmp_path):
    close = film_talkers(shared, tmp_path / "close.mov", 2, 17, only=1)
    tracks = (0.85 * voices(shared) + 0.15 * voices(shared).sum(axis=0))[:, 6 * 48000 :]
    wav = write_wav(tmp_path / "T01.WAV", np.vstack([tracks.sum(axis=0), tracks]), tracks=("Mix", "A", "B", "C"))
    stage = linecut.analyze_stage([talk.video, close, wav], project=talk_project)
    assert (len(stage.people), len(stage.recording.cameras)) == (3, 2) and speakers(stage.turns) == TURNS
    direction = linecut.Director(stage).direct()
    assert [on_air(direction, time).camera for time in (1, 4.5, 7.5, 16.5, 22.5)] == [0, 1, 0, 1, 0]
    sound = [(each.media.path, each.record_in, each.enabled) for each in direction.edit.sound]
    assert sound == [(talk.video, 0, True), (wav, 96, True), *[(wav, 96, False)] * 3]
    assert direction.edit.sound[1].source_in == pytest.approx(0, abs=0.002)
    assert stage.notes[:1] == ("No one file has all of the sound, so it comes in turn from wide.mov, T01.WAV.",)
