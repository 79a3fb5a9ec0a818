"""Starting Qt."""

import gc
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

import qtpy
from qtpy.QtCore import Qt, QTimer
from qtpy.QtWidgets import QApplication, QWidget

from linecut.errors import LinecutError
from linecut.project import Project
from linecut.util.plugins import load_plugin_folder
from linecut_app.panel.models.background import error_message
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.panel_model import PanelModel
from linecut_app.panel.theme import apply_theme
from linecut_app.panel.window import Window
from linecut_app.setup import windows
from linecut_app.signals import die_on_signals

if TYPE_CHECKING:
    from linecut.project.directing import Setup
    from linecut.util.chat import Endpoint


def application() -> QApplication:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        raise LinecutError("The panel needs a screen, and DISPLAY is not set. The other commands work without one.")
    if sys.platform == "win32":
        windows.find_qt_plugins()
    if qtpy.QT5:
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_EnableHighDpiScaling)
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_UseHighDpiPixmaps)
        QApplication.setHighDpiScaleFactorRoundingPolicy(Qt.HighDpiScaleFactorRoundingPolicy.PassThrough)
    app = QApplication(["linecut"])
    apply_theme(app)
    # Drawing gives up Python's lock at every call into Qt, and must get it back quickly from a busy worker thread.
    sys.setswitchinterval(0.0002)
    return app


def collect_garbage_when_idle(window: Window) -> None:
    """Run Python's garbage collector only on the window's thread, while no job is pending.

    Left alone, it walks every word of the scene, which stalls the window, and it may destroy Qt's objects on any
    thread. Each scene holds no cycle, so it is frozen out of collection.
    """
    gc.disable()
    gc.freeze()
    window.panel_model.session.subscribe(Change.SCENE, gc.freeze)
    timer = QTimer(window)
    timer.timeout.connect(lambda: window.isHidden() or window.panel_model.runner.pending or gc.collect())
    timer.start(2000)


def run(project: Project, begin: Callable[[PanelModel], object]) -> int:
    return _run(project, lambda window: begin(window.panel_model))


def run_directing(project: Project, setup: "Setup", endpoint: "Endpoint | None" = None) -> int:
    """Open the panel on the directing page."""
    return _run(project, lambda window: window.direct(setup, endpoint))


def open_window(project: Project, begin: Callable[[Window], object], settings: Path | None = None) -> Window:
    """Make the window, and `begin` its work. Whenever it is waiting for takes, analysis stands ready."""
    window = Window(project, settings)
    session, analysis = window.panel_model.session, window.panel_model.analysis
    collect_garbage_when_idle(window)
    session.attempt(begin, window)
    if problems := load_plugin_folder():
        session.show_error(" ".join(problems))

    def get_ready() -> None:
        if not (analysis.sources or window.directing):
            analysis.get_ready()

    session.subscribe(Change.PROGRESS, get_ready)
    get_ready()
    return window


def _run(project: Project, begin: Callable[[Window], object]) -> int:
    app, window = application(), open_window(project, begin)
    return run_window(app, window, window.show_error)


def run_window(app: QApplication, window: QWidget, show_error: Callable[[str], object]) -> int:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(kind, error, trace)
        show_error(error_message(error))

    sys.excepthook = report  # without which PyQt5 aborts
    die_on_signals()
    window.show()
    return app.exec()
