"""Golly's rule field, such as B3/S23:T100,80, which names a rule and perhaps a grid."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Edges, Grid, Rect
from gpulife.core.cells.runs import MAX_SPAN, check_span
from gpulife.core.formats.document import Document
from gpulife.core.formats.overrides import NO_OVERRIDES, Overrides
from gpulife.core.formats.states import MARKED, TWO_STATES, States
from gpulife.core.rules.rule import LIFE, MAX_STATES, Rule, UnknownRule
from gpulife.core.system.errors import GpulifeError

_MARKED_RULE = re.compile(r"(.+?)(?:(?<=\w)-)?(history|super)", re.IGNORECASE | re.ASCII)
_SIDE = r"([0-9]{0,18})(\*?)([-+][0-9]{1,18})?"  # A length may have a twist and a shift after it.
_BOUNDS = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?")
_TABLE_NAME = re.compile(r"(?![BS]\d)[A-Z][\w+-]{2,60}", re.IGNORECASE)
_EDGES: dict[str, Edges] = {"P": "dead", "T": "wrap"}
_OTHER_TOPOLOGIES = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}
_LEAST_HALF = 512  # An endless axis starts with at least so many cells on each side of the centre.


@dataclass(frozen=True)
class Universe:
    rule: Rule = LIFE
    states: States = TWO_STATES
    size: tuple[int, int] = (0, 0)  # A side of 0 is endless.
    edges: Edges = "dead"
    overrides: Overrides = NO_OVERRIDES

    @classmethod
    def parse(cls, field: str, overrides: Overrides) -> Universe:
        name, _, suffix = (part.strip() for part in field[:1000].partition(":"))
        rule, states = _rule(name, overrides)
        if not suffix:
            return cls(rule, states, overrides=overrides)
        return cls(rule, states, *_bounds(suffix, overrides), overrides)

    @property
    def bounded(self) -> bool:
        return any(self.size)

    def document(self, cells: Cells, positioned: bool, states_used: Collection[int] = ()) -> Document:
        """Returns a document of these cells with this rule and grid. If `positioned`, the cells' coordinates
        are Golly's, and are kept as the position."""
        box = cells.bounds
        position = (box.x, box.y) if positioned and cells else None
        if self.states.has_boundary(states_used):
            self.overrides.allow_without("boundary cells (state 6)")
        warnings = self.states.warnings(self.rule, states_used)
        grid = self._grid(box if position else box._replace(x=-(box.width // 2), y=-(box.height // 2)))
        document = Document(cells, self.rule, grid, position, warnings=tuple(warnings))
        if document.grid:
            document.placed(document.grid)  # This refuses cells that lie outside their own grid.
        return document

    def _grid(self, box: Rect) -> Grid | None:
        """Returns the grid, or None for the endless plane. Along an endless axis the grid is long enough to
        hold the box, and is open unless the user chose the edges."""
        if not self.bounded:
            return None
        if self.overrides.size:  # The file's own size has already been used to place the cells.
            return Grid(*self.overrides.size, self.edges)
        width = self.size[0] or 2 * max(-box.x, box.right, _LEAST_HALF)
        height = self.size[1] or 2 * max(-box.y, box.bottom, _LEAST_HALF)
        check_span(width // 2, height // 2)
        is_fixed = all(self.size) or self.overrides.edges
        return Grid(width, height, self.edges, None if is_fixed else self.size.index(0))


def _rule(name: str, overrides: Overrides) -> tuple[Rule, States]:
    marked = _MARKED_RULE.fullmatch(name)
    try:
        own = Rule(marked[1] if marked else name) if name else overrides.rule or LIFE
        if marked and own.states > 2:
            raise GpulifeError(
                f"rule {name[:60]!r} has {marked[2]} states, which only a two-state rule can have"
            )
        rule, count = overrides.rule or own, own.states
    except GpulifeError as error:
        if overrides.rule is None:
            raise _refusal(name, error) from None
        rule, count = overrides.rule, MAX_STATES
    return rule, MARKED[marked[2].lower()] if marked else States.under(rule, count)


def _refusal(name: str, error: GpulifeError) -> GpulifeError:
    cause = str(error)
    if isinstance(error, UnknownRule) and _TABLE_NAME.fullmatch(name):
        cause = f"unknown rule {name!r}: it may be a rule table (a .rule file), which gpulife does not run"
    return type(error)(f"{cause}; --rule opens the cells under another")


def _bounds(suffix: str, overrides: Overrides) -> tuple[tuple[int, int], Edges]:
    spelling = "".join(suffix.split()).upper()
    bounds = _BOUNDS.fullmatch(spelling)
    size = overrides.size
    twisted = shifted = False
    if bounds:
        size = width, height = int(bounds[2] or 0), int(bounds[5] or bounds[2] or 0)
        twisted = bool(bounds[3] or bounds[6])
        shifted = any(int(bounds[n] or 0) % (side or MAX_SPAN) for n, side in ((4, width), (7, height)))
    edges = overrides.edges or (None if twisted or shifted else _EDGES.get(spelling[0]))
    if size is None or edges is None:
        kind = _OTHER_TOPOLOGIES.get(spelling[0], "a shifted torus" if shifted else "not understood")
        raise GpulifeError(
            f"the grid {':' + suffix[:40]!r} is {kind}; "
            "gpulife has planes such as :P100,80 and tori such as :T100,80, and --edges opens it as one"
        )
    if max(size) > MAX_SPAN and not overrides.size:
        raise GpulifeError(f"the {size[0]}x{size[1]} grid is too large: the limit is {MAX_SPAN:,} a side")
    return size, edges


def rule_field(document: Document) -> str:
    rule, grid = document.rule or LIFE, document.grid
    if grid is None:
        return str(rule)
    width, height = (0 if axis in grid.open_axes else grid.rect[2 + axis] for axis in (0, 1))
    return f"{rule}:{'T' if grid.wraps else 'P'}{width},{height}"
