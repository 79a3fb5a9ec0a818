"""The options of commands that write timelines and other files."""

import re
from fractions import Fraction
from functools import wraps
from typing import Any, get_args

import click

from linecut.errors import LinecutError
from linecut.exports import Host, Review
from linecut.job import Outputs
from linecut.media.renders import MOVIE_SUFFIXES
from linecut.timelines.review import BURN_INS, CodecName
from linecut_app.cli.job_arguments import PATH
from linecut_app.cli.option_groups import Command, bundled


def _parse_rate(context: click.Context, option: click.Parameter, typed: str | None) -> Fraction | None:
    if typed is None:
        return None
    from linecut.media.rates import nearest_standard

    if not re.fullmatch(r"[1-9]\d{0,5}(\.\d{1,9}|/[1-9]\d{0,5})?", typed):
        raise click.BadParameter("write a rate such as 25, 23.976 or 30000/1001.")
    rate = Fraction(typed)
    standard = nearest_standard(rate)
    return standard if abs(standard / rate - 1) < 0.0003 else rate


def parse_size(context: click.Context, option: click.Parameter, typed: str | None) -> tuple[int, int] | None:
    if typed is None:
        return None
    match = re.fullmatch(r"(\d{2,5})[x×](\d{2,5})", typed.lower())
    if not match or max(int(match[1]), int(match[2])) > 16384:
        raise click.BadParameter("write a size such as 1920x1080, at most 16384 on a side.")
    return int(match[1]), int(match[2])


def _parse_lines(context: click.Context, option: click.Parameter, typed: str | None) -> range | None:
    if typed is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?", typed)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise click.BadParameter("write a line or a range of lines, such as 5 or 5-9.")
    return range(int(match[1]) - 1, int(match[2] or match[1]))


def _parse_burn_ins(context: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> tuple[str, ...]:
    names = [name for each in typed for name in each.lower().replace(",", " ").split()]
    return tuple(each for name in names for each in (BURN_INS if name == "all" else [name]))


review_options = bundled(
    "review",
    Review,
    click.option(
        "--burn-in",
        "burn_ins",
        multiple=True,
        callback=_parse_burn_ins,
        metavar="WHAT,...",
        help=f"Draw on a movie: {', '.join(BURN_INS)} or all.",
    ),
    click.option("--watermark", default="", metavar="TEXT", help="Draw this across a movie."),
    click.option("--codec", type=click.Choice(get_args(CodecName)), help="That of a .mov. [default: prores]"),
    click.option("--small", is_flag=True, help="Encode every frame of an H.264 movie: slower, but a smaller file."),
)
output_option = click.option(
    "-o",
    "--output",
    "files",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="Write .otio, .xml, .fcpxml, .edl, .aaf, .srt, .mp4 or .mov.",
)
host_option = click.option(
    "--host", type=click.Choice(get_args(Host)), default="premiere", help="Who opens the XML. [default: premiere]"
)
force_option = click.option(
    "--force", is_flag=True, help="Replace an output that linecut did not write, or that has changed. Never footage."
)
_file_options = bundled(
    "outputs",
    Outputs,
    output_option,
    host_option,
    click.option("--lut", type=PATH, metavar="FILE", help="A .cube viewing LUT for movies."),
    force_option,
)


def output_options(command: Command) -> Command:
    """Add the files to write and all that shapes them, and pass them on as one `outputs` argument."""

    @wraps(command)
    def checked(outputs: Outputs, **rest: Any) -> Any:
        if outputs.review != Review() and not any(path.suffix.lower() in MOVIE_SUFFIXES for path in outputs.files):
            raise LinecutError("--burn-in, --watermark, --codec and --small are for a movie: add an .mp4 or a .mov.")
        return command(outputs=outputs, **rest)

    return review_options(_file_options(checked))


rate_option = click.option(
    "--rate", callback=_parse_rate, metavar="FPS", help="The timeline's rate. By default, the footage's."
)
size_option = click.option(
    "--size", callback=parse_size, metavar="WxH", help="The timeline's size. By default, the footage's."
)
drop_frame_option = click.option(
    "--drop-frame/--non-drop-frame", default=None, help="The timeline's timecode. By default, the footage's."
)
lines_option = click.option(
    "--lines", callback=_parse_lines, metavar="A-B", help="Cut only these lines of your timeline again."
)
