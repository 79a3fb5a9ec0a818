"""Chooses the snippets in which to look at mouths: some to learn the voices from, then those that they leave in doubt.

Each round of looking teaches the voices more, and so leaves less for the next. Voices stand in for mouths only once
they have proved that they can, so a short recording, or one whose voices are alike, has all of its lips watched.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from scipy.special import softmax

from linecut.faces.excerpts import Check
from linecut.wide.chunks import Watch
from linecut.wide.mouths import SHORTEST, MouthEvidence
from linecut.wide.snippets import Snippet
from linecut.wide.speakers import OFF_SCREEN, SILENT, SURE, Diarisation

Means = TypeVar("Means", Watch, Check)

# Seconds for each look, round by round: of all the speech at first, and then of the doubtful.
FIRST_SPACING, GLIMPSE_SPACINGS, CHECK_SPACINGS = 7.0, (5.0, 3.0, 3.0), (3.0, 1.5, 0.0)
DECIDED, CONFIDENT = 0.97, 0.9  # chances that need no closer look: as a rule, and with proven voices
PROVEN = 0.9  # the chance of naming a speaker by voice alone, from which unwatched lips may stay so
BUSY = 0.08  # the share of snippets with two speaking mouths, above which a glimpse is not believed
FEWEST_ENROLMENTS = 2  # by which a person's voice is known
FREE_SECONDS, SHARE = 30.0, 0.07  # checked in a round, at most: this much, and this share of all the speech


class Doubts:
    """`weigh` gives the log odds (snippet, person) that `mouths` now holds, and who speaks by them."""

    def __init__(
        self, snippets: Sequence[Snippet], mouths: MouthEvidence, weigh: Callable[[], tuple[np.ndarray, Diarisation]]
    ) -> None:
        self._mouths, self._weigh = mouths, weigh
        self._starts, self._lengths = np.array([(each.start, each.end - each.start) for each in snippets]).T
        self._costs = mouths.costs + (self._lengths < SHORTEST)  # a brief snippet says little of a voice

    def settle(self, watch: Watch, check: Check) -> None:
        """Add to the evidence of the mouths, by the cheapest means first."""
        mouths = self._mouths
        mouths.glimpse(self._to_glimpse(np.ones(len(self._starts), bool), FIRST_SPACING), watch)
        self._lips, self._found = self._weigh()
        for spacing in GLIMPSE_SPACINGS:
            self._look(mouths.glimpse, self._to_glimpse(self._doubtful(), spacing), watch)
        self._look(mouths.glimpse, self._unwatched_turns(), watch)
        for spacing in CHECK_SPACINGS:
            self._look(mouths.glimpse, self._to_glimpse(self._doubtful(), spacing), watch)
            self._look(mouths.watch, self._to_watch(spacing), watch)
            self._look(mouths.check, self._to_check(spacing), check)

    def _look(self, look: Callable[[Sequence[int], Means], None], chosen: list[int], means: Means) -> None:
        if chosen:
            look(chosen, means)
            self._lips, self._found = self._weigh()

    def _unsure(self) -> np.ndarray:
        """Mark the snippets whose speaker is unlikely, unseen, hardly known by voice, or outdone by another mouth."""
        found, mouths = self._found, np.nan_to_num(self._lips)
        people = np.array([-1 if turn.person is None else turn.person for turn in found.turns])[found.turn_of]
        outdone = mouths.max(axis=1) > mouths[np.arange(len(mouths)), people].clip(0)
        least = CONFIDENT if found.proof >= PROVEN else DECIDED
        return (people < 0) | (found.chances < least) | (found.enrolments[people] < FEWEST_ENROLMENTS) | outdone

    def _doubtful(self) -> np.ndarray:
        return self._unsure() | (self._found.proof < PROVEN)

    def _to_glimpse(self, among: np.ndarray, spacing: float) -> list[int]:
        """Choose one of the marked snippets in each `spacing` seconds that have had no glimpse of one."""
        glimpsed = self._mouths.glimpsed
        chosen = self._spread(among, spacing, np.where(glimpsed, -1, self._costs))
        return [index for index in chosen if not glimpsed[index]]

    def _unwatched_turns(self) -> list[int]:
        """Choose a snippet in each unwatched turn, unless it is sure and everyone's voice is known."""
        everyone = bool((self._found.enrolments >= FEWEST_ENROLMENTS).all())
        turns = np.split(np.arange(len(self._starts)), np.flatnonzero(np.diff(self._found.turn_of)) + 1)
        return [
            int(own[self._costs[own].argmin()])
            for own, turn in zip(turns, self._found.turns, strict=True)
            if not self._mouths.glimpsed[own].any() and not (everyone and turn.confidence >= DECIDED)
        ]

    def _unclear(self) -> np.ndarray:
        """Mark the snippets in which no one mouth is clearly the speaker's."""
        odds = np.pad(np.nan_to_num(self._lips), ((0, 0), (0, 1)), constant_values=OFF_SCREEN)
        return softmax(odds, axis=1)[:, :-1].max(axis=1) < DECIDED

    def _to_watch(self, spacing: float) -> list[int]:
        """Choose among the snippets that a glimpse has not settled."""
        second, first = np.sort(np.pad(np.nan_to_num(self._lips), ((0, 0), (1, 0)), constant_values=SILENT))[:, -2:].T
        plain, glimpsed = (first >= SURE) & (second < 0), self._mouths.glimpsed
        # Where several mouths often move, as in cross-talk, a glimpse may catch only the wrong one.
        misleading = (second > 0)[glimpsed].mean() > BUSY
        wanted = self._doubtful() & (~plain | misleading) | self._unsure() & self._unclear()
        return self._spread(wanted & glimpsed & ~self._mouths.watched, spacing, -self._lengths)

    def _to_check(self, spacing: float) -> list[int]:
        """Choose among the snippets that watching has not settled, within a budget."""
        wanted = self._unsure() & self._unclear() & self._mouths.watched & ~self._mouths.checked
        chosen = self._spread(wanted, spacing, -self._lengths)
        most = round((FREE_SECONDS + SHARE * self._lengths.sum()) / max(self._lengths.mean(), SHORTEST))
        return [chosen[int(at)] for at in np.linspace(0, len(chosen), min(most, len(chosen)), endpoint=False)]

    def _spread(self, among: np.ndarray, spacing: float, costs: np.ndarray) -> list[int]:
        """Choose the cheapest of the marked snippets in each `spacing` seconds."""
        indices, starts = np.flatnonzero(among), self._starts[among]
        chosen, first = [], 0
        while first < len(indices):
            last = max(first + 1, int(np.searchsorted(starts, starts[first] + spacing)))
            chosen.append(int(indices[first + costs[indices[first:last]].argmin()]))
            first = last
        return chosen
