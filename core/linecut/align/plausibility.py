"""Corrects the decoder by timing and voice: drops chance matches, and fills gaps that must be lines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Indel

from linecut.align.crew_calls import asks_for_line, is_call, within_calls
from linecut.align.decoder import Pass, in_another_voice
from linecut.align.improvisation import with_improvisation
from linecut.speech.phonemes import Pronunciation, phonemes_of
from linecut.speech.transcript import FRAME_RATE, Frames, TimedWord, Transcript, is_hallucinated
from linecut.speech.voices import STRANGER, SpeakerOdds

_LIKE_SPEECH = 1.5  # log odds; in the noisy generated scenes, misheard words begin to be lost above this
_FIRM_EVIDENCE = 3
# Between 6 garbled readings and 11 inventions, in the real and generated scenes.
_UNLIKE_THE_LINE, _HARDLY_SPEECH, _PLAINLY_SPEECH = -0.7, -1.0, 3.0
_SLATE_SECONDS = 12  # of talk around a pickup of one short line
_LONGEST_PROMPT = 12  # words
_FROM_THE_TOP = 0.12  # share of a line; a go that starts no later than this is a new one


def plausible_passes(
    transcript: Transcript,
    passes: list[Pass],
    lines: Sequence[Sequence[Pronunciation]],
    usual: Mapping[int, float],
    voices: SpeakerOdds,
) -> list[Pass]:
    """Drop, split, join and extend a take's passes. `usual` is each line's length in frames, in sure readings."""
    passes = [each for each in passes if not _is_made_of_noise(transcript, each) and not _is_a_call(transcript, each)]
    passes = [
        part
        for each in _rejoined(transcript, passes, usual)
        for part in _split_at_crew_talk(transcript, each, lines[each.line], voices)
    ]
    passes = within_calls(transcript, _supported(transcript, _without_scraps(_without_echoes(passes, lines, voices))))
    passes = with_improvisation(transcript, _with_gaps_filled(transcript, passes, usual, voices), lines, voices)
    return [_without_noise(transcript, each, lines[each.line]) for each in passes]


def never_said(takes: Sequence[list[Pass]], voices: Sequence[SpeakerOdds]) -> dict[int, list[int]]:
    """List for each take the lines that most takes skip, and that it holds only weakly or in another voice.

    Where a line was cut on the day, any stray word in its place would otherwise be taken for it.
    """
    held = [{each.line for each in passes} for passes in takes]
    holding = Counter(line for lines in held for line in lines)
    passing = Counter(line for lines in held if lines for line in range(min(lines), max(lines)) if line not in lines)
    doubted = {}
    for take, passes in enumerate(takes):
        rare = [each for each in passes if passing[each.line] > holding[each.line]]
        firm = {p.line for p in rare if p.evidence >= _FIRM_EVIDENCE and not in_another_voice(p, voices[take])}
        if weak := {each.line for each in rare} - firm:
            doubted[take] = sorted(weak)
    return doubted


def frames_of(transcript: Transcript, each: Pass) -> Frames:
    return transcript.words[each.first].start, transcript.words[each.last - 1].end


def _is_noise(words: Sequence[TimedWord], speech: float) -> bool:
    """Say whether the recogniser hardly trusts the words, and their log odds of being speech are under `speech`."""
    return is_hallucinated(words) and bool(np.mean([word.speech for word in words]) < speech)


def _is_made_of_noise(transcript: Transcript, each: Pass) -> bool:
    """Test for hallucinated words that only their place in the script supports.

    The less they sound like speech, the more evidence they need.
    """
    words = transcript.words[each.first : each.last]
    unlike_the_line = each.evidence < _UNLIKE_THE_LINE and _is_noise(words, _PLAINLY_SPEECH)
    return unlike_the_line or (each.evidence < _FIRM_EVIDENCE and _is_noise(words, _HARDLY_SPEECH))


def _is_a_call(transcript: Transcript, each: Pass) -> bool:
    """Test for "action" or "cut" among words that are a line only by their place."""
    return each.evidence < 0 and any(map(is_call, transcript.words[each.first : each.last]))


def _without_noise(transcript: Transcript, each: Pass, line: Sequence[Pronunciation]) -> Pass:
    """Take words made of laughter or music off both ends of a pass, unless it is more like the line with them."""
    words, written = transcript.words, [phoneme for word in line for phoneme in word.phonemes]

    def similarity(span: tuple[int, int]) -> float:
        said = [phoneme for word in words[slice(*span)] for phoneme in phonemes_of(word.text, transcript.language)]
        return Indel.normalized_similarity(written, said)

    def is_noise(first: int, last: int, inner: int) -> bool:
        return words[inner].speech < _LIKE_SPEECH and _is_noise(words[first:last], _LIKE_SPEECH)

    inside = range(each.first + 1, each.last)
    firsts = [each.first, *(at for at in inside if is_noise(each.first, at, at - 1))]
    lasts = [each.last, *(at for at in inside if is_noise(at, each.last, at))]
    first, last = max(((first, last) for first in firsts for last in lasts if first < last), key=similarity)
    return replace(each, first=first, last=last)


def _split_at_crew_talk(
    transcript: Transcript, each: Pass, line: Sequence[Pronunciation], voices: SpeakerOdds
) -> list[Pass]:
    """Split a pass around any phrase in another voice with none of the line's words. The parts are incomplete."""
    words, known = transcript.words, {word.phonemes for word in line}
    breaks = [index for index in range(each.first + 1, each.last) if words[index].start - words[index - 1].end > 30]
    phrases = list(pairwise([each.first, *breaks, each.last]))

    def phonemes(first: int, last: int) -> list[tuple[int, ...]]:
        return [phonemes_of(word.text, transcript.language) for word in words[first:last]]

    def is_crew(phrase: tuple[int, int]) -> bool:
        said, voice = phonemes(*phrase), voices[slice(*phrase), each.line]
        strange = len(said) >= 2 and voice.mean() < STRANGER if voice.any() else len(said) >= 4
        heard = words[slice(*phrase)]
        clear = np.mean([word.trust for word in heard]) > 0.6 and not asks_for_line(heard)
        return bool(strange and clear and sum(len(own) for own in said if own in known) < 0.2 * sum(map(len, said)))

    kept = [list(group) for crew, group in groupby(phrases, key=is_crew) if not crew]
    if not breaks or kept == [phrases]:
        return [each]
    parts = []
    for group in kept:
        first, last = group[0][0], group[-1][1]
        share = min(1, sum(map(len, phonemes(first, last))) / sum(len(word.phonemes) for word in line))
        covered = (0, share) if first == each.first else (1 - share, 1)
        parts.append(Pass(each.line, first, last, covered, each.evidence / len(kept)))
    return parts


def _without_echoes(passes: list[Pass], lines: Sequence[Sequence[Pronunciation]], voices: SpeakerOdds) -> list[Pass]:
    """Drop short lines out of turn that have extra words or another voice, such as a thank-you from the crew."""
    in_turn = {each for a, b in pairwise(passes) if b.line == a.line + 1 for each in (a, b)}

    def is_echo(each: Pass) -> bool:
        words = len(lines[each.line])
        return each not in in_turn and words < 4 and (each.last - each.first > words or in_another_voice(each, voices))

    return [each for each in passes if not (in_turn and is_echo(each))]


def _without_scraps(passes: list[Pass]) -> list[Pass]:
    """Drop a word or two that resemble part of a line far from those around them."""

    def is_scrap(index: int, each: Pass) -> bool:
        others = [*passes[max(0, index - 1) : index], *passes[index + 1 : index + 2]]
        far = bool(others) and all(abs(other.line - each.line) > 2 for other in others)
        return far and each.covered != (0, 1) and each.last - each.first <= 2

    return [each for index, each in enumerate(passes) if not is_scrap(index, each)]


def _rejoined(transcript: Transcript, passes: list[Pass], usual: Mapping[int, float]) -> list[Pass]:
    """Join two passes at a line if the second goes on from the first, or both fit in the time of one.

    It may go on from a little way back, or after a prompt.
    """
    joined: list[Pass] = []
    for each in passes:
        last = joined[-1] if joined else None
        if last and last.line == each.line and (last.last == each.first or _is_prompted(transcript, last, each)):
            both = Pass(
                each.line, last.first, each.last, (last.covered[0], each.covered[1]), last.evidence + each.evidence
            )
            start, end = frames_of(transcript, both)
            doubled = (
                each.last - last.first <= 4 and frames_of(transcript, each)[0] - frames_of(transcript, last)[1] < 10
            )
            goes_on = last.covered[1] <= each.covered[0] or _goes_on(last, each)
            if (
                goes_on
                or _is_prompted(transcript, last, each)
                or doubled
                or end - start < 1.2 * usual.get(each.line, 0)
            ):
                joined[-1] = both
                continue
        joined.append(each)
    return joined


def _goes_on(first: Pass, second: Pass) -> bool:
    """Test whether a line that was broken off is taken up again from its middle."""
    return first.covered[1] < 1 and second.covered[0] > first.covered[0] + _FROM_THE_TOP


def _is_prompted(transcript: Transcript, first: Pass, second: Pass) -> bool:
    """Test whether a line that was broken off is followed by a call for it, and then goes on from there."""
    phrase = next((each for each in transcript.phrases if each[0] >= transcript.words[first.last - 1].end), (0, 0))
    asks = second.first - first.last <= _LONGEST_PROMPT and asks_for_line(transcript.words_in(phrase))
    # The call and the prompt may themselves have been taken for the start of the line.
    return asks and (_goes_on(first, second) or (first.covered[1] < 1 and second.first == first.last))


def _runs(passes: list[Pass]) -> list[list[Pass]]:
    """Group the passes that have no other talk between them."""
    numbers = np.cumsum([b.first != a.last for a, b in zip([*passes[:1], *passes], passes, strict=False)])
    return [
        [each for _, each in run] for _, run in groupby(zip(numbers, passes, strict=True), key=lambda pair: pair[0])
    ]


def _evidence(run: list[Pass]) -> float:
    """Sum the evidence, each line once: "Okay. Okay. Okay." is no more the script than one of them."""
    return sum({each.line: max(0, each.evidence) for each in sorted(run, key=lambda each: each.evidence)}.values())


def _is_hallucinated_run(transcript: Transcript, run: list[Pass]) -> bool:
    """Test for a line on its own, in words that the recogniser has little confidence in."""
    words = transcript.words[run[0].first : run[-1].last]
    return len({each.line for each in run}) == 1 and is_hallucinated(words)


def _supported(transcript: Transcript, passes: list[Pass]) -> list[Pass]:
    """Drop chance matches: any long conversation holds a "No." or something like the start of a line."""
    lengths = [(word.end - word.start) / FRAME_RATE for word in transcript.words]
    talk = max(0.0, sum(lengths) - sum(sum(lengths[each.first : each.last]) for each in passes))
    runs = [run for run in _runs(passes) if not _is_hallucinated_run(transcript, run)]
    sure = [run for run in runs if _evidence(run) > 8 + 2 * np.log1p(3 * talk)]
    kept = {each for run in sure for each in run}
    if not sure:
        whole = [each for run in runs for each in run if each.evidence > 1.5 and each.covered == (0, 1)]
        return whole if talk < _SLATE_SECONDS else []
    for ordered, step in ((passes, 1), (passes[::-1], -1)):
        for a, b in pairwise(ordered):
            if a in kept and (b.line - a.line) * step in (0, 1) and b.evidence > 0:
                kept.add(b)
    return [each for each in passes if each in kept]


def _with_gaps_filled(
    transcript: Transcript, passes: list[Pass], usual: Mapping[int, float], voices: SpeakerOdds
) -> list[Pass]:
    """Take speech between a line's neighbours for that line, however garbled, if its length and voice fit."""
    filled = list(passes)
    whole = [
        p for p in passes if p.covered == (0, 1) and np.ptp(frames_of(transcript, p)) > 0.75 * usual.get(p.line, 0)
    ]
    for before, after in pairwise(whole):
        line = before.line + 1
        if after.line != line + 1 or before.last == after.first or line not in usual:
            continue
        parts = [each for each in passes if before.last <= each.first < after.first]
        gap = Pass(line, before.last, after.first, (0, 1), min(0, sum(each.evidence for each in parts)) - 0.1)
        start, end = frames_of(transcript, gap)
        own_voice = voices[gap.first : gap.last, line].mean() > (-0.2 if parts else 0.1)
        explained = [(each.first, each.last) for each in parts if each.covered == (0, 1)] == [(gap.first, gap.last)]
        fits = 0.75 < (end - start) / usual[line] < 1.3
        if fits and own_voice and not explained and all(each.line == line for each in parts):
            filled = [each for each in filled if each not in parts] + [gap]
    return sorted(filled, key=lambda each: each.first)
