"""One scene's current cut, its undo history and its versions, as the project keeps them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from itertools import count
from typing import NamedTuple

from linecut.editing.cut import Cut
from linecut.editing.editor import Editor
from linecut.editing.names import listed
from linecut.errors import LinecutError
from linecut.project.cut_files import encoded, path_of, read_cut, write_cut
from linecut.project.folder import Project
from linecut.project.provisional import caught_up, mark_for, mark_on, with_mark
from linecut.project.saved_cuts import WORKING, released_cuts
from linecut.project.take_files import fingerprints
from linecut.project.version_index import SceneCuts, Step, Version, VersionIndex
from linecut.scene import Scene
from linecut.screenplay import Line

MOST_STEPS = 200  # of undo
LONGEST_NAME = 200
_NO_LETTER = re.compile(r"[\W_]+")
SAME_SCENE = 0.3  # the share of its lines that a revised scene must keep


class Standing(NamedTuple):
    stamp: object  # changes when any linecut changes the current cut or the versions
    undo_title: str  # of the step that `undo` would take back, or ""
    redo_title: str


class Versions:
    """The stored cuts of an Editor's scene. Every change is written before its method returns."""

    def __init__(self, project: Project, editor: Editor) -> None:
        self.project, self.editor = project, editor
        # A provisional cut's file, and what the whole analysis made of it.
        self._finished: tuple[str, Cut] | None = None

    def current(self) -> Cut | None:
        """Read the cut that is being worked on, or None if none was ever stored.

        One that was stored before analysis had finished has its untouched lines cut again, from the takes now in.
        """
        stored = self._stored()
        return self._opened(stored, stored.current) if stored.current else None

    def commit(self, cut: Cut, title: str, previous: Cut | None = None) -> None:
        """Make a cut the current one, as a step that can be undone. `previous` is a first cut that was never stored."""
        if not self.editor.scene.provisional:  # a provisional version that is opened now must not be cut again
            cut = with_mark(cut, "")
        self.keep_finished()

        def change(stored: SceneCuts) -> SceneCuts:
            before = stored.current or (previous and write_cut(self.project.folder, previous))
            if (now := write_cut(self.project.folder, cut)) == before or not before:
                return replace(stored, current=now)
            return replace(stored, current=now, undo=(*stored.undo, Step(title, before))[-MOST_STEPS:], redo=())

        self._change(change)

    def keep_finished(self) -> bool:
        """Store what the finished analysis has made of a provisional cut, which then holds still like any other.

        Returns whether it was stored: there may be no such cut, or it may have been changed since it was read.
        """
        if not self._finished:
            return False
        file, cut = self._finished

        def change(stored: SceneCuts) -> SceneCuts:
            return replace(stored, current=write_cut(self.project.folder, cut)) if stored.current == file else stored

        stored, self._finished = self._change(change), None
        return stored.current == encoded(cut)[0]

    def undo(self) -> tuple[Cut, str]:
        """Go back one step. Returns the cut that is then current, and the step's title."""
        return self._step("undo", "redo")

    def redo(self) -> tuple[Cut, str]:
        """Do again the step that was last undone."""
        return self._step("redo", "undo")

    def standing(self) -> Standing:
        """Read where the cut's history stands."""
        stored = self._stored()
        undo, redo = (steps[-1].title if steps else "" for steps in (stored.undo, stored.redo))
        return Standing((stored.current, stored.versions), undo, redo)

    def list(self) -> tuple[Version, ...]:
        """List the versions, oldest first."""
        return self._stored().versions

    def save(self, cut: Cut, name: str = "", note: str = "") -> Version:
        """Keep a cut for good, under a name that no other version has; by default v1, v2 and so on."""
        name = " ".join(name.split())
        if len(name) > LONGEST_NAME:
            raise LinecutError(f"A version's name has a limit of {LONGEST_NAME} characters.")
        return self._keep(cut, name, note, lambda version: version.name.casefold() == name.casefold())

    def sent(self, cut: Cut, where: str) -> Version:
        """Keep a cut that goes to a file or a host, unless it is a version already."""
        return self._keep(cut, "", f"Sent to {where}", lambda version: True)

    def name_of(self, cut: Cut) -> str:
        """Name the version that a cut is, or give "". A first cut may be one, although it was never stored."""
        if cut.title or not (versions := self.list()):
            return cut.title
        file, _ = encoded(cut)
        return next((each.name for each in reversed(versions) if each.cut == file), "")

    @property
    def next_name(self) -> str:
        """The name that the next version gets by default."""
        return _next_name(self._stored())

    def open(self, name: str) -> Cut:
        """Read a version."""
        stored = self._stored()
        version = version_named(stored, name)
        cut = self.editor.carried(read_cut(self.project.folder, version.cut), reword=False)
        return replace(cut, title=version.name)

    def delete(self, name: str) -> None:
        """Take a version off the list. Its file stays in the project."""

        def change(stored: SceneCuts) -> SceneCuts:
            version = version_named(stored, name)
            left = tuple(each for each in stored.versions if each is not version)
            return replace(stored, versions=left, deleted=(*stored.deleted, version))

        self._change(change)

    def _keep(self, cut: Cut, name: str, note: str, serves: Callable[[Version], bool]) -> Version:
        kept: list[Version] = []
        note = f"{mark_on(cut) or mark_for(self.editor.scene)} {note}".strip()

        def change(stored: SceneCuts) -> SceneCuts:
            file, taken = write_cut(self.project.folder, cut), {each.name.casefold() for each in stored.versions}
            kept.extend(each for each in stored.versions if each.cut == file and serves(each))
            if kept:
                return stored
            if name.casefold() in taken:
                raise LinecutError(
                    f"There is a version '{name}' already, and versions never change: give another name."
                )
            kept.append(Version(name or _next_name(stored), _now(), cut.seconds, note, file))
            return replace(stored, versions=(*stored.versions, *kept))

        self._change(change)
        return kept[-1]

    def _step(self, source: str, target: str) -> tuple[Cut, str]:
        taken: list[tuple[Cut, str]] = []

        def change(stored: SceneCuts) -> SceneCuts:
            if not (steps := getattr(stored, source)) or not stored.current:
                raise LinecutError(f"There is nothing to {source}.")
            taken.append((self._opened(stored, steps[-1].cut), steps[-1].title))
            moved = {source: steps[:-1], target: (*getattr(stored, target), Step(steps[-1].title, stored.current))}
            return replace(stored, current=steps[-1].cut, **moved)

        self._change(change)
        return taken[0]

    def _opened(self, stored: SceneCuts, file: str) -> Cut:
        cut = caught_up(old := read_cut(self.project.folder, file), self.editor)
        if mark_on(cut) == mark_on(old):
            return replace(cut, title=next((each.name for each in reversed(stored.versions) if each.cut == file), ""))
        self._finished = None if mark_on(cut) else (file, cut)
        return cut

    def _stored(self) -> SceneCuts:
        if found := record_of(self.editor.scene, self.project.versions()):
            return found
        return self._change(lambda same: same) if self.project.decisions().cuts_of(self.editor.scene) else self._new()

    def _new(self) -> SceneCuts:
        scene = self.editor.scene
        return SceneCuts(
            scene.title or "the scene", tuple(sorted(_footage(scene))), tuple(sorted(_words(scene.all_lines)))
        )

    def _migrated(self) -> SceneCuts:
        """Start the scene's record, with the cuts that an earlier linecut kept as a style and readings."""
        cuts = released_cuts(self.editor, self.project.decisions())
        files = {name: write_cut(self.project.folder, cut) for name, cut in cuts.items()}
        note = "Saved by an earlier linecut"
        versions = (
            Version(name, _now(), cuts[name].seconds, note, file) for name, file in files.items() if name != WORKING
        )
        return replace(self._new(), current=files.get(WORKING), versions=tuple(versions))

    def _change(self, change: Callable[[SceneCuts], SceneCuts]) -> SceneCuts:
        unused: set[str | None] = set()

        def changed(index: VersionIndex) -> VersionIndex:
            old = record_of(self.editor.scene, index)
            new, now = change(old or self._migrated()), self._new()
            new = replace(new, title=now.title, footage=tuple(sorted({*new.footage, *now.footage})), lines=now.lines)
            scenes = (*(each for each in index.scenes if each is not old), new)
            unused.update((old.cuts if old else set()).difference(*(each.cuts for each in scenes)))
            return replace(index, scenes=scenes)

        saved = self.project.change_versions(changed).scenes[-1]
        for file in filter(None, unused):
            path_of(self.project.folder, file).unlink(missing_ok=True)
        return saved


def record_of(scene: Scene, index: VersionIndex) -> SceneCuts | None:
    """Find a scene's record by its footage and its lines, unless those are more like another scene's."""

    def likeness(stored: SceneCuts, lines: set[str]) -> float:
        return len(lines.intersection(stored.lines)) / max(len(lines), len(stored.lines), 1)

    def fits(stored: SceneCuts) -> bool:
        alike = len(lines.intersection(stored.lines)) >= SAME_SCENE * min(len(lines), len(stored.lines))
        return alike and all(likeness(stored, _words(other)) <= likeness(stored, lines) for other in scene.other_scenes)

    footage, lines = _footage(scene), _words(scene.all_lines)
    own = [each for each in index.scenes if not footage.isdisjoint(each.footage) and fits(each)]
    return max(own, key=lambda each: (likeness(each, lines), len(footage.intersection(each.footage))), default=None)


def _next_name(stored: SceneCuts) -> str:
    taken = {each.name.casefold() for each in (*stored.versions, *stored.deleted)}
    return next(each for n in count(len(stored.versions) + 1) if (each := f"v{n}") not in taken)


def version_named(stored: SceneCuts, name: str) -> Version:
    wanted = " ".join(name.split())
    found = [each for each in stored.versions if each.name.casefold() == wanted.casefold()]
    if not found:
        there = listed(each.name for each in stored.versions) or "none"
        raise LinecutError(f"No cut of {stored.title} is saved as '{name}'. The saved cuts: {there}.")
    return next((each for each in found if each.name == wanted), found[0])


def _footage(scene: Scene) -> set[str]:
    """Give the fingerprints of the takes that hold its lines. A cutaway may be shared by any scene."""
    return fingerprints({each.take.id: each.take for each in scene.readings}.values())


def _words(lines: Iterable[Line]) -> set[str]:
    return {_NO_LETTER.sub("", line.text).casefold()[:60] for line in lines}


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)
