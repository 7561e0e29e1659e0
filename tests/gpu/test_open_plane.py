"""An open grid against numpy on a plane that is too large for any cell to reach its edge."""

from contextlib import closing

import numpy as np
import oracle
import pytest
from boards import board_with

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import Board, Outgrown, limits

GLIDER = oracle.picture(".O./..O/OOO")


def all_cells(board):
    return Cells.from_tiles(board.read())


@pytest.mark.parametrize("rule", ["B3/S23", "B1/S1", "B2/S"])
def test_an_open_board_is_an_endless_plane_even_at_the_speed_of_light(gpu, rule):
    soup, room = np.random.default_rng(1).random((21, 30)) < 0.4, 310
    with closing(board_with(gpu, soup, rule, "open")) as board:
        for count in (1, 7, 100, 192):
            complete(board.advance(count))
        assert all_cells(board) == Cells.from_array(oracle.step(np.pad(soup, room), 300, rule), -room, -room)


def test_populations_and_reach_follow_a_glider_from_tile_to_tile(gpu):
    with closing(board_with(gpu, GLIDER, edges="open")) as board:
        assert complete(board.populations(4003)).tolist() == [5] * 4004
    with closing(board_with(gpu, GLIDER, edges="open", keeps_reach=True)) as board:
        complete(board.advance(2000))
        assert Cells.from_tiles(board.read_reach()).bounds == (0, 0, 503, 503)


def test_a_tube_grows_along_its_endless_axis_and_wraps_along_the_other(gpu):
    with closing(Board(gpu, Grid(16, 20, "wrap", endless_axis=0), LIFE)) as board:
        complete(board.paint(Cells.from_array(GLIDER)))
        complete(board.advance(4 * 1000))
        assert board.grid.height == 20 and all_cells(board) == Cells.from_array(GLIDER, 1000, 0)


def test_a_pattern_that_fills_the_pool_stops_whole(gpu, monkeypatch):
    monkeypatch.setattr(limits, "UNASKED_BYTES", 40 * limits.TWO_SIDES)
    seed = np.ones((1, 1), bool)
    with closing(board_with(gpu, seed, "B1/S1", "open")) as board:
        with pytest.raises(Outgrown, match=r"at generation \d+ .* --size"):
            complete(board.advance(10_000))
        room = board.generation
        assert 64 < room < 500
        assert all_cells(board) == Cells.from_array(
            oracle.step(np.pad(seed, room), room, "B1/S1"), -room, -room
        )


def test_memory_does_not_follow_the_distance_between_cells(gpu):
    far = 2**30 - 3
    with closing(board_with(gpu, GLIDER, edges="open")) as board:
        before = gpu.surface_bytes
        complete(board.paint(Cells.from_array(GLIDER, far, -far)))
        complete(board.advance(8000))
        assert gpu.surface_bytes < before + 2**18
        assert board.bounds == (2000, 2000 - far, far + 3, far + 3) and board.population == 10
        assert board.read_cells(Rect(far, -far, 4000, 4000)) == Cells.from_array(
            GLIDER, far + 2000, 2000 - far
        )


def test_memory_is_given_back_when_the_cells_go(gpu):
    before = gpu.surface_bytes
    with closing(Board(gpu, Grid(4096, 4096), LIFE)) as board:
        assert gpu.surface_bytes < before + 2**18
        complete(board.fill(board.grid.rect, 0.01))  # so thin a soup dies at once
        assert gpu.surface_bytes > before + 2**22
        complete(board.fill(Rect(0, 128, 4096, 4096), 0))
        complete(board.advance(256))
        assert gpu.surface_bytes < before + 2**20
