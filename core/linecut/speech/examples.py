"""Knows a phrase by its sound, where the same voice has said the same words before. That spares the recogniser.

A phrase gets an example's words only if it follows the example closely at every syllable, and if the recogniser heard
those words in a second example too. So one mishearing does not spread to every take.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.ndimage import uniform_filter1d

from linecut.speech.phonemes import phonemes_of
from linecut.speech.phrase_edges import is_break
from linecut.speech.transcript import FRAME_RATE, Frames, Signal, TimedWord, Transcript, is_hallucinated
from linecut.speech.voice_activity import audible_frames
from linecut.speech.warping import Warping

_STEP = 2  # frames for each one that is compared
_CONTEXT = (-2, 0, 2)  # frames whose measurements describe one
# The standard deviations of the cepstrum and of the level, in speech. Each is divided by the root of its own.
_SPREADS = np.array([39, 21, 19, 15, 10, 9.7, 8.6, 7.8, 7.4, 7, 6.8, 6.4, 6.1, 5.6, 5.3, 5.2, 4.5], np.float32)
_RANGE = 35  # dB below a phrase's peaks, under which its sound is the room's
_EDGE = 3  # steps by which two phrases may differ in where they can first or last be heard
_SYLLABLE = 5  # steps
_MOST_STEPS = 300 * FRAME_RATE // _STEP  # of all examples together, so that each phrase costs a bounded time
# Cosine distances between frames. benchmarks/retakes.py measures how often they let a changed word through.
_CLOSE, _CLOSE_IN_EACH_SYLLABLE, _SIMILAR = 0.2, 0.45, 0.3
_AS_CLOSE = 0.04
_MISHEARD = 0.11  # the share of phonemes by which two transcripts of the same words may differ
_CLEAR = 12  # dB above the room; in more noise all phrases sound alike


class Spectra:
    """A take's speech, as unit vectors whose product says how alike two frames sound."""

    def __init__(self, signal: Signal, phrases: Sequence[Frames]) -> None:
        self.signal, self._heard = signal, audible_frames(signal)
        self._peaks = np.zeros(len(signal.level), np.float32)
        spoken = np.zeros_like(self._heard)
        for start, end in phrases:
            spoken[start:end], self._peaks[start:end] = True, np.percentile(signal.level[start:end], 90)
        self._heard &= spoken & (signal.level > self._peaks - _RANGE)
        # The mean takes out the microphone and the room.
        self._usual = self._measures(np.flatnonzero(self._heard), 0).mean(axis=0) if self._heard.any() else 0

    def steps(self, start: int, end: int) -> np.ndarray:
        """Choose the frames of a span that are compared. Pauses are left out, since their length is free."""
        return start + np.flatnonzero(self._heard[start:end])[::_STEP]

    def vectors(self, steps: np.ndarray) -> np.ndarray:
        parts = [(self._measures(steps, at) + self._measures(steps, at - 1)) / 2 - self._usual for at in _CONTEXT]
        stacked = np.hstack([part / np.sqrt(_SPREADS) for part in parts])
        return stacked / np.linalg.norm(stacked, axis=1, keepdims=True).clip(1e-6)

    def _measures(self, steps: np.ndarray, offset: int) -> np.ndarray:
        frames = (steps + offset).clip(0, len(self._heard) - 1)
        level = (self.signal.level[frames] - self._peaks[steps]).clip(-_RANGE)
        return np.column_stack([self.signal.timbre[frames], level]).astype(np.float32)


class Fit(NamedTuple):
    """A phrase laid on some of an example's words."""

    words: list[TimedWord]  # on the phrase's clock
    distance: float  # the mean
    worst: float  # the mean of the syllable that fits least

    @property
    def trust(self) -> float:
        return float(np.mean([word.trust for word in self.words]))

    @property
    def close(self) -> bool:
        return self.distance < _CLOSE and self.worst < _CLOSE_IN_EACH_SYLLABLE


@dataclass(frozen=True)
class _Example:
    """Recognised speech from one take. Each array has a row for each step."""

    words: Sequence[TimedWord]
    owners: np.ndarray  # the word of each step
    vectors: np.ndarray
    starts: np.ndarray  # where a phrase may start: at a pause or at punctuation
    ends: np.ndarray


class Examples:
    """Speech in one language whose words the recogniser has given."""

    def __init__(self, language: str, transcripts: Iterable[Transcript] = ()) -> None:
        self.language = language
        self._examples: deque[_Example] = deque()
        for each in transcripts:
            if each.language == language:
                known = {word for phrase in each.known for word in each.words_in(phrase)}
                self.add(Spectra(each.signal, each.phrases), [word for word in each.words if word not in known])

    def add(self, spectra: Spectra, words: Sequence[TimedWord]) -> None:
        """Add recognised words. When there are too many, the earliest examples go."""
        steps = [spectra.steps(word.start, word.end) for word in words]
        counts = np.array([len(each) for each in steps], int)
        edges = np.r_[0, np.cumsum(counts)]
        if not (total := min(edges[-1], _MOST_STEPS // 2)):
            return
        breaks = edges[[0, *(n for n, (a, b) in enumerate(pairwise(words), 1) if is_break(a, b)), -1]]
        near = breaks[:, None] + np.arange(-_EDGE, _EDGE + 1)
        starts, ends = np.isin(np.arange(total), near[:-1]), np.isin(np.arange(total), near[1:] - 1)
        owners = np.repeat(np.arange(len(words)), counts)[:total]
        self._examples.append(_Example(words, owners, spectra.vectors(np.concatenate(steps)[:total]), starts, ends))
        while sum(len(each.owners) for each in self._examples) > _MOST_STEPS:
            self._examples.popleft()

    def words_of(self, spectra: Spectra, phrase: Frames) -> list[TimedWord]:
        """Give a phrase's words, or none if it must be recognised."""
        if len(self._examples) < 2:
            return []
        fits = [each for each in self.fits(spectra, phrase) if each.distance < _SIMILAR]
        # Where an example sounds much closer than another, a difference in their words may be real.
        close = [each for each in fits if each.close and each.distance < fits[0].distance + _AS_CLOSE]
        votes = [(sum(self._agreement(each.words, other.words) for other in fits), each.trust) for each in close]
        return close[votes.index(max(votes))].words if votes and max(votes)[0] > 1 else []

    def fits(self, spectra: Spectra, phrase: Frames) -> list[Fit]:
        """Lay a phrase on each example, where it fits best. The closest comes first."""
        steps = spectra.steps(*phrase)
        if len(steps) < _SYLLABLE or not self._examples or np.median(spectra.signal.contrast[steps]) < _CLEAR:
            return []
        vectors = spectra.vectors(steps)
        costs = np.hstack([1 - vectors @ each.vectors.T for each in self._examples])
        warping = Warping(costs, np.concatenate([each.starts for each in self._examples]))
        fits, first = [], 0
        for example in self._examples:
            totals = np.where(example.ends, warping.ends[first : first + len(example.ends)], np.inf)
            if totals.min() < 2 * _SIMILAR * len(steps):
                rows, columns = warping.path(first + int(totals.argmin())).T
                if columns[0] >= first and (words := _carried_over(example, columns - first, steps[rows])):
                    distances = costs[rows, columns]
                    fits.append(Fit(words, float(distances.mean()), uniform_filter1d(distances, _SYLLABLE).max()))
            first += len(example.ends)
        return sorted(fits, key=lambda fit: fit.distance)

    def _agreement(self, one: Sequence[TimedWord], other: Sequence[TimedWord]) -> float:
        """Give the share of phonemes that two transcripts have in common, or 0 if they are of other words."""
        a, b = ([each for word in words for each in phonemes_of(word.text, self.language)] for words in (one, other))
        differing, longest = Levenshtein.distance(a, b), max(len(a), len(b), 1)
        return 1 - differing / longest if differing <= round(_MISHEARD * longest) else 0


def _carried_over(example: _Example, steps: np.ndarray, frames: np.ndarray) -> list[TimedWord]:
    """Give the example's words along a path, which pairs its `steps` with a phrase's `frames`, if they can be used."""
    owners = example.owners[steps]
    # The path may begin or end with a sliver of a neighbouring word.
    first, last = (
        owner + inward * (2 * len(set(steps[owners == owner])) < np.count_nonzero(example.owners == owner))
        for owner, inward in ((owners[0], 1), (owners[-1], -1))
    )
    words = example.words[first : last + 1]
    if not words or not all(word.text for word in words) or is_hallucinated(words):
        return []
    numbers = np.arange(first, last + 1)
    starts = frames[np.searchsorted(owners, numbers).clip(max=len(frames) - 1)]
    ends = np.maximum(starts, frames[(np.searchsorted(owners, numbers, "right") - 1).clip(0)] + _STEP)
    return [replace(word, start=a, end=b) for word, a, b in zip(words, starts.tolist(), ends.tolist(), strict=True)]
