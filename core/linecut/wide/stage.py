"""The Stage: all that analysis found in a recording, and all that directing may know.

Times are seconds on the recording's clock. Arrays have a column for each step of the recording.
"""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

import numpy as np

from linecut.errors import LinecutError
from linecut.scene import Spot
from linecut.wide.recording import Recording, recording_seconds

Role = Literal["cast", "ignored", "audience"]
HOLDS = ("", "blackout", "applause or music", "dance", "doubt")


@dataclass(frozen=True)
class StagePerson:
    name: str
    number: int  # from 1; it stays when they are named, or others are merged
    spot: Spot
    camera: int  # the widest that sees them
    x: float  # their usual place in it, in shares of the frame
    y: float
    role: Role = "cast"  # only the cast get shots
    named: bool = False  # by the user
    merged: tuple[Spot, ...] = ()  # the spots of those who were merged into them, who may have stood elsewhere


@dataclass(frozen=True)
class Casting:
    """The editor's name, merge or exclusion for one person. None leaves that to analysis."""

    who: Spot
    name: str | None = None
    ignored: bool | None = None
    same_as: Spot | None = None


@dataclass(frozen=True)
class TurnWord:
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Turn:
    """One voice's speech, across pauses of under a second."""

    person: int | None  # None for a voice that belongs to nobody in the picture
    start: float
    end: float
    words: tuple[TurnWord, ...] = ()
    confidence: float = 1.0

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class DialogueCue:
    """The people to show for a stretch of dialogue, in place of the speaker alone."""

    start: float
    end: float
    people: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Stage:
    """An analysed wide shot: who is where, and who speaks when."""

    storage_key = "stage"

    key: str  # changes with anything below
    recording: Recording
    people: tuple[StagePerson, ...]
    places: np.ndarray  # (camera, person, step): x, y and height in frame heights, and yaw; NaN while absent
    turns: tuple[Turn, ...]
    saliency: np.ndarray  # (person, step); from 1 up, someone draws the eye
    holds: np.ndarray  # for each step, why the wide must be held: an index into HOLDS
    notes: tuple[str, ...] = ()

    @property
    def cast(self) -> list[int]:
        """The indices into `people` of the performers."""
        return [index for index, person in enumerate(self.people) if person.role == "cast"]

    def seconds_spoken(self, person: int) -> float:
        """Add up how long one person, given by index, speaks."""
        return sum(turn.end - turn.start for turn in self.turns if turn.person == person)

    def person_at(self, spot: Spot) -> int | None:
        """Find the index of whoever was at the spot, or of whom they were merged into."""
        for index, person in enumerate(self.people):
            if spot in person.merged:
                return index
        for number, camera in enumerate(self.recording.cameras):
            for reel in (each for each in camera.reels if each.source.media.fingerprint == spot.fingerprint):
                frame = recording_seconds(reel.source, np.array(spot.time)) * float(self.recording.rate)
                if reel.start <= frame <= reel.end and self.people:
                    step = min(int(frame) // self.recording.step, self.places.shape[2] - 1)
                    x, y, height, _ = self.places[number, :, step].T
                    strides = np.nan_to_num(np.hypot(x - spot.x, y - spot.y) / height, nan=np.inf)
                    return int(strides.argmin()) if strides.min() < 1.5 else None
        return None

    def person(self, typed: str) -> int:
        """Find the index of someone by their name or their number."""
        names = [person.name for person in self.people]
        numbers = [str(person.number) for person in self.people]
        wanted = " ".join(typed.casefold().split())
        for spellings in ([name.casefold() for name in names], numbers, [f"person {each}" for each in numbers]):
            if wanted in spellings:
                return spellings.index(wanted)
        choices = get_close_matches(typed, names, 1) or names
        raise LinecutError(f"Nobody here is called {typed!r}" + (f": try {', '.join(choices)}." if names else "."))
