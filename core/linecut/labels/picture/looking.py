"""The model work for one camera file: glances to find and place faces, and bursts to watch their lips."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest

import cv2
import numpy as np

from linecut.footage import Media
from linecut.labels.picture.finding import find_heads, is_new, tiles, whole
from linecut.labels.picture.following import Followers
from linecut.labels.picture.heads import Head
from linecut.labels.picture.images import grey, scaled
from linecut.labels.picture.planning import plan
from linecut.labels.picture.quality import camera_motion, shake, softness
from linecut.labels.picture.seen import Seen
from linecut.labels.picture.shoulders import has_shoulder
from linecut.media.frames import Frame, FrameReader
from linecut.timecode import Span

FEWEST_LINES, FACE_PIXELS = 360, 90  # frames are converted only as large as their smallest face needs
THUMBNAIL_LINES = 144
SETTLED_SPACING = 3.1  # seconds, at most
MOST_FACES = 16  # followed at once; in a crowd, the largest


@dataclass(frozen=True)
class Sweep:
    """A search for faces too small to be found in the whole frame at once."""

    side: float  # of its tiles, in frame heights
    fewest_lines: int  # in a smaller picture it could find only specks
    wide: float  # a shot whose largest face is under this height may hold more such faces
    every: float  # seconds, in such a shot
    otherwise_every: float


SWEEPS = (Sweep(0.62, 0, 0.12, 4, 10), Sweep(0.28, 700, 0.045, 8, np.inf))


@dataclass
class _Watch:
    """The state of one pass through a file."""

    aspect: float
    lines: int
    time: float = -np.inf  # of the last frame looked at
    settled: bool = False
    glances: list[tuple[float, bool, float]] = field(default_factory=list)  # time, shoulder, softness
    bursts: list[tuple[float, float, float]] = field(default_factory=list)  # start, end, shake
    followers: Followers = field(default_factory=Followers)
    swept: dict[Sweep, float] = field(default_factory=dict)
    heads: list[Head] = field(default_factory=list)  # at the last glance
    thumbnail: np.ndarray | None = None
    past: deque[tuple[np.ndarray, np.ndarray, list[Head]]] = field(default_factory=lambda: deque(maxlen=3))
    camera: np.ndarray = field(default_factory=lambda: np.zeros(2))

    def _image(self, frame: Frame) -> np.ndarray:
        smallest = min((each.head.height for each in self.followers.recent), default=0.1)
        return frame.rgb(int(min(self.lines, max(FEWEST_LINES, 180 * np.ceil(FACE_PIXELS / smallest / 180)))))

    def _follow_camera(self, image: np.ndarray) -> np.ndarray:
        """Gives the small grey picture that was used."""
        # Frames come at several sizes, whose widths round differently, and motion needs two pictures of one size.
        size = max(1, round(THUMBNAIL_LINES * self.aspect)), THUMBNAIL_LINES
        thumbnail = cv2.resize(grey(scaled(image, THUMBNAIL_LINES)), size)
        if self.thumbnail is not None:
            self.camera = self.camera + camera_motion(self.thumbnail, thumbnail, self.heads)
        self.thumbnail = thumbnail
        return thumbnail

    def _due(self, sweep: Sweep, time: float, heads: Sequence[Head]) -> bool:
        wide = all(head.height < sweep.wide for head in heads)
        every = sweep.every if wide else sweep.otherwise_every
        if wide and len(heads) < len(self.heads):
            every /= 4
        return self.lines >= sweep.fewest_lines and every < np.inf and time - self.swept.get(sweep, -np.inf) >= every

    def can_wait_until(self, time: Fraction) -> bool:
        """While everyone keeps their place, fewer glances will do."""
        return self.settled and time - self.time <= SETTLED_SPACING

    def glance(self, frame: Frame, skipped: Iterable[Frame] = ()) -> None:
        """Find every face. If someone has come, gone or moved, go back over the `skipped` frames to learn when."""
        swept = dict(self.swept)
        image, heads = self._search(frame)
        if not self._are_in_place(heads) and (earlier := list(skipped)):
            self.swept = swept
            for each in (*earlier, frame):
                self.glance(each)
        else:
            self._note(float(frame.time), image, heads)

    def _search(self, frame: Frame) -> tuple[np.ndarray, list[Head]]:
        time, image = float(frame.time), self._image(frame)
        heads = find_heads(image, [whole(self.aspect)], ())
        for old in [each.head for each in self.followers.recent[:MOST_FACES]]:
            if is_new(old, heads):  # too small for the whole frame, or gone
                heads = find_heads(image, [(old.x, old.y, 6 * old.height)], heads)
        heads = heads or find_heads(image, [whole(self.aspect, 2)], ())
        for sweep in SWEEPS:
            if self._due(sweep, time, heads):
                self.swept[sweep] = time
                lines = min(self.lines, round(300 / sweep.side))
                image = image if len(image) >= lines else frame.rgb(lines)
                heads = find_heads(image, tiles(self.aspect, sweep.side), heads)
        return image, sorted(heads, key=lambda head: -head.height)[:MOST_FACES]

    def _are_in_place(self, heads: Sequence[Head]) -> bool:
        return len(heads) == len(self.heads) and all(
            any(head.distance(old) + abs(np.log(head.height / old.height)) < 0.2 for old in self.heads)
            for head in heads
        )

    def _note(self, time: float, image: np.ndarray, heads: list[Head]) -> None:
        self.settled = bool(self.past) and self._are_in_place(heads)
        self.time, self.heads = time, heads
        thumbnail = self._follow_camera(image)
        self.followers.meet(time, image, self.heads, self.camera)
        self.past.append((thumbnail, self.camera, self.heads))
        before, camera, earlier = self.past[0]
        shoulder = has_shoulder(before, thumbnail, self.camera - camera, [*self.heads, *earlier])
        self.glances.append((time, shoulder, softness(image)))

    def burst(self, frames: Iterator[Frame]) -> None:
        """Follow the faces of a glance, and the camera, through the frames that come after it."""
        times, path = [self.time], [self.camera]
        for frame in frames:
            self.time, image = float(frame.time), self._image(frame)
            self._follow_camera(image)
            self.followers.follow(self.time, image, self.camera)
            times.append(self.time)
            path.append(self.camera)
        self.bursts.append((times[0], times[-1], shake(np.array(times), np.array(path))))


def _follow_plan(watch: _Watch, reader: FrameReader, runs: Sequence[Sequence[Fraction]]) -> None:
    def new_frames(times: Iterable[Fraction]) -> Iterator[Frame]:
        """A held or damaged picture gives one frame for several times."""
        last = watch.time
        for time in times:
            frame = next(reader.frames(time, time + 1), None)
            if frame and float(frame.time) > last:
                last = float(frame.time)
                yield frame

    reader.only(time for run in runs for time in run)
    skipped: list[Fraction] = []
    for run, following in zip_longest(runs, runs[1:]):
        if len(run) == 1 and following and watch.can_wait_until(following[0]):
            skipped += run
            continue
        frames = new_frames(run)
        if frame := next(frames, None):
            watch.glance(frame, new_frames(time for time in skipped if time < frame.time))
            if len(run) > 1:
                watch.burst(frames)
        skipped = []


def look(media: Media, speech: Sequence[Span], part: int = 0, parts: int = 1) -> Seen:
    """Look at a camera file, or at one of its equal parts.

    `speech` is every phrase that anyone says in the file, in samples from its first frame.
    """
    cv2.setNumThreads(1)
    with FrameReader(media, draft=True) as reader:
        assert media.picture
        width, height = media.picture.display_size
        watch = _Watch(width / height, height)
        wanted = plan([max(float(time), 0) for time in reader.key_times], float(media.duration), speech)
        runs = wanted.runs(media.picture.rate)
        _follow_plan(watch, reader, runs[len(runs) * part // parts : len(runs) * (part + 1) // parts])
    # In all but the shortest files, a face seen once and never again is a trick of the light.
    fewest = 2 if len(watch.glances) > 3 else 1
    tracks = tuple(each.track() for each in watch.followers.everyone if len(each.rows) >= fewest)
    glances, bursts = np.reshape(watch.glances, (-1, 3)), np.reshape(watch.bursts, (-1, 3))
    return Seen(
        media.fingerprint,
        watch.aspect,
        tracks,
        glances=glances[:, 0],
        shoulders=glances[:, 1] > 0,
        softness=glances[:, 2],
        bursts=bursts[:, :2],
        shakes=bursts[:, 2],
    )
