"""The picture shows the cells and their past, and nothing of the grid that holds them or of how it skips."""

from contextlib import closing

import numpy as np
import pytest
from viewer import Scene

from gpulife.core.cells.geometry import Grid
from gpulife.core.cells.shapes import run_shape
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look
from gpulife.gpu.engine.board import Board
from gpulife.gpu.export.offscreen import OffscreenRenderer
from gpulife.gpu.picture import light
from gpulife.gpu.picture.view import View


def run_on(gpu, grid, length):
    board, run = Board(gpu, grid, LIFE), run_shape("run", length)
    complete(
        board.paint(run.moved(grid.centre[0] - length // 2 - run.bounds.x, grid.centre[1] - run.bounds.y))
    )
    return board


def rendered(board, look, scale, generations, **options):
    camera = Camera(300, 300).showing(board.grid.centre, (150, 150), scale)
    with closing(board), closing(OffscreenRenderer(board, look, camera, **options)) as renderer:
        complete(renderer.picture.fast_forward(generations, look))
        return np.asarray(complete(renderer.image())).astype(int), renderer.picture.copy(look)


@pytest.mark.parametrize(("scale", "mode"), [(1, "fade"), (1, "exposure"), (3 / 8, "fade"), (1 / 2, "age")])
def test_an_open_grid_gives_the_picture_of_a_large_one(gpu, scale, mode):
    small, look = run_on(gpu, Grid(512, 256, "open"), 241), Look(trail_mode=mode)
    grown, _ = rendered(small, look, scale, 200, is_fixed=True)
    large, _ = rendered(run_on(gpu, Grid(512, 256).resized(4608, 4352), 241), look, scale, 200)
    assert large.std() > 5
    assert np.abs(grown - large).max() <= 4


@pytest.mark.parametrize("scale", [2, 1 / 4])
@pytest.mark.parametrize("added", [(128, 256), (7, 3)])
def test_every_view_stays_on_its_cells_when_the_grid_changes(gpu, scale, added):
    scene = Scene(gpu, (256, 256), soup=0.3)
    camera = scene.whole(scale)
    scene.see(camera)
    complete(scene.picture.show(View.of(camera, scene.board.grid), scene.look, "loupe"))
    before = scene.fast_forward(100).light(camera)
    scene.board.grid = scene.board.grid.resized(256 + 2 * added[0], 256 + 2 * added[1])
    assert scene.picture.layers("loupe")
    after = scene.light(camera)
    assert np.corrcoef(before.ravel(), after.ravel())[0, 1] > 0.85
    assert scale < 1 or np.array_equal(before, after)


@pytest.mark.parametrize(("grid", "has_edges"), [({"edges": "open"}, (0, 0)), ({"endless_axis": 0}, (0, 1))])
def test_an_open_axis_has_no_edge(gpu, grid, has_edges):
    scene = Scene(gpu, (40, 40))
    scene.board.grid = Grid(40, 40, **grid)
    seen = scene.light(Camera(100, 100, 1, -30, -30))
    assert (seen[50].any(), seen[:, 50].any()) == has_edges


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "mode"), [(1, "exposure"), (1 / 4, "fade")])
def test_the_picture_does_not_depend_on_the_skipping_policy(gpu, monkeypatch, scale, mode):
    def made(is_software):
        monkeypatch.setattr(gpu, "is_software", is_software)
        return rendered(run_on(gpu, Grid(2048, 2048), 49), Look(trail_mode=mode), scale, 700)

    (fine, fine_copy), (coarse, coarse_copy) = made(True), made(False)
    assert np.array_equal(fine, coarse) and fine_copy.size == coarse_copy.size < 2**20


@pytest.mark.parametrize("block", [4, 8, 16, 32])
def test_a_coarse_map_of_the_light_still_shows_where_the_fires_are(gpu, monkeypatch, block):
    soup, camera = np.random.default_rng(0).random((200, 200)) < 0.3, Camera(16, 16, 1 / 32)
    fine, coarse = (Scene(gpu, (1024, 1024), soup, (130, 150)) for _ in range(2))
    expected = fine.fast_forward(80).light(camera)
    coarse.fast_forward(40)
    monkeypatch.setattr(light, "MOST_BLOCKS", (len(coarse.picture.light.map.tiles) + 9) * (128 // block) ** 2)
    found = coarse.fast_forward(40).light(camera)
    assert coarse.picture.light.map.block == block
    assert coarse.picture.light.changing == pytest.approx(fine.picture.light.changing, rel=0.001)
    assert np.corrcoef(expected.ravel(), found.ravel())[0, 1] > 0.98
