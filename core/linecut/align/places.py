"""Places each word of one go at a line among the line's phonemes, by a Viterbi search that may jump either way.

A jump forward is a skip, and one back is a repeat. Either costs the same however far it goes, so a skipped sentence
comes out in one piece, where an edit distance would scatter it among chance matches.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linecut.align.decoder import DELETION, EMISSION, INSERTION, NEVER
from linecut.speech.phonemes import Pronunciation
from linecut.speech.transcript import TimedWord

# Log odds, on the decoder's scale. A jump pays for the place that it leaves and for the one that it lands on.
_AT_A_STOP, _IN_A_CLAUSE = -1.2, -2.2
_BACK_AFTER_A_PAUSE, _BACK_IN_A_BREATH = -1.0, -4.0
_ASIDE_AFTER_A_PAUSE, _ASIDE_IN_A_BREATH, _ASIDE_PHONEME = -0.5, -1.5, -0.05
_PAUSE = 8  # frames


class Place(NamedTuple):
    """The half-open range of a line's phonemes that a word says. It is empty for a word that the script lacks."""

    first: int
    last: int


def place_words(
    written: Sequence[Pronunciation], words: Sequence[TimedWord], phonemes: Sequence[tuple[int, ...]]
) -> list[Place]:
    """Place each recognised word. `phonemes` are those of each."""
    line = [phoneme for word in written for phoneme in word.phonemes]
    states = np.arange(len(line) + 1)  # how many phonemes have been said
    edges = np.cumsum([0, *(len(word.phonemes) for word in written)])
    if [word.phonemes for word in written] == list(phonemes):
        return [Place(*each) for each in pairwise(edges.tolist())]
    jump = np.full(len(states), NEVER)
    jump[edges] = [_AT_A_STOP, *(_IN_A_CLAUSE if word.text[-1].isalnum() else _AT_A_STOP for word in written)]
    emission, lost = EMISSION[:, line], DELETION * states

    def best_so_far(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the running maximum, and the index at which each was reached."""
        best = np.maximum.accumulate(scores)
        return best, np.maximum.accumulate((scores == best) * states)

    def deleting(score: np.ndarray, origin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        best, source = best_so_far(score - lost)
        return best + lost, origin[source]

    on_script, aside = np.where(states == 0, 0, NEVER), np.full(len(states), NEVER)
    steps = []
    for index, (word, spoken) in enumerate(zip(words, phonemes, strict=True)):
        paused = not index or word.start - words[index - 1].end >= _PAUSE
        either, was_aside = np.maximum(on_script, aside), aside > on_script
        ahead, from_before = best_so_far(either + jump)
        back, from_after = (each[::-1] for each in best_so_far((either + jump)[::-1]))
        again = _BACK_AFTER_A_PAUSE if paused else _BACK_IN_A_BREATH
        options = np.array([either, ahead + jump, back + jump + again])
        left = np.array([states, from_before, len(line) - from_after])[options.argmax(axis=0), states]

        opening = on_script + (_ASIDE_AFTER_A_PAUSE if paused else _ASIDE_IN_A_BREATH)
        stayed_aside = aside > opening
        aside = np.where(jump > NEVER, np.maximum(aside, opening) + _ASIDE_PHONEME * len(spoken), NEVER)

        doubt = 0.55 + 0.45 * word.trust
        on_script, began = options.max(axis=0), states
        heard = emission.take(spoken, axis=0)
        for gain in np.maximum(heard, heard * doubt):
            on_script, began = deleting(on_script, began)
            advanced = on_script[:-1] + gain
            on_script += INSERTION * doubt
            began[1:] = np.where(advanced > on_script[1:], began[:-1], began[1:])
            np.maximum(advanced, on_script[1:], out=on_script[1:])
        on_script, began = deleting(on_script, began)
        steps.append((began, left, was_aside, stayed_aside))

    ending = np.where(states == len(line), 0, jump + _AT_A_STOP)
    state = int((np.maximum(on_script, aside) + ending).argmax())
    is_aside, places = aside[state] > on_script[state], []
    for began, left, was_aside, stayed_aside in reversed(steps):
        places.append(Place(state if is_aside else int(began[state]), state))
        if is_aside:
            is_aside = stayed_aside[state]
        else:
            state = int(left[began[state]])
            is_aside = was_aside[state]
    return places[::-1]
