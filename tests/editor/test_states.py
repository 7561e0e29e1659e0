"""The tools under a rule of more than two states, and under B0."""

import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.core.rules.rule import Rule
from gpulife.gpu.engine.opening import GridOptions

RULE = "345/2/4"
STATES = np.array([[1, 1, 0], [2, 0, 1], [3, 2, 1]], np.uint8)


def states(app):
    board = app.editor.world.board
    return board.read_cells(board.grid.rect).to_array(states=True)


def with_stamp(gpu, rule=RULE):
    app = Driver(gpu, grid=GridOptions((40, 30), rule=Rule(rule)))
    app.host.clipboard = f"x = 3, y = 3, rule = {RULE}\n2A$B.A$CBA!"
    app.key("Ctrl+V")
    return app


def trimmed(array):
    ys, xs = np.nonzero(array)
    return array[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]


def test_a_stamp_keeps_its_states_when_turned_advanced_and_repeated(gpu):
    app = with_stamp(gpu)
    app.key("R", "A")
    expected = trimmed(oracle.step(np.pad(np.rot90(STATES, -1), 2), 1, RULE))
    app.click((10, 10))
    assert np.array_equal(states(app), expected)
    app.key("C")
    app.do("gap", 10)
    app.key("D")
    assert np.array_equal(states(app), trimmed(np.tile(np.pad(expected, (0, 10)), (2, 2))))


def test_a_selection_keeps_its_states_and_those_that_it_passes_over(gpu):
    app = with_stamp(gpu)
    app.click((10, 10))
    app.click((14, 10))
    before = states(app)
    app.key("Esc")
    app.drag((9, 9), (11, 11), held="Ctrl")
    app.key(*["Shift+Right"] * 3, *"RRRR", *["Shift+Left"] * 3, "Ctrl+C")
    assert np.array_equal(states(app), before) and "2A$B.A$CBA!" in app.host.clipboard
    app.key("A")
    before[:, :3] = oracle.step(STATES, 1, RULE)
    assert np.array_equal(states(app), trimmed(before))


def test_a_click_makes_a_dying_cell_live_and_inverting_leaves_only_live_ones(gpu):
    app = with_stamp(gpu)
    app.click((10, 10))
    app.key("Esc")
    app.click((9, 11))
    assert states(app)[2].tolist() == [1, 2, 1]
    app.key("Ctrl+A", "Shift+I")
    assert states(app).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(("rule", "count"), [("B3/S23", 2), ("/2/3", 3)])
@pytest.mark.parametrize("way", ["click", "lattice"])
def test_a_stamp_leaves_out_the_states_that_the_rule_lacks(gpu, rule, count, way):
    app = with_stamp(gpu, rule)
    app.do("gap", 99)
    app.click((10, 10)) if way == "click" else app.do(way)
    assert np.array_equal(states(app), trimmed(STATES * (count > STATES))) and "edge cut" not in app.said


def test_under_b0_a_stamp_advances_by_each_table_in_turn(gpu):
    rule = "B017/S1"
    app = Driver(gpu, grid=GridOptions((40, 30), rule=Rule(rule)))
    app.key("1", "A")
    expected = oracle.cropped(oracle.step(np.pad(oracle.picture(".O./..O/OOO"), 4), 2, rule))
    assert np.array_equal(app.editor.pointer.stamp_tool.stamp.cells.to_array(), expected)
