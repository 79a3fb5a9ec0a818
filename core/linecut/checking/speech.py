"""What is said in each take, and who is in each camera's picture, by time."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from linecut.footage import Source, Take, same_camera
from linecut.scene import Face, Reading, Scene, Surroundings, View, Word
from linecut.screenplay import Line
from linecut.timecode import SECOND


class SpokenWord(NamedTuple):
    """A word on its take's clock."""

    text: str
    start: int
    end: int
    written: tuple[int, ...]  # the indices of Line.words that it stands for
    fault: str | None  # the kind of fault whose sound it lies in


@dataclass(eq=False)
class Utterance:
    """One saying of a line, however many cameras saw it."""

    line: Line
    readings: list[Reading]

    @cached_property
    def words(self) -> list[SpokenWord]:
        """Its words. A written word that was paraphrased or slurred away goes with the spoken word before it."""
        reading, count = self.readings[0], len(self.line.words)
        said = reading.words or (Word(self.line.text, reading.start, reading.end),)
        faults = [_fault_at(reading, word) for word in said] if reading.faults else [None] * len(said)
        if all(word.written is None for word in said):
            shares = [count * place // len(said) for place in range(len(said) + 1)]
            written = [list(range(shares[place], shares[place + 1])) for place in range(len(said))]
        else:
            written = [[word.written] if word.written is not None and word.written < count else [] for word in said]
            kept = {own[0]: own for own, fault in zip(written, faults, strict=True) if own and fault != "doubled"}
            skipped = (range(*fault.words) for fault in reading.faults if fault.kind == "skipped")
            absent = set(range(count)).difference(*written, *skipped)
            for index in absent if kept else ():
                kept[max((other for other in kept if other < index), default=min(kept))].append(index)
        return [
            SpokenWord(word.text, word.start, word.end, tuple(own), fault)
            for word, own, fault in zip(said, written, faults, strict=True)
        ]

    @cached_property
    def reach(self) -> tuple[int, int]:
        """From the earliest of its words to the latest."""
        return min(word.start for word in self.words), max(word.end for word in self.words)

    def seen_by(self, camera: Source) -> Reading | None:
        for reading in self.readings:
            if same_camera(reading.camera, camera):
                return reading
        return None


def _fault_at(reading: Reading, word: Word) -> str | None:
    middle = (word.start + word.end) / 2
    inside = (each.kind for each in reading.faults if each.start <= middle < each.end)
    return next((kind for kind in inside if kind in ("doubled", "other voice", "prompted")), None)


class TakeSpeech:
    """One take's utterances and other talk."""

    def __init__(self, scene: Scene, take: Take, readings: Sequence[Reading]) -> None:
        self.take, self.surroundings = take, scene.surroundings.get(take.id, Surroundings())
        self._scene, self._readings = scene, sorted(readings, key=lambda each: each.start)
        self._starts = [float(each.start) for each in self._readings]
        sayings: dict[tuple[int, int, int], list[Reading]] = defaultdict(list)
        for each in self._readings:
            sayings[each.line, each.start, each.end].append(each)
        self._utterances = [Utterance(scene.lines[line], own) for (line, _, _), own in sayings.items()]
        self._said_from, self._said_until = ([float(key[at]) for key in sayings] for at in (1, 2))
        self._latest_ends = list(accumulate(self._said_until, max))
        self._nested = self._latest_ends != self._said_until  # a line is said wholly during another
        self.sources = {source.media.fingerprint: source for source in take.sources}
        self._beside: dict[tuple[int, int], list[Reading | None]] = {}
        self._angles: dict[tuple[int, str], float] = {}

    def utterances(self, start: float, end: float) -> list[Utterance]:
        """List those that overlap a stretch of the take."""
        near = self._utterances[bisect_right(self._latest_ends, start) : bisect_left(self._said_from, end)]
        return [each for each in near if each.readings[0].end > start] if self._nested else near

    def distance_to(self, fingerprint: str, seconds: float) -> tuple[float, float]:
        """Count the samples from a moment of one of its files to its recording, and to its nearest reading."""
        offset, speed, _ = self.sources[fingerprint].timing
        moment, (first, last) = (seconds - offset) / speed * SECOND, self.take.extent
        place = bisect_right(self._starts, moment)
        gaps = (
            max(each.start - moment, moment - each.end, 0) for each in self._readings[max(place - 1, 0) : place + 1]
        )
        return max(first - moment, moment - last, 0), min(gaps, default=math.inf)

    def view_at(self, camera: Source, moment: float) -> View:
        """Return what a camera sees in the reading nearest to a moment."""
        place = bisect_right(self._starts, moment)
        if (key := (id(camera), place)) not in self._beside:
            sides = (
                map(self._readings.__getitem__, each) for each in (range(place)[::-1], range(len(self._starts))[place:])
            )
            self._beside[key] = [
                next((each for each in side if same_camera(each.camera, camera)), None) for side in sides
            ]
        before, after = self._beside[key]
        reading = after if not before or (after and after.start - moment < moment - before.end) else before
        return reading.view if reading else self._scene.cutaway_views.get(camera.media.fingerprint, View())

    def angle_on(self, camera: Source, face: Face) -> float:
        """Return the usual yaw of a face in a camera, which tells where the camera stands."""
        key = id(camera), face.person
        if key not in self._angles:
            views = (each.view for each in self._readings if same_camera(each.camera, camera) and each.view.faces)
            yaws = [view.faces[0].yaw for view in views if view.faces[0].person == face.person]
            self._angles[key] = median(yaws or [face.yaw])
        return self._angles[key]


class SceneSpeech:
    """Finds the take of a file. A take is indexed only once it is asked for."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._readings: dict[str, list[Reading]] = defaultdict(list)
        for reading in scene.readings:
            self._readings[reading.take.id].append(reading)
        self._takes: dict[str, dict[str, Take]] = defaultdict(dict)
        for take in scene.takes:
            for source in take.sources:
                self._takes[source.media.fingerprint][take.id] = take
        self._indexed: dict[str, TakeSpeech] = {}

    def has_file(self, fingerprint: str) -> bool:
        return fingerprint in self._takes

    def of_take(self, take: Take) -> TakeSpeech:
        if take.id not in self._indexed:
            self._indexed[take.id] = TakeSpeech(self._scene, take, self._readings[take.id])
        return self._indexed[take.id]

    def of_camera(self, camera: Source) -> TakeSpeech:
        """Find the take on whose clock one of the scene's cameras is."""
        takes = self._takes[camera.media.fingerprint].values()
        return self.of_take(next((each for each in takes if camera in each.cameras), None) or next(iter(takes)))

    def at(self, fingerprint: str, seconds: float) -> TakeSpeech | None:
        """Find the take at a moment of a file. A camera that ran on over several recordings is in a take with each."""
        if not (takes := self._takes.get(fingerprint)):
            return None
        if len(takes) == 1:
            return self.of_take(*takes.values())
        return min(map(self.of_take, takes.values()), key=lambda each: each.distance_to(fingerprint, seconds))
