import numpy as np
import pytest
from driver import Driver
from PIL import Image

from gpulife import Pattern, Rule
from gpulife.editor import commands, help
from gpulife.gpu.engine import GridOptions


def shape(app):
    return Pattern.from_points(app.live).to_array()


def is_like(app, name):
    return np.array_equal(shape(app), Pattern.load(name).to_array())


@pytest.mark.parametrize(
    ("figure", "keys", "name"),
    [
        ("line", "", "line:9,-3"),
        ("line", "1 9", "line:18,-6"),
        ("box", "", "box:10x4"),
        ("box", "6", "box:6x6"),
        ("box", "1 2 X 5", "box:12x5"),
        ("box", "6 Shift+Right Shift+Up Shift+Up", "box:7x8"),
        ("box", "Shift+Right", "box:11x4"),
        ("ring", "", "ring:19x7"),
        ("ring", "6 0 0 1", "ring:6001"),
    ],
)
def test_a_shape_is_laid_as_its_ghost_shows_it_in_one_edit(app, figure, keys, name):
    app.do(figure)
    app.press((20, 15))
    app.hover((29, 12))
    app.key(*keys.split())
    (ghost,) = app.editor.pointer.drag.preview()
    app.release()
    assert is_like(app, name) and app.editor.world.board.bounds == ghost.bounds
    app.key("Ctrl+Z")
    assert not app.live


@pytest.mark.parametrize(("figure", "name"), [("box", "box:5x5"), ("ring", "ring:11")])
def test_shift_makes_squares_and_circles_but_shift_drag_still_lays_a_run(app, figure, name):
    app.do(figure)
    app.press((20, 15))
    app.editor.pointer.hold_shift(True)
    app.hover((24, 18))
    app.release()
    assert is_like(app, name)
    app.key("C")
    app.drag((5, 5), (14, 7), held="Shift")
    assert is_like(app, "run:10")


@pytest.mark.parametrize("side", [60, 700])
def test_a_sprayed_shape_is_symmetric_soup(gpu, side):
    app = Driver(gpu, (1500, 800), cell_size=1, pixels=(1500, 800))
    app.do("box")
    app.do("symmetry", "left-right")
    app.key("Shift+L", "Shift+B")
    app.drag((10, 10), (9 + side, 9 + side))
    cells = app.cells
    assert np.array_equal(cells, cells[:, ::-1]) and cells.sum() == pytest.approx(0.7 * side**2, rel=0.1)


def test_a_sprayed_stroke_lives_on_under_brians_brain(gpu):
    app = Driver(gpu, grid=GridOptions((200, 200), Rule("Brian's Brain")), pixels=(400, 400))
    app.do("brush_size", 40)
    app.key("Shift+B")
    app.drag((40, 100), (100, 100), (160, 100), (40, 100))
    assert len(app.live) == pytest.approx(0.35 * (120 * 41 + 1257), rel=0.06)
    app.do("go_to", 10)
    assert len(app.live) > 400


def test_a_word_takes_a_typed_height_keeps_its_turn_and_makes_room(app):
    app.do("type_words", "Life")
    app.key("R", "3", "0", "0")
    app.click(app.editor.world.board.grid.centre)
    assert np.array_equal(shape(app), Pattern.load("text:300:Life").rotated().to_array())
    app.editor.mode.wheel(-2)
    app.rest()
    assert app.editor.pointer.stamp_tool.recipe.size == 227


def test_letters_that_the_font_lacks_get_a_message_and_leave_the_stamp(app):
    app.do("type_words", "ab")
    app.do("type_words", "ab漢")
    assert "no letter" in app.said and app.editor.pointer.stamp_tool.recipe.text == "ab"


def test_pasted_text_that_is_no_pattern_offers_to_become_words(app):
    app.host.clipboard = "Happy birthday"
    app.key("Ctrl+V", "Ctrl+Enter")
    assert app.editor.pointer.stamp_tool.recipe.text == "Happy birthday"


@pytest.mark.parametrize("way", ["drop", "choose", "paste", "paste its address"])
def test_a_photograph_becomes_a_dithered_stamp_and_the_board_stays(app, tmp_path, way):
    Image.linear_gradient("L").save(path := tmp_path / "my photo.png")
    app.click((1, 1))
    app.host.chosen_path, app.host.clipboard_picture = path, path.read_bytes()
    app.host.clipboard = path.as_uri() if way == "paste its address" else ""
    app.do(*{"drop": ("drop_file", path), "choose": ("picture",)}.get(way, ("paste",)))
    app.key("2", "0")
    cells = app.editor.pointer.stamp_tool.stamp.cells
    assert app.live == {(1, 1)} and cells.width == 20 and cells.population == pytest.approx(200, abs=12)
    app.do("threshold", 0.8)
    assert app.editor.pointer.stamp_tool.stamp.cells.population < 160


def test_a_dropped_picture_can_still_be_opened_as_a_board_at_a_cell_a_pixel(app, tmp_path):
    Image.fromarray(np.pad(Pattern.load("acorn").to_array(), 2)).save(tmp_path / "acorn.png")
    app.do("drop_file", tmp_path / "acorn.png")
    app.key("Ctrl+Enter")
    assert is_like(app, "acorn") and not app.editor.pointer.stamp_tool.stamp


def test_under_another_rule_its_own_patterns_come_first(app):
    app.do("assign_key", 1, "pulsar")
    app.do("rule", "HighLife")
    first = app.editor.library_list.matching("", Rule("HighLife"))[0]
    assert first.document.rule == Rule("HighLife") and app.editor.stamp_keys[:2] == ["pulsar", first.name]
    app.key("2")
    assert not app.editor.pointer.stamp_tool.other_rule


@pytest.mark.parametrize(
    ("query", "command"),
    [("circle", "ring"), ("undo", "undo"), ("VIDEO", "film"), ("text", "words"), ("save as", "save_as")],
)
def test_the_help_finds_a_command_by_what_it_does(query, command):
    assert help.search(query)[0] is commands.COMMANDS[command]


def test_the_first_screen_brings_back_the_last_board(gpu, app):
    app.drag((1, 1), (30, 1))
    app.editor.close()
    later = Driver(gpu)
    later.do("last_board")
    assert later.live == app.live


@pytest.mark.parametrize("cell_size", [1 / 4, 1])
def test_the_ghost_of_a_photograph_shows_its_greys(gpu, tmp_path, cell_size):
    app = Driver(gpu, (4000, 4000), pixels=(1100, 1100), cell_size=cell_size, choices={"foresight": False})
    Image.linear_gradient("L").save(tmp_path / "ramp.png")
    app.do("drop_file", tmp_path / "ramp.png")
    app.do("stamp_size", 800)
    half = round(400 * cell_size)
    ghost = app.screen()[550 - half : 550 + half, 550 - half : 550 + half, 2]
    assert np.corrcoef([band.mean() for band in np.array_split(ghost, 20)[:-1]], range(19))[0, 1] > 0.99


def test_a_picture_with_nothing_alive_says_so_and_lays_nothing(app, tmp_path):
    Image.new("L", (30, 30), 255).save(tmp_path / "blank.png")
    app.do("drop_file", tmp_path / "blank.png")
    assert "None of it is alive" in app.said
    app.editor.pointer.stamp_tool.gap = 0
    app.click((10, 10))
    assert not app.live
