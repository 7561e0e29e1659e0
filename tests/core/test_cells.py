import itertools

import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.tiles import BATCH, TILE, Tiles
from gpulife.core.system.errors import GpulifeError

SHAPES = [(1, 1, 1), (3, 200, 0.5), (130, 65, 0.99), (257, 129, 0.01), (70, 700, 1), (1100, 9000, 0.5)]


@pytest.fixture(params=SHAPES, ids=str, scope="module")
def array(request):
    height, width, density = request.param
    return oracle.cropped(np.random.default_rng(1).random((height, width), np.float32) < density)


def as_set(cells):
    return {(x + i, y) for x, y, length in zip(*cells.runs(), strict=True) for i in range(length)}


def test_arrays_come_back(array):
    cells = Cells.from_array(np.pad(array, 2), -9, 5)
    assert cells.bounds == Rect(-7, 7, *array.shape[::-1])
    assert cells.population == array.sum()
    assert np.array_equal(cells.to_array(), array)


def test_tiles_hold_the_packed_cells_once_each(array):
    board = np.pad(array, ((77, 0), (191, 0)))
    board = np.pad(board, [(0, -side % TILE) for side in board.shape])
    blocks = board.reshape(-1, TILE, board.shape[1] // TILE, TILE).transpose(0, 2, 1, 3)
    live = blocks.any(axis=(2, 3))
    cells = Cells.from_array(array, 191, 77)
    batches = list(cells.tiles())
    assert np.array_equal(np.concatenate([tiles.positions for tiles in batches]), np.argwhere(live)[:, ::-1])
    assert np.array_equal(
        np.concatenate([tiles.bits for tiles in batches]), np.packbits(blocks[live], 2, bitorder="little")
    )
    backwards = [Tiles(tiles.positions[::-1], tiles.bits[::-1]) for tiles in reversed(batches)]
    assert Cells.from_tiles(backwards) == cells


def test_flips_and_transposition(array):
    height, width = array.shape
    cells = Cells.from_array(array, 3, -8)
    assert cells.flipped_x() == Cells.from_array(array[:, ::-1], -3 - width, -8)
    assert cells.flipped_y() == Cells.from_array(array[::-1], 3, 8 - height)
    assert cells.transposed() == Cells.from_array(array.T, -8, 3)


@pytest.mark.parametrize("seed", range(20))
def test_runs_unions_and_clips_agree_with_sets(seed):
    random = np.random.default_rng(seed)
    xs, ys, lengths = random.integers(-40, 40, 30), random.integers(-4, 4, 30), random.integers(0, 20, 30)
    expected = {(x + i, y) for x, y, length in zip(xs, ys, lengths, strict=True) for i in range(length)}
    cells = Cells.from_runs(xs, ys, lengths)
    assert as_set(cells) == expected
    assert cells == Cells.from_points(*zip(*expected, strict=True))
    parts = [Cells.from_runs(xs[i::3], ys[i::3], lengths[i::3]) for i in range(3)]
    assert Cells.empty().union(*parts) == cells
    rect = Rect(*random.integers(-10, 3, 2).tolist(), *random.integers(0, 20, 2).tolist())
    assert as_set(cells.clipped(rect)) == set(filter(rect.holds, expected))


def test_nothing_stays_nothing():
    empty = Cells.empty()
    made = [
        Cells.from_array(np.zeros((3, 0))),
        Cells.from_points([], []),
        Cells.from_runs(4, np.arange(9), 0),
        Cells.from_tiles([]),
        empty.moved(3, 3).flipped_x().flipped_y().transposed().union(empty),
    ]
    assert all(cells == empty and not cells and cells.bounds == (0, 0, 0, 0) for cells in made)
    assert empty.to_array().shape == (0, 0)
    assert list(empty.tiles()) == []


def test_scattered_cells_come_in_bounded_batches():
    spots = np.arange(5000) * 50
    cells = Cells.from_points(spots * 7 % 250_000, spots)
    batches = list(cells.tiles())
    assert max(len(tiles.positions) for tiles in batches) == BATCH
    assert Cells.from_tiles(batches) == cells


def test_a_large_rectangle_survives_tiles():
    cells = Cells.from_runs(5, np.arange(7, 3007), 9000)
    assert cells.population == 27_000_000
    assert Cells.from_tiles(cells.tiles()) == cells


def test_positions_have_no_limit():
    far = Cells.from_runs(0, [0, 1], 2).moved(10**30, 0)
    assert far.flipped_x().bounds.x == -(10**30) - 2
    assert far.clipped(Rect(10**30 + 1, 0, 5, 1)).population == 1


def test_endless_dense_tiles_are_refused():
    stripes = np.full((BATCH, TILE, TILE // 8), 0x55, np.uint8)
    rows = (Tiles(np.int32([(i, row) for i in range(BATCH)]), stripes) for row in itertools.count())
    with pytest.raises(GpulifeError, match="too large"):
        Cells.from_tiles(rows)


def test_oversized_requests_are_refused():
    with pytest.raises(GpulifeError, match="too large for an array"):
        Cells.from_points([0, 60_000], [0, 60_000]).to_array()
    with pytest.raises(GpulifeError, match="too large"):
        Cells.from_points([0, 2**40], [0, 0])


@pytest.mark.parametrize("array", [[1, 0], [[1], [1, 0]], [["O", "."]], None])
def test_only_flat_numeric_arrays_are_taken(array):
    with pytest.raises(GpulifeError, match="2-D array"):
        Cells.from_array(array)


@pytest.mark.parametrize("density", [0, 0.00003, 0.5])
def test_tiles_are_counted_as_they_are_packed(density):
    cells = Cells.from_array(np.random.default_rng(1).random((900, 1100)) < density).moved(-77, 201)
    assert cells.tile_count() == sum(len(batch.positions) for batch in cells.tiles())
