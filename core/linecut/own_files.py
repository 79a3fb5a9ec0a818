"""Tells the outputs that linecut wrote from files that someone has changed since."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from linecut.cache import Cache, Entry
from linecut.errors import LinecutError, WriteError
from linecut.files import replacing


@dataclass(frozen=True)
class Written:
    """Kept under a file's content. Without it the file counts as someone's, so losing the cache loses no work."""


def claim(cache: Cache, path: Path) -> None:
    """Note that linecut wrote this file, so that it may be written over while it stays as it is."""
    _record(cache, path).save(Written())


def write_sparing(cache: Cache, path: Path, write: Callable[[Path], Iterable[str]]) -> tuple[Path, list[str]]:
    """Write `path` or, if someone's file is there, one beside it. Returns the name used, and the notes of `write`."""
    others = (path.with_stem(f"{path.stem} (linecut{f' {number}' * (number > 1)})") for number in count(1))
    name = next(each for each in chain([path], others) if _is_free(cache, each))
    with replacing(name) as scratch:
        try:
            notes = [note.replace(scratch.name, name.name) for note in write(scratch)]
        except LinecutError as error:
            raise type(error)(str(error).replace(scratch.name, name.name)) from error
        claim(cache, scratch)
        if not _is_free(cache, name):
            raise WriteError(f"{name} was changed while its new version was being made.")
    return name, notes


def _is_free(cache: Cache, path: Path) -> bool:
    try:
        return not path.exists() or (path.is_file() and _record(cache, path).load() is not None)
    except OSError as error:
        raise WriteError(f"Cannot write {path}: {error.strerror}.") from error


def _record(cache: Cache, path: Path) -> Entry[Written]:
    with path.open("rb") as file:
        return cache.entry(Written, hashlib.file_digest(file, "sha256").digest())
