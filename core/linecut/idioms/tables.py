"""A scene's many small objects, read into arrays."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from linecut.errors import LinecutError
from linecut.scene import SIZE_NAMES, Reading
from linecut.util.spelling import suggestion

_FACE_FIELDS = ("x", "y", "height", "yaw", "tilt", "roll")
_MOMENTS = ("opening", "closing")
_COMPARISONS = (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)


class Numbers(np.ndarray):
    """A label's array. It refuses to be compared with text, which NumPy would call unequal without a word."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        options = {key: tuple(map(_plain, value)) if key == "out" else _plain(value) for key, value in options.items()}
        if ufunc in _COMPARISONS:
            _refuse_text(*inputs)
        return getattr(ufunc, method)(*map(_plain, inputs), **options)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.isin:
            _refuse_text(*args)
        return super().__array_function__(function, types, args, kwargs)


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Numbers) else value


def _refuse_text(*values: Any) -> None:
    if any(np.asarray(each).dtype.kind == "U" for each in values):
        sizes = ", ".join(f"{size} for {name}" for size, name in SIZE_NAMES.items())
        raise LinecutError(f"Only speaker, take and text are compared with words in quotes. A size is {sizes}.")


class Faces:
    """Every face of every reading, as arrays."""

    def __init__(self, readings: Sequence[Reading], when: str | None) -> None:
        if when and when not in _MOMENTS:
            raise LinecutError(f"A reading has no moment {when!r}; {suggestion(str(when), _MOMENTS)}")
        seen = list(map(attrgetter(f"view.{when}.faces" if when else "view.faces"), readings))
        faces = list(chain.from_iterable(seen))
        self.counts = np.array(list(map(len, seen)))
        self.reading = np.repeat(np.arange(len(seen)), self.counts)
        self._fields = dict(zip(_FACE_FIELDS, table_of(faces, _FACE_FIELDS).T, strict=True))
        self.character = np.array([face.character or "" for face in faces], str)
        self.named = set(self.character.tolist()) - {""}

    def spread(self, field: str, wanted: np.ndarray) -> np.ndarray:
        """Return a field of the wanted faces for each reading, with NaN where it has none."""
        if field not in self._fields:
            raise LinecutError(f"A face has no field {field!r}; {suggestion(str(field), self._fields)}")
        values = np.full(len(self.counts), np.nan, np.float32)
        values[self.reading[wanted]] = self._fields[field][wanted]
        return values


def table_of(things: Sequence[object], fields: Sequence[str]) -> np.ndarray:
    values = np.array(list(chain.from_iterable(map(attrgetter(*fields), things))), float).reshape(-1, len(fields))
    return values.clip(-1e15, 1e15).astype(np.float32)  # a damaged project may hold more than float32 can square


def numbers_for(values: Iterable[Hashable]) -> np.ndarray:
    """Number the values from 0, giving equal values the same number."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
