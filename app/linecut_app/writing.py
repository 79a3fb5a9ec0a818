"""Writing a cut from the command line."""

from dataclasses import replace
from pathlib import Path

from linecut.edit import Edit
from linecut.exports import ExportOptions, export
from linecut_app.terminal import note, progress_bar


def write(edit: Edit, path: Path, options: ExportOptions) -> None:
    """With a bar while it renders, and notes on what the format cannot hold."""
    with progress_bar("Rendering") as progress:
        export(edit, path, replace(options, progress=progress, warn=note))
