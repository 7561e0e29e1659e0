"""Each command of the table, from one starting point: a glider at (10, 10) on a 40x30 grid.

A case must also show what the command leaves alone. So a block stands by where a selection is used, and a
command that is not listed in CHANGES_THE_BOARD is checked not to.
"""

from functools import partial
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import oracle
import pytest
from PIL import Image

from gpulife import Pattern
from gpulife.core.rules.gallery import RuleEntry
from gpulife.core.storage import own_rules, sources
from gpulife.core.system import places
from gpulife.editor import commands
from gpulife.editor.modes import atlas

GLIDER = oracle.picture(".O./..O/OOO")


AT_FIRST = {(10, 9), (11, 10), (9, 11), (10, 11), (11, 11)}
BLOCK = {(30, 22), (31, 22), (30, 23), (31, 23)}


def at(array, x, y):
    return {(x + dx, y + dy) for dy, dx in np.argwhere(array).tolist()}


def lives(*groups, generation=0):
    return lambda app: (app.live, app.generation) == (set().union(*groups), generation)


def stepped(generations):
    return at(oracle.step(np.pad(GLIDER, 4), generations), 5, 5)


def take(app, steps):
    """Keys, and "select": the glider and a cell around it, with a block elsewhere."""
    for step in steps.split():
        if step == "select":
            app.drag((30, 22), (31, 22), (31, 23), (30, 23))
            app.drag((8, 8), (12, 12), held="Ctrl")
        else:
            app.key(step)


def turns(turn):
    """The stamp, and with that dropped the selection."""

    def check(app):
        is_turned = held(app) == turn(GLIDER).tolist() and app.live == AT_FIRST | BLOCK
        app.key("Esc")
        app.do(app.tested)
        return is_turned and app.live == at(turn(GLIDER), 9, 9) | BLOCK

    return check


def toggles(is_on):
    def check(app):
        was_on = is_on(app)
        app.do(app.tested)
        return was_on and not is_on(app)

    return check


def state(app):
    world = app.editor.world
    return app.live, app.generation, world.board.rule, len(world.history.done)


def shape(app):
    return oracle.cropped(app.cells).tolist()


def held(app):
    return app.editor.pointer.stamp_tool.stamp.cells.to_array().tolist()


def setting(name, value):
    return lambda app: getattr(app.editor.settings, name) == value


def tools(name, value):
    return lambda app: getattr(app.editor.pointer.pen, name) == value


def after(*steps):
    """Keys, or cells to click or drag between, and then a check."""

    def check(app):
        for step in steps[:-1]:
            app.key(step) if isinstance(step, str) else app.drag(*step)
        return steps[-1](app)

    return check


def scale(app):
    return app.editor.camera.scale


def names(app):
    return [kind.name for kind in app.editor.census.kinds]


def pictures():
    return sorted(places.pictures_folder().iterdir())


def saved(app):
    return sources.load(app.host.chosen_path).cells.to_array().tolist() == GLIDER.tolist()


def draft(spelling):
    return lambda app: str(app.editor.mode.draft.rule) == spelling


def restarts(app):
    app.editor.mode.draft.cells.fill(0)
    app.do(app.tested)
    return app.editor.mode.draft.cells.any()


def recorded(app):
    return next(imageio_ffmpeg.read_frames(str(pictures()[0])))["size"] == (160, 120)


# name: (keys beforehand, values, what must hold afterwards)
def figure(name):
    return lambda app: (app.editor.pointer.tool, app.editor.pointer.pen.figure) == ("run", name)


def in_picture(field, value, *values):
    """Gives the command again with a picture in hand."""

    def check(app):
        Image.linear_gradient("L").save(path := app.host.chosen_path.with_name("ramp.png"))
        app.do("drop_file", path)
        app.do(app.tested, *values)
        return getattr(app.editor.pointer.stamp_tool.recipe, field) == value

    return check


def marks(app):
    return [mark.generation for mark in app.editor.marks.all]


CASES = {
    "line": ("", (), figure("line")),
    "box": ("", (), figure("box")),
    "ring": ("", (), figure("ring")),
    "straight_run": ("L L", (), figure("run")),
    "filled": ("", (), toggles(lambda app: app.editor.pointer.pen.is_filled)),
    "spray": ("", (), toggles(lambda app: app.editor.pointer.pen.density == 0.35)),
    "words": ("", (), toggles(lambda app: app.editor.sheet == "words")),
    "type_words": ("", ("Hi",), lambda app: held(app) == Pattern.load("text:12:Hi").to_array().tolist()),
    "picture": ("Ctrl+S", (), lambda app: "board.rle is not a picture" in app.said),
    "stamp_size": ("", (9,), in_picture("size", 9, 9)),
    "threshold": ("", (0.3,), in_picture("threshold", 0.3, 0.3)),
    "dither": ("", (), in_picture("dither", False)),
    "invert_picture": ("", (), in_picture("invert", True)),
    "controls": ("", (), toggles(lambda app: app.editor.sheet == "controls")),
    "mark": ("N", (), lambda app: marks(app) == [1]),
    "next_mark": ("Q ] ] Q", (), lambda app: app.editor.camera.scale == 4),
    "previous_mark": ("Q ] Q ] Q", (), lambda app: app.editor.camera.scale == 6),
    "remove_mark": ("Q N Q", (), lambda app: marks(app) == [0]),
    "film": ("", (), toggles(lambda app: app.editor.mode is app.editor.film)),
    "film_size": ("Shift+F9", ((1280, 720),), lambda app: app.editor.film.size == (1280, 720)),
    "film_length": ("Shift+F9", (3,), lambda app: app.editor.film.flight.seconds == 3),
    "render_film": ("", (), lambda app: not app.editor.film.rendering),
    "drop_file": ("", (Path(__file__).parents[2] / "patterns/acorn.rle",), lambda app: len(app.live) == 7),
    "last_board": ("", (), lambda app: "no autosaved board" in app.said),
    "play": ("", (), toggles(lambda app: app.editor.playback.playing)),
    "step": ("", (), lives(stepped(1), generation=1)),
    "step_back": ("N N N N", (), lives(stepped(3), generation=3)),
    "reset": ("N N", (), lambda app: lives(AT_FIRST)(app) and after("Ctrl+Z", lives())(app)),
    "faster": ("", (), setting("speed", 60)),
    "slower": ("", (), setting("speed", 15)),
    "ask_generation": ("Tab", (), lambda app: app.editor.wants_generation and app.editor.overlays),
    "go_to": ("", (40,), lambda app: app.editor.world.board.bounds == (19, 19, 3, 3)),
    "seek": ("N N N N", (1,), lambda app: (app.generation, app.editor.world.timeline.end) == (1, 4)),
    "speed": ("", (7,), setting("speed", 7)),
    "pause_on_settle": ("", (), toggles(setting("pause_on_settle", True))),
    "paint": ("E", (), after([(1, 1)], lambda app: (1, 1) in app.live)),
    "erase": ("", (), after([(0, 11), (20, 11)], lambda app: len(app.live) == 2)),
    "run": ("", (), after([(1, 1), (5, 25), (20, 2)], lambda app: len(app.live) == 25)),
    "select": ("", (), after([(1, 1), (3, 4)], lambda app: app.editor.pointer.selection.outline == (1, 1, 3, 4))),
    "pan": ("", (), after([(1, 1), (3, 1)], lambda app: app.editor.camera.left == -8)),
    "larger_brush": ("", (), after([(2, 2)], lambda app: len(app.live) == 10)),
    "smaller_brush": ("} }", (), setting("brush_size", 2)),
    "brush_size": ("", (9,), setting("brush_size", 9)),
    "symmetry": ("", (), after([(1, 1)], lambda app: (38, 1) in app.live)),
    "shape": ("K", (), tools("shape", "broken")),
    "longer_arms": ("", (), tools("arms", 4)),
    "shorter_arms": ("", (), tools("arms", 2)),
    "arms": ("", (7,), tools("arms", 7)),
    "snap": ("", (), toggles(tools("snapping", True))),
    "foresight": ("", (), toggles(setting("foresight", False))),
    "stamp_key": ("", (7,), lambda app: held(app) == oracle.picture("OOO/.O.").tolist()),
    "library": ("", (), toggles(lambda app: app.editor.sheet == "library")),
    "atlas": ("", (), lambda app: app.editor.mode.view.length_at((80, 60)) == 1),
    "rotate": ("select 1", (), turns(lambda cells: np.rot90(cells, -1))),
    "rotate_back": ("select 1", (), turns(np.rot90)),
    "flip_x": ("select 1", (), turns(np.fliplr)),
    "flip_y": ("select 1", (), turns(np.flipud)),
    "advance": ("1 A", (), lambda app: held(app) == oracle.cropped(oracle.step(np.pad(GLIDER, 3), 2)).tolist()),
    "nudge": ("select", (2,), lives(at(GLIDER, 10, 9), BLOCK)),
    "lattice": ("C 1", (), lambda app: np.array_equal(app.cells, np.pad(np.tile(np.pad(GLIDER, 6), (2, 2)), ((0, 0), (5, 5))))),
    "scatter": ("C 5 Ctrl+A", (), lambda app: len(app.live) == 14 and "scatter of 2" in app.said),
    "gap": ("C 1", (2,), after("D", lambda app: len(app.live) == 5 * 8 * 6)),
    "stamp_mode": ("1 X", (), after([(10, 10)], lambda app: shape(app) == np.fliplr(GLIDER).tolist())),
    "stamp_rule": ("Ctrl+V", (), lambda app: str(app.editor.world.board.rule) == "B36/S23" and lives(AT_FIRST)(app)),
    "stamp": ("I I", ("glider",), after([(10, 10)], lambda app: not app.live)),
    "assign_key": ("", (4, "run:3"), after("4", lambda app: held(app) == [[True] * 3])),
    "atlas_shape": ("Shift+A", ("broken",), lambda app: app.editor.mode.view.atlas.name(5) == "broken:5"),
    "atlas_order": ("Shift+A", (True,), lambda app: app.editor.mode.view.lengths.index(49) < app.editor.mode.view.lengths.index(41)),
    "undo": ("select", (), lives(AT_FIRST)),
    "redo": ("select Ctrl+Z Ctrl+Z", (), lives(AT_FIRST)),
    "clear": ("N", (), lambda app: not app.live and app.generation == 0),
    "soup": ("W", (), lambda app: 0.25 < app.cells.mean() < 0.45 and np.array_equal(app.cells, np.fliplr(app.cells))),
    "huge_soup": ("", (), lambda app: app.cells.shape == (960, 1280) and app.cells[-99:, -99:].mean() > 0.2 and app.editor.playback.playing),
    "invert": ("select", (), lives(at(~np.pad(GLIDER, 1), 8, 8), BLOCK)),
    "shrink": ("select", (), lambda app: app.editor.pointer.selection.outline == (9, 9, 3, 3)),
    "select_all": ("select", (), lambda app: app.editor.pointer.selection.outline == (9, 9, 23, 15)),
    "copy": ("select", (), lambda app: app.host.clipboard == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
    "cut": ("select", (), lambda app: "bo$2bo$3o!" in app.host.clipboard and app.live == BLOCK),
    "paste": ("Ctrl+A Ctrl+C", (), lambda app: held(app) == GLIDER.tolist()),
    "clear_selection": ("select", (), lives(BLOCK)),
    "soup_selection": ("select", (), lambda app: app.live - at(np.ones((5, 5)), 8, 8) == BLOCK and app.live - BLOCK not in (AT_FIRST, set())),
    "escape": ("F11 1", (), after("Esc", "Esc", lambda app: not (app.editor.pointer.stamp_tool.stamp or app.host.is_fullscreen or app.host.closed))),
    "keep_selection": ("select", ("My ship",), lambda app: app.editor.library_list.matching("my ship")[0].document.cells.population == 5),
    "density": ("", (1.0,), after("S", lambda app: app.cells.all())),
    "rules": ("", (), toggles(lambda app: app.editor.is_board_covered)),
    "rules_layout": ("Shift+U", (range(3), 5), lambda app: app.editor.rules.room == 5),
    "take_rule": ("Shift+U", (RuleEntry("/2/3"),), lambda app: app.editor.world.board.rule.states == 3 and not app.editor.is_board_covered and lives(AT_FIRST)(app)),
    "rules_shelf": ("Shift+U", ("yours",), lambda app: app.editor.mode.entries == []),
    "similar_rules": ("Shift+U", (RuleEntry("/2/3"),), lambda app: app.editor.mode.shelf == "similar" and draft("/2/3")(app)),
    "edit_rule": ("Shift+U", (RuleEntry("/2/3"),), draft("/2/3")),
    "type_rule": ("Shift+U", ("star wars",), draft("345/2/4")),
    "toggle_count": ("Shift+U", ("B6",), draft("B36/S23")),
    "rule_states": ("Shift+U", (5,), draft("23/3/5")),
    "restart_rule": ("Shift+U", (), restarts),
    "keep_rule": ("Shift+U", ("Mine",), lambda app: [(own.name, own.rule) for own in own_rules.listed()[0]] == [("Mine", "B3/S23")]),
    "forget_rule": ("Shift+U", (RuleEntry("/2/3", "Mine"),), lambda app: "Forgot Mine" in app.said),
    "rule": ("", ("b36s23",), lambda app: str(app.editor.world.board.rule) == "B36/S23" and lives(AT_FIRST)(app)),
    "edges": ("", ("wrap",), lambda app: app.editor.world.board.grid.edges == "wrap" and lives(AT_FIRST)(app)),
    "resize": ("", ((20, 30),), lambda app: len(app.live) == 4 and "1 live cell" in app.said),
    "fill_window": ("", (1 / 4,), lambda app: app.cells.shape == (480, 640) and scale(app) == 1 / 4 and app.live == at(GLIDER, 9, 9)),
    "zoom_in": ("", (), lambda app: scale(app) == 6 and app.editor.pointer.cell == (10, 10)),
    "zoom_out": ("", (), lambda app: scale(app) == 3 and app.live == at(GLIDER, 9, 9) and app.cells.shape == (40, 54)),
    "pan_view": ("", (2,), lambda app: (app.editor.camera.left, app.editor.camera.top) == (15, 0)),
    "fit": ("] ] Left", (), lambda app: app.editor.camera.visible == (0, 0, 40, 30)),
    "fit_cells": ("select", (), lambda app: scale(app) == 12 and app.editor.camera.cell_at((80, 60)) == (10, 10)),
    "follow": ("", (), after(*"N" * 40, lambda app: app.editor.camera.cell_at((80, 60)) == (20, 20))),
    "loupe": ("[", (), lambda app: app.editor.display.loupe.camera.cell_at((140, 140)) == app.editor.pointer.cell),
    "centre_on": ("] ]", ((30.5, 20.5), True), lambda app: app.editor.camera.cell_at((80, 60)) == (30, 20)),
    "fullscreen": ("", (), toggles(lambda app: app.host.is_fullscreen)),
    "panel": ("", (), toggles(lambda app: not app.editor.overlays)),
    "help": ("", (), toggles(lambda app: app.editor.sheet == "help")),
    "clear_trails": ("N N N N Tab", (), lambda app: at(app.screen()[2::4, 2::4].sum(axis=2) > 40, 0, 0) == stepped(4)),
    "trail_mode": ("", (), setting("trail_mode", "exposure")),
    "theme": ("", ("ink",), lambda app: app.screen()[100, 150].tolist() == [255] * 3),
    "glow": ("", (), toggles(setting("glow", True))),
    "trails": ("", (0,), setting("trails", 0)),
    "colours": ("", (("#102030", "red", "white"),), lambda app: app.screen()[100, 150].tolist() == [16, 32, 48]),
    "grid_lines": ("C T Tab ] ]", (), lambda app: len(np.unique(app.screen().reshape(-1, 3), axis=0)) == 1),
    "reduced_flicker": ("", (), toggles(setting("reduced_flicker", True))),
    "census": ("select", (), lambda app: app.editor.sheet == "census" and names(app) == ["glider"]),
    "recount": ("Shift+C C", (), lambda app: names(app) == []),
    "visit": ("Shift+C", (None,), lambda app: app.editor.camera.cell_at((80, 60)) == (10, 10)),
    "visit_next": ("Shift+C", (), lambda app: app.editor.census.visited == (9, 9, 3, 3)),
    "copy_apgcode": ("Shift+C Shift+N", (), lambda app: app.host.clipboard == "xq4_153"),
    "open_clipboard": ("Ctrl+A Ctrl+X", (), lambda app: app.editor.world.board.bounds == (511, 511, 3, 3)),
    "new": ("", (), lambda app: not app.live and str(app.editor.world.board.rule) == "B3/S23" and after("Ctrl+Z", lives(AT_FIRST))(app)),
    "recent": ("", (), lambda app: app.editor.sheet == "recent"),
    "accept": ("N N N N N N N N S [", (), lambda app: app.cells.shape == (40, 54)),
    "about": ("", (), lambda app: app.editor.sheet == "about"),
    "poster": ("select", (), lambda app: [len(set(Image.open(file).size)) for file in pictures()] == [1]),
    "open": ("Ctrl+S C", (), lambda app: shape(app) == GLIDER.tolist()),
    "open_path": ("", (Path(__file__).parents[1] / "core/pattern-cases/lwss.rle.gz",), lambda app: app.editor.world.population == 9),
    "save": ("", (), saved),
    "save_as": ("Ctrl+S", (), lambda app: saved(app) and app.host.times_asked == 2),
    "screenshot": ("F12", (), lambda app: [Image.open(file).size for file in pictures()] == [(160, 120)] * 2),
    "record": ("F9", (), recorded),
    "quit": ("", (), lambda app: app.host.closed),
}  # fmt: skip
CHANGES_THE_BOARD = """step step_back reset go_to seek nudge lattice scatter undo redo clear soup huge_soup cut
invert clear_selection soup_selection stamp_rule rule take_rule edges resize fill_window accept
play last_board drop_file zoom_out new open open_path open_clipboard"""


@pytest.mark.parametrize("name", commands.COMMANDS)
def test_command(app, tmp_path, monkeypatch, name):
    monkeypatch.setattr(atlas, "Atlas", partial(atlas.Atlas, lengths=(1, 5, 41, 49)))
    app.host.chosen_path = tmp_path / "board.rle"
    app.host.clipboard = "x = 3, y = 1, rule = B36/S23\n3o!"
    app.key("1")
    app.click((10, 10))
    app.key("Esc")
    keys, values, check = CASES[name]
    take(app, keys)
    app.tested, before = name, state(app)
    app.do(name, *values)
    assert name in CHANGES_THE_BOARD.split() or state(app) == before
    assert check(app), app.said


def test_no_key_is_bound_twice():
    keys = [key for command in commands.COMMANDS.values() for key in command.keys.split()]
    assert len(keys) == len(set(keys))


def test_the_manual_lists_the_table():
    manual = (Path(__file__).parents[2] / "docs/controls.md").read_text(encoding="utf-8")
    for rows in commands.help_rows().values():
        for keys, label in rows:
            assert f"| `{keys}` | {label} |" in manual, "run scripts/controls.py"
