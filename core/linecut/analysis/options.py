"""How to analyse."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from linecut.media.options import TakeOptions

Progress = Callable[[float, float], None]
"""Told how much work is done, and how much there is in all. It may raise, to cancel."""

# Where the work is done changes no result, so it is no part of the options, and is never stored with a project.
WORKERS_VARIABLE, CLUSTER_VARIABLE, PATIENCE_VARIABLE = "LINECUT_WORKERS", "LINECUT_CLUSTER", "LINECUT_PATIENCE"
MOST_WORKERS = 256

Model = Literal["tiny", "base", "small"]


@dataclass(frozen=True)
class AnalysisOptions:
    scene: str | None = None  # its number, position or part of its heading; by default, all that have takes
    language: str | None = None  # Whisper's code; by default, that of the script
    model: Model = "base"
    speakers: int | None = None  # how many, when there is no script
    takes: TakeOptions = field(default_factory=TakeOptions)
