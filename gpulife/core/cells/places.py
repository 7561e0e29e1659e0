"""Sets of tiles on the plane, as arrays of places.

A tile's place is one number, row * ROW + column. So sorted places are in reading order, a neighbour is found
by an addition, and numpy's set operations apply.
"""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import NOWHERE, TILE, Rect

Places = NDArray[np.int64]
Positions = NDArray[np.int32]  # [n, 2] as (column, row)
ROW = 1 << 32
NO_PLACES: Places = np.zeros(0, np.int64)
# These are the steps to a tile's eight neighbours and to itself, in reading order.
DOWN, ACROSS = np.divmod(np.arange(9), 3) - np.array([[1], [1]])
AROUND: Places = DOWN * ROW + ACROSS


def places_of(positions: NDArray[np.integer]) -> Places:
    return positions[:, 1].astype(np.int64) * ROW + positions[:, 0]


def columns_and_rows(places: Places) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    rows = (places + ROW // 2) >> 32
    return places - (rows << 32), rows


def positions_of(places: Places) -> Positions:
    return np.stack(columns_and_rows(places), axis=1).astype(np.int32)


def corners_from(places: Places, cell: tuple[int, int]) -> NDArray[np.int64]:
    """Returns an [n, 2] array of each tile's top-left cell, as (x, y) counted from `cell`."""
    columns, rows = columns_and_rows(places)
    corners = np.empty((len(places), 2), np.int64)
    corners[:, 0], corners[:, 1] = columns * TILE - cell[0], rows * TILE - cell[1]
    return corners


def under(cells: Rect) -> Places:
    """Returns every tile that the rectangle touches, in reading order."""
    x, y, columns, rows = cells.in_blocks(TILE)
    return np.add.outer(np.arange(y, y + rows, dtype=np.int64) * ROW, np.arange(x, x + columns)).ravel()


def touching(places: Places, cells: Rect) -> NDArray[np.bool_]:
    """Returns, for each of these tiles, whether the rectangle touches it."""
    columns, rows = columns_and_rows(places)
    tiles = cells.in_blocks(TILE)
    return (tiles.x <= columns) & (columns < tiles.right) & (tiles.y <= rows) & (rows < tiles.bottom)


def bounds_of(places: Places) -> Rect:
    """Returns the smallest rectangle around these tiles, measured in cells."""
    if not len(places):
        return NOWHERE
    columns, rows = columns_and_rows(places)
    first, last = (int(columns.min()), int(rows.min())), (int(columns.max()), int(rows.max()))
    return Rect.spanning(first, last).scaled(TILE)


def distinct(places: Places) -> Places:
    """Returns the places sorted, and each once. On as few as a board has, np.unique is much slower."""
    ordered = np.sort(places, axis=None)
    is_first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return ordered[is_first]


def among(places: Places, ordered: Places) -> NDArray[np.bool_]:
    """Returns, for each place, whether it is in the sorted array `ordered`."""
    if not len(ordered):
        return np.zeros(places.shape, np.bool_)
    return np.equal(ordered.take(ordered.searchsorted(places), mode="clip"), places)


class PlaceIndex:
    """A mapping from places to slots, which is asked about a whole array at a time."""

    def __init__(self) -> None:
        # The places are kept sorted, and slots[i] is the slot of places[i].
        self.places = NO_PLACES
        self.slots = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self.places)

    def find(self, places: Places) -> NDArray[np.int32]:
        """Returns the slot of each place, or 0 where it has none."""
        if not len(self.places):
            return np.zeros(places.shape, np.int32)
        at = self.places.searchsorted(places)
        return np.where(self.places.take(at, mode="clip") == places, self.slots.take(at, mode="clip"), 0)

    def add(self, places: Places, slots: NDArray[np.integer]) -> None:
        """Records the slots of places that are not yet in the index."""
        every = np.concatenate([self.places, places])
        order = every.argsort(kind="stable")  # This kind of sort is quick on parts that are sorted already.
        self.places = every[order]
        self.slots = np.concatenate([self.slots, slots], dtype=np.int32)[order]

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        self.places, self.slots = self.places[wanted], self.slots[wanted]
