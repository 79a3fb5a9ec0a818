"""Gains that bring every take's dialogue to one level."""

import re
from collections import defaultdict
from functools import cached_property
from statistics import fmean, median

from linecut.cutting.candidates import Candidates
from linecut.footage import Take
from linecut.scene import Reading
from linecut.screenplay import Line

LOUDEST = -20.0  # LUFS; above this, the peaks of speech would clip
MOST_BOOST, MOST_CUT = 12.0, 30.0  # dB; a clip's level in Premiere goes little higher
ORDINARY = 4.0  # LU either side of a character's usual; what a line always has beyond this is a shout or a whisper
WHISPERED = re.compile(r"whisper|murmur|mutter|hushed|sotto|under (?:his|her|their) breath|quiet|soft", re.IGNORECASE)
SHOUTED = re.compile(r"shout|yell|scream|roar|bellow|loud", re.IGNORECASE)


class Levels:
    def __init__(self, grid: Candidates) -> None:
        self.grid = grid

    @cached_property
    def _miked(self) -> dict[tuple[str, str], list[tuple[int, float]]]:
        """The line and loudness of each on-microphone reading, by take and character."""
        scene, groups = self.grid.scene, defaultdict(list)
        for number in self.grid.index[self.grid.miked].tolist():
            each = scene.readings[number]
            groups[each.take.id, scene.lines[each.line].speaker].append((each.line, each.delivery.loudness))
        return groups

    @cached_property
    def _usual(self) -> dict[tuple[str, str], float]:
        """The loudness of each character's ordinary voice in each take, which may not be their commonest."""
        lines, usual = self.grid.scene.lines, {}
        directed = [_directed(line, WHISPERED, SHOUTED) for line in lines]
        for key, group in self._miked.items():
            plain = [loudness for line, loudness in group if not directed[line]]
            usual[key] = median(plain or [loudness for _, loudness in group])
        by_character = defaultdict(list)
        for (_, character), loudness in usual.items():
            by_character[character].append(loudness)
        ordinary = max(map(median, by_character.values()))
        # Someone who is far under the others, but for lines at their level, whispers the rest.
        loudest: dict[str, float] = defaultdict(float)
        for line, above in self._above(usual).items():
            if not _directed(lines[line], SHOUTED):
                loudest[lines[line].speaker] = max(loudest[lines[line].speaker], above)
        under = {name: min(ordinary - median(own), loudest[name]) for name, own in by_character.items()}
        return {key: own + (under[key[1]] if under[key[1]] > ORDINARY else 0) for key, own in usual.items()}

    def _above(self, usual: dict[tuple[str, str], float]) -> dict[int, float]:
        """Return, by line, how much louder than its speaker's usual it is played, in take after take."""
        differences = defaultdict(list)
        for key, group in self._miked.items():
            for line, loudness in group:
                differences[line].append(loudness - usual[key])
        return {line: median(values) for line, values in differences.items()}

    @cached_property
    def target(self) -> float:
        """The footage's own usual level, lowered a little where a quiet take could not be raised to it."""
        usual = median(self._usual.values())
        reachable = min(self._usual.values()) + MOST_BOOST - ORDINARY / 2
        return min(usual, max(reachable, usual - 8), LOUDEST)

    @cached_property
    def _dynamics(self) -> dict[int, float]:
        """By line: how much louder or softer than ordinary it is played, in take after take."""
        usual = self._above(self._usual)
        return {line: value - max(min(value, ORDINARY), -ORDINARY) for line, value in usual.items()}

    def gain(self, readings: list[Reading]) -> float:
        """Return the gain, in dB, for readings that are heard as one piece. The loudest of them limits it."""
        wanted = [self.target + self._dynamics.get(each.line, 0) - each.delivery.loudness for each in readings]
        return round(max(min(fmean(wanted) if wanted[1:] else wanted[0], min(wanted) + 1, MOST_BOOST), -MOST_CUT), 2)

    def of_take(self, take: Take) -> float:
        """Return the gain for what a take holds besides speech: the one that its dialogue would have."""
        own = [loudness for (each, _), loudness in self._usual.items() if each == take.id]
        return round(max(min(self.target - max(own, default=self.target), MOST_BOOST), -MOST_CUT), 2)


def _directed(line: Line, *manners: re.Pattern[str]) -> bool:
    return any(manner.search(each) for each in line.parentheticals for manner in manners)
