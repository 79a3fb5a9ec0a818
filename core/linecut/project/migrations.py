"""Brings decisions versions 1 and 2 up to date.

They stored the names of faces by track number, where version 3 has spots.
A track's id is the start of its file's fingerprint and its number, from 1, among the tracks that were seen in the file.
Those tracks lie in the cache's `seen` folder, which nothing writes any more.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path

import numpy as np

from linecut.cast.face_finder import NEAR, Places
from linecut.project.decisions import Decisions
from linecut.project.records import Mark
from linecut.project.take_files import is_track_of
from linecut.scene import FaceName, Scene, Spot
from linecut.screenplay import Line
from linecut.script.ids import line_digest, line_key
from linecut.util.cache import Cache, Entry, entries_in

_FOLDER = "seen"
_HEAD_BYTES = 128  # of an entry, within which its fingerprint lies
_LONGEST_GAP = 5.0  # seconds between the parts of a file, or two sightings of a face: twice what those versions left
_X, _Y, _HEIGHT, _YAW = range(4)


@dataclass(frozen=True)
class _Track:
    times: np.ndarray  # (sightings,), in seconds of the file
    poses: np.ndarray  # (sightings, 6), with x as a share of the width

    def __post_init__(self) -> None:
        shaped = self.times.ndim == 1 and len(self.times) and self.poses.shape == (len(self.times), 6)
        if not (shaped and _are_numbers(self.times) and _are_numbers(self.poses)):
            raise ValueError("Expected a pose for each time")


@dataclass(frozen=True)
class _Seen:
    """A whole file, or one part of a long one."""

    fingerprint: str
    aspect: float
    tracks: tuple[_Track, ...]
    glances: np.ndarray  # the times of the frames that were searched

    def __post_init__(self) -> None:
        if not (self.glances.ndim == 1 and len(self.glances) and _are_numbers(self.glances) and 0 < self.aspect < 100):
            raise ValueError("Expected times and an aspect")


def _are_numbers(array: np.ndarray) -> bool:
    return array.dtype.kind == "f" and bool((abs(array) < 1e6).all())


def without_superseded_marks(decisions: Decisions) -> Decisions:
    """Drop the copy of a pin or ban that versions 1 and 2 left under a line's old words, when it was reworded."""

    def is_superseded(mark: Mark) -> bool:
        own = [each for each in decisions.rewrites if each.text and mark.at.fingerprint in each.footage]
        keys = [(each.line, line_key(Line(each.line, each.speaker or "", each.text or ""))) for each in own]
        ids = {id for id, key in keys if key == mark.line or id.startswith(line_digest(mark.line))}
        return bool(ids) and all(dict(keys)[id] != mark.line for id in ids)

    pins, bans, holds = (
        tuple(filterfalse(is_superseded, marks)) for marks in (decisions.pins, decisions.bans, decisions.holds)
    )
    return replace(decisions, pins=pins, bans=bans, holds=holds)


def placed_by_tracks(decisions: Decisions, cache: Cache) -> Decisions:
    """Give a spot to each name whose track is still in the cache. The others keep their ids."""
    heads = {path: _head(path) for path in entries_in(cache.folder / _FOLDER)}
    placed = {}
    for id, character in decisions.track_names.items():
        prefix, _, number = id.rpartition("-")
        if not (number.isdecimal() and len(number) < 10 and int(number)):
            continue
        loaded = (Entry(path, _Seen).load() for path in sorted(heads) if prefix.encode() in heads[path])
        parts = [each for each in loaded if each and is_track_of(id, each.fingerprint)]
        if len({each.fingerprint for each in parts}) == 1 and (spot := _agreed_spot(parts, int(number))):
            placed[id] = [FaceName(spot, character)]
    return _with_placed(decisions, placed)


def placed_by_people(decisions: Decisions, scenes: Sequence[Scene]) -> Decisions:
    """Give a spot to each name whose track is gone, but whose file shows only one person that it can mean."""
    placed = {}
    for places in map(Places, scenes if decisions.track_names else ()):
        for file in places.files:
            own = {id: name for id, name in decisions.track_names.items() if is_track_of(id, file)}
            faces = places.faces_in(file)
            if len(set(own.values())) != 1 or len({face.person.id for face in faces}) != 1:
                continue
            for id, character in own.items():
                # A name against analysis may have been for a face that is no longer found: a hand or a portrait that
                # was called nobody, or someone who came in after the first.
                if faces[0].person.character in (None, character) or (character and id.endswith("-1")):
                    placed[id] = [FaceName(face.appearance.at, character) for face in faces]
    return _with_placed(decisions, placed)


def _with_placed(decisions: Decisions, placed: dict[str, list[FaceName]]) -> Decisions:
    """They are older than any other name, so they go first."""
    newer = {name.at for name in decisions.names}
    names = dict.fromkeys(name for own in placed.values() for name in own if name.at not in newer)
    left = {id: character for id, character in decisions.track_names.items() if id not in placed}
    return replace(decisions, names=(*names, *decisions.names), track_names=left)


def _head(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_HEAD_BYTES)
    return b""


def _agreed_spot(parts: Sequence[_Seen], number: int) -> Spot | None:
    """A file was seen again when its sound or its proxy changed, and nothing says which time the number is from."""
    tracks = list(_numbered(parts, number))
    if not tracks:
        return None
    longest, part = max(tracks, key=lambda each: len(each[0].times))
    best, aspect = _clearest(longest, part.glances), part.aspect
    time, pose = float(longest.times[best]), longest.poses[best].tolist()
    for track, _ in tracks:
        nearest = abs(track.times - time).argmin()
        x, y = track.poses[nearest, [_X, _Y]] - (pose[_X], pose[_Y])
        if abs(track.times[nearest] - time) > _LONGEST_GAP or np.hypot(x * aspect, y) > NEAR * pose[_HEIGHT]:
            return None
    return Spot(parts[0].fingerprint, *(round(each, 3) for each in (time, pose[_X] * aspect, pose[_Y])))


def _clearest(track: _Track, glances: np.ndarray) -> int:
    """Pick the sighting at which new analysis is likeliest to find the face too, by index.

    That is the most frontal in the middle half of the longest stretch in which no search missed the face.
    """
    missed = np.setdiff1d(glances, track.times)
    stretches = np.searchsorted(missed, track.times)
    longest = np.flatnonzero(stretches == np.bincount(stretches).argmax())
    inner = longest[len(longest) // 4 : len(longest) - len(longest) // 4]
    return int(inner[abs(track.poses[inner, _YAW]).argmin()])


def _numbered(parts: Sequence[_Seen], number: int) -> Iterator[tuple[_Track, _Seen]]:
    """Give the track with that number, and its part, in each run of parts that is unbroken from the file's start."""
    waiting, tried = [(-1e-3, number)], set()
    while waiting:
        if (state := waiting.pop()) in tried:
            continue
        tried.add(state)
        end, left = state
        for part in parts:
            if end < part.glances[0] <= end + _LONGEST_GAP:
                if left <= len(part.tracks):
                    yield part.tracks[left - 1], part
                else:
                    waiting.append((float(part.glances.max()), left - len(part.tracks)))
