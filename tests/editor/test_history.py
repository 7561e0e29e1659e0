import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.editor import commands, history
from gpulife.gpu.opening import GridOptions


def state(app):
    board = app.editor.board
    return app.cells.tolist(), board.generation, board.rule, board.grid


def random_change(app, rng, file):
    grid = app.editor.board.grid
    a, b = (tuple(rng.integers(0, (grid.width, grid.height)).tolist()) for _ in range(2))
    match rng.integers(14):
        case 0:
            app.drag(a, b, a[::-1])
        case 1:
            app.drag(a, b, button="right")
        case 2:
            app.drag(a, b, held="Shift")
        case 3:
            app.key(str(rng.integers(1, 10)), "I", "W")
            app.click(a)
            app.key("Esc")
        case 4:
            app.key(str(rng.choice(["C", "S", "S"])))
        case 5:
            app.key("N")
        case 6:
            app.key("Space")
            app.play(0.3)
            app.key("Space")
        case 7:
            app.do("rule", str(rng.choice(["B3/S23", "B36/S23"])))
        case 8:
            app.do("resize", tuple(rng.integers(100, 300, 2).tolist()))
        case 9:
            app.do("edges", str(rng.choice(["dead", "wrap"])))
        case 10:
            app.drag(a, b, held="Ctrl")
            app.key(str(rng.choice(["Delete", "Shift+S", "X", ">", "Ctrl+X"])), "Esc")
        case 11:
            app.do("open_path", file)
        case 12:
            app.key("Backspace")
        case 13:
            app.do("go_to", app.generation + 37)


@pytest.mark.parametrize("seed", range(4))
def test_any_changes_undo_to_the_start_and_redo_to_the_end(gpu, tmp_path, seed):
    file = tmp_path / "ship.rle"
    file.write_text("#CXRLE Pos=3,4 Gen=9\nx = 5, y = 4, rule = B3/S23\nbo2bo$o$o3bo$4o!")
    rng, app = np.random.default_rng(seed), Driver(gpu, (280, 200), pixels=(400, 400))
    states = [state(app)]
    for _ in range(30):
        random_change(app, rng, file)
        if len(app.editor.history.done) == len(states):
            states.append(state(app))
        assert len(app.editor.history.done) == len(states) - 1, "one entry a change"
        assert state(app) == states[-1]
    for expected in states[-2::-1]:
        app.key("Ctrl+Z")
        assert state(app) == expected
    for expected in states[1:]:
        app.key("Ctrl+Shift+Z")
        assert state(app) == expected


def test_history_survives_the_grid_growing_with_the_window(app):
    app.drag((2, 2), (30, 9))
    first = app.cells
    app.key("N")
    app.resize((700, 650))
    app.drag((1, 1), (170, 1))
    last = app.cells
    app.key("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(app.cells, oracle.centred(first, 175, 163))
    app.key("Ctrl+Z")
    assert not app.live
    app.key("Ctrl+Y", "Ctrl+Y", "Ctrl+Y")
    assert np.array_equal(app.cells, last)


def test_step_back_and_reset(app):
    app.drag((10, 15), (25, 15), held="Shift")
    drawing = app.cells
    app.do("go_to", 20)
    app.key("N", "N")
    for generation in (21, 20, 19):
        app.key("Backspace")
        assert app.generation == generation
        assert np.array_equal(app.cells, oracle.step(drawing, generation))
    app.key("Ctrl+R")
    assert app.generation == 0 and np.array_equal(app.cells, drawing)
    app.key("Backspace")
    assert "last edit" in app.said and np.array_equal(app.cells, drawing)


def test_painting_keeps_only_the_tiles_it_touches(gpu):
    app = Driver(gpu, (4096, 4096), cell_size=4)
    app.key("S")
    before = app.editor.history.size
    app.click((2050, 2050))
    assert app.editor.history.size - before < 4096


def test_the_budget_drops_old_entries_but_not_the_checkpoint(gpu, monkeypatch):
    monkeypatch.setattr(history, "BUDGET", 40_000)
    app = Driver(gpu, (256, 256))
    app.key("S")
    soup = app.cells
    app.key(*"N" * 12)
    assert app.editor.history.size <= 40_000
    app.key("Ctrl+R")
    assert app.generation == 0 and np.array_equal(app.cells, soup)


def test_the_user_is_told_what_is_too_large_to_undo(gpu, monkeypatch):
    monkeypatch.setattr(history, "BUDGET", 6000)
    app = Driver(gpu, (256, 256))
    app.key("S", "C")
    assert "Too large to undo" in app.said
    app.key("Ctrl+Z")
    assert "Nothing to undo" in app.said and not app.live


@pytest.mark.parametrize("command", ["step_back", "play", "go_to"])
def test_travel_that_is_stopped_anywhere_leaves_true_boards(gpu, monkeypatch, command):
    monkeypatch.setattr(gpu, "slice_tiles", 2)
    monkeypatch.setattr("gpulife.editor.editor._CATCH_UP", 0)
    app = Driver(gpu, grid=GridOptions((260, 130), soup=0.4), choices={"trails": 1})
    soup = app.cells
    for ticks in range(1, 16):
        app.do("go_to", 6)
        commands.perform(app.editor, command, *[30] * (command == "go_to"))
        for _ in range(ticks):
            app.tick(budget=0)
        app.editor.playback.play(False)
        app.key("Esc", "Ctrl+A", "Esc")  # any work drops a frame that is half done
        assert app.generation >= 5
        while app.editor.history.done:
            assert np.array_equal(app.cells, oracle.step(soup, app.generation))
            app.key("Ctrl+Z")
        assert np.array_equal(app.cells, soup)


def test_step_back_follows_the_present_past_after_the_grid_has_grown(gpu):
    app = Driver(gpu, pixels=(400, 400))
    app.key("1")
    app.click((85, 85))
    app.do("go_to", 100)
    app.do("go_to", 0)
    app.resize((1200, 1200))
    start = app.cells
    app.do("go_to", 200)
    app.key("Backspace")
    assert np.array_equal(app.cells, oracle.step(start, 199))


def test_a_cancelled_stroke_leaves_redo_alone(app):
    app.drag((1, 1), (9, 1))
    app.key("Ctrl+Z")
    app.press((20, 20))
    app.key("Esc", "Ctrl+Y")
    assert app.live == {(x, 1) for x in range(1, 10)}


def test_a_checkpoint_that_is_dropped_half_taken_leaves_no_entry(gpu):
    app = Driver(gpu, grid=GridOptions((260, 130), soup=0.4))
    job = app.editor.history.keep_all(history.RUNNING)
    next(job)
    job.close()
    app.key("Ctrl+Z")
    assert "Nothing to undo" in app.said and app.live
