"""The faces found in a camera file, whatever the script.

Times are seconds from the file's first frame. Places are in frame heights from the top left of the upright frame.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

VERSION = 1
SURE = 0.5  # a detection this good is a face even if the mesh cannot fit it, as in full profile
MOST_BODIES = 12

X, Y, HEIGHT, YAW, TILT, ROLL = range(6)
"""The columns of a pose, as in scene.Face."""

Looks = Mapping[str, np.ndarray]
"""Named descriptors of one face, which `similarity` compares. One that could not be measured is left out."""

COLUMNS = ("times", "poses", "scores", "lips", "expressions", "softness")


@dataclass(frozen=True, eq=False)
class Track:
    """A face for as long as there was no doubt that it was the same one. Each array has a row for each sighting."""

    times: np.ndarray
    poses: np.ndarray
    scores: np.ndarray  # the detector's, from 0 to 1; NaN where the face was only followed
    lips: np.ndarray  # how far apart they are, in face heights; NaN where they could not be made out
    expressions: np.ndarray  # brows, eyes, lips and last the jaw, in face heights; NaN likewise
    softness: np.ndarray  # from 0 to 1; NaN where it was not measured
    looks: Looks
    signs: int = 0  # of life, out of `checks`
    checks: int = 0
    crowded: bool = False  # another face was close enough to be taken for it

    @property
    def seconds(self) -> float:
        return float(self.times[-1] - self.times[0])

    @property
    def plain(self) -> bool:
        """Tell whether the face was mostly seen well: the mesh fitted it, or the detector was sure of it."""
        return bool((np.isfinite(self.lips) | (self.scores >= SURE)).mean() >= 0.5)

    def rows(self, kept: slice) -> Self:
        return replace(self, **{name: getattr(self, name)[kept] for name in COLUMNS})


@dataclass(frozen=True, eq=False)
class Scan:
    """A take's picture, sampled. A glance is one frame searched for faces; a burst is a few frames close together."""

    storage_key = "scan"

    fingerprint: str
    aspect: float  # width over height
    tracks: tuple[Track, ...]
    glances: np.ndarray  # their times
    softness: np.ndarray  # for each glance, of the whole frame
    outlines: np.ndarray  # for each glance, whether someone seemed to move in the foreground
    bursts: np.ndarray  # (burst, 2): the times of its first and last frame
    shakes: np.ndarray  # for each burst
    body_times: np.ndarray
    bodies: np.ndarray  # (time, body, 5): the chance that there is a person, and their left, top, right and bottom
    bars: float = 0.0  # the height of each black bar, in a letterboxed picture

    @classmethod
    def empty(cls, fingerprint: str) -> Self:
        """Stand in for a file that has not been looked at."""
        none = np.zeros(0)
        return cls(fingerprint, 1.0, (), none, none, none, np.zeros((0, 2)), none, none, np.zeros((0, MOST_BODIES, 5)))


def joined(parts: Sequence[Scan]) -> Scan:
    """Put the parts of one file together, in order."""
    arrays = ("glances", "softness", "outlines", "bursts", "shakes", "body_times", "bodies")
    return replace(
        parts[0],
        tracks=tuple(track for part in parts for track in part.tracks),
        bars=min(part.bars for part in parts),
        **{name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays},
    )
