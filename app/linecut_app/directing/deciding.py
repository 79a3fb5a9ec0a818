"""What is typed about a recording's people and pins, and saving it in the project."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from linecut_app.bundling import bundled
from linecut_app.directing import typed
from linecut_app.terminal import note

if TYPE_CHECKING:
    from linecut.project import Project
    from linecut.wide.pins import Pin
    from linecut.wide.stage import Stage


@dataclass(frozen=True)
class Rulings:
    pins: tuple[str, ...]
    keep_pins: bool
    names: tuple[str, ...]
    merges: tuple[str, ...]
    ignored: tuple[str, ...]
    included: tuple[str, ...]
    forget: bool

    def staged(self, project: "Project", analysed: Callable[[], "Stage"]) -> "Stage":
        """Each change to the people is saved, and analysis then takes it up."""
        from linecut.wide.decisions import decide

        stage = analysed()
        if self.forget:
            decide(project, lambda saved: saved.without({each.fingerprint for each in stage.recording.media}))
            stage = analysed()
        if castings := typed.castings(stage, self.names, self.merges, self.ignored, self.included):
            decide(project, lambda saved: saved.with_casting(*castings))
            stage = analysed()
        return stage

    def pinned(self, project: "Project", stage: "Stage") -> "tuple[Pin, ...]":
        """The saved pins, and then those typed."""
        from linecut.wide.decisions import decide, wide_decisions
        from linecut.wide.pins import saved_pins, with_pins

        if kept := saved_pins(wide_decisions(project), stage):
            note("Using the pins saved for this recording; --forget drops them.")
        pins = (*kept, *(typed.pin(each, stage) for each in self.pins))
        if self.keep_pins:
            decide(project, lambda saved: with_pins(saved, stage, pins))
        return pins


ruling_options = bundled(
    "rulings",
    Rulings,
    click.option("--pin", "pins", multiple=True, metavar="START-END=SHOT", help="Insist on a shot: 1:05-1:12=Nora."),
    click.option("--keep-pins", is_flag=True, help="Save the pins in the project."),
    click.option("--name", "names", multiple=True, metavar="WHO=NAME", help="Name someone: 2=Nora. Saved."),
    click.option("--merge", "merges", multiple=True, metavar="WHO=WHO", help="The first is really the second. Saved."),
    click.option("--ignore", "ignored", multiple=True, metavar="WHO", help="Give someone no shots. Saved."),
    click.option("--include", "included", multiple=True, metavar="WHO", help="Give someone shots after all. Saved."),
    click.option("--forget", is_flag=True, help="First drop all that was saved about this recording."),
)
