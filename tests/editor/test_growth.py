"""Grids that grow in the window: open ones, and those that fill it."""

import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import PLANE
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import sources
from gpulife.gpu.engine import limits
from gpulife.gpu.engine.opening import GridOptions


def is_filled(app):
    """From afar, an edge may run through the outermost pixels."""
    camera = app.editor.camera
    return app.editor.world.board.grid.rect.aligned(camera.block).contains(camera.visible)


def test_zooming_out_keeps_the_window_filled_and_the_past_whole(app):
    app.drag((15, 15), (24, 15), held="Shift")
    app.do("go_to", 4)
    app.do("go_to", 2)
    app.hover((3, 3))
    for _ in range(6):
        app.key("[")
        assert is_filled(app)
    assert app.cells.shape == (960, 1280) and app.editor.world.timeline.end == 4
    app.do("seek", 4)
    assert np.array_equal(
        oracle.cropped(app.cells), oracle.cropped(oracle.step(np.pad(np.ones((1, 10), bool), 9), 4))
    )
    app.key("Ctrl+Z")
    assert not app.live and is_filled(app)
    app.key("Ctrl+Y")
    assert app.generation == 4 and app.cells.shape == (960, 1280) and is_filled(app)


def test_once_life_has_met_the_edge_a_hint_offers_the_larger_grid(app):
    app.key("1")
    app.click((20, 15))
    app.do("go_to", 100)
    app.key("[")
    assert app.cells.shape == (30, 40) and "met the edge" in app.said
    app.key("Ctrl+Enter")
    assert app.cells.shape == (40, 54) and is_filled(app)


def test_zooming_out_stops_growing_at_what_the_machine_can_hold(gpu, monkeypatch):
    monkeypatch.setattr(limits, "most_tiles", lambda *_: 6)
    app = Driver(gpu)
    app.key(*"[" * 5)
    assert app.cells.shape == (240, 320) and "larger grid" in app.said
    assert is_filled(app)


def test_a_run_longer_than_the_grid_grows_it(app):
    app.press((5, 15), held="Shift")
    app.key(*"1000")
    app.release()
    assert len(app.live) == 1000
    app.key("Ctrl+Z")
    assert not app.live


def test_a_grid_that_fits_the_window_exactly_gets_every_pixel(gpu):
    assert Driver(gpu, (480, 270), pixels=(1920, 1080)).editor.camera.visible == (0, 0, 480, 270)


def test_an_open_grid_grows_under_a_still_camera_and_goes_back(gpu):
    app = Driver(gpu, loaded=sources.load("r-pentomino"), choices={"trails": 0})
    board = app.editor.world.board
    app.do("go_to", 1200)
    before = app.screen()
    app.do("go_to", 3000)
    assert app.editor.world.span.width > 1024 and board.population == 116
    assert np.array_equal(app.screen() > 99, before > 99)
    app.do("go_to", 1200)
    assert np.array_equal(app.screen(), before)


def test_a_stroke_past_the_edge_of_an_open_grid_is_whole_and_one_edit(app):
    app.do("edges", "open")
    app.key("[", "[", "[")
    pointer = app.editor.pointer
    pointer.press("left", (80, 60))
    for x in (40, 0):
        pointer.move((x, 60))
        app.rest()
    app.release()
    assert len(app.live) == 81
    app.key("Ctrl+Z")
    assert not app.live and app.editor.world.board.grid.is_open


@pytest.mark.parametrize("way", ["play", "go_to"])
def test_when_memory_is_full_it_pauses_and_offers_dead_edges(gpu, monkeypatch, way):
    monkeypatch.setattr(limits, "UNASKED_BYTES", 40 * limits.TWO_SIDES)
    grid = GridOptions((40, 40), Rule("B2/S"), "open")
    app = Driver(gpu, grid=grid, loaded=sources.load("acorn"), choices={"speed": 600})
    start, (x, y, _, _) = app.editor.world.board.read_cells(PLANE).to_array(), app.editor.world.board.bounds
    app.do(way, *[600] * (way == "go_to"))
    app.play(1)
    assert not app.editor.playback.playing and "outgrown" in app.said
    room = app.generation
    expected = Cells.from_array(oracle.step(np.pad(start, room), room, "B2/S"), x - room, y - room)
    assert app.editor.world.board.read_cells(PLANE) == expected
    monkeypatch.undo()
    app.key("Ctrl+Enter")
    app.do("go_to", 600)
    assert (app.editor.world.board.grid.edges, app.generation) == ("dead", 600)


def test_an_open_board_settles_when_only_ash_and_ships_are_left(gpu):
    app = Driver(
        gpu, loaded=sources.load("r-pentomino"), choices={"speed": 2000, "pause_on_settle": True}, play=True
    )
    app.play(0.4, fps=10)
    assert not app.editor.watch.verdict
    app.play(1, fps=10)
    assert "settles at 1,103" in app.said and "6 gliders escape" in app.editor.watch.verdict
    assert (app.generation, app.editor.world.population) == (1103, 116)


def test_undoing_a_huge_soup_brings_back_the_small_grid_and_its_zoom(app):
    app.click((3, 3))
    app.key("Shift+H", "Ctrl+Z")
    assert (app.live, app.editor.camera.visible) == ({(3, 3)}, (0, 0, 40, 30))
    app.key("Ctrl+Y")
    assert app.editor.camera.visible == (0, 0, 1280, 960)


def test_a_grid_that_fits_exactly_from_afar_has_no_margin_either(gpu):
    assert Driver(gpu, (640, 480)).editor.camera.visible == (0, 0, 640, 480)
