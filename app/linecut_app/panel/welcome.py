"""The page that shows until there is a scene: it asks for takes and a script."""

from collections.abc import Callable
from functools import partial

from qtpy.QtCore import Qt, Signal
from qtpy.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from linecut.project import Sources
from linecut_app.panel import dialogs
from linecut_app.panel.controls import across, button, counted, down, label
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.panel_model import PanelModel
from linecut_app.panel.status import Progress

_RECENT = 12


def takes_name(sources: Sources) -> str:
    media = sources.media
    if len(media) <= 2:
        return " and ".join(each.name for each in media)
    elsewhere = " and elsewhere" if len({each.parent for each in media}) > 1 else ""
    return f"{counted(len(media), 'item')} from {media[0].parent.name}{elsewhere}"


class Welcome(QWidget):
    directing_wanted = Signal(object)  # the Setup of a wide recording

    def __init__(self, panel_model: PanelModel) -> None:
        super().__init__()
        self._panel_model, new_job = panel_model, panel_model.new_job
        self.takes, self.script, self.advice = label(wrap=True), label(wrap=True), label(role="quiet", wrap=True)
        self.no_script = self._button("No script", lambda: new_job.set_script(None))
        self.no_script.setToolTip("The lines and speakers are then guessed from the takes")
        self.recent = QPushButton("Recent")
        self.recent.setMenu(self.recent_menu(self))
        self.afresh = self._button("Start again", new_job.clear)
        takes = self._card(
            "Takes",
            self.takes,
            self._button("Folder…", self.add_folder),
            self._button("Files…", self.add_files),
            self._button("Resolve's bin", panel_model.transfers.fetch_from_resolve),
        )
        choose, paste = self._button("File…", self.choose_script), self._button("Paste…", self.paste_script)
        script = self._card("Script", self.script, choose, paste, self.no_script)
        self.recordings = QPushButton("Recent")
        self.recordings.setMenu(self._recordings_menu())
        about = label("A play, a panel or a podcast, from one camera or several. It needs no script.", wrap=True)
        wide = self._card(
            "Or direct a wide shot", about, self._button("Recording…", self.choose_recording), self.recordings
        )
        column = QWidget()
        column.setMaximumWidth(520)
        column.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        heading = across(label("Cut a scene", "title"), None, self.recent, self.afresh)
        column.setLayout(down(None, heading, takes, script, Progress(panel_model), self.advice, wide, None, spacing=12))
        layout = across(None, column, None, margin=16)
        layout.setStretch(1, 100)
        self.setLayout(layout)
        panel_model.session.subscribe(Change.PROGRESS, self._show)
        self._show()

    def add_folder(self) -> None:
        if paths := dialogs.ask_folder(self):
            self._panel_model.new_job.add(paths)

    def add_files(self) -> None:
        if paths := dialogs.ask_takes(self):
            self._panel_model.new_job.add(paths)

    def choose_script(self) -> None:
        if path := dialogs.ask_script(self):
            self._panel_model.new_job.set_script(path)

    def paste_script(self) -> None:
        hint = "Put each speaker's name in capitals above their speech, or write NAME: speech."
        if (dialog := dialogs.TextDialog(self, "Paste the script", hint)).exec():
            self._panel_model.new_job.paste_script(dialog.text.toPlainText())

    def choose_recording(self) -> None:
        from linecut.job.directing import setup_for

        if paths := dialogs.ask_takes(self):
            self.directing_wanted.emit(setup_for(self._panel_model.project, paths))

    def recent_menu(self, parent: QWidget) -> QMenu:
        menu, panel_model = QMenu("Recent", parent), self._panel_model

        def fill() -> None:
            menu.clear()
            for sources in panel_model.project.recent_jobs()[:_RECENT]:
                script = sources.script.stem if sources.script else "No script"
                title = f"{sources.scene or script}: {takes_name(sources)}"
                reopen = partial(panel_model.session.attempt, panel_model.new_job.reopen, sources)
                menu.addAction(title.replace("&", "&&")).triggered.connect(lambda _=False, reopen=reopen: reopen())
            if menu.isEmpty():
                menu.addAction("Nothing yet").setEnabled(False)

        menu.aboutToShow.connect(lambda: panel_model.session.attempt(fill))
        return menu

    def _recordings_menu(self) -> QMenu:
        menu, project, attempt = QMenu(self), self._panel_model.project, self._panel_model.session.attempt

        def fill() -> None:
            menu.clear()
            for setup in project.directing().setups[:_RECENT]:
                reopen = partial(attempt, lambda setup: self.directing_wanted.emit(project.relinked(setup)), setup)
                action = menu.addAction(setup.media[0].name.replace("&", "&&"))
                action.triggered.connect(lambda _=False, reopen=reopen: reopen())
            if menu.isEmpty():
                menu.addAction("Nothing yet").setEnabled(False)

        menu.aboutToShow.connect(lambda: attempt(fill))
        return menu

    def _button(self, text: str, action: Callable[[], object]) -> QPushButton:
        return button(text, partial(self._panel_model.session.attempt, action))

    def _card(self, title: str, state: QLabel, *buttons: QPushButton) -> QFrame:
        card = QFrame()
        card.setObjectName("card")
        state.setAlignment(Qt.AlignmentFlag.AlignTop)
        state.setMinimumHeight(36)
        card.setLayout(down(label(title, "heading"), state, across(*buttons, None), margin=14))
        return card

    def _show(self) -> None:
        new_job, analysis = self._panel_model.new_job, self._panel_model.analysis
        sources = new_job.sources
        self.takes.setText(
            takes_name(sources) if sources.media else "Drop camera files, sound files or their folders here."
        )
        if new_job.script_settled:
            self.script.setText(
                sources.script.name if sources.script else "None: the lines will be guessed from the takes."
            )
        else:
            self.script.setText(
                "Drop it here: Final Draft, Fountain, PDF, Word or plain text. A whole screenplay will do."
            )
        self.afresh.setVisible(bool(sources.media) or new_job.script_settled)
        if analysis.running:
            advice = "A provisional cut appears once the first takes are in, and improves as the rest follow."
        elif analysis.problem:
            advice = f"{analysis.problem} Choose another script or add takes, or start again."
        elif sources.media or new_job.script_settled:
            advice = f"Now add the {'script' if sources.media else 'takes'}, and analysis starts."
        else:
            advice = "linecut finds the scene that the takes cover. Your files are only ever read."
        self.advice.setText(advice)
