"""The cells show at every zoom, as sharp as the pixels allow, and no zoom makes the picture jump."""

import itertools
from contextlib import closing

import numpy as np
import pytest
from driver import Driver
from PIL import Image
from viewer import Scene, blocks

from gpulife import Life, Rule
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Rect
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import TRAIL_MODES

GALAXY = "/usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz"
R_PENTOMINO = np.array([[0, 1, 1], [1, 1, 0], [0, 1, 0]], bool)


def grey(picture):
    return np.asarray(Image.fromarray(np.asarray(picture, np.uint8)).convert("L"), float)


def correlation(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]


def watched_soup(gpu, scale, size=(1024, 1024), far_fires=False):
    scene = Scene(gpu, size, np.random.default_rng(0).random((1024, 1024)) < 0.35)
    for corner in ((30_000, 100), (100, 30_000)) if far_fires else ():
        complete(scene.board.paint(Cells.from_array(R_PENTOMINO, *corner)))
    camera = Camera(round(768 * scale), round(768 * scale), scale)
    scene.see(camera)
    with closing(scene.board):
        return grey(scene.fast_forward(300).see(camera))


@pytest.mark.slow
def test_a_pattern_that_has_just_been_opened_is_bright(gpu):
    with Life.open(GALAXY) as life:
        picture = grey(life.render(cell_size=1 / 64))
    assert np.median(picture[picture > 8]) >= 120 and (picture > 8).mean() > 0.2


@pytest.mark.parametrize("keeps_light", [False, True])
def test_the_ash_of_an_old_run_is_bright(gpu, keeps_light):
    scene = Scene(gpu, (4096, 4096), np.ones((1, 2000), bool), (1048, 2048)).fast_forward(3000)
    if not keeps_light:
        scene.picture.clear()
    cells = scene.board.read_cells(scene.board.grid.rect)
    holds_cells = np.zeros((4096, 4096), bool)
    holds_cells[cells.bounds.slices] = cells.to_array()
    assert np.median(grey(scene.see(scene.whole(1 / 8)))[blocks(holds_cells, 8) > 0]) >= 120


def test_half_a_pixel_a_cell_looks_like_one_pixel_a_cell_halved(gpu):
    assert correlation(blocks(watched_soup(gpu, 1), 2), watched_soup(gpu, 1 / 2)) >= 0.95


def test_fires_far_away_do_not_blur_the_view(gpu):
    alone, spread = (watched_soup(gpu, 1 / 2, (32768, 32768), fires) for fires in (False, True))
    assert correlation(alone, spread) >= 0.98


def test_no_octave_changes_a_soups_brightness_by_more_than_30_percent(gpu):
    means = [watched_soup(gpu, 1 / side).mean() for side in (1, 2, 4, 8, 16)]
    assert all(1 / 1.3 <= further / closer <= 1.3 for closer, further in itertools.pairwise(means))


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "mode"), [*(("B3/S23", mode) for mode in TRAIL_MODES), ("345/2/4", "fade")])
def test_a_slow_zoom_has_no_pop_in_brightness_hue_or_sharpness(gpu, rule, mode):
    """The same cells are measured on both sides of each scale at which the way of drawing changes."""
    scene = Scene(gpu, (1024, 1024), soup=0.3, rule=Rule(rule), trail_mode=mode)
    scene.see(scene.whole(1))
    scene.fast_forward(200)
    wholes = [2.0**-octave for octave in range(7)]
    for scale in (8, 7, 4, 3, *wholes, *(whole * 2**-0.85 for whole in wholes[:-1])):
        side = int(min(800 * scale, 500))
        further, closer = (scene.see(Camera(side, side, scale * step)) for step in (0.998, 1.002))
        assert np.abs(further.mean(axis=(0, 1)) - closer.mean(axis=(0, 1))).max() < 4, scale
        assert further.std() == pytest.approx(closer.std(), rel=0.15), scale


def test_a_thin_line_keeps_its_brightness_wherever_it_falls_between_pixels(gpu):
    scene = Scene(gpu, (2048, 512), np.ones((1, 2000), bool), (20, 250))
    sums = [scene.light(Camera(200, 200, 0.2 + step / 2000))[:, 50:150].sum() for step in range(20)]
    assert max(sums) < 1.15 * min(sums)


def test_an_edit_takes_the_light_away_from_what_it_removes(gpu):
    app = Driver(gpu, pixels=(320, 200), cell_size=1 / 8)
    app.key("3")
    for x in range(300, 1500, 200):
        app.click((x, 300))
    app.key("Esc")
    app.hover((2400, 700))
    app.do("go_to", 200)
    empty, old_row, new_row = app.screen()[0, 0], np.s_[25:60], np.s_[125:160]
    app.editor.pointer.selection.select(Rect(200, 200, 1600, 280))
    app.editor.pointer.selection.move(0, 800)
    app.key("Esc")
    for keys, lit, dark in (
        ((), new_row, old_row),
        (("Ctrl+Z",), old_row, new_row),
        (("Ctrl+Y",), new_row, old_row),
    ):
        app.key(*keys)
        app.editor.pointer.selection.select(None)
        screen = app.screen()
        assert (screen[dark] == empty).all() and grey(screen[lit]).max() > 120, keys
