"""What the host knows of each tile that holds cells. tally.frag reports it."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.places import Places

_QUARTER = 0x1FFF  # the bits of a quarter's population


class Tally:
    """Every array has an entry for each tile, in reading order."""

    def __init__(self, tiles: Places, reports: NDArray[np.uint32]) -> None:
        self.places, self._reports = tiles, reports

    def __len__(self) -> int:
        return len(self.places)

    def within(self, cells: Rect) -> Tally:
        """Of the tiles that the rectangle touches."""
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
        """[tile, 2, 2]: the populations of its 64x64 quarters."""
        halves = self._reports[:, :2]
        return np.stack([halves & _QUARTER, halves >> 13 & _QUARTER], axis=2)

    @cached_property
    def lit_quarters(self) -> NDArray[np.int64]:
        """How many of those hold a cell."""
        return np.asarray(np.einsum("ijk->i", self.quarters > 0, dtype=np.int64))

    @cached_property
    def blocks(self) -> NDArray[np.uint32]:
        """How many of its 16x16 blocks hold a cell."""
        return (self._reports[:, 0] >> 26) + (self._reports[:, 1] >> 26)

    @property
    def hashes(self) -> NDArray[np.uint64]:
        """Of its cells and its place."""
        return self._reports.view(np.uint64)[:, 1]

    def hash_at(self, place: int) -> int:
        """It is 0 for a tile with no cells."""
        return int(self.hashes[self.places == place].sum())
