"""The engine's marks of where cells change, from which the heat is made."""

import numpy as np
import oracle
import pytest
from boards import board_with, cells_of

from gpulife.core.cells import places
from gpulife.core.system.jobs import complete


def marked(board):
    """For each 2x2 block."""
    changes, (width, height) = complete(board.feed.look_ahead()), board.grid.rect[2:]
    marks, found = board.feed.uniforms()["marks"], np.zeros((height // 2, width // 2), bool)
    words = marks.read((0, 0, *marks.size))
    on_grid = places.corners_from(changes.places, (0, 0)) // 2
    for (left, top, right, bottom), in_pool, (across, down) in zip(
        changes.parts // 2, changes.corners // 2, on_grid, strict=True
    ):
        y, x = np.mgrid[top:bottom, left:right] + in_pool[::-1, None, None]
        bits = words[y // 4, x // 8, 0] >> (x % 8 * 2 + y % 2 * 16 + y % 4 // 2) & 1
        found[down + top : down + bottom, across + left : across + right] = bits
    return found


@pytest.mark.parametrize("stride", [1, 4, 8])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("kernel", ["fragment", "compute"])
def test_the_marks_are_the_blocks_in_which_more_than_ash_lives(gpu, kernel, edges, stride):
    cells = np.zeros((512, 768), bool)
    cells[:60, :90] = np.random.default_rng(0).random((60, 90)) < 0.3
    cells[400:403, 500:503] = cells[403:406, 503:506] = True  # the figure eight, which repeats in one pass
    board = board_with(gpu, cells, edges=edges, kernel=kernel)
    for _ in range(12):
        ahead = [cells]
        for _ in range(8):
            ahead.append(oracle.step(ahead[-1], edges=edges))
        changing = np.any(ahead[:8], axis=0) & ~(ahead[0] & ahead[8]) & ~(ahead[1] & ahead[7])
        assert np.array_equal(marked(board), changing.reshape(256, 2, 384, 2).any(axis=(1, 3)))
        complete(board.advance(8, stride))
        cells = ahead[8]
    assert np.array_equal(cells_of(board), cells)
