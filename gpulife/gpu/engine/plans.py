"""Turns the list of awake patches into the draws of a pass."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.gpu.engine.activity import NONE, Activity, Patches
from gpulife.gpu.engine.layout import TILE_TEXELS, Slots
from gpulife.gpu.engine.store import Store
from gpulife.gpu.gl.device import TEXELS_A_TILE

# Leaving out the edge masks saves a sixth of the work, but costs a second program and draw. So the rim is
# drawn separately only on grids of at least this area.
SEPARATE_RIM_FROM = 2048 * 2048  # cells
_HALO = 8  # cells
_INNER, _RIM, _OUTSIDE = range(3)
_WIDENING = 28  # From this bit up, a listed number says how large a square it stands for (see step.vert).
_SQUARES = 64, 32, 16  # texels a side


class Slice(NamedTuple):
    """The part of a pass that is drawn without a pause, as lists of the numbers that the kernel takes."""

    # These squares of tiles need no links, because their neighbours lie around them in the pool.
    in_place: NDArray[np.int32]
    inner: NDArray[np.int32]
    rim: NDArray[np.int32]  # The halos of these cross a dead edge or a seam.
    texels: int


class Plan(NamedTuple):
    slices: list[Slice]
    crowd: Slots
    patches: Patches


class Planner:
    def __init__(self, store: Store, activity: Activity) -> None:
        self._store, self._activity, self._policy = store, activity, activity.policy
        self._patch_texels = TEXELS_A_TILE // self._policy.per_tile
        self._planned: Plan | None = None
        self._made_for: object = None
        self._crowd_slices: list[Slice] = []
        self._zones = np.zeros(0, np.uint8)  # Each patch is _INNER, _RIM or _OUTSIDE.
        self._zoned_for: object = None

    def plan(self, as_tiles: bool) -> Plan:
        """Returns the plan for the next pass, which is the same object for as long as it holds. The compute
        kernel needs it `as_tiles`, with no larger squares."""
        store, old = self._store, self._planned
        crowd, patches = self._activity.crowd, self._activity.patches
        made_for = store.links, store.pool.version, store.gpu.slice_tiles, as_tiles
        if old and old.crowd is crowd and self._made_for == made_for:
            if old.patches is patches:
                return old
        else:
            self._crowd_slices = self._of_crowd(crowd, as_tiles) if len(crowd) else []
        slices = self._crowd_slices + self._of_patches(patches)
        # A short last slice is joined to the one before it, which saves a pause.
        most_joined = 1.5 * store.gpu.slice_tiles * TEXELS_A_TILE
        if len(slices) > 1 and slices[-2].texels + slices[-1].texels <= most_joined:
            first, second = slices[-2:]
            in_place, inner, rim = map(np.append, first[:3], second[:3])
            slices[-2:] = [_slice(in_place, inner, rim, first.texels + second.texels)]
        self._planned, self._made_for = Plan(slices, crowd, patches), made_for
        return self._planned

    def _of_patches(self, patches: Patches) -> list[Slice]:
        size = self._store.gpu.slice_tiles * self._policy.per_tile
        parts = (patches[start : start + size] for start in range(0, len(patches), size))
        return [_slice(NONE, *self._parted(part), len(part) * self._patch_texels) for part in parts]

    def _of_crowd(self, crowd: Slots, as_tiles: bool) -> list[Slice]:
        """Returns the slices that draw the crowd.

        Tiles that lie side by side, in the pool as on the plane, are drawn as large squares. Small shapes
        cost more, because llvmpipe sets up each in the host's thread, and a GPU shades a quad's diagonal
        twice.
        """
        pool, links, per_tile = self._store.pool, self._store.links, self._policy.per_tile
        columns, most = pool.layout.columns, self._store.gpu.slice_tiles
        is_pending = np.zeros(pool.layout.capacity, np.bool_)
        is_pending[crowd] = True
        is_plain = np.zeros_like(is_pending)
        is_plain[crowd] = links.are_in_place(crowd) & (not as_tiles)
        if links.has_edges and not self._is_all_rim:
            is_plain &= (self._zone_of_patches().reshape(-1, per_tile) == _INNER).all(axis=1)

        # Each band is as high as the largest square, or several times that.
        band = max(1, most // columns // 4) * 4 * columns
        slices = []
        for start in range(0, len(is_pending), band):
            plain, pending = (
                flags[start : start + band].reshape(-1, columns) for flags in (is_plain, is_pending)
            )
            texels = int(np.count_nonzero(pending)) * TEXELS_A_TILE
            squares = [
                (start + _take_squares(plain, pending, side)) * per_tile | side.bit_length() - 3 << _WIDENING
                for side in _SQUARES
            ]
            inner, rim = self._parted_tiles(start + np.flatnonzero(pending))
            if self._is_all_rim:
                slices.append(_slice(NONE, NONE, np.concatenate([*squares, rim]), texels))
            else:
                slices.append(_slice(np.concatenate(squares), inner, rim, texels))
        return [part for part in slices if part.texels]

    def _parted_tiles(self, slots: NDArray[np.integer]) -> tuple[Patches, Patches]:
        """Does for whole tiles what `_parted` does for patches. A tile of several patches is drawn as two
        squares."""
        patches = self._policy.patches_of(slots)
        if self._policy.per_tile == 1:
            return self._parted(patches)
        by_half = patches.reshape(-1, self._policy.per_tile // 2)
        zones = self._zone_of_patches().take(by_half)
        is_inner = (zones == _INNER).all(axis=1) & (not self._is_all_rim)
        is_rim = ~is_inner & (zones != _OUTSIDE).any(axis=1)
        halves = by_half[:, 0] | 1 << _WIDENING
        return halves[is_inner], halves[is_rim]

    def _parted(self, patches: Patches) -> tuple[Patches, Patches]:
        """Splits the patches into those that are clear of the edges and those on the rim. Any that lie off
        the grid are left out."""
        if not self._store.links.has_edges:
            return patches, NONE
        zones = self._zone_of_patches().take(patches)
        if self._is_all_rim:
            return NONE, patches[zones != _OUTSIDE]
        return (patches[zones == _INNER], patches[zones == _RIM]) if zones.any() else (patches, NONE)

    @property
    def _is_all_rim(self) -> bool:
        links = self._store.links
        is_small = links.grid.extent.area < SEPARATE_RIM_FROM
        return links.has_edges and not links.seams and (is_small or links.box is not None)

    def _zone_of_patches(self) -> NDArray[np.uint8]:
        pool, links = self._store.pool, self._store.links
        if self._zoned_for != (links, pool.version):
            self._zoned_for = links, pool.version
            width, height = self._policy.cells
            self._zones = np.zeros(pool.layout.capacity * self._policy.per_tile, np.uint8)
            near = pool.index.slots[links.are_near_edge(pool.index.slots, _HALO)]
            left, top, right, bottom = links.edges(near).T[:, :, None]
            x, y = self._policy.corners(np.arange(self._policy.per_tile))
            is_rim = (
                (x - _HALO < left)
                | (y - _HALO < top)
                | (x + width + _HALO > right)
                | (y + height + _HALO > bottom)
            )
            is_outside = (x + width <= left) | (y + height <= top) | (x >= right) | (y >= bottom)
            self._zones.reshape(-1, self._policy.per_tile)[near] = np.where(is_outside, _OUTSIDE, is_rim)
        return self._zones


def _slice(
    in_place: NDArray[np.integer], inner: NDArray[np.integer], rim: NDArray[np.integer], texels: int
) -> Slice:
    """Makes a slice whose lists are read-only, so that each is sent to the GPU only once."""
    in_place, inner, rim = (listed.astype(np.int32, copy=False) for listed in (in_place, inner, rim))
    in_place.flags.writeable = inner.flags.writeable = rim.flags.writeable = False
    return Slice(in_place, inner, rim, int(texels))


def _take_squares(plain: NDArray[np.bool_], pending: NDArray[np.bool_], side: int) -> NDArray[np.intp]:
    """Finds the squares of `side` texels whose tiles are all plain, and strikes their tiles off both maps.
    Returns the number of each square's first tile."""
    across, down = side // TILE_TEXELS[0], side // TILE_TEXELS[1]
    rows, columns = len(plain) // down, plain.shape[1] // across
    blocks = plain[: rows * down, : columns * across].reshape(rows, down, columns, across)
    ys, xs = np.nonzero(blocks.all(axis=(1, 3)))
    for y, x in itertools.product(range(down), range(across)):
        plain[ys * down + y, xs * across + x] = pending[ys * down + y, xs * across + x] = False
    return np.asarray(ys * down * plain.shape[1] + xs * across)
