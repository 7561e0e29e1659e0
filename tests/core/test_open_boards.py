"""Open grids, in files."""

import numpy as np
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.formats import Overrides, Snapshot, parse
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage import files, sources
from gpulife.core.system.errors import GpulifeError

GLIDER = Cells.from_points([1, 2, 0, 1, 2], [0, 1, 2, 2, 2]).moved(-118, 20)  # left of both grids
OPEN = Grid(100, 80, "open")
TUBE = Grid(100, 80, "wrap", endless_axis=0)


def saved(path, grid):
    files.save(path, Snapshot(grid, LIFE, 7, 1, GLIDER.tiles))
    return path


def test_rle_of_an_open_board_names_no_grid(tmp_path):
    path = saved(tmp_path / "a.rle", OPEN)
    assert (
        path.read_text()
        == "#CXRLE Pos=-168,-20 Gen=7 Frame=100,80\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    )
    document = sources.load(path)
    assert (document.grid, document.generation, document.placed(OPEN)) == (None, 7, GLIDER)


@pytest.mark.parametrize(
    ("suffix", "edges", "axis"), [("T0,80", "wrap", 0), ("P0,80", "dead", 0), ("T80,0", "wrap", 1)]
)
def test_a_side_of_0_is_endless(suffix, edges, axis):
    text = f"#CXRLE Pos=3,-2\nx = 3, y = 3, rule = B3/S23:{suffix}\nbo$2bo$3o!\n"
    document = parse(text, "paste")
    grid = document.grid
    assert (grid.edges, grid.open_axes, grid.rect[3 - axis], document.warnings) == (edges, (axis,), 80, ())
    assert rle.dumps(document) == text
    for overrides in (Overrides(edges=edges), Overrides(size=(90, 90))):
        assert not parse(text, "paste", overrides).grid.is_open
    assert parse(text, "paste", Overrides(edges="open")).grid is None


@pytest.mark.parametrize(
    ("grid", "overrides", "expected"),
    [
        (OPEN, Overrides(), OPEN),
        (TUBE, Overrides(), TUBE),
        (OPEN, Overrides(edges="open"), OPEN),
        (OPEN, Overrides(edges="wrap"), Grid(356, 80, "wrap", corner=(-128, 0))),
        (OPEN, Overrides(size=(356, 80)), Grid(356, 80, corner=(-128, 0))),
        (OPEN, Overrides(size=(400, 600)), Grid(400, 600)),
        (OPEN, Overrides(size=(400, 600), edges="open"), None),
        (TUBE, Overrides(edges="wrap"), Grid(356, 80, "wrap", corner=(-128, 0))),
        (TUBE, Overrides(size=(400, 80)), Grid(400, 80, "wrap")),
    ],
)
def test_a_snapshot_keeps_its_open_edges_and_its_coordinates(tmp_path, grid, overrides, expected):
    loaded = sources.load(saved(tmp_path / "a.npz", grid), overrides)
    assert loaded.grid == expected
    assert sources.as_document(loaded).position == (-168, -20)


@pytest.mark.parametrize("changes", [{"margin": [178, 0]}, {"margin": [-1, 0]}, {"endless_axis": 2}])
def test_an_impossible_margin_is_refused(tmp_path, changes):
    with np.load(saved(tmp_path / "a.npz", TUBE)) as arrays:
        np.savez(tmp_path / "b.npz", **{**arrays, **changes})
    with pytest.raises(GpulifeError, match="its margin or"):
        sources.load(tmp_path / "b.npz")
