"""From the awake patches to the draws of a pass."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.geometry import Grid
from gpulife.core.tiles import TILE
from gpulife.gpu import tiling
from gpulife.gpu.activity import FINE, Activity, Patches
from gpulife.gpu.device import Rects
from gpulife.gpu.tiling import TEXEL, TILE_TEXELS, Tileset

# Leaving out the edge masks saves a sixth of the work but costs a second program and draw.
_SEPARATE_RIM_FROM = 2048 * 2048
_RIM = 4  # texels; rasterisers shade in blocks of up to 4x4, so a thinner rim is no cheaper
_HALO = 8  # cells
# Each point has a cost of its own, so a square of 4x4 patches with this many awake is drawn whole, as one.
_GROUP, _WORTH_MERGING = 4, 11


class Slice(NamedTuple):
    """As much of a pass as is drawn without a pause."""

    inner: Rects  # texels whose halo lies on the grid
    rim: Rects
    as_points: bool = False
    tiles: NDArray[np.int32] = np.empty((0, 2), np.int32)  # positions, for the compute kernel


class Plan(NamedTuple):
    slices: list[Slice]
    tiles: Tileset  # those in which cells can change
    cells: int  # that it computes

    def texels(self) -> Rects:
        """All that it draws, in rectangles that do not overlap."""
        return np.vstack([np.empty((0, 4), np.int32), *(rects for part in self.slices for rects in part[:2])])


class Planner:
    def __init__(self, activity: Activity, grid: Grid, many_boxes: bool, lists_tiles: bool) -> None:
        self._activity, self._lists_tiles = activity, lists_tiles
        self._tiles = grid.rect.in_blocks(TILE)[2:]
        self._planned: tuple[Patches | None, int, Plan] | None = None

        sides = zip((grid.width, grid.height), TEXEL, strict=True)
        right, bottom = ((cells - _HALO) // texel // _RIM * _RIM for cells, texel in sides)
        # Padding is never drawn, and so stays dead.
        across, down = -(-grid.width // TEXEL[0]), -(-grid.height // TEXEL[1])
        self._inner, self._rim = np.array([[_RIM, _RIM, right, bottom]], np.int32), tiling.whole(across, down)
        all_rim = many_boxes or (grid.edges == "dead" and grid.rect.area < _SEPARATE_RIM_FROM)
        self._has_inner = min(right, bottom) > _RIM and not all_rim
        if self._has_inner:
            strips = [(0, 0, across, _RIM), (0, bottom, across, down)]
            self._rim = np.array([*strips, (0, _RIM, _RIM, bottom), (right, _RIM, across, bottom)], np.int32)

    def plan(self, slice_tiles: int) -> Plan:
        awake = self._activity.awake
        if not (self._planned and self._planned[0] is awake and self._planned[1] == slice_tiles):
            self._planned = awake, slice_tiles, self._plan(awake, slice_tiles)
        return self._planned[2]

    def _plan(self, awake: Patches | None, slice_tiles: int) -> Plan:
        if awake is None:
            parts = tiling.slices(tiling.whole(*self._tiles), slice_tiles)
            cells = self._tiles[0] * self._tiles[1] * TILE**2
            return Plan([self._of_tiles(part) for part in parts], slice(None), cells)
        positions = self._activity.positions(awake)
        if self._activity.grain.patch != FINE.patch:
            parts = map(tiling.unit_rects, tiling.batches(positions, slice_tiles))
            tiles = positions[:, 1] * self._tiles[0] + positions[:, 0]
            return Plan([self._of_tiles(part) for part in parts], tiles, len(awake) * TILE**2)
        return self._of_patches(positions * FINE.patch[0], slice_tiles)

    def _of_tiles(self, tiles: Rects) -> Slice:
        texels = tiling.tile_rects(tiles)
        inner = tiling.clipped(texels, self._inner) if self._has_inner else texels[:0]
        part = Slice(inner, tiling.clipped(texels, self._rim))
        if not self._lists_tiles:
            return part
        if len(tiles) > 1:  # single tiles, where a crowded board has one rectangle
            return part._replace(tiles=np.ascontiguousarray(tiles[:, :2]))
        left, top, right, bottom = tiles[0].tolist()
        return part._replace(tiles=np.mgrid[top:bottom, left:right].reshape(2, -1)[::-1].T.astype(np.int32))

    def _of_patches(self, corners: NDArray[np.int32], slice_tiles: int) -> Plan:
        tiles = corners[:, 1] // TILE_TEXELS[1] * self._tiles[0] + corners[:, 0] // TILE_TEXELS[0]
        rim = np.hstack([corners, corners + FINE.patch[0]])
        large = small = none = rim[:0]
        if self._has_inner:
            inside = self._is_inner(rim)
            (large, small), rim = self._merged(rim[inside]), rim[~inside]
        texels = (len(large) * _GROUP**2 + len(small) + len(rim)) * FINE.patch[0] ** 2
        most = slice_tiles * math.prod(TILE_TEXELS) // math.prod(FINE.patch)
        if len(corners) <= most:
            slices = [Slice(np.vstack([large, small]), rim, as_points=True)] if len(corners) else []
        else:
            inner = [*tiling.batches(large, -(-most // _GROUP**2)), *tiling.batches(small, most)]
            slices = [Slice(part, none, as_points=True) for part in inner]
            slices += [Slice(none, part, as_points=True) for part in tiling.batches(rim, most)]
        return Plan(slices, tiles, texels * math.prod(TEXEL))

    def _merged(self, squares: Rects) -> tuple[Rects, Rects]:
        """The groups to draw whole, and the patches outside them. More awake patches never cover less."""
        if len(squares) < _WORTH_MERGING:
            return squares[:0], squares
        side = _GROUP * FINE.patch[0]
        columns, rows = squares[:, 0] // side, squares[:, 1] // side
        left, top = int(columns.min()), int(rows[0])
        width = int(columns.max()) - left + 1
        groups = (rows - top) * width + (columns - left)
        counts = np.bincount(groups)
        full = np.flatnonzero(counts >= _WORTH_MERGING)
        corners = (np.stack([full % width + left, full // width + top], axis=1) * side).astype(np.int32)
        large = np.hstack([corners, corners + side])
        inside = self._is_inner(large)
        counts[full[~inside]] = 0
        return large[inside], squares[counts[groups] < _WORTH_MERGING]

    def _is_inner(self, rects: Rects) -> NDArray[np.bool_]:
        left, top, right, bottom = self._inner[0].tolist()
        inside: NDArray[np.bool_] = (rects[:, 0] >= left) & (rects[:, 1] >= top)
        inside &= (rects[:, 2] <= right) & (rects[:, 3] <= bottom)
        return inside
