"""Finds the lines, readings, takes, faces and characters that a user names in an option."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from linecut.cutting.names import camera_names, goes, reading_names
from linecut.errors import LinecutError
from linecut.footage import Take
from linecut.scene import Person, Reading, Scene

if TYPE_CHECKING:
    from linecut.cast.face_finder import TakeFace

_MOST_FACES = 20  # in one message


def find_line(scenes: Sequence[Scene], number: str) -> tuple[Scene, int]:
    """Find the scene that holds the line with that number, and its index there."""
    wanted = int(number) if re.fullmatch(r"\d{1,9}", number.strip()) else None
    for scene in scenes:
        if any(line.number == wanted for line in scene.omitted):
            raise LinecutError(f"Line {wanted} is omitted: restore it in the panel first.")
        for index in range(len(scene.lines)):
            if scene.line_number(index) == wanted:
                return scene, index
    total = sum(len(scene.all_lines) for scene in scenes)
    raise LinecutError(f"There is no line '{number}': lines are numbered 1 to {total}.")


def find_readings(scenes: Sequence[Scene], option: str) -> tuple[Scene, list[Reading]]:
    """Find the readings that LINE=TAKE or LINE=TAKE#N names. TAKE is a take's name or its camera file's."""
    number, _, name = option.partition("=")
    scene, line = find_line(scenes, number)
    own = [reading for reading in scene.readings if reading.line == line]
    numbers = goes(own)

    def names(reading: Reading) -> set[str]:
        spelt = camera_names(reading.take, reading.camera)
        return {(each + suffix).casefold() for each in spelt for suffix in ("", numbers[reading.id])}

    found = [reading for reading in own if name.strip().casefold() in names(reading)]
    if not found:
        titles = reading_names(own)
        there = ", ".join(titles[reading.id] for reading in own) or "no take"
        raise LinecutError(f"'{option}' names no reading: write LINE=TAKE; line {number} is in {there}.")
    return scene, found


def find_reading(scenes: Sequence[Scene], option: str) -> tuple[Scene, Reading]:
    scene, found = find_readings(scenes, option)
    if len(found) > 1:
        titles = reading_names(scene.readings)
        names = " or ".join(titles[reading.id] for reading in found)
        raise LinecutError(f"'{option}' names {len(found)} readings: say which, as {names}.")
    return scene, found[0]


def find_faces(scenes: Sequence[Scene], typed: str) -> list[tuple[Scene, list["TakeFace"]]]:
    """Find the faces that WHO or WHO@TAKE names, by scene. WHO is a face's id or its character."""
    from linecut.cast.face_finder import camera_files, faces_of

    def is_called(person: Person, name: str) -> bool:
        return name.strip().casefold() in (person.id.casefold(), person.character and person.character.casefold())

    people = [person for scene in scenes for person in scene.people]
    who, at, take = (typed, "", "") if any(is_called(each, typed) for each in people) else typed.partition("@")
    if not any(is_called(each, who) for each in people):
        there = [f"{each.id} ({each.character})" if each.character else each.id for each in people]
        more = f" and {len(there) - _MOST_FACES} more" if len(there) > _MOST_FACES else ""
        known = f"The faces are {', '.join(there[:_MOST_FACES])}{more}." if there else "None was found in the takes."
        raise LinecutError(f"There is no face '{who}'. {known}")
    found, takes = [], []
    for scene in scenes:
        files, wanted = camera_files(scene), []
        for face in (face for person in scene.people if is_called(person, who) for face in faces_of(person)):
            file = files[face.appearance.at.fingerprint]
            takes.append(file.name)
            names = (file.take.name, file.media.path.name, file.media.path.stem)
            if not at or take.strip().casefold() in map(str.casefold, names):
                wanted.append(face)
        if wanted:
            found.append((scene, wanted))
    if not found:
        raise LinecutError(f"The face {who} is not in a take '{take}'. It is in {', '.join(sorted(set(takes)))}.")
    return found


def find_take(scenes: Sequence[Scene], name: str) -> Take:
    takes = [take for scene in scenes for take in scene.takes]
    for take in takes:
        files = [camera.media.path for camera in take.cameras]
        if name.casefold() in map(str.casefold, [take.name, *(f.name for f in files), *(f.stem for f in files)]):
            return take
    raise LinecutError(f"There is no take '{name}'. The takes are {', '.join(take.name for take in takes)}.")


def find_character(scenes: Sequence[Scene], typed: str) -> str:
    cast = {name.casefold(): name for scene in scenes for name in scene.characters}
    if typed.strip().casefold() not in cast:
        raise LinecutError(f"There is no character '{typed}'. The characters are {', '.join(cast.values())}.")
    return cast[typed.strip().casefold()]
