"""What a camera sees during each reading: who, how large, where, and how well."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linecut.labels.picture.people import Person, Shot, find_people
from linecut.labels.picture.seen import HEIGHT, Seen, Track, X, Y
from linecut.labels.picture.sizes import SIZE_STEPS, shot_size
from linecut.scene import Face, Framing, Moment, View
from linecut.timecode import SECOND, Span

LONGEST_MISS = 3.2  # seconds; a face found before and after so short a gap was there all along
EDGE = 0.3  # seconds on each side of a reading's edge over which movement is measured
BACKGROUND = 0.5  # an unnamed face under this share of the subject's height does not make a group
LIVELY_MOUTH, LIVELY_FACE = 0.08, 0.15  # face heights of movement that alone make a face very expressive


@dataclass(frozen=True)
class _Presence:
    """One person in one file."""

    person: str
    character: str | None
    times: np.ndarray
    poses: np.ndarray
    expressions: np.ndarray
    softness: np.ndarray

    @cached_property
    def acting(self) -> tuple[np.ndarray, np.ndarray]:
        """When the features were seen, and how far each was from its usual."""
        known = np.isfinite(self.expressions).all(axis=1)
        features = self.expressions[known]
        return self.times[known], features - (np.median(features, axis=0) if known.any() else 0)

    @cached_property
    def judged(self) -> tuple[np.ndarray, np.ndarray]:
        """When the softness was measured, and what it was."""
        known = np.isfinite(self.softness)
        return self.times[known], self.softness[known]

    @cached_property
    def _bounded_times(self) -> np.ndarray:
        return np.r_[-np.inf, self.times, np.inf]

    def on_screen(self, times: np.ndarray) -> np.ndarray:
        bounded = self._bounded_times
        before = bounded[np.searchsorted(bounded, times, side="right") - 1]
        return bounded[np.searchsorted(bounded, times)] - before <= LONGEST_MISS

    def poses_at(self, times: np.ndarray) -> np.ndarray:
        """`times` must be in order."""
        first, last = np.searchsorted(self.times, times[[0, -1]], side="right")
        near = slice(max(0, first - 1), last + 1)
        return np.column_stack([np.interp(times, self.times[near], column) for column in self.poses[near].T])

    def face(self, times: np.ndarray) -> Face:
        return Face(self.person, self.character, *np.median(self.poses_at(times), axis=0).tolist())


def _presence(person: str, character: str | None, tracks: Sequence[Track]) -> _Presence:
    order = np.argsort(np.concatenate([track.times for track in tracks]))
    columns = zip(*((track.times, track.poses, track.expressions, track.softness) for track in tracks), strict=True)
    return _Presence(person, character, *(np.concatenate(column)[order] for column in columns))


def _cast(shot: int, seen: Seen, people: Sequence[Person]) -> list[_Presence]:
    cast = []
    for person in people:
        tracks = [track for index, track in person.tracks if index == shot]
        if tracks:
            cast.append(_presence(person.id, person.character, tracks))
    # With nobody alive in it, the shot is of a photograph, or of someone too still to tell from one.
    return cast or [
        _presence(f"{seen.fingerprint[:8]}-{number}", None, [track]) for number, track in enumerate(seen.tracks, 1)
    ]


def _during(times: np.ndarray, start: float, end: float, fewest: int = 1) -> np.ndarray:
    """The indices of the times in a range or, where it holds too few, of the nearest."""
    first, last = np.searchsorted(times, [start, end])
    if last - first >= fewest:
        return np.arange(first, last)
    low = max(0, first - fewest)
    return low + np.sort(np.argsort(abs(times[low : last + fewest] - (start + end) / 2), kind="stable")[:fewest])


def _largest_first(faces: Sequence[Face]) -> tuple[Face, ...]:
    return tuple(sorted(faces, key=lambda face: -face.height))


def _moment(seen: Seen, cast: Sequence[_Presence], time: float) -> Moment:
    glance = seen.glances[_during(seen.glances, time, time)]
    present = {each.person: each for each in cast if each.on_screen(glance)[0]}
    faces = _largest_first([each.face(np.array([time])) for each in present.values()])
    if not faces:
        return Moment()
    before, after = present[faces[0].person].poses_at(np.array([time - EDGE, time + EDGE]))
    right, down = (after - before)[[X, Y]] * (seen.aspect, 1) / ((before[HEIGHT] + after[HEIGHT]) * EDGE)
    return Moment(faces, (float(right), float(down)))


def _is_foreground(face: Face, behind: Face) -> bool:
    """Whether a face is only the cheek of someone near the lens, who looks into the frame at another."""
    return face.height > 1.25 * behind.height and face.yaw * np.sign(behind.x - face.x) > 55


def _framing(faces: Sequence[Face], shoulder: bool) -> tuple[Face, Framing]:
    """The face that the shot is of, and how it is framed."""
    if len(faces) > 1 and _is_foreground(faces[0], faces[1]):
        faces, shoulder = faces[1:], True
    if any(face.character or face.height > BACKGROUND * faces[0].height for face in faces[1:]):
        return faces[0], "group"
    return faces[0], "over-the-shoulder" if shoulder else "single"


def _expressiveness(subject: _Presence, start: float, end: float) -> float:
    """How widely the mouth works in a reading, and how far the rest of the face is from its usual in the take."""
    times, changes = subject.acting
    if not len(times):
        return 0.0
    during = changes[_during(times, start, end, 5)]
    strays = np.median(abs(during), axis=0)[:-1].sum()  # a median, because a blink is not acting
    return float(np.tanh(during[:, -1].std() / LIVELY_MOUTH + strays / LIVELY_FACE))


def _view(seen: Seen, bursts: np.ndarray, cast: Sequence[_Presence], span: Span, size_steps: Sequence[float]) -> View:
    """`bursts` has the middle of each."""
    start, end = span.start / SECOND, span.end / SECOND
    glances = _during(seen.glances, start, end)
    shakes = seen.shakes[_during(bursts, start, end, 3)]
    shake = float(np.median(shakes)) if len(shakes) else 0.0
    opening, closing = _moment(seen, cast, start), _moment(seen, cast, end)
    present = {each.person: each for each in cast if each.on_screen(seen.glances[glances]).mean() >= 0.5}
    if not present:
        return View(opening=opening, closing=closing, softness=float(np.median(seen.softness[glances])), shake=shake)
    faces = _largest_first([each.face(np.linspace(start, end, 9)) for each in present.values()])
    face, framing = _framing(faces, seen.shoulders[_during(seen.glances, start, end, 7)].mean() > 0.35)
    subject = present[face.person]
    judged, softness = subject.judged
    return View(
        faces,
        shot_size(face.height, size_steps),
        framing,
        opening,
        closing,
        _expressiveness(subject, start, end),
        float(np.median(softness[_during(judged, start, end)])),
        shake,
    )


def label_views(
    shots: Sequence[Shot],
    *,
    names: Mapping[str, str | None] | None = None,
    size_steps: Sequence[float] = SIZE_STEPS,
) -> list[list[View]]:
    """A View for each span of each camera file of a scene.

    A span is on its file's clock and comes with its speaker, or with None if no face need speak it: a cutaway, a
    voice-over. `names` is the user's word on who a `Face.person` is, None meaning nobody in the script.
    """
    people = find_people(shots, names or {})
    views = []
    for shot, (seen, lines) in enumerate(shots):
        cast, bursts = _cast(shot, seen, people), seen.bursts.mean(axis=1)
        views.append(
            [_view(seen, bursts, cast, span, size_steps) if len(seen.glances) else View() for span, _ in lines]
        )
    return views
