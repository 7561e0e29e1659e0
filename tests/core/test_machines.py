"""The bundled patterns that are the only ones of their kind, against what is published of them."""

import subprocess
from importlib import resources

import numpy as np
import oracle
import pytest

from gpulife import Pattern

GLIDER = np.s_[22:25, 16:19]  # in the Snark's array


def test_max_spreads_at_half_the_speed_of_light_and_fills_half_of_its_diamond():
    boards = [oracle.step(np.pad(Pattern.load("max").to_array(), 100), 40)]
    for _ in range(3):
        boards.append(oracle.step(boards[-1], 40))
    assert Pattern.load("max").population == 187
    assert np.diff([oracle.bounds(board) for board in boards], axis=0).tolist() == [[-20, -20, 40, 40]] * 3
    assert np.diff([board.sum() for board in boards], 2).tolist() == [40**2 / 2] * 2  # so it grows as t²/4


def test_the_breeder_adds_a_gun_every_64_generations():
    stride, source = 960, resources.files("gpulife.patterns") / "breeder.rle"
    command = ["bgolly", "-i", str(stride), "-m", str(5 * stride), source]
    lines = subprocess.check_output(command, text=True).splitlines()
    populations = [int(line.split(":")[1].replace(",", "")) for line in lines[-4:]]
    guns, cells_from_each = stride // 64, 5 * stride // 30
    assert np.diff(populations, 2).tolist() == [guns * cells_from_each] * 2


def snark_and_glider():
    snark = Pattern.load("snark").to_array()
    glider = np.zeros_like(snark)
    glider[GLIDER] = snark[GLIDER]
    return np.pad(snark ^ glider, 80), np.pad(glider, 80)


def heading(cells):
    return np.subtract(oracle.bounds(oracle.step(cells, 4)), oracle.bounds(cells))[:2]


def test_the_snark_turns_a_glider_and_is_left_as_it_was():
    snark, glider = snark_and_glider()
    assert np.array_equal(oracle.step(snark), snark)
    output = oracle.step(snark | glider, 160) ^ snark
    assert output.sum() == 5
    assert np.abs(heading(output)).tolist() == [1, 1]
    assert heading(output) @ heading(glider) == 0


@pytest.mark.parametrize("gap", [42, 43])
def test_the_snark_is_ready_again_after_43_generations(gap):
    snark, glider = snark_and_glider()
    earlier = np.roll(glider, -11 * heading(glider), axis=(1, 0))  # by 44 generations
    output = oracle.step(snark | glider | oracle.step(earlier, 44 - gap), 220) ^ snark
    assert (output.sum() == 10) == (gap == 43)
