"""The player pane: viewer, strip and transport, over the engine."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from qtpy.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from qtpy.QtGui import QCloseEvent, QColor, QFontDatabase, QKeyEvent, QResizeEvent
from qtpy.QtWidgets import QApplication, QLabel, QLayout, QSizePolicy, QToolButton, QWidget

from linecut.edit import Edit
from linecut.footage import Source, Take
from linecut.scene import Reading
from linecut_app.panel.controls import across, down, label
from linecut_app.panel.lifetime import on_destroyed
from linecut_app.panel.painting import sized
from linecut_app.panel.player.buttons import (
    CORNERS,
    FASTER,
    FIT,
    LOOP,
    MINUS,
    NEXT,
    PAUSE,
    PLAY,
    PLUS,
    ShapeButton,
    mirrored,
)
from linecut_app.panel.player.engine import Engine
from linecut_app.panel.player.full_screen import FullScreen
from linecut_app.panel.player.programme import Card, preview_of, running_time
from linecut_app.panel.player.strip import ZOOM, Strip
from linecut_app.panel.player.viewer import Viewer

POLL_MS = 4
_NARROWEST, _ROOM_FOR_ALL = 330, 480  # pixels; below the second, some buttons leave their keys to do the work
DIRECTIONS = {"J": -1, "K": 0, "L": 1}


class Player(QWidget):
    line_changed = Signal(int)  # the playhead entered another line of the cut
    reading_changed = Signal(object)  # the Reading under the playhead, in the cut or an audition, or None
    problem = Signal(str)
    loop_wanted = Signal(bool)  # the whole cut loops, unless a listener then calls `set_loop`

    def __init__(self, parent: QWidget | None = None, *, engine: Engine | None = None) -> None:
        super().__init__(parent)
        self.engine = engine or Engine()
        self._line: int | None = None
        self._reading: str | None = None
        self._telling = self._closed = False
        self._remark = ""
        self._state: object = None  # what the strip and transport show
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.setInterval(POLL_MS)
        self._timer.timeout.connect(self._poll)
        on_destroyed(self, self.engine.close)
        QApplication.instance().aboutToQuit.connect(self.close)

        self.viewer, self.strip = Viewer(), Strip(self.engine.programme)
        self.viewer.installEventFilter(self)
        self.strip.scrubbed.connect(self.seek)
        self.timecode, self.duration = QLabel(), QToolButton()
        self.duration.setAutoRaise(True)
        self.duration.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.timecode.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.timecode.setToolTip("The playhead, on the timeline")
        self.duration.setToolTip("The length of the cut, in minutes, seconds and frames")
        self.source = label(role="quiet")
        self.source.setToolTip("The take on screen, and its source timecode")
        self.source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.loop_button = ShapeButton(LOOP, "Loop (Ctrl+L)", self.toggle_loop)
        self.loop_button.setCheckable(True)
        self.full_screen = FullScreen(self, self.keyPressEvent)
        self.full_screen.left.connect(self._take_viewer_back)
        self.viewer.double_clicked.connect(self.toggle_full_screen)
        self.play_button = ShapeButton(PLAY, "Play or pause (Space)", self.toggle)
        self.back_button = QToolButton()
        self.back_button.setText("Back to cut")
        self.back_button.setToolTip("Leave the audition (Esc)")
        self.back_button.setFixedHeight(self.play_button.height())
        self.back_button.clicked.connect(self.show_cut)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._lay_out()
        self._changed()

    def set_edit(self, edit: Edit | None) -> None:
        """Replace the cut. The playhead stays in its line, and playback goes on."""
        if edit and not self.engine.programme.length:
            self.viewer.show_image(Card())  # until the first frame is decoded
        self.engine.set_edit(edit)
        self._changed()

    def play_reading(self, reading: Reading) -> None:
        self.audition([reading])

    def audition(self, readings: Sequence[Reading]) -> None:
        self.engine.audition(readings)
        self._changed()

    def preview(self, camera: Source) -> None:
        self.engine.preview(preview_of(camera))
        self._changed()

    def set_loop(self, loop: tuple[int, int] | None) -> None:
        """Play those frames of the cut round and round, from the first up to the end."""
        self.engine.loop = loop and (max(loop[0], 0), min(loop[1], self.engine.cut.length))
        self.loop_button.setChecked(loop is not None)
        self._changed()

    def toggle_loop(self) -> None:
        self.set_loop(None if self.engine.loop else (0, self.engine.cut.length))
        self.loop_wanted.emit(self.engine.loop is not None)

    def toggle_full_screen(self) -> None:
        if self.full_screen.isVisible():
            self.full_screen.close()
        else:
            self.full_screen.present(self.viewer)

    def show_cut(self) -> None:
        self.engine.show_cut()
        self._changed()

    def seek_line(self, index: int) -> None:
        if not self._telling:  # a view that follows the playhead must not drag it back to the line's start
            self.engine.seek_line(index)
            self._changed()

    def seek(self, frame: int) -> None:
        self.engine.seek(frame)
        self._changed()

    def go(self, frame: int, speed: int) -> None:
        self.engine.go(frame, speed)
        self._changed()

    def toggle(self) -> None:
        self.engine.toggle()
        self._changed()

    def shuttle(self, key: str | int) -> None:
        """Shuttle by J, K or L, given as a letter or a Qt key."""
        self.engine.shuttle(DIRECTIONS[(key if isinstance(key, str) else chr(key)).upper()])
        self._changed()

    def step(self, frames: int) -> None:
        self.engine.step(frames)
        self._changed()

    def step_cut(self, direction: int) -> None:
        self.seek(self.engine.programme.next_cut(self.engine.frame, direction))

    def set_lut(self, path: str | Path | None) -> None:
        self.engine.set_lut(Path(path) if path else None)
        self._changed()

    def set_remark(self, remark: str) -> None:
        """Say something over the cut's picture, where it is seen in full screen too."""
        self._remark, self._state = remark, None
        self._changed()

    def set_take_colours(self, colours: Mapping[str, QColor], takes: Iterable[Take] = ()) -> None:
        self.strip.set_colours(colours, takes)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._closed = True
        self.full_screen.hide()
        self._timer.stop()
        self.engine.close()
        super().closeEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show) and not self._closed:
            self._timer.start()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        stride = round(self.engine.programme.rate) if shifted else 1
        actions: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Space: self.toggle,
            Qt.Key.Key_Left: lambda: self.step(-stride),
            Qt.Key.Key_Right: lambda: self.step(stride),
            Qt.Key.Key_Up: lambda: self.step_cut(-1),
            Qt.Key.Key_Down: lambda: self.step_cut(1),
            Qt.Key.Key_Home: lambda: self.seek(0),
            Qt.Key.Key_End: lambda: self.seek(self.engine.programme.length),
            Qt.Key.Key_Escape: self.show_cut,
            Qt.Key.Key_F: self.toggle_full_screen,
            Qt.Key.Key_Minus: lambda: self.strip.zoom(1 / ZOOM),
            **dict.fromkeys((Qt.Key.Key_Plus, Qt.Key.Key_Equal), lambda: self.strip.zoom(ZOOM)),
            **{ord(letter): lambda: self.shuttle(event.key()) for letter in DIRECTIONS},
        }
        if event.key() not in actions:
            super().keyPressEvent(event)
        elif not (event.isAutoRepeat() and event.key() in map(ord, " JKL")):
            actions[event.key()]()

    def _lay_out(self) -> None:
        strip = self.strip
        transport = (
            ShapeButton(mirrored(NEXT), "Previous cut (Up)", lambda: self.step_cut(-1)),
            ShapeButton(mirrored(FASTER), "Reverse, faster each time (J)", lambda: self.shuttle("J")),
            self.play_button,
            ShapeButton(FASTER, "Forward, faster each time (L)", lambda: self.shuttle("L")),
            ShapeButton(NEXT, "Next cut (Down)", lambda: self.step_cut(1)),
            self.loop_button,
        )
        self._shuttles = transport[1], transport[3]
        zooms = (
            ShapeButton(MINUS, "Zoom the timeline out (-)", lambda: strip.zoom(1 / ZOOM)),
            ShapeButton(PLUS, "Zoom the timeline in (+)", lambda: strip.zoom(ZOOM)),
            ShapeButton(FIT, "Fit the timeline (Shift+Z)", strip.fit),
        )
        self._fit_button = zooms[2]
        whole_screen = ShapeButton(CORNERS, "Full screen (F)", self.toggle_full_screen)
        self.timecode.setFont(sized(self.timecode.font(), 12))
        self.source.setFont(sized(self.font(), 10))
        self.duration.setFont(sized(self.font(), 11))
        times = down(self.timecode, self.source, spacing=0)
        bar = across(
            times, *transport, across(None, self.duration, self.back_button, *zooms, whole_screen, spacing=0), spacing=0
        )
        bar.setContentsMargins(6, 1, 2, 1)
        self.duration.setStyleSheet("padding: 0")
        for side in (0, len(transport) + 1):
            bar.setStretch(side, 1)
        self._layout = down(self.viewer, self.strip, bar, spacing=0)
        self._layout.setStretch(0, 1)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST, self._layout.minimumSize().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        for button in (*self._shuttles, self._fit_button):
            button.setVisible(self.width() >= _ROOM_FOR_ALL)

    def _take_viewer_back(self) -> None:
        self._layout.insertWidget(0, self.viewer, 1)
        self.window().activateWindow()

    def _changed(self) -> None:
        if not self._closed:
            self._timer.start()
            self._poll()

    def _poll(self) -> None:
        engine, scale = self.engine, self.devicePixelRatioF()
        engine.set_area(round(self.viewer.width() * scale), round(self.viewer.height() * scale))
        if shown := engine.poll():
            self.viewer.show_image(shown.image if engine.programme.length else Card(text="The cut will play here."))
        if engine.settled:
            self._timer.stop()
        for message in engine.problems():
            self.problem.emit(message)
        self._show_position()
        self._emit_position()

    def _show_position(self) -> None:
        engine, placed = self.engine, self.engine.placed
        state = engine.programme, engine.frame, engine.speed, engine.loop
        if state == self._state:
            return
        self._state = state
        self.strip.follow(engine.programme, engine.frame)
        self.strip.set_loop(None if engine.auditioning else engine.loop)
        self.play_button.set_shape(PAUSE if engine.speed else PLAY)
        self.back_button.setVisible(engine.auditioning)
        start = engine.programme.edit.format.start_timecode
        self.timecode.setText(str(replace(start, frame=start.frame + engine.frame)))
        source = engine.programme.source_at(engine.frame)
        self.source.setText(f"{source[1]}  {self.strip.name_of(source[0])}" if source else "")
        self.duration.setText(running_time(engine.programme.length, engine.programme.rate))
        self.duration.setVisible(not engine.auditioning)
        caption = [] if engine.speed in (0, 1) else [f"{engine.speed}×".replace("-", "−")]
        if engine.auditioning and placed and placed.heard:
            count, number = len(engine.programme.edit.lines), (engine.programme.line_at(engine.frame) or 0) + 1
            caption += [placed.heard.take.name, *([f"{number} of {count}"] if count > 1 else [])]
        elif self._remark:
            caption.append(self._remark)
        self.viewer.set_caption(" · ".join([*caption, "No sound device"] if engine.silent else caption))

    def _emit_position(self) -> None:
        engine, placed = self.engine, self.engine.placed
        line = self._line if engine.auditioning else engine.cut.line_at(engine.frame)
        reading = placed and (placed.seen or placed.heard)
        was = self._line, self._reading
        self._line, self._reading = line, reading.id if reading else None
        telling, self._telling = self._telling, True
        try:
            if line != was[0] and line is not None:
                self.line_changed.emit(line)
            if self._reading != was[1]:
                self.reading_changed.emit(reading)
        finally:
            self._telling = telling
