"""One scene's part of a job's timeline: the editor's own cut, or a new one."""

from collections.abc import Callable
from dataclasses import replace

from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from linecut.edit import Edit, Format
from linecut.editing.editor import Editor
from linecut.errors import LinecutError
from linecut.idioms.styles import Style, as_style
from linecut.job.cut_options import CutOptions
from linecut.job.own_cuts import fitted_edit, has_changes, own_cut, unmet_choices
from linecut.project import Project
from linecut.scene import Scene


def cut_scene(
    project: Project,
    scene: Scene,
    form: Format,
    style: Style | None,
    choices: Choices,
    options: CutOptions,
    note: Callable[..., None],
) -> Edit:
    """Cut a scene. Without a `style`, one that the editor has changed is given as it stands."""
    editor = Editor(scene, form, choices)
    own = None if style else own_cut(project, editor)
    name = scene.title or "the scene"
    if has_changes(project, scene) or (own and own.touched):
        if own and options.variation == 1 and choices == project.decisions().choices(scene):
            note(f"This is your current cut of {name}; name a style for a new one.", *unmet_choices(own, editor))
            edit = fitted_edit(own, editor, form, options.alternates)
            return replace(edit, name=f"{name if scene.heading else edit.name} {own.title}".strip())
        note(f"This is a new cut of {name}. `linecut note` gives the one with your notes and changes.")
    cutter, style = Cutter(scene, form), style or (own.style if own else as_style("default", project))
    return cutter.cut(style, _variation(cutter, style, choices, options.variation), alternates=options.alternates)


def _variation(cutter: Cutter, style: Style, choices: Choices, number: int) -> Choices:
    if number == 1:
        return choices
    offered = cutter.variations(style, choices, count=number)
    if len(offered) < number:
        raise LinecutError(f"{cutter.scene.heading} has only {len(offered)} cuts that really differ.")
    return offered[number - 1].choices
