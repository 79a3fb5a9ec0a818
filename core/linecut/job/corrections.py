"""Corrections to readings and faces as a user types them, and their saving."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linecut.anchors import Anchor
from linecut.errors import LinecutError
from linecut.job.dialogue import Job
from linecut.job.lookup import find_character, find_faces, find_line, find_reading
from linecut.project.decisions import Decisions
from linecut.project.face_names import naming, splitting, with_names
from linecut.project.records import Correction
from linecut.scene import SIZE_NAMES, Scene, source_of

_SIZES = {name: size for size, name in SIZE_NAMES.items()}


def save_corrections(
    job: Job, reading: str | None, changes: dict[str, Any], faces: Sequence[str], splits: Sequence[str], *, clear: bool
) -> None:
    """Save `changes` to the reading LINE=TAKE, name the `faces` ID[@TAKE]=NAME, and split off those ID@TAKE.

    `changes` has the fields of a Correction. With `clear`, the scenes' earlier corrections are forgotten first.
    """
    scenes = job.scenes(doubts=False)  # these corrections may settle the doubts
    corrections = [_correction(scenes, reading, changes)] if reading else []
    names = [(scene, splitting(own)) for option in splits for scene, own in find_faces(scenes, option)]
    for who, _, name in (option.rpartition("=") if "=" in option else (option, "", "") for option in faces):
        found, character = find_faces(scenes, who), find_character(scenes, name) if name else None
        names += [(scene, naming(own, character)) for scene, own in found]

    def change(decisions: Decisions) -> Decisions:
        for scene in scenes if clear else ():
            decisions = decisions.without_corrections(scene)
        for scene, own in names:
            decisions = with_names(decisions, scene, own)
        return replace(decisions, corrections=(*decisions.corrections, *corrections)).with_drafts(scenes)

    job.project.change_decisions(change)


def _correction(scenes: Sequence[Scene], name: str, typed: dict[str, Any]) -> Correction:
    scene, reading = find_reading(scenes, name)
    anchor, changes = Anchor.of(reading), dict(typed)
    if (
        not 0
        <= typed.get("start", anchor.start)
        < typed.get("end", anchor.end)
        <= source_of(reading).media.duration + 0.05
    ):
        raise LinecutError(f"A reading must start before it ends, and lie within {source_of(reading).media.path}.")
    if "line" in typed:
        where, line = find_line(scenes, typed["line"])
        if where is not scene:
            raise LinecutError(f"Line {typed['line']} is in another scene than the reading {name}.")
        changes["line"] = scene.lines[line].id
    if "size" in typed:
        changes["size"] = _SIZES[typed["size"]]
    if "visible" in typed:
        changes["visible"] = tuple(
            find_character([scene], each) for each in typed["visible"].split(",") if each.strip()
        )
    if "labels" in typed:
        changes["labels"] = dict(map(_label, typed["labels"]))
    return Correction(anchor, **changes)


def _label(option: str) -> tuple[str, float]:
    name, _, value = option.partition("=")
    try:
        if name and math.isfinite(float(value)):
            return name, float(value)
    except ValueError:
        pass
    raise LinecutError(f"'{option}' is not NAME=NUMBER, such as tears=1.")
