"""Golly's rule field, such as B3/S23:T100,80, which names a rule and perhaps a grid."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gpulife.core.cells import Cells
from gpulife.core.errors import GpulifeError
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import MAX_SIDE, check_side
from gpulife.core.geometry import Edges, Grid
from gpulife.core.rule import LIFE, Rule

_BOUNDS = re.compile(r"([PT])([0-9]{1,18})(?:,([0-9]{1,18})?)?")
_OTHER_TOPOLOGIES = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}
_ROOM = 1024  # cells left on each side along an axis that the file leaves endless


@dataclass(frozen=True)
class Universe:
    rule: Rule = LIFE
    history: bool = False  # the cells have marker states, of which the odd ones are alive
    size: tuple[int, int] = (0, 0)  # 0 is endless
    edges: Edges = "dead"

    @classmethod
    def parse(cls, field: str) -> Universe:
        name, _, suffix = (part.strip() for part in field[:1000].partition(":"))
        base = re.sub(r"(?i)(?<=.)history$", "", name)
        rule, history = Rule(base) if base else LIFE, base != name
        if not suffix:
            return cls(rule, history)
        spelling = "".join(suffix.split()).upper()
        bounds = _BOUNDS.fullmatch(spelling)
        if not bounds:
            shifted = re.match(r"T.*\d[-+]\d", spelling)
            kind = "a shifted torus" if shifted else _OTHER_TOPOLOGIES.get(spelling[0], "not understood")
            raise GpulifeError(
                f"the grid {':' + suffix[:40]!r} is {kind}; "
                "gpulife has planes such as :P100,80 and tori such as :T100,80"
            )
        width, height = int(bounds[2]), int(bounds[3] or bounds[2])
        if max(width, height) > MAX_SIDE:
            raise GpulifeError(f"the {width}x{height} grid is too large: the limit is {MAX_SIDE:,} a side")
        return cls(rule, history, (width, height), "wrap" if bounds[1] == "T" else "dead")

    @property
    def bounded(self) -> bool:
        return any(self.size)

    def document(self, cells: Cells, positioned: bool) -> Document:
        """These cells, whose coordinates are Golly's if positioned, in this universe."""
        check_side(cells.width, cells.height)
        box = cells.bounds
        position = (box.x, box.y) if positioned and cells else None
        warnings = []
        if self.history:
            warnings.append(f"opened as plain {self.rule}: the History rule's marked cells were dropped")
        grid = None
        if self.bounded:
            x, y = position or (-(box.width // 2), -(box.height // 2))
            width = self.size[0] or 2 * (max(-x, x + box.width) + _ROOM)
            height = self.size[1] or 2 * (max(-y, y + box.height) + _ROOM)
            check_side(width, height)
            grid = Grid(width, height, self.edges)
            if not all(self.size):
                warnings.append(f"the file's grid is endless one way; it was given the size {width}x{height}")
        document = Document(cells, self.rule, grid, position, warnings=tuple(warnings))
        if grid:
            document.placed(grid)  # refuses cells that lie outside their own grid
        return document


def rule_field(rule: Rule, grid: Grid | None) -> str:
    if grid is None:
        return str(rule)
    return f"{rule}:{'T' if grid.edges == 'wrap' else 'P'}{grid.width},{grid.height}"
