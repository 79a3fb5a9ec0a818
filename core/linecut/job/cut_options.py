"""What shapes a cut, besides its style and its choices."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from linecut.errors import LinecutError


@dataclass(frozen=True)
class CutOptions:
    """The timeline's format, and which cut to make."""

    changed: Path | None = None  # the editor's timeline, whose changes are kept
    lines: range | None = None  # the lines of that timeline to cut again, counted from 0
    rate: Fraction | None = None
    size: tuple[int, int] | None = None
    drop_frame: bool | None = None
    alternates: int = 0
    variation: int = 1

    def check(self) -> None:
        """Refuse options that contradict each other."""
        if self.lines and not self.changed:
            raise LinecutError("--lines needs --from, to name the timeline that the other lines are kept from.")
        if self.changed and (self.variation > 1 or self.drop_frame is not None):
            raise LinecutError(
                "--from keeps that timeline's cut and timecode, so leave out --variation and --drop-frame."
            )
