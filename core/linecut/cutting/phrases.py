"""Where a speech can be left and rejoined."""

import math
from functools import lru_cache
from itertools import pairwise

from linecut.scene import Reading
from linecut.timecode import SECOND, Span

STOPS = tuple(",.;:?!—…-。、，？！")
FULL_STOPS = tuple(".?!…。？！")
SHORTEST_SPEECH = 3.8  # seconds that hold speaker, listener and speaker again
SPEAKER_BETWEEN = 9.0  # seconds of speech for each reaction
SHORTEST_REACTION, LONGEST_REACTION = 1.4, 3.2  # seconds on the listener

Breaks = list[tuple[int, float]]


def ends_phrase(word: str) -> int:
    """Return 2 for a written word that ends a sentence, 1 for one that ends a phrase, and otherwise 0."""
    bare = word.rstrip("\"'”’")
    return bare.endswith(STOPS) + bare.endswith(FULL_STOPS)


def word_breaks(reading: Reading, text: str) -> Breaks:
    """List each sample between two words, with how strongly a phrase ends there, from 0 to 1."""
    closing = {bare(word) for word in text.split()[:-1] if ends_phrase(word)}
    return [
        (
            (one.end + two.start) // 2,
            min(1.0, 0.6 * (bare(one.text) in closing) + 2 * max(two.start - one.end, 0) / SECOND),
        )
        for one, two in pairwise(reading.words)
    ]


@lru_cache(maxsize=1 << 14)
def bare(word: str) -> str:
    return "".join(filter(str.isalnum, word)).casefold()


def nearest_break(breaks: Breaks, wanted: float, least: float, most: float, pull: float) -> float:
    """Choose the break nearest `wanted` between `least` and `most`. A phrase's end counts as `pull` samples nearer."""
    within = [
        (abs(moment - wanted) - pull * strength, moment) for moment, strength in breaks if least <= moment <= most
    ]
    return min(within)[1] if within else min(max(wanted, least), most)


def reaction_windows(speech: Span, breaks: Breaks, listening: float = math.inf) -> list[tuple[float, float]]:
    """Return when to show the listener, in samples on the speech's clock; none if the speech is too short.

    They are fewer and shorter if they must all come out of only `listening` seconds.
    """
    seconds = speech.seconds
    if seconds < SHORTEST_SPEECH:
        return []
    count = max(int(min(math.ceil(seconds / SPEAKER_BETWEEN - 0.25), listening / SHORTEST_REACTION)), 1)
    shortest, longest = (
        SHORTEST_REACTION * SECOND,
        min(max(listening / count, SHORTEST_REACTION), LONGEST_REACTION) * SECOND,
    )
    part = (speech.end - speech.start) / count
    length = min(max(0.28 * part, 1.5 * SECOND), 2.4 * SECOND)
    windows = []
    for number in range(count):
        first, last = speech.start + number * part + 1.1 * SECOND, speech.start + (number + 1) * part - 1.1 * SECOND
        away = nearest_break(breaks, (first + last - length) / 2, first, last - shortest, 1.5 * SECOND)
        latest = min(last, away + longest)
        windows.append((away, nearest_break(breaks, away + length, away + shortest, latest, 0.8 * SECOND)))
    return windows
