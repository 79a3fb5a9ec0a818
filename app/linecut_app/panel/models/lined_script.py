"""The lined script: a row for each line, and a column for each take, grouped by camera setup."""

import colorsys
import copy
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from linecut.cutting.names import angle_name, reading_names
from linecut.editing.cut import Cut, place_for
from linecut.footage import Source, Take
from linecut.render.coverage import Shortfall, shortfall_of
from linecut.scene import SIZE_NAMES, Reading, Scene
from linecut.screenplay import Line

# Okabe and Ito's colours, then Paul Tol's: both sets stay apart under the common kinds of colour blindness.
SETUP_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#3a7fd5", "#d55e00", "#bbbbbb", "#99ddcc")
_SHADES = (0.0, 0.2, -0.14, 0.1, -0.07, 0.28)  # of lightness, for the takes of one setup
INSERT_COLOUR = "#8d8d99"
_WIDEST_SINGLE = 4  # a setup that is wider than this size comes before the rest

Angle = tuple[str, str]  # a take's id, and one of its cameras


@dataclass(frozen=True)
class Column:
    take: Take
    camera: Source | None
    name: str
    setup: str
    group: int  # columns of one setup are neighbours, and share it


@dataclass(frozen=True)
class Row:
    line: Line
    index: int | None  # into the cut's lines; None for a dropped one
    cells: tuple[tuple[Reading, ...], ...]  # one for each column

    shortfall: Shortfall | None


def _shot_name(reading: Reading) -> str:
    if not reading.camera:
        return "Sound only"
    return f"{SIZE_NAMES.get(reading.view.size or 0, 'No face')} {', '.join(sorted(reading.view.visible))}".strip()


class LinedScript:
    def __init__(self, scene: Scene, lines: Sequence[Line], analysed: Scene) -> None:
        """`lines` has the omitted ones too. The takes are ordered as `analysed`, so that no correction moves one."""
        angles = _angles(scene)
        setups = [[angles[each] for each in setup if each in angles] for setup in _setups(angles | _angles(analysed))]

        self.columns: list[Column] = []
        self.colours: dict[str, str] = {}  # by take id
        cells: dict[int, dict[int, list[Reading]]] = defaultdict(lambda: defaultdict(list))
        for group, members in enumerate(filter(None, setups)):
            setup = _usual_shot(members[0]) if members[0][0].view.scanned else ""
            for number, own in enumerate(members):
                take, camera = own[0].take, own[0].camera
                for reading in sorted(own, key=lambda each: each.start):
                    cells[reading.line][len(self.columns)].append(reading)
                self.columns.append(Column(take, camera, angle_name(own[0]), setup, group))
                self.colours.setdefault(take.id, _shade(SETUP_COLOURS[group % len(SETUP_COLOURS)], number))

        self.inserts = [take for take in scene.takes if take.cameras and take.id not in self.colours]
        self.inserts.sort(key=lambda take: _natural(take.name))

        indices = {line.id: index for index, line in enumerate(scene.lines)}
        self.rows: list[Row] = []
        self._places: dict[str, tuple[str, int, Reading]] = {}  # by id: each reading, after its line's id and column
        for line in lines:
            index = indices.get(line.id)
            row = tuple(tuple(cells[-1 if index is None else index].get(at, ())) for at in range(len(self.columns)))
            self._places |= {each.id: (line.id, at, each) for at, cell in enumerate(row) for each in cell}
            judged = index is not None and not scene.provisional
            shortfall = shortfall_of(line, [each for cell in row for each in cell]) if judged else None
            self.rows.append(Row(line, index, row, shortfall))
        self.row_of = {row.line.id: number for number, row in enumerate(self.rows)}
        self._doubtful = [each for each in self.readings() if each.doubts]

    @property
    def doubtful(self) -> list[Reading]:
        """The readings in doubt, of the lines that are in the cut."""
        return [each for each in self._doubtful if self.rows[self.row_of[self._places[each.id][0]]].index is not None]

    def arranged(self, cut: Cut) -> "LinedScript":
        """Return it with the rows in the cut's order, or itself if they are. No column moves."""
        indices = {placed.line.id: index for index, placed in enumerate(cut.edit.lines)}
        lines = cut.all_lines
        known = {line.id for line in lines}
        for row in self.rows:
            if row.line.id not in known:
                lines.insert(place_for(row.line, lines), row.line)
        if [(line, indices.get(line.id)) for line in lines] == [(row.line, row.index) for row in self.rows]:
            return self
        rows, arranged = {row.line.id: row for row in self.rows}, copy.copy(self)
        unread = Row(lines[0], None, ((),) * len(self.columns), None)
        arranged.rows = [replace(rows.get(line.id, unread), line=line, index=indices.get(line.id)) for line in lines]
        arranged.row_of = {line.id: number for number, line in enumerate(lines)}
        return arranged

    def place_of(self, reading: Reading) -> tuple[int, int] | None:
        """Give a reading's row and column."""
        found = self._places.get(reading.id)
        return (self.row_of[found[0]], found[1]) if found else None

    def own(self, reading: Reading | None) -> Reading | None:
        """Give the scene's reading for one in a cut, which may be a part of it, or from before a correction."""
        return self._places[reading.id][2] if reading and reading.id in self._places else reading

    def readings(self, row: int | None = None) -> list[Reading]:
        """List the readings of one row, or of all rows, in the grid's order."""
        rows = self.rows if row is None else [self.rows[row]]
        return [reading for each in rows for cell in each.cells for reading in cell]

    def matching(self, wanted: str) -> list[int]:
        """List the rows with that number, or with that text in their speaker, words or action."""
        wanted = wanted.casefold().replace("’", "'")

        def holds(line: Line) -> bool:
            text = " ".join(f"{line.action} {line.speaker} {line.text}".casefold().replace("’", "'").split())
            return wanted == str(line.number) or wanted in text

        return [number for number, row in enumerate(self.rows) if wanted and holds(row.line)]

    def shot(self, reading: Reading) -> str:
        """Name a reading's shot, such as "CU RAY"."""
        return _shot_name(reading) if reading.view.scanned else "…"

    def name(self, reading: Reading) -> str:
        place = self.place_of(reading)
        return reading_names(self.rows[place[0]].cells[place[1]] if place else [reading])[reading.id]


def _angles(scene: Scene) -> dict[Angle, list[Reading]]:
    angles: dict[Angle, list[Reading]] = defaultdict(list)
    for reading in scene.readings:
        camera = reading.camera
        angles[reading.take.id, f"{camera.media.fingerprint} {camera.punch_in}" if camera else ""].append(reading)
    return dict(angles)


def _setups(angles: dict[Angle, list[Reading]]) -> list[list[Angle]]:
    """Group the angles by setup, in the order of the takes. The wides come first, and sound alone last."""

    def number(angle: Angle) -> tuple[object, ...]:
        first = angles[angle][0]
        slate = first.take.slate_for(first.camera)
        return _natural(slate.take or "") if _slated(first) else [], _natural(angle_name(first)), angle

    def place(setup: list[Angle]) -> tuple[object, ...]:
        first, sizes = angles[setup[0]][0], [each.view.size for each in angles[setup[0]] if each.view.size]
        size = median(sizes) if sizes else max(SIZE_NAMES) + 1
        slate = first.take.slate_for(first.camera)
        slated = _natural(f"{slate.scene or ''}{slate.shot or ''}") if _slated(first) else None
        return not first.camera, min(size, _WIDEST_SINGLE), not slated, slated or [], size, number(setup[0])

    setups: dict[object, list[Angle]] = defaultdict(list)
    for angle in sorted(angles, key=number):
        setups[_setup_key(angles[angle])].append(angle)
    return sorted(setups.values(), key=place)


def _natural(name: str) -> list[str]:
    """Make a key by which take 2 sorts before take 10."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def _slated(reading: Reading) -> bool:
    """Say whether the slate names the reading's setup."""
    slate = reading.take.slate_for(reading.camera)
    return bool(slate.shot or (slate.scene and slate.scene[-1].isalpha()))


def _usual_shot(readings: Sequence[Reading]) -> str:
    return Counter(map(_shot_name, readings[:: max(1, len(readings) // 15)])).most_common(1)[0][0]


def _setup_key(readings: Sequence[Reading]) -> object:
    """Return a key that the takes of one setup share: from the slate or, without one, from the picture."""
    take, camera = readings[0].take, readings[0].camera
    slate = take.slate_for(camera)
    if camera and _slated(readings[0]):
        return slate.scene, slate.shot, take.cameras.index(camera)
    return _usual_shot(readings)


def _shade(colour: str, number: int) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    lightness = min(max(lightness + _SHADES[number % len(_SHADES)], 0.24), 0.9)
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()
