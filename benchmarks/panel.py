"""Times the panel in a real window. benchmarks/playback.py times its player.

    xvfb-run -s "-screen 0 1440x900x24" python benchmarks/panel.py

The two sizes are synthetic scenes with no media, drawn with one stand-in thumbnail. Takes arrive in them as the
analysis process hands them over. Notes, the slider and stalls are timed in the CPU time of the window's thread, and
the rest by the wall clock. benchmarks/first_cut.py times a real analysis.
"""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from qtpy.QtCore import QEventLoop, Qt, QTimer
from qtpy.QtGui import QImage
from qtpy.QtWidgets import QApplication

from linecut.analysis.scene_cache import packed
from linecut.anchors import Anchor
from linecut.project import Project, Sources
from linecut.project.records import Correction
from linecut.scene import TakesIn
from linecut_app.panel.application import application, collect_garbage_when_idle
from linecut_app.panel.models.analysis import snapshot
from linecut_app.panel.models.corrections import CorrectionsModel
from linecut_app.panel.window import Window

SIZES = ((27, 15), (200, 60))
SOURCES = Sources(None, (Path("/footage"),))


def run_until(condition: Callable[[], object], clock: Callable[[], float] = time.thread_time) -> float:
    """Returns the longest that the window went without answering, in milliseconds."""
    loop, timer, beats = QEventLoop(), QTimer(), [clock()]

    def beat() -> None:
        beats.append(clock())
        if condition():
            loop.quit()

    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start(4)
    loop.exec()
    return 1000 * max(later - earlier for earlier, later in pairwise(beats))


def rest(seconds: float) -> float:
    end = time.perf_counter() + seconds
    return run_until(lambda: time.perf_counter() > end)


@contextmanager
def window_on(folder: Path) -> Iterator[Window]:
    window = Window(Project(folder), settings=folder / "panel.ini")
    collect_garbage_when_idle(window)
    image = QImage(224, 126, QImage.Format.Format_RGB32)
    image.fill(0x806040)
    window.workspace.stills.still = lambda reading: image
    window.workspace.player.problem.disconnect()
    window.show()
    yield window
    window.close()


def open_and_tell(folder: Path) -> None:
    with window_on(folder) as window:
        window.panel_model.reopen()
        run_until(lambda: window.panel_model.session.edit)
        window.repaint()
        print(flush=True)


def opening(folder: Path) -> float:
    """From starting Python to the first cut on screen."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, "--open", folder], stdout=subprocess.PIPE) as panel:
        if not panel.stdout.readline():
            raise SystemExit("The panel did not open.")
        return 1000 * (time.perf_counter() - began)


def time_notes(window: Window, insert: str) -> dict[str, float]:
    """Type each kind of note at five places, and count the CPU time from Return until the window has been redrawn.

    The window's thread is counted alone. Saving goes on meanwhile on another, and is counted with it in the last row.
    """
    session, spent, saved = window.panel_model.session, defaultdict(list), []
    count, refused = len(session.scene.lines), 0
    for number in range(3, count - 4, (count - 7) // 4):
        line = session.scene.lines[number - 1]
        take = next(
            each.take.name
            for each in session.lined_script.readings(number - 1)
            if each.complete and not session.in_cut(each)
        )
        long = next(each for each in (*session.scene.lines[number:], *session.scene.lines) if len(each.words) > 7)
        notes = {
            "drop": f"drop line {number}",
            "use": f"line {number} from {take}",
            "sound": f"sound of line {number} from {take}",
            "swap": f"swap lines {number} and {number + 1}",
            "stay": f"stay on {line.speaker} for lines {number}-{number + 2}",
            "start": "start on the close-up",
            "lift": f'lift "{" ".join(long.words[-3:])}" from line {long.number}',
            "overlap": f"overlap line {number} by 0.2 s",
            "hold": f"hold 0.5 s longer after line {number}",
            "under": f"under {session.cut.seconds * 0.97:.0f} s",
            "closer": f"closer on {line.speaker} from line {number}",
            "cut to": f'cut to {insert} on "{" ".join(long.words[:3])}" in line {long.number} for 2 s',
        }
        window.workspace.go_to_row(number - 1)
        for kind, note in notes.items():
            cut = session.cut
            window.note.setText(note)
            rest(0.4)
            began, all_began = time.thread_time(), time.process_time()
            window.note.returnPressed.emit()
            QApplication.processEvents()
            drawn = time.thread_time() - began
            run_until(lambda: window.panel_model.idle)
            if session.cut is cut:
                refused += 1
                continue
            spent[kind].append(1000 * drawn)
            saved.append(1000 * (time.process_time() - all_began))
            session.undo()
    every = [each for own in spent.values() for each in own]
    print(f"{len(every)} notes were taken, and {refused} refused or changed nothing")
    times = {f"note: {kind}, median": median(own) for kind, own in spent.items()}
    return times | {
        "any note, median": median(every),
        "any note, worst": max(every),
        "with saving, median": median(saved),
    }


def measure(folder: Path, lines: int, takes: int) -> dict[str, float]:
    from scenes import Shoot, people_in, random_scene

    scene = random_scene(1, lines=lines, takes=takes, cast=3 if takes > 20 else 2, mishaps=True, recorder=2.0)
    scene = replace(scene, takes=(*scene.takes, insert := Shoot([]).cutaway()))
    stages = []
    for count in (takes // 5, takes // 2, takes):
        own = {take.id for take in scene.takes[:count]}
        readings = tuple(each for each in scene.readings if each.take.id in own)
        early = replace(scene, takes=(*scene.takes[:count], insert), readings=readings, people=people_in(readings))
        stages.append(packed([replace(early, provisional=TakesIn(count, takes) if count < takes else None)]))
    del scene, early, readings

    with window_on(folder) as window:
        panel_model, session, stalls, moves = window.panel_model, window.panel_model.session, [], []
        panel_model.analysis.set_sources(SOURCES)
        rest(0.5)
        for stage in stages:
            snapshot(panel_model.project, SOURCES).save(stage)
            state = session.state
            panel_model.analysis.load()
            stalls += [run_until(lambda state=state: session.state is not state), rest(0.5)]

        notes = time_notes(window, insert.name)
        slider = window.workspace.style_pane.dials["Size"]
        for position in range(0, 50, 2):
            began = time.thread_time()
            slider.setValue(position)
            QApplication.processEvents()
            moves.append(1000 * (time.thread_time() - began))
        explained = rest(1)

        def timed(action: Callable[[], object]) -> float:
            began = time.perf_counter()
            action()
            run_until(lambda: not session.rebuilding)
            return 1000 * (time.perf_counter() - began)

        other = session.lined_script.readings(0)[-1]
        times = notes | {
            "slider to redrawn cut, median": median(moves),
            "slider to redrawn cut, worst": max(moves),
            "stall as the slider rests": explained,
            "longest stall while takes arrive": max(stalls),
            "a correction, saved and shown": timed(
                lambda: CorrectionsModel(session).correct(Correction(Anchor.of(other), size=4))
            ),
        }
    return times | {"opening the analysed project": median(opening(folder) for _ in range(3))}


def report(title: str, times: dict[str, float]) -> None:
    print(title)
    for name, spent in times.items():
        print(f"  {name:36}{spent:8.0f} ms", flush=True)


if __name__ == "__main__":
    app = application()
    if sys.argv[1:2] == ["--open"]:
        open_and_tell(Path(sys.argv[2]))
        sys.exit()
    print("Goals: 50 ms for a note, a slider or a stall, 2000 ms for opening")
    with TemporaryDirectory() as scratch:
        for lines, takes in SIZES:
            report(f"{lines} lines x {takes} takes", measure(Path(scratch, str(lines)), lines, takes))
