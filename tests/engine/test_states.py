"""Generations, B0 and Wolfram's rules in the engine, against bgolly and plain numpy."""

from contextlib import closing

import golly
import numpy as np
import oracle
import pytest

from gpulife import GpulifeError, Rule
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.formats import Document
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import activity
from gpulife.gpu.engine.board import Board
from gpulife.gpu.engine.opening import GridOptions, open_board

STAR_WARS = "345/2/4"


def soup(rule, height, width, seed=0):
    rng = np.random.default_rng(seed)
    any_state = rng.integers(Rule(rule).states, size=(height, width))
    return np.where(rng.random((height, width)) < 0.2, any_state, rng.random((height, width)) < 0.3).astype(
        np.uint8
    )


def board_with(gpu, states, rule, edges="dead", **options):
    board = Board(gpu, Grid(states.shape[1], states.shape[0], edges), Rule(rule), **options)
    complete(board.paint(Cells.from_states(states)))
    return closing(board)


def states_of(board, batches=None):
    """Fails if there is a cell in the padding, or an age with no cell."""
    states = np.zeros((board.grid.height + 128, board.grid.width + 128), np.uint8)
    present = np.zeros(states.shape, bool)
    for tiles in board.read() if batches is None else batches:
        tiles.add_states_to(states, Rect(0, 0, *states.shape[::-1]))
        if not tiles.plane:
            tiles.unpack_into(present, Rect(0, 0, *states.shape[::-1]))
    assert np.count_nonzero(states) == present.sum() == present[board.grid.rect.slices].sum()
    return states[board.grid.rect.slices]


@pytest.mark.slow
@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize(
    ("rule", "steps"),
    [
        ("/2/3", (8, 16)),
        (STAR_WARS, (1, 15, 8)),
        ("23/34/7", (8, 4)),
        ("2-a3/2ce3/5", (2, 2)),
        ("12/2/6H", (1, 1)),
        ("2/23/256", (1, 1, 1)),
        ("B026/S1", (1, 8, 1, 8, 1)),
        ("B0123478/S01234678", (8, 8)),
        ("B02-a/S1c2", (1, 2, 1, 2)),
        ("W30", (4, 4)),
    ],
)
def test_cell_for_cell_with_bgolly(gpu, tmp_path, rule, steps, edges):
    start = soup(rule, 141, 203)
    with board_with(gpu, start, rule, edges, kernel="compute") as board:
        for count in steps:
            complete(board.advance(count))
            expected, _ = golly.step(tmp_path, start, board.generation, rule, edges)
            assert np.array_equal(states_of(board), expected), board.generation
            assert (board.population, board.bounds) == (np.count_nonzero(expected), oracle.bounds(expected))


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_awkward_sizes(gpu, edges):
    for seed, size in enumerate([(1, 1), (2, 17), (9, 3), (127, 129), (136, 15)]):
        states = soup(STAR_WARS, *size, seed)
        with board_with(gpu, states, STAR_WARS, edges) as board:
            complete(board.advance(3, deepest=1))
            assert np.array_equal(states_of(board), oracle.step(states, 3, STAR_WARS, edges))


@pytest.mark.slow
@pytest.mark.parametrize("policy", [activity.FINE, activity.TILES_AHEAD], ids=["fine", "ahead"])
@pytest.mark.parametrize(("rule", "deepest"), [("/2/3", 8), ("23/3/200", 1), ("B026/S1", 1), ("B026/S1", 8)])
def test_skipping_is_invisible(gpu, monkeypatch, policy, rule, deepest):
    """Under 200 states, only the ages change for long stretches."""
    monkeypatch.setattr(activity, "policy_for", lambda *_: policy._replace(overhead=0, crowded=0.8))
    states = np.zeros((1024, 1024), np.uint8)
    states[500:520, 500:520] = soup(rule, 20, 20)
    with board_with(gpu, states, rule) as board:
        complete(board.advance(160, deepest))
        near = np.s_[330:690, 330:690]
        states[near] = oracle.step(states[near], 160, rule)
        assert np.array_equal(states_of(board), states)
        assert board.effort.updates < 160 * states.size


def test_a_sleeping_board_notices_a_generation_of_the_other_parity(gpu):
    rule = "B01267/S34"  # soon settles
    with board_with(gpu, np.pad(soup(rule, 30, 30), 500), rule) as board:
        complete(board.advance(200, deepest=1))
        assert board.is_asleep(1)
        before, board.generation = states_of(board), 7
        complete(board.advance(5, deepest=1))
        assert np.array_equal(states_of(board), oracle.step(before, 5, rule, generation=7))


@pytest.mark.slow
def test_populations_and_reach_count_every_state(gpu):
    history = [np.pad(soup("/2/3", 20, 20), 40)]
    for _ in range(17):
        history.append(oracle.step(history[-1], 1, "/2/3"))
    with board_with(gpu, history[0], "/2/3") as board:
        assert complete(board.populations(17)).tolist() == [np.count_nonzero(one) for one in history]
    with board_with(gpu, history[0], "/2/3", keeps_reach=True) as board:
        complete(board.advance(17))
        assert np.array_equal(states_of(board, board.read_reach()), np.any(history, axis=0))


def test_an_open_grid_grows_with_its_ages(gpu):
    states = soup(STAR_WARS, 30, 30)
    with board_with(gpu, states, STAR_WARS, "open") as board:
        complete(board.advance(40, deepest=1))
        expected = oracle.step(np.pad(states, 40), 40, STAR_WARS)
        assert Cells.from_tiles(board.read()) == Cells.from_states(expected, -40, -40)


def test_the_hash_tells_ages_apart(gpu):
    hashes = set()
    for state in (1, 2, 3, 129, 255):
        with board_with(gpu, np.full((1, 1), state, np.uint8), "/2/256") as board:
            assert board.population == 1
            hashes |= set(board.tally().hashes.tolist())
    assert len(hashes) == 5


def test_edits_leave_no_stale_ages(gpu):
    states, stamp = soup(STAR_WARS, 200, 300), soup(STAR_WARS, 200, 300, seed=1)
    cases = {
        "add": np.where(stamp > 0, stamp, states),
        "erase": np.where(stamp > 0, 0, states),
        "toggle": np.where(stamp > 0, np.where(states > 0, 0, stamp), states),
        "whole tiles": stamp,
    }
    with board_with(gpu, states, STAR_WARS) as board:
        kept = complete(board.keep())
        for mode, expected in cases.items():
            complete(board.paint(Cells.from_states(stamp), mode))
            assert np.array_equal(states_of(board), expected), mode
            complete(board.restore(kept, 0))
            assert np.array_equal(states_of(board), states)
        complete(board.fill(Rect(5, 7, 150, 100), 1))
        states[7:107, 5:155] = 1
        assert np.array_equal(states_of(board), states)
        assert board.read_cells(Rect(100, 50, 99, 99)) == Cells.from_states(states[50:149, 100:199], 100, 50)
        complete(board.clear())
        complete(board.advance(1))
        planes = board.feed.uniforms().values()
        assert not states_of(board).any() and not any(any(plane.texture.read()) for plane in planes)


@pytest.mark.parametrize("count", [2, 3, 4, 6, 11, 12, 40])
def test_another_rule_drops_the_states_that_it_lacks(gpu, count):
    states, rule = soup("/2/12", 130, 150), Rule(f"/2/{count}")
    kept = np.where(states < count, states, 0)
    with board_with(gpu, states, "/2/12") as board:
        with closing(complete(board.copied(rule))) as other:
            assert other.rule == rule and np.array_equal(states_of(other), kept)
        for saved in (board.snapshot(), Document(Cells.from_states(states), board.rule)):
            with closing(complete(open_board(gpu, saved, GridOptions((150, 130), rule)))) as opened:
                assert np.array_equal(states_of(opened), kept)
    with board_with(gpu, states, str(rule)) as painted:
        assert np.array_equal(states_of(painted), kept)


def test_a_rule_with_other_states_cannot_be_set_in_place(gpu):
    with (
        board_with(gpu, soup(STAR_WARS, 9, 9), STAR_WARS) as board,
        pytest.raises(GpulifeError, match="4 states"),
    ):
        board.rule = Rule("/2/3")


def test_memory_follows_the_planes(gpu):
    for rule, planes in (("B3/S23", 1), ("/2/3", 2), ("/2/5", 3), ("/2/256", 9)):
        before = gpu.surface_bytes
        with closing(Board(gpu, Grid(8000, 8000), Rule(rule))) as board:
            complete(board.reset(0.5))
            assert 1 < (gpu.surface_bytes - before) / (planes * 8000 * 8000 / 4) < 1.08
