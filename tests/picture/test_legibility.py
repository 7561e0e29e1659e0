"""What the picture must show, from afar and close up, however it was reached."""

import itertools
from contextlib import closing

import numpy as np
import oracle
import pytest
from boards import cells_of
from viewer import GLIDER, Scene, blocks

from gpulife.core.cells.cells import Cells
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import THEMES, TRAIL_MODES
from gpulife.gpu.picture.picture import Picture
from gpulife.gpu.picture.renderer import Renderer


def test_active_blocks_outshine_ash(gpu):
    scene = Scene(gpu, (1024, 1024), soup=0.3).fast_forward(4000)
    cells = cells_of(scene.board)
    changing = cells ^ oracle.step(cells, 2)
    for side, theme in itertools.product((4, 8, 16), THEMES):
        light, active = scene.light(scene.whole(1 / side), theme), blocks(changing, side) > 0
        ash = ~active & (blocks(cells, side) > 0)
        least = 2 if side == 4 else 3  # the close look, in which ash is bright, lasts until an eighth
        assert active.sum() > 20 and light[active].mean() >= least * light[ash].mean() > 0, (side, theme)


def test_cells_that_were_just_laid_show_from_afar_at_once(gpu):
    acorns = np.tile(np.pad(oracle.picture(".O...../...O.../OO..OOO"), ((0, 61), (0, 57))), (32, 32))
    scene = Scene(gpu, (4096, 2048), np.ones((1, 900), bool), (500, 999))
    camera = scene.whole(1 / 8)
    before = scene.fast_forward(304).light(camera)
    complete(scene.board.paint(Cells.from_array(acorns, 2048, 0)))
    light = scene.light(camera)
    assert light[:, 256:][blocks(acorns, 8) > 0].min() > 60
    assert light[:, :256].mean() == pytest.approx(before[:, :256].mean(), rel=0.3)


@pytest.mark.parametrize("side", [2, 8, 64])
def test_a_fresh_soup_is_as_bright_from_afar_as_close_up(gpu, side):
    scene = Scene(gpu, (1024, 1024), soup=0.35)
    assert scene.light(scene.whole(1 / side)).mean() == pytest.approx(
        scene.light(scene.whole(1)).mean(), rel=0.4
    )


def test_a_young_soup_is_neither_dark_nor_dazzling_nor_flat(gpu):
    scene = Scene(gpu, (1024, 512), soup=0.3).fast_forward(100)
    for scale, theme in itertools.product((1 / 2, 1 / 8), THEMES):
        light = scene.light(scene.whole(scale), theme)
        assert 30 < light.mean() < 130 and light.std() > 12, (scale, theme)


def test_a_lone_glider_shows_at_1_64_and_draws_a_thread(gpu):
    scene = Scene(gpu, (4096, 4096), GLIDER, (1050, 1050), trails=100).fast_forward(1024)
    for theme in THEMES:
        light = scene.light(scene.whole(1 / 64), theme)
        assert light[20, 20] == light.max() > 120, theme
    light = scene.light(scene.whole(1 / 64))
    assert light.diagonal()[17:20].min() > 12 and not light[23:].any()


def test_a_still_drawing_stays_plain(gpu):
    drawing = np.zeros((300, 300), dtype=bool)
    drawing[:8], drawing[:, :8] = True, True
    drawing &= np.tile(oracle.picture("OO../OO../..../...."), (75, 75))  # an L of blocks
    scene = Scene(gpu, (2048, 2048), drawing, (512, 512)).fast_forward(3000)
    cells = cells_of(scene.board)
    assert cells.sum() == drawing.sum()
    for side, theme in itertools.product((2, 8, 64), THEMES):
        light, drawn = scene.light(scene.whole(1 / side), theme), blocks(cells, side) > 0
        assert light[drawn].min() > 120 and not light[~drawn].any(), (side, theme)


@pytest.mark.parametrize("generations", [100, 1500])
def test_the_brightness_does_not_jump_on_the_way_through_the_zooms(gpu, generations):
    scene = Scene(gpu, (1024, 1024), soup=0.3)
    scene.see(scene.whole(1))
    scene.fast_forward(generations)
    for threshold in (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 3.03, 4):  # where the way of drawing changes
        further, closer = (Camera(*[int(min(900 * threshold, 600))] * 2, threshold * k) for k in (0.99, 1))
        before, after = scene.light(further).mean(), scene.light(closer).mean()
        assert before == pytest.approx(after, rel=0.1 if threshold == 1 else 0.2), threshold


def test_an_overview_keeps_its_colours_while_it_stands_in_for_a_closer_view(gpu):
    scene = Scene(gpu, (128, 128), soup=0.3).fast_forward(100)
    far = scene.see(scene.whole(0.5))
    with closing(Renderer(gpu)) as renderer:
        close = renderer.draw_to_image(scene.picture.layers(), scene.whole(12), scene.board.grid, scene.look)
    assert np.abs(np.mean(close, axis=(0, 1)) - far.mean(axis=(0, 1))).max() < 4


def test_a_long_run_has_no_bars(gpu):
    scene = Scene(gpu, (1600, 1200), np.ones((1, 1201), bool), (200, 600)).fast_forward(500)
    rows = scene.see(scene.whole(1 / 2)).sum(axis=2)[60:284, 380:420].mean(axis=1)
    assert 2 * abs(np.fft.rfft(rows)[len(rows) // 8]) / rows.sum() < 0.12


@pytest.mark.parametrize("side", [1024, 16384])
def test_a_gliders_track_is_a_thin_unbroken_thread_on_any_grid(gpu, side):
    scene = Scene(gpu, (side, side), GLIDER, (100, 100), trails=100).fast_forward(800)
    track = scene.light(Camera(200, 200, 1 / 2))[55:145] > 0
    assert track.diagonal(55).all() and track.sum(axis=1).max() <= 5


def test_an_oscillator_that_repeats_within_a_pass_still_glows(gpu):
    figure_eight = np.kron(np.eye(2), np.ones((3, 3))) > 0
    jumped, stepped = (Scene(gpu, (1024, 1024), figure_eight, (200, 200), trails=2) for _ in range(2))
    complete(stepped.picture.advance(400, stepped.look))
    jumped, stepped = (scene.light(Camera(99, 99, 1 / 4)) for scene in (jumped.fast_forward(400), stepped))
    assert jumped.max() > 120 and np.abs(jumped - stepped).max() <= 2


@pytest.mark.parametrize("theme", THEMES)
def test_close_up_a_cell_that_has_just_died_is_unlike_a_live_one(gpu, theme):
    scene = Scene(gpu, (40, 40), soup=0.4, theme=theme)
    scene.see(scene.whole(12))
    before = cells_of(scene.fast_forward(19).board)
    after = oracle.step(before)
    light = blocks(scene.fast_forward(1).light(scene.whole(12)), 12) / 144
    assert light[after].min() > 2 * light[before & ~after].max() > 20


@pytest.mark.parametrize("size", [(600, 600), (2304, 2048)])
def test_zoomed_out_the_picture_is_the_same_wherever_the_view_was(gpu, size):
    def seen_after(camera):
        scene = Scene(gpu, size, np.random.default_rng(0).random((500, 500)) < 0.3)
        scene.see(camera)
        return scene.fast_forward(150).see(Camera(150, 150, 1 / 4))

    views = Camera(150, 150, 1 / 4), Camera(200, 200, 2), Camera(50, 50, 8, 4000, 4000)
    first, *others = map(seen_after, views)
    assert first.std() > 20 and all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize("trail_mode", ["fade", "exposure"])
@pytest.mark.parametrize(("size", "tolerance"), [((600, 600), 0), ((2304, 2048), 0.2)])
def test_close_up_trails_exist_where_the_view_never_was(gpu, size, tolerance, trail_mode):
    """A small grid keeps them everywhere. On a large one they are guessed, and must be about as bright."""

    def seen_after(camera):
        scene = Scene(gpu, size, np.random.default_rng(0).random((500, 500)) < 0.3, trail_mode=trail_mode)
        scene.see(camera)
        return scene.fast_forward(400).light(Camera(400, 400))[~cells_of(scene.board)[:400, :400]]

    watched, unwatched = seen_after(Camera(400, 400)), seen_after(Camera(40, 40, 1, 550, 550))
    assert unwatched.mean() == pytest.approx(watched.mean(), rel=tolerance)
    assert np.corrcoef(watched, unwatched)[0, 1] > 0.999 - 2 * tolerance


@pytest.mark.parametrize("trail_mode", TRAIL_MODES)
@pytest.mark.parametrize("scale", [2, 1 / 4])
def test_the_picture_is_the_same_however_its_generation_was_reached(gpu, trail_mode, scale):
    def begun():
        scene = Scene(gpu, (160, 128), soup=0.3, trails=6, trail_mode=trail_mode)
        scene.see(scene.whole(scale))
        return scene

    stepped, jumped, returned = begun(), begun().fast_forward(501), begun().fast_forward(333)
    for _ in range(501):
        stepped.fast_forward(1)
    board, look = returned.board, returned.look
    cells, copy = complete(board.keep()), returned.picture.copy(look)
    returned.fast_forward(400).see(returned.whole(scale))
    complete(board.restore(cells, 333))
    returned.picture.restore(copy, 333, look)
    returned.fast_forward(501 - 333)

    first, *others = (scene.see(scene.whole(scale)) for scene in (stepped, jumped, returned))
    # A jump leaves out heat that has faded to 1/4096, which can still tip a block over to its next shade.
    # The odd cell also takes longer to forget whether it was steady than a jump allows for.
    assert first.std() > 10 and max(np.quantile(np.abs(first - other), 0.9999) for other in others) <= 4


def test_where_every_generation_costs_too_much_the_last_ones_are_still_exact(gpu):
    def seen(**options):
        scene = Scene(gpu, (128, 128), soup=0.3)
        scene.picture = Picture(scene.board, **options)
        scene.see(scene.whole(1))
        return scene.fast_forward(300).see(scene.whole(1))

    exact = seen()
    assert exact.std() > 10 and 0 < np.abs(seen(budget=100 * 2**16) - exact).max() <= 16
