"""Makes one timeline of a row of excerpts. Where two did not follow each other before, it makes a new join."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise, takewhile

from linecut.checking.words import hearings_in
from linecut.cutting.clock import Frames
from linecut.cutting.performances import LONGEST_PAUSE, PAD
from linecut.cutting.tracks import ROOM_TONE
from linecut.edit import Edit, Event, Marker, PictureEvent, PlacedLine, SoundEvent
from linecut.editing.coverage import Coverage
from linecut.editing.excerpts import Excerpt
from linecut.editing.picture_repair import ASKED
from linecut.editing.picture_track import main_track
from linecut.editing.sound_joins import Named, join_sound, on_tracks, quiet_beyond
from linecut.notes import Kind, Note, kind_of
from linecut.timecode import SECOND
from linecut.timelines.layout import E, moved, overwritten, sound_track_name, trimmed

SLIVER = 2  # frames of a neighbour's crossfade that rounding may leave in an excerpt
LEAST_PAUSE = 0.25  # seconds, to which a pause may shrink where the takes have no more quiet


@dataclass(frozen=True)
class Spliced:
    """A timeline whose picture is yet to be repaired at its joins."""

    edit: Edit
    joins: dict[Frames, int]  # the frames of each new pause or overlap, and the index of the excerpt after it
    asked: list[tuple[Frames, float]]  # the pictures that were asked for


@dataclass
class _Section:
    """Excerpts that followed each other before and still do, with what plays in them."""

    excerpts: list[Excerpt]
    index: int  # of the first
    start: int
    end: int
    shift: int = 0
    shots: list[PictureEvent] = field(default_factory=list)
    sound: list[Named] = field(default_factory=list)
    others: list[Event] = field(default_factory=list)  # titles and pictures on other tracks
    lead: int = 0  # frames by which its first shot began before it

    @property
    def edit(self) -> Edit:
        return self.excerpts[0].edit

    def edge(self, *, tail: bool) -> list[Named]:
        frame = (self.end if tail else self.start) + self.shift
        return [each for each in self.sound if (each[1].record_out if tail else each[1].record_in) == frame]


def splice(coverage: Coverage, base: Edit, excerpts: Sequence[Excerpt]) -> Spliced:
    """Join the excerpts. `base` is the timeline that is being changed, which gives its name, tracks and music."""
    sections = _sections(base, excerpts)
    for section in sections:
        _fill(coverage, section)
    _part_links(sections)
    empty = _Section([excerpts[0]], 0, 0, 0)
    joins, tone = dict[Frames, int](), list[Named]()
    for before, section in pairwise([empty, *sections]):
        end = before.end + before.shift
        if before is empty and _keeps_head(base, excerpts[0]):
            continue
        last = before.excerpts[-1].end + before.shift if before is not empty else 0
        _move(section, last + _pause(coverage, before, section) - section.start)
        start = section.start + section.shift
        tone += _join(coverage, before, section, end, start)
        joins[Frames(min(end, start), max(end, start))] = section.index

    shots = overwritten((shot for each in sections for shot in each.shots), base.format.rate)
    music = [
        (sound_track_name(base, each.track), each) for each in base.sound if not _is_dialogue(coverage, base, each)
    ]
    music = [(name, moved(each, _shift_at(sections, base, each.record_in))) for name, each in music]
    names = [sound_track_name(base, track) for track in range(1 + max((e.track for e in base.sound), default=-1))]
    sound, tracks = on_tracks(names, [*(each for one in sections for each in one.sound), *tone, *music])
    others = [each for section in sections for each in section.others if isinstance(each, PictureEvent)]
    track, lines = main_track(base), _lines(sections)
    picture = [each if each.track == track else replace(each, track=track) for each in shots]
    picture += others
    edit = replace(
        base,
        picture=tuple(sorted(picture, key=lambda each: (each.track, each.record_in))),
        sound=sound,
        sound_tracks=tracks,
        markers=tuple(_markers(sections)),
        lines=lines,
        notes=_notes(base, sections, lines),
        titles=tuple(moved(each, _shift_at(sections, base, each.record_in)) for each in base.titles),
    )
    asked = [Frames(e.start, e.end).moved(each.shift) for each in sections for e in each.excerpts if e.asked]
    return Spliced(edit, joins, [(frames, ASKED) for frames in asked])


def _sections(base: Edit, excerpts: Sequence[Excerpt]) -> list[_Section]:
    sections: list[_Section] = []
    for index, excerpt in enumerate(excerpts):
        last = sections[-1].excerpts[-1] if sections else None
        if last and last.edit is excerpt.edit and last.end + excerpt.pause == excerpt.start and _follows(last, excerpt):
            sections[-1].excerpts.append(excerpt)
            sections[-1].end = max(sections[-1].end, excerpt.end)
        else:
            sections.append(_Section([excerpt], index, excerpt.start, excerpt.end))
    if _keeps_head(base, excerpts[0]):
        sections[0].start = 0
    return sections


def _keeps_head(base: Edit, first: Excerpt) -> bool:
    """Test whether the cut opens as the first excerpt's timeline does."""
    return first.pause == first.start and (first.edit is base or not first.exact) and _follows(None, first)


def _follows(before: Excerpt | None, after: Excerpt) -> bool:
    """Test that no word lies between two excerpts of one timeline, whatever the length of the pause."""
    per_frame = SECOND / float(after.edit.format.rate)
    start, end = before.end if before else 0, after.start
    if end <= start:
        return True
    lines = after.edit.lines
    first = bisect_right(lines, start, key=lambda placed: placed.record_out)
    for placed in takewhile(lambda each: each.record_in < end, lines[first : first + 2]):
        moments = [(word.start + word.end) / 2 / per_frame for word in placed.words] or [placed.record_in + 0.5]
        if any(start < moment < end for moment in moments):
            return False
    return True


def _is_dialogue(coverage: Coverage, edit: Edit, event: Event) -> bool:
    """Tell the takes' sound and room tone, which are cut with the lines, from music and effects, which only move."""
    return coverage.speech.has_file(event.media.fingerprint) or sound_track_name(edit, event.track).startswith(
        ROOM_TONE
    )


def _fill(coverage: Coverage, section: _Section) -> None:
    """Give a section the parts of its timeline's events that play in it."""
    edit, start, end, rate = section.edit, section.start, section.end, coverage.format.rate
    own, track = {each.line_id for each in section.excerpts}, main_track(edit)

    def inside(events: Sequence[E]) -> list[E]:
        return [trimmed(each, start, end, rate) for each in events if each.record_in < end and each.record_out > start]

    def belongs(event: SoundEvent) -> bool:
        if start < event.record_in and event.record_out < end:
            return True
        stretch = coverage.stretch(event)
        voiced = {each.utterance.line.id for each in hearings_in(stretch)} if stretch else set()
        return not voiced.isdisjoint(own) if voiced else not is_sliver(event)

    def is_sliver(event: SoundEvent) -> bool:
        longer = (each for each in heard if each.length > SLIVER and _is_dialogue(coverage, edit, each))
        return event.length <= SLIVER and any(
            each.record_in <= event.record_in and event.record_out <= each.record_out for each in longer
        )

    if end > start:
        picture, heard = inside(edit.picture), inside(edit.sound)
        section.shots = [each for each in picture if each.track == track]
        section.others = [each for each in picture if each.track != track]
        sound = (each for each in heard if _is_dialogue(coverage, edit, each) and belongs(each))
        section.sound = [(sound_track_name(edit, each.track), each) for each in sound]
        opening = (each for each in edit.picture if each.track == track and each.record_in <= start < each.record_out)
        section.lead = next((start - each.record_in for each in opening), 0)


def _part_links(sections: Sequence[_Section]) -> None:
    """Give a new number to each link that an earlier section has too, since the two move apart."""
    links = [{each.link for each in (*one.shots, *(e for _, e in one.sound), *one.others)} - {None} for one in sections]
    spare, used = count(1 + max((link or 0 for own in links for link in own), default=0)), set[int | None]()
    for section, own in zip(sections, links, strict=True):
        if new := {link: next(spare) for link in own & used}:
            section.shots = [_linked(each, new) for each in section.shots]
            section.others = [_linked(each, new) for each in section.others]
            section.sound = [(name, _linked(each, new)) for name, each in section.sound]
        used |= own


def _linked(event: E, new: Mapping[int | None, int]) -> E:
    return replace(event, link=new[event.link]) if event.link in new else event


def _move(section: _Section, shift: int) -> None:
    section.shift = shift
    if shift:
        section.shots = [moved(each, shift) for each in section.shots]
        section.others = [moved(each, shift) for each in section.others]
        section.sound = [(name, moved(each, shift)) for name, each in section.sound]


def _pause(coverage: Coverage, before: _Section, after: _Section) -> int:
    """Give the pause at a join. Unless it was asked for, it is the actors' own where the take runs on."""
    first = after.excerpts[0]
    if first.exact:
        return first.pause
    outgoing, incoming = before.edge(tail=True), after.edge(tail=False)
    quiet = quiet_beyond(coverage, outgoing, tail=True), quiet_beyond(coverage, incoming, tail=False)
    voices = ([each for _, each in edge if each.enabled] for edge in (outgoing, incoming))
    for ones, twos in ((before.shots[-1:], after.shots[:1]), tuple(voices)):
        if ones and twos and (natural := _pause_in_take(coverage, ones[0], twos[0])) is not None:
            return natural
    if first.pause < 0:
        return coverage.frames(LEAST_PAUSE)  # the overlap was with another line
    return min(first.pause, max(sum(quiet), coverage.frames(LEAST_PAUSE))) if outgoing or incoming else first.pause


def _pause_in_take(coverage: Coverage, one: Event, two: Event) -> int | None:
    """Count the frames between two events of one file, if they are a pause with no speech in it."""
    if one.media != two.media or not (stretch := coverage.stretch(one)):
        return None
    frames = round(float(two.source_in - one.source_in) * coverage.rate) - one.length
    start = stretch.end - stretch.shift
    end = start + frames * coverage.per_frame
    words = ((word.start, word.end) for each in stretch.speech.utterances(start, end) for word in each.words)
    spoken = any(start < (a + b) / 2 < end for a, b in (*words, *stretch.speech.surroundings.chatter))
    return frames if 0 <= end - start <= LONGEST_PAUSE and not spoken else None


def _join(coverage: Coverage, before: _Section, after: _Section, end: int, start: int) -> list[Named]:
    """Run both sections' picture and sound into the pause between them. Returns the room tone that is needed."""
    outgoing, incoming = before.edge(tail=True), after.edge(tail=False)
    ends, begins, tone = join_sound(coverage, outgoing, incoming, end, start)
    for section, old, new in ((before, outgoing, ends), (after, incoming, begins)):
        changed = {id(event) for _, event in old}
        section.sound = [*(each for each in section.sound if id(each[1]) not in changed), *new]
    leaves = bool(before.shots) and before.shots[-1].record_out == end
    enters = bool(after.shots) and after.shots[0].record_in == start
    cut = start - min(after.lead, max(start - end - round(PAD / coverage.per_frame), (start - end) // 2))
    if leaves:
        shot = before.shots[-1]
        before.shots[-1] = coverage.piece(shot, shot.record_in, max(end, cut if enters else start))
    if enters:
        shot = after.shots[0]
        after.shots[0] = coverage.piece(shot, min(cut if leaves else end, start), shot.record_out)
    return tone


def _shift_at(sections: Sequence[_Section], base: Edit, frame: int) -> int:
    """Count the frames by which a moment moves: with its own section or, if it was cut out, with the next."""
    own = sorted((each for each in sections if each.edit is base and each.end > frame), key=lambda each: each.start)
    return max(own[0].shift + max(own[0].start - frame, 0) if own and frame else 0, -frame)


def _lines(sections: Sequence[_Section]) -> tuple[PlacedLine, ...]:
    """Place the lines, making one of a line that lies in several excerpts."""
    lines: list[PlacedLine] = []
    for section in sections:
        for excerpt in section.excerpts:
            if not (placed := excerpt.placed):
                continue
            if (placed.record_in, placed.record_out) != (excerpt.start, excerpt.end):
                placed = replace(placed, record_in=excerpt.start, record_out=excerpt.end)
            placed = placed.moved(section.shift, section.edit.format.rate) if section.shift else placed
            if lines and lines[-1].line.id == placed.line.id:
                first = lines.pop()
                placed = replace(first, record_out=placed.record_out, words=(*first.words, *placed.words))
            lines.append(placed)
    return tuple(lines)


def _markers(sections: Sequence[_Section]) -> list[Marker]:
    return [
        replace(marker, frame=marker.frame + section.shift)
        for section in sections
        for marker in section.edit.markers
        if section.start <= marker.frame < section.end
    ]


def _notes(base: Edit, sections: Sequence[_Section], lines: Sequence[PlacedLine]) -> tuple[str, ...]:
    """Keep the general notes, and those on each line from the timeline that it now comes from."""
    places = {placed.line.id: index for index, placed in enumerate(lines)}
    notes = [note for note in base.notes if kind_of(note) is not Kind.LINE]
    for section in sections:
        own = {each.line_id for each in section.excerpts}
        for note in section.edit.notes:
            index = note.line if isinstance(note, Note) and note.kind is Kind.LINE else None
            if index is not None and (id := section.edit.lines[index].line.id) in own:
                notes.append(Note(note, Kind.LINE, places[id]))
    return tuple(dict.fromkeys(notes))
