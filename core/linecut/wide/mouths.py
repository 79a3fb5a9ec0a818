"""Audio-visual detection: for each snippet of speech, whose mouth speaks it.

Everyone's lips are measured a few times a second: through a part of a snippet in a glimpse, or through all of it in a
watch. A check then goes frame by frame. A snippet that the tracks follow closely counts as watched.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from linecut.faces.excerpts import Check, Excerpt, Feed, frame_times
from linecut.faces.identity import PersonTrack
from linecut.faces.lips import LONGEST_STEP, lip_measures, speaking_odds
from linecut.faces.tracks import HEIGHT
from linecut.footage import Source
from linecut.speech.transcript import FRAME_RATE
from linecut.wide.chunks import Stretch, Watch
from linecut.wide.presence import places_at
from linecut.wide.recording import Camera, Recording, Reel, recording_seconds
from linecut.wide.snippets import Snippet, Speech

SHORTEST, MARGIN = 0.6, 0.08  # seconds: of an excerpt, and added on each side of a snippet
MOST_FACES = 4  # in an excerpt: the likeliest
STILL = -4.0  # log odds under which a mouth needs no closer look
GLIMPSE = 0.6  # seconds


@dataclass(frozen=True)
class MouthOdds:
    """What looking at the mouths has found, as `MouthEvidence` holds it."""

    storage_key = "mouth-odds"

    odds: np.ndarray  # (person, snippet)
    glimpsed: np.ndarray


class MouthEvidence:
    def __init__(
        self, recording: Recording, people: Sequence[Sequence[PersonTrack]], keys: Sequence[np.ndarray], speech: Speech
    ) -> None:
        """`people` has those of each camera, and `keys` the times of its key frames."""
        self._recording, self._people, self._snippets = recording, people, speech.snippets
        self._voice = np.sqrt(uniform_filter1d(speech.loudness, 8).clip(0))
        self._clock = np.arange(len(self._voice)) / FRAME_RATE
        self.odds = {person: self._from_tracks(person) for own in people for person in own}
        """For each snippet, the log odds that the person speaks it; NaN where their mouth was not seen."""
        self._glimpses = [
            [_glimpse(_span(snippet), sightings, own) for snippet in self._snippets]
            for sightings, own in zip(map(_sightings, people), keys, strict=True)
        ]
        self.costs = np.array([[each.cost if each else 0 for each in own] for own in self._glimpses]).sum(axis=0)
        """For each snippet, about the seconds that must be decoded for a glimpse of it."""
        self.glimpsed, self.watched, self.checked = self.costs == 0, self.costs == 0, np.zeros(len(self.costs), bool)

    def found(self) -> MouthOdds:
        return MouthOdds(np.array(list(self.odds.values())), self.glimpsed)

    def restore(self, found: MouthOdds) -> None:
        self.odds, self.glimpsed = dict(zip(self.odds, found.odds, strict=True)), found.glimpsed

    def glimpse(self, chosen: Sequence[int], watch: Watch) -> None:
        """Measure everyone's lips in a part of those snippets."""
        self.glimpsed[chosen] = True
        self._measure(chosen, watch, whole=False)

    def watch(self, chosen: Sequence[int], watch: Watch) -> None:
        """Measure everyone's lips all through those snippets."""
        self.glimpsed[chosen] = self.watched[chosen] = True
        self._measure(chosen, watch, whole=True)

    def _measure(self, chosen: Sequence[int], watch: Watch, *, whole: bool) -> None:
        wanted = [
            (index, *found)
            for camera, people, glimpses in zip(self._recording.cameras, self._people, self._glimpses, strict=True)
            for index in chosen
            if (part := glimpses[index])
            and (found := self._stretch(_span(self._snippets[index]) if whole else part[:2], camera, people))
        ]
        results = watch([(source.media, stretch) for *_, source, stretch in wanted])
        for (index, faces, source, _), seen in zip(wanted, results, strict=True):
            times = recording_seconds(source, seen.times)
            for column, person in enumerate(faces):
                self.odds[person][index] = self._speaking_odds(times, seen.lips[:, column], seen.expressions[:, column])

    def check(self, chosen: Sequence[int], check: Check) -> None:
        """Look closely at the likeliest mouths in those snippets."""
        self.checked[chosen] = True
        wanted = [
            (index, *found)
            for index in chosen
            for camera, people in zip(self._recording.cameras, self._people, strict=True)
            if (found := self._excerpt(index, camera, people))
        ]
        for (index, faces, _), mouths in zip(wanted, check([excerpt for *_, excerpt in wanted]), strict=True):
            for person, mouth in zip(faces, mouths or (), strict=False):
                if mouth.measures:
                    self.odds[person][index] = speaking_odds(mouth.measures)

    def _from_tracks(self, person: PersonTrack) -> np.ndarray:
        times, lips, expressions = (person.column(name) for name in ("times", "lips", "expressions"))
        spans = (slice(*np.searchsorted(times, _span(snippet))) for snippet in self._snippets)
        return np.array([self._speaking_odds(times[rows], lips[rows], expressions[rows]) for rows in spans])

    def _speaking_odds(self, times: np.ndarray, lips: np.ndarray, expressions: np.ndarray) -> float:
        if not len(times):
            return np.nan
        near = slice(*np.searchsorted(self._clock, (times[0] - 1, times[-1] + 1)))
        measures = lip_measures(times, lips, expressions, self._clock[near], self._voice[near])
        return speaking_odds(measures) if measures else np.nan

    def _on_reel(self, start: float, end: float, camera: Camera) -> tuple[Reel, float, float] | None:
        """Find the reel that holds the middle of a span, and the part of the span that it holds."""
        rate = float(self._recording.rate)
        reel = next((each for each in camera.reels if each.start <= (start + end) / 2 * rate < each.end), None)
        return (reel, max(start, reel.start / rate), min(end, reel.end / rate)) if reel else None

    def _stretch(
        self, wanted: tuple[float, float], camera: Camera, people: Sequence[PersonTrack]
    ) -> tuple[list[PersonTrack], Source, Stretch] | None:
        middle = np.array([sum(wanted) / 2])
        faces = [each for each in people if np.isfinite(places_at(each, middle, camera.aspect)).all()]
        if not faces or not (found := self._on_reel(*wanted, camera)):
            return None
        reel, *span = found
        # A quarter of a frame late, so that rounding cannot choose the one before a key frame.
        start, end = (float(_file_seconds(reel.source, each + 0.25 / self._recording.rate)) for each in span)
        poses = np.concatenate([each.poses_at(np.array(span[:1])) for each in faces])
        return faces, reel.source, Stretch(start, end, poses.round(3))

    def _excerpt(
        self, index: int, camera: Camera, people: Sequence[PersonTrack]
    ) -> tuple[list[PersonTrack], Excerpt] | None:
        span = _span(self._snippets[index])
        middle = sum(span) / 2 * float(self._recording.rate)
        part = next((each for each in self._recording.parts if each.start <= middle < each.end), None)
        if not part or not (found := self._on_reel(*span, camera)):
            return None
        reel, start, end = found
        times = frame_times(start, end - start)
        rivals = [each for each in people if not self.odds[each][index] < STILL]
        places = {person: places_at(person, times, camera.aspect)[:, :3] for person in rivals}
        faces = [person for person in rivals if len(times) and np.isfinite(places[person]).all()]
        faces.sort(key=lambda person: -np.nan_to_num(self.odds[person][index]) - np.log(places[person][0, HEIGHT]))
        if not (faces := faces[:MOST_FACES]):
            return None
        sound = tuple(
            Feed(each.source.media, each.channels, _file_seconds(each.source, start))
            for each in part.take.used_microphones
        )
        guides = np.array([places[person] for person in faces])
        return faces, Excerpt(reel.source.media, float(_file_seconds(reel.source, start)), guides, sound)


def _span(snippet: Snippet) -> tuple[float, float]:
    margin = max(MARGIN, (SHORTEST - snippet.end + snippet.start) / 2)
    return snippet.start - margin, snippet.end + margin


def _file_seconds(source: Source, seconds: float) -> Fraction:
    return Fraction(round(1000 * (source.offset + (1 + source.drift) * Fraction(seconds))), 1000)


class _Glimpse(NamedTuple):
    start: float
    end: float
    cost: float


def _sightings(people: Sequence[PersonTrack]) -> np.ndarray:
    return np.unique(np.concatenate([[], *(each.column("times") for each in people)]))


def _glimpse(span: tuple[float, float], sightings: np.ndarray, keys: np.ndarray) -> _Glimpse | None:
    """Choose the part of a span that is the least to decode. None if the tracks follow most of it, or have nobody."""
    start, end = span
    steps = np.diff(sightings[slice(*np.searchsorted(sightings, span))])
    if not len(sightings) or steps[steps < LONGEST_STEP].sum() >= (end - start) / 2:
        return None
    after = int(np.searchsorted(keys, start))
    if after < len(keys) and keys[after] + GLIMPSE <= end + MARGIN:
        return _Glimpse(keys[after], keys[after] + GLIMPSE, GLIMPSE)
    return _Glimpse(start, start + GLIMPSE, start + GLIMPSE - (keys[after - 1] if after else 0))
