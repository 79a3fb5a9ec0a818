"""Cuts going out, to a file or a host, and takes coming in from one. Each task runs in a child process."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from linecut.edit import Edit
from linecut.errors import LinecutError
from linecut.exports import Host
from linecut.job import Job, Outputs, Receipt
from linecut.job.current_cut import named_edit
from linecut.project import Sources
from linecut.project.provisional import mark_for, with_mark
from linecut_app.panel.models import host_tasks
from linecut_app.panel.models.background import Child, Report, Runner
from linecut_app.panel.models.new_job import NewJob
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.session import Session

if TYPE_CHECKING:
    from linecut_resolve import Source

T = TypeVar("T")

HOSTS: dict[Host, str] = {"resolve": "Resolve", "premiere": "Premiere"}


class Transfers:
    """Runs one transfer at a time. It notifies through the session, as Change.PROGRESS."""

    def __init__(self, session: Session, new_job: NewJob, runner: Runner) -> None:
        self._session, self._new_job, self._runner = session, new_job, runner
        self._child: Child | None = None
        self._unsent: Callable[[], object] | None = None  # takes back the version of a cut that never arrives
        self.task = ""  # what is under way
        self.fraction: float | None = None
        self.notes: Sequence[str] = ()  # from the last task

    def export(self, path: Path, *, force: bool = False, settings: Outputs | None = None) -> None:
        """Write the cut on show, as `settings` say. Raises at once if the file may not be written."""
        sources = self._new_job.sources
        settings = settings or Outputs((), sources.host or "premiere", sources.lut)
        job, outputs = self._job(), replace(settings, files=(path,), force=force)
        job.check(outputs, [self._session.scene])
        self._deliver(f"Writing {path.name}", path.name, partial(host_tasks.export_file, job, outputs))

    def send(self, host: Host) -> None:
        session, job, request = self._session, self._job(), self._new_job.sources.request
        work: Callable[[Edit, Report], Receipt]
        if host == "resolve":
            work = partial(host_tasks.send_to_resolve, job)
        elif request:
            work = partial(
                host_tasks.reply_to_premiere, job, request, session.scene, session.start_of(), session.choices
            )
        else:
            work = partial(host_tasks.leave_for_premiere, job)
        self._deliver(f"Sending to {HOSTS[host]}", HOSTS[host], work)

    def run(self, task: str, work: Callable[[Report], Receipt], then: Callable[[], object]) -> None:
        """Send out something other than the cut on show, and call `then` once it has gone."""

        mark = mark_for(self._session.scene)

        def done(receipt: Receipt) -> None:
            self._show_receipt(mark, receipt)
            then()

        self._start(task, work, done)

    def fetch_from_resolve(self, source: "Source" = "bin") -> None:
        self._start(
            "Reading the takes from Resolve", partial(host_tasks.fetch_from_resolve, source), self._open_fetched
        )

    def fetch_from_premiere(self, request: Path) -> None:
        work = partial(host_tasks.fetch_from_premiere, request.absolute())
        self._start("Reading the takes from Premiere", work, self._open_fetched)

    def cancel(self) -> None:
        if self._child:
            self._child.cancel()
        self._set_progress("", None)

    def _job(self) -> Job:
        return Job.from_sources(self._session.project, self._new_job.sources)

    def _open_fetched(self, found: tuple[Sources, Sequence[str]]) -> None:
        self._session.attempt(self._new_job.open_from_host, *found)

    def _deliver(self, task: str, where: str, work: Callable[..., Receipt]) -> None:
        """Send out the cut on show, and keep it as a version, named for `where` it went."""
        session = self._session
        if session.rebuilding:
            raise LinecutError("Your last correction is still being applied. Try again in a moment.")
        self._refuse_if_busy()
        session.working.hold()
        cut, versions = session.start_of(), session.working.versions
        known, version = versions.list(), versions.sent(cut, where)
        sent = with_mark(replace(cut, title=cut.title or version.name), mark_for(session.scene))
        self._start(task, partial(work, named_edit(sent)), partial(self._show_receipt, mark_for(session.scene)))
        self._unsent = None if version in known else partial(versions.delete, version.name)
        session.notify(Change.VERSIONS)

    def _show_receipt(self, mark: str, receipt: Receipt) -> None:
        self.notes, self._unsent = receipt.notes, None
        more = "There is more in the Checks pane." if self.notes else ""
        self._session.show_notice(" ".join(filter(None, (receipt.said, mark, more))))

    def _refuse_if_busy(self) -> None:
        if self.task:
            raise LinecutError(f"{self.task} is still under way: wait for it, or cancel it.")

    def _start(self, task: str, work: Callable[[Report], T], done: Callable[[T], None]) -> None:
        self._refuse_if_busy()

        def ending(callback: Callable[..., None], value: object) -> None:
            callback(value)
            self._set_progress("", None)

        reported, failed = partial(self._set_progress, task), partial(ending, self._session.show_error)
        self._child = self._runner.child(work, reported, partial(ending, done), failed)
        self._session.show_notice("")
        self._set_progress(task, None)

    def _set_progress(self, task: str, fraction: float | None) -> None:
        self.task, self.fraction = task, fraction
        if not task and (unsent := self._unsent):
            self._unsent = None
            self._session.attempt(unsent)
            self._session.notify(Change.VERSIONS)
        self._session.notify(Change.PROGRESS)
