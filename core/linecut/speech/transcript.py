"""A take's words and sound measurements. They do not depend on the script, so a revised script reuses them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from linecut.timecode import SECOND, Span

VERSION = 3
FRAME_RATE = 100
"""Of the measurements, which is also the unit of every time here."""

Frames = tuple[int, int]


def to_span(frames: Frames) -> Span:
    return Span(*(int(frame) * SECOND // FRAME_RATE for frame in frames))


@dataclass(frozen=True)
class TimedWord:
    text: str  # empty for speech that gave no words
    start: int
    end: int
    trust: float  # the recogniser's, from 0 to 1
    speech: float = 0.0  # log odds that its sound is speech, whatever the words


def is_hallucinated(words: Sequence[TimedWord]) -> bool:
    """Test whether the recogniser's confidence is as low as for the words that it makes of noise."""
    return bool(words) and median(word.trust for word in words) < 0.3


@dataclass(frozen=True)
class Signal:
    """Measurements of the sound, one for each frame."""

    storage_key = "signal"

    level: np.ndarray  # dB from full scale, room tone taken out
    contrast: np.ndarray  # dB above the room tone, averaged over frequency bands
    pitch: np.ndarray  # semitones above 100 Hz; NaN where unvoiced
    timbre: np.ndarray  # cepstral coefficients
    brightness: np.ndarray  # dB above 1 kHz against below it, which rises with vocal effort
    clipped: np.ndarray
    powers: np.ndarray  # K-weighted, in dB, a column for each microphone that was transcribed


@dataclass(frozen=True)
class Transcript:
    storage_key = "heard"

    language: str
    signal: Signal
    phrases: tuple[Frames, ...]  # speech between pauses
    noises: tuple[Frames, ...]  # claps, doors and other loud sounds that are not speech
    words: tuple[TimedWord, ...]
    known: tuple[Frames, ...] = ()  # speech whose words were taken from an example that sounds the same

    def words_in(self, frames: Frames) -> tuple[TimedWord, ...]:
        """Give the words whose middles lie in the frames."""
        first, last = (bisect_left(self.words, 2 * at, key=lambda word: word.start + word.end) for at in frames)
        return self.words[first:last]


@dataclass(frozen=True)
class HeardAgain:
    """The words of some of a take's phrases, in a language other than its transcript's."""

    storage_key = "heard-again"

    words: tuple[TimedWord, ...]
