import errno
import itertools
import os
import stat
from dataclasses import replace

import numpy as np
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.cells.tiles import BATCH, TILE, Tiles
from gpulife.core.formats import Snapshot, parse
from gpulife.core.formats.document import Description
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.storage import atomic, files, sources
from gpulife.core.system.errors import GpulifeError

SUFFIXES = [".rle", ".RLE.gz", ".cells", ".cells.gz", ".lif", ".life.gz", ".mc", ".mc.gz", ".npz"]
SOUP = Cells.from_array(np.random.default_rng(5).random((150, 200)) < 0.3, 17, 40)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and pipes")


def board(cells, grid=None, rule=LIFE, generation=0):
    count = sum(len(tiles.positions) for tiles in cells.tiles())
    return Snapshot(grid or Grid(301, 200), rule, generation, count, cells.tiles)


def reopened(path):
    return sources.as_document(sources.load(path))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("cells", [SOUP, Cells.empty(), Cells.from_points([300], [199])], ids=repr)
def test_what_is_saved_opens_again(tmp_path, suffix, cells):
    path = tmp_path / f"board{suffix}"
    files.save(path, board(cells))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes().startswith(b"\x1f\x8b") == suffix.endswith(".gz")
    assert reopened(path).cells == cells.at_origin()
    assert reopened(path).placed(Grid(301, 200)) == cells


@pytest.mark.parametrize("suffix", [".rle", ".cells", ".lif", ".mc", ".npz"])
@pytest.mark.parametrize(
    "grid",
    [Grid(300, 201, "wrap"), Grid(300, 201), Grid(300, 201, "open"), Grid(1024, 201, "wrap", 0)],
    ids=str,
)
def test_every_format_keeps_the_rule_grid_position_and_generation(tmp_path, suffix, grid):
    snapshot = board(SOUP, grid, Rule("HighLife"), 10**30)
    files.save(tmp_path / f"board{suffix}", snapshot)
    assert reopened(tmp_path / f"board{suffix}") == snapshot.to_document()


@pytest.mark.parametrize("suffix", [".rle", ".cells", ".mc"])
def test_a_comment_that_names_a_rule_stays_a_comment(tmp_path, suffix):
    description = Description("Soup", "Zoë", ("Rule: B36/S23", "Two."))
    files.save(tmp_path / f"a{suffix}", replace(board(SOUP), description=description))
    document = reopened(tmp_path / f"a{suffix}")
    assert (document.rule, document.description) == (LIFE, description)


@posix_only
def test_a_name_that_is_not_utf8_is_saved_opened_and_shown(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.rle")
    files.save(path, board(SOUP))
    assert reopened(str(path)).cells == SOUP.at_origin()
    path.write_text("nonsense")
    for failing in (lambda: reopened(path), lambda: files.save(path / "a.rle", board(SOUP))):
        with pytest.raises(GpulifeError, match="caf\ufffd"):
            failing()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("far.cells", Cells.from_points([0, 60_000], [0, 60_000])),
        ("far.cells.gz", Cells.from_points([0, 6000], [0, 6000])),
        ("full.lif", Cells.from_runs(0, np.arange(4000), 4000)),
    ],
)
def test_text_that_could_not_be_opened_is_not_saved(tmp_path, name, cells):
    with pytest.raises(files.TooLargeForText, match=r"\.npz"):
        files.save(tmp_path / name, board(cells, Grid(65_536, 65_536)))
    assert list(tmp_path.iterdir()) == []


def test_a_huge_soup_is_refused_as_rle_after_a_few_batches(tmp_path):
    stripes, rows = np.full((BATCH, TILE, TILE // 8), 0x33, np.uint8), itertools.count()
    batches = (Tiles(np.int32([(x, row) for x in range(BATCH)]), stripes) for row in rows)
    with pytest.raises(files.TooLargeForText, match=r"\.npz"):
        files.save(tmp_path / "soup.rle", Snapshot(Grid(262_144, 131_072), LIFE, 0, 1 << 21, lambda: batches))
    assert next(rows) < 10


def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "old.rle"
    path.write_text("3o!")
    with (
        pytest.raises(GpulifeError, match=r"cannot write .*old\.rle: No space"),
        atomic.atomic_write(path) as file,
    ):
        file.write(b"half")
        file.flush()
        assert path.read_text() == "3o!"
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "3o!")


@posix_only
def test_links_and_modes_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    with atomic.atomic_write(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o640)


@posix_only
def test_a_pipe_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(GpulifeError, match="not an ordinary file"):
        atomic.check_writable(tmp_path / "pipe")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing/a.rle", "no folder"),
        ("", "is a folder"),
        ("a.png", "end the name"),
        ("a.npz.gz", "end the name"),
    ],
)
def test_bad_targets_are_reported_beforehand(tmp_path, name, cause):
    with pytest.raises(GpulifeError, match=cause):
        files.check_savable(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("inside", ["", "#C wow!\n"])
@pytest.mark.parametrize(
    ("after", "notes"),
    [
        (" found in 1970\n\nIt moves: c/4!\n#C slowly\n", ("found in 1970", "It moves: c/4!", "slowly")),
        ("`\n[/code]\n</pre>\n", ()),
        ("\nAnother:\nx = 3, y = 1\n3o!\n", ()),
    ],
)
def test_notes_after_an_rle_are_saved_again_as_comments(inside, after, notes):
    document = parse(f"#C before\nx = 3, y = 3\nbo$2bo$\n{inside}3o!{after}", "paste")
    assert document.comments == parse(rle.dumps(document), "saved").comments == ("before", *notes)
