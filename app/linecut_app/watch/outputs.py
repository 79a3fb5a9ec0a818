"""One round of a watch: analysing what has landed, and writing what has changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import linecut
from linecut.edit import Edit
from linecut.errors import LinecutError, ModelError, StorageError, WorkersError, WriteError
from linecut.idioms.styles import Style
from linecut.media.kinds import stamp_of
from linecut.own_files import write_sparing
from linecut.render.report import write_report
from linecut.scene import Scene
from linecut_app.cut_options import Order
from linecut_app.job import Job
from linecut_app.picking import missing_lines
from linecut_app.terminal import progress_bar
from linecut_app.watch.inputs import Inputs
from linecut_app.watch.log import Log, tell

_PASSING = ModelError | StorageError | WorkersError | WriteError


class Outputs:
    def __init__(self, job: Job, order: Order, style: Callable[[], Style], report: Path | None) -> None:
        self._job, self._order, self._style, self._report = job, order, style, report
        self.paths = [*order.outputs, *filter(None, [report])]
        self._written: dict[Path, tuple[object, Path]] = {}  # by output: what it shows, and the name that it got
        self._log, self._errors = Log(), list[LinecutError]()

    def forget_deleted(self) -> bool:
        """Returns whether there were any."""
        before, self._written = self._written, {path: v for path, v in self._written.items() if stamp_of(v[1])}
        return len(self._written) < len(before)

    def update(self, inputs: Inputs) -> bool:
        """Returns False after trouble that may pass by itself. One output that fails does not hold back the others."""
        job, self._errors, notes = inputs.landed(self._job), [], []
        with self._carrying_on():
            with progress_bar("Analysing") as progress:
                scenes = linecut.analyze_scenes(
                    job.script, job.media, project=job.project, options=job.options, progress=progress
                )
            if inputs.unchanged():
                self._log.state("takes", *(notes := [each for scene in scenes for each in scene.notes]))
                with self._carrying_on():
                    self._cut(job, scenes)
                if self._report:
                    report = partial(write_report, scenes, cache=job.project.cache, lut=self._order.lut)
                    self._write(self._report, scenes, report)
        if not inputs.unchanged():  # a drive was pulled or a copy went on, which explains any error
            return False
        self._log.state("errors", *map(str, self._errors))
        unread = any(each.startswith("Cannot read") for each in (*notes, *map(str, self._errors)))
        return not unread and not any(isinstance(error, _PASSING) for error in self._errors)

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except LinecutError as error:
            self._errors.append(error)

    def _cut(self, job: Job, scenes: Sequence[Scene]) -> None:
        def export(path: Path) -> Iterable[str]:
            with progress_bar("Rendering") as progress:
                return linecut.export(edit, path, self._order.export_options(job, progress))

        notes: list[str] = []
        edit = self._order.edit(job, scenes, self._style(), say=notes.append)
        self._log.state("cut", *notes, _summary(scenes, edit), *missing_lines(scenes), *edit.notes)
        if self._order.outputs:
            linecut.remember(job.project, edit)
        for path in self._order.outputs:
            with self._carrying_on():
                self._write(path, edit, export)

    def _write(self, path: Path, shown: object, writer: Callable[[Path], Iterable[str]]) -> None:
        shown = shown, self._order.lut and stamp_of(self._order.lut)
        if path not in self._written or self._written[path][0] != shown:
            name, notes = write_sparing(self._job.project.cache, path, writer)
            self._written[path] = shown, name
            self._log.state(
                path, *notes, *[f"{path} is not as linecut wrote it, so it is left alone."] * (name != path)
            )
            tell(f"Wrote {name}")


def _summary(scenes: Sequence[Scene], edit: Edit) -> str:
    takes = len({take.id for scene in scenes for take in scene.takes})
    covered, seconds = len(edit.lines) - len(edit.missing), float(edit.length / edit.format.rate)
    return f"{edit.name}: {covered} of {len(edit.lines)} lines from {takes} take{'s' * (takes != 1)}, {seconds:.1f} s."
