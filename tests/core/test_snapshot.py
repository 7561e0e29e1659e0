import io
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.cells.tiles import TILE, Tiles
from gpulife.core.formats import Overrides, Snapshot, parse
from gpulife.core.formats.document import Description
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.storage import files, sources
from gpulife.core.system.errors import GpulifeError

VERSION_1 = Path(__file__).parent / "snapshot-version-1.npz"
VERSION_2 = Path(__file__).parent / "snapshot-version-2.npz"


def test_a_version_1_file_opens():
    snapshot = sources.load(VERSION_1)
    assert (snapshot.grid, snapshot.rule) == (Grid(300, 131, "wrap"), Rule("B36/S23"))
    assert (snapshot.generation, snapshot.count) == (2**70, 2)
    assert Cells.from_tiles(snapshot.tiles()) == Cells.from_points([1, 2, 0, 1, 2, 299], [0, 1, 2, 2, 2, 130])


def test_a_version_2_file_opens():
    snapshot = sources.load(VERSION_2)
    assert (snapshot.grid, snapshot.rule, snapshot.generation) == (Grid(200, 9, "wrap"), Rule("tlife"), 7)
    assert snapshot.description == ("Планер 🚀", "Zoë", ("One.", "", " 三"))
    assert Cells.from_tiles(snapshot.tiles()) == Cells.from_points([1, 2, 0, 1, 2, 199], [0, 1, 2, 2, 2, 8])


@pytest.mark.parametrize("notes", ["", "#C\n", "#N Планер 🚀\n#O Zoë\n#C One.\n#C\n#C  三\n#C\n"])
def test_rle_loses_nothing_through_a_snapshot(tmp_path, notes):
    text = f"#CXRLE Pos=3,-2 Gen=7\n{notes}x = 3, y = 3, rule = B3/S2-i34q:T11,9\nbo$2bo$3o!\n"
    first = parse(text, "text")
    tiles = first.placed(first.grid).tiles
    files.save(tmp_path / "a.npz", Snapshot(first.grid, first.rule, 7, 1, tiles, first.description))
    assert rle.dumps(sources.load(tmp_path / "a.npz").to_document()) == text


def test_comments_past_the_limit_are_cut_so_that_the_file_opens_again(tmp_path):
    description = Description(comments=("é" * 9_999,) * 500)
    files.save(tmp_path / "a.npz", Snapshot(Grid(9, 9), LIFE, 0, 0, Cells.empty().tiles, description))
    assert sources.load(tmp_path / "a.npz").description.comments == description.comments[:419]


def test_a_description_is_only_plain_text(tmp_path):
    with np.load(VERSION_2) as arrays:
        np.savez(tmp_path / "a.npz", **{**arrays, "name": "a\x1b[2J\nb\ud800", "comments": "c\rd\n" * 20_000})
    assert sources.load(tmp_path / "a.npz").description == ("a[2J b\ufffd", "Zoë", ("c d",) * 10_000)


@pytest.mark.parametrize(
    ("field", "make", "cause"),
    [
        ("comments", lambda: "a" * 5_000_000, "too large"),
        ("name", lambda: "a" * 11_000, "too large"),
        ("author", lambda: np.frombuffer(b"\xff" * 4, "<U1").reshape(()), "not Unicode"),
    ],
)
def test_wrong_descriptions_are_refused(tmp_path, field, make, cause):
    with np.load(VERSION_2) as arrays:
        np.savez_compressed(tmp_path / "a.npz", **{**arrays, field: make()})
    with pytest.raises(GpulifeError, match=f"{field} is {cause}"):
        sources.load(tmp_path / "a.npz")


def test_numpy_reads_what_is_saved(tmp_path):
    cells = Cells.from_points([130, 262_143], [5, 131_071])
    files.save(tmp_path / "far.npz", Snapshot(Grid(262_144, 131_072), LIFE, 9, 2, cells.tiles))
    assert (tmp_path / "far.npz").stat().st_size < 2000
    with np.load(tmp_path / "far.npz") as arrays:
        fields = [
            arrays[name].tolist() for name in ("version", "size", "rule", "edges", "generation", "count")
        ]
        assert fields == [2, [262_144, 131_072], "B3/S23", "dead", "9", 2]
        assert arrays["positions_0"].tolist() == [[1, 0], [2047, 1023]]
        assert np.argwhere(np.unpackbits(arrays["bits_0"][0], 1, bitorder="little")).tolist() == [[5, 2]]


def test_a_dense_board_is_streamed_both_ways(tmp_path):
    across, down = 700, 70  # 100 MB of tiles
    bits = np.random.default_rng(3).integers(0, 256, (across, TILE, TILE // 8), np.uint8)
    bits[5] = 0

    def rows():
        return (Tiles(np.int32([(x, y) for x in range(across)]), bits) for y in range(down))

    tracemalloc.start()
    try:
        files.save(
            tmp_path / "soup.npz", Snapshot(Grid(across * TILE, down * TILE), LIFE, 0, across * down, rows)
        )
        loaded = sources.load(tmp_path / "soup.npz")
        matches = [
            (tiles.bits == bits[tiles.positions[:, 0]]).all(axis=(1, 2)).sum() for tiles in loaded.tiles()
        ]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert sum(matches) == loaded.count == (across - 1) * down
    assert peak < 50e6


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 5}, "version 5"),
        ({"version": 2}, "comments is missing"),
        ({"size": [2**40, 1]}, "too large"),
        ({"size": [0, 5]}, "at least 1x1"),
        ({"size": [299, 131]}, "cells lie outside"),
        ({"size": [300, 130]}, "cells lie outside"),
        ({"count": 10**12}, "cannot hold"),
        ({"count": 3}, "wrong shape"),
        ({"edges": "mirror"}, "edges"),
        ({"rule": np.array([LIFE], object)}, "Python objects"),
        ({"generation": "-1"}, "generation"),
        ({"positions_0": [[0, 0], [0, 0]]}, "twice"),
        ({"positions_0": [[0, 0], [3, 0]]}, "tile lies outside"),
        ({"positions_0": [[0, -1], [1, 0]]}, "tile lies outside"),
        ({"bits_0": np.zeros((2, TILE, TILE // 8), np.uint8)}, "blank"),
        ({"bits_0": np.zeros(10**7, np.uint8)}, "too large"),
    ],
)
def test_wrong_arrays_are_refused(changes, cause):
    copy = io.BytesIO()
    with np.load(VERSION_1) as arrays:
        np.savez_compressed(copy, **{**arrays, **changes})
    with pytest.raises(GpulifeError, match=f"^copy: .*{cause}"):
        parse(copy.getvalue(), "copy")


def test_attachments_are_kept_unless_an_override_changes_the_board(tmp_path):
    attached = {"heat": np.zeros((3000, 3000), np.float32), "marks/a": np.array(7), "none": np.zeros((0, 2))}
    files.save(
        tmp_path / "a.npz",
        Snapshot(Grid(9, 9), LIFE, 0, 0, Cells.empty().tiles, attachments=lambda: attached),
    )
    np.testing.assert_equal(sources.load(tmp_path / "a.npz").attachments(), attached)
    for same in Overrides(size=(9, 9)), Overrides(Rule("Life")), Overrides(LIFE, (9, 9), "dead"):
        assert sources.load(tmp_path / "a.npz", same).attachments().keys() == attached.keys()
    for other in Overrides(edges="wrap"), Overrides(Rule("HighLife")), Overrides(None, (9, 9), "open"):
        assert sources.load(tmp_path / "a.npz", other).attachments() == {}


@pytest.mark.parametrize(
    ("make", "cause"),
    [(lambda: np.array([LIFE]), "Python objects"), (lambda: np.zeros(5_000_000), "too large")],
)
def test_a_bad_attachment_does_not_keep_the_board_from_opening(tmp_path, make, cause):
    with np.load(VERSION_2) as arrays:
        np.savez_compressed(tmp_path / "a.npz", **{**arrays, "attached/bad": make()})
    snapshot = sources.load(tmp_path / "a.npz")
    assert snapshot.to_document().cells.population == 6
    with pytest.raises(GpulifeError, match=cause):
        snapshot.attachments()


def test_damage_is_noticed(tmp_path):
    cells = Cells.from_array(np.random.default_rng(4).random((TILE, TILE)) < 0.5)
    files.save(tmp_path / "soup.npz", Snapshot(Grid(TILE, TILE), LIFE, 0, 1, cells.tiles))
    data = bytearray((tmp_path / "soup.npz").read_bytes())
    with pytest.raises(GpulifeError, match="truncated"):
        parse(bytes(data[:-100]), "copy")
    data[1000] ^= 1
    with pytest.raises(GpulifeError, match="CRC"):
        parse(bytes(data), "copy")


def test_a_file_replaced_after_its_header_was_read_is_refused(tmp_path):
    path = tmp_path / "board.npz"
    path.write_bytes(VERSION_1.read_bytes())
    snapshot = sources.load(path)
    files.save(path, Snapshot(Grid(9, 9), LIFE, 0, 0, Cells.empty().tiles))
    with pytest.raises(GpulifeError, match="changed"):
        list(snapshot.tiles())
