"""The order in which takes are transcribed, and which earlier ones each may take its words from."""

from collections.abc import Mapping
from itertools import pairwise

from linecut.footage import Take

_NEIGHBOURS = 16  # takes, at most, that share examples: those shot one after another are of one scene
_ROUNDS = (2, 4, 8)  # how many of them are done when each round ends; the first are recognised whole


def transcription_order(seconds: Mapping[Take, float]) -> dict[Take, list[Take]]:
    """Order the takes, which are given as they were shot, and list for each those whose transcripts it waits for.

    The longest come first, since they hold the whole scene. None of this depends on the number of workers, so
    neither do the results.
    """
    takes, groups = list(seconds), -(-len(seconds) // _NEIGHBOURS)
    earlier: dict[Take, list[Take]] = {}
    for first, last in pairwise(len(takes) * group // max(1, groups) for group in range(groups + 1)):
        group = sorted(takes[first:last], key=lambda take: -seconds[take])
        for place, take in enumerate(group):
            earlier[take] = group[: max((count for count in _ROUNDS if count <= place), default=0)]
    return {take: earlier[take] for take in sorted(earlier, key=lambda take: (len(earlier[take]), -seconds[take]))}
