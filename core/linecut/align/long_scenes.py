"""Decodes against a very long scene, such as an act of a play, a few pages and minutes at a time."""

from collections.abc import Sequence
from dataclasses import replace

from linecut.align.decoder import Decoder, Pass
from linecut.align.sound_index import SoundIndex
from linecut.speech.phonemes import Pronunciation
from linecut.speech.transcript import TimedWord
from linecut.speech.voices import SpeakerOdds

LONG_SCENE = 60  # lines
_STRETCH, _LONGEST_STRETCH = 240, 500  # words
_AROUND, _AROUND_A_STRAY = 6, 1  # lines tried on each side of one that is surely there, and of one that may be chance
_SURE_VOTES = 15


class NarrowingDecoder:
    def __init__(self, lines: Sequence[Sequence[Pronunciation]]) -> None:
        self._lines = lines
        self._index = SoundIndex([word.phonemes for word in words] for words in lines)

    def decode(
        self, words: Sequence[TimedWord], phonemes: Sequence[tuple[int, ...]], voices: SpeakerOdds | None = None
    ) -> list[Pass]:
        passes: list[Pass] = []
        first = 0
        while first < len(words):
            part = _stretch(words, first, _STRETCH)
            found = self._decode(words, phonemes, voices, part)
            # The next stretch begins with a sure reading, so that no line is cut in two or loses its neighbours.
            sure = [each.first for each in found if each.is_sure and each.first > (first + part.stop) / 2]
            if part.stop < len(words) and not sure:
                part = _stretch(words, first, _LONGEST_STRETCH)
                found = self._decode(words, phonemes, voices, part)
            first = sure[-1] if sure and part.stop < len(words) else part.stop
            passes += [each for each in found if each.first < first]
        return passes

    def _decode(
        self, words: Sequence[TimedWord], phonemes: Sequence[tuple[int, ...]], voices: SpeakerOdds | None, part: slice
    ) -> list[Pass]:
        if not (lines := self._lines_near(phonemes[part])):
            return []
        decoder = Decoder([self._lines[line] for line in lines])
        return [
            replace(each, line=lines[each.line], first=each.first + part.start, last=each.last + part.start)
            for each in decoder.decode(words[part], phonemes[part], voices and voices.narrowed(part, lines))
        ]

    def _lines_near(self, phonemes: Sequence[tuple[int, ...]]) -> list[int]:
        """List the lines that some speech may hold. A short one often shares a few sounds with it by chance."""
        votes = self._index.votes(phonemes)
        likely = {line for line, (count, share) in votes.items() if share > 0.3 or count > _SURE_VOTES}
        sure = {line for line in likely if votes[line][0] > _SURE_VOTES or {line - 1, line + 1} & likely} or likely
        reaches = {line: _AROUND if line in sure else _AROUND_A_STRAY for line in likely}
        near = {line + step for line, reach in reaches.items() for step in range(-reach, reach + 1)}
        return sorted(line for line in near if 0 <= line < len(self._lines))


def _stretch(words: Sequence[TimedWord], first: int, most: int) -> slice:
    """Take up to that many words, as far as a long pause."""
    if len(words) - first <= most:
        return slice(first, len(words))
    return slice(
        first, max(range(first + 3 * most // 4, first + most), key=lambda n: words[n].start - words[n - 1].end)
    )
