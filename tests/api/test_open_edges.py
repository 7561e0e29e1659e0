"""An open grid gives the endless plane's answers, in coordinates that its growth never moves."""

import json
import subprocess

import numpy as np
import oracle
import pytest

from gpulife import GpulifeError, Life, Pattern
from gpulife.cli import main
from gpulife.gpu.engine import limits

GLIDER = oracle.picture(".O./..O/OOO")


@pytest.fixture
def run(gpu, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        gpu.context.__enter__()
        status, (out, err) = main(["run", "--json", *line.split()]), capsys.readouterr()
        assert (status, err) == (0, "")
        return json.loads(out)

    return call


@pytest.fixture
def grown():
    """A glider has left a 20x10 grid by its top-left corner, and a block has stayed."""
    with Life(20, 10, edges="open") as life:
        life.stamp(GLIDER[::-1, ::-1], 1, 2)
        life.stamp("block", 15, 6)
        assert life.grid == (0, 0, 20, 10)
        life.step(1200)
        yield life


def test_the_acorn(run, tmp_path):
    assert run("acorn --generations 5,206")["population"] == 633
    assert run("acorn --generations 5206 --size 1024x1024")["population"] == 623
    (tmp_path / "acorn.rle").write_text("x = 7, y = 3\nbo$3bo$2o2b3o!")
    command = ["bgolly", "-q", "-q", "-a", "QuickLife", "-m", "5206", "-o", "golly.rle", "acorn.rle"]
    subprocess.run(command, check=True, capture_output=True)
    with Life.open("acorn.rle") as life:
        life.step(5206)
        assert life.population == 633
        assert np.array_equal(life.read(*life.bounds), Pattern.load("golly.rle").to_array())


def test_a_glider_flies_on(run):
    assert run("glider --generations 0")["bounds"] == [511, 511, 3, 3]
    result = run("glider --generations 5000")
    assert (result["population"], result["bounds"]) == (5, [1761, 1761, 3, 3])


def test_the_r_pentomino_settles_as_published(run, capsys):
    result = run("r-pentomino --generations 5000 --until-settled")
    assert (result["generation"], result["settled_at"], result["population"]) == (1103, 1103, 116)
    assert " ".join(result) == "generation population width height rule bounds settled_at period"
    main(["run", "r-pentomino", "--generations=5000", "--until-settled"])
    assert capsys.readouterr().out.endswith("escapes:    6 gliders\n")
    with Life.open("r-pentomino") as life:
        fate = life.settle(5000)
        assert (fate.settled_at, life.population, fate.escaping) == (1103, 116, (("xq4_153", "glider", 6),))


@pytest.mark.parametrize("suffix", ["rle", "npz", "mc", "cells", "lif"])
def test_a_run_in_two_halves_ends_like_a_run_in_one(run, tmp_path, suffix):
    whole = run("acorn --generations 5206 -o whole.rle")
    run(f"acorn --generations 3200 -o half.{suffix}")
    halves = run(f"half.{suffix} --generations 2006 -o halves.rle")
    for key in ("generation", "population", "bounds"):
        assert halves[key] == whole[key]
    assert np.array_equal(Pattern.load("halves.rle").to_array(), Pattern.load("whole.rle").to_array())


def test_when_memory_is_full_run_stops_and_still_saves(run, capsys, monkeypatch):
    with monkeypatch.context() as small:
        small.setattr(limits, "UNASKED_BYTES", 40 * limits.TWO_SIDES)
        assert main(["run", "acorn", "--rule=B2/S", "--generations=9000", "-o", "out.rle"]) == 1
    out, err = capsys.readouterr()
    with Life.open("out.rle") as life:
        assert out == "" and f"generation {life.generation:,}" in err and "--size" in err
    assert run(f"out.rle --generations {600 - life.generation}") == run("acorn --rule B2/S --generations 600")


@pytest.mark.parametrize("suffix", ["npz", "rle", "mc", "lif"])
def test_cells_far_apart_are_saved_and_opened_where_they_were(tmp_path, suffix):
    far = 2**30 - 3
    with Life(20, 10, edges="open") as life:
        life.stamp("glider", -far // 2, 5)
        life.stamp("glider", far // 2, 5 - far)
        life.step(4)  # at generation 0, Life 1.06 is written with no comments, and so keeps no frame
        life.save(tmp_path / f"far.{suffix}")
        bounds = life.bounds
    assert (tmp_path / f"far.{suffix}").stat().st_size < 10_000
    with Life.open(tmp_path / f"far.{suffix}") as life:
        assert (life.population, life.bounds) == (10, bounds)
        life.step(396)
        assert np.array_equal(life.read(far // 2 + 100, 105 - far, 3, 3), GLIDER)


def test_growth_moves_no_coordinates(grown):
    x, y, width, height = grown.grid
    assert max(x, y) < -300 and (grown.width, grown.height) == (width, height)
    assert grown.bounds == (-299, -298, 316, 306)
    expected = np.zeros((height, width), bool)
    expected[-298 - y :, -299 - x :][:3, :3], expected[6 - y :, 15 - x :][:2, :2] = GLIDER[::-1, ::-1], True
    assert np.array_equal(grown.read(), expected)
    assert np.array_equal(grown.read(0, 0), expected[-y:, -x:])
    assert np.array_equal(grown.read(-299, -298, 3, 3), GLIDER[::-1, ::-1])
    positions = {kind.name: kind.positions.tolist() for kind in grown.census()}
    assert positions == {"block": [[15, 6]], "glider": [[-299, -298]]}


def test_pictures_keep_the_first_frame(grown):
    for picture in (grown.image(3, theme="ink"), grown.render(cell_size=3, theme="ink", trails=0)):
        assert np.array_equal(np.asarray(picture)[1::3, 1::3, 0] < 128, grown.read(0, 0, 20, 10))


def test_what_was_read_can_be_written_back(grown):
    cells = grown.read()
    grown.write(cells)
    assert np.array_equal(grown.read(), cells)
    grown.write([[1, 1, 1]])
    assert grown.read(0, 0, 3, 1).all()


def test_stamp_and_write_grow_the_grid():
    with Life(20, 10, edges="open") as life:
        life.stamp("glider", -700, 9)
        life.write(GLIDER, 19, 3000)
        life.stamp([[0]], 10**12, 0)
        assert (life.population, life.bounds) == (10, (-700, 9, 722, 2994))
        before = life.grid
        for far in (2**31, -(10**30)):
            with pytest.raises(GpulifeError, match="too far out"):
                life.stamp("glider", far, 0)
            with pytest.raises(GpulifeError, match="too far out"):
                life.write(GLIDER, 0, far)
        assert (life.grid, life.population) == (before, 10)


def test_an_endless_axis_grows_and_the_other_clips(tmp_path):
    (tmp_path / "tube.rle").write_text("x = 2, y = 2, rule = B3/S23:P0,8\n2o$2o!")
    with Life.open(tmp_path / "tube.rle") as life:
        life.clear()
        life.stamp(np.ones((3, 3)), -900, 6)
        assert (life.bounds, life.height) == ((-900, 6, 3, 2), 8)


def test_a_seed_gives_the_same_soup_after_growth(grown):
    grown.randomize(0.4, seed=3)
    with Life(20, 10) as fresh:
        fresh.randomize(0.4, seed=3)
        assert (grown.grid, grown.edges) == ((0, 0, 20, 10), "open")
        assert np.array_equal(grown.read(), fresh.read())
        grown.step(40)
        later = oracle.step(np.pad(fresh.read(), 40), 40)
        assert np.array_equal(grown.read(-40, -40, 100, 90), later)
    grown.clear()
    assert (grown.grid, grown.population, grown.generation) == ((0, 0, 20, 10), 0, 0)
