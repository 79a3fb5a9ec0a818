"""Films real faces on drawn bodies: three who walk, cross, turn away and leave, and three who talk."""

from dataclasses import dataclass
from functools import cache

import av
import cv2
import numpy as np

from linecut.media.probe import probe
from linecut.media.sound import read_sound
from media_files import write_video

RATE = 16
QUICK = {"preset": "ultrafast", "g": "16"}
FACE = 0.1  # of the frame's height
GRID_FACE, GRID_CENTRE = 105, (180, 168)  # about, in a GRID clip's pixels


@dataclass(frozen=True)
class Walker:
    clip: str
    shirt: tuple[int, int, int]
    marks: tuple[tuple[float, float], ...]  # seconds, and the share of the width at which they then stand
    y: float = 0.38
    turned: tuple[float, float] = (0, 0)  # when they have their back to the camera

    def x(self, time):
        times, places = np.array(self.marks).T
        leg = np.interp(time, times, np.arange(len(times)))
        return np.interp(np.floor(leg) + (1 - np.cos(np.pi * (leg % 1))) / 2, np.arange(len(times)), places)


CAST = (  # from the back of the stage to its front
    Walker("s31", (170, 60, 60), ((0, 0.5), (20, 0.5)), turned=(11, 14)),
    Walker("s26", (60, 130, 80), ((0, 0.82), (7, 0.82), (9.5, 1.12), (13, 1.12), (13.01, -0.12), (16, 0.2), (20, 0.2))),
    Walker("s1", (60, 80, 160), ((0, 0.2), (3, 0.2), (10, 0.76), (20, 0.76)), y=0.4),
)
SECONDS = 20


@cache
def _frames(folder, number=0):
    with av.open(str(sorted(folder.glob("*.mpg"))[number])) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


def _paste_head(canvas, picture, x, y, face):
    scale = face / GRID_FACE
    matte = cv2.ellipse(np.zeros(picture.shape[:2], np.float32), (180, 150), (72, 105), 0, 0, 360, 1, -1)
    matrix = np.array([[scale, 0, x - scale * GRID_CENTRE[0]], [0, scale, y - scale * GRID_CENTRE[1]]])
    left, top = (max(0, int(middle - 1.4 * face)) for middle in (x, y))
    part = canvas[top : top + int(3 * face), left : left + int(3 * face)]
    if part.size:
        matrix[:, 2] -= left, top
        head, matte = (cv2.warpAffine(each, matrix, part.shape[1::-1]) for each in (picture, matte))
        part[:] = cv2.blendLinear(head, part, matte, 1 - matte)


def film_walkers(shared, path, size=(960, 540), seconds=SECONDS):
    grid, face = shared / "footage/grid", FACE * size[1]
    room = np.full((*size[::-1], 3), (150, 142, 128), np.uint8)
    _paste_head(room, _frames(grid / "singles")[0], 0.36 * size[0], 0.13 * size[1], face)

    def draw(number, size):
        time, canvas = number / RATE, room.copy()
        for index, walker in enumerate(CAST):
            x = walker.x(time) * size[0] + 0.04 * face * np.sin(1.1 * time + index)
            y = walker.y * size[1] + 0.03 * face * np.sin(1.7 * time + index)
            _body(canvas, x, y, face, walker.shirt)
            frames = _frames(grid / walker.clip)
            picture = frames[abs(int(time * 10) % 40 - 20)]
            if walker.turned[0] <= time < walker.turned[1]:
                picture = np.full_like(picture, (70, 50, 35))
            _paste_head(canvas, picture, x, y, face)
        return canvas

    return write_video(path, seconds, rate=RATE, size=size, draw=draw, options=QUICK)


TALKERS, SEATS = ("s1", "s31", "s26"), (0.2, 0.5, 0.8)
TURNS = (0, 1, 2, 0, 2, 1, 0, 1, 2)  # three seconds each, with the sentence in the middle
COVERED = 6  # from this turn on, every mouth is hidden


@cache
def voices(shared):
    """A track for each talker."""
    tracks = np.zeros((3, len(TURNS), 3 * 48000), np.float32)
    for number, talker in enumerate(TURNS):
        clip = sorted((shared / "footage/grid" / TALKERS[talker]).glob("*.mpg"))[number // 3]
        sound = read_sound(probe(clip), [0], rate=48000, samples=3 * 48000)[0]
        tracks[talker, number] = 0.04 * sound / sound.std()
    return tracks.reshape(3, -1)


def film_talkers(shared, path, first=0, seconds=27, only=None):
    """`only` makes it a close-up of one of them."""
    grid, size = shared / "footage/grid", (640, 360)
    face, seats = (0.14 * size[1], dict(enumerate(SEATS))) if only is None else (0.35 * size[1], {only: 0.45})

    def draw(number, size):
        time, canvas = first + number / RATE, np.full((*size[::-1], 3), 140, np.uint8)
        turn = int(time // 3)
        for talker, seat in seats.items():
            x, y = seat * size[0] + 0.05 * face * np.sin(1.3 * time + talker), 0.4 * size[1]
            _body(canvas, x, y, face, CAST[talker].shirt)
            frames = _frames(grid / TALKERS[talker], turn // 3)
            _paste_head(canvas, frames[int(time % 3 * 25) if TURNS[turn] == talker else 2], x, y, face)
            if turn >= COVERED:
                canvas[int(y + 0.1 * face) : int(y + face), int(x - 0.6 * face) : int(x + 0.6 * face)] = 230
        return canvas

    sound = voices(shared).sum(axis=0)[first * 48000 : (first + seconds) * 48000]
    return write_video(path, seconds, rate=RATE, size=size, draw=draw, sound=sound, options=QUICK)


def _body(canvas, x, y, face, shirt):
    cv2.ellipse(canvas, (int(x), int(y + 3.6 * face)), (int(1.4 * face), int(3.1 * face)), 0, 0, 360, shirt, -1)
