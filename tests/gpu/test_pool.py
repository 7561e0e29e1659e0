"""Random edits, rules and edges against numpy, on a pool whose slots are often freed, reused and outgrown."""

from contextlib import closing

import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import Board, activity, layout, plans, pool, stepper, store
from gpulife.gpu.gl.device import Surface

POLICIES = {
    "fine": ("fragment", activity.FINE),
    "narrow": ("fragment", activity.FINE._replace(overhead=0)),
    "tiles": ("compute", activity.TILES),
    "ahead": ("fragment", activity.TILES_AHEAD._replace(overhead=0)),
    "ahead-compute": ("compute", activity.TILES_AHEAD),
}
RULES = "B3/S23", "B36/S23", "B2/S", "B026/S1", "345/2/4", "B1/S1"
SHIPS = [oracle.picture(text) for text in (".O./..O/OOO", ".O..O/O..../O...O/OOOO.", ".OO./O..O", "OOO")]


@pytest.fixture
def cramped(gpu, monkeypatch):
    """Every new texture is full of garbage, and a pool never has a slot to spare for long."""
    make = Surface.__init__

    def with_garbage(surface, gpu, size, components, dtype):
        make(surface, gpu, size, components, dtype)
        surface.texture.write(np.random.default_rng(0).bytes(surface.nbytes))

    def snug(grid, places, count, most, max_texture):
        columns = 3 + count % 5
        return layout.Layout(columns, max(3, -(-(count + 3) // columns)), (count % 7, -count % 3))

    monkeypatch.setattr(Surface, "__init__", with_garbage)
    monkeypatch.setattr(store, "layout_for", snug)
    monkeypatch.setattr(store, "_SHRINKS_FROM", 0)
    monkeypatch.setattr(stepper, "_TIDY_EVERY", 1)
    monkeypatch.setattr(pool.Pool.__init__, "__defaults__", (layout.Layout(3, 3),))


class Model:
    """The same board in numpy. Along an open axis its array is a torus that no cell gets half way round."""

    ROOM = 330

    def __init__(self, grid, rule):
        self.grid, self.rule, self.generation = grid, rule, 0
        x, y = (self.ROOM * (axis in grid.open_axes) for axis in (0, 1))
        self.area = Rect(grid.rect.x - x, grid.rect.y - y, grid.width + 2 * x, grid.height + 2 * y)
        self.cells = np.zeros((self.area.height, self.area.width), np.uint8)

    def under(self, rect):
        return self.cells[rect.intersection(self.area).moved(-self.area.x, -self.area.y).slices]

    def array_of(self, cells):
        array = np.zeros_like(self.cells)
        assert self.area.contains(cells.bounds)
        array[cells.bounds.moved(-self.area.x, -self.area.y).slices] = (
            cells.to_array(states=True) if cells else 0
        )
        return array

    def step(self, count):
        edges = "wrap" if self.grid.wraps else "dead"
        self.cells = oracle.step(self.cells, count, self.rule, edges, self.generation).astype(np.uint8)
        self.generation += count


def random_grid(rng, kind):
    def side():
        return int(rng.choice([rng.integers(1, 20), 128, 257, 384, rng.integers(130, 520)]))

    corner = tuple(int(rng.choice([0, -128, -1, 127, rng.integers(-(2**30), 2**30)])) for _ in range(2))
    if kind == "open":
        return Grid(side() % 200 + 1, side() % 200 + 1, "open", None, corner)
    edges, axis = {"dead": ("dead", None), "wrap": ("wrap", None)}.get(kind) or (
        str(rng.choice(["dead", "wrap"])),
        int(rng.integers(2)),
    )
    return Grid(side(), side(), edges, axis, corner)


def play(gpu, monkeypatch, policy, kind, seed):
    rng = np.random.default_rng([seed, len(policy), ord(kind[0])])
    kernel, skipping = POLICIES[policy]
    monkeypatch.setattr(activity, "policy_for", lambda *_: skipping)
    monkeypatch.setattr(activity, "CROWD_SAMPLE", 4)
    monkeypatch.setattr(plans, "SEPARATE_RIM_FROM", seed % 2 * 2**40)
    monkeypatch.setattr(gpu, "slice_tiles", int(rng.choice([2, 2048])))
    grid, rule = random_grid(rng, kind), RULES[seed % len(RULES)]
    model = Model(grid, rule)
    with closing(Board(gpu, grid, Rule(rule), kernel)) as board:
        while model.generation < 230:
            action = rng.random()
            x, y = (
                start + int(rng.choice([rng.integers(side), side - 2, -1, -start % 128 - 2]))
                for start, side in zip(grid.corner, grid.rect[2:], strict=True)
            )
            if action < 0.3:
                shape = SHIPS[rng.integers(4)] if action < 0.2 else rng.random((14, 14)) < 0.4
                cells = Cells.from_array(np.rot90(shape, rng.integers(4)), x, y).clipped(grid.rect)
                mode, given = str(rng.choice(["add", "add", "toggle", "erase"])), model.array_of(cells) > 0
                complete(board.paint(cells, mode))
                model.cells[given] = {"add": 1, "erase": 0, "toggle": model.cells[given] == 0}[mode]
            elif action < 0.4:
                rect = Rect(x, y, 1, 1).grown(int(rng.choice([9, 150, 900])))
                complete(board.fill(rect, 0))
                model.under(rect)[:] = 0
            elif action < 0.43:
                complete(board.fill(grid.rect, 0.3, seed))
                model.under(grid.rect)[:] = model.array_of(board.read_cells(grid.rect))[
                    grid.rect.moved(-model.area.x, -model.area.y).slices
                ]
            elif action < 0.47:
                complete(board.restore(complete(board.keep()), board.generation))
            elif action < 0.6:  # work dropped half way
                job = (board.count(), board.feed.look_ahead(), board.advance(20))[rng.integers(3)]
                for _ in range(rng.integers(1, 6)):
                    next(job, None)
                job.close()
            else:
                count, deepest = [(1, 1), (3, 8), (8, 8), (37, 1), (38, 2), (72, 8)][rng.integers(6)]
                complete(board.advance(count, deepest))
            model.step(board.generation - model.generation)
            if (
                rng.random() < 0.3 or model.generation >= 230
            ):  # reading takes a count, which must not be needed
                assert np.array_equal(model.array_of(Cells.from_tiles(board.read())), model.cells)
                assert board.population == np.count_nonzero(model.cells)
                assert board.bounds == (
                    Cells.from_array(model.cells, *model.area[:2]).bounds if board.population else None
                )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(RULES)))
@pytest.mark.parametrize("kind", ["dead", "wrap", "open", "tube"])
@pytest.mark.parametrize("policy", POLICIES)
def test_a_cramped_pool_gives_numpys_cells(gpu, monkeypatch, cramped, policy, kind, seed):
    play(gpu, monkeypatch, policy, kind, seed)
