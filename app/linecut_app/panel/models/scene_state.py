"""A scene with its corrections, and its grid, cast and cut. It is slow to make, so a thread does that."""

from collections.abc import Callable
from dataclasses import dataclass

from linecut.anchors import Finder
from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from linecut.edit import Format
from linecut.errors import LinecutError
from linecut.project import Project, line_changes
from linecut.project.corrections import decided_and_dormant
from linecut.project.decisions import Decisions
from linecut.project.dormant import Dormant
from linecut.scene import Scene
from linecut_app.panel.models.cast import Cast
from linecut_app.panel.models.lined_script import LinedScript
from linecut_app.panel.models.working_cut import WorkingCut

FormatOf = Callable[[Scene], Format]


@dataclass(frozen=True)
class SceneState:
    scene: Scene
    lined_script: LinedScript
    cast: Cast
    finder: Finder
    decisions: Decisions
    choices: Choices  # under those decisions
    working: WorkingCut | None
    problem: str  # why there is none
    dormant: list[Dormant]
    line_notes: list[str]  # on the editor's changes to lines

    @classmethod
    def of(cls, project: Project, analysed: Scene, decisions: Decisions, format_of: FormatOf) -> "SceneState":
        scene, dormant = decided_and_dormant(analysed, decisions)
        finder, working = Finder(scene.readings), None
        choices, problem = decisions.choices(scene, finder), "No line has a reading, so there is nothing to cut."
        if scene.readings:
            try:
                working, problem = WorkingCut(project, Cutter(scene, format_of(scene)), choices), ""
            except LinecutError as error:
                problem = str(error)
        rewrites = decisions.carried(analysed).rewrites_of(analysed.takes)
        numbered = {line.id: line for line in scene.all_lines}
        lined_script = LinedScript(
            scene, [numbered[line.id] for line in line_changes.rewritten(analysed.lines, rewrites)], analysed
        )
        notes = list(line_changes.change_notes(scene, rewrites))
        cast = Cast(scene, decisions)
        return cls(scene, lined_script, cast, finder, decisions, choices, working, problem, dormant, notes)
