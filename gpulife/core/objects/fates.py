"""A fate says when a pattern settles and into what. This module also puts fates into words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gpulife.core.objects.kinds import Kind

_NAMES_IN_A_CAPTION = 2
_PLURALS = {"loaf": "loaves", "goose": "geese", "unix": "unices", "bakery": "bakeries", "galaxy": "galaxies"}


class Escapee(NamedTuple):
    """Describes one kind of escaping ship, and how many there are, for the public API."""

    apgcode: str
    name: str | None
    number: int


@dataclass(frozen=True)
class Fate:
    """Says when a pattern settles, and into what.

    `settled_at` is the first generation of the final cycle, or the first with only ash and escaping ships,
    and `population` is the population then. `period` is that of the ash, or of the ships if there is no ash.
    `ships` lists those that escape, commonest first. `ash` is empty unless it has been counted.
    """

    settled_at: int
    period: int
    population: int
    ships: tuple[Kind, ...] = field(default=(), repr=False)
    ash: tuple[Kind, ...] = field(default=(), repr=False, compare=False)

    @property
    def escaping(self) -> tuple[Escapee, ...]:
        return tuple(Escapee(ship.apgcode, ship.name, ship.count) for ship in self.ships)

    def __str__(self) -> str:
        if not self.population:
            return self.when + self.escapes
        ending = f"leaves {listed(self.ash)}" if self.ash else cycle_text(self.period)
        return f"{self.when}, {ending}{self.escapes}"

    @property
    def when(self) -> str:
        return f"{'settles' if self.population else 'dies out'} at {self.settled_at:,}"

    @property
    def escapes(self) -> str:
        """Returns the end of a caption, such as "; 2 gliders escape", or nothing if no ship escapes."""
        counts = _by_noun(self.ships)
        if len(counts) > _NAMES_IN_A_CAPTION:
            counts = Counter(spaceship=counts.total())
        ships = " and ".join(f"{count:,} {_plural(noun, count)}" for noun, count in counts.items())
        verb = "escapes" if counts.total() == 1 else "escape"
        return f"; {ships} {verb}" if ships else ""


def cycle_text(period: int) -> str:
    return "still" if period == 1 else f"period {period:,}"


def listed(kinds: Iterable[Kind]) -> str:
    """Lists the kinds in words, such as "4 pulsars, a pond and 12 more". Periods over 2 are rare, so
    objects that have them come first."""
    ranked = sorted(
        kinds, key=lambda kind: (not kind.is_object, -kind.period if kind.period > 2 else 0, -kind.count)
    )
    counts = _by_noun(ranked)
    parts = [
        f"{count:,} {_plural(noun, count)}" if count > 1 else f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"
        for noun, count in counts.items()
    ]
    if len(parts) > _NAMES_IN_A_CAPTION + 1:
        parts[_NAMES_IN_A_CAPTION:] = [f"{sum(list(counts.values())[_NAMES_IN_A_CAPTION:]):,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _by_noun(kinds: Iterable[Kind]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for kind in kinds:
        counts[kind.noun] += kind.count
    return counts


def _plural(name: str, count: int) -> str:
    if count == 1:
        return name
    # In "boat with tail", it is the boat that there are more of.
    cut = min((name.find(word) for word in (" with ", " on ", " of ") if word in name), default=len(name))
    head, rest = name[:cut], name[cut:]
    for singular, plural in _PLURALS.items():
        if head.endswith(singular):
            return f"{head.removesuffix(singular)}{plural}{rest}"
    return name if head.endswith("s") else f"{head}s{rest}"
