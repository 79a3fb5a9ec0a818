"""Each idiom's costs over the grid, kept so that a change of weight is only a sum."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from linecut.cutting.candidates import Candidates
from linecut.cutting.choices import Choices
from linecut.cutting.listeners import Listeners
from linecut.cutting.performances import LONGEST_PAUSE
from linecut.cutting.solver import Path, Problem, solve
from linecut.errors import LinecutError
from linecut.idioms.clips import Clips
from linecut.idioms.registry import BROKEN, Idiom, Kind, Value, find_idiom
from linecut.idioms.styles import Style, WeightedIdiom
from linecut.scene import Reading
from linecut.screenplay import Line
from linecut.timecode import SECOND
from linecut.util.spelling import suggestion

OVERLAP = 1e9  # outweighs any style: parting two lines that overlap clips a word or plays it twice
WILD = 3.0  # the cost of a reading with no picture
SILENCE = 4.0  # and of one with a long silence inside it
SKIPPED_ACTION = 25.0  # more than the picture of a line or two is worth
JOIN, BARE_JOIN = 3.0, 20.0  # of a change of take inside a speech, and of one that no listener can hide
DOUBT, SURE = 0.3, 0.75  # a cost, and the confidence below which it grows
TIE_BREAK = 1e-3
AROUND_SPEECH = 0.35  # seconds that a shot is reckoned to last before its first word, and after its last
OLDEST_SECONDS, OLDEST_LINES = 30.0, 24
KEPT_BYTES = 800 << 20  # of cost arrays, so that dragging a parameter's slider does not fill the memory
BLOCK = 1 << 17  # pairs of readings; so many fit in the processor's cache
ONE = np.float32(1)


@dataclass(frozen=True)
class Term:
    """One idiom's costs, before its weight.

    They are (L, N) for a start or an emission, (L - 1, N, N) for a transition, ending and leaving as (2, L, N, S) for a
    shot, and (long lines, N, N) for a reaction. A transition that is a rule holds only where it is broken, as booleans.
    """

    title: str
    kind: Kind
    weight: float
    costs: np.ndarray = field(compare=False)
    source: Hashable = None  # equal for equal costs
    unit: np.float32 = ONE  # what the costs are counted in
    notes: tuple[str, ...] = ()  # signs of a mistake in a user's idiom


@dataclass(frozen=True)
class WeightedCosts:
    """A style and the editor's choices, ready to solve."""

    terms: tuple[Term, ...]
    problem: Problem
    usable: np.ndarray  # (L, N), as are the next two; `Offer` says what each marks
    audible: np.ndarray
    watchable: np.ndarray
    listeners: np.ndarray  # (L, N): the column of each reading's best listener
    opening: int  # the first line that is not a gap
    notes: tuple[str, ...]

    def through(self, columns: np.ndarray) -> Path:
        """Solve with these columns fixed, allowed or not, so that only the reactions are left to choose."""
        emission = np.full(self.usable.shape, np.inf)
        emission[np.arange(len(columns)), columns] = 0
        return solve(replace(self.problem, emission=emission))


class Costs:
    """Calls each idiom once for each set of its parameters, and sums the results by weight."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self._kept: dict[Hashable, Term | None] = {}
        self._sums: dict[Kind, tuple[object, np.ndarray]] = {}  # the latest of each kind, and what it was made from
        self._pairs = candidates.real[:-1, :, None] & candidates.real[1:, None, :]
        self._abutting = self._pairs & ~candidates.covered

    def weigh(self, style: Style, choices: Choices) -> WeightedCosts:
        """Sum a style's weighted costs, and apply the editor's choices."""
        grid = self.candidates
        terms, notes = list(self.base_terms), []
        for used in style.idioms:
            absent = [name for name in self._named(used).values() if name not in grid.scene.characters]
            if not used.weight:
                continue
            if absent:
                notes.append(f"{used.title} stood aside, since {absent[0]} has no line in this scene.")
            elif term := self.term(used, style):
                terms.append(term)
                notes += (f"{used.title} {note}" for note in term.notes)
            else:
                notes.append(f"{used.title} stood aside, since {find_idiom(used.name).needs} is not known here.")
        allowed, usable, audible, watchable = grid.offer(choices)
        opening = int(allowed[:, grid.gap].argmin())
        emission = np.where(allowed, _summed(terms, "emission", allowed.shape, np.float64), np.inf)
        emission[opening] += _summed(terms, "start", allowed.shape, np.float64)[opening]
        transition = self._latest("transition", terms, lambda: self._transition(terms))
        if style.rescale:
            transition = transition + _row_sums(transition - OVERLAP * self._overlaps, allowed)
        timed = any(term.kind == "shot" for term in terms)
        shape = (2, *allowed.shape, self._ages.shape[-1] if timed else 2)
        ending, leaving = self._latest("shot", terms, lambda: _summed_by_age(terms, shape))
        reaction, listeners = np.full(allowed.shape, np.inf), np.zeros(allowed.shape, int)
        if any(term.kind == "reaction" and term.weight > 0 for term in terms):
            offered, long = self.listeners.offered(watchable, choices), self.listeners.long_lines
            summed = self._latest("reaction", terms, lambda: _summed(terms, "reaction", offered.shape))
            options = np.where(offered, summed, np.inf)
            listeners[long] = best = options.argmin(2)
            reaction[long] = np.take_along_axis(options, best[..., None], 2)[..., 0]
        for held in grid.places.keys() & choices.held & choices.pinned:
            reaction[grid.places[held]] = np.inf
        problem = Problem(emission, transition, grid.previous, ending, leaving, reaction)
        return WeightedCosts(tuple(terms), problem, usable, audible, watchable, listeners, opening, tuple(notes))

    def _latest(self, kind: Kind, terms: Sequence[Term], make: Callable[[], np.ndarray]) -> np.ndarray:
        """Reuse the last sum of one kind of term if those terms are unchanged, as when a slider moves another."""
        own = [term for term in terms if term.kind == kind]
        if kind not in self._sums or self._sums[kind][0] != own:
            self._sums[kind] = own, make()
        return self._sums[kind][1]

    def _transition(self, terms: Sequence[Term]) -> np.ndarray:
        """Sum the transition terms. OVERLAP is added last, in double precision, or it would swamp the rest."""
        own = [term for term in terms if term.kind == "transition" and term.costs is not self._overlaps]
        total = np.empty(self._pairs.shape)
        for lines in self._blocks():
            total[lines] = sum(np.float32(term.weight) * term.unit * term.costs[lines] for term in own)
        total[self._overlaps] += OVERLAP
        return total

    def _blocks(self) -> Iterator[slice]:
        step = max(BLOCK // self._pairs.shape[1] ** 2, 1)
        return (slice(line, line + step) for line in range(0, max(len(self._pairs), 1), step))

    def term(self, used: WeightedIdiom, style: Style) -> Term | None:
        """Return an idiom's costs, or None where it has no opinion on anything in this scene."""
        idiom, values = find_idiom(used.name), {**used.parameters, **self._named(used)}
        key = (idiom.function, idiom.kind, style.best_microphone, *sorted(values.items()))
        if key in self._kept:
            term = self._kept[key] = self._kept.pop(key)  # now the most recently used
        else:
            while sum(each.costs.nbytes for each in self._kept.values() if each) > KEPT_BYTES:
                del self._kept[next(iter(self._kept))]
            term = self._kept[key] = self._evaluate(idiom, values, style.best_microphone, key)
        return term and replace(term, title=used.title, weight=used.weight)

    def _evaluate(self, idiom: Idiom, values: dict[str, Value], dubbed: bool, key: Hashable) -> Term | None:
        clips = self.candidates.clips.for_one_call(dubbed=dubbed)
        if (costs := self._costs_of(idiom, values, clips)) is None:
            return None
        notes = tuple(dict.fromkeys(clips.notes))
        if not idiom.built_in and not notes and self._changes_nothing(idiom.kind, costs):
            notes = ("changed nothing, since it scores all the readings of a line alike.",)
        return Term(idiom.name, idiom.kind, 1, costs, key, BROKEN if costs.dtype == bool else ONE, notes)

    def _changes_nothing(self, kind: Kind, costs: np.ndarray) -> bool:
        if kind in ("shot", "reaction"):  # equal costs still decide how many there are
            return False
        real = self._pairs if kind == "transition" else self.candidates.real
        return all(len(np.unique(own[marked])) < 2 for own, marked in zip(costs, real, strict=True))

    def _named(self, used: WeightedIdiom) -> dict[str, str]:
        """Return the parameters that name characters, spelled as in the script."""
        scene, values = self.candidates.scene, {}
        for key, parameter in find_idiom(used.name).parameters.items():
            if parameter.character and (typed := str(used.parameters.get(key, ""))):
                cast = {name.casefold(): name for name in (*scene.cast, *scene.characters)}
                if typed.casefold() not in cast:
                    hint = suggestion(typed.upper(), cast.values())
                    raise LinecutError(f"The idiom {used.name} names {typed!r}, who has no line in the script; {hint}")
                values[key] = cast[typed.casefold()]
        return values

    def _costs_of(self, idiom: Idiom, values: dict[str, Value], clips: Clips) -> np.ndarray | None:
        index, real = self.candidates.index, self.candidates.real
        if idiom.kind == "transition":
            real, before, after = self._abutting, index[:-1, :, None], index[1:, None, :]
            # A user's idiom is promised all the readings at once. Ours look at no pair but their own.
            parts = [
                idiom.cost(real[lines].shape, clips.at(before[lines]), clips.at(after[lines]), **values)
                for lines in (self._blocks() if idiom.built_in else [slice(None)])
            ]
            costs = np.concatenate(parts)
            if costs.dtype == bool:
                return costs & real
        elif idiom.kind == "reaction":
            real, rows = self.listeners.able, index[self.listeners.long_lines]
            if not real.size:
                return np.zeros(real.shape, np.float32)
            costs = idiom.cost(real.shape, clips.at(rows[:, :, None]), clips.at(rows[:, None, :]), **values)
        elif idiom.kind == "shot":
            real = real[..., None]
            seconds = self._ages if idiom.built_in else self._ages.copy()  # a user's idiom may change it in place
            costs = idiom.cost(seconds.shape, clips.at(index[..., None]), seconds, **values)
        else:
            costs = idiom.cost(real.shape, clips, **values)
        costs = costs * BROKEN if costs.dtype == bool else costs
        known = real & ~np.isnan(costs)
        return np.where(known, costs, np.float32(0)) if known.any() or not real.any() else None

    @cached_property
    def base_terms(self) -> tuple[Term, ...]:
        """The terms that every style has. Ties go to fewer cuts, then to the surer and clearer reading."""
        grid, clips = self.candidates, self.candidates.clips.for_one_call(dubbed=True)
        wild = grid.real & ~grid.filmed & (~clips.off_screen | grid.picture_only.any(1, keepdims=True))
        flagged = clips.column("doubts", lambda reading: bool(reading.doubts))
        own_sound = grid.real & ~(grid.picture_only & grid.dubs.fit.any(2))
        doubts = (flagged + 30 * np.maximum(SURE - clips.confidence, 0)) * own_sound
        silences = (
            clips.column("silences", lambda reading: _has_long_silence(reading, grid.scene.lines[reading.line]))
            * own_sound
        )
        unclear = (1 - clips.confidence + np.clip(1 - clips.clarity / 60, 0, 1)) * grid.real
        cuts = self._pairs & (grid.previous[1:, None, :] != np.arange(grid.gap + 1)[:, None])
        return (
            Term("keeping overlapping lines whole", "transition", OVERLAP, self._overlaps),
            Term("having a picture", "emission", WILD, wild.astype(np.float32)),
            Term("having no long silence", "emission", SILENCE, silences),
            Term("being a sure match", "emission", DOUBT, doubts),
            Term("having clearer sound", "emission", TIE_BREAK, unclear),
            Term("needing fewer cuts", "transition", 4 * TIE_BREAK, cuts),
            *self._join_terms(),
            *self._action_terms(),
        )

    def _action_terms(self) -> Iterator[Term]:
        grid = self.candidates
        before, after = grid.action.skipped()
        if (between := after[:-1, :, None] & before[1:, None, :]).any():
            yield Term("keeping the action", "transition", SKIPPED_ACTION, between)
        # How long a take rolls at its ends says little, so only a sound shows that another skips something there.
        at_ends, usual = np.zeros(before.shape, np.float32), grid.action.usual
        for line, place, skipped in ((0, 0, before), (-1, len(before), after)):
            at_ends[line] += skipped[line] * (place in usual and usual[place].sounds)
        if at_ends.any():
            yield Term("keeping the action", "emission", SKIPPED_ACTION, at_ends)

    def _join_terms(self) -> Iterator[Term]:
        grid = self.candidates
        if grid.continued:
            yield Term("needing fewer joins", "transition", JOIN, self._pairs & grid.joins)
            yield Term("hiding a join", "transition", BARE_JOIN, grid.joins_in_view & ~grid.covered)

    @cached_property
    def _overlaps(self) -> np.ndarray:
        grid = self.candidates
        return self._pairs & (grid.overlaps_after[:-1, :, None] | grid.overlaps_before[1:, None, :]) & ~grid.runs_on

    @cached_property
    def listeners(self) -> Listeners:
        return Listeners(self.candidates)

    @cached_property
    def _ages(self) -> np.ndarray:
        """(2, L, N, S): how many seconds a shot of each age has lasted at the line's end, and at its first reaction."""
        grid = self.candidates
        start, end = grid.start / SECOND, grid.end / SECOND + AROUND_SPEECH
        away, back = start + self.listeners.shares[:2, :, None] * grid.seconds
        began = [np.stack([start - AROUND_SPEECH, back])]
        before = np.where(grid.previous >= 0, grid.previous + (np.arange(len(start))[:, None] - 1) * start.shape[1], -1)
        while len(began) < OLDEST_LINES and (end - began[-1][0] < OLDEST_SECONDS).any():
            began.append(np.c_[began[-1].reshape(2, -1), [np.nan, np.nan]].take(before, 1))
        ages, since = np.empty((2, *start.shape, 2 * len(began)), np.float32), np.moveaxis(np.concatenate(began), 0, -1)
        np.subtract(np.stack([end, away])[..., None], since, out=ages, casting="same_kind")
        ages[np.isnan(ages)] = 1
        return ages


def _has_long_silence(reading: Reading, line: Line) -> bool:
    """Test whether a reading stops for too long, with no direction in the script that could ask for it."""
    if line.parentheticals or reading.end - reading.start <= LONGEST_PAUSE:
        return False
    return max([two.start - one.end for one, two in pairwise(reading.words)], default=0) > LONGEST_PAUSE


def _summed(terms: Sequence[Term], kind: Kind, shape: tuple[int, ...], dtype: type = np.float32) -> np.ndarray:
    summed: np.ndarray = np.zeros(shape, dtype)
    for term in terms:
        if term.kind == kind:
            summed += term.weight * term.costs
    return summed


def _summed_by_age(terms: Sequence[Term], shape: tuple[int, ...]) -> np.ndarray:
    """Sum the terms for shots, with each age's columns side by side in memory, as the solver reads them."""
    return np.ascontiguousarray(_summed(terms, "shot", shape).swapaxes(2, 3)).swapaxes(2, 3)


def _row_sums(transition: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Return the log of each row's sum of factors."""
    costs = np.where(allowed[1:, None, :], transition, np.inf)
    least = costs.min(2, keepdims=True)
    return np.log(np.exp(least - costs).sum(2, keepdims=True)) - least
