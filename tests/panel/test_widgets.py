"""The real window, on scenes with no media."""

from dataclasses import replace
from pathlib import Path

import pytest
from platformdirs import user_documents_path
from qtpy.QtCore import QRect, Qt
from qtpy.QtWidgets import QApplication, QFileDialog

from handling import CTRL, LEFT, SHIFT, answer, click, drag, drag_in, drop_files, press
from linecut.anchors import Anchor
from linecut.project import Sources
from linecut.project.records import Correction
from linecut_app.panel.dialogs import TextDialog
from linecut_app.panel.layouts import COMPACT_WIDTH, snapped
from linecut_app.panel.models.corrections import CorrectionsModel
from linecut_app.panel.welcome import takes_name
from panels import reading, small_shoot, takes_in
from scenes import false_start, random_scene


@pytest.fixture
def window(open_window):
    shoot = small_shoot()
    shoot.take("RAY", 5, order=[0, false_start(1), 1, 1, 2], doubts=("paraphrased",))
    return open_window(shoot.scene())


@pytest.fixture
def session(window):
    return window.panel_model.session


def settle(qtbot, window):
    qtbot.waitUntil(lambda: window.panel_model.idle)


def test_the_keyboard_alone_chooses_readings(window, session):
    press("Down")
    press("Down")
    assert (session.row, session.reading) == (2, session.chosen[2])
    press("BracketRight")
    other = session.reading
    press("S")
    assert session.chosen[2] is other
    press("P")
    assert session.cut.locked == {"line-2"}
    press("P")
    press("B")
    assert session.chosen[2] is not other
    press("Z", CTRL)
    assert session.chosen[2] is other
    press("Z", CTRL | SHIFT)
    assert session.choices.banned == {other.id}


def test_each_go_at_a_line_can_be_clicked(window, session):
    for go in range(3):
        click(window, wanted := reading(session.scene, "A004", 1, go))
        assert session.reading is wanted
        assert window.workspace.player.engine.auditioning


def test_shift_selects_lines_to_hold(window, session):
    click(window, reading(session.scene, "A003", 1))
    press("Down", SHIFT)
    press("Down", SHIFT)
    press("H")
    assert takes_in(session)[1:] == ["A003"] * 3


def test_one_key_visits_every_doubtful_reading(window, session):
    visited = []
    for _ in range(5):
        press("D")
        visited.append(session.reading)
    assert visited == [each for each in session.scene.readings if each.doubts]


def test_an_audition_moves_the_selection_along_the_row(qtbot, window, session):
    press("A")
    player = window.workspace.player
    player.shuttle("K")
    player.seek(player.engine.programme.length - 1)
    assert session.reading is reading(session.scene, "A003", 0)


def test_lines_are_fixed_moved_and_omitted_by_key(qtbot, window, session):
    answer("Did you sell <b>it</b>?", "theo")
    press("F2")
    settle(qtbot, window)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    press("Down", CTRL)
    assert (session.row, session.edit.lines[1].line.speaker) == (1, "THEO")
    tip = window.workspace.grid.script.model().index(1, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;b&gt;it" in tip
    for left in (3, 4):
        press("O")
        settle(qtbot, window)
        assert len(session.edit.lines) == left


def test_a_slider_keeps_the_arrows_but_leaves_space_to_the_player(window, session):
    window.workspace.reveal("Idioms")
    dial = window.workspace.builder.stack.row("speaker-visible").weight
    before = dial.number.value()
    dial.slider.setFocus()
    press("Right")
    assert dial.number.value() > before
    assert window.workspace.player.engine.frame == 0
    dial.number.setFocus()
    press("Space")
    assert window.workspace.player.engine.speed == 1


def test_a_slider_is_saved_once_it_is_let_go(qtbot, window, session):
    window.workspace.reveal("Idioms")
    drag(window.workspace.builder.stack.row("start-wide").weight.slider, 40, 0)
    assert session.working.versions.current().style.idioms[0].weight == 0


def test_a_label_of_ones_own_drives_an_idiom(qtbot, window, session):
    drag_in(window, "Prefer label")
    assert "Labels pane" in window.banner.text.text()
    CorrectionsModel(session).correct(Correction(Anchor.of(reading(session.scene, "A001", 3)), labels={"tears": 1}))
    settle(qtbot, window)
    drag_in(window, "Prefer label")
    drag(window.workspace.builder.stack.row("prefer-label").weight.slider, 100)
    assert takes_in(session)[3] == "A001"
    qtbot.mouseClick(window.workspace.builder.stack.row("prefer-label").remove, LEFT)
    assert takes_in(session)[3] != "A001"


def test_the_inspectors_follow_the_cut(qtbot, window, session):
    workspace = window.workspace
    qtbot.waitUntil(lambda: workspace.line.reason.text().startswith("Line 1: A001"))
    assert workspace.line.rivals.topLevelItemCount() == 4
    press("8", CTRL)
    qtbot.waitUntil(lambda: workspace.matrix.scores.columnCount() == 4)


def test_a_style_for_another_cast_says_so_and_changes_nothing(window, session, tmp_path):
    cut = session.cut
    (tmp_path / "hers.toml").write_text('version = 1\n[idioms]\nemphasize-character = {who = "IRIS"}\n')
    drop_files(window, tmp_path / "hers.toml")
    assert "IRIS" in window.banner.text.text()
    assert session.cut is cut


def test_every_command_copes_with_no_scene_and_with_no_cut(qtbot, open_window):
    scene = small_shoot().scene()
    for window in (open_window(), open_window(replace(scene, readings=()))):
        for text, action in window.commands.items():
            if not text.endswith("…") and "Resolve" not in text and text not in ("Quit", "New scene"):
                action.trigger()
                window.repaint()
        settle(qtbot, window)
        assert not window.send.isEnabled()


def test_the_compact_layout_is_narrow_on_top_and_remembered(qtbot, open_window, window):
    press("F9")
    assert window.width() == COMPACT_WIDTH
    assert window.windowFlags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.frameGeometry().right() >= window.screen().availableGeometry().right()
    window.workspace.docks["Cast"].close()
    window.close()
    again = open_window(small_shoot().scene())
    assert (again.width(), again.workspace.docks["Cast"].isHidden()) == (COMPACT_WIDTH, True)
    again.toggle_compact()
    assert again.workspace.grid.takes.isVisible()
    assert not again.workspace.docks["Cast"].isHidden()


@pytest.mark.parametrize(("left", "after"), [(1470, 1440), (2000, 2000), (2950, 2970), (3000, 2970)])
def test_it_snaps_to_the_sides_of_its_own_screen(left, after):
    assert snapped(QRect(left, 0, 390, 900), QRect(1440, 0, 1920, 1080)) == after


def test_only_the_readings_in_view_are_drawn(open_window, monkeypatch):
    window, asked = open_window(random_scene(lines=60, takes=30)), set()
    monkeypatch.setattr(window.workspace.stills, "still", lambda each: asked.add(each.id))
    window.repaint()
    QApplication.processEvents()
    assert 20 < len(asked) < 150


def test_return_accepts_a_line_and_typing_goes_at_its_end(qtbot, window):
    dialog = TextDialog(window, "Fix this line", "", "Sell it", ["RAY"])
    dialog.show()
    qtbot.keyClicks(dialog.text, " now")
    qtbot.keyClick(dialog.text, Qt.Key.Key_Return)
    assert (dialog.result(), dialog.text.toPlainText()) == (1, "Sell it now")
    script = TextDialog(window, "Paste the script", "", "RAY")
    qtbot.keyClick(script.text, Qt.Key.Key_Return)
    assert (script.result(), script.text.toPlainText()) == (0, "RAY\n")


def test_the_selected_line_stays_in_view(qtbot, open_window):
    window = open_window(random_scene(lines=40, takes=3))
    script, matrix = window.workspace.grid.script, window.workspace.matrix.table

    def shows(view, row, column):
        return view.viewport().rect().contains(view.visualRect(view.model().index(row, column)).center())

    window.workspace.reveal("Matrix")
    window.workspace.go_to_row(30)
    qtbot.waitUntil(lambda: matrix.model().headerData(30, Qt.Orientation.Horizontal) == "[31]")
    assert shows(matrix, 0, 30)
    window.toggle_compact()
    for _ in range(5):
        QApplication.processEvents()
    qtbot.waitUntil(lambda: shows(script, 30, 0), timeout=10_000)
    window.workspace.go_to_row(39)
    assert shows(script, 39, 0)
    window.toggle_compact()
    takes = window.workspace.grid.takes
    qtbot.waitUntil(lambda: shows(script, 39, 0) and takes.rowViewportPosition(39) == script.rowViewportPosition(39))


def test_exports_start_at_home_and_then_where_the_last_went(window, monkeypatch, tmp_path):
    started = []

    def choose(dialog):
        started.append(Path(dialog.directory().path()))
        dialog.selectFile(str(tmp_path / "cut.otio"))
        return True

    monkeypatch.setattr(QFileDialog, "exec", choose)
    monkeypatch.setattr(window.panel_model.transfers, "export", lambda path, **options: None)
    monkeypatch.setattr(window.commands.export_dialog, "exec", lambda: True)
    for _ in range(2):
        window.commands["Export…"].trigger()
    assert started[0] in (user_documents_path(), Path.home())
    assert started[1] == tmp_path


@pytest.mark.parametrize(
    ("paths", "name"),
    [("a/1 b/2", "1 and 2"), ("a/1 a/2 a/3", "3 items from a"), ("a/1 a/2 b/3", "3 items from a and elsewhere")],
)
def test_the_takes_are_named_for_where_they_are(paths, name):
    assert takes_name(Sources(None, tuple(map(Path, paths.split())))) == name
