"""What was seen in one camera file, whatever the script.

Times are seconds from the file's first frame. Positions are shares of the upright frame, from its top left.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

VERSION = 1

X, Y, HEIGHT = range(3)
"""The first columns of a pose. Yaw, tilt and roll follow, as in scene.Face."""


@dataclass(frozen=True)
class Track:
    """One face, followed through a file. Each array has a row for each sighting."""

    times: np.ndarray
    poses: np.ndarray
    lips: np.ndarray  # how far apart they are, in face heights; NaN where they could not be made out
    expressions: np.ndarray  # brows, eyes, lips and last the jaw, in face heights; NaN likewise
    softness: np.ndarray  # NaN but at glances
    appearance: Mapping[str, np.ndarray]  # see `likeness`
    alive: bool  # False for a portrait or a poster


@dataclass(frozen=True)
class Seen:
    """A glance is one frame searched for faces. A burst is a few frames close together, to measure motion."""

    fingerprint: str
    aspect: float  # width over height
    tracks: tuple[Track, ...]
    glances: np.ndarray  # their times
    shoulders: np.ndarray  # for each glance, whether someone faceless is in the foreground
    softness: np.ndarray  # for each glance, of the whole frame
    bursts: np.ndarray  # the times of the first and last frame of each
    shakes: np.ndarray  # for each burst


def joined(parts: Sequence[Seen]) -> Seen:
    """From the parts of one file, in order. A face has a track in each, and these are joined as between takes."""
    arrays = ("glances", "shoulders", "softness", "bursts", "shakes")
    return Seen(
        parts[0].fingerprint,
        parts[0].aspect,
        tuple(track for part in parts for track in part.tracks),
        **{name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays},
    )
