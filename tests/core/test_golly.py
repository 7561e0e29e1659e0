"""Agreement with Golly's batch tool and pattern collection. Both must be installed."""

import gzip
import re
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import golly
import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import Overrides, Snapshot
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import files, sources
from gpulife.core.system.errors import GpulifeError

COLLECTION = Path("/usr/share/golly/Patterns")
HUGE = ("metapixel-", "hexadecimal")  # too many cells to compare as text
SUFFIXES = {".rle", ".mc", ".lif", ".mcl", ".zip"}
RUN_HERE = r"(B\d[-\da-z]*([/_]S[-\da-z]*)?|S\d*/B\d+|\d*/\d+/\d+|[Ww]\d+|LifeHistory|Banks-I)(:[PT][0-9,]+)?"


def unpacked(path):
    """The file's bytes; of a zip, those of its first pattern."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if Path(name).suffix in SUFFIXES]
            return archive.read(names[0]) if names else b"#R none"
    data = path.read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def field_in(data):
    rule = re.search(rb"[\r\n](?:x ?=[^\r\n]*rule *=|#R(?:ULE)?) *([^\s]+)", b"\n" + data)
    return rule[1].decode() if rule else "B3/S23"


FIELDS = {
    path: field_in(unpacked(path)) for path in sorted(COLLECTION.rglob("*")) if SUFFIXES & set(path.suffixes)
}
OURS = [path for path, field in FIELDS.items() if re.fullmatch(RUN_HERE, field)]


def each(paths):
    return pytest.mark.parametrize("path", list(paths), ids=lambda path: path.name)


def bgolly(source, target, generation=0):
    """It has no zip reader, so it gets every file unpacked."""
    data = unpacked(source)
    copy = target.with_name("unpacked")
    copy.write_bytes(data)
    algorithm = "HashLife" if ".mc" in source.suffixes + target.suffixes else "QuickLife"
    if field_in(data).startswith(("LifeHistory", "Banks")):
        algorithm = "RuleLoader"
    if golly.has_states(field_in(data).partition(":")[0]):
        algorithm = "Generations"
    command = [
        "bgolly",
        "-a",
        algorithm,
        "-s",
        f"{COLLECTION.parent}/Rules/",
        "-q",
        "-q",
        "-m",
        str(generation),
    ]
    subprocess.run([*command, "-o", target, copy], check=True, capture_output=True, timeout=120)
    return target


def cells_in(path):
    """Golly's own RLE, read without gpulife's reader. In LifeHistory, odd states are alive."""
    is_marked = field_in(path.read_bytes()).startswith("LifeHistory")
    body = "".join(line for line in path.read_text().splitlines() if not line.startswith(("#", "x")))
    runs, x, y = [], 0, 0
    for digits, tag in re.findall(r"(\d*)([p-y]?[A-X]|[bo$.])", body):
        count = int(digits or 1)
        if state := golly.NUMBERS.get(tag, 0) % (2 if is_marked else 256):
            runs.append((x, y, count, state))
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    return Cells.from_runs(*np.array(runs).T).at_origin()


def test_the_collection_is_installed():
    assert len(OURS) > 150 and set((COLLECTION / "Generations").iterdir()) <= set(OURS)


@each(path for path in OURS if not path.name.startswith(HUGE))
def test_the_collection_loads_as_golly_reads_it(path, tmp_path):
    overrides = Overrides(Rule() if FIELDS[path] == "LifeHistory" else None)  # some have boundary cells
    assert sources.as_document(sources.load(path, overrides)).cells == cells_in(
        bgolly(path, tmp_path / "golly.rle")
    )


@pytest.mark.slow
@each(path for path in OURS if path.name.startswith(HUGE))
def test_huge_patterns_have_gollys_population(path):
    command = ["bgolly", "-a", "HashLife", "-m", "0", path]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    loaded = sources.load(path)
    batches = loaded.tiles() if isinstance(loaded, Snapshot) else loaded.cells.tiles()
    assert report.splitlines()[-1] == f"0: {sum(tiles.population for tiles in batches):,}"


@each(path for path in OURS if FIELDS[path] not in ("B3/S23", "LifeHistory"))
def test_other_rules_and_grids_run_as_in_golly(path, tmp_path, stepped):
    document = sources.load(path)
    assert stepped(document, 5) == cells_in(bgolly(path, tmp_path / "golly.rle", document.generation + 5))


@each(path for path in FIELDS if path not in OURS)
def test_the_rest_of_the_collection_is_refused_with_its_cause(path):
    cause = "rule |the grid ':|several patterns|holds no pattern"
    with pytest.raises(GpulifeError, match=cause):
        sources.load(path)


@pytest.mark.parametrize("board", ["40x30", "41x31", "4x3"])
@pytest.mark.parametrize("rows", [".A$..C$3A", "4A$$.A"])
@pytest.mark.parametrize("wrap", [0, 1])
def test_mcell_files_are_placed_as_in_golly(tmp_path, board, rows, wrap):
    path = tmp_path / "ours.mcl"
    path.write_text(f"#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD {board}\n#WRAP {wrap}\n#L {rows}\n")
    assert sources.load(path) == sources.load(bgolly(path, tmp_path / "golly.mc"))


@each((COLLECTION / "Generations").iterdir())
def test_generations_patterns_are_placed_as_in_golly(path, tmp_path):
    ours, theirs = sources.load(path), sources.load(bgolly(path, tmp_path / "golly.mc"))
    assert (ours.cells, ours.rule, ours.grid, ours.warnings) == (theirs.cells, theirs.rule, theirs.grid, ())
    assert ours.position == theirs.position or not ours.grid


def test_history_macrocells_agree_with_their_rle(tmp_path):
    path = tmp_path / "ours.rle"
    path.write_text("#CXRLE Pos=-9,4\nx = 4, y = 3, rule = LifeHistory\nBA2B$.DC$AEAD!\n")
    assert sources.load(path) == sources.load(bgolly(path, tmp_path / "golly.mc"))


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("size", [(40, 30), (41, 31), (131, 20)], ids=str)
@pytest.mark.parametrize("name", ["ours.rle", "ours.mc"])
@pytest.mark.parametrize("rule", ["B36/S23", "345/2/4", "23/23/256"])
def test_round_trips_keep_cells_position_and_generation(tmp_path, size, edges, name, rule):
    grid, steps, random = Grid(*size, edges), 9, np.random.default_rng(6)
    array = np.zeros(size[::-1], np.uint8)
    array[:12, -15:] = random.random((12, 15)) < 0.4
    array[-6:] = random.integers(Rule(rule).states, size=(6, size[0]))
    files.save(tmp_path / name, Snapshot(grid, Rule(rule), 1000, 2, Cells.from_states(array).tiles))
    # Of the formats that bgolly writes, only macrocell keeps the position.
    back = sources.load(bgolly(tmp_path / name, tmp_path / "golly.mc", 1000 + steps))
    assert (back.grid, str(back.rule), back.generation) == (grid, rule, 1000 + steps)
    assert back.placed(grid) == Cells.from_states(oracle.step(array, steps, rule, edges).astype(np.uint8))


@pytest.mark.parametrize("suffix", [".rle", ".lif", ".mc"])
@pytest.mark.parametrize("edges", ["wrap", "open"])
def test_golly_reads_the_rule_the_grid_and_the_position(tmp_path, suffix, edges):
    snapshot = Snapshot(Grid(41, 30, edges), Rule("B36/S23"), 0, 1, Cells.from_points([1, 40], [0, 7]).tiles)
    files.save(tmp_path / f"ours{suffix}", snapshot)
    back = sources.load(bgolly(tmp_path / f"ours{suffix}", tmp_path / "golly.mc"))
    assert replace(back, open_size=None) == replace(snapshot.to_document(), open_size=None)


@pytest.mark.parametrize("suffix", [".rle.gz", ".cells"])
def test_golly_opens_every_text_format(tmp_path, suffix):
    cells = Cells.from_array(np.random.default_rng(7).random((60, 200)) < 0.1, 3, 9)
    files.save(tmp_path / f"ours{suffix}", Snapshot(Grid(211, 80), Rule(), 0, 2, cells.tiles))
    assert cells_in(bgolly(tmp_path / f"ours{suffix}", tmp_path / "golly.rle")) == cells.at_origin()


@pytest.mark.parametrize("name", ["life105_blocks.lif", "life106_negative.lif", "torus_no_pos.rle"])
def test_positions_agree(tmp_path, name):
    path = Path(__file__).parent / "pattern-cases" / name
    assert sources.load(path).position == sources.load(bgolly(path, tmp_path / "golly.mc")).position
