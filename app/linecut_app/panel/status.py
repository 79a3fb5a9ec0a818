"""What is under way, and what went wrong."""

import time
from collections.abc import Callable

from qtpy.QtCore import QTimer
from qtpy.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy, QWidget

from linecut_app.panel.controls import across, button, delayed, label
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.panel_model import PanelModel

STOPPED = "Analysis was stopped. What had finished is kept."
REST = 1.5  # seconds after playback in which the cut still holds, so that a key lands on the shot that was just seen
_LOOK_MS = 100


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f", about {round(seconds / 60)} min left" if seconds > 90 else f", about {5 * round(seconds / 5) or 5} s left"
    )


class Progress(QWidget):
    """Shows the progress of a transfer, while there is one, and otherwise of analysis."""

    def __init__(self, panel_model: PanelModel) -> None:
        super().__init__()
        self._panel_model, self._wanted = panel_model, True
        self.text, self.bar = label(role="quiet"), QProgressBar()
        self.cancel = button("Cancel", self._cancel)
        self.cancel.setStyleSheet("padding: 0 8px")
        self.bar.setTextVisible(False)
        self.bar.setMinimumWidth(40)
        self.setLayout(across(self.text, self.bar, self.cancel))
        panel_model.session.subscribe(Change.PROGRESS, self._show)
        self._show()

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self._show()

    def _cancel(self) -> None:
        if self._panel_model.transfers.task:
            self._panel_model.transfers.cancel()
        else:
            self._panel_model.analysis.cancel(STOPPED)

    def _show(self) -> None:
        analysis, transfers = self._panel_model.analysis, self._panel_model.transfers
        share = transfers.fraction if transfers.task else analysis.fraction
        analysing = "Reading the takes…" if share is None else f"Analysing{time_left(analysis.seconds_left)}"
        self.text.setText(f"{transfers.task}…" if transfers.task else analysing)
        self.bar.setValue(round(100 * (share or 0)))
        self.setHidden(not (self._wanted and (transfers.task or analysis.running)))


class ProvisionalBadge(QLabel):
    """Says that the cut is provisional and how many takes are in, and lets in more once the editor is at rest."""

    def __init__(self, panel_model: PanelModel, is_busy: Callable[[], bool]) -> None:
        super().__init__()
        self._panel_model, self._is_busy, self._compact = panel_model, is_busy, False
        self._rested_at = 0.0
        self.setObjectName("provisional")
        self.setMinimumWidth(1)  # or it would widen a compact window
        self._looking = QTimer(self)
        self._looking.setInterval(_LOOK_MS)
        self._looking.timeout.connect(self._look)
        panel_model.analysis.editor_is_busy = self._is_or_was_busy
        panel_model.session.subscribe(Change.SCENE | Change.PROGRESS, self._show)
        self._show()

    def set_compact(self, compact: bool) -> None:
        self._compact = compact
        self._show()

    def _is_or_was_busy(self) -> bool:
        if self._is_busy():
            self._rested_at = time.monotonic() + REST
            return True
        return time.monotonic() < self._rested_at

    def _look(self) -> None:
        model = self._panel_model
        if not self._is_or_was_busy() and not model.runner.pending:
            model.session.attempt(model.analysis.show_waiting)

    def _show(self) -> None:
        session, analysis = self._panel_model.session, self._panel_model.analysis
        if not (analysis.running or analysis.waiting):
            self._looking.stop()
        elif not self._looking.isActive():
            self._looking.start()
        takes_in = session.scene.provisional if session.state else None
        self.setVisible(takes_in is not None)
        if not takes_in:
            return
        if analysis.waiting and self._is_or_was_busy():
            short, tip = "more are ready", "More takes are ready. They are cut in when you stop."
        elif analysis.running or analysis.waiting:
            short, tip = "", "The lines that you have not touched are cut again as more takes come in."
        else:
            short, tip = "stopped", "Analysis stopped before the end. Press F5 to go on."
        full = " · ".join(filter(None, ("Provisional", str(takes_in), short)))
        self.setText(f"Provisional {takes_in.done}/{takes_in.total}" if self._compact else full)
        self.setToolTip(f"{takes_in} are in. {tip}")


class Banner(QFrame):
    """Shows one message at a time, and never takes the keyboard's focus.

    Beside a scene it keeps its place and its height when there is none, so that an answer moves nothing.
    """

    def __init__(self, panel_model: PanelModel) -> None:
        super().__init__()
        self._panel_model = panel_model
        self.setObjectName("banner")
        self.text = label(wrap=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 6)
        self.retry = button("Analyse again", panel_model.analysis.restart)
        self.dismiss = button("×", self._dismiss, "Dismiss")
        self.dismiss.setFlat(True)
        self.dismiss.setStyleSheet("background: transparent; border-color: transparent; padding: 2px 6px")
        layout = across(self.text, self.retry, self.dismiss)
        layout.setContentsMargins(8, 1, 2, 1)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._dismissed = ""
        self._fading = delayed(
            self, lambda: None if panel_model.session.notice_is_error else panel_model.session.show_notice("")
        )
        panel_model.session.subscribe(
            Change.NOTICE, lambda: self._fading.start(6000 + 100 * len(panel_model.session.notice))
        )
        panel_model.session.subscribe(Change.NOTICE | Change.PROGRESS | Change.SCENE, self._show)
        self._show()

    def _dismiss(self) -> None:
        self._dismissed = "" if self._panel_model.session.notice else self._panel_model.analysis.problem
        self._panel_model.session.show_notice("")

    def _show(self) -> None:
        session, problem = self._panel_model.session, self._panel_model.analysis.problem
        self._dismissed = self._dismissed if problem else ""
        text = session.notice or session.problem or (problem if problem != self._dismissed else "")
        grave = session.notice_is_error if session.notice else text != STOPPED
        if (mood := "none" if not text else "grave" if grave else "plain") != self.property("mood"):
            self.setProperty("mood", mood)
            self.style().polish(self)
        self.text.setText(text)
        self.retry.setVisible(bool(text) and text == problem)
        self.dismiss.setVisible(bool(text) and text != session.problem)
        self.setVisible(bool(text or session.state))
