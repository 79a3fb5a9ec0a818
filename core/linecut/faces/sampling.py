"""Which frames of a file to look at. Decoding costs most, so frames are chosen at and just after key frames."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from linecut.timecode import SECOND, Span

GLANCE_SPACING, CLOSEST_GLANCES = 0.9, 0.2  # seconds, at least: in a long file, and in the shortest
FEWEST_GLANCES = 24  # in a short file, whose lines are brief and whose frames cost little
LONGEST_GAP = 2.75  # times the spacing; where key frames are further apart, frames between them are decoded too
BURST_SECONDS, BURST_STEP = 0.32, 0.08  # a syllable or two, and the time between its frames
SPEECH_SPACING, PAUSE_SPACING, SILENCE_SPACING = 5.0, 20.0, 6.0  # seconds of the file for each burst
FEWEST_IN_SPEECH, FEWEST_IN_PAUSES = 8, 3  # so that a short file gives evidence too
LONGEST_WAIT = 0.5  # seconds that are worth decoding only to reach a frame
MOUTH_MARGIN = 0.15  # lips part before a phrase and close after it


@dataclass(frozen=True)
class Plan:
    glances: np.ndarray
    bursts: np.ndarray  # when each starts
    spacing: float  # the least seconds between glances
    plenty: bool  # there are more bursts than any file needs
    keys: np.ndarray
    speech: np.ndarray  # the starts and ends of the phrases, in order

    @property
    def burst_frames(self) -> int:
        """With plenty of bursts, each can be a frame shorter."""
        return round(BURST_SECONDS / BURST_STEP) + (not self.plenty)

    def is_cheap(self, time: Fraction) -> bool:
        """Tell whether a time is at a key frame, or just after one."""
        return bool(float(time) - self.keys[max(0, np.searchsorted(self.keys, float(time)) - 1)] <= LONGEST_WAIT)

    def in_speech(self, times: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.speech, times) % 2 == 1

    def runs(self, rate: Fraction) -> list[list[Fraction]]:
        """Give, in order, a time inside the frame of each glance, and times inside the frames of each burst."""
        counts = dict.fromkeys(self.glances.tolist(), 1) | dict.fromkeys(self.bursts.tolist(), self.burst_frames)
        step = max(1, round(BURST_STEP * rate)) / rate
        return [[Fraction(at) + 1 / rate / 4 + n * step for n in range(count)] for at, count in sorted(counts.items())]


def _glances(keys: np.ndarray, duration: float, spacing: float) -> np.ndarray:
    times = [float(keys[0])]
    for key in [*keys[1:].tolist(), duration]:
        gap = key - times[-1]
        if gap > LONGEST_GAP * spacing:
            times += np.linspace(times[-1], key, int(np.ceil(0.6 * gap / spacing)) + 1)[1:-1].tolist()
        if gap >= spacing and key < duration:
            times.append(key)
    return np.array(times)


def _starts(stretch: tuple[float, float], decoded: np.ndarray, longest_wait: float) -> list[float]:
    """List where bursts could start inside a stretch, given the frames that are cheap to reach."""
    first, last = stretch[0], stretch[1] - BURST_SECONDS
    if last < first:
        return []
    after, beyond = np.searchsorted(decoded, [first, last + 1e-6])
    if after == beyond:
        return [first] if after and first - decoded[after - 1] <= longest_wait else []
    starts: list[float] = []
    for time in decoded[after:beyond].tolist():
        if not starts or time - starts[-1] > BURST_SECONDS + BURST_STEP:
            starts.append(time)
    return starts


def _spread(choices: Sequence[Sequence[float]], count: int, phase: float) -> list[float]:
    """Choose at most `count` starts, from as many stretches as possible, since each may be another speaker's."""
    # Golden-ratio order covers the file evenly without falling into step with speakers who take turns.
    turns = sorted(
        (turn, (phase + index * 0.618034) % 1, index)
        for index, starts in enumerate(choices)
        for turn in range(len(starts))
    )
    shares = Counter(index for *_, index in turns[:count])
    return [
        choices[index][int((turn + 0.5) * len(choices[index]) / share)]
        for index, share in shares.items()
        for turn in range(share)
    ]


def plan(key_times: Sequence[float], duration: float, speech: Sequence[Span]) -> Plan:
    keys = np.array(key_times if len(key_times) else [0.0], float)
    spacing = float(np.clip(duration / FEWEST_GLANCES, CLOSEST_GLANCES, GLANCE_SPACING))
    glances = _glances(keys, duration, spacing)
    phrases: list[tuple[float, float]] = []
    for span in sorted(speech):
        start, end = max(span.start / SECOND, phrases[-1][1] if phrases else 0), min(span.end / SECOND, duration)
        if start < end:
            phrases.append((start, end))
    edges = [-MOUTH_MARGIN, *(edge for phrase in phrases for edge in phrase), duration + MOUTH_MARGIN - BURST_STEP]
    pauses = [(start + MOUTH_MARGIN, end - MOUTH_MARGIN) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def bursts(stretches: Sequence[tuple[float, float]], count: int, fewest: int) -> list[float]:
        starts = _spread([_starts(stretch, cheap, LONGEST_WAIT) for stretch in stretches], max(count, fewest), phase)
        if len(starts) < fewest:  # worth decoding whatever it takes
            anywhere = np.arange(0, duration, BURST_STEP)
            starts = _spread([_starts(stretch, anywhere, BURST_STEP) for stretch in stretches], fewest, phase)
        return starts

    phase = duration % 1  # differs from take to take, so that a line passed over in one is watched in the next
    cheap = np.union1d(keys, glances)
    starts = bursts(phrases, int(duration / SPEECH_SPACING), FEWEST_IN_SPEECH)
    starts += bursts(pauses, int(duration / (PAUSE_SPACING if phrases else SILENCE_SPACING)), FEWEST_IN_PAUSES)
    plenty = len(starts) > FEWEST_IN_SPEECH + FEWEST_IN_PAUSES + 1
    return Plan(glances, np.sort(starts), spacing, plenty, keys, np.ravel(phrases))
