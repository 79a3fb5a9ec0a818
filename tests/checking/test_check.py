"""The check, on linecut's cuts and on an editor's timelines."""

from dataclasses import replace

import numpy as np
import pytest

import linecut
from command_line import linecut as run
from command_line import linecut_json, refusal
from cuts import DEFAULT, PAPER, cut, pins
from linecut.checking import check
from linecut.edit import Crop
from planted_faults import KINDS, Planter, trial, without
from scenes import Shoot, media, random_scene

LINES = ["RAY: I sold the van. Nobody asked me.", "NORA: You did what?", "RAY: It was mine to sell."]


@pytest.fixture
def shoot():
    shoot = Shoot(LINES)
    shoot.take()
    shoot.take("RAY", 5)
    shoot.take("NORA", 5)
    return shoot


def frames_of(edit, line, first, last):
    words = edit.lines[line].words
    return [round(sample / 48_000 * edit.format.rate) for sample in (words[first].start, words[last].end)]


def test_planted_faults_are_reported_and_clean_lines_are_not():
    scenes = [random_scene(seed, lines=12, mishaps=True, jitter=True, recorder=seed % 3) for seed in range(6)]
    planted, reported, lines, alarms = trial(scenes)
    assert planted.keys() == KINDS.keys()
    assert reported.total() >= 0.95 * planted.total() and all(reported.values())
    assert alarms <= lines / 50


def test_a_range_of_frames_gives_the_findings_that_touch_it():
    scene = random_scene(3, lines=12)
    edit, rng = linecut.Cutter(scene).cut(DEFAULT), np.random.default_rng(0)
    for index, fault in enumerate(KINDS):
        faulty = getattr(Planter(scene, edit, index, rng), fault)() or (scene, edit)
        whole = check(*faulty)
        for start in range(0, edit.length, 97):
            wanted = [each for each in whole if each.frames.start < start + 97 and start < each.frames.stop]
            assert list(check(*faulty, range(start, start + 97))) == wanted


def test_lifted_words_may_be_absent_and_must_be(shoot):
    scene, edit = shoot.scene(), cut(shoot, pinned=pins(shoot.readings[6]))
    start, end = frames_of(edit, 0, 4, 6)
    silenced = without(edit.sound, start, end, edit.format.rate)
    lifted = (replace(edit.lines[0], lifted=frozenset({4, 5, 6})), *edit.lines[1:])
    assert check(scene, replace(edit, sound=silenced, lines=lifted)) == ()
    assert [each.sentence for each in check(scene, replace(edit, sound=silenced))] == [
        "Line 1 lacks “Nobody asked me.”"
    ]
    assert [(each.kind, each.line) for each in check(scene, replace(edit, lines=lifted))] == [("stray", 0)]


def test_a_line_that_the_cut_leaves_out_must_not_be_heard(shoot):
    edit = cut(shoot)
    [finding] = check(shoot.scene(), replace(edit, lines=edit.lines[::2]))
    assert finding.kind == "stray" and "“You did what?”" in finding.sentence


def test_a_paraphrase_is_no_missing_word(shoot):
    def loosely(reading):
        words = [replace(word, text="truck", written=None) if word.written == 3 else word for word in reading.words]
        return replace(reading, words=tuple(words[1:]), start=words[1].start)

    shoot.readings = list(map(loosely, shoot.readings))
    assert check(shoot.scene(), cut(shoot)) == ()


def test_two_takes_of_one_setup_jump_unless_one_is_punched_in():
    shoot = Shoot(["RAY: I sold the van.", "RAY: It was mine to sell."])
    one, two = shoot.take("RAY", 5), shoot.take("RAY", 5)
    edit = cut(shoot, PAPER, pinned=pins(one[0], two[1]))
    assert [(each.kind, each.line) for each in check(shoot.scene(), edit)] == [("jump", 1)]
    closer = replace(edit.picture[1], crop=(Crop(0, 0.2, 0.1, 0.6, 0.6),))
    assert check(shoot.scene(), replace(edit, picture=(edit.picture[0], closer))) == ()


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
def test_the_command_checks_an_editors_timeline(demo, project, tmp_path, suffix):
    job = demo.script, demo.folder / "takes", "--project", getattr(project, "folder", project)
    scene = linecut.analyze(*job[:2], project=project)
    edit, path = linecut.Cutter(scene).cut(DEFAULT), tmp_path / f"cut{suffix}"
    linecut.export(edit, path)
    assert run("check", *job, "--timeline", path).stdout == "Nothing was found wrong.\n"
    assert linecut.check(scene, linecut.read_timeline(path)) == ()

    lost = edit.lines[2]
    linecut.export(replace(edit, sound=without(edit.sound, lost.record_in, lost.record_out, edit.format.rate)), path)
    findings = linecut_json("check", *job, "--timeline", path)["findings"]
    assert {each["line"] for each in findings if each["kind"] == "missing"} == {3}
    assert "Line 3 is not heard." in run("check", *job, "--timeline", path).stdout

    linecut.export(replace(edit, sound=(), sound_tracks=()), path)
    assert "plays no sound from these takes" in refusal("check", *job, "--timeline", path)


def test_a_camera_that_ran_on_over_several_recordings_is_checked_against_the_right_one():
    shoot = Shoot(LINES)
    for who, size in (("RAY", 5), ("NORA", 5), (None, 2)):
        shoot.take(who, size, recorder=1.0)
    scene, file = shoot.scene(), media("LONG.mov", 300)
    cameras = {
        take.id: replace(take.cameras[0], media=file, offset=take.cameras[0].offset + 100 * number)
        for number, take in enumerate(scene.takes)
    }
    takes = {take.id: replace(take, cameras=(cameras[take.id],)) for take in scene.takes}
    readings = (replace(each, take=takes[each.take.id], camera=cameras[each.take.id]) for each in scene.readings)
    scene = replace(scene, takes=tuple(takes.values()), readings=tuple(readings))

    editor = linecut.Editor(scene)
    first = editor.first_cut()
    assert len({each.seen.take.id for each in first.edit.lines}) > 1
    assert check(scene, first.edit) == ()
    for note in ("line 1 from A001", "line 2 from A002", "hold 0.5 s longer after line 1"):
        assert check(scene, editor.note(first, note).cut.edit) == ()

    on_ray = editor.note(first, "line 1 from A001").cut.edit
    slipped = replace(on_ray.picture[0], source_in=on_ray.picture[0].source_in + 12 / on_ray.format.rate)
    found = check(scene, replace(on_ray, picture=(slipped, *on_ray.picture[1:])))
    assert "Line 1 shows RAY out of sync." in [each.sentence for each in found]
