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
        ("negative_sum.mcl", 6, 6),
    ],
)
def test_it_runs_rightly(name, generation, population):
    with Life.open(FOLDER / name) as life:
        life.step(generation)
        assert life.population == population
