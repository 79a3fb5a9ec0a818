"""The grid of readings as the solver and the idioms use it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from linecut.cutting.choices import Choices
from linecut.cutting.dubs import Dubs
from linecut.cutting.grid import Grid
from linecut.cutting.inserts import find_inserts
from linecut.scene import Scene
from linecut.timecode import Span

SHORTEST_COVER = 1.0  # seconds on a listener, across a join


class Offer(NamedTuple):
    """Marks, as lines by columns."""

    allowed: np.ndarray  # the columns that each line may take: its pins if it has any, and the gap if it has nothing
    usable: np.ndarray  # the readings that can play their line, with their own sound or with a dub
    audible: np.ndarray  # those that may be heard: permitted, and no last resort where there is better
    watchable: np.ndarray  # those that may be seen: these, and a listener's picture whose sound is of no use


class Candidates(Grid):
    """A grid with the dubs that fit each reading, and the columns of its Clips that depend on them.

    `continued` are the rows that carry on the speech of the row before.
    """

    def __init__(self, scene: Scene, continued: frozenset[int] = frozenset()) -> None:
        super().__init__(scene)
        self.continued, self.inserts = continued, find_inserts(scene)
        self.reaches: dict[tuple[str, int, bool, bool], Span] = {}  # kept for `reach_of`
        self.dubs, played = Dubs(self), self.performances
        before = np.take_along_axis(np.roll(self.index, 1, 0), self.previous, 1)
        dubbed = self.dubs.fit.any(2)
        self._clip_columns |= {
            "previous": self._listed(np.where(self.previous >= 0, before, -1)),
            "miked": self._listed(self.miked | dubbed & self.picture_only),
            "miked_or_dubbed": self._listed(self.miked | dubbed),
            "performance": played.of,
            "earlier": np.where(played.runs_on[played.of], played.of - 1, -1),
        }

    def offer(self, choices: Choices) -> Offer:
        """Mark what the editor's choices and the last resorts leave to choose from."""
        permitted, pinned = self.permitted(choices), self.marked(choices.pinned)
        best = self.resort.min(1, where=permitted, initial=self.resort.max(), keepdims=True)
        audible = permitted & (self.resort == best) | pinned
        worst = self.flaw.max(1, where=audible, initial=0, keepdims=True)
        watchable, usable = audible | permitted & self.picture_only & (self.flaw <= worst), audible.copy()
        lines, columns = np.nonzero(watchable & ~audible)
        usable[lines, columns] = (self.dubs.fit[lines, columns] & audible[lines]).any(1)
        allowed = np.where(pinned.any(1, keepdims=True), pinned, usable)
        allowed[:, self.gap] = ~allowed.any(1)
        return Offer(allowed, usable, audible, watchable)

    @cached_property
    def joins(self) -> np.ndarray:
        """(lines - 1, from, to): whether a speech is joined from two readings."""
        return np.isin(np.arange(1, len(self.rows)), list(self.continued))[:, None, None] & ~self.runs_on

    @cached_property
    def joins_in_view(self) -> np.ndarray:
        """The joins with the speaker seen on both sides."""
        return self.joins & self.may_show_speaker[:-1, :, None] & self.may_show_speaker[1:, None, :]

    @cached_property
    def covered(self) -> np.ndarray:
        """(lines - 1, from, to): whether another shot will come between the two, so that they need not match."""
        heard_out = (self.listening & (self.seconds >= SHORTEST_COVER)).any(1)
        speakers = np.array([line.speaker for line in self.scene.lines])
        inserted = np.isin(np.arange(1, len(self.rows)), [insert.place for insert in self.inserts if insert.takes])
        return self.joins_in_view & np.isin(speakers[1:], speakers[heard_out])[:, None, None] | inserted[:, None, None]
