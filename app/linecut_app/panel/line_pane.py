"""The Line pane: the timing of the selected line, in frames, and its other readings."""

from collections.abc import Callable
from functools import partial

from qtpy.QtCore import Qt, Signal
from qtpy.QtGui import QColor
from qtpy.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from linecut.cutting.explain import RunnerUp, Verdict
from linecut.notes import Note
from linecut.scene import Reading
from linecut_app.panel import theme
from linecut_app.panel.controls import Number, across, display_name, down, label, silently
from linecut_app.panel.inspector import Inspector
from linecut_app.panel.models.gestures import Gestures
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.session import Session
from linecut_app.terminal import shortened

_MOST_FRAMES = 9999
_TIPS = {
    "Pause": "Frames before the line's first word. Below 0 it overlaps the line before (< and >)",
    "Cut at": "Frames from the line's first word to the cut that brings it in. Below 0 the picture leads (, and .)",
    "Hold": "Frames after the line's last word",
}


class LinePane(Inspector):
    reading_picked = Signal(object)
    use_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.CUT | Change.CURSOR | Change.FINDINGS)
        self._gestures = Gestures(session)
        self.reason, self.caution = label(role="quiet", wrap=True), label(role="warning", wrap=True)
        self.remarks = label(wrap=True)
        self.rivals = QTreeWidget()
        self._readings: list[Reading] = []
        self._listed: object = None
        self.rivals.setAccessibleName("Readings of this line")
        self.rivals.setHeaderHidden(True)
        self.rivals.setColumnCount(3)
        self.rivals.setRootIsDecorated(False)
        self.rivals.setMinimumHeight(60)
        self.rivals.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rivals.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.rivals.currentItemChanged.connect(lambda item, _: self._pick(item))
        self.rivals.itemActivated.connect(lambda *_: self.use_wanted.emit())
        self.numbers, fields = {}, across(spacing=4)
        for name, tip in _TIPS.items():
            self.numbers[name] = number = Number(name, -_MOST_FRAMES, _MOST_FRAMES, 1, 54)
            number.setDecimals(0)
            number.setSuffix(" fr")
            number.setSpecialValueText("–")
            number.setToolTip(tip)
            number.valueChanged.connect(partial(self._set, name))
            fields.addWidget(label(name, "quiet"))
            fields.addWidget(number)
            fields.addSpacing(8)
        fields.addStretch(1)
        layout = down(fields, self.rivals, self.remarks, self.caution, self.reason, margin=6, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.rivals)
        session.subscribe(Change.CUT | Change.CURSOR, self._show_frames)

    def refresh(self) -> None:
        session, placed = self.session, self.session.placed
        explanation = session.explanation()
        verdicts = explanation.lines if explanation and placed else ()
        verdict = next((each for each in verdicts if each.line.id == session.current.line.id), None)
        self.reason.setText(self._reason(verdict))
        notes: list[str] = []
        if session.edit and placed:
            index = session.current.index
            notes = [each for each in session.edit.notes if isinstance(each, Note) and each.line == index]
            notes += [each.sentence for each in session.findings if each.line == index]
            if (picked := session.reading) and picked.doubts:
                notes.append(f"Check {session.lined_script.name(picked)}: {'; '.join(picked.doubts)}.")
                if said := " ".join(word.text for word in picked.words):
                    notes.append(f"It says “{shortened(said, 160)}”")
        self.caution.setText(shortened(" ".join(dict.fromkeys(notes)), 400))
        self.remarks.setText(shortened("  ".join(session.reading.remarks), 300) if session.reading else "")
        for each in (self.caution, self.remarks):
            each.setVisible(bool(each.text()))
        if self._listed != (listed := (id(session.cut), id(explanation), session.row)):
            self._listed = listed
            self._list(verdict)
        place = next((place for place, each in enumerate(self._readings) if each is session.reading), -1)
        with silently(self.rivals):
            self.rivals.setCurrentIndex(self.rivals.model().index(place, 0))

    def _frames(self) -> dict[str, int | None]:
        gestures, placed = self._gestures, self.session.placed
        cut = gestures.picture_cut()
        into = cut - placed.record_in if placed and cut is not None else None
        return {"Pause": gestures.pause(), "Cut at": into, "Hold": gestures.hold()}

    def _show_frames(self) -> None:
        for name, frames in self._frames().items():
            self.numbers[name].setEnabled(frames is not None)
            self.numbers[name].show_value(-_MOST_FRAMES if frames is None else frames)

    def _set(self, name: str, frames: float) -> None:
        gestures = self._gestures
        by: dict[str, Callable[[int], None]] = {
            "Pause": gestures.nudge_pause,
            "Cut at": gestures.roll,
            "Hold": gestures.hold_longer,
        }
        self.session.attempt(by[name], round(frames) - (self._frames()[name] or 0))
        self._show_frames()  # which differ from those typed where the takes have no more

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self.reading_picked.emit(self._readings[self.rivals.indexOfTopLevelItem(item)])

    def _reason(self, verdict: Verdict | None) -> str:
        session, placed = self.session, self.session.placed
        if not (placed and session.cut):
            return session.problem or ("This line is dropped. Press O to restore it." if session.state else "")
        if placed.line.id in session.cut.locked:
            reason = "Locked, so no re-cut changes it."
        elif placed.kept:
            reason = "Changed by hand, so a re-cut of the scene spares it."
        elif verdict and (session.in_cut(verdict.chosen) if verdict.chosen else not placed.heard):
            reason = verdict.reason.partition(" Next is ")[0]
        else:
            reason = "Chosen to fit the lines beside it. R cuts it again."
        return f"Line {placed.line.number}: {reason}"

    def _list(self, verdict: Verdict | None) -> None:
        """List the line's readings in the grid's order, each with what speaks against it."""
        session, ranked = self.session, {each.reading.id: each for each in (verdict.runners_up if verdict else ())}
        self._readings = session.lined_script.readings(session.row) if session.placed else []
        favourite = verdict.chosen.id if verdict and verdict.chosen else None
        with silently(self.rivals):
            self.rivals.clear()
            for reading in self._readings:
                why = (
                    "The style's choice" if reading.id == favourite else self._why_not(reading, ranked.get(reading.id))
                )
                why = "In the cut" if session.in_cut(reading) else why
                item = QTreeWidgetItem(
                    self.rivals, [session.lined_script.name(reading), session.lined_script.shot(reading), why]
                )
                item.setData(0, Qt.ItemDataRole.DecorationRole, QColor(session.lined_script.colours[reading.take.id]))
                if not session.in_cut(reading):
                    item.setForeground(2, QColor(theme.QUIET))

    def _why_not(self, reading: Reading, rival: RunnerUp | None) -> str:
        choices = self.session.choices
        if rival:
            worse = [display_name(title).lower() for title, cost in rival.differences if cost > 0]
            return f"Worse on: {', '.join(worse[:2])}" if worse else "As good"
        ruled_out = (
            ("Banned", reading.id in choices.banned),
            ("Take excluded", reading.take.id in choices.excluded),
            ("False start", not reading.complete),
            ("No-good take", reading.take.slate_for(reading.camera).no_good),
            ("Doubtful", reading.doubts),
        )
        return next((why for why, holds in ruled_out if holds), "")
