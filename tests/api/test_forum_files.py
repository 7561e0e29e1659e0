"""Kinds of file that people have. The populations are bgolly's, and for MCell's weights numpy's."""

from pathlib import Path

import pytest

from gpulife import Life

FOLDER = Path(__file__).parents[1] / "core" / "forum"


@pytest.mark.parametrize(
    ("name", "generation", "population"),
    [
        ("far_apart.rle", 50, 69),
        ("hexagonal_map.rle", 12, 24),
        ("b_o_rows.txt", 30, 27),
        ("b_o_rows_titled.txt", 30, 27),
        ("counted_picture.l", 10, 15),
        ("one_dimensional.mcl", 20, 284),
        ("negative_sum.mcl", 6, 6),
    ],
)
def test_it_runs_rightly(name, generation, population):
    with Life.open(FOLDER / name) as life:
        life.step(generation)
        assert life.population == population
