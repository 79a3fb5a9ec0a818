"""The job on a script and its takes. Slow modules are imported where they are used, to keep `linecut --help` quick."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from linecut.bins import BIN_SUFFIXES
from linecut.cutting.choices import Choices
from linecut.edit import Edit, Format
from linecut.errors import LinecutError
from linecut.job.cut_options import CutOptions
from linecut.job.feedback import SILENT, Feedback
from linecut.job.notes import doubts_on_cast, missing_lines
from linecut.job.outputs import Outputs, send_cut
from linecut.options import AnalysisOptions
from linecut.scene import Scene, footage_of
from linecut.util.own_files import adopt

if TYPE_CHECKING:
    from linecut.idioms.styles import Style
    from linecut.project import Project, Sources
    from linecut.project.decisions import Decisions

T = TypeVar("T")
Choose = Callable[[Choices, Scene, Sequence[Scene]], Choices]
"""Gives a scene's choices for one run, from those saved for it, the scene, and all the scenes."""


@dataclass(frozen=True)
class Job:
    """A script, its takes and their project."""

    script: Path | None
    media: tuple[Path, ...]
    project: "Project"
    options: AnalysisOptions = field(default_factory=AnalysisOptions)
    format: Format | None = None  # of the host's timeline
    sized: bool = True  # False where that format's size is only a default
    bins: tuple[Path, ...] = ()  # the timelines and bins that were named as media
    feedback: Feedback = SILENT

    @classmethod
    def from_sources(cls, project: "Project", sources: "Sources", feedback: Feedback = SILENT) -> Self:
        """Make the job for what the panel remembers, or a host sent."""
        return cls(sources.script, sources.media, project, sources.options, sources.format, sources.sized, (), feedback)

    @property
    def has_host_size(self) -> bool:
        """Tell whether the cut's frame size is that of a timeline of the editor's."""
        return bool(self.format and self.sized)

    def with_bins(self) -> Self:
        """Replace each timeline or bin among the media with its files, and take up what the host says of them."""
        if not (bins := tuple(path for path in self.media if path.suffix.lower() in BIN_SUFFIXES)):
            return self
        from linecut.timelines.sources import gather_sources

        found = gather_sources(self.media, self.options.takes)
        self.feedback.note(*found.notes)
        options = replace(self.options, takes=found.options)
        return replace(self, media=found.media, options=options, format=found.format, sized=found.sized, bins=bins)

    def analyze(self) -> tuple[Scene, ...]:
        """Find every scene that the takes cover, with the project's corrections."""
        from linecut.analysis.scenes import analyze_scenes

        with self.feedback.step("Analysing") as progress:
            return analyze_scenes(
                self.script, self.media, project=self.project, options=self.options, progress=progress
            )

    def scenes(self, *, doubts: bool = True) -> tuple[Scene, ...]:
        """Analyse, and tell the user what was skipped or is missing and, with `doubts`, who may be on screen."""
        scenes, note = self.analyze(), self.feedback.note
        if not self.script:
            note("With no script, the lines and speakers are guessed from the takes: `linecut draft` writes them out.")
        note(*(sentence for scene in scenes for sentence in scene.notes), *missing_lines(scenes))
        note(*doubts_on_cast(scenes) if doubts else ())
        return scenes

    def scene(self) -> Scene:
        """Analyse takes that must cover only one scene, and return it."""
        from linecut.analysis.scenes import only_scene

        return only_scene(self.scenes())

    def forget_dormant(self) -> None:
        """Forget the scenes' decisions that cannot be applied, and the names that have lost their faces."""
        from linecut.analysis.run import Run
        from linecut.analysis.scenes import undecided_scenes
        from linecut.project import Sources
        from linecut.project.corrections import without_unapplied

        with self.feedback.step("Analysing") as progress:
            sources, run = Sources(self.script, self.media, self.options), Run(self.project.cache, progress)
            scenes = undecided_scenes(sources, self.project.decisions(), run)
        self.project.change_decisions(lambda stored: reduce(without_unapplied, scenes, stored))

    def format_for(
        self,
        scenes: Sequence[Scene],
        *,
        rate: Fraction | None = None,
        size: tuple[int, int] | None = None,
        drop_frame: bool | None = None,
    ) -> Format:
        """Choose the timeline's format. What is not given is as in the host's timeline, or else as in the footage."""
        from linecut.cutting.format import format_for

        fullest, host = max(scenes, key=lambda scene: len(scene.readings)), self.format
        if not host:
            return format_for(fullest, rate=rate, size=size, drop_frame=drop_frame)
        size = size or ((host.width, host.height) if self.sized else None)
        if rate not in (None, host.rate) or drop_frame not in (None, host.drop_frame):
            return format_for(fullest, rate=rate or host.rate, size=size, drop_frame=drop_frame)
        return replace(format_for(fullest, rate=host.rate, size=size, drop_frame=host.drop_frame), start=host.start)

    def read_timeline(
        self, path: Path, scenes: Sequence[Scene], rate: Fraction | None = None, size: tuple[int, int] | None = None
    ) -> Edit:
        """Read the editor's cut of these scenes, also if its files have been renamed since."""
        from linecut.media.identity import past_locations
        from linecut.timelines.reading import read_timeline

        locations = past_locations(self.project.cache)
        return read_timeline(path, rate=rate, size=size, known=footage_of(scenes), past_locations=locations)

    def examples(self, timelines: Iterable[Path]) -> list[tuple[Scene, Edit]]:
        """Read the editor's timelines, and pair each with every scene whose lines it shows, to learn a style from."""
        from linecut.timelines.line_matching import find_lines

        scenes = self.scenes()
        examples = []
        for path in timelines:
            timeline = self.read_timeline(path, scenes)
            self.feedback.note(*timeline.notes)
            used = {event.media.fingerprint for event in timeline.picture}
            shown = [s for s in scenes if any(r.camera and r.camera.media.fingerprint in used for r in s.readings)]
            cut = [(scene, timeline) for scene in shown if any(find_lines(scene, timeline))]
            if not cut:
                raise LinecutError(f"{path} shows no line of the script from these takes.")
            examples += cut
        return examples

    def save_choices(self, scenes: Sequence[Scene], choose: Choose, *, clear: bool = False) -> "Decisions":
        """Save what `choose` makes of each scene's saved choices or, with `clear`, of none."""

        def change(decisions: "Decisions") -> "Decisions":
            for scene in scenes:
                saved = Choices() if clear else decisions.choices(scene)
                decisions = decisions.with_choices(scene, choose(saved, scene, scenes))
            return decisions.with_drafts(scenes)

        return self.project.change_decisions(change)

    def choices(self, scenes: Sequence[Scene], choose: Choose | None = None) -> list[Choices]:
        """Give each scene's saved pins, bans and pauses, as `choose` changes them."""
        decisions, choices = self.project.decisions(), []
        for scene in scenes:
            if (saved := decisions.choices(scene)) != Choices():
                name = scene.heading or "the scene"
                self.feedback.note(f"Using the choices saved for {name}; `linecut choose` lists them.")
            choices.append(choose(saved, scene, scenes) if choose else saved)
        return choices

    def cut(
        self,
        scenes: Sequence[Scene],
        style: "Style | None",
        options: CutOptions | None = None,
        choose: Choose | None = None,
        timeline: Edit | None = None,
    ) -> Edit:
        """Cut the scenes, one after another, or re-cut the editor's timeline of them.

        Without a `style`, each scene has its own, and one that the editor has changed is given as it stands.
        `timeline` is the editor's, where it comes from a host and not from the file `options.changed`.
        """
        from linecut.idioms.styles import as_style
        from linecut.job.scene_cuts import cut_scene
        from linecut.job.tone_files import with_tone_files
        from linecut.timelines.join import join_edits

        options, choices = options or CutOptions(), self.choices(scenes, choose)
        if options.changed:
            timeline = self.read_timeline(options.changed, scenes, options.rate, options.size)
        if timeline:
            from linecut.roundtrip import recut

            lines, alternates = _indices(scenes, options.lines) if options.lines else None, options.alternates
            style = style or as_style("default", self.project)
            return recut(scenes, timeline, style, choices, lines, project=self.project, alternates=alternates)
        form = self.format_for(scenes, rate=options.rate, size=options.size, drop_frame=options.drop_frame)
        edits = [
            cut_scene(self.project, scene, form, style, own, options, self.feedback.note)
            for scene, own in zip(scenes, choices, strict=True)
        ]
        edit = edits[0] if len(edits) == 1 else join_edits(self.script.stem if self.script else "Cut", edits)
        return with_tone_files(edit, self.project.folder)

    def inputs(self, scenes: Sequence[Scene] = ()) -> Iterator[Path]:
        """Yield the files that no output may replace: those that were named, and those of the scenes' takes."""
        yield from filter(None, (self.script, *self.media, *self.bins))
        yield from (source.media.path for scene in scenes for take in scene.takes for source in take.sources)

    def check(self, outputs: Outputs, scenes: Sequence[Scene] = (), changed: Path | None = None) -> None:
        """Fail now, rather than after the work, if an output cannot or may not be written."""
        for path in outputs.files:
            adopt(path, self.project.folder)
        outputs.check(keep=filter(None, (*self.inputs(scenes), changed)))

    def export(self, edit: Edit, outputs: Outputs, scenes: Sequence[Scene] = ()) -> tuple[str, ...]:
        """Write the cut's files, and return the notes on what their formats could not hold."""
        if not outputs.files:
            return ()
        self.check(outputs, scenes)
        return self.send(edit, lambda edit: outputs.write(edit, self.feedback, self.options.takes.clips))

    def send(self, edit: Edit, send: Callable[[Edit], T]) -> T:
        """Hand the cut to a host's function, and remember it for a re-cut."""
        return send_cut(self.project, edit, send)


def _indices(scenes: Sequence[Scene], wanted: range) -> list[int]:
    """Find the lines in the cut, which may have some omitted, moved or added. `wanted` is their numbers, less 1."""
    if wanted[-1] >= (total := sum(len(scene.all_lines) for scene in scenes)):
        raise LinecutError(f"The lines to cut again must lie between 1 and {total}.")
    lines = (line for scene in scenes for line in scene.lines)
    if not (indices := [index for index, line in enumerate(lines) if (line.number or index + 1) - 1 in wanted]):
        raise LinecutError("The lines to cut again are omitted: restore them in the panel, or name others.")
    return indices
