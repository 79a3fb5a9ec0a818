"""What a camera sees during each reading: who, how large, where, and how well."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linecut.faces.candidates import CameraFile, Cue
from linecut.faces.identity import PersonTrack
from linecut.faces.naming import Named
from linecut.faces.tracks import HEIGHT, Scan, X, Y
from linecut.labels.framing import Sighted, faceless, frame_shot, sees_a_body
from linecut.labels.sizes import closeness, shot_size, steady_sizes
from linecut.scene import Appearance, Face, Moment, Person, Spot, View
from linecut.util.arrays import median_of

ON_SCREEN = 0.4  # the share of a reading for which a face must be seen
OUTLINED = 0.4  # the share of glances with a moving outline that shows someone in the foreground
EDGE = 0.3  # seconds on each side of a reading's edge over which movement is measured
LIVELY_MOUTH, LIVELY_FACE = 0.08, 0.15  # face heights of movement that alone make a face very expressive


@dataclass(frozen=True, eq=False)
class _Presence:
    """One person in one file."""

    id: str
    character: str | None
    track: PersonTrack
    aspect: float

    @cached_property
    def acting(self) -> tuple[np.ndarray, np.ndarray]:
        """When the features were seen, and how far each was from its usual."""
        expressions = self.track.column("expressions").astype(float)
        known = np.isfinite(expressions).all(axis=1)
        features = expressions[known]
        return self.track.column("times")[known], features - (np.median(features, axis=0) if known.any() else 0)

    @cached_property
    def judged(self) -> tuple[np.ndarray, np.ndarray]:
        """When the softness was measured, and what it was."""
        known = np.isfinite(self.track.column("softness"))
        return self.track.column("times")[known], self.track.column("softness")[known]

    @cached_property
    def _stays(self) -> np.ndarray:
        return self.track.stays

    def on_screen(self, times: np.ndarray) -> np.ndarray:
        return ((self._stays[:, :1] <= times) & (times <= self._stays[:, 1:])).any(axis=0)

    def face(self, poses: np.ndarray) -> Face:
        x, *rest = np.median(poses, axis=0).tolist() if len(poses) > 1 else poses[0].tolist()
        return Face(self.id, self.character, x / self.aspect, *rest)

    def sighted(self, start: float, end: float) -> Sighted:
        rows = _during(self.track.column("times"), start, end, 3)
        scores = self.track.column("scores")[rows]
        scores = scores[np.isfinite(scores)]
        score = scores.mean() if len(scores) else self.track.score
        return Sighted(self.face(self.track.poses_at(np.linspace(start, end, 9))), float(score))


def label_views(files: Sequence[CameraFile], people: Sequence[Named]) -> list[list[View]]:
    """Give a View for each cue of each camera file of a scene."""
    views = []
    for file in files:
        cast, bursts = _cast(file, people), file.scan.bursts.mean(axis=1)
        if len(file.scan.glances):
            views.append(steady_sizes([_view(file.scan, bursts, cast, cue) for cue in file.cues]))
        else:
            views.append([View(scanned=False)] * len(file.cues))
    return views


def list_people(people: Sequence[Named]) -> tuple[Person, ...]:
    """Describe the people for a Scene, with a clear view of each in every file."""

    def appearance(fingerprint: str, track: PersonTrack) -> Appearance:
        (time, pose), times = track.clear_view(), track.column("times")
        spot = Spot(fingerprint, *(round(float(each), 3) for each in (time, pose[X], pose[Y])))
        return Appearance(spot, float(pose[HEIGHT]), float(times[0]), float(times[-1]))

    return tuple(
        Person(
            person.id,
            person.character,
            tuple(appearance(each.file.scan.fingerprint, each.person) for each in person.members),
            person.likely,
        )
        for person in people
    )


def _cast(file: CameraFile, people: Sequence[Named]) -> list[_Presence]:
    cast = []
    for person in people:
        if tracks := [track for each in person.members if each.file is file for track in each.person.tracks]:
            cast.append(_Presence(person.id, person.character, PersonTrack(tracks), file.scan.aspect))
    return cast


def _during(times: np.ndarray, start: float, end: float, fewest: int = 1) -> np.ndarray:
    """Give the indices of the times in a range or, where it holds too few, of the nearest."""
    first, last = times.searchsorted((start, end)).tolist()
    if last - first >= fewest:
        return np.arange(first, last)
    low, middle = max(0, first - fewest), (start + end) / 2
    nearest = abs(times[low : last + fewest] - middle).argsort(kind="stable")[:fewest]
    nearest.sort()
    return low + nearest


def _largest_first(faces: Sequence[Face]) -> tuple[Face, ...]:
    return tuple(sorted(faces, key=lambda face: -face.height))


def _moment(scan: Scan, cast: Sequence[_Presence], time: float) -> Moment:
    glance = scan.glances[_during(scan.glances, time, time)]
    present = [each for each in cast if each.on_screen(glance)[0]]
    poses = {each.id: each.track.poses_at(np.array([time - EDGE, time, time + EDGE])) for each in present}
    faces = _largest_first([each.face(poses[each.id][1:2]) for each in present])
    if not faces:
        return Moment()
    before, _, after = poses[faces[0].person]
    right, down = (after - before)[[X, Y]] / ((before[HEIGHT] + after[HEIGHT]) * EDGE)
    return Moment(faces, (float(right), float(down)))


def _poses(cast: Sequence[_Presence], time: float) -> np.ndarray:
    """Give the poses (face, 6) of those on screen."""
    times = np.array([time])
    return np.array([each.track.poses_at(times)[0] for each in cast if each.on_screen(times)[0]])


def _expressiveness(subject: _Presence, start: float, end: float) -> float:
    """Rate how widely the mouth works in a reading, and how far the rest of the face is from its usual in the take."""
    times, changes = subject.acting
    if not len(times):
        return 0.0
    during = changes[_during(times, start, end, 5)]
    strays = median_of(abs(during))[:-1].sum()  # a median, because a blink is not acting
    return float(np.tanh(during[:, -1].std() / LIVELY_MOUTH + strays / LIVELY_FACE))


def _view(scan: Scan, bursts: np.ndarray, cast: Sequence[_Presence], cue: Cue) -> View:
    """Label one cue. `bursts` are the middles of the scan's."""
    start, end = cue.start, cue.end
    glances = _during(scan.glances, start, end)
    shakes = scan.shakes[_during(bursts, start, end, 3)]
    shake = float(np.median(shakes)) if len(shakes) else 0.0
    present = {each.id: each for each in cast if each.on_screen(scan.glances[glances]).mean() >= ON_SCREEN}
    if not present:
        softness = float(np.median(scan.softness[glances]))
        return View(
            opening=_moment(scan, cast, start), closing=_moment(scan, cast, end), softness=softness, shake=shake
        )
    searches = _during(scan.body_times, start, end, 2)
    others = [faceless(scan.bodies[i], _poses(cast, scan.body_times[i]), scan.aspect, scan.bars) for i in searches]
    in_front, beside = np.mean(others or [(0, 0)], axis=0)
    # On real drama the outline is wrong more often than right, so it counts only where the person detector is blind.
    if not any(sees_a_body(scan.bodies[index]) for index in searches):
        in_front = max(in_front, scan.outlines[_during(scan.glances, start, end, 9)].mean() > OUTLINED)
    shot = frame_shot([each.sighted(start, end) for each in present.values()], in_front, beside)
    behind = present.keys() - {face.person for face in shot.faces}
    shown = [each for each in cast if each.id not in behind]
    subject = present[shot.subject.person]
    close = closeness(shot.subject.y, shot.subject.height, scan.bars)
    judged, soft = subject.judged
    return View(
        shot.faces,
        shot_size(close),
        shot.framing,
        _moment(scan, shown, start),
        _moment(scan, shown, end),
        _expressiveness(subject, start, end),
        float(median_of(soft[_during(judged, start, end)])) if len(judged) else 0.0,
        shake,
        close,
    )
