"""How each stage after the models' work grows, from 15 takes of 27 lines to ten times the footage.

python benchmarks/scaling.py PLAY [--shapes NAME...]

The play's shorter speeches are the script. What the models would hear and see is made up, with a fifth of the words
wrong: their cost is the same for each second of footage. No media exists, so the report has no thumbnails. Each shape
runs in a process of its own. `everything` is a hundred times the footage and takes minutes, so ask for it by name.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import psutil
from rich.console import Console
from rich.table import Table

import linecut
from linecut.align.scene_sorter import SceneSorter
from linecut.analysis.assembly import assemble
from linecut.analysis.scene_cache import PackedScenes, packed, unpacked
from linecut.faces.similarity import COLOURS, FEATURES
from linecut.faces.tracks import Scan, Track
from linecut.media.recordings import Link, group_recordings
from linecut.media.survey import ChannelLevels, Survey
from linecut.media.take_groups import form_takes
from linecut.render.report import write_report
from linecut.screenplay import ScriptScene
from linecut.script.ids import with_ids
from linecut.speech.transcript import FRAME_RATE, Transcript
from linecut.util.cache import Cache

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from scenes import HEIGHTS, media
from speech import transcript

CAST = ("RAY", "NORA", "THEO")
SETUPS = [(CAST, 2), *(((name,), size) for size in (5, 6, 4) for name in CAST), (CAST[:2], 4), (CAST[1:], 4)]
LONGEST_LINE = 16  # words


class Shape(NamedTuple):
    scenes: int
    lines: int  # in a scene
    takes: int  # of a scene
    covered: int  # lines in a take


SHAPES = {
    "usual": Shape(1, 27, 15, 27),
    "ten-scenes": Shape(10, 27, 15, 27),
    "many-takes": Shape(1, 270, 150, 27),
    "long-takes": Shape(1, 270, 15, 270),
    "everything": Shape(1, 270, 150, 270),
}


class Shoot:
    """A script, its files, and what the models would make of them."""

    def __init__(self, play: Path, shape: Shape) -> None:
        self._rng = np.random.default_rng(0)
        speeches = [line for scene in linecut.read_script(play).scenes for line in scene.lines]
        short = (line for line in speeches if len(line.text.split()) <= LONGEST_LINE)
        lines = [replace(line, speaker=CAST[n % len(CAST)], off_screen=False) for n, line in enumerate(short)]
        parts = (tuple(lines[n * shape.lines :][: shape.lines]) for n in range(shape.scenes))
        self.script = with_ids([ScriptScene(f"SCENE {n}", part) for n, part in enumerate(parts)])
        self._vocabulary = " ".join(line.text for line in lines).split()
        self._looks = {name: self._appearance(1.5) for name in CAST}
        self.media, self.surveys, self.heard, self.seen = [], {}, {}, {}
        for scene in self.script:
            for take in range(shape.takes):
                first = take // 15 * shape.covered % shape.lines
                self._film(scene.lines[first : first + shape.covered], *SETUPS[take % 15 % len(SETUPS)])

    def _film(self, lines, visible, size) -> None:
        heard = self._hear(lines)
        seconds, number = len(heard.signal.level) / FRAME_RATE, len(self.heard)
        camera, recorder = media(f"A{number:03}.mov", seconds), media(f"T{number:03}.wav", seconds, rate=None)
        for each, contrast in ((camera, 20), (recorder, 30)):
            self.media.append(each)
            self.surveys[each.fingerprint] = Survey((ChannelLevels(-20, contrast, False),), np.ones(int(seconds), bool))
        glances, starts = np.arange(0, seconds, 1.0), np.arange(0.1, seconds - 1, 3.0)
        times = np.union1d(glances, starts[:, None] + np.arange(5) * 0.08)
        speakers = np.full(len(heard.signal.level), "", object)
        for line, phrase in zip(lines, heard.phrases, strict=True):
            speakers[slice(*phrase)] = line.speaker
        speaking = speakers[(times * FRAME_RATE).astype(int)]
        tracks = tuple(self._track(name, size, times, speaking == name) for name in visible)
        calm, bursts = np.zeros(len(glances)), np.column_stack([starts, starts + 0.33])
        self.seen[camera.fingerprint] = Scan(
            camera.fingerprint,
            16 / 9,
            tracks,
            glances,
            calm,
            calm > 0,
            bursts,
            0 * starts,
            glances[:0],
            np.zeros((0, 1, 5)),
        )
        self.heard[camera.fingerprint] = heard

    def _hear(self, lines) -> Transcript:
        def misheard(word: str) -> str:
            return self._vocabulary[self._rng.integers(len(self._vocabulary))] if self._rng.random() < 0.2 else word

        heard = transcript(*(" ".join(map(misheard, line.text.split())) for line in lines))
        frames = len(heard.signal.level)
        pitch, timbre = np.full(frames, np.nan, np.float32), self._rng.standard_normal((frames, 16), np.float32)
        level = np.full(frames, -60, np.float32)
        for line, (start, end) in zip(lines, heard.phrases, strict=True):
            pitch[start:end] = 6 * CAST.index(line.speaker) + self._rng.normal(0, 2, end - start)
            level[start:end] = -24
        sound = {"level": level, "contrast": level + 60, "powers": level[:, None]}
        return replace(heard, signal=replace(heard.signal, pitch=pitch, timbre=timbre, **sound))

    def _appearance(self, spread: float) -> dict[str, np.ndarray]:
        parts = {**COLOURS, **FEATURES}.items()
        return {name: self._rng.normal(0, spread * even, 3 if name in COLOURS else 936) for name, (even, _) in parts}

    def _track(self, name: str, size: int, times: np.ndarray, speaking: np.ndarray) -> Track:
        side = CAST.index(name) - 1
        poses = np.tile(np.float32([0.9 + 0.35 * side, 0.4, HEIGHTS[size], -20 * side, 0, 0]), (len(times), 1))
        lips = self._rng.normal(0, np.where(speaking, 0.02, 0.001))
        looks = {part: self._looks[name][part] + change for part, change in self._appearance(0.3).items()}
        expressions = self._rng.normal(0, 0.01, (len(times), 6))
        return Track(times, poses, 1 + 0 * times, lips, expressions, 0 * times, looks | {"angles": np.zeros(2)})


def measure(play: Path, shape: Shape, folder: Path) -> dict[str, float]:
    """Seconds of CPU for each stage, and a few other figures."""
    idle, spent = psutil.Process().memory_info().rss, Counter[str]()
    shoot, cache, most = Shoot(play, shape), Cache(folder / "cache"), 0

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        nonlocal most
        began = time.process_time()
        yield
        spent[name] += time.process_time() - began
        most = max(most, psutil.Process().memory_info().rss)

    with stage("Forming takes"):
        recordings = group_recordings(shoot.media, shoot.surveys)
        ids = {each.media.path.stem: each.id for each in recordings}
        links = [Link(id, ids[f"T{name[1:]}"], Fraction(0)) for name, id in ids.items() if name[0] == "A"]
        takes, _ = form_takes(recordings, links, linecut.TakeOptions(), lambda media: None)
    heard = {take: shoot.heard[take.cameras[0].media.fingerprint] for take in takes}
    with stage("Sorting and matching"):
        found = SceneSorter(shoot.script, "en").sort(heard)
    with stage("Assembling, naming faces"):
        scenes = [assemble(shoot.script[n], CAST, "en", own, heard, shoot.seen, (), ()) for n, own in found.items()]
    with stage("Packing"):
        cache.entry(PackedScenes).save(packed(scenes))
    with stage("Loading"):
        scenes = unpacked(cache.entry(PackedScenes).load())
    style = linecut.load_style("default")
    with stage("First cut"):
        cutters = [linecut.Cutter(scene) for scene in scenes]
        edit = linecut.join_edits("Film", [cutter.cut(style, alternates=2) for cutter in cutters])
    with stage("Re-cut"):
        for cutter in cutters:
            cutter.cut(style.with_idiom("speaker-visible", 0.3))
    for suffix in ("otio", "xml", "edl", "aaf", "srt"):
        with stage(f"Export {suffix}"):
            linecut.export(edit, folder / f"cut.{suffix}")
    for suffix in ("otio", "xml", "edl"):
        with stage(f"Reading {suffix} back"):
            linecut.read_timeline(folder / f"cut.{suffix}", rate=edit.format.rate)
    with stage("Report"):
        write_report(scenes, folder / "coverage.html", cache=cache)
    readings = [reading for scene in scenes for reading in scene.readings]
    return {
        "Footage, minutes": sum(len(each.signal.level) for each in heard.values()) / FRAME_RATE / 60,
        "Readings": len(readings),
        "Readings with faces named": sum(bool(reading.view.visible) for reading in readings),
        "Events in the cut": len(edit.picture) + len(edit.sound),
        "Memory between stages, MB": (most - idle) / 2**20,
        **{f"{name}, ms": 1000 * seconds for name, seconds in spent.items()},
        "All stages, ms": 1000 * spent.total(),
    }


def warmed_up(play: Path, shape: Shape) -> dict[str, float]:
    """A tiny shoot first, so that no stage is charged for imports."""
    for each in (Shape(1, 3, 2, 3), shape):
        with TemporaryDirectory() as folder:
            figures = measure(play, each, Path(folder))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("play", type=Path)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=[*SHAPES][1:-1])
    options = parser.parse_args()
    names = list(dict.fromkeys(["usual", *options.shapes]))
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        usual, *others = pool.map(warmed_up, [options.play] * len(names), map(SHAPES.get, names))
    table = Table("CPU time", *names, box=None)
    for row, base in usual.items():
        table.add_row(row, f"{base:.0f}", *(f"{each[row]:.0f} (×{each[row] / max(base, 1e-9):.1f})" for each in others))
    Console(width=120).print(table)


if __name__ == "__main__":
    main()
