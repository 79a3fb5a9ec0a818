"""Pairs camera originals with their proxies."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from linecut.footage import Media
from linecut.media.discovery import clip_name
from linecut.media.suffixes import MEDIA_SUFFIXES
from linecut.util.cache import digest
from linecut.util.stamps import fingerprint

# Makers' endings: Sony's S03 and Canon's _P.
_PROXY_ENDING = re.compile(r"[ _.\-]*(proxy|prox)$|(?<=\d)s03$|_p$")
_PROXY_FOLDER = re.compile(r"prox(y|ies)([ _\-]?(media|files))?|sub", re.IGNORECASE)


def pair_proxies(
    media: Sequence[Media], raw: Sequence[Path], offered: Collection[Path], only_proxies: Collection[Path]
) -> tuple[list[Media], list[Path], list[str]]:
    """Return the originals with their proxies set, the raw files that have none, and notes.

    `offered` are the files in the user's proxy folders. A proxy without an original is a clip in its own right, unless
    it is in `only_proxies`.
    """
    by_name = defaultdict(list)
    for each in media:
        if each.picture:
            by_name[_shared_name(each.path)].append(each)
    result = {each.path: each for each in media if each.path not in only_proxies}
    lacking, notes = [], []

    for path in raw:
        if proxy := _nearest(path, by_name[_shared_name(path)]):
            result.pop(proxy.path, None)
            content = digest(fingerprint(path), proxy.fingerprint)
            result[path] = replace(proxy, path=path, fingerprint=content, proxy=proxy.path, raw=True)
        else:
            lacking.append(path)

    for namesakes in by_name.values():
        proxies = [each for each in namesakes if each.path in offered or _looks_like_proxy(each.path)]
        for original in namesakes:
            if original in proxies or original.path not in result:
                continue
            if proxy := _nearest(original.path, [each for each in proxies if _is_copy(each, original)]):
                result.pop(proxy.path, None)
                result[original.path] = original.with_proxy(proxy)
            elif proxies:
                notes.append(f"{proxies[0].path} is not used for {original.path}: its length or timecode differs.")
    return [result[path] for path in sorted(result)], lacking, notes


def proxies_beside(original: Path) -> list[Path]:
    """List the files that are named as its proxies, in its folder or in a proxy folder within or next to that."""

    def inside(folder: Path) -> list[Path]:
        try:
            return sorted(folder.iterdir())
        except OSError:
            return []

    own = inside(original.parent)
    folders = [each for each in (*own, *inside(original.parent.parent)) if _PROXY_FOLDER.fullmatch(each.name)]
    files = [*own, *(file for folder in folders for file in inside(folder))]
    namesakes = (each for each in files if each != original and _shared_name(each) == _shared_name(original))
    return [each for each in namesakes if each.suffix.lower() in MEDIA_SUFFIXES and _looks_like_proxy(each)]


def _shared_name(path: Path) -> str:
    name = unicodedata.normalize("NFC", clip_name(path)).casefold()
    # A RED clip's proxy may keep the number of its first part.
    return re.sub(r"(?<=_\d{4}\w\w)_001$", "", _PROXY_ENDING.sub("", name))


def _looks_like_proxy(path: Path) -> bool:
    in_folder = any(_PROXY_FOLDER.fullmatch(name) for name in path.parts[-3:-1])
    return in_folder or bool(_PROXY_ENDING.search(path.stem.casefold()))


def _is_copy(proxy: Media, original: Media) -> bool:
    same_start = not (proxy.origin and original.origin) or abs(proxy.origin - original.origin) < 0.1
    return same_start and abs(proxy.duration - original.duration) < 0.1


def _nearest(original: Path, candidates: Sequence[Media]) -> Media | None:
    """Choose the candidate that shares most folders with the original, since cards reuse clip names."""

    def closeness(each: Media) -> tuple[int, int]:
        return len(set(original.parents) & set(each.path.parents)), len(set(original.parts) & set(each.path.parts))

    return max(candidates, key=closeness, default=None)
