"""Tells apart files with one fingerprint, which samples only parts: a take with a word bleeped, or a mended copy.

They share the editor's decisions, but nothing that was heard or seen.
"""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from linecut.cache import Cache
from linecut.errors import StorageError
from linecut.files import MEGABYTE
from linecut.footage import Media

LARGEST_MB = 64  # a larger file would take too long to read each time that it moves


@dataclass(frozen=True)
class FirstEdition:
    checksum: str


def checksum(path: Path) -> str:
    """Of every byte, or empty for a large file."""
    try:
        return f"{zlib.crc32(path.read_bytes()):08x}" if path.stat().st_size <= LARGEST_MB * MEGABYTE else ""
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error


def with_edition(media: Media, checksum: str, cache: Cache) -> Media:
    entry = cache.entry(FirstEdition, media.fingerprint)
    first = entry.load() or entry.save(FirstEdition(checksum))
    return media if checksum == first.checksum else replace(media, edition=checksum)
