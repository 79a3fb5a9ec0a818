"""What the models yield for one chunk of a file. Places are in frame heights from the top left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linecut.faces.tracks import Track
from linecut.footage import Media
from linecut.speech.transcript import Transcript

PICTURE_VERSION, SOUND_VERSION, LIPS_VERSION = 3, 1, 1
MAP_SIZE = (48, 27)
SAMPLES_A_SECOND = 8  # enough to follow a walk, and to see lips move with the voice
LONGEST_GLANCE = 2.2  # seconds between two looks at people who keep their places


@dataclass(frozen=True)
class Maps:
    """Coarse maps of motion or saliency."""

    storage_key = "maps"

    times: np.ndarray
    values: np.ndarray  # uint8 (time, row, column)


@dataclass(frozen=True)
class PictureChunk:
    storage_key = "watched"

    tracks: tuple[Track, ...]
    motion: Maps
    brightness: np.ndarray  # of the brightest parts, at the times of `motion`
    keys: tuple[float, ...] = ()  # the times of its key frames


@dataclass(frozen=True)
class Stretch:
    """Some seconds of a camera file in which to watch lips."""

    start: float
    end: float
    poses: np.ndarray  # of each face, about


@dataclass(frozen=True)
class Lips:
    """What was seen in a stretch, as in a Track but with a column for each face."""

    times: np.ndarray
    lips: np.ndarray
    expressions: np.ndarray


@dataclass(frozen=True)
class LipChunk:
    storage_key = "lips"

    stretches: tuple[Lips, ...]


Watch = Callable[[Sequence[tuple[Media, Stretch]]], Sequence[Lips]]
"""Measures the lips in stretches. Those of one file come together, in order of time."""


@dataclass(frozen=True)
class SoundChunk:
    storage_key = "listened"

    start: float  # seconds from the start of its part of the recording
    heard: Transcript  # with a column of powers for each of the part's microphones


@dataclass(frozen=True)
class Chunks:
    """All the chunks of a recording."""

    sound: list[list[SoundChunk]]  # for each part
    picture: dict[str, list[PictureChunk]]  # for each camera file, by fingerprint
    saliency: dict[str, list[Maps]]  # likewise, from the user's saliency model
