"""The model work on one camera file of a take: glances to find and place faces, and bursts to measure their lips."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, takewhile

import cv2
import numpy as np

from linecut.faces.bodies import bar_height, find_bodies
from linecut.faces.bursts import tells_speech_from_rest
from linecut.faces.detection import FAINT, Sweep
from linecut.faces.heads import Head, are_in_place
from linecut.faces.images import grey, scaled
from linecut.faces.models import file_of
from linecut.faces.outlines import has_moving_outline
from linecut.faces.quality import camera_motion, is_unchanged, shake, softness
from linecut.faces.sampling import Plan, plan
from linecut.faces.tracking import Tracker
from linecut.faces.tracks import MOST_BODIES, SURE, Scan
from linecut.footage import Media
from linecut.media.frames import Frame, FrameReader
from linecut.models import PERSON_DETECTOR, Model
from linecut.timecode import Span

THUMBNAIL_LINES = 144
SWEEPS = (
    Sweep(0.62, 0, every=4, wide=0.12, otherwise_every=10),
    Sweep(0.28, 700, every=8, wide=0.045),
    Sweep(0.1, 2000, every=30, wide=0.02, tiled=True),
)
SETTLED_SPACING = 3.4  # times the plan's least spacing: the most between glances while everyone keeps their place
# The same, once nothing else in the picture has changed for as long. A frame far from a key frame costs ten times more.
STILL_SPACING, STILL_SPACING_BETWEEN_KEYS = 7.0, 12.0
LEAST_STILL = 3.0  # seconds; any shot can be still for less
STILL_BURST_SPACING = 15.0  # seconds, once everyone's lips have been seen both speaking and at rest
BODY_SEARCHES = 3  # in a file, while everyone keeps their place
LONGEST_BODY_SPACING = 30.0  # seconds
TALLEST_BAR = 0.15  # frame heights, as for 2.39:1 in 16:9; more black than this is a dark set


class _Scanner:
    """The state of one pass through a file."""

    def __init__(self, media: Media, models: Collection[Model], wanted: Plan) -> None:
        assert media.picture
        width, lines = media.picture.display_size
        self._media, self._aspect, self._plan = media, width / lines, wanted
        # Faint faces are worth following only where bodies can tell them from lamps.
        self._tracker = Tracker(lines, models, SWEEPS, FAINT if PERSON_DETECTOR in models else SURE)
        self.time = -np.inf  # of the last frame looked at
        self._settled = False
        self._still: np.ndarray | None = None  # the thumbnail since which only the people have moved, in their places
        self._still_since = np.inf
        self._heads: list[Head] = []  # at the last glance
        self._thumbnail: np.ndarray | None = None
        self._camera = np.zeros(2)
        self._glances: list[tuple[float, float, bool]] = []  # time, softness, a moving outline
        self._past: deque[tuple[np.ndarray, list[Head]]] = deque(maxlen=3)  # the last glances' thumbnails
        self._bursts: list[tuple[float, float, float]] = []  # start, end, shake
        self._person_detector = file_of(PERSON_DETECTOR, models)
        self._bodies: dict[float, np.ndarray] = {}  # by time
        self._with_bodies: list[Head] = []  # at the last of those times
        self._bars = np.inf

    def can_skip(self, time: Fraction, later: Iterable[Fraction]) -> bool:
        """Tell whether a glance can wait for a later one, which in a still shot must cost no more.

        The longer nothing has changed, the fewer glances will do.
        """
        plan, cheap = self._plan, self._plan.is_cheap(time)
        most = STILL_SPACING if cheap else STILL_SPACING_BETWEEN_KEYS
        wait = np.clip(self._still_seconds, SETTLED_SPACING * plan.spacing, most * plan.spacing)
        soon = takewhile(lambda each: each - self.time <= wait, later)
        return self._settled and any(plan.is_cheap(each) or not (cheap and self._still_seconds) for each in soon)

    def wants_burst(self, time: Fraction) -> bool:
        """Tell whether a burst could add to what is known: of anyone's lips, or of the camera's shake."""
        if not (self._plan.plenty and self._still_seconds and self._bursts and (lips := self._tracker.lips)):
            return True
        if self._plan.is_cheap(time) and time - self._bursts[-1][0] >= STILL_BURST_SPACING:
            return True
        bursts = np.array(self._bursts)[:, :2]
        in_speech = self._plan.in_speech(bursts.mean(axis=1))
        return not all(tells_speech_from_rest(*each, bursts, in_speech) for each in lips)

    @property
    def _still_seconds(self) -> float:
        seconds = self._glances[-1][0] - self._still_since if self._glances else 0.0
        return seconds if seconds >= LEAST_STILL else 0.0

    def glance(self, frame: Frame, skipped: Iterable[Frame] = ()) -> None:
        """Find every face. If someone has come, gone or moved, go back over the `skipped` frames to learn when."""
        unchanged_since = self._still_since if self._still_seconds else np.inf
        image, heads = self._tracker.find(frame, search=True, unchanged_since=unchanged_since)
        if self._still_seconds and not self._is_still(self._thumbnail_of(image), heads):
            image, heads = self._tracker.find(frame, search=True)
        in_place = are_in_place(heads, self._heads, 0.2)
        for earlier in () if in_place else skipped:
            self._note(float(earlier.time), *self._tracker.find(earlier, search=True, near=heads))
        self._note(float(frame.time), image, heads)

    def burst(self, frames: Iterator[Frame]) -> None:
        """Follow the faces of a glance, and the camera, through the frames that come after it."""
        times, path = [self.time], [self._camera]
        for frame in frames:
            self._follow(float(frame.time), *self._tracker.find(frame, search=False))
            times.append(self.time)
            path.append(self._camera)
        self._bursts.append((times[0], times[-1], shake(np.array(times), np.array(path))))

    def result(self) -> Scan:
        glances, bursts = np.reshape(self._glances, (-1, 3)), np.reshape(self._bursts, (-1, 3))
        return Scan(
            self._media.fingerprint,
            self._aspect,
            self._tracker.tracks(),
            glances=glances[:, 0],
            softness=glances[:, 1],
            outlines=glances[:, 2] > 0,
            bursts=bursts[:, :2],
            shakes=bursts[:, 2],
            body_times=np.array(list(self._bodies)),
            bodies=np.array(list(self._bodies.values()), np.float32).reshape(-1, MOST_BODIES, 5),
            bars=self._bars if self._bars <= TALLEST_BAR else 0.0,
        )

    def _is_still(self, thumbnail: np.ndarray, heads: list[Head]) -> bool:
        if self._still is None or not are_in_place(heads, self._heads, 0.2):
            return False
        return is_unchanged(self._still, thumbnail, [head for head in heads if not head.faint])

    def _thumbnail_of(self, image: np.ndarray) -> np.ndarray:
        # Frames come at several sizes, whose widths round differently, and motion needs two pictures of one size.
        size = max(1, round(THUMBNAIL_LINES * self._aspect)), THUMBNAIL_LINES
        return cv2.resize(grey(scaled(image, THUMBNAIL_LINES)), size)

    def _follow(self, time: float, image: np.ndarray, heads: list[Head]) -> None:
        thumbnail = self._thumbnail_of(image)
        if self._thumbnail is not None:
            self._camera = self._camera + camera_motion(self._thumbnail, thumbnail, heads)
        self.time, self._thumbnail, self._bars = time, thumbnail, min(self._bars, bar_height(thumbnail))
        self._tracker.update(time, image, heads, self._camera)

    def _note(self, time: float, image: np.ndarray, heads: list[Head]) -> None:
        self._settled = bool(self._glances) and are_in_place(heads, self._heads, 0.2)
        self._follow(time, image, heads)
        assert self._thumbnail is not None
        if not self._is_still(self._thumbnail, heads):
            self._still, self._still_since = self._thumbnail, time
        self._heads = heads
        self._past.append((self._thumbnail, plain := [head for head in heads if not head.faint]))
        before, earlier = self._past[0]
        outline = bool(plain) and has_moving_outline(before, self._thumbnail, [*plain, *earlier])
        self._glances.append((time, softness(image), outline))
        usual = min(float(self._media.duration) / BODY_SEARCHES, LONGEST_BODY_SPACING)
        wait = usual if are_in_place(heads, self._with_bodies, 1) else usual / 3
        last = max(self._bodies, default=-np.inf)
        if heads and self._person_detector and time - last >= wait:
            # Each reading is judged by the searches nearest to it, so one that is not needed is still recorded.
            same = self._still_seconds and last >= self._still_since and are_in_place(heads, self._with_bodies, 1)
            self._bodies[time] = self._bodies[last] if same else find_bodies(image, self._person_detector)
            self._with_bodies = heads


def _follow_plan(scanner: _Scanner, reader: FrameReader, runs: Sequence[Sequence[Fraction]]) -> None:
    def new_frames(times: Iterable[Fraction]) -> Iterator[Frame]:
        """A held or damaged picture gives one frame for several times."""
        last = scanner.time
        for time in times:
            frame = next(reader.frames(time, time + 1), None)
            if frame and float(frame.time) > last:
                last = float(frame.time)
                yield frame

    skipped: list[Fraction] = []
    for number, planned in enumerate(runs, 1):
        run = planned if planned[1:] and scanner.wants_burst(planned[0]) else planned[:1]
        if len(run) == 1 and scanner.can_skip(run[0], (later[0] for later in runs[number:])):
            skipped += run
            continue
        reader.only(chain(skipped, run, *runs[number : number + 2]))
        frames = new_frames(run)
        if frame := next(frames, None):
            scanner.glance(frame, new_frames(time for time in skipped if time < frame.time))
            if len(run) > 1:
                scanner.burst(frames)
        skipped = []


def scan(media: Media, speech: Sequence[Span], models: Collection[Model] = (), part: int = 0, parts: int = 1) -> Scan:
    """Find the faces in a camera file, or in one of its equal parts, with those optional models.

    `speech` is every phrase that anyone says in the file, in samples from its first frame.
    """
    cv2.setNumThreads(1)
    with FrameReader(media, draft=True) as reader:
        assert media.picture
        wanted = plan([max(float(time), 0) for time in reader.key_times], float(media.duration), speech)
        runs, scanner = wanted.runs(media.picture.rate), _Scanner(media, models, wanted)
        _follow_plan(scanner, reader, runs[len(runs) * part // parts : len(runs) * (part + 1) // parts])
    return scanner.result()
