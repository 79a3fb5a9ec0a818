"""`linecut.cut`, and the job that it and the other one-call functions make of their arguments."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from linecut.edit import Edit
from linecut.errors import LinecutError
from linecut.job.cut_options import CutOptions
from linecut.job.dialogue import Job
from linecut.job.feedback import Feedback
from linecut.options import AnalysisOptions
from linecut.util.progress import Progress

if TYPE_CHECKING:
    from linecut.idioms.styles import Style
    from linecut.project import Project

StrPath = str | PathLike[str]


def cut(
    script: StrPath | None,
    media: StrPath | Iterable[StrPath],
    style: "Style | StrPath | None" = None,
    *,
    project: "Project | StrPath | None" = None,
    scene: str | int | Iterable[str | int] | None = None,
    options: AnalysisOptions | None = None,
    alternates: int = 0,
    progress: Progress = lambda done, total: None,
) -> Edit:
    """Analyse the takes and cut them, as `linecut cut` does, with the project's saved pins, bans and corrections.

    `script` is a screenplay, or None to guess the lines. `media` is files, folders, or a timeline or bin from a host.
    `style` is a style's name, its file or a Style. Without one, each scene has its own or else "default", and a scene
    that you have changed is given as it stands. `scene` is a scene's number or part of its heading, or several; by
    default, every scene that has footage is cut. `alternates` lays that many other readings above each line, disabled.
    `progress(done, total)` is called during analysis, and may raise to cancel it.

    The Edit's `notes` hold all that the command would print as notes.
    """
    from linecut.idioms.styles import as_style
    from linecut.project import as_project
    from linecut.timelines.chapters import by_file

    project = as_project(project)
    style = as_style(style, project) if style else None
    notes: list[str] = []
    job = job_for(script, media, project, scene, options, progress, notes)
    edit = job.cut(job.scenes(), style, CutOptions(alternates=alternates))
    return replace(by_file(edit), notes=tuple(dict.fromkeys((*notes, *edit.notes))))


def job_for(
    script: StrPath | None,
    media: StrPath | Iterable[StrPath],
    project: "Project | StrPath | None",
    scene: str | int | Iterable[str | int] | None,
    options: AnalysisOptions | None,
    progress: Progress,
    notes: list[str],
) -> Job:
    """Make the job for the arguments of `cut`. Its notes are added to `notes`."""
    from linecut.analysis.scenes import paths_of
    from linecut.project import as_project

    options = options or AnalysisOptions()
    if scene is not None:
        options = options.with_scenes([scene] if isinstance(scene, str | int) else scene)
    if options.scene and script is None:
        raise LinecutError("A scene can be named only with a script.")
    feedback = Feedback(lambda *sentences: notes.extend(sentences), lambda title: nullcontext(progress))
    job = Job(None if script is None else Path(script), paths_of(media), as_project(project), options)
    return replace(job, feedback=feedback).with_bins()
