"""Times a drop on the panel, with an empty project: until a cut with every line plays, and until analysis ends.

    xvfb-run -s "-screen 0 1440x900x24" python benchmarks/first_cut.py SCENE

SCENE is a folder with scene.fountain and media/. The panel opens as `linecut panel` opens it, and stands for `--wait`
seconds, in which an editor finds the files. A cut can be played once the picture under the playhead is on show.
With `--play`, Space is pressed then, and the cut plays for that many seconds while analysis goes on.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))


def measure(scene: Path, folder: Path, wait: float, play: float) -> None:
    # Not at the top, since the process that analyses imports this file again, as it does the `linecut` command.
    import numpy as np

    import linecut
    from handling import drop_files
    from linecut.job.tone_files import with_tone_files
    from linecut_app.panel.application import application, open_window
    from panel import rest, run_until

    app = application()
    window = open_window(linecut.Project(folder), lambda window: window.panel_model.reopen(), folder / "panel.ini")
    model, session, player = window.panel_model, window.panel_model.session, window.workspace.player
    window.show()
    rest(wait)
    stalls, began = [], time.perf_counter()
    drop_files(window, scene / "scene.fountain", scene / "media")

    def reach(what: str, condition: Callable[[], object]) -> None:
        stalls.append(run_until(lambda: condition() or model.analysis.problem, time.perf_counter))
        if model.analysis.problem:
            raise SystemExit(model.analysis.problem)
        takes_in = session.state and session.scene.provisional
        mark = f"provisional, {takes_in}" if takes_in else ""
        print(f"{what:44}{time.perf_counter() - began:6.1f} s  {mark}", flush=True)

    reach("A cut is on show", lambda: session.edit)
    reach("It has every line", lambda: not session.edit.missing or model.idle)
    if session.edit.missing:
        print(f"  but for {len(session.edit.missing)} that no take holds")
    reach("It can be played", lambda: player.engine.settled and isinstance(player.viewer.image, np.ndarray))
    if play:
        player.toggle()
        reach("It is playing", lambda: player.engine.rolling)
        end, held = time.perf_counter() + play, []
        run_until(lambda: held.append(not player.engine.rolling) or time.perf_counter() > end)
        print(f"  and was held up at {sum(held)} of {len(held)} looks")
        player.shuttle("K")
    reach("Analysis has ended, and its cut is on show", lambda: model.idle)
    print(f"{'Longest stall of the window':44}{max(stalls):6.0f} ms")
    edit = linecut.cut(scene / "scene.fountain", scene / "media", project=folder)
    shown = with_tone_files(session.edit, folder)  # as it is sent
    same = (shown.picture, shown.sound) == (edit.picture, edit.sound)
    print(f"It is {'the same as' if same else 'NOT'} the cut that linecut.cut gives")
    window.close()
    app.quit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--wait", type=float, default=4, help="seconds from opening the panel to the drop (default 4)")
    parser.add_argument("--play", type=float, default=0, help="seconds to play the first cut for")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        measure(arguments.scene.absolute(), Path(scratch), arguments.wait, arguments.play)
