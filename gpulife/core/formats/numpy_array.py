"""A grid of 0 and 1, or of 0 and 255, as numpy.save writes it."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.formats.document import SEVERAL_PATTERNS, Document
from gpulife.core.formats.limits import check_side
from gpulife.core.system.errors import GpulifeError

MAGIC = npy.MAGIC_PREFIX
_HEADER_READERS: dict[tuple[int, int], Callable[..., Any]] = {
    (1, 0): npy.read_array_header_1_0,
    (2, 0): npy.read_array_header_2_0,
}


def array_in(data: bytes) -> tuple[NDArray[Any], int]:
    """Returns the array and the offset at which it ends. This avoids numpy.load, which allocates whatever
    shape the header claims."""
    stream = io.BytesIO(data)
    try:
        shape, column_major, dtype = _HEADER_READERS[npy.read_magic(stream)](stream)
        if any(isinstance(side, bool) or side < 0 for side in shape) or dtype.shape:
            raise ValueError
        values = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
        return values.reshape(shape, order="F" if column_major else "C"), stream.tell() + values.nbytes
    except Exception:  # numpy reads the header as Python source, and lets any kind of error out.
        raise GpulifeError("the numpy array is damaged or truncated, or holds Python objects") from None


def read(data: bytes) -> Document:
    grid, end = array_in(data)
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise GpulifeError(
            f"expected a 2-D numpy array of 0 and 1, not a {grid.ndim}-D one of {grid.dtype.name}"
        )
    check_side(*grid.shape)
    alive = (grid == 1) | (grid == np.uint8(255))
    if np.count_nonzero(alive) != np.count_nonzero(grid):
        row, column = divmod(int(np.argmax(alive != (grid != 0))), grid.shape[1])
        raise GpulifeError(
            f"expected 0 or 1 in a grid of cells, not {grid[row, column]} at [{row}, {column}]"
        )
    has_more = data.startswith(MAGIC, end)  # numpy.save can add further arrays to an open file.
    return Document(Cells.from_array(alive), warnings=(SEVERAL_PATTERNS,) if has_more else ())
