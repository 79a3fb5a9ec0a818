"""From dropped files to a timeline in the host, on the demo's real takes."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
import qtpy
from click.testing import CliRunner
from qtpy.QtGui import QColor
from qtpy.QtWidgets import QFileDialog, QMessageBox

import linecut
from handling import CTRL, LEFT, answer, click, drag, drag_in, drop_files, press
from linecut.project import Sources
from linecut_app.cli import main
from linecut_app.demo.plan import CAST
from linecut_app.panel.builder.pane import IdiomsPane
from linecut_app.panel.models.corrections import CorrectionsModel
from linecut_app.panel.models.gestures import Gestures
from linecut_app.panel.models.versions import VersionsModel
from panels import PlainPanelModel, takes_in
from playback import wait_for
from resolve_stand_in import StandIn

SLOW = 300_000


def settle(qtbot, window):
    qtbot.waitUntil(lambda: window.panel_model.idle, timeout=SLOW)
    assert not window.panel_model.analysis.problem
    assert not window.panel_model.session.notice_is_error, window.panel_model.session.notice


def forget_pictures(project):
    """So that there is real work to watch."""
    for name in ("scan", "analysed"):
        shutil.rmtree(project / "cache" / name)


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def facts(events):
    return [(e.track, e.media.path, e.source_in, e.record_in, e.length, e.enabled) for e in events]


def test_a_face_is_split_off_and_named_in_the_cast_view(qtbot, open_window, demo, project):
    def rows():
        settle(qtbot, window)
        cast.catch_up()
        return [(row.title.text(), len({file.name for _, file in row.strip.faces})) for row in cast.rows]

    window = open_window(folder=project)
    cast, stills = window.workspace.cast, window.workspace.stills
    drop_files(window, demo.script, demo.folder / "takes")
    settle(qtbot, window)
    press("9", CTRL)
    assert (rows(), window.doubt.isVisible()) == ([("NORA", 3), ("SAM", 3)], False)
    for row, actor in zip(cast.rows, CAST, strict=True):
        for face, file in row.strip.faces[:2]:
            qtbot.waitUntil(lambda face=face, file=file: stills.portrait(face.appearance, file) is not None)
            image = stills.portrait(face.appearance, file)
            cheek = image.pixelColor(image.width() // 2 + 12 * actor.facing, image.height() // 2)
            assert cheek.getRgb() == pytest.approx(QColor(actor.skin).getRgb(), abs=35)

    cast.rows[0].strip.setFocus()
    press("End")
    press("Delete")
    assert (rows(), window.doubt.text()) == ([("NORA", 2), ("SAM", 3), ("No name", 1)], "1 face to name")
    qtbot.mouseClick(cast.rows[2].buttons["SAM"], LEFT)
    assert rows()[:2] == [("NORA", 2), ("SAM", 4)]
    people = json.loads(run("analyze", demo.script, demo.folder / "takes", "--project", project, "--json"))["people"]
    takes = {each["character"]: len({face["take"] for face in each["faces"]}) for each in people}
    assert (takes["NORA"], takes["SAM"]) == (2, 4)
    for _ in range(2):
        press("Z", CTRL)
    assert (rows(), window.panel_model.session.decisions.names) == ([("NORA", 3), ("SAM", 3)], ())


def test_a_whole_job(qtbot, open_window, demo, project, monkeypatch):
    window = open_window(folder=project)
    session, workspace = window.panel_model.session, window.workspace
    drop_files(window, demo.folder / "takes")
    assert "add the script" in window.welcome.advice.text()
    drop_files(window, demo.script)
    assert window.welcome.isVisible()
    settle(qtbot, window)
    assert (len(session.lined_script.columns), session.edit.missing) == (len(demo.takes), ())
    qtbot.waitUntil(lambda: workspace.stills.still(session.chosen[0]) is not None, timeout=SLOW)
    assert workspace.stills.still(session.chosen[0]).width() > 100

    drag_in(window, "Intensify emotion")
    before = takes_in(session)
    drag(workspace.builder.stack.row("intensify-emotion").weight.slider, 20, 0, -35)
    assert session.style.idioms[0].weight < 0
    drag(workspace.builder.stack.row("start-wide").weight.slider, -35)
    assert takes_in(session) != before

    pinned = next(each for each in session.lined_script.readings(2) if each is not session.chosen[2] and each.complete)
    click(window, pinned)
    press("P")
    assert session.chosen[2] is pinned
    press("E")
    sizes = workspace.labels.timeline.editor.shot_size
    qtbot.waitUntil(lambda: sizes.currentIndex() == pinned.view.size - 1)
    for size in (pinned.view.size + 1, pinned.view.size + 2):
        sizes.setFocus()
        press("Down")
        settle(qtbot, window)
        qtbot.waitUntil(lambda size=size: session.chosen[2].view.size == min(size, 7))
    press("Z", CTRL)
    settle(qtbot, window)
    assert session.chosen[2].view.size == pinned.view.size + 1

    press("1", CTRL)
    press("Home")
    for _ in range(3):
        press("L")
    qtbot.waitUntil(lambda: session.row >= 1, timeout=SLOW)
    press("K")

    with StandIn().running(monkeypatch) as host:
        host.open_bin("Scene 1").add_files(sorted((demo.folder / "takes").iterdir()))
        qtbot.mouseClick(window.send, LEFT)
        settle(qtbot, window)
    assert host.project.timelines[-1].events("video") == facts(session.edit.picture)
    assert "open in Resolve" in window.banner.text.text()

    edit, style = session.edit, session.style
    window.close()
    again = open_window(folder=project)
    again.panel_model.reopen()
    settle(qtbot, again)
    reopened = again.panel_model.session
    assert (reopened.edit.picture, reopened.edit.sound, reopened.style) == (edit.picture, edit.sound, style)
    assert ["Resolve" in f"{each.name} {each.note}" for each in VersionsModel(reopened).listed()] == [True]


def test_arriving_from_resolve_asks_for_the_script_only_once(qtbot, open_window, demo, project, monkeypatch):
    with StandIn().running(monkeypatch) as host:
        host.open_bin("Scene 1").add_files(sorted((demo.folder / "takes").iterdir()))
        for first in (True, False):
            window = open_window(folder=project)
            window.panel_model.transfers.fetch_from_resolve()
            settle(qtbot, window)
            assert window.welcome.isVisible() == first
            if first:
                answer(demo.script.read_text())
                window.commands["Paste the script…"].trigger()
                settle(qtbot, window)
            assert window.panel_model.session.edit.format.rate == host.project.rate
            window.close()


def test_a_bin_from_premiere_gets_its_reply(demo, project, tmp_path):
    clips = [{"id": path.stem, "name": path.name, "path": str(path)} for path in (demo.folder / "takes").iterdir()]
    (request := tmp_path / "request.json").write_text(json.dumps({"version": 1, "id": "seven", "clips": clips}))
    panel_model = PlainPanelModel(project)
    panel_model.transfers.fetch_from_premiere(request)
    panel_model.settle()
    panel_model.new_job.add([demo.script])
    panel_model.settle()
    panel_model.transfers.send(panel_model.new_job.sources.host)
    panel_model.settle()
    reply = json.loads((tmp_path / "reply.json").read_text())
    assert reply["request"] == "seven"
    assert facts(linecut.read_timeline(Path(reply["timeline"])).picture) == facts(panel_model.session.edit.picture)


def test_the_command_line_honours_the_panel(demo, project, tmp_path):
    panel_model = PlainPanelModel(project)
    panel_model.new_job.add([demo.script, demo.folder / "takes"])
    panel_model.settle()
    session, ids = panel_model.session, [line.id for line in panel_model.session.scene.lines]
    CorrectionsModel(session).fix_line(ids[2], "NORA", "Tell me, now!")
    panel_model.settle()
    for note in ("drop line 2", "swap lines 6 and 7"):
        panel_model.note_taker.give(note)
    panel_model.settle()
    cut = json.loads(run("note", demo.script, demo.folder / "takes", "--project", project, "--json"))
    assert [line["seen"] for line in cut["lines"]] == [placed.seen.id for placed in session.edit.lines]
    assert len(cut["lines"]) == len(ids) - 1

    session.set_style("Style", linecut.load_style("paper"))
    Gestures(session).use(session.lined_script.readings(0)[-1])
    VersionsModel(session).save("Swapped")
    assert "Swapped" in run("saved", "--project", project)
    run("saved", "Swapped", "--project", project, "-o", tmp_path / "cut.otio")
    panel_model.transfers.export(tmp_path / "panel.otio")
    panel_model.settle()
    for name in ("cut.otio", "panel.otio"):
        assert facts(linecut.read_timeline(tmp_path / name).picture) == facts(session.edit.picture)


def test_an_editors_file_is_replaced_only_on_a_yes(qtbot, open_window, demo, project, tmp_path, monkeypatch):
    window = open_window(folder=project)
    drop_files(window, demo.script, demo.folder / "takes")
    settle(qtbot, window)
    cut, style = tmp_path / "cut.otio", tmp_path / "mine.toml"
    monkeypatch.setattr("linecut_app.panel.dialogs.ask_output", lambda *_: cut)
    monkeypatch.setattr(window.commands.export_dialog, "exec", lambda: True)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **options: (str(tmp_path / "mine"), ""))
    export = next(action for text, action in window.commands.items() if text.startswith("Export"))
    for path, write in ((cut, export.trigger), (style, window.findChild(IdiomsPane).save_file)):
        path.write_text("mine")
        answers = [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No]
        monkeypatch.setattr(QMessageBox, "exec", lambda box, answers=answers: answers.pop())
        for kept in (True, False, False):  # the third time it is linecut's own, and nothing is asked
            write()
            settle(qtbot, window)
            assert (path.read_text() == "mine") == kept
        assert not answers and not window.panel_model.session.notice_is_error


def test_a_bad_script_says_what_to_do_next(qtbot, open_window, demo, project, tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk.\n")
    window = open_window(folder=project)
    drop_files(window, tmp_path / "notes.txt", demo.folder / "takes")
    qtbot.waitUntil(lambda: window.panel_model.idle, timeout=SLOW)
    assert "notes.txt has no dialogue" in window.banner.text.text()
    assert "notes.txt has no dialogue" in window.welcome.advice.text()
    assert "another script" in window.welcome.advice.text()
    drop_files(window, demo.script)
    settle(qtbot, window)
    drop_files(window, tmp_path / "notes.txt")
    qtbot.waitUntil(lambda: window.panel_model.idle, timeout=SLOW)
    assert "The scene stays as it was" in window.banner.text.text()
    assert window.panel_model.project.recent_jobs()[0].script == demo.script


def test_takes_appear_as_they_finish_and_a_killed_worker_loses_none(demo, project, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    forget_pictures(project)
    panel_model = PlainPanelModel(project)
    panel_model.analysis.get_ready()
    panel_model.new_job.add([demo.script, demo.folder / "takes"])
    panel_model.settle(
        until=lambda: (panel_model.session.edit and panel_model.session.scene.people) or panel_model.idle
    )
    worker = psutil.Process(panel_model.analysis.child.process.pid)
    for process in (worker, *worker.children(recursive=True)):
        process.kill()
    assert 0 < len(panel_model.session.scene.takes) < len(demo.takes)
    assert 0 < panel_model.analysis.fraction < 1
    assert panel_model.session.scene.provisional.total == len(demo.takes)
    early = {take.id for take in panel_model.session.scene.takes}
    panel_model.session.select_reading(pinned := next(filter(None, panel_model.session.chosen[::-1])))
    Gestures(panel_model.session).toggle_lock()
    panel_model.settle()
    assert "stopped unexpectedly" in panel_model.analysis.problem

    finished = {path: path.stat().st_mtime_ns for path in (project / "cache" / "scan").glob("[!.]*")}
    panel_model.analysis.restart()
    panel_model.settle()
    assert len(panel_model.session.scene.takes) == len(demo.takes)
    assert finished and {path: path.stat().st_mtime_ns for path in finished} == finished
    assert panel_model.session.chosen[pinned.line].id == pinned.id
    assert not any("Provisional" in note for note in panel_model.notes())
    assert {each.take.id for each in panel_model.session.chosen} - early


# The real command, which corrects a reading as soon as there is one, says so, and waits to be killed.
_EDITOR = """
    import sys
    from linecut.anchors import Anchor
    from linecut.project.records import Correction
    from linecut_app.panel.models.corrections import CorrectionsModel
    from linecut_app.panel.models.panel_model import PanelModel
    from linecut_app.panel.models.observable import Change

    def reopen(panel_model, plainly=PanelModel.reopen):
        def correct():
            if panel_model.session.edit and not panel_model.session.decisions.corrections:
                first = Anchor.of(panel_model.session.scene.readings[0])
                CorrectionsModel(panel_model.session).correct(Correction(first, labels={"tears": 1}))
                print(sorted({"cv2", "mediapipe", "PyQt5", "PySide6"} & sys.modules.keys()), flush=True)

        panel_model.session.subscribe(Change.SCENE, correct)
        plainly(panel_model)

    PanelModel.reopen = reopen
"""


@pytest.mark.parametrize("binding", ["PyQt5", "PySide6"])
def test_a_killed_panel_loses_nothing_and_leaves_nothing_running(demo, project, tmp_path, binding):
    if not importlib.util.find_spec(binding):
        pytest.skip(f"{binding} has no wheel for this machine")
    forget_pictures(project)
    linecut.Project(project).add_recent_job(Sources(demo.script, (demo.folder / "takes",)))
    (plugin := tmp_path / "editor.py").write_text(textwrap.dedent(_EDITOR))
    command = [sys.executable, "-m", "linecut_app", "panel", str(project), "--plugin", str(plugin)]
    settings = {"QT_API": binding.lower(), "XDG_CONFIG_HOME": str(tmp_path), "LOKY_MAX_CPU_COUNT": "1"}
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as panel:
        (watchdog := threading.Timer(SLOW / 1000, panel.kill)).start()
        loaded = panel.stdout.readline()
        children = psutil.Process(panel.pid).children(recursive=True)
        panel.kill()
        watchdog.cancel()
    assert loaded.strip() == str([binding])
    assert len(children) >= 2
    assert wait_for(lambda: not any(map(is_alive, children)), 30)

    panel_model = PlainPanelModel(project)
    panel_model.reopen()
    panel_model.settle(until=lambda: panel_model.session.state)
    assert [each.labels for each in panel_model.session.scene.readings if each.labels] == [{"tears": 1}]
    panel_model.close()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_widgets_work_with_the_other_binding_too():
    other = "PyQt5" if qtpy.PYSIDE6 else "PySide6"
    if not importlib.util.find_spec(other):
        pytest.skip(f"{other} has no wheel for this machine")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        Path(__file__).with_name("test_widgets.py"),
    ]
    settings = dict.fromkeys(("QT_API", "PYTEST_QT_API"), other.lower())
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_scene_is_suggested_and_the_editors_own_is_remembered(demo, project, tmp_path):
    """The demo's script, parted in two, among scenes that were not shot."""
    text = demo.script.read_text().replace("\nNORA\n(close", "\nEXT. PIER - DAWN\n\nNORA\n(close")
    (script := tmp_path / "film.fountain").write_text(f"{text}\n\nINT. BOAT - DAY\n\nTHEO\nWho packed the anchor?\n")
    panel_model = PlainPanelModel(project)
    panel_model.new_job.add([script, demo.folder / "takes"])
    panel_model.settle()
    assert [scene.heading for scene in panel_model.analysis.scenes] == ["INT. KITCHEN - EVENING", "EXT. PIER - DAWN"]
    assert panel_model.session.scene.heading == panel_model.project.recent_jobs()[0].scene == "INT. KITCHEN - EVENING"
    VersionsModel(panel_model.session).save("Of the kitchen")
    panel_model.analysis.set_sources(replace(panel_model.new_job.sources, scene="EXT. PIER - DAWN"))
    panel_model.settle()
    assert (VersionsModel(panel_model.session).listed(), panel_model.session.history.done) == ([], [])

    again = PlainPanelModel(project)
    again.reopen()
    again.settle(until=lambda: again.session.state)
    assert again.session.scene.heading == "EXT. PIER - DAWN"
    again.close()
