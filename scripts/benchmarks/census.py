"""The census, against lifelib's classifier on the same ash, and on ten times as much."""

import re
import subprocess
from pathlib import Path

from benchmarks import lifelib
from benchmarks.measure import medians, report, seconds
from gpulife import Life

_MARGIN = 1024
_FOLLOWED = 16  # generations, by lifelib: enough to keep a pentadecathlon whole


def _ash(side: int) -> Life:
    """It then runs on with room around it, so that nothing leans on an edge: lifelib has none."""
    with Life(side, side) as soup:
        soup.randomize(0.4, seed=1)
        soup.step(16_000)
        cells = soup.read()
    life = Life(side + 2 * _MARGIN, side + 2 * _MARGIN)
    life.write(cells, _MARGIN, _MARGIN)
    life.step(3000)
    return life


def against_lifelib(folder: Path) -> None:
    program, path = lifelib.built(Path(__file__).with_name("lifelib_census.cpp")), folder / "ash.rle"
    with _ash(2048) as small, _ash(6476) as large:
        small.save(path)
        path.write_text(re.sub(r":P\d+,\d+", "", path.read_text()))
        counts = {kind.apgcode: kind.count for kind in small.census()}

        def peer() -> float:
            done = subprocess.run([program, path, str(_FOLLOWED)], check=True, capture_output=True, text=True)
            taken, *kinds = done.stdout.splitlines()
            assert {apgcode: int(count) for apgcode, count in map(str.split, kinds)} == counts
            return float(taken)

        theirs, ours, larger = medians(peer, lambda: seconds(small.census), lambda: seconds(large.census))
        few, many = sum(counts.values()), sum(kind.count for kind in large.census())
    report(f"lifelib's census of {few:,} objects", theirs, "s")
    report("ours, with the same counts", ours, "s")
    report("our speed against lifelib's", theirs / ours, "×", "≥ 2")
    report(
        f"time for each of {many:,} objects, against each of those",
        larger / many / (ours / few),
        "×",
        "≤ 1.2",
    )
