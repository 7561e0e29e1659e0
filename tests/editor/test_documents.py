import json
import math
import os
import time

import numpy as np
import pytest
from driver import Driver

from gpulife import GpulifeError, Pattern
from gpulife.core.storage import autosave, sources
from gpulife.core.system import places
from gpulife.editor.world import autosaver
from gpulife.gpu.engine.opening import GridOptions


def test_opening_brings_rule_and_grid_or_makes_room(app, tmp_path):
    (tmp_path / "torus").write_text("#CXRLE Pos=3,2 Gen=7\nx = 3, y = 3, rule = B36/S23:T11,9\nbo$2bo$3o!")
    app.do("open_path", tmp_path / "torus")
    board = app.editor.world.board
    assert (board.grid.width, board.grid.edges, str(board.rule), board.generation) == (
        11,
        "wrap",
        "B36/S23",
        7,
    )
    assert board.bounds == (8, 6, 3, 3)
    (tmp_path / "long").write_text("500o!")
    app.do("open_path", tmp_path / "long")
    bounds = app.editor.world.board.bounds
    assert bounds.width == 500 and bounds.x >= 32
    assert bounds.intersection(app.editor.camera.visible) == bounds


@pytest.mark.parametrize(
    ("text", "cause"),
    [("x = 500, y = 1, rule = B3/S23:P40,30\n500o!", "500x1"), ("x = 5, y = 4\nbo2bo$o3", "truncated")],
)
def test_a_file_that_will_not_open_leaves_the_board(gpu, tmp_path, text, cause):
    app = Driver(gpu, (40, 30))
    app.click((1, 1))
    (tmp_path / "bad.rle").write_text(text)
    app.do("open_path", tmp_path / "bad.rle")
    assert cause in app.said and "bad.rle" in app.said
    assert app.live == {(1, 1)} and len(app.editor.world.history.done) == 1


def test_saving_asks_for_a_name_once(app, tmp_path):
    app.host.chosen_path = tmp_path / "drawing"
    for population in (1, 2):
        app.click((population, 1))
        app.key("Ctrl+S")
        assert sources.load(tmp_path / "drawing.rle").cells.population == population
    assert app.host.times_asked == 1


def test_an_edit_is_autosaved_soon_and_resumes(gpu, app, monkeypatch):
    monkeypatch.setattr(autosaver, "DELAY", 0)
    app.drag((3, 3), (20, 9))
    app.rest()
    assert np.array_equal(Driver(gpu, loaded=sources.load(autosave.newest_first()[0])).cells, app.cells)


def test_the_autosave_does_not_wait_behind_a_long_journey(gpu, monkeypatch):
    monkeypatch.setattr(autosaver, "DELAY", 1000)
    app = Driver(gpu, grid=GridOptions((40, 30), edges="wrap"))
    app.key("1")
    app.click((9, 9))
    drawing = app.cells
    app.give("go_to", 10**12)
    while not app.generation:
        app.tick(budget=0)
    app.key("Esc", "Esc")
    assert np.array_equal(Driver(gpu, loaded=sources.load(autosave.newest_first()[0])).cells, drawing)


def test_an_untouched_editor_leaves_the_autosave_alone(gpu, app):
    app.click((3, 3))
    app.editor.close()
    saved = {path: path.read_bytes() for path in autosave.newest_first()}
    for idle in (Driver(gpu), Driver(gpu, loaded=sources.load("acorn"), play=True)):
        idle.play(0.2)
        idle.key("]", "T")
        idle.editor.close()
    assert saved and saved == {path: path.read_bytes() for path in autosave.newest_first()}


def autosaved_populations():
    return [Pattern.load(path).population for path in autosave.newest_first()]


def test_a_drawing_outlasts_any_number_of_boards_that_were_only_touched(gpu, tmp_path):
    first, second = Driver(gpu), Driver(gpu)
    first.drag((1, 1), (30, 1))
    first.editor.close()
    (tmp_path / "ship").write_text("xq4_153")
    for _ in range(8):
        second.do("open_path", tmp_path / "ship")
        second.click((500, 500))
    second.editor.close()
    assert autosaved_populations() == [6] * 8 + [30]


def test_autosaves_are_pruned_by_bytes_but_never_a_living_windows(app, monkeypatch):
    def saved(second, size, ending=""):
        path = places.autosave_folder() / f"20260101-0000{second:02}-abcdef{ending}.npz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(size))
        os.utime(path, (time.time() + second - 60 * (not ending.startswith("-p")),) * 2)
        return path

    monkeypatch.setattr(autosave, "BUDGET", 2**18)
    kept = [saved(1, 900), saved(2, 900), saved(5, 2**21), saved(0, 2**21, f"-p{os.getppid()}-run")]
    doomed = [saved(3, 2**21), saved(4, 900, "-run")]
    app.click((1, 1))
    app.editor.close()
    assert all(path.exists() for path in kept) and not any(path.exists() for path in doomed)


@pytest.mark.parametrize("key", ["S", "C", "Ctrl+N"])
def test_a_board_that_is_replaced_keeps_its_autosave_and_its_file(app, tmp_path, key):
    app.host.chosen_path = tmp_path / "pond.rle"
    app.drag((1, 1), (30, 1))
    app.key("Ctrl+S")
    app.host.chosen_path = None
    app.key(key)
    app.click((5, 5))
    app.key("Ctrl+S")
    assert app.host.times_asked == 2 and Pattern.load(tmp_path / "pond.rle").population == 30
    assert app.editor.saver.title == "*Untitled - gpulife"
    app.key("Ctrl+Z", "Ctrl+Z")
    assert app.editor.saver.title == "pond.rle - gpulife"
    app.click((5, 5))
    assert app.editor.saver.title == "*pond.rle - gpulife"
    app.key("Ctrl+S")
    assert app.host.times_asked == 2 and Pattern.load(tmp_path / "pond.rle").population == 31
    app.key(key)
    app.editor.close()
    assert 31 in autosaved_populations()


NOTED = "x = 3, y = 1\n3o!\nnotes that only the file has\n"


def opened_with_output(gpu, path):
    path.write_text(NOTED)
    return Driver(gpu, loaded=sources.load(path), source=path, output=path)


def test_an_unchanged_board_is_not_written_over_its_file(gpu, tmp_path):
    app = opened_with_output(gpu, tmp_path / "mine.rle")
    app.click((500, 500))
    app.key("Ctrl+Z", "N", "Backspace", "Ctrl+S")
    app.editor.close()
    assert (tmp_path / "mine.rle").read_text() == NOTED


def test_a_board_opened_later_never_goes_to_the_output(gpu, tmp_path):
    app = opened_with_output(gpu, tmp_path / "mine.rle")
    app.click((500, 500))
    (tmp_path / "ship").write_text("xq4_153")
    app.do("open_path", tmp_path / "ship")
    app.key("C", "Ctrl+Z", "Ctrl+S")
    app.editor.close()
    assert app.host.times_asked == 1 and Pattern.load(tmp_path / "mine.rle").population == 4


def test_clearing_does_not_end_the_output(gpu, tmp_path):
    app = opened_with_output(gpu, tmp_path / "mine.rle")
    app.key("C")
    app.click((500, 500))
    app.editor.close()
    assert Pattern.load(tmp_path / "mine.rle").population == 1


@pytest.mark.parametrize(("name", "offered"), [("three.cells", "three.cells"), ("three.txt", "three.rle")])
def test_a_file_from_the_command_line_is_named_and_offered(gpu, tmp_path, name, offered):
    (tmp_path / name).write_text("OOO\n")
    app = Driver(gpu, loaded=sources.load(tmp_path / name), source=tmp_path / name)
    app.key("Ctrl+S")
    assert app.editor.saver.title == f"{name} - gpulife" and app.host.offered == tmp_path / offered


def test_a_drawing_on_a_large_soup_is_autosaved_though_the_soup_is_not(gpu, monkeypatch):
    monkeypatch.setattr(autosaver, "DELAY", 0)
    monkeypatch.setattr(autosaver, "LARGE", 4000)
    app = Driver(gpu, (256, 256))
    app.key("S")
    assert not autosaved_populations()
    app.click(tuple(np.argwhere(~app.cells)[0][::-1].tolist()))
    assert autosaved_populations() == [app.editor.world.population]


def test_windows_that_take_turns_keep_an_autosave_each(gpu, monkeypatch):
    monkeypatch.setattr(autosaver, "DELAY", 0)
    first, second = Driver(gpu), Driver(gpu)
    for x in range(4):
        first.click((x, 1))
        second.drag((x, 1), (x, 2))
    assert sorted(autosaved_populations()) == [4, 8]


def test_an_opened_file_and_the_drawing_before_it_never_overwrite_each_other(app, tmp_path):
    (tmp_path / "ship").write_text("xq4_153")
    app.drag((1, 1), (30, 1))
    app.do("open_path", tmp_path / "ship")
    app.host.chosen_path = tmp_path / "ship.rle"
    app.key("Ctrl+S")
    app.editor.autosaver.save_on_exit()
    assert autosaved_populations() == [30]
    app.host.chosen_path = None
    app.key("Ctrl+Z", "Ctrl+S")
    assert app.host.times_asked == 2 and Pattern.load(tmp_path / "ship.rle").population == 5


def test_a_description_is_saved_until_the_board_is_cleared(app, tmp_path):
    def saved_name():
        app.key("Ctrl+S")
        return Pattern.load(app.host.chosen_path).name

    (tmp_path / "in.rle").write_text("#N Ship\nbo$2bo$3o!")
    app.host.chosen_path = tmp_path / "out.rle"
    app.do("open_path", tmp_path / "in.rle")
    app.do("resize", (50, 50))
    assert app.editor.saver.title == "*in.rle - gpulife"
    assert saved_name() == "Ship"
    app.key("C")
    assert saved_name() == ""
    app.key("Ctrl+Z")
    assert saved_name() == "Ship"


def test_a_failed_output_is_rescued(gpu, tmp_path):
    app = Driver(gpu, loaded=sources.load("acorn"), output=tmp_path / "gone" / "out.rle")
    with pytest.raises(GpulifeError, match="--resume"):
        app.editor.close()
    assert sources.as_document(sources.load(autosave.newest_first()[0])).cells.population == 7


def test_choices_are_remembered_and_flags_are_not(gpu):
    app = Driver(gpu, choices={"glow": True})
    app.do("theme", "ink")
    app.do("speed", math.inf)
    app.editor.close()
    later = Driver(gpu).editor.settings
    assert (later.theme, later.speed, later.glow) == ("ink", math.inf, False)
    assert Driver(gpu, choices={"theme": "aurora"}).editor.settings.theme == "aurora"


def test_version_1_settings_open(gpu):
    stored = {
        "version": 1,
        "theme": "ink",
        "trails": 8,
        "trail_mode": "activity",
        "glow": True,
        "speed": "max",
    }
    stored |= {"reduced_flicker": True, "brush_size": 3, "soup_density": 0.2, "foresight": False}
    stored |= {
        "pause_on_settle": True,
        "stamp_keys": ["acorn"] * 9,
        "open_sections": [],
        "from_the_future": 1,
    }
    places.settings_file().parent.mkdir(parents=True)
    places.settings_file().write_text(json.dumps(stored), encoding="utf-8-sig")
    app = Driver(gpu)
    assert not app.said
    assert (app.editor.settings.brush_size, app.editor.settings.stamp_keys) == (3, ("acorn",) * 9)


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "\xff",
        '{"theme": 3}',
        '{"theme": "x"}',
        '{"speed": NaN}',
        '{"stamp_keys": [1]}',
        '{"trails": "9"}',
    ],
)
def test_damaged_settings_are_reported_and_set_aside(gpu, text):
    path = places.settings_file()
    path.parent.mkdir(parents=True)
    path.write_bytes(text.encode("latin-1"))
    assert "damaged" in Driver(gpu).said
    assert [file.read_bytes() for file in path.parent.iterdir()] == [text.encode("latin-1")]
    assert not path.exists()


@pytest.mark.parametrize("ticks", range(8))
def test_saving_while_another_file_opens_never_mixes_the_two(gpu, monkeypatch, tmp_path, ticks):
    monkeypatch.setattr(gpu, "slice_tiles", 2)
    monkeypatch.setattr(autosaver, "DELAY", 0)
    app = Driver(gpu, (300, 300), cell_size=4)
    app.host.chosen_path = tmp_path / "mine.rle"
    app.drag((140, 150), (160, 150))
    app.key("Ctrl+S")
    app.host.chosen_path = None
    (tmp_path / "other.rle").write_text("200o$" * 200 + "!")
    app.give("open_path", tmp_path / "other.rle")
    while ticks and app.editor.world.tasks.waiting:
        app.editor.world.tasks.collect()
    for _ in range(ticks - 1):
        app.tick(budget=0)
    app.do("save")
    assert Pattern.load(tmp_path / "mine.rle").population == 21 and autosaved_populations() == [21]


def test_looking_at_files_pushes_no_drawing_out_of_the_autosaves(gpu, tmp_path):
    app = Driver(gpu, (40, 30))
    app.drag((1, 1), (30, 1))
    (tmp_path / "ship").write_text("xq4_153")
    for _ in range(9):
        app.do("open_path", tmp_path / "ship")
        app.key("N")
    app.editor.close()
    assert 30 in autosaved_populations()


def test_a_drawing_on_a_huge_grid_is_autosaved(gpu, monkeypatch):
    monkeypatch.setattr(autosaver, "DELAY", 0)
    app = Driver(gpu, (16384, 16384), cell_size=4)
    app.drag((8180, 8190), (8200, 8190), held="Shift")
    app.rest()
    assert autosaved_populations() == [21]


def test_the_clipboard_opens_as_a_board_with_its_rule_grid_and_position(app):
    app.host.clipboard = "#CXRLE Pos=3,2\n#N Mine\nx = 3, y = 3, rule = B3/S2-i34q:T11,9\nbo$2bo$3o!"
    app.key("Ctrl+Shift+O")
    board = app.editor.world.board
    assert (str(board.rule), board.grid.edges, board.bounds) == ("B3/S2-i34q", "wrap", (8, 6, 3, 3))
    assert board.description.name == "Mine"


def test_a_stamp_from_another_rule_offers_it(app):
    app.host.clipboard = "x = 3, y = 1, rule = B36/S23\n3o!"
    app.key("Ctrl+V")
    assert "U switches" in app.said
    app.key("U")
    assert str(app.editor.world.board.rule) == "B36/S23" and app.editor.pointer.stamp_tool.other_rule is None
    assert "U switches" not in app.said


def test_a_failed_autosave_is_tried_again(app, monkeypatch):
    monkeypatch.setattr(autosaver, "DELAY", 0)
    monkeypatch.setattr(autosaver, "RETRY_DELAY", 0.2)
    places.autosave_folder().parent.mkdir(parents=True, exist_ok=True)
    places.autosave_folder().touch()
    app.click((1, 1))
    app.rest()
    assert "cannot autosave" in app.said
    places.autosave_folder().unlink()
    time.sleep(0.2)
    app.rest()
    assert autosaved_populations() == [1]


def test_undo_and_redo_of_an_open_keep_its_framing_and_the_right_board_to_resume(app, tmp_path):
    app.drag((1, 1), (30, 1))
    (tmp_path / "ship").write_text("xq4_153")
    app.do("open_path", tmp_path / "ship")
    camera = app.editor.camera
    app.key("N", "Ctrl+Z", "Ctrl+Y")
    assert app.editor.camera_controller.camera == camera
    app.key("N", "Ctrl+Z")
    app.editor.close()
    assert autosaved_populations()[0] == 30


def test_a_scene_of_the_wall_display_is_not_saved_over_the_one_before(gpu, tmp_path):
    app = Driver(gpu, (64, 64), ambient=True)
    app.host.chosen_path = tmp_path / "keep.rle"
    app.key("Ctrl+S")
    while app.editor.mode.scenes < 2:
        app.tick(0.5)
    app.key("Ctrl+S")
    assert app.host.times_asked == 2


def test_quitting_says_so_if_it_cuts_short_what_a_save_was_waiting_for(gpu, tmp_path):
    app = Driver(gpu, (64, 64), loaded=sources.load("glider"), output=tmp_path / "out.rle")
    app.give("go_to", 500)
    app.give("save")
    assert app.editor.close() == ["Quitting stopped the board at generation 0"]


@pytest.mark.parametrize("then", ["open it", "open another", "quit"])
def test_an_empty_window_leaves_the_file_of_its_output_alone(gpu, tmp_path, then):
    for name in ("mine.rle", "other.rle"):
        (tmp_path / name).write_text(NOTED)
    app = Driver(gpu, output=tmp_path / "mine.rle")
    if then != "quit":
        app.do("open_path", tmp_path / ("mine.rle" if then == "open it" else "other.rle"))
    app.editor.close()
    assert (tmp_path / "mine.rle").read_text() == NOTED


def test_opening_the_output_again_goes_back_to_it(gpu, tmp_path):
    app = opened_with_output(gpu, tmp_path / "mine.rle")
    app.key("C")
    app.do("open_path", tmp_path / "mine.rle")
    assert (tmp_path / "mine.rle").read_text() == NOTED
    app.click((500, 500))
    app.editor.close()
    assert Pattern.load(tmp_path / "mine.rle").population == 4


def test_a_click_in_the_ash_does_not_replace_the_drawings_autosave(app):
    app.drag((5, 15), (30, 15))
    app.do("go_to", 200)
    app.click((1, 1))
    app.editor.close()
    assert autosaved_populations() == [len(app.live), 26]


def test_soup_over_all_the_cells_does_not_replace_it_either(app):
    app.drag((5, 5), (30, 25))
    app.key("Ctrl+A", "Shift+S")
    app.editor.close()
    assert autosaved_populations() == [len(app.live), 26]


def test_files_that_failed_as_their_drawing_was_left_are_written_on_quitting(gpu, tmp_path):
    app = Driver(gpu, output=tmp_path / "gone" / "out.rle")
    places.autosave_folder().parent.mkdir(parents=True, exist_ok=True)
    places.autosave_folder().touch()
    app.drag((1, 1), (30, 1))
    app.key("Ctrl+N")
    places.autosave_folder().unlink()
    (tmp_path / "gone").mkdir()
    app.editor.close()
    assert autosaved_populations() == [30] and Pattern.load(tmp_path / "gone" / "out.rle").population == 30


def test_no_number_of_soups_pushes_out_the_windows_own_drawing(app, monkeypatch):
    monkeypatch.setattr(autosave, "BUDGET", 2**18)
    app.drag((1, 1), (30, 1))
    app.key(*"S" * 8)
    assert 30 in autosaved_populations() and len(autosaved_populations()) <= 4


def test_the_users_own_colours_outlast_a_change_of_theme(gpu, app):
    app.do("colours", ("#102030", "white"))
    app.key("Ctrl+T")
    app.editor.close()
    later = Driver(gpu)
    assert later.screen()[100, 150].tolist() != [16, 32, 48]
    later.do("theme", "your colours")
    assert later.screen()[100, 150].tolist() == [16, 32, 48]
