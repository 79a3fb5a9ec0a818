"""Cuts a few lines of a scene, in a time that does not grow with the scene."""

from collections import defaultdict
from dataclasses import replace

from linecut.cutting.choices import Choices
from linecut.cutting.cutter import Cutter
from linecut.cutting.levels import Levels
from linecut.edit import Edit, PlacedLine, SoundEvent, altered
from linecut.editing.coverage import LONGEST_HANDLE, Coverage
from linecut.idioms.registry import find_idiom
from linecut.idioms.styles import Style
from linecut.scene import Reading, Scene

_STILL_MATTER = ("shot", "reaction")  # the kinds of idiom that shape a cut whose readings are all pinned


def cut_lines(coverage: Coverage, levels: Levels, lines: range, style: Style, choices: Choices) -> Edit:
    """Cut the lines at those indices. The readings and the levels in the result are those of the whole scene."""
    scene = coverage.scene
    cutter = Cutter(_narrowed(coverage, lines), coverage.format, excerpt=lines.stop < len(scene.lines))
    if cutter.is_decided(choices):
        style = replace(
            style, idioms=tuple(each for each in style.idioms if find_idiom(each.name).kind in _STILL_MATTER)
        )
    edit = cutter.cut(style, choices)
    known = {each.id: each for index in lines for each in coverage.readings_of(scene.lines[index])}

    def own(reading: Reading | None) -> Reading | None:
        return reading and (known.get(reading.id) or replace(reading, line=reading.line + lines.start))

    placed = tuple(replace(each, seen=own(each.seen), heard=own(each.heard)) for each in edit.lines)
    return replace(edit, lines=placed, sound=tuple(_levelled(each, placed, levels) for each in edit.sound))


def _narrowed(coverage: Coverage, lines: range) -> Scene:
    """Leave a scene only some lines. What is said near them of the others becomes chatter, so that it is not heard."""
    scene, by_take = coverage.scene, defaultdict(list)
    readings = [
        altered(each, line=index - lines.start) for index in lines for each in coverage.readings_of(scene.lines[index])
    ]
    for each in readings:
        by_take[each.take.id].append(each)
    surroundings = dict(scene.surroundings)
    for own in by_take.values():
        speech = coverage.speech.of_take(own[0].take)
        start, end = min(each.start for each in own), max(each.end for each in own)
        near = (each.readings[0] for each in speech.utterances(start - LONGEST_HANDLE, end + LONGEST_HANDLE))
        chatter = {*speech.surroundings.chatter, *(each.span for each in near if each.line not in lines)}
        surroundings[speech.take.id] = replace(speech.surroundings, chatter=tuple(sorted(chatter)))
    return replace(
        scene,
        lines=scene.lines[lines.start : lines.stop],
        sentiments=scene.sentiments[lines.start : lines.stop],
        readings=tuple(readings),
        surroundings=surroundings,
        cast=(*scene.cast, *scene.characters),
        closing_action=scene.closing_action if lines.stop == len(scene.lines) else "",
    )


def _levelled(event: SoundEvent, lines: tuple[PlacedLine, ...], levels: Levels) -> SoundEvent:
    heard = [
        each.heard
        for each in lines
        if each.heard
        and event.record_in <= each.record_in + 1 < each.record_out - 1 <= event.record_out
        and any(source.media is event.media for source in each.heard.take.sources)
    ]
    return replace(event, gain_db=levels.gain(heard)) if heard else event
