"""Tells apart files with one fingerprint, which samples only parts: a take with a word bleeped, or a mended copy.

They share the editor's decisions, but nothing that was heard or seen.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from linecut.cache import Cache
from linecut.files import MEGABYTE, read_bytes
from linecut.footage import Media
from linecut.media.kinds import pieces

_VERSION = 2
LARGEST_MB = 64  # all of a larger picture would take too long to read each time that it moves


@dataclass(frozen=True)
class FirstEdition:
    checksum: str


def checksum(path: Path) -> str:
    """Of every byte or, in a large file, of all its sound and of 16 MB spread through it."""
    return f"{reduce(lambda so_far, part: zlib.crc32(part, so_far), _parts(path), 0):08x}"


def _parts(path: Path) -> Iterator[bytes]:
    from linecut.media.container import open_container, packets, sound_streams

    if path.stat().st_size <= LARGEST_MB * MEGABYTE:
        yield read_bytes(path, limit_mb=LARGEST_MB)
        return
    yield from pieces(path, 64, MEGABYTE // 4)
    with open_container(path, probed=True) as container:
        if streams := sound_streams(container):
            yield from map(bytes, packets(container, streams))


def with_edition(media: Media, checksum: str, cache: Cache) -> Media:
    entry = cache.entry(FirstEdition, _VERSION, media.fingerprint)
    first = entry.load() or entry.save(FirstEdition(checksum))
    return media if checksum == first.checksum else replace(media, edition=checksum)
