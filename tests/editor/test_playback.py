import math

import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.core.storage import sources
from gpulife.editor import dispatch
from gpulife.gpu.engine.opening import GridOptions


@pytest.mark.parametrize("fps", [20, 60, 144])
@pytest.mark.parametrize("speed", [1, 30, 500])
def test_speed_does_not_depend_on_the_frame_rate(gpu, speed, fps):
    app = Driver(gpu, choices={"speed": speed}, play=True)
    app.play(2, fps)
    assert app.generation == 1 + 2 * speed
    if speed > 1:
        assert app.editor.playback.pacer.rate == pytest.approx(speed, rel=0.05)


def test_a_paused_editor_has_nothing_to_do(app):
    assert not app.tick(1)
    assert app.editor.seconds_until_busy() == math.inf


def test_a_generation_too_big_for_a_frame_is_never_seen_half_done(gpu, monkeypatch):
    monkeypatch.setattr(gpu, "slice_tiles", 2)
    monkeypatch.setattr(gpu, "keep_up", gpu.finish)  # or a GPU would be given ever longer slices
    grid = GridOptions((512, 512), soup=0.4)
    app = Driver(
        gpu, grid=grid, pixels=(512, 512), cell_size=1, choices={"trails": 0, "speed": 8}, overlays=False
    )
    soup, seen = app.cells, []
    dispatch.press_key(app.editor, "Space")
    while app.editor.display.generation < 2:
        app.tick(0.02, budget=0)
        seen.append(app.editor.display.generation)
        assert np.array_equal(app.screen().sum(axis=2) > 300, oracle.step(soup, seen[-1]))
    assert seen.count(0) > 2


def test_going_to_a_far_generation_can_be_stopped(gpu):
    app = Driver(gpu, grid=GridOptions((40, 30), edges="wrap"), loaded=sources.load("glider"))
    start = app.cells
    app.give("go_to", 10**12)
    for _ in range(20):
        app.tick(budget=0)
    app.key("Esc")
    assert 0 < app.generation < 10**6
    assert np.array_equal(app.cells, oracle.step(start, app.generation, edges="wrap"))


@pytest.mark.parametrize("pausing", [False, True])
def test_settling_is_announced(gpu, pausing):
    choices = {"speed": 700, "pause_on_settle": pausing}
    app = Driver(gpu, (1500, 1100), loaded=sources.load("run:41"), choices=choices, play=True)
    app.play(1)
    assert "settles at 209, period 3" in app.said
    assert app.editor.playback.playing != pausing
    if pausing:
        assert (app.generation, app.editor.world.population) == (209, 292)
        assert np.array_equal(oracle.cropped(app.cells), oracle.cropped(oracle.step(centred_run(41), 209)))


def centred_run(length):
    return oracle.centred(np.ones((1, length)), 128, 128)


def test_the_atlas_runs_in_a_window_that_its_toolbar_covers(gpu):
    app = Driver(gpu, pixels=(40, 20))
    app.give("atlas")
    for _ in range(3):
        app.tick(0.1, budget=0)
    assert app.editor.mode.view.board.generation > 0 and app.screen().shape == (20, 40, 3)


def test_the_verdict_outlasts_a_step_back_but_not_an_edit(gpu):
    app = Driver(gpu, (128, 128), loaded=sources.load("run:41"), play=True)
    app.play(9, fps=10)
    app.key("Backspace")
    assert app.editor.watch.verdict == "settles at 209, period 3"
    app.drag((0, 0), (1, 0), button="right")
    app.key("Space")
    app.play(2, fps=10)
    assert app.editor.watch.verdict == "has settled, period 3"


def test_a_large_board_that_runs_slowly_shows_the_population_of_each_generation(gpu, monkeypatch):
    monkeypatch.setattr(gpu, "slice_tiles", 2)  # which makes this board a large one
    app = Driver(gpu, grid=GridOptions((512, 512), soup=0.4), choices={"speed": 2})
    soup = app.cells
    app.key("Space")
    for generation in range(2, 6):
        app.play(0.5)
        assert (app.generation, app.editor.world.population) == (
            generation,
            oracle.step(soup, generation).sum(),
        )
