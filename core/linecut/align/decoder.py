"""Explains a take's words as passes through the script's lines, with other talk between: one Viterbi search.

Scores are log odds against "this is other talk". Each phoneme of each line is a state, so an actor may add, drop or
change words, break off, or come in late. The order of the script is a preference that enough evidence overrules.

The search runs on integers whose high bits are a path's score and whose low bits say where it entered its line, so that
one `maximum` both chooses among paths and remembers the choice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import ArrayLike

from linecut.speech.phonemes import SAME, SIMILAR, UNKNOWN, Pronunciation
from linecut.speech.transcript import FRAME_RATE, TimedWord
from linecut.speech.voices import STRANGER, SpeakerOdds

_MATCH, _NEAR_MATCH, _MISMATCH, INSERTION, DELETION = 1.3, -0.2, -1.4, -1.2, -1.0
_ADDED_WORD, _DROPPED_WORD = -1.8, -3.0
_BREAK_OFF, _PARAPHRASE = -3.0, -3.5
_LATE_ENTRY = 2 * _DROPPED_WORD + 5e-4  # or rounding would choose between them
_REPEAT, _SKIP, _GO_BACK, _PICKUP, _TALK = -3.0, -3.5, -5.5, -3.5, -1.5
NEVER = -1e9
_SURE_EVIDENCE = 10

EMISSION = np.where(SAME, _MATCH, np.where(SIMILAR, _NEAR_MATCH, _MISMATCH))
"""The score of each recognised phoneme for each written one."""
EMISSION[UNKNOWN] = -0.15

_WHOLE, _BROKEN, _LOOSE, _OTHER = range(4)
_BETWEEN_LINES = -1e4  # so that deletions never lead from one line into the next
_MOST_GAIN = 5  # for each recognised phoneme, by its sound and its voice


@dataclass(frozen=True)
class Pass:
    """Recognised words `first` up to `last`, taken as one attempt at a line."""

    line: int
    first: int
    last: int
    covered: tuple[float, float]  # from where to where in the line, as shares of its phonemes
    evidence: float

    @property
    def is_sure(self) -> bool:
        """Whether it is beyond doubt the whole line."""
        return self.evidence > _SURE_EVIDENCE and self.covered == (0, 1)


def in_another_voice(each: Pass, voices: SpeakerOdds) -> bool:
    return bool(voices[each.first : each.last, each.line].mean() < STRANGER)


class Decoder:
    """A Viterbi decoder over the phonemes of some lines. A line with none can never be matched."""

    def __init__(self, lines: Sequence[Sequence[Pronunciation]], pickup: float = _PICKUP) -> None:
        """`pickup` is the score for starting a take at any line but the first."""
        self.count = len(lines)
        phonemes, losses, boundaries, stops = [], [], [], []
        for words in lines:
            phonemes.append(UNKNOWN)
            losses.append(_BETWEEN_LINES)
            boundaries.append(True)
            stops.append(False)
            for word in words:
                inner = [False] * (len(word.phonemes) - 1)
                phonemes += word.phonemes
                losses += [max(DELETION, min(_DROPPED_WORD / len(word.phonemes), DELETION / 2))] * len(word.phonemes)
                boundaries += [*inner, True]
                stops += [*inner, not word.text[-1].isalnum()]
        self.lengths = np.array([sum(len(word.phonemes) for word in words) for words in lines])
        self.ends = np.cumsum(self.lengths + 1) - 1
        self.starts = self.ends - self.lengths
        self.phonemes, self.losses = np.array(phonemes), np.array(losses)
        self.boundary, self.stop = np.array(boundaries), np.array(stops)

        self._vocabulary: dict[tuple[int, ...], list[int]] = {}
        for index, words in enumerate(lines):
            for known in {word.phonemes for word in words}:
                self._vocabulary.setdefault(known, []).append(index)

        # order[kind and previous line + 1, next line]
        step = np.arange(self.count) - np.arange(-1, self.count)[:, None]
        onward = np.select(
            [step == 1, step == 0, step > 1], [0, _REPEAT, np.maximum(_SKIP - (step - 2), _GO_BACK - 1)], _GO_BACK
        )
        onward[0, 1:] = pickup
        onward += (step > 1) * np.linspace(-0.01, 0, self.count + 1)[:, None]  # in a tie, play on before skipping
        retry = np.select([step == 0, step == 1], [0, -1], onward)
        after_talk = np.maximum(onward, _PICKUP - 0.5 - 0.02 * np.abs(step).clip(max=50))
        after_talk[step == 0] = _REPEAT
        self.order = np.concatenate([onward, retry, onward, after_talk])
        self.widest_order = float(np.ptp(self.order))
        self.order[:, self.lengths == 0] = NEVER

    def decode(
        self, words: Sequence[TimedWord], phonemes: Sequence[tuple[int, ...]], voices: SpeakerOdds | None = None
    ) -> list[Pass]:
        """Find the best sequence of passes. `phonemes` are those of each word."""
        return _Search(self, words, phonemes, voices).passes() if words else []

    def shared_word(self, spoken: tuple[int, ...]) -> np.ndarray:
        """Score a word as part of a paraphrase of each line: higher if it is long and few lines have it."""
        gain = np.full(self.count, -0.6)
        if holders := self._vocabulary.get(spoken):
            gain[holders] = min(0.7 * len(spoken), 3.5) / len(holders) ** 0.3 - 0.6
        return gain


class _Search:
    """One take's search. A state's score is held less that of deleting every phoneme up to it.

    That makes any run of deletions a running maximum.
    """

    def __init__(
        self,
        lines: Decoder,
        words: Sequence[TimedWord],
        phonemes: Sequence[tuple[int, ...]],
        voices: SpeakerOdds | None,
    ) -> None:
        self._lines, self._size = lines, len(lines.phonemes)
        lengths = np.array([len(own) for own in phonemes])
        self._never = -2 * int(_MOST_GAIN * (lengths.sum() + len(words)) - lines.losses.sum())
        self._bits = (len(words) * self._size).bit_length()
        self._origins = (1 << self._bits) - 1  # a mask; they count down from it, so that the earlier wins a tie
        self._unit = 2.0 ** (60 - self._bits - self._never.bit_length())
        self._order = self._fixed(lines.order)

        self._pauses = np.array([1.0, *((b.start - a.end) / FRAME_RATE for a, b in pairwise(words))])
        run_on = np.interp(self._pauses, [0.12, 0.3], [-4, 0])  # talk seldom joins a line without a pause
        # For each word and kind of exit before it: the score for going on into a line, and into other talk.
        self._into_line = self._fixed(run_on[:, None, None] / [[8], [4], [2], [1]])
        self._into_talk = self._fixed((_TALK + run_on[:, None, None]) * [[1], [1], [1], [0]])

        # exits[word, kind, line + 1]: the best paths through the words before that one, that end in that way
        self._exits = np.full((len(words) + 1, 4, lines.count + 1), self._fixed(NEVER))
        self._exits[0, _OTHER, 0] = 0
        self._broken_at = np.empty((len(words) + 1, lines.count), np.int64)
        voice = np.zeros((len(words), 1)) if voices is None else voices.of_words()
        self._run(phonemes, lengths, np.array([word.trust for word in words]), self._fixed(voice))

    def passes(self) -> list[Pass]:
        """Trace the best path back."""
        lines, exits, passes = self._lines, self._exits & ~self._origins, []
        last = len(exits) - 1
        kind, slot = divmod(int(exits[last].argmax()), lines.count + 1)
        while last:
            if kind == _OTHER:
                last -= 1
                kind = int((exits[last] + self._into_talk[last])[:, slot].argmax())
                continue
            line = slot - 1
            first, state = divmod(int(~self._exits[last, kind, slot]) & self._origins, self._size)
            stop = self._broken_at[last, line] if kind == _BROKEN else lines.ends[line]
            entries = (exits[first] + self._into_line[first]).ravel() + self._order[:, line]
            evidence = (int(exits[last, kind, slot] - entries.max()) >> self._bits) / self._unit
            kind, slot = divmod(int(entries.argmax()), lines.count + 1)
            # Where dropping the first words explains as much, only an actor who was at this line comes in late.
            if slot != line + 1 and lines.losses[lines.starts[line] + 1 : state + 1].sum() > _LATE_ENTRY - 1e-3:
                state = lines.starts[line]
            start, end = (np.array([state, stop]) - lines.starts[line]) / lines.lengths[line]
            passes.append(Pass(line, first, last, (float(start), float(end)), evidence))
            last = first
        return passes[::-1]

    def _fixed(self, scores: ArrayLike) -> np.ndarray:
        """Turn log odds into the search's integers."""
        return np.rint(np.maximum(scores, self._never) * self._unit).astype(np.int64) << self._bits

    def _run(
        self, phonemes: Sequence[tuple[int, ...]], lengths: np.ndarray, trust: np.ndarray, voice: np.ndarray
    ) -> None:
        """Fill in the exits, word by word."""
        lines, fixed, scores = self._lines, self._fixed, ~self._origins
        starts, ends, sizes, states = lines.starts, lines.ends, lines.lengths + 1, np.arange(self._size)
        losses, never = fixed(lines.losses), fixed(NEVER)
        lost, edge = np.cumsum(losses), np.isin(states, [starts, ends])
        inner = lines.boundary & ~edge
        coming_in = np.where(inner, fixed(_LATE_ENTRY), never) - lost - states
        breaking_off = np.where(inner, fixed(_BREAK_OFF), never) + lost + states
        from_the_top, paraphrasing = -lost[starts] - starts, fixed(_PARAPHRASE) - starts
        adding = np.where(lines.boundary, 0, never)
        advancing = np.where(losses == losses[0], never, -losses)[1:]
        resting = np.where(edge, 2, lines.stop)  # added words never span a pause at a line's edge
        pauses = self._pauses
        rests = fixed(
            np.column_stack([-np.minimum(3 * pauses - 0.5, 7), -np.minimum(0.8 * pauses, 4), NEVER + 0 * pauses])
        )
        drifts = fixed(-2 * np.maximum(0, pauses - 0.4))

        # A word that the recogniser doubts counts less against a line. Every phoneme is scored against its being
        # inserted, and the word's insertions are paid for at its end.
        doubt = 0.55 + 0.45 * trust
        said, doubts = np.fromiter(chain.from_iterable(phonemes), int), doubt.repeat(lengths)
        insertions = fixed(np.where(said == UNKNOWN, -0.4, INSERTION * doubts))
        emissions = fixed(np.maximum(EMISSION[said], EMISSION[said] * doubts[:, None])) - insertions[:, None]
        firsts = np.r_[0, np.cumsum(lengths)]
        inserted = np.add.reduceat(insertions, firsts[:-1])
        added_words = fixed(np.minimum(_ADDED_WORD, -0.4 * lengths) * doubt) - inserted
        shared = {spoken: fixed(lines.shared_word(spoken)) for spoken in set(phonemes)}
        gains = np.broadcast_to(voice + inserted[:, None], (len(phonemes), lines.count))
        widest, written, lost_by_end = fixed(lines.widest_order + 1), lines.phonemes[1:], lost[ends]

        paths, loose = never - lost, np.full(lines.count, never)
        earlier, later = paths[:-1], paths[1:]
        for index, spoken in enumerate(phonemes):
            before, after = self._exits[index] & scores, self._exits[index + 1]
            leaving = (before + self._into_line[index]).ravel()
            [likely] = (leaving > leaving.max() - widest).nonzero()  # no order could make up for more
            entry = (self._order[likely] + leaving[likely, None]).max(axis=0) + (self._origins - index * self._size)
            after[_OTHER] = (before + self._into_talk[index]).max(axis=0)
            loose = np.maximum(entry + paraphrasing, loose + drifts[index]) + shared[spoken] + voice[index]

            if pauses[index] >= 0.25:
                paths += rests[index].take(resting)
            entering = (entry + self._into_line[index, _OTHER]).repeat(sizes) + coming_in
            entering[starts] = entry + from_the_top
            np.maximum(paths, entering, out=paths)
            added = paths + adding + added_words[index]
            np.maximum.accumulate(paths, out=paths)
            for emission in emissions[firsts[index] : firsts[index + 1]].take(written, axis=1) + advancing:
                np.maximum(later, earlier + emission, out=later)
                np.maximum.accumulate(paths, out=paths)
            np.maximum(paths, added, out=paths)
            paths += gains[index].repeat(sizes)

            peaks = np.maximum.reduceat((paths & scores) + breaking_off, starts)
            self._broken_at[index + 1] = broken_at = peaks & self._origins
            after[_WHOLE, 1:] = paths[ends] + lost_by_end
            after[_BROKEN, 1:] = peaks - broken_at + (paths[broken_at] & self._origins)
            after[_LOOSE, 1:] = loose
