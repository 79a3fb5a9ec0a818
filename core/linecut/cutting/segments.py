"""Turns each line's chosen reading into a segment: its picture and its sound, in frames."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linecut.cutting.candidates import Candidates
from linecut.cutting.clock import Clock, Frames
from linecut.cutting.costs import WeightedCosts
from linecut.cutting.performances import GUARD, PAD, Performance, may_show
from linecut.cutting.solver import Path
from linecut.cutting.wild_lines import PictureFinder
from linecut.footage import Source, Take
from linecut.scene import Reading, View, source_of
from linecut.screenplay import Line
from linecut.timecode import SECOND, Span

MISSING_SECONDS = 1.0
UNSET = Clock(0, 1)


@dataclass(slots=True)
class Segment:
    """One line's picture and sound. `pace` moves it to its place on the timeline."""

    number: int
    line: Line
    speech: Frames  # what is heard, to the nearest frames
    core: Frames  # with its margins: no straight cut falls inside
    reach: Frames  # how far its picture may run
    chosen: Performance | None = None
    seen: Reading | None = None
    camera: Source | None = None
    clock: Clock = UNSET  # of the camera's take
    heard: Reading | None = None
    spoken: Performance | None = None  # of `heard`
    voice: Clock = UNSET  # of its take
    listener: Reading | None = None  # for reactions
    continues: bool = False  # it is a later part of a divided speech
    covered: bool = False  # a listener hides its join to the part before, or stands in for its picture
    plays_before: bool = False  # its shot has the action that comes before the line
    plays_after: bool = False
    after_insert: bool = False
    runs_on: bool = False  # in one take's time from the line before
    same_shot: bool = False  # and from the same camera
    cut: int = 0  # where its picture would start with a straight cut

    @property
    def line_number(self) -> int:
        """The number that the user knows its line by."""
        return self.line.number or self.number + 1

    @property
    def view(self) -> View:
        return self.seen.view if self.seen else View()

    @property
    def in_sync(self) -> bool:
        return self.heard is not None and self.heard is self.seen

    @property
    def shows_speaker(self) -> bool:
        return self.in_sync and may_show(self.view, self.line.speaker)

    def move(self, frames: int) -> None:
        self.speech, self.core, self.reach = (
            self.speech.moved(frames),
            self.core.moved(frames),
            self.reach.moved(frames),
        )
        self.clock, self.voice = self.clock.moved(frames), self.voice.moved(frames)


def make_segments(
    grid: Candidates,
    weighed: WeightedCosts,
    path: Path,
    rate: float,
    *,
    best_microphone: bool,
    repaced: set[int],
    inserted: Mapping[int, float],
) -> list[Segment]:
    """Make a segment for each line, timed in its camera's frames.

    `repaced` lines have the editor's own pause. `inserted` gives the pause that an insert needs before a line.
    """
    columns = path.columns.tolist()
    lines = np.arange(len(columns))
    same_shot = [False, *(grid.previous[lines[1:], columns[1:]] == columns[:-1]).tolist()]
    replaceable = grid.dubs.fit[lines, columns].any(1) & (best_microphone | grid.picture_only[lines, columns])
    runs_on = [same_shot[line] or _runs_on(grid, columns, line, line in repaced) for line in range(len(columns))]
    for place in (place for place in inserted if place < len(columns) and runs_on[place]):
        played = grid.performance(place, columns[place])
        if not played.overlaps_before and (played.pause_before or 0) < inserted[place]:
            same_shot[place] = runs_on[place] = False
    finder = PictureFinder(grid, weighed.watchable, columns)
    segments: list[Segment] = []
    anchor, last_heard = UNSET, dict[str, Take]()
    for number, (line, column) in enumerate(zip(grid.scene.lines, columns, strict=True)):
        if column == grid.gap:
            gap = Frames(0, round(MISSING_SECONDS * rate))
            segments.append(Segment(number, line, gap, gap, gap))
            continue
        reading, chosen = grid.reading(number, column), grid.performance(number, column)
        if not runs_on[number]:
            anchor = _own_clock(reading, rate)
        dubbed = replaceable[number]
        dub = grid.dubs.best(number, column, weighed.audible, last_heard.get(line.speaker)) if dubbed else None
        heard, spoken, voice = reading, chosen, anchor
        if dub is not None:
            heard, spoken = grid.reading(number, dub), grid.performance(number, dub)
            voice = _own_clock(heard, rate)
            start = grid.dubs.start(number, column, heard)
            voice = voice.moved(round(anchor.frame(start) - voice.frame(heard.start)))
        last_heard[line.speaker] = heard.take
        speech = Frames(round(voice.frame(heard.start)), round(voice.frame(heard.end)))
        core = voice.around(spoken.core)
        segment = Segment(number, line, speech, core, core, chosen, heard=heard, spoken=spoken, voice=voice)
        segment.runs_on, segment.same_shot = runs_on[number], same_shot[number]
        segment.continues = number in grid.continued
        if reading.camera and grid.filmed[number, column]:
            segment.seen, segment.camera, segment.clock = reading, reading.camera, anchor
            onward = number + 1 < len(columns) and runs_on[number + 1]
            reach = anchor.within(reach_of(grid, reading, chosen, runs_on[number], onward))
            segment.reach = reach.inside(anchor.within(reading.camera.extent))
            segment.core, segment.speech = core.inside(segment.reach), speech.inside(segment.reach)
        elif borrowed := finder.borrow(number, round((core.length + 2) / rate * SECOND)):
            segment.seen, segment.camera, room = borrowed
            clock = Clock.of(segment.camera, rate)
            segment.clock = clock.moved(round((core.start + core.end) / 2 - clock.frame((room.start + room.end) / 2)))
            segment.reach = segment.clock.within(room)
        if path.reacts[number]:
            segment.listener = grid.reading(number, weighed.listeners[number, column])
        segments.append(segment)
    return segments


def _own_clock(reading: Reading, rate: float) -> Clock:
    return Clock.of(source_of(reading), rate)


def _runs_on(grid: Candidates, columns: list[int], line: int, repaced: bool) -> bool:
    """Test whether the sound runs on into this line across a change of camera."""
    if not line or not grid.runs_on[line - 1, columns[line - 1], columns[line]]:
        return False
    if grid.overlaps_before[line, columns[line]]:
        return True
    one, two = (grid.reading(n, columns[n]).camera if grid.filmed[n, columns[n]] else None for n in (line - 1, line))
    if one and two:
        return not repaced and one.extent.end >= two.extent.start + PAD
    return False


def reach_of(
    grid: Candidates, reading: Reading, chosen: Performance, from_before: bool = False, onward: bool = False
) -> Span:
    """Return how far the picture may run into the neighbouring lines with no face in it speaking unheard."""
    key = reading.id, chosen.number, from_before, onward
    if key not in grid.reaches:
        grid.reaches[key] = _reach(grid, reading, chosen, from_before, onward)
    return grid.reaches[key]


def _reach(grid: Candidates, reading: Reading, chosen: Performance, from_before: bool, onward: bool) -> Span:
    def listens(other: Performance) -> bool:
        if len(other.group) > 1 or len(chosen.group) > 1:
            return False
        speaker = grid.scene.lines[other.line].speaker
        views = [reading.view, *(each.view for each in other.readings if each.camera is reading.camera)]
        return not any(may_show(view, speaker) for view in views)

    start, end = chosen.room
    if (earlier := grid.performances.earlier(chosen)) and (from_before or listens(earlier)):
        start = min(start, earlier.quiet.start + GUARD, earlier.span.start)
    if (later := grid.performances.later(chosen)) and (onward or listens(later)):
        end = max(end, later.quiet.end - GUARD, later.span.end)
    return Span(start, end)
