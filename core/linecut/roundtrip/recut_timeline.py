"""Cuts again all that an editor has not changed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from linecut.cutting.choices import NO_CHOICES, Choices
from linecut.cutting.cutter import Cutter
from linecut.edit import Edit, PlacedLine
from linecut.editing.operations.phrases import numbered
from linecut.errors import LinecutError
from linecut.idioms.styles import Style, StyleLike, as_style, load_style
from linecut.media.identity import past_locations
from linecut.notes import Kind, without
from linecut.project import Project, as_project
from linecut.roundtrip.changes import Changes, Join, find_changes, joins_of
from linecut.roundtrip.layers import LayeredTimeline
from linecut.roundtrip.merge import Merger
from linecut.roundtrip.sent_cuts import find_sent_cut
from linecut.roundtrip.splicer import NoSpliceError, Piece, Splicer
from linecut.scene import Scene, footage_of
from linecut.timelines.join import join_edits
from linecut.timelines.reading import read_timeline
from linecut.timelines.relinker import relinked

_UNKNOWN = "This is no cut that the project remembers, so all that differs from a new cut counts as yours."


def recut(
    scenes: Scene | Sequence[Scene],
    timeline: Edit | str | Path,
    style: StyleLike,
    choices: Choices | Sequence[Choices] = NO_CHOICES,
    lines: Sequence[int] | None = None,
    *,
    project: Project | str | Path | None = None,
    alternates: int = 0,
) -> Edit:
    """Cut again, in this style, the lines of the timeline that the editor left alone. The notes say what was kept.

    `timeline` is an Edit or its file. `choices` is one for all scenes, or one each. `lines` limits the re-cut to those
    indices, which count from 0 and on from one scene to the next; if the editor's changes leave none of them free, all
    are cut again.
    """
    scenes = [scenes] if isinstance(scenes, Scene) else scenes
    project = as_project(project) if project else None
    style = as_style(style, project)
    if not isinstance(timeline, Edit):
        locations = past_locations(project.cache) if project else ()
        timeline = read_timeline(timeline, known=footage_of(scenes), past_locations=locations)
    theirs = LayeredTimeline(scenes, relinked(timeline, footage_of(scenes)))
    total = sum(len(scene.lines) for scene in scenes)
    if not theirs.found:
        raise LinecutError(f"The timeline {timeline.name} holds no line of the script from these takes.")
    if lines is not None and (not lines or min(lines) < 0 or max(lines) >= total):
        raise LinecutError(f"The lines to cut again must lie between 1 and {total}.")
    cutting = _ScenesCutter(scenes, theirs, [choices] * len(scenes) if isinstance(choices, Choices) else choices)
    changes, remembered = _changes(cutting, style, project)
    wanted = set(range(total) if lines is None else lines)
    offers = (each for each in theirs.dialogue.picture if not each.enabled and theirs.has_lines(each))
    alternates = alternates or len({each.track for each in offers})
    for forced in (set[int](), wanted):
        own = set(changes.kept) - forced
        held = own | ({*theirs.in_order} - wanted)
        ours, pieces, held = _spliced(cutting, style, changes, held, forced, alternates)
        if lines is None or wanted & {*theirs.in_order} - held:
            break

    edit = Merger(theirs, ours, pieces).edit(own | (theirs.found.keys() - {*theirs.in_order}))
    fresh = [line for line, placed in enumerate(edit.lines) if placed.heard and line in wanted and line not in held]
    summary = _summary(edit, ours.edit, own, fresh, held & wanted - own)
    # Music is no take, but a line that seems left out may only lie in a file that was not recognised.
    doubted = set(edit.missing) - set(ours.edit.missing)
    unmatched = list(timeline.notes if doubted else without(timeline.notes, Kind.UNMATCHED))
    if not remembered:
        unmatched.append(_UNKNOWN)
    notes = (*unmatched, *summary, *edit.notes, *(ours.edit.notes if fresh else ()))
    return replace(edit, notes=notes)


class _ScenesCutter:
    """Cuts the scenes that a timeline holds, as one."""

    def __init__(self, scenes: Sequence[Scene], theirs: LayeredTimeline, choices: Sequence[Choices]) -> None:
        self.scenes, self.theirs, self._choices = scenes, theirs, choices
        self._firsts = [sum(len(scene.lines) for scene in scenes[:index]) for index in range(len(scenes))]
        self._cutters = [
            Cutter(scene, theirs.edit.format) if theirs.found.keys() & range(first, first + len(scene.lines)) else None
            for scene, first in zip(scenes, self._firsts, strict=True)
        ]

    def cut(
        self, style: Style, held: Collection[int] = (), edited: Collection[Join] = (), alternates: int = 0
    ) -> LayeredTimeline:
        edits = []
        for scene, first, cutter, choices in zip(self.scenes, self._firsts, self._cutters, self._choices, strict=True):
            if cutter:
                edits.append(
                    cutter.cut(style, self._pinned(choices, scene, first, held, edited), alternates=alternates)
                )
            else:
                absent = tuple(PlacedLine(line, 0, 0, None, None) for line in scene.lines)
                edits.append(Edit(scene.heading, self.theirs.edit.format, (), (), lines=absent))
        return LayeredTimeline(self.scenes, edits[0] if len(edits) == 1 else join_edits("", edits))

    def _pinned(
        self, choices: Choices, scene: Scene, first: int, held: Collection[int], edited: Collection[Join]
    ) -> Choices:
        """Pin the held lines, and ban their other readings, so that no reaction or cleaner sound is cut into them."""
        found = {line - first: self.theirs.found[line] for line in held if 0 <= line - first < len(scene.lines)}
        used = {reading.id for each in found.values() for reading in (each.seen, each.heard)}
        others = {reading.id for reading in scene.readings if reading.line in found} - used
        pinned = (choices.pinned - others - used) | {each.seen.id for each in found.values()}
        # Where the editor's cut is kept, the new one must be straight, to meet it.
        edges = {a + 1 - first for a, _ in edited if a is not None and a in held}
        edges |= {b - first for _, b in edited if b is not None and b in held}
        straight = {scene.lines[line].id: 0.0 for line in edges if 0 < line < len(scene.lines)}
        banned = (choices.banned | others) - used
        return replace(choices, pinned=pinned, banned=banned, splits={**choices.splits, **straight})


def _changes(cutting: _ScenesCutter, style: Style, project: Project | None) -> tuple[Changes, bool]:
    """Find the changes from the sent cut, or else from the likeliest new one. Also tells whether one was sent."""
    theirs, scenes = cutting.theirs, cutting.scenes
    if project and (recalled := find_sent_cut(project, theirs.edit, footage_of(scenes))):
        original, ids = recalled
        lines = (line for scene in scenes for line in scene.lines)
        earlier = {number for number, line in enumerate(lines) if line.id in ids}
        return find_changes(theirs, LayeredTimeline(scenes, original), earlier), True
    guesses = (find_changes(theirs, cutting.cut(each)) for each in (style, load_style("default")))
    return min(guesses, key=lambda changes: len(changes.kept)), False


def _spliced(
    cutting: _ScenesCutter, style: Style, changes: Changes, held: set[int], forced: set[int], alternates: int
) -> tuple[LayeredTimeline, list[Piece], set[int]]:
    """Return the new cut, the pieces of the result, and the lines held, which grow where no splice can be made."""
    theirs, stuck = cutting.theirs, set[Join]()
    while True:
        ours = cutting.cut(style, held, changes.joins, alternates)
        joins = {join for join in joins_of(theirs) if _keeps_their_join(join, theirs, ours, held, changes, forced)}
        try:
            return ours, Splicer(theirs, ours, changes.joins, forced).pieces(held, joins | stuck), held
        except NoSpliceError as error:
            stuck.add(error.join)
            held = held | {line for line in error.join if line is not None}


def _keeps_their_join(
    join: Join, theirs: LayeredTimeline, ours: LayeredTimeline, held: set[int], changes: Changes, forced: set[int]
) -> bool:
    """Tell whether the join is taken from the editor's timeline."""
    a, b = join
    if forced.intersection(range(a or 0, len(ours.edit.lines) if b is None else b + 1)):
        return False
    ends = {line for line in join if line is not None}
    return ends <= held or (join in changes.joins and all(theirs.has_same_reading(ours, line) for line in ends))


def _summary(edit: Edit, ours: Edit, own: set[int], fresh: list[int], beside: set[int]) -> Iterator[str]:
    left_out = set(edit.missing) - set(ours.missing)
    for what, lines in (
        ("Kept as you have them", own),
        ("Kept to meet your cuts", beside),
        ("Left out by you", left_out),
    ):
        if lines:
            yield f"{what}: {numbered(map(edit.line_number, lines))}."
    yield (
        f"Cut again: {numbered(map(edit.line_number, fresh))}."
        if fresh
        else "Nothing was cut again: name the lines that you want re-cut."
    )
