"""Following faces from frame to frame. In doubt a track ends: `identity` joins tracks afterwards."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linecut.faces.appearance import Gallery, describe
from linecut.faces.detection import Sweep, detector, distinct, is_new, with_detections
from linecut.faces.heads import Head, settle
from linecut.faces.liveness import Liveness
from linecut.faces.models import file_of
from linecut.faces.quality import softness
from linecut.faces.similarity import similarity
from linecut.faces.tracks import SURE, Looks, Track
from linecut.media.frames import Frame
from linecut.models import FACE_DETECTOR, FACE_RECOGNISER, Model

MOST_FACES = 16  # followed at once; in a crowd, the largest
FEWEST_LINES, FACE_PIXELS, SWEEP_PIXELS = 360, 80, 280  # frames are converted only as large as their faces need
CROWDED = 1.3  # face heights between two faces, within which one may be taken for the other
WINDOW = 6.0  # face heights that are searched round a place
# All in seconds:
NEXT_FRAME = 0.3  # within which the mesh can follow a face without the detector
LOST = 0.6  # of being missed, that end a track
REMEMBERED = 8.0  # for which a lost face is still looked for where it was
REST = 0.5  # between looks for a lost face, or at a face that shows no life
SLATE = 3.0  # for which a slate is held up
STUDY = 0.9  # between checks of a face's looks and focus

IN_PLACE = 0.6  # face heights within which someone seated sways
ROUGH_FIT = 0.15  # face heights off centre at which the mesh still places a face, though not its lips
STRANGER = -2.5  # log odds against its own earlier looks at which a face counts as another's
FURTHEST = 1.6  # face heights from where it was expected, within which a face is always recognised by its place
FURTHEST_FAINT = 0.9
SMALLEST_FAINT = 0.07  # frame heights
WALK = 3.0  # face heights a second


@dataclass(eq=False)
class _Face:
    """A track that is still being extended."""

    head: Head
    time: float  # of its last sighting
    crowded: bool = False
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    missed: float = -np.inf  # when it was last looked for in vain
    studied: float = -np.inf
    rows: list[tuple[float, list[float], float, float, np.ndarray, float]] = field(default_factory=list)
    gallery: Gallery = field(default_factory=Gallery)
    liveness: Liveness = field(default_factory=Liveness)

    @property
    def lifeless(self) -> bool:
        return self.liveness.checks >= 2 and not self.liveness.signs

    @property
    def lost(self) -> bool:
        return self.missed - self.time > LOST

    def expected(self, time: float) -> Head:
        shift = self.velocity * min(time - self.time, LOST)
        if np.linalg.norm(shift) < 0.03 * self.head.height:
            return self.head
        points = None if self.head.points is None else self.head.points + np.append(shift, 0)
        return replace(self.head, x=self.head.x + shift[0], y=self.head.y + shift[1], points=points)

    def strides(self, head: Head, time: float) -> float:
        """Tell how far a head is from where this face could be by now, with 1 at the limit."""
        apart = head.distance(self.expected(time)) + 2 * abs(np.log(head.height / self.head.height))
        if head.faint or self.head.faint:
            return apart / FURTHEST_FAINT
        return apart / (FURTHEST + WALK * np.clip(time - self.time - NEXT_FRAME, 0, LOST))


def image_of(frame: Frame, lines: float) -> np.ndarray:
    """Convert a frame to RGB, with at least that many lines if it has them."""
    # Scaling while converting is slower than converting alone, unless it saves most of the pixels.
    divisor = int(frame.lines / max(lines, FEWEST_LINES))
    return frame.rgb(frame.lines // divisor if divisor > 1 else None)


def _may_cover(near: Head, far: Head) -> bool:
    """Tell whether someone's head or body may be in front of another face."""
    across, down = (abs(far.x - near.x) - far.height / 2) / near.height, (far.y - near.y + far.height / 2) / near.height
    return near.height > 1.2 * far.height and down > -1.5 and across < (1 if down < 0.5 else 2)


class Tracker:
    """Give it frames in order: `find` gets the heads in one, and `update` adds them to the tracks."""

    def __init__(
        self,
        lines: int,
        models: Collection[Model],
        sweeps: Sequence[Sweep] = (),
        least_score: float = SURE,
        seated: float = 0.0,
    ) -> None:
        """`lines` is the height of the picture in pixels. `least_score` starts a track that the mesh cannot fit.

        A face that is in its place again within `seated` seconds is taken for the same one, and is seldom studied.
        """
        self._least_score, self._seated = least_score, seated
        self._sweeps = [each for each in sweeps if lines >= each.fewest_lines]
        self._detector = detector(file_of(FACE_DETECTOR, models))
        self._recogniser = file_of(FACE_RECOGNISER, models)
        self._faces: list[_Face] = []
        self._ended: list[Track] = []
        self._swept: dict[Sweep, float] = {}

    @property
    def heads(self) -> list[Head]:
        """The heads of the last frame, portraits left out."""
        return [face.head for face in self._seen]

    @property
    def _seen(self) -> list[_Face]:
        return [face for face in self._faces if face.time > face.missed and not face.lifeless]

    @property
    def lips(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each of `heads`, the times at which it was seen and how far apart its lips were."""
        return [
            (np.array([row[0] for row in face.rows]), np.array([row[3] for row in face.rows])) for face in self._seen
        ]

    def find(
        self, frame: Frame, *, search: bool, near: Sequence[Head] = (), unchanged_since: float = np.inf
    ) -> tuple[np.ndarray, list[Head]]:
        """Find the known faces again, and new ones `near` those given or, with `search`, anywhere.

        A sweep for small faces is not repeated if the picture is `unchanged_since` a time before the last one.

        Returns the frame as RGB too, at the size that was used.
        """
        time = float(frame.time)
        smallest = min((head.height for head in (*near, *(face.head for face in self._faces))), default=0.1)
        image = image_of(frame, FACE_PIXELS / smallest)
        heads: list[Head] = []
        expected = []
        for face in sorted(self._faces, key=lambda face: -face.time):
            if face.lifeless and time - face.time < REST:
                heads.append(face.head)
            elif not face.lost or time - face.missed >= REST:
                expected.append(face.expected(time))
                gap, guess = time - face.time, expected[-1]
                if gap <= max(NEXT_FRAME, self._seated) and face.head.points is not None:
                    head = settle(image, guess) if gap <= NEXT_FRAME else settle(image, guess, ROUGH_FIT)
                    if head and is_new(head, heads):
                        heads.append(head)

        def believed(head: Head) -> bool:
            least = self._least_score if head.height > SMALLEST_FAINT else SURE
            return head.score > least or any(map(head.agrees_with, expected))

        if search:
            heads = with_detections(image, heads, self._detector.in_frame(image, 1), believed)
        for guess in (*expected, *near):
            if is_new(guess, heads):
                window = guess.x, guess.y, WINDOW * guess.height
                heads = with_detections(image, heads, self._detector.in_window(image, window), believed)
        if search and not any(head.points is not None for head in heads):  # one face may fill the frame
            heads = with_detections(image, heads, self._detector.in_frame(image, 2), believed)
        for each in self._sweeps if search else ():
            if self._swept.get(each, -np.inf) < unchanged_since and self._is_due(each, time, heads):
                self._swept[each] = time
                image = image if len(image) >= SWEEP_PIXELS / each.side else image_of(frame, SWEEP_PIXELS / each.side)
                found = (detector(None) if each.tiled else self._detector).in_frame(image, each.side)
                heads = with_detections(image, heads, found, believed)
        return image, sorted(distinct(heads), key=lambda head: -head.height)[:MOST_FACES]

    def update(self, time: float, image: np.ndarray, heads: Sequence[Head], camera: np.ndarray) -> None:
        """Give each head to the face that it continues, or to a new one.

        `camera` is how far the set has moved in the frame so far.
        """
        strides = {(face, head): face.strides(head, time) for face in self._faces for head in heads}
        owners: dict[Head, _Face] = {}
        for face, head in sorted(strides, key=lambda pair: strides[pair] + pair[0].lost + pair[0].head.faint):
            if strides[face, head] < 1 and head not in owners and face not in owners.values():
                owners[head] = face
        for face in self._faces:
            if face not in owners.values() and (not face.lost or time - face.missed >= REST):
                face.missed = time
        for head in heads:
            if head not in owners or head is not owners[head].head:
                others = (other for other in heads if other is not head and not other.faint)
                room = min(map(head.distance, others), default=np.inf)
                face = self._continued(owners.get(head), time, image, head, room)
                # A head that passes in front of a portrait would bring it to life.
                if not any(_may_cover(other, head) for other in heads):
                    face.liveness.check(time, image, head, camera)
        self._forget(time)

    def tracks(self) -> tuple[Track, ...]:
        """End every track, and give them all in order of time."""
        for face in list(self._faces):
            self._end(face)
        return tuple(sorted(self._ended, key=lambda track: track.times[0]))

    def _is_due(self, sweep: Sweep, time: float, heads: Sequence[Head]) -> bool:
        wide = all(head.height < sweep.wide or head.faint for head in heads)
        every = sweep.every if wide else sweep.otherwise_every
        if wide and len(heads) < len(self.heads):
            every /= 4
        if sweep.tiled and wide and heads:  # early in a take, the slate may have hidden someone
            every = min(every, max(self._swept.get(sweep, 0), SLATE))
        return every < np.inf and abs(time - self._swept.get(sweep, -np.inf)) >= every

    def _continued(self, face: _Face | None, time: float, image: np.ndarray, head: Head, room: float) -> _Face:
        """Add a sighting to a face's track, or start a track if there is doubt that it is the same face."""
        crowded = room < CROWDED * (1.2 if face and face.crowded else 1)
        gap = time - face.time if face else np.inf
        broken = not face or face.lost or crowded != face.crowded
        if face and not (broken or crowded) and gap <= self._seated and head.distance(face.head) < IN_PLACE:
            unseen, due = False, time - face.studied > max(STUDY, face.studied - face.rows[0][0])
        else:
            unseen, due = gap > NEXT_FRAME, not face or broken or time - face.studied > STUDY
        looks: Looks = describe(image, head) if unseen or due else {}
        velocity = np.zeros(2)
        if face and gap <= LOST:
            velocity = 0.25 * face.velocity + 0.75 * np.array([head.x - face.head.x, head.y - face.head.y]) / gap
        # A turn changes a face's looks as much as a stranger would, so they count only where it may have been replaced.
        replaceable = crowded or unseen or np.linalg.norm(velocity) > 1.5 * head.height
        if not face or broken or (replaceable and similarity([looks], [face.gallery.usual]).item() < STRANGER):
            if face:
                self._end(face)
            self._faces.append(face := _Face(head, time, crowded))
        face.head, face.time, face.velocity = head, time, velocity
        pose = [head.x, head.y, head.height, head.yaw, head.tilt, head.roll]
        soft = softness(image, head) if looks else np.nan
        face.rows.append((time, pose, head.score, head.lips(), head.expression(), soft))
        if looks:
            face.studied = time
            face.gallery.add(looks, image, head)
        return face

    def _forget(self, time: float) -> None:
        present = [face.head for face in self._faces if face.time > face.missed]

        def is_worth_seeking(face: _Face) -> bool:
            sure = len(face.rows) > 2 or face.head.score > SURE
            return not face.lost or (sure and time - face.time < REMEMBERED and is_new(face.head, present))

        kept = sorted(filter(is_worth_seeking, self._faces), key=lambda face: (face.lifeless, -face.head.height))
        for face in [face for face in self._faces if face not in kept[:MOST_FACES]]:
            self._end(face)

    def _end(self, face: _Face) -> None:
        self._faces.remove(face)
        times, *columns = zip(*face.rows, strict=True)
        poses, scores, lips, expressions, soft = (np.array(column, np.float32) for column in columns)
        looks, life = face.gallery.summary(self._recogniser), face.liveness
        expressions, soft = expressions.astype(np.float16), soft.astype(np.float16)
        self._ended.append(
            Track(np.array(times), poses, scores, lips, expressions, soft, looks, life.signs, life.checks, face.crowded)
        )
