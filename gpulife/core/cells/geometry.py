"""Rectangles of cells and the shape of a grid. x grows rightward and y downward."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from gpulife.core.system.errors import GpulifeError

Edges = Literal["dead", "wrap", "open"]
EDGES: tuple[Edges, ...] = get_args(Edges)
Point = tuple[int, int]


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def spanning(cls, a: Point, b: Point) -> Rect:
        """Returns the smallest rectangle that holds both cells."""
        return cls(min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]) + 1, abs(a[1] - b[1]) + 1)

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The slices that take this rectangle out of an array indexed [y, x]."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    @property
    def sides(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.right, self.bottom

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def contains(self, other: Rect) -> bool:
        """Returns whether every cell of the other rectangle lies in this one."""
        return self.intersection(other).area == other.area

    def moved(self, dx: int, dy: int) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> Rect:
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def scaled(self, factor: int) -> Rect:
        return Rect(*(value * factor for value in self))

    def in_blocks(self, side: int) -> Rect:
        """Returns the square blocks of this side that the rectangle touches, measured in blocks."""
        x, y = self.x // side, self.y // side
        if not self.area:
            return Rect(x, y, 0, 0)
        return Rect(x, y, -(-self.right // side) - x, -(-self.bottom // side) - y)

    def aligned(self, side: int) -> Rect:
        """Returns the rectangle grown outward to whole square blocks of this side, measured in cells."""
        return self.in_blocks(side).scaled(side)

    def around(self, other: Rect) -> Rect:
        """Returns the smallest rectangle that holds the cells of both."""
        if not (self.area and other.area):
            return self if self.area else other
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Rect(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    def intersection(self, other: Rect) -> Rect:
        """Returns the cells that the two rectangles share. If there are none, its area is 0."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Rect(x, y, width, height) if width > 0 and height > 0 else Rect(other.x, other.y, 0, 0)

    def without(self, other: Rect) -> list[Rect]:
        """Returns up to four strips, which hold the cells of this rectangle that the other does not."""
        hole = self.intersection(other)
        hole = hole if hole.area else Rect(self.x, self.y, 0, 0)
        strips = (
            self._replace(height=hole.y - self.y),
            self._replace(y=hole.bottom, height=self.bottom - hole.bottom),
            hole._replace(x=self.x, width=hole.x - self.x),
            hole._replace(x=hole.right, width=self.right - hole.right),
        )
        return [strip for strip in strips if strip.area]


NOWHERE = Rect(0, 0, 0, 0)
PLANE = Rect(-(2**31), -(2**31), 2**32, 2**32)  # It holds every cell whose coordinates fit in 32 bits.
TILE = 128  # A tile has this many cells a side. Stored files depend on that.


@dataclass(frozen=True)
class Grid:
    """A rectangle of the plane, and what happens at its edges. A cell keeps its coordinates on any grid.

    Along an open axis the rectangle stops no cell. There it only says where soups are made, what a picture
    shows, and from where users' coordinates count.
    """

    width: int
    height: int
    edges: Edges = "dead"
    endless_axis: int | None = None  # If 0 or 1, the grid is open along that axis alone, like Golly's :T0,80.
    corner: Point = (0, 0)  # This is the top-left cell.

    def __post_init__(self) -> None:
        if self.width < 1 or self.height < 1:
            raise GpulifeError(f"a grid must be at least 1x1, not {self.width}x{self.height}")
        if self.edges not in EDGES:
            raise GpulifeError(f"edges must be 'dead', 'wrap' or 'open', not {self.edges!r}")

    @classmethod
    def of(cls, rect: Rect, edges: Edges = "dead") -> Grid:
        return cls(rect.width, rect.height, edges, corner=(rect.x, rect.y))

    @property
    def rect(self) -> Rect:
        return Rect(*self.corner, self.width, self.height)

    @property
    def extent(self) -> Rect:
        """The rectangle in which cells can be. Along an open axis, it spans all of the plane."""
        across, down = (PLANE if axis in self.open_axes else self.rect for axis in (0, 1))
        return Rect(across.x, down.y, across.width, down.height)

    @property
    def centre(self) -> Point:
        """The cell that Golly calls (0, 0)."""
        return self.corner[0] + self.width // 2, self.corner[1] + self.height // 2

    @property
    def wraps(self) -> bool:
        return self.edges == "wrap"

    @property
    def open_axes(self) -> tuple[int, ...]:
        """The axes along which the edges stop no cell: 0 is x, and 1 is y."""
        if self.edges == "open":
            return 0, 1
        return () if self.endless_axis is None else (self.endless_axis,)

    @property
    def is_open(self) -> bool:
        return bool(self.open_axes)

    def moved(self, dx: int, dy: int) -> Grid:
        return replace(self, corner=(self.corner[0] + dx, self.corner[1] + dy))

    def centred_on(self, cell: Point) -> Grid:
        return self.moved(cell[0] - self.centre[0], cell[1] - self.centre[1])

    def resized(self, width: int, height: int) -> Grid:
        """Returns a grid of that size with the same centre."""
        return replace(self, width=width, height=height).centred_on(self.centre)

    def grown_to(self, cells: Rect | None) -> Rect:
        """Returns the rectangle that users are told is the grid.

        Along an open axis, it has as many whole tiles added at both ends as it takes to hold those cells.
        """
        rect = self.rect
        both = rect.around(cells or NOWHERE)
        lacking = (
            max(rect.x - both.x, both.right - rect.right),
            max(rect.y - both.y, both.bottom - rect.bottom),
        )
        x, y = (-(-lacking[axis] // TILE) * TILE if axis in self.open_axes else 0 for axis in (0, 1))
        return Rect(rect.x - x, rect.y - y, rect.width + 2 * x, rect.height + 2 * y)
