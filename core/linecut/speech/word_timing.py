"""Fits Whisper's rough word times to the sound."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from linecut.speech.phonemes import phonemes_of
from linecut.speech.transcript import FRAME_RATE, Frames, TimedWord
from linecut.util.arrays import runs

PHONEMES_PER_FRAME = 13 / FRAME_RATE
"""The usual pace of speech."""

_ATTENTION_LEAD = 8  # frames by which Whisper's attention moves on to a word before it is said
_SHORTEST_GAP = 8


def assign_to_phrases(words: Sequence[TimedWord], voiced: np.ndarray, language: str) -> list[int]:
    """Give each word's phrase, from `voiced[phrase, frame]`, punctuation and the phrases' lengths."""
    elapsed = np.pad(np.cumsum(voiced, axis=1), ((0, 0), (1, 0)))
    times = np.array([(word.start, max(word.end, word.start + 4)) for word in words], int).reshape(-1, 2)
    starts, ends = times.clip(0, voiced.shape[1]).T
    shared = elapsed[:, ends] - elapsed[:, starts]
    affinity = np.pad(np.cumsum(shared / (shared.sum(axis=0) + 5), axis=1), ((0, 0), (1, 0)))
    phonemes = np.cumsum([0, *(len(phonemes_of(word.text, language)) for word in words)])
    stops = np.array([0, *(0.0 if word.text[-1].isalnum() else 0.5 for word in words)])

    # best[j]: the best way to share the first j words among the phrases so far
    best = np.r_[0, np.full(len(words), -np.inf)]
    splits = []
    for fit, frames in zip(affinity, elapsed[:, -1], strict=True):
        pace = np.log((np.abs(phonemes - phonemes[:, None]) + 3) / (frames * PHONEMES_PER_FRAME + 3))
        gain = fit - fit[:, None] + stops * (phonemes > phonemes[:, None]) - np.minimum(pace**2, 1.5)
        totals = np.where(phonemes >= phonemes[:, None], best[:, None] + gain, -np.inf)
        splits.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    owners, end = [0] * len(words), len(words)
    for phrase, split in reversed(list(enumerate(splits))):
        owners[split[end] : end] = [phrase] * (end - split[end])
        end = split[end]
    return owners


def fit_to_phrase(
    words: Sequence[TimedWord], phrase: Frames, audible: np.ndarray, lead: int = _ATTENTION_LEAD
) -> list[TimedWord]:
    """Stretch the words to fill the phrase, and move their boundaries to the gaps in its sound.

    `lead` is the frames by which the words' times are early.
    """
    start, end = phrase
    if not words or end - start < 2 * len(words):
        return [TimedWord("", start, end, 0.0)]
    gaps = [
        (start + a, start + b)
        for a, b in runs(~audible[start:end])
        if b - a >= _SHORTEST_GAP and 0 < a < b < end - start
    ]
    joins = [((a.end + b.start) // 2 + lead,) * 2 for a, b in pairwise(words)]
    for gap in sorted(gaps, key=lambda gap: gap[0] - gap[1]):
        distances = [
            max(gap[0] - b.start - lead, a.end - gap[1], 0) - 10 * (not a.text[-1].isalnum()) if x == y else np.inf
            for (a, b), (x, y) in zip(pairwise(words), joins, strict=True)
        ]
        if distances and min(distances) < gap[1] - gap[0]:
            joins[int(np.argmin(distances))] = gap
    edges = np.array([start, *(edge for join in joins for edge in join), end])
    least = (np.arange(len(edges)) + 1) // 2 * 2  # each word keeps two frames
    edges = np.maximum.accumulate((edges - least).clip(start, end - least[-1])) + least
    return [replace(word, start=a, end=b) for word, (a, b) in zip(words, edges.reshape(-1, 2).tolist(), strict=True)]
