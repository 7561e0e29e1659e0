import itertools

import numpy as np
import oracle
import pytest
from boards import board_with, cells_of

from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage import sources
from gpulife.core.system.jobs import complete
from gpulife.gpu.analysis import fate
from gpulife.gpu.engine import Board, Tally

GLIDER = oracle.picture(".O./..O/OOO")


def settled(board, limit):
    found = complete(fate.settle(board, limit)).fates.get(0)
    return found and (found.settled_at, found.period, found.population)


def run(length, side=64):
    return oracle.centred(np.ones((1, length), dtype=bool), side, side)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_soups_settle_where_numpy_says(gpu, edges):
    rng = np.random.default_rng(0)
    for _ in range(12):
        cells = rng.random(rng.integers(3, 40, 2)) < 0.4
        board, expected = board_with(gpu, cells, edges=edges), oracle.fate(cells, 5000, edges=edges)
        assert settled(board, 5000) == expected
        assert board.generation == expected[0]
        assert np.array_equal(cells_of(board), oracle.step(cells, expected[0], edges=edges))


@pytest.mark.parametrize(
    ("cells", "expected"), [(run(0), (0, 1, 0)), (run(1), (1, 1, 0)), (run(6), (12, 1, 0))]
)
def test_boards_that_die_out(gpu, cells, expected):
    assert settled(board_with(gpu, cells), 100) == expected


@pytest.mark.parametrize(("width", "height", "period"), [(8, 8, 32), (11, 11, 44), (13, 17, 884)])
def test_a_glider_on_a_torus_is_found_once_it_has_come_round(gpu, width, height, period):
    cells = oracle.centred(GLIDER, width, height)
    for limit in (period, period + 5, 20 * period):
        assert settled(board_with(gpu, cells, edges="wrap"), limit) == (0, period, 5)


def test_a_long_cycle_entered_late(gpu):
    cells = oracle.centred(GLIDER, 13, 17)
    cells[0, 0] = True
    assert settled(board_with(gpu, cells, edges="wrap"), 900) == (1, 884, 5)


@pytest.mark.parametrize("limit", [0, 100, 190, 208])
def test_the_limit_comes_first(gpu, limit):
    board = board_with(gpu, run(41, 128))
    assert settled(board, limit) is None
    assert board.generation == limit
    assert np.array_equal(cells_of(board), oracle.step(run(41, 128), limit))


def test_a_long_cycle_that_has_not_come_round_does_not_count(gpu):
    cells = oracle.centred(GLIDER, 13, 17)
    board = board_with(gpu, cells, edges="wrap")
    assert settled(board, 883) is None
    assert np.array_equal(cells_of(board), oracle.step(cells, 883, edges="wrap"))


def test_settling_exactly_at_the_limit_and_counting_from_a_later_generation(gpu):
    board = board_with(gpu, run(41, 128))
    complete(board.advance(9))
    assert settled(board, 200) == (209, 3, 292)
    assert settled(board, 0) == (209, 3, 292)


def test_equal_hashes_are_not_believed(gpu, monkeypatch):
    board, honest = board_with(gpu, run(41, 128)), Tally.hashes.fget
    monkeypatch.setattr(
        Tally, "hashes", property(lambda tally: honest(tally) % (2**63 if board._salt else 3))
    )
    assert settled(board, 1000) == (209, 3, 292)
    assert board._salt == 1


@pytest.mark.slow
def test_a_run_so_long_that_checkpoints_are_thinned_gives_the_same_answer(gpu):
    near, far = (np.pad(GLIDER, (0, distance)) for distance in (20, 3420))
    settled_at, period, population = oracle.fate(near, 200)
    assert settled(board_with(gpu, far), 20_000) == (settled_at + 4 * 3400, period, population)


@pytest.mark.parametrize("limit", [150, 208, 209, 215])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_a_board_of_many_tiles_is_judged_first_by_its_fullest(gpu, edges, limit):
    def among_blocks(centre):
        cells = oracle.centred(centre, 1152, 1152)
        for y, x in itertools.product((2, 3), repeat=2):
            cells[y::128, x::128] = True
        return cells

    board = board_with(gpu, among_blocks(run(41, 100)), edges=edges)
    assert settled(board, limit) == ((209, 3, 292 + 4 * 81) if limit >= 209 else None)
    assert np.array_equal(cells_of(board), among_blocks(oracle.step(run(41, 100), min(limit, 209))))


@pytest.mark.parametrize("slices", [3, 30, 45, 60, 100])
def test_a_search_that_is_stopped_leaves_a_true_generation(gpu, slices):
    board = board_with(gpu, run(41, 128))
    job = fate.settle(board, 1000)
    for _ in range(slices):
        next(job)
    job.close()
    assert np.array_equal(cells_of(board), oracle.step(run(41, 128), board.generation))


def opened(gpu, name, grid=Grid(64, 64, "open")):  # noqa: B008
    board = Board(gpu, grid, LIFE)
    complete(board.paint(sources.load(name).placed(grid)))
    return board


@pytest.mark.parametrize(
    ("name", "expected", "words"),
    [
        ("r-pentomino", (1103, 2, 116), "settles at 1,103, period 2; 6 gliders escape"),
        ("glider", (0, 4, 5), "settles at 0, period 4; 1 glider escapes"),
        ("diehard", (130, 1, 0), "dies out at 130"),
        ("run:41", (209, 3, 292), "settles at 209, period 3"),
    ],
)
def test_an_open_board_settles_when_only_ash_and_escaping_ships_are_left(gpu, name, expected, words):
    board = opened(gpu, name)
    found = complete(fate.settle(board, 5000)).fates[0]
    assert (found.settled_at, found.period, found.population, str(found)) == (*expected, words)
    assert (board.generation, board.population) == (expected[0], expected[2])


def test_the_limit_on_an_open_board(gpu):
    board = opened(gpu, "r-pentomino")
    assert (settled(board, 1102), board.generation) == (None, 1102)
    assert settled(board, 1) == (1103, 2, 116)
    gun = opened(gpu, "gosper-glider-gun")
    assert (settled(gun, 900), gun.generation, gun.population) == (None, 900, 36 + 5 * 30)


@pytest.mark.slow
def test_an_open_board_too_full_to_examine_is_searched_for_a_cycle(gpu):
    cells = np.pad(np.tile(oracle.picture("OO./OO./..."), (520, 520)), 20)
    cells[5, 5:10] = True  # it becomes a traffic light
    assert settled(board_with(gpu, cells, edges="open"), 500) == (6, 2, 4 * 520**2 + 12)


@pytest.mark.parametrize("slices", [1, 20, 150, 200, 400])
def test_a_search_on_an_open_board_that_is_stopped_leaves_a_true_generation(gpu, slices):
    board = opened(gpu, "b-heptomino")
    job = fate.settle(board, 1000)
    list(itertools.islice(job, slices))
    job.close()
    start = np.pad(sources.load("b-heptomino").cells.to_array(), 100)
    assert np.array_equal(
        oracle.cropped(cells_of(board)), oracle.cropped(oracle.step(start, board.generation))
    )


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("width", [60, 330, 400])
def test_a_tube_that_grows_under_the_search_settles_where_numpy_says(gpu, edges, width):
    board = opened(gpu, "run:41", Grid(width, 30, edges, endless_axis=0))
    start = oracle.centred(np.ones((1, 41), bool), 600, 30)
    assert settled(board, 3000) == oracle.fate(start, 3000, edges=edges)
