"""Notes: sentences for the user, some of which the program must tell apart."""

from enum import Enum, auto
from typing import Self


class Kind(Enum):
    GENERAL = auto()
    UNREADABLE = auto()  # a file or folder cannot be read now, which may pass
    TAKE_GROUPING = auto()  # how files were formed into takes, which does not hold once the takes are joined
    UNMATCHED = auto()  # clips of a timeline that match no take
    LINE = auto()  # about one line of a cut
    CHECK = auto()  # what the check found wrong in one line of a cut
    SCRIPT_CHANGE = auto()  # how the script or the takes now differ from those of a stored cut
    PROVISIONAL = auto()  # a cut was made before analysis had finished


class Note(str):
    """A sentence with its kind. It is a string, so it can be printed or stored as one."""

    kind: Kind
    line: int | None  # an index into the scene's lines

    def __new__(cls, text: str, kind: Kind = Kind.GENERAL, line: int | None = None) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.line = kind, line
        return note


def kind_of(note: str) -> Kind:
    return note.kind if isinstance(note, Note) else Kind.GENERAL


def without(notes: tuple[str, ...], kind: Kind) -> tuple[str, ...]:
    return tuple(note for note in notes if kind_of(note) is not kind)
