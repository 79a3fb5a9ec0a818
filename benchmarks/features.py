"""Times each feature of the command line, start-up included, on one scene.

python benchmarks/features.py SCRIPT MEDIA [--project DIR] [--skip NAME...]

`--project` is a folder in which the scene was analysed. It is copied, and left as it is. Without it the scene is
analysed first. The render is of the whole cut.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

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
        **{kind: ("cut", *job, "-o", f"cut.{kind}") for kind in ("otio", "xml", "edl", "aaf", "srt")},
        "convert otio to xml": ("convert", "cut.otio", "-o", "converted.xml"),
        "convert xml to otio": ("convert", "cut.xml", "-o", "converted.otio"),
        "matrix": ("explain", *job, "--matrix", "matrix.png"),
        "first report": ("report", *job),
        "warm report": ("report", *job),
        "render": ("cut", *job, "-o", "cut.mp4"),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("script", type=Path)
    parser.add_argument("media", type=Path)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--skip", nargs="+", default=(), metavar="NAME")
    options = parser.parse_args()
    table = Table("Feature", "Seconds", "CPU seconds", box=None)
    with TemporaryDirectory() as folder:
        if options.project:
            shutil.copytree(options.project, Path(folder, "project"), ignore=shutil.ignore_patterns("thumbnails"))
        for name, words in features(options.script.absolute(), options.media.absolute()).items():
            if name not in options.skip:
                table.add_row(name, *(f"{seconds:.2f}" for seconds in timed(words, folder)))
    Console().print(table)


if __name__ == "__main__":
    main()
