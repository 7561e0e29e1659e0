"""Skipping quiet tiles changes nothing but the cost. test_pool.py checks that under random edits."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import oracle
import pytest
from boards import as_array, board_with, cells_of

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.system.jobs import complete
from gpulife.gpu.analysis import atlas, fate
from gpulife.gpu.engine import activity, plans

GLIDER = oracle.picture(".O./..O/OOO")
GRAINS = {
    "fine": ("fragment", activity.FINE),
    "tiles": ("compute", activity.TILES),
    "ahead": ("fragment", activity.TILES_AHEAD),
    "ahead-compute": ("compute", activity.TILES_AHEAD),
}


@pytest.fixture(params=GRAINS)
def kernel(request, monkeypatch):
    """Each kernel with each way of skipping, made to skip on boards that are too small for it to pay."""
    name, policy = GRAINS[request.param]
    monkeypatch.setattr(activity, "policy_for", lambda *_: policy._replace(overhead=0, crowded=0.8))
    monkeypatch.setattr(plans, "SEPARATE_RIM_FROM", 0)
    return name


# Under B2/S this ship moves up a cell a generation. Under B1 a lone cell grows at that speed every way.
LIGHT_SPEED = {"B2/S": oracle.picture(".OO./O..O"), "B1357/S02468": oracle.picture("O")}


@cache
def light_speed_case(edges, rule, turn):
    """From beside a border or corner of a patch, or over the seam of a grid that ends in a sliver."""
    cells, shape = np.zeros((641, 769), dtype=bool), np.rot90(LIGHT_SPEED[rule], turn)
    x, y = [(254, 61), (58, 256), (383, 580), (700, 382)][turn]
    cells[y : y + shape.shape[0], x : x + shape.shape[1]] = shape
    return cells, oracle.step(cells, 200, rule, edges)


def check_light_speed(gpu, kernel, edges, rule, deepest):
    for turn in range(4):
        cells, expected = light_speed_case(edges, rule, turn)
        with closing(board_with(gpu, cells, rule, edges, kernel=kernel)) as board:
            complete(board.advance(200, deepest))
            assert np.array_equal(cells_of(board), expected), turn
            assert board.effort.updates < 200 * board.grid.rect.aligned(128).area


@pytest.mark.parametrize("deepest", [1, 8])
@pytest.mark.parametrize("rule", LIGHT_SPEED)
@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.slow
def test_change_at_the_speed_of_light_is_followed(gpu, kernel, edges, rule, deepest):
    check_light_speed(gpu, kernel, edges, rule, deepest)


def test_that_check_notices_a_margin_that_is_too_small(gpu, monkeypatch, kernel):
    probed = activity.Activity.probed

    def trusting_too_long(self, *reports):
        probed(self, *reports)
        self.good_for += 16

    monkeypatch.setattr(activity.Activity, "probed", trusting_too_long)
    with pytest.raises(AssertionError):
        check_light_speed(gpu, kernel, "dead", "B1357/S02468", 8)


@pytest.mark.slow
def test_a_crowded_board_that_thins_out_starts_to_skip(gpu, monkeypatch, kernel):
    monkeypatch.setattr(activity, "CROWD_SAMPLE", 8)
    cells = np.ones((900, 900), dtype=bool)
    cells[400:500, 400:500] = np.random.default_rng(0).random((100, 100)) < 0.4
    board = board_with(gpu, cells, edges="wrap", kernel=kernel)
    complete(board.advance(480))
    assert np.array_equal(cells_of(board), oracle.step(cells, 480, edges="wrap"))
    assert board.effort.updates < 0.8 * 480 * 1024**2


def test_blinkers_sleep_at_a_stride_of_one_and_are_still_counted(gpu, kernel):
    cells = np.zeros((1024, 1024), dtype=bool)
    cells[127:131, 126:130] = oracle.picture("OO../OO../..OO/..OO")  # a beacon, on a tile's corner
    cells[500::20, 500:503] = True
    board = board_with(gpu, cells, kernel=kernel)
    complete(board.advance(130, deepest=1))
    before = board.effort.updates
    for generation in range(1, 5):
        complete(board.advance(1))
        assert np.array_equal(cells_of(board), oracle.step(cells, generation))
        assert board.population == oracle.step(cells, generation).sum()
    assert board.effort.updates == before


@pytest.mark.parametrize("deepest", [1, 8])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.slow
def test_reach_is_every_cell_that_ever_lived(gpu, kernel, edges, deepest):
    cells = np.roll(oracle.centred(oracle.picture(".OO/OO./.O."), 700, 500), 330, axis=1)
    board, reach = board_with(gpu, cells, edges=edges, kernel=kernel, keeps_reach=True), cells.copy()
    assert np.array_equal(as_array(Cells.from_tiles(board.read_reach()), board.grid), reach)
    complete(board.advance(301, deepest))
    for _ in range(301):
        cells = oracle.step(cells, edges=edges)
        reach |= cells
    assert np.array_equal(as_array(Cells.from_tiles(board.read_reach()), board.grid), reach)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.slow
def test_a_fate_is_traced(gpu, kernel, edges):
    cells = np.roll(oracle.centred(np.ones((1, 41), dtype=bool), 400, 300), 140 * (edges == "wrap"), axis=0)
    board = board_with(gpu, cells, edges=edges, kernel=kernel, keeps_reach=True)
    outcome, expected = complete(fate.settle(board, 1000)), oracle.fate(cells, 1000, edges=edges)
    found, reach = outcome.fates[0], cells.copy()
    assert (found.settled_at, found.period, found.population) == expected
    for _ in range(found.settled_at + found.period):
        cells = oracle.step(cells, edges=edges)
        reach |= cells
    assert np.array_equal(as_array(Cells.from_tiles(outcome.reach), board.grid), reach)


@pytest.mark.slow
def test_the_atlas_is_the_same_however_it_is_stepped(gpu, monkeypatch, kernel):
    runs = atlas.Atlas(range(1, 61), box=Grid(130, 71))
    found = complete(atlas.explore(gpu, replace(runs, kernel=kernel)))
    monkeypatch.undo()
    expected = complete(atlas.explore(gpu, runs))
    assert found == expected
    assert {run.touched_edge for run in expected} == {True, False}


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
    cells = np.random.default_rng(0).random((1700, 400)) < 0.4
    board = board_with(gpu, cells)
    job = board.advance(8)
    next(job), next(job)
    assert board.generation == 0
    assert np.array_equal(cells_of(board), cells)
    complete(board.fill(Rect(0, 0, 50, 1700), 0))
    cells[:, :50] = False
    complete(job)
    assert np.array_equal(cells_of(board), oracle.step(cells, 8))


def test_cost_follows_what_is_alive(gpu):
    board = board_with(gpu, oracle.centred(GLIDER, 4096, 4096))
    complete(board.advance(1024))
    assert board.effort.updates <= 1024 * (2 if gpu.is_software else 6) * 128 * 128  # a GPU skips by tiles


def test_a_settled_board_jumps_ahead(gpu):
    cells = oracle.centred(oracle.picture("OOO"), 500, 500)
    board = board_with(gpu, cells)
    complete(board.advance(10**15 + 1))
    assert board.generation == 10**15 + 1
    assert np.array_equal(cells_of(board), oracle.step(cells))


@pytest.mark.parametrize("share", [0.01, 0.5, 1])
def test_each_changing_cell_is_listed_once(gpu, kernel, share):
    """The heat is added over this list, so twice would be wrong too."""
    rng = np.random.default_rng(0)
    burning = (rng.random((9, 17)) < share).repeat(128, axis=0).repeat(128, axis=1)[:1030, :2050]
    cells = burning & (rng.random(burning.shape) < 0.4)
    with closing(board_with(gpu, cells, edges="wrap", kernel=kernel)) as board:
        complete(board.advance(72))
        now, changes = cells_of(board), complete(board.feed.look_ahead())
    listed = np.zeros((9 * 128, 17 * 128), int)
    corners = places.corners_from(changes.places, (0, 0))
    for left, top, right, bottom in changes.parts + np.tile(corners, 2):
        listed[top:bottom, left:right] += 1
    assert listed.max() == 1 and listed[:1030, :2050][oracle.step(now, 8, edges="wrap") != now].all()
