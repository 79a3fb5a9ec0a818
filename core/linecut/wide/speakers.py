"""Speaker diarisation: enrols a voice where one face clearly speaks, and assigns the rest by nearest neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.ndimage import convolve1d
from scipy.special import softmax

from linecut.speech.voices import group_voices
from linecut.wide.snippets import Snippet
from linecut.wide.stage import Turn
from linecut.wide.voice_distances import FEWEST_FRAMES, Neighbours

# Log odds of a mouth: at which it speaks; by which it must lead all others to enrol; of a listener's, as a rule; and of
# the audience's, which never speak.
SURE, CLEAR_LEAD, LISTENING, SILENT = 1.5, 2.5, -1.5, -6.0
FAINT = 1.0  # the mean lead by which a mouth claims a voice that enrolled nobody
HIDDEN = 0.15  # the chance that a speaker's mouth seems still, as behind a hand
HIDDEN_BY_SIGHT = 0.02  # in its place where no voice can confirm it: a wide is better than a silent face
OFF_SCREEN = -2.2  # log odds that a snippet is spoken by nobody in the picture, against someone whose mouth is hidden
VOICE_WEIGHT = 25.0  # from distance to log odds
HALF_TRUSTED = 1.0  # enrolments after the first, at which a voice counts for half
UNKNOWN = 0.1  # how much further than usual a voice that is not yet enrolled is taken to be
SPEAKING, MOST_LIFT = 0.5, 2.0  # log odds: of the usual speaker's mouth at least, and the most added to make it so
STRANGER, FAR = 0.06, 0.16  # how much nearer a voice of its own must be; and how far is like nobody
MICROPHONE_SPREAD, MICROPHONE_LEAD = 3.0, 5.0  # dB
MOST_STRANGERS, MOST_GROUPED = 8, 1500
TURN_GAP = 1.0  # seconds


@dataclass(frozen=True)
class Diarisation:
    turns: tuple[Turn, ...]
    turn_of: np.ndarray  # for each snippet, its index in `turns`
    chances: np.ndarray  # for each snippet, that its turn's speaker speaks it
    enrolments: np.ndarray  # for each person, the snippets that their voice was learnt from
    proof: float  # the chance that a voice alone names its speaker, going by the enrolled snippets


def diarise(
    snippets: Sequence[Snippet], lips: np.ndarray, wearers: Mapping[str, int], watched: np.ndarray | None = None
) -> Diarisation:
    """Say who speaks when.

    `lips` (snippet, person) is the log odds that a mouth speaks, and NaN where it is hidden or the snippet is not
    among those `watched`. `wearers` has the person for each microphone that is named after one.
    """
    if not snippets:
        return Diarisation((), np.zeros(0, int), np.zeros(0), np.zeros(lips.shape[1], int), 0.0)
    watched = np.ones(len(snippets), bool) if watched is None else watched
    count, neighbours = lips.shape[1], Neighbours(snippets)
    mouths = _above_habit(lips + _lift(lips))
    ranked = np.sort(np.pad(mouths, ((0, 0), (2, 0)), constant_values=SILENT), axis=1)
    enrolled = (mouths >= SURE) & (mouths - ranked[:, -2:-1] >= CLEAR_LEAD)
    powers = _powers(snippets)
    enrolled = _by_microphone(enrolled, powers, wearers)
    distances = _distances(neighbours, enrolled)
    # Mouths also move to laugh or agree, so an enrolment whose voice is plainly another's is struck off.
    intruders = enrolled & (mouths < 2 * SURE) & (distances > _nearest(distances)[:, None] + STRANGER)
    if intruders.any():
        enrolled &= ~intruders
        distances = _distances(neighbours, enrolled)
    strangers = _strangers(snippets, neighbours, watched & ~enrolled.any(axis=1), _nearest(distances))
    enrolled = np.column_stack([enrolled, strangers])
    distances = np.column_stack([distances, _distances(neighbours, strangers)])

    odds = _voice_odds(distances, enrolled, neighbours.counts)
    hidden = HIDDEN
    if enrolled.any(axis=0).sum() < 2:  # nothing shows that this voice can be told from an unseen speaker's
        odds[:, -1], hidden = 0, HIDDEN_BY_SIGHT
    odds[:, :-1] += _microphone_odds(powers, enrolled)
    tested = enrolled & np.isfinite(distances) & (neighbours.counts >= FEWEST_FRAMES)[:, None]
    proof = _proof(odds, tested[:, :count])
    for column, voice in enumerate(strangers.T, count):
        if (owner := _owner(lips, mouths, enrolled, voice)) is not None:
            odds[:, owner] = np.maximum(odds[:, owner], odds[:, column])
            odds[:, column] = -np.inf
    odds = np.column_stack(
        [odds[:, :count] + np.logaddexp(mouths, np.log(hidden)), odds[:, count:].max(axis=1) + OFF_SCREEN]
    )
    turns = _turns(snippets, _smoothed(odds, snippets), odds, [*range(count), None])
    return Diarisation(*turns, enrolled[:, :count].sum(axis=0), proof)


def _lift(lips: np.ndarray) -> float:
    """Give the log odds by which quiet speakers are underrated, if one mouth at a time does stand out from the rest."""
    compared = lips[np.isfinite(lips).sum(axis=1) > 1]
    if not len(compared):
        return 0.0
    second, first = np.sort(np.nan_to_num(compared, nan=SILENT), axis=1)[:, -2:].T
    return float(np.clip(SPEAKING - np.median(first), 0, MOST_LIFT)) if np.median(first - second) > FAINT else 0.0


def _above_habit(lips: np.ndarray) -> np.ndarray:
    """Lower the log odds (snippet, person) of those who chew or mutter while others speak. NaN becomes 0."""
    mouths = np.nan_to_num(lips)
    for person, own in enumerate(lips.T):
        others = np.delete(np.nan_to_num(lips), person, axis=1).max(axis=1, initial=0)
        listening = np.isfinite(own) & (others >= SURE)
        if listening.sum() >= max(5, np.isfinite(own).sum() / 2) and np.median((own - others)[listening]) < 0:
            mouths[np.isfinite(own), person] -= max(np.percentile(own[listening], 25) - LISTENING, 0)
    return mouths


def _voice_odds(distances: np.ndarray, enrolled: np.ndarray, voiced: np.ndarray) -> np.ndarray:
    """Give the log odds (snippet, voice) of each enrolled voice, and last of one that is unlike them all.

    A voice counts by how often it was enrolled, so that one enrolment, which may be wrong, draws nothing to itself.
    And voices count at all only as far as the enrolled snippets are themselves nearest to their own.
    """
    repeats = (enrolled.sum(axis=0) - 1).clip(0)
    trust = repeats / (repeats + HALF_TRUSTED)
    distances = np.where(trust > 0, distances, np.nan)
    tested = enrolled & np.isfinite(distances)
    if not tested.any():
        return np.zeros((len(distances), enrolled.shape[1] + 1))
    usual, nearest = np.median(distances[tested]), np.nan_to_num(distances, nan=np.inf).argmin(axis=1)
    right = tested[np.arange(len(tested)), nearest].sum()
    mistaken = (tested.sum() - right + 0.1) / (tested.sum() + 1)
    distances = np.column_stack([np.nan_to_num(distances, nan=usual + UNKNOWN), np.full(len(distances), usual + FAR)])
    weight = VOICE_WEIGHT * np.sqrt(voiced / 70).clip(max=1.3) * trust[nearest]
    return np.log((1 - mistaken) * np.exp(-weight[:, None] * (distances - _nearest(distances)[:, None])) + mistaken)


def _proof(odds: np.ndarray, tested: np.ndarray) -> float:
    """Estimate how often sound alone names the speaker, by Laplace's rule on the enrolments that others can test."""
    voices = np.flatnonzero(tested.any(axis=0))
    if len(voices) < 2:
        return 0.0
    return float((tested[np.arange(len(odds)), voices[odds[:, voices].argmax(axis=1)]].sum() + 1) / (tested.sum() + 2))


def _distances(neighbours: Neighbours, enrolled: np.ndarray) -> np.ndarray:
    return np.array([neighbours.distances(own) for own in enrolled.T]).reshape(-1, len(enrolled)).T


def _nearest(distances: np.ndarray) -> np.ndarray:
    return np.fmin.reduce(distances, axis=1, initial=np.inf)


def _powers(snippets: Sequence[Snippet]) -> dict[str, np.ndarray]:
    """Give each microphone's level in each snippet, in dB above the mean of all, so that loudness cancels out."""
    names = list(dict.fromkeys(name for each in snippets for name in each.powers))
    levels = np.array([[each.powers.get(name, np.nan) for name in names] for each in snippets]).clip(-90)
    return dict(zip(names, (levels - np.nanmean(levels, axis=1, keepdims=True)).T, strict=True))


def _by_microphone(enrolled: np.ndarray, powers: dict[str, np.ndarray], wearers: Mapping[str, int]) -> np.ndarray:
    """Enrol the wearer of a microphone wherever it is clearly the loudest, overriding the lips."""
    worn = [name for name in powers if name in wearers]
    if len(worn) < 2:
        return enrolled
    levels = np.nan_to_num([powers[name] - np.nanpercentile(powers[name], 98) for name in worn], nan=-99)
    ranked = np.sort(levels, axis=0)
    clear = (ranked[-1] - ranked[-2] > MICROPHONE_LEAD) & (ranked[-1] > -MICROPHONE_LEAD)
    leaders = np.array([wearers[name] for name in worn])[levels.argmax(axis=0)]
    return np.where(clear[:, None], leaders[:, None] == np.arange(enrolled.shape[1]), enrolled)


def _microphone_odds(powers: dict[str, np.ndarray], enrolled: np.ndarray) -> np.ndarray:
    """Give log odds (snippet, voice) from how well the microphones' levels match those where it was enrolled."""
    levels, odds = np.nan_to_num(np.array(list(powers.values())).T), np.full(enrolled.shape, np.nan)
    for voice, own in enumerate(enrolled.T):
        if own.any():
            apart = np.abs(levels - np.median(levels[own], axis=0)).max(axis=1)
            odds[:, voice] = -np.minimum(0.5 * (apart / MICROPHONE_SPREAD) ** 2, 12)
    return np.nan_to_num(odds - np.fmax.reduce(odds, axis=1, initial=-12, keepdims=True) * 0.5)


def _strangers(
    snippets: Sequence[Snippet], neighbours: Neighbours, unexplained: np.ndarray, nearest: np.ndarray
) -> np.ndarray:
    """Cluster the speech that enrolled nobody. A cluster nearer to itself than to anyone enrolled is a new voice."""
    phrases = np.array([each.phrase for each in snippets])
    chosen = np.flatnonzero(unexplained & (neighbours.counts >= FEWEST_FRAMES))
    chosen = chosen[:: len(chosen) // MOST_GROUPED + 1]
    wholes = [[snippets[index].voice for index in own] for _, own in groupby(chosen, phrases.__getitem__)]
    groups = (
        np.repeat(group_voices([np.concatenate(each) for each in wholes]), [len(each) for each in wholes])
        if wholes
        else chosen
    )
    found = []
    for group in np.argsort(-np.bincount(groups))[:MOST_STRANGERS]:
        own = np.isin(np.arange(len(snippets)), chosen[groups == group])
        leads = (nearest - neighbours.distances(own))[own]
        if (~np.isnan(leads)).sum() >= 2 and np.nanmedian(leads.clip(max=1)) > STRANGER:
            found.append(own)
    return np.array(found, bool).reshape(-1, len(snippets)).T


def _owner(lips: np.ndarray, mouths: np.ndarray, enrolled: np.ndarray, voice: np.ndarray) -> int | None:
    """Find whose voice a cluster is: the person whose mouth moves with it, or else the one whose mouth is hidden."""
    means = np.r_[np.where(np.isnan(lips), LISTENING, mouths)[voice].mean(axis=0), LISTENING, LISTENING]
    second, first = np.sort(means)[-2:]
    if first - second >= FAINT:
        return int(means.argmax())
    unseen = np.isnan(lips[voice]).mean(axis=0) > 0.7
    candidates = np.flatnonzero(unseen & ~enrolled[:, : lips.shape[1]].any(axis=0))
    return int(candidates[0]) if len(candidates) == 1 and enrolled.shape[1] == lips.shape[1] + 1 else None


def _smoothed(odds: np.ndarray, snippets: Sequence[Snippet]) -> np.ndarray:
    """Choose each snippet's voice by Viterbi decoding. A change of speaker costs less after a pause."""
    best, steps = odds[0], []
    for before, snippet, own in zip(snippets, snippets[1:], odds[1:], strict=False):
        change = 3.0 if snippet.phrase == before.phrase else 1.5 if snippet.start - before.end < 0.5 else 0.3
        steps.append(np.where(best >= best.max() - change, np.arange(len(best)), best.argmax()))
        best = np.maximum(best, best.max() - change) + own
    path = [int(best.argmax())]
    for step in reversed(steps):
        path.append(step[path[-1]])
    return np.array(path[::-1])


def _turns(
    snippets: Sequence[Snippet], voices: np.ndarray, odds: np.ndarray, owners: list[int | None]
) -> tuple[tuple[Turn, ...], np.ndarray, np.ndarray]:
    """Join the snippets into turns. Gives each snippet's turn and chance too."""
    gaps = np.array([each.start for each in snippets[1:]]) - [each.end for each in snippets[:-1]]
    turns: list[Turn] = []
    turn_of, chances = np.zeros(len(snippets), int), np.zeros(len(snippets))
    for own in np.split(np.arange(len(snippets)), np.flatnonzero((np.diff(voices) != 0) | (gaps > TURN_GAP)) + 1):
        voice, words = voices[own[0]], tuple(word for index in own for word in snippets[index].words)
        # Snippets share their errors, so a long turn is no surer than its parts, each with a little of its neighbours.
        parts = convolve1d(odds[own].clip(SILENT * 10), (0.5, 1, 0.5), axis=0, mode="constant")
        turn_of[own], chances[own] = len(turns), softmax(parts, axis=1)[:, voice]
        confidence = float(chances[own].mean())
        turns.append(Turn(owners[voice], snippets[own[0]].start, snippets[own[-1]].end, words, confidence))
    return tuple(turns), turn_of, chances
