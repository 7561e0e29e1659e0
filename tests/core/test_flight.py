import json
from itertools import pairwise

import numpy as np
import pytest

from gpulife import GpulifeError
from gpulife.core.options import flights
from gpulife.core.view.camera import Camera
from gpulife.core.view.flight import Flight, Waypoint

SCREEN = Camera(1920, 1080)
VIEW = {"at": 0, "centre": [1, 2], "cell_size": 4, "generation": 5}


def cameras(flight, fps=60):
    return [flight.camera_at(frame / fps, SCREEN) for frame in range(int(flight.seconds * fps) + 1)]


def jolts(flight):
    """How much the speed of a corner's cell changes from one frame to the next, in pixels."""
    shots = cameras(flight)
    moves = np.array([after.pixel_of(before.position_at((0, 0))) for before, after in pairwise(shots)])
    return np.abs(np.diff(moves, axis=0)).max()


def test_a_zoom_is_geometric_eased_and_keeps_one_point_still():
    start = SCREEN.passing((5000, 70), (300, 200), 32)
    flight = Flight.glide(start, SCREEN.passing((5000, 70), (300, 200), 1 / 8), 20)
    shots = cameras(flight)
    assert shots[600].scale == pytest.approx(2) and shots[1].scale == pytest.approx(32, rel=1e-4)
    assert np.array([shot.pixel_of((5000, 70)) for shot in shots]) == pytest.approx(
        np.tile((300, 200), (1201, 1)), abs=0.01
    )
    assert jolts(flight) < 0.05


@pytest.mark.parametrize("seed", range(10))
def test_it_passes_smoothly_through_every_view_and_time_never_goes_back(seed):
    rng = np.random.default_rng(seed)
    generations = np.cumsum(rng.choice([0, 7, 900], 5)).tolist()
    views = [
        Waypoint(8 * n, tuple(rng.normal(0, 800, 2)), 2 ** rng.uniform(-2, 4), generations[n])
        for n in range(5)
    ]
    flight = Flight(views, SCREEN.width)
    for view in views:
        camera = flight.camera_at(view.at, SCREEN)
        assert (*camera.centre, camera.scale) == pytest.approx((*view.centre, view.cell_size))
        assert flight.generations_at(view.at) == pytest.approx(view.generation - generations[0])
    assert np.diff([flight.generations_at(at) for at in np.linspace(0, 32, 500)]).min() >= 0
    assert jolts(flight) < 3


def test_it_does_not_stop_at_a_view_that_lies_on_its_way():
    flight = Flight([Waypoint(5 * n, (0, 0), 32 / 4**n) for n in range(3)], SCREEN.width)
    assert flight.camera_at(5.1, SCREEN).scale < 0.98 * 8


def test_it_draws_back_on_a_long_way():
    flight = Flight([Waypoint(0, (0, 0), 8), Waypoint(2, (50_000, 0), 8)], SCREEN.width)
    assert flight.camera_at(1, SCREEN).visible.width >= 50_000


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (VIEW | {"at": 1, "generation": 4}, "entry 2: generations cannot go backwards, from 5 to 4"),
        (VIEW, "entry 2: it is at 0 seconds, which is not after 0"),
        (VIEW | {"at": 1, "cell_size": 0}, "entry 2: cell_size: 0 is not a cell size"),
        (VIEW | {"at": 1, "centre": [1]}, "entry 2: centre"),
        (VIEW | {"at": float("nan")}, "entry 2: at"),
        (VIEW | {"center": [1, 2]}, "entry 2: a view has no 'center'"),
        ({"at": 1}, "entry 2: it lacks 'centre'"),
        (7, "entry 2: a view is an object"),
    ],
)
def test_a_bad_flight_is_refused_with_its_entry_and_the_cause(second, cause):
    with pytest.raises(GpulifeError, match=cause):
        flights.parse([VIEW, second])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_it_is_saved(tmp_path, encoding):
    (tmp_path / "f.json").write_text(json.dumps([VIEW | {"cell_size": "1/3"}]), encoding)
    assert flights.parse(tmp_path / "f.json") == (Waypoint(0, (1, 2), 1 / 3, 5),)
