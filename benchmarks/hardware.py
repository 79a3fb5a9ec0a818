"""The same work on the cores and on the GPU: how long each takes, and whether the results are the same.

python benchmarks/hardware.py decoding FILE...
python benchmarks/hardware.py analysis SCENE... [--workers N]

Each SCENE is a folder with scene.fountain and media/. Its speech goes to the GPU only with the `cuda` extra.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from linecut import hardware
from linecut.media.accelerating import Accelerator, AcceleratorError, race, working_decoders


def decoding(path):
    seconds, pixels, sums = race(path, None)
    print(f"{path.name}: {len(sums)} frames of {pixels} take {seconds:.2f} s on the cores")
    for device in working_decoders():
        try:
            seconds, _, own = race(path, Accelerator(device, pixels))
            print(f"  {device}: {seconds:.2f} s, {'the same' if own == sums else 'OTHER'} pixels")
        except AcceleratorError:
            print(f"  {device}: cannot decode it")


def analysis(scene, workers):
    cuts = []
    for switch in ("off", "on"):
        with tempfile.TemporaryDirectory() as project:
            job = [sys.executable, "-m", "linecut_app", "cut", scene / "scene.fountain", scene / "media", "--json"]
            job += ["--project", project, *(["--workers", workers] if workers else [])]
            began = time.perf_counter()
            printed = subprocess.check_output(job, env=os.environ | {hardware.VARIABLE: switch})
            print(f"{scene.name}, GPU {switch}: {time.perf_counter() - began:.1f} s to the first cut")
            cuts.append(json.loads(printed))
    print("  the same cut" if cuts[0] == cuts[1] else "  ANOTHER cut")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", choices=("decoding", "analysis"))
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--workers")
    options = parser.parse_args()
    print("Hardware decoders:", ", ".join(working_decoders()) or "none", "- speech on CUDA:", hardware.ready_cuda())
    for path in options.paths:
        decoding(path) if options.work == "decoding" else analysis(path, options.workers)
