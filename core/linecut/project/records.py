"""The kinds of thing that an editor decides, as they are stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from linecut.anchors import Anchor, Finder
from linecut.errors import LinecutError
from linecut.project.revisions import is_revised
from linecut.scene import SIZE_NAMES, Reading, Scene
from linecut.script.ids import line_key


@dataclass(frozen=True)
class Mark:
    """A pin or a ban. It holds while the reading is of that line, or of a revision of it."""

    at: Anchor
    line: str  # its `line_key`

    @classmethod
    def of(cls, scene: Scene, reading: Reading) -> Self:
        return cls(Anchor.of(reading), line_key(scene.lines[reading.line]))

    def find(self, scene: Scene, finder: Finder | None = None) -> Reading | None:
        reading = (finder or Finder(scene.readings)).at(self.at)
        if not reading or (key := line_key(scene.lines[reading.line])) == self.line:
            return reading
        return reading if is_revised(self.line, key) and self.line not in map(line_key, scene.all_lines) else None


def marked(scene: Scene, marks: Iterable[Mark], finder: Finder | None = None) -> list[Reading]:
    """Find the marks' readings, where the scene has them."""
    marks = tuple(marks)
    finder = finder or Finder(scene.readings if marks else ())
    return [reading for mark in marks if (reading := mark.find(scene, finder))]


@dataclass(frozen=True)
class Correction:
    """The editor's correction to a reading. None leaves that label to analysis."""

    at: Anchor
    line: str | None = None  # the id of the line that it really is
    start: float | None = None  # seconds in the anchor's file
    end: float | None = None
    complete: bool | None = None
    dropped: bool | None = None  # it is no reading at all
    size: int | None = None
    visible: tuple[str, ...] | None = None
    labels: Mapping[str, float] = field(default_factory=dict)
    draft: str | None = None  # as for a FaceName, where it names characters

    def __post_init__(self) -> None:
        if self.size is not None and self.size not in SIZE_NAMES:
            raise LinecutError(f"{self.size} is not a shot size.")


@dataclass(frozen=True)
class Circle:
    """The editor's verdict on a take, by one of its files. False takes off the circle that a log gave it."""

    fingerprint: str
    circled: bool


@dataclass(frozen=True)
class Comment:
    """What the editor has written about a reading, whichever line that is of."""

    at: Anchor
    text: str


@dataclass(frozen=True)
class Pace:
    """Seconds set for the cut into a line. `footage` tells this scene from another with the same line."""

    footage: str
    line: str  # its id
    pause: float | None = None
    split: float | None = None


@dataclass(frozen=True)
class Rewrite:
    """The editor's change to a line of the script, whose file is never changed. None leaves that part as it is."""

    footage: tuple[str, ...]  # fingerprints; it holds where any of them is among the takes
    line: str  # its id, which a change of words keeps
    speaker: str | None = None
    text: str | None = None
    omitted: bool | None = None
    after: str | None = None  # the id of the line that it now follows; empty for the top of the scene
    said: Anchor | None = None  # the ad-lib that this new line was made from
    before: str | None = None  # for a new line at the top, the id of the line that was first
