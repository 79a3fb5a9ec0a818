"""The files that `linecut direct` is asked to write."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

import linecut
from linecut.errors import LinecutError
from linecut.exports import ExportOptions, Host, check_output
from linecut_app.bundling import bundled
from linecut_app.directing import typed
from linecut_app.job import PATH
from linecut_app.terminal import progress_bar
from linecut_app.timeline_options import host_option, output_option
from linecut_app.writing import write

if TYPE_CHECKING:
    from linecut.wide.director import Direction, Director
    from linecut.wide.rushes import Rush


@dataclass(frozen=True)
class Deliverables:
    outputs: tuple[Path, ...]
    rushes: tuple[str, ...]
    rushes_folder: Path | None
    multiview: Path | None
    host: Host
    lut: Path | None

    def check(self, media: Iterable[Path]) -> None:
        """Fail now rather than after analysis."""
        if self.multiview and self.multiview.suffix.lower() != ".mp4":
            raise LinecutError(f"Cannot write {self.multiview}: a multi-view's name must end in .mp4.")
        rushes = (Path(typed.rush_file(each)[1]) for each in self.rushes)
        others = filter(None, [self.multiview, self.rushes_folder and self.rushes_folder / "Wide.mp4"])
        for path in (*self.outputs, *rushes, *others):
            check_output(path, keep=media)

    def write(self, director: "Director", direction: "Direction") -> list[Path]:
        """Returns the files. None is written unless all can be."""
        rushes = [(_rush(who, director), Path(file)) for who, file in map(typed.rush_file, self.rushes)]
        if folder := self.rushes_folder:
            rushes += [(rush, folder / _file_name(n, rush, director)) for n, rush in enumerate(director.rushes, 1)]
        paths = [*self.outputs, *(path for _, path in rushes), *filter(None, [self.multiview])]
        for path in paths:
            check_output(path, keep=[each.path for each in director.stage.recording.media])
        options = ExportOptions(self.host, self.lut)
        for path in self.outputs:
            write(direction.edit, path, options)
        for rush, path in rushes:
            write(director.rush_edit(rush), path, options)
        if self.multiview:
            with progress_bar("Rendering") as progress:
                linecut.export_multiview(director, direction, self.multiview, lut=self.lut, progress=progress)
        return paths


deliverable_options = bundled(
    "deliverables",
    Deliverables,
    output_option,
    click.option(
        "--rush", "rushes", multiple=True, metavar="SHOT=FILE", help="Write one virtual camera, start to end."
    ),
    click.option("--rushes", "rushes_folder", type=PATH, metavar="DIR", help="Write every virtual camera as an MP4."),
    click.option("--multiview", type=PATH, metavar="FILE", help="Write all the virtual cameras as one MP4 grid."),
    host_option,
    click.option("--lut", type=PATH, metavar="FILE", help="A .cube viewing LUT for the MP4s."),
)


def _rush(who: str, director: "Director") -> "Rush":
    allowed = list(filter(typed.shot(who, director.stage).allows, director.rushes))
    if not allowed:
        names = "; ".join(rush.name(director.stage) for rush in director.rushes)
        raise LinecutError(f"There is no rush of {who!r} at this delivery size: choose from {names}.")
    return allowed[0]


def _file_name(number: int, rush: "Rush", director: "Director") -> str:
    name = re.sub(r"[^\w +-]", "_", rush.name(director.stage))
    return f"{number:02} {name[:60]}.mp4"
