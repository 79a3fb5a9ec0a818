"""Who a camera saw in a recording, and where they were at each moment."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linecut.faces.identity import FASTEST, SHORT_GAP, PersonTrack, find_people
from linecut.faces.tracks import Track
from linecut.wide.chunks import PictureChunk
from linecut.wide.recording import Camera, recording_seconds

LONG_GAP = 30.0  # seconds unseen that count as present, for someone who kept their place
SAME_SEAT = 6.0  # log odds: people keep their seats, though they may cover their faces or turn
FAINT_ALONE = 0.4  # the usual score under which a track is not taken for a face


def people_of(camera: Camera, watched: dict[str, list[PictureChunk]], rate: float) -> list[PersonTrack]:
    """Find everyone living that the camera saw for more than a moment. Their times are the recording's."""
    length = max(reel.end for reel in camera.reels) / rate
    people = find_people(
        _on_recording_clock(camera, watched, rate), lambda person: person.score > FAINT_ALONE, SAME_SEAT
    )
    return [person for person in people if person.alive and person.seconds >= min(2.0, length / 3)]


def keys_of(camera: Camera, watched: dict[str, list[PictureChunk]], rate: float) -> np.ndarray:
    """Give the times on the recording's clock from which the camera's picture can be decoded."""
    found = []
    for reel in camera.reels:
        keys = [time for chunk in watched[reel.source.media.fingerprint] for time in chunk.keys]
        found.append(recording_seconds(reel.source, np.array(keys)).clip(reel.start / rate, reel.end / rate))
    return np.unique(np.concatenate(found))


def _on_recording_clock(camera: Camera, watched: dict[str, list[PictureChunk]], rate: float) -> Iterator[Track]:
    for reel in camera.reels:
        for piece in watched[reel.source.media.fingerprint]:
            for track in piece.tracks:
                times = recording_seconds(reel.source, track.times)
                used = slice(*np.searchsorted(times, (reel.start / rate - 0.001, reel.end / rate)))
                if len(times[used]):
                    yield replace(track, times=times).rows(used)


def places_at(person: PersonTrack, times: np.ndarray, aspect: float) -> np.ndarray:
    """Give x, y, height and yaw at each of the times; NaN while the person is away."""
    seen, places = person.column("times"), person.column("poses")
    found = person.poses_at(times)[:, :4]
    following = np.searchsorted(seen, times)
    before, after = (following - 1).clip(0), following.clip(max=len(seen) - 1)
    x, _, height, _ = found.T
    stayed = np.linalg.norm(places[after, :2] - places[before, :2], axis=1) < 1.5 * height
    inside = (x > 2 * height) & (x < aspect - 2 * height)
    gap = np.maximum(seen[after], times) - np.minimum(seen[before], times)
    beyond = before == after  # the first or the last sighting
    patience = np.where(stayed & inside, np.where(beyond, SHORT_GAP, LONG_GAP), np.where(beyond, 0.4, SHORT_GAP))
    jumped = np.abs(places[after, 0] - places[before, 0]) > (2 + FASTEST / 3 * gap) * height
    found[(gap > patience) | jumped] = np.nan
    return found
