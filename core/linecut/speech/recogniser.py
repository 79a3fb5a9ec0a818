"""Whisper, asked only for words and rough times."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from linecut.errors import WriteError
from linecut.speech.features import HOP, RATE
from linecut.speech.transcript import FRAME_RATE, TimedWord
from linecut.speech.whisper_device import WhisperOnDevice
from linecut.speech.whisper_model import prepared_model
from linecut.util.cache import Cache
from linecut.util.stamps import stamp_of

WINDOW = 30 * FRAME_RATE
_FRAMES_PER_STEP = 2  # of the encoder
_SHORTEST = 520  # frames that the encoder is given; it garbles a lone word in fewer
_SILENCE_STEPS = 200  # steps of ready-made silence after the longest sound
_UNSPACED = {"zh", "ja", "th", "lo", "my", "yue"}


@dataclass(frozen=True)
class _Silence:
    storage_key = "encoded-silence"

    encoded: np.ndarray


class Recogniser:
    def __init__(self, model: str, threads: int) -> None:
        """`threads` is how many may call `transcribe` at once, each on a core."""
        self._folder = folder = prepared_model(model)
        self.threads = threads
        self._whisper = WhisperOnDevice(folder, threads)
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._whisper.n_mels)

    def language_of(self, sound: np.ndarray) -> str:
        [[(token, _), *_]] = self._whisper.detect_language(_storage_view([self._encode(sound, WINDOW)]))
        return token.strip("<|>")

    def transcribe(self, sounds: Sequence[np.ndarray], language: str, *, silence: int) -> list[list[TimedWord]]:
        """Return the words of each sound. The encoder gets `silence` frames after each, not a whole window."""
        tokenizer = Tokenizer(self._vocabulary, True, "transcribe", language)
        longest = max(map(len, sounds))
        encoded = self._padded_with_silence([self._encode(sound, len(sound) // HOP + silence) for sound in sounds])
        results = self._whisper.generate(
            encoded,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(sounds),
            beam_size=1,
            max_length=min(448, 40 + (16 if language == "en" else 30) * longest // RATE),  # half of it is generated
            suppress_tokens=list(get_suppressed_tokens(tokenizer, [-1])),
        )
        texts = [[token for token in result.sequences_ids[0] if token < tokenizer.eot] for result in results]
        lengths = [len(sound) // HOP for sound in sounds]
        alignments = self._whisper.align(encoded, tokenizer.sot_sequence, texts, lengths)
        return [_timed_words(tokenizer, text, aligned) for text, aligned in zip(texts, alignments, strict=True)]

    def _encode(self, sound: np.ndarray, frames: int) -> np.ndarray:
        """Encode one sound by itself, which fits the processor's cache and pads none to the length of another."""
        frames = min(WINDOW, max(_SHORTEST, frames // _FRAMES_PER_STEP * _FRAMES_PER_STEP))
        features = self._features(np.pad(sound, (0, frames * HOP - len(sound))), padding=0)[:, :frames]
        return np.array(self._whisper.encode(_storage_view([features]), to_cpu=True))[0]

    def _padded_with_silence(self, encoded: Sequence[np.ndarray]) -> ctranslate2.StorageView:
        """Append encoded silence. Without a long one the decoder repeats itself, but any recording's will do."""
        steps = max(map(len, encoded)) + _SILENCE_STEPS
        return _storage_view([np.concatenate([each, self._silence[len(each) : steps]]) for each in encoded])

    @cached_property
    def _silence(self) -> np.ndarray:
        """Encode a window of silence. That costs as much as a quarter of a take, so it is kept beside the model."""
        entry = Cache(self._folder.parent).entry(_Silence, self._folder.name, stamp_of(self._folder / "model.bin"))
        if kept := entry.load():
            return kept.encoded
        # It opens with a blip, since Whisper's scale is set by the loudest sound.
        silence = _Silence(self._encode(0.1 * np.sin(0.1 * np.arange(RATE // 10, dtype=np.float32)), WINDOW))
        with suppress(WriteError):
            entry.save(silence)
        return silence.encoded


def _storage_view(arrays: Sequence[np.ndarray]) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(arrays))


def _timed_words(tokenizer: Tokenizer, tokens: list[int], aligned: Any) -> list[TimedWord]:
    if not tokens or not aligned.alignments:
        return []
    positions, steps = np.array(aligned.alignments).T
    starts = steps[np.searchsorted(positions, np.arange(len(tokens) + 1)).clip(max=len(steps) - 1)] * _FRAMES_PER_STEP
    words: list[TimedWord] = []
    first = 0
    for text, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
        last = first + len(own)
        word = TimedWord(
            text, int(starts[first]), int(starts[last]), float(np.mean(aligned.text_token_probs[first:last]))
        )
        first = last
        spoken = any(map(str.isalnum, text))
        # Punctuation belongs to a word, and "43,000" or "don't" comes in pieces.
        if words and not text.startswith(" ") and (not spoken or tokenizer.language_code not in _UNSPACED):
            head = words.pop()
            word = TimedWord(head.text + text, head.start, word.end if spoken else head.end, head.trust)
        words.append(word)
    return [TimedWord(word.text.strip(), word.start, word.end, word.trust) for word in words]


@lru_cache(maxsize=1)
def load_recogniser(model: str, threads: int) -> Recogniser:
    return Recogniser(model, threads)
