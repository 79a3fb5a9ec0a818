"""A scene's current cut: notes on it, its undo history and its versions, kept in the project."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from linecut.edit import Edit, Format
from linecut.editing import Cut, Editor, Operation
from linecut.editing.notes.parser import history_step
from linecut.editing.operations import Recut
from linecut.errors import LinecutError
from linecut.idioms.styles import StyleLike, as_style
from linecut.job.calls import StrPath, job_for
from linecut.job.dialogue import Job
from linecut.job.outputs import Outputs
from linecut.job.own_cuts import unmet_choices
from linecut.options import AnalysisOptions
from linecut.project import Project, Sources
from linecut.project.provisional import mark_for, mark_on, marked_name, with_mark
from linecut.project.version_index import Version
from linecut.project.versions import Versions
from linecut.scene import Scene
from linecut.util.chat import Endpoint
from linecut.util.progress import Progress


class _Change(NamedTuple):
    title: str  # in the undo history
    cut: Cut
    said: str
    remark: str = ""  # with one, it is kept as a version too


class CurrentCut:
    """The cut of a scene that is being worked on. Every change is saved before its method returns.

    `cut` is the stored one or, if there is none yet, the first, made in `style`. `versions` lists and opens the
    scene's versions.
    """

    def __init__(self, job: Job, scene: Scene, format: Format | None = None, style: StyleLike = "default") -> None:
        self.job, self.scene = job, scene
        self.editor = Editor(scene, format or job.format_for([scene]), job.project.decisions().choices(scene))
        self.versions = Versions(job.project, self.editor)
        stored = self.versions.current()
        self._stored = stored is not None
        self.cut: Cut = stored or with_mark(self.editor.first_cut(as_style(style, job.project)), mark_for(scene))

    @property
    def edit(self) -> Edit:
        """Its timeline, named after its scene and, if it is one, its version."""
        return named_edit(self.cut)

    def note(
        self,
        *notes: str,
        endpoint: Endpoint | None = None,
        save: str | None = None,
        remark: str = "",
        version: str | None = None,
        timeline: StrPath | None = None,
        style: StyleLike | None = None,
    ) -> list[str]:
        """Take notes in plain words, or "undo" and "redo", and return what each did. If one fails, none is taken.

        Before them, it can go back to a copy of a `version`, bring in a `timeline` that was changed in a host, and cut
        again in a `style`. With `save`, the result is kept as a version of that name, with the `remark`.
        """
        if any(steps := [history_step(each) for each in notes]):
            if not all(steps) or version or timeline or style:
                raise LinecutError("Give undo and redo apart from other changes.")
            return self._through_history(steps, save, remark)
        cut, changes = self.cut, list[_Change]()
        if version is not None:
            cut = self.versions.open(version)
            changes.append(_Change(f"go back to {cut.title}", cut, f"Working on a copy of {cut.title}."))
        if timeline is not None:
            cut = brought_in(self.job, self.editor, path := Path(timeline), cut)
            changes.append(_Change(f"bring in {path.name}", cut, f"Brought in {path.name}.", f"From {path.name}"))
        if style is not None and (wanted := as_style(style, self.job.project)) != cut.style:
            answer = self.editor.apply(cut, Recut(wanted))
            changes.append(_Change(f"recut in {wanted.name}", cut := answer.cut, answer.said))
        for text in notes:
            answer = self.editor.note(cut, text, endpoint)
            changes.append(_Change(" ".join(text.split()), cut := answer.cut, answer.said))
        return self._keep(changes, save, remark)

    def apply(self, *operations: Operation) -> str:
        """Apply operations from `linecut.operations` as one step, and return what they did."""
        answer = self.editor.apply(self.cut, *operations)
        self._keep([_Change(answer.said, answer.cut, answer.said)])
        return answer.said

    def undo(self) -> str:
        """Take back the last change, and say which it was."""
        self.cut, title = self.versions.undo()
        return f"Undid “{title}”. The cut is now {self.cut.seconds:.1f} s."

    def redo(self) -> str:
        """Make again the change that was last undone, and say which it was."""
        self.cut, title = self.versions.redo()
        return f"Did “{title}” again. The cut is now {self.cut.seconds:.1f} s."

    def save(self, name: str = "", remark: str = "") -> Version:
        """Keep the cut as a version, which never changes. By default it is named v1, v2 and so on."""
        version = self.versions.save(self.cut, name, remark)
        self.cut = replace(self.cut, title=version.name)
        return version

    def export(self, outputs: Outputs) -> tuple[str, ...]:
        """Write the cut's files, keep it as a version, and return the notes on what the formats could not hold."""
        if not outputs.files:
            return ()
        self.job.check(outputs, [self.scene])
        version = self.versions.sent(self.cut, ", ".join(path.name for path in outputs.files))
        self.cut = replace(self.cut, title=self.cut.title or version.name)
        return self.job.export(self.edit, outputs, [self.scene])

    def unmet_choices(self) -> Iterator[str]:
        """Yield a sentence for each line that was pinned, banned or excluded after the cut was made."""
        return unmet_choices(self.cut, self.editor)

    def remember_job(self) -> None:
        """Make this the scene that the panel and `linecut saved` open next."""
        job = self.job
        paths = (job.script and job.script.absolute(), tuple(path.absolute() for path in job.media))
        known = next((each for each in job.project.recent_jobs() if (each.script, each.media) == paths), None)
        sources = known or Sources(*paths, job.options, format=job.format, sized=job.sized)
        job.project.add_recent_job(replace(sources, options=job.options, scene=self.scene.title))

    def _through_history(self, steps: Sequence[str | None], save: str | None, remark: str) -> list[str]:
        """Undo and redo, and then save. If any of that is refused, the steps are taken back."""
        said = []
        with ExitStack() as taken:
            for step in steps:
                do, take_back = (self.undo, self.redo) if step == "undo" else (self.redo, self.undo)
                said.append(do())
                taken.callback(take_back)
            said += self._keep([], save, remark)
            taken.pop_all()
        return said

    def _keep(self, changes: Sequence[_Change], save: str | None = None, remark: str = "") -> list[str]:
        """Store the changes, and return their answers."""
        # Saving comes first, since its name may be refused.
        version = None if save is None else self.versions.save(changes[-1].cut if changes else self.cut, save, remark)
        said = []
        for each in changes:
            kept = f" It is kept as {self.versions.save(each.cut, note=each.remark).name}." if each.remark else ""
            self.versions.commit(each.cut, each.title, self.cut)
            self.cut = each.cut
            said.append(each.said + kept)
        if not self._stored and not changes:
            self.versions.commit(self.cut, "first cut")
        self._stored = True
        if version:
            self.cut = replace(self.cut, title=version.name)
            said.append(f"Saved as {version.name}.")
        return said


def brought_in(job: Job, editor: Editor, path: Path, sent: Cut) -> Cut:
    """Make a cut of a timeline that was changed in a host, after it was `sent` there."""
    form = sent.edit.format
    edit = job.read_timeline(path, [editor.scene], form.rate, (form.width, form.height))
    return editor.adopt(replace(edit, name=sent.edit.name), sent.style, sent)


def named_edit(cut: Cut) -> Edit:
    """Name a cut's timeline after its scene and its version, and say there if it is provisional."""
    return replace(cut.edit, name=marked_name(f"{cut.edit.name} {cut.title}".strip(), mark_on(cut)))


def current_cut(
    script: StrPath | None,
    media: StrPath | Iterable[StrPath],
    style: StyleLike = "default",
    *,
    project: Project | StrPath | None = None,
    scene: str | int | None = None,
    options: AnalysisOptions | None = None,
    progress: Progress = lambda done, total: None,
) -> CurrentCut:
    """Analyse the takes of one scene and open its current cut, as `linecut note` does.

    The arguments are those of `linecut.cut`. `style` is used only if the scene has no cut yet.
    """
    job = job_for(script, media, project, scene, options, progress, [])
    return CurrentCut(job, job.scene(), style=style)
