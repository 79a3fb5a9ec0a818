"""Kills analysis, saving and export at random points, and checks after each kill that nothing was lost.

python benchmarks/kills.py [KILLS [SEED]]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from interruptions import Trial
from linecut.script import read_script
from linecut_app.demo.plan import SETUPS
from linecut_app.demo.shoot import _record
from linecut_app.demo.voices import Voices

SCRIPT = """INT. KITCHEN - EVENING

NORA
There is a letter on the table.

SAM
I was going to tell you after dinner.

NORA
Tell me now.
"""


def short_takes(folder: Path) -> tuple[Path, list[Path]]:
    """A wide shot and two close-ups of the demo's actors, some twelve seconds each."""
    (script := folder / "scene.fountain").write_text(SCRIPT)
    voices, lines, setups = Voices(), read_script(script).scenes[0].lines, (SETUPS[0], *SETUPS[3:])
    for number, setup in enumerate(setups):
        _record(folder / setup.file, setup, voices.perform(lines, setup), f"10:0{number}:00:00", 216)
    return script, [folder / setup.file for setup in setups]


def main(kills: int = 100, seed: int = 0) -> None:
    with TemporaryDirectory() as scratch:
        trial = Trial(*short_takes(Path(scratch)), Path(scratch), seed=seed)
        counts = trial.run(kills, tell=lambda line: print(line, file=sys.stderr))
    for what, count in sorted(counts.items()):
        print(f"{count:4}  {what}")
    print(f"{kills} kills: nothing finished was lost, every output was whole, and the next run carried on.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
