"""A kind is one sort of object, whatever its phase and orientation. It has a code, words that describe it,
and the positions at which it was found."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.objects import apgcodes, sparse
from gpulife.core.objects.cycles import Cycle
from gpulife.core.objects.names import NAMES
from gpulife.core.objects.sparse import Keys
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.storage import library
from gpulife.core.system.jobs import Job

_LONGEST_SHOWN = 48  # characters of an apgcode in a caption

Positions = NDArray[np.int32]


@dataclass(frozen=True)
class Kind:
    """Describes one sort of object, and where objects of that sort were found.

    `noun` is its name, or else says what sort of thing it is. `cells` are those that the apgcode spells, and
    are empty for what is not an object. `positions` has a row for each of the `count` objects, with the x and
    y of the top-left of its bounds.
    """

    apgcode: str
    name: str | None
    caption: str = field(repr=False)
    noun: str = field(repr=False)
    cells: Cells = field(compare=False, repr=False)
    period: int = field(default=0, repr=False)
    count: int = 0
    positions: Positions = field(
        default_factory=lambda: np.zeros((0, 2), np.int32), compare=False, repr=False
    )

    @property
    def is_object(self) -> bool:
        """Returns whether this is an object. If not, it counts regions that are burning, held up by the
        edge, or too large to name."""
        return bool(self.cells)

    def found_at(self, corners: Keys) -> Kind:
        positions = np.stack(sparse.coordinates(corners), axis=1).astype(np.int32)
        return replace(self, count=len(corners), positions=positions)

    def as_json(self) -> dict[str, object]:
        return {"apgcode": self.apgcode, "name": self.name, "count": self.count}


# These kinds are not objects. Catagolue, too, gives what it cannot classify a code with zz.
BURNING = Kind("zz_BURNING", "still burning", "still burning", "larger object", Cells.empty())
HELD = Kind("zz_EDGE", "held up by the edge", "held up by the edge", "remnant on the edge", Cells.empty())
TOO_LARGE = Kind("zz_LARGE", "too large to name", "too large to name", "larger object", Cells.empty())


def described(caption: str, apgcode: str | None = None) -> Kind:
    """Returns a kind for something that has a caption but no row in a census, such as a gun. Its apgcode
    may be empty."""
    return Kind(apgcode or "", None, caption, caption, Cells.empty())


def merged(kinds: Iterable[Kind]) -> list[Kind]:
    """Returns one entry for each kind that was found, commonest first."""
    alike = defaultdict(list)
    for kind in kinds:
        if kind.count:
            alike[kind.apgcode, kind.cells.population].append(kind)
    joined = ((group[0], np.concatenate([kind.positions for kind in group])) for group in alike.values())
    whole = (replace(kind, count=len(positions), positions=positions) for kind, positions in joined)
    return sorted(whole, key=lambda kind: (-kind.count, kind.apgcode))


def kind_of(cycle: Cycle, rule: Rule) -> Job[Kind]:
    apgcode, keys = yield from apgcodes.canonical(cycle, rule)
    name = NAMES.get(apgcode) if rule == LIFE else None
    brief = apgcode if len(apgcode) <= _LONGEST_SHOWN else f"{apgcode[: _LONGEST_SHOWN - 3]}..."
    if cycle.shift:
        noun = "spaceship"
        about = _speed(cycle) if name else f"{_speed(cycle)} spaceship"
    else:
        noun = about = f"oscillator of period {cycle.period:,}" if cycle.period > 1 else "still life"
    if not len(keys):
        caption = "no live cells"
    elif name:
        caption = f"{name}, {about}"
    else:
        caption = f"{about}, {brief}"
    return Kind(apgcode, name, caption, name or noun, sparse.cells_of(keys).at_origin(), cycle.period)


def bundled_title(cells: Cells, rule: Rule) -> str | None:
    """Returns the title of the bundled pattern that has just these cells in any orientation, if any has."""
    for entry in library.bundled():
        if entry.document.cells.population == cells.population and entry.document.rule == rule:
            keys = sparse.keys_of(cells)
            images = apgcodes.images(sparse.keys_of(entry.document.cells), rule)
            if any(sparse.same_shape(image, keys) for image in images):
                return entry.title
    return None


def _speed(cycle: Cycle) -> str:
    """Returns a ship's speed and direction in the usual notation, such as "c/4 diagonal"."""
    slower, faster = sorted(map(abs, cycle.displacement))
    common = math.gcd(slower, faster, cycle.period)
    light = "c" if cycle.period == common else f"c/{cycle.period // common}"
    if 0 < slower < faster:
        return f"({faster // common},{slower // common}){light} oblique"
    return f"{faster // common if faster > common else ''}{light} {'diagonal' if slower else 'orthogonal'}"
