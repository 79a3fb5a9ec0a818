"""How each reading sounds, beside the same character's other readings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linecut.align.matches import Match
from linecut.scene import Delivery, Sentiment
from linecut.speech.transcript import FRAME_RATE, Signal
from linecut.util.arrays import median_of

_BLOCK = 4 * FRAME_RATE // 10  # ITU-R BS.1770
_DIGITAL_SILENCE = -110  # dB
_PLAIN_TEXT = 0.3  # the intensity of words that cannot be read


@dataclass(frozen=True)
class SpokenLine:
    """A performance with the sound that it is in."""

    speaker: str
    take: str
    match: Match
    signal: Signal
    microphone: int  # the column of `signal.powers`
    tone: float  # LUFS, on the first microphone


def loudness(powers: np.ndarray) -> float:
    """Integrate frame powers in dB to LUFS, with the standard's relative gate, so that pauses do not count."""
    block = min(_BLOCK, len(powers))
    blocks = np.convolve(10 ** (powers.astype(float) / 10), np.ones(block) / block, "valid")
    return float(10 * np.log10(blocks[blocks >= blocks.mean() / 10].mean()))


def noise_floors(signal: Signal) -> np.ndarray:
    """Measure each microphone's own background in dB. Digital silence, as before its recorder rolled, is none."""
    live = (powers[powers > _DIGITAL_SILENCE] for powers in signal.powers.T)
    return np.array([np.percentile(each, 10) if len(each) else _DIGITAL_SILENCE for each in live])


def label_deliveries(performances: Sequence[SpokenLine]) -> list[Delivery]:
    features = np.array([_voice_features(each) for each in performances]).reshape(-1, 3)
    groups = defaultdict(list)
    for index, each in enumerate(performances):
        groups[each.speaker, ""].append(index)
        groups[each.speaker, each.take].append(index)
    usual = {key: np.array([_usual(column) for column in features[own].T]) for key, own in groups.items()}

    signals = {each.take: each.signal for each in performances if each.microphone}
    floors_by_take = {take: noise_floors(signal) for take, signal in signals.items()}

    deliveries = []
    for each, own in zip(performances, features, strict=True):
        # The microphone's distance changes level and tone from take to take, so those are judged within the take.
        within = each.take if len(groups[each.speaker, each.take]) >= 3 else ""
        pitch = float(np.nan_to_num(own[0] - usual[each.speaker, ""][0]))
        brighter, louder = np.nan_to_num(own[1:] - usual[each.speaker, within][1:])
        start, end = each.match.frames
        floors = floors_by_take[each.take] if each.microphone else [0]
        tone = each.tone + floors[each.microphone] - floors[0]
        deliveries.append(
            Delivery(
                volume=float(np.sqrt(np.mean(10 ** (each.signal.level[start:end] / 10)))),
                loudness=float(own[2]),
                clarity=float(own[2] - tone),
                pitch=pitch,
                energy=_sigmoid(0.15 * min(max(pitch, -8), 8) + 0.05 * brighter + 0.08 * louder),
                rate=len(each.match.words) * FRAME_RATE / (end - start),
                faithfulness=each.match.faithfulness,
                clipping=min(1.0, 4 * float(each.signal.clipped[start:end].mean())),
            )
        )
    return deliveries


def intensity_of(sentiment: Sentiment | None, energy: float, livelier: float) -> float:
    """Combine the words' intensity with vocal effort, and with how much `livelier` the face is than usual."""
    text = min(max(sentiment.intensity if sentiment else _PLAIN_TEXT, 0.15), 0.95)
    return _sigmoid(np.log(text / (1 - text)) + 5 * (energy - 0.5) + 0.8 * livelier)


def _voice_features(spoken: SpokenLine) -> tuple[float, float, float]:
    """Measure pitch, brightness and loudness. The first two are NaN for a whisper."""
    frames, signal = slice(*spoken.match.frames), spoken.signal
    level = loudness(signal.powers[frames, spoken.microphone])
    voiced = ~np.isnan(signal.pitch[frames])
    if not voiced.any():
        return np.nan, np.nan, level
    return float(median_of(signal.pitch[frames][voiced])), float(median_of(signal.brightness[frames][voiced])), level


def _usual(values: np.ndarray) -> float:
    known = values[np.isfinite(values)]
    return float(median_of(known)) if len(known) else np.nan


def _sigmoid(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))
