"""Tells the characters' voices from each other and from the crew's, having learnt them from sure readings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linecut.speech.transcript import FRAME_RATE, Frames, Signal, Transcript

STRANGER = -0.8
"""Log odds for each word, under which a voice is unlike its character's."""

_LEAST_FRAMES = 3 * FRAME_RATE
_MOST_FRAMES = 300 * FRAME_RATE
_RULED_OUT = -100
_VOICES_APART = 2.6  # standard deviations


def voice_frames(signal: Signal, spans: Iterable[Frames]) -> np.ndarray:
    """Return the pitch and timbre of the voiced frames in the spans, as (frames, features)."""
    frames = np.concatenate([np.arange(0), *(np.arange(*span) for span in spans)])
    frames = frames[~np.isnan(signal.pitch[frames])]
    return np.column_stack([signal.pitch[frames], signal.timbre[frames]])


class Voice:
    """A Gaussian over voiced frames."""

    def __init__(self, frames: np.ndarray) -> None:
        frames = frames[:: len(frames) // _MOST_FRAMES + 1]
        self._mean = frames.mean(axis=0)
        self._whiten = np.linalg.inv(np.linalg.cholesky(np.cov(frames.T) + np.eye(frames.shape[1])))

    def whitened(self, frames: np.ndarray) -> np.ndarray:
        return (frames - self._mean) @ self._whiten.T

    def log_likelihood(self, frames: np.ndarray) -> np.ndarray:
        distance = (self.whitened(frames) ** 2).sum(axis=1)
        return np.log(np.diag(self._whiten)).sum() - distance / 2


@dataclass(frozen=True)
class SpeakerOdds:
    """`odds[words, lines]` are the log odds that a line's speaker says a word. They are kept once for each speaker."""

    by_speaker: np.ndarray  # with a last column for lines that nobody says
    columns: np.ndarray  # for each line

    def __getitem__(self, at: tuple[slice, int]) -> np.ndarray:
        return self.by_speaker[at[0], self.columns[at[1]]]

    def of_words(self) -> np.ndarray:
        return self.by_speaker[:, self.columns]

    def narrowed(self, words: slice, lines: Sequence[int]) -> "SpeakerOdds":
        return SpeakerOdds(self.by_speaker[words], self.columns[lines])

    def ruling_out(self, lines: Sequence[int]) -> "SpeakerOdds":
        columns = self.columns.copy()
        columns[lines] = -1
        return replace(self, columns=columns)


class Voices:
    def __init__(self, samples: Mapping[str, Sequence[np.ndarray]], everyone: np.ndarray) -> None:
        """`samples` has each character's frames; `everyone` those of all the speech, the crew's too."""
        pooled = {name: np.concatenate(parts) for name, parts in samples.items() if parts}
        self._voices = {name: Voice(frames) for name, frames in pooled.items() if len(frames) >= _LEAST_FRAMES}
        self._anyone = Voice(everyone) if self._voices else None

    def odds(self, transcript: Transcript, speakers: Sequence[str]) -> SpeakerOdds:
        """Score each word against the speaker of each line, given in `speakers`.

        The odds are bounded: a shout or a stand-in must not outweigh clear words.
        """
        names, columns = np.unique(speakers, return_inverse=True)
        odds = np.zeros((len(transcript.words), len(names) + 1))
        odds[:, -1] = _RULED_OUT
        if self._anyone and transcript.words:
            spans = [(word.start, word.end) for word in transcript.words]
            counts = np.array([np.count_nonzero(~np.isnan(transcript.signal.pitch[start:end])) for start, end in spans])
            frames, owners = voice_frames(transcript.signal, spans), np.repeat(np.arange(len(spans)), counts)
            baseline = self._anyone.log_likelihood(frames)
            for column, name in enumerate(names):
                if voice := self._voices.get(name):
                    leads = np.bincount(owners, (voice.log_likelihood(frames) - baseline).clip(-4, 2), len(spans))
                    odds[:, column] = np.clip(leads / np.maximum(counts, 1), -1.5, 0.5) * np.minimum(counts / 20, 1.5)
        return SpeakerOdds(odds, columns)


def group_voices(samples: Sequence[np.ndarray], count: int | None = None) -> list[int]:
    """Cluster samples by voice, numbered from 0 in order of appearance. Without a `count`, it is estimated."""
    from scipy.cluster.hierarchy import fcluster, linkage

    lengths = np.array([len(frames) for frames in samples])
    long = [samples[index] for index in np.flatnonzero(lengths >= max(25, 0.6 * np.median(lengths)))]
    if len(long) < 2:
        return [0] * len(samples)
    # Measured in how much the sound varies within one sentence, so that the words count for little.
    within = Voice(np.concatenate([frames - frames.mean(axis=0) for frames in long]))
    tree = linkage([within.whitened(np.median(frames, axis=0)) for frames in long], "average")
    apart = max(_VOICES_APART, 0.75 * tree[-1, 2])
    groups = fcluster(tree, count, "maxclust") if count else fcluster(tree, apart, "distance")
    voices = [
        Voice(np.concatenate([f for f, g in zip(long, groups, strict=True) if g == group])) for group in set(groups)
    ]
    nearest = [int(np.argmax([voice.log_likelihood(frames).sum() for voice in voices])) for frames in samples]
    order = list(dict.fromkeys(nearest))
    return [order.index(voice) for voice in nearest]
