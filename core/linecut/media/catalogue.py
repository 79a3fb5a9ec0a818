"""Every usable file under some paths, probed, with its proxy and its slate from the logs."""

import os
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from linecut.cache import Cache
from linecut.errors import FileError, LinecutError, StorageError
from linecut.files import MEGABYTE
from linecut.footage import Media
from linecut.media.editions import checksum, with_edition
from linecut.media.finding import find_files
from linecut.media.hosted import Hosted
from linecut.media.kinds import RawMediaError, stamp_of
from linecut.media.logs import Log, apply_logs, describes_any, read_log
from linecut.media.options import TakeOptions
from linecut.media.proxies import pair_proxies
from linecut.workers.pool import Task, Workers

_VERSION = 5


@dataclass(frozen=True)
class Probed:
    """A refusal is kept too, so that a bad file in a folder does not slow every later run."""

    media: Media | None = None
    problem: str = ""
    raw: bool = False
    checksum: str = ""


@dataclass(frozen=True)
class Catalogue:
    media: tuple[Media, ...]
    problems: tuple[str, ...]  # one for each file or folder that could not be used
    notes: tuple[str, ...]


def catalogue(
    paths: Sequence[Path], cache: Cache | None, options: TakeOptions, workers: Workers | None = None
) -> Catalogue:
    with nullcontext(workers) if workers else Workers() as workers:
        return _catalogue(paths, cache, options, workers)


def start_probing(paths: Sequence[Path], cache: Cache, workers: Workers) -> None:
    """Get on with what `catalogue` will need."""
    for path in find_files(paths).media:
        _probing(path, cache, workers)


def _catalogue(paths: Sequence[Path], cache: Cache | None, options: TakeOptions, workers: Workers) -> Catalogue:
    found, offered = find_files(paths), find_files(options.proxies)
    problems, media, raw = found.notes + offered.notes, [], []
    only_proxies = set(offered.media) - set(found.media)
    hosted = Hosted(options.clips)
    files = sorted({*found.media, *offered.media, *hosted.synced_files(found.media)})
    jobs = {path: _probing(path, cache, workers) for path in dict.fromkeys([*files, *hosted.proxies(found.media)])}
    paired = hosted.through_proxies(set(found.media), lambda path: _outcome(jobs[path], cache).media)
    settled = {path for each in paired.values() for path in (each.path, each.proxy)}
    for path in (each for each in files if each not in settled):
        probed = _outcome(jobs[path], cache)
        if probed.media:
            media.append(probed.media)
        elif probed.raw and path not in only_proxies:
            raw.append(path)
        else:
            problems.append(probed.problem)
    media, lacking, notes = pair_proxies(media, raw, set(offered.media), only_proxies)
    problems += [str(RawMediaError(path)) for path in lacking]
    media += paired.values()

    logs = {path: _log(path, cache) for path in (*options.logs, *found.logs)}
    for path in options.logs:
        if logs[path].problem:
            raise LinecutError(logs[path].problem)
        if not describes_any(logs[path], media):
            notes.append(f"No row of {path} names any of these files or their takes.")
    sidecars = {path.with_suffix("") for path in found.media}  # such as a camera's gyroscope data
    notes += [log.problem for path, log in logs.items() if log.problem and path.with_suffix("") not in sidecars]
    media, log_notes = apply_logs(_once_each(media, hosted), list(logs.values()))
    media = [hosted.attributed(each) for each in media]
    notes += log_notes + [note for each in media for note in each.notes]
    return Catalogue(tuple(media), tuple(problems), tuple(notes))


def nothing_usable(problems: Sequence[str]) -> LinecutError:
    first, *others = problems or ["No video or sound files were given."]
    return LinecutError(f"{first} No other file can be used either." if others else first)


def _once_each(media: list[Media], hosted: Hosted) -> list[Media]:
    """Of copies of a file, the host's, or the one nearest the top with the shortest name: "A001", not "A001 copy"."""
    ranked = sorted(media, key=lambda each: (not each.proxy, len(each.path.parts), len(each.path.name), each.path))
    ranked.sort(key=lambda each: each.path not in hosted)
    return sorted({each.fingerprint: each for each in reversed(ranked)}.values(), key=lambda each: each.path)


def _probing(path: Path, cache: Cache | None, workers: Workers) -> Future[Probed]:
    stamp = workers.stamp(path)
    entry = cache.entry(Probed, _VERSION, bytes(path), stamp) if cache and stamp else None
    if problem := _plain_problem(path):
        job: Future[Probed] = Future()
        job.set_result(Probed(problem=problem))
        return job
    seconds = stamp[0] / (50 * MEGABYTE) if stamp else 0  # at the least; the checksum takes in all of its sound
    return workers.submit(Task(partial(_probe, path, summed=bool(entry)), (path,), seconds, entry))


def _plain_problem(path: Path) -> str | None:
    """One that needs no worker to find, so that a file that is offline does not slow every re-cut."""
    try:
        str(path).encode()
        path.stat()
    except UnicodeEncodeError:
        return f"{str(path)!a} has a name that is not valid Unicode: rename it."
    except OSError as error:
        return f"Cannot read {path}: {error.strerror}."
    return None if os.access(path, os.R_OK) else f"Cannot read {path}: Permission denied."


def _probe(path: Path, *, summed: bool) -> Probed:
    from linecut.media.probe import probe
    from linecut.media.renders import is_render

    try:
        if is_render(path):
            return Probed(problem=f"{path} is a render, not a take.")
        return Probed(probe(path), checksum=checksum(path) if summed else "")
    except StorageError:
        raise
    except LinecutError as error:
        return Probed(problem=str(error), raw=isinstance(error, RawMediaError))


def _outcome(job: Future[Probed], cache: Cache | None) -> Probed:
    try:
        probed = job.result()
    except FileError as error:
        return Probed(problem=str(error))
    if cache and probed.media and probed.checksum:
        return Probed(with_edition(probed.media, probed.checksum, cache))
    return probed


def _log(path: Path, cache: Cache | None) -> Log:
    def read() -> Log:
        try:
            return read_log(path)
        except StorageError:
            raise
        except LinecutError as error:
            return Log((), str(error))

    stamp = stamp_of(path)
    try:
        return cache.entry(Log, _VERSION, bytes(path.absolute()), stamp).get(read) if cache and stamp else read()
    except StorageError as error:
        return Log((), str(error))
