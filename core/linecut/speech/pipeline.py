"""Transcribes one take's sound: measurements, voice activity, then Whisper."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy.signal import resample_poly

from linecut.footage import Microphone
from linecut.media.sound import read_sound
from linecut.speech.examples import Examples
from linecut.speech.features import RATE, clipped_frames, measure_signal, weighted_power, with_restless_background
from linecut.speech.laughter import speech_odds
from linecut.speech.phrase_edges import trim_to_speech
from linecut.speech.recogniser import load_recogniser
from linecut.speech.transcriber import Transcriber
from linecut.speech.transcript import FRAME_RATE, Frames, HeardAgain, Signal, TimedWord, Transcript
from linecut.speech.voice_activity import find_phrases, levelled_voice
from linecut.timecode import SECOND

_BLOCK = 120 * FRAME_RATE  # read at a time, so that an hour of 48 kHz sound is never held whole
_HOP = SECOND // FRAME_RATE


def transcribe_take(
    microphones: Sequence[Microphone],
    language: str | None,
    model: str,
    threads: int = 1,
    others: Sequence[Transcript] = (),
) -> Transcript:
    """Transcribe the microphones' sum, on their take's clock. Without a language, Whisper detects it.

    `others` are takes that may hold the same words.
    """
    sound, clipped, powers = _read_take(microphones)
    transcript = transcribe_sound(sound, clipped, powers, language, model, threads, others)
    return replace(transcript, language=transcript.language or "en")


def transcribe_again(
    microphones: Sequence[Microphone], signal: Signal, phrases: Sequence[Frames], language: str, model: str
) -> HeardAgain:
    """Transcribe some of a take's phrases in another language."""
    sound, *_ = _read_take(microphones)
    transcriber = Transcriber(load_recogniser(model, 1), sound, signal, phrases, np.zeros(len(signal.level)))
    return HeardAgain(tuple(transcriber.words(language)))


def _read_take(microphones: Sequence[Microphone]) -> list[np.ndarray]:
    frames = max(1, int(microphones[0].source.media.duration * FRAME_RATE))
    blocks = [read_block(microphones, first, min(_BLOCK, frames - first)) for first in range(0, frames, _BLOCK)]
    return [np.concatenate(parts) for parts in zip(*blocks, strict=True)]


def transcribe_sound(
    sound: np.ndarray,
    clipped: np.ndarray,
    powers: np.ndarray,
    language: str | None,
    model: str,
    threads: int = 1,
    others: Sequence[Transcript] | None = None,
) -> Transcript:
    """Transcribe what `read_block` gave. The language is empty if none was given and nobody speaks.

    `others` are as in `transcribe_take`, and None where words are not expected to recur.
    """
    signal = measure_signal(sound, clipped, powers)
    voice = levelled_voice(sound, signal)
    if restless := with_restless_background(signal, sound, voice):
        signal, voice = restless, levelled_voice(sound, restless)
    phrases, noises = find_phrases(signal, voice)
    odds = speech_odds(signal, voice)
    words: list[TimedWord] = []
    known: list[Frames] = []
    if phrases:
        transcriber = Transcriber(load_recogniser(model, threads), sound, signal, phrases, odds)
        language = language or transcriber.language()
        if others is None:
            words = transcriber.words(language)
        else:
            words, known = transcriber.words_by(Examples(language, others))
    transcript = Transcript(language or "", signal, tuple(phrases), tuple(noises), tuple(words), tuple(known))
    return trim_to_speech(transcript, odds)


def read_block(
    microphones: Sequence[Microphone], first: int, frames: int, mixed: Sequence[int] | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Read some frames of the microphones, and mix all of them or those numbered in `mixed`.

    Returns the mix at RATE, its clipped frames, and each microphone's power in dB as (frames, microphones).
    """
    feeds = []
    for microphone in microphones:
        start: Fraction = microphone.source.file_seconds(first * _HOP)
        media = microphone.source.media
        feeds.append(read_sound(media, microphone.channels, rate=SECOND, start=start, samples=frames * _HOP))
    summed = feeds if mixed is None else [feeds[index] for index in mixed]
    return (
        resample_poly(np.sum([_mono(feed) for feed in summed], axis=0), RATE, SECOND).astype(np.float32),
        clipped_frames(np.concatenate(summed)),
        np.stack([weighted_power(feed) for feed in feeds], axis=1),
    )


def _mono(channels: np.ndarray) -> np.ndarray:
    """Mix to mono with polarities matched: a plain sum would cancel a balanced microphone in a stereo jack."""
    return np.copysign(1, channels @ channels[0]) @ channels / len(channels)
