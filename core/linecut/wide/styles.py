"""The weights of directing. The baselines are styles too."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

from linecut.errors import LinecutError
from linecut.guards.safe_toml import read_style_table

_RANGES = {"shortest": (0.25, 30), "longest": (1, 120), "opening": (0, 600), "holds": (0, 1)}


def weight_range(name: str) -> tuple[float, float]:
    return _RANGES.get(name, (0, 1000))


@dataclass(frozen=True)
class DirectingStyle:
    # Potentials: what earns a shot its time.
    dialogue: float = 2.5
    speaker: float = 0.7
    saliency: float = 0.6
    wide: float = 0.1
    chance: float = 0.0
    # Penalties.
    overlap: float = 1.0  # 0 allows jump cuts
    misframing: float = 1.0
    haste: float = 100.0  # for leaving a shot at once; it halves at `shortest`
    staleness: float = 1.0  # for each frame that a shot is held past `longest`
    transition: float = 20.0
    # Seconds.
    shortest: float = 1.2
    longest: float = 7.0
    opening: float = 2.0  # of the wide
    holds: float = 1.0  # 0 does not hold the wide through blackouts, applause, dance and doubt

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least, most = weight_range(name)
            if not isinstance(value, int | float) or not least <= value <= most:
                raise LinecutError(f"The weight {name} is a number from {least:g} to {most:g}, not {value!r}.")

    def with_weights(self, weights: Mapping[str, float]) -> Self:
        names, weights = [each.name for each in fields(self)], {key.lower(): value for key, value in weights.items()}
        if unknown := [name for name in weights if name not in names]:
            raise LinecutError(f"There is no weight called {unknown[0]!r}: choose from {', '.join(names)}.")
        return replace(self, **weights)


_BARE = DirectingStyle(dialogue=0, speaker=0, saliency=0, overlap=0, haste=0, staleness=0, opening=0, holds=0)
STYLES = {
    "default": DirectingStyle(),
    "calm": DirectingStyle(wide=0.4, transition=45, shortest=2.5, longest=12, opening=4),
    "lively": DirectingStyle(saliency=1.5, transition=10, haste=50, shortest=1, longest=4),
    "wide": replace(_BARE, wide=1),
    "random": replace(_BARE, wide=0, chance=1, transition=5),
    "speaker": replace(_BARE, speaker=1, transition=10),
}


def load_directing_style(name_or_path: str | Path) -> DirectingStyle:
    """A style that ships with linecut, or a TOML file of weights that differ from the default's."""
    path = Path(name_or_path)
    if isinstance(name_or_path, str) and (name := name_or_path.strip().lower()) in STYLES:
        return STYLES[name]
    if not path.suffix and not path.is_file():
        raise LinecutError(f"There is no directing style called {str(path)!r}: choose from {', '.join(STYLES)}.")
    table = read_style_table(path)
    try:
        return DirectingStyle().with_weights(table)
    except (ValueError, RecursionError) as error:  # from quoting an endless number or table
        raise LinecutError(f"{path} is not a style: {error}.") from error
    except LinecutError as error:
        raise LinecutError(f"{path}: {error}") from error
