"""Finds the performances of a scene's lines in what was heard, and says how sure each is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp
from statistics import median

import numpy as np

from linecut.align.decoding import Decoder, Pass
from linecut.align.heard import Frames, Heard, HeardWord, Signal
from linecut.align.narrowing import LONG_SCENE, NarrowingDecoder
from linecut.align.phonemes import UNHEARD, sounds_of, spell
from linecut.align.plausibility import believable, frames_of, in_another_voice, never_said
from linecut.align.voices import Odds, Voices, voice_frames
from linecut.align.wording import compare
from linecut.screenplay import Line

_SURE_EVIDENCE = 10
_DOUBTFUL = 0.75
_FAINT = 14  # dB above the room
_OVERLAPS = "it overlaps another line, so an edge is estimated"
_NO_PAUSE = 25  # frames


@dataclass(frozen=True)
class Match:
    """One performance of a line."""

    line: int
    frames: Frames
    words: tuple[HeardWord, ...]
    complete: bool
    confidence: float
    faithfulness: float
    doubts: tuple[str, ...]
    unheard: Frames = (0, 0)  # how long its unheard first and last words would take to say


class Matcher:
    def __init__(self, lines: Sequence[Line], language: str) -> None:
        self._lines, self._language = lines, language
        self._spellings = [spell(line.text, language) for line in lines]
        self._sounds = [tuple(sound for word in words for sound in word.sounds) for words in self._spellings]
        self._sounding: dict[tuple[int, ...], set[int]] = defaultdict(set)  # the lines that have those sounds
        for line, sounds in enumerate(self._sounds):
            self._sounding[sounds].add(line)
        self._decoder = (NarrowingDecoder if len(lines) > LONG_SCENE else Decoder)(self._spellings)

    def match(self, takes: Sequence[Heard]) -> list[list[Match]]:
        """First by the words alone; then again, knowing from the sure readings how each character sounds."""
        sounds = [[self._sounds_of(word) for word in heard.words] for heard in takes]
        samples, lengths = defaultdict(list), defaultdict(list)
        for heard, own in zip(takes, sounds, strict=True):
            for each in self._decoder.decode(heard.words, own):
                if each.evidence > _SURE_EVIDENCE and each.covered == (0, 1):
                    start, end = frames_of(heard, each)
                    samples[self._lines[each.line].speaker].append(voice_frames(heard.signal, [(start, end)]))
                    lengths[each.line].append(end - start)
        voices = Voices(samples, np.concatenate([voice_frames(heard.signal, heard.phrases) for heard in takes]))
        usual = {line: median(values) for line, values in lengths.items()}
        odds = [voices.odds(heard, [line.speaker for line in self._lines]) for heard in takes]

        def settle(take: int) -> list[Pass]:
            heard = takes[take]
            passes = self._decoder.decode(heard.words, sounds[take], odds[take])
            return believable(heard, passes, self._spellings, usual, odds[take])

        found = [settle(take) for take in range(len(takes))]
        for take, lines in never_said(found, odds).items():
            odds[take] = odds[take].ruling_out(lines)
            found[take] = settle(take)
        return [
            self._with_overlaps([self._judge(heard, own, passes, n, usual, voice) for n in range(len(passes))])
            for heard, own, passes, voice in zip(takes, sounds, found, odds, strict=True)
        ]

    def _sounds_of(self, word: HeardWord) -> tuple[int, ...]:
        return sounds_of(word.text, self._language) or (UNHEARD,) * max(1, (word.end - word.start) // 9)

    def _judge(
        self,
        heard: Heard,
        sounds: list[tuple[int, ...]],
        passes: list[Pass],
        index: int,
        usual: dict[int, float],
        voices: Odds,
    ) -> Match:
        this = passes[index]
        before = passes[index - 1] if index else None
        after = passes[index + 1] if index + 1 < len(passes) else None
        frames = _speech_edges(heard.signal, frames_of(heard, this))
        led_in = before.line == this.line - 1 if before else this.line == 0
        led_out = after.line == this.line + 1 if after else this.line == len(self._lines) - 1
        retried = after is not None and after.line <= this.line

        written = self._spellings[this.line]
        wording = compare(written, heard.words[this.first : this.last], sounds[this.first : this.last])
        share = this.covered[1] - this.covered[0]
        length = (frames[1] - frames[0]) / usual[this.line] if this.line in usual else share
        played_on = led_out and after is not None and after.first == this.last
        complete = share == 1 or (share > 0.6 and played_on) or (not retried and (share > 0.85 or length > 0.85))
        if retried and length < 0.68 and this.line in usual and wording.likeness < 0.8:
            complete = False
        # Speech that barely clears the noise loses its last words in it, where a false start is plainly short.
        faded = not complete and this.covered[0] == 0 and 0.68 < length < 1 and _is_faint(heard.signal, frames)
        if faded:
            room = heard.words[this.last].start - 30 if this.last < len(heard.words) else len(heard.signal.level)
            complete, frames = (
                True,
                (frames[0], max(frames[1], min(room, frames[0] + round((frames[1] - frames[0]) / length)))),
            )

        confidence = 1 / (1 + exp(1 - 0.3 * float(np.clip(this.evidence, -10, 20)) - 1.5 * (led_in + led_out)))
        doubts = []
        twins = self._sounding[self._sounds[this.line]] - {this.line}
        rivals = {each.line + step for each, step in ((before, 1), (after, -1)) if each}
        if twins and not (led_in and led_out) and (twins & rivals or this.line not in rivals):
            confidence = min(confidence, 0.5)
            doubts.append("another line has the same words")
        elif not led_in and not led_out and in_another_voice(this, voices):
            confidence = min(confidence, 0.5)
            doubts.append("the voice may not be the character's")
        elif faded or confidence < _DOUBTFUL or this.evidence < 0 or wording.likeness < 0.35:
            confidence = min(confidence, _DOUBTFUL)
            doubts.append("the words are unclear")
        if complete and 1 - wording.faithfulness > max(0.35, 4 / len(self._sounds[this.line])):
            doubts.append("paraphrased")
        words = tuple(replace(w, start=_within(w.start, frames), end=_within(w.end, frames)) for w in wording.words)
        pace = (frames[1] - frames[0]) / sum(map(len, sounds[this.first : this.last]))
        unheard = round(pace * wording.unheard[0]), round(pace * wording.unheard[1])
        return Match(
            this.line, frames, words, complete, round(confidence, 3), wording.faithfulness, tuple(doubts), unheard
        )

    def _with_overlaps(self, matches: list[Match]) -> list[Match]:
        """Where one speaker comes in on another, the recogniser hears only one of them: allow for the other's words."""
        matches = list(matches)
        for index in range(1, len(matches)):
            first, second = matches[index - 1], matches[index]
            if second.line != first.line + 1 or second.frames[0] - first.frames[1] > _NO_PAUSE:
                continue
            tail, head = first.unheard[1], second.unheard[0]
            if tail or head:
                start, end = (
                    max(second.frames[0] - head, first.frames[0]),
                    min(first.frames[1] + tail, second.frames[1]),
                )
                matches[index - 1] = replace(
                    first, frames=(first.frames[0], end), doubts=tuple(dict.fromkeys([*first.doubts, _OVERLAPS]))
                )
                matches[index] = replace(second, frames=(start, second.frames[1]), doubts=(*second.doubts, _OVERLAPS))
        return matches


def _within(frame: int, frames: Frames) -> int:
    return int(min(max(frame, frames[0]), frames[1]))


def _is_faint(signal: Signal, frames: Frames) -> bool:
    return bool(np.percentile(signal.contrast[slice(*frames)], 90) < _FAINT)


def _speech_edges(signal: Signal, frames: Frames) -> Frames:
    """A stretch of speech, less any edges more than 31 dB under its loudest moment."""
    start, end = frames
    level = signal.level[start:end]
    loud = np.flatnonzero(level > level.max() - 31)
    return start + int(loud[0]), start + int(loud[-1]) + 1
