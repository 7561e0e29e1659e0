"""Cells and tiles of many states, against plain arrays."""

import numpy as np
import pytest

from gpulife.core.cells import tiles
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.cells.shapes import onto


def soup(height, width, states, seed=1):
    """With a cell in two opposite corners, so that it fills its bounds."""
    random = np.random.default_rng(seed)
    array = random.integers(states, size=(height, width), dtype=np.uint8).repeat(2, axis=1)[:, :width]
    array *= random.random(array.shape, np.float32) < 0.8
    array[0, 0] = array[-1, -1] = states - 1
    return array


@pytest.fixture(params=[(1, 1, 3), (9, 200, 2), (130, 65, 4), (40, 300, 256), (1100, 1600, 5)], ids=str)
def array(request):
    return soup(*request.param)


def test_states_come_back_from_arrays_runs_and_tiles(array):
    cells = Cells.from_states(np.pad(array, 2), 120, 5)
    assert (cells.bounds, cells.population) == (Rect(122, 7, *array.shape[::-1]), np.count_nonzero(array))
    assert np.array_equal(cells.to_array(), array > 0)
    assert np.array_equal(cells.to_array(states=True), array)
    xs, ys, _, states = cells.state_runs()
    assert np.array_equal(array[ys - 7, xs - 122], states)
    assert Cells.from_runs(*cells.state_runs()) == Cells.from_tiles(cells.tiles()) == cells


def test_turning_and_clipping_keep_states(array):
    height, width = array.shape
    cells = Cells.from_states(array, 3, -8)
    assert cells.flipped_x() == Cells.from_states(array[:, ::-1], -3 - width, -8)
    assert cells.flipped_y() == Cells.from_states(array[::-1], 3, 8 - height)
    assert cells.transposed() == Cells.from_states(array.T, -8, 3)
    assert cells.clipped(Rect(5, -7, 30, 6)) == Cells.from_states(array[1:7, 2:32], 5, -7)


def test_cells_in_other_states_differ():
    assert len({Cells.from_states(np.uint8([[1, state]])) for state in (1, 2, 3, 2, 255)}) == 4


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 200, 256])
def test_states_that_a_rule_lacks_are_dropped(count):
    for array in soup(20, 50, 5), soup(20, 50, 256), soup(1, 1, 5):
        assert Cells.from_states(array, 4, -9).within_states(count) == Cells.from_states(
            array * (array < count), 4, -9
        )


@pytest.mark.parametrize("counts", [(2, 3), (4, 4, 4), (256, 7, 2)], ids=str)
def test_the_lowest_state_wins_a_union(counts):
    arrays = np.array([soup(30, 40, count, seed) for seed, count in enumerate(counts)])
    lowest = (arrays - 1).min(axis=0) + 1  # 0 wraps round to the highest
    parts = [Cells.from_states(array, -5, 6) for array in arrays]
    assert Cells.empty().union(*parts) == Cells.from_states(lowest, -5, 6)


def test_states_come_round_a_torus():
    array = soup(12, 20, 9)
    cells = Cells.from_states(array, -3, 5)
    assert onto(cells, Grid(20, 12, "wrap")) == Cells.from_states(np.roll(array, (5, -3), (0, 1)))
    lowest = (array.reshape(2, 6, 2, 10) - 1).min(axis=(0, 2)) + 1
    assert onto(cells, Grid(10, 6, "wrap")) == Cells.from_states(np.roll(lowest, (5, -3), (0, 1)))


def test_batches_keep_their_planes_apart():
    array = soup(300, 300, 6)
    whole = list(Cells.from_states(array).tiles())
    by_tile = [part.select(np.arange(9) == number) for number in range(9) for part in whole]
    assert [part.plane for part in tiles.merged(by_tile)] == [0, 1, 2, 3]
    assert tiles.are_equal(by_tile, whole)
    assert not tiles.are_equal(whole[:2], [whole[0], whole[1]._replace(plane=2)])
    assert (tiles.total_tiles(whole), sum(part.population for part in whole)) == (9, np.count_nonzero(array))
    assert Cells.from_tiles(tiles.within(whole, Rect(128, 0, 256, 128))) == Cells.from_states(
        array[:128, 128:], 128
    )
    assert np.array_equal(tiles.cells_at(whole, np.arange(300), np.arange(300)), array > 0)
    occupied, states = np.zeros((200, 290), bool), np.zeros((200, 290), np.uint8)
    for part in by_tile:
        part.unpack_into(occupied, Rect(10, 100, 290, 200))
        part.add_states_to(states, Rect(10, 100, 290, 200))
    assert np.array_equal(states, array[100:, 10:])
    assert np.array_equal(occupied, states > 0)
