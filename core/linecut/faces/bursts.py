"""Whose lines a face speaks, from how its lips move in a scan's bursts: in those lines, and at other times."""

from collections.abc import Sequence

import numpy as np

from linecut.faces.candidates import Candidate, Cue

# The gap between the lips changes from frame to frame by these face heights. At rest that depends on the grain and
# the size of the face, and in speech on the actor, so each track is weighed under every likely pair.
AT_REST = {0.0008: 0.3, 0.0015: 0.3, 0.0025: 0.25, 0.004: 0.12, 0.008: 0.03}  # with how common each is
IN_SPEECH = (0.008, 0.014, 0.028, 0.05)
SCATTER = 0.55  # of a burst's log motion about its level
FREAK = 0.01  # the likelihood left to a burst that fits no level, such as one with a hand across it
OWN_LINES = 0.85  # the share of bursts in which a speaker's lips are seen to move
# Between their own lines most people's lips rest, but some people laugh, chew or mutter all the time.
RESTLESSNESS = np.array([0.02, 0.15, 0.45, 0.85])
RESTLESSNESS_ODDS = np.log([0.55, 0.25, 0.1, 0.1])
ENOUGH, PLAINLY = 2, 3.0  # bursts of each kind after which fewer will do, and how many times more the lips move in one


def burst_odds(face: Candidate, characters: Sequence[str]) -> np.ndarray:
    """Give the log odds that the face speaks each character's lines, from its lips in the scan's bursts."""
    bursts = face.file.scan.bursts
    middles, speaking = bursts.mean(axis=1), np.zeros((len(characters), len(bursts)), bool)
    for cue in face.cues:
        speaking[characters.index(cue.speaker)] |= (cue.start <= middles) & (middles < cue.end)
    return _motion_odds(_lip_motion(face.person.column("times"), face.person.column("lips"), bursts), speaking)


def line_odds(face: Candidate, speaker: str) -> dict[Cue, float]:
    """Give the log odds that the face speaks each of a character's lines, if it speaks the others."""
    bursts, cues = face.file.scan.bursts, [cue for cue in face.file.cues if cue.speaker == speaker]
    middles = bursts.mean(axis=1)
    during = np.array([(cue.start <= middles) & (middles < cue.end) for cue in cues], bool)
    during = during.reshape(len(cues), len(bursts))
    motion = _lip_motion(face.person.column("times"), face.person.column("lips"), bursts)
    every, *without = _motion_odds(motion, np.vstack([during.any(axis=0), during.any(axis=0) & ~during]))
    return {cue: float(every - odds) for cue, odds in zip(cues, without, strict=True)}


def tells_speech_from_rest(times: np.ndarray, lips: np.ndarray, bursts: np.ndarray, in_speech: np.ndarray) -> bool:
    """Tell whether a face has plainly spoken in some bursts and rested in others, and in every pause."""
    motion = _lip_motion(times, lips, bursts)
    spoken = np.sort(motion[in_speech & (motion >= IN_SPEECH[0])])
    if len(spoken) < ENOUGH:
        return False
    at_rest = motion < spoken[-ENOUGH] / PLAINLY
    return bool(at_rest.sum() >= ENOUGH and at_rest[~in_speech & np.isfinite(motion)].all())


def _lip_motion(times: np.ndarray, lips: np.ndarray, bursts: np.ndarray) -> np.ndarray:
    """Give the mean change in the gap between the lips in each burst; NaN where they were not seen."""
    first, beyond = np.searchsorted(times, bursts[:, 0]), np.searchsorted(times, bursts[:, 1], side="right")
    motion = np.full(len(first), np.nan)
    for burst in np.flatnonzero(beyond - first >= 3):
        changes = np.abs(np.diff(lips[first[burst] : beyond[burst]]))
        if np.isfinite(changes).sum() >= 2:
            motion[burst] = np.nanmean(changes)
    return motion


def _motion_odds(motion: np.ndarray, speaking: np.ndarray) -> np.ndarray:
    """Give, for each character, the log odds that this face speaks their lines, against its speaking none."""
    known = np.isfinite(motion)
    if not known.any():
        return np.zeros(len(speaking))
    levels = np.array(
        [(rest, talk, share) for rest, share in AT_REST.items() for talk in IN_SPEECH if talk > 2.5 * rest]
    )
    seen = np.log(np.clip(motion[known], min(AT_REST), max(IN_SPEECH)))
    # Axes: level, restlessness, burst.
    still, talking = (
        FREAK + np.exp(-0.5 * ((seen - np.log(level)[:, None, None]) / SCATTER) ** 2) for level in levels.T[:2]
    )
    listening = np.log(RESTLESSNESS[:, None] * talking + (1 - RESTLESSNESS[:, None]) * still)
    in_lines = np.log(OWN_LINES * talking + (1 - OWN_LINES) * still)
    nobody = (np.log(levels[:, 2:]) + RESTLESSNESS_ODDS + listening.sum(axis=2)).ravel()
    somebody = nobody + speaking[:, known] @ (in_lines - listening).reshape(len(nobody), -1).T
    return np.logaddexp.reduce(somebody, axis=1) - np.logaddexp.reduce(nobody)
