"""Checks the sound: each scripted word once, in turn, whole and in its speaker's voice, and no other talk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from linecut.checking.findings import FindingKind, Problem, quoted_from
from linecut.checking.speech import SpokenWord, Utterance
from linecut.checking.stretches import SLACK, Stretch
from linecut.screenplay import Line, quoted


class Hearing(NamedTuple):
    """The words of one utterance that one stretch of sound plays."""

    utterance: Utterance
    stretch: Stretch
    words: list[SpokenWord]
    start: float  # on the timeline
    end: float

    def problem(self, kind: FindingKind, words: Sequence[SpokenWord], predicate: str, line: int | None) -> Problem:
        return Problem(kind, words[0].start + self.stretch.shift, words[-1].end + self.stretch.shift, predicate, line)


def hearings_in(stretch: Stretch) -> Iterator[Hearing]:
    for utterance in stretch.utterances():
        words = utterance.words
        if not (stretch.holds(words[0]) and stretch.holds(words[-1])):
            words = [word for word in words if stretch.holds(word)]
        if words:
            start, end = words[0].start + stretch.shift, words[-1].end + stretch.shift
            yield Hearing(utterance, stretch, words, max(start, stretch.start), min(end, stretch.end))


def chatter_in(stretch: Stretch) -> Iterator[Problem]:
    around, first, last = stretch.speech.surroundings, stretch.start - stretch.shift, stretch.end - stretch.shift
    for start, end in around.chatter:
        if first < end and start < last and stretch.overlap(start, end) > SLACK:
            said = [each.text for each in around.asides if start <= each.start < end]
            what = f": {quoted(' '.join(said).split())}" if said else "."
            span = max(start + stretch.shift, stretch.start), min(end + stretch.shift, stretch.end)
            yield Problem("stray", *span, f"has talk or noise from {stretch.speech.take.name} beside it{what}")


def clipped_in(stretch: Stretch) -> Iterator[Problem]:
    """Find each edge of a stretch that falls inside a word, or where the speech runs on without a pause."""
    for edge, side in ((stretch.start, 0), (stretch.end, 1)):
        moment = edge - stretch.shift
        for utterance in stretch.speech.utterances(moment - 4 * SLACK, moment + 4 * SLACK):
            first, last = utterance.reach
            for word in utterance.words if first < moment < last else ():
                if word.start + SLACK < moment < word.end - SLACK:
                    yield Problem("clipped", edge, edge, f"has a sound edit inside {quoted([word.text])}.")
            for fault in utterance.readings[0].faults:
                running = fault.kind == "no pause" and bool(fault.words[0]) == side
                if running and fault.start - SLACK <= moment <= fault.end + SLACK:
                    yield Problem("clipped", edge, edge, "has a sound edit in running speech.")
                    break


def unscripted(hearing: Hearing) -> Problem:
    said = quoted(word.text for word in hearing.words)
    return hearing.problem("stray", hearing.words, f"has {said} beside it, which is no line of this cut.", None)


def wording(index: int, line: Line, lifted: frozenset[int], hearings: Sequence[Hearing]) -> Iterator[Problem]:
    """Compare all that is heard of a line, in order of time, with its written words."""
    only = hearings[0].utterance
    if len(hearings) == 1 and hearings[0].words is only.words and only.readings[0].whole and not lifted:
        return  # as most lines are
    times: Counter[int] = Counter()
    again: list[tuple[Hearing, list[SpokenWord]]] = []
    for hearing in hearings:
        # Several spoken words can stand for one written word, so only a second go counts as saying it twice.
        for second_go in (False, True):
            words = [word for word in hearing.words if (word.fault == "doubled") == second_go]
            if repeated := [word for word in words if not times.keys().isdisjoint(word.written)]:
                again.append((hearing, repeated))
            times.update({each for word in words for each in word.written})
        yield from _flaws(index, line, lifted, hearing)
    for hearing, words in again:
        twice = {each for word in words for each in word.written}
        what = "is heard" if len(twice) == len(line.words) else f"has {quoted_from(line, twice)}"
        yield hearing.problem("doubled", words, f"{what} twice.", index)
    if missing := set(range(len(line.words))) - times.keys() - lifted:
        yield Problem("missing", hearings[0].start, hearings[-1].end, f"lacks {quoted_from(line, missing)}", index)
    if not again:
        firsts = [(min(own), each) for each in hearings if (own := [n for word in each.words for n in word.written])]
        for (earlier, _), (later, hearing) in pairwise(firsts):
            if later < earlier:
                yield hearing.problem("order", hearing.words, "has its words out of order.", index)


def _flaws(index: int, line: Line, lifted: frozenset[int], hearing: Hearing) -> Iterator[Problem]:
    reading = hearing.utterance.readings[0]
    if not reading.complete and not reading.faults and hearing.words[-1] is hearing.utterance.words[-1]:
        yield hearing.problem("missing", hearing.words, "is a false start.", index)
    if others := [word for word in hearing.words if word.fault == "other voice"]:
        what = "is" if len(others) == len(hearing.utterance.words) else f"has {quoted(w.text for w in others)}"
        yield hearing.problem("voice", others, f"{what} in a voice other than {line.speaker}'s.", index)
    shift = hearing.stretch.shift
    for fault in reading.faults:
        if fault.kind == "prompted" and hearing.stretch.overlap(*fault.span) > SLACK:
            yield Problem("stray", fault.start + shift, fault.end + shift, "has a prompt or other talk in it.", index)
    if lifted and (kept := [word for word in hearing.words if word.written and word.written[0] in lifted]):
        yield hearing.problem("stray", kept, f"still has {quoted(w.text for w in kept)}, which was lifted.", index)
