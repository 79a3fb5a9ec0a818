"""The order in which takes are transcribed, and which earlier ones each may take its words from."""

from collections.abc import Sequence

from linecut.footage import Take

_NEIGHBOURS = 16  # takes that share examples: those shot one after another are of one scene
_ROUNDS = (2, 4, 8)  # how many of them are done when each round ends; the first are recognised whole


def transcription_order(takes: Sequence[Take]) -> dict[Take, list[Take]]:
    """Order the takes, which are given as they were shot, and list for each those whose transcripts it waits for.

    That depends neither on the number of workers nor on later takes, so neither do the transcripts.
    """
    earlier = {}
    for number, take in enumerate(takes):
        place = number % _NEIGHBOURS
        earlier[take] = list(takes[number - place :][: max((done for done in _ROUNDS if done <= place), default=0)])
    return dict(sorted(earlier.items(), key=lambda item: len(item[1])))
