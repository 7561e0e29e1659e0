import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.gpu.analysis import checkpoints
from gpulife.gpu.engine.opening import GridOptions


def test_history_survives_the_grid_growing_with_the_window(app):
    app.drag((12, 12), (28, 17))
    first = app.cells
    app.key("N")
    app.resize((700, 650))
    app.drag((1, 1), (170, 1))
    last = app.cells
    app.key("Ctrl+Z", "Backspace")
    assert np.array_equal(app.cells, oracle.centred(first, 175, 163))
    app.key("Ctrl+Z")
    assert not app.live
    app.key("Ctrl+Y", "Ctrl+Y")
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
    before = app.editor.world.history.size(app.editor.world.timeline)
    app.click((2050, 2050))
    assert app.editor.world.history.size(app.editor.world.timeline) - before < 4096


def test_the_budget_drops_old_entries_but_not_the_checkpoint(gpu, monkeypatch):
    monkeypatch.setattr(checkpoints, "BUDGET", 40_000)
    app = Driver(gpu, (256, 256))
    app.key("S")
    soup = app.cells
    app.key(*"N" * 12)
    assert app.editor.world.history.size(app.editor.world.timeline) <= 40_000
    app.key("Ctrl+R")
    assert app.generation == 0 and np.array_equal(app.cells, soup)


@pytest.mark.parametrize("keys", ["C", "S", "Ctrl+N", "Ctrl+A Delete", "Ctrl+Z"])
@pytest.mark.parametrize("answer", ["Ctrl+Enter", "Esc", "Ctrl+A"])
def test_what_is_too_large_to_undo_waits_for_the_users_word(gpu, monkeypatch, keys, answer):
    monkeypatch.setattr(checkpoints, "BUDGET", 6000)
    app = Driver(gpu, (256, 256))
    app.key("S")
    soup = app.cells
    app.key(*keys.split())
    assert "cannot be undone" in app.said and np.array_equal(app.cells, soup)
    assert app.editor.seconds_until_busy() > 0
    app.key(answer)
    assert "cannot be undone" not in app.said
    assert np.array_equal(app.cells, soup) == (answer != "Ctrl+Enter")
    if answer == "Ctrl+Enter":  # the soup is lost, but the empty board before it can still be reached
        app.key("Ctrl+Z", "Ctrl+Enter")
        assert not app.cells.any() and not app.editor.world.history.done


def test_a_stroke_is_one_edit_however_many_cells_it_crosses(app):
    edits = []
    app.editor.world.edited.listen(lambda: edits.append(len(app.live)))
    app.drag((1, 1), (4, 1), (4, 4), (1, 4))
    assert edits == [10]


@pytest.mark.parametrize("command", ["step_back", "play", "go_to"])
def test_travel_that_is_stopped_anywhere_leaves_true_boards(gpu, monkeypatch, command):
    monkeypatch.setattr(gpu, "slice_tiles", 2)
    app = Driver(gpu, grid=GridOptions((260, 130), soup=0.4), choices={"trails": 1})
    soup, app.editor.catch_up_seconds = app.cells, 0
    for ticks in range(1, 16):
        app.do("go_to", 6)
        app.give(command, *[30] * (command == "go_to"))
        for _ in range(ticks):
            app.tick(budget=0)
        app.editor.playback.play(False)
        app.key("Esc", "Ctrl+A", "Esc")  # any work drops a frame that is half done
        assert app.generation >= 5
        assert np.array_equal(app.cells, oracle.step(soup, app.generation))
        app.key("Ctrl+R")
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


def test_running_a_board_too_large_for_the_history_keeps_the_edits_that_fit(gpu, monkeypatch):
    monkeypatch.setattr(checkpoints, "BUDGET", 7000)
    app = Driver(gpu, (256, 256))
    app.drag((1, 1), (30, 1))
    drawing = app.cells
    app.key("S", "N", "Ctrl+Z", "Ctrl+Enter")
    assert np.array_equal(app.cells, drawing)
