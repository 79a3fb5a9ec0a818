"""From the chosen readings to an Edit."""

from bisect import bisect_right
from itertools import count, pairwise

from linecut.cutting.alternates import lay_alternates
from linecut.cutting.beats import Beat, make_beats
from linecut.cutting.candidates import Candidates
from linecut.cutting.choices import Choices
from linecut.cutting.costs import Weighed
from linecut.cutting.explain import Verdict
from linecut.cutting.levels import Levels
from linecut.cutting.names import describe
from linecut.cutting.pace import pace
from linecut.cutting.shots import Shot, make_shots
from linecut.cutting.solver import Path
from linecut.cutting.sound import lay_sound
from linecut.cutting.splits import Splitter
from linecut.cutting.tracks import Tracks
from linecut.edit import Edit, Format, Marker, PlacedLine
from linecut.idioms.styles import Style
from linecut.scene import Word
from linecut.timecode import SECOND


def assemble(
    grid: Candidates,
    levels: Levels,
    format: Format,
    style: Style,
    choices: Choices,
    weighed: Weighed,
    path: Path,
    verdicts: list[Verdict],
    alternates: bool,
) -> Edit:
    scene, rate = grid.scene, float(format.rate)
    repaced = {number for number, line in enumerate(scene.lines) if line.id in choices.pauses}
    beats = make_beats(grid, weighed, path, rate, best_microphone=style.best_microphone, repaced=repaced)
    end = pace(grid, beats, style, choices.pauses, rate)
    splitter = Splitter(style, choices.splits, rate)
    shots = make_shots(beats, end, splitter)

    markers: list[list[Marker]] = [[] for _ in shots]
    loose: list[Marker] = []
    links, spare_links = [], count(len(shots) + 1)
    starts = [shot.start for shot in shots]
    for beat, verdict in zip(beats, verdicts, strict=True):
        home = _home(beat, shots, starts)
        marker = _marker(grid, beat, verdict, None if home is None else shots[home])
        (loose if home is None else markers[home]).append(marker)
        links.append(home + 1 if home is not None and beat.in_sync else next(spare_links))
    for shot, own in zip(shots, markers, strict=True):
        if not own:
            own.append(_reaction_marker(shot, beats, verdicts))

    tracks = Tracks(format.rate)
    lay_sound(scene, beats, end, links, levels, tracks, straight=not style.split_edits)
    linked = set(links)
    picture = [
        shot.event(format.rate, link=link if link in linked else None, markers=tuple(own))
        for link, (shot, own) in enumerate(zip(shots, markers, strict=True), 1)
    ]
    if alternates:
        picture += lay_alternates(grid, beats, verdicts, end, levels, tracks, spare_links)
    sound, names = tracks.finish()
    notes = (*weighed.notes, *_notes(grid, beats, choices, rate), *splitter.notes)
    lines = tuple(_placed(beat, before, rate) for before, beat in pairwise([None, *beats]) if beat)
    return Edit(scene.heading or "Scene", format, tuple(picture), sound, names, tuple(loose), lines, notes)


def _home(beat: Beat, shots: list[Shot], starts: list[int]) -> int | None:
    """The shot in which the line's own picture first appears."""
    if not beat.camera or not shots:
        return None
    return max(bisect_right(starts, beat.speech.start if beat.same_shot else max(beat.speech.start, beat.cut)) - 1, 0)


def _title(beat: Beat) -> str:
    return f"{beat.number + 1} {beat.line.speaker}: {beat.line.text}"


def _marker(grid: Candidates, beat: Beat, verdict: Verdict, shot: Shot | None) -> Marker:
    if not beat.heard:
        return Marker(beat.speech.start, f"Missing: {_title(beat)}", verdict.reason, "red", beat.speech.length)
    note = verdict.reason
    if beat.heard is not verdict.chosen:
        note += f" Heard from {grid.describe(beat.heard)}."
    if beat.seen is not verdict.chosen:
        borrowed = describe(beat.seen) if beat.seen else "a cutaway"
        note += f" The picture is from {borrowed}." if beat.camera else " No take has a picture for it."
    if beat.heard.doubts:
        note += f" Check: {'; '.join(beat.heard.doubts)}."
    if not shot:
        return Marker(beat.speech.start, _title(beat), note, "red", beat.speech.length)
    frame = min(max(beat.speech.start, shot.start), shot.end - 1)
    return Marker(frame, _title(beat), note, "yellow" if beat.heard.doubts or grid.last_resort(beat.heard) else "blue")


def _reaction_marker(shot: Shot, beats: list[Beat], verdicts: list[Verdict]) -> Marker:
    """For a shot in which no line starts: a reaction, or the return from one."""
    beat = shot.reaction_to or beats[max(bisect_right(beats, shot.start, key=lambda each: each.speech.start) - 1, 0)]
    if shot.reaction_to and beat.listener:
        return Marker(shot.start, _title(beat), f"Reaction: {describe(beat.listener)} listens to this line.", "green")
    return Marker(shot.start, _title(beat), f"Back to the speaker. {verdicts[beat.number].reason}")


def _placed(beat: Beat, before: Beat | None, rate: float) -> PlacedLine:
    zero, scale = (value / rate * SECOND for value in beat.voice)
    words = tuple(
        [
            Word(word.text, round(zero + scale * word.start), round(zero + scale * word.end))
            for word in (beat.heard.words if beat.heard else ())
        ]
    )
    start = max(beat.speech.start, 0)
    end, split = max(beat.speech.end, start + 1), None
    if before and beat.camera and not beat.same_shot:
        split = max(beat.cut - start, 0) + min(beat.cut - before.speech.end, 0)
    return PlacedLine(beat.line, start, end, beat.seen, beat.heard, words, split=split, reacts=bool(beat.listener))


def _notes(grid: Candidates, beats: list[Beat], choices: Choices, rate: float) -> list[str]:
    notes = []
    for beat in beats:
        line = f"Line {beat.number + 1}"
        if beat.heard and (resort := grid.last_resort(beat.heard)):
            notes.append(f"{line} is {resort}.")
        if not beat.heard and grid.rows[beat.number]:
            notes.append(f"{line} is left as a gap, since every reading of it is ruled out.")
        if beat.heard and not beat.camera:
            notes.append(f"{line} has sound but no picture: no listener or cutaway is long enough.")
        before = beats[beat.number - 1].spoken if beat.number else None
        if not beat.runs_on and ((beat.spoken and beat.spoken.tied_before) or (before and before.tied_after)):
            notes.append(f"{line} overlaps the line before it in a take, so check the sound at that cut.")
        if beat.runs_on and beat.line.id in choices.pauses:
            notes.append(f"{line} runs on in one take, so its pause stays as played.")
        elif beat.line.id in choices.pauses:
            pause = (beat.speech.start - (beats[beat.number - 1].speech.end if beat.number else 0)) / rate
            if abs(pause - choices.pauses[beat.line.id]) > 1 / rate:
                notes.append(f"{line} has a pause of {pause:.2f} s, the nearest that its takes allow.")
        if beat.same_shot and choices.splits.get(beat.line.id):
            notes.append(f"{line} has no cut to split.")
    if stale := sum(each not in grid.places for each in choices.pinned):
        notes.append(f"Pins that name no reading of this scene were ignored: {stale}.")
    return notes
