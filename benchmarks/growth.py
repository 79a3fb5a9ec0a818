"""Reads files of awkward shapes at two sizes, and marks those whose CPU time grows faster than they do. Needs Linux.

python benchmarks/growth.py [N] [PART_OF_NAME...]
"""

import signal
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from fuzz import Hang, give_up

from awkward import SHAPES, read, write
from linecut import LinecutError

FACTOR = 4
PATIENCE = 15  # seconds of CPU


def timed(folder: Path, name: str, n: int) -> tuple[float, str]:
    path, outcome = write(folder, name, SHAPES[name](n)), ""
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        read(path)
    except LinecutError as error:
        outcome = str(error).replace(str(path), "")[:70]
    except Hang:
        outcome = "STOPPED"
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - began, outcome


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, give_up)
    n = int(sys.argv[1]) if sys.argv[1:] else 4000
    with tempfile.TemporaryDirectory() as folder:
        for name in SHAPES:
            if any(part in name for part in sys.argv[2:] or [""]):
                _, (small, _), (large, outcome) = (timed(Path(folder), name, size) for size in (40, n, FACTOR * n))
                steep = outcome == "STOPPED" or large > max(1.6 * FACTOR * small, 0.1)
                print(f"{name:28}{small:7.2f} s{large:7.2f} s  {'STEEP' * steep:7}{outcome}", flush=True)
