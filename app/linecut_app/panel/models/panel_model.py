"""All of the panel's models, for one project."""

from pathlib import Path

from linecut.job import Job
from linecut.project import Project
from linecut.project.dormant import Dormant, dormant_notes
from linecut.project.face_names import lost_notes
from linecut_app.panel.models.analysis import Analysis
from linecut_app.panel.models.background import Post, Runner
from linecut_app.panel.models.new_job import NewJob
from linecut_app.panel.models.note_taker import NoteTaker
from linecut_app.panel.models.session import Session
from linecut_app.panel.models.transfers import Transfers
from linecut_app.panel.models.versions import VersionsModel


class PanelModel:
    def __init__(self, project: Project, post: Post) -> None:
        self.project, self.runner = project, Runner(post)
        self.session = Session(project, self.runner)
        self.analysis = Analysis(self.session, self.runner)
        self.new_job = NewJob(self.session, self.analysis)
        self.note_taker = NoteTaker(self.session)
        self.transfers = Transfers(self.session, self.new_job, self.runner)

    @property
    def idle(self) -> bool:
        return not (self.analysis.running or self.analysis.waiting or self.runner.pending or self.transfers.task)

    def reopen(self) -> None:
        """Take up what was last worked on, if anything."""
        if remembered := self.project.recent_jobs():
            self.new_job.reopen(remembered[0])

    def bring_in(self, timeline: Path, *, or_takes: bool = False) -> None:
        """Make a version of a timeline. With `or_takes`, one that is no cut of this scene brings its takes instead."""
        session, job = self.session, Job.from_sources(self.project, self.new_job.sources)
        VersionsModel(session).bring_in(
            job, timeline, lambda why: self.new_job.add([timeline]) if or_takes else session.show_error(why)
        )

    def cast_notes(self) -> list[str]:
        """Give the notes that are settled in the Cast view."""
        state = self.session.state
        return [*lost_notes(state.cast.lost), *state.cast.doubts.sentences()] if state else []

    def dormant(self) -> list[Dormant]:
        """List the decisions that cannot be applied. Until analysis has finished, their takes may yet come."""
        return [] if self.analysis.running or self.analysis.problem else self.session.dormant()

    def notes(self) -> list[str]:
        session = self.session
        notes = [
            *(each.sentence for each in session.findings),
            *self.transfers.notes,
            *self.new_job.notes,
            *dormant_notes(self.dormant()),
            *self.cast_notes(),
        ]
        notes += session.state.line_notes if session.state else ()
        notes += session.edit.notes if session.edit else ()
        if session.state and not self.new_job.sources.script:
            notes.append(
                "With no script, the lines and speakers are guessed from the takes. Double-click one to fix it."
            )
        return list(dict.fromkeys([*notes, *(note for scene in self.analysis.scenes for note in scene.notes)]))

    def close(self) -> None:
        self.runner.close()
        self.session.save()
