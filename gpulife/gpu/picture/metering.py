"""Measures what is in view from afar, so that the cells and the light can each get a fitting exposure.

Tiles count for less towards the rim of the view, so that no exposure jumps as the camera moves.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import TILE, Rect
from gpulife.core.cells.places import ROW, Places
from gpulife.gpu.engine import Tally
from gpulife.gpu.picture.heat import Heat

_RIM = 0.2  # Tiles fade out of the measurement over this share of the view's side.
_FIRE = 30  # A typical fire, which is an area that keeps changing, is this many cells across.
_HEADROOM = 1.4  # A picture is exposed for this many times the heat of its fires.
# Up to this much is added where the heat is even, so that a board that burns all over is not white.
_HEADROOM_IF_EVEN = 0.45
_GLIDER = 7.0  # A passing glider leaves this much heat in a large block, summed over the block's cells.


class CellReading(NamedTuple):
    population: float = 0
    cover: float = 0  # This share of the view's blocks holds a cell.
    density: float = 1  # This is the mean density of those blocks.
    tile_cover: float = 0  # This share of the view's tiles holds a cell.


class LightReading(NamedTuple):
    changing: float = 0  # cells
    typical: float = 1  # The picture is exposed for this heat.


def read_cells(tally: Tally, view: Rect, ground: Rect, block: int) -> CellReading:
    """Measures how many cells are in view, and how they are spread. `ground` is where cells can be."""
    weights = _weights(tally.places, view, block)
    population = float(weights @ tally.populations)
    if not population:
        return CellReading()

    def lit(side: int) -> float:
        """Returns how many blocks of that side hold a cell. The side must be 1, 16, 64 or more."""
        if side == 1:
            return population
        if side <= 64:
            return float(weights @ (tally.blocks if side == 16 else tally.lit_quarters))
        columns, rows = places.columns_and_rows(tally.places)
        tiles = side // TILE
        _, firsts = np.unique(rows // tiles * ROW + columns // tiles, return_index=True)
        return max(float(weights[firsts].sum()), float(weights.max()))

    # For other sides, the count is interpolated between the two nearest that the tally knows.
    finer, coarser = (1, 16) if block < 16 else (16, 64) if block < 64 else (block, block)
    share = math.log(block / finer) / math.log(coarser / finer) if coarser > finer else 0
    blocks = lit(finer) ** (1 - share) * lit(coarser) ** share if share else lit(finer)
    # The weights reach past the view, to its rim.
    area = math.prod(
        min(most, side + max(TILE, block, _RIM * side))
        for side, most in zip(view[2:], ground[2:], strict=True)
    )
    cover, tile_cover = (
        min(1.0, cells / area) for cells in (blocks * block**2, float(weights.sum()) * TILE**2)
    )
    return CellReading(population, cover, population / (blocks * block**2), tile_cover)


def read_light(heat: Heat, gain: float, view: Rect, block: int) -> LightReading:
    """Measures how much is changing in view, and the heat to expose for. The result changes as slowly as the
    heat does."""
    least, quarter = _GLIDER / max(block, 4) ** 2, (TILE // 2) ** 2
    weights, means = _weights(heat.tiles, view, block), heat.meter(gain).reshape(-1, 8)
    by_tile = weights * (means[:, 0] + means[:, 2] + means[:, 4] + means[:, 6])
    total = float(by_tile.sum())
    if total < 1e-20:
        return LightReading(0, least)
    # This is the mean heat of the hot places, since each place is weighted by its own heat.
    in_fires = float(weights @ (means[:, 1] + means[:, 3] + means[:, 5] + means[:, 7])) / total
    columns, rows = places.columns_and_rows(heat.tiles)
    area = _spread(columns * TILE, by_tile / total) * _spread(rows * TILE, by_tile / total)
    mean = min(in_fires, total * quarter / area)
    # A block that is larger than a fire dilutes its heat.
    diluted = (in_fires - mean) / math.hypot(1, block / _FIRE)
    headroom = _HEADROOM + _HEADROOM_IF_EVEN * (mean / max(in_fires, 1e-20)) ** 4
    return LightReading(total * quarter, max(headroom * (mean + diluted), least))


def _weights(tiles: Places, view: Rect, block: int) -> NDArray[np.float64]:
    """Returns how much each tile counts: 1 inside the view, and falling to 0 outside it."""
    weights = np.ones(len(tiles))
    for line, first, side in zip(places.columns_and_rows(tiles), view[:2], view[2:], strict=True):
        inside = side / 2 - np.abs(line * TILE + (TILE / 2 - first - side / 2))
        weights *= (inside / max(TILE, block, _RIM * side) + 1).clip(0, 1)
    return weights


def _spread(positions: NDArray[np.int64], shares: NDArray[np.float64]) -> float:
    """Returns the length of an even spread with the same variance. Unlike a bounding box, it never jumps."""
    return math.sqrt(TILE**2 + 12 * float(shares @ (positions - shares @ positions) ** 2))
