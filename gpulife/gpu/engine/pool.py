"""Keeps the textures of a board as a pool of tiles.

A tile of the plane has a slot only while it needs one. Whatever is kept for each tile lies at that slot: on
the GPU in a layer, which is a texture with a tile for each slot, and on the host in an array of records.
A free slot holds only zeros.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpulife.core.cells.places import PlaceIndex, Places
from gpulife.gpu.engine.layout import SMALLEST, TILE_TEXELS, Layout, Slots
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.device import TEXELS_A_TILE, Gpu, OutOfMemory, Surface
from gpulife.gpu.gl.rects import Offsets, Rects

# Two slots stay empty. One stands for every tile that has no slot, and the other for those off the grid.
MISSING, OUTSIDE = 0, 1
RESERVED = 2


class Format(NamedTuple):
    """The format of a layer's texels."""

    components: int = 4
    dtype: str = "u4"

    @property
    def tile_bytes(self) -> int:
        return TEXELS_A_TILE * self.components * int(self.dtype[-1])


class Pool:
    def __init__(self, gpu: Gpu, layout: Layout = SMALLEST) -> None:
        self.gpu, self.layout = gpu, layout
        self.index = PlaceIndex()
        self.layers: dict[str, Surface] = {}
        self.records: dict[str, NDArray[Any]] = {}
        self.version = 0  # It grows whenever a slot is given out, taken back or moved.
        self._formats: dict[str, Format] = {}
        self.add_record("place", np.int64)
        self.add_record("is used", np.bool_)

    def close(self) -> None:
        for name in list(self.layers):
            self.drop_layer(name)

    def __len__(self) -> int:
        return len(self.index)

    @property
    def room(self) -> int:
        """Returns the number of free slots."""
        return self.layout.capacity - RESERVED - len(self.index)

    @property
    def tile_bytes(self) -> int:
        """Returns the bytes that one slot takes on the GPU, in all layers together."""
        return sum(format.tile_bytes for format in self._formats.values())

    def places_at(self, slots: NDArray[np.integer]) -> Places:
        places: Places = self.records["place"][slots]
        return places

    def add_record(self, name: str, dtype: DTypeLike, *shape: int) -> None:
        self.records[name] = np.zeros((self.layout.capacity, *shape), dtype)

    def add_layer(self, name: str, format: Format) -> None:
        self.layers[name], self._formats[name] = self._blank(self.layout, format), format

    def drop_layer(self, name: str) -> None:
        self.layers.pop(name).close()
        del self._formats[name]

    # Giving out slots

    def add(self, places: Places) -> Slots:
        """Gives each of these new tiles a slot, and returns the slots. The pool must have room for them."""
        is_used, slots = self.records["is used"], self.layout.preferred(places)
        # If two tiles prefer the same free slot, one of them wins it here.
        self.records["place"][slots[~is_used[slots]]] = places[~is_used[slots]]
        has_lost = is_used[slots] | (self.records["place"][slots] != places)
        is_used[slots] = True
        if has_lost.any():
            slots[has_lost] = np.flatnonzero(~is_used[RESERVED:])[: np.count_nonzero(has_lost)] + RESERVED
        is_used[slots], self.records["place"][slots] = True, places
        self.index.add(places, slots)
        self.version += 1
        return slots.astype(np.int32)

    def release(self, slots: Slots) -> None:
        """Frees those slots, whose tiles must be blank."""
        for record in self.records.values():
            record[slots] = 0
        self.index.keep(self.records["is used"][self.index.slots])
        self.version += 1

    def repack(self, layout: Layout) -> Slots:
        """Moves every tile to textures of that layout, and returns the new slot of each old one.
        If the GPU runs out of memory, nothing has changed."""
        moved = Pool(self.gpu, layout)
        old, new = self.index.slots, moved.add(self.index.places)
        try:
            for name, format in self._formats.items():
                moved.add_layer(name, format)
                for part in self.slices(np.arange(len(old))):
                    offsets = self.layout.corners(old[part]) - layout.corners(new[part])
                    where = moved.rects(new[part], offsets)
                    self.gpu.draw("copy.frag", moved.layers[name].target, *where, source=self.layers[name])
        except BaseException:
            moved.close()
            raise
        for name, record in self.records.items():
            moved.add_record(name, record.dtype, *record.shape[1:])
            moved.records[name][new] = record[old]
        renumbered = np.zeros(self.layout.capacity, np.int32)
        renumbered[old] = new
        self.close()
        self.layout, self.index, self.records = layout, moved.index, moved.records
        self.layers, self._formats = moved.layers, moved._formats
        self.version += 1
        return renumbered

    # Drawing on tiles

    def rects(self, slots: NDArray[np.integer], offsets: Offsets | None = None) -> tuple[Rects, Offsets]:
        """Returns the rectangles that cover those tiles, and their offsets, as `Gpu.draw` takes them."""
        offsets = np.zeros((len(slots), 0), np.int32) if offsets is None else offsets
        return rects.joined(rects.sized(self.layout.corners(slots), TILE_TEXELS), offsets)

    def slices(self, listed: NDArray[Any], times: int = 1) -> Iterator[NDArray[Any]]:
        """Yields parts of a list of tiles that are short enough for one draw, and lets the GPU catch up
        between them. For cheap work, `times` makes the parts that many times as long."""
        start = 0
        while start < len(listed):
            size = times * self.gpu.slice_tiles
            yield listed[start : start + size]
            start += size
            if start < len(listed):
                self.gpu.keep_up()

    def _blank(self, layout: Layout, format: Format) -> Surface:
        self.gpu.ran_out_of_memory()
        width, height = layout.columns * TILE_TEXELS[0], layout.rows * TILE_TEXELS[1]
        surface = Surface(self.gpu, (width, height), *format)
        band = max(1, 8 * self.gpu.slice_tiles // layout.columns) * TILE_TEXELS[1]
        for top in range(0, height, band):
            self.gpu.draw("zero.frag", surface.target, np.array([[0, top, width, top + band]], np.int32))
            self.gpu.finish()  # Some drivers take the memory only now.
        if self.gpu.ran_out_of_memory():
            surface.close()
            raise OutOfMemory(f"the GPU has no memory for a {width}x{height} texture")
        return surface
