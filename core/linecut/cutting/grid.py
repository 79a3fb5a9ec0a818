"""The grid of lines by readings from which a cut is chosen, and what is true of it whatever the style."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from statistics import median
from typing import Any

import numpy as np

from linecut.cutting.action import Action
from linecut.cutting.choices import Choices
from linecut.cutting.names import describe
from linecut.cutting.performances import TOUCHING, Performance, Performances, may_show
from linecut.errors import LinecutError
from linecut.idioms.clips import Clips
from linecut.idioms.tables import numbers_for
from linecut.scene import Reading, Scene
from linecut.timecode import SECOND, seconds_to_samples

DOUBTFUL = 0.5  # confidence below which a reading is a last resort
FASTEST = 15.0  # words a second; a reading that claims more has been misplaced
USUAL_PAUSE = seconds_to_samples(0.6)
NEARLY_AS_CLEAR = 4.0  # dB

LAST_RESORTS = {
    "": "",
    "no pause": "cut out of running speech",
    "doubtful": "a doubtful match",
    "no good": "from a no-good take",
    "talked over": "talked over",
    "fumbled": "fumbled",
    "false start": "a false start",
    "other voice": "in someone else's voice",
}
"""Why a reading is used only when there is no better, from least bad."""
RANK = {reason: rank for rank, reason in enumerate(LAST_RESORTS)}
_BY_RANK = tuple(LAST_RESORTS.values())


class Grid:
    """Arrays here are lines by columns. The last column is the gap that stands in for a line with no reading."""

    def __init__(self, scene: Scene) -> None:
        self.scene, readings = scene, scene.readings
        self.performances = played = Performances(scene)
        self.rows: list[list[int]] = [[] for _ in scene.lines]
        for number, reading in enumerate(readings):
            self.rows[reading.line].append(number)
        self.gap = max(map(len, self.rows), default=0)
        self.index = np.zeros((len(self.rows), self.gap + 1), int)
        self.real = np.zeros(self.index.shape, bool)
        for line, row in enumerate(self.rows):
            self.index[line, : len(row)], self.real[line, : len(row)] = row, True
        self.places = {readings[n].id: (line, at) for line, row in enumerate(self.rows) for at, n in enumerate(row)}
        self._angle = numbers_for((id(reading.take), id(reading.camera)) for reading in readings)
        self._angles = [readings[number] for number in np.unique(self._angle, return_index=True)[1]]
        self._descriptions: dict[str, str] = {}
        self._may_show: dict[str, np.ndarray] = {}
        self._clip_columns: dict[Hashable, np.ndarray] = {}  # Candidates adds those that depend on the grid
        self.clips = Clips(scene, self.index, self._clip_columns)

        self.played = played.of[self.index]  # the number of each reading's performance
        self.start, self.end = self._by_performance(played.start), self._by_performance(played.end)
        self.seconds = (self.end - self.start) / SECOND
        self.overlaps_before, self.overlaps_after = map(
            self._by_performance, (played.overlaps_before, played.overlaps_after)
        )
        self.alone = self.real & ~self.overlaps_before & ~self.overlaps_after
        self.first_frame = self._by_angle(lambda each: each.camera.extent.start if each.camera else 0)
        self.last_frame = self._by_angle(lambda each: each.camera.extent.end if each.camera else 0)
        # A reading that its camera missed part of is as good as a wild line.
        self.filmed = self._by_angle(lambda each: each.camera is not None)
        self.filmed &= (self.first_frame - TOUCHING <= self.start) & (self.end <= self.last_frame + TOUCHING)
        self.may_show_speaker = self.filmed & self._by_reading(
            lambda each: may_show(each.view, scene.lines[each.line].speaker)
        )
        self.partial = self._by_reading(lambda each: not each.complete)
        self.fault = self._by_reading(_worst_fault)  # this and the next two are values of RANK
        self.flaw = self._flaws()
        self.resort = np.maximum.reduce([self.fault, self.flaw, self.partial * RANK["false start"]])
        self.listening = self.filmed & self.alone & ~self.may_show_speaker
        self.picture_only = self._picture_only()
        self.action = Action(scene, played, self.played, self.real)
        longest = np.array([self.action.longest_pause(line) for line in range(len(self.rows))])
        # Said in turn, after no longer a pause than a cut may have.
        self.in_turn = self._by_performance(played.runs_on & (played.pause <= longest[played.line]))
        self.previous = self._previous()
        self.miked = self._miked()

    def _by_reading(self, measure: Callable[[Reading], Any]) -> np.ndarray:
        return np.array([measure(each) for each in self.scene.readings])[self.index] * self.real

    def _by_angle(self, measure: Callable[[Reading], Any]) -> np.ndarray:
        """Tabulate a measure that depends only on a reading's take and camera."""
        return np.array([measure(each) for each in self._angles])[self._angle[self.index]] * self.real

    def _by_performance(self, values: np.ndarray) -> np.ndarray:
        return values[self.played] * self.real

    def _listed(self, grid: np.ndarray) -> np.ndarray:
        """Flatten a grid into the order of the scene's readings."""
        listed = np.empty(len(self.scene.readings), grid.dtype)
        listed[self.index[self.real]] = grid[self.real]
        return listed

    def may_show(self, character: str) -> np.ndarray:
        """Mark the readings in which the character is seen, or might be one of the unnamed faces."""
        if character not in self._may_show:
            self._may_show[character] = self._by_reading(lambda each: may_show(each.view, character))
        return self._may_show[character]

    def reading(self, line: int, column: int) -> Reading:
        return self.scene.readings[self.rows[line][column]]

    def readings(self, columns: np.ndarray) -> list[Reading | None]:
        """Return the reading in each line's column, or None for the gap."""
        return [None if at == self.gap else self.reading(line, at) for line, at in enumerate(columns.tolist())]

    def performance(self, line: int, column: int) -> Performance:
        return self.performances[int(self.played[line, column])]

    def describe(self, reading: Reading) -> str:
        """Describe a reading, with its number if its take has several of that line."""
        if reading.id not in self._descriptions:
            row = (self.scene.readings[number] for number in self.rows[reading.line])
            self._descriptions[reading.id] = describe(reading, [each for each in row if each.take is reading.take])
        return self._descriptions[reading.id]

    def last_resort(self, reading: Reading) -> str:
        """Say why a reading is a last resort, or return ""."""
        return _BY_RANK[self.resort[self.places[reading.id]]]

    def columns_of(self, readings: Sequence[Reading | None]) -> np.ndarray:
        """Return the column of each line's reading, or the gap for None."""
        places = [self.places.get(each.id, (-1, 0)) if each else (n, self.gap) for n, each in enumerate(readings)]
        if [line for line, _ in places] != list(range(len(self.rows))):
            raise LinecutError("These readings are not one for each line of this scene, in order.")
        return np.array([column for _, column in places])

    def _flaws(self) -> np.ndarray:
        """Rank each reading, leaving aside its faults and whether it is a false start."""
        words = self._by_reading(lambda each: len(each.words))
        doubtful = self.real & ((self.clips.confidence < DOUBTFUL) | (words - 1 > FASTEST * self.seconds))
        doubtful &= self.fault < RANK["fumbled"]  # which explains the doubt
        no_good = self._by_angle(lambda each: each.take.slate_for(each.camera).no_good)
        talked_over = self._by_performance(self.performances.talked_over)
        return np.select([talked_over, no_good, doubtful], [RANK["talked over"], RANK["no good"], RANK["doubtful"]])

    def _picture_only(self) -> np.ndarray:
        """Mark the readings with a fault that no camera saw, so that other sound can be laid under them."""
        faulty = self.filmed & self.alone & ~self.partial & (self.fault >= RANK["fumbled"])
        if not faulty.any():
            return faulty
        seen = self.may_show_speaker & (~self.clips.off_screen | self.clips.speaker_visible)
        return faulty & ~np.isin(self.played, self.played[seen])

    def _previous(self) -> np.ndarray:
        """Return the column that each picture runs on from, or -1."""
        cameras: dict[object, int] = {}
        camera = self._by_angle(lambda each: cameras.setdefault(each.camera, len(cameras)))
        keys, runs_on = self.played * len(cameras) + camera, self.filmed & self.in_turn
        columns = dict(zip(keys[self.filmed].tolist(), np.nonzero(self.filmed)[1].tolist(), strict=True))
        previous = np.full(self.index.shape, -1)
        previous[runs_on] = [columns.get(key, -1) for key in (keys[runs_on] - len(cameras)).tolist()]
        return previous

    @cached_property
    def runs_on(self) -> np.ndarray:
        """(lines - 1, from, to): whether the sound runs on."""
        pairs = self.real[:-1, :, None] & self.in_turn[1:, None, :]
        return pairs & (self.played[:-1, :, None] == self.played[1:, None, :] - 1)

    def _miked(self) -> np.ndarray:
        """Mark the readings that are on microphone.

        The boom follows the cameras. For a line that no camera faced, the clearest readings count.
        """
        favoured = np.isin(self.played, self.played[self.real & self.clips.speaker_visible]) & self.real
        speakers = np.array([line.speaker for line in self.scene.lines])[:, None]
        for name in {each.character for angle in self._angles for each in angle.take.microphones if each.character}:
            favoured |= (speakers == name) & self._wears_a_microphone(name)
        clarity = self.clips.clarity
        own = self.real & (self.fault != RANK["other voice"])
        own |= self.real & ~own.any(1, keepdims=True)
        favoured &= own
        clearest = clarity >= clarity.max(1, where=own, initial=-np.inf, keepdims=True) - NEARLY_AS_CLEAR
        wild = self._by_angle(lambda each: not each.take.cameras)
        return own & (favoured | clearest & (wild | ~favoured.any(1, keepdims=True)))

    def _wears_a_microphone(self, name: str) -> np.ndarray:
        return self._by_angle(lambda each: any(worn.character == name for worn in each.take.microphones))

    @cached_property
    def usual_pauses(self) -> list[int]:
        """How long the actors tend to wait before each line."""
        pauses, known = map(self._by_performance, (self.performances.pause, self.performances.runs_on))
        rows = (row[own].tolist() for row, own in zip(pauses, known, strict=True))
        return [round(median(row)) if row else USUAL_PAUSE for row in rows]

    def permitted(self, choices: Choices) -> np.ndarray:
        """Mark the readings that the editor has not ruled out."""
        permitted = self.real & ~self.marked(choices.banned)
        return permitted & ~self._by_angle(lambda each: each.take.id in choices.excluded)

    def marked(self, ids: frozenset[str]) -> np.ndarray:
        """Mark the readings with those ids."""
        marked = np.zeros(self.index.shape, bool)
        for each in self.places.keys() & ids:
            marked[self.places[each]] = True
        return marked


def _worst_fault(reading: Reading) -> int:
    return max(RANK.get(fault.kind, RANK["fumbled"]) for fault in reading.faults) if reading.faults else 0
