"""Speed, memory and accuracy of `linecut direct`.

python benchmarks/direct.py scenes SCENE... [--tools ../shared/tools]   cold runs on wide scenes with exact truth
python benchmarks/direct.py recut                                       an hour, cut again
python benchmarks/direct.py memory VIDEO [--minutes 5 50] [--cold]      the video looped to each length
python benchmarks/direct.py voices FOLDER                               meetings, as .wav files and .rttm turns

Without --cold, `memory` has the models work on the first 90 seconds or so, and repeats their results. That
leaves out only the workers, which never hold more than a piece.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import av
import numpy as np
from analysis import run
from scipy.optimize import linear_sum_assignment

import linecut
from linecut.analysis.scheduler import Scheduler
from linecut.media.takes import gather_takes
from linecut.speech.voices import group_voices
from linecut.util.cache import Cache
from linecut.wide.chunks import PictureChunk, SoundChunk
from linecut.wide.snippets import gather_speech
from linecut.wide.transcription import transcribe_chunk
from linecut.wide.voice_distances import Neighbours

HERE = Path(__file__).resolve().parent


def scenes(options):
    sys.path.insert(0, str(options.tools))
    sys.dont_write_bytecode = True
    for scene in options.paths:
        truth = json.loads((scene / "truth.json").read_text())
        with tempfile.TemporaryDirectory() as project:
            command = (sys.executable, "-m", "linecut_app", "direct", scene / "media", "--project", project, "--json")
            result, seconds, peak = run(*command)
            again = run(*command, "--style", "calm")[1]
        speed = sum(take["seconds"] for take in truth["takes"].values()) / seconds
        print(f"{scene.name}: {speed:.1f}× real time, {peak:.0f} MB, again in {again:.2f} s")
        print(import_module("score").score_direction(truth, result))


def recut(options):
    sys.path.insert(0, str(HERE.parent / "tests"))
    for people, face in ((2, 0.075), (5, 0.075), (10, 0.04)):
        stage, began = import_module("wide.stages").stage(people, 3600, face=face), time.process_time()
        director = linecut.Director(stage)
        framed = time.process_time()
        shots = director.direct().shots
        print(
            f"An hour of {people} people: {len(director.rushes)} rushes framed in {framed - began:.2f} s of CPU, "
            f"{len(shots)} shots cut in {time.process_time() - framed:.2f} s"
        )


def memory(options):
    for minutes in options.minutes:
        with tempfile.TemporaryDirectory() as folder:
            video, project = Path(folder, "long.mov"), Path(folder, "project")
            _loop(options.paths[0], video, 60 * minutes)
            if not options.cold:
                _repeat_model_work(video, project)
            command = (sys.executable, "-m", "linecut_app", "direct", video, "--project", project, "--json")
            result, seconds, peak = run(*command)
            again = run(*command, "--style", "calm")[1]
        found = f"{len(result['people'])} people, {len(result['shots'])} shots"
        print(f"{minutes:g} minutes: {peak:.0f} MB, {seconds:.1f} s, {found}, again in {again:.2f} s")


def _loop(source, target, seconds):
    with av.open(str(source)) as file, av.open(str(target), "w") as out:
        streams = {
            each.index: out.add_stream_from_template(each) for each in (*file.streams.video, *file.streams.audio)
        }
        length = Fraction(file.duration, av.time_base) + Fraction(1, 20)
        for start in (lap * length for lap in range(int(seconds / length) + 1)):
            file.seek(0)
            for packet in file.demux(*(file.streams[index] for index in streams)):
                if packet.dts is not None and packet.pts >= 0 and start + packet.dts * packet.time_base < seconds:
                    shift = round(start / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = streams[packet.stream.index]
                    out.mux(packet)


def _repeat_model_work(video, project):
    """Fill the cache with the first chunks' results over and over."""
    first, counts = {}, Counter()

    def start(scheduler, task):
        kind = task.entry.kind
        if kind not in (SoundChunk, PictureChunk):
            return real(scheduler, task)
        if kind not in first:
            first[kind] = task.work()
        result, shift = first[kind], counts[kind]
        counts[kind] += task.seconds
        if kind is SoundChunk:
            result = replace(result, start=shift, heard=_shortened(result.heard, int(100 * task.seconds) - 1))
        else:
            tracks = tuple(replace(each, times=each.times + shift) for each in result.tracks)
            motion = replace(result.motion, times=result.motion.times + shift)
            result = replace(result, tracks=tracks, motion=motion, keys=tuple(key + shift for key in result.keys))
        task.entry.save(result)
        return real(scheduler, task)

    real, Scheduler.start = Scheduler.start, start
    linecut.analyze_stage(video, project=project)
    Scheduler.start = real
    for kept in project.glob("cache/stage/*"):
        kept.unlink()


def _shortened(heard, frames):
    signal = replace(heard.signal, **{name: values[:frames] for name, values in vars(heard.signal).items()})
    return replace(heard, signal=signal, phrases=tuple(each for each in heard.phrases if each[1] <= frames))


def voices(options):
    """The share of one-speaker snippets that go to the right voice: by clustering, and by the others' true labels."""
    rows = [line.split() for file in options.paths[0].glob("*.rttm") for line in file.read_text().splitlines()]
    for file in sorted(options.paths[0].glob("*.wav")):
        with tempfile.TemporaryDirectory() as folder:
            [take] = gather_takes([file], Cache(Path(folder))).takes
        frames = int(take.microphones[0].source.media.duration * 100)
        heard = transcribe_chunk(take.microphones[:1], [0], (0, frames), frames, "en", "base")
        snippets = gather_speech([(0, ["mix"], heard)], frames / 100).snippets
        turns = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows if row[1] == file.stem]
        names = sorted({name for *_, name in turns})
        shares = np.zeros((len(snippets), len(names)))
        for row, each in zip(shares, snippets, strict=True):
            for start, end, name in turns:
                row[names.index(name)] += max(0, min(end, each.end) - max(start, each.start)) / (each.end - each.start)
        truth, alone = shares.argmax(axis=1), shares.sum(axis=1) - shares.max(axis=1) < 0.25
        neighbours = Neighbours(snippets)
        distances = [neighbours.distances(alone & (truth == voice)) for voice in range(len(names))]
        nearest = np.nan_to_num(distances, nan=np.inf).argmin(axis=0)
        groups = np.array(group_voices([each.voice for each in snippets]))
        table = np.zeros((groups.max() + 1, len(names)))
        np.add.at(table, (groups[alone], truth[alone]), 1)
        clustered = table[linear_sum_assignment(table, maximize=True)].sum() / alone.sum()
        print(
            f"{file.stem}: {len(names)} voices, {alone.sum()} of {len(snippets)} snippets not overlapped; "
            f"nearest neighbours {(nearest == truth)[alone].mean():.0%}, clustering {clustered:.0%} in {len(table)} "
            f"groups, the commonest voice {np.bincount(truth[alone]).max() / alone.sum():.0%}"
        )


if __name__ == "__main__":
    measures = {each.__name__: each for each in (scenes, recut, memory, voices)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--tools", type=Path, default=HERE.parents[1] / "shared/tools", help="the folder of score.py")
    parser.add_argument("--minutes", nargs="+", type=float, default=(5, 50))
    parser.add_argument("--cold", action="store_true")
    given = parser.parse_args()
    measures[given.measure](given)
