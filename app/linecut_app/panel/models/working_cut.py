"""The cut on show, and its way into the project."""

import threading
from collections import deque
from collections.abc import Hashable

from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from linecut.editing import Cut, Editor, differing_lines
from linecut.idioms.styles import Style, load_style
from linecut.project import Project
from linecut.project.provisional import mark_for, with_mark
from linecut.project.versions import Versions


class WorkingCut:
    """A change shows at once, and is written when `write` is called, on any thread.

    Until it is first changed the cut is not stored, and so follows the takes as they arrive. If it is changed
    before analysis has finished, it stays provisional, and its untouched lines go on following them.
    """

    def __init__(self, project: Project, cutter: Cutter, choices: Choices) -> None:
        self.cutter, self.editor = cutter, Editor(cutter.scene, choices=choices, cutter=cutter)
        self.versions = Versions(project, self.editor)
        self.standing = self.versions.standing()  # as this window last read or left it
        stored = self.versions.current()
        self.cut, self.stored = stored or self._first_cut(load_style("default")), stored is not None
        self._unwritten: deque[tuple[Cut, str, Cut | None]] = deque()
        self._writing = threading.Lock()
        self._gesture: tuple[Hashable, str, Cut] | None = None  # under way, with its title and the cut before it

    @property
    def unwritten(self) -> bool:
        return bool(self._unwritten or self._gesture)

    def continues(self, gesture: Hashable) -> bool:
        return gesture is not None and self._gesture is not None and self._gesture[0] == gesture

    def start_of(self, gesture: Hashable) -> Cut:
        """Give the cut that a change applies to: for each move of one drag, the cut from before the drag."""
        return self._gesture[2] if self._gesture and self.continues(gesture) else self.cut

    def put(self, cut: Cut, title: str, gesture: Hashable = None) -> None:
        """Make it the cut. Changes with the same gesture are one undo step, until `end_gesture`."""
        if not self.continues(gesture):
            self.end_gesture()
            self._gesture = gesture, title, self.cut
        self.cut = cut
        if gesture is None:
            self.end_gesture()

    def end_gesture(self) -> None:
        if self._gesture:
            _, title, before = self._gesture
            self._gesture = None
            if self.cut is not before:
                self._unwritten.append((self.cut, title, None if self.stored else before))
                self.stored = True

    def write(self) -> None:
        with self._writing:
            if self.versions.keep_finished():
                self.standing = self.versions.standing()
            while self._unwritten:
                cut, title, previous = self._unwritten[0]
                self.versions.commit(cut, title, previous)
                self._unwritten.popleft()
                self.standing = self.versions.standing()

    def flush(self) -> None:
        """End the gesture under way, and write everything now."""
        self.end_gesture()
        self.write()

    def hold(self) -> None:
        """Write everything now, and a first cut too. Unless it is provisional, it then no longer follows the takes."""
        self.end_gesture()
        if not self.stored:
            self._unwritten.append((self.cut, "first cut", None))
            self.stored = True
        self.write()

    def step(self, *, back: bool) -> None:
        """Undo or redo the last change that was made to the cut, by anyone."""
        self.flush()
        self.cut, _ = self.versions.undo() if back else self.versions.redo()
        self.standing = self.versions.standing()
        self.write()

    def take_in(self) -> bool:
        """Take up the cut that another linecut has stored meanwhile. Returns whether there was one."""
        self.flush()
        if self.standing.stamp == (standing := self.versions.standing()).stamp:
            return False
        self.standing, stored = standing, self.versions.current()
        self.stored = stored is not None
        self.write()
        if stored is None or not (differing_lines(stored, self.cut) or _decided(stored) != _decided(self.cut)):
            return False
        self.cut = stored
        return True

    def follow_choices(self) -> None:
        """Make the first cut again, if it is not yet stored."""
        if not (self.stored or self._gesture):
            self.cut = self._first_cut(self.cut.style)

    def _first_cut(self, style: Style) -> Cut:
        return with_mark(self.editor.first_cut(style), mark_for(self.editor.scene))


def _decided(cut: Cut) -> object:
    """Give what a cut holds besides how it plays."""
    return cut.style, cut.locked, [placed.kept for placed in cut.edit.lines]
