"""Times each kind of note, from its text to the changed cut, on synthetic scenes.

python benchmarks/notes.py
"""

import gc
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from linecut import Editor, LinecutError, Project
from linecut.project.versions import Versions
from scenes import random_shoot

SIZES = ((27, 15), (200, 60))
PLACES = range(6, 26, 2)


def notes(editor, cut, number):
    line = cut.edit.lines[number - 1].line
    word, take = line.words[0], editor.scene.takes[number % 5].name
    return {
        "drop": f"drop line {number}",
        "from a take": f"line {number} from {take}",
        "sound from a take": f"sound of line {number} from {take}",
        "swap": f"swap lines {number} and {number + 1}",
        "stay on": f"stay on Nora for lines {number}-{number + 2}",
        "start on": "start on the close-up",
        "lift": f'lift "{word}" from line {number}',
        "overlap": f"overlap line {number} by 0.2 s",
        "hold": f"hold 0.5 s longer after line {number}",
        "closer from": f"closer on Ray from line {len(cut.edit.lines) - number}",
        "cut to": f'cut to {editor.inserts[0].name} on "{word}" in line {number} for 2 s',
        "under": f"under {cut.seconds - number / 4:.1f} s",
        # These two make new joins all through the scene.
        "closer to the end": f"closer on Ray from line {number}",
        "under, by 3%": f"under {0.97 * cut.seconds - number / 20:.1f} s",
    }


def milliseconds(call):
    began = time.process_time()
    result = call()
    return 1000 * (time.process_time() - began), result


def main():
    for lines, takes in SIZES:
        shoot = random_shoot(41, lines=lines, takes=takes, mishaps=True)
        shoot.cutaway()
        editor = Editor(shoot.scene())
        cut, times = editor.first_cut(), {}
        editor.findings(cut)
        gc.freeze()  # as the panel does when a scene has loaded
        for number in PLACES:
            for name, text in notes(editor, cut, number).items():
                try:
                    spent, answer = milliseconds(lambda text=text: editor.note(cut, text))  # noqa: B023
                except LinecutError:
                    continue
                times.setdefault(name, []).append(spent)
        with tempfile.TemporaryDirectory() as folder:
            store = Versions(Project(folder), editor)
            store.commit(cut, "first")
            times["(saving)"] = [milliseconds(lambda: store.commit(answer.cut, "note"))[0]]  # noqa: B023
            times["(opening)"] = [milliseconds(store.current)[0]]
        print(f"{lines} lines x {takes} takes: ms of CPU, median and worst")
        for name, own in times.items():
            print(f"  {name:18} {median(own):6.0f} {max(own):6.0f}   of {len(own)}")


if __name__ == "__main__":
    main()
