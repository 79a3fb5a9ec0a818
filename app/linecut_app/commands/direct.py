"""linecut direct"""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

import linecut
from linecut.analysis.options import Model
from linecut.errors import LinecutError
from linecut.exports import ExportOptions, Host, check_output, export
from linecut.media.options import TakeOptions
from linecut.wide.options import ASPECTS, Delivery, StageOptions
from linecut.wide.styles import STYLES
from linecut_app import directing
from linecut_app.job import PATH
from linecut_app.sending import send_to
from linecut_app.take_options import take_options
from linecut_app.terminal import json_option, note, print_json, print_table, progress_bar
from linecut_app.timeline_options import host_option, output_option, parse_size
from linecut_app.worker_options import worker_options

if TYPE_CHECKING:
    from linecut.wide.assembly import Shot
    from linecut.wide.director import Direction, Director
    from linecut.wide.rushes import Rush

KEY_VARIABLE = "LINECUT_LLM_KEY"
Typed = tuple[str, ...]


@click.command()
@click.argument("media", metavar="VIDEO...", nargs=-1, required=True, type=PATH)
@click.option("--project", "folder", type=PATH, metavar="DIR", help="Where analysis, names and pins are kept.")
@output_option
@click.option("--send", type=click.Choice(get_args(Host)), help="Make the cut a new timeline in that host.")
@click.option("--panel", is_flag=True, help="Then open the panel on this recording.")
@click.option("--size", callback=parse_size, metavar="WxH", help="The delivery size. [default: 1920x1080]")
@click.option("--aspect", type=click.Choice(list(ASPECTS)), help="The delivery's shape, at HD size.")
@click.option(
    "--max-enlargement", type=float, default=2.0, metavar="X", help="How far a crop is blown up. [default: 2]"
)
@click.option("--style", metavar="NAME|FILE", help=f"One of {', '.join(STYLES)}, or a TOML file.")
@click.option("--weight", "weights", multiple=True, metavar="NAME=N", help="Change one of the style's weights.")
@click.option("--pin", "pins", multiple=True, metavar="START-END=SHOT", help="Insist on a shot: 1:05-1:12=Nora.")
@click.option("--keep-pins", is_flag=True, help="Save the pins in the project.")
@click.option("--name", "names", multiple=True, metavar="WHO=NAME", help="Name someone: 2=Nora. Saved.")
@click.option("--merge", "merges", multiple=True, metavar="WHO=WHO", help="The first is really the second. Saved.")
@click.option("--ignore", "ignored", multiple=True, metavar="WHO", help="Give someone no shots. Saved.")
@click.option("--include", "included", multiple=True, metavar="WHO", help="Give someone shots after all. Saved.")
@click.option("--forget", is_flag=True, help="First drop all that was saved about this recording.")
@click.option("--rush", "rushes", multiple=True, metavar="SHOT=FILE", help="Write one virtual camera, start to end.")
@click.option("--rushes", "rushes_folder", type=PATH, metavar="DIR", help="Write every virtual camera as an MP4.")
@click.option("--multiview", type=PATH, metavar="FILE", help="Write all the virtual cameras as one MP4 grid.")
@click.option("--llm", metavar="URL", help=f"An OpenAI-compatible endpoint, sent the transcript. Key: ${KEY_VARIABLE}.")
@click.option("--llm-model", metavar="NAME", help="The model to ask for there.")
@click.option("--saliency-model", type=PATH, metavar="FILE", help="A ViNet-style saliency model, in ONNX.")
@click.option("--language", metavar="CODE", help="The language spoken, such as de. By default it is detected.")
@click.option("--model", type=click.Choice(get_args(Model)), default="base", help="Whisper's size. [default: base]")
@take_options
@worker_options
@host_option
@click.option("--lut", type=PATH, metavar="FILE", help="A .cube viewing LUT for the MP4s.")
@json_option
def direct(
    media: tuple[Path, ...],
    folder: Path | None,
    outputs: tuple[Path, ...],
    send: Host | None,
    panel: bool,
    size: tuple[int, int] | None,
    aspect: str | None,
    max_enlargement: float,
    style: str | None,
    weights: Typed,
    pins: Typed,
    keep_pins: bool,
    names: Typed,
    merges: Typed,
    ignored: Typed,
    included: Typed,
    forget: bool,
    rushes: Typed,
    rushes_folder: Path | None,
    multiview: Path | None,
    llm: str | None,
    llm_model: str | None,
    saliency_model: Path | None,
    language: str | None,
    model: Model,
    take_options: TakeOptions,
    host: Host,
    lut: Path | None,
    as_json: bool,
) -> None:
    """Direct a multi-camera edit from a wide shot, with no script."""
    from linecut.wide.decisions import Setup, decide, wide_decisions
    from linecut.wide.pins import saved_pins, with_pins

    if size and aspect:
        raise LinecutError("Give --size or --aspect, not both: a size has its own shape.")
    if llm_model and not llm:
        raise LinecutError("--llm-model names a model at an endpoint, so give that too, with --llm URL.")
    delivery = Delivery(*(size or ASPECTS[aspect or "16:9"]), max_enlargement)
    weighed = linecut.load_directing_style(style or "default").with_weights(directing.weights(weights))
    key = os.environ.get(KEY_VARIABLE, "").strip()
    endpoint = linecut.Endpoint(llm, llm_model or "default", key) if llm else None
    wanted = [(who, Path(file)) for who, file in map(directing.rush_file, rushes)]
    if multiview and multiview.suffix.lower() != ".mp4":
        raise LinecutError(f"Cannot write {multiview}: a multi-view's name must end in .mp4.")
    written = [*outputs, *(file for _, file in wanted), *filter(None, [multiview])]
    for path in (*written, *([rushes_folder / "Wide.mp4"] if rushes_folder else ())):
        check_output(path, keep=media)
    project, options = (
        linecut.Project(folder),
        StageOptions(language, model, saliency_model and saliency_model.absolute(), take_options),
    )

    def analysed() -> "linecut.Stage":
        with progress_bar("Analysing") as progress:
            return linecut.analyze_stage(media, project=project, options=options, progress=progress)

    stage = analysed()
    if forget:
        decide(project, lambda saved: saved.without({each.fingerprint for each in stage.recording.media}))
        stage = analysed()
    if castings := directing.castings(stage, names, merges, ignored, included):
        decide(project, lambda saved: saved.with_casting(*castings))
        stage = analysed()
    note(*stage.notes)
    if kept := saved_pins(wide_decisions(project), stage):
        note("Using the pins saved for this recording; --forget drops them.")
    pinned = (*kept, *(directing.pin(each, stage) for each in pins))
    if keep_pins:
        decide(project, lambda saved: with_pins(saved, stage, pinned))
    setup = Setup(tuple(path.absolute() for path in media), options, delivery, weighed)
    known = next((each for each in wide_decisions(project).setups if each.media == setup.media), None)
    if known and not (style or weights or forget):
        setup = replace(setup, style=known.style)  # the panel's weights are the editor's work
    decide(project, lambda saved: saved.with_setup(setup))
    cues = None
    failures: Typed = ()
    if endpoint:
        with progress_bar("Asking the language model") as progress:
            cues, failures = linecut.model_cues(stage, endpoint, project.cache, progress)
    director = linecut.Director(stage, delivery, cues=cues, cache=project.cache)
    direction = director.direct(weighed, pinned)

    files = [(_rush(who, director), file) for who, file in wanted]
    if rushes_folder:
        files += [
            (rush, rushes_folder / _file_name(number, rush, director)) for number, rush in enumerate(director.rushes, 1)
        ]
    for path in (*written, *(file for _, file in files)):
        check_output(path, keep=[each.path for each in stage.recording.media])
    for rush, path in [*((None, path) for path in outputs), *files]:
        with progress_bar("Rendering") as progress:
            export(
                director.rush_edit(rush) if rush else direction.edit,
                path,
                ExportOptions(host, lut, progress, warn=note),
            )
    if multiview:
        with progress_bar("Rendering") as progress:
            linecut.export_multiview(director, direction, multiview, lut=lut, progress=progress)
    if as_json:
        print_json(_facts(director, direction) | {"notes": [*stage.notes, *failures, *direction.edit.notes]})
    else:
        _print_direction(director, direction)
    note(*failures, *direction.edit.notes, *(f"Wrote {path}" for path in (*written, *(file for _, file in files))))
    if send:
        note(*send_to(send, direction.edit))
    if panel:
        from linecut_app.booth.window import run

        run(project, setup, endpoint)


def _rush(typed: str, director: "Director") -> "Rush":
    allowed = list(filter(directing.shot(typed, director.stage).allows, director.rushes))
    if not allowed:
        names = "; ".join(rush.name(director.stage) for rush in director.rushes)
        raise LinecutError(f"There is no rush of {typed!r} at this delivery size: choose from {names}.")
    return allowed[0]


def _file_name(number: int, rush: "Rush", director: "Director") -> str:
    name = re.sub(r"[^\w +-]", "_", rush.name(director.stage))
    return f"{number:02} {name[:60]}.mp4"


def _people_in(shot: "Shot", director: "Director") -> list[str]:
    import numpy as np

    stage, step = director.stage, director.stage.recording.step
    places = stage.places[shot.rush.camera, :, shot.start // step : shot.end // step + 1]
    return [stage.people[index].name for index in shot.rush.people if np.isfinite(places[index]).any()]


def _facts(director: "Director", direction: "Direction") -> dict[str, Any]:
    stage, rate = director.stage, direction.edit.format.rate

    def people(cast: bool) -> list[dict[str, Any]]:
        keys = ("name", "number", "x", "y", "role")
        return [{key: getattr(each, key) for key in keys} for each in stage.people if (each.role == "cast") == cast]

    def shot_facts(shot: "Shot") -> dict[str, Any]:
        keys = [[float((shot.start + key.frame) / rate), key.left, key.top, key.width, key.height] for key in shot.crop]
        return {
            "start": float(shot.start / rate),
            "end": float(shot.end / rate),
            "people": _people_in(shot, director),
            "crop": keys or [[float(shot.start / rate), 0, 0, 1, 1]],
            "size": shot.rush.size,
            "camera": shot.rush.camera + 1,
        }

    return {
        "rate": f"{rate.numerator}/{rate.denominator}",
        "people": people(cast=True),
        "others": people(cast=False),
        "speech": [
            {
                "person": None if turn.person is None else stage.people[turn.person].name,
                "start": turn.start,
                "end": turn.end,
                "confidence": round(turn.confidence, 3),
                "words": [vars(word) for word in turn.words],
            }
            for turn in stage.turns
        ],
        "shots": [shot_facts(shot) for shot in direction.shots],
        "cameras": [
            list(dict.fromkeys(str(reel.source.media.path) for reel in each.reels)) for each in stage.recording.cameras
        ],
        "rushes": [rush.name(stage) for rush in director.rushes],
    }


def _print_direction(director: "Director", direction: "Direction") -> None:
    stage, rate = director.stage, float(direction.edit.format.rate)
    rows = []
    for index, person in enumerate(stage.people):
        rows.append(
            (
                person.number,
                person.name,
                f"{person.x:.0%} across, {person.y:.0%} down",
                directing.clock(stage.seconds_spoken(index)),
                person.role,
            )
        )
    print_table("People", ("Number", "Name", "Place", "Speaks", "Role"), rows)
    shots = [
        (
            directing.clock(shot.start / rate),
            f"{(shot.end - shot.start) / rate:.1f} s",
            shot.rush.name(stage),
        )
        for shot in direction.shots
    ]
    print_table(f"{direction.edit.name} ({stage.recording.seconds:.1f} s)", ("At", "Length", "Shot"), shots)
