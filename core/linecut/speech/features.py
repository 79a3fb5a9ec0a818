"""Measures a take's sound frame by frame."""

from dataclasses import replace

import numpy as np
import parselmouth
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.vad import get_vad_model
from scipy.fft import dct, rfft
from scipy.signal import sosfilt

from linecut.speech.noise_floor import Background, decibels, restless_background, restless_pauses, steady_background
from linecut.speech.transcript import FRAME_RATE, Signal
from linecut.timecode import SECOND

RATE = 16_000
HOP = RATE // FRAME_RATE
_WINDOW = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
_FFT = 512
_BANDS = FeatureExtractor.get_mel_filters(RATE, _FFT, 40)[1:-1].astype(np.float32)  # rumble and hiss left out
_BANDS /= np.maximum(_BANDS.sum(axis=0), _BANDS.max(axis=1, keepdims=True))
_BELOW_1_KHZ = _BANDS.argmax(axis=1) < 1000 * _FFT / RATE
_DETECTOR_HOP = 512

# ITU-R BS.1770, tables 1 and 2, at 48 kHz.
_K_WEIGHTING = np.array(
    [
        [1.53512485958697, -2.69169618940638, 1.19839281085285, 1, -1.69065929318241, 0.73248077421585],
        [1, -2, 1, 1, -1.99004745483398, 0.99007225036621],
    ]
)


def _by_frame(sound: np.ndarray) -> np.ndarray:
    return sound.reshape(len(sound), -1, SECOND // FRAME_RATE)


def weighted_power(channels: np.ndarray) -> np.ndarray:
    """Measure each frame's K-weighted power in dB, from (channels, samples) at 48 kHz.

    A mono microphone counts as feeding both speakers.
    """
    return decibels((_by_frame(sosfilt(_K_WEIGHTING, channels)) ** 2).mean(axis=(0, 2))) - 0.691


def clipped_frames(channels: np.ndarray) -> np.ndarray:
    """Mark the frames of 48 kHz sound whose peaks are flat, at full scale or at a lower ceiling."""
    size = np.abs(_by_frame(channels))
    ceiling = max(float(size.max(initial=0)), 0.05)
    return ((size > 0.8 * ceiling).mean(axis=2) > 0.15).any(axis=0)


def measure_signal(sound: np.ndarray, clipped: np.ndarray, powers: np.ndarray) -> Signal:
    """Measure level, pitch and timbre for each frame of mono sound at RATE, a whole number of frames long.

    The background is taken for steady room tone.
    """
    bands = _band_powers(sound)
    return Signal(
        **_above(bands, steady_background(bands)),
        pitch=_pitch(sound, len(bands)),
        timbre=dct(decibels(bands), norm="ortho")[:, 1:17].astype(np.float16),
        clipped=clipped,
        powers=powers,
    )


def with_restless_background(signal: Signal, sound: np.ndarray, voice: np.ndarray) -> Signal | None:
    """Measure again if the background comes and goes in the pauses that `voice` leaves. Give None if it does not."""
    bands = _band_powers(sound)
    if restless_pauses(bands, signal.contrast, voice) is None:
        return None
    # The pauses are best found at the recording's own balance, since raising faint speech raises a crowd too.
    loud = np.percentile(decibels(bands.sum(axis=1)), 95).clip(-90)
    pauses = restless_pauses(bands, signal.contrast, voice_probability(sound * 10 ** ((-24 - loud) / 20)))
    return None if pauses is None else replace(signal, **_above(bands, restless_background(bands, pauses)))


def _band_powers(sound: np.ndarray) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(sound, HOP // 2), len(_WINDOW))[::HOP]
    scale = 2 / (_FFT * (_WINDOW**2).sum())
    blocks = np.array_split(windows, len(windows) // 1000 + 1)
    return np.concatenate([np.abs(rfft(block * _WINDOW, _FFT)) ** 2 @ _BANDS.T * scale for block in blocks])


def _above(bands: np.ndarray, background: Background) -> dict[str, np.ndarray]:
    """Give the measurements of a Signal that depend on the background."""
    speech = np.maximum(bands - background.power, 0.1 * background.power)
    low, high = speech[:, _BELOW_1_KHZ].sum(axis=1), speech[:, ~_BELOW_1_KHZ].sum(axis=1)
    level = decibels((bands - background.power).sum(axis=1))
    return {"level": level, "contrast": background.contrast, "brightness": decibels(high) - decibels(low)}


def voice_probability(sound: np.ndarray) -> np.ndarray:
    """Give the probability of speech in each frame, by Silero's voice activity detector."""
    chances = get_vad_model()(np.pad(sound, (0, -len(sound) % _DETECTOR_HOP)).astype(np.float32)).ravel()
    return chances[(np.arange(len(sound) // HOP) * HOP + HOP // 2) // _DETECTOR_HOP]


def _pitch(sound: np.ndarray, frames: int) -> np.ndarray:
    pitch = np.full(frames, np.nan, np.float32)
    if frames > 10:
        track = parselmouth.Sound(sound, RATE).to_pitch_ac(
            2 / FRAME_RATE, 65, silence_threshold=0.01, pitch_ceiling=550
        )
        hertz = track.selected_array["frequency"]
        nearest = np.round(((np.arange(frames) + 0.5) / FRAME_RATE - track.x1) / track.dx).astype(int)
        hertz = hertz[nearest.clip(0, len(hertz) - 1)]
        pitch[hertz > 0] = 12 * np.log2(hertz[hertz > 0] / 100)
    return pitch
