"""Times each feature of the command line, start-up included, on one scene.

python benchmarks/features.py SCRIPT MEDIA [--project DIR] [--only NAME...] [--skip NAME...]

`--project` is a folder in which the scene was analysed. It is copied, and left as it is. Without it the scene is
analysed first. The movies are of the whole cut; their speed is in seconds of it for each second.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from rich.console import Console
from rich.table import Table


def features(script: Path, media: Path) -> dict[str, tuple[str | Path, ...]]:
    """In an order in which each finds what it needs."""
    job = (script, media, "--project", "project")
    return {
        "help": ("--help",),
        "script": ("script", script),
        "first analyze": ("analyze", *job),
        "warm analyze": ("analyze", *job),
        "probe": ("probe", media),
        "re-cut": ("cut", *job),
        "explain": ("explain", *job),
        **{kind: ("cut", *job, "-o", f"cut.{kind}") for kind in ("otio", "xml", "fcpxml", "edl", "aaf", "srt")},
        "convert otio to xml": ("convert", "cut.otio", "-o", "converted.xml"),
        "convert xml to otio": ("convert", "cut.xml", "-o", "converted.otio"),
        "matrix": ("explain", *job, "--matrix", "matrix.png"),
        "first report": ("report", *job),
        "warm report": ("report", *job),
        "check": ("check", *job, "--timeline", "cut.otio"),
        "lined PDF": ("report", *job, "-o", "lined.pdf"),
        "lined CSV": ("report", *job, "-o", "lined.csv"),
        "string-out": ("stringout", *job, "-o", "stringout.xml"),
        "bins": ("bins", *job, "-o", "bins.xml"),
        "assembly": ("film", *job, "-o", "film.xml"),
        "render": ("cut", *job, "-o", "cut.mp4"),
        "small render": ("cut", *job, "-o", "small.mp4", "--small"),
        "review copy": ("cut", *job, "-o", "review.mp4", "--burn-in", "all", "--watermark", "Not for distribution"),
    }


def timed(words: tuple[str | Path, ...], folder: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU. Windows does not tell the second."""
    began, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, "-m", "linecut_app", *words], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"linecut {words[0]} failed: {done.stderr}")
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - began, spent


def movie_figures(path: Path, seconds: float) -> tuple[str, str]:
    with av.open(path) as movie:
        return f"{(movie.duration or 0) / av.time_base / seconds:.1f}×", f"{path.stat().st_size / 1e6:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("script", type=Path)
    parser.add_argument("media", type=Path)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--only", nargs="+", default=(), metavar="NAME")
    parser.add_argument("--skip", nargs="+", default=(), metavar="NAME")
    options = parser.parse_args()
    table = Table("Feature", "Seconds", "CPU seconds", "Speed", "MB", box=None)
    with TemporaryDirectory() as folder:
        if options.project:
            shutil.copytree(options.project, Path(folder, "project"), ignore=shutil.ignore_patterns("thumbnails"))
        for name, words in features(options.script.absolute(), options.media.absolute()).items():
            if name not in options.skip and name in (options.only or [name]):
                seconds, cpu = timed(words, folder)
                movies = [Path(folder, word) for word in words if str(word).endswith(".mp4")]
                figures = movie_figures(movies[0], seconds) if movies else ()
                table.add_row(name, f"{seconds:.2f}", f"{cpu:.2f}", *figures)
    Console().print(table)


if __name__ == "__main__":
    main()
