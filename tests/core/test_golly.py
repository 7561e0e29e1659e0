"""Agreement with Golly's batch tool and pattern collection, where they are installed."""

import gzip
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import oracle
import pytest

from gpulife.core import files, sources
from gpulife.core.cells import Cells
from gpulife.core.formats import Snapshot
from gpulife.core.geometry import Grid
from gpulife.core.rule import Rule

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs bgolly")

COLLECTION = Path("/usr/share/golly/Patterns")
TOO_WIDE = ("linear-propagator-p237228340", "loafer-gun-p8388608-linear")
TOO_SLOW = ("metapixel-", "hexadecimal")  # millions of cells each


def is_two_state(path):
    data = path.read_bytes()
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    rule = re.search(rb"[\r\n](?:x ?=[^\r\n]*rule *=|#R) *([^\s]+)", b"\n" + data)
    return not rule or re.fullmatch(rb"(B[1-8]*(/S[0-8]*)?|S[0-8]*/B[1-8]*)(:[PT][0-9,]+)?", rule[1])


def collection():
    paths = (path for path in sorted(COLLECTION.rglob("*")) if {".rle", ".mc", ".lif"} & set(path.suffixes))
    return [path for path in paths if not path.name.startswith(TOO_WIDE + TOO_SLOW) and is_two_state(path)]


def bgolly(source, target, generation=0):
    algorithm = "HashLife" if ".mc" in source.suffixes + target.suffixes else "QuickLife"
    command = ["bgolly", "-a", algorithm, "-q", "-q", "-m", str(generation), "-o", target, source]
    subprocess.run(command, check=True, capture_output=True, timeout=60)
    return target


def cells_in(path):
    """Golly's own RLE, read without gpulife's reader."""
    body = "".join(line for line in path.read_text().splitlines() if not line.startswith(("#", "x")))
    runs, x, y = [], 0, 0
    for digits, tag in re.findall(r"(\d*)([bo$])", body):
        count = int(digits or 1)
        if tag == "o":
            runs.append((x, y, count))
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    return Cells.from_runs(*np.array(runs).T).at_origin()


@pytest.mark.parametrize("path", collection(), ids=lambda path: path.name)
def test_the_collection_loads_as_golly_reads_it(path, tmp_path):
    assert sources.load(path).cells == cells_in(bgolly(path, tmp_path / "golly.rle"))


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("size", [(40, 30), (41, 31), (131, 20)], ids=str)
@pytest.mark.parametrize("steps", [0, 9])
def test_round_trips_keep_cells_position_and_generation(tmp_path, size, edges, steps):
    grid, rule = Grid(*size, edges), "B36/S23"
    array = np.zeros(size[::-1], bool)
    array[:12, -15:] = np.random.default_rng(6).random((12, 15)) < 0.4
    files.save(tmp_path / "ours.rle", Snapshot(grid, Rule(rule), 1000, 2, Cells.from_array(array).tiles))
    # Of the formats that bgolly writes, only macrocell keeps the position.
    back = sources.load(bgolly(tmp_path / "ours.rle", tmp_path / "golly.mc", 1000 + steps))
    assert (back.grid, str(back.rule), back.generation) == (grid, rule, 1000 + steps)
    assert back.placed(grid) == Cells.from_array(oracle.step(array, steps, rule, edges))


@pytest.mark.parametrize("suffix", [".rle.gz", ".cells", ".lif"])
def test_golly_opens_every_text_format(tmp_path, suffix):
    cells = Cells.from_array(np.random.default_rng(7).random((60, 200)) < 0.1, 3, 9)
    files.save(tmp_path / f"ours{suffix}", Snapshot(Grid(211, 80), Rule(), 0, 2, cells.tiles))
    assert cells_in(bgolly(tmp_path / f"ours{suffix}", tmp_path / "golly.rle")) == cells.at_origin()


@pytest.mark.parametrize("name", ["life105_blocks.lif", "life106_negative.lif", "torus_no_pos.rle"])
def test_positions_agree(tmp_path, name):
    path = Path(__file__).parent / "pattern-cases" / name
    assert sources.load(path).position == sources.load(bgolly(path, tmp_path / "golly.mc")).position
