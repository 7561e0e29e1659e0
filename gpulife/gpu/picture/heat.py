"""A heat is a map of where the board has been changing, with a number for each square block of cells.

It keeps only the tiles that have been awake, side by side in a texture, so its size does not depend on how
far apart they lie. light.py says what the numbers mean, and which maps there are.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import PLANE, TILE, Rect
from gpulife.core.cells.places import AROUND, ROW, PlaceIndex, Places
from gpulife.gpu.engine import Changes
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.device import ADD, MULTIPLY, Gpu, Surface
from gpulife.gpu.gl.rects import Offsets, Rects

BLOCKS = (2, 4, 8, 16, 32)  # cells a side
Areas = NDArray[np.int64]  # Each row is the left, top, right and bottom of a rectangle of the plane.
# The texture is one tile wider than this many texels, because llvmpipe compiles each shader again for a side
# that is a power of two.
_WIDTH = 1024
_LISTED_A_ROW = 256  # This must match smooth_heat.glsl.


class HeatCopy(NamedTuple):
    block: int
    tiles: Places
    values: NDArray[np.float32]  # [tile, y, x, channel] of texels


class Heat:
    """One map of heat on the GPU. It takes in only the tiles that its `area` touches."""

    def __init__(self, gpu: Gpu, block: int = BLOCKS[0], area: Rect = PLANE) -> None:
        self._gpu, self.block, self.area = gpu, block, area
        self._side = TILE // (2 * block)  # A tile is this many texels wide and high.
        self._columns = _WIDTH // self._side + 1
        self._index = PlaceIndex()  # Slot 0 stays blank, and stands for every tile that has no slot.
        self._surface = self._blank(rows=1)
        # This is when each slot's tile was last awake, on the owner's clock. A free slot has minus infinity.
        self._awake_at = np.full(self._columns, -np.inf)
        self._adding: tuple[object, object, NDArray[np.int32], Rects, Offsets] | None = None
        self._meter: tuple[int, NDArray[np.float32]] | None = None
        self.version = 0  # It grows whenever a value may have changed.

    def close(self) -> None:
        self._surface.close()

    @property
    def tiles(self) -> Places:
        """Returns its tiles in reading order. The array is the same object for as long as it is unchanged."""
        return self._index.places

    def uniforms(self) -> dict[str, Any]:
        """Returns the uniforms of heat.glsl."""
        return {"heat": self._surface, "heatBlock": self.block}

    def corners(self, tiles: Places) -> NDArray[np.int32]:
        """Returns where each tile begins in the texture, in cells."""
        return self._corners(self._index.find(tiles)) * np.int32(2 * self.block)

    @contextmanager
    def interpolating(self, tiles: Places) -> Iterator[dict[str, Any]]:
        """Provides the uniforms of smooth_heat.glsl, for a draw over that list of tiles."""
        corners = 2 * self._corners(self._index.find(tiles[:, None] + AROUND).ravel())
        table = np.zeros((len(tiles) // _LISTED_A_ROW + 1, 9 * _LISTED_A_ROW), np.int32)
        table.ravel()[: len(corners)] = corners[:, 0] + 65536 * corners[:, 1]
        with closing(Surface(self._gpu, (table.shape[1], len(table)), 1, "i4")) as around:
            around.texture.write(table)
            yield self.uniforms() | {"around": around}

    def meter(self, gain: float) -> NDArray[np.float32]:
        """Returns two means for each quarter of each tile: that of its heat times the gain, and that of the
        square of this. The shape is [tile, 2, 2, 2]."""
        if not (self._meter and self._meter[0] == self.version):
            size = 2 * self._columns, 2 * self._rows
            with closing(Surface(self._gpu, size, 2, "f4")) as means:
                self._gpu.draw("meter.frag", means.target, gain=gain, **self.uniforms())
                self._meter = self.version, self._by_tile(means.read((0, 0, *size)), 2)
        return self._meter[1]

    # Changing it

    def lacks(self, changes: Changes) -> int:
        """Returns how many more tiles it needs in order to hold those changes."""
        if self._adding and self._adding[0] is changes:
            return 0
        return len(self._new_among(changes.places))

    def add(self, changes: Changes, marks: Surface, weight: float, now: float) -> None:
        """Adds the share of each block that is marked, times the weight."""
        if not (self._adding and self._adding[0] is changes and self._adding[1] is self.tiles):
            inside = slice(None) if self.area == PLANE else places.touching(changes.places, self.area)
            tiles, corners, parts = changes.places[inside], changes.corners[inside], changes.parts[inside]
            if not (slots := self._index.find(tiles)).all():
                self._hold(self._new_among(tiles), now)
                slots = self._index.find(tiles)
            own, cells = self._corners(slots), 2 * self.block
            texels = np.hstack([own + parts[:, :2] // cells, own + (parts[:, 2:] + cells - 1) // cells])
            offsets = np.hstack([corners - own * cells, parts[:, 1::2]])
            self._adding = changes, self.tiles, slots, *rects.joined(texels, offsets)
        _, _, slots, *where = self._adding
        self._awake_at[slots] = now
        defines, target = {"BLOCK": self.block}, self._surface.target
        self._gpu.draw("heat.frag", target, *where, defines=defines, blend=ADD, marks=marks, weight=weight)
        self.version += 1

    def take_in(self, source: Heat, now: float, gain: float = 1) -> None:
        """Copies the source's tiles that this heat lacks, resampled to its own blocks and times the gain."""
        tiles = self._new_among(source.tiles[places.touching(source.tiles, self.area)])
        if not len(tiles):
            return
        own = self._corners(self._hold(tiles, now))
        offsets = np.column_stack([source.corners(tiles) - own * 2 * self.block, np.arange(len(tiles))])
        is_finer = self.block < source.block
        with source.interpolating(tiles if is_finer else tiles[:0]) as uniforms:
            self._gpu.draw(
                "heat_resample.frag",
                self._surface.target,
                rects.sized(own, (self._side, self._side)),
                offsets,
                defines={"FINER": is_finer},
                block=self.block,
                gain=gain,
                **uniforms,
            )
        self.version += 1

    def move_to(self, area: Rect) -> None:
        """Changes its area, and drops the tiles that lie outside the new one."""
        self.area, self._adding = area, None
        self._keep(places.touching(self.tiles, area))

    def drop_faded(self, before: float) -> None:
        """Drops the tiles that were last awake before that time."""
        self._keep(self._awake_at[self._index.slots] >= before)

    def scale(self, factor: float) -> None:
        self._gpu.draw("flat.frag", self._surface.target, blend=MULTIPLY, colour=(0, 0, 0, factor))
        self.version += 1

    def erase(self, areas: Areas) -> None:
        """Sets every texel that the rectangles touch to 0."""
        is_small = (areas[:, 2:] - areas[:, :2] <= TILE).all(axis=1)
        small = areas[is_small]  # Each of these touches only the tiles under its corners.
        pairs = [
            ((small[:, y] - y // 2) // TILE * ROW + (small[:, x] - x // 2) // TILE, small)
            for x in (0, 2)
            for y in (1, 3)
        ]
        for left, top, right, bottom in areas[~is_small].tolist():
            tiles = self.tiles[places.touching(self.tiles, Rect(left, top, right - left, bottom - top))]
            pairs.append((tiles, np.tile((left, top, right, bottom), (len(tiles), 1))))
        tiles, areas = map(np.concatenate, zip(*pairs, strict=True))
        slots, cells = self._index.find(tiles), 2 * self.block
        within = (areas - np.tile(places.corners_from(tiles, (0, 0)), 2)).clip(0, TILE)
        texels = (within + np.array([0, 0, cells - 1, cells - 1])) // cells + np.tile(self._corners(slots), 2)
        self._gpu.draw(
            "flat.frag", self._surface.target, texels[slots > 0].astype(np.int32), colour=(0, 0, 0, 0)
        )
        self.version += 1

    # On the host

    def copy(self) -> HeatCopy:
        values = self._by_tile(self._surface.read((0, 0, *self._surface.size)), self._side)
        is_lit = values.reshape(len(values), 4 * self._side**2).any(axis=1)
        return HeatCopy(self.block, self.tiles[is_lit], values[is_lit])

    @classmethod
    def of(cls, gpu: Gpu, copy: HeatCopy, now: float) -> Heat:
        heat = cls(gpu, copy.block)
        rows, columns = np.divmod(heat._hold(copy.tiles, now), heat._columns)
        texels = np.zeros((heat._rows, heat._side, heat._columns, heat._side, 4), np.float32)
        texels[rows, :, columns] = copy.values
        heat._surface.texture.write(texels)
        return heat

    # Slots

    @property
    def _rows(self) -> int:
        return self._surface.size[1] // self._side

    def _corners(self, slots: NDArray[np.integer]) -> NDArray[np.int32]:
        """Returns the first texel of each slot."""
        corners, rows = np.empty((len(slots), 2), np.int32), slots // self._columns
        corners[:, 0], corners[:, 1] = (slots - rows * self._columns) * self._side, rows * self._side
        return corners

    def _by_tile(self, texels: NDArray[np.float32], side: int) -> NDArray[np.float32]:
        rows, columns = np.divmod(self._index.slots, self._columns)
        return texels.reshape(self._rows, side, self._columns, side, -1)[rows, :, columns]

    def _new_among(self, tiles: Places) -> Places:
        return places.distinct(tiles[self._index.find(tiles) == 0])

    def _hold(self, new: Places, now: float) -> NDArray[np.intp]:
        """Gives each new tile a blank slot, enlarging the texture if need be, and returns the slots."""
        needed = len(self._index) + len(new) + 1
        if needed > len(self._awake_at):
            rows = max(-(-needed // self._columns), self._rows * 3 // 2) | 1
            old, self._surface = self._surface, self._blank(rows)
            self._gpu.draw(
                "copy_floats.frag", self._surface.target, rects.one(Rect(0, 0, *old.size)), source=old
            )
            old.close()
            added = np.full(self._rows * self._columns - len(self._awake_at), -np.inf)
            self._awake_at = np.append(self._awake_at, added)
        slots = np.flatnonzero(self._awake_at[1:] == -np.inf)[: len(new)] + 1
        self._awake_at[slots] = now
        self._index.add(new, slots)
        self.version += 1
        return slots

    def _keep(self, wanted: NDArray[np.bool_]) -> None:
        if not wanted.all():
            freed = self._index.slots[~wanted]
            texels = rects.sized(self._corners(freed), (self._side, self._side))
            self._gpu.draw("flat.frag", self._surface.target, texels, colour=(0, 0, 0, 0))
            self._awake_at[freed] = -np.inf
            self._index.keep(wanted)
            self.version += 1

    def _blank(self, rows: int) -> Surface:
        surface = Surface(self._gpu, (self._columns * self._side, rows * self._side), 4, "f4")
        surface.clear()
        return surface
