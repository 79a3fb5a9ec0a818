"""Says how likely two stretches of speech are to be in one voice, from their mean pitch and timbre.

This is the two-covariance model of speaker verification (Brümmer and de Villiers, 2010), with independent features and
heavy tails. How much one voice varies from line to line is learnt from the scene.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from linecut.speech.transcript import Frames, Signal
from linecut.util.arrays import median_of

RAISED = 2.5
"""Semitones, from which a voice may be shouting."""

_USUAL_BRIGHTER = 4  # dB; in acted anger and fear, each one more makes a voice seem about a log odd less its own
_LEAST_FRAMES = 20
_LEAST_VOICED = 0.25  # of the audible frames; what pitch a whisper seems to have is by chance
_AUDIBLE = 6  # dB above the room
_FEATURES = 17  # pitch, then the cepstrum
_CLEAN = 25  # dB above the room, from which noise no longer colours a voice


def _spreads(pitch: float, tilt: float, detail: float) -> np.ndarray:
    """Give variances for the pitch, the three coefficients that a microphone's place changes most, and the others."""
    return np.r_[pitch, [tilt] * 3, [detail] * (_FEATURES - 4)] ** 2


# Pitch is in semitones. Timbre is in standard deviations of the frames within a line.
_BETWEEN_PEOPLE = _spreads(4.5, 0.3, 0.28)
_BETWEEN_LINES = _spreads(3.0, 0.38, 0.38)  # of _USUAL_FRAMES each, on real drama
_BETWEEN_TAKES = _spreads(1.0, 0.2, 0.1)
_BY_NOISE = _spreads(0, 0.03, 0.015)  # for each dB by which one is nearer to the noise
_BY_EFFORT = _spreads(6.0, 0.6, 0.15)  # as between a shout and talk
_BY_THE_WORDS = np.r_[0, [0.6] * (_FEATURES - 1)]  # the share of the variance between lines; the rest is delivery
_PRIOR_FRAMES = 150
_EFFORT_CHANCE = 0.1
_USUAL_FRAMES = 110
_PRIOR_PAIRS = 3  # the weight of real drama, against the scene's own pairs of lines
_TAILS = 8  # degrees of freedom


@dataclass(frozen=True)
class VoicePrint:
    """The voiced frames of some speech, summed up."""

    mean: np.ndarray
    covariance: np.ndarray
    frames: int
    contrast: float  # dB above the room
    brightness: float  # as in Signal
    takes: int = 1

    @property
    def pitch(self) -> float:
        return float(self.mean[0])


def voice_print(signal: Signal, span: Frames) -> VoicePrint | None:
    """Sum up a span's voice, if enough of it is voiced."""
    voiced = span[0] + np.flatnonzero(~np.isnan(signal.pitch[slice(*span)]))
    if len(voiced) < max(_LEAST_FRAMES, _LEAST_VOICED * np.count_nonzero(signal.contrast[slice(*span)] > _AUDIBLE)):
        return None
    frames = np.column_stack([signal.pitch[voiced], signal.timbre[voiced]]).astype(float)
    mean = frames.mean(axis=0)
    spread = frames - mean
    mean[0] = median_of(frames[:, 0])
    contrast = min(float(median_of(signal.contrast[voiced])), _CLEAN)
    covariance = spread.T @ spread / (len(frames) - 1)
    return VoicePrint(mean, covariance, len(frames), contrast, float(median_of(signal.brightness[voiced])))


def pooled(prints: Sequence[VoicePrint], takes: int = 1) -> VoicePrint:
    """Join the prints of one voice, which come from that many takes."""
    frames = sum(each.frames for each in prints)
    shares, means = np.array([each.frames / frames for each in prints]), np.array([each.mean for each in prints])
    mean = shares @ means
    contrast, brightness = shares @ [(each.contrast, each.brightness) for each in prints]
    within = np.einsum("p,pij->ij", shares, [each.covariance for each in prints])
    return VoicePrint(mean, within + (means - mean).T * shares @ (means - mean), frames, contrast, brightness, takes)


def pooled_without(voice: VoicePrint, part: VoicePrint) -> VoicePrint | None:
    """Take one print out of a pooled one, without pooling the others again. None if it was the only one."""
    if not (frames := voice.frames - part.frames):
        return None
    share, gap = part.frames / frames, voice.mean - part.mean
    return VoicePrint(
        voice.mean + share * gap,
        voice.covariance + share * (voice.covariance - part.covariance - (1 + share) * np.outer(gap, gap)),
        frames,
        voice.contrast + share * (voice.contrast - part.contrast),
        voice.brightness + share * (voice.brightness - part.brightness),
        voice.takes,
    )


def by_effort(a: VoicePrint, b: VoicePrint) -> float:
    """Give the log odds of two voices that effort may explain: a shout is both higher and brighter than talk."""
    low, high = sorted((a, b), key=lambda each: each.pitch)
    return max(0.0, high.brightness - low.brightness - _USUAL_BRIGHTER) if high.pitch - low.pitch > RAISED else 0.0


class VoiceComparer:
    def __init__(self, groups: Iterable[Sequence[VoicePrint]]) -> None:
        """Each of the `groups` has the prints of one character's lines in one take. There must be a print."""
        groups = list(groups)
        prints = [each for group in groups for each in group]
        usual = np.average([each.covariance for each in prints], axis=0, weights=[each.frames for each in prints])
        self._usual = usual + np.eye(_FEATURES)
        self._scale = np.r_[1, np.sqrt(np.diag(self._usual)[1:])]
        gaps = np.array(
            [
                ((a.mean - b.mean) / self._scale) ** 2 / (_BETWEEN_LINES * (_brevity(a) + _brevity(b)))
                for group in groups
                for a, b in pairwise(group)
            ]
        ).reshape(-1, _FEATURES)
        # The few pairs of lines that are not in one voice must not count for much.
        pitch, timbre = (
            (part.clip(max=most).sum() + _PRIOR_PAIRS) / (len(gaps) + _PRIOR_PAIRS)
            for part, most in ((gaps[:, 0], 4), (gaps[:, 1:].mean(axis=1), 2))
        )
        self._between_lines = _BETWEEN_LINES * np.r_[pitch, [timbre] * (_FEATURES - 1)]

    def fit(self, heard: VoicePrint, voice: VoicePrint) -> float:
        """Give the log likelihood of what is heard under a Gaussian of the voice's frames, to choose among voices."""
        weight = voice.frames / (voice.frames + _PRIOR_FRAMES)
        covariance = weight * voice.covariance + (1 - weight) * self._usual
        spread = heard.covariance + np.outer(heard.mean - voice.mean, heard.mean - voice.mean)
        per_frame = -(np.linalg.slogdet(covariance)[1] + np.trace(np.linalg.solve(covariance, spread))) / 2
        return float(per_frame * np.sqrt(min(heard.frames, 2 * _USUAL_FRAMES) / _USUAL_FRAMES))

    def misfit(self, heard: VoicePrint, voice: VoicePrint) -> float:
        """Measure how much worse a print fits a voice than itself. It tells most where both say the same words."""
        return self.fit(heard, heard) - self.fit(heard, voice)

    def same(self, a: VoicePrint, b: VoicePrint, *, same_words: bool = False) -> float:
        """Give the log odds that two prints are of one person, against their being of any two."""
        gap = ((a.mean - b.mean) / self._scale) ** 2
        within = self._between_lines * (_brevity(a) + _brevity(b)) * (1 - _BY_THE_WORDS * same_words)
        within += _BETWEEN_TAKES * (1 / a.takes + 1 / b.takes) + _BY_NOISE * (a.contrast - b.contrast) ** 2

        def likelihood(variance: np.ndarray) -> float:
            return -float((np.log(variance) + (_TAILS + 1) * np.log1p(gap / variance / _TAILS)).sum()) / 2

        one = np.logaddexp(
            np.log(1 - _EFFORT_CHANCE) + likelihood(within), np.log(_EFFORT_CHANCE) + likelihood(within + _BY_EFFORT)
        )
        return float(one) - likelihood(within + 2 * _BETWEEN_PEOPLE)


def _brevity(each: VoicePrint) -> float:
    """Scale a print's variance by its length. More of one voice helps less than it would if lines were independent."""
    return float((_USUAL_FRAMES / each.frames) ** 0.75)
