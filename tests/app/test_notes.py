"""`linecut note` and `linecut saved`, on the demo's takes."""

import json
import shutil

import pytest

import linecut as api
from chat_server import chat_server
from command_line import linecut, linecut_json, refusal


def played(cut):
    return cut["picture"], cut["sound"]


def length(cut):
    return max(each["record_in"] + each["source_out"] - each["source_in"] for each in cut["picture"])


def order(cut):
    return [each["line"] for each in cut["lines"]]


def test_with_no_note_it_makes_the_first_cut_and_then_gives_the_current_one(job):
    first = linecut_json("note", *job)
    assert played(first) == played(linecut_json("cut", *job))
    dropped = linecut_json("note", *job, "-m", "drop line 4")
    assert 4 not in order(dropped) and (dropped["missing"], dropped["dropped"]) == ([], [4])
    assert dropped["answers"][0].startswith("Dropped line 4") and played(linecut_json("note", *job)) == played(dropped)
    assert played(linecut_json("cut", *job)) == played(dropped)
    assert "linecut note" in linecut("cut", *job, "--style", "default").stderr
    assert played(linecut_json("note", *job, "-m", "undo")) == played(first)
    assert played(linecut_json("note", *job, "-m", "redo")) == played(dropped)


def test_every_kind_of_note_changes_the_cut_and_leaves_the_version(demo, job, project):
    first = linecut_json("note", *job, "--save", "assembly")
    lines = linecut_json("analyze", *job)["lines"]
    longest = max(range(len(lines)), key=lambda index: len(lines[index]["text"]))
    words, wide, close = lines[longest]["text"].split(), demo.takes[0].path.stem, demo.takes[4].path.stem
    notes = [
        "drop line 5",
        f"line 5 from {wide}",
        f"sound of line 3 from {close}",
        "swap lines 3 and 4",
        "stay on Nora for lines 3-5",
        "start on the close-up",
        f'lift "{" ".join(words[1:4])}" from line {longest + 1}',
        "overlap line 4 by 0.2 s",
        f"hold 0.5 s longer after line {len(lines) - 1}",
        f"under {length(first) - 2:.1f} s",
        "closer on Sam from line 1",
        f'cut to {close} on "{words[2]}" in line {longest + 1} for 1 s',
    ]
    current = api.current_cut(job[0], job[1], project=project)
    for text in notes:
        before = current.cut
        [said] = current.note(text)
        assert current.cut.edit != before.edit and ("Check" not in said or text.startswith("sound")), said
        current.undo()
    assert length(linecut_json("note", *job, "-m", notes[-3])) < round(length(first) - 2, 1)
    assert played(linecut_json("saved", "assembly", "--project", project)) == played(first)


@pytest.mark.parametrize(
    "words",
    [("-m", "make it pop"), ("-m", "drop line 2", "-m", "drop line 99"), ("-m", "drop line 2", "--save", "one")],
)
def test_what_cannot_be_done_exits_2_and_changes_nothing(job, project, words):
    linecut_json("note", *job, "--save", "one")
    stored = (project / "versions.json").read_text()
    assert refusal("note", *job, *words)
    assert (project / "versions.json").read_text() == stored


@pytest.mark.parametrize("words", [("-m", "undo"), ("--save", "kept")])
def test_an_undo_is_taken_back_if_the_rest_of_its_command_is_refused(job, words):
    dropped = linecut_json("note", *job, "-m", "drop line 4", "--save", "kept")
    refusal("note", *job, "-m", "undo", *words)
    assert played(linecut_json("note", *job)) == played(dropped)


def test_versions_are_listed_written_and_worked_on_again_also_after_the_takes_move(demo, project, tmp_path):
    takes = shutil.copytree(demo.folder / "takes", tmp_path / "takes")
    job = (demo.script, takes, "--project", project)
    one = linecut_json("note", *job, "-m", "drop line 2", "--save", "one", "--remark", "for Monday")
    linecut_json("note", *job, "-m", "drop line 6", "-o", tmp_path / "sent.edl")
    listed = linecut_json("saved", "--project", project)["versions"]
    assert [(each["name"], each["note"]) for each in listed] == [("one", "for Monday"), ("v2", "Sent to sent.edl")]
    assert listed[0]["seconds"] == pytest.approx(length(one))
    assert played(linecut_json("note", *job, "--version", "one")) == played(one)
    takes.rename(tmp_path / "moved")
    moved = linecut_json("saved", "v2", "--project", project, "-o", tmp_path / "again.edl")
    assert all("moved" in each["media"] for each in moved["picture"])
    events = (
        [row for row in (tmp_path / name).read_text().splitlines() if row[:1].isdigit()]
        for name in ("sent.edl", "again.edl")
    )
    assert next(events) == next(events)
    assert "The saved cuts: one and v2" in refusal("saved", "three", "--project", project)


def test_a_timeline_changed_in_a_host_becomes_a_version_that_takes_notes(job, project, tmp_path):
    theirs = linecut_json("note", *job, "-m", "drop line 3", "-o", tmp_path / "theirs.otio")
    linecut_json("note", *job, "-m", "undo")
    back = linecut_json("note", *job, "--from", tmp_path / "theirs.otio")
    assert (back["picture"], back["dropped"]) == (theirs["picture"], [3]) and "kept as v2" in back["answers"][0]
    noted = linecut_json("note", *job, "-m", "drop line 7")
    assert noted["dropped"] == [3, 7] and noted["picture"][:2] == back["picture"][:2]


def test_a_language_model_is_asked_only_about_what_is_not_understood(job):
    with chat_server(lambda body: json.dumps({"notes": ["drop line 2", "swap lines 4 and 5"]})) as server:
        linecut_json("note", *job, "-m", "lock line 1", "--llm", server.url)
        assert not server.asked
        cut = linecut_json(
            "note", *job, "-m", "her first answer drags, and flip the next exchange", "--llm", server.url
        )
    assert order(cut)[:4] == [1, 3, 5, 4] and cut["answers"][0].startswith("Taken as `drop line 2; swap")
    with chat_server(lambda body: json.dumps({"notes": ["paint it black"]})) as server:
        assert "paint it black" in refusal("note", *job, "-m", "moodier", "--llm", server.url)
    assert played(linecut_json("note", *job)) == played(cut)
