"""The film's scenes, with their states and lengths."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from linecut.assistant.film import FilmScene
from linecut.job import Job
from linecut.job.assistant import Assistant
from linecut.project.corrections import decided
from linecut.project.provisional import mark_for, marked_name
from linecut_app.panel.models.observable import Change
from linecut_app.panel.models.orders import Order, Product, fill_order

if TYPE_CHECKING:
    from linecut_app.panel.models.panel_model import PanelModel


class FilmModel:
    """Lists the scenes on the panel's thread, one at a time, so that the scene on show never waits for all of them."""

    def __init__(self, panel_model: "PanelModel") -> None:
        self._panel_model, self._session = panel_model, panel_model.session
        self.scenes: list[FilmScene] = []
        self._listed: object = None  # the analysis that they are of
        self._decisions = self._session.decisions
        self._run = 0
        self._stale: set[int | None] = set()  # the places of those that may have changed since they were listed
        self._session.subscribe(Change.CUT | Change.VERSIONS, lambda: self._stale.add(self.shown))

    @property
    def shown(self) -> int | None:
        """The place of the scene that is on show."""
        return next((place for place, each in enumerate(self.scenes) if each.scene is self._session.analysed), None)

    def update(self, changed: Callable[[], object]) -> None:
        """Bring the list up to date, and call `changed` as it fills."""
        analysed = self._panel_model.analysis.scenes
        self._run += 1
        if not analysed:
            self.scenes = []
            changed()
            return
        assistant, run = Assistant.of(self._job(), analysed), self._run
        submit = partial(self._panel_model.runner.submit, failed=self._session.show_error)

        def cut(each: FilmScene) -> FilmScene:
            assert each.scene
            scene = decided(each.scene, assistant.job.project.decisions())
            return replace(assistant.with_cut(replace(each, scene=scene)), scene=each.scene)

        def go_on(stale: list[int]) -> None:
            changed()
            if stale:
                submit(partial(cut, self.scenes[stale[0]]), partial(take_cut, stale))

        def take_cut(stale: list[int], each: FilmScene) -> None:
            if run == self._run:
                self.scenes[stale[0]] = each
                self._stale.discard(stale[0])
                go_on(stale[1:])

        def take_list(scenes: list[FilmScene]) -> None:
            if run == self._run:
                self.scenes, self._listed = scenes, analysed
                go_on([place for place, each in enumerate(scenes) if each.scene])

        if self._decisions != self._session.decisions:  # a take may be in several scenes
            self._decisions = self._session.decisions
            self._stale.update(range(len(self.scenes)))
        if self._listed is not analysed:
            submit(lambda: assistant.listed, take_list)
        else:
            go_on([n for n, each in enumerate(self.scenes) if each.scene and (n in self._stale or not each.edit)])

    def open(self, place: int) -> None:
        """Show a scene, if it has takes."""
        each = self.scenes[place]
        if each.scene:
            self._panel_model.analysis.set_sources(replace(self._panel_model.new_job.sources, scene=each.scene.title))
        else:
            self._session.show_notice(f"No take holds a line of {each.name}.")

    def place(self, order: Order) -> None:
        """Start on an order. Raises at once if its file may not be written."""
        session, transfers, sources = self._session, self._panel_model.transfers, self._panel_model.new_job.sources
        session.settle()  # the child process reads what is saved
        scenes = self._panel_model.analysis.scenes or [session.analysed or session.scene]
        order.check(job := self._job(), scenes)
        shown = next((place for place, each in enumerate(scenes) if each is session.analysed), 0)
        task = (
            f"Writing {order.outputs.files[0].name}" if order.outputs.files else f"Sending to {str(order.send).title()}"
        )
        transfers.run(task, partial(fill_order, order, job, scenes, shown, sources.request), self._take_in_versions)

    def _take_in_versions(self) -> None:
        """Show the versions that an order has kept."""
        self._stale.update(range(len(self.scenes)))
        self._session.notify(Change.VERSIONS)

    def name_for(self, product: Product, every_scene: bool) -> str:
        """Suggest the name of a product's file."""
        session, script = self._session, self._panel_model.new_job.sources.script
        whole = (script.stem if script else "Film") if every_scene else session.scene.title
        if product is Product.CUT:
            versions = session.working.versions
            kind = versions.name_of(session.start_of()) or versions.next_name
        else:
            kind = "assembly" if product is Product.FILM else product.value.lower()
        return marked_name(f"{whole} {kind}".strip(), mark_for(session.scene))

    def _job(self) -> Job:
        return Job.from_sources(self._session.project, self._panel_model.new_job.sources)
