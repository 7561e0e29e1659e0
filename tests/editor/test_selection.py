import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.gpu.engine.opening import GridOptions

GLIDER = oracle.picture(".O./..O/OOO")


def row(y, first, last):
    return {(x, y) for x in range(first, last + 1)}


@pytest.mark.parametrize("edges", ["dead", "wrap", "open"])
@pytest.mark.parametrize("corner", [(10, 12), (0, 0), (25, 26)])
def test_four_turns_leave_a_soup_as_it_was(gpu, edges, corner):
    app = Driver(gpu, grid=GridOptions((40, 30), edges=edges))
    app.key("S")
    before = app.cells
    app.drag(corner, (corner[0] + 14, corner[1] + 3), held="Ctrl")
    app.key("R")
    assert not np.array_equal(oracle.cropped(app.cells), oracle.cropped(before))
    app.key("R", "R", "R")
    assert np.array_equal(oracle.cropped(app.cells), oracle.cropped(before))


def test_what_it_passes_over_stays_until_it_is_put_down(app):
    app.drag((5, 5), (7, 5))
    app.drag((6, 7), (12, 7))
    app.drag((5, 5), (7, 5), held="Ctrl")
    app.key("Shift+Down", "Shift+Down", "Ctrl+C")
    assert app.live == row(7, 5, 12) and "3o!" in app.host.clipboard
    app.key("Shift+Down", "Shift+Up", "Shift+Up")
    assert app.live == row(6, 5, 7) | row(7, 6, 12)
    app.key("Shift+Down", "Delete")
    assert app.live == row(7, 6, 12)
    app.key("Ctrl+Z", "Esc")
    assert app.live == row(5, 5, 7) | row(7, 6, 12)
    app.drag((5, 5), (7, 5), held="Ctrl")
    app.key("Shift+Down", "Shift+Down", "Esc")
    app.drag((5, 7), (7, 7), held="Ctrl")
    app.key("Shift+Up")
    assert app.live == row(6, 5, 7) | row(7, 8, 12)


def test_a_step_puts_it_down(app):
    app.drag((5, 5), (7, 5))
    app.drag((3, 3), (9, 7), held="Ctrl")
    app.key("Shift+Right", "N", "Shift+Right")
    assert app.live == {(8, 4), (8, 5), (8, 6)}


def test_on_a_torus_it_crosses_the_seam(gpu):
    app = Driver(gpu, grid=GridOptions((40, 30), edges="wrap"))
    app.key("1")
    app.click((5, 5))
    app.key("Esc", "Ctrl+A")
    before = app.cells
    app.drag((5, 5), (0, 0))
    assert np.array_equal(app.cells, np.roll(before, (-5, -5), (0, 1)))
    app.key("Shift+I", "Shift+I", "Ctrl+C")
    assert "bo$2bo$3o!" in app.host.clipboard
    app.drag((0, 0), (5, 5))
    assert np.array_equal(app.cells, before)


def test_on_an_open_grid_it_goes_anywhere(gpu):
    app = Driver(gpu, grid=GridOptions((40, 30), edges="open"))
    app.key("1")
    app.click((5, 5))
    app.key("Esc", "Ctrl+A")
    app.editor.pointer.selection.move(-3000, 0)
    app.key("X")
    board = app.editor.world.board
    assert board.bounds.x == -2996
    assert np.array_equal(oracle.cropped(app.cells), np.fliplr(GLIDER))
    app.editor.pointer.selection.select(board.grid.rect._replace(y=-500, width=20, height=10))
    app.key("Shift+I")
    assert app.editor.world.population == 205


def test_advancing_leaves_the_rest_and_keeps_within_it(app):
    app.key("S")
    before, inside = app.cells, np.s_[5:20, 8:30]
    app.drag((8, 5), (29, 19), held="Ctrl")
    app.key("A", "A")
    before[inside] = oracle.step(before[inside], 2)
    assert np.array_equal(app.cells, before) and app.generation == 0


def test_a_soup_in_it_is_symmetric_about_its_middle(app):
    app.do("symmetry", "quarter-turn")
    app.drag((2, 3), (16, 17), held="Ctrl")
    app.key("Shift+S")
    soup = app.cells[3:18, 2:17]
    assert soup.sum() == len(app.live) > 20 and np.array_equal(np.rot90(soup), soup)


def test_an_edit_that_is_undone_has_still_put_it_down(app):
    app.drag((5, 5), (7, 5))
    app.drag((5, 5), (7, 5), held="Ctrl")
    app.key("Shift+Down")
    app.click((20, 20))
    app.key("Ctrl+Z", "Shift+Down")
    app.do("redo")
    assert app.live == row(7, 5, 7) and "Nothing to redo" in app.said


def test_shrinking_does_not_lift_what_another_edit_made(app):
    app.drag((5, 5), (7, 5))
    app.drag((5, 5), (9, 5), held="Ctrl")
    app.key("Shift+Down", "Shift+I", "Shift+M", "Ctrl+Z", "Shift+Down")
    assert len(app.live) == 3


def test_once_shrunk_it_flips_in_place_and_follows_undo(app):
    app.drag((10, 1), (12, 1))
    app.drag((5, 0), (19, 2), held="Ctrl")
    app.key("R", "Shift+M")
    before = app.live
    app.key("X")
    assert app.live == before
    app.key("Shift+M", "Ctrl+Z")
    assert app.editor.pointer.selection.outline == (5, 0, 15, 3)


def test_undo_leaves_a_later_selection_that_has_not_moved(app):
    app.drag((5, 5), (7, 5))
    app.drag((5, 5), (7, 5), held="Ctrl")
    app.key("Shift+Down")
    app.drag((0, 10), (2, 12), held="Ctrl")
    app.key("Shift+Left", "Ctrl+Z")
    assert app.editor.pointer.selection.outline == (0, 10, 3, 3)
