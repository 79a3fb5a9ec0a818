"""Sets a reading's edges against the sound around it, where the recogniser's word times cannot be trusted."""

from collections.abc import Sequence

import numpy as np

from linecut.align.decoder import Pass
from linecut.align.word_comparison import SaidWord
from linecut.scene import Fault
from linecut.speech.phonemes import Pronunciation
from linecut.speech.transcript import Frames, Signal, Transcript, to_span
from linecut.speech.word_timing import PHONEMES_PER_FRAME
from linecut.util.arrays import runs

_SHORTEST_PAUSE = 8  # frames; a stop consonant is quiet for less
_ROOM, _UNDER_THE_SPEECH = 2.0, 20  # a pause is at most this many dB above the room, or this many under the speech
_SHORTEST_LINE = 12  # frames of a faint line that stand out from the room
_SHORTEST_TURN = 35  # frames, with the pause before it
_FAINTER = 5  # dB, of a line off the microphone
_FEW_PHONEMES = 4
_LONGER = 1.1  # times the usual length
_SEARCH = 12  # frames by which the recogniser may misplace the join between two words
_ADJOINING = 50  # frames of running speech that a fault points to
_AUDIBLE = 4  # dB above the room
_BEFORE_A_LAST_WORD = 80  # frames of pause
_WORD_LENGTHS = (0.4, 2.5)  # times the usual time for its phonemes; a click is shorter, and a laugh is longer


def without_missed_lines(
    transcript: Transcript,
    frames: Frames,
    words: Sequence[SaidWord],
    line: Sequence[Pronunciation],
    usual: float | None,
    missed: tuple[bool, bool],
) -> Frames:
    """Take off a reading's ends what may be its neighbours, if the line before or the line after was `missed`.

    An echo or noise can join a faint line to a loud one. The recogniser then stretches a word over it, or garbles it.
    """
    sizes = {word.index: len(word.phonemes) for word in line}
    scripted = [(word, sizes[word.written]) for word in words if word.written is not None]
    if not any(missed) or not scripted:
        return frames
    signal, (start, end) = transcript.signal, frames
    # Longest first, as a short one may be the hush before a last "t".
    pauses = sorted(pauses_in(signal, frames, frames), key=lambda pause: pause[0] - pause[1])

    def is_foreign(piece: Frames, rest: Frames) -> bool:
        if piece[1] - piece[0] < _SHORTEST_LINE or not 0 < rest[1] - rest[0] <= end - start - _SHORTEST_TURN:
            return False
        # The phonemes of the line for which the rest has no time.
        lost = sum(
            max(0, size - 1.5 * PHONEMES_PER_FRAME * max(0, min(word.end, rest[1]) - max(word.start, rest[0])))
            for word, size in scripted
            if word.start < piece[1] and piece[0] < word.end
        )
        fainter = _level(signal, piece) < _level(signal, rest) - _FAINTER
        overlong = usual is not None and end - start > _LONGER * usual and rest[1] - rest[0] > usual / _LONGER
        ad_lib = any(word.written is None and piece[0] <= (word.start + word.end) // 2 < piece[1] for word in words)
        return (not lost and (fainter or (overlong and not ad_lib))) or (lost <= _FEW_PHONEMES and fainter and overlong)

    if missed[1]:
        end = next((a for a, b in pauses if is_foreign((b, end), (start, a))), end)
    if missed[0]:
        start = next((b for a, b in pauses if b < end and is_foreign((start, a), (b, end))), start)
    return start, end


def in_running_speech(
    transcript: Transcript, this: Pass, frames: Frames, free: tuple[bool, bool], count: int
) -> tuple[Frames, list[Fault]]:
    """Move each edge that touches other talk out to the quietest moment near it, and fault it if that is no pause.

    `free` says whether the words before and after are in no reading. `count` is the line's number of words.
    """
    words, signal, edges, faults = transcript.words, transcript.signal, list(frames), []
    for side, (index, step) in enumerate(((this.first - 1, -1), (this.last, 1))):
        if not free[side] or not 0 <= index < len(words):
            continue
        gap = words[index].start - frames[1] if side else frames[0] - words[index].end
        if gap >= _SHORTEST_PAUSE or words[index].speech < 0:
            continue
        near = np.clip(frames[side] + step * np.arange(_SEARCH), 0, len(signal.level) - 1)
        span = int(near.min()), int(near.max()) + 1
        smoothed = np.convolve(np.pad(signal.level[near], 1, "edge"), np.ones(3) / 3, "valid").astype(np.float32)
        edges[side] = int(near[smoothed.argmin()])
        around = max(0, span[0] - _SEARCH), span[1] + _SEARCH
        if not pauses_in(signal, around, frames):
            first, last = sorted((edges[side], max(0, edges[side] + step * _ADJOINING)))
            faults.append(Fault("no pause", (side * count,) * 2, *to_span((first, last))))
    return (edges[0], edges[1]), faults


def unheard_word(transcript: Transcript, edge: int, word: Pronunciation, *, last: bool) -> Frames | None:
    """Find the sound of a line's first or last word, just beyond that edge, where no word was recognised."""
    unexplained = transcript.signal.contrast > _AUDIBLE
    for each in transcript.words:
        unexplained[max(each.start - _SEARCH, 0) : each.end + _SEARCH] = False
    shortest, longest = (share * len(word.phonemes) / PHONEMES_PER_FRAME for share in _WORD_LENGTHS)
    for start, end in runs(unexplained, bridge=_SHORTEST_PAUSE):
        # What runs on from the edge with no pause is the breath or the echo of the word before.
        pause = start - edge if last else edge - end
        if _SEARCH < pause <= _BEFORE_A_LAST_WORD and max(shortest, _SHORTEST_LINE) <= end - start <= longest:
            between = transcript.words_in((edge + _SEARCH, start) if last else (end, edge - _SEARCH))
            return None if between else (start, end)
    return None


def pauses_in(signal: Signal, span: Frames, speech: Frames) -> list[Frames]:
    """Find the stretches of a span that are lost in the room's noise, or far under some speech."""
    frames = slice(*span)
    quiet = (signal.contrast[frames] < _ROOM) | (signal.level[frames] < _level(signal, speech) - _UNDER_THE_SPEECH)
    return [(span[0] + a, span[0] + b) for a, b in runs(quiet) if b - a >= _SHORTEST_PAUSE]


def _level(signal: Signal, span: Frames) -> float:
    return float(np.percentile(signal.level[slice(*span)], 90))
