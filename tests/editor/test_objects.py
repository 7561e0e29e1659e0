"""Foresight, the naming of objects, and the census, as the window uses them."""

import math
import re
from contextlib import closing

import numpy as np
import oracle
import pytest
from driver import Driver

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage import sources
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.editor.notices import Notices
from gpulife.editor.views.atlas import LABEL, TOOLBAR, AtlasView
from gpulife.gpu.analysis.atlas import Atlas
from gpulife.gpu.analysis.forecast import Aim, foresee
from gpulife.gpu.engine.board import Board
from gpulife.gpu.engine.opening import GridOptions

OPEN, HUGE, EDGE = Grid(480, 270, "open"), Grid(15360, 8640), "touches the edge"


def placed(name, x, y):
    return sources.load(name).cells.moved(x, y)


def forecast_of(gpu, grid, aimed, *others, mode="add"):
    with closing(Board(gpu, grid, LIFE)) as board:
        complete(board.paint(Cells.empty().union(*others)))
        return complete(foresee(board, Aim((aimed,), mode)))


def test_an_aimed_run_is_foreseen_while_the_board_waits(gpu):
    app = Driver(gpu, (128, 128), pixels=(600, 600), play=True)
    app.press((44, 64), held="Shift")
    app.hover((84, 64))
    app.think()
    forecast = app.editor.foresight.answer
    assert (forecast.verdict, forecast.warning) == (
        "settles after 209, leaves 4 pulsars, 12 blocks and 8 more",
        "",
    )
    cells = oracle.centred(np.ones((1, 41)), 128, 128)
    reach = cells.copy()
    for _ in range(212):
        cells = oracle.step(cells)
        reach |= cells
    assert forecast.reach == Cells.from_array(reach) and not app.live


@pytest.mark.parametrize(
    ("name", "at", "grid", "verdict", "warning"),
    [
        ("glider", (20, 20), OPEN, "c/4 diagonal", ""),
        ("glider", (20, 20), Grid(40, 40), "c/4 diagonal, then settles at 71, leaves a block", EDGE),
        ("glider", (9000, 900), HUGE, "c/4 diagonal, to the edge", ""),
        ("lwss", (20, 20), Grid(40, 40, "wrap"), "c/2 orthogonal", ""),
        ("pulsar", (20, 20), Grid(40, 40), "oscillator of period 3", ""),
        ("pond-collision", (20, 20), OPEN, "settles at 13, leaves a pond", ""),
        (
            "r-pentomino",
            (239, 134),
            OPEN,
            "settles at 1,103, leaves 8 blocks, 4 blinkers and 7 more; 6 gliders escape",
            "",
        ),
        (
            "r-pentomino",
            (239, 134),
            Grid(480, 270),
            "settles at 1,208, leaves 14 blocks, 4 blinkers and 7 more",
            EDGE,
        ),
        (
            "herschel",
            (9000, 4000),
            HUGE,
            "burns out at 128, leaves 2 blocks and a ship; sends 2 gliders to the edge",
            "",
        ),
        ("run:8", (0, 9), Grid(4096, 4096, "wrap"), "settles at 48, leaves 4 blocks and 4 beehives", EDGE),
        ("blinker-puffer", (20, 20), OPEN, "keeps growing", ""),
        ("run:9000", (0, 5), HUGE, "too large to foresee", ""),
    ],
)
def test_forecasts(gpu, name, at, grid, verdict, warning):
    forecast = forecast_of(gpu, grid, placed(name, *at))
    assert (forecast.verdict, forecast.warning) == (verdict, warning)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize(
    ("name", "at"), [("r-pentomino", (10, 10)), ("run:41", (2, 3)), ("herschel", (30, 20))]
)
def test_a_forecast_is_true_of_the_grid_under_it(gpu, name, at, edges):
    aimed, cells = placed(name, *at), np.zeros((50, 60), bool)
    cells[aimed.bounds.slices] = aimed.to_array()
    settled_at, _, _ = oracle.fate(cells, 5000, edges=edges)
    assert re.search(rf" at {settled_at:,}(,|$)", forecast_of(gpu, Grid(60, 50, edges), aimed).verdict)


@pytest.mark.parametrize(
    ("name", "grid", "period"),
    [
        ("gosper-glider-gun", Grid(80, 80), 30),
        ("gosper-glider-gun", Grid(80, 80, "wrap"), 30),
        ("new-gun", HUGE, 46),
        ("b-52-bomber", OPEN, 104),
        ("simkin-glider-gun", OPEN, 120),
    ],
)
def test_a_gun_is_a_gun_on_any_grid(gpu, name, grid, period):
    assert forecast_of(gpu, grid, placed(name, 20, 20)).verdict == f"gun, period {period}"


def test_a_run_that_grows_the_grid_is_foreseen_on_the_grid_that_it_gets(gpu):
    run = placed("run:41", -10, 10)
    with closing(Board(gpu, Grid(20, 20), LIFE)) as board:
        forecast = complete(foresee(board, Aim((run,), grid=board.grid.resized(200, 200))))
    assert forecast.verdict.startswith("settles at 209,") and forecast.reach.clipped(run.bounds).width == 41


def test_a_glider_does_not_escape_if_a_far_block_lies_in_its_way(gpu):
    near, far = (
        forecast_of(gpu, Grid(1024, 1024, "open"), placed("glider", 10, 10), placed("block", at, at)).verdict
        for at in (30, 930)
    )
    hit_at = int(re.search(r"at (\d+)", near)[1])
    assert far == near.replace(str(hit_at), f"{hit_at + 4 * 900:,}")


@pytest.mark.parametrize("offset", range(-2, 3))
def test_a_glider_aimed_at_a_block_is_foreseen_with_it(gpu, offset):
    glider, block, bystander = (
        placed("glider", 100, 100),
        placed("block", 120 + offset, 120),
        placed("pulsar", 5, 230),
    )
    forecast = forecast_of(gpu, Grid(256, 256), glider, block, bystander)
    cells = np.zeros((256, 256), bool)
    for part in (glider, block):
        cells[part.bounds.slices] = part.to_array()
    settled_at, _, _ = oracle.fate(cells, 400)
    assert forecast.verdict.startswith("with what it meets") and f"at {settled_at}" in forecast.verdict
    assert not forecast.reach.clipped(bystander.bounds)


def test_foresight_says_when_it_gives_up_on_the_neighbours(gpu):
    crowd = Cells.from_array(np.random.default_rng(0).random((200, 200)) < 0.9)
    forecast = forecast_of(gpu, OPEN, placed("glider", 100, 100), crowd)
    assert (forecast.verdict, forecast.warning) == ("c/4 diagonal", "alone: too much around it to foresee")


def test_a_stamp_that_toggles_its_like_away_leaves_nothing(gpu):
    block = placed("block", 9, 9)
    assert "dies" in forecast_of(gpu, Grid(40, 40), block, block, mode="toggle").verdict


def test_the_windows_atlas_finds_the_fates_in_view_first_and_can_sort_by_them(gpu):
    window = Camera(512, 256)
    with closing(AtlasView(gpu, Notices(gpu.clock), Atlas((5, 6, 7, 8, 56, 41), arms=9), window)) as view:
        view.scroll(TOOLBAR + 2 * (256 + LABEL))
        while not view.fates:
            view.tick(window)
        assert (list(view.fates), view.length_at((300, 100))) == ([56, 41], 41)
        view.sort(by_lifetime=True)
        view.slot.run_until(math.inf)
        assert view.lengths == [56, 41, 8, 7, 6, 5] and view.fates[56].when == "settles at 246"


def test_the_pointer_and_the_selection_name_what_they_rest_on(gpu):
    app = Driver(gpu, (100, 100), pixels=(400, 400), loaded=sources.load("pentadecathlon"))
    app.hover((50, 50))
    app.think()
    assert app.editor.namer.answer.caption == "pentadecathlon, oscillator of period 15"
    app.key("Ctrl+Shift+C")
    assert app.host.clipboard == "xp15_4r4z4r4"
    app.key("C", "1")
    app.click((20, 20))
    app.key("Esc")
    app.hover((70, 70))
    app.think()
    assert app.editor.namer.answer is None
    app.key("Ctrl+A")
    app.think()
    assert app.editor.namer.answer.caption == "glider, c/4 diagonal"


def test_an_object_across_the_seam_and_a_selected_gun_are_named(gpu):
    app = Driver(gpu, grid=GridOptions((100, 100), edges="wrap"), pixels=(400, 400))
    app.do("stamp", "beehive")
    app.click((0, 0))
    app.key("Esc")
    app.think()
    assert app.editor.namer.answer.caption == "beehive, still life"
    app.key("C", "3")
    app.click((50, 50))
    app.key("Esc", "Ctrl+A")
    app.think()
    assert app.editor.namer.answer.caption == "Gosper glider gun: gun, period 30"


def test_the_census_flies_to_each_of_a_kind_in_turn(gpu):
    app = Driver(gpu, (900, 900), pixels=(450, 450))
    spots = {"block": [(100, 100), (800, 700), (300, 40)], "beehive": [(500, 500)]}
    for name, cells in spots.items():
        app.do("stamp", name)
        for cell in cells:
            app.click(cell)
    app.key("Esc", "Shift+C", "Shift+N")
    census, camera_controller = app.editor.census, app.editor.camera_controller
    assert [(kind.name, kind.count) for kind in census.kinds] == [("block", 3), ("beehive", 1)]
    assert census.chosen.name == "beehive"
    app.key("Shift+N")
    assert census.chosen.name == "block"
    app.do("visit", census.kinds[0])
    seen = []
    for _ in range(3):
        seen += [spot for spot in spots["block"] if camera_controller.camera.visible.holds(spot)]
        app.key("Shift+N")
    assert sorted(seen) == sorted(spots["block"]) and len(census.dots) == 3


def test_a_census_can_be_stopped_and_leaves_the_board(gpu):
    app = Driver(gpu, grid=GridOptions((512, 512), soup=0.3))
    before = app.cells
    app.give("census")
    for _ in range(3):
        app.tick(budget=0)
    assert app.editor.census.progress is not None
    app.key("Esc")
    assert app.editor.census.kinds is None and app.editor.sheet is None and np.array_equal(app.cells, before)


def test_a_step_withdraws_the_caption_of_the_generation_before(gpu):
    app = Driver(gpu, (64, 64), cell_size=2)
    app.key("1")
    app.click((20, 20))
    app.hover((30, 30))
    app.think()
    assert app.editor.foresight.answer
    app.give("step")
    app.tick()
    assert app.editor.foresight.answer is None


def test_the_settled_objects_show_before_long_periods_are_looked_for(gpu):
    app = Driver(gpu, (200, 200), cell_size=1, pixels=(200, 200))
    for name, cell in (("block", (20, 20)), ("pentadecathlon", (100, 100))):
        app.do("stamp", name)
        app.click(cell)
    app.give("census")
    census = app.editor.census
    while census.kinds is None:
        app.tick(budget=0)
    assert not census.is_complete and {kind.name for kind in census.kinds} == {"block", "still burning"}
    app.rest()
    assert census.is_complete and {kind.name for kind in census.kinds} == {"block", "pentadecathlon"}
