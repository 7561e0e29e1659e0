import ctypes
import re
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from gpulife import GpulifeError
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import Board, limits
from gpulife.gpu.gl import unwrapped
from gpulife.gpu.gl.device import OutOfMemory


def suggestion(error):
    return tuple(map(int, re.findall(r"(\d+)x(\d+)", str(error.value))[-1]))


def soup(gpu, size):
    board = Board(gpu, Grid(*size), LIFE)
    try:
        complete(board.reset(0.5))
    except GpulifeError:
        board.close()
        raise
    return closing(board)


@pytest.mark.parametrize("size", [(2**31 + 1, 10), (10, 2**31 + 1), (10**18, 10**18)])
def test_a_grid_that_leaves_the_plane_is_refused(gpu, size):
    with pytest.raises(GpulifeError, match=f"{size[0]}x{size[1]} grid is too large"):
        Board(gpu, Grid(*size), LIFE)


@pytest.mark.parametrize("size", [(10**9, 10), (10, 10**9), (10**6, 10**6)])
def test_too_large_a_soup_is_refused_with_one_that_fits(gpu, size):
    with pytest.raises(OutOfMemory, match=f"{size[0]}x{size[1]}") as error:
        soup(gpu, size)
    assert limits.soup_fits(gpu, suggestion(error))


def test_the_cap_on_memory_counts_every_living_board(gpu, monkeypatch):
    allowed = gpu.surface_bytes + 6 * 2**20
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=allowed * 3 // 2))
    monkeypatch.setattr(gpu, "is_software", True)
    size = 4096, 4096  # two textures of 2 MiB
    with soup(gpu, size):
        with pytest.raises(OutOfMemory) as error:
            soup(gpu, size)
        with soup(gpu, suggestion(error)):
            assert allowed - 2**20 < gpu.surface_bytes <= allowed + 2**18
    with soup(gpu, size) as again:
        assert again.population > 4096 * 2000


def test_a_pattern_with_too_many_tiles_is_refused_before_it_changes_the_board(gpu, monkeypatch):
    monkeypatch.setattr(limits, "most_slots", lambda *_: 4500)
    with closing(Board(gpu, Grid(9, 9, "open"), LIFE)) as board:
        with pytest.raises(OutOfMemory, match="it needs 5,000 tiles"):
            complete(board.paint(Cells.from_points(range(0, 640_000, 128), [0] * 5000)))
        assert board.population == 0


@pytest.mark.parametrize(
    ("extension", "query"), [("GL_NVX_gpu_memory_info", 0x9049), ("GL_ATI_meminfo", 0x87FC)]
)
def test_a_driver_that_tells_its_free_memory_sets_the_limit(monkeypatch, extension, query):
    """The queries' numbers, and KiB as their unit, are from the extensions' specifications."""

    @ctypes.CFUNCTYPE(None, ctypes.c_uint, ctypes.POINTER(ctypes.c_int))
    def get_integers(asked, numbers):
        numbers[0] = 10 * 2**20 if asked == query else 0

    monkeypatch.setattr(unwrapped, "function", lambda *_: get_integers)
    card = SimpleNamespace(
        context=SimpleNamespace(extensions={extension}),
        shares_memory=False,
        is_software=False,
        max_texture=32768,
    )
    assert 7 * 2**30 < limits.most_tiles(card) * limits.TWO_SIDES < 8 * 2**30
    assert limits.most_unasked(card, limits.TWO_SIDES) > limits.most_tiles(card)
    card.context.extensions = set()
    assert limits.most_unasked(card, limits.TWO_SIDES) * limits.TWO_SIDES == 2 * 2**30
