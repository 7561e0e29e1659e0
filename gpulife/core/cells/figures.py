"""Boxes and rings, and the spray that turns solid cells into soup. A figure costs its rows, and not its
area."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.runs import points
from gpulife.core.cells.shapes import MAX_RUN_LENGTH
from gpulife.core.system.errors import GpulifeError

Figure = Literal["run", "line", "box", "ring"]  # what the shape tool draws
FIGURES: tuple[Figure, ...] = get_args(Figure)
MOST_SPRAYED = 2**25  # cells
_CELLS_A_BAND = 2**20


def box(width: int, height: int, filled: bool = False) -> Cells:
    """Returns a rectangle with its corner at (0, 0)."""
    _check(width, height)
    return _from_insets(np.zeros(height, np.int64), width, filled)


def ring(width: int, height: int, filled: bool = False) -> Cells:
    """Returns the ellipse that just fits that rectangle. It has the cells whose middles lie inside the true
    one, and always reaches all four sides."""
    _check(width, height)
    from_centre = np.abs(2 * np.arange(height) + 1 - height)  # in half cells, as `reach` is
    reach = width / height * np.sqrt(height**2 - from_centre.astype(float) ** 2)
    insets = np.ceil((width - 1 - reach) / 2).astype(np.int64).clip(0, (width - 1) // 2)
    return _from_insets(np.where(from_centre <= 1, 0, insets), width, filled)


def sprayed(cells: Cells, density: float, seed: int) -> Cells:
    """Keeps each cell with that chance. A cell's luck follows from its position and the seed alone, so
    spraying a place twice makes it no denser."""
    if cells.population > MOST_SPRAYED:
        raise GpulifeError(f"a spray covers up to {MOST_SPRAYED:,} cells: select the area and press Shift+S")
    runs, bands = cells.local_runs(), []
    band_of = np.cumsum(runs.lengths, dtype=np.int64) // _CELLS_A_BAND
    for band in np.unique(band_of).tolist():
        across, down = points(runs.select(band_of == band))
        xs, ys = across.astype(np.int64) + cells.bounds.x, down.astype(np.int64) + cells.bounds.y
        is_kept = _noise(xs, ys, seed) < density
        bands.append(Cells.from_points(xs[is_kept], ys[is_kept]))
    return Cells.empty().union(*bands)


def _check(width: int, height: int) -> None:
    if not (1 <= width <= MAX_RUN_LENGTH and 1 <= height <= MAX_RUN_LENGTH):
        raise GpulifeError(f"a shape is 1 to {MAX_RUN_LENGTH:,} cells a side, not {width:,} × {height:,}")


def _from_insets(insets: NDArray[np.int64], width: int, filled: bool) -> Cells:
    """Each row lacks its inset at both ends. The outline is the cells that have a side on the outside."""
    rows, lengths = np.arange(len(insets)), width - 2 * insets
    if filled:
        return Cells.from_runs(insets, rows, lengths)
    beside = np.pad(insets, 1, constant_values=width)
    thickness = np.maximum(beside[:-2], beside[2:]) - insets
    thickness = thickness.clip(1, lengths)
    return Cells.from_runs([insets, width - insets - thickness], rows, thickness)


def _noise(xs: NDArray[np.int64], ys: NDArray[np.int64], seed: int) -> NDArray[np.float64]:
    """A number from 0 to 1 for each position, by the mixing function of SplitMix64."""
    bits = ((ys << 32) + xs).view(np.uint64) + np.uint64(seed * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return (bits >> np.uint64(11)) / 2.0**53
