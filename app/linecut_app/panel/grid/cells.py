"""How the grid's cells are drawn."""

import math

from qtpy.QtCore import QModelIndex, QPointF, QRect, QRectF, Qt
from qtpy.QtGui import QColor, QFont, QPainter, QPen
from qtpy.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from linecut.scene import Reading
from linecut_app.panel import theme
from linecut_app.panel.grid import marks
from linecut_app.panel.grid.marks import draw_badges, draw_lining, draw_tag, write
from linecut_app.panel.grid.stills import Stills
from linecut_app.panel.grid.words import look, paragraph
from linecut_app.panel.models.lined_script import Row
from linecut_app.panel.models.session import Session
from linecut_app.panel.painting import faded, ink_on, sized
from linecut_app.terminal import shortened

SCRIPT, CUT = 0, 1
TAKE_WIDTH, CUT_WIDTH, NARROW_CUT_WIDTH = 84, 168, 104
ROW_HEIGHT, OMITTED_HEIGHT = 47, 22
PICTURE_HEIGHT, GUTTER, CUE_HEIGHT = 38, 28, 16
_LONGEST_ACTION = 240  # characters; the rest is in the tool tip
_FOUND = look(theme.DEEP, theme.WARNING)
_SELECTED, _LIFTED = look("white", theme.ACCENT), look(theme.FAINT, struck=True)


class RowText:
    """A row's action and speech, wrapped to the script's column."""

    def __init__(self, row: Row, font: QFont, script_width: int) -> None:
        width = max(script_width - GUTTER - 8, 40)
        self.action = paragraph(shortened(row.line.action, _LONGEST_ACTION), sized(font, 11, italic=True), width)
        self.speech = paragraph(row.line.text, font, width)
        self.cue_top = 3 + (self.action.height + 2 if row.line.action else 0)
        self.speech_at = QPointF(GUTTER, self.cue_top + CUE_HEIGHT)


def row_height(row: Row, font: QFont, script_width: int) -> int:
    if row.index is None:
        return OMITTED_HEIGHT
    text = RowText(row, font, script_width)
    return max(ROW_HEIGHT, math.ceil(text.speech_at.y() + text.speech.height) + 6)


def row_state(session: Session, number: int) -> object:
    """Give all that a row is drawn from besides the scene and the bans, to tell whether it has changed."""
    row = session.lined_script.rows[number]
    placed = session.edit.lines[row.index] if session.edit and row.index is not None else None
    readings = [each and each.id for each in (placed.seen, placed.heard)] if placed else None
    return (
        (row.line, row.index is None, bool(row.index), number in session.selected_rows),
        (session.words, session.reading and session.reading.id) if number == session.row else None,
        placed and (readings, placed.kept, placed.lifted, placed.split, placed.reacts),
        session.cut and row.line.id in session.cut.locked,
        any(each.line == row.index for each in session.findings),
    )


def pictures(cell: QRect, count: int) -> list[QRectF]:
    """Divide a cell among a take's readings of one line, side by side."""
    width = (cell.width() - 14) / max(count, 1)
    return [QRectF(cell.left() + 12 + n * width, cell.top() + 4, width - 2, PICTURE_HEIGHT) for n in range(count)]


class _Cells(QStyledItemDelegate):
    def __init__(self, session: Session, stills: Stills, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self._stills = session, stills
        self.body = parent.font()
        self.tiny = sized(self.body, 9)
        self.small, self.cue = sized(self.body, 10), sized(self.body, 11, bold=True)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        box = QRectF(option.rect)
        painter.save()
        painter.setClipRect(box)
        painter.fillRect(box, QColor("#2c3342" if index.row() in self.session.selected_rows else theme.BASE))
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), QColor(theme.DEEP))
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.draw(painter, option.rect, self.session.lined_script.rows[index.row()], index.column())
        painter.restore()

    def draw(self, painter: QPainter, cell: QRect, row: Row, column: int) -> None:
        raise NotImplementedError

    def colour(self, reading: Reading) -> QColor:
        return QColor(self.session.lined_script.colours.get(reading.take.id, theme.FAINT))

    def draw_still(self, painter: QPainter, box: QRectF, reading: Reading) -> None:
        """Draw the thumbnail to fill the box, cropped about the largest face."""
        painter.fillRect(box, QColor(theme.RAISED))
        if (image := self._stills.still(reading)) and not image.isNull():
            scale = max(box.width() / image.width(), box.height() / image.height())
            width, height = box.width() / scale, box.height() / scale
            middle = reading.view.faces[0].x if reading.view.faces else 0.5
            left = min(max(middle * image.width() - width / 2, 0), image.width() - width)
            painter.drawImage(box, image, QRectF(left, (image.height() - height) / 2, width, height))

    def badges(self, reading: Reading) -> list[str]:
        choices = self.session.choices
        wanted = (
            (marks.LOCK, reading.id in choices.pinned),
            (marks.BAN, reading.id in choices.banned),
            (marks.FALSE_START, not reading.complete),
            (marks.DOUBT, reading.doubts and reading.complete),
        )
        return [badge for badge, worn in wanted if worn]


class TakeCells(_Cells):
    def draw(self, painter: QPainter, cell: QRect, row: Row, column: int) -> None:
        session, readings = self.session, row.cells[column]
        if not readings or row.index is None:
            return
        on_screen = any(row.line.speaker in each.view.visible for each in readings)
        colour = self.colour(readings[0])
        draw_lining(painter, cell.left() + 6, cell.top(), cell.bottom() + 1, colour, on_screen=on_screen)
        for reading, box in zip(readings, pictures(cell, len(readings)), strict=True):
            chosen = session.in_cut(reading)
            ruled_out = reading.id in session.choices.banned or reading.take.id in session.choices.excluded
            self.draw_still(painter, box, reading)
            if not chosen:
                painter.fillRect(box, faded(QColor(theme.BASE), 0.85 if ruled_out else 0.35))
            caption = box.adjusted(0, PICTURE_HEIGHT - 12, 0, 0)
            painter.fillRect(caption, colour if chosen else faded(QColor(theme.DEEP), 0.85))
            ink = ink_on(colour) if chosen else theme.FAINT if ruled_out else theme.TEXT
            shot = session.lined_script.shot(reading)
            name = shot if len(readings) == 1 else shot.split()[0]
            write(painter, caption.adjusted(3, 0, 0, 0), name, ink, self.tiny)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if chosen:
                painter.setPen(QPen(colour, 2))
                painter.drawRect(box.adjusted(1, 1, -1, -1))
            if reading is session.reading:
                painter.setPen(QPen(QColor("white"), 1.5))
                painter.drawRoundedRect(box.adjusted(-1.5, -1.5, 1.5, 1.5), 2, 2)
            draw_badges(painter, box, self.badges(reading), self.small)


class ScriptCells(_Cells):
    """The line, and beside it what the cut does with it."""

    sought = ""  # what the search field holds

    def draw(self, painter: QPainter, cell: QRect, row: Row, column: int) -> None:
        if row.index is None:
            font = sized(self.body, 11, italic=column == CUT)
            font.setStrikeOut(column == SCRIPT)
            text = f"{row.line.speaker}: {row.line.text}" if column == SCRIPT else "Dropped"
            write(painter, QRectF(cell).adjusted(GUTTER if column == SCRIPT else 8, 0, -8, 0), text, theme.FAINT, font)
            if column == SCRIPT:
                write(painter, QRectF(cell).adjusted(7, 0, 0, 0), str(row.line.number), theme.FAINT, self.small)
            return
        if column == SCRIPT:
            self._draw_line(painter, QRectF(cell), row)
        elif self.session.edit:
            self._draw_cut(painter, QRectF(cell), row, row.index)

    def _draw_line(self, painter: QPainter, box: QRectF, row: Row) -> None:
        line, text = row.line, RowText(row, self.body, int(box.width()))
        cue = QRectF(box.left() + GUTTER, box.top() + text.cue_top, box.width() - GUTTER - 8, CUE_HEIGHT)
        number = str(line.number)
        write(painter, QRectF(box.left() + 7, cue.top(), GUTTER, CUE_HEIGHT), number, theme.QUIET, self.small)
        placed = self.session.edit.lines[row.index] if self.session.edit and row.index is not None else None
        if placed and placed.kept:
            painter.fillRect(QRectF(box.left(), box.top(), 3, box.height() - 1), QColor(theme.CHANGED))
            cue.setRight(draw_tag(painter, cue.right(), cue.top() + 1, "edited", theme.CHANGED, self.small) - 4)
        worn = (
            (marks.LOCK, self.session.cut and line.id in self.session.cut.locked),
            (marks.FINDING, any(each.line == row.index for each in self.session.findings)),
        )
        badges = [badge for badge, wears in worn if wears]
        draw_badges(painter, cue.translated(0, -2), badges, self.small)
        cue.setRight(cue.right() - len(badges) * (marks.BADGE + 2))
        used = write(painter, cue, f"{line.speaker} (O.S.)" if line.off_screen else line.speaker, theme.QUIET, self.cue)
        if row.shortfall:
            colour = theme.GRAVE if row.shortfall.grave else theme.WARNING
            write(painter, cue.adjusted(used + 8, 0, 0, 0), row.shortfall.text, colour, self.small)
        elif line.parentheticals:
            direction = f"({line.parentheticals[0].strip('()')})"
            write(painter, cue.adjusted(used + 8, 0, 0, 0), direction, theme.QUIET, sized(self.body, 11, italic=True))
        session, speech = self.session, text.speech
        found = [(*each, _FOUND) for each in text.action.matches(self.sought)]
        text.action.draw(painter, box.topLeft() + QPointF(GUTTER, 3), theme.QUIET, found)
        lifted = placed.lifted if placed else frozenset()
        found = [(*speech.span_of(range(word, word + 1 + (word + 1 in lifted))), _LIFTED) for word in lifted]
        found += [(*each, _FOUND) for each in speech.matches(self.sought)]
        if row is session.current and session.words:
            found.append((*speech.span_of(session.words), _SELECTED))
        speech.draw(painter, box.topLeft() + text.speech_at, theme.TEXT, found)

    def _draw_cut(self, painter: QPainter, box: QRectF, row: Row, index: int) -> None:
        session = self.session
        reading, narrow = session.chosen[index], box.width() < CUT_WIDTH
        picture = QRectF(box.left() + (3 if narrow else 8), box.top() + 4, 0 if narrow else 58, PICTURE_HEIGHT)
        if not reading or not session.edit:
            painter.setPen(QPen(QColor(theme.GRAVE), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(picture)
            gap = QRectF(picture.right() + 7, picture.top(), box.right() - picture.right() - 9, 14)
            write(painter, gap, "Missing", theme.GRAVE, self.cue)
            why = "All ruled out" if any(row.cells) else "In no take" + " yet" * bool(session.scene.provisional)
            write(painter, gap.translated(0, 14), why, theme.QUIET, self.small)
            return
        placed = session.edit.lines[index]
        top = box.top() + (0 if placed.split is None and index else 5)  # the bar breaks where the picture cuts
        painter.fillRect(QRectF(box.left() + 1, top, 4, box.bottom() - top), self.colour(reading))
        if not narrow:
            self.draw_still(painter, picture, placed.seen or reading)
        draw_badges(painter, box if narrow else picture, self.badges(reading), self.small)
        text = QRectF(picture.right() + 7, picture.top() - 1, box.right() - picture.right() - 9, 14)
        write(painter, text, session.lined_script.name(reading), theme.TEXT, self.cue)
        write(painter, text.translated(0, 14), session.lined_script.shot(reading), theme.QUIET, self.small)
        dubbed = placed.heard and placed.heard.take.id != reading.take.id
        split = f"{'J' if placed.split > 0 else 'L'} {abs(placed.split)} fr" if placed.split else ""
        remarks = (split, "reaction" if placed.reacts else "", "other sound" if dubbed else "")
        write(painter, text.translated(0, 27), " · ".join(filter(None, remarks)), theme.QUIET, self.small)
