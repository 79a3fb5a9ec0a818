"""The Cast view's rows: each person, with their face in each take."""

from dataclasses import dataclass, replace

from linecut.cast.doubts import cast_doubts, largest_height
from linecut.cast.face_finder import CameraFile, Places, TakeFace, faces_of, seconds_away
from linecut.project.decisions import Decisions
from linecut.project.face_names import lost_names
from linecut.scene import Person, Reading, Scene


@dataclass(frozen=True)
class CastRow:
    character: str | None
    person: Person | None  # None for a character who is never seen
    faces: tuple[TakeFace, ...]  # in the order of the takes
    title: str
    remark: str
    doubtful: bool


class Cast:
    """The rows in order: named characters, those never seen, the unnamed by size, and those called nobody."""

    def __init__(self, scene: Scene, decisions: Decisions) -> None:
        self._places = Places(scene)
        self.characters, self.doubts = scene.characters, cast_doubts(scene)
        self.lost = lost_names(scene, decisions, self._places)
        self._provisional = bool(scene.provisional)
        if self._provisional:  # the takes to come may settle these
            self.doubts, self.lost = replace(self.doubts, unseen=(), unnamed=()), []
        self._take_order = {file: number for number, file in enumerate(self._places.files)}
        self._doubted = {each.person.id for each in self.doubts.unnamed}
        order = {character: number for number, character in enumerate(self.characters)}
        named = sorted(
            (each for each in scene.people if each.character), key=lambda p: order.get(p.character or "", 99)
        )
        others = sorted(
            (each for each in scene.people if not each.character),
            key=lambda person: (person.nobody, person.id not in self._doubted, -largest_height(person)),
        )
        seen = {person.character for person in named}
        unseen = [self._empty_row(character) for character in self.characters if character not in seen]
        self.rows = [*map(self._row, named), *unseen, *map(self._row, others)]

    @property
    def count(self) -> int:
        """How many things the editor should settle."""
        return len(self.doubts) + len(self.lost)

    @property
    def notice(self) -> str:
        """The gravest doubt, in a few words."""
        unseen, unnamed = self.doubts.unseen, self.doubts.unnamed
        if unseen:
            return f"{len(unseen)} speakers not found" if unseen[1:] else f"{unseen[0]} not found"
        if unnamed:
            return f"{len(unnamed)} faces to name" if unnamed[1:] else "1 face to name"
        return "Names to give again" if self.lost else ""

    def file_of(self, face: TakeFace) -> CameraFile:
        return self._places.files[face.appearance.at.fingerprint]

    def reading_with(self, face: TakeFace) -> Reading | None:
        """Find the reading nearest to the face's picture, from those that show it if any do."""

        def distance(reading: Reading) -> tuple[bool, float, float]:
            assert reading.camera
            time = float(reading.camera.file_seconds((reading.start + reading.end) // 2))
            absent = all(each.person != face.person.id for each in reading.view.faces)
            return absent, seconds_away(face.appearance, time), abs(time - face.appearance.at.time)

        return min(self._places.readings_in(face.appearance.at.fingerprint), key=distance, default=None)

    def _row(self, person: Person) -> CastRow:
        faces = sorted(
            faces_of(person), key=lambda face: (self._take_order[face.appearance.at.fingerprint], face.appearance.start)
        )
        takes = len({self.file_of(face).take.id for face in faces})
        title = person.character or ("Nobody" if person.nobody else "No name")
        remark = "1 take" if takes == 1 else f"{takes} takes"
        return CastRow(person.character, person, tuple(faces), title, remark, person.id in self._doubted)

    def _empty_row(self, character: str) -> CastRow:
        doubtful = character in self.doubts.unseen
        remark = "speaks, but was never found on screen" if doubtful else "no face" + " yet" * self._provisional
        return CastRow(character, None, (), character, remark, doubtful)
