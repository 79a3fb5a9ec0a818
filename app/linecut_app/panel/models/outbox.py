"""Cuts going out, to a file or a host, and takes coming in from one. Each errand runs in a child process."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from linecut.edit import Edit
from linecut.errors import LinecutError
from linecut.exports import Host, check_output
from linecut.project import Sources
from linecut_app.panel.models import errands
from linecut_app.panel.models.errands import Outcome
from linecut_app.panel.models.intake import Intake
from linecut_app.panel.models.running import Child, Runner, Tell
from linecut_app.panel.models.saving import Saving
from linecut_app.panel.models.session import Session
from linecut_app.panel.models.watching import Change

if TYPE_CHECKING:
    from linecut_resolve import Source

T = TypeVar("T")

HOSTS: dict[Host, str] = {"resolve": "Resolve", "premiere": "Premiere"}


class Outbox:
    """One errand at a time. It tells its changes through the session, as Change.PROGRESS."""

    def __init__(self, session: Session, intake: Intake, runner: Runner) -> None:
        self._session, self._intake, self._runner = session, intake, runner
        self._child: Child | None = None
        self.errand = ""  # what is under way
        self.share: float | None = None
        self.notes: Sequence[str] = ()  # from the last errand

    def export(self, path: Path) -> None:
        sources, scene = self._intake.sources, self._session.scene
        check_output(path, keep=[camera.media.path for take in scene.takes for camera in take.cameras])
        self._deliver(
            f"Writing {path.name}", path.name, partial(errands.export_file, self._session.project, sources, path)
        )

    def send(self, host: Host) -> None:
        session, sources = self._session, self._intake.sources
        work: Callable[[Edit, Tell], Outcome]
        if host == "resolve":
            work = partial(errands.send_to_resolve, session.project)
        elif sources.request:
            manner = (session.scene, session.style, session.in_force())
            work = partial(errands.reply_to_premiere, session.project, sources.request, *manner)
        else:
            work = partial(errands.leave_for_premiere, session.project, sources)
        self._deliver(f"Sending to {HOSTS[host]}", f"Sent to {HOSTS[host]}", work)

    def fetch_from_resolve(self, source: "Source" = "bin") -> None:
        self._start("Reading the takes from Resolve", partial(errands.fetch_from_resolve, source), self._arrive)

    def fetch_from_premiere(self, request: Path) -> None:
        work = partial(errands.fetch_from_premiere, request.absolute())
        self._start("Reading the takes from Premiere", work, self._arrive)

    def cancel(self) -> None:
        if self._child:
            self._child.cancel()
        self._tell("", None)

    def _arrive(self, found: tuple[Sources, Sequence[str]]) -> None:
        self._session.attempt(self._intake.arrive, *found)

    def _deliver(self, errand: str, saved_as: str, work: Callable[..., Outcome]) -> None:
        """What goes out is the cut on show, and it is saved so that it can be had again."""
        session = self._session
        scene, cut, compared = session.scene, Saving(session).as_cut(saved_as), session.comparing
        if session.rebuilding:
            raise LinecutError("Your last correction is still being applied. Try again in a moment.")

        def done(outcome: Outcome) -> None:
            told, self.notes = outcome
            session.say(told + " There is more in the Notes pane." * bool(self.notes))
            if not compared:
                session.attempt(Saving(session).keep, scene, cut)

        self._start(errand, partial(work, session.edit), done)

    def _start(self, errand: str, work: Callable[[Tell], T], done: Callable[[T], None]) -> None:
        if self.errand:
            raise LinecutError(f"{self.errand} is still under way: wait for it, or cancel it.")

        def ending(callback: Callable[..., None], value: object) -> None:
            callback(value)
            self._tell("", None)

        told, failed = partial(self._tell, errand), partial(ending, self._session.complain)
        self._child = self._runner.child(work, told, partial(ending, done), failed)
        self._session.say("")
        self._tell(errand, None)

    def _tell(self, errand: str, share: float | None) -> None:
        self.errand, self.share = errand, share
        self._session.tell(Change.PROGRESS)
