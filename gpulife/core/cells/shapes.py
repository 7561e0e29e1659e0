"""Runs, lines and brush strokes as sets of cells."""

from __future__ import annotations

import math
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect
from gpulife.core.system.errors import GpulifeError

Shape = Literal["run", "spiral", "broken"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

MAX_RUN_LENGTH = 262_144
MAX_BRUSH_SIZE = 64

# The directions go clockwise on the screen, 45 degrees apart.
DIRECTIONS: tuple[Point, ...] = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


def run_shape(shape: Shape, length: int, arms: int = 3, direction: Point = (1, 0)) -> Cells:
    """Returns a run of cells from (0, 0). A spiral's arms or a broken run's crossbar turn along with it."""
    if shape not in SHAPES:
        raise GpulifeError(f"a run's shape is one of {', '.join(SHAPES)}, not {shape!r}")
    if direction not in DIRECTIONS:
        raise GpulifeError(f"a run's direction is a step to a neighbouring cell, not {direction}")
    if not 1 <= length <= MAX_RUN_LENGTH:
        raise GpulifeError(f"a run is 1 to {MAX_RUN_LENGTH:,} cells long, not {length:,}")

    body = np.outer(np.arange(length), direction)
    parts = [body]
    if shape == "spiral":
        if not 0 <= arms <= MAX_RUN_LENGTH:
            raise GpulifeError(f"a spiral's arms are 0 to {MAX_RUN_LENGTH:,} cells long, not {arms:,}")
        arm = np.outer(np.arange(1, arms + 1), _turned(direction, eighths=1))
        parts += [-arm, body[-1] + arm]
    elif shape == "broken":
        parts.append(body[-1] + direction + np.outer((-1, 0, 1), _turned(direction, eighths=2)))
    xs, ys = np.concatenate(parts).T
    return Cells.from_points(xs, ys)


def line(a: Point, b: Point) -> Cells:
    """Returns the thinnest gapless line from one cell to another, both included."""
    return Cells.from_points(*_line_points(a, b))


def brush_stroke(a: Point, b: Point, size: int) -> Cells:
    """Returns the cells that a round brush sweeps from one cell to another.

    It covers the cells within half its size of the path, so brushes of all sizes share a centre.
    """
    if not 1 <= size <= MAX_BRUSH_SIZE:
        raise GpulifeError(f"a brush is 1 to {MAX_BRUSH_SIZE} cells across, not {size}")
    xs, ys = _line_points(a, b)
    row_starts = np.flatnonzero(np.diff(ys, prepend=ys[0] - 1))
    path_left, path_right = np.minimum.reduceat(xs, row_starts), np.maximum.reduceat(xs, row_starts)

    # The brush is convex, so each row of the stroke is one run and only its ends need finding.
    insets, size = _disc_insets(size), size | 1
    height = len(row_starts) + size - 1
    left, right = np.full(height, xs.max() + size), np.full(height, xs.min() - size)
    for row, inset in enumerate(insets):
        swept = slice(row, row + len(row_starts))
        np.minimum(left[swept], path_left + inset, out=left[swept])
        np.maximum(right[swept], path_right + size - inset, out=right[swept])
    return Cells.from_runs(left - size // 2, ys[0] - size // 2 + np.arange(height), right - left)


def onto(cells: Cells, grid: Grid) -> Cells:
    """Returns the cells as they fall on a grid. What passes an edge is cut off, or on a torus wraps round."""
    extent = grid.extent
    if not grid.wraps or extent.contains(cells.bounds):
        return cells.clipped(extent)
    left, top, width, height = extent
    xs, ys, lengths, states = cells.state_runs()
    xs, ys, lengths = (xs - left) % width, (ys - top) % height, np.minimum(lengths, width)
    over = np.maximum(0, xs + lengths - width)
    return Cells.from_runs([xs, 0 * xs], ys, [lengths - over, over], states).moved(left, top)


def pieces_on(rect: Rect, grid: Grid) -> list[Rect]:
    """Returns the parts of a grid that a rectangle covers. On a torus, there may be up to four."""
    return [piece for piece, _ in laps_on(rect, grid)]


def laps_on(rect: Rect, grid: Grid) -> list[tuple[Rect, Point]]:
    """Returns the same pieces as `pieces_on`, each with the move that took it onto the grid."""
    extent = grid.extent
    shifts = [(0, 0)]
    if grid.wraps:
        rect = Rect(rect.x, rect.y, min(rect.width, extent.width), min(rect.height, extent.height))
        # This move brings the top-left cell onto the grid. What then sticks out lies one lap back.
        x = extent.x + (rect.x - extent.x) % extent.width - rect.x
        y = extent.y + (rect.y - extent.y) % extent.height - rect.y
        shifts = [(x - dx, y - dy) for dx in (0, extent.width) for dy in (0, extent.height)]
    return [(piece, shift) for shift in shifts if (piece := rect.moved(*shift).intersection(extent)).area]


def direction_of(dx: int, dy: int) -> Point:
    """Returns the one of the eight DIRECTIONS that is nearest to (dx, dy)."""
    least = math.tan(math.pi / 8) * max(abs(dx), abs(dy))
    x, y = (int(math.copysign(abs(offset) > least, offset)) for offset in (dx, dy))
    return (x, y) if x or y else (1, 0)


def _turned(direction: Point, eighths: int) -> Point:
    return DIRECTIONS[(DIRECTIONS.index(direction) + eighths) % len(DIRECTIONS)]


def _line_points(a: Point, b: Point) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    # A line is always drawn downward, so that ties round alike and erasing back along it removes all of it.
    (x, y), (end_x, end_y) = sorted((a, b), key=lambda point: (point[1], point[0]))
    steps = max(abs(end_x - x), end_y - y, 1)
    along = np.arange(steps + 1, dtype=np.int64)
    return x + (along * (end_x - x) + steps // 2) // steps, y + (along * (end_y - y) + steps // 2) // steps


def _disc_insets(size: int) -> NDArray[np.int64]:
    """Returns, for each row of a disc, how many cells of its bounding square are missing at either end."""
    from_centre = np.arange(size | 1) - size // 2
    outside = np.hypot(from_centre, from_centre[:, None]) > size / 2
    insets: NDArray[np.int64] = outside.sum(axis=1) // 2
    return insets
