"""Matches people across the cameras, tells the cast from the audience, and applies the editor's changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from linecut.faces.identity import PersonTrack, person_at, resemblances
from linecut.faces.tracks import Track
from linecut.scene import Spot
from linecut.wide.recording import Recording, recording_seconds
from linecut.wide.speakers import SURE
from linecut.wide.stage import Casting, StagePerson

MOST_CAST = 12
SIZES = (0.55, 2.2)  # of a silent face against the cast's, beyond which it is behind the stage or in front of it
SPEAKS = 3  # snippets


@dataclass(eq=False)
class Member:
    by_camera: dict[int, PersonTrack]  # the widest first
    lips: np.ndarray  # for each snippet, the log odds that their mouth speaks it
    person: StagePerson

    def absorb(self, other: "Member") -> None:
        for camera, track in other.by_camera.items():
            if camera in self.by_camera:
                own = self.by_camera[camera]
                self.by_camera[camera] = PersonTrack([*own.tracks, *_while_away(track, own)])
            else:
                self.by_camera[camera] = track
        self.lips = np.fmax(self.lips, other.lips)


def _while_away(person: PersonTrack, other: PersonTrack) -> Iterator[Track]:
    """Yield the parts of a person's tracks in which the other is not on screen, since nobody is in two places."""
    absences = np.r_[-np.inf, other.stays.ravel(), np.inf].reshape(-1, 2)
    for track in person.tracks:
        for left, back in absences:
            rows = slice(np.searchsorted(track.times, left, "right"), np.searchsorted(track.times, back))
            if len(track.times[rows]):
                yield track.rows(rows)


def find_cast(
    recording: Recording,
    tracks: Sequence[list[PersonTrack]],
    mouths: Mapping[PersonTrack, np.ndarray],
    castings: Sequence[Casting],
) -> list[Member]:
    """List the cast from left to right, then the audience. A number stays with its person whatever is decided."""
    members: list[Member] = []
    for camera in sorted(range(len(tracks)), key=lambda camera: -len(tracks[camera])):
        candidates = [
            Member({camera: track}, mouths[track], _person(recording, camera, track)) for track in tracks[camera]
        ]
        _mark_audience(candidates, camera, recording.seconds)
        odds = np.array([[_same_person_odds(new, old, camera) for old in members] for new in candidates]).reshape(
            len(candidates), len(members)
        )
        pairs = {
            row: column
            for row, column in zip(*linear_sum_assignment(odds, maximize=True), strict=True)
            if odds[row, column] > -1
        }
        for row, column in pairs.items():
            members[column].absorb(candidates[row])
        members += sorted((new for row, new in enumerate(candidates) if row not in pairs), key=lambda new: new.person.x)
    members.sort(key=lambda member: member.person.role != "cast")
    for number, member in enumerate(members, 1):
        member.person = replace(member.person, name=f"Person {number}", number=number)
    # Found before any merge, which may take a face from its spot.
    spots = [spot for each in castings for spot in (each.who, each.same_as) if spot]
    found = {spot: owner for spot in spots if (owner := _member_at(spot, members, recording))}
    for casting in castings:
        _apply_casting(casting, members, found)
    return members


def _person(recording: Recording, camera: int, track: PersonTrack) -> StagePerson:
    time, pose = track.clear_view()
    x, y = pose[:2].tolist()
    reels = recording.cameras[camera].reels
    source = next((reel for reel in reels if time < reel.end / recording.rate), reels[-1]).source
    spot = Spot(
        source.media.fingerprint, *(round(each, 3) for each in (source.offset + (1 + source.drift) * time, x, y))
    )
    usual = np.median(track.column("poses"), axis=0).tolist()
    return StagePerson("", 0, spot, camera, usual[0] / recording.cameras[camera].aspect, usual[1])


def _mark_audience(candidates: list[Member], camera: int, seconds: float) -> None:
    """Mark those who never speak and are far from the cast's size, at the frame's foot, fleeting or in a crowd."""
    if not candidates:
        return
    heights = np.array([np.median(each.by_camera[camera].column("poses")[:, 2]) for each in candidates])
    durations = np.array([each.by_camera[camera].seconds for each in candidates])
    lips = np.nan_to_num([each.lips for each in candidates])
    spoke = ((lips >= SURE) & (lips == lips.max(axis=0))).sum(axis=1)
    speaks = spoke >= np.maximum(SPEAKS, 0.01 * np.isfinite([each.lips for each in candidates]).sum(axis=1))
    on_stage = np.array([each.person.y < 0.85 for each in candidates])
    usual = np.median(heights[speaks]) if speaks.any() else heights[np.argmax(on_stage * durations * heights)]
    fitting = (
        (SIZES[0] * usual < heights) & (heights < SIZES[1] * usual) & (durations > min(0.1 * seconds, 10)) & on_stage
    )
    cast = speaks | fitting
    if cast.sum() > MOST_CAST and speaks.any():
        cast = speaks
    chosen = [index for index in np.lexsort((-durations * heights, -spoke)) if cast[index]][:MOST_CAST]
    for index, member in enumerate(candidates):
        if index not in chosen:
            member.person = replace(member.person, role="audience")


def _same_person_odds(new: Member, old: Member, camera: int) -> float:
    """Give the log odds that two cameras show one person, from appearance and from lips that move together."""
    looks = resemblances(new.by_camera[camera].looks, list(old.by_camera.values())).max()
    both = np.isfinite(new.lips) & np.isfinite(old.lips)
    one, other = new.lips[both] >= SURE, old.lips[both] >= SURE
    either = int((one | other).sum())
    return looks + min(either, 10) * ((one & other).sum() / max(either, 1) - 0.3)


def _member_at(spot: Spot, members: Sequence[Member], recording: Recording) -> Member | None:
    for number, camera in enumerate(recording.cameras):
        for source in {reel.source for reel in camera.reels if reel.source.media.fingerprint == spot.fingerprint}:
            owners = {each.by_camera[number]: each for each in members if number in each.by_camera}
            if track := person_at(owners, float(recording_seconds(source, np.array(spot.time))), spot.x, spot.y):
                return owners[track]
    return None


def _apply_casting(casting: Casting, members: list[Member], found: dict[Spot, Member]) -> None:
    """`found` has the member at each spot, and is kept true through a merge."""
    member = found.get(casting.who)
    if member is None:
        return
    if casting.name:
        role = "cast" if member.person.role == "audience" else member.person.role
        member.person = replace(member.person, name=casting.name, named=True, role=role)
    if casting.ignored is not None:
        member.person = replace(member.person, role="ignored" if casting.ignored else "cast")
    if casting.same_as and (kept := found.get(casting.same_as)) and kept is not member:
        spots = [spot for spot, owner in found.items() if owner is member]
        found.update(dict.fromkeys(spots, kept))
        merged = (*kept.person.merged, *member.person.merged, member.person.spot, *spots)
        kept.person = replace(kept.person, merged=tuple(dict.fromkeys(merged)))
        kept.absorb(member)
        members.remove(member)
