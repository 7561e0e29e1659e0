"""Skipping quiet tiles changes nothing but the cost."""

import numpy as np
import oracle
import pytest
from boards import board_with, cells_of

from gpulife.core.cells import Cells
from gpulife.core.geometry import Rect
from gpulife.core.jobs import complete
from gpulife.core.rule import Rule
from gpulife.gpu import tiling

GLIDER = oracle.picture(".O./..O/OOO")
OBJECTS = [GLIDER, *map(oracle.picture, ["OOO", "OO/OO", ".O..O/O..../O...O/OOOO.", "OOOOOOOOOO", "O"])]


def somewhere(rng, side):
    """Mostly beside a tile's border or the grid's."""
    return int(rng.choice([rng.integers(side), side - 5, 0, rng.integers(side // 128) * 128 - 2]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("kernel", ["fragment", "compute"])
def test_skipping_is_invisible(gpu, monkeypatch, kernel, edges, seed):
    monkeypatch.setattr(gpu, "slice_tiles", 8)
    rng = np.random.default_rng(seed)
    width, height = [(1025, 897), (1152, 1024), (900, 1030)][seed]
    empty = np.zeros((height, width), dtype=bool)
    skipping, full = (board_with(gpu, empty, edges=edges, kernel=kernel, skipping=on) for on in (True, False))
    for _ in range(70):
        action, x, y = rng.random(), somewhere(rng, width), somewhere(rng, height)
        if action < 0.25:
            shape = np.rot90(OBJECTS[rng.integers(len(OBJECTS))], rng.integers(4))
            mode = str(rng.choice(["add", "add", "toggle", "erase"]))
            for board in (skipping, full):
                complete(board.paint(Cells.from_array(shape, x, y), mode))
        elif action < 0.35:
            for board in (skipping, full):
                complete(board.fill(Rect(x - 300, y - 300, 600, 600), 0))
        elif action < 0.42:
            skipping.rule = full.rule = Rule(str(rng.choice(["B3/S23", "B36/S23"])))
        elif action < 0.55:  # work dropped half way
            job = skipping.census() if action < 0.47 else skipping.advance(int(rng.choice([1, 8, 300])))
            for _ in range(rng.integers(1, 12)):
                next(job, None)
            job.close()
        else:
            complete(skipping.advance(int(rng.choice([1, 1, 2, 3, 8, 8, 16, 130, 264]))))
        complete(full.advance(skipping.generation - full.generation))
        if rng.random() < 0.3:  # reading takes a census, which must not be needed
            assert np.array_equal(cells_of(skipping), cells_of(full))
            assert (skipping.population, skipping.bounds) == (full.population, full.bounds)
    assert np.array_equal(cells_of(skipping), cells_of(full))
    assert skipping.updates < full.updates


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_change_at_the_speed_of_light_is_followed(gpu, edges):
    cells = np.zeros((300, 641), dtype=bool)
    cells[127, 511] = True
    board = board_with(gpu, cells, "B1357/S02468", edges)
    complete(board.advance(400))
    assert np.array_equal(cells_of(board), oracle.step(cells, 400, "B1357/S02468", edges))


def test_an_edit_that_makes_the_textures_equal_still_wakes_its_tile(gpu):
    cells = oracle.centred(oracle.picture("O"), 600, 600)
    board = board_with(gpu, cells)
    for _ in range(2):
        complete(board.advance(1))
        assert board.population == 0
        complete(board.paint(Cells.from_array(cells)))
        assert board.population == 1


def test_an_edit_in_the_middle_of_a_pass_is_stepped_whole(gpu, monkeypatch):
    monkeypatch.setattr(gpu, "slice_tiles", 2)
    cells = np.random.default_rng(0).random((400, 400)) < 0.4
    board = board_with(gpu, cells)
    job = board.advance(8)
    next(job), next(job)
    assert board.generation == 0
    assert np.array_equal(cells_of(board), cells)
    complete(board.fill(Rect(0, 0, 50, 400), 0))
    cells[:, :50] = False
    complete(job)
    assert np.array_equal(cells_of(board), oracle.step(cells, 8))


def test_cost_follows_what_is_alive(gpu):
    board = board_with(gpu, oracle.centred(GLIDER, 4096, 4096))
    complete(board.advance(1024))
    assert board.updates <= 1024 * 25 * 128 * 128


def test_a_settled_board_jumps_ahead(gpu):
    cells = oracle.centred(oracle.picture("OOO"), 500, 500)
    board = board_with(gpu, cells)
    complete(board.advance(10**15 + 1))
    assert board.generation == 10**15 + 1
    assert np.array_equal(cells_of(board), oracle.step(cells))


def test_slices_of_a_cover_hold_each_tile_once():
    rng = np.random.default_rng(0)
    for density in (0, 0.1, 0.5, 0.95, 1):
        tiles, drawn = rng.random((23, 31)) < density, np.zeros((23, 31), int)
        for part in tiling.slices(tiling.cover(tiles), 40):
            assert tiling.area(part) <= 40 + 31
            for left, top, right, bottom in part:
                drawn[top:bottom, left:right] += 1
        assert np.array_equal(drawn, tiles)
