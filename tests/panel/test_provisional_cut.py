"""The cut while takes are still being analysed."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import linecut
from handling import press
from linecut.analysis.scene_cache import packed, unpacked
from linecut.anchors import Anchor
from linecut.editing import Editor, differing_lines
from linecut.editing import operations as op
from linecut.idioms.styles import load_style
from linecut.job import Job
from linecut.job.assistant import Assistant
from linecut.job.current_cut import CurrentCut
from linecut.job.saved_cuts import saved_edit
from linecut.project import Project, Sources
from linecut.project.provisional import mark_on
from linecut.project.records import Correction
from linecut.scene import TakesIn, View
from linecut.timelines.layout import event_at, visible
from linecut_app.panel import status
from linecut_app.panel.models import analysis
from linecut_app.panel.models.analysis import snapshot
from linecut_app.panel.models.corrections import CorrectionsModel
from linecut_app.panel.models.gestures import Gestures
from linecut_app.panel.models.versions import VersionsModel
from panels import NARROW, PlainPanelModel, takes_in
from scenes import people_in, random_scene

SOURCES = Sources(None, (Path("/footage"),))
WHOLE = random_scene(2, lines=12, takes=6)


def so_far(count, whole=WHOLE):
    """The scene as analysis hands it over with that many takes in."""
    if count == len(whole.takes):
        return whole
    readings = tuple(each for each in whole.readings if each.take in whole.takes[:count])
    done = TakesIn(count, len(whole.takes))
    return replace(whole, takes=whole.takes[:count], readings=readings, people=people_in(readings), provisional=done)


def hand_over(model, scene):
    if not model.analysis.sources:
        model.analysis.set_sources(SOURCES)
    snapshot(model.project, SOURCES).save(packed([scene]))
    model.analysis.load()
    if isinstance(model, PlainPanelModel):
        model.settle(until=lambda: not model.runner.pending)


def opened(folder, count, whole=WHOLE):
    hand_over(model := PlainPanelModel(folder), so_far(count, whole))
    return model


def played(edit, number):
    """Each frame that is seen while a line is spoken, and what is heard."""
    placed, shots = next(each for each in edit.lines if each.line.number == number), visible(edit)
    frames = ((event_at(shots, frame), frame) for frame in range(placed.record_in, placed.record_out))
    seen = [shot and (shot.media.path, shot.source_at(frame, edit.format.rate)) for shot, frame in frames]
    return seen, placed.heard.id, [word.text for word in placed.words]


def test_a_cut_that_was_only_saved_or_sent_says_so_and_ends_as_the_first_cut(tmp_path):
    model = opened(tmp_path / "project", 2)
    session, mark = model.session, "Provisional, from 2 of 6 takes."
    early = session.cut
    assert VersionsModel(session).save("Early", "For Ana").note == f"{mark} For Ana"
    model.transfers.export(tmp_path / "cut.otio")
    model.settle()
    assert linecut.read_timeline(tmp_path / "cut.otio").name.endswith("Early (provisional, from 2 of 6 takes)")
    assert mark in session.notice and mark in model.notes()
    assistant = Assistant.of(Job.from_sources(model.project, SOURCES), [session.scene])
    assert "provisional" in assistant.bins()[0].name and "provisional" in assistant.film()[0].edit.name

    hand_over(model, WHOLE)
    first = Editor(WHOLE).first_cut()
    assert (session.edit.picture, session.edit.sound) == (first.edit.picture, first.edit.sound)
    assert differing_lines(early, session.cut) and not mark_on(session.cut)
    assert "provisional" in saved_edit(model.project, list(model.project.versions().scenes), "Early").name
    VersionsModel(session).open("Early")
    model.close()
    assert not differing_lines(early, opened(model.project.folder, 6).session.cut)


def roll(session):
    frame = next(each.record_in for each in visible(session.edit) if each.record_in > session.edit.lines[3].record_in)
    session.apply("Roll", op.Roll(frame, frame - 3))


TOUCHES = {
    "lock": "lock line 5",
    "use": "line 5 from A001",
    "sound": "sound of line 5 from A001",
    "swap": "swap lines 5 and 6",
    "hold": "hold 0.5 s longer after line 5",
    "lift": f'lift "{" ".join(WHOLE.lines[6].words[-3:])}" from line 7',
    "roll": roll,
    "style": "recut lines 4-5 in paper-fast",
}


@pytest.mark.parametrize("touch", TOUCHES)
def test_what_was_touched_stays_and_the_rest_improves(tmp_path, touch):
    model = opened(tmp_path, 2)
    session, touch = model.session, TOUCHES[touch]
    model.note_taker.give("drop line 11")
    model.note_taker.give(touch) if isinstance(touch, str) else touch(session)
    assert not session.notice_is_error, session.notice
    before = session.cut
    touched = [each.line.number for each in before.edit.lines if each.kept or each.line.id in before.locked]
    for count in (4, 6):
        hand_over(model, so_far(count))
        assert touched and [played(session.edit, n) for n in touched] == [played(before.edit, n) for n in touched]
        assert [each.line for each in session.edit.lines] == [each.line for each in before.edit.lines]
        assert (session.cut.locked, session.cut.paced) == (before.locked, before.paced)
        assert set(takes_in(session)) - {"A001", "A002"}
    session.undo()
    session.undo()
    assert not differing_lines(session.cut, Editor(WHOLE).first_cut())


def test_a_cut_that_was_left_provisional_catches_up_wherever_it_is_next_opened(tmp_path):
    model = opened(tmp_path, 1)
    model.session.set_style("Style", style := replace(load_style("default"), name="Mine"))
    model.note_taker.give("lock line 2")
    model.close()
    assert mark_on(opened(tmp_path, 1).session.cut)
    outside = CurrentCut(Job.from_sources(Project(tmp_path), SOURCES), WHOLE).cut
    session = (model := opened(tmp_path, 6)).session
    assert not differing_lines(outside, session.cut) and not mark_on(outside)
    assert (session.style, takes_in(session)[1]) == (style, "A001")
    assert len(set(takes_in(session))) > 2

    before = session.cut  # which is finished now, and so holds still
    CorrectionsModel(session).correct(Correction(Anchor.of(session.chosen[7]), complete=False))
    model.settle()
    assert not differing_lines(before, session.cut)


def test_a_line_that_was_moved_before_any_take_had_it_is_cut_in(tmp_path):
    early = so_far(2)
    model = PlainPanelModel(tmp_path)
    hand_over(model, replace(early, readings=tuple(each for each in early.readings if each.line != 5)))
    model.note_taker.give("move line 6 after line 8")
    assert model.session.edit.missing == (7,)
    hand_over(model, WHOLE)
    assert (model.session.edit.missing, model.session.edit.lines[7].line.number) == ((), 6)
    assert not [note for note in model.notes() if "Line 6" in note]


def test_a_changed_cut_takes_the_format_of_most_takes_and_not_that_of_the_first(tmp_path):
    take, [camera] = WHOLE.takes[0], WHOLE.takes[0].cameras
    picture = replace(camera.media.picture, rate=Fraction(50), width=3840, height=2160)
    camera = replace(camera, media=replace(camera.media, picture=picture))
    odd = replace(take, cameras=(camera,), microphones=tuple(replace(each, source=camera) for each in take.microphones))
    readings = tuple(replace(each, take=odd, camera=camera) if each.take is take else each for each in WHOLE.readings)
    whole = replace(WHOLE, takes=(odd, *WHOLE.takes[1:]), readings=readings)
    model = opened(tmp_path, 1, whole)
    model.note_taker.give("lock line 5")
    assert model.session.edit.format.rate == 50
    hand_over(model, whole)
    assert model.session.edit.format == Editor(WHOLE).format
    assert takes_in(model.session)[4] == "A001" and len(set(takes_in(model.session))) > 2


def test_added_takes_are_handed_over_only_with_all_those_on_show(tmp_path, monkeypatch):
    def scenes_found(sources, decisions, run):
        others = tuple(each for each in WHOLE.readings if each.take is not WHOLE.takes[0])
        for scene in (replace(so_far(5), takes=WHOLE.takes[1:], readings=others), so_far(2), so_far(3)):
            run.so_far([scene])
        return [WHOLE]

    def report(message):
        handed.append([take.name for take in unpacked(snapshot(Project(tmp_path), SOURCES).load())[0].takes])

    handed = []
    monkeypatch.setattr(analysis, "undecided_scenes", scenes_found)
    analysis._analyse(tmp_path, SOURCES, {take.id for take in WHOLE.takes[:2]}, report)
    assert handed == [["A001", "A002", "A003"]]


def test_a_change_that_is_made_while_takes_are_being_cut_in_is_kept(tmp_path):
    model = opened(tmp_path, 2)
    session = model.session
    model.note_taker.give("drop line 2")
    model.settle()
    snapshot(model.project, SOURCES).save(packed([WHOLE]))
    model.analysis.load()
    model.settle(until=lambda: model.analysis.waiting)
    Gestures(session).toggle_ban(banned := session.chosen[0])
    CorrectionsModel(session).correct(Correction(Anchor.of(session.chosen[3]), labels={"tears": 1}))
    model.note_taker.give("drop line 9")
    model.settle()
    assert (session.scene.provisional, [line.number for line in session.cut.dropped]) == (None, [2, 9])
    assert session.choices.banned == {banned.id} and any(each.labels for each in session.scene.readings)


def test_takes_wait_for_playback_and_move_neither_selection_nor_scroll(qtbot, open_window, monkeypatch):
    monkeypatch.setattr(status, "REST", 0)
    whole, window = random_scene(2, lines=30, takes=12), open_window()
    model, session, workspace = window.panel_model, window.panel_model.session, window.workspace
    workspace.player.problem.disconnect()
    hand_over(model, so_far(2, whole))
    qtbot.waitUntil(lambda: model.idle)
    assert (window.provisional.text(), workspace.player.viewer.caption) == (
        "Provisional · 2 of 12 takes · stopped",
        "Provisional · 2 of 12 takes",
    )
    press("Space")
    cut = session.cut
    hand_over(model, so_far(4, whole))
    qtbot.waitUntil(lambda: "more are ready" in window.provisional.text())
    qtbot.wait(250)
    assert session.cut is cut and workspace.player.engine.speed == 1
    press("K")
    qtbot.waitUntil(lambda: "4 of 12" in window.provisional.text())

    script = workspace.grid.script
    workspace.go_to_row(3)
    session.select_words(3, 0, 0)
    script.verticalScrollBar().setValue(script.verticalHeader().sectionPosition(15))
    hand_over(model, whole)
    qtbot.waitUntil(lambda: model.idle)
    qtbot.wait(50)
    assert (session.row, session.words, script.rowAt(0), script.rowViewportPosition(15)) == (3, range(1), 15, 0)
    assert (window.provisional.isVisible(), workspace.player.viewer.caption) == (False, "")


def test_a_take_without_its_faces_raises_no_alarm_and_its_faces_wait_for_the_editor_too(tmp_path):
    first, model = so_far(1), PlainPanelModel(tmp_path)
    readings = tuple(replace(each, view=View(scanned=False)) for each in first.readings)
    hand_over(model, replace(first, people=(), readings=readings))
    session = model.session
    assert (session.edit.missing, session.state.cast.notice, model.cast_notes()) == ((), "", [])
    assert not any(row.shortfall for row in session.lined_script.rows)
    assert session.lined_script.shot(session.chosen[0]) == "…"
    assert not [each.reason for each in session.explanation().lines if "no face" in each.reason]
    model.analysis.editor_is_busy = lambda: True
    hand_over(model, first)
    assert not session.scene.people
    model.analysis.editor_is_busy = lambda: False
    model.analysis.show_waiting()
    model.settle()
    assert session.scene.people


def test_the_badge_fits_a_compact_window(qtbot, open_window):
    window = open_window(so_far(2), size=NARROW)
    qtbot.wait(20)
    assert (window.provisional.text(), window.provisional.isVisible()) == ("Provisional 2/6", True)
    assert window.width() == NARROW[0] and window.provisional.width() > 90
