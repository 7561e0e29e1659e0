"""The camera, the insets and what is captured."""

import math

import imageio_ffmpeg
import numpy as np
import pytest
from driver import Driver, Host
from PIL import Image

from gpulife import GpulifeError
from gpulife.core.storage import sources
from gpulife.core.system import places
from gpulife.gpu.engine import limits
from gpulife.gpu.engine.opening import GridOptions


def test_a_fractional_cell_size_fills_the_window_from_edge_to_edge(gpu):
    app = Driver(gpu, grid=GridOptions(soup=0.3), cell_size=1 / 8)
    assert app.cells.shape == (960, 1280) and app.editor.camera.visible == (0, 0, 1280, 960)
    light = app.screen().sum(axis=2)
    assert min(light.mean(axis=0).min(), light.mean(axis=1).min()) > 60


def test_a_grid_too_large_is_refused_with_the_smallest_cell_size_that_fits(gpu, monkeypatch):
    monkeypatch.setattr(limits, "most_tiles", lambda *_: 100)
    with pytest.raises(GpulifeError, match="1/8"):
        Driver(gpu, cell_size=1 / 64)


def test_the_default_cell_looks_the_same_on_a_hidpi_screen(gpu):
    host = Host()
    host.content_scale = 2
    assert Driver(gpu, pixels=(320, 240), host=host).cells.shape == Driver(gpu).cells.shape


def test_a_pattern_opens_on_an_open_grid_at_the_usual_zoom(gpu):
    app = Driver(gpu, loaded=sources.load("glider"))
    board, camera = app.editor.world.board, app.editor.camera
    assert board.grid.edges == "open" and camera.scale == 4
    assert board.bounds.intersection(camera.visible) == board.bounds


def test_a_trackpads_small_steps_zoom_smoothly(gpu):
    app = Driver(gpu, (500, 500), cell_size=4)
    app.hover((260, 245))
    scales = [4]
    for _ in range(40):
        app.editor.pointer.wheel(0.05)
        app.tick(1 / 60)
        scales.append(app.editor.camera.scale)
    growth = np.diff(np.log(scales))
    assert growth.min() > 0 and growth.max() < 0.04 and app.editor.pointer.cell == (260, 245)


@pytest.mark.parametrize("speed", [30, 2000])
def test_a_followed_ship_stays_in_view_until_the_user_pans(gpu, speed):
    app = Driver(gpu, (4096, 256), cell_size=4, loaded=sources.load("lwss"), follow=True, play=True)
    app.editor.choose(speed=speed)
    for _ in range(90):
        app.tick(1 / 60)
        bounds = app.editor.world.board.bounds
        assert bounds.intersection(app.editor.camera.visible) == bounds
    app.key("Up")
    camera = app.editor.camera
    app.play(0.2)
    assert app.editor.camera_controller.camera == camera and not app.editor.camera_controller.is_following


@pytest.mark.parametrize("way", [-1, 1])
def test_no_frame_of_a_zoom_jumps_in_brightness(gpu, way):
    app = Driver(gpu, grid=GridOptions((1024, 1024), soup=0.3), pixels=(400, 300), cell_size=2**-way)
    app.do("go_to", 1500)
    light = []
    for _ in range(70):
        app.editor.pointer.wheel(0.04 * way)
        app.tick(1 / 60)
        light.append(app.screen().mean())
    assert (app.editor.camera.scale - 1) * way > 0.2
    assert np.abs(np.diff(np.log(light))).max() < 0.06


def test_there_is_a_minimap_only_while_part_of_the_grid_is_out_of_view(app):
    minimap = app.editor.display.minimap
    assert minimap.camera is None
    app.key("]")
    assert minimap.surface.size == (168, 126)
    app.key("F")
    assert minimap.camera is None


def test_on_a_torus_strokes_runs_and_stamps_wrap(gpu):
    app = Driver(gpu, grid=GridOptions((40, 30), edges="wrap"), cell_size=4)
    app.drag((38, 2), (41, 2))
    app.drag((5, 28), (5, 31), held="Shift")
    app.do("stamp", "block")
    app.click((0, 15))
    across, down = {(x, 2) for x in (38, 39, 0, 1)}, {(5, y) for y in (28, 29, 0, 1)}
    assert app.live == across | down | {(39, 14), (0, 14), (39, 15), (0, 15)}


def test_a_poster_of_the_selection_has_its_trails(app):
    app.key("1")
    app.click((10, 10))
    app.do("go_to", 24)
    app.drag((5, 5), (24, 24), held="Ctrl")
    app.key("Shift+F12")
    (file,) = places.pictures_folder().iterdir()
    poster = np.asarray(Image.open(file)).astype(int).sum(axis=2)
    assert poster.shape == (640, 640)
    live, trail, empty = (
        poster[32 * (y - 5) + 16, 32 * (x - 5) + 16] for x, y in ((16, 17), (12, 13), (22, 6))
    )
    assert live > trail > empty


def test_a_poster_of_the_view_from_afar_has_every_cell(gpu):
    Driver(gpu, grid=GridOptions(soup=0.3), cell_size=1 / 4).key("Shift+F12")
    (file,) = places.pictures_folder().iterdir()
    assert Image.open(file).size == (640, 480)


@pytest.mark.parametrize("fps", [4, 60])
def test_a_recording_lasts_as_long_as_it_took(app, fps):
    app.key("S", "Space", "F9")
    app.play(2, fps)
    app.key("F9")
    (file,) = places.pictures_folder().iterdir()
    assert math.isclose(next(imageio_ffmpeg.read_frames(str(file)))["duration"], 2, abs_tol=0.05)


def test_a_recording_that_cannot_be_finished_names_the_cause_and_leaves_no_file(app, monkeypatch, tmp_path):
    full = tmp_path / "ffmpeg"
    full.write_text('#!/bin/sh\nfor output; do :; done\nln -sf /dev/full "$output"\nexit 1\n')
    full.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(full))
    app.key("F9")
    app.play(0.5)
    if app.editor.capture.recording:
        app.key("F9")
    app.rest()
    assert "No space left" in app.said and not list(places.pictures_folder().iterdir())
