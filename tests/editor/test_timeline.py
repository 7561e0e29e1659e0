from dataclasses import replace

import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.core.storage import autosave, sources
from gpulife.gpu.analysis import checkpoints
from gpulife.gpu.engine.opening import GridOptions


def soup(gpu, **look):
    return Driver(gpu, grid=GridOptions((96, 64), edges="wrap", soup=0.4), pixels=(200, 140), choices=look)


@pytest.mark.parametrize("mode", ["fade", "exposure", "activity"])
def test_the_picture_is_the_same_however_a_generation_was_reached(gpu, mode):
    played = soup(gpu, trail_mode=mode, speed=300)
    played.key("Space")
    played.play(1)
    played.key("Space")
    target, expected = played.generation, played.screen()
    for way in ([target], [target + 500, target], [target + 90, 17, target + 1, target]):
        app = soup(gpu, trail_mode=mode)
        app.editor.seeker.least_work = app.editor.seeker.work_per_checkpoint = 0
        for generation in way:
            app.do("go_to", generation)
        assert np.abs(app.screen() - expected).max() <= 1, way


def test_moving_in_time_makes_no_undo_entry_and_an_edit_in_the_past_is_undone(gpu):
    app = soup(gpu)
    start, world = app.cells, app.editor.world
    app.do("go_to", 200)
    app.do("seek", 50)
    assert not world.history.done
    app.drag((3, 3), (40, 3))
    assert (world.timeline.start, world.timeline.end) == (50, 50)
    app.key("N", "Ctrl+Z")
    assert (app.generation, world.timeline.start, world.timeline.end) == (50, 0, 200)
    app.do("seek", 10**6)
    assert np.array_equal(app.cells, oracle.step(start, 200, edges="wrap"))


def test_a_drag_goes_only_to_its_latest_place(gpu):
    app = soup(gpu)
    app.do("go_to", 100)
    visited = []
    app.editor.world.counted.listen(lambda: visited.append(app.generation))
    for generation in (10, 20, 99):
        app.give("seek", generation)
    app.rest()
    assert app.generation == 99 and 10 not in visited


def test_steps_back_do_not_replay_from_the_start(gpu):
    app = Driver(
        gpu, grid=GridOptions((64, 64), edges="wrap"), loaded=sources.load("glider"), choices={"speed": 8000}
    )
    app.editor.seeker.least_work = app.editor.seeker.work_per_checkpoint = 0
    app.key("Space")
    app.play(1)
    app.key("Space")
    board = app.editor.world.board
    whole_run, end = board.effort.updates, app.generation
    app.key(*["Backspace"] * 10)
    assert app.generation == end - 10 and board.effort.updates - whole_run < whole_run / 4
    assert len(app.editor.world.timeline.checkpoints.all) <= 48


@pytest.mark.parametrize("budget", [9000, 20_000, checkpoints.BUDGET])
def test_going_back_over_a_grown_grid_is_right(gpu, monkeypatch, budget):
    monkeypatch.setattr(checkpoints, "BUDGET", budget)
    app = Driver(gpu)
    app.key("1")
    app.click((30, 22))
    app.do("go_to", 60)  # it has crashed into the old edge
    app.resize((400, 400))
    grown = app.cells
    app.key(*"N" * 20)
    app.key("Backspace")
    assert app.generation == 79 and np.array_equal(app.cells, oracle.step(grown, 19))


def test_a_look_at_the_time_before_the_grid_grew_keeps_the_future(app):
    app.key("S")
    app.do("go_to", 30)
    app.resize((400, 400))
    app.do("go_to", 90)
    last = app.cells
    app.do("seek", 10)
    app.do("seek", 90)
    assert np.array_equal(app.cells, last)


def test_back_to_the_last_edit_is_never_said_of_a_later_board(gpu, monkeypatch):
    monkeypatch.setattr(checkpoints, "BUDGET", 6000)
    app = Driver(gpu, (256, 256))
    app.key("S", *"N" * 5, "Ctrl+R")
    assert app.generation == 5 and "Back to" not in app.said and "too large" in app.said


def test_playing_past_where_the_grid_once_grew_keeps_to_the_timeline(gpu):
    app = Driver(gpu, grid=GridOptions(soup=0.4), pixels=(100, 100), cell_size=1)
    app.do("go_to", 20)
    app.resize((300, 300))
    grown = app.cells
    app.do("go_to", 40)
    app.resize((100, 100))
    app.do("go_to", 5)
    app.key("Space")
    app.play(2)
    app.key("Space", "N")
    assert app.generation > 40 and np.array_equal(app.cells, oracle.step(grown, app.generation - 20))


def test_it_pauses_each_time_that_it_settles(gpu):
    app = Driver(gpu, (64, 64), loaded=sources.load("run:8"), choices={"speed": 120, "pause_on_settle": True})
    for _ in range(2):
        app.key("Space")
        app.play(1)
        assert app.generation == 48 and not app.editor.playback.playing
        app.key("Ctrl+R")


def run_49(gpu, **look):
    return Driver(gpu, (128, 128), pixels=(256, 256), loaded=sources.load("run:49"), choices=look)


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({}, {"trail_mode": "exposure"}),
        ({"trail_mode": "exposure"}, {"trail_mode": "fade"}),
        ({"trails": 2}, {"trails": 100}),
    ],
)
def test_a_change_of_mode_or_length_gives_the_trails_that_it_would_have_had(gpu, first, then):
    changed, always = run_49(gpu, **first), run_49(gpu, **first | then)
    for app in (changed, always):
        app.do("go_to", 400)
    changed.editor.choose(**then)
    changed.rest()
    for key in ("Esc", "Backspace", "N", "N"):
        for app in (changed, always):
            app.key(key)
        assert np.abs(changed.screen() - always.screen()).max() <= 1, key


@pytest.mark.parametrize("way", ["saved", "resumed", "opened later"])
def test_a_snapshot_comes_back_with_its_timeline_and_trails(gpu, tmp_path, way):
    app = run_49(gpu, trail_mode="exposure")
    app.host.chosen_path = path = tmp_path / "work.npz"
    app.do("go_to", 100)
    earlier = app.screen()
    app.do("go_to", 400)
    app.do("go_to", 300)
    screen = app.screen()
    app.key("Ctrl+S")
    app.editor.close()
    path = autosave.newest_first()[0] if way == "resumed" else path
    loaded = None if way == "opened later" else sources.load(path)
    again = Driver(gpu, pixels=(256, 256), loaded=loaded, choices={"trail_mode": "exposure"})
    if not loaded:
        again.do("open_path", path)
    timeline = again.editor.world.timeline
    assert (timeline.start, again.generation, timeline.end) == (0, 300, 400)
    assert np.abs(again.screen() - screen).max() <= 1
    again.do("seek", 100)
    assert np.abs(again.screen() - earlier).max() <= 1


@pytest.mark.parametrize("text", [b"{", b"[]", b'{"end": 1, "grids": [], "populations": []}'])
def test_a_damaged_timeline_does_not_cost_the_board(gpu, text):
    board = run_49(gpu).editor.world.snapshot()
    app = Driver(gpu, loaded=replace(board, attachments=lambda: {"timeline": np.frombuffer(text, np.uint8)}))
    assert len(app.live) == 49 and "without its past" in app.said


def test_playing_again_in_a_larger_window_keeps_the_future_and_redo(app):
    app.drag((5, 0), (30, 0))
    app.do("go_to", 16)
    population = len(app.live)
    app.resize((400, 400))
    app.do("go_to", 20)
    app.click((1, 1))
    app.key("Ctrl+Z", "Ctrl+R", "Space", "Space")
    app.do("go_to", 16)
    assert len(app.live) == population and app.editor.world.history.undone
