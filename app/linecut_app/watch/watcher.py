"""The loop: look, and where something has changed, analyse, cut and write."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

import linecut
from linecut.edit import Edit
from linecut.errors import LinecutError, ModelError, WriteError
from linecut.idioms.styles import Style
from linecut.own_files import write_sparing
from linecut.render.report import write_report
from linecut.scene import Scene
from linecut.tidying import tidy
from linecut_app.cut_options import Order
from linecut_app.job import Job
from linecut_app.panel.models.running import sentence
from linecut_app.terminal import note, progress_bar
from linecut_app.watch.arrivals import stamp_of
from linecut_app.watch.inputs import Drives, Inputs, Lookout

_REST = 50  # times as long as a look took, so that a large or slow folder is looked at less often
_LONGEST_RETRY = 120  # seconds


class Watcher:
    def __init__(
        self,
        job: Job,
        order: Order,
        style: Callable[[], Style],
        style_file: Path | None,
        report: Path | None,
        settle: float,
    ) -> None:
        self._job, self._order, self._style, self._report, self._settle = job, order, style, report, settle
        outputs = [*order.outputs, *filter(None, [report])]
        documents = (job.script, style_file, job.project.file("decisions"), order.changed, order.lut)
        self._lookout = Lookout(job, filter(None, (*documents, *job.options.takes.logs)), outputs, settle)
        self._homes = Drives([job.project.folder, *(path.parent for path in outputs if path.parent.exists())])
        self._written: dict[Path, tuple[object, Path]] = {}  # by output: what it shows, and the name that it got
        self._said: dict[str, list[str]] = {}
        self._next_try, self._retry_seconds = math.inf, settle

    def run(self) -> NoReturn:
        while True:
            began = time.process_time()
            try:
                inputs = self._due()
                rest = _REST * (time.process_time() - began)
                if inputs:
                    self._bring_up_to_date(inputs)
            except Exception as error:  # nobody may be there to start it again
                rest = self._settle
                self._say("faults", [sentence(error)])
                self._try_later()
            time.sleep(min(max(rest, min(self._settle / 2, 1)), max(self._settle, 10)))

    def _due(self) -> Inputs | None:
        if away := self._homes.away():  # writing would make the folder anew, on the wrong disk and without decisions
            self._say("waiting", [f"Waiting for {folder}, which is not there." for folder in away])
            return None
        inputs, news = self._lookout.look()
        self._say("waiting", self._lookout.notes)
        if not inputs or not inputs.footage:
            return None
        deleted = [path for path, (_, name) in self._written.items() if not stamp_of(name)]
        for path in deleted:
            del self._written[path]
        return inputs if news or deleted or time.monotonic() >= self._next_try else None

    def _bring_up_to_date(self, inputs: Inputs) -> None:
        """One output that fails does not hold back the others."""
        job, notes, errors = inputs.landed(self._job), list[str](), list[LinecutError]()

        def attempt(step: Callable[[], object]) -> None:
            try:
                step()
            except LinecutError as error:
                errors.append(error)

        def cut(scenes: Sequence[Scene]) -> None:
            edit = self._order.edit(job, scenes, self._style(), say=notes.append)
            notes.extend([_summary(scenes, edit), *edit.notes])
            if self._order.outputs:
                linecut.remember(job.project, edit)
            for path in self._order.outputs:
                attempt(partial(write, path, edit, partial(self._export, job, edit)))

        def write(path: Path, shown: object, writer: Callable[[Path], Iterable[str]]) -> None:
            shown = shown, self._order.lut and inputs.documents[self._order.lut]
            if path not in self._written or self._written[path][0] != shown:
                self._say("cut", [*self._said.get("cut", ()), *notes])
                name, remarks = write_sparing(job.project.cache, path, writer)
                self._written[path] = shown, name
                spared = f"{path} is not as linecut wrote it, so it is left alone."
                self._say(str(path), [*remarks, *[spared] * (name != path)])
                _tell(f"Wrote {name}")

        def everything() -> None:
            with progress_bar("Analysing") as progress:
                scenes = linecut.analyze_scenes(
                    job.script, job.media, project=job.project, options=job.options, progress=progress
                )
            if inputs.unchanged():
                notes.extend(each for scene in scenes for each in scene.notes)
                attempt(partial(cut, scenes))
                if self._report:
                    report = partial(write_report, scenes, cache=job.project.cache, lut=self._order.lut)
                    attempt(partial(write, self._report, scenes, report))

        tidy(job.project.cache.folder)
        attempt(everything)
        if not inputs.unchanged():  # a drive was pulled or a copy went on, so there is nothing true to say
            self._try_later()
            return
        notes.extend(map(str, errors))
        self._say("cut", notes)
        passing = any(isinstance(error, WriteError | ModelError) for error in errors)
        if passing or any(each.startswith("Cannot read") for each in notes):
            self._try_later()
        else:
            self._next_try, self._retry_seconds, self._said["faults"] = math.inf, self._settle, []

    def _export(self, job: Job, edit: Edit, path: Path) -> Iterable[str]:
        with progress_bar("Rendering") as progress:
            return linecut.export(edit, path, self._order.export_options(job, progress))

    def _try_later(self) -> None:
        self._next_try = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY)

    def _say(self, topic: str, sentences: list[str]) -> None:
        """Only what was not so the last time."""
        _tell(*(each for each in sentences if each not in self._said.get(topic, ())))
        self._said[topic] = sentences


def _tell(*sentences: str) -> None:
    with suppress(OSError):  # the log may be on the disk that is full
        note(*(f"{time.strftime('%H:%M:%S')} {each}" for each in sentences))


def _summary(scenes: Sequence[Scene], edit: Edit) -> str:
    takes = len({take.id for scene in scenes for take in scene.takes})
    covered, seconds = len(edit.lines) - len(edit.missing), float(edit.length / edit.format.rate)
    return f"{edit.name}: {covered} of {len(edit.lines)} lines from {takes} take{'s' * (takes != 1)}, {seconds:.1f} s."
