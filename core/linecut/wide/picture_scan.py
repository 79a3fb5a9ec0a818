"""Scans one chunk of a camera file for faces, motion and brightness.

While everyone keeps their place, a glance at a key frame every second or two will do. Where someone comes, goes or
moves, the frames between two glances are followed too. So are those between distant key frames, which must be decoded.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, zip_longest
from math import ceil

import cv2
import numpy as np

from linecut.faces.detection import Sweep, is_new
from linecut.faces.heads import Head, are_in_place
from linecut.faces.images import grey, scaled
from linecut.faces.tracking import IN_PLACE, Tracker
from linecut.footage import Media
from linecut.media.frames import Frame, FrameReader
from linecut.models import Model
from linecut.wide.chunks import LONGEST_GLANCE, MAP_SIZE, SAMPLES_A_SECOND, Maps, PictureChunk
from linecut.wide.saliency import BODY

SHORTEST_GLANCE = 0.9  # seconds between glances, at least
SEARCH_INTERVAL, QUIET_SEARCH_INTERVAL = 0.95, 7.5  # seconds between searches of the whole frame; if nothing else stirs
SWEEPS = (Sweep(0.62, 0, every=2), Sweep(0.28, 700, every=8), Sweep(0.14, 2000, every=40))
CALM_SWAY, CALM_SHARE = 0.2, 0.02  # face heights, and of the picture: less motion than this allows fewer glances
GRAIN = 5  # grey levels by which a pixel may change without anything having moved
ENTRANCE = 30  # the value in a motion map above which someone may be coming in
ENTRANCE_REACH = 2.5  # face heights to each side of a known face, within which motion is theirs
MOTION_STEP = 0.25  # seconds over which a map shows change
MOTION_GROWTH = 0.5  # the power of the time between two frames by which their difference grows
_MOTION_SIZE = (MAP_SIZE[0] * 8, MAP_SIZE[1] * 8)


def sample_times(media: Media, start: Fraction, end: Fraction, per_second: float) -> list[Fraction]:
    """List times at an even step of whole frames, about `per_second` times a second."""
    assert media.picture
    step = (int(0.9 * media.picture.rate / per_second) + 1) / media.picture.rate
    return [start + step * count for count in range(ceil((end - start) / step))]


def sample_frames(media: Media, start: Fraction, end: Fraction, per_second: float) -> Iterator[Frame]:
    """Yield frames at an even step, about `per_second` times a second."""
    with FrameReader(media, draft=True) as reader:
        reader.only(times := sample_times(media, start, end, per_second))
        yield from frames_at(reader, times)


def frames_at(reader: FrameReader, times: Iterable[Fraction]) -> Iterator[Frame]:
    """Yield the frames at those times. One that is held over several comes once."""
    for _, repeats in groupby(map(reader.frame_at, times), lambda frame: frame.time):
        yield next(repeats)


class _Scanner:
    """The state of one pass through a chunk."""

    def __init__(self, media: Media, models: Collection[Model]) -> None:
        assert media.picture
        width, lines = media.picture.display_size
        self._aspect, self._tracker = width / lines, Tracker(lines, models, SWEEPS, seated=LONGEST_GLANCE)
        self.heads: list[Head] = []  # in the last frame
        self.calm = False  # nobody so much as gestured before the last glance
        self.time = self._searched = -np.inf
        self._entrances: list[Head] = []
        self._thumbnail: tuple[float, np.ndarray] | None = None
        self._maps: list[tuple[float, np.ndarray, float]] = []  # time, motion, brightness

    def glance(self, frame: Frame) -> list[Head] | None:
        """Take the frame if everyone is in their place. Otherwise take nothing, and give the heads in it."""
        if (time := float(frame.time)) <= self.time:  # a held or damaged picture
            return None
        image, heads = self._tracker.find(frame, search=False)
        small = _thumbnail(image)
        assert self._thumbnail
        motion = _motion(self._thumbnail[1], small)
        if time - self._searched >= QUIET_SEARCH_INTERVAL or _stirring(motion, heads, self._aspect, BODY[0]).any():
            self._searched = time
            image, heads = self._tracker.find(frame, search=True, near=_entrances(motion, heads, self._aspect))
        if not are_in_place(heads, self.heads, IN_PLACE):
            self._searched = -np.inf
            return heads
        calm = are_in_place(heads, self.heads, CALM_SWAY) and (motion > ENTRANCE).mean() < CALM_SHARE
        self._note(time, image, heads, small)
        self.calm = bool(calm)
        return None

    def follow(self, frames: Iterable[Frame], ahead: Sequence[Head] = ()) -> None:
        """Take frames that are close together. `ahead` are the heads at the glance that comes after them."""
        for frame in frames:
            if (time := float(frame.time)) <= self.time:
                continue
            if search := time - self._searched >= SEARCH_INTERVAL:
                self._searched = time
            awaited = [head for head in ahead if is_new(head, self.heads)]
            image, heads = self._tracker.find(frame, search=search, near=[*self._entrances, *awaited])
            due = not self._thumbnail or time - self._thumbnail[0] > 0.75 * MOTION_STEP
            self._note(time, image, heads, _thumbnail(image) if due else None)

    def result(self, keys: tuple[float, ...]) -> PictureChunk:
        times, maps, brightness = zip(*self._maps, strict=True) if self._maps else ((), (), ())
        motion = Maps(np.array(times), np.array(maps, np.uint8).reshape(-1, *MAP_SIZE[::-1]))
        return PictureChunk(self._tracker.tracks(), motion, np.array(brightness, np.float32), keys)

    def _note(self, time: float, image: np.ndarray, heads: list[Head], small: np.ndarray | None) -> None:
        self._tracker.update(time, image, heads, camera=np.zeros(2))
        self.time, self.heads, self.calm, self._entrances = time, heads, False, []
        if small is None:
            return
        if self._thumbnail:
            then, before = self._thumbnail
            motion = _motion(before, small) / max(1, (time - then) / MOTION_STEP) ** MOTION_GROWTH
            self._maps.append(((then + time + MOTION_STEP) / 2, motion.round(), np.percentile(small[::2, ::2], 98)))
            self._entrances = _entrances(motion, self._tracker.heads, self._aspect)
        self._thumbnail = time, small


def scan_chunk(media: Media, start: Fraction, end: Fraction, models: Collection[Model] = ()) -> PictureChunk:
    cv2.setNumThreads(1)
    assert media.picture
    scanner, moving = _Scanner(media, models), False
    with FrameReader(media, draft=True) as reader:
        stops = _stops(reader.key_times, start, end, media.duration - 1 / media.picture.rate)
        keys = reader.key_times[bisect_left(reader.key_times, start) : bisect_left(reader.key_times, end)]
        steps = sample_times(media, stops[0], stops[-1], SAMPLES_A_SECOND)
        reader.only(steps if stops[1:] and stops[1] - stops[0] > LONGEST_GLANCE else stops[:1])
        scanner.follow([reader.frame_at(stops[0])])
        for stop, following in zip_longest(stops[1:], stops[2:]):
            if following and scanner.calm and following - scanner.time <= LONGEST_GLANCE:
                continue
            heads, ahead = scanner.heads, None
            if not moving and stop - scanner.time <= LONGEST_GLANCE:
                reader.only([stop])
                if (ahead := scanner.glance(reader.frame_at(stop))) is None:
                    continue
            later = steps[bisect_right(steps, scanner.time) :]
            reader.only([*later, stops[-1]])
            own = later[: bisect_left(later, stop)]
            scanner.follow(frames_at(reader, own if following else [*own, stop]), ahead or ())
            moving = not are_in_place(scanner.heads, heads, IN_PLACE)
    return scanner.result(tuple(map(float, keys)))


def _stops(keys: Sequence[Fraction], start: Fraction, end: Fraction, last: Fraction) -> list[Fraction]:
    """List the times of a chunk's glances. It ends on the frame that starts the next, which joins their tracks."""

    def at_key(edge: Fraction) -> Fraction:
        following = keys[bisect_left(keys, edge) :][:1]
        return following[0] if edge and following and following[0] - edge <= LONGEST_GLANCE else min(edge, last)

    stops, end = [at_key(start)], at_key(end)
    for key in keys[bisect_left(keys, stops[0]) : bisect_left(keys, end)]:
        if key - stops[-1] >= SHORTEST_GLANCE:
            stops.append(key)
    return [*stops, end] if end > stops[-1] else stops


def _thumbnail(image: np.ndarray) -> np.ndarray:
    return cv2.resize(grey(scaled(image, 2 * _MOTION_SIZE[1])), _MOTION_SIZE, interpolation=cv2.INTER_AREA)


def _cells(aspect: float) -> np.ndarray:
    """Give the y and the x of each cell of a map, in frame heights."""
    return (np.indices(MAP_SIZE[::-1]) + 0.5) / np.reshape((MAP_SIZE[1], MAP_SIZE[0] / aspect), (2, 1, 1))


def _stirring(motion: np.ndarray, heads: Sequence[Head], aspect: float, reach: float) -> np.ndarray:
    """Mark the cells that move, above each known head or more than `reach` face heights to its side."""
    (y, x), moving = _cells(aspect), motion > ENTRANCE
    for head in heads:
        moving &= (np.abs(x - head.x) > reach * head.height) | (y < head.y - 2 * head.height)
    return moving & (moving.sum() >= 3)


def _entrances(motion: np.ndarray, heads: Sequence[Head], aspect: float) -> list[Head]:
    """Guess the head position of someone who moves but is not yet tracked, so an entrance is found at once."""
    (y, x), moving = _cells(aspect), _stirring(motion, heads, aspect, ENTRANCE_REACH)
    if not moving.any():
        return []
    top = y[moving].min()
    height = float(np.median([head.height for head in heads])) if heads else 0.05
    return [Head(float(np.median(x[moving & (y < top + 2 * height)])), top + 1.5 * height, height)]


def _motion(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Map motion as four times the change in each cell's grey level, ignoring a change of overall light."""
    relit = before.astype(np.float32) * ((after.mean() + 1) / (before.mean() + 1))
    change = np.maximum(np.abs(after - relit) - GRAIN, 0)
    return np.minimum(4 * cv2.resize(change, MAP_SIZE, interpolation=cv2.INTER_AREA), 255).round()
