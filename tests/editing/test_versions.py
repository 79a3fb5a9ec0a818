import json
from dataclasses import replace
from fractions import Fraction

import pytest

from linecut.editing import Editor
from linecut.errors import LinecutError
from linecut.project import Project, versions
from linecut.project.cut_files import encoded
from linecut.project.versions import Versions
from notes_taken import line, numbers, plays
from scenes import Shoot, random_shoot


@pytest.fixture
def shoot():
    return random_shoot(3, lines=8, takes=5, recorder=1.2, drift=Fraction(1, 20000))


@pytest.fixture
def editor(shoot):
    return Editor(shoot.scene())


@pytest.fixture
def store(tmp_path, editor):
    return Versions(Project(tmp_path), editor)


def test_a_cut_reads_back_as_it_was(store, editor):
    assert store.current() is None
    cut = editor.note(editor.first_cut("paper"), "drop line 3; lock line 5; hold 6 frames longer after line 6").cut
    store.commit(cut, "notes")
    assert store.current() == cut and encoded(store.current())[0] == encoded(cut)[0]


def test_undo_and_redo_go_through_the_steps_and_a_new_note_ends_redo(store, editor):
    first = editor.first_cut()
    second = editor.note(first, "drop line 3").cut
    store.commit(second, "drop line 3", first)
    assert store.undo() == (first, "drop line 3") and store.standing().redo_title == "drop line 3"
    with pytest.raises(LinecutError, match="nothing to undo"):
        store.undo()
    assert store.redo()[0] == second == store.current()
    store.undo()
    store.commit(editor.note(first, "drop line 5").cut, "drop line 5")
    assert store.standing()[1:] == ("drop line 5", "")


def test_a_version_outlasts_its_undo_steps_and_its_name_is_never_reused(store, editor, monkeypatch):
    monkeypatch.setattr(versions, "MOST_STEPS", 1)
    cut = first = editor.first_cut()
    store.commit(first, "first")
    saved = store.save(first, "Director's  cut", "for Monday")
    for number in (2, 4, 6):
        store.commit(cut := editor.note(cut, f"drop line {number}").cut, "drop")
    assert (saved.name, saved.seconds, saved.note) == ("Director's cut", first.seconds, "for Monday")
    assert store.open("director's cut") == first and len(list((store.project.folder / "versions").iterdir())) == 3
    with pytest.raises(LinecutError, match="never change"):
        store.save(cut, "DIRECTOR'S CUT")
    assert store.sent(first, "Resolve") == saved and store.sent(cut, "Resolve").name == "v2"
    store.delete("v2")
    assert store.list() == (saved,) and store.save(cut).name == "v3"


def test_a_version_plays_the_same_after_new_takes_a_new_script_and_other_edges(tmp_path, shoot, store, editor):
    cut = editor.note(editor.first_cut(), "swap lines 3 and 4").cut
    store.commit(cut, "swap")
    store.save(cut, "one")
    shoot.take("RAY", 7)
    scene = shoot.scene()
    lines = [
        replace(each, id=f"new-{n}", speaker=each.speaker.replace("RAY", "RAYMOND"))
        for n, each in enumerate(scene.lines)
    ]
    lines[1] = replace(lines[1], text=f"Well, {lines[1].text}")
    readings = tuple(replace(each, id=f"new-{each.id}", start=each.start + 900) for each in scene.readings)
    later = Versions(Project(tmp_path), Editor(replace(scene, lines=tuple(lines), readings=readings)))
    version, current = later.open("one"), later.current()
    for each in (version, current):
        assert (each.edit.picture, each.edit.sound) == (cut.edit.picture, cut.edit.sound)
        assert numbers(each) == numbers(cut) and line(each, 1).heard.id.startswith("new-")
    assert line(version, 2).line.text == line(cut, 2).line.text != line(current, 2).line.text
    changed = later.editor.note(current, "drop line 7").cut
    assert plays(changed.edit, line(changed, 3)) == plays(cut.edit, line(cut, 3))


def test_lines_that_the_script_has_gained_or_lost_are_named(tmp_path, shoot, store, editor):
    store.commit(editor.note(editor.first_cut(), "lock line 1").cut, "lock")
    scene = shoot.scene()
    lines = (*scene.lines[:-1], replace(scene.lines[-1], id="other", text="Something else entirely."))
    readings = tuple(each for each in scene.readings if each.line < 7)
    notes = Versions(Project(tmp_path), Editor(replace(scene, lines=lines, readings=readings))).current().edit.notes
    assert any("no longer in the script" in each for each in notes) and any("restore line 8" in each for each in notes)


def test_another_scene_on_the_same_files_has_its_own_cuts(tmp_path, store, editor):
    store.commit(editor.first_cut(), "first")
    other = Shoot(["RAY: Lovely weather.", "NORA: For ducks."])
    other.take(recorder=1.2)
    assert Versions(Project(tmp_path), Editor(other.scene())).current() is None


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"media": []}), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "newer linecut"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_left_alone(store, editor, damage, cause):
    store.commit(editor.first_cut(), "first")
    [path] = (store.project.folder / "versions").iterdir()
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(LinecutError, match=cause):
        store.current()
    assert path.read_text() == text
