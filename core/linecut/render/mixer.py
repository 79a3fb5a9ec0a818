"""An Edit's sound as stereo samples, a few seconds at a time."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from linecut.edit import Edit, SoundEvent
from linecut.media.sound import read_sound
from linecut.timecode import SECOND, seconds_to_samples

BLOCK = 8 * SECOND
SPLICE = SECOND // 100  # the crossfade at an edge that has no fade: too short to hear, long enough not to click
CEILING = 10 ** (-2 / 20)  # AAC overshoots
FASTEST_HEARD = 20  # times normal speed; faster sound is left silent
LIMITER_REACH = SECOND // 40

Read = Callable[..., np.ndarray]  # called as `read_sound` is


def mix(edit: Edit, read: Read = read_sound) -> Iterator[np.ndarray]:
    """Yield float32 (2, samples) blocks that add up to the Edit's length. Mono is centred."""
    total = seconds_to_samples(edit.length / edit.format.rate)
    for start in range(0, total, BLOCK):
        yield mix_block(edit, start, min(BLOCK, total - start), read)


def mix_block(edit: Edit, start: int, samples: int, read: Read = read_sound) -> np.ndarray:
    """Mix float32 (2, samples) from any sample of the timeline on. Blocks of any size join without a seam."""
    total, margin = seconds_to_samples(edit.length / edit.format.rate), 2 * LIMITER_REACH
    block = np.zeros((2, samples + 2 * margin), np.float32)
    first, last = (int(at * edit.format.rate / SECOND) for at in (start - SECOND, start + samples + SECOND))
    for event in edit.sound:
        if event.enabled and event.record_out >= first and event.record_in <= last:
            _add(block, start - margin, event, edit, total, read)
    return np.ascontiguousarray(_limited(block)[:, margin:-margin])


def _add(block: np.ndarray, block_start: int, event: SoundEvent, edit: Edit, total: int, read: Read) -> None:
    rate = edit.format.rate
    start, end = (seconds_to_samples(frame / rate) for frame in (event.record_in, event.record_out))
    if end + SPLICE <= block_start or start - SPLICE >= block_start + block.shape[1]:
        return
    # A splice straddles the edge where the file has sound beyond it, so that pieces which join add up to one.
    before = seconds_to_samples(event.source_in)
    after = seconds_to_samples(event.media.duration) - before - (end - start)
    if event.speed != 1:  # what it reads beyond its file is silence
        before = after = SPLICE
    first = start - (0 if event.fade_in else min(SPLICE // 2, before, start))
    last = end + (0 if event.fade_out else min(SPLICE // 2, after, total - end))
    left, right = max(first, block_start), min(last, block_start + block.shape[1])
    if left >= right:
        return
    # Reads start whole seconds apart, where every sample rate has a sample, so that blocks join when resampled.
    seconds, skip = divmod(left - start, SECOND)
    samples = skip + right - left
    if event.speed == 1:
        sound = read(event.media, event.channels, rate=SECOND, start=event.source_in + seconds, samples=samples)
    else:
        sound, skip = _retimed(event, left - start, right - start, read), 0
    at = np.arange(left, right) + 0.5
    gain = _ramp(at - first, seconds_to_samples(event.fade_in / rate))
    gain *= _ramp(last - at, seconds_to_samples(event.fade_out / rate))
    block[:, left - block_start : right - block_start] += sound[:, skip:] * gain * 10 ** (event.gain_db / 20)


def _retimed(event: SoundEvent, first: int, last: int, read: Read) -> np.ndarray:
    """Play an event from its sample `first` to `last` at its speed, with the pitch that follows, as tape would."""
    if not 0 < abs(event.speed) <= FASTEST_HEARD:
        return np.zeros((len(event.channels), last - first), np.float32)
    places = float(event.source_in * SECOND) + float(event.speed) * np.arange(first, last)
    seconds = max(int(places.min() // SECOND), 0)
    samples = max(int(places.max()) + 2 - seconds * SECOND, 1)
    sound = read(event.media, event.channels, rate=SECOND, start=Fraction(seconds), samples=samples)
    return np.array([np.interp(places - seconds * SECOND, np.arange(samples), channel, 0, 0) for channel in sound])


def _ramp(distance: np.ndarray, fade: int) -> np.ndarray:
    """Return the gain at each distance from an edge: equal power for a fade, equal gain for a splice."""
    quarter_sine = np.sin(np.pi / 2 * np.minimum(distance / (fade or SPLICE), 1))
    return quarter_sine if fade else quarter_sine**2


def _limited(block: np.ndarray) -> np.ndarray:
    """Apply a look-ahead limiter, whose smoothed gain never exceeds the one that a peak needs."""
    peaks = np.abs(block).max(axis=0)
    if peaks.max() <= CEILING:
        return block
    from scipy.ndimage import minimum_filter1d, uniform_filter1d  # slow to load, and seldom needed

    needed = CEILING / np.maximum(peaks, CEILING)
    window = 2 * LIMITER_REACH + 1
    return block * uniform_filter1d(minimum_filter1d(needed, window), window)
