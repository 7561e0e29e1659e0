"""Rules with dying states, or with B0, from Python and in `run`."""

import json

import numpy as np
import oracle
import pytest

from gpulife import GpulifeError, Life, Pattern
from gpulife.cli import main

STAR_WARS = "345/2/4"


def states(count, shape=(9, 14)):
    return oracle.cropped(np.random.default_rng(0).integers(0, count, shape, np.uint8))


@pytest.mark.parametrize(
    ("rule", "count"), [("/2/3", 3), (STAR_WARS, 4), pytest.param("23/3/256", 256, marks=pytest.mark.slow)]
)
def test_states_are_written_stepped_and_read(rule, count):
    cells = states(count, (131, 150))
    with Life(150, 131, rule, "wrap") as life:
        life.write(np.full(cells.shape, count - 1), states=True)
        life.write(cells, states=True)
        assert np.array_equal(life.read(120, 125, 9, 5, states=True), cells[125:130, 120:129])
        life.step(3)
        expected = oracle.step(cells, 3, rule, "wrap")
        assert life.read(states=True).dtype == np.uint8 and np.array_equal(life.read(states=True), expected)
        assert np.array_equal(life.read(), expected > 0) and life.population == np.count_nonzero(expected)
        life.write(cells)
        assert np.array_equal(life.read(states=True), cells > 0)


@pytest.mark.parametrize("wrong", [4, 260, -1, 1.5, np.nan])
def test_a_state_that_the_rule_lacks_is_refused_and_changes_nothing(wrong):
    with Life(2, 2, STAR_WARS) as life:
        life.write([(1, 2), (3, 0)], states=True)
        with pytest.raises(GpulifeError, match="0 to 3"):
            life.write([[0, wrong]], states=True)
        assert life.read(states=True).tolist() == [[1, 2], [3, 0]]
    with pytest.raises(GpulifeError, match="0 to 3"):
        Pattern.from_array([[0, wrong]], STAR_WARS, states=True)


@pytest.mark.filterwarnings("ignore:this pattern is meant for")
def test_a_pattern_keeps_its_states():
    cells = states(4)
    pattern = Pattern.from_array(cells, STAR_WARS, states=True)
    assert np.array_equal(pattern.rotated().flipped("x").to_array(states=True), cells.T)
    assert np.array_equal(pattern.to_array(), cells > 0)
    assert np.array_equal(Pattern.from_array(cells, STAR_WARS).to_array(states=True), cells > 0)
    for rule, count in ((STAR_WARS, 4), ("/2/3", 3), ("B3/S23", 2)):
        with Life(5, 5, rule, "open") as life:
            life.stamp(pattern, -300, 2)
            assert np.array_equal(life.read(-300, 2, 14, 9, states=True), cells * (cells < count))


@pytest.mark.parametrize(("rule", "count"), [("/2/3", 3), ("B013/S23", 2), ("B0123478/S34678", 2)])
def test_advancing_in_two_parts_is_advancing_in_one(rule, count):
    cells = states(count)
    pattern = Pattern.from_array(cells, rule, states=True).advanced(7).rotated().advanced(14).rotated(-1)
    expected = oracle.cropped(oracle.step(np.pad(cells, 22), 21, rule))
    assert expected.any() and np.array_equal(pattern.to_array(states=True), expected)


@pytest.mark.parametrize("suffix", ["rle", "npz"])
@pytest.mark.parametrize(("rule", "count"), [("/2/3", 3), ("B013/S23", 2)])
def test_run_goes_on_from_a_saved_board(gpu, tmp_path, capsys, rule, count, suffix):
    cells, path = states(count), tmp_path / f"board.{suffix}"
    with Life(14, 9, rule, "open") as life:
        life.write(cells, states=True)
        life.step(7)
        life.save(path)
    gpu.context.__enter__()
    assert main(["run", str(path), "--generations=14", "--json", "-o", str(path)]) == 0
    expected, result = oracle.step(np.pad(cells, 22), 21, rule), json.loads(capsys.readouterr().out)
    x, y, width, height = oracle.bounds(expected)
    assert result["bounds"] == [x - 22, y - 22, width, height]
    assert result["population"] == np.count_nonzero(expected)
    with Life.open(path) as life:
        assert np.array_equal(life.read(-22, -22, 58, 53, states=True), expected)


def test_run_refuses_a_format_without_states_before_it_starts(gpu, tmp_path, capsys):
    line = f"run --soup 0.3 --size 64x64 --edges wrap --rule /2/3 --generations {10**12} -o"
    assert main([*line.split(), str(tmp_path / "out.cells")]) == 1
    assert ".rle" in capsys.readouterr().err and not list(tmp_path.iterdir())
