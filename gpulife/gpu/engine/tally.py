"""Unpacks what tally.frag reports about each tile that holds cells: its populations and its hash."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.places import Places

_QUARTER = 0x1FFF  # This masks the population of one quarter of a tile.


class Tally:
    """The counts of a board's tiles. Every array has an entry for each tile, in reading order."""

    def __init__(self, tiles: Places, reports: NDArray[np.uint32]) -> None:
        self.places, self._reports = tiles, reports

    def __len__(self) -> int:
        return len(self.places)

    def within(self, cells: Rect) -> Tally:
        """Returns the tally of the tiles that the rectangle touches."""
        wanted = places.touching(self.places, cells)
        return self if wanted.all() else Tally(self.places[wanted], self._reports[wanted])

    @cached_property
    def population(self) -> int:
        return int(self.populations.sum(dtype=np.int64))

    @cached_property
    def populations(self) -> NDArray[np.int32]:
        upper, lower = self._reports[:, 0], self._reports[:, 1]
        total = (upper & _QUARTER) + (upper >> 13 & _QUARTER) + (lower & _QUARTER) + (lower >> 13 & _QUARTER)
        return np.asarray(total, np.int32)

    @property
    def quarters(self) -> NDArray[np.uint32]:
        """Returns the populations of each tile's 64x64 quarters, with the shape [tile, 2, 2]."""
        halves = self._reports[:, :2]
        return np.stack([halves & _QUARTER, halves >> 13 & _QUARTER], axis=2)

    @cached_property
    def lit_quarters(self) -> NDArray[np.int64]:
        """Returns how many of each tile's quarters hold a cell."""
        return np.asarray(np.einsum("ijk->i", self.quarters > 0, dtype=np.int64))

    @cached_property
    def blocks(self) -> NDArray[np.uint32]:
        """Returns how many of each tile's 16x16 blocks hold a cell."""
        return (self._reports[:, 0] >> 26) + (self._reports[:, 1] >> 26)

    @property
    def hashes(self) -> NDArray[np.uint64]:
        """Returns a hash of each tile's cells and place."""
        return self._reports.view(np.uint64)[:, 1]

    def hash_at(self, place: int) -> int:
        """Returns the hash of the tile at that place, or 0 if it holds no cells."""
        return int(self.hashes[self.places == place].sum())
