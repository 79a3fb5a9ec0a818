"""Results that can be computed again, kept in a folder, one file each."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Generic, TypeVar, get_origin

import msgspec
import numpy as np

from linecut.files import write_bytes
from linecut.stored import from_text

T = TypeVar("T")


def _to_plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Fraction | Path):
        return str(value)
    raise NotImplementedError(type(value))


def _from_plain(kind: type, value: Any) -> Any:
    if (get_origin(kind) or kind) is np.ndarray:
        dtype, shape, data = value
        return np.frombuffer(data, dtype).reshape(shape)
    return from_text(kind, value)


def digest(*values: Any) -> str:
    """A short name that changes whenever any of the values does."""
    packed = msgspec.msgpack.encode(values, enc_hook=_to_plain, order="deterministic")
    return hashlib.sha256(packed).hexdigest()[:24]


@dataclass(frozen=True)
class Entry(Generic[T]):
    """One result: dataclasses, arrays, fractions and paths, stored as data, so that opening it runs no code."""

    path: Path
    kind: type[T]

    def load(self) -> T | None:
        """The result, or None if it is absent or damaged."""
        try:
            data = self.path.read_bytes() if self.path.is_file() else b""  # a pipe or a device may never end
            return msgspec.msgpack.decode(data, type=self.kind, dec_hook=_from_plain)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return None

    def save(self, value: T) -> T:
        write_bytes(self.path, msgspec.msgpack.encode(value, enc_hook=_to_plain))
        return value

    def get(self, compute: Callable[[], T]) -> T:
        value = self.load()
        return self.save(compute()) if value is None else value


@dataclass(frozen=True)
class Cache:
    folder: Path

    def entry(self, kind: type[T], *key: Any) -> Entry[T]:
        """The place of a result. `key` holds all that it depends on, the version of its method included."""
        return Entry(self.folder / kind.__name__.lower() / digest(*key), kind)
