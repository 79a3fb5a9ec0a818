"""Cuts that were made before analysis had finished: how they are marked, and how they follow the takes that came since.

The mark is one of the timeline's notes, so it is stored with the cut, and outlasts a cancel or a crash.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from linecut.assistant.conform import conformed
from linecut.edit import Edit, Format, PlacedLine
from linecut.editing import Cut, Editor
from linecut.editing.operations import Recut, Restore
from linecut.errors import LinecutError
from linecut.notes import Kind, Note, kind_of, without
from linecut.scene import Scene
from linecut.timelines.layout import trimmed, visible


def mark_for(scene: Scene) -> str:
    """Give the mark of what is made from the scene, or "" once its analysis has finished."""
    return Note(f"Provisional, from {scene.provisional}.", Kind.PROVISIONAL) if scene.provisional else ""


def mark_on(cut: Cut) -> str:
    """Give a cut's mark, or ""."""
    return next((note for note in cut.edit.notes if kind_of(note) is Kind.PROVISIONAL), "")


def with_mark(cut: Cut, mark: str) -> Cut:
    """Put a mark on a cut, in place of any that it has. "" takes it off."""
    if mark_on(cut) == mark:
        return cut
    notes = (*filter(None, [mark]), *without(cut.edit.notes, Kind.PROVISIONAL))
    return replace(cut, edit=replace(cut.edit, notes=notes))


def marked_name(name: str, mark: str) -> str:
    """Add a mark to the name of a timeline, a bin or a file."""
    return f"{name} ({mark.lower().removesuffix('.')})" if mark else name


def caught_up(stored: Cut, editor: Editor) -> Cut:
    """Restate a stored cut in the editor's scene. If it was made from fewer takes, cut its untouched lines again."""
    cut, mark = editor.carried(stored), mark_for(editor.scene)
    if mark_on(stored) in ("", mark):
        return cut
    if not _is_changed(stored):
        return with_mark(editor.first_cut(cut.style), mark)
    cut = replace(cut, edit=_reformatted(cut.edit, editor.format))
    # Without a script, later takes bring more lines. These count as dropped once the cut is carried.
    dropped = {line.id for line in stored.dropped}
    if new := [line.number for line in cut.dropped if line.id not in dropped]:
        with suppress(LinecutError):  # the cut's notes then name them
            cut = editor.apply(cut, Restore(new)).cut
    return with_mark(editor.carried(_recut_around_changes(cut, editor)), mark)


def _is_changed(cut: Cut) -> bool:
    """Tell whether a cut holds anything of the editor's, also on lines that have been released since."""
    lines = cut.edit.lines
    numbers, lifted = [each.line.number for each in lines], any(each.lifted for each in lines)
    return bool(cut.touched or cut.paced or cut.edit.titles or lifted or numbers != sorted(numbers))


def _reformatted(edit: Edit, form: Format) -> Edit:
    """Move a cut from the rate and size of its first takes to the scene's. A format that no shot has is a host's."""
    own, wanted = ((each.rate, (each.width, each.height)) for each in (edit.format, form))
    filmed = {(picture.rate, picture.display_size) for each in edit.picture if (picture := each.media.picture)}
    return conformed(edit, form) if own != wanted and (own in filmed or not filmed) else edit


def _recut_around_changes(cut: Cut, editor: Editor) -> Cut:
    """Cut the untouched lines again. Where that would alter a touched line, the lines beside it stay too."""
    lines = cut.edit.lines
    touched = {each.line.id for each in lines if each.heard and (each.kept or each.line.id in cut.locked)}
    wanted = {each.line.id: _played(cut.edit, each) for each in lines if each.line.id in touched}
    held, reach = set(touched), 0
    while free := [each.line.number for each in lines if each.line.id not in held]:
        try:
            edit = editor.apply(_locked_only(cut, held), Recut(lines=free)).cut.edit
        except LinecutError:
            break
        altered = {e.line.id for e in edit.lines if e.line.id in touched and _played(edit, e) != wanted[e.line.id]}
        if not altered:
            kept = {each.line.id for each in lines if each.kept}
            own = tuple(replace(each, kept=each.line.id in kept) for each in edit.lines)
            return replace(cut, edit=replace(edit, lines=own))
        reach += 1
        places = [place for place, each in enumerate(lines) if each.line.id in altered]
        held.update(each.line.id for at in places for each in lines[max(at - reach, 0) : at + reach + 1])
    return cut


def _locked_only(cut: Cut, ids: Iterable[str]) -> Cut:
    """Lock those lines, and release the rest: one that was moved while no take had it is still to be cut."""
    locked = frozenset(ids)
    lines = tuple(replace(each, kept=each.kept and each.line.id in locked) for each in cut.edit.lines)
    return replace(cut, edit=replace(cut.edit, lines=lines), locked=locked)


def _played(edit: Edit, placed: PlacedLine) -> object:
    """Give what is seen and said while a line is spoken, wherever in the timeline that is."""
    first, end, rate = placed.record_in, placed.record_out, edit.format.rate
    shots = (trimmed(each, first, end, rate) for each in visible(edit))
    seen = [(s.media.fingerprint, s.source_in, s.record_in - first, s.length, s.crop) for s in shots if s.length > 0]
    return seen, placed.heard and placed.heard.id, placed.lifted
