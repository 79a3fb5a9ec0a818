"""The state of the window, without Qt. Every change is saved in the project at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import linecut
from linecut.errors import LinecutError
from linecut.exports import Host
from linecut.project import Project
from linecut.wide.decisions import Setup, decide, wide_decisions
from linecut.wide.director import Direction, Director
from linecut.wide.options import Delivery
from linecut.wide.pins import Pin, saved_pins, with_pins
from linecut.wide.rushes import Rush
from linecut.wide.styles import DirectingStyle
from linecut_app.directing import typed
from linecut_app.directing.sending import send_to
from linecut_app.panel.models.running import Runner


@dataclass(frozen=True)
class State:
    setup: Setup
    director: Director
    pins: tuple[Pin, ...]
    direction: Direction
    notes: tuple[str, ...]


class Booth:
    """Changes are worked out one at a time, off the window's thread."""

    def __init__(
        self,
        project: Project,
        setup: Setup,
        runner: Runner,
        shown: Callable[[State], object],
        said: Callable[[str], object],
        endpoint: "linecut.Endpoint | None" = None,
    ) -> None:
        self._project, self._setup, self._runner, self._endpoint = project, setup, runner, endpoint
        self._shown, self._said = shown, said
        self._latest: State | None = None
        self._closed = False
        self._change(lambda: None, restage=True)

    def close(self) -> None:
        self._closed = True
        self._runner.close()

    def set_style(self, style: DirectingStyle) -> None:
        self._change(lambda: self._set_up(style=style))

    def set_weight(self, name: str, value: float) -> None:
        self._change(lambda: self._set_up(style=self._setup.style.with_weights({name: value})))

    def set_delivery(self, delivery: Delivery) -> None:
        self._change(lambda: self._set_up(delivery=delivery), restage=True)

    def cast(
        self,
        names: Sequence[str] = (),
        merges: Sequence[str] = (),
        ignored: Sequence[str] = (),
        included: Sequence[str] = (),
    ) -> None:
        """Each as it is typed on the command line."""

        def save() -> None:
            castings = typed.castings(self._state.director.stage, names, merges, ignored, included)
            decide(self._project, lambda saved: saved.with_casting(*castings))

        self._change(save, restage=True)

    def unmerge(self) -> None:
        def save() -> None:
            files = {each.fingerprint for each in self._state.director.stage.recording.media}
            decide(self._project, lambda saved: saved.without_merges(files))

        self._change(save, restage=True)

    def pin(self, rush: Rush, start: float, end: float) -> None:
        whole = rush.size == "wide"
        size = rush.size if rush.size in ("close", "medium") else None
        pin = Pin(start, end, () if whole else rush.people, size, rush.camera)
        self._pin(lambda pins: [*(each for each in pins if each.start < start - 0.01 or each.end > end + 0.01), pin])

    def unpin(self, pin: Pin) -> None:
        self._pin(lambda pins: [each for each in pins if each != pin])

    def export(self, path: Path, rush: Rush | None = None) -> None:
        def write() -> tuple[str, ...]:
            edit = self._state.director.rush_edit(rush) if rush else self._state.direction.edit
            return (
                *linecut.export(edit, path, linecut.ExportOptions(progress=self._progress("Rendering"))),
                f"Wrote {path}",
            )

        self._errand(write)

    def send(self, host: Host) -> None:
        self._errand(lambda: send_to(host, self._state.direction.edit))

    @property
    def _state(self) -> State:
        if self._latest is None:
            raise LinecutError("The recording has not been analysed.")
        return self._latest

    def _errand(self, work: Callable[[], Sequence[str]]) -> None:
        self._runner.think(lambda: " ".join(work()), self._said, self._said)

    def _set_up(self, **changes: DirectingStyle | Delivery) -> None:
        self._setup = replace(self._setup, **changes)  # type: ignore[arg-type]
        decide(self._project, lambda saved: saved.with_setup(self._setup))

    def _pin(self, change: Callable[[Sequence[Pin]], Sequence[Pin]]) -> None:
        def save() -> None:
            stage = self._state.director.stage
            decide(self._project, lambda saved: with_pins(saved, stage, change(saved_pins(saved, stage))))

        self._change(save)

    def _progress(self, title: str) -> Callable[[float, float], None]:
        def report(done: float, total: float) -> None:
            if self._closed:
                raise LinecutError("Cancelled.")
            self._runner.post(lambda: self._said(f"{title}: {done / max(total, 1e-9):.0%}"))

        return report

    def _change(self, save: Callable[[], object], *, restage: bool = False) -> None:
        def work() -> State:
            save()
            director, notes = self._staged() if restage else (self._state.director, self._state.notes)
            pins = saved_pins(wide_decisions(self._project), director.stage)
            self._latest = State(self._setup, director, pins, director.direct(self._setup.style, pins), notes)
            return self._latest

        def failed(sentence: str) -> None:
            if self._latest:
                self._shown(self._latest)  # which takes back what was typed
            self._said(sentence)

        self._runner.think(work, self._shown, failed)

    def _staged(self) -> tuple[Director, tuple[str, ...]]:
        setup, cache = self._setup, self._project.cache
        progress = self._progress("Analysing")
        stage = linecut.analyze_stage(setup.media, project=self._project, options=setup.options, progress=progress)
        cues, failures = linecut.model_cues(stage, self._endpoint, cache, progress) if self._endpoint else (None, ())
        return Director(stage, setup.delivery, cues=cues, cache=cache), (*stage.notes, *failures)
