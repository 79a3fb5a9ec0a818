"""Where the grid is scrolled to, as a row, so that it stays there when rows and panes change size."""

from qtpy.QtCore import QObject
from qtpy.QtWidgets import QTableView


class Scrolling(QObject):
    """Scrolls two tables as one. They keep the selected row in view or, once the editor has left it, the top row.

    Qt lays a table out some time after it changes, and then sets its scroll bar's range, so that is what is followed.
    """

    def __init__(self, script: QTableView, takes: QTableView) -> None:
        super().__init__(script)
        self._script, self._takes = script, takes
        self._selected = 0
        self._top: tuple[int, int] | None = None  # a row, and how many of its pixels are above the view
        self._placing = False
        for view in (script, takes):
            view.verticalScrollBar().rangeChanged.connect(self.restore)
            view.verticalScrollBar().valueChanged.connect(self._scrolled)

    def reveal(self, row: int) -> None:
        """Bring the selected row into view, and keep it there."""
        self._selected, self._top = row, None
        self.restore()

    def restore(self, *_: int) -> None:
        """Go back to the place, after the rows or the view have changed size."""
        rows, place = self._script.verticalHeader(), self._script.verticalScrollBar().value()
        if self._top and self._top[0] < rows.count():
            self._place(rows.sectionPosition(self._top[0]) + self._top[1])
        else:
            self._place(self._nearest_showing_selection(place))

    def _nearest_showing_selection(self, place: int) -> int:
        rows = self._script.verticalHeader()
        if self._selected >= rows.count():
            return place
        top = rows.sectionPosition(self._selected)
        return min(top, max(place, top + rows.sectionSize(self._selected) - self._script.viewport().height()))

    def _scrolled(self, place: int) -> None:
        if self._placing:
            return
        self._place(place)
        row = max(self._script.rowAt(0), 0)
        in_view = self._nearest_showing_selection(place) == place
        self._top = None if in_view else (row, -self._script.rowViewportPosition(row))

    def _place(self, place: int) -> None:
        was, self._placing = self._placing, True
        self._script.verticalScrollBar().setValue(place)
        self._takes.verticalScrollBar().setValue(self._script.verticalScrollBar().value())
        self._placing = was
