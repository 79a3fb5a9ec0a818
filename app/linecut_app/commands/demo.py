"""linecut demo: make a small scene and cut it."""

import shlex
from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

from linecut.errors import LinecutError
from linecut_app.terminal import note, progress_bar

CUTS = ("cut.mp4", "cut.otio", "cut.xml", "cut.edl")
PROJECT = "project"


@click.command()
@click.argument("folder", metavar="[DIR]", default="linecut-demo", type=click.Path(file_okay=False, path_type=Path))
@click.pass_context
def demo(context: click.Context, folder: Path) -> None:
    """Make a small scene in DIR (default: linecut-demo) and cut it."""
    from linecut_app.commands.cut import cut
    from linecut_app.demo.folder import claiming
    from linecut_app.demo.plan import SCRIPT_FILE, SETUPS

    folder = folder.absolute()
    scene = [SCRIPT_FILE, *(setup.file for setup in SETUPS)]
    project = ["--project", str(folder / PROJECT)]
    with claiming(folder, [*scene, *CUTS, PROJECT]):
        if not all((folder / name).exists() for name in scene):
            _shoot(folder)
        arguments = [*(str(folder / name) for name in scene), *project, *(f"--output={folder / name}" for name in CUTS)]
        with cut.make_context("cut", arguments, parent=context) as cutting:
            cut.invoke(cutting)
    again = ["linecut", "cut", str(folder / SCRIPT_FILE), str(folder / "takes"), *project, "--style", "paper"]
    note(
        f"Play {folder / CUTS[0]}, or import a timeline beside it. To cut it another way:",
        f"  {shlex.join([*again, '-o', str(folder / 'paper.mp4')])}",
    )


def _shoot(folder: Path) -> None:
    note("Making the demo scene. The first run downloads two voices and the speech model, about 420 MB.")
    from linecut_app.demo.plan import CAST

    for actor in CAST:  # before the slow imports, so that being offline is said at once
        actor.voice_files()
    from linecut_app.demo.shoot import shoot

    # The speech model arrives while the scene is shot. As a daemon, it does not hold up Ctrl-C.
    fetching = Thread(target=_fetch_speech_model, daemon=True)
    fetching.start()
    with progress_bar("Shooting") as progress:
        shoot(folder, progress=progress)
    fetching.join()


def _fetch_speech_model() -> None:
    from linecut.align.whisper_model import prepared_model

    with suppress(LinecutError):  # analysis tries again, and reports it
        prepared_model("base")
