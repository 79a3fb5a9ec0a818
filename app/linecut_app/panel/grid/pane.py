"""The grid as a pane: the script and the cut stay put while the takes scroll beside them."""

from qtpy.QtCore import QPoint, QPointF, Qt, Signal
from qtpy.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent, QResizeEvent
from qtpy.QtWidgets import QAbstractItemView, QHeaderView, QSplitter, QTableView, QToolBar, QWidget

from linecut.scene import Reading
from linecut_app.panel.controls import across, down
from linecut_app.panel.grid.cells import (
    CUT,
    CUT_WIDTH,
    NARROW_CUT_WIDTH,
    SCRIPT,
    TAKE_WIDTH,
    RowText,
    ScriptCells,
    TakeCells,
    pictures,
    row_height,
    row_state,
)
from linecut_app.panel.grid.scrolling import Scrolling
from linecut_app.panel.grid.search import Search
from linecut_app.panel.grid.stills import Stills
from linecut_app.panel.grid.tables import HEADER_HEIGHT, ScriptTable, TakeHeader, TakeTable
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.session import Session

TAKE_MIME = "application/x-linecut-take"  # the id of a take that is dragged


class _View(QTableView):
    """A table that leaves the selection to the session, and the keys to the window."""

    pressed_at = Signal(QPoint, bool)  # and whether with Shift
    dragged_to = Signal(QPoint)
    take_over = Signal(QPoint)
    take_dropped = Signal(str)  # its id
    doubled_at = Signal(QPoint)
    menu_at = Signal(QPoint)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that both are of one height
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed_at.emit(event.pos(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged_to.emit(event.pos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(TAKE_MIME))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.accept()
        self.take_over.emit(event.position().toPoint())

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self.take_over.emit(event.position().toPoint())
        self.take_dropped.emit(event.mimeData().data(TAKE_MIME).data().decode())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.doubled_at.emit(event.pos())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_at.emit(event.pos())


class GridPane(QWidget):
    line_picked = Signal(int, bool)  # its row, and whether to extend the selection
    word_picked = Signal(int, int)  # its row, and its place in the line
    reading_picked = Signal(object)
    use_wanted = Signal()
    fix_wanted = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session, stills: Stills) -> None:
        super().__init__()
        self._session, self._choices = session, session.choices
        self.script, self.takes, self.tools = _View("Script and cut"), _View("Readings"), QToolBar()
        self.search = Search(session)
        self._cells = ScriptCells(session, stills, self), TakeCells(session, stills, self)
        self._tables = ScriptTable(session), TakeTable(session)
        self.takes.setHorizontalHeader(TakeHeader(session))
        for view, table, cells in zip(self._views, self._tables, self._cells, strict=True):
            view.setModel(table)
            view.setItemDelegate(cells)
            view.pressed_at.connect(lambda point, extend, view=view: self._pressed(view, point, extend))
            view.doubled_at.connect(lambda point, view=view: self._doubled(view, point))
            view.menu_at.connect(lambda point, view=view: self._menu(view, point))
        self.script.setAcceptDrops(True)
        self.script.dragged_to.connect(self._drag_over_words)
        self.script.take_over.connect(self._point_at_word)
        self._anchor: tuple[int, int] | None = None  # the row and the word at which a drag began
        self._scrolling = Scrolling(self.script, self.takes)
        self._columns: list[str] = []  # the names of those that were last laid out
        self.script_width = 0  # as the editor has dragged it
        self._drawn: dict[int, object] = {}  # the state of each row that was in view
        self._fitted: list[object] = []  # what each row's height was worked out from
        self._lay_out()
        self._shown: tuple[int, str | None] | None = None
        self.search.found.connect(lambda row: self.line_picked.emit(row, False))
        self.search.textChanged.connect(lambda _: self._show_search())
        self.search.escaped.connect(self.setFocus)
        stills.arrived.connect(self._redraw)
        session.subscribe(Change.SCENE, self._reset)
        session.subscribe(Change.CUT, self._follow_rows)
        session.subscribe(Change.CUT | Change.CURSOR | Change.FINDINGS, self._redraw_changed)
        session.subscribe(Change.CURSOR, self._reveal)

    @property
    def _views(self) -> tuple[_View, _View]:
        return self.script, self.takes

    def set_compact(self, compact: bool) -> None:
        """Hide the takes in the compact layout, where the Line pane lists a line's other readings."""
        self.takes.setVisible(not compact)
        policy = Qt.ScrollBarPolicy
        self.script.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded if compact else policy.ScrollBarAlwaysOff)
        self.script.setHorizontalScrollBarPolicy(policy.ScrollBarAlwaysOff if compact else policy.ScrollBarAlwaysOn)
        self.script.horizontalHeader().setVisible(not compact)
        self.script.horizontalHeader().resizeSection(CUT, NARROW_CUT_WIDTH if compact else CUT_WIDTH)
        self.search.setFixedWidth(76 if compact else 150)

    def share_width(self) -> None:
        """Give the script the width that the takes do not need, unless the editor has set it."""
        spare = self.width() - self._tables[1].columnCount() * TAKE_WIDTH - 20
        width = self.script_width or CUT_WIDTH + min(max(spare - CUT_WIDTH, 290), 480)
        self.splitter.setSizes([width, max(self.width() - width, 1)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_width()

    def find_selection(self) -> None:
        """Scroll to the selection, also if the editor has scrolled away from it."""
        self._shown = None
        self._reveal()

    def reveal_reading(self) -> None:
        reading = self._session.reading
        if reading and self.takes.isVisible() and (place := self._session.lined_script.place_of(reading)):
            self.takes.setCurrentIndex(index := self._tables[1].index(*place))
            self.takes.scrollTo(index)

    def place_of_word(self, row: int, word: int) -> QPoint:
        """Give the middle of a word, in the script's viewport."""
        text, corner = self._text(row)
        return (corner + text.speech.middle_of(word)).toPoint()

    def _text(self, row: int) -> tuple[RowText, QPointF]:
        """Give a row's wrapped text, and where its speech begins in the viewport."""
        cell = self.script.visualRect(self._tables[0].index(row, SCRIPT))
        text = RowText(self._session.lined_script.rows[row], self._cells[0].body, cell.width())
        return text, QPointF(cell.topLeft()) + text.speech_at

    def _word_at(self, row: int, point: QPoint, *, nearest: bool = False) -> int | None:
        if row < 0 or self._session.lined_script.rows[row].index is None:
            return None
        text, corner = self._text(row)
        return text.speech.word_at(QPointF(point) - corner, nearest=nearest)

    def _drag_over_words(self, point: QPoint) -> None:
        if self._anchor and (word := self._word_at(self._anchor[0], point, nearest=True)) is not None:
            self._session.select_words(*self._anchor, word)

    def _point_at_word(self, point: QPoint) -> None:
        if (word := self._word_at(row := self.script.rowAt(point.y()), point, nearest=True)) is not None:
            self._session.select_words(row, word, word)

    def _on_column_resized(self, section: int, _: int, width: int) -> None:
        if section == SCRIPT:
            self._fit_rows(width)

    def _lay_out(self) -> None:
        header = self.script.horizontalHeader()
        header.setFixedHeight(HEADER_HEIGHT)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        header.setSectionResizeMode(SCRIPT, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(CUT, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(CUT, CUT_WIDTH)
        header.sectionResized.connect(self._on_column_resized)
        self.takes.horizontalHeader().setDefaultSectionSize(TAKE_WIDTH)
        self.takes.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.takes.horizontalScrollBar().valueChanged.connect(self._redraw_header)
        self.script.horizontalScrollBar().setEnabled(False)
        self.script.setMinimumWidth(CUT_WIDTH + 150)
        self.splitter = QSplitter()
        self.splitter.setChildrenCollapsible(False)
        self.splitter.addWidget(self.script)
        self.splitter.addWidget(self.takes)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.splitterMoved.connect(lambda *_: setattr(self, "script_width", self.script.width()))
        bar = across(self.tools, self.search, spacing=0)
        bar.setStretch(0, 1)
        bar.setContentsMargins(0, 0, 6, 0)
        layout = down(bar, self.splitter, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.script)
        self.set_compact(False)

    def _reset(self) -> None:
        bar, before = self.takes.horizontalScrollBar(), self._columns
        self._columns = [each.name for each in self._session.lined_script.columns] if self._session.state else []
        column, within = divmod(bar.value(), TAKE_WIDTH)
        if bar.value() and column < len(before) and before[column] in self._columns:  # takes may have come before it
            column = self._columns.index(before[column])
        for table in self._tables:
            table.reset()
        self._fitted, self._drawn = [], {}
        self.share_width()
        self._fit_rows(self.script.columnWidth(SCRIPT))
        for view in self._views:
            view.updateGeometries()
        bar.setValue(column * TAKE_WIDTH + within)

    def _follow_rows(self) -> None:
        if self._session.state and len(self._session.lined_script.rows) != self.script.verticalHeader().count():
            self._reset()
        self._fit_rows(self.script.columnWidth(SCRIPT))

    def _fit_rows(self, width: int) -> None:
        rows, fitted = self._session.lined_script.rows if self._session.state else [], self._fitted
        self._fitted = [(row.line, row.index is None, width) for row in rows]
        for number, row in enumerate(rows):
            if fitted[number : number + 1] != self._fitted[number : number + 1]:
                height = row_height(row, self.font(), width)
                for view in self._views:
                    view.setRowHeight(number, height)
        if fitted != self._fitted:
            self._scrolling.restore()

    def _show_search(self) -> None:
        self._cells[0].sought = self.search.wanted
        self._redraw()

    def _redraw_changed(self) -> None:
        script, count = self.script, len(self._session.lined_script.rows) if self._session.state else 0
        first, last = max(script.rowAt(0), 0), script.rowAt(script.viewport().height())
        rows = range(first, count if last < 0 else min(last + 1, count))
        before, self._drawn = self._drawn, {row: row_state(self._session, row) for row in rows}
        for row in (row for row in rows if before.get(row) != self._drawn[row]):
            for view in self._views:
                view.viewport().update(0, view.rowViewportPosition(row), view.viewport().width(), view.rowHeight(row))
        if self._session.choices is not self._choices:
            self._choices = self._session.choices
            self._redraw()

    def _redraw_header(self, _: int) -> None:
        self.takes.horizontalHeader().viewport().update()

    def _redraw(self) -> None:
        for view in self._views:
            view.viewport().update()
            view.horizontalHeader().viewport().update()

    def _reveal(self) -> None:
        """Scroll to the selection if it has moved. A re-cut never scrolls the grid."""
        session = self._session
        if not session.state:
            return
        picked = session.reading and not session.in_cut(session.reading)
        shown = (session.row, session.reading.id if session.reading and picked else None)
        if shown != self._shown:
            self._shown = shown
            self.script.setCurrentIndex(self._tables[0].index(session.row, SCRIPT))
            self._scrolling.reveal(session.row)
            if picked:
                self.reveal_reading()

    def _reading_at(self, view: _View, point: QPoint) -> Reading | None:
        index = view.indexAt(point)
        row = self._session.lined_script.rows[index.row()]
        goes = row.cells[index.column()] if view is self.takes and row.index is not None else ()
        boxes = pictures(view.visualRect(index), len(goes))
        return (
            min(zip(goes, boxes, strict=True), key=lambda go: abs(go[1].center().x() - point.x()))[0] if goes else None
        )

    def _pressed(self, view: _View, point: QPoint, extend: bool) -> None:
        if (row := view.indexAt(point).row()) < 0:
            return
        session, word = self._session, self._word_at(row, point) if view is self.script else None
        if word is not None and extend and self._anchor and self._anchor[0] == row == session.row:
            session.select_words(*self._anchor, word)
            return
        self._anchor = None if word is None or extend else (row, word)
        if self._anchor:
            self.word_picked.emit(*self._anchor)
        elif not (reading := self._reading_at(view, point)):
            self.line_picked.emit(row, extend)
        elif extend:
            self._session.select(row, reading, extend=True)
        else:
            self.reading_picked.emit(reading)

    def _doubled(self, view: _View, point: QPoint) -> None:
        if (index := view.indexAt(point)).isValid():
            if self._reading_at(view, point):
                self.use_wanted.emit()
            elif view is self.script and index.column() == SCRIPT:
                self.fix_wanted.emit()

    def _menu(self, view: _View, point: QPoint) -> None:
        session, row = self._session, view.indexAt(point).row()
        word, rows = self._word_at(row, point) if view is self.script else None, session.selected_rows
        if row >= 0 and (row not in rows or len(rows) == 1) and not (row == session.row and word in session.words):
            session.select(row, self._reading_at(view, point))
            if word is not None:
                session.select_words(row, word, word)
        self.menu_wanted.emit(view.viewport().mapToGlobal(point))
