"""Speed and readings found in other languages, from a cold start, on sound alone.

python benchmarks/languages.py FOLDER

FOLDER holds FLEURS clips, named as fleurs-de-000.ogg, each with its words in a .txt. Those of one language become a
scene, and are played in order in each of eight takes, at another pace and over other noise.
"""

import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path

import numpy as np
from faster_whisper import decode_audio
from scipy.io import wavfile
from scipy.signal import resample_poly

import linecut

RATE, TAKES = 16_000, 8


def measure(clips, folder):
    lines = (f"{'AB'[n % 2]} VOICE\n{clip.with_suffix('.txt').read_text().strip()}" for n, clip in enumerate(clips))
    (folder / "scene.fountain").write_text("INT. ROOM - DAY\n\n" + "\n\n".join(lines))
    (folder / "takes").mkdir()
    voices, seconds = [decode_audio(str(clip)) for clip in clips], 0
    for take in range(TAKES):
        random = np.random.default_rng(take)
        paced = (resample_poly(0.5 * each / abs(each).max(), 93 + 2 * take, 100) for each in voices)
        sound = np.concatenate([np.pad(each, random.integers(RATE, size=2)) for each in paced])
        wavfile.write(folder / f"takes/{take}.wav", RATE, np.float32(sound + random.normal(0, 0.002, len(sound))))
        seconds += len(sound) / RATE
    began = time.perf_counter()
    scene = linecut.analyze(folder / "scene.fountain", folder / "takes", project=folder / "project")
    found = sum(reading.complete for reading in scene.readings)
    return (
        f"{seconds:.0f} s at {seconds / (time.perf_counter() - began):.1f}x, {found} of {TAKES * len(clips)} readings"
    )


if __name__ == "__main__":
    for language, clips in groupby(
        sorted(Path(sys.argv[1]).glob("fleurs-*.ogg")), lambda clip: clip.stem.split("-")[1]
    ):
        with tempfile.TemporaryDirectory() as folder:
            print(language, measure(list(clips), Path(folder)), flush=True)
