"""Gets words for every phrase.

Whisper drops faint and repeated speech from a long window, and invents text in silence. So it is given only speech, at
one level, a breath at a time. A phrase whose words do not fit its length is retried, in halves if it has too few.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from linecut.speech.examples import Examples, Spectra
from linecut.speech.features import HOP
from linecut.speech.phonemes import phonemes_of
from linecut.speech.recogniser import WINDOW, Recogniser
from linecut.speech.transcript import FRAME_RATE, Frames, Signal, TimedWord
from linecut.speech.voice_activity import audible_frames
from linecut.speech.word_timing import PHONEMES_PER_FRAME, assign_to_phrases, fit_to_phrase
from linecut.util.arrays import runs

_PASSAGE = 11 * FRAME_RATE
_LONGEST_PHRASE = 18 * FRAME_RATE
_MARGIN = 20  # frames of the recording kept on each side of a phrase
_BREATH = 40  # phrases closer than this are transcribed together
_BATCH = 8
_PART = 90 * FRAME_RATE  # of a long take, at least, between additions to the examples
_NOT_SPEECH = -3  # log odds below which a frame is laughter or the like, and needs no words
# Frames of silence after the speech, at each try. More is dearer, and nearer to what Whisper was trained on.
_SILENCES = (2 * FRAME_RATE, 5 * FRAME_RATE, 7 * FRAME_RATE, 10 * FRAME_RATE)


class _Piece(NamedTuple):
    """Speech from `start` to `end`, inside what the recogniser gets."""

    first: int
    start: int
    end: int
    last: int


class Transcriber:
    def __init__(
        self, recogniser: Recogniser, sound: np.ndarray, signal: Signal, phrases: Sequence[Frames], odds: np.ndarray
    ) -> None:
        """`odds` are the log odds that each frame is speech."""
        self._recogniser, self._sound, self._signal = recogniser, sound, signal
        self._audible = audible_frames(signal)
        self._spoken = self._audible & (odds > _NOT_SPEECH)
        walls = [0, *((a[1] + b[0]) // 2 for a, b in pairwise(phrases)), len(self._audible)]
        self._pieces = [
            part
            for (start, end), before, after in zip(phrases, walls, walls[1:], strict=False)
            for part in self._split_if_long(_Piece(max(before, start - _MARGIN), start, end, min(after, end + _MARGIN)))
        ]

    def language(self) -> str:
        """Detect the language in the middle of the take, since the crew may slate in another."""
        return self._recogniser.language_of(
            self._passage(self._pieces[len(self._pieces) // 4 :][:20])[0][: WINDOW * HOP]
        )

    def words(self, language: str) -> list[TimedWord]:
        """Give every phrase to the recogniser."""
        return self._recognised(list(self._breaths()), language)

    def words_by(self, examples: Examples) -> tuple[list[TimedWord], list[Frames]]:
        """Give the recogniser only what the examples do not explain. Returns the words, and the speech that they did.

        In a long take, what has been recognised is an example for what follows.
        """
        spectra = Spectra(self._signal, [(piece.start, piece.end) for piece in self._pieces])
        words: list[TimedWord] = []
        known: list[Frames] = []
        breaths = list(self._breaths())
        for group in np.array_split(np.arange(len(breaths)), max(1, len(self._audible) // _PART)):
            new = []
            for breath in (breaths[index] for index in group):
                # The recogniser needs a whole breath to make sense of any phrase in it.
                phrases = [(piece.start, piece.end) for piece in breath]
                found = list(takewhile(bool, (examples.words_of(spectra, phrase) for phrase in phrases)))
                if len(found) < len(phrases):
                    new.append(breath)
                    continue
                known += phrases
                for phrase, own in zip(phrases, found, strict=True):
                    words += fit_to_phrase(own, phrase, self._audible, lead=0)
            examples.add(spectra, recognised := self._recognised(new, examples.language))
            words += recognised
        return sorted(words, key=lambda word: word.start), known

    def _recognised(self, breaths: list[list[_Piece]], language: str) -> list[TimedWord]:
        """Transcribe the phrases, retrying those whose words do not fit their length."""
        found = self._recognise(breaths, language, _SILENCES[0])
        tries = dict.fromkeys(found, 0)

        def misfit(piece: _Piece, words: list[TimedWord]) -> float:
            return max(self._too_few(piece, words, language), _too_many(piece, words, language))

        for silence in _SILENCES[1:]:
            again = {piece: [piece] for piece in found if tries[piece] < 2 and misfit(piece, found[piece]) > 1}
            for piece in again:
                tries[piece] += 1
                if tries[piece] == 1 and piece.end - piece.start > 1.5 * FRAME_RATE and found[piece]:
                    again[piece] = self._halves(piece)
            results = self._recognise([[part] for parts in again.values() for part in parts], language, silence)
            # Cross-talk can make Whisper stop early. Halves are no better at that, but a longer silence often is.
            unmended = [p for p, two in again.items() if two[1:] and any(misfit(h, results[h]) > 1 for h in two)]
            for piece, whole in self._recognise([[piece] for piece in unmended], language, silence).items():
                if misfit(piece, whole) <= 1:
                    again[piece], results[piece] = [piece], whole
            for piece, parts in again.items():
                after = np.average([misfit(p, results[p]) for p in parts], weights=[p.end - p.start for p in parts])
                if after < misfit(piece, found[piece]):
                    del found[piece]
                    found |= {part: results[part] for part in parts}
                    tries = dict.fromkeys(parts, 0) | tries

        words = []
        for piece, own in sorted(found.items()):
            believed = _too_many(piece, own, language) < 1.4 and self._too_few(piece, own, language) < 2.5
            words += fit_to_phrase(own if believed else [], (piece.start, piece.end), self._audible)
        return words

    def _split_if_long(self, piece: _Piece) -> list[_Piece]:
        if piece.end - piece.start <= _LONGEST_PHRASE:
            return [piece]
        return [part for half in self._halves(piece) for part in self._split_if_long(half)]

    def _halves(self, piece: _Piece) -> list[_Piece]:
        """Split a piece at its quietest moment away from the ends."""
        edge = (piece.end - piece.start) // 6
        quiet = np.convolve(self._signal.contrast[piece.start + edge : piece.end - edge], np.ones(14), "valid")
        middle = piece.start + edge + int(quiet.argmin()) + 7
        end = middle - int(self._audible[piece.start : middle][::-1].argmax())
        start = middle + int(self._audible[middle : piece.end].argmax())
        return [piece._replace(end=end, last=middle), piece._replace(first=middle, start=start)]

    def _breaths(self) -> Iterator[list[_Piece]]:
        breath: list[_Piece] = []
        for piece in self._pieces:
            if breath and (piece.last - breath[0].first > _PASSAGE or piece.start - breath[-1].end > _BREATH):
                yield breath
                breath = []
            breath.append(piece)
        yield breath

    def _passage(self, pieces: Sequence[_Piece]) -> tuple[np.ndarray, np.ndarray]:
        """Join the pieces at one level. Returns the sound and, for each of its frames, the frame in the take."""
        levels = np.array([np.percentile(self._signal.level[piece.start : piece.end], 90) for piece in pieces])
        gains = 10 ** ((-22 - np.maximum(levels, levels.max() - 18).clip(-90)) / 20)
        parts = [self._sound[p.first * HOP : p.last * HOP] * gain for p, gain in zip(pieces, gains, strict=True)]
        return np.concatenate(parts, dtype=np.float32), np.concatenate([np.arange(p.first, p.last) for p in pieces])

    def _recognise(self, groups: list[list[_Piece]], language: str, silence: int) -> dict[_Piece, list[TimedWord]]:
        found: dict[_Piece, list[TimedWord]] = {piece: [] for group in groups for piece in group}

        def transcribed(batch: list[list[_Piece]]) -> Iterator[tuple[list[_Piece], np.ndarray, list[TimedWord]]]:
            sounds, clocks = zip(*map(self._passage, batch), strict=True)
            return zip(batch, clocks, self._recogniser.transcribe(sounds, language, silence=silence), strict=True)

        with ThreadPoolExecutor(self._recogniser.threads) as pool:
            for group, clock, words in chain.from_iterable(pool.map(transcribed, _batches(groups))):
                voiced = np.array([(clock >= p.start) & (clock < p.end) & self._spoken[clock] for p in group])
                words = [word for word in words if phonemes_of(word.text, language)]
                words = _without_repeats(words, runs(voiced.any(axis=0), bridge=6), language)
                for word, owner in zip(words, assign_to_phrases(words, voiced, language), strict=True):
                    start, end = clock[np.clip([word.start, word.end], 0, len(clock) - 1)].tolist()
                    found[group[owner]].append(replace(word, start=start, end=end))
        return found

    def _too_few(self, piece: _Piece, words: list[TimedWord], language: str) -> float:
        """Score missing words. Above 1, there are too few for the speech, or one is stretched."""
        if not words:
            return 3
        phonemes = [len(phonemes_of(word.text, language)) for word in words]
        edges = np.clip([piece.start, *(word.end for word in words[:-1]), piece.end], piece.start, piece.end)
        frames = np.diff(np.r_[0, np.cumsum(self._spoken[piece.start : piece.end])][edges - piece.start])
        sparse = (frames.sum() * PHONEMES_PER_FRAME + 3) / (sum(phonemes) + 3) / 1.65
        return float(max(sparse, (frames / (60 + 12 * np.array(phonemes))).max()))


def _too_many(piece: _Piece, words: list[TimedWord], language: str) -> float:
    """Score surplus words. Above 1, there was no time to say them."""
    phonemes = sum(len(phonemes_of(word.text, language)) for word in words)
    return (phonemes + 3) / ((piece.end - piece.start) * PHONEMES_PER_FRAME + 3) / 1.9


def _batches(groups: list[list[_Piece]]) -> Iterator[list[list[_Piece]]]:
    """Batch groups of about one length, since each is padded to the longest."""
    batch: list[list[_Piece]] = []
    for group in sorted(groups, key=_length):
        if batch and (len(batch) == _BATCH or _length(group) > _length(batch[0]) + 5 * FRAME_RATE):
            yield batch
            batch = []
        batch.append(group)
    if batch:
        yield batch


def _length(group: list[_Piece]) -> int:
    return group[-1].last - group[0].first


def _without_repeats(words: list[TimedWord], bursts: list[Frames], language: str) -> list[TimedWord]:
    """Drop Whisper's repetition loops. A repeat is kept only if there was time to say it."""
    phonemes = [phonemes_of(word.text, language) for word in words]
    hurried = sum(map(len, phonemes)) > 1.4 * PHONEMES_PER_FRAME * sum(end - start for start, end in bursts) + 3
    late = sum(word.start >= words[-1].end - 6 for word in words)  # those added after the sound ran out
    if hurried or late >= 3 or sum(word.text.endswith(tuple(".?!")) for word in words) > len(bursts):
        for end in range(1, len(words)):
            rest = phonemes[end:-1] or phonemes[end:]  # the last word may be cut short
            for period in range(1, end + 1):
                if len(words) - end >= min(period, 3) and rest == phonemes[end - period :][: len(rest)]:
                    return words[:end]
    return words[:-late] if late >= 3 else words
