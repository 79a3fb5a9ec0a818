"""Applies the editor's decisions to an analysed Scene."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linecut.anchors import Anchor, Finder, sample_at
from linecut.cast.given_names import with_people_named
from linecut.framing.punch_ins import with_punch_ins
from linecut.labels.custom import with_custom_labels
from linecut.labels.sizes import fit_size_steps, shot_size
from linecut.project.decisions import Decisions
from linecut.project.dormant import REMEDY, Dormant, dormant_notes, find_dormant, without_dormant
from linecut.project.face_names import doubt_notes, lost_names, lost_notes, without_lost
from linecut.project.line_changes import change_notes, omitted, with_rewrites, without_lines
from linecut.project.records import Correction
from linecut.project.remarks import circled, commented
from linecut.scene import Face, Reading, Scene, View
from linecut.screenplay import Line
from linecut.timecode import Span


def decided(scene: Scene, decisions: Decisions) -> Scene:
    """Give the scene to cut: with the editor's lines, names, corrections and labels, and notes on those."""
    return decided_and_dormant(scene, decisions)[0]


def decided_and_dormant(scene: Scene, stored: Decisions) -> tuple[Scene, list[Dormant]]:
    """Do as `decided`, and also return the decisions that could not be applied."""
    rewrites = stored.carried(scene).rewrites_of(scene.takes)
    scene = with_rewrites(scene, rewrites)
    decisions = stored.carried(scene)  # again, as those may have renamed a character
    # Names show at once, before analysis has obeyed them.
    scene = with_people_named(scene, decisions.names_of(scene.takes, {*scene.cast, *scene.characters}))
    lost = lost_notes(lost_names(scene, stored))
    doubts = doubt_notes(scene, stored)
    scene = with_punch_ins(circled(scene, decisions.circles))
    found = list(_targets(scene, decisions.corrections))
    own = stored.revision(scene).drafts if decisions.comments else stored.drafts
    scene = commented(_corrected(scene, found), decisions.comments, [each for each in stored.drafts if each not in own])
    dormant = find_dormant(scene, stored, [correction for _, correction in found])
    scene = without_lines(scene, omitted(rewrites))
    notes = [*scene.notes, *change_notes(scene, rewrites), *lost, *doubts, *dormant_notes(dormant)]
    if dormant:
        notes.append(REMEDY)
    return with_custom_labels(replace(scene, notes=tuple(notes))), dormant


def without_unapplied(decisions: Decisions, analysed: Scene) -> Decisions:
    """Forget the scene's dormant decisions, and its names that have no face."""
    scene, dormant = decided_and_dormant(analysed, decisions)
    return without_dormant(without_lost(decisions, lost_names(scene, decisions)), dormant)


def corrected(scene: Scene, corrections: Sequence[Correction]) -> Scene:
    """Apply the corrections to the scene's readings."""
    return _corrected(scene, list(_targets(scene, corrections)))


def _corrected(scene: Scene, found: Sequence[tuple[Reading, Correction]]) -> Scene:
    if not found:
        return scene
    readings = {reading.id: reading for reading in scene.readings}
    sizes = {
        reading.id: (close, each.size) for reading, each in found if each.size and (close := reading.view.closeness)
    }
    if sizes:  # the editor's idea of a close-up holds for the other takes too
        steps = fit_size_steps(sizes.values())
        for reading in scene.readings:
            if (close := reading.view.closeness) and (size := shot_size(close, steps)) != reading.view.size:
                readings[reading.id] = replace(reading, view=replace(reading.view, size=size))

    lines = {line.id: index for index, line in enumerate(scene.lines)}
    dropped: dict[str, bool] = {}
    takes = {target.take.id for target, _ in found}
    touched = [each for each in scene.readings if each.take.id in takes]
    for target, correction in found:
        readings[target.id] = _picture_corrected(readings[target.id], correction)
        for angle in touched:
            if angle.start == target.start and angle.end == target.end and angle.take.id == target.take.id:
                readings[angle.id] = _performance_corrected(
                    readings[angle.id], target, correction, scene.lines[target.line], lines
                )
                if correction.dropped is not None:
                    dropped[angle.id] = correction.dropped

    surroundings = dict(scene.surroundings)
    for old in touched:
        start, end = (old.end, old.end) if dropped.get(old.id) else readings[old.id].span
        # Speech that is no longer part of a reading must be kept out of the cut.
        lost = {
            span
            for span in (Span(old.start, min(start, old.end)), Span(max(end, old.start), old.end))
            if span.seconds > 0
        }
        if lost or (start, end) != old.span:
            own = surroundings[old.take.id]
            outside = (part for a, b in own.chatter for part in (Span(a, min(b, start)), Span(max(a, end), b)))
            surroundings[old.take.id] = replace(
                own, chatter=tuple(sorted(lost | {s for s in outside if s.seconds > 0}))
            )
    kept = sorted((each for each in readings.values() if not dropped.get(each.id)), key=lambda each: each.line)
    return replace(scene, readings=tuple(kept), surroundings=surroundings)


def _targets(scene: Scene, corrections: Sequence[Correction]) -> Iterator[tuple[Reading, Correction]]:
    """Pair each correction with its reading, which earlier ones may have moved right off its first place."""
    finder = Finder(scene.readings if corrections else ())
    analysed = {reading.id: reading for reading in scene.readings}
    moved: dict[str, Reading] = {}
    for each in corrections:
        now = Finder(moved.values()).at(each.at)
        exact = now and Anchor.within(each.at.source(now), now.span) == each.at
        reading = now if exact else finder.at(each.at) or now
        if reading:
            target = analysed[reading.id]
            yield target, each
            for angle in scene.readings if (each.start, each.end) != (None, None) else ():
                if angle.span == target.span and angle.take.id == target.take.id:
                    moved[angle.id] = _performance_corrected(
                        moved.get(angle.id, angle), target, each, scene.lines[target.line], {}
                    )


def _picture_corrected(reading: Reading, correction: Correction) -> Reading:
    view = replace(reading.view, size=correction.size or reading.view.size)
    if correction.visible is not None:
        view = _showing(view, correction.visible)
    return replace(reading, view=view, labels={**reading.labels, **correction.labels})


def _showing(view: View, characters: Sequence[str]) -> View:
    """New names go to the largest faces that are free; a character left without one gets a face in mid frame."""
    newcomers = [name for name in characters if name not in view.visible]
    faces = [
        face if face.character in characters else replace(face, character=newcomers.pop(0) if newcomers else None)
        for face in view.faces
    ]
    faces += [Face(name, name, 0.5, 0.4, min((face.height for face in faces), default=0.15)) for name in newcomers]
    framing = (
        "group"
        if len(characters) > 1
        else "single"
        if characters and view.framing != "over-the-shoulder"
        else view.framing
    )
    return replace(view, faces=tuple(faces), framing=framing)


def _performance_corrected(
    reading: Reading, target: Reading, correction: Correction, line: Line, lines: dict[str, int]
) -> Reading:
    start, end = (
        old if seconds is None else sample_at(correction.at.source(target), seconds)
        for seconds, old in zip((correction.start, correction.end), reading.span, strict=True)
    )
    if start < end and (start, end) != reading.span:
        inside = (word for word in reading.words if start < (word.start + word.end) // 2 < end)
        words = tuple(replace(word, start=max(start, word.start), end=min(end, word.end)) for word in inside)
        # The editor has placed the edges, and may have left a fault outside them.
        faults = tuple(f for f in reading.faults if f.kind != "no pause" and f.start < end and start < f.end)
        mended = {fault.describe(line) for fault in reading.faults if fault not in faults}
        doubts = tuple(doubt for doubt in reading.doubts if doubt not in mended)
        reading = replace(reading, start=start, end=end, words=words, faults=faults, doubts=doubts)
    if correction.line in lines:
        if lines[correction.line] != reading.line:
            reading = replace(reading, words=tuple(replace(word, written=None) for word in reading.words))
        reading = replace(reading, line=lines[correction.line], confidence=1.0, doubts=(), faults=())
    if correction.complete is not None:
        reading = replace(reading, complete=correction.complete, confidence=1.0, doubts=(), faults=())
    return reading
