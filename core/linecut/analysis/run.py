"""An analysis's inputs, and the cache and workers that it runs with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from linecut.footage import Take
from linecut.models import Model
from linecut.options import AnalysisOptions
from linecut.project.records import Rewrite
from linecut.scene import FaceName, Scene
from linecut.screenplay import Script
from linecut.util.cache import Cache
from linecut.util.progress import Progress
from linecut.workers.pool import Workers


@dataclass(frozen=True)
class Inputs:
    """All that the scenes depend on, and so the key under which they are cached."""

    script: Script | None
    takes: Sequence[Take]
    options: AnalysisOptions
    names: Sequence[FaceName]  # that the user gave to faces
    rewrites: Sequence[Rewrite]
    models: tuple[Model, ...] = ()  # the optional ones that are at hand


@dataclass(frozen=True)
class Run:
    """Where the work is done and kept, and who is told of it. None of this changes a result."""

    cache: Cache
    progress: Progress
    workers: Workers = field(default_factory=Workers)
    so_far: Callable[[list[Scene]], None] | None = None  # given the scenes of the finished takes, now and then
