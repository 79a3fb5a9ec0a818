"""Changes to the picture alone: an insert or a reaction on a word, and dragging cuts and shots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from linecut.cutting.clock import Frames
from linecut.edit import Edit, PictureEvent, PlacedLine
from linecut.editing.angles import Angle, Angles, sync_key
from linecut.editing.cut import Cut
from linecut.editing.excerpts import written_places
from linecut.editing.names import camera_named, character_named
from linecut.editing.operations.phrases import numbered
from linecut.editing.operations.readings import Use
from linecut.editing.picture_repair import COMFORTABLE, SHORTEST
from linecut.editing.picture_track import main_shots, painted, relabelled, with_shots
from linecut.editing.revision import Revision
from linecut.errors import LinecutError
from linecut.scene import Reading
from linecut.timelines.layout import moved

MOST_TRIED = 8  # readings, for each line under a new shot
NEAR_A_CUT = 2  # frames
NEARLY_ALL = 0.2  # the share of its frames that a new shot may lose to the lips


@dataclass(frozen=True)
class CutTo:
    """Cut to an insert, a take or a character on a word of a line, for some frames. The sound plays on.

    A take that shows the speaker brings its own sound for those words, since its lips would not fit any other.
    """

    source: str
    line: int
    word: int = 0
    frames: int = 48
    also_in: Sequence[int] = field(default=(), repr=False, compare=False)  # other lines that a note may have meant

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        cut, said = self._cut_to(revision)
        if self.also_in:
            said += f" That is also said in {numbered(self.also_in)}: name the line if you meant another."
        return cut, said

    def _cut_to(self, revision: Revision) -> tuple[Cut, str]:
        placed, per_frame = revision.heard(self.line), revision.coverage.per_frame
        spoken = list(zip(written_places(placed.words, placed.line), placed.words, strict=True))
        if self.frames < 1 or self.word in placed.lifted or not 0 <= self.word < len(placed.line.words):
            raise LinecutError(f"Name a word that line {self.line} has in this cut, and a length above nothing.")
        start = next((round(word.start / per_frame) for place, word in spoken if place >= self.word), placed.record_in)
        span = Frames(start, min(start + self.frames, revision.edit.length))
        angle, lost = best_angle(revision, self.source, span)
        on = f"on “{placed.line.words[self.word]}” in line {self.line}"
        speaking = _speaking(revision, self.source, placed) if lost > NEARLY_ALL else None
        if speaking and speaking is not placed.heard:
            last = max((place for place, word in spoken if word.end / per_frame <= span.end), default=self.word)
            cut, said = Use(self.line, speaking.id, (self.word, max(last, self.word) + 1)).apply(revision)
            return cut, f"{said} It shows {placed.line.speaker} speaking, so its sound came with it."
        edit, frames = with_shot(revision, angle, span, self.source)
        name = revision.coverage.name_of(angle.event) if angle else self.source
        shorter = ", which is all that it can play there" if frames < self.frames - NEAR_A_CUT else ""
        lines = [placed, *_lines_under(revision, Frames(start, start + frames))]
        return revision.touching(edit, lines), f"Cut to {name} {on} for {revision.seconds(frames)}{shorter}."


def _speaking(revision: Revision, source: str, placed: PlacedLine) -> Reading | None:
    own = _readings(revision, source, placed)
    return next((each for each in own if each.complete and placed.line.speaker in each.view.visible), None)


def _readings(revision: Revision, source: str, placed: PlacedLine) -> list[Reading]:
    """List the readings of a line from a take, or those that feature a character, the closest in size first."""
    coverage = revision.coverage
    own = [each for each in coverage.readings_of(placed.line) if each.camera]
    if who := character_named(revision.scene, source):
        size = (placed.seen and placed.seen.view.size) or 5
        own = [each for each in own if who in each.view.visible and coverage.is_permitted(each)]
        return sorted(own, key=lambda each: (len(each.view.faces), not each.whole, abs((each.view.size or 0) - size)))
    cameras = [camera for _, camera in camera_named(revision.scene.takes, source)]
    return sorted((each for each in own if each.camera in cameras), key=lambda each: not each.whole)


def best_angle(revision: Revision, source: str, span: Frames) -> tuple[Angle | None, float]:
    """Find how a take or a character can best play over some frames. Also returns the share of them that it cannot."""
    judge = Angles(revision.coverage, revision.edit, span)
    reach = revision.coverage.frames(COMFORTABLE)
    near = [
        e for e in main_shots(revision.edit) if e.record_out > span.start - reach and e.record_in < span.end + reach
    ]

    def angles() -> Iterator[Angle]:
        who = character_named(revision.scene, source)
        cameras = [] if who else [camera for _, camera in camera_named(revision.scene.takes, source) if camera]
        for each in chain(map(judge.of, near), judge.in_sync()):  # a shot that is there already needs no new cut
            if each.view.visible == {who} or (each.stretch and each.stretch.source in cameras):
                yield each
        for placed in judge.lines or [revision.line_at(span.start)]:
            for reading in _readings(revision, source, placed)[:MOST_TRIED]:
                yield from judge.aligned(reading, placed) if judge.lines else ()
                assert reading.camera
                yield judge.starting(reading.camera, reading.end if span.start >= placed.record_out else reading.start)
        for camera in cameras:
            yield judge.insert(camera, span.start)
            yield from judge.after_speech(camera)

    before = [judge.of(each) for each in near if each.record_in < span.start <= each.record_out]

    def jumps(angle: Angle) -> bool:
        rate = revision.coverage.rate
        cut_from = (each for each in before if sync_key(each.event, rate) != sync_key(angle.event, rate))
        return any(judge.jumps(each, angle, span.start) for each in cut_from)

    best = max(angles(), key=lambda each: (judge.playable(each), not jumps(each)), default=None)
    return best, 1 - judge.playable(best) / span.length if best else 1.0


def with_shot(revision: Revision, angle: Angle | None, span: Frames, name: str) -> tuple[Edit, int]:
    """Lay an angle over some frames, as far as it can play. Also returns the number of them that it has."""
    frames = Angles(revision.coverage, revision.edit, span).playable(angle) if angle else 0
    if not angle or frames < min(span.length, revision.coverage.frames(SHORTEST)):
        raise LinecutError(f"{name} has no picture that can play there: its lips would not fit what is heard.")
    span = Frames(span.start, span.start + frames)
    remarks = tuple(replace(each, frame=span.start) for each in angle.event.markers if each.colour == "green")
    shot = replace(revision.coverage.piece(angle.event, *span), markers=remarks)
    shots = painted(revision.coverage, main_shots(revision.edit), shot)
    return revision.repainted(shots, [span], span, timed=shot), frames


def _shot_at(revision: Revision, frame: int) -> tuple[list[PictureEvent], int]:
    shots = main_shots(revision.edit)
    index = next((index for index, shot in enumerate(shots) if shot.record_in <= frame < shot.record_out), None)
    if index is None:
        raise LinecutError(f"There is no shot at {revision.timecode(frame)}.")
    return shots, index


def _span(shot: PictureEvent) -> Frames:
    return Frames(shot.record_in, shot.record_out)


def _without(revision: Revision, shots: list[PictureEvent], index: int) -> list[PictureEvent]:
    """Run a neighbour on over a shot, whether or not it can play there."""
    if len(shots) == 1:
        raise LinecutError("That is the only shot.")
    beside = replace(shots[index - 1 if index else 1], markers=())
    return painted(revision.coverage, shots, revision.coverage.piece(beside, *_span(shots[index])))


@dataclass(frozen=True)
class Roll:
    """Drag the cut at a frame to another, as far as the lips and the takes allow."""

    frame: int
    to: int

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        shots = main_shots(revision.edit)
        index = min(range(1, len(shots)), key=lambda at: abs(shots[at].record_in - self.frame), default=0)
        if not index or abs((cut := shots[index].record_in) - self.frame) > NEAR_A_CUT:
            raise LinecutError(f"There is no cut at {revision.timecode(self.frame)}.")
        to = min(max(self.to, shots[index - 1].record_in + 1), shots[index].record_out - 1)
        later, span = to > cut, Frames(min(cut, to), max(cut, to))
        growing = shots[index - 1] if later else shots[index]
        judge = Angles(revision.coverage, revision.edit, span)
        if not (frames := judge.playable(judge.of(growing), backwards=not later)):
            raise LinecutError("The cut cannot go that way: the lips would not fit, or the take has no more picture.")
        to = cut + (frames if later else -frames)
        others = [each for each in shots if each is not growing]
        grown = revision.coverage.piece(growing, min(growing.record_in, to), max(growing.record_out, to))
        shots = painted(revision.coverage, others, grown)
        around = Frames(shots[index - 1].record_in, shots[index].record_out)
        edit = replace(
            with_shots(revision.edit, shots), lines=relabelled(revision.coverage, revision.edit.lines, shots, [around])
        )
        limit = "" if to == self.to else ", as far as the lips and the takes allow"
        said = f"Moved the cut {frames} frames {'later' if later else 'earlier'}, to {revision.timecode(to)}{limit}."
        return revision.touching(edit, _lines_under(revision, Frames(to - 1, to + 1))), said


@dataclass(frozen=True)
class MoveShot:
    """Move the shot at a frame, such as an insert, later or earlier. The picture under it returns."""

    frame: int
    frames: int

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        shots, index = _shot_at(revision, self.frame)
        shot, coverage = shots[index], revision.coverage
        frames = min(max(self.frames, -shot.record_in), revision.edit.length - shot.record_out)
        new = moved(replace(shot, markers=tuple(each for each in shot.markers if each.colour == "green")), frames)
        judge = Angles(coverage, revision.edit, _span(new))
        if not frames or judge.wrong(judge.of(new)).any():
            raise LinecutError(f"{coverage.name_of(shot)} cannot play there: its lips would not fit what is heard.")
        shots = painted(coverage, _without(revision, shots, index), new)
        edit = revision.repainted(shots, [_span(shot), _span(new)], _span(new), timed=new)
        said = f"Moved {revision.coverage.name_of(shot)} to {revision.timecode(new.record_in)}."
        return revision.touching(edit, _lines_under(revision, _span(new))), said


@dataclass(frozen=True)
class SlipShot:
    """Show a later part of the shot at a frame, or an earlier one, in the same place."""

    frame: int
    frames: int

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        shots, index = _shot_at(revision, self.frame)
        shot = shots[index]
        before, after = revision.coverage.handles(shot)
        if not (frames := min(max(self.frames, -before), after)):
            raise LinecutError(f"{revision.coverage.name_of(shot)} has no more picture that way.")
        shots[index] = replace(shot, source_in=shot.source_in + frames / revision.edit.format.rate, link=None)
        way = "later" if frames > 0 else "earlier"
        said = f"Slipped {revision.coverage.name_of(shot)} {abs(frames)} frames {way}."
        return revision.touching(with_shots(revision.edit, shots), _lines_under(revision, _span(shot))), said


@dataclass(frozen=True)
class ReplaceShot:
    """Show an insert, a take or a character in place of the shot at a frame."""

    frame: int
    source: str

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        shots, index = _shot_at(revision, self.frame)
        span = _span(shots[index])
        angle, lost = best_angle(revision, self.source, span)
        edit, _ = with_shot(revision, angle if lost <= NEARLY_ALL else None, span, self.source)
        assert angle
        new, old = map(revision.coverage.name_of, (angle.event, shots[index]))
        said = f"{new} now plays in place of {old}."
        return revision.touching(edit, _lines_under(revision, span)), said


@dataclass(frozen=True)
class RemoveShot:
    """Take out the shot at a frame, such as an insert or a reaction. The picture under it returns."""

    frame: int

    def apply(self, revision: Revision) -> tuple[Cut, str]:
        """Return the changed cut, and what was done."""
        shots, index = _shot_at(revision, self.frame)
        shot = shots[index]
        edit = revision.repainted(_without(revision, shots, index), [_span(shot)], Frames(0, 0))
        if any(
            each.media == shot.media and each.record_in <= self.frame < each.record_out for each in main_shots(edit)
        ):
            raise LinecutError(f"No other picture can play in place of {revision.coverage.name_of(shot)} there.")
        said = f"Took out {revision.coverage.name_of(shot)}."
        return revision.touching(edit, _lines_under(revision, _span(shot))), said


def _lines_under(revision: Revision, span: Frames) -> Sequence[PlacedLine]:
    """List the lines that a re-cut must spare to keep those frames. A pause needs the lines on both sides."""
    lines = revision.edit.lines
    first = max((index for index, each in enumerate(lines) if each.record_in <= span.start), default=0)
    last = next((index for index, each in enumerate(lines) if each.record_out >= span.end), len(lines) - 1)
    return lines[min(first, last) : max(first, last) + 1]
