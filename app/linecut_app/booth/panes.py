"""The people, the weights and the pins."""

from dataclasses import fields
from functools import partial

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QComboBox, QGridLayout, QListWidget, QTreeWidget, QTreeWidgetItem, QWidget

from linecut.wide.pins import Pin
from linecut.wide.styles import STYLES, DirectingStyle, weight_range
from linecut_app.booth.model import Booth, State
from linecut_app.directing.typed import clock
from linecut_app.panel.controls import Number, across, button, down, label, silently, spoken

_NUMBER, _NAME = 0, 1


class People(QWidget):
    def __init__(self, booth: Booth) -> None:
        super().__init__()
        self._booth, self.table = booth, QTreeWidget()
        self.table.setAccessibleName("People")
        self.table.setHeaderLabels(["Shots", "Name", "Place", "Speaks"])
        self.table.setRootIsDecorated(False)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.table.itemActivated.connect(lambda item: self.table.editItem(item, _NAME))
        self.table.itemChanged.connect(self._edited)
        merge = button("Merge", self.merge, "The selected people are one person")
        buttons = across(label("Double-click to name", "quiet"), None, merge, button("Undo merges", booth.unmerge))
        self.setLayout(down(label("People", "heading"), self.table, buttons))

    def show_state(self, state: State) -> None:
        stage = state.director.stage
        with silently(self.table):
            self.table.clear()
            for index, person in enumerate(stage.people):
                texts = [str(person.number), person.name, f"{person.x:.0%} across", clock(stage.seconds_spoken(index))]
                item = QTreeWidgetItem(self.table, texts)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setCheckState(_NUMBER, Qt.CheckState.Checked if person.role == "cast" else Qt.CheckState.Unchecked)
        self.table.resizeColumnToContents(_NUMBER)

    def merge(self) -> None:
        numbers = sorted(int(item.text(_NUMBER)) for item in self.table.selectedItems())
        self._booth.cast(merges=[f"{other}={numbers[0]}" for other in numbers[1:]])

    def _edited(self, item: QTreeWidgetItem, column: int) -> None:
        who = item.text(_NUMBER)
        if column == _NAME:
            self._booth.cast(names=[f"{who}={item.text(_NAME)}"])
        elif item.checkState(_NUMBER) == Qt.CheckState.Checked:
            self._booth.cast(included=[who])
        else:
            self._booth.cast(ignored=[who])


class Weights(QWidget):
    def __init__(self, booth: Booth) -> None:
        super().__init__()
        self.styles, self.numbers, grid = QComboBox(), {}, QGridLayout()
        self.styles.setAccessibleName("Style")
        self.styles.setPlaceholderText("your own")
        self.styles.addItems(list(STYLES))
        self.styles.textActivated.connect(lambda name: booth.set_style(STYLES[name]))
        for at, each in enumerate(fields(DirectingStyle)):
            step = 5 if getattr(STYLES["default"], each.name) >= 20 else 0.1
            number = self.numbers[each.name] = Number(each.name, *weight_range(each.name), step, width=60)
            number.valueChanged.connect(partial(booth.set_weight, each.name))
            grid.addWidget(label(spoken(each.name)), at % 7, at // 7 * 2)
            grid.addWidget(number, at % 7, at // 7 * 2 + 1)
        self.setLayout(down(across(label("Style", "heading"), None, self.styles), grid, None))

    def show_state(self, state: State) -> None:
        style = state.setup.style
        self.styles.setCurrentIndex(next((at for at, each in enumerate(STYLES.values()) if each == style), -1))
        for name, number in self.numbers.items():
            number.show_value(getattr(style, name))


class Pins(QWidget):
    def __init__(self, booth: Booth) -> None:
        super().__init__()
        self._booth, self.list = booth, QListWidget()
        self.pins: list[Pin] = []
        self.list.setAccessibleName("Pins")
        buttons = across(label("Click a camera to pin it", "quiet"), None, button("Unpin", self.unpin))
        self.setLayout(down(label("Pins", "heading"), self.list, buttons))

    def show_state(self, state: State) -> None:
        director, self.pins = state.director, sorted(state.pins, key=lambda pin: pin.start)
        self.list.clear()
        for pin in self.pins:
            name = next((rush.name(director.stage) for rush in director.rushes if pin.allows(rush)), "no such shot")
            self.list.addItem(f"{clock(pin.start)}–{clock(pin.end)}   {name}")

    def unpin(self) -> None:
        if self.list.currentRow() >= 0:
            self._booth.unpin(self.pins[self.list.currentRow()])
