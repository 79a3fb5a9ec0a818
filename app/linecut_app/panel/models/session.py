"""The scene being cut, the editor's decisions about it, and the cut."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from linecut.anchors import Anchor, Finder
from linecut.checking.findings import Finding
from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter, Explanation
from linecut.cutting.format import format_for
from linecut.edit import Edit, PlacedLine
from linecut.editing import Answer, Cut, Editor, Operation
from linecut.editing import operations as op
from linecut.editing.cut import chosen_reading
from linecut.errors import LinecutError
from linecut.idioms.styles import Style, load_style
from linecut.project import Project
from linecut.project.decisions import Decisions
from linecut.project.dormant import Dormant, without_dormant
from linecut.project.provisional import mark_on, with_mark
from linecut.scene import Reading, Scene
from linecut_app.panel.models.background import Runner
from linecut_app.panel.models.history import History
from linecut_app.panel.models.lined_script import LinedScript, Row
from linecut_app.panel.models.observable import Change, Observable
from linecut_app.panel.models.scene_state import FormatOf, SceneState
from linecut_app.panel.models.working_cut import WorkingCut

_EVERYTHING = Change.SCENE | Change.STYLE | Change.CUT | Change.CURSOR | Change.HISTORY


class Session(Observable):
    """The cut changes only by `apply` or `take`, and the decisions only by `change`. Each is a step to undo.

    `Gestures`, `StyleModel`, `CorrectionsModel`, `NoteTaker` and `VersionsModel` make the changes.
    """

    def __init__(self, project: Project, runner: Runner) -> None:
        super().__init__()
        self.project, self.runner = project, runner
        self.history = History(project)
        self.state: SceneState | None = None
        self.style, self.choices = load_style("default"), Choices()
        self.cut: Cut | None = None
        self.chosen: list[Reading | None] = []  # for each of the cut's lines
        self.findings: tuple[Finding, ...] = ()  # of the self-check, once `check` has been over this cut
        self.row = self._first_row = 0
        self.reading: Reading | None = None  # the selected one, which is in that row
        self.words = range(0)  # the selected ones of that row's line
        self.rebuilding = False
        self.analysed: Scene | None = None  # before any correction
        self._lined_script: LinedScript | None = None  # in the cut's order
        self._format: FormatOf = format_for
        self._built_from: tuple[object, ...] = ()
        self._chosen_from: Decisions | None = None
        self._after_rebuild: list[Callable[[], object]] = []
        self._checked: Cut | None = None
        self._explained: tuple[object, Explanation] | None = None

    @property
    def decisions(self) -> Decisions:
        return self.history.decisions

    @property
    def scene(self) -> Scene:
        return self._ready.scene

    @property
    def lined_script(self) -> LinedScript:
        return self._lined_script or self._ready.lined_script

    @property
    def finder(self) -> Finder:
        return self._ready.finder

    @property
    def edit(self) -> Edit | None:
        return self.cut.edit if self.cut else None

    @property
    def problem(self) -> str:
        """Why there is no cut."""
        return self.state.problem if self.state else ""

    @property
    def current(self) -> Row:
        return self.lined_script.rows[self.row]

    @property
    def placed(self) -> PlacedLine | None:
        """The selected line as it lies in the cut, unless it is dropped."""
        index = self.current.index if self.cut else None
        return self.cut.edit.lines[index] if self.cut and index is not None else None

    @property
    def selected_rows(self) -> range:
        return range(min(self.row, self._first_row), max(self.row, self._first_row) + 1)

    @property
    def working(self) -> WorkingCut:
        if not (working := self._ready.working):
            raise LinecutError(self.problem)
        return working

    @property
    def editor(self) -> Editor:
        return self.working.editor

    @property
    def cutter(self) -> Cutter:
        return self.working.cutter

    @property
    def unsaved(self) -> bool:
        return self.history.unsaved or bool(self.cut and self.working.unwritten)

    @property
    def _ready(self) -> SceneState:
        if not self.state:
            raise LinecutError("There is no scene yet: add a script and takes.")
        return self.state

    def show(self, analysed: Scene | None, format_of: FormatOf = format_for) -> None:
        """Show an analysed scene, with the decisions applied."""
        self.analysed, self._format, self._built_from = analysed, format_of, ()
        if not analysed:
            self.save()
            self.state = self.cut = self.reading = self._lined_script = None
            self.chosen, self.findings, self.row, self.rebuilding = [], (), 0, False
            self.history.forget()
            self.notify(_EVERYTHING)
        self._update()

    def show_built(self, analysed: Scene, format_of: FormatOf, state: SceneState) -> bool:
        """Do as `show`, with a state that is made already. Returns False if a correction has outdated that."""
        if (sources := _scene_decisions(state.decisions)) != _scene_decisions(self.decisions):
            return False
        self.analysed, self._format, self._built_from = analysed, format_of, sources
        self._on_rebuilt(sources, state)
        return True

    def select(self, row: int, reading: Reading | None = None, *, extend: bool = False) -> None:
        """With no reading, the selection follows the cut or, when it is extended, stays in its column."""
        self.row, self.words = min(max(row, 0), len(self.lined_script.rows) - 1), range(0)
        if not extend:
            self._first_row = self.row
        elif self.reading and not reading and (place := self.lined_script.place_of(self.reading)):
            reading = next(iter(self.current.cells[place[1]]), None)
        self.reading = reading or self._chosen_here()
        self.notify(Change.CURSOR)

    def select_words(self, row: int, one: int, other: int) -> None:
        """Select a row's words from one to the other, and both."""
        if self.selected_rows != range(row, row + 1):
            self.select(row)
        self.words = range(max(min(one, other), 0), min(max(one, other) + 1, len(self.current.line.words)))
        self.notify(Change.CURSOR)

    def select_reading(self, reading: Reading) -> None:
        if place := self.lined_script.place_of(reading):
            self.select(place[0], reading)

    def in_cut(self, reading: Reading) -> bool:
        """Say whether it is the reading that was chosen for its line."""
        place = self.lined_script.place_of(reading) if self.cut else None
        index = self.lined_script.rows[place[0]].index if place else None
        return index is not None and (chosen := self.chosen[index]) is not None and chosen.id == reading.id

    def dormant(self) -> list[Dormant]:
        """List the scene's decisions that cannot be applied, less those forgotten since it was built.

        In a provisional scene there are none, since their takes may yet come.
        """
        found = self.state.dormant if self.state and not self.scene.provisional else ()
        return [each for each in found if without_dormant(self.decisions, [each]) != self.decisions]

    def explanation(self) -> Explanation | None:
        """Explain the cut that the style would make by itself."""
        if not self.cut:
            return None
        if not self._explained or self._explained[0] != (self.style, self.choices):
            self._explained = (self.style, self.choices), self.cutter.explain(self.style, self.choices, runners_up=12)
        return self._explained[1]

    def check(self) -> None:
        """Have the self-check go over the cut, on the thread."""

        def show(findings: Sequence[Finding]) -> None:
            if cut is self.cut:
                self.findings = tuple(findings)
                self.notify(Change.FINDINGS)

        if (cut := self.cut) and cut is not self._checked:
            self._checked = cut
            self.runner.submit(partial(self.editor.findings, cut), show, self.show_error)

    def apply(self, title: str, *operations: Operation, gesture: Hashable = None) -> None:
        """Change the cut by these operations, and say what changed."""
        self.take(title, self.editor.apply(self.start_of(gesture), *operations), gesture)

    def start_of(self, gesture: Hashable = None) -> Cut:
        """Give the cut that the next change applies to."""
        return self.working.start_of(gesture)

    def take(self, title: str, answer: Answer, gesture: Hashable = None, *, decided: Decisions | None = None) -> None:
        """Make an answer's cut the cut. `decided` are new decisions, which are undone with it."""
        working = self.working
        start = working.start_of(gesture)
        cut = answer.cut
        if mark_on(cut) != mark_on(start):  # only analysis makes the cut provisional, or ends that
            cut = replace(with_mark(cut, mark_on(start)), title="")
        changed = cut is not start and cut != start
        if working.continues(gesture) and working.cut is not start:
            self.history.retract()
        self.history.change(title, decided or self.decisions, with_cut=changed)
        working.put(cut if changed else start, title, gesture)
        self.notify(Change.HISTORY | self._show_cut())
        self.show_notice(answer.said)
        if changed and gesture is None:
            self.runner.submit(working.write, lambda _: None, self.show_error)

    def set_style(self, title: str, style: Style, gesture: Hashable = None) -> None:
        """Cut again in that style, sparing locked lines and hand choices."""
        try:
            self.apply(title, op.Recut(style), gesture=gesture)
        except LinecutError:
            self.notify(Change.STYLE)  # so that the controls go back
            raise

    def set_choices(self, title: str, choices: Choices, *operations: Operation) -> None:
        """Change the bans and exclusions, and the cut by the operations that follow from that."""
        editor = self.editor
        editor.choices = choices
        try:
            answer = editor.apply(self.working.cut, *operations)
        finally:
            editor.choices = self.choices
        decisions = self.decisions.with_choices(self.scene, choices, self.finder).with_drafts([self.scene])
        self.take(title, answer, decided=decisions)
        self.history.save()
        self._update()

    def change(self, title: str, decisions: Decisions, then: Callable[[], object] | None = None) -> None:
        """Change the decisions. `then` is called once the scene has been rebuilt with them."""
        if self.cut:
            self.working.end_gesture()
        if self.state and decisions != self.decisions:
            decisions = decisions.with_drafts([self.scene])
        self.history.change(title, decisions)
        self._after_rebuild += [then] if then else []
        try:
            self.history.save()
        finally:
            self._update()

    def undo(self) -> None:
        self._step(back=True)

    def redo(self) -> None:
        self._step(back=False)

    def next_step(self, *, back: bool) -> str:
        """Name what Undo, or else Redo, would do. The cut's own steps reach back past this session."""
        if steps := self.history.done if back else self.history.undone:
            return steps[-1].title
        if not self.cut or (not back and self.history.changed):
            return ""
        return self.working.standing.undo_title if back else self.working.standing.redo_title

    def save(self) -> None:
        """Write whatever is not yet written."""
        if self.cut:
            self.working.flush()
        if self.history.unsaved:
            self.history.save()

    def settle(self) -> None:
        """End the gesture under way, save, and take in what another linecut has decided."""
        if self.cut and self.working.take_in():
            title = self.working.standing.undo_title or "Change"
            self.history.change(title, self.decisions, with_cut=True)
            self.show_notice(f"The cut was changed outside this window: {title}")
        self.history.save()
        self._update()

    def _step(self, *, back: bool) -> None:
        self.settle()
        if title := self.next_step(back=back):
            if self.history.step(title, back=back):
                self.working.step(back=back)
            self.settle()
            self.show_notice(f"Undid “{title}”." if back else f"Did “{title}” again.")
        else:
            raise LinecutError(f"There is nothing to {'undo' if back else 'redo'}.")

    def _update(self) -> None:
        """Rebuild the scene, as far as the decisions have changed it, and show the cut."""
        analysed, decisions = self.analysed, self.decisions
        sources = _scene_decisions(decisions)
        if analysed and sources != self._built_from:
            self._built_from, self.rebuilding = sources, True
            if self.cut:
                self.working.flush()
            build = partial(SceneState.of, self.project, analysed, decisions, self._format)
            self.runner.submit(
                lambda: build() if sources is self._built_from else None, partial(self._on_rebuilt, sources), self._fail
            )
        self.notify(Change.HISTORY | self._follow_choices() | self._show_cut())

    def _on_rebuilt(self, sources: tuple[object, ...], state: SceneState | None) -> None:
        if sources is not self._built_from or not state:
            return
        old, was, selected, words = self.state, self.cut, self.reading, self.words
        line, first = (self.lined_script.rows[row].line if old else None for row in (self.row, self._first_row))
        if self.cut:
            self.working.flush()
        if state.working:
            state.working.take_in()  # what was changed while it was built
        if not old or old.scene.title != state.scene.title:
            old = was = line = first = selected = None
            self.history.forget()  # or undo would change a scene that is out of sight
        elif len(old.scene.takes) != len(state.scene.takes) and selected and self.in_cut(selected):
            selected = None
        self.state, self.rebuilding, self._explained = state, False, None
        self.cut = self.reading = self._lined_script = None
        self.chosen, self.findings, self.row, self._first_row, self.words = [], (), 0, 0, range(0)
        self.choices, self._chosen_from = state.choices, state.decisions
        self._follow_choices()
        self._show_cut()
        self.row = self.lined_script.row_of.get(line.id, 0) if line else 0
        self.reading = self._chosen_here()
        if selected and (same := state.finder.at(Anchor.of(selected))) and (place := self.lined_script.place_of(same)):
            self.row, self.reading = place[0], same
        self._first_row = self.row
        if line and first and (line.id, line.words) == (self.current.line.id, self.current.line.words):
            self._first_row, self.words = self.lined_script.row_of.get(first.id, self.row), words
        self.notify(_EVERYTHING)
        if old and was and self.cut:
            self._tell_of_takes(old.scene, was)
        while self._after_rebuild:
            self.attempt(self._after_rebuild.pop(0))

    def _tell_of_takes(self, old: Scene, was: Cut) -> None:
        """Say what new takes have done to the cut. An error that is on show stays."""
        if self.notice_is_error:
            return
        if mark_on(was) and not self.scene.provisional:
            spared = " What you changed is as you left it." if was.touched else ""
            self.show_notice(f"Every take is in, and the cut is no longer provisional.{spared}")
        elif len(old.takes) < len(self.scene.takes) and self.working.stored and not mark_on(was):
            self.show_notice("There are new takes. The cut stays as it is until you use one, or re-cut (Shift+R).")

    def _fail(self, problem: str) -> None:
        self.rebuilding = False
        self.show_error(problem)

    def _follow_choices(self) -> Change:
        """Take up the stored bans, exclusions and pins, if they have changed."""
        if not self.state or self.rebuilding or self.decisions == self._chosen_from:
            return Change(0)
        self._chosen_from, choices = self.decisions, self.decisions.choices(self.scene, self.finder)
        if choices == self.choices:
            return Change(0)
        self.choices = choices
        if working := self.state.working:
            working.editor.choices = choices
            working.follow_choices()
        else:
            self._built_from = ()  # they may have been why there was no cut
            self._update()
        return Change.CUT

    def _show_cut(self) -> Change:
        cut = self.state.working.cut if self.state and self.state.working else None
        if not cut or cut is self.cut:
            return Change(0)
        following, style = not self.reading or self.in_cut(self.reading), self.style
        ids = [self.lined_script.rows[row].line.id for row in (self.row, self._first_row)]
        self.cut, self.style, self.findings = cut, cut.style, ()
        self._lined_script = self.lined_script.arranged(cut)
        self.row, self._first_row = (self.lined_script.row_of.get(id, 0) for id in ids)
        self.chosen = [self.lined_script.own(chosen_reading(placed)) for placed in cut.edit.lines]
        if following or self.current.index is None:
            self.reading = self._chosen_here()
        return Change.CUT | Change.CURSOR | (Change.STYLE if style != self.style else Change(0))

    def _chosen_here(self) -> Reading | None:
        index = self.current.index
        return self.chosen[index] if index is not None and index < len(self.chosen) else None


def _scene_decisions(decisions: Decisions) -> tuple[object, ...]:
    """Give those of the decisions that a SceneState is built from."""
    faces = decisions.names, decisions.track_names
    return decisions.corrections, faces, decisions.rewrites, decisions.circles, decisions.comments
