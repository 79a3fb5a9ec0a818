"""linecut explain"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import linecut
from linecut.cutting.names import go_names
from linecut_app.job import Job, job_arguments
from linecut_app.matrices import matrix_facts, matrix_option, show_matrix, write_matrix
from linecut_app.picking import Wishes, choosing_options, style_options
from linecut_app.terminal import json_option, print_json, print_table, printable, shortened

if TYPE_CHECKING:
    from linecut.cutting.cutter import Variation
    from linecut.cutting.explain import Verdict
    from linecut.idioms.styles import Style


@click.command()
@job_arguments
@style_options
@choosing_options
@matrix_option
@json_option
def explain(job: Job, style: "Style", wishes: Wishes, picture: Path | None, as_json: bool) -> None:
    """Say why each reading won, what the runners-up would cost, and which other cuts really differ."""
    scene = job.scene()
    cutter, choices = linecut.Cutter(scene), wishes.over(job.project.decisions().choices(scene), scene, [scene])
    explanation = cutter.explain(style, choices)
    names = go_names(scene.readings)
    lines = [_verdict(names, number, verdict) for number, verdict in enumerate(explanation.lines, 1)]
    variations = [_variation(names, variation) for variation in cutter.variations(style, choices)]
    write_matrix(picture, scene, explanation.matrix)
    if as_json:
        print_json({"lines": lines, "matrix": matrix_facts(explanation.matrix), "variations": variations})
        return
    for line in lines:
        click.secho(printable(f"{line['line']:3}  {line['speaker']}: {shortened(line['text'], 80)}"), bold=True)
        click.echo(printable(f"     {line['reason']}"))
        for other in line["runners_up"]:
            why = ", ".join(f"{idiom} {cost:+.2f}" for idiom, cost in list(other["idioms"].items())[:3])
            click.echo(printable(f"       {other['cost']:+6.2f}  {other['take']}" + (f": {why}" if why else "")))
    click.echo()
    show_matrix(explanation.matrix)
    rows = (
        (n, f"{each['cost']:+.2f}", len(each["changed"]), ", ".join(map(str, each["takes"])))
        for n, each in enumerate(variations, 1)
    )
    print_table("Cuts that differ (linecut cut --variation N)", ("N", "Cost", "Lines changed", "Takes"), rows)


def _verdict(names: dict[str, str], number: int, verdict: "Verdict") -> dict[str, Any]:
    return {
        "line": number,
        "speaker": verdict.line.speaker,
        "text": verdict.line.text,
        "take": verdict.chosen and names[verdict.chosen.id],
        "reason": verdict.reason,
        "runners_up": [
            {"take": names[each.reading.id], "cost": each.cost, "idioms": dict(each.differences)}
            for each in verdict.runners_up
        ],
    }


def _variation(names: dict[str, str], variation: "Variation") -> dict[str, Any]:
    return {
        "cost": variation.cost,
        "changed": [index + 1 for index in variation.changed],
        "takes": [placed.seen and names[placed.seen.id] for placed in variation.edit.lines],
    }
