"""The files by which decisions know a take."""

from collections import Counter
from collections.abc import Iterable, Sequence

from linecut.footage import Take


def takes_by_file(takes: Iterable[Take]) -> dict[str, str]:
    """Give the id of the take that each file is in, by fingerprint."""
    return {
        source.media.fingerprint: take.id for take in takes for source in take.cameras or [take.microphones[0].source]
    }


def is_track_of(id: str, fingerprint: str) -> bool:
    """Tell whether a key of `Decisions.track_names` is of that file."""
    return id.rpartition("-")[0] == fingerprint[:8]


def fingerprints(takes: Iterable[Take]) -> set[str]:
    """Give the fingerprints of the takes' files, sound too, so that decisions hold when a camera joins a wild track."""
    return {source.media.fingerprint for take in takes for source in take.sources}


def own_files(takes: Sequence[Take]) -> dict[str, str]:
    """Do as `takes_by_file`, but tell takes that share a camera file apart by their sound files."""
    users = Counter(file for take in takes for file in takes_by_file([take]))
    files = {file: take for file, take in takes_by_file(takes).items() if users[file] == 1}
    return {take.microphones[0].source.media.fingerprint: take.id for take in takes if take.microphones} | files
