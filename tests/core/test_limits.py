import gzip
import tracemalloc

import pytest

from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import parse
from gpulife.core.system.errors import GpulifeError


@pytest.fixture
def peak_megabytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()


def tiling(leaf, levels):
    nodes = [f"{level}" + f" {level - 3}" * 4 for level in range(4, levels + 1)]
    return "\n".join(["[M2]", leaf, *nodes])


@pytest.mark.parametrize(
    "make",
    [
        lambda: "x = 1, y = 1\n" + "9" * 100_000 + "o!",
        lambda: "x = 1, y = 1\no" + "999999b" * 1100 + "o!",
        lambda: "x = 1, y = 1\no" + "999999$" * 1100 + "o!",
        lambda: "x = 1, y = 1, rule = B3/S23:T4000000000,4000000000\no!",
        lambda: "#Life 1.06\n0 0\n-999999999999999999 999999999999999999",
        lambda: "#Life 1.05\n#P 0 0\n*\n#P 2000000000 0\n*",
        lambda: "#C\n" * 2_000_000 + "o!",
        lambda: "xs1_" + "1" * 300_000,
        lambda: tiling("*$", 1000),
        lambda: tiling("*.*.*.*$" * 8, 16),
        lambda: "[M2]\n*$\n" + "".join(f"{level} {level - 3} 0 0 {level - 3}\n" for level in range(4, 34)),
        lambda: gzip.compress(b"x = 1, y = 1\n") + gzip.compress(b"bo" * 500_000) * 4000,
    ],
)
def test_enormous_patterns_are_refused_before_memory_is_spent(make, peak_megabytes):
    with pytest.raises(GpulifeError, match="too large"):
        parse(make(), "huge")
    assert peak_megabytes() < 200


def test_too_many_runs_are_refused_before_they_are_decoded(peak_megabytes):
    with pytest.raises(GpulifeError, match="48,000,000 runs"):
        parse(b"x = 1, y = 1\n" + (b"o" * 999 + b"$") * 49_000, "huge")
    assert peak_megabytes() < 250


def test_memory_follows_the_live_cells(peak_megabytes):
    document = parse("bo$2bo$3o260000$260001bo$260002bo$260000b3o!", "far")
    batches = list(document.placed(Grid(262_144, 262_144)).tiles())
    assert document.cells.population == 10
    assert sum(len(tiles.positions) for tiles in batches) == 2
    assert peak_megabytes() < 2
