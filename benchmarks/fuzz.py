"""Damages each kind of file that linecut reads, many times over, under a cap on memory and time. Needs Linux.

python benchmarks/fuzz.py [--cases 2000] [--first 0] [--keep FOLDER] [KIND_OR_FILE...]

A file is used as the sample of the kind that has its extension.
"""

import argparse
import faulthandler
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from fuzzing import KINDS, SLOW_EXPORTS, Kind, is_accepted, trials

MEMORY = 3 << 30
SECONDS = 10  # of CPU, for one case


class Hang(BaseException):
    pass


def give_up(*_: object) -> None:
    raise Hang


def kind_named(name: str) -> Kind:
    if not (path := Path(name)).is_file():
        return next(kind for kind in KINDS if kind.name == name)
    kind = next(kind for kind in KINDS if kind.name.endswith(path.suffix.lower()))
    return replace(kind, name=path.name, sample=lambda _: path.read_bytes())


def fuzz(kind: Kind, seeds: range, keep: Path) -> int:
    """Prints each distinct fault, and returns how many there were."""
    faults, accepted, began = set(), 0, time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        for seed, path in trials(kind, Path(folder), seeds):
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                accepted += is_accepted(kind, path)
            except (Exception, Hang) as error:
                frames = traceback.extract_tb(error.__traceback__)
                last = next((each for each in reversed(frames) if "/linecut/" in each.filename), frames[-1])
                if (fault := (type(error), last.filename, last.lineno)) not in faults:
                    faults.add(fault)
                    keep.mkdir(parents=True, exist_ok=True)
                    kept = shutil.copy(path, keep / f"{seed}-{path.name}")
                    print(f"  {kept}: {Path(last.filename).name}:{last.lineno} {error!r:.160}", flush=True)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
    seconds = time.process_time() - began
    print(f"{kind.name}: {len(seeds)} cases, {accepted} accepted, {len(faults)} faults, {seconds:.0f} s", flush=True)
    return len(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", type=kind_named, default=KINDS)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir(), "linecut-faults"))
    parser.add_argument("--aaf", action="store_true", help="also export AAF, which is slow")
    given = parser.parse_args()
    SLOW_EXPORTS += [".aaf"] * given.aaf
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, give_up)
    seeds = range(given.first, given.first + given.cases)
    sys.exit(bool(sum(fuzz(kind, seeds, given.keep) for kind in given.kinds)))
