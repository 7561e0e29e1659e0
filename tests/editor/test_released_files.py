"""Snapshots that released versions saved open whole, with their timelines and trails.

Each picture beside one is the screen of the version that saved it, once that had opened it again.
"""

from pathlib import Path

import numpy as np
import pytest
from driver import Driver
from PIL import Image

from gpulife.core.storage import sources

RELEASED = Path(__file__).parent / "released"


def opened(gpu, name):
    choices = {"trail_mode": "exposure"} if name == "states" else {}
    app = Driver(gpu, loaded=sources.load(RELEASED / f"{name}.npz"), choices=choices)
    assert not app.said
    return app


@pytest.mark.parametrize(
    ("name", "generation", "end", "population", "bounds"),
    [
        ("open", 2400, 2600, 116, (-53, -71, 1149, 1173)),  # the R-pentomino, on a grid that had grown
        ("grown", 90, 90, 4, (44, 33, 2, 2)),  # a glider, whose window grew at generation 60
        ("states", 50, 50, 295, (0, 0, 40, 30)),  # a soup of Star Wars on a torus
        ("tube", 2500, 2500, 5, (1136, 24, 3, 3)),  # a glider on :T0,80
        ("version-4", 60, 80, 5, (34, 29, 3, 3)),  # a glider, on a grid whose corner is (-20, -15)
    ],
)
def test_its_timeline_leads_from_the_start_to_the_board_that_was_saved(
    gpu, name, generation, end, population, bounds
):
    app = opened(gpu, name)
    world, saved = app.editor.world, app.live
    assert (app.generation, world.timeline.start, world.timeline.end) == (generation, 0, end)
    assert (world.board.population, world.board.bounds) == (population, bounds)
    assert world.picture.exposed == generation
    for checkpoint in world.timeline.checkpoints.all[1:]:
        world.timeline.checkpoints.drop_from(checkpoint.generation)
    app.do("seek", 0)
    assert app.live != saved
    app.do("seek", generation)
    assert app.live == saved


@pytest.mark.parametrize("name", ["grown", "states", "tube"])
def test_close_up_its_trails_are_those_that_were_saved(gpu, name):
    with Image.open(RELEASED / f"{name}.png") as then:
        assert np.abs(opened(gpu, name).screen() - np.asarray(then.convert("RGB"))).max() <= 2


def test_from_afar_its_light_lies_where_it_did(gpu):
    with Image.open(RELEASED / "open.png") as image:
        then, now = np.asarray(image.convert("RGB")).sum(axis=2), opened(gpu, "open").screen().sum(axis=2)
    assert np.corrcoef(then.ravel(), now.ravel())[0, 1] > 0.9
    assert (now[then > then.min() + 30] > now.min()).mean() > 0.9
