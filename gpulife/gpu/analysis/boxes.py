"""Boxes are many separate small grids on one board. They are numbered in reading order."""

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
        """Returns the boxes of a board. An ordinary board counts as one box."""
        if board.box is None:
            return cls(board.grid.extent)
        _, _, across, down = board.box.aligned(TILE)
        return cls(board.box, -(-board.grid.width // across), -(-board.grid.height // down))

    @property
    def total(self) -> int:
        return self.columns * self.rows

    @property
    def grid(self) -> Grid:
        """Returns the grid of a board that holds all the boxes."""
        return Grid.of(self.first.around(self.rect(self.total - 1)))

    def rect(self, box: int) -> Rect:
        row, column = divmod(box, self.columns)
        _, _, across, down = self.first.aligned(TILE)
        return self.first.moved(column * across, row * down)

    def numbers(self, tiles: Places) -> NDArray[np.int64]:
        """Returns the number of the box in which each tile lies."""
        if self.total == 1:
            return np.zeros(len(tiles), np.int64)
        columns, rows = columns_and_rows(tiles)
        _, _, across, down = self.first.in_blocks(TILE)
        return rows // down * self.columns + columns // across
