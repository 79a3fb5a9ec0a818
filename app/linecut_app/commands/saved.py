"""linecut saved"""

from pathlib import Path

import click

import linecut
from linecut.errors import LinecutError
from linecut_app.job import PATH, plugin_option
from linecut_app.terminal import note, print_table
from linecut_app.writing import write


@click.command()
@click.argument("name", required=False)
@click.option("--project", "folder", type=PATH, metavar="DIR", help="The panel's project folder.")
@click.option("-o", "--output", "outputs", multiple=True, type=PATH, metavar="FILE", help="Write it, as `cut` does.")
@plugin_option
def saved(name: str | None, folder: Path | None, outputs: tuple[Path, ...]) -> None:
    """List the cuts of the scene last open in the panel, or write one: NAME, or the one being worked on."""
    from linecut.analysis.scenes import scene_title, scene_titled
    from linecut.saved_cuts import WORKING, recall, style_of
    from linecut_app.remembered import job_of

    project = linecut.Project(folder)
    if not (remembered := project.remembered()):
        raise LinecutError(f"No scene has been opened in the panel with the project {project.folder}.")
    sources, decisions = project.relinked(remembered[0]), project.decisions()
    job = job_of(project, sources)
    scene = scene_titled(job.scenes(), sources.scene)
    cutter, cuts = linecut.Cutter(scene, job.format_for([scene])), decisions.cuts_of(scene)
    edits = {
        each: recall(cutter, decisions, each) for each in ([name or WORKING] if name or outputs else [WORKING, *cuts])
    }
    for path in outputs:
        linecut.remember(project, edit := edits[name or WORKING])
        write(edit, path, sources.export_options())
        note(f"Wrote {path}")
    rows = (
        (each or "(being worked on)", style_of(cuts.get(each)).name, f"{float(edit.length / edit.format.rate):.1f}")
        for each, edit in edits.items()
    )
    print_table(scene_title(scene), ("Cut", "Style", "Seconds"), rows)
