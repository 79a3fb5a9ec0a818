"""Tells apart files with one fingerprint, which samples only parts: a take with a word bleeped, or a mended copy.

They share the editor's decisions, but nothing that was heard or seen.
"""

import zlib
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from linecut.cache import Cache
from linecut.errors import StorageError
from linecut.files import MEGABYTE
from linecut.footage import Media
from linecut.media.kinds import pieces

LARGEST_MB = 64  # a larger file would take too long to read each time that it moves


@dataclass(frozen=True)
class FirstEdition:
    checksum: str


def checksum(path: Path) -> str:
    """Of every byte, or of 16 MB spread through a large file."""
    try:
        parts = [path.read_bytes()] if path.stat().st_size <= LARGEST_MB * MEGABYTE else pieces(path, 64, MEGABYTE // 4)
        return f"{reduce(lambda so_far, part: zlib.crc32(part, so_far), parts, 0):08x}"
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error


def with_edition(media: Media, checksum: str, cache: Cache) -> Media:
    entry = cache.entry(FirstEdition, media.fingerprint)
    first = entry.load() or entry.save(FirstEdition(checksum))
    return media if checksum == first.checksum else replace(media, edition=checksum)
