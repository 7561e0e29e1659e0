"""Films whose camera flies, read back frame by frame."""

import numpy as np
import pytest
from PIL import Image

from gpulife import GpulifeError, Life

SIZE = 160, 96


def view(at, centre, cell_size, generation):
    return {"at": at, "centre": centre, "cell_size": cell_size, "generation": generation}


def soup():
    life = Life(400, 300)
    life.randomize(0.35, seed=2)
    return life


def frames(life, folder, **options):
    with life:
        life.render(folder / "%03d.png", **{"resolution": SIZE, "fps": 10} | options)
    paths = sorted(folder.glob("*.png"))
    shots = [np.asarray(Image.open(path)).astype(int) for path in paths]
    for path in paths:
        path.unlink()
    return shots


def still(generation, **options):
    with soup() as life:
        return np.asarray(life.render(None, generation, resolution=SIZE, **options)).astype(int)


@pytest.mark.parametrize("mode", ["fade", "exposure"])
@pytest.mark.parametrize(("centre", "cell_size"), [((59.5, 59.5), 1), ((330, 240), 8)])
def test_ground_comes_into_view_with_its_true_trails(tmp_path, centre, cell_size, mode):
    flight = [view(0, (60, 60), 16, 0), view(2, centre, cell_size, 40)]
    shots = frames(soup(), tmp_path, flight=flight, trail_mode=mode)
    assert len(shots) == 20
    assert np.abs(shots[0] - still(0, centre=(60, 60), cell_size=16, trail_mode=mode)).max() <= 1
    assert np.abs(shots[-1] - still(40, centre=centre, cell_size=cell_size, trail_mode=mode)).max() <= 1


def test_below_a_generation_a_frame_one_fades_into_the_next(tmp_path):
    shots = frames(soup(), tmp_path, flight=[view(0, (60, 60), 4, 0), view(0.9, (60, 60), 4, 2)])
    first, second = (still(generation, centre=(60, 60), cell_size=4) for generation in (0, 1))
    for shot, share in zip(shots, (0, 0.25, 0.5, 0.75, 1), strict=False):
        assert np.abs(shot - (first + share * (second - first))).max() <= 2


def test_seconds_and_speed_stand_for_generations_and_every(tmp_path):
    by_time = frames(life := soup(), tmp_path, seconds=2, speed=30)
    assert (len(by_time), life.generation) == (20, 60)
    assert np.array_equal(by_time[-1], frames(soup(), tmp_path, generations=60, every=3)[-1])


@pytest.mark.parametrize("zoom", ["16:fit", "fit:16"])
def test_the_close_end_looks_at_something_alive_and_the_far_end_at_all(tmp_path, zoom):
    life = Life(64, 64, edges="open")
    for x in (-900, 900):
        life.stamp("block", x, x // 3)
    life.stamp("r-pentomino", 700, -200)
    shots = frames(life, tmp_path, zoom=zoom, seconds=2, trails=0)
    close, far = (
        shot.max(axis=2) > 100 for shot in (shots[:: 1 if zoom[0] == "1" else -1][at] for at in (0, -1))
    )
    columns = np.flatnonzero(far.any(axis=0))
    assert close.any() and columns[0] > 0 and 0.7 * SIZE[0] < columns[-1] - columns[0] < SIZE[0] - 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"zoom": "32:1", "cell_size": 4}, "do not go together"),
        ({"seconds": 3, "generations": 9}, "do not go together"),
        ({"zoom": "32"}, "two values"),
        ({"flight": [view(0, (0, 0), 4, 2)]}, "the board is at generation 3"),
    ],
)
def test_what_cannot_be_flown_is_refused_before_any_work(tmp_path, options, cause):
    with soup() as life:
        life.step(3)
        with pytest.raises(GpulifeError, match=cause):
            life.render(tmp_path / "film.mp4", **options)
        assert life.generation == 3 and not list(tmp_path.iterdir())


def test_a_picture_of_a_long_flight_is_its_last_view_and_costs_no_other():
    flight = [view(0, (300, 200), 16, 0), view(86_400, (60, 60), 4, 20)]
    with soup() as life:
        picture = np.asarray(life.render(None, flight=flight, resolution=SIZE)).astype(int)
    assert np.abs(picture - still(20, centre=(60, 60), cell_size=4)).max() <= 1


def test_a_film_shorter_than_a_frame_still_reaches_its_last_generation(tmp_path):
    shots = frames(life := soup(), tmp_path, generations=4, speed=1000)
    assert (len(shots), life.generation) == (2, 4)


@pytest.mark.parametrize("corner", ["block", "glider"])
def test_a_pattern_far_larger_than_its_film_is_long_is_whole_in_the_last_frame(tmp_path, corner):
    life = Life(64, 64, edges="open")
    life.stamp("block", -500, -500)
    life.stamp(corner, 500, 500)
    last = frames(life, tmp_path, zoom="8:fit", generations=480, speed=480, trails=0)[-1].max(axis=2) > 60
    rows = np.flatnonzero(last.any(axis=1))
    assert rows[0] > 0 and 0.85 * SIZE[1] < rows[-1] - rows[0] and rows[-1] < SIZE[1] - 1
