"""The model work on one piece of a camera file: faces, lips, motion and light."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, groupby, islice
from math import ceil

import cv2
import numpy as np

from linecut.footage import Media
from linecut.labels.picture.finding import Window, tiles, whole
from linecut.labels.picture.heads import Head
from linecut.labels.picture.images import grey, scaled
from linecut.media.frames import Frame, FrameReader
from linecut.wide.observed import MAP_SIZE, Maps, Watched
from linecut.wide.tracking import Tracker

LOOKS_A_SECOND = 8  # enough to see lips move with the voice
FACE_PIXELS = 80  # frames are converted only as large as their smallest face needs
# The side of a sweep's tiles in frame heights, the lines that it needs, and the seconds in which it covers the frame.
SWEEPS = ((0.62, 0, 1.5), (0.28, 700, 8.0), (0.14, 2000, 40.0))
GRAIN = 5  # grey levels by which a pixel may change without anything having moved
ENTRANCE = 30  # in a motion map
_MOTION_SIZE = (MAP_SIZE[0] * 8, MAP_SIZE[1] * 8)


class _Search:
    """Looks for new faces a few tiles at a time, starting with the whole frame at once."""

    def __init__(self, aspect: float, lines: int, start: float) -> None:
        self._start = start
        self._sweeps = [([whole(aspect)], 1.0)]
        self._sweeps += [(tiles(aspect, side), seconds) for side, fewest, seconds in SWEEPS if lines >= fewest]
        self._upcoming = [cycle(windows) for windows, _ in self._sweeps]
        self._done = [0] * len(self._sweeps)

    def due(self, time: float) -> list[Window]:
        due: list[Window] = []
        for index, (windows, seconds) in enumerate(self._sweeps):
            wanted = int(len(windows) * (1 + (time - self._start) / seconds))
            due += islice(self._upcoming[index], max(0, wanted - self._done[index]))
            self._done[index] = max(wanted, self._done[index])
        return due


def sampled(media: Media, start: Fraction, end: Fraction, per_second: float) -> Iterator[Frame]:
    """Frames at an even step, about as often as asked."""
    assert media.picture
    step = (int(0.9 * media.picture.rate / per_second) + 1) / media.picture.rate
    times = [start + step * count for count in range(ceil((end - start) / step))]
    with FrameReader(media, draft=True) as reader:
        reader.only(times)
        for _, repeats in groupby(map(reader.frame_at, times), lambda frame: frame.time):
            yield next(repeats)


def watch(media: Media, start: Fraction, end: Fraction) -> Watched:
    cv2.setNumThreads(1)
    assert media.picture
    width, lines = media.picture.display_size
    tracker, search = Tracker(width / lines), _Search(width / lines, lines, float(start))
    times, maps, brightness, before = [], [], [], None
    stirring: list[Window] = []
    for count, frame in enumerate(sampled(media, start, end, LOOKS_A_SECOND)):
        time = float(frame.time)
        windows = [*stirring, *search.due(time)]
        smallest = min((head.height for head in tracker.heads), default=1)
        needed = max([FACE_PIXELS / smallest, *(140 / side for *_, side in windows)])
        # Scaling while converting is slower than converting alone, unless it saves most of the pixels.
        image = frame.rgb(lines // 2 if needed <= lines // 2 else None)
        tracker.see(time, image, windows)
        stirring = []
        if count % 2 == 0:
            small = cv2.resize(grey(scaled(image, 2 * _MOTION_SIZE[1])), _MOTION_SIZE, interpolation=cv2.INTER_AREA)
            if before is not None:
                times.append(time)
                maps.append(_motion(before, small))
                stirring = _unexplained(maps[-1], tracker.heads, width / lines)
                brightness.append(np.percentile(small[::2, ::2], 98))
            before = small
    motion = Maps(np.array(times), np.array(maps, np.uint8).reshape(-1, *MAP_SIZE[::-1]))
    return Watched(tracker.tracklets(), motion, np.array(brightness, np.float32))


def _unexplained(motion: np.ndarray, heads: list[Head], aspect: float) -> list[Window]:
    """Where the head would be of someone who is moving but not yet followed: an entrance is seen at once."""
    y, x = (np.indices(motion.shape) + 0.5) / np.reshape((MAP_SIZE[1], MAP_SIZE[0] / aspect), (2, 1, 1))
    moving = motion > ENTRANCE
    for head in heads:
        moving &= (np.abs(x - head.x) > 2.5 * head.height) | (y < head.y - 2 * head.height)
    if moving.sum() < 3:
        return []
    top = y[moving].min()
    height = float(np.median([head.height for head in heads])) if heads else 0.05
    return [(float(np.median(x[moving & (y < top + 2 * height)])), top + 1.5 * height, 7 * height)]


def _motion(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Four times the grey levels of change in each cell. A change of the light on everything is not motion."""
    relit = before.astype(np.float32) * ((after.mean() + 1) / (before.mean() + 1))
    change = np.maximum(np.abs(after - relit) - GRAIN, 0)
    return np.minimum(4 * cv2.resize(change, MAP_SIZE, interpolation=cv2.INTER_AREA), 255).round()
