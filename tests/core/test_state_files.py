"""Cells of many states in the formats that hold them, and in those that do not."""

import io
import re
from pathlib import Path

import numpy as np
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.cells.tiles import TILE
from gpulife.core.formats import Document, Overrides, Snapshot, parse
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import files, sources
from gpulife.core.system.errors import GpulifeError

VERSION_3 = Path(__file__).parent / "snapshot-version-3.npz"


def board(array, states):
    cells = Cells.from_states(np.uint8(array))
    return Snapshot(Grid(*np.shape(array)[::-1], "wrap"), Rule(f"345/2/{states}"), 7, 1, cells.tiles)


def soup(states, height=150, width=333):
    array = np.random.default_rng(states).integers(states, size=(height, width), dtype=np.uint8)
    array[:, 20:200] //= states - 1  # some tiles have no dying cells
    array[3, :] = states - 1
    return array


def states_in(text, rule=None):
    return parse(text, "paste", Overrides(rule)).cells.to_array(states=True).tolist()


@pytest.mark.parametrize("suffix", [".rle", ".mc", ".npz", ".rle.gz"])
@pytest.mark.parametrize("states", [3, 4, 26, 256])
def test_every_state_is_saved(tmp_path, suffix, states):
    for array in soup(states), np.eye(3), np.zeros((2, 2)):
        files.save(tmp_path / f"a{suffix}", board(array, states))
        assert (
            sources.as_document(sources.load(tmp_path / f"a{suffix}")) == board(array, states).to_document()
        )


def test_rle_is_written_as_golly_writes_it():
    text = "x = 1209, y = 3, rule = 345/2/256\n2A.BX3pAyO1200B2$1001.qC!\n"
    assert rle.dumps(parse(text, "paste")) == text
    lines = rle.dumps(board(soup(256), 256).to_document()).splitlines()
    assert all(len(line) <= 70 and not re.search("[p-y0-9]$", line) for line in lines[2:])


@pytest.mark.parametrize("rule", ["B3/S23", "/2/3"])
def test_rle_keeps_long_rows_and_long_gaps(rule):
    xs = np.arange(0, 200_000, 2)
    cells = Cells.from_runs(xs, [[0], [1], [900_000]], 1, 1 + (xs % 4 > 0) * (Rule(rule).states > 2))
    assert parse(rle.dumps(Document(cells, Rule(rule))), "copy").cells == cells


def test_rle_as_others_write_it():
    assert states_in("x = 6, y = 1, rule = g30b2s\nob2Bp\nAx!") == [[1, 0, 2, 2, 25, 1]]
    assert states_in("A.B$CCA!", Rule("Star Wars")) == [[1, 0, 2], [3, 3, 1]]
    assert states_in("#MCell 4.20\n#GAME Generations\n#RULE /2/99\n#L A.2a\n#L BbA") == [[1, 0, 26, 26, 49]]


@pytest.mark.parametrize("cell", ["C", "pA", "xA", "yX", "p", "Y"])
def test_a_state_that_the_rule_lacks_is_refused(cell):
    with pytest.raises(GpulifeError, match=f"line 3: unexpected '{cell}'"):
        parse(f"x = 3, y = 2, rule = /2/3\nAB$\n{cell}!", "paste")


@pytest.mark.parametrize("suffix", [".rle", ".mc", ".npz"])
@pytest.mark.parametrize("count", [2, 3, 4, 6, 7, 8, 40])
def test_another_rule_keeps_the_states_that_it_has(tmp_path, suffix, count):
    array, rule = soup(7), Rule(f"23/3/{count}")
    files.save(tmp_path / f"a{suffix}", board(array, 7))
    document = sources.as_document(sources.load(tmp_path / f"a{suffix}", Overrides(rule)))
    assert (document.rule, document.placed(document.grid)) == (
        rule,
        Cells.from_states(array * (array < count)),
    )
    assert bool(document.warnings) == (count < 7)


@pytest.mark.parametrize("suffix", [".rle", ".npz"])
@pytest.mark.parametrize("size", [None, (9, 9)])
def test_only_cells_that_were_dropped_give_a_warning(tmp_path, suffix, size):
    files.save(tmp_path / f"a{suffix}", board([[1, 2, 3]], 7))
    few, enough = (sources.load(tmp_path / f"a{suffix}", Overrides(Rule(f"/2/{n}"), size)) for n in (3, 4))
    assert few.warnings == (f"{few.rule} has 3 states, so cells in states above 2 were dropped",)
    assert enough.warnings == ()


@pytest.mark.parametrize("suffix", [".cells", ".lif", ".life.gz"])
def test_other_formats_refuse_before_a_state_is_lost(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    with pytest.raises(GpulifeError, match=r"4 states; save it as \.rle"):
        files.check_savable(path, Rule("Star Wars"))
    files.save(path, board([[1, 0, 1]], 4))
    with pytest.raises(GpulifeError, match=r"4 states; save it as \.rle"):
        files.save(path, board([[1, 2, 1]], 4))
    assert sources.load(path) == board([[1, 0, 1]], 4).to_document()


def test_an_apgcode_of_many_states_is_refused_by_name():
    with pytest.raises(GpulifeError, match="many states"):
        parse("xq1_3_03/g3b2s", "paste")


def test_a_version_3_snapshot_opens():
    snapshot = sources.load(VERSION_3)
    assert (snapshot.grid, snapshot.rule, snapshot.generation) == (Grid(200, 9, "wrap"), Rule("345/3/6"), 7)
    expected = Cells.from_runs([0, 1, 2, 3, 4, 199], [0, 0, 1, 1, 2, 8], 1, [1, 2, 3, 4, 5, 1])
    assert Cells.from_tiles(snapshot.tiles()) == expected


def test_planes_stay_with_their_tiles_in_any_order(tmp_path):
    spots = np.arange(2500)  # more tiles than one block holds
    cells = Cells.from_runs(spots % 50 * TILE, spots // 50 * TILE, 1, spots % 5 + 1)
    backwards = [
        part._replace(positions=part.positions[::-1], bits=part.bits[::-1]) for part in cells.tiles()
    ]
    files.save(tmp_path / "a.npz", Snapshot(Grid(6400, 6400), Rule("345/3/6"), 0, 2500, backwards.__iter__))
    assert Cells.from_tiles(sources.load(tmp_path / "a.npz").tiles()) == cells


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda arrays: {"states": 7}, "number of states"),
        (lambda arrays: {"states": 1}, "number of states"),
        (lambda arrays: {"bits_0_1": ~arrays["bits_0"]}, "state that its rule lacks"),
        (lambda arrays: {"bits_0_1": arrays["bits_0"]}, "state that its rule lacks"),
        (lambda arrays: {"bits_0_3": arrays["bits_0"][:1]}, "wrong shape"),
    ],
)
def test_wrong_planes_are_refused(change, cause):
    copy = io.BytesIO()
    with np.load(VERSION_3) as arrays:
        np.savez(copy, **{**arrays, **change(arrays)})
    with pytest.raises(GpulifeError, match=cause):
        parse(copy.getvalue(), "copy")
