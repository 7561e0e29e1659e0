import math
import os
import random
import threading
from dataclasses import replace

import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import files, sources
from gpulife.core.system import places
from gpulife.editor.modes import scenes
from gpulife.gpu.engine import limits
from gpulife.gpu.engine.opening import GridOptions

GLIDER = "#N {}\nx = 3, y = 3\nbo$2bo$3o!\n"
SLOW = {"speed": 0.25}  # so that a scene has few generations


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


def next_scene(app):
    """Returns the name of its pattern."""
    shown = app.editor.mode.scenes
    for _ in range(30):
        app.tick(10)
        app.rest()
        if app.editor.mode.scenes > shown:
            return app.editor.world.board.description.name
    pytest.fail("the scene never ended")


def shows_no_edge(app):
    grid, camera = app.editor.world.board.grid, app.editor.camera
    (left, top), (right, bottom) = camera.box_of(grid.rect)
    return max(left, top, camera.width - right, camera.height - bottom) < 0.5


def test_it_renews_itself_with_a_cross_fade_and_keeps_nothing(gpu, own_folders):
    app = Driver(gpu, ambient=True, choices=SLOW)
    assert not app.editor.overlays and app.editor.world.population
    opacities = []
    while app.editor.mode.scenes < 3:
        app.tick(0.5 if app.editor.display.cross_fade else 10)
        opacities.append(app.editor.display.cross_fade.opacity if app.editor.display.cross_fade else 0)
    assert any(0.2 < opacity < 0.8 for opacity in opacities)
    assert not app.editor.world.history.done and not app.said
    app.editor.close()
    assert not list(own_folders.rglob("*.npz"))


def test_a_pattern_is_played_over_and_over_and_keeps_to_the_flags(gpu):
    app = Driver(gpu, (128, 128), ambient=True, loaded=sources.load("run:8"), choices={"theme": "ink"})
    app.play(5, fps=2)
    assert app.editor.mode.scenes == 0
    app.play(6, fps=2)
    assert app.editor.mode.scenes == 1  # since it has stood still
    assert next_scene(app) == "run:8" and app.editor.world.look.theme == "ink"
    assert np.array_equal(app.cells, oracle.step(oracle.centred(np.ones((1, 8)), 128, 128), app.generation))


@pytest.mark.parametrize("size", [(64, 64), (500, 40), (41, 333)])
def test_a_grid_of_any_shape_covers_the_frame_also_after_a_resize(gpu, size):
    app = Driver(gpu, grid=GridOptions(size, soup=0.4), ambient=True)
    for pixels in ((160, 120), (300, 100), (90, 200)):
        app.resize(pixels)
        app.play(1, fps=2)
        assert shows_no_edge(app)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lwss", "pulsar", "run:49"])
def test_a_pattern_stays_in_view_and_large(gpu, name):
    app = Driver(gpu, pixels=(320, 180), ambient=True, loaded=sources.load(name))
    while app.editor.mode.scenes == 0:
        bounds, visible = app.editor.world.board.bounds, app.editor.camera.visible
        assert bounds.intersection(visible) == bounds
        assert app.editor.camera.scale >= (5 if name == "pulsar" else 1)
        app.tick(1)


@pytest.mark.slow
def test_gliders_that_get_away_do_not_draw_the_camera_after_them(gpu):
    app = Driver(gpu, pixels=(320, 180), ambient=True, loaded=sources.load("r-pentomino"))
    app.play(38, fps=1)
    assert app.generation > 1103  # when it settles, 109x51 cells large but for its six gliders
    assert app.editor.world.board.bounds.height > 500 and app.editor.camera.visible.height < 130


def test_a_folder_is_played_in_order_and_a_bad_file_is_skipped_with_one_word(gpu, tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("a", "C", "more/d", ".hidden"):
        (tmp_path / f"{name}.rle").write_text(GLIDER.format(name))
    (tmp_path / "b.rle").write_text("x = 3, y = 3, rule = nonsense\n3o!")
    (tmp_path / "empty.rle").write_text("x = 0, y = 0\n!")
    (tmp_path / "huge.rle").write_text("x = 1, y = 1, rule = B3/S23:T2000000000,2000000000\no!")
    app = Driver(gpu, ambient=True, folder=tmp_path, choices=SLOW)
    assert app.editor.world.board.description.name == "a"
    assert [next_scene(app) for _ in range(2)] == ["C", "more/d"]
    assert all(name in app.said for name in ("b.rle", "empty.rle", "huge.rle"))
    for notice in app.editor.notices.current():
        app.editor.notices.withdraw(notice.text)
    assert [next_scene(app) for _ in range(3)] == ["a", "C", "more/d"] and not app.said

    (tmp_path / "b.rle").write_text(GLIDER.format("mended"))
    os.utime(tmp_path / "b.rle", (1, 1))
    (tmp_path / "C.rle").unlink()
    assert [next_scene(app) for _ in range(3)] == ["a", "mended", "more/d"]


def test_a_snapshot_plays_in_its_own_rule_and_one_cut_short_is_skipped(gpu, tmp_path):
    app = Driver(gpu, grid=GridOptions((200, 150), Rule.parse("HighLife"), "wrap", soup=0.4))
    soup = app.cells
    files.save(tmp_path / "b.npz", app.editor.world.board.snapshot())
    (tmp_path / "a.npz").write_bytes((tmp_path / "b.npz").read_bytes()[:-200])
    app = Driver(gpu, ambient=True, folder=tmp_path, choices=SLOW)
    next_scene(app)
    assert "a.npz" in app.said and app.editor.world.board.rule == Rule.parse("HighLife")
    assert app.generation == 1 and np.array_equal(app.cells, oracle.step(soup, 1, "B36/S23", "wrap"))


def test_a_ship_is_shown_at_a_speed_that_can_be_followed(gpu):
    app = Driver(gpu, ambient=True, loaded=sources.load("lwss"), choices={"speed": math.inf})
    assert app.editor.playback.speed < 100


def test_a_pattern_that_outgrows_the_gpu_does_not_stop_the_wall(gpu, monkeypatch):
    spreading = replace(sources.load("acorn"), rule=Rule("B2/S"))
    app = Driver(gpu, ambient=True, loaded=spreading, choices={"speed": math.inf})
    monkeypatch.setattr(limits, "UNASKED_BYTES", 40 * limits.TWO_SIDES)
    app.give("go_to", 2000)
    app.rest()
    assert app.editor.mode.scenes == 1 and app.editor.playback.playing and not app.editor.notices.offering


def test_our_scenes_stand_in_while_a_folder_has_nothing_to_play(gpu, tmp_path):
    app = Driver(gpu, ambient=True, folder=tmp_path, choices=SLOW)
    assert "no pattern to play" in app.said and app.editor.world.population
    (tmp_path / "new.rle").write_text(GLIDER.format("new"))
    assert "new" in [next_scene(app) for _ in range(2)]


def test_a_slow_disk_holds_up_no_frame(gpu, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.rle").write_text(GLIDER.format(name))
    app = Driver(gpu, ambient=True, folder=tmp_path, choices=SLOW)
    arrived, load = threading.Event(), sources.load
    monkeypatch.setattr(sources, "load", lambda *given: arrived.wait(60) and load(*given))
    app.play(400, fps=0.1)
    assert app.editor.world.board.description.name == "b" and app.generation > 200 * SLOW["speed"]
    arrived.set()
    assert next_scene(app) == "a"


@pytest.mark.parametrize("name", scenes.SCENES)
def test_a_scene_can_be_drawn_on_any_grid(name):
    for grid in (Grid(1, 1), Grid(7, 300), Grid(300, 7), Grid(640, 360)):
        cells = Cells.from_tiles(scenes.SCENES[name].draw(grid))
        assert cells.clipped(grid.rect) == cells
    assert cells or scenes.SCENES[name].soup


@pytest.mark.slow
@pytest.mark.parametrize("name", scenes.SCENES)
def test_a_scene_fills_the_frame_in_its_own_rule(gpu, monkeypatch, name):
    scene = scenes.SCENES[name]
    monkeypatch.setattr(scenes, "SCENES", {name: scene})
    app = Driver(gpu, pixels=(960, 540), ambient=True)
    app.play(5, fps=2)
    screen = app.screen()
    lit = abs(screen - np.array(app.editor.world.look.active_theme.background) * 255).max(axis=2) > 12
    assert lit.reshape(3, 180, 4, 240).any(axis=(1, 3)).mean() > 0.8 and shows_no_edge(app)
    assert app.editor.world.board.rule == Rule.parse(scene.rule)


@pytest.mark.parametrize("rule", ["Life", "Seeds"])
def test_a_given_rule_holds_for_every_scene(gpu, rule):
    app = Driver(gpu, grid=GridOptions((64, 48), Rule.parse(rule)), ambient=True, choices=SLOW)
    for _ in range(5):
        next_scene(app)
        assert app.editor.world.board.rule == Rule.parse(rule) and app.cells.shape == (48, 64)


def test_the_programme_begins_with_life_and_visits_other_rules_unless_one_is_given():
    for _ in range(20):
        rules = [scene.rule for scene in scenes.programme(None)]
        assert rules[0] == "Life" and {"Brian's Brain", "Star Wars", "Day & Night"} < set(rules)
    assert {scene.rule for scene in scenes.programme(Rule("Life"))} == {"Life"}


def test_a_board_that_settled_gets_its_verdict_on_leaving(gpu):
    app = Driver(gpu, (64, 64), ambient=True, loaded=sources.load("run:8"))
    app.play(4, fps=10)
    assert not app.editor.watch.verdict
    app.key("Tab")
    app.play(0.2)
    assert app.editor.watch.verdict == "settles at 48, still"


def test_the_screensaver_leaves_even_damaged_settings_alone(gpu, own_folders):
    places.settings_file().parent.mkdir(parents=True)
    places.settings_file().write_text("{")
    app = Driver(gpu, screensaver=True, loaded=sources.load("glider"), choices=SLOW)
    next_scene(app)
    app.editor.close()
    assert [path for path in own_folders.rglob("*") if path.is_file()] == [places.settings_file()]
