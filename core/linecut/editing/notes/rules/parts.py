"""Reads the parts that many rules have: takes, characters, lines and lengths of time."""

import re

from linecut.editing.coverage import inserts_of
from linecut.editing.names import camera_named, cameras_named, character_named, listed
from linecut.editing.notes.references import BEAT, NotUnderstoodError, References
from linecut.editing.notes.templates import Parts
from linecut.errors import LinecutError

CUTAWAY = 2.0  # seconds, where a note gives none

_AROUND_A_TAKE = (
    r"^(?:the )?(?:(?:clip|file|insert|shot|reading|version|one|take(?= from| in)) (?:of |from |in )?)?"
    r"|(?:'s)?(?: (?:insert|shot|take|reading|version))?,?$"
)
_LIKE_A_TAKE = re.compile(r"(?:[^ ]+ )?(?:take )\d+|[^ ]+")


def take_in(references: References, typed: str) -> str:
    name = references.text(re.sub(_AROUND_A_TAKE, "", typed))
    takes, (stem, mark, repeat) = references.scene.takes, name.partition("#")
    if not cameras_named(takes, stem) and cameras_named(takes, shorter := stem.removeprefix("take ")):
        stem = shorter
    if not cameras_named(takes, stem) and not _LIKE_A_TAKE.fullmatch(stem):
        raise NotUnderstoodError(typed)
    camera_named(takes, stem)
    return stem + mark + repeat


def character_in(references: References, typed: str) -> str | None:
    name = re.sub(
        r"^(?:the |a )?(?:(?:reaction|shot) (?:of|from) )?|(?:'s)?(?: (?:reaction|face|single|shot|listening))?$",
        "",
        typed,
    )
    return character_named(references.scene, references.text(typed)) or character_named(
        references.scene, references.text(name)
    )


def source_in(references: References, typed: str) -> str:
    if typed in ("the insert", "an insert", "the cutaway") and len(inserts := inserts_of(references.scene)) == 1:
        return inserts[0].name
    if who := character_in(references, typed):
        return who
    if typed.isalpha() and not cameras_named(references.scene.takes, typed):
        raise LinecutError(f"'{typed}' is no character or take. Name {listed(references.scene.characters, 'or')}.")
    return take_in(references, typed)


def character_of(references: References, parts: Parts) -> str | None:
    if "name" in parts and not (who := character_in(references, parts["name"])):
        if " " in parts["name"] or any(map(str.isdigit, parts["name"])):
            raise NotUnderstoodError(parts["name"])
        return references.text(parts["name"])
    return who if "name" in parts else None


def line_of(references: References, parts: Parts) -> int | None:
    return references.line(parts["line"]) if "line" in parts else None


def lines_of(references: References, parts: Parts) -> tuple[int, ...]:
    """Give the lines that a note names: some, from one on, or else all."""
    if "next" in parts:
        return tuple(references.span(references.line(parts["line2"]))[1:])
    if "line" in parts:
        return tuple(references.span(references.line(parts["line"])))
    return references.lines(parts["lines"]) if "lines" in parts else tuple(references.order)


def frames_of(references: References, parts: Parts, usual: float = BEAT) -> int:
    return references.frames(parts.get("time", f"{usual} s"))


def signed_frames_of(references: References, parts: Parts) -> int:
    return frames_of(references, parts) * (-1 if "less" in parts else 1)


ONWARD = r"(?:from|starting (?:at|from|on|with)|as of) {line}(?: on| onwards?| to the end)?"
WHERE = rf"(?:,? {ONWARD}|,? DURING {{lines}}|,? (?P<next>after) {{line2}}| throughout| for the whole scene)?"
