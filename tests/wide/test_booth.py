import time

import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication, QPushButton

import linecut
from command_line import linecut_json
from linecut.wide.decisions import wide_decisions
from linecut_app.booth.window import BoothWindow
from linecut_app.panel.application import application
from linecut_app.panel.player.engine import Engine
from linecut_app.panel.player.widget import Player
from playback import HandSink


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.01)


@pytest.fixture(scope="module")
def app():
    return QApplication.instance() or application()


@pytest.fixture
def opened(app, talk, talk_project):
    linecut_json("direct", talk.video, "--project", talk_project, "--size", "320x180")
    project, windows = linecut.Project(talk_project), []

    def open_window():
        windows.append(
            BoothWindow(project, wide_decisions(project).setups[0], player=Player(engine=Engine(HandSink())))
        )
        windows[-1].show()
        until(lambda: windows[-1].monitors.view)
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()


def test_names_weights_and_pins_change_the_cut_and_are_there_next_time(opened, tmp_path, monkeypatch):
    window = opened()
    window.people.table.topLevelItem(0).setText(1, "Ray")
    until(lambda: window.monitors.view.director.stage.people[0].name == "Ray")
    view = window.monitors.view
    ray = next(at for at, rush in enumerate(view.director.rushes) if rush.people == (0,))
    window.player.seek(16 * 4 + 8)
    QTest.mouseClick(window.monitors, Qt.MouseButton.LeftButton, pos=QPoint(*view.corners[ray]) + QPoint(9, 9))
    until(lambda: window.state.pins)
    assert window.state.direction.shot_at(16 * 4 + 8).rush.people == (0,)
    assert window.player.engine.programme.edit is window.state.direction.edit
    shots = len(window.state.direction.shots)
    window.weights.numbers["transition"].setValue(900)
    until(lambda: len(window.state.direction.shots) < shots)
    monkeypatch.setattr("linecut_app.booth.window.ask_output", lambda *_: tmp_path / "cut.otio")
    next(each for each in window.findChildren(QPushButton) if each.text() == "Export…").click()
    until(lambda: "Wrote" in window.status.text())
    assert len(linecut.read_timeline(tmp_path / "cut.otio").picture) == len(window.state.direction.shots)

    again = opened()
    assert again.weights.numbers["transition"].value() == 900 and "Ray close" in again.pins.list.item(0).text()
    again.pins.list.setCurrentRow(0)
    again.pins.unpin()
    until(lambda: not again.state.pins)


def test_people_are_ignored_merged_and_parted_and_a_bad_name_is_taken_back(opened):
    window = opened()
    table = window.people.table
    table.topLevelItem(2).setCheckState(0, Qt.CheckState.Unchecked)
    until(lambda: window.state.director.stage.cast == [0, 1])
    table.topLevelItem(0).setText(1, "Person 2")
    until(lambda: "Two people" in window.status.text())
    assert table.topLevelItem(0).text(1) == "Person 1"
    for row in (0, 1):
        table.topLevelItem(row).setSelected(True)
    window.people.merge()
    until(lambda: table.topLevelItemCount() == 2)
    window.booth.unmerge()
    until(lambda: table.topLevelItemCount() == 3)
