"""linecut premiere"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import linecut
from linecut.analysis.options import AnalysisOptions
from linecut.media.options import TakeOptions
from linecut_app.cut_options import Order
from linecut_app.job import PATH, Job
from linecut_app.picking import style_options
from linecut_app.terminal import note
from linecut_app.timeline_options import lines_option
from linecut_app.worker_options import worker_options

if TYPE_CHECKING:
    from linecut.idioms.styles import Style


@click.group()
def premiere() -> None:
    """Make the panel for Premiere Pro, or answer it without a window."""


@premiere.command()
@click.option("-o", "--output", type=PATH, default="linecut.ccx", metavar="FILE", help="[default: linecut.ccx]")
def pack(output: Path) -> None:
    """Write the panel as a .ccx, for this machine."""
    from linecut_premiere import packing, places

    packing.pack(output, places.exchange_folder())
    note(f"Wrote {output}. Double-click it to install, then choose Window > UXP Plugins > linecut in Premiere.")


@premiere.command()
@click.argument("script", type=PATH, required=False)
@click.option("--request", "path", type=PATH, metavar="FILE", help="By default, the last that the panel sent.")
@click.option("--scene", metavar="S", help="Only this scene: its number, or part of its heading.")
@click.option("--project", type=PATH, metavar="DIR", help="Where analysis, pins and corrections are kept.")
@style_options
@lines_option
@worker_options
def cut(
    script: Path | None, path: Path | None, scene: str | None, project: Path | None, style: "Style", lines: range | None
) -> None:
    """Cut the bin that the panel sent, or re-cut its sequence, and have it imported."""
    from linecut_premiere import places, read_request, send

    request = read_request(path or places.exchange_folder() / places.REQUEST)
    if lines and not request.timeline:
        raise linecut.LinecutError('--lines needs a sequence: click "Re-cut this sequence" in Premiere.')
    note(*request.notes)
    options = AnalysisOptions(scene, takes=TakeOptions(clips=request.clips))
    job = Job(script, request.media, linecut.Project(project), options, request.format)
    edit = Order(changed=request.timeline, lines=lines).edit(job, job.scenes(), style)
    note(*edit.notes)
    note(*send(edit, request, job.project), f"Sent {edit.name} to Premiere.")
