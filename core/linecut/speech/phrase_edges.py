"""Takes laughter, music and effects out of the phrases that they run on from.

The recogniser stretches a word over such sound, which is mended here, or makes up words for it. Those are only
marked, since it takes the script to tell them from a line that was misheard.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linecut.speech.phonemes import phonemes_of
from linecut.speech.transcript import TimedWord, Transcript
from linecut.speech.voice_activity import PAUSE
from linecut.speech.word_timing import PHONEMES_PER_FRAME
from linecut.util.arrays import runs

# Set so that laughter goes from the real tuning scenes, and no edge moves in the noisy generated ones.
_TRUSTED = 0.6
_CLEAR_SPEECH = 4.0  # log odds of a frame of clear speech
_FRAME_WEIGHT = 0.1  # neighbouring frames say much the same, so ten count as one
_DRAWL = 15  # frames by which a word at the edge of a sentence outlasts its phonemes
_SPREAD = 0.35  # of the logarithm of a word's length
_LEAST_TRIM = 30  # frames; the signal places an edge better than this


def trim_to_speech(transcript: Transcript, odds: np.ndarray) -> Transcript:
    """Trim words and phrases to the speech, and list the rest as noises. `odds` are each frame's log odds of speech."""
    odds = _calibrated(transcript.words, odds)
    said, words = transcript.words, []
    for before, word, after in zip([None, *said], said, [*said[1:], None], strict=False):
        opens, closes = is_break(before, word), is_break(word, after)
        phonemes = len(phonemes_of(word.text, transcript.language)) if word.text else 0
        short = _shortened(word, phonemes, odds, opens=opens, closes=closes) if phonemes else word
        words.append(replace(short, speech=float(np.percentile(odds[short.start : short.end], 75))))

    spoken = _covered(words, len(odds))
    phrases, noisy = [], _covered(said, len(odds)) & ~spoken
    for start, end in transcript.phrases:
        for first, last in runs(spoken[start:end], bridge=PAUSE):
            phrases.append((start + first, start + last))
            noisy[start + first : start + last] = False
    for noise in transcript.noises:
        noisy[slice(*noise)] = True
    return replace(transcript, words=tuple(words), phrases=tuple(phrases), noises=tuple(runs(noisy)))


def _calibrated(words: Sequence[TimedWord], odds: np.ndarray) -> np.ndarray:
    """Raise the odds in a take whose trusted words sound little like speech, as whispered or distant ones do."""
    trusted = odds[_covered([word for word in words if word.trust > _TRUSTED], len(odds))]
    return odds + max(0, _CLEAR_SPEECH - np.median(trusted)) if len(trusted) else odds


def _covered(words: Sequence[TimedWord], frames: int) -> np.ndarray:
    covered = np.zeros(frames, bool)
    for word in words:
        covered[word.start : word.end] = True
    return covered


def is_break(first: TimedWord | None, second: TimedWord | None) -> bool:
    """Say whether other sound may lie between two words: there is a gap, or punctuation."""
    return not first or not second or first.end < second.start or not first.text[-1:].isalnum()


def _shortened(word: TimedWord, phonemes: int, odds: np.ndarray, *, opens: bool, closes: bool) -> TimedWord:
    """Find the likeliest edges, from each frame's odds and how long the word takes to say.

    Its start may move if it `opens` a sentence, and its end if it `closes` one.
    """
    length, usual = word.end - word.start, phonemes / PHONEMES_PER_FRAME + _DRAWL
    if length <= usual or not (opens or closes):
        return word
    gained = np.r_[0, np.cumsum(odds[word.start : word.end])] * _FRAME_WEIGHT
    trims = np.arange(length)
    starts, ends = trims[:, None] if opens else np.zeros((1, 1), int), length - trims if closes else np.array([length])
    lengths = ends - starts
    unusual = np.log(lengths.clip(1) / usual) / _SPREAD
    scores = np.where(lengths > 0, gained[ends] - gained[starts] - unusual**2 / 2, -np.inf)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    head, tail = (int(trim) if trim >= _LEAST_TRIM else 0 for trim in (row, column))
    return replace(word, start=word.start + head, end=word.end - tail)
