"""The scene's versions."""

from collections.abc import Callable
from pathlib import Path

from linecut.cutting.cutter import Cutter
from linecut.editing import Answer, Cut, Editor
from linecut.job import Job
from linecut.job.current_cut import brought_in
from linecut.project.provisional import mark_for, marked_name, with_mark
from linecut.project.version_index import Version
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.session import Session

_VARIATIONS = 3


class VersionsModel:
    def __init__(self, session: Session) -> None:
        self._session = session

    def listed(self) -> list[Version]:
        """List them, the latest first."""
        return list(self._session.working.versions.list())[::-1] if self._session.cut else []

    def cut_of(self, name: str | None) -> Cut:
        """Give a version's cut or, for None, the one being worked on."""
        return self._session.working.versions.open(name) if name else self._session.start_of()

    def save(self, name: str = "", note: str = "") -> Version:
        working = self._session.working
        working.hold()
        version = working.versions.save(working.cut, name.strip(), note.strip())
        self._tell(
            f"Saved as {marked_name(version.name, mark_for(self._session.scene))}. It will always play as it does now."
        )
        return version

    def open(self, name: str) -> None:
        """Work on from a version, which itself stays as it is."""
        session = self._session
        said = f"You are working on from {name}, which stays as it was saved."
        session.take(f"Open {name}", Answer(self.cut_of(name), said, session.start_of()))

    def delete(self, name: str) -> None:
        self._session.working.versions.delete(name)
        self._tell(f"Deleted {name}.")

    def save_variations(self) -> None:
        """Save the best cuts that really differ from the style's own, once they have been found."""
        session = self._session
        scene, style, choices, versions = session.scene, session.style, session.choices, session.working.versions
        form = session.start_of().edit.format

        def vary() -> list[str]:
            cutter = Cutter(scene, form)  # its own, as it is used on the thread
            others = cutter.variations(style, choices, count=_VARIATIONS + 1)[1:]
            cuts = (with_mark(Cut(each.edit, style), mark_for(scene)) for each in others)
            return [versions.save(cut, note="A variation on the style's cut").name for cut in cuts]

        def tell(names: list[str]) -> None:
            self._tell(f"Saved {', '.join(names)}." if names else "These takes allow no cut that really differs.")

        session.runner.submit(vary, tell, session.show_error)

    def bring_in(self, job: Job, path: Path, otherwise: Callable[[str], object]) -> None:
        """Make a version of a timeline that was changed in a host. `otherwise` is told why, if it is no such cut."""
        session = self._session
        scene, sent, versions = session.scene, session.start_of(), session.working.versions

        def read() -> Version:
            cut = brought_in(job, Editor(scene, sent.edit.format), path, sent)
            return versions.save(cut, note=f"From {path.name}")

        def tell(version: Version) -> None:
            self._tell(f"{path.name} is now the version {version.name}. Open it under Versions to work on it.")

        session.runner.submit(read, tell, otherwise)

    def _tell(self, notice: str) -> None:
        self._session.notify(Change.VERSIONS)
        self._session.show_notice(notice)
