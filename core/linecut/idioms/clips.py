"""Readings as an idiom sees them: many at once, each label an array."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from operator import attrgetter
from statistics import median
from typing import Any, TypeVar

import numpy as np

from linecut.idioms.addressing import addressed
from linecut.idioms.tables import Faces, numbers_for, table_of
from linecut.scene import Face, Reading, Scene, View
from linecut.timecode import SECOND

T = TypeVar("T")

# A walk through a scene's readings costs more than what is read on the way, so all of these are read in one.
_FIELDS = (
    *("line", "confidence", "view.size", "view.expressiveness", "view.softness", "view.shake"),
    *(f"delivery.{each}" for each in ("volume", "clarity", "pitch", "energy", "rate", "faithfulness", "clipping")),
)


class _Field:
    """A label of `Clips` that is the reading's field of the same name. None becomes NaN."""

    def __init__(self, least: float = -np.inf) -> None:
        self.least = least

    def __set_name__(self, owner: type, name: str) -> None:
        self.place = [each.rpartition(".")[2] for each in _FIELDS].index(name)

    def __get__(self, clips: "Clips", owner: type) -> np.ndarray:
        def make() -> np.ndarray:
            table = clips._shared("fields", lambda: table_of(clips.scene.readings, _FIELDS))
            return np.maximum(table[:, self.place], self.least)

        return clips._kept(self, make)


class _OfLargestFace:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, clips: "Clips", owner: type) -> np.ndarray:
        def make() -> np.ndarray:
            faces = clips._faces(None)
            return faces.spread(self.name, np.diff(faces.reading, prepend=-1) > 0)

        return clips._kept(self, make)


class Clips:
    """Some of a scene's readings, in any shape. The two `Clips` of a transition broadcast against each other."""

    line = _Field()
    confidence = _Field()
    size = _Field()
    expressiveness = _Field()
    softness = _Field()
    shake = _Field()
    clarity = _Field()
    pitch = _Field()
    energy = _Field()
    rate = _Field()
    faithfulness = _Field()
    clipping = _Field()
    volume = _Field(least=1e-6)
    x = _OfLargestFace()
    y = _OfLargestFace()
    height = _OfLargestFace()
    yaw = _OfLargestFace()

    def __init__(self, scene: Scene, index: np.ndarray, columns: dict[Hashable, Any], dubbed: bool = True) -> None:
        """`index` points into `scene.readings`. `columns` starts with what only cutting knows, and grows."""
        self.scene, self.index, self._columns, self._dubbed = scene, index, columns, dubbed

    def at(self, index: np.ndarray) -> "Clips":
        return Clips(self.scene, index, self._columns, self._dubbed)

    def heard(self, *, dubbed: bool) -> "Clips":
        """In a style that does, or does not, hear an off-screen speaker from their own setup."""
        return Clips(self.scene, self.index, self._columns, dubbed)

    def column(self, key: Hashable, measure: Callable[[Reading], Any], dtype: type = np.float32) -> np.ndarray:
        """Any measure of a reading as an array, worked out once for each `key`."""
        return self._kept(key, lambda: np.array([measure(reading) for reading in self.scene.readings], dtype))

    def _shared(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._columns:
            self._columns[key] = make()
        return self._columns[key]

    def _kept(self, key: Hashable, make: Callable[[], np.ndarray]) -> np.ndarray:
        return self._shared(key, make)[self.index]

    def _faces(self, when: str | None) -> Faces:
        return self._shared(("faces", when), lambda: Faces(self.scene.readings, when))

    def _number(self, key: str, measure: Callable[[View], Hashable]) -> np.ndarray:
        """For a measure that depends only on who is seen, and so has the same few values again and again."""
        readings, who = self.scene.readings, attrgetter("person", "character")

        def make() -> np.ndarray:
            casts = self._shared("casts", lambda: numbers_for(tuple(map(who, each.view.faces)) for each in readings))
            return numbers_for(measure(readings[first].view) for first in np.unique(casts, return_index=True)[1])[casts]

        return self._kept(key, make)

    @property
    def length(self) -> np.ndarray:
        return self.column("length", lambda reading: max((reading.end - reading.start) / SECOND, 0.01))

    @property
    def count(self) -> np.ndarray:
        return self._kept("count", lambda: self._faces(None).counts.astype(np.float32))

    def label(self, name: str) -> np.ndarray:
        """One of the user's own labels."""
        return self.column(("label", name), lambda reading: reading.labels.get(name))

    @property
    def intensity(self) -> np.ndarray:
        def measure(reading: Reading) -> float | None:
            words = self.scene.sentiments[reading.line]
            return words.intensity if reading.intensity is None and words else reading.intensity

        return self.column("intensity", measure, float)

    @property
    def positive(self) -> np.ndarray:
        sentiments = self.scene.sentiments
        return self.column("positive", lambda reading: words.positive if (words := sentiments[reading.line]) else None)

    @property
    def circled(self) -> np.ndarray:
        return self.column("circled", lambda reading: reading.take.slate_for(reading.camera).circled, bool)

    @property
    def single(self) -> np.ndarray:
        """One person is favoured, cleanly or over a shoulder."""
        return self.column("single", lambda reading: reading.view.framing in ("single", "over-the-shoulder"), bool)

    @property
    def off_screen(self) -> np.ndarray:
        """The script marks the line (V.O.) or (O.S.)."""
        return self.column("off_screen", lambda reading: self.scene.lines[reading.line].off_screen, bool)

    @property
    def on_microphone(self) -> np.ndarray:
        """The speaker is on microphone, or the style will put a reading on microphone under this picture."""
        return self._columns["miked_or_dubbed" if self._dubbed else "miked"][self.index]

    @property
    def speaker_visible(self) -> np.ndarray:
        return self.shows_speaker_of(0)

    def shows_speaker_of(self, later: int) -> np.ndarray:
        """Whoever has the line that many after this one is visible: -1 for the line before."""
        speakers = dict(enumerate((line.speaker for line in self.scene.lines), -later))
        return self._shows_by_line(("speaker", later), speakers.get)

    def shows(self, character: str) -> np.ndarray:
        return self._shows_by_line(("shows", character), lambda _: character)

    @property
    def shows_addressed(self) -> np.ndarray:
        """The one whom the line is spoken to is visible."""
        return self._shows_by_line("addressed", lambda number: addressed(self.scene, number))

    def _shows_by_line(self, key: Hashable, who: Callable[[int], str | None]) -> np.ndarray:
        def make() -> np.ndarray:
            wanted, faces = np.array([who(number) or "" for number in range(len(self.scene.lines))]), self._faces(None)
            theirs = (faces.character == wanted[self.at(faces.reading).line.astype(int)]) & (faces.character != "")
            return np.bincount(faces.reading[theirs], minlength=len(self.scene.readings)) > 0

        return self._kept(key, make)

    @property
    def visible(self) -> np.ndarray:
        """A number that is equal where the same characters are visible."""
        return self._number("visible", lambda view: view.visible)

    @property
    def people(self) -> np.ndarray:
        """A number that is equal where the same faces are visible, named or not."""
        return self._number("people", lambda view: frozenset(map(_who, view.faces)))

    @property
    def subject(self) -> np.ndarray:
        """A number that is equal where the largest face is the same person's."""
        return self._number("subject", lambda view: _who(view.faces[0]) if view.faces else None)

    @property
    def angle(self) -> np.ndarray:
        """The usual yaw of the largest face through its take, which tells of the camera more than of the actor."""

        def make() -> np.ndarray:
            everything = self.at(np.arange(len(self.scene.readings)))
            cameras = [reading.camera and reading.camera.media.fingerprint for reading in self.scene.readings]
            setups = list(zip(cameras, everything.subject.tolist(), strict=True))
            yaws = defaultdict(list)
            for setup, yaw in zip(setups, everything.yaw.tolist(), strict=True):
                yaws[setup].append(yaw)
            usual = {setup: median(values) for setup, values in yaws.items()}
            return np.array([usual[setup] for setup in setups], np.float32)

        return self._kept("angle", make)

    @property
    def everyone(self) -> list[str]:
        """The characters whose faces the scene holds."""
        return [name for name in self.scene.characters if name in self._faces(None).named]

    def face(self, character: str, measure: str, when: str | None = None) -> np.ndarray:
        """A field of one character's `Face`: over the reading, or when "opening" or "closing". NaN where unseen."""

        faces = self._faces(when)
        return self._kept(
            ("face", character, when, measure), lambda: faces.spread(measure, faces.character == character)
        )

    def movement(self, when: str) -> tuple[np.ndarray, np.ndarray]:
        """Of the largest face when "opening" or "closing": right and down, in face heights a second."""
        both = self.column(("movement", when), attrgetter(f"view.{when}.movement"))
        return both[..., 0], both[..., 1]

    def follows(self, earlier: "Clips") -> np.ndarray:
        """These run straight on from `earlier` in one camera's recording, so that there is no cut."""
        return self._columns["previous"][self.index] == earlier.index

    def continues(self, earlier: "Clips") -> np.ndarray:
        """These run straight on from `earlier` in one performance, perhaps seen by another camera."""
        return self._columns["earlier"][self.index] == self._columns["performance"][earlier.index]

    @property
    def led_into(self) -> np.ndarray:
        """In its take the line before comes just before, with no reset or other talk between."""
        return self._columns["earlier"][self.index] >= 0

    @property
    def leads_on(self) -> np.ndarray:
        return self._kept("leads on", lambda: np.isin(self._columns["performance"], self._columns["earlier"]))

    @property
    def lead(self) -> str:
        """The character with the most lines."""
        return Counter(line.speaker for line in self.scene.lines).most_common(1)[0][0]


def _who(face: Face) -> str:
    return face.character or face.person
