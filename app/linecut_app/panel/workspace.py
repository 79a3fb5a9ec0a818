"""The docked panes, and how they follow one another."""

from collections.abc import Callable

from qtpy.QtCore import QEvent, QPoint, Qt, QTimer
from qtpy.QtGui import QColor, QKeyEvent
from qtpy.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDockWidget,
    QMainWindow,
    QTabBar,
    QTabWidget,
    QWidget,
)

from linecut.editing import Cut, Operation
from linecut.editing import operations as op
from linecut.footage import Take
from linecut.scene import Reading, Word
from linecut_app.panel import dialogs
from linecut_app.panel.assistant.film_pane import FilmPane
from linecut_app.panel.builder.pane import IdiomsPane
from linecut_app.panel.builder.plain import StylePane
from linecut_app.panel.cast.pane import CastPane
from linecut_app.panel.cut_menus import shot_menu
from linecut_app.panel.dialogs import TextDialog
from linecut_app.panel.grid.pane import GridPane
from linecut_app.panel.grid.stills import Stills
from linecut_app.panel.inspector import Inspector
from linecut_app.panel.line_pane import LinePane
from linecut_app.panel.matrix_pane import MatrixPane
from linecut_app.panel.models.corrections import CorrectionsModel
from linecut_app.panel.models.gestures import Gestures
from linecut_app.panel.models.lined_script import INSERT_COLOUR
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.panel_model import PanelModel
from linecut_app.panel.player import Player
from linecut_app.panel.shelf import Shelf
from linecut_app.panel.side_panes import ChecksPane, LabelsPane
from linecut_app.panel.versions_pane import VersionsPane

_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)
_DELETES = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_TABS = ("Line", "Style", "Inserts", "Versions", "Checks", "Cast", "Labels", "Matrix", "Film")
_TALL = ("Cast", "Labels", "Matrix", "Film")  # tabs that take some of the picture's height while they are in front
_PICTURE_SHARE = 0.45  # of the full layout's width
_LEAST_TAB_HEIGHT, _TALL_TAB_SHARE = 184, 0.58
_LEAST_PANE_HEIGHT = 120
_IDIOMS_WIDTH = 330
_LOOP_LEAD = 0.5  # seconds on either side of the lines that loop


class _Dock(QDockWidget):
    def event(self, event: QEvent) -> bool:
        """Let the focused control have the keys that work it, which are otherwise the transport's."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focus = QApplication.focusWidget()
            steered = isinstance(focus, QAbstractSlider | QAbstractItemView | QComboBox | QTabBar | Player)
            steered = steered and not isinstance(self.widget(), GridPane)
            pressed = isinstance(focus, QAbstractButton) and event.key() == Qt.Key.Key_Space
            # In a pane of lists, Delete must not take a line out of the cut.
            deleted = event.key() in _DELETES and not isinstance(self.widget(), GridPane | Player | LinePane)
            if pressed or deleted or (steered and event.key() in _ARROWS):
                event.accept()
                return True
        return super().event(event)


class Workspace(QMainWindow):
    def __init__(self, panel_model: PanelModel) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self._panel_model = panel_model
        self._session = session = panel_model.session
        self._lut: object = None
        self.stills = Stills(panel_model.project.cache, panel_model.runner.post)
        self.grid, self.player, self.builder = GridPane(session, self.stills), Player(), IdiomsPane(session)
        self.line, self.labels, self.matrix = LinePane(session), LabelsPane(session), MatrixPane(session)
        self.versions = VersionsPane(session, self._prepare_player)
        self.checks, self.cast = ChecksPane(panel_model), CastPane(session, self.stills)
        self.style_pane, self.shelf = StylePane(session), Shelf(session, self.stills)
        self.film = FilmPane(panel_model)
        panes = {
            "Script": self.grid,
            "Line": self.line,
            "Style": self.style_pane,
            "Inserts": self.shelf,
            "Versions": self.versions,
            "Checks": self.checks,
            "Labels": self.labels,
            "Matrix": self.matrix,
            "Cast": self.cast,
            "Film": self.film,
            "Idioms": self.builder,
            "Player": self.player,
            "Timeline": self.player.strip,
        }
        self._compact = self._tall = False
        self._looped: list[str] = []  # the ids of the lines that loop
        self.docks = {name: self._dock(name, pane) for name, pane in panes.items()}
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)

        self.grid.line_picked.connect(self.go_to_row)
        self.grid.word_picked.connect(self.go_to_word)
        self.matrix.line_picked.connect(lambda index: self.go_to_row(self._row_of(index)))
        for pane in (self.grid, self.line):
            pane.reading_picked.connect(self.play)
            pane.use_wanted.connect(lambda: session.attempt(self.use))
        self.cast.reading_picked.connect(self.play)
        self.checks.cast_wanted.connect(self.go_to_cast)
        self.grid.fix_wanted.connect(lambda: session.attempt(self.fix_line))
        self.labels.timeline.play_requested.connect(self.player.play_reading)
        self.labels.timeline.aside_promoted.connect(lambda take, aside: session.attempt(self.promote, take, aside))
        self.style_pane.idioms_wanted.connect(self.toggle_idioms)
        self.shelf.picked.connect(lambda take: self.player.preview(take.cameras[0]))
        self.shelf.placed.connect(lambda take: session.attempt(self._cut_to, take.id))
        self.grid.script.take_dropped.connect(lambda id: session.attempt(self._cut_to, id))
        self.checks.frame_wanted.connect(self._go_to_frame)
        self.versions.timeline_wanted.connect(lambda: session.attempt(self.import_timeline))
        self._edit_on_timeline()
        self.player.loop_wanted.connect(self._loop_selection)
        self.player.line_changed.connect(self._follow_line)
        self.player.reading_changed.connect(self._follow_audition)
        self.player.problem.connect(session.show_notice)
        self.stills.problem.connect(session.show_notice)
        self._leading = self.locked = False
        session.subscribe(Change.SCENE, lambda: self._drive_player(self._prepare_player, self.player))
        session.subscribe(Change.SCENE, self._show_remark)
        session.subscribe(Change.CUT, self._show_cut)
        session.subscribe(Change.SCENE | Change.PROGRESS, self.show_lut)
        session.subscribe(Change.SCENE | Change.PROGRESS | Change.HISTORY | Change.FINDINGS, self._count_notes)

    def arrange(self, *, compact: bool) -> None:
        """Put the panes in the default layout. In the compact one, the script is the first of the tabs."""
        docks, area, self._compact, self._tall = self.docks, Qt.DockWidgetArea.TopDockWidgetArea, compact, False
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        for dock in docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        tabs = [docks[name] for name in (("Script", *_TABS, "Idioms") if compact else _TABS)]
        if compact:
            self.addDockWidget(area, docks["Player"])
            self.splitDockWidget(docks["Player"], docks["Timeline"], down)
            self.splitDockWidget(docks["Timeline"], tabs[0], down)
        else:
            self.addDockWidget(area, docks["Idioms"])
            self.splitDockWidget(docks["Idioms"], docks["Script"], across)
            self.splitDockWidget(docks["Script"], docks["Player"], across)
            self.splitDockWidget(docks["Player"], tabs[0], down)
            self.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, docks["Timeline"])
        for dock in tabs[1:]:
            self.tabifyDockWidget(tabs[0], dock)
        for name, dock in docks.items():
            dock.setVisible(name not in (("Idioms", "Matrix", "Labels", "Film") if compact else ("Idioms", "Matrix")))
        tabs[0].raise_()
        self.layout().activate()
        if not compact:
            picture = round(_PICTURE_SHARE * self.width())
            self.resizeDocks([docks["Script"], docks["Player"]], [self.width() - picture, picture], across)
            self.layout().activate()
        self._share_height()

    def toggle_idioms(self) -> None:
        docks, shown = self.docks, self.docks["Idioms"].isVisible() and not self._compact
        picture = docks["Player"].width()
        docks["Idioms"].hide() if shown else self.reveal("Idioms")
        if not self._compact:
            idioms = 0 if shown else _IDIOMS_WIDTH
            widths = {"Idioms": idioms, "Script": self.width() - picture - idioms, "Player": picture}
            names = [name for name, width in widths.items() if width]
            self.resizeDocks([docks[n] for n in names], [widths[n] for n in names], Qt.Orientation.Horizontal)

    def focus_script(self) -> None:
        """Give the keys back to the script or, where another tab hides it, to the player."""
        (self.player if self.grid.visibleRegion().isEmpty() else self.grid).setFocus()

    def search(self) -> None:
        self.reveal("Script")
        self.grid.search.take_focus()

    def set_locked(self, locked: bool) -> None:
        """Lock or unlock the panes. Locked ones have no title bars, which are only for moving them."""
        self.locked = locked
        for dock in self.docks.values():
            if old := dock.titleBarWidget():
                old.deleteLater()
            dock.setTitleBarWidget(QWidget() if locked and not dock.isFloating() else None)

    def reveal(self, name: str) -> None:
        dock = self.docks[name]
        dock.show()
        dock.raise_()
        dock.widget().setFocus(Qt.FocusReason.ShortcutFocusReason)

    def go_to_cast(self) -> None:
        self.reveal("Cast")
        self.cast.go_to_doubt()

    def go_to_row(self, row: int, extend: bool = False) -> None:
        self._session.select(row, extend=extend)
        self.grid.reveal_reading()
        playing = (each.index for each in self._session.lined_script.rows[self._session.row :: -1])
        if (index := next((each for each in playing if each is not None), None)) is not None:
            self._drive_player(self.player.seek_line, index)  # for a dropped line, the one before it
        if self._looped:
            self._loop_selection(True)

    def go_to_change(self, before: Cut) -> None:
        """Go to the first line that was dropped, or changed by hand, since that cut. Playback is not interrupted."""
        session = self._session
        if not session.cut or self.player.engine.speed:
            return

        def played(cut: Cut) -> dict[str, object]:
            return {
                each.line.id: each.kept and (each.seen and each.seen.id, each.heard and each.heard.id, each.lifted)
                for each in cut.edit.lines
            }

        was, now = played(before), played(session.cut)
        rows = (row for id, row in session.lined_script.row_of.items() if was.get(id) != now.get(id))
        if (row := next(rows, None)) is not None and row not in session.selected_rows:
            self.go_to_row(row)

    def go_to_word(self, row: int, word: int) -> None:
        """Select a word, and put the playhead where it is said."""
        session, engine = self._session, self.player.engine
        self.go_to_row(row)
        session.select_words(row, word, word)
        if session.edit and (index := session.current.index) is not None:
            said = (each for each in session.edit.lines[index].words if each.written == word)
            if spoken := next(said, None):
                self._drive_player(self.player.go, engine.cut.frame_of(spoken.start), engine.speed)

    def play(self, reading: Reading) -> None:
        self._session.select_reading(reading)
        if (index := self._session.current.index) is not None:
            self._drive_player(self.player.seek_line, index)
        self._drive_player(self.player.play_reading, reading)

    def replay(self) -> None:
        if self._session.reading:
            self.play(self._session.reading)

    def step_reading(self, step: int) -> None:
        self._step_among(self._session.lined_script.readings(self._session.row), step, "No take holds this line.")

    def step_doubtful(self, step: int) -> None:
        self._step_among(self._session.lined_script.doubtful, step, "No reading is in doubt.")

    def audition(self) -> None:
        if readings := self._session.lined_script.readings(self._session.row):
            self.play(readings[0])
            self._drive_player(self.player.audition, readings)

    def use(self) -> None:
        if reading := self._session.reading:
            Gestures(self._session).use(reading)
            self.go_to_row(self._session.row)

    def step_word(self, step: int, *, extend: bool = False) -> None:
        """Select the next or the last word of the line, or add it to those that are selected."""
        session, words = self._session, self._session.words
        last = len(session.current.line.words) - 1
        word = min(max(words[-1 if step > 0 else 0] + step, 0), last) if words else 0 if step > 0 else last
        if extend and words:
            session.select_words(session.row, words[0 if step > 0 else -1], word)
        else:
            self.go_to_word(session.row, word)

    def import_timeline(self) -> None:
        if path := dialogs.ask_timeline(self):
            self._panel_model.bring_in(path)

    def fix_line(self) -> None:
        session, line = self._session, self._session.current.line
        hint = "Every take is searched again for these words. The script's file is not changed."
        dialog = TextDialog(
            self, "Fix this line", hint, line.text, (line.speaker, *session.scene.characters), recast=True
        )
        if dialog.exec():
            speaker, text = dialog.speaker.currentText(), dialog.text.toPlainText()
            CorrectionsModel(session).fix_line(line.id, speaker, text, recast=dialog.recast.isChecked())

    def promote(self, take: Take, aside: Word) -> None:
        session = self._session
        hint = "It goes after the line that it followed, and the other takes are searched for it."
        shown = sorted(session.reading.view.visible) if session.reading else ()
        if (dialog := TextDialog(self, "Make it a line", hint, aside.text, (*shown, *session.scene.characters))).exec():
            CorrectionsModel(session).promote(take, aside, dialog.speaker.currentText(), dialog.text.toPlainText())

    def show_lut(self) -> None:
        if (lut := self._panel_model.new_job.sources.lut) != self._lut:
            self._lut = lut
            self.stills.set_lut(lut)
            self.player.set_lut(lut)

    def shut_down(self) -> None:
        self.versions.shut_down()
        self.player.close()
        self.stills.close()

    def _dock(self, name: str, pane: QWidget) -> QDockWidget:
        dock = _Dock(name, self)
        dock.setObjectName(name)
        dock.setWidget(pane)
        if isinstance(pane, Inspector):
            dock.visibilityChanged.connect(pane.set_in_view)
        if name in _TABS:
            pane.setMinimumHeight(_LEAST_PANE_HEIGHT)  # or the tallest would take from the picture even from behind
        if name in _TABS or name == "Script":
            dock.visibilityChanged.connect(lambda shown: self._come_to_front(name) if shown else None)
        return dock

    def _edit_on_timeline(self) -> None:
        session, strip = self._session, self.player.strip

        def apply(title: str, operation: Operation) -> None:
            if not self.player.engine.auditioning:
                session.attempt(session.apply, title, operation)

        def show_menu(frame: int, point: QPoint) -> None:
            if session.cut and not self.player.engine.auditioning:
                self.player.seek(frame)
                shot_menu(self, session, frame).popup(point)

        strip.editable = True
        strip.cut_dragged.connect(lambda frame, to: apply("Move the cut", op.Roll(frame, to)))
        strip.shot_moved.connect(lambda frame, by: apply("Move the shot", op.MoveShot(frame, by)))
        strip.shot_slipped.connect(lambda frame, by: apply("Slip the shot", op.SlipShot(frame, by)))
        strip.menu_wanted.connect(show_menu)

    def _cut_to(self, id: str) -> None:
        self._drive_player(self.player.show_cut)
        for take in self._session.lined_script.inserts:
            if take.id == id:
                Gestures(self._session).cut_to(take.name)

    def _go_to_frame(self, frame: int) -> None:
        self.player.show_cut()
        self.player.seek(frame)

    def _prepare_player(self, player: Player) -> None:
        """Give a player the scene's colours and LUT."""
        if state := self._session.state:
            colours = {take.id: INSERT_COLOUR for take in state.lined_script.inserts} | state.lined_script.colours
            player.set_take_colours({take: QColor(each) for take, each in colours.items()}, state.scene.takes)
            player.set_lut(self._panel_model.new_job.sources.lut)

    def _come_to_front(self, name: str) -> None:
        if (name in _TALL) != self._tall and (name != "Script" or self._compact):
            self._tall = name in _TALL
            QTimer.singleShot(0, self._share_height)

    def _share_height(self) -> None:
        """Give the picture the height that its width needs, and the tabs the rest."""
        player, tabs = self.docks["Player"], self.docks["Line"]
        room = self.height() - self.docks["Timeline"].height()
        wanted = round(player.width() * 9 / 16) + self.player.height() - self.player.viewer.height()
        height = min(wanted, room - (round(_TALL_TAB_SHARE * room) if self._tall else _LEAST_TAB_HEIGHT))
        if 0 < height < room - 6:
            self.resizeDocks([player, tabs], [height, room - height - 6], Qt.Orientation.Vertical)

    def _show_cut(self) -> None:
        self._drive_player(self.player.set_edit, self._session.edit)
        self._place_loop()

    def _show_remark(self) -> None:
        provisional = self._session.state and self._session.scene.provisional
        self._drive_player(self.player.set_remark, f"Provisional · {provisional}" if provisional else "")

    def _loop_selection(self, on: bool) -> None:
        session = self._session
        rows = session.selected_rows if on and session.state else ()
        self._looped = [session.lined_script.rows[row].line.id for row in rows]
        self._place_loop()

    def _place_loop(self) -> None:
        """Keep the loop on its lines, wherever the cut now has them."""
        edit = self._session.edit
        if edit and (lines := [each for each in edit.lines if each.line.id in self._looped]):
            lead = round(_LOOP_LEAD * edit.format.rate)
            self._drive_player(self.player.set_loop, (lines[0].record_in - lead, lines[-1].record_out + lead))
        elif self.player.engine.loop:
            self._looped = []
            self._drive_player(self.player.set_loop, None)

    def _drive_player(self, action: Callable[..., object], *arguments: object) -> None:
        """Move the player without the selection following it back."""
        was, self._leading = self._leading, True
        try:
            action(*arguments)
        finally:
            self._leading = was

    def _step_among(self, readings: list[Reading], step: int, if_none: str) -> None:
        session, place_of = self._session, self._session.lined_script.place_of
        if not readings:
            session.show_notice(if_none)
            return

        def place(reading: Reading) -> tuple[int, ...]:
            return *(place_of(reading) or (session.row, -1)), reading.start

        here = place(session.reading) if session.reading else (session.row, -1, 0)
        ordered = sorted(readings, key=place)[::step]
        beyond = (each for each in ordered if (place(each) > here) == (step > 0) and each is not session.reading)
        self.play(next(beyond, ordered[0]))

    def _row_of(self, index: int) -> int:
        return self._session.lined_script.row_of[self._session.scene.lines[index].id]

    def _follow_line(self, index: int) -> None:
        session = self._session
        if not (self._leading or self._looped) and session.edit and index < len(session.edit.lines):
            session.select(session.lined_script.row_of[session.edit.lines[index].line.id])

    def _follow_audition(self, reading: Reading | None) -> None:
        if reading and self._session.state and not self._leading and self.player.engine.auditioning:
            self._session.select_reading(reading)

    def _count_notes(self) -> None:
        state = self._session.state
        for name, count in (("Checks", len(self._panel_model.notes())), ("Cast", state.cast.count if state else 0)):
            self.docks[name].setWindowTitle(f"{name} ({count})" if count else name)
