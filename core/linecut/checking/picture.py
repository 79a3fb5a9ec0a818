"""Checks the picture: lips with sound, and no jump cut."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linecut.checking.findings import Problem
from linecut.checking.speech import SpokenWord, Utterance
from linecut.checking.stretches import SLACK, Stretch, framing_of
from linecut.checking.words import Hearing
from linecut.scene import Face, View
from linecut.timecode import seconds_to_samples

IN_SYNC = seconds_to_samples(0.05)  # a frame, for one performance
IN_STEP = seconds_to_samples(0.08)  # for the same word of another, whose edges are only estimates
RESIZED = 1.4  # the ratio of face heights at which two shots differ in size
MOVED = 30.0  # degrees


def faces_in(shot: Stretch, view: View) -> Sequence[Face]:
    """List the faces of a camera's view that the shot's own crop keeps, at their size in it."""
    framing = framing_of(shot.source)
    if shot.crop == framing:
        return view.faces
    left, top, width, height = shot.crop
    return [
        replace(face, height=face.height * framing[3] / max(height, 0.01))
        for face in view.faces
        if left <= framing[0] + face.x * framing[2] <= left + width
        and top <= framing[1] + face.y * framing[3] <= top + height
    ]


def lips_in(shot: Stretch, hearings: Sequence[Hearing]) -> Iterator[Problem]:
    """Compare a shot's faces with the words that are heard during it."""
    speaking = set()  # the ids of the lines that the shot shows being said
    for utterance in shot.utterances():
        reading = utterance.seen_by(shot.source)
        if reading and _shows(shot, reading.view, utterance.line.speaker):
            if not utterance.readings[0].faults or _speaks(utterance):
                speaking.add(id(utterance.line))
            own = [each for each in hearings if each.utterance.line is utterance.line]
            if unheard := _unheard(shot, utterance, own):
                what = "out of sync" if own else "speaking unheard"
                yield _lips(shot, unheard, shot.shift, f"shows {utterance.line.speaker} {what}.")
    for hearing in hearings:
        line, shift = hearing.utterance.line, hearing.stretch.shift
        if line.off_screen or id(line) in speaking:
            continue
        middle = (max(hearing.start, shot.start) + min(hearing.end, shot.end)) / 2
        if _shows(shot, shot.speech.view_at(shot.source, middle - shot.shift), line.speaker):
            during = [word for word in hearing.words if shot.overlap(*_moved(word, shift - shot.shift)) > SLACK]
            if during := [word for word in during if word.fault not in ("other voice", "prompted")]:
                yield _lips(shot, during, shift, f"is heard over {line.speaker}, whose lips are not saying it.")


def _shows(shot: Stretch, view: View, character: str) -> bool:
    return character in [face.character for face in faces_in(shot, view)]


def _speaks(utterance: Utterance) -> bool:
    return any(word.fault != "other voice" for word in utterance.words)


def _moved(word: SpokenWord, samples: float) -> tuple[float, float]:
    return word.start + samples, word.end + samples


def _unheard(shot: Stretch, utterance: Utterance, hearings: Sequence[Hearing]) -> list[SpokenWord]:
    """List the words that are seen being said, and are not heard at that moment."""
    for hearing in hearings:
        if hearing.words is utterance.words and abs(hearing.stretch.shift - shot.shift) <= IN_SYNC:
            return []
    words = [word for word in utterance.words if word.fault != "other voice"]
    for hearing in hearings:
        late = hearing.stretch.shift - shot.shift
        if hearing.utterance is not utterance:
            heard = {word.written: word.start + late for word in hearing.words}
            words = [word for word in words if abs(heard.get(word.written, -1e12) - word.start) > IN_STEP]
        elif abs(late) <= IN_SYNC:
            words = [word for word in words if not hearing.stretch.holds(word)]
    return [word for word in words if shot.overlap(word.start, word.end) > SLACK]


def _lips(shot: Stretch, words: Sequence[SpokenWord], shift: float, predicate: str) -> Problem:
    return Problem("lips", max(words[0].start + shift, shot.start), min(words[-1].end + shift, shot.end), predicate)


def is_jump(a: Stretch, b: Stretch) -> bool:
    """Test whether a cut shows the same people again, at much the same size and from much the same angle."""
    return b.start <= a.end + 1 and would_jump(a, a.end, b, b.start)


def would_jump(a: Stretch, leaving: float, b: Stretch, entering: float) -> bool:
    """Test for a jump if the picture left one stretch at a moment of the timeline, and entered the other at one."""
    one = faces_in(a, a.speech.view_at(a.source, leaving - 2 * SLACK - a.shift))
    two = faces_in(b, b.speech.view_at(b.source, entering + 2 * SLACK - b.shift))
    if not one or not two:
        return not one and not two and (a.source, a.crop) == (b.source, b.crop)
    if {*map(_who, one)} != {*map(_who, two)} or not 1 / RESIZED < one[0].height / two[0].height < RESIZED:
        return False
    turned = abs(a.speech.angle_on(a.source, one[0]) - b.speech.angle_on(b.source, two[0]))
    return _who(one[0]) != _who(two[0]) or turned < MOVED


def _who(face: Face) -> str:
    return face.character or face.person
