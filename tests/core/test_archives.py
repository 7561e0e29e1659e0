import gzip
import io
import re
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from gpulife.core.formats import parse
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError

HERE = Path(__file__).parent
RLE = b"x = 3, y = 3\nbo$2bo$3o!"
PNG = (HERE / "pattern-cases/glider.png").read_bytes()
GLIDER = parse(RLE, "glider").cells


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "members",
    [
        {"A.RLE": RLE, "notes.txt": "Compare x.\nx = 1, y = 1\no!", "preview.png": PNG, "start.lua": "x = 1"},
        {"ships/": "", "ships/a.rle": RLE, "__MACOSX/ships/._a.rle": "\0", "ships/.DS_Store": "\0"},
        {"a.rle.gz": gzip.compress(RLE)},
        {"glider": RLE},
        {"about.txt": "A glider.", "glider.txt": RLE, "paper.pdf": "%PDF\0", "a.odt": zipped({"a": "b"})},
        {"glider.png": PNG, "README": "A glider."},
        {"preview.png": PNG, "glider.csv": "0,1,0\n0,0,1\n1,1,1"},
    ],
    ids=lambda members: " ".join(members),
)
def test_the_one_pattern_opens(tmp_path, members):
    (tmp_path / "a.zip").write_bytes(zipped(members))
    assert sources.load(tmp_path / "a.zip").cells == parse(zipped(members), "zip").cells == GLIDER


@pytest.mark.parametrize("notes", ["-----------\n--o--?--o--", "x = 3;\nplot(x)"])
def test_notes_that_look_like_a_damaged_pattern_are_left_out_with_a_warning(notes):
    document = parse(zipped({"notes.txt": notes, "glider.txt": RLE}), "zip")
    assert document.cells == GLIDER and document.warnings[0].startswith("left out 'notes.txt'")


def test_a_zipped_snapshot_opens():
    snapshot = (HERE / "snapshot-version-2.npz").read_bytes()
    assert parse(zipped({"a.npz": snapshot}), "zip") == parse(snapshot, "snapshot")


def locked():
    data = bytearray(zipped({"a.rle": RLE}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.rle": RLE, "b/c.cells": "O"}), "open one: 'a.rle', 'b/c.cells'"),
        (lambda: zipped({"a.txt": RLE, "b.txt": RLE, "c.txt": "Hello."}), "open one: 'a.txt', 'b.txt'"),
        (lambda: zipped({"a.png": PNG, "b.png": PNG, "c.txt": "Hello."}), "open one: 'a.png', 'b.png'"),
        (lambda: zipped({f"{n}\x1b.rle": RLE for n in range(25)}), "'9\\x1b.rle' and 15 more"),
        (lambda: zipped({"a.png": PNG[:40], "b": PNG[:40]}), "open one: 'a.png', 'b'"),  # neither is decoded
        (lambda: zipped(dict.fromkeys("abc", "\x00" * 20000000)), "too large"),
        (lambda: zipped({"README.md": "Hello."}), "holds no pattern"),
        (lambda: zipped({"inner.zip": zipped({"a.rle": RLE})}), "holds no pattern"),
        (lambda: zipped({"a.rle": RLE[:-4]}), "'a.rle': truncated"),
        (lambda: zipped({"a.txt": RLE[:-4], "b.png": PNG}), "'a.txt': truncated"),
        (lambda: zipped({"a.rle": RLE})[:-10], "damaged or truncated"),
        (lambda: zipped({"a.rle": RLE}, zipfile.ZIP_STORED).replace(b"3o!", b"2o!"), "CRC"),
        (lambda: zipped({"a.rle": RLE}, zipfile.ZIP_BZIP2), "neither stored nor deflated"),
        (locked, "password"),
        (lambda: zipped({"[Content_Types].xml": "", "docProps/thumbnail.png": PNG}), "save it as CSV"),
        (lambda: zipped({"META-INF/manifest.xml": "", "Thumbnails/thumbnail.png": PNG}), "save it as CSV"),
    ],
)
def test_refusals(make, cause):
    with pytest.raises(GpulifeError, match=f"^zip: .*{re.escape(cause)}"):
        parse(make(), "zip")


@pytest.mark.parametrize(("pack", "most_bytes"), [(bytes, 1e6), (gzip.compress, 50e6)])
def test_the_limits_hold_inside(pack, most_bytes):
    data = zipped({"a.rle": pack(b"bo" * 20_000_000)})
    tracemalloc.start()
    try:
        with pytest.raises(GpulifeError, match=r"too large.*32 MiB"):
            parse(data, "zip")
        assert tracemalloc.get_traced_memory()[1] < most_bytes
    finally:
        tracemalloc.stop()
