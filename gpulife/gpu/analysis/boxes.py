"""Many separate small grids on one board, numbered in reading order."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import TILE, Grid, Rect
from gpulife.core.cells.places import Places, columns_and_rows
from gpulife.gpu.engine import Board


class Boxes(NamedTuple):
    first: Rect
    columns: int = 1
    rows: int = 1

    @classmethod
    def of(cls, board: Board) -> Boxes:
        """An ordinary board is one box."""
        if board.box is None:
            return cls(board.grid.extent)
        _, _, across, down = board.box.aligned(TILE)
        return cls(board.box, -(-board.grid.width // across), -(-board.grid.height // down))

    @property
    def total(self) -> int:
        return self.columns * self.rows

    @property
    def grid(self) -> Grid:
        """Of a board that holds them."""
        return Grid.of(self.first.around(self.rect(self.total - 1)))

    def rect(self, box: int) -> Rect:
        (row, column), (_, _, across, down) = divmod(box, self.columns), self.first.aligned(TILE)
        return self.first.moved(column * across, row * down)

    def numbers(self, tiles: Places) -> NDArray[np.int64]:
        """The box of each tile."""
        if self.total == 1:
            return np.zeros(len(tiles), np.int64)
        (columns, rows), (_, _, across, down) = columns_and_rows(tiles), self.first.in_blocks(TILE)
        return rows // down * self.columns + columns // across
