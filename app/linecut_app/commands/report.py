"""linecut report"""

from pathlib import Path

import click

from linecut.exports import check_report
from linecut_app.job import PATH, Job, job_arguments
from linecut_app.terminal import note


@click.command()
@job_arguments
@click.option("-o", "--output", type=PATH, default="coverage.html", show_default=True, metavar="FILE", help="The page.")
@click.option("--lut", type=PATH, metavar="FILE", help="A .cube viewing LUT for the thumbnails.")
def report(job: Job, output: Path, lut: Path | None) -> None:
    """Write the coverage report: the lined script, and what is still missing."""
    check_report(output)
    from linecut.own_files import claim
    from linecut.render.report import write_report

    note(*write_report(job.scenes(), output, cache=job.project.cache, lut=lut), f"Wrote {output}")
    claim(job.project.cache, output)
