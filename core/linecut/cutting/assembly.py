"""Builds an Edit from the chosen readings."""

from bisect import bisect_right
from dataclasses import replace
from functools import reduce
from itertools import count, pairwise

from linecut.cutting.alternates import lay_alternates
from linecut.cutting.candidates import Candidates
from linecut.cutting.choices import Choices
from linecut.cutting.costs import WeightedCosts
from linecut.cutting.covers import Coverer, laid_over
from linecut.cutting.explain import Verdict
from linecut.cutting.insert_shots import InsertShots
from linecut.cutting.levels import Levels
from linecut.cutting.names import describe
from linecut.cutting.pace import pace
from linecut.cutting.parts import Division
from linecut.cutting.segments import Segment, make_segments
from linecut.cutting.shots import Shot, make_shots
from linecut.cutting.solver import Path
from linecut.cutting.sound import CROSSFADE, lay_sound
from linecut.cutting.splits import Splitter
from linecut.cutting.tracks import Tracks
from linecut.edit import Edit, Format, Marker, PlacedLine
from linecut.idioms.styles import Style
from linecut.notes import Kind, Note
from linecut.scene import Word
from linecut.timecode import SECOND


def assemble(
    division: Division,
    grid: Candidates,
    levels: Levels,
    format: Format,
    style: Style,
    choices: Choices,
    weighed: WeightedCosts,
    path: Path,
    verdicts: list[Verdict],
    *,
    alternates: bool,
    ends_on_reaction: bool,
) -> Edit:
    """Time the chosen readings, and lay their picture, sound, markers and any alternates."""
    scene, rate = grid.scene, float(format.rate)
    repaced = {number for number, line in enumerate(scene.lines) if line.id in choices.pauses}
    inserts = InsertShots(grid.inserts, scene.cutaway_sounds, choices.excluded, rate)
    segments = make_segments(
        grid,
        weighed,
        path,
        rate,
        best_microphone=style.best_microphone,
        repaced=repaced,
        inserted=inserts.pauses_needed(),
    )
    inserted, end = inserts.let_in(segments, pace(grid, segments, style, choices.pauses, rate))
    splitter, coverer = (
        Splitter(style, choices.splits, rate),
        Coverer(grid, weighed.watchable, style.shortest_shot, rate),
    )
    shots = reduce(laid_over, inserted, make_shots(segments, end, splitter))
    shots = coverer.with_holes_filled(segments, coverer.with_joins_hidden(segments, shots), end)
    ends_on_reaction &= _may_end_on_reaction(segments[-1], weighed, choices)
    silence = None
    if ends_on_reaction and (reaction := coverer.closing_reaction(segments[-1], shots)):
        closing, silence = reaction
        shots, end = [shot for shot in laid_over(shots, closing) if shot.start < closing.end], closing.end

    markers: list[list[Marker]] = [[] for _ in shots]
    loose: list[Marker] = []
    links, spare_links = [], count(len(shots) + 1)
    starts = [shot.start for shot in shots]
    for segment, verdict in zip(segments, verdicts, strict=True):
        first = _first_shot(segment, shots, starts)
        marker = _marker(grid, segment, verdict, None if first is None else shots[first])
        (loose if first is None else markers[first]).append(marker)
        synced = _own_shot(segment, shots, first) if segment.in_sync else None
        links.append(next(spare_links) if synced is None else synced + 1)
    for shot, own in zip(shots, markers, strict=True):
        if not own:
            own.append(_reaction_marker(shot, segments, verdicts))

    tracks = Tracks(format.rate)
    lay_sound(scene, segments, end, links, levels, tracks, straight=not style.split_edits, closing=silence)
    linked = {*links, *_lay_effects(grid, inserts, segments, shots, levels, tracks)}
    picture = [
        shot.event(format.rate, link=link if link in linked else None, markers=tuple(own))
        for link, (shot, own) in enumerate(zip(shots, markers, strict=True), 1)
    ]
    if alternates:
        picture += lay_alternates(grid, segments, verdicts, end, levels, tracks, spare_links)
    sound, names = tracks.finish()
    notes = (*weighed.notes, *_notes(division, grid, segments, choices, rate), *splitter.notes)
    notes += tuple(_insert_notes(division, inserts))
    rows = [_placed(segment, before, rate) for before, segment in pairwise([None, *segments]) if segment]
    lines = division.joined(rows)
    return Edit(scene.heading or "Scene", format, tuple(picture), sound, names, tuple(loose), lines, notes)


def _lay_effects(
    grid: Candidates, inserts: InsertShots, segments: list[Segment], shots: list[Shot], levels: Levels, tracks: Tracks
) -> list[int]:
    """Lay the inserts' own sound, and return its links. It is muted where the scene's take is heard making it."""
    links, fade = [], max(round(CROSSFADE * tracks.rate), 1)
    for place, insert, part in inserts.effects():
        link = next((n for n, shot in enumerate(shots, 1) if shot.start == insert.start), None)
        beside = [each.heard.take for each in segments[max(place - 1, 0) : place + 1] if each.heard]
        gain = min((levels.of_take(take) for take in beside), default=0.0)
        doubled = place in grid.action.usual and grid.action.usual[place].sounds
        tracks.add_effect(replace(part, gain_db=min(gain, 0), fade_in=fade, fade_out=fade, link=link), muted=doubled)
        links += [link] if link else []
    return links


def _may_end_on_reaction(last: Segment, weighed: WeightedCosts, choices: Choices) -> bool:
    held = last.seen is not None and last.seen.id in choices.held
    return (
        not held and not last.plays_after and any(each.kind == "reaction" and each.weight > 0 for each in weighed.terms)
    )


def _insert_notes(division: Division, inserts: InsertShots) -> list[str]:
    notes: list[str] = []
    for place, remark in inserts.remarks:
        line = division.line_of[min(place, len(division.line_of) - 1)]
        where = "before" if place < len(division.line_of) else "after"
        notes.append(Note(f"The action {where} line {division.whole.line_number(line)} {remark}", Kind.LINE, line))
    return notes


def _first_shot(segment: Segment, shots: list[Shot], starts: list[int]) -> int | None:
    """Return the index of the shot in which the line's own picture first appears."""
    if not (segment.camera or segment.covered) or not shots:
        return None
    return max(
        bisect_right(starts, segment.speech.start if segment.same_shot else max(segment.speech.start, segment.cut)) - 1,
        0,
    )


def _own_shot(segment: Segment, shots: list[Shot], first: int | None) -> int | None:
    """Return the index of the first shot that is in sync with the line, which may begin under a listener."""
    for place in range(first, len(shots)) if first is not None else ():
        if not shots[place].remark:
            return place if place == first or shots[place].start < segment.speech.end else None
    return None


def _title(segment: Segment) -> str:
    return f"{segment.line_number} {segment.line.speaker}: {segment.line.text}"


def _marker(grid: Candidates, segment: Segment, verdict: Verdict, shot: Shot | None) -> Marker:
    if not segment.heard:
        return Marker(segment.speech.start, f"Missing: {_title(segment)}", verdict.reason, "red", segment.speech.length)
    note = verdict.reason
    if segment.heard is not verdict.chosen:
        note += f" Heard from {grid.describe(segment.heard)}."
    if segment.covered and not segment.camera:
        note += " The picture is from several shots of a listener."
    elif segment.seen is not verdict.chosen:
        borrowed = describe(segment.seen) if segment.seen else "a cutaway"
        note += f" The picture is from {borrowed}." if segment.camera else " No take has a picture for it."
    if segment.heard.doubts:
        note += f" Check: {'; '.join(segment.heard.doubts)}."
    note = "\n".join((note, *(verdict.chosen or segment.heard).remarks))
    if not shot:
        return Marker(segment.speech.start, _title(segment), note, "red", segment.speech.length)
    frame = min(max(segment.speech.start, shot.start), shot.end - 1)
    return Marker(
        frame, _title(segment), note, "yellow" if segment.heard.doubts or grid.last_resort(segment.heard) else "blue"
    )


def _reaction_marker(shot: Shot, segments: list[Segment], verdicts: list[Verdict]) -> Marker:
    """Make the marker for a shot in which no line starts: a reaction, or the return from one."""
    segment = (
        shot.reaction_to or segments[max(bisect_right(segments, shot.start, key=lambda each: each.speech.start) - 1, 0)]
    )
    if shot.remark:
        return Marker(shot.start, _title(segment) if shot.reaction_to else "Insert", shot.remark, "green")
    return Marker(shot.start, _title(segment), f"Back to the speaker. {verdicts[segment.number].reason}")


def _placed(segment: Segment, before: Segment | None, rate: float) -> PlacedLine:
    zero, scale = segment.voice.zero / rate * SECOND, segment.voice.scale / rate * SECOND
    words = tuple(
        [
            Word(word.text, round(zero + scale * word.start), round(zero + scale * word.end), word.written)
            for word in (segment.heard.words if segment.heard else ())
        ]
    )
    start = max(segment.speech.start, 0)
    end, split = max(segment.speech.end, start + 1), None
    if before and segment.camera and not segment.same_shot:
        split = max(segment.cut - start, 0) + min(segment.cut - before.speech.end, 0)
    return PlacedLine(
        segment.line,
        start,
        end,
        segment.seen,
        segment.heard,
        words,
        split=split,
        reacts=bool(segment.listener) or segment.covered,
    )


def _notes(division: Division, grid: Candidates, segments: list[Segment], choices: Choices, rate: float) -> list[str]:
    notes: list[str] = []
    for segment in segments:
        remarks = []
        if segment.heard and not segment.heard.faults and (resort := grid.last_resort(segment.heard)):
            remarks.append(f"is {resort}.")  # the check names the faults
        if segment.number + 1 in grid.continued and not segment.continues:
            own = (each.heard for each in segments if each.line.number == segment.line.number and each.heard)
            takes = " and ".join(dict.fromkeys(each.take.name for each in own))
            remarks.append(f"is built from parts of {takes}, since no reading on offer is whole.")
        if not segment.heard and grid.rows[segment.number]:
            remarks.append("is left as a gap, since every reading of it is ruled out.")
        if segment.heard and not segment.camera and not segment.covered:
            remarks.append("has sound but no picture: no listener or cutaway is long enough.")
        before = segments[segment.number - 1].spoken if segment.number else None
        if not segment.runs_on and (
            (segment.spoken and segment.spoken.overlaps_before) or (before and before.overlaps_after)
        ):
            what = (
                "is joined where a take has no pause" if segment.continues else "overlaps the line before it in a take"
            )
            remarks.append(f"{what}, so check the sound at that cut.")
        if segment.runs_on and segment.line.id in choices.pauses:
            remarks.append("runs on in one take, so its pause stays as played.")
        elif segment.line.id in choices.pauses:
            pause = (segment.speech.start - (segments[segment.number - 1].speech.end if segment.number else 0)) / rate
            if abs(pause - choices.pauses[segment.line.id]) > 1 / rate:
                remarks.append(f"has a pause of {pause:.2f} s, the nearest that its takes allow.")
        if segment.same_shot and choices.splits.get(segment.line.id):
            remarks.append("has no cut to split.")
        line = division.line_of[segment.number]
        notes += [Note(f"Line {segment.line_number} {each}", Kind.LINE, line) for each in remarks]
    if stale := sum(each not in grid.places for each in choices.pinned):
        notes.append(f"Pins that name no reading of this scene were ignored: {stale}.")
    return list(dict.fromkeys(notes))
