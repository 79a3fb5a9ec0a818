"""Joins one camera's tracks into people, by where they were heading and how they look."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

from linecut.faces.similarity import similarity
from linecut.faces.tracks import HEIGHT, Looks, Track, X, Y

BRIEF = 0.7  # seconds: a shorter track goes to someone who is already known, if it can
FASTEST = 25  # face heights a second, at a run
GALLERY = 8  # looks kept for each person
SHORT_GAP = 2.5  # seconds unseen within which someone is expected where they were heading
ONE_FACE = 0.8  # face heights within which two tracks at one time are of one face
LONGEST_MISS = 3.2  # seconds; a face found before and after so short a gap was there all along
ALIVE = 0.4  # the share of checks in which a living face has moved


@dataclass(eq=False)
class PersonTrack:
    """One person, as one camera saw them."""

    tracks: list[Track]
    _gallery: list[Track] = field(default_factory=list)
    _columns: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._gallery = _best_views(self.tracks)

    def add(self, tracks: Sequence[Track]) -> None:
        self.tracks = sorted([*self.tracks, *tracks], key=lambda each: each.times[0])
        self._gallery, self._columns = _best_views([*self._gallery, *tracks]), {}
        for name in ("alive", "_best", "score", "pose"):  # the cached properties
            vars(self).pop(name, None)

    @property
    def looks(self) -> list[Looks]:
        return [each.looks for each in self._gallery]

    @cached_property
    def alive(self) -> bool:
        """False for a portrait or a poster."""
        checks = sum(each.checks for each in self.tracks)
        return not checks or sum(each.signs for each in self.tracks) > ALIVE * checks

    @cached_property
    def _best(self) -> list[Track]:
        return [each for each in self.tracks if each.plain] or self.tracks

    @property
    def stays(self) -> np.ndarray:
        """When they came on screen and when they left (stay, 2). A short gap between tracks is no absence."""
        starts, ends = np.array(sorted(each.times[[0, -1]].tolist() for each in self.tracks)).T
        ends = np.maximum.accumulate(ends)
        breaks = np.flatnonzero(starts[1:] - ends[:-1] > LONGEST_MISS)
        return np.column_stack([starts[np.r_[0, breaks + 1]], ends[np.r_[breaks, -1]]])

    @cached_property
    def score(self) -> float:
        """The detector's usual one."""
        scores = np.concatenate([each.scores for each in self._best])
        return float(np.nanmean(scores)) if np.isfinite(scores).any() else 0.0

    @cached_property
    def pose(self) -> np.ndarray:
        """Their median pose."""
        return np.median(self.column("poses"), axis=0)

    @property
    def fitted(self) -> float:
        """The share of their sightings that the mesh could fit."""
        return float(np.isfinite(self.column("lips")).mean())

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.tracks)

    def column(self, name: str) -> np.ndarray:
        """Give one of a track's arrays, for all the tracks, in order of time."""
        if name not in self._columns:
            order = np.argsort(np.concatenate([each.times for each in self.tracks]), kind="stable")
            self._columns[name] = np.concatenate([getattr(each, name) for each in self.tracks])[order]
        return self._columns[name]

    def clear_view(self) -> tuple[float, np.ndarray]:
        """Choose the time and the pose of a sighting that shows the face well, and well apart from others."""
        track = max(self.tracks, key=lambda each: (each.plain, not each.crowded, len(each.times)))
        turned = np.hypot(*track.poses[:, 3:5].T) // 15 + abs(np.linspace(-1, 1, len(track.times)))
        # Without the mesh the angles are rough, and a faint detection may have slid off the face.
        doubt = np.where(np.isnan(track.lips), 6 + 20 * (1 - np.nan_to_num(track.scores)), 0)
        cut_off = track.poses[:, [X, Y]].min(axis=1) < track.poses[:, HEIGHT] / 2
        cut_off |= track.poses[:, Y] > 1 - track.poses[:, HEIGHT] / 2
        row = int(np.argmin(turned + doubt + 3 * cut_off))
        return float(track.times[row]), track.poses[row]

    def is_beside(self, other: "PersonTrack") -> bool:
        """Tell whether both were seen at once in different places, and so are two people."""
        return bool(np.fmax(self.strides_while_with(other), other.strides_while_with(self)) > ONE_FACE)

    def strides_while_with(self, other: "PersonTrack") -> float:
        """Tell how many face heights apart they usually were while both were seen; NaN if they never were."""
        if self.column("times")[-1] < other.column("times")[0] or other.column("times")[-1] < self.column("times")[0]:
            return np.nan
        spans = np.array([each.times[[0, -1]] for each in other._best])
        times, poses = (np.concatenate([getattr(each, name) for each in self._best]) for name in ("times", "poses"))
        latest = np.searchsorted(spans[:, 0], times, side="right") - 1
        shared = (latest >= 0) & (times <= np.maximum.accumulate(spans[:, 1])[latest])
        if not shared.any():
            return np.nan
        own, others = poses[shared], other.poses_at(times[shared])
        return float(np.median(np.linalg.norm(own[:, :2] - others[:, :2], axis=1) / np.fmax(own, others)[:, HEIGHT]))

    def poses_at(self, times: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(times, self.column("times"), each) for each in self.column("poses").T])

    def strides_from(self, time: float, x: float, y: float) -> float:
        """Tell how many face heights they were from that place at that time: infinite if they were not there."""
        if not any(each.times[0] - 0.5 <= time <= each.times[-1] + 0.5 for each in self.tracks):
            return np.inf
        [(own_x, own_y, height, *_)] = self.poses_at(np.array([time]))
        return float(np.hypot(own_x - x, own_y - y) / height)


def _best_views(tracks: Sequence[Track]) -> list[Track]:
    return sorted(
        (each for each in tracks if each.looks), key=lambda each: (not each.plain, each.crowded, -len(each.times))
    )[:GALLERY]


def resemblances(looks: Sequence[Looks], people: Sequence[PersonTrack]) -> np.ndarray:
    """Give the log odds that `looks` are of each person, or 0 where there is nothing to compare.

    Only the better half of the pairs of views counts: the rest may differ by a turn or the light.
    """
    galleries = [person.looks for person in people]
    odds = iter(similarity([view for gallery in galleries for view in gallery], looks).tolist())
    ranked = (sorted(chain.from_iterable(islice(odds, len(gallery)))) for gallery in galleries)
    return np.array([fmean(each[len(each) // 2 :]) if each else 0.0 for each in ranked])


def person_at(people: Iterable[PersonTrack], time: float, x: float, y: float) -> PersonTrack | None:
    """Find whose face was at a place, in frame heights."""
    strides = {person: person.strides_from(time, x, y) for person in people}
    return min((person for person in strides if strides[person] < ONE_FACE), key=strides.__getitem__, default=None)


def find_people(
    tracks: Iterable[Track], is_a_face: Callable[[PersonTrack], bool], same_seat: float
) -> list[PersonTrack]:
    """Join the tracks of one camera, in order of first sighting. Portraits are among the result, and never joined.

    `same_seat` is the log odds that two who are never seen together are one, if they keep to the same place.
    """
    tracks = sorted(tracks, key=lambda each: each.times[0])
    people: list[PersonTrack] = []
    # The surest tracks come first, so that a faint or a brief one cannot lead a person astray.
    for rank in (0, 1, 2):
        own = [each for each in tracks if (2 if not each.plain else int(each.seconds < BRIEF)) == rank]
        if not own:
            continue
        strays = _fill_gaps([each for each in people if each.alive], own) if rank else own
        people = _reunited([*people, *filter(is_a_face, _continued(strays, same_seat))], same_seat)
    return sorted(people, key=lambda each: each.tracks[0].times[0])


def _continued(tracks: Sequence[Track], same_seat: float) -> list[PersonTrack]:
    """Give each track, in order of time, to the person whom it continues or to a new one."""
    people: list[PersonTrack] = []
    for batch in _batches(tracks):
        odds = np.empty((len(batch), len(people)))
        for row, track in enumerate(batch):
            alike = resemblances([track.looks] if track.looks else [], people).clip(-7, 7)
            odds[row] = [_odds(person, track, same_seat, each) for person, each in zip(people, alike, strict=True)]
        owners = dict(zip(*linear_sum_assignment(odds.clip(0), maximize=True), strict=True))
        for row, track in enumerate(batch):
            if row in owners and odds[row, owners[row]] > 0:
                people[owners[row]].add([track])
            else:
                people.append(PersonTrack([track]))
    return people


def _batches(tracks: Sequence[Track]) -> Iterator[list[Track]]:
    """Group those that begin at about one time, and so compete for the same people."""
    batch: list[Track] = []
    for each in tracks:
        if batch and each.times[0] > min(batch[0].times[0] + BRIEF, batch[0].times[-1]):
            yield batch
            batch = []
        batch.append(each)
    if batch:
        yield batch


def _velocity(times: np.ndarray, poses: np.ndarray) -> np.ndarray:
    return (poses[-1, :2] - poses[0, :2]) / (times[-1] - times[0]) if len(times) > 1 else np.zeros(2)


def _odds(person: PersonTrack, track: Track, same_seat: float, resemblance: float) -> float:
    """Give the log odds that the track continues the person, or minus infinity where they cannot be above 0."""
    last = person.tracks[-1]
    gap = float(track.times[0] - last.times[-1])
    unbroken = gap < 0.4 and not (last.crowded or track.crowded)
    weight = same_seat + (8 if unbroken else 5 if gap < SHORT_GAP / 2 else 0)
    if gap < 0 or weight - 0.5 + resemblance <= 0:
        return -np.inf
    old, new = last.poses[-1], track.poses[0]
    height = max(old[HEIGHT], new[HEIGHT])
    if np.linalg.norm(new[:2] - old[:2]) > (2 + FASTEST * gap) * height:
        return -np.inf
    velocity = (_velocity(last.times[-4:], last.poses[-4:]) + _velocity(track.times[:4], track.poses[:4])) / 2
    expected = old[:2] + velocity * gap * (gap < SHORT_GAP)
    strides = np.linalg.norm(new[:2] - expected) / height + 2 * abs(np.log(new[HEIGHT] / old[HEIGHT]))
    place = weight * np.exp(-0.5 * (strides / (0.7 + 0.4 * min(gap, SHORT_GAP))) ** 2)
    return float(place - 0.5 + resemblance)


def _reunited(people: list[PersonTrack], same_seat: float) -> list[PersonTrack]:
    """Merge people who were never seen together and, with all their views known, prove to be one."""

    odds = np.full((len(people), len(people)), -np.inf)  # each pair once, with the earlier person as the row

    def compare(index: int, others: np.ndarray) -> None:
        alike = resemblances(people[index].looks, [people[other] for other in others])
        for other, resemblance in zip(others, alike, strict=True):
            row, column = sorted((index, other))
            odds[row, column] = _same_person(people[row], people[column], same_seat, resemblance)

    indices = np.arange(len(people))
    for index in range(len(people)):
        compare(index, indices[index + 1 :])
    while odds.max(initial=0) > 0:
        kept, lost = divmod(int(odds.argmax()), len(people))
        people[kept].add(people[lost].tracks)
        odds[lost] = odds[:, lost] = -np.inf
        indices = indices[indices != lost]
        compare(kept, indices[indices != kept])
    return [people[index] for index in indices]


def _same_person(one: PersonTrack, other: PersonTrack, same_seat: float, resemblance: float) -> float:
    """Give the log odds that two people of one camera are one."""
    if not (one.alive and other.alive) or one.is_beside(other):
        return -np.inf
    a, b = one.pose, other.pose
    seated = 0.75 < a[HEIGHT] / b[HEIGHT] < 1.33 and np.linalg.norm(a[:2] - b[:2]) < a[HEIGHT]
    doubled = one.strides_while_with(other) <= ONE_FACE
    return resemblance + same_seat * bool(seated) + 10 * doubled - 0.5


def _fill_gaps(people: list[PersonTrack], brief: list[Track]) -> list[Track]:
    """Give each brief track to the one person who was unseen then, and expected there. Returns the rest."""
    if not people or not brief:
        return brief
    times = np.array([each.times[0] for each in brief])
    poses = np.array([each.poses[0] for each in brief])
    strides = []
    for person in people:
        seen, expected = person.column("times"), person.poses_at(times)
        apart = np.linalg.norm(expected[:, :2] - poses[:, :2], axis=1) / expected[:, HEIGHT]
        unseen = np.searchsorted(seen, times - 0.01) == np.searchsorted(seen, times + 0.05)
        strides.append(np.where(unseen, apart + 2 * np.abs(np.log(poses[:, HEIGHT] / expected[:, HEIGHT])), np.inf))
    owners = np.where(np.min(strides, axis=0) < 1, np.argmin(strides, axis=0), -1)
    for index, person in enumerate(people):
        person.add([each for each, owner in zip(brief, owners, strict=True) if owner == index])
    return [each for each, owner in zip(brief, owners, strict=True) if owner < 0]
