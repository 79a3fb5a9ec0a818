"""The panel's window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from qtpy.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QMoveEvent, QShowEvent
from qtpy.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QMainWindow,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from linecut.errors import LinecutError
from linecut.project import Project
from linecut.timelines.reading import READERS
from linecut.util.folders import config_folder
from linecut_app.panel.commands import Commands
from linecut_app.panel.controls import across, button, counted, delayed, down, label, silently
from linecut_app.panel.cut_menus import line_menu
from linecut_app.panel.layouts import Layouts
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.panel_model import PanelModel
from linecut_app.panel.models.transfers import HOSTS
from linecut_app.panel.note_field import NoteField
from linecut_app.panel.status import Banner, Progress, ProvisionalBadge
from linecut_app.panel.welcome import Welcome
from linecut_app.panel.workspace import Workspace
from linecut_app.terminal import shortened

if TYPE_CHECKING:
    from linecut.project.directing import Setup
    from linecut.util.chat import Endpoint
    from linecut_app.panel.directing.page import DirectingPage

SETTLE_MS = 700  # after which a slider at rest, or typing, is saved and is one step to undo
CHECK_MS = 250  # after which a cut at rest is checked
_READING_TOOLS = ("Use", "Stay", "Closer", "Wider", None, "Lift", "Drop", None, "Lock", "Re-cut", None, "Audition")
_COMPACT_TOOLS = ("Use", "Closer", "Wider", "Lift", "Drop", "Lock")
_LINE_COMMANDS = (
    *("Drop or restore the line", "Swap with the next line", "Tighten", None),
    *("Lock or unlock", "Re-cut the selected lines", "Leave the selected lines to the style", None),
    *("Ban or allow it", "Exclude or include its take", "Correct its labels", "Fix the line…"),
)
_NOTE_WIDTH = 440


class Window(QMainWindow):
    _posted = Signal(object)

    def __init__(self, project: Project, settings: Path | None = None) -> None:
        """`settings` is the file that keeps the layout; by default, the user's own."""
        super().__init__()
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.panel_model = panel_model = PanelModel(project, self._posted.emit)
        self._session = session = panel_model.session
        self.welcome, self.workspace, self.banner = Welcome(panel_model), Workspace(panel_model), Banner(panel_model)
        self.layouts = Layouts(self, self.workspace, settings or config_folder() / "panel.ini")
        self.note = NoteField()
        self.commands = Commands(
            self, panel_model, self.welcome, self.workspace, self.layouts, self.toggle_compact, self.note.take_focus
        )
        self.scenes, self.summary, self.progress = QComboBox(), label(role="quiet"), Progress(panel_model)
        self.send = button("", lambda: self.commands[self.send.text()].trigger(), "As a new timeline (Ctrl+Return)")
        self.send.setProperty("main", True)
        self.doubt = button("", self.workspace.go_to_cast, "Say who is who, in the Cast view (Ctrl+9)")
        self.doubt.setProperty("likely", True)
        self.provisional = ProvisionalBadge(panel_model, self._editor_is_busy)
        self.directing: DirectingPage | None = None
        self._lay_out()
        self.welcome.directing_wanted.connect(partial(session.attempt, self.direct))
        self._settling, self._moving = delayed(self, self._settle, SETTLE_MS), delayed(self, self.layouts.snap, 350)
        self.workspace.grid.menu_wanted.connect(self._show_menu)
        self.note.given.connect(self._give_note)
        self.note.escaped.connect(self.workspace.focus_script)
        self.workspace.player.duration.clicked.connect(self.commands["Fit to a length…"].trigger)
        self._checking = delayed(self, session.check, CHECK_MS)
        session.subscribe(Change.CUT, self._checking.start)
        self.setAcceptDrops(True)
        session.subscribe(Change.SCENE, self._show_scene)
        session.subscribe(Change.SCENE | Change.CUT | Change.PROGRESS, self._show_summary)
        session.subscribe(Change.HISTORY, lambda: session.unsaved and self._settling.start())
        self._show_layout(self.layouts.compact)
        self._show_scene()
        self._show_summary()
        self.workspace.grab()  # styles and fonts load now, and not in a stall when the first takes arrive
        self.centralWidget().layout().invalidate()  # which counted the hidden workspace meanwhile
        self.layouts.place_window()

    def toggle_compact(self) -> None:
        self._show_layout(not self.layouts.compact)
        self.layouts.set_compact(not self.layouts.compact)
        self._show_summary()
        self.workspace.focus_script()

    def direct(self, setup: "Setup", endpoint: "Endpoint | None" = None) -> None:
        """Show the directing page for a wide recording. The scene, if there is one, waits behind it."""
        from linecut_app.panel.directing.page import DirectingPage  # slow to load, and most scenes never need it

        self.leave_directing()
        if self.layouts.compact:
            self.toggle_compact()
        self.workspace.player.shuttle("K")
        self.directing = page = DirectingPage(self.panel_model.project, setup, endpoint)
        page.left.connect(self.leave_directing)
        self.takeCentralWidget()
        self.setCentralWidget(page)
        self.commands.set_aside(True)
        self.setWindowTitle(page.windowTitle())
        page.setFocus()

    def leave_directing(self) -> None:
        page, self.directing = self.directing, None
        if page:
            page.close()
            self.setCentralWidget(self._scene_page)  # which deletes the other
            self._scene_page.show()
            self.commands.set_aside(False)
            self._show_scene()
            self.layouts.place_panes()

    def show_error(self, sentence: str) -> None:
        (self.directing.status.setText if self.directing else self._session.show_error)(sentence)

    def open_paths(self, paths: list[Path]) -> None:
        """Open dropped files: takes, a script, a style, a LUT, or a timeline that becomes a version."""
        extras: dict[str, Callable[[Path], object]] = {
            ".toml": self.workspace.builder.style_model.load,
            ".cube": self.commands.set_lut,
        }
        if self._session.cut:
            extras |= dict.fromkeys(READERS, partial(self.panel_model.bring_in, or_takes=True))
        for path in paths:
            if path.suffix.lower() in extras:
                if not self._session.state:
                    raise LinecutError(f"Add the takes and the script first, and then {path.name}.")
                extras[path.suffix.lower()](path)
        if sources := [path for path in paths if path.suffix.lower() not in extras]:
            self.panel_model.new_job.add(sources)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.directing and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete them
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._session.attempt(
            self.open_paths, [Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()]
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.layouts.place_panes()

    def moveEvent(self, event: QMoveEvent) -> None:
        self._moving.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._settling.start()  # the command line may have decided something meanwhile

    def closeEvent(self, event: QCloseEvent) -> None:
        task, answers = self.panel_model.transfers.task, QMessageBox.StandardButton
        if task and QMessageBox.question(self, "linecut", "A cut is on its way out. Stop it, and quit?") != answers.Yes:
            event.ignore()
            return
        self.leave_directing()
        self.layouts.save()
        self.workspace.shut_down()
        self._session.attempt(self.panel_model.close)
        for timer in self.findChildren(QTimer):  # Python may collect what they call before Qt deletes them
            timer.stop()

    def _give_note(self, note: str) -> None:
        before = self._session.cut

        def told(taken: bool) -> None:
            self.note.show_outcome(note, taken=taken)
            if taken and before:
                self.workspace.go_to_change(before)

        self.panel_model.note_taker.give(note, told)

    def _editor_is_busy(self) -> bool:
        """Tell whether a change of the cut would break into playback, a drag, a menu or a dialog."""
        held = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        asking = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        return bool(self.workspace.player.engine.speed or held or asking)

    def _run_posted(self, callback: Callable[[], object]) -> None:
        self._session.attempt(callback)

    def _settle(self) -> None:
        """Save and end the undo step, unless a slider is still held."""
        if QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._session.attempt(self._session.settle)
        else:
            self._settling.start()

    def _lay_out(self) -> None:
        commands = self.commands
        self._menu = QToolButton()
        self._menu.setText("Menu")
        self._menu.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu.setMenu(QMenu(self._menu))
        for menu in commands.menus.values():
            self._menu.menu().addMenu(menu)
        self.scenes.setAccessibleName("Scene")
        self.scenes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scenes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.scenes.activated.connect(self._pick_scene)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._compact_button = button(
            "", self.toggle_compact, "A narrow window that stays on top, or the full one (F9)"
        )
        export, render = self._tool(commands["Export…"]), self._tool(commands["Render a movie…"])
        self._full_only = [export, render]
        controls = self.doubt, self._compact_button, export, render, self.send
        layout = across(self._menu, self.scenes, self.provisional, self.summary, *controls)
        layout.setContentsMargins(8, 5, 8, 5)
        layout.setStretch(3, 1)
        for control in (self._menu, self.scenes, self.provisional, *controls):
            control.setFixedHeight(24)
        self._top = QFrame()
        self._top.setObjectName("top")
        self._top.setLayout(layout)
        sending = QAction(self)
        sending.setShortcut(QKeySequence("Ctrl+Return"))
        sending.triggered.connect(lambda: self.directing or self.send.click())
        self.addAction(sending)

        self.workspace.set_locked(True)
        self._scene_page = body = QWidget()
        self._bottom = across(self.note, self.banner, spacing=4)
        self._bottom.setStretch(1, 1)
        body.setLayout(down(self._top, self.welcome, self.workspace, self._bottom, self.progress, spacing=0))
        self.progress.layout().setContentsMargins(8, 3, 8, 3)
        for stretched in (1, 2):
            body.layout().setStretch(stretched, 1)
        self.setCentralWidget(body)

    def _tool(self, action: QAction) -> QToolButton:
        tool = QToolButton()
        tool.setDefaultAction(action)
        tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return tool

    def _show_layout(self, compact: bool) -> None:
        self.commands["Compact, always on top"].setChecked(compact)
        self.menuBar().setVisible(not compact)
        self._menu.setVisible(compact)
        self._top.setVisible(compact or bool(self._session.state))
        tools, short = self.workspace.grid.tools, {action.iconText(): action for action in self.commands.values()}
        tools.clear()
        for name in _COMPACT_TOOLS if compact else _READING_TOOLS:
            tools.addAction(short[name]) if name else tools.addSeparator()
        self._bottom.setDirection(QBoxLayout.Direction.TopToBottom if compact else QBoxLayout.Direction.LeftToRight)
        self._bottom.setContentsMargins(4, 3 if compact else 0, 4 if compact else 0, 0)
        self._bottom.setSpacing(2 if compact else 6)
        self.note.setMinimumWidth(0 if compact else _NOTE_WIDTH)
        self.scenes.setFixedWidth(110 if compact else 338)
        self._compact_button.setText("Full" if compact else "Compact")
        self.provisional.set_compact(compact)
        self._show_doubt(compact)
        for widget in self._full_only:
            widget.setVisible(not compact)

    def _show_doubt(self, compact: bool) -> None:
        notice = self._session.state.cast.notice if self._session.state else ""
        self.doubt.setText(shortened(notice).replace("&", "&&"))
        self.doubt.setVisible(bool(notice) and not compact)  # there, the Cast tab's count is all that has room

    def _show_menu(self, point: QPoint) -> None:
        if self._session.cut:
            line_menu(self, self._session, [self.commands[text] if text else None for text in _LINE_COMMANDS]).popup(
                point
            )

    def _pick_scene(self, place: int) -> None:
        sources = replace(self.panel_model.new_job.sources, scene=self.scenes.itemText(place))
        self._session.attempt(self.panel_model.analysis.set_sources, sources)

    def _show_scene(self) -> None:
        state, opening = self._session.state, not self.workspace.isVisible()
        leaving, coming = (self.welcome, self.workspace) if state else (self.workspace, self.welcome)
        leaving.hide()  # first, or the window would grow to hold both
        coming.show()
        self._top.setVisible(bool(state) or self.layouts.compact)
        self.progress.set_wanted(bool(state))
        self.note.setVisible(bool(state))
        with silently(self.scenes):
            self.scenes.clear()
            self.scenes.addItems([scene.title for scene in self.panel_model.analysis.scenes])
            self.scenes.setCurrentText(state.scene.title if state else "")
        self.scenes.view().setMinimumWidth(self.scenes.view().sizeHintForColumn(0) + 20)
        if self.directing:
            return
        self.setWindowTitle(f"{state.scene.title} – linecut" if state and state.scene.heading else "linecut")
        if state and opening:
            self.centralWidget().layout().activate()
            self.layouts.place_panes()
            self.workspace.grid.setFocus()

    def _show_summary(self) -> None:
        session, parts = self._session, []
        if session.state:
            parts = [counted(len(session.scene.lines), "line"), counted(len(session.lined_script.colours), "take")]
            if session.lined_script.doubtful:
                parts.append(f"{len(session.lined_script.doubtful)} doubtful")
        if session.cut:
            counts = (len(session.cut.dropped), "dropped"), (len(session.cut.edit.missing), "missing")
            parts += [f"{count} {what}" for count, what in counts if count]
        self.scenes.setVisible(len(self.panel_model.analysis.scenes) > (1 if self.layouts.compact else 0))
        if self.layouts.compact:  # there is room for one fact, or for the provisional badge
            parts = [] if session.state and session.scene.provisional else parts[-1:]
        self.summary.setText("  ·  ".join(parts))
        self._show_doubt(self.layouts.compact)
        self.send.setText(f"Send to {HOSTS[self.panel_model.new_job.sources.host or 'resolve']}")
        self.send.setEnabled(bool(session.edit) and not self.panel_model.transfers.task)
