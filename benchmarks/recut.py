"""Times a re-cut through the API, in CPU milliseconds, on synthetic dailies.

python benchmarks/recut.py
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from linecut.cutting.cutter import Cutter
from linecut.idioms.registry import all_idioms
from linecut.idioms.styles import load_style
from scenes import random_scene

SIZES = ((27, 15), (200, 60), (270, 150))  # lines and takes


def milliseconds(job: Callable[[], object]) -> float:
    began = time.process_time()
    job()
    return 1000 * (time.process_time() - began)


def measure(lines: int, takes: int) -> dict[str, float]:
    scene = random_scene(1, lines=lines, takes=takes, cast=3 if takes > 20 else 2, mishaps=True, recorder=2.0)
    default = everything = load_style("default")
    for name in all_idioms().keys() - {used.name for used in default.idioms} - {"prefer-label"}:
        everything = everything.with_idiom(name, 0.05)

    def new_style() -> float:
        cutter = Cutter(scene)
        cutter.cut(load_style("paper"))
        return milliseconds(partial(cutter.cut, everything))

    cutter = Cutter(scene)
    cutter.cut(everything)
    times = {
        "first cut, from the Scene": median(milliseconds(lambda: Cutter(scene).cut(default)) for _ in range(3)),
        "a new style of every idiom": median(new_style() for _ in range(3)),
    }
    for title, style, name in (
        ("default style", default, "speaker-visible"),
        ("of a cut's idiom", default, "match-pose"),
        ("every idiom", everything, "match-pose"),
    ):
        changes = [style.with_idiom(name, 0.1 * step) for step in range(1, 22)]
        times[f"a change of weight, {title}"] = median(milliseconds(partial(cutter.cut, each)) for each in changes)
    times["explain"] = median(milliseconds(partial(cutter.explain, default)) for _ in range(5))
    return times


if __name__ == "__main__":
    print("Goals, up to 200 x 60: a change of weight in 50 ms, a new style in 1000 ms")
    for lines, takes in SIZES:
        print(f"{lines} lines x {takes} takes")
        for title, spent in measure(lines, takes).items():
            print(f"  {title:40}{spent:7.1f} ms")
