"""How bright the picture is from afar. The cells and the light each get an exposure for what is in view.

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

_RIM = 0.2  # of the view's side
_FIRE = 30  # cells across a typical "fire": a patch of cells that keep changing
_HEADROOM = 1.4  # times the heat of its fires, for which a picture is exposed
_HEADROOM_IF_EVEN = 0.45  # more, so that a board that burns all over is not white
_GLIDER = 7.0  # the heat, times cells, that a passing glider leaves in a large block


class CellReading(NamedTuple):
    population: float = 0
    cover: float = 0  # the share of the view's blocks that hold a cell
    density: float = 1  # the mean of those blocks
    tile_cover: float = 0  # the share of the view's tiles that hold a cell


class LightReading(NamedTuple):
    changing: float = 0  # cells
    typical: float = 1  # the heat for which the picture is exposed


def read_cells(tally: Tally, view: Rect, ground: Rect, block: int) -> CellReading:
    """`ground` is where cells can be."""
    weights = _weights(tally.places, view, block)
    population = float(weights @ tally.populations)
    if not population:
        return CellReading()

    def lit(side: int) -> float:
        """How many blocks hold a cell. The tally knows for sides of 1, 16, 64 and more."""
        if side <= 64:
            return (
                population
                if side == 1
                else float(weights @ (tally.blocks if side == 16 else tally.lit_quarters))
            )
        (columns, rows), tiles = places.columns_and_rows(tally.places), side // TILE
        _, firsts = np.unique(rows // tiles * ROW + columns // tiles, return_index=True)
        return max(float(weights[firsts].sum()), float(weights.max()))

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
    """It changes as slowly as the heat does."""
    least, quarter = _GLIDER / max(block, 4) ** 2, (TILE // 2) ** 2
    weights, means = _weights(heat.tiles, view, block), heat.meter(gain).reshape(-1, 8)
    by_tile = weights * (means[:, 0] + means[:, 2] + means[:, 4] + means[:, 6])
    total = float(by_tile.sum())
    if total < 1e-20:
        return LightReading(0, least)
    # The mean heat where it is hot, in which each place counts as much as its own heat.
    in_fires = float(weights @ (means[:, 1] + means[:, 3] + means[:, 5] + means[:, 7])) / total
    columns, rows = places.columns_and_rows(heat.tiles)
    area = _spread(columns * TILE, by_tile / total) * _spread(rows * TILE, by_tile / total)
    mean = min(in_fires, total * quarter / area)
    diluted = (in_fires - mean) / math.hypot(1, block / _FIRE)  # by a block larger than a fire
    headroom = _HEADROOM + _HEADROOM_IF_EVEN * (mean / max(in_fires, 1e-20)) ** 4
    return LightReading(total * quarter, max(headroom * (mean + diluted), least))


def _weights(tiles: Places, view: Rect, block: int) -> NDArray[np.float64]:
    weights = np.ones(len(tiles))
    for line, first, side in zip(places.columns_and_rows(tiles), view[:2], view[2:], strict=True):
        inside = side / 2 - np.abs(line * TILE + (TILE / 2 - first - side / 2))
        weights *= (inside / max(TILE, block, _RIM * side) + 1).clip(0, 1)
    return weights


def _spread(positions: NDArray[np.int64], shares: NDArray[np.float64]) -> float:
    """The length of an even spread with the same variance. Unlike a bounding box, it never jumps."""
    return math.sqrt(TILE**2 + 12 * float(shares @ (positions - shares @ positions) ** 2))
