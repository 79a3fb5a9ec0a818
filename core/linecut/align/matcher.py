"""Finds the performances of a scene's lines in the takes' transcripts."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

import numpy as np

from linecut.align.decoder import Decoder, Pass
from linecut.align.elimination import by_elimination
from linecut.align.long_scenes import LONG_SCENE, NarrowingDecoder
from linecut.align.matches import Match, MatchScorer
from linecut.align.plausibility import frames_of, never_said, plausible_passes
from linecut.screenplay import Line
from linecut.speech.phonemes import UNKNOWN, phonemes_of, pronounce
from linecut.speech.transcript import TimedWord, Transcript
from linecut.speech.voices import Voices, voice_frames

_NEARLY_ALL = 0.8  # of a line's phonemes, for a reading to show how long the line takes


class Matcher:
    def __init__(self, lines: Sequence[Line], language: str) -> None:
        self._lines, self._language = lines, language
        self._pronunciations = [pronounce(line.text, language) for line in lines]
        self._decoder = (NarrowingDecoder if len(lines) > LONG_SCENE else Decoder)(self._pronunciations)

    def match(self, takes: Sequence[Transcript]) -> list[list[Match]]:
        """Match each take by its words alone, then again with the voices learnt from the sure readings."""
        phonemes = [[self._phonemes_of(word) for word in transcript.words] for transcript in takes]
        samples, lengths = defaultdict(list), defaultdict(list)
        for transcript, own in zip(takes, phonemes, strict=True):
            for each in self._decoder.decode(transcript.words, own):
                if each.is_sure:
                    start, end = frames_of(transcript, each)
                    samples[self._lines[each.line].speaker].append(voice_frames(transcript.signal, [(start, end)]))
                    written = sum(len(word.phonemes) for word in self._pronunciations[each.line])
                    if sum(map(len, own[each.first : each.last])) > _NEARLY_ALL * written:
                        lengths[each.line].append(end - start)
        voices = Voices(
            samples, np.concatenate([voice_frames(transcript.signal, transcript.phrases) for transcript in takes])
        )
        usual = {line: median(values) for line, values in lengths.items()}
        odds = [voices.odds(transcript, [line.speaker for line in self._lines]) for transcript in takes]

        def settle(take: int) -> list[Pass]:
            transcript = takes[take]
            passes = self._decoder.decode(transcript.words, phonemes[take], odds[take])
            return plausible_passes(transcript, passes, self._pronunciations, usual, odds[take])

        found = [settle(take) for take in range(len(takes))]
        for take, lines in never_said(found, odds).items():
            odds[take] = odds[take].ruling_out(lines)
            found[take] = settle(take)
        found = by_elimination(takes, phonemes, found, self._pronunciations)
        return list(map(MatchScorer(self._pronunciations, usual).matches, takes, phonemes, found, odds))

    def _phonemes_of(self, word: TimedWord) -> tuple[int, ...]:
        return phonemes_of(word.text, self._language) or (UNKNOWN,) * max(1, (word.end - word.start) // 9)
