"""One face in one frame: its landmarks, from MediaPipe's face mesh, and what they measure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linecut.faces.images import cut_square, to_square, with_contrast
from linecut.faces.mesh import MESH_PIXELS, landmarks
from linecut.faces.tracks import SURE

MESH_MARGIN = 1.5  # the framing that the mesh was trained on
FACE_BOX = 1.2  # face heights from the top of the forehead to the chin
BROW, CHIN = 9, 152
LEFT_SIDE, RIGHT_SIDE = [33, 133, 234, 127], [263, 362, 454, 356]  # as seen in the frame
UPPER_LIP, LOWER_LIP = [82, 13, 312], [87, 14, 317]
ABOVE_LIPS, BELOW_LIPS = [37, 0, 267], [84, 17, 314]
EXPRESSION = (  # pairs of landmark groups whose distance acting changes
    ([105, 334], [33, 263]),  # brows raised
    ([107, 336], [133, 362]),  # inner brows raised or drawn down
    ([159, 386], [145, 374]),  # eyes wide
    ([61], [291]),  # mouth wide
    ([37, 267], [98, 327]),  # upper lip curled
    (UPPER_LIP, LOWER_LIP),  # jaw dropped
)
CHIN_SETBACK = 9.0  # degrees that the line from brow to chin leans in a level head

Window = tuple[float, float, float]  # a square's centre and side, in frame heights


@dataclass(frozen=True, eq=False)
class Head:
    """Places are in frame heights; angles are as in scene.Face."""

    x: float
    y: float
    height: float
    yaw: float = 0.0
    tilt: float = 0.0
    roll: float = 0.0
    points: np.ndarray | None = None  # 468 x 3; None for a face turned too far for the mesh
    score: float = np.nan  # how sure the detector is, from 0 to 1; NaN for a face that was only followed

    @property
    def faint(self) -> bool:
        """Whether this may be no face at all, or only an ear and a cheek."""
        return self.points is None and self.score < SURE

    def distance(self, other: "Head") -> float:
        """Measure the distance between the centres, in face heights."""
        return float(np.hypot(self.x - other.x, self.y - other.y)) / max(self.height, other.height)

    def agrees_with(self, other: "Head") -> bool:
        return self.distance(other) < 0.4 and 0.75 < self.height / other.height < 1.33

    def box(self) -> tuple[float, float, float]:
        """The centre and side of a square round the face."""
        if self.points is None:
            return self.x, self.y - 0.08 * self.height, FACE_BOX * self.height
        low, high = self.points[:, :2].min(axis=0), self.points[:, :2].max(axis=0)
        return (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (high - low).max()

    def expression(self) -> np.ndarray:
        """The distances in EXPRESSION, in face heights. They are taken in depth, so a nod does not change them."""
        if self.points is None:
            return np.full(len(EXPRESSION), np.nan)
        spans = [np.linalg.norm(self.points[a] - self.points[b], axis=1).mean() for a, b in EXPRESSION]
        return np.array(spans) / np.linalg.norm(self.points[BROW] - self.points[CHIN])

    def lips(self) -> float:
        """How far apart the lips are, in face heights. Small faces show it best at the lips' outer edges."""
        if self.points is None:
            return np.nan
        down = self.points[CHIN] - self.points[BROW]
        inner = (self.points[LOWER_LIP] - self.points[UPPER_LIP]).mean(axis=0)
        outer = (self.points[BELOW_LIPS] - self.points[ABOVE_LIPS]).mean(axis=0)
        return float((0.6 * inner + 0.4 * outer) @ down / (down @ down))


def are_in_place(heads: Sequence[Head], before: Sequence[Head], within: float) -> bool:
    """Tell whether nobody has come, gone, or moved by `within` face heights. Faint heads do not count."""
    heads, before = ([head for head in each if not head.faint] for each in (heads, before))
    return len(heads) == len(before) and all(
        any(head.distance(old) + abs(np.log(head.height / old.height)) < within for old in before) for head in heads
    )


def measure(image: np.ndarray, guess: Head) -> Head | None:
    """Fit the mesh to the face near `guess`, if there is one."""
    x, y, side = guess.box()
    square = (x, y, MESH_MARGIN * side, MESH_PIXELS, guess.roll)
    found, matrix = landmarks(with_contrast(cut_square(image, *square))), to_square(*square)
    if found is None:
        return None
    points = np.column_stack([found[:, :2] @ matrix[:, :2].T + matrix[:, 2], found[:, 2] * square[2] / MESH_PIXELS])
    across = (points[RIGHT_SIDE] - points[LEFT_SIDE]).mean(axis=0)
    down = points[CHIN] - points[BROW]
    x, y, _ = (points[CHIN] + points[BROW]) / 2
    head = Head(
        x,
        y,
        height=float(np.hypot(down[0], down[1])),
        yaw=float(np.degrees(np.arctan2(across[2], np.hypot(across[0], across[1])))),
        tilt=CHIN_SETBACK - float(np.degrees(np.arctan2(down[2], np.hypot(down[0], down[1])))),
        roll=float(np.degrees(np.arctan2(across[1], across[0]))),
        points=points,
    )
    # Off a face's centre the mesh can be sure of a fit to an ear or a collar.
    return head if head.agrees_with(guess) else None


def settle(image: np.ndarray, guess: Head, within: float = 0.02) -> Head | None:
    """Do as `measure`, and refit if the face was not where expected: off centre, still lips would seem to move."""
    head = measure(image, guess)
    if head and (guess.points is None or head.distance(guess) > within):
        return measure(image, head)
    return head
