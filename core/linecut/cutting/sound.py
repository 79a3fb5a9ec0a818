"""The sound tracks: dialogue checkerboarded by character, crossfaded in the pauses, with room tone in the holes."""

from dataclasses import dataclass, replace
from itertools import pairwise

from linecut.cutting.clock import Frames
from linecut.cutting.levels import Levels
from linecut.cutting.room_tone import SAME_ROOM, Silence, room_tone
from linecut.cutting.segments import Segment
from linecut.cutting.tracks import Part, Tracks
from linecut.footage import Microphone, Take
from linecut.scene import Reading, Scene, Surroundings
from linecut.timecode import Span

CROSSFADE, LONG_CROSSFADE = 1 / 12, 1 / 4  # seconds; the longer is for backgrounds that differ
UNLIKE_TONE = 3.0  # LU
_UNKNOWN = Surroundings()


@dataclass(slots=True)
class Piece:
    """A line, or several that cannot be parted, from one microphone."""

    segments: list[Segment]
    take: Take
    microphone: Microphone
    speech: Frames
    core: Frames
    room: Frames
    part: Part


def microphone_of(reading: Reading, speaker: str) -> Microphone:
    """Return the speaker's own microphone if its recorder was rolling, or else the take's main one."""
    microphone = reading.take.microphone_for(speaker)
    start, end = microphone.source.extent
    return microphone if start <= reading.start and reading.end <= end else reading.take.microphones[0]


def lay_sound(
    scene: Scene,
    segments: list[Segment],
    end: int,
    links: list[int],
    levels: Levels,
    tracks: Tracks,
    *,
    straight: bool,
    closing: Silence | None = None,
) -> None:
    """Put the dialogue and room tone on `tracks`.

    `links` has one for each segment. `straight` puts each sound edit on its picture cut. `closing` is that of
    the reaction that ends the scene.
    """
    fade = max(round(CROSSFADE * tracks.rate), 1)
    pieces = _with_action(_pieces(segments, links, levels, tracks.rate), segments, end, levels, fade)
    if not pieces:
        return
    first, last = pieces[0], pieces[-1]
    first.part.start = max(first.room.start, 0 if first.segments[0].number == 0 else first.segments[0].cut)
    last.part.end = min(last.room.end, end if last.segments[-1].number == len(segments) - 1 else last.core.end + fade)
    for a, b in pairwise(pieces):
        unlike = abs(_tone_level(scene, a) - _tone_level(scene, b)) > UNLIKE_TONE and not straight
        _join(a, b, max(round(LONG_CROSSFADE * tracks.rate), 1) if unlike else fade, fade, straight)
    first.part.fade_in = _fade(fade, first.speech.start - first.part.start)
    last.part.fade_out = _fade(fade, last.part.end - last.speech.end)

    def fill(start: int, until: int, beside: Piece, fade_in: int, fade_out: int) -> None:
        take, microphone, gain = beside.take, beside.microphone, beside.part.gain_db
        if on_set := _set_behind(scene, beside, levels):
            take, microphone, gain = on_set, on_set.microphones[0], levels.of_take(on_set)
        hole = Part(microphone, beside.part.clock, start, until, gain, fade_in, fade_out)
        tracks.add_tone(room_tone(scene, take, hole, fade, tracks.rate, closing))

    if first.part.start > 0 and not _set_behind(scene, first, levels):
        fill(0, first.part.start + first.part.fade_in, first, fade, first.part.fade_in)
    covered = 0
    for a, following in zip(pieces, [*pieces[1:], None], strict=True):
        tracks.add_dialogue(a.segments[0].line.speaker, a.part, a.take)
        covered = max(covered, a.part.end)
        resumes, fade_out = (following.part.start, following.part.fade_in) if following else (end, 0)
        if _set_behind(scene, a, levels):
            start, fade_in = (0, fade) if a is first else (a.part.start, a.part.fade_in)
            fill(start, resumes + fade_out, a, fade_in, fade_out if following else fade)
        elif resumes > covered or (following and resumes == covered and a.part.fade_out):
            start = covered - a.part.fade_out
            fill(start, resumes + fade_out, a, a.part.fade_out, fade_out if following else fade)


def _pieces(segments: list[Segment], links: list[int], levels: Levels, rate: float) -> list[Piece]:
    pieces: list[Piece] = []
    for segment, link in zip(segments, links, strict=True):
        if not segment.heard or not segment.spoken:
            continue
        microphone = microphone_of(segment.heard, segment.line.speaker)
        recorded = segment.voice.within(microphone.source.extent)
        room = segment.voice.within(segment.spoken.room).inside(recorded)
        speech = segment.voice.around(segment.spoken.speech).inside(recorded)
        room = Frames(max(min(room.start, speech.start), 0), max(room.end, speech.end))
        core = segment.voice.around(segment.spoken.core).inside(room)
        last = pieces[-1] if pieces else None
        if last and _unbroken(last, segment, microphone) and _inseparable(last, segment, speech):
            last.segments.append(segment)
            last.speech, last.core, last.room = (
                Frames(min(old.start, new.start), max(old.end, new.end))
                for old, new in ((last.speech, speech), (last.core, core), (last.room, room))
            )
            continue
        part = Part(microphone, segment.voice, *core, link=link)
        pieces.append(Piece([segment], segment.heard.take, microphone, speech, core, room, part))
    for piece in pieces:
        piece.part.start, piece.part.end = piece.core
        piece.part.gain_db = levels.gain([segment.heard for segment in piece.segments if segment.heard])
    return pieces


def _with_action(pieces: list[Piece], segments: list[Segment], end: int, levels: Levels, fade: int) -> list[Piece]:
    """Add the sound of each action that is seen in one take, beside a line that is heard from another."""
    added = []
    for a, b in pairwise([None, *segments, None]):
        holder = a if a and a.plays_after else b if b and b.plays_before else None
        if not holder or not holder.chosen or not holder.seen or holder.seen not in holder.chosen.readings:
            continue
        if holder.in_sync and (not a or not b or not b.runs_on or a.in_sync == b.in_sync):
            continue
        played, take = holder.chosen, holder.seen.take
        quiet = Span(played.core.end, played.room.end) if holder is a else Span(played.room.start, played.core.start)
        room = holder.clock.within(quiet).inside(holder.clock.within(take.microphones[0].source.extent))
        room = room.inside(Frames(a.core.end if a else 0, b.core.start if b else end))
        if (core := Frames(room.start + fade, room.end - fade)).length > 2 * fade:
            part = Part(take.microphones[0], holder.clock, *core, levels.of_take(take))
            own = replace(holder, voice=holder.clock, runs_on=False)
            added.append(Piece([own], take, take.microphones[0], core, core, room, part))
    return sorted(pieces + added, key=lambda piece: piece.speech.start) if added else pieces


def _unbroken(piece: Piece, segment: Segment, microphone: Microphone) -> bool:
    before = piece.segments[-1]
    return segment.runs_on and before.voice == segment.voice and piece.microphone is microphone


def _inseparable(piece: Piece, segment: Segment, speech: Frames) -> bool:
    """Test whether they overlap, leave no frame for a fade between them, or are parts of one speech."""
    overlaps = bool(segment.spoken and segment.spoken.overlaps_before)
    return overlaps or segment.continues or speech.start - piece.speech.end < 2


def _join(a: Piece, b: Piece, length: int, shortest: int, straight: bool) -> None:
    """Crossfade in the pause if both takes are quiet there; if not, fade each out of the other's way."""
    incoming = b.segments[0]
    quiet = Frames(max(b.room.start, a.speech.end), min(a.room.end, b.speech.start))
    if _unbroken(a, incoming, b.microphone):
        quiet = Frames(a.speech.end, b.speech.start)
    clear = quiet.inside(Frames(a.core.end, b.core.start))
    if quiet.end > quiet.start:
        within = clear if clear.length >= min(shortest, quiet.length) else quiet
        length = min(length if within is clear else shortest, within.length)
        middle = (a.speech.end + b.speech.start) // 2
        if not incoming.same_shot and (straight or incoming.plays_before or a.segments[-1].plays_after):
            middle = incoming.cut
        elif incoming.plays_before or a.segments[-1].plays_after:  # so that the action is in one clip
            middle = a.speech.end if incoming.plays_before else b.speech.start
        b.part.start = min(max(middle - length // 2, within.start), within.end - length)
        a.part.end = b.part.start + length
        a.part.fade_out = b.part.fade_in = length
        return
    a.part.end = max(min(a.room.end, b.core.start), a.core.end)
    b.part.start = min(max(b.room.start, a.part.end), b.core.start)
    a.part.fade_out = _fade(shortest, a.part.end - a.speech.end)
    b.part.fade_in = _fade(shortest, b.speech.start - b.part.start)


def _fade(wanted: int, quiet: int) -> int:
    """Return a fade's length: at least one frame even where other speech leaves no quiet, since a click is worse."""
    return max(min(wanted, quiet), 1)


def _tone_level(scene: Scene, piece: Piece) -> float:
    return scene.surroundings.get(piece.take.id, _UNKNOWN).tone_loudness + piece.part.gain_db


def _set_behind(scene: Scene, piece: Piece, levels: Levels) -> Take | None:
    """Return the take that is seen during a booth recording, whose room must not fall silent under it."""
    seen = piece.segments[0].seen
    if piece.take.cameras or not seen or seen.take.id not in scene.surroundings:
        return None
    level = scene.surroundings[seen.take.id].tone_loudness + levels.of_take(seen.take)
    return seen.take if level - _tone_level(scene, piece) > SAME_ROOM else None
