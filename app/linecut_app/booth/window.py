"""The window."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from qtpy.QtCore import Qt, QTimer, Signal
from qtpy.QtGui import QCloseEvent, QColor, QKeyEvent
from qtpy.QtWidgets import QComboBox, QSplitter, QWidget

from linecut.exports import Host
from linecut.project import Project
from linecut.wide.decisions import Setup
from linecut.wide.language_model import Endpoint
from linecut.wide.options import ASPECTS
from linecut.wide.rushes import Rush
from linecut_app.booth.model import Booth, State
from linecut_app.booth.monitors import Monitors
from linecut_app.booth.panes import People, Pins, Weights
from linecut_app.panel.application import application, run_window
from linecut_app.panel.controls import across, button, counted, down, label
from linecut_app.panel.dialogs import ask_output
from linecut_app.panel.models.running import Runner
from linecut_app.panel.player.widget import Player

SIZES = (*ASPECTS.values(), (1280, 720), (960, 540), (640, 360), (3840, 2160))
FOLLOW_MS = 100
CLIP = "#4f86c6"


class BoothWindow(QWidget):
    _posted = Signal(object)

    def __init__(
        self, project: Project, setup: Setup, endpoint: Endpoint | None = None, player: Player | None = None
    ) -> None:
        super().__init__()
        self.state: State | None = None
        self._stem = f"{setup.media[0].stem} cut"
        self._export_folder: Path | None = None
        self._posted.connect(lambda callback: callback(), Qt.ConnectionType.QueuedConnection)
        self._drawing, self.status = Runner(self._posted.emit), label("Opening…", wrap=True)
        self.booth = Booth(project, setup, Runner(self._posted.emit), self._show, self.status.setText, endpoint)
        self.player, self.monitors = player or Player(), Monitors(self._drawing)
        self.people, self.weights, self.pins = People(self.booth), Weights(self.booth), Pins(self.booth)
        sizes = dict.fromkeys([(setup.delivery.width, setup.delivery.height), *SIZES])
        deliveries = [replace(setup.delivery, width=width, height=height) for width, height in sizes]
        self.size_box = QComboBox()
        self.size_box.setAccessibleName("Delivery size")
        self.size_box.addItems([f"{width}×{height}" for width, height in sizes])
        self.size_box.currentIndexChanged.connect(lambda at: self.booth.set_delivery(deliveries[at]))
        self.monitors.chosen.connect(self._pin)
        self.monitors.exported.connect(self._export)
        self.pins.list.itemClicked.connect(self._go_to_pin)
        for source in (self.player, self.monitors):
            source.problem.connect(self.status.setText)
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self.state and self.monitors.follow(self.state, self.player.engine.frame))
        self._timer.start(FOLLOW_MS)
        self.setWindowTitle(f"{setup.media[0].name} – linecut")
        self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.player.keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        for part in (self.booth, self._drawing, self.player):
            part.close()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        pictures = QSplitter()
        pictures.addWidget(self.monitors)
        pictures.addWidget(self.player)
        pictures.setSizes([760, 620])
        sending = (button(f"Send to {host.title()}", partial(self.booth.send, host)) for host in get_args(Host))
        top = across(label("Delivery"), self.size_box, None, button("Export…", self._export), *sending)
        layout = down(top, pictures, across(self.people, self.weights, self.pins, spacing=18), self.status, margin=8)
        layout.setStretch(1, 1)
        for pane in (self.people, self.weights, self.pins):
            pane.setMaximumHeight(240)
        self.setLayout(layout)
        self.resize(1400, 820)

    def _show(self, state: State) -> None:
        self.state, edit = state, state.direction.edit
        self.player.set_take_colours({part.take.id: QColor(CLIP) for part in state.director.stage.recording.parts})
        self.player.set_edit(edit)
        for pane in (self.people, self.weights, self.pins):
            pane.show_state(state)
        self.status.setText(" ".join([f"{counted(len(state.direction.shots), 'shot')}.", *state.notes, *edit.notes]))

    def _pin(self, rush: Rush) -> None:
        if self.state:
            shot, rate = self.state.direction.shot_at(self.player.engine.frame), self.state.direction.edit.format.rate
            self.booth.pin(rush, float(shot.start / rate), float(shot.end / rate))

    def _go_to_pin(self) -> None:
        if self.state:
            self.player.seek(
                round(self.pins.pins[self.pins.list.currentRow()].start * self.state.direction.edit.format.rate)
            )

    def _export(self, rush: Rush | None = None) -> None:
        title = "Export this camera" if rush else "Export the cut"
        if path := ask_output(self, title, self._stem, ".otio", self._export_folder):
            self._export_folder = path.parent
            self.booth.export(path, rush)


def run(project: Project, setup: Setup, endpoint: Endpoint | None = None) -> int:
    app = application()
    window = BoothWindow(project, setup, endpoint)
    return run_window(app, window, window.status.setText)
