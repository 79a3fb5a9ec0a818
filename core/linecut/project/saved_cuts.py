"""Makes again the cuts that an earlier linecut stored only as a style and readings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from linecut import editing
from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from linecut.edit import Edit
from linecut.editing import Editor
from linecut.errors import LinecutError
from linecut.idioms.styles import Style, load_style
from linecut.project.decisions import Cut, Decisions
from linecut.project.records import marked
from linecut.scene import Reading, Scene

WORKING = ""
"""The name of the cut that is being worked on."""

_GENTLE_ROUNDS = 3


def chosen_readings(edit: Edit) -> list[Reading | None]:
    """Give each line's chosen reading. A wild line's picture is borrowed from another line."""
    return [each.seen if each.seen and each.seen.line == n else each.heard for n, each in enumerate(edit.lines)]


def style_of(cut: Cut | None) -> Style:
    try:
        return msgspec.convert(cut.style, Style) if cut else load_style("default")
    except msgspec.ValidationError as error:
        raise LinecutError(f"The style saved with this cut is damaged ({error}).") from error


def keeping(scene: Scene, choices: Choices, readings: Iterable[Reading]) -> Choices:
    """Add pins on those readings that no pin, ban or excluded take rules out."""
    free = [each for each in readings if each.id not in choices.banned and each.take.id not in choices.excluded]
    if not free:
        return choices
    taken = {each.line for each in scene.readings if each.id in choices.pinned}
    return replace(choices, pinned=choices.pinned | {each.id for each in free if each.line not in taken})


def reproduce(cutter: Cutter, style: Style, choices: Choices, wanted: Sequence[Reading]) -> tuple[Edit, list[Reading]]:
    """Cut with the wanted readings. Also returns those that the style would not have chosen by itself."""
    forced: list[Reading] = []
    for _ in range(_GENTLE_ROUNDS):
        edit = cutter.cut(style, keeping(cutter.scene, choices, forced))
        got = {each.id for each in (*chosen_readings(edit), *forced) if each}
        if not (strayed := [each for each in wanted if each.id not in got]):
            return edit, forced
        forced += strayed
    return cutter.cut(style, keeping(cutter.scene, choices, wanted)), list(wanted)


def saved_edit(cutter: Cutter, decisions: Decisions, name: str = WORKING) -> Edit:
    """Make the cut that is saved under that name."""
    scene = cutter.scene
    cuts = decisions.cuts_of(scene)
    if name != WORKING and name not in cuts:
        there = ", ".join(filter(None, cuts)) or "none"
        raise LinecutError(f"No cut of {scene.heading or 'the scene'} is saved as '{name}'. The saved cuts: {there}.")
    cut = cuts.get(name)
    shown = marked(scene, cut.shown if cut else ())
    if cut and cut.chosen:
        return reproduce(cutter, style_of(cut), cut.chosen.choices(scene), shown)[0]
    return cutter.cut(style_of(cut), keeping(scene, decisions.choices(scene), shown))


def released_cuts(editor: Editor, decisions: Decisions) -> dict[str, editing.Cut]:
    """Make, once, the scene's cuts that were stored only as a style and readings. Their swaps become hand choices."""
    scene, made = editor.scene, {}
    stored = decisions.cuts_of(scene)
    cutter = Cutter(scene, editor.format) if stored and scene.readings else None
    for name, cut in stored.items() if cutter else ():
        assert cutter
        edit, swapped = saved_edit(cutter, decisions, name), {each.line for each in marked(scene, cut.shown)}
        lines = (replace(each, kept=name == WORKING and index in swapped) for index, each in enumerate(edit.lines))
        made[name] = editing.Cut(replace(edit, lines=tuple(lines)), style_of(cut))
    return made
