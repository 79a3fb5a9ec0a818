"""What the editor has decided, which no style overrules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from linecut.errors import LinecutError
from linecut.scene import Reading, Scene

LONGEST_OVERRIDE = 600.0


@dataclass(frozen=True)
class Choices:
    """The editor's pins, bans, excluded takes, pauses and split edits for one scene."""

    pinned: frozenset[str] = frozenset()  # reading ids; a pin wins over a ban
    banned: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()  # take ids
    pauses: Mapping[str, float] = field(default_factory=dict)  # by line id: seconds of silence before that line
    # By line id: seconds that the picture cut rolls into that line (J), or if negative into the line before (L).
    # Zero is a straight cut.
    splits: Mapping[str, float] = field(default_factory=dict)
    held: frozenset[str] = frozenset()  # pinned readings that no reaction may cut away from

    def __post_init__(self) -> None:
        for what, values, least in (("pause", self.pauses, 0.0), ("split", self.splits, -LONGEST_OVERRIDE)):
            for seconds in values.values():
                if not least <= seconds <= LONGEST_OVERRIDE:
                    raise LinecutError(f"A {what} must be from {least:g} to {LONGEST_OVERRIDE:g} s, not {seconds}.")

    def with_pins(self, scene: Scene, readings: Iterable[Reading]) -> Self:
        """Pin the readings, in place of other pins on their lines, and lift any ban on them."""
        ids = {each.line: each.id for each in readings}
        on_those_lines = (each.id for each in scene.readings if each.line in ids) if self.pinned or self.held else ()
        freed = self._without_pins(set(on_those_lines) - {*ids.values()})
        return replace(freed, pinned=freed.pinned.union(ids.values()), banned=self.banned.difference(ids.values()))

    def without_pins_on(self, scene: Scene, lines: Iterable[int]) -> Self:
        """Take the pins and holds off those lines."""
        freed = set(lines)
        return self._without_pins({each.id for each in scene.readings if each.line in freed})

    def with_bans(self, readings: Iterable[Reading]) -> Self:
        """Ban the readings, and take any pin off them."""
        ids = {each.id for each in readings}
        return replace(self._without_pins(ids), banned=self.banned | ids)

    def with_exclusions(self, scene: Scene, takes: Iterable[str]) -> Self:
        """Exclude those of the scene's takes that have these ids, and take the pins off their readings."""
        ids = {take.id for take in scene.takes}.intersection(takes)
        own = {each.id for each in scene.readings if each.take.id in ids}
        return replace(self._without_pins(own), excluded=self.excluded | ids)

    def _without_pins(self, ids: set[str]) -> Self:
        return replace(self, pinned=self.pinned - ids, held=self.held - ids)


NO_CHOICES = Choices()
