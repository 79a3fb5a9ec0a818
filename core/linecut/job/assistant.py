"""A job's string-outs, scene bins and whole film."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Self, TypeVar

from linecut.assistant.bins import SceneBin, scene_bin
from linecut.assistant.film import FilmScene, film_scenes
from linecut.assistant.stringouts import StringoutOptions, string_out
from linecut.edit import Edit, Format
from linecut.errors import LinecutError
from linecut.exports import Host
from linecut.job.current_cut import CurrentCut
from linecut.job.dialogue import Job
from linecut.job.outputs import Outputs
from linecut.job.own_cuts import fitted_edit
from linecut.project.provisional import mark_for, marked_name
from linecut.scene import Scene
from linecut.timelines.join import join_edits
from linecut.util.own_files import check_report, safe_file_name, writing

T = TypeVar("T")

EACH_SCENE = "{scene}"
"""In an output's name, this asks for a file for each scene, and stands for the name of its sequence."""

_CARD_LINES = 2
_LINED_SCRIPTS = {".pdf": "linecut.render.lined_pdf", ".csv": "linecut.render.lined_csv"}


@dataclass(frozen=True)
class Sequences:
    """A timeline, and the scenes' own that it is joined from."""

    whole: Edit
    parts: tuple[Edit, ...]
    cuts: bool = False  # they are remembered for a re-cut. A string-out would only be mistaken for a cut


def destination(outputs: Outputs, host: Host | None) -> str:
    """Say where a timeline goes, for the notes of its scenes' versions. Empty if it goes nowhere."""
    return ", ".join([*(path.name for path in outputs.files), *([host.title()] if host else [])])


@dataclass(frozen=True)
class Assistant:
    """The work on a job's analysed scenes, in one timeline format."""

    job: Job
    scenes: Sequence[Scene]
    format: Format
    whole_script: bool = True  # False leaves out the script's other scenes

    @classmethod
    def of(cls, job: Job, scenes: Sequence[Scene]) -> Self:
        """Work in the format of the host's timeline, or else of the footage."""
        return cls(job, scenes, job.format_for(scenes))

    @cached_property
    def listed(self) -> list[FilmScene]:
        """The script's scenes or, if the job names some, only those."""
        from linecut.analysis.scenes import cached_script
        from linecut.script.selection import select_scenes

        job = self.job
        script = cached_script(job.script, job.project.cache) if job.script else None
        film = film_scenes(script, self.scenes)
        if self._mark:
            film = [replace(each, name=marked_name(each.name, self._mark)) for each in film]
        if not self.whole_script:
            return [each for each in film if each.scene]
        if not script or not job.options.scenes:
            return film
        named = select_scenes(script, *job.options.scenes)
        return [each for each in film if each.written in named]

    def stringouts(self, options: StringoutOptions) -> Sequences:
        """String out each scene. One of which the options leave nothing is left out, with a note."""
        kind = "dailies" if options.dailies else "string-out"
        edits = [string_out(scene, f"{name} {kind}", self.format, options) for name, scene in self._shot()]
        lacking = "circled take" if options.circled else "whole reading"
        lacking += " with its speaker on screen" if options.on_screen else ""
        if not (parts := tuple(edit for edit in edits if edit.length)):
            raise LinecutError(f"There is nothing to string out: no scene has a {lacking}.")
        self.job.feedback.note(*(f"{edit.name} is empty: it has no {lacking}." for edit in edits if not edit.length))
        return Sequences(edits[0] if len(edits) == 1 else join_edits(f"{self._title} {kind}", edits), parts)

    def bins(self) -> list[SceneBin]:
        """Sort each scene's files into a bin."""
        return [scene_bin(scene, name, self.format) for name, scene in self._shot()]

    def film(self, alternates: int = 0, sent_to: str = "") -> list[FilmScene]:
        """List the scenes, each as `with_cut` gives it."""
        return [self.with_cut(each, alternates, sent_to) for each in self.listed]

    def with_cut(self, each: FilmScene, alternates: int = 0, sent_to: str = "") -> FilmScene:
        """Give a scene its current cut, if it has a reading, with that many other readings above each line.

        A cut that is `sent_to` a file or a host is kept as a version, so that its name says which it is.
        """
        if not each.scene or not each.scene.readings:
            return each
        current = CurrentCut(self.job, each.scene, self.format)
        cut, editor = current.cut, current.editor
        version = cut.title or (current.versions.sent(cut, sent_to).name if sent_to else current.versions.name_of(cut))
        edit = fitted_edit(cut, editor, self.format, alternates)
        edit = replace(edit, notes=(*edit.notes, *current.unmet_choices()))
        return replace(each, edit=replace(edit, name=f"{each.name} {version}".strip()), version=version)

    def assembly(self, film: Sequence[FilmScene]) -> Sequences:
        """Join the scenes' cuts, with a card for each scene that has none."""
        edits = [each.edit or self._card(each) for each in film if each.state != "omitted"]
        parts = tuple(each.edit for each in film if each.edit)
        return Sequences(
            edits[0] if len(edits) == 1 else join_edits(f"{self._title} assembly", edits), parts, cuts=True
        )

    def report(self, path: Path, *, lut: Path | None = None, force: bool = False) -> tuple[str, ...]:
        """Write the coverage report as .html, or the lined script as .pdf or .csv, and return notes."""
        check_report(path, keep=self.job.inputs(self.scenes), force=force)
        if module := _LINED_SCRIPTS.get(path.suffix.lower()):
            with writing(path, force=force) as scratch:
                return tuple(f"{path.name}: {note}" for note in import_module(module).write(self.listed, scratch))
        from linecut.render.report import write_report

        project = self.job.project
        choices = list(map(project.decisions().choices, self.scenes))
        return write_report(
            self.scenes, path, cache=project.cache, lut=lut, force=force, film=self.listed, choices=choices
        )

    def export(self, sequences: Sequences, outputs: Outputs) -> list[Path]:
        """Write the timeline, or each scene's to the names that hold `EACH_SCENE`. Returns the files."""
        each = [path for path in outputs.files if EACH_SCENE in str(path)]
        work = [(sequences.whole, replace(outputs, files=tuple(path for path in outputs.files if path not in each)))]
        for part in sequences.parts if each else ():
            files = (Path(str(path).replace(EACH_SCENE, safe_file_name(part.name))) for path in each)
            work.append((part, replace(outputs, files=tuple(files))))
        job, keep = self.job, list(self.job.inputs(self.scenes))
        for _, own in work:
            own.check(keep)
        for edit, own in work:
            if sequences.cuts:
                job.export(edit, own)
            else:
                own.write(edit, job.feedback, job.options.takes.clips)
        return [path for _, own in work for path in own.files]

    def send(self, sequences: Sequences, send: Callable[[Edit], T]) -> T:
        """Hand the timeline to a host's function."""
        return self.job.send(sequences.whole, send) if sequences.cuts else send(sequences.whole)

    @property
    def _title(self) -> str:
        return marked_name(self.job.script.stem if self.job.script else "Film", self._mark)

    @property
    def _mark(self) -> str:
        return max(map(mark_for, self.scenes), default="")

    def _shot(self) -> list[tuple[str, Scene]]:
        return [(each.name, each.scene) for each in self.listed if each.scene]

    def _card(self, each: FilmScene) -> Edit:
        from linecut.render.scene_cards import scene_card

        written = each.written
        opening = " ".join(f"{line.speaker}: {line.text}" for line in written.lines[:_CARD_LINES])
        text = (written.lines[0].action or opening) if written.lines else written.closing_action
        return scene_card(each.name, each.state, text, self.format, self.job.project.folder / "cards")
