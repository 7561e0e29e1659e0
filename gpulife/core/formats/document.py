"""A pattern with everything that its file says about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import plain

SEVERAL_PATTERNS = "there are several patterns here; only the first was read"
DEFAULT_SIZE = (1024, 1024)  # A grid has this size if nobody has chosen one.
_FURTHEST_POSITION = 8192  # A grid is not stretched further than this just to keep a position.


class Description(NamedTuple):
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()


UNDESCRIBED = Description()


@dataclass(frozen=True)
class Document:
    cells: Cells  # They are always moved to the origin.
    rule: Rule | None = None  # It is None if the format has no way to name one.
    grid: Grid | None = None  # It is None for the endless plane.
    position: Point | None = None  # This is the top-left corner of the cells, in Golly's coordinates.
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    open_size: tuple[int, int] | None = None  # This is the size of the open grid that it was saved from.

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", self.cells.at_origin())
        if self.grid and self.grid.edges == "open":
            object.__setattr__(self, "open_size", self.grid.rect[2:])
            object.__setattr__(self, "grid", None)
        elif self.grid:
            object.__setattr__(self, "grid", replace(self.grid, corner=(0, 0)))
        for field in ("name", "author"):
            object.__setattr__(self, field, plain(getattr(self, field)).strip())
        for field in ("comments", "warnings"):
            object.__setattr__(self, field, tuple(map(plain, getattr(self, field))))

    @property
    def description(self) -> Description:
        return Description(self.name, self.author, self.comments)

    def warned(self, *warnings: str) -> Document:
        return replace(self, warnings=(*self.warnings, *warnings))

    def size_with_room(self, at_least: tuple[int, int]) -> tuple[int, int]:
        """Returns the size of a grid that holds the pattern with room around it, for a file that names no
        size."""
        if not self.cells:
            return at_least
        width, height = self.cells.width, self.cells.height
        spans = width, height
        if self.position:
            x, y = self.position
            if max(abs(x + width // 2), abs(y + height // 2)) <= _FURTHEST_POSITION:
                spans = 2 * max(-x, x + width), 2 * max(-y, y + height)
        room = min(2048, max(64, width, height))
        return max(at_least[0], spans[0] + room), max(at_least[1], spans[1] + room)

    def placed(self, grid: Grid) -> Cells:
        """Returns the cells where they lie on that grid. If they do not fit, it raises an error and never
        clips them."""
        if not self.cells:
            return self.cells
        width, height = self.cells.width, self.cells.height
        was_saved_there = grid.is_open and (self.open_size == grid.rect[2:] or self.grid == grid)
        if self.position and was_saved_there:  # The cells may then lie far outside the grid's rectangle.
            box = Rect(*self.position, width, height).moved(*grid.centre)
            if grid.extent.contains(box):
                return self.cells.moved(box.x, box.y)
        x, y = -(width // 2), -(height // 2)
        if self.position and (self.grid or _holds(grid, _size_for(self.position, width, height))):
            x, y = self.position
        needed = _size_for((x, y), width, height)
        if not _holds(grid, needed):
            raise GpulifeError(
                f"the {width}x{height} pattern does not fit a {grid.width}x{grid.height} grid"
                f"{'' if needed == (width, height) else ' at its position'}: "
                f"it needs at least {needed[0]}x{needed[1]}"
            )
        return self.cells.moved(x + grid.centre[0], y + grid.centre[1])


def _size_for(position: Point, width: int, height: int) -> tuple[int, int]:
    """Returns the size of the smallest grid that holds a box at this position."""
    x, y = position
    return max(-2 * x, 2 * (x + width) - 1), max(-2 * y, 2 * (y + height) - 1)


def _holds(grid: Grid, size: tuple[int, int]) -> bool:
    return size[0] <= grid.width and size[1] <= grid.height
