"""The options that shape a cut, and the cut that they give, whether it goes to a file or to a host."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import click

import linecut
from linecut.errors import LinecutError
from linecut.exports import ExportOptions, Host, check_output
from linecut_app.bundling import bundled
from linecut_app.job import PATH, Job
from linecut_app.picking import Wishes, choosing_options
from linecut_app.terminal import note
from linecut_app.timeline_options import host_option, lines_option, output_option, rate_option, size_option

if TYPE_CHECKING:
    from linecut.analysis.options import Progress
    from linecut.edit import Edit
    from linecut.idioms.styles import Style
    from linecut.scene import Scene


@dataclass(frozen=True)
class Order:
    """The cut that was asked for, but for its style."""

    wishes: Wishes = field(default_factory=Wishes)
    outputs: tuple[Path, ...] = ()
    host: Host = "premiere"
    changed: Path | None = None
    lines: range | None = None
    rate: Fraction | None = None
    size: tuple[int, int] | None = None
    drop_frame: bool | None = None
    alternates: int = 0
    variation: int = 1
    lut: Path | None = None

    def check(self, job: Job, scenes: Sequence["Scene"] = ()) -> None:
        """Fail now rather than after the work. With the scenes, no output may be a file of their takes either."""
        if self.lines and not self.changed:
            raise LinecutError("--lines needs --from, to name the timeline that the other lines are kept from.")
        if self.changed and (self.variation > 1 or self.drop_frame is not None):
            raise LinecutError(
                "--from keeps that timeline's cut and timecode, so leave out --variation and --drop-frame."
            )
        footage = [source.media.path for scene in scenes for take in scene.takes for source in take.sources]
        for path in self.outputs:
            check_output(path, keep=[*job.media, *job.bins, *filter(None, [self.changed]), *footage])

    def edit(
        self,
        job: Job,
        scenes: Sequence["Scene"],
        style: "Style",
        say: Callable[..., None] = note,
        timeline: "Edit | None" = None,
    ) -> "Edit":
        """`timeline` is the editor's, where it comes from a host and not from the file `changed`."""
        decisions, choices = job.project.decisions(), []
        for scene in scenes:
            if (saved := decisions.choices(scene)) != linecut.Choices():
                say(f"Using the choices saved for {scene.heading or 'the scene'}; `linecut choose` lists them.")
            choices.append(self.wishes.over(saved, scene, scenes))
        if self.changed:
            timeline = job.timeline(self.changed, scenes, self.rate, self.size)
        if timeline:
            project, alternates = job.project, self.alternates
            return linecut.recut(scenes, timeline, style, choices, self.lines, project=project, alternates=alternates)
        form = job.format_for(scenes, rate=self.rate, size=self.size, drop_frame=self.drop_frame)
        cutters = zip((linecut.Cutter(scene, form) for scene in scenes), choices, strict=True)
        return job.joined(
            [each.cut(style, self._varied(each, style, own), alternates=self.alternates) for each, own in cutters]
        )

    def export_options(self, job: Job, progress: "Progress | None" = None) -> ExportOptions:
        return ExportOptions(self.host, self.lut, progress, job.options.takes.clips)

    def _varied(self, cutter: "linecut.Cutter", style: "Style", choices: "linecut.Choices") -> "linecut.Choices":
        if self.variation == 1:
            return choices
        offered = cutter.variations(style, choices, count=self.variation)
        if len(offered) < self.variation:
            raise LinecutError(f"{cutter.scene.heading} has only {len(offered)} cuts that really differ.")
        return offered[self.variation - 1].choices


cut_options = bundled(
    "order",
    Order,
    choosing_options,
    output_option,
    host_option,
    click.option(
        "--from", "changed", type=PATH, metavar="TIMELINE", help="Keep your changes in this cut; re-cut the rest."
    ),
    lines_option,
    rate_option,
    size_option,
    click.option(
        "--drop-frame/--non-drop-frame", default=None, help="The timeline's timecode. By default, the footage's."
    ),
    click.option(
        "--alternates",
        type=click.IntRange(0, 99),
        default=0,
        metavar="N",
        help="Lay up to N other readings above each line, disabled.",
    ),
    click.option(
        "--variation",
        type=click.IntRange(1, 20),
        default=1,
        metavar="N",
        help="The Nth of the cuts that `linecut explain` offers.",
    ),
    click.option("--lut", type=PATH, metavar="FILE", help="A .cube viewing LUT for the MP4."),
)
