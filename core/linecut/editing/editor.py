"""Applies operations and notes to the cuts of one scene."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from linecut.checking import Checker, Finding, flagged
from linecut.checking.findings import closed
from linecut.cutting.choices import NO_CHOICES, Choices
from linecut.cutting.cutter import Cutter
from linecut.cutting.format import format_for
from linecut.cutting.levels import Levels
from linecut.edit import Edit, Event, Format
from linecut.editing.adoption import adopted, carried
from linecut.editing.coverage import Coverage
from linecut.editing.cut import Cut, differing_lines
from linecut.editing.notes.parser import LONGEST_NOTE, parse_note
from linecut.editing.operation import Operation
from linecut.editing.revision import Revision, Tools
from linecut.errors import LinecutError
from linecut.footage import Take
from linecut.idioms.styles import StyleLike, as_style
from linecut.scene import Scene

if TYPE_CHECKING:
    from linecut.util.chat import Endpoint

REMEMBERED_CHECKS = 8


@dataclass(frozen=True)
class Answer:
    """A changed cut, and a sentence or two on what changed."""

    cut: Cut
    said: str
    before: Cut

    @cached_property
    def lines(self) -> frozenset[str]:
        """The ids of the lines that play differently."""
        return differing_lines(self.before, self.cut)


class Editor:
    """Changes cuts of one scene. It keeps what it has looked up, so make one for many changes.

    `choices` holds the pins, bans and excluded takes that every new choice of a reading obeys.
    """

    def __init__(
        self, scene: Scene, format: Format | None = None, choices: Choices = NO_CHOICES, cutter: Cutter | None = None
    ) -> None:
        if not all(line.number for line in scene.lines):
            lines = tuple(replace(line, number=scene.line_number(index)) for index, line in enumerate(scene.lines))
            scene, cutter = replace(scene, lines=lines), None
        self.scene, self.choices = scene, choices
        self.format = format or (cutter.format if cutter else format_for(scene))
        self._cutters = {cutter.format: cutter} if cutter else {}
        self._coverages: dict[Format, Coverage] = {}
        self._checked: dict[tuple[int, int], tuple[Edit, tuple[Finding, ...]]] = {}

    def first_cut(self, style: StyleLike = "default") -> Cut:
        """Cut the whole scene by a style."""
        style = as_style(style)
        return Cut(self._cutter(self.format).cut(style, self.choices), style)

    def apply(self, cut: Cut, *operations: Operation) -> Answer:
        """Apply operations in turn. If one cannot be done, it raises LinecutError, and the cut is as it was."""
        first, said = cut, []
        for operation in operations:
            cut, sentence = operation.apply(self._revision(cut))
            said.append(closed(sentence))
        if cut.edit is not first.edit:
            found = self._revision(first).new_findings(cut.edit)
            cut = replace(cut, edit=flagged(cut.edit, self.findings(cut)))
            if (frames := cut.edit.length - first.edit.length) != 0:
                amount = round(abs(cut.seconds - first.seconds), 1) or round(abs(cut.seconds - first.seconds), 2)
                change = f"{amount} s {'longer' if frames > 0 else 'shorter'}"
                said.append(f"The cut is now {round(cut.seconds, 2):g} s, {change}.")
            said += (f"Check: {each.sentence}" for each in found)
        return Answer(replace(cut, title="") if cut != first else first, " ".join(dict.fromkeys(said)), first)

    def note(self, cut: Cut, text: str, endpoint: "Endpoint | None" = None) -> Answer:
        """Take a note in plain words. A language model is asked only if one is named and the note is not understood."""
        try:
            operations = parse_note(self.scene, cut, text)
        except LinecutError:
            if not endpoint or not text.strip() or len(text) > LONGEST_NOTE:
                raise
        else:
            return self.apply(cut, *operations)
        from linecut.editing.notes.free_speech import restated

        notes = "; ".join(restated(self.scene, cut, text, endpoint))
        try:
            answer = self.note(cut, notes)
        except LinecutError as error:
            raise LinecutError(f"The language model took that as `{notes}`. {error}") from error
        return replace(answer, said=f"Taken as `{notes}`. {answer.said}")

    def findings(self, cut: Cut) -> tuple[Finding, ...]:
        """Check a cut against its script. A line that no take has is marked as such, and is no finding."""
        return self._findings(cut.edit)

    def carried(self, cut: Cut, *, reword: bool = True) -> Cut:
        """Restate a cut in this scene's files, lines and readings, as after new analysis. It plays the same.

        Without `reword`, as for a version, its lines keep the words that they had.
        """
        return carried(self.scene, cut, reword=reword)

    def adopt(self, timeline: Edit, style: StyleLike = "default", sent: Cut | None = None) -> Cut:
        """Make a cut of a timeline from a host. The lines that differ from the `sent` cut count as the editor's."""
        return adopted(self._coverage(timeline.format), timeline, as_style(style), sent)

    @property
    def inserts(self) -> list[Take]:
        """The takes with no line in them, which can be cut to."""
        return self._coverage(self.format).inserts

    def is_insert(self, event: Event) -> bool:
        """Tell whether a shot is from a take with no line in it."""
        return self._coverage(self.format).is_insert(event)

    def _revision(self, cut: Cut) -> Revision:
        form = cut.edit.format
        return Revision(
            Tools(self._coverage(form), lambda: self._cutter(form), lambda: self._levels, self._findings), cut
        )

    def _coverage(self, format: Format) -> Coverage:
        if format not in self._coverages:
            self._coverages[format] = Coverage(self.scene, format, self.choices, self._checker.speech)
        self._coverages[format].choices = self.choices
        return self._coverages[format]

    def _cutter(self, format: Format) -> Cutter:
        if format not in self._cutters:
            self._cutters[format] = Cutter(self.scene, format)
        return self._cutters[format]

    @cached_property
    def _levels(self) -> Levels:
        return (next(iter(self._cutters.values()), None) or self._cutter(self.format)).levels

    @cached_property
    def _checker(self) -> Checker:
        return next((each.checker for each in self._cutters.values()), None) or Checker(self.scene)

    def _findings(self, edit: Edit) -> tuple[Finding, ...]:
        # Marks and markers do not change what is found, and an operation adds those after it has checked.
        shots = ((e.record_in, e.length, e.source_in.as_integer_ratio(), e.media.fingerprint) for e in edit.picture)
        key = id(edit.sound), hash(tuple(shots))
        if key not in self._checked:
            if len(self._checked) >= REMEMBERED_CHECKS:
                del self._checked[next(iter(self._checked))]
            found = tuple(
                each for each in self._checker.check(edit) if edit.lines[each.line].heard or each.kind != "missing"
            )
            self._checked[key] = edit, found  # holding the Edit keeps its id from being reused
        return self._checked[key][1]
