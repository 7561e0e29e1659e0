"""Copies of a drawing, mirrored or turned about the grid's centre."""

from itertools import product
from typing import Any, Literal, NamedTuple, get_args

from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect

Symmetry = Literal["none", "left-right", "top-bottom", "both mirrors", "half-turn", "quarter-turn"]
SYMMETRIES: tuple[Symmetry, ...] = get_args(Symmetry)


class Orientation(NamedTuple):
    """A turn or flip about the corner of cell (0, 0). The transposing comes first."""

    transposes: bool = False
    flips_x: bool = False
    flips_y: bool = False

    def __call__(self, cells: Cells) -> Cells:
        cells = cells.transposed() if self.transposes else cells
        cells = cells.flipped_x() if self.flips_x else cells
        return cells.flipped_y() if self.flips_y else cells

    def of_rect(self, rect: Rect) -> Rect:
        x, y, width, height = (rect.y, rect.x, rect.height, rect.width) if self.transposes else rect
        return Rect(-x - width if self.flips_x else x, -y - height if self.flips_y else y, width, height)

    def of_array(self, array: NDArray[Any]) -> NDArray[Any]:
        across, down = -1 if self.flips_x else 1, -1 if self.flips_y else 1
        return (array.T if self.transposes else array)[::down, ::across]

    def shift_about(self, spans: Point) -> Point:
        """Returns the move that, made after this turn or flip, keeps a centre in its place.

        `spans` is twice the position of that centre.
        """
        x, y, _, _ = self.of_rect(Rect(*spans, 0, 0))
        return (spans[0] - x) // 2, (spans[1] - y) // 2


ORIENTATIONS = tuple(Orientation(*flags) for flags in product((False, True), repeat=3))
UPRIGHT, FLIP_Y, FLIP_X, HALF_TURN, _, ANTICLOCKWISE, CLOCKWISE, _ = ORIENTATIONS
GROUPS: dict[Symmetry, tuple[Orientation, ...]] = {
    "none": (UPRIGHT,),
    "left-right": (UPRIGHT, FLIP_X),
    "top-bottom": (UPRIGHT, FLIP_Y),
    "both mirrors": (UPRIGHT, FLIP_X, FLIP_Y, HALF_TURN),
    "half-turn": (UPRIGHT, HALF_TURN),
    "quarter-turn": (UPRIGHT, CLOCKWISE, HALF_TURN, ANTICLOCKWISE),
}


def spans(symmetry: Symmetry, grid: Grid) -> Point:
    """Returns twice the position of the centre of symmetry, which makes it a pair of whole numbers.

    A quarter-turn maps cells to cells only about a cell's middle or corner. So if one side of the grid is odd
    and the other is even, it turns about the middle of the centre cell.
    """
    across, down = 2 * grid.corner[0] + grid.width, 2 * grid.corner[1] + grid.height
    return (across | 1, down | 1) if symmetry == "quarter-turn" and (across + down) % 2 else (across, down)


def images(cells: Cells, symmetry: Symmetry, grid: Grid) -> list[Cells]:
    """Returns each copy of the cells under the symmetry. The cells themselves come first."""
    return [turn(cells).moved(*turn.shift_about(spans(symmetry, grid))) for turn in GROUPS[symmetry]]


def rect_images(rect: Rect, symmetry: Symmetry, grid: Grid) -> list[Rect]:
    return [turn.of_rect(rect).moved(*turn.shift_about(spans(symmetry, grid))) for turn in GROUPS[symmetry]]


def fundamental_domain(symmetry: Symmetry, grid: Grid) -> list[Rect]:
    """Returns rectangles whose images cover the grid, and overlap only where a cell is its own image.

    The grid's corner must be (0, 0).
    """
    width, height = spans(symmetry, grid)
    left, top = (width + 1) // 2, (height + 1) // 2  # These halves include the middle column and row.
    match symmetry:
        case "half-turn":
            parts = [Rect(0, 0, width, height // 2), Rect(0, height // 2, left, height % 2)]
        case "quarter-turn":
            # Take a quarter of the square in the middle, its centre cell, and one side beyond that square.
            side = min(width, height)
            x, y = (width - side) // 2, (height - side) // 2
            centre = Rect(width // 2, height // 2, side % 2, 1)
            parts = [Rect(x, y, left - x, side // 2), centre, Rect(0, 0, x, height), Rect(0, 0, width, y)]
        case _:
            group = GROUPS[symmetry]
            parts = [Rect(0, 0, left if FLIP_X in group else width, top if FLIP_Y in group else height)]
    return [part for part in parts if part.area]
