"""Analysis as the panel runs it: in a child process, with the last result on show meanwhile."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from linecut.analysis.run import Run
from linecut.analysis.scene_cache import PackedScenes, packed, unpacked
from linecut.analysis.scenes import migrated_with_scenes, scene_titled, undecided_scenes
from linecut.job import Job
from linecut.project import Project, Sources
from linecut.project.decisions import Decisions
from linecut.project.line_changes import with_line_numbers, wordings
from linecut.scene import Scene
from linecut.util.cache import Entry
from linecut.util.guards.shares import untrusted_servers
from linecut.workers.pool import Workers
from linecut_app.panel.models.background import Child, Report, Runner
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.scene_state import FormatOf, SceneState
from linecut_app.panel.models.session import Session

_MORE_TAKES = "more takes"
_READY_WORKERS = 4  # each holds memory while it waits, for up to two minutes; more start with the work
_FIRST_NEEDED = ("filelock", "linecut.script.fountain", "linecut.media.sync", "linecut.analysis.pipeline")


def snapshot(project: Project, sources: Sources) -> Entry[PackedScenes]:
    """Give the cache entry for the latest scenes of these sources, whole or not. Opening them touches no media."""
    return project.cache.entry(PackedScenes, "latest", *_key(sources))


def _key(sources: Sources) -> tuple[object, ...]:
    return sources.script, sources.media, sources.options


def _take_ids(scenes: Sequence[Scene]) -> set[str]:
    """Give the ids of the takes that hold a line. Cutaways come only at the end."""
    return {reading.take.id for scene in scenes for reading in scene.readings}


def _brings_takes(new: Sequence[Scene], old: Sequence[Scene]) -> bool:
    """Tell the progress of analysis from its answer to a correction, which the editor is waiting to see."""
    before, after = ({take.id for scene in scenes for take in scene.takes} for scenes in (old, new))
    return bool(new[0].provisional or old[0].provisional) or before != after


@cache
def _workers() -> Workers:
    return Workers()


def _get_ready() -> None:
    """Load what analysis starts with, in the child process and its workers."""
    for module in ("linecut.speech.pipeline", "linecut.faces.scan"):
        _workers().warm_up(module, _READY_WORKERS)
    for module in _FIRST_NEEDED:
        import_module(module)
    from linecut.script.language import main_language

    main_language(["This loads the model that tells the language of a script."])


def _analyse(folder: Path, sources: Sources, shown: set[str], report: Report) -> bool:
    """Analyse, in the child process. Returns whether the snapshot changed at the end."""
    project = Project(folder)
    entry = snapshot(project, sources)

    def so_far(scenes: list[Scene]) -> None:
        if _take_ids(scenes) > shown:  # the cut on show must not lose a take, even for a while
            entry.save(packed(scenes))
            report(_MORE_TAKES)

    def progress(done: float, total: float) -> None:
        report(done / total if total else 0.0)

    def find(decisions: Decisions) -> list[Scene]:
        workers = _workers()
        _workers.cache_clear()  # they end with the run, and a migration may need a second
        return undecided_scenes(sources, decisions, Run(project.cache, progress, workers, so_far))

    found, _ = migrated_with_scenes(project, find)
    scenes = packed(found)
    return scenes != entry.load() and bool(entry.save(scenes))


class Analysis:
    """Starts, cancels and follows analysis. It notifies through the session, as Change.PROGRESS.

    While `editor_is_busy`, as in playback, new takes wait, so that a cut never changes as it is being watched.
    """

    def __init__(self, session: Session, runner: Runner) -> None:
        self._session, self._runner, self._project = session, runner, session.project
        self.sources: Sources | None = None
        self.scenes: list[Scene] = []  # among which is the one on show
        self.waiting: list[Scene] = []  # with more takes, and not yet on show
        self.editor_is_busy: Callable[[], bool] = lambda: False
        self.running = False
        self.fraction: float | None = None  # of the work that is done; None until there is any to measure
        self.problem = ""
        self.child: Child | None = None
        self._ready: Child | None = None  # started before there was anything to analyse
        self._first_report = (0.0, 0.0)
        self._analysed_with: object = None
        self._run = 0
        self._last_complete: Sources | None = None  # the last that were analysed to the end
        self._title: str | None = None  # of the scene on show
        self._watched = False  # takes have had to wait for the editor
        session.subscribe(Change.HISTORY, self._restart_if_outdated)

    @property
    def seconds_left(self) -> float | None:
        began, fraction = self._first_report
        if self.fraction is None or self.fraction - fraction < 0.05:
            return None
        return (time.monotonic() - began) * (1 - self.fraction) / (self.fraction - fraction)

    def get_ready(self) -> None:
        """Start the processes now, so that takes need not wait for them."""
        self._ready = self._ready or self._runner.idle_child(_get_ready)

    def open(self, sources: Sources) -> None:
        self.cancel()
        self.child, self.waiting = None, []
        script = sources.script and sources.script.absolute()
        sources = replace(sources, script=script, media=tuple(dict.fromkeys(each.absolute() for each in sources.media)))
        if not self.sources or set(self.sources.media).isdisjoint(sources.media):
            self.close()
        self.set_sources(sources)
        self.running, self.problem = True, ""
        self.load(then=self.restart)
        self._session.notify(Change.PROGRESS)

    def close(self) -> None:
        self.sources, self.scenes, self._title, self._last_complete = None, [], None, None
        self.waiting, self._watched = [], False
        self._session.show(None)
        self.cancel()

    def set_sources(self, sources: Sources) -> None:
        """Make a change that needs no analysis: another of the scenes, or a LUT."""
        self.sources = sources
        self._project.add_recent_job(sources)
        if self.scenes and sources.scene not in (None, self._title):
            self._show(self.scenes)
        self._session.notify(Change.PROGRESS)

    def restart(self) -> None:
        """Analyse again. What was finished before is in the cache."""
        self.cancel()
        if self.sources:
            self.running, self.problem, self._analysed_with = True, "", self._relevant_decisions()
            work = partial(_analyse, self._project.folder, self.sources, _take_ids(self.scenes))
            self.child = self._runner.child(work, self._on_report, self._finished, self._failed, self._ready)
            self._ready = None
            self._session.notify(Change.PROGRESS)

    def cancel(self, problem: str = "") -> None:
        if self.child:
            self.child.cancel()
        self._run += 1
        self._stop(problem)

    def _stop(self, problem: str = "") -> None:
        self.running, self.fraction, self.problem = False, None, problem
        self._session.notify(Change.PROGRESS)
        if self._session.dormant():  # the notes name them only now
            self._session.notify(Change.NOTICE)

    def _relevant_decisions(self) -> object:
        return self._session.decisions.names, wordings(self._session.decisions.rewrites)

    def _restart_if_outdated(self) -> None:
        """Analyse again after a rewording or a name, which may settle other faces' names."""
        if self.child and not self.problem and self._analysed_with != self._relevant_decisions():
            self.restart()

    def _on_report(self, message: float | str) -> None:
        if isinstance(message, str):
            self.load()
            return
        if self.fraction is None:
            self._first_report = (time.monotonic(), message)
        self.fraction = max(message, self.fraction or 0)
        self._session.notify(Change.PROGRESS)

    def _finished(self, changed: bool) -> None:
        if changed or not self.scenes or self.scenes[0].provisional:
            self.load(then=self._keep_scene)
        else:
            self._keep_scene()

    def _failed(self, problem: str) -> None:
        """Report the problem, and go back to the last sources that were analysed to the end."""
        self._stop(problem)
        if self._last_complete and self.sources and _key(self._last_complete) != _key(self.sources):
            script, media, options = self._last_complete.script, self._last_complete.media, self._last_complete.options
            self.set_sources(replace(self.sources, script=script, media=media, options=options))
            self._stop()
            if self.waiting or (self.scenes and self.scenes[0].provisional):
                self.waiting = []
                self.load()
            self._session.show_error(f"{problem} The scene stays as it was.")

    def _keep_scene(self) -> None:
        """End the analysis, and save which scene is on show, so that it stays when more takes come."""
        self._stop()
        if self.sources and self._title and self._title != self.sources.scene:
            self.set_sources(replace(self.sources, scene=self._title))
        self._last_complete = self.sources
        decisions, state = self._session.decisions, self._session.state
        undrafted = state and not decisions.revision(state.scene).drafts
        if decisions.track_names or undrafted:  # analysis may have migrated them
            self._session.settle()

    def _chosen(self, scenes: Sequence[Scene]) -> tuple[Scene, FormatOf]:
        """Choose the scene to show. Once the editor has played or changed one, it stays."""
        assert self.sources
        job = Job.from_sources(self._project, self.sources)
        begun = self._title if self._session.history.done or self._watched else None
        return scene_titled(scenes, self.sources.scene or begun), lambda scene: job.format_for([scene])

    def _show(self, scenes: list[Scene]) -> None:
        scene, format_of = self._chosen(scenes)
        self.scenes, self._title = scenes, scene.title
        self._session.show(scene, format_of)

    def show_waiting(self) -> None:
        """Show the takes that are waiting, unless the editor is busy. Work on the cut goes on while they are cut in."""
        session, scenes = self._session, self.waiting
        if not scenes or self._is_busy():
            return
        scene, format_of = self._chosen(scenes)

        def show(state: SceneState) -> None:
            if scenes is self.waiting and not self._is_busy() and self._chosen(scenes)[0] is scene:
                before = self.scenes, self._title
                self.scenes, self._title, self.waiting = scenes, scene.title, []
                if not session.show_built(scene, format_of, state):
                    (self.scenes, self._title), self.waiting = before, scenes
                    self.show_waiting()

        def fail(problem: str) -> None:
            self.waiting = []
            session.show_error(problem)

        session.save()
        self._runner.submit(partial(SceneState.of, self._project, scene, session.decisions, format_of), show, fail)

    def _is_busy(self) -> bool:
        busy = self.editor_is_busy()
        self._watched |= busy
        return busy

    def load(self, then: Callable[[], object] = lambda: None) -> None:
        sources, run = self.sources, self._run

        def show(scenes: list[Scene]) -> None:
            if scenes and self.sources and self.sources.media == (sources and sources.media):
                scenes = with_line_numbers(scenes, self._session.decisions.rewrites)
                if self._session.state and self.scenes and _brings_takes(scenes, self.scenes):
                    self.waiting = scenes
                    self._session.notify(Change.PROGRESS)
                    self._session.attempt(self.show_waiting)
                else:
                    self.waiting = []
                    self._show(scenes)
            # Jobs run in order, so what follows takes no time from the first cut.
            self._runner.submit(lambda: None, lambda _: run == self._run and then(), self._stop)

        def kept(sources: Sources) -> list[Scene]:
            scenes = unpacked(snapshot(self._project, sources).load())
            return [] if untrusted_servers([scene.takes for scene in scenes], self._project.folder) else scenes

        if sources:
            self._runner.submit(partial(kept, sources), show, self._stop)
