"""Lines that the editor has fixed, moved, omitted or made from an ad-lib.

New words and new lines go into the script before it is matched, so that every take is searched for them. Moves and
omissions are laid over the Scene afterwards, since the actors played the script as it was.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from linecut.anchors import Anchor
from linecut.errors import LinecutError
from linecut.footage import Take
from linecut.project.records import Rewrite
from linecut.project.revisions import AD_LIB, excerpt
from linecut.project.take_files import takes_by_file
from linecut.scene import Reading, Scene, Surroundings, Word
from linecut.screenplay import Line
from linecut.timecode import Span
from linecut.util.cache import digest


def rewrite_of(scene: Scene, line: str, **changes: str | bool) -> Rewrite:
    """Make a change to the line with that id. The keywords are fields of Rewrite."""
    if any(not str(changes[key]).strip() for key in ("speaker", "text") if key in changes):
        raise LinecutError("A line needs a speaker and some words. To leave it out of the cut, omit it.")
    return Rewrite(tuple(takes_by_file(scene.takes)), line, **changes)  # type: ignore[arg-type]


def promotion(scene: Scene, take: Take, aside: Word, speaker: str, text: str) -> Rewrite:
    """Make a line of an ad-lib, after the line that it followed in its take."""
    said = Anchor.within(take.cameras[0] if take.cameras else take.microphones[0].source, Span(aside.start, aside.end))
    own = sorted((each for each in scene.readings if each.take.id == take.id), key=lambda each: each.start)
    earlier = [each.line for each in own if each.start < aside.start]
    place = earlier[-1] + 1 if earlier else own[0].line if own else 0
    after = scene.lines[place - 1].id if place else ""
    new = rewrite_of(scene, f"{AD_LIB}{digest(said)[:8]}", speaker=speaker, text=text, after=after)
    return replace(new, said=said, before=None if place else scene.lines[0].id)


def wordings(rewrites: Sequence[Rewrite]) -> tuple[Rewrite, ...]:
    """Pick those that change a line's speaker or words, which analysis must match again."""
    return tuple(each for each in rewrites if each.speaker or each.text)


def reworded(lines: Sequence[Line], rewrites: Sequence[Rewrite]) -> tuple[Line, ...]:
    """Apply the changes of speaker and words, keeping the lines' order."""
    known = {line.id: line for line in lines}
    for each in rewrites:
        if line := known.get(each.line):
            known[line.id] = replace(line, speaker=each.speaker or line.speaker, text=each.text or line.text)
    return tuple(known.values())


def rewritten(lines: Sequence[Line], rewrites: Sequence[Rewrite]) -> tuple[Line, ...]:
    """Apply rewordings, new lines and moves, in the order made. Omitted lines stay."""
    new = [Line(each.line, "", "") for each in rewrites if each.said]
    known = {line.id: line for line in reworded([*lines, *new], rewrites)}
    order = [line.id for line in lines if not line.id.startswith(AD_LIB)]
    for each in rewrites:
        belongs = (each.after or each.before) in order if each.said else each.line in order
        if belongs and (each.after == "" or (each.after in order and each.after != each.line)):
            order = [other for other in order if other != each.line]
            order.insert(order.index(each.after) + 1 if each.after else 0, each.line)
    return tuple(known[each] for each in order)


def omitted(rewrites: Sequence[Rewrite]) -> set[str]:
    latest = {each.line: each.omitted for each in rewrites if each.omitted is not None}
    return {line for line, out in latest.items() if out}


def with_line_numbers(scenes: Sequence[Scene], rewrites: Sequence[Rewrite]) -> list[Scene]:
    """Number analysed scenes: the script's lines on from one scene to the next, then ad-libs in the order made."""
    made = {each.line: place for place, each in enumerate(rewrites) if each.said}
    places = [(number, line.id) for number, scene in enumerate(scenes) for line in scene.lines]
    numbers = dict(zip(sorted(places, key=lambda place: made.get(place[1], -1)), count(1)))
    return [
        replace(scene, lines=tuple(replace(line, number=numbers[number, line.id]) for line in scene.lines))
        for number, scene in enumerate(scenes)
    ]


def change_notes(scene: Scene, rewrites: Sequence[Rewrite]) -> Iterator[str]:
    """Say what the editor has changed in each line of a scene that has their decisions."""
    worded = {each.line for each in wordings(rewrites)}
    moved = {each.line for each in rewrites if each.after is not None}
    places = {line.id: f"after line {before.number}" for before, line in pairwise(scene.lines)}
    for line in scene.all_lines:
        place, changes = places.get(line.id, "at the top"), []
        if line in scene.omitted:
            changes.append("omitted")
        elif line.id.startswith(AD_LIB):
            changes.append(f"an ad-lib, added {place}")
        else:
            if line.id in worded:
                changes.append("reworded")
            if line.id in moved:
                changes.append(f"moved to play {place}")
        if changes:
            yield f"Changed in the panel: line {line.number} is {' and '.join(changes)}. {excerpt(line)}"


def with_rewrites(scene: Scene, rewrites: Sequence[Rewrite]) -> Scene:
    """Give the scene the lines that `rewritten` gives, and a reading of each ad-lib that analysis has not found."""
    if not any(line.number for line in scene.lines):
        [scene] = with_line_numbers([scene], rewrites)
    if (lines := rewritten(scene.lines, rewrites)) != scene.lines:
        scene = _with_lines(scene, lines)
    if not all(line.number for line in lines):  # an ad-lib that analysis has yet to take up
        spare = count(max(line.number for line in lines) + 1)
        scene = replace(
            scene, lines=tuple(line if line.number else replace(line, number=next(spare)) for line in lines)
        )
    places = {line.id: index for index, line in enumerate(scene.lines)}
    for each in rewrites:
        if each.said and each.line in places and not each.said.find(scene.readings):
            scene = _with_ad_lib(scene, places[each.line], each.said)
    return scene


def without_lines(scene: Scene, ids: Collection[str]) -> Scene:
    """Move the lines with those ids to the scene's omitted ones."""
    if not (gone := tuple(line for line in scene.lines if line.id in ids)):
        return scene
    return replace(_with_lines(scene, [line for line in scene.lines if line.id not in ids]), omitted=gone)


def _with_lines(scene: Scene, lines: Sequence[Line]) -> Scene:
    """Replace the lines. The readings of one that has gone become chatter, so that they are never heard."""
    places = {line.id: index for index, line in enumerate(lines)}
    readings, surroundings = [], dict(scene.surroundings)
    for reading in scene.readings:
        place = places.get(scene.lines[reading.line].id)
        if place is None:
            own = surroundings.get(reading.take.id, Surroundings())
            surroundings[reading.take.id] = replace(own, chatter=tuple(sorted({*own.chatter, reading.span})))
        else:
            readings.append(reading if place == reading.line else replace(reading, line=place))
    sentiments = {line.id: sentiment for line, sentiment in zip(scene.lines, scene.sentiments, strict=True)}
    return replace(
        scene,
        lines=tuple(lines),
        readings=tuple(sorted(readings, key=lambda reading: reading.line)),
        sentiments=tuple(sentiments.get(line.id) for line in lines),
        surroundings=surroundings,
    )


def _with_ad_lib(scene: Scene, line: int, said: Anchor) -> Scene:
    """Add readings of an ad-lib, with the picture and level of the readings nearest to it."""
    # One camera file may run over several takes, so the take is that of the nearest reading.
    places = [
        (each, said.span(source))
        for each in scene.readings
        for source in each.take.sources
        if source.media.fingerprint == said.fingerprint
    ]
    if not places:
        return scene
    closest, (start, end) = min(places, key=lambda place: abs(place[0].start - place[1].start))
    take = closest.take
    own = [each for each in scene.readings if each.take.id == take.id]
    speaker, added = scene.lines[line].speaker, []
    voice = min(own, key=lambda each: (scene.lines[each.line].speaker != speaker, abs(each.start - start)))
    for camera in dict.fromkeys(each.camera for each in own if each.camera) or [None]:
        nearest = min((each for each in own if each.camera == camera), key=lambda each: abs(each.start - start))
        name = f"{camera.media.fingerprint[:8] if camera else take.id[:8]}:{scene.lines[line].id}:0"
        words = (Word(scene.lines[line].text, start, end),)
        added.append(Reading(name, line, take, camera, start, end, words, view=nearest.view, delivery=voice.delivery))

    def apart(first: int, last: int) -> bool:
        return not start <= (first + last) // 2 < end

    around = scene.surroundings.get(take.id, Surroundings())
    around = replace(
        around,
        chatter=tuple(span for span in around.chatter if apart(*span)),
        asides=tuple(aside for aside in around.asides if apart(aside.start, aside.end)),
    )
    readings = sorted([*scene.readings, *added], key=lambda reading: reading.line)
    return replace(scene, readings=tuple(readings), surroundings={**scene.surroundings, take.id: around})
