import json
from dataclasses import astuple
from itertools import pairwise

import av
import numpy as np
import pytest

import linecut
from command_line import linecut_json, refusal
from linecut.timelines.layout import crop_at, visible
from wide.stages import stage


@pytest.fixture
def direct(talk, talk_project):
    def run(*words, how=linecut_json):
        return how("direct", talk.video, "--project", talk_project, "--size", "320x180", *words)

    return run


def picture(path, frame):
    with av.open(str(path)) as file:
        assert file.streams.audio and file.streams.video[0].frames == 27 * 16
        return next(each for at, each in enumerate(file.decode(video=0)) if at == frame).to_ndarray(format="rgb24")


def test_one_command_writes_the_cut_and_a_rush(direct, tmp_path):
    outputs = [word for kind in ("mp4", "otio", "xml", "edl", "srt") for word in ("-o", tmp_path / f"cut.{kind}")]
    result = direct(*outputs, "--rush", f"2 close={tmp_path / 'second.mp4'}")
    shots = result["shots"]
    assert [each["name"] for each in result["people"]] == ["Person 1", "Person 2", "Person 3"]
    assert shots[0]["crop"] == [[0, 0, 0, 1, 1]] and shots[-1]["end"] == 27
    assert all(before["end"] == after["start"] for before, after in pairwise(shots))
    single = next(shot for shot in shots if shot["people"] == ["Person 2"])
    cut, rush = (picture(tmp_path / name, int(16 * single["start"]) + 8) for name in ("cut.mp4", "second.mp4"))
    assert np.abs(cut.astype(int) - rush).mean() < 3
    assert len(linecut.read_timeline(tmp_path / "cut.otio").picture) == len(shots)
    assert (tmp_path / "cut.srt").read_text().count("-->") >= 9


def test_an_editors_files_are_spared_unless_forced(direct, tmp_path):
    path = tmp_path / "mine.xml"
    for words in (["-o", path], ["--rush", f"wide={path}"]):
        path.write_text("mine")
        assert "Will not replace" in direct(*words, how=refusal) and path.read_text() == "mine"
        direct(*words, "--force")
        direct(*words)
    (tmp_path / "01 Wide.mp4").write_text("mine")
    for words in (["--multiview", tmp_path / "01 Wide.mp4"], ["--rushes", tmp_path]):
        assert "did not render it" in direct(*words, "--force", how=refusal)


def test_the_grid_outlines_the_rush_on_air(talk):
    from linecut.exports.multiview import MultiView

    director = linecut.Director(talk.stage, linecut.Delivery(320, 180))
    view = MultiView(director, (960, 540))
    grid = view.draw({0: np.full((360, 640, 3), 90, np.uint8)}, 0, 2)
    assert [grid[top + 2, left + 2, 0] for left, top in view.corners] == [90, 90, 255, *[90] * (len(view.corners) - 3)]


def test_the_multiview_is_rendered(talk, tmp_path):
    director = linecut.Director(talk.stage, linecut.Delivery(320, 180))
    linecut.export_multiview(director, director.direct(), tmp_path / "grid.mp4", size=(320, 180))
    assert picture(tmp_path / "grid.mp4", 3).std() > 20


def test_names_merges_and_pins_are_kept_until_forgotten(direct):
    direct("--name", "1=Ray", "--name", "person 2=Nóra", "--ignore", "3", "--pin", "0:07-0:12=nóra", "--keep-pins")
    result = direct()
    assert [each["name"] for each in result["people"]] == ["Ray", "Nóra"] and result["others"][0]["role"] == "ignored"
    assert [shot["people"] for shot in result["shots"] if shot["start"] < 11.8 and shot["end"] > 7.2] == [["Nóra"]]
    assert not any("Person 3" in shot["people"] for shot in result["shots"])
    assert {turn["person"] for turn in direct("--merge", "3=Ray")["speech"]} == {"Ray", "Nóra"}
    assert [each["name"] for each in direct("--forget")["people"]] == ["Person 1", "Person 2", "Person 3"]


def test_two_who_are_seen_at_once_merge_into_the_second_and_no_decision_is_lost(direct):
    direct("--pin", "7-12=3", "--keep-pins")
    direct("--merge", "3=1")
    result = direct("--name", "1=Ray")
    assert [each["name"] for each in result["people"]] == ["Ray", "Person 2"]
    assert not [note for note in result["notes"] if "Not applied" in note]
    assert [shot["people"] for shot in result["shots"] if shot["start"] < 11.8 and shot["end"] > 7.2] == [["Ray"]]


def test_a_name_that_ends_like_a_size_can_be_pinned(direct):
    shots = direct("--name", "3=Glenn Close", "--pin", "0-27=glenn close")["shots"]
    assert {name for shot in shots for name in shot["people"]} == {"Glenn Close"}


def test_the_user_is_told_when_ignored_people_are_why_the_wide_is_held(direct):
    notes = direct("--ignore", "1", "--ignore", "2", "--ignore", "3", "--pin", "5-9=2")["notes"]
    notes = [note for note in notes if not note.startswith("Without the optional model")]  # depends on the machine
    assert "Everyone is ignored" in notes[0] and "Person 2 has no shots until included" in notes[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--name", "9=Zed"], "Nobody here is called '9'"),
        (["--name", "1=Ray", "--name", "2=ray"], "--merge 2=1"),
        (["--merge", "2=Person 2"], "needs two people"),
        (["--language", "e"], "knows no language"),
        (["--name", "Ray"], "WHO=NAME"),
        (["--pin", "5=1"], "START-END=SHOT"),
        (["--pin", "50-60=1"], "lasts 27.0 s"),
        (["--pin", "5-9=camera 2"], "no camera 2"),
        (["--rush", "1+3=out.mp4"], "There is no rush"),
        (["--weight", "haste=lots"], "NAME=NUMBER"),
        (["--style", "bold"], "choose from calm, default"),
        (["--max-enlargement", "nan"], "limit of enlargement"),
        (["--aspect", "1:1"], "not both"),
        (["--llm-model", "small"], "with --llm URL"),
        (["--multiview", "grid.otio"], "must end in .mp4"),
        (["--saliency-model", "absent.onnx"], "absent.onnx: No such file"),
    ],
)
def test_bad_input_gets_one_sentence(direct, words, message):
    assert message in direct(*words, how=refusal)


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (1080, 1080)])
@pytest.mark.parametrize(("suffix", "host"), [(".otio", "resolve"), (".xml", "premiere"), (".xml", "resolve")])
def test_crops_read_back_within_a_pixel(talk, tmp_path, size, suffix, host):
    scene = stage(3, takes=[part.take for part in talk.stage.recording.parts], seconds=27)
    scene.places[0, 0, :, 0] += 0.1 * np.sin(scene.recording.times)
    scene.places[0, 0, :, 2] += 0.02 * np.sin(scene.recording.times / 2)
    edit = linecut.Director(scene, linecut.Delivery(*size, 16)).direct(pins=[linecut.Pin(4, 14, (0,))]).edit
    linecut.export(edit, tmp_path / f"cut{suffix}", linecut.ExportOptions(host))
    back = linecut.read_timeline(tmp_path / f"cut{suffix}", size=size)
    assert max(len(event.crop) for event in edit.picture) > 10
    for wrote, read in zip(visible(edit), visible(back), strict=True):
        assert bool(wrote.crop) == bool(read.crop)
        for frame in range(wrote.length if wrote.crop else 0):
            rendered, found = (np.reshape(astuple(crop_at(each.crop, frame))[1:], (2, 2)) for each in (wrote, read))
            assert np.abs(np.cumsum(found - rendered, axis=0) / rendered[1] * size).max() < 1


def test_names_and_pins_that_find_nobody_are_named_until_forgotten(direct, talk_project):
    def unapplied(*words):
        return [note for note in direct(*words)["notes"] if note.startswith("Not applied")]

    assert unapplied("--name", "1=Ana", "--name", "2=Bo", "--pin", "2-5=2", "--keep-pins") == []
    saved = json.loads((talk_project / "directing.json").read_text())
    for spot in (saved["castings"][1]["who"], *saved["pins"][0]["people"]):
        spot["y"] = 5.0  # as if new analysis no longer found that face
    saved["castings"].append({"who": {"fingerprint": "another job's", "time": 1, "x": 1, "y": 1}, "name": "Cy"})
    (talk_project / "directing.json").write_text(json.dumps(saved))
    name, pin = unapplied()
    assert "your name Bo, as nobody is found" in name and "your pin from 2 to 5 s" in pin
    assert unapplied("--forget-lost") == []
    left = linecut.Project(talk_project).directing()
    assert ([each.name for each in left.castings], left.pins) == (["Ana", "Cy"], ())
