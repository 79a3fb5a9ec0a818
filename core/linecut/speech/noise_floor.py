"""Estimates the noise under the speech: steady room tone, or traffic, a crowd or music that comes and goes."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from linecut.speech.transcript import FRAME_RATE

FLOOR = 1e-15
_BLOCK = 10 * FRAME_RATE
_STEADY = 1.2  # dB by which the pauses of a steady room stand above its quietest moments


def decibels(power: np.ndarray) -> np.ndarray:
    return (10 * np.log10(np.maximum(power, FLOOR))).astype(np.float32)


class Background(NamedTuple):
    power: np.ndarray  # (frames, bands)
    contrast: np.ndarray  # the dB by which each frame stands out from it


def steady_background(bands: np.ndarray) -> Background:
    """Estimate the background as room tone."""
    tone = _room_tone(bands)
    return Background(tone, _contrast(bands, tone))


def restless_pauses(bands: np.ndarray, contrast: np.ndarray, voice: np.ndarray) -> np.ndarray | None:
    """Mark the frames without speech, if the background comes and goes in them. Give None if it does not.

    `contrast` is against the steady background, and `voice` is the chance that someone speaks in each frame.
    """
    level = decibels(bands.sum(axis=1))
    loud = level > np.percentile(level, 95) - 13  # the detector misses some speech, which must not pass for background
    pauses = ~maximum_filter1d(loud | (voice > 0.25), 9)
    return None if pauses.sum() < FRAME_RATE or np.percentile(contrast[pauses], 60) < _STEADY else pauses


def restless_background(bands: np.ndarray, pauses: np.ndarray) -> Background:
    """Follow the background from pause to pause, and count only what outdoes its own restlessness."""
    near = [
        uniform_filter1d(part, FRAME_RATE, axis=0) for part in (bands * pauses[:, None].astype(float), pauses * 1.0)
    ]
    known = np.flatnonzero(pauses)
    followed = [np.interp(np.arange(len(bands)), known, band[known] / near[1][known]) for band in near[0].T]
    tone = np.maximum(_room_tone(bands), np.transpose(followed))
    contrast = _contrast(bands, tone)
    return Background(tone, contrast - max(0, np.percentile(contrast[pauses], 90) - 0.8))


def _contrast(bands: np.ndarray, tone: np.ndarray) -> np.ndarray:
    return decibels(uniform_filter1d((bands / tone).mean(axis=1, dtype=np.float64), 3))


def _room_tone(bands: np.ndarray) -> np.ndarray:
    """Estimate each frame's noise spectrum from the quietest moments in the half minute around it."""
    energy = uniform_filter1d(decibels(bands).mean(axis=1), 9)
    live = bands.sum(axis=1) > 100 * FLOOR  # digital silence says nothing about the room
    tone = np.full_like(bands, FLOOR)
    for start in range(0, len(bands), _BLOCK):
        first = max(0, start - _BLOCK)
        near = first + np.flatnonzero(live[first : start + 2 * _BLOCK])
        if len(near):
            quiet = near[energy[near] <= np.percentile(energy[near], 3) + 1.5]
            tone[start : start + _BLOCK] += bands[quiet].mean(axis=0)
    return tone
