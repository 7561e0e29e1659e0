"""Rules under which a generation's parity or a row's place matters, and selections across a torus's seam."""

import numpy as np
import pytest
from driver import Driver
from PIL import Image

from gpulife import Life, Pattern, Rule
from gpulife.core.system import places
from gpulife.gpu.engine import GridOptions

SHIP = Pattern.load("eppsteins-knightship")


def shape(cells):
    return Pattern.from_array(cells).to_array().tolist()


def at_generation(gpu, generation):
    app = Driver(gpu, grid=GridOptions((120, 120), SHIP.rule), pixels=(480, 480))
    app.do("go_to", generation)
    return app


@pytest.mark.parametrize("generation", [0, 1])
def test_a_stamp_is_laid_in_step_with_a_rule_that_alternates(gpu, generation):
    app = at_generation(gpu, generation)
    app.do("stamp", "eppsteins-knightship")
    app.click((60, 60))
    app.do("go_to", 20)
    assert shape(app.cells) == SHIP.advanced(20).to_array().tolist()
    with Life(120, 120, SHIP.rule) as life:
        life.step(generation)
        life.stamp(SHIP, 55, 55)
        life.step(20 - generation)
        assert shape(life.read()) == SHIP.advanced(20).to_array().tolist()


@pytest.mark.parametrize("pasted_at", [0, 1])
def test_a_copy_keeps_its_parity(gpu, pasted_at):
    app, other = at_generation(gpu, 0), at_generation(gpu, pasted_at)
    app.do("stamp", "eppsteins-knightship")
    app.click((60, 60))
    app.key("Esc", "N", "Ctrl+A", "Ctrl+C")
    other.host.clipboard = app.host.clipboard
    other.key("Ctrl+V")
    other.click((60, 60))
    assert shape(other.cells) == SHIP.advanced(2 - pasted_at).to_array().tolist()


def test_advancing_a_selection_keeps_it_in_step(gpu):
    app = at_generation(gpu, 0)
    app.do("stamp", "eppsteins-knightship")
    app.click((60, 60))
    app.key("Esc")
    app.drag((30, 30), (90, 90), held="Ctrl")
    app.key("A", "A", "N")
    assert shape(app.cells) == SHIP.advanced(5).to_array().tolist()


def test_stamping_a_pattern_of_another_rule_warns():
    with Life(64, 64) as life, pytest.warns(UserWarning, match="meant for B36/S23"):
        life.stamp(Pattern.parse("x = 3, y = 1, rule = HighLife\n3o!"), 1, 1)


@pytest.mark.parametrize("symmetry", ["none", "left-right"])
def test_a_soup_under_a_wolfram_rule_is_one_row(gpu, symmetry):
    app = Driver(gpu, grid=GridOptions((64, 32), Rule("Rule 30"), soup=0.5))
    assert {y for _, y in app.live} == {0}
    app.do("symmetry", symmetry)
    app.key("N", "S")
    above = np.pad(app.cells[0], 1)
    app.key("N")
    assert {y for _, y in app.live} == {0, 1}
    assert np.array_equal(app.cells[1], above[:-2] ^ (above[1:-1] | above[2:]))


@pytest.fixture
def across_the_seam(gpu):
    """A beehive and a block are selected, and the seam runs through the beehive."""
    app = Driver(gpu, grid=GridOptions((40, 30), edges="wrap"))
    for cell in [(10, 6), (11, 5), (12, 5), (13, 6), (12, 7), (11, 7), (17, 5), (18, 5), (17, 6), (18, 6)]:
        app.click(cell)
    app.drag((8, 3), (20, 9), held="Ctrl")
    app.key("Shift+F12")
    app.editor.pointer.selection.move(28, 0)
    app.rest()
    return app


def test_the_census_and_the_name_are_of_the_whole_selection(across_the_seam):
    app = across_the_seam
    app.think()
    assert app.editor.namer.answer.apgcode.startswith("xs10_")
    app.key("Shift+C")
    assert sorted(kind.name for kind in app.editor.census.kinds) == ["beehive", "block"]


def test_so_is_the_poster(across_the_seam):
    (first,) = places.pictures_folder().iterdir()
    across_the_seam.key("Shift+F12")
    (second,) = set(places.pictures_folder().iterdir()) - {first}
    whole, stitched = (np.asarray(Image.open(path).convert("L")) > 100 for path in (first, second))
    assert whole.any() and whole.shape == stitched.shape and (whole != stitched).mean() < 0.01
