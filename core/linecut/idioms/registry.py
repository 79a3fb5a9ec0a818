"""The `idiom` decorator, and the idioms that it has registered."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from typing import Any, Literal, NewType, TypeVar, get_args

import numpy as np

from linecut.errors import LinecutError

EPSILON = 1e-3
"""The factor for a broken rule: small, but never zero, so that no edit is impossible."""
BROKEN = np.float32(-math.log(EPSILON))  # its cost

Kind = Literal["start", "emission", "transition", "shot", "reaction"]
Character = NewType("Character", str)
"""Marks a parameter that must name one of the scene's characters."""

Value = float | str
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Parameter:
    default: Value | None  # None where it must be given
    text: bool
    character: bool


@dataclass(frozen=True)
class Idiom:
    name: str
    kind: Kind
    description: str
    parameters: Mapping[str, Parameter]
    function: Callable[..., Any]
    needs: str = "what it measures"

    @property
    def built_in(self) -> bool:
        return self.function.__module__.startswith(f"{__package__}.")

    def cost(self, shape: tuple[int, ...], *arguments: Any, **values: Value) -> np.ndarray:
        """Minus the log of the factor, and NaN where the idiom has no opinion. For a rule, where it is `BROKEN`."""
        try:
            with np.errstate(all="ignore"):
                factor = np.asarray(self.function(*arguments, **values))
                if factor.dtype == bool:
                    cost = ~factor
                else:
                    cost = -np.log(np.clip(np.where(factor <= 0, EPSILON, factor), 1e-30, 1e30), dtype=np.float32)
            return np.broadcast_to(cost, shape)
        except Exception as error:  # a user's own idiom can fail in any way
            raise LinecutError(f"The idiom {self.name} failed: {type(error).__name__}: {error}.") from error


_registered: dict[str, Idiom] = {}


def idiom(kind: Kind, name: str | None = None, *, needs: str = Idiom.needs) -> Callable[[Function], Function]:
    """Register a function as an idiom, named after it unless `name` is given.

    It takes `Clips` and returns an array of positive factors, larger for better; True is 1, False is `EPSILON` and NaN
    is no opinion. Keyword-only arguments are its parameters. See docs/idioms.md for what each kind is given.

        @idiom("emission")
        def stay_wide(clip, *, widest=3.0):
            return clip.size <= widest
    """
    if kind not in get_args(Kind):
        raise LinecutError(f'An idiom\'s kind is one of {", ".join(get_args(Kind))}, as in @idiom("emission").')

    def register(function: Function) -> Function:
        called = name or function.__name__.replace("_", "-")
        parameters = {
            each.name: _parameter(each)
            for each in inspect.signature(function).parameters.values()
            if each.kind is each.KEYWORD_ONLY
        }
        description = (inspect.getdoc(function) or "").partition("\n")[0]
        made = Idiom(called.lower(), kind, description, parameters, function, needs)
        if not made.built_in:
            all_idioms()  # first, so that the user's replaces a built-in one of the same name
        _registered[made.name] = made
        return function

    return register


def _parameter(declared: inspect.Parameter) -> Parameter:
    default = None if declared.default is declared.empty else declared.default
    character = declared.annotation in (Character, "Character")
    return Parameter(default, character or declared.annotation in (str, "str") or isinstance(default, str), character)


def all_idioms() -> Mapping[str, Idiom]:
    for module in ("paper", "coverage", "continuity", "performance"):
        import_module(f"{__package__}.{module}")
    return _registered


def find_idiom(name: str) -> Idiom:
    idioms = all_idioms()
    if name not in idioms:
        raise LinecutError(f"There is no idiom called {name!r}; {suggestion(name, idioms)}")
    return idioms[name]


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not known."""
    names = sorted(known)
    if close := get_close_matches(name, names, 1, 0.7):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(names)}." if names else "there are none."
