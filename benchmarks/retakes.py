"""How often a phrase is close enough to an earlier reading to be given its words, rightly and wrongly.

python benchmarks/retakes.py actors RAVDESS [--actors 7 8 9]    # a folder with its Actor_NN folders
python benchmarks/retakes.py voices [--voices john kristin]     # Piper, which never reads a line the same way twice

RAVDESS (Livingstone and Russo, 2018) has each actor say two sentences twice in each of 15 manners. The sentences have
one rhythm and differ in two words. Piper reads pairs of sentences that differ in one. The limits in speech/examples.py
were set on actors 1 to 6, and on the voices john, kristin, ljspeech and norman.
"""

import argparse
import re
from pathlib import Path

import numpy as np
from piper import PiperVoice
from scipy.signal import resample_poly

from linecut.media.probe import probe
from linecut.media.sound import read_sound
from linecut.models import catalogue, fetch
from linecut.speech.examples import Examples, Spectra
from linecut.speech.features import HOP, RATE, measure_signal
from linecut.speech.transcript import TimedWord
from linecut.speech.voice_activity import find_phrases, levelled_voice

PAIRS = """\
I told you to [lock|leave] the gate
We were there on the [thirteenth|thirtieth]
You [should|shouldn't] have asked me
I did [not|] see who it was
Give [him|them] another week
It cost [sixty|sixteen] pounds
[Oh,|] I had forgotten about that
[We|You] never went back
It was [so|] cold in that house
[Now|No]
[Who|How]
Is the [dog|door] still outside
I was only [uh,|] trying to help
Bring the [blue|black] coat with you
That is all I wanted [then|]
Where is your [mother|brother]""".splitlines()


def take_of(clips):
    """The spectra of clips played in turn in a quiet room, and the frames of each one's speech."""
    clips = [np.pad(0.1 * clip / clip.std(), (RATE // 2, RATE // 2 + -len(clip) % HOP)) for clip in clips]
    sound = np.concatenate(clips)
    sound = (sound + np.random.default_rng(len(sound)).normal(0, 0.0005, len(sound))).astype(np.float32)
    frames = len(sound) // HOP
    signal = measure_signal(sound, np.zeros(frames, bool), np.zeros((frames, 1)))
    phrases = np.array(find_phrases(signal, levelled_voice(sound, signal))[0])
    owners = np.searchsorted(np.cumsum([len(clip) // HOP for clip in clips]), phrases[:, 0])
    spans = [(int(own.min()), int(own.max())) for own in (phrases[owners == n] for n in np.unique(owners))]
    return Spectra(signal, spans), spans


def matched(earlier, later):
    """For each of the later clips, whether it is close to any of the earlier."""
    (spectra, spans), examples = take_of(earlier), Examples("en")
    examples.add(spectra, [TimedWord("line.", *span, 1.0) for span in spans])
    spectra, spans = take_of(later)
    return [any(fit.close for fit in examples.fits(spectra, span)) for span in spans]


def actors(options):
    for actor in options.actors:

        def clips(sentence, repetition, actor=actor):
            files = sorted(options.folder.rglob(f"03-01-??-??-0{sentence}-0{repetition}-{actor:02}.wav"))
            return [read_sound(probe(file), (0,), rate=RATE)[0] for file in {f.name: f for f in files}.values()]

        for own, other in ((1, 2), (2, 1)):
            yield matched(clips(own, 1), clips(own, 2)), matched(clips(own, 1), clips(other, 2))


def voices(options):
    for name in options.voices:
        voice = PiperVoice.load(*fetch(catalogue.VOICES[name]))

        def clips(choice, voice=voice):
            texts = (re.sub(r"\[(.*)\|(.*)]", rf"\{choice}", pair).strip() + "." for pair in PAIRS)
            sounds = (np.concatenate([each.audio_float_array for each in voice.synthesize(text)]) for text in texts)
            return [resample_poly(sound, RATE, voice.config.sample_rate) for sound in sounds]

        first, second = clips(1), clips(2)
        yield matched(first, clips(1)), matched(first, second)
        yield matched(second, clips(2)), matched(second, first)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    (real := commands.add_parser("actors")).set_defaults(run=actors)
    real.add_argument("folder", type=Path)
    real.add_argument("--actors", nargs="+", type=int, default=range(7, 13))
    (synthetic := commands.add_parser("voices")).set_defaults(run=voices)
    synthetic.add_argument("--voices", nargs="+", choices=catalogue.VOICES, default=list(catalogue.VOICES))
    options = parser.parse_args()
    same, changed = (np.concatenate(each) for each in zip(*options.run(options), strict=True))
    print(f"The same words: {same.sum()} of {len(same)} close. Other words: {changed.sum()} of {len(changed)}.")


if __name__ == "__main__":
    main()
