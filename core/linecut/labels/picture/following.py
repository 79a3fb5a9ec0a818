"""Following faces from frame to frame, into tracks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from linecut.labels.picture.appearance import appearance
from linecut.labels.picture.heads import Head, settle
from linecut.labels.picture.life import Life
from linecut.labels.picture.likeness import likeness
from linecut.labels.picture.quality import softness
from linecut.labels.picture.seen import Track

MEMORY = 6.0  # seconds that a lost face is looked for where it was
MOST_APPEARANCES = 12  # kept for each face


@dataclass(eq=False)
class Follower:
    """A track in the making."""

    head: Head
    time: float
    life: Life = field(default_factory=Life)
    rows: list[tuple[float, list[float], float, np.ndarray, float]] = field(default_factory=list)
    appearances: list[dict[str, np.ndarray]] = field(default_factory=list)
    usual: dict[str, np.ndarray] = field(default_factory=dict)
    pooled: int = 0  # appearances in `usual`

    def note(self, time: float, image: np.ndarray, head: Head, soft: float = np.nan) -> None:
        self.head, self.time = head, time
        pose = [head.x * len(image) / image.shape[1], head.y, head.height, head.yaw, head.tilt, head.roll]
        self.rows.append((time, pose, head.lips(), head.expression(), soft))

    def remember(self, parts: dict[str, np.ndarray]) -> None:
        """Keep the most frontal views, which the mesh fits best and other takes are likeliest to share."""
        views = sorted([*self.appearances, parts], key=lambda view: np.hypot(*view["angles"]) // 10)
        self.appearances = views[:MOST_APPEARANCES]
        views = self.appearances[: max(3, len(self.rows) // 8)]
        if len(views) > self.pooled or any(view is parts for view in views):
            self.pooled = len(views)
            self.usual = {
                name: np.median([view[name] for view in views if name in view], axis=0)
                for name in sorted(set().union(*views))
            }

    def continued_by(self, head: Head, missing: float) -> float:
        """Log odds from place alone. `missing` is how long this face had been lost at the last glance."""
        strides = head.distance(self.head) + 2 * abs(np.log(head.height / self.head.height))
        return 14 * np.exp(-((strides / 1.2) ** 2) - missing) - 2

    def track(self) -> Track:
        times, *columns = zip(*self.rows, strict=True)
        poses, lips, expressions, soft = (np.array(column, np.float32) for column in columns)
        return Track(np.array(times), poses, lips, expressions, soft, self.usual, self.life.alive)


@dataclass
class Followers:
    everyone: list[Follower] = field(default_factory=list)
    recent: list[Follower] = field(default_factory=list)  # largest first
    glanced: float = 0.0  # when last

    def _check_life(self, time: float, image: np.ndarray, camera: np.ndarray) -> None:
        present = [each for each in self.recent if each.time == time]
        for each in present:
            # A head that passes in front of a portrait would bring it to life.
            if not any(o.head.height > 1.5 * each.head.height and o.head.distance(each.head) < 2.2 for o in present):
                each.life.check(time, image, each.head, camera)

    def follow(self, time: float, image: np.ndarray, camera: np.ndarray) -> None:
        """Measure the faces of the last glance again, a moment later."""
        for each in self.recent:
            if each.time >= self.glanced and each.head.points is not None and (head := settle(image, each.head)):
                each.note(time, image, head)
        self._check_life(time, image, camera)

    def meet(self, time: float, image: np.ndarray, heads: Sequence[Head], camera: np.ndarray) -> None:
        """Give each head of a glance to the face that it continues, by its place and its looks, or to a new one."""
        looks = [appearance(image, head) for head in heads]
        odds = likeness(looks, [each.usual for each in self.recent])
        for row, head in enumerate(heads):
            for column, each in enumerate(self.recent):
                odds[row, column] += each.continued_by(head, max(self.glanced - each.time, 0))
        owners: dict[int, Follower] = {}
        while odds.size and odds.max() > 0:
            row, column = divmod(int(odds.argmax()), odds.shape[1])
            owners[row] = self.recent[column]
            odds[row, :] = odds[:, column] = 0
        for row, head in enumerate(heads):
            if row not in owners:
                owners[row] = Follower(head, time)
                self.everyone.append(owners[row])
                self.recent.append(owners[row])
            owners[row].note(time, image, head, softness(image, head))
            if looks[row]:
                owners[row].remember(looks[row])
        self.recent = sorted(
            (each for each in self.recent if time - each.time < MEMORY), key=lambda each: -each.head.height
        )
        self.glanced = time
        self._check_life(time, image, camera)
