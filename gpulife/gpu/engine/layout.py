"""Chooses the shape of a pool, and the slot that each tile prefers.

Tiles may lie in any slots, but passes are faster where neighbours lie side by side. So the plane is wrapped
round the pool, and a tile takes the slot that falls under it unless another has that already.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import TILE, Grid, Point
from gpulife.core.cells.places import Places, columns_and_rows

TEXEL = (16, 8)  # cells in a texel
TILE_TEXELS = (8, 16)
Slots = NDArray[np.int32]
NO_SLOTS: Slots = np.zeros(0, np.int32)


class Layout(NamedTuple):
    """The columns and rows of a pool's slots, which are numbered in reading order. No tile prefers the first
    row, because that holds the reserved slots."""

    columns: int
    rows: int
    origin: Point = (0, 0)  # This tile prefers the first slot of the second row.

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    def preferred(self, places: Places) -> NDArray[np.int64]:
        columns, rows = columns_and_rows(places)
        row = (rows - self.origin[1]) % (self.rows - 1) + 1
        return row * self.columns + (columns - self.origin[0]) % self.columns

    def corners(self, slots: NDArray[np.integer], tile: Point = TILE_TEXELS) -> NDArray[np.int32]:
        """Returns the first texel of each slot, in a texture whose tiles are `tile` texels large."""
        corners, rows = np.empty((len(slots), 2), np.int32), slots // self.columns
        corners[:, 0], corners[:, 1] = (slots - rows * self.columns) * tile[0], rows * tile[1]
        return corners


SMALLEST = Layout(6, 6)


def layout_for(grid: Grid, places: Places, count: int, most: int, max_texture: int) -> Layout:
    """Returns a layout for a pool that must hold `count` tiles, of which `places` are known so far. It leaves
    room to spare, but has no more than `most` slots if that can be helped."""
    widest, tallest = max_texture // TILE_TEXELS[0], max_texture // TILE_TEXELS[1]
    tiles = grid.extent.in_blocks(TILE)
    wanted = min(most, count + count // 2 + 24)
    whole = _layout(tiles.width, tiles.height, tiles[:2])
    whole_fits = whole.capacity <= most and whole.columns <= widest and whole.rows <= tallest
    if whole_fits and 2 * tiles.area <= 3 * wanted:
        return whole

    # The pool takes the shape of the bulk of the tiles, and ignores ships that have flown off. Tiles that are
    # still to come will most likely lie below, since files are in reading order.
    sample = places[:: len(places) // 1000 + 1] if len(places) else np.zeros(1, np.int64)
    (left, right), (top, bottom) = (np.quantile(axis, (0.05, 0.95)) for axis in columns_and_rows(sample))
    width, height = right - left + 1, (bottom - top + 1) * max(1, count) / max(1, len(places))
    columns = round(math.sqrt(wanted * min(16, max(1 / 16, width / height))))
    columns = _no_power_of_two(min(widest - 1, max(min(columns, tiles.width), -(-wanted // (tallest - 2)))))
    rows = max(_no_power_of_two(wanted // columns - 1), _no_power_of_two(-(-(count + 2) // columns)))
    return Layout(columns, rows, (int(left + right - columns) // 2, int(2 * top + height - rows) // 2))


def _layout(columns: int, rows: int, origin: Point) -> Layout:
    return Layout(_no_power_of_two(columns), _no_power_of_two(rows + 1), origin)


def _no_power_of_two(side: int) -> int:
    """Returns a side of at least 3 that is no power of two, because llvmpipe compiles each shader again for a
    texture with such a side."""
    return max(3, side + 1 if side.bit_count() == 1 else side)
