"""Finds the takes, readings and characters that a note or an option names."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from linecut.cutting.names import camera_names, goes, reading_names
from linecut.cutting.performances import LONGEST_PAUSE
from linecut.cutting.phrases import bare
from linecut.errors import LinecutError
from linecut.footage import Source, Take
from linecut.scene import Reading, Scene
from linecut.screenplay import Line

_MOST_LISTED = 20


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Reduce a name to its letters and digits, so that "4A take 2", "4a-2" and "4A_T02" are one."""
    name = re.sub(r"(?<![^\W\d_])(?:take|tk|t)[\W_]*(?=\d)", "-", name.casefold())
    parts = re.findall(r"\d+|[^\W\d_]+", name)
    return " ".join(part.lstrip("0") or "0" if part.isdigit() else part for part in parts)


def marker_title(line: Line) -> str:
    """Give the name of a line's markers."""
    return f"{line.number} {line.speaker}: {line.text}"


def bare_words(words: Iterable[str]) -> list[str]:
    """Strip words of their case and punctuation, for comparing."""
    return [bare(word) for word in words]


def cameras_named(takes: Iterable[Take], name: str) -> list[tuple[Take, Source | None]]:
    """Find the cameras that a name stands for: by take, by file, or by "take 2" or a file's ending, if nothing else."""
    wanted, exact, loose = plain(name), [], []
    for take in takes:
        for camera in take.cameras or (None,):
            spelt = [plain(each) for each in camera_names(take, camera)]
            if wanted in spelt:
                exact.append((take, camera))
            elif any(each.endswith(f" {wanted}") or each.startswith(f"{wanted} ") for each in spelt):
                loose.append((take, camera))
    return exact or loose


def camera_named(takes: Sequence[Take], name: str) -> list[tuple[Take, Source | None]]:
    """Do as `cameras_named`, and refuse a name that fits no take, or several."""
    found = cameras_named(takes, name)
    if not found:
        raise LinecutError(f"There is no take '{name}'. The takes are {listed(take.name for take in takes)}.")
    if len({take.id for take, _ in found}) > 1 and len({camera and camera.media.path for _, camera in found}) > 1:
        raise LinecutError(f"'{name}' could be {listed((take.name for take, _ in found), 'or')}: say which.")
    return found


def reading_named(
    scene: Scene, readings: Sequence[Reading], name: str, number: int, playing: Sequence[Reading] = ()
) -> Reading:
    """Find one of a line's readings by its id, or by its take, with #N for which go.

    Of a take's whole readings, it prefers one that is `playing` or runs on from one that is, and then the last.
    """
    if found := next((each for each in readings if each.id == name), None):
        return found
    take_name, _, repeat = name.partition("#")
    cameras = [(take.id, camera) for take, camera in camera_named(scene.takes, take_name)]
    own = [each for each in readings if (each.take.id, each.camera) in cameras]
    if repeat:
        numbers = goes(readings)
        own = [each for each in own if numbers[each.id] == f"#{repeat.strip()}"]
    if not own:
        there = listed(reading_names(readings).values()) or "no take"
        raise LinecutError(f"{name} has no reading of line {number}, which is in {there}.")
    speaker = scene.lines[own[0].line].speaker

    def merit(reading: Reading) -> tuple[object, ...]:
        same_take = (each for each in playing if each.take.id == reading.take.id)
        runs_on = any(max(each.start - reading.end, reading.start - each.end) <= LONGEST_PAUSE for each in same_take)
        return reading.whole, reading.complete, speaker in reading.view.visible, runs_on, reading.start

    return max(own, key=merit)


def character_named(scene: Scene, name: str) -> str | None:
    """Find a character by their name, or by one word of it that no other has."""
    cast, wanted = list(dict.fromkeys((*scene.characters, *scene.cast))), plain(name)
    whole = [each for each in cast if plain(each) == wanted]
    partly = [each for each in scene.characters if wanted in plain(each).split()]
    return whole[0] if whole else partly[0] if len(partly) == 1 else None


def listed(names: Iterable[str], last: str = "and") -> str:
    unique = list(dict.fromkeys(names))
    if len(unique) > _MOST_LISTED:
        unique = [*unique[:_MOST_LISTED], f"{len(unique) - _MOST_LISTED} more"]
    return f" {last} ".join(filter(None, (", ".join(unique[:-1]), *unique[-1:])))
