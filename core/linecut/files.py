"""Reading users' text files, and writing files so that a crash leaves the old one whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linecut.errors import LinecutError

MEGABYTE = 1 << 20
_ENCODINGS = (  # those that Windows and macOS editors save
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5"),
)


def read_bytes(path: Path, *, limit_mb: int) -> bytes:
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):  # reading a pipe or a device may never end
            raise LinecutError(f"{path} is not a file.")
        with path.open("rb") as file:
            data = file.read(limit_mb * MEGABYTE + 1)
    except OSError as error:
        raise LinecutError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit_mb * MEGABYTE:
        raise LinecutError(f"{path} is larger than the limit of {limit_mb} MB for this kind of file.")
    return data


def read_text(path: Path, *, limit_mb: int) -> str:
    """The file's text in whatever encoding it was saved, with plain newlines."""
    import chardet

    data = read_bytes(path, limit_mb=limit_mb)
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise LinecutError(f"{path} is not a text file.")
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file with the same extension, which becomes `path` only if the block finishes."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise LinecutError(f"Cannot write {path}: {error.strerror}.") from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
