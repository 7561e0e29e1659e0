import itertools

import numpy as np
import oracle
import pytest

from gpulife.core.cells.shapes import DIRECTIONS, MAX_RUN_LENGTH, SHAPES, brush_stroke, line, run_shape
from gpulife.core.system.errors import GpulifeError

ENDS = [(0, 0), (9, 0), (0, -9), (7, 7), (-7, 7), (12, 5), (-3, 14), (-10, -1), (2, -1), (70, -66)]


def points(cells):
    ys, xs = np.nonzero(cells.to_array())
    return set(zip((xs + cells.bounds.x).tolist(), (ys + cells.bounds.y).tolist(), strict=True))


@pytest.mark.parametrize(
    ("shape", "direction", "corner", "picture"),
    [
        ("run", (1, 0), (0, 0), "OOO"),
        ("spiral", (1, 0), (-2, -2), "O....../.O...../..OOO../.....O./......O"),
        ("broken", (1, 0), (0, -1), "...O/OOOO/...O"),
        ("run", (1, 1), (0, 0), "O../.O./..O"),
        ("spiral", (1, 1), (0, -2), "O../O../O../.O./..O/..O/..O"),
        ("broken", (1, 1), (0, 0), "O..../.O.../..O.O/...O./..O.."),
    ],
)
def test_run_shapes(shape, direction, corner, picture):
    cells = run_shape(shape, 3, arms=2, direction=direction)
    assert cells.bounds[:2] == corner
    assert np.array_equal(cells.to_array(), oracle.picture(picture))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_quarter_turn_of_the_direction_turns_the_whole_shape(shape, direction):
    dx, dy = direction
    turned = {(-y, x) for x, y in points(run_shape(shape, 6, direction=direction))}
    assert points(run_shape(shape, 6, direction=(-dy, dx))) == turned


def test_a_spiral_without_arms_is_a_run():
    assert points(run_shape("spiral", 5, arms=0)) == points(run_shape("run", 5))


def test_the_longest_run_needs_no_dense_array():
    cells = run_shape("run", MAX_RUN_LENGTH, direction=(-1, 1))
    assert (cells.population, cells.width, cells.height) == (MAX_RUN_LENGTH,) * 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("run", 0), "cells long"),
        (("run", MAX_RUN_LENGTH + 1), "262,144"),
        (("broken", 10**30), "262,144"),
        (("spiral", 5, -1), "arms"),
        (("spiral", 5, 10**12), "arms"),
        (("zigzag", 5), "zigzag"),
        (("run", 5, 3, (0, 0)), "direction"),
        (("run", 5, 3, (2, 1)), "direction"),
    ],
)
def test_impossible_runs_are_refused(arguments, cause):
    with pytest.raises(GpulifeError, match=cause):
        run_shape(*arguments)


@pytest.mark.parametrize("step", ENDS)
def test_a_line_is_thin_straight_gapless_and_the_same_both_ways(step):
    (dx, dy), a = step, (5, -3)
    b = (a[0] + dx, a[1] + dy)
    cells = points(line(a, b))
    steps = max(abs(dx), abs(dy))
    assert {a, b} <= cells
    assert len(cells) == steps + 1
    assert all(2 * abs((x - a[0]) * dy - (y - a[1]) * dx) <= steps for x, y in cells)
    in_order = sorted(cells, key=lambda cell: cell[abs(dy) > abs(dx)])
    assert all(max(abs(p[0] - q[0]), abs(p[1] - q[1])) == 1 for p, q in itertools.pairwise(in_order))
    assert points(line(b, a)) == cells


@pytest.mark.parametrize(
    ("size", "picture"),
    [(1, "O"), (2, ".O./OOO/.O."), (3, "OOO/OOO/OOO"), (4, "..O../.OOO./OOOOO/.OOO./..O..")],
)
def test_small_brushes(size, picture):
    assert np.array_equal(brush_stroke((0, 0), (0, 0), size).to_array(), oracle.picture(picture))


def test_every_brush_is_round_and_as_wide_as_its_size():
    for size in range(1, 65):
        dab = brush_stroke((10, 20), (10, 20), size)
        assert dab.bounds == (10 - size // 2, 20 - size // 2, size | 1, size | 1)
        assert np.array_equal(dab.to_array(), np.rot90(dab.to_array()))
        assert abs(dab.population - np.pi * size**2 / 4) <= 1.5 * size


@pytest.mark.parametrize("size", [1, 2, 3, 8, 21])
@pytest.mark.parametrize("end", ENDS)
def test_a_stroke_is_a_dab_at_every_cell_of_its_line(size, end):
    dab = points(brush_stroke((0, 0), (0, 0), size))
    expected = {(x + dx, y + dy) for x, y in points(line((1, 2), end)) for dx, dy in dab}
    assert points(brush_stroke((1, 2), end, size)) == expected


def test_a_stroke_can_cross_a_huge_grid():
    assert brush_stroke((0, 0), (65_535, 65_535), 64).bounds == (-32, -32, 65_600, 65_600)


@pytest.mark.parametrize("size", [0, -1, 65])
def test_impossible_brushes_are_refused(size):
    with pytest.raises(GpulifeError, match="1 to 64"):
        brush_stroke((0, 0), (1, 1), size)
