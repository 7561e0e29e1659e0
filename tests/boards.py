"""Arrays in and out of a Board."""

import numpy as np

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import Board


def board_with(gpu, cells, rule="B3/S23", edges="dead", **options):
    board = Board(gpu, Grid(cells.shape[1], cells.shape[0], edges), Rule(rule), **options)
    complete(board.paint(Cells.from_array(cells)))
    return board


def as_array(cells, grid):
    """Fails if a cell lies outside the grid, as one in a texture's padding would."""
    array = np.zeros((grid.height, grid.width), dtype=bool)
    assert grid.rect.contains(cells.bounds)
    array[cells.bounds.moved(-grid.corner[0], -grid.corner[1]).slices] = cells.to_array()
    assert array.sum() == cells.population
    return array


def cells_of(board):
    """On an open grid, with as much room around it as they need."""
    return as_array(Cells.from_tiles(board.read()), Grid.of(board.grid.grown_to(board.bounds)))
