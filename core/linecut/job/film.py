"""String-outs, bins and the whole film in one call each, as the commands make them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from linecut.assistant.bins import SceneBin
from linecut.assistant.film import FilmScene
from linecut.assistant.stringouts import StringoutOptions
from linecut.edit import Edit
from linecut.job.assistant import Assistant
from linecut.job.calls import StrPath, job_for
from linecut.options import AnalysisOptions
from linecut.project import Project
from linecut.util.progress import Progress

_EVERY_READING = StringoutOptions()


def _ignore(done: float, total: float) -> None:
    """Report no progress."""


class Film:
    """A script and its analysed takes. The arguments are those of `linecut.cut`.

    `notes` holds what the commands would print as notes.
    """

    def __init__(
        self,
        script: StrPath | None,
        media: StrPath | Iterable[StrPath],
        *,
        project: Project | StrPath | None = None,
        scene: str | int | Iterable[str | int] | None = None,
        options: AnalysisOptions | None = None,
        progress: Progress = _ignore,
    ) -> None:
        self.notes: list[str] = []
        job = job_for(script, media, project, scene, options, progress, self.notes)
        self._assistant = Assistant.of(job, job.scenes())

    def scenes(self) -> list[FilmScene]:
        """List the script's scenes, each with its state and its current cut."""
        return self._assistant.film()

    def assembly(self, *, alternates: int = 0, sent_to: str = "") -> Edit:
        """Join every scene's current cut, with a card for each scene that has none.

        With `sent_to`, such as "the director", each cut that is no version yet is kept as one.
        """
        return self._noted(self._assistant.assembly(self._assistant.film(alternates, sent_to)).whole)

    def stringout(self, options: StringoutOptions = _EVERY_READING) -> Edit:
        """Lay every whole reading of each line back to back, from wide to tight, scene after scene."""
        return self._noted(self._assistant.stringouts(options).whole)

    def bins(self) -> list[SceneBin]:
        """Sort the files into a bin for each scene and setup, for `export_bins` or a host."""
        return self._assistant.bins()

    def write_report(self, path: StrPath, *, force: bool = False) -> tuple[str, ...]:
        """Write the coverage report as .html, or the lined script as .pdf or .csv, and return notes."""
        return self._assistant.report(Path(path), force=force)

    def _noted(self, edit: Edit) -> Edit:
        return replace(edit, notes=tuple(dict.fromkeys((*self.notes, *edit.notes))))
