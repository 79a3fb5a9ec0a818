"""Who draws the eye. Without a learned model, movement and changes of expression stand in for one."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from linecut.faces.identity import PersonTrack
from linecut.faces.tracks import YAW
from linecut.wide.chunks import LONGEST_GLANCE, MAP_SIZE, Maps
from linecut.wide.recording import Camera, Recording, recording_seconds

BODY = (1.5, 1.2, 4.0)  # face heights from the face's centre: to each side, up and down
HEAD = (1.0, 1.2, 1.5)
ACTION = 12.0  # the mean of a motion map over a body that gestures
STRIDE = 0.08  # face heights in a step
SALIENT = 50.0  # the mean of a model's map over a head that is looked at
REACTION = 0.035  # face heights by which a smile or raised brows change a face
SMOOTHING = 3  # steps


def nearest_samples(
    recording: Recording, camera: Camera, chunks: Mapping[str, Sequence[tuple[np.ndarray, np.ndarray]]]
) -> np.ndarray:
    """Give each step the nearest of the values sampled from the camera's files; zero where it did not roll."""
    steps = recording.times
    first = next(iter(chunks.values()))[0][1]
    found = np.zeros((len(steps), *first.shape[1:]), first.dtype)
    for reel in camera.reels:
        own = slice(*np.searchsorted(steps, np.array([reel.start, reel.end]) / float(recording.rate)))
        for times, values in chunks[reel.source.media.fingerprint]:
            if len(times):
                times = recording_seconds(reel.source, times)
                around = times[0] - 0.6 * LONGEST_GLANCE, times[-1] + 0.6 * LONGEST_GLANCE
                reach = slice(*np.searchsorted(steps, around).clip(own.start, own.stop))
                found[reach] = values[np.searchsorted((times[1:] + times[:-1]) / 2, steps[reach])]
    return found


def on_steps(recording: Recording, camera: Camera, maps: Mapping[str, Sequence[Maps]]) -> np.ndarray:
    return nearest_samples(
        recording, camera, {id: [(each.times, each.values) for each in own] for id, own in maps.items()}
    )


def activity(maps: np.ndarray, places: np.ndarray, aspect: float) -> np.ndarray:
    """Measure how much someone's body moves at each step; 1 is a clear gesture."""
    strides = np.linalg.norm(np.diff(places[:, :2], axis=0, prepend=places[:1, :2]), axis=1) / places[:, 2]
    # Dark clothes on a dark stage change few pixels, so the head's own travel counts too.
    travel = uniform_filter1d(np.nan_to_num(strides), SMOOTHING) / STRIDE
    return np.maximum(_mean_over(maps, places, aspect, BODY) / ACTION, travel)


def attention(maps: np.ndarray, places: np.ndarray, aspect: float) -> np.ndarray:
    return _mean_over(maps, places, aspect, HEAD) / SALIENT


def reaction(person: PersonTrack, times: np.ndarray) -> np.ndarray:
    """Measure how far a face is from its usual expression; 1 is a smile or a start. Blinks do not count."""
    sampled, faces = person.column("times"), person.column("expressions")[:, [0, 1, 3, 5]].astype(float)
    known = np.isfinite(faces).all(axis=1) & (np.abs(person.column("poses")[:, YAW]) < 40)
    if not known.any():
        return np.zeros(len(times))
    sampled, change = sampled[known], np.abs(faces[known] - np.median(faces[known], axis=0)).max(axis=1)
    last = (np.searchsorted(sampled, times) - 1).clip(0)
    lately = (times - sampled[last] < 0.5) | (np.diff(sampled, append=np.inf)[last] <= LONGEST_GLANCE)
    return uniform_filter1d(np.interp(times, sampled, change) * lately, SMOOTHING) / max(
        REACTION, 2.5 * np.median(change)
    )


def _mean_over(maps: np.ndarray, places: np.ndarray, aspect: float, box: tuple[float, float, float]) -> np.ndarray:
    x, y, height = (column[:, None] for column in np.nan_to_num(places[:, :3]).T)

    def cover(low: np.ndarray, high: np.ndarray, cells: int) -> np.ndarray:
        edges = np.arange(cells)
        return (np.minimum(high * cells, edges + 1) - np.maximum(low * cells, edges)).clip(0).astype(np.float32)

    across = cover((x - box[0] * height) / aspect, (x + box[0] * height) / aspect, MAP_SIZE[0])
    down = cover(y - box[1] * height, y + box[2] * height, MAP_SIZE[1])
    sums = np.einsum("trc,tr,tc->t", maps, down, across)
    return uniform_filter1d(sums / (across.sum(axis=1) * down.sum(axis=1) + 1e-6), SMOOTHING)
