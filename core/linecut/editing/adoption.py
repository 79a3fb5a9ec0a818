"""Ties a timeline to a scene's lines and readings: a stored cut after new analysis, or one from a host."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from linecut.anchors import Anchor, Finder
from linecut.checking.stretches import seen_stretches
from linecut.checking.words import Hearing, hearings_in
from linecut.edit import Edit, PlacedLine
from linecut.editing.coverage import Coverage
from linecut.editing.cut import Cut, differing_lines
from linecut.editing.names import bare_words
from linecut.errors import LinecutError
from linecut.idioms.styles import Style
from linecut.notes import Kind, Note, without
from linecut.scene import Reading, Scene, Word, footage_of
from linecut.screenplay import Line
from linecut.timecode import Span
from linecut.timelines.layout import E
from linecut.timelines.relinker import relinked

LEAST_HEARD = 0.3  # seconds; less of a line is only what a neighbour's clip ran into, unless it is half its words


def with_media_of(scene: Scene, edit: Edit) -> Edit:
    """Point a timeline's events at the scene's files, where they have the same content."""
    files = {media.fingerprint: media for media in footage_of([scene])}

    def pointed(events: Iterable[E]) -> tuple[E, ...]:
        pairs = ((each, files.get(each.media.fingerprint, each.media)) for each in events)
        return tuple(each if media is each.media else replace(each, media=media) for each, media in pairs)

    return replace(edit, picture=pointed(edit.picture), sound=pointed(edit.sound))


def carried(scene: Scene, cut: Cut, *, reword: bool = True) -> Cut:
    """Restate a cut in the scene's files, lines and readings. A line is known by its id, or else by its reading."""
    same_reading = _matcher(scene)
    known, taken = {line.id: line for line in scene.all_lines}, {placed.line.id for placed in cut.edit.lines}
    spare = max((line.number for line in known.values()), default=0)
    lines, ids, notes = list[PlacedLine](), dict[str, str](), list[str]()
    for placed in cut.edit.lines:
        seen, heard = (each and same_reading(each) for each in (placed.seen, placed.heard))
        line = known.get(placed.line.id)
        if not line and heard and heard.line >= 0 and scene.lines[heard.line].id not in taken:
            taken.add((line := scene.lines[heard.line]).id)
        if not line:
            line = replace(placed.line, number=(spare := spare + 1))
            notes.append(f"Line {line.number} is in this cut but no longer in the script: {line.speaker}: {line.text}")
        ids[placed.line.id] = line.id
        line = line if reword else replace(placed.line, id=line.id, number=line.number)
        lines.append(replace(_reworded(placed, line), seen=seen, heard=heard))
    absent = [line for line in scene.lines if line.id not in taken]
    read = {scene.lines[reading.line].id for reading in scene.readings}
    was_dropped = {line.id for line in cut.dropped}
    notes += (
        f"Line {line.number} is new in the script, and not in this cut: `restore line {line.number}` adds it."
        for line in absent
        if line.id not in was_dropped
    )
    notes += (
        f"Line {each.line.number} is in a take now: `recut line {each.line.number}` cuts it in."
        for each in lines
        if not each.heard and each.line.id in read
    )
    own = (*without(cut.edit.notes, Kind.SCRIPT_CHANGE), *(Note(each, Kind.SCRIPT_CHANGE) for each in notes))
    edit = replace(with_media_of(scene, cut.edit), lines=tuple(lines), notes=own)
    locked, paced = (frozenset(ids[each] for each in old if each in ids) for old in (cut.locked, cut.paced))
    return replace(cut, edit=edit, dropped=tuple(absent), locked=locked, paced=paced)


def _matcher(scene: Scene) -> Callable[[Reading], Reading]:
    """Make a function that finds the reading that lies where an old one did. Failing that, it stands, of no line."""
    by_id, finder = {each.id: each for each in scene.readings}, cache(lambda: Finder(scene.readings))

    def same_reading(old: Reading) -> Reading:
        at, known = Anchor.of(old), by_id.get(old.id)
        return known if known and Anchor.of(known) == at else finder().at(at) or replace(old, line=-1)

    return same_reading


def _reworded(placed: PlacedLine, line: Line) -> PlacedLine:
    """Give a placed line new words. What was lifted stays lifted, as far as those words are still there."""
    if line.words == placed.line.words:
        return replace(placed, line=line)
    same = SequenceMatcher(None, bare_words(placed.line.words), bare_words(line.words))
    new = {old + n: first + n for old, first, size in same.get_matching_blocks() for n in range(size)}
    words = tuple(
        replace(each, written=None if each.written is None else new.get(each.written)) for each in placed.words
    )
    return replace(placed, line=line, words=words, lifted=frozenset(new[each] for each in placed.lifted if each in new))


def adopted(coverage: Coverage, timeline: Edit, style: Style, sent: Cut | None) -> Cut:
    """Find the scene's lines in a host's timeline, in the order in which they play there."""
    scene = coverage.scene
    edit = relinked(timeline, footage_of([scene]))
    by_line: dict[str, list[Hearing]] = defaultdict(list)
    for stretch in coverage.heard(edit.sound):
        for hearing in hearings_in(stretch):
            if Span(0, round(hearing.end - hearing.start)).seconds >= LEAST_HEARD or 2 * len(hearing.words) >= len(
                hearing.utterance.words
            ):
                by_line[hearing.utterance.line.id].append(hearing)
    if not by_line:
        raise LinecutError(f"The timeline {timeline.name} holds no line of this scene from these takes.")
    shots = seen_stretches(coverage.speech, edit.picture, coverage.rate)
    lines = []
    for hearings in by_line.values():
        hearings.sort(key=lambda each: each.start)
        line, start, end = hearings[0].utterance.line, hearings[0].start, max(each.end for each in hearings)
        words = tuple(
            Word(word.text, round(word.start + shift), round(word.end + shift), next(iter(word.written), None))
            for each in hearings
            for shift in [each.stretch.shift]
            for word in each.words
        )
        said = {index for each in hearings for word in each.words for index in word.written}
        spoken = {index for each in hearings for word in each.utterance.words for index in word.written}
        shot = max(shots, key=lambda each: min(each.end, end) - max(each.start, start), default=None)
        own = [*hearings[0].utterance.readings, *coverage.readings_of(line)]
        seen = next((each for each in own if shot and each.camera == shot.source), None)
        heard = seen if any(seen is each for each in hearings[0].utterance.readings) else own[0]
        first, last = (round(edge / coverage.per_frame) for edge in (start, end))
        lines.append(PlacedLine(line, first, max(last, first + 1), seen, heard, words, lifted=frozenset(spoken - said)))
    lines.sort(key=lambda each: each.record_in)
    dropped = tuple(line for line in scene.lines if line.id not in by_line)
    cut = Cut(replace(edit, lines=tuple(lines)), style, dropped)
    # The sent cut is read in the same way, so that only real changes differ.
    theirs = differing_lines(adopted(coverage, sent.edit, style, None), cut) if sent else by_line.keys()
    kept = {each.line.id for each in sent.edit.lines if each.kept} if sent else set()
    marked = tuple(replace(each, kept=each.line.id in theirs or each.line.id in kept) for each in lines)
    locked = frozenset(sent.locked & by_line.keys()) if sent else frozenset()
    return replace(cut, edit=replace(cut.edit, lines=marked), locked=locked)
