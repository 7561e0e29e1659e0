import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife import Pattern
from gpulife.core.view.camera import ZOOMS
from gpulife.editor import dispatch

GLIDER = oracle.picture(".O./..O/OOO")


def row(y, first, last):
    return {(x, y) for x in range(first, last + 1)}


def test_a_bare_editor_is_paused_and_its_grid_fills_the_window(app):
    assert app.cells.shape == (30, 40)
    assert not app.live and not app.editor.playback.playing
    assert app.editor.camera.cell_at((0, 0)) == (0, 0)


def test_a_click_toggles_and_a_drag_only_paints(app):
    app.click((3, 4))
    assert app.live == {(3, 4)}
    app.click((3, 4))
    assert not app.live
    app.click((3, 4))
    app.drag((3, 4), (6, 4))
    assert app.live == row(4, 3, 6)
    app.drag((4, 0), (4, 9), button="right")
    assert app.live == row(4, 3, 6) - {(4, 4)}


def test_a_fast_stroke_has_no_gaps_and_survives_leaving_the_window(app):
    app.drag((2, 3), (37, 16))
    path = sorted(app.live)
    assert [x for x, _ in path] == list(range(2, 38))
    assert set(np.diff([y for _, y in path])) == {0, 1}
    app.key("C")
    app.drag((30, 5), (900, 5), (900, 9), (35, 9))
    assert app.live == row(5, 30, 39) | row(9, 35, 39)


def test_a_stroke_holds_the_simulation(app):
    app.key("Space")
    app.press((5, 5))
    held_at = app.generation
    app.play(0.5)
    app.hover((7, 5))
    assert (app.generation, app.live) == (held_at, row(5, 5, 7))
    app.release()
    app.play(0.5)
    assert app.generation > held_at


@pytest.mark.parametrize("scale", [zoom for zoom in ZOOMS if 1 <= zoom <= 32] + [1.4, 2.7])
def test_paint_lands_under_the_pointer_at_any_zoom(gpu, scale):
    app = Driver(gpu, (3000, 2000), overlays=False)
    camera_controller = app.editor.camera_controller
    camera_controller.show(camera_controller.camera.showing((2900.3, 1900.6), (80, 60), scale))
    cell = camera_controller.camera.cell_at((101, 37))
    app.editor.pointer.press("left", (101.4, 37.9))
    app.release()
    assert app.live == {cell}
    x, y = map(int, app.pixel(cell))
    assert max(abs(x - 101), abs(y - 37)) <= scale / 2 + 1
    assert app.screen()[y, x].sum() > 400


def test_zooming_keeps_the_cell_under_the_pointer(gpu):
    app = Driver(gpu, (500, 500), cell_size=4)
    app.hover((260, 245))
    for notches in (1, 1, 1, -1, -1, -1, -1):
        app.editor.pointer.wheel(notches)
        app.tick(0.05)
        assert app.editor.pointer.cell == (260, 245)
    app.rest()
    assert app.editor.camera.scale == 3


def test_panning_carries_the_grid_with_the_pointer(app):
    for button, held in (("middle", ()), ("left", ("Alt",))):
        grabbed = app.editor.camera.cell_at((50, 50))
        app.editor.pointer.press(button, (50, 50), held)
        app.editor.pointer.move((71, 40))
        app.release()
        assert app.editor.camera.cell_at((71, 40)) == grabbed
    assert not app.live


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ((30, 12), row(10, 10, 30)),
        ((9, 2), {(10, y) for y in range(2, 11)}),
        ((3, 17), {(10 - i, 10 + i) for i in range(8)}),
    ],
)
def test_a_run_snaps_and_is_placed_on_release(app, end, expected):
    app.press((10, 10), held="Shift")
    app.hover(end)
    assert not app.live
    assert app.editor.pointer.drag.caption() == f"{len(expected)} cells"
    app.release()
    assert app.live == expected


def test_digits_and_the_wheel_set_a_runs_length(gpu):
    app = Driver(gpu, (100, 100))
    app.press((10, 10), held="Shift")
    app.hover((20, 10))
    app.key("4", "7", "Backspace", "1")
    app.hover((25, 11))
    assert app.editor.pointer.drag.caption() == "41 cells"
    app.editor.pointer.wheel(8)
    app.release()
    assert app.live == row(10, 10, 58)


def test_a_run_scrolls_past_the_windows_edge(gpu):
    app = Driver(gpu, (4000, 100), cell_size=4)
    app.press((2000, 50), held="Shift")
    app.editor.pointer.move((200, 62))
    app.play(1)
    app.release()
    assert app.live == row(50, 2000, 1999 + len(app.live))
    assert len(app.live) > 3 * 40


def test_a_run_snaps_to_the_centre_lines(app):
    app.key("J")
    app.drag((12, 13), (22, 13), held="Shift")
    assert np.array_equal(app.cells, oracle.centred(np.ones((1, 11)), 40, 30))


def test_shapes_change_during_the_drag(app):
    app.press((10, 10), held="Shift")
    app.hover((14, 10))
    app.key("Shift+K", "<")  # Shift is still down
    app.release()
    assert app.live == row(10, 10, 14) | {(9, 9), (8, 8), (15, 11), (16, 12)}


def test_escape_drops_a_stroke_or_run(app):
    app.click((1, 1))
    for held in ("", "Shift"):
        app.press((5, 5), held=held)
        app.hover((15, 5))
        app.key("Esc")
        app.release()
        assert app.live == {(1, 1)}
    assert len(app.editor.world.history.done) == 1


def test_a_stamp_is_a_centred_ghost_that_stays_chosen_and_clips(app):
    app.key("1")
    app.hover((20, 15))
    assert not app.live
    assert app.screen()[16 * 4 + 2, 19 * 4 + 2].sum() > 300
    app.click((20, 15))
    assert np.array_equal(app.cells, oracle.centred(GLIDER, 40, 30))
    app.click((0, 0))
    assert app.live - {(x, y) for x in range(19, 22) for y in range(14, 17)} == {(1, 0), (0, 1), (1, 1)}


@pytest.mark.parametrize("size", [(20, 20), (21, 21), (24, 20), (21, 25), (20, 23)])
def test_symmetry_is_exact_on_odd_and_even_grids(gpu, size):
    operations = {
        "left-right": [np.fliplr],
        "top-bottom": [np.flipud],
        "both mirrors": [np.fliplr, np.flipud],
        "half-turn": [lambda cells: np.rot90(cells, 2)],
        "quarter-turn": [lambda cells: np.rot90(oracle.cropped(cells))],
    }
    for name, checks in operations.items():
        app = Driver(gpu, size)
        app.do("symmetry", name)
        app.do("brush_size", 2)
        app.drag((5, 6), (7, 8))
        app.drag((4, 4), (9, 4), held="Shift")
        app.key("1")
        app.click((14, 7))
        cells = oracle.cropped(app.cells) if name == "quarter-turn" else app.cells
        assert all(np.array_equal(check(app.cells), cells) for check in checks), name
        assert {(5, 6), (9, 4), (14, 8)} <= app.live
        if name == "quarter-turn" and sum(size) % 2 == 0:
            assert np.array_equal(np.rot90(app.cells, 2), app.cells)


def test_the_grid_grows_around_its_centre_and_never_shrinks(app):
    app.drag((0, 0), (39, 29))
    drawing = app.cells
    app.resize((301, 200))
    assert np.array_equal(app.cells, oracle.centred(drawing, 76, 50))
    assert app.editor.camera.cell_at((0, 0)) == app.editor.world.board.grid.corner == (-18, -10)
    app.resize((80, 80))
    assert np.array_equal(app.cells, oracle.centred(drawing, 76, 50))


def test_a_selection_moves_within_the_grid(app):
    app.drag((2, 2), (5, 2))
    app.click((20, 20))
    app.drag((1, 1), (6, 3), held="Ctrl")
    app.drag((3, 2), (13, 7))
    assert app.live == row(7, 12, 15) | {(20, 20)}
    app.drag((13, 7), (500, 7))
    assert app.live == row(7, 35, 38) | {(20, 20)}


@pytest.mark.parametrize("hasty", [False, True])
def test_undo_and_redo_take_the_selection_along_with_its_cells(app, hasty):
    selection = app.editor.pointer.selection
    app.drag((10, 10), (16, 10))
    app.drag((10, 10), (16, 10), held="Ctrl")
    selection.move(3, 5)
    for key in ("R", "Ctrl+Z", "Ctrl+Y", "R", "Ctrl+Z"):
        dispatch.press_key(app.editor, key)
        if not hasty:
            app.rest()
    app.rest()
    assert (app.live, selection.outline) == ({(16, y) for y in range(12, 19)}, (16, 12, 1, 7))
    selection.move(-6, -5)
    app.key("R", "Ctrl+Z")
    assert (app.live, selection.outline) == ({(16, y) for y in range(12, 19)}, (16, 12, 1, 7))


def test_a_selection_turns_about_its_middle_with_its_empty_margin(app):
    app.drag((10, 10), (12, 10))
    app.drag((10, 10), (16, 12), held="Ctrl")
    before = app.cells
    app.key(">")
    assert np.array_equal(app.cells[8:15, 12:15], np.rot90(before[10:13, 10:17], -1))
    app.key(">", ">", ">")
    assert np.array_equal(app.cells, before)


def test_pasting_reports_another_rule_and_bad_text(app):
    app.host.clipboard = "x = 3, y = 1, rule = B36/S23\n3o!"
    app.key("Ctrl+V")
    assert "B36/S23" in app.said
    app.host.clipboard = "dear diary"
    app.key("Ctrl+V")
    assert "not a pattern" in app.said
    app.click((5, 5))
    assert app.live == row(5, 4, 6)


def test_a_stamp_says_how_much_the_edge_cut_off(app):
    app.key("1")
    app.click((39, 10))
    assert len(app.live) == 3 and "cut 2 cells off the stamp" in app.said


def test_clearing_twice_clears_the_trails(app):
    empty = app.screen()
    app.key("S", "N", "N", "C")
    assert not app.live and 0 < (app.screen() - empty).max() < 100 and "trails" in app.said
    app.key("C")
    assert (app.screen() == empty).all()
    app.key("Ctrl+Z")
    assert app.generation == 2


def test_a_long_diagonal_run_can_be_kept_browsed_and_advanced(gpu):
    app = Driver(gpu, loaded=Pattern.from_points((n, n) for n in range(5000))._document)
    app.key("Ctrl+A")
    app.do("keep_selection", "Slope")
    (entry,) = app.editor.library_list.matching("slope")[:1]
    app.do("stamp", entry.name)
    app.key("A")
    assert app.editor.pointer.stamp_tool.stamp.cells.population == 4998


def test_a_straight_row_stays_straight_when_shift_is_let_go(gpu):
    app = Driver(gpu, pixels=(400, 400))
    app.do("stamp", "block")
    app.press((5, 5), held="Shift")
    app.hover((90, 20))
    app.editor.pointer.hold_shift(False)
    app.key("8", "Enter")
    assert {y for _, y in app.live} == {4, 5} and len(app.live) == 36


@pytest.mark.parametrize("cover", ["P", "Shift+U", "Shift+A"])
def test_esc_closes_what_lies_over_an_offer_first(app, cover):
    app.host.clipboard = "x = 3, y = 1, rule = B36/S23\n3o!"
    app.key("Ctrl+V")
    app.give({"P": "library", "Shift+U": "rules", "Shift+A": "atlas"}[cover])
    app.key("Esc")
    assert app.editor.notices.offering and not app.editor.sheet and not app.editor.is_board_covered


def test_browsing_the_atlas_of_runs_leaves_the_pen(app):
    app.give("atlas_shape", "spiral")
    app.key("Esc")
    assert app.editor.pointer.pen.shape == "run"
