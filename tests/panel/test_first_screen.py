"""What an editor sees on a laptop: the picture and the script, with the rest close at hand."""

from dataclasses import replace

import pytest
from qtpy.QtCore import Qt
from qtpy.QtWidgets import QAbstractButton, QAbstractSlider, QLabel, QScrollBar

from handling import CTRL, LEFT, drag, press
from linecut.idioms.dials import DIALS
from linecut.idioms.styles import load_style
from panels import LAPTOP, NARROW, small_shoot
from scenes import random_scene


@pytest.mark.parametrize(("size", "lines", "picture"), [(LAPTOP, 7, 520), (NARROW, 3, 370)])
def test_the_picture_and_the_script_have_the_space(qtbot, open_window, size, lines, picture):
    window = open_window(small_shoot().scene(), size=size)
    script, viewer = window.workspace.grid.script, window.workspace.player.viewer
    assert (window.width(), window.height()) == size
    qtbot.waitUntil(lambda: min(viewer.width(), viewer.height() * 16 / 9) >= picture, timeout=10_000)
    assert script.viewport().height() >= lines * script.rowHeight(0)
    assert all(
        isinstance(each, QScrollBar)
        for each in window.findChildren(QAbstractSlider)
        if each.isVisible() and not each.visibleRegion().isEmpty()
    )
    texts = [each.text() for kind in (QLabel, QAbstractButton) for each in window.findChildren(kind)]
    assert not any(word in text for text in texts for word in ("α", "β", "Cost"))


@pytest.mark.parametrize("dial", DIALS, ids=lambda dial: dial.name)
@pytest.mark.parametrize("style", ["default", "paper"])
def test_a_dial_reads_what_it_was_turned_to_and_leaves_the_others(dial, style):
    before = load_style(style)
    for value in (dial.least, dial.most, (dial.least + dial.most) / 2):
        after = dial.turned(before, value)
        assert dial.read(after) == pytest.approx(value, abs=0.01)
        assert all(other.read(after) == other.read(before) for other in DIALS if other is not dial)


def test_the_plain_controls_do_what_they_say(qtbot, open_window):
    window = open_window(random_scene(2, lines=16))
    session, pane = window.panel_model.session, window.workspace.style_pane
    window.workspace.reveal("Style")
    measures = {
        "Pace": lambda: session.edit.length,
        "Shots": lambda: -len(session.edit.picture),
        "Size": lambda: sum(each.view.size for each in session.chosen),
        "Reactions": lambda: sum(each.reacts for each in session.edit.lines),
    }
    for name, measure in measures.items():
        drag(pane.dials[name], 0)
        least = measure()
        drag(pane.dials[name], pane.dials[name].maximum())
        assert measure() > least, name
        session.undo()
        session.undo()
    qtbot.mouseClick(pane.idioms, LEFT)
    assert window.workspace.builder.isVisible()


def test_search_goes_from_match_to_match_and_gives_the_keys_back(qtbot, open_window):
    shoot = small_shoot()
    shoot.lines[3] = replace(shoot.lines[3], action="She has been asked before.")
    window = open_window(shoot.scene())
    session, search = window.panel_model.session, window.workspace.grid.search
    press("F", CTRL)
    qtbot.keyClicks(search, "ask")
    rows = [session.row]
    for _ in range(3):
        press("Return")
        rows.append(session.row)
    assert rows == [1, 2, 3, 1]
    press("Escape")
    press("Down")
    assert (search.text(), session.row) == ("", 2)


def test_the_loop_stays_on_its_lines(open_window):
    window = open_window(small_shoot().scene())
    session, engine = window.panel_model.session, window.workspace.player.engine
    press("Down")
    press("L", CTRL)
    for alpha in (0.1, 2.0):
        session.set_style("Style", replace(session.style, alpha=alpha))
        assert engine.loop == (session.edit.lines[1].record_in - 12, session.edit.lines[1].record_out + 12)
    press("L", CTRL)
    assert engine.loop is None


def test_the_shelf_holds_the_takes_without_lines_and_plays_them(qtbot, open_window):
    shoot = small_shoot()
    insert = shoot.cutaway()
    workspace = open_window(shoot.scene()).workspace
    workspace.reveal("Inserts")
    shelf = workspace.shelf.list
    qtbot.waitUntil(lambda: shelf.count() == 1)
    qtbot.mouseClick(
        shelf.viewport(), LEFT, Qt.KeyboardModifier.NoModifier, shelf.visualItemRect(shelf.item(0)).center()
    )
    assert workspace.player.engine.programme.shots[0].media == insert.cameras[0].media
