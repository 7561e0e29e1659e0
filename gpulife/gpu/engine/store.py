"""Keeps a pool the right size: it finds slots for tiles, takes back those of blank ones, and relinks them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import PLANE, Grid, Rect
from gpulife.core.cells.places import Places
from gpulife.core.system.events import Event
from gpulife.gpu.engine import limits
from gpulife.gpu.engine.layout import NO_SLOTS, TILE_TEXELS, Slots, layout_for
from gpulife.gpu.engine.links import Links
from gpulife.gpu.engine.pool import MISSING, RESERVED, Pool
from gpulife.gpu.engine.probe import Probe
from gpulife.gpu.gl.device import Gpu, OutOfMemory

_SHRINKS_FROM = 256  # A pool of no more slots than this is not worth shrinking.
SCRATCH = "marks"  # This is the only layer whose contents do not make a tile keep its slot.


class Store:
    """Owns a pool and its links. Whenever it finds a slot for a tile, all other tiles may move to new slots,
    and the pool's records move with them."""

    def __init__(self, gpu: Gpu, grid: Grid, box: Rect | None) -> None:
        self.gpu, self.pool = gpu, Pool(gpu)
        # Each of these functions returns slots that must be kept, even if they are blank.
        self.in_use: list[Callable[[], NDArray[np.integer]]] = []
        # When the tiles move, this event passes on the new slot of each old one.
        self.renumbered: Event[[Slots]] = Event()
        self.links = Links(self.pool, grid, box)
        self._most_asked = 0  # The pool has held at most this many tiles after an edit.

    def close(self) -> None:
        self.links.close()
        self.pool.close()

    def hold(self, wanted: Places, asked: bool = True, expected: int = 0) -> Slots:
        """Returns the slots of those distinct tiles, after giving a slot to each that lacks one.

        It also makes room for `expected` more tiles. `asked` is False for tiles that are needed only because
        the pattern has grown, and those have a lower limit on memory.
        """
        pool = self.pool
        slots = pool.index.find(wanted)
        new = wanted[slots == MISSING]
        if not (len(new) or expected):
            return slots
        if not PLANE.contains(places.bounds_of(new)):
            raise OutOfMemory(f"cells can lie no further than {PLANE.right:,} from the origin")
        if len(new) + expected > pool.room:
            self._free_blank_tiles(but=slots)
            self._make_room(new, expected, asked)
        self.links.added(pool.add(new))
        self._most_asked = max(self._most_asked, len(pool) if asked else 0)
        return pool.index.find(wanted)

    def tidy(self) -> None:
        """Frees the slots of blank tiles, and gives memory back if few are left."""
        self._free_blank_tiles()
        if self.pool.layout.capacity > max(_SHRINKS_FROM, 4 * len(self.pool)):
            try:
                self._repack(places.NO_PLACES, len(self.pool), self.pool.layout.capacity)
            except OutOfMemory:  # There is no room for both pools at once, and the old one still serves.
                return

    def drop(self, slots: Slots) -> None:
        """Frees those slots, whatever they hold."""
        for part in self.pool.slices(slots, times=8):
            for layer in self.pool.layers.values():
                self.gpu.draw("zero.frag", layer.target, *self.pool.rects(part))
        self._release(slots)

    def change_grid(self, grid: Grid) -> None:
        """Links the tiles for another grid. No tile may lie outside it."""
        old, self.links = self.links, Links(self.pool, grid, self.links.box)
        old.close()

    def _make_room(self, new: Places, expected: int, asked: bool) -> None:
        pool = self.pool
        count = len(pool) + len(new) + expected
        fits_as_it_is = count <= pool.layout.capacity - RESERVED
        # A pool that is more than seven eighths full is enlarged anyway, or it would soon be full again.
        if fits_as_it_is and 8 * count <= 7 * pool.layout.capacity:
            return
        most = limits.most_tiles(self.gpu, pool.tile_bytes)
        slots = limits.most_slots(self.gpu, pool.tile_bytes)
        if not asked:
            slots = int(min(slots, max(limits.most_unasked(self.gpu, pool.tile_bytes), 2 * self._most_asked)))
        if count <= min(most, slots) and (pool.layout.capacity < 0.9 * slots or not fits_as_it_is):
            self._repack(new, count, slots)
        if len(pool) + len(new) + expected > pool.layout.capacity - RESERVED:
            raise limits.too_many(count, min(most, slots))

    def _repack(self, new: Places, count: int, most: int) -> None:
        grid, known = self.links.grid, np.append(self.pool.index.places, new)
        renumbered = self.pool.repack(layout_for(grid, known, count, most, self.gpu.max_texture))
        self.change_grid(grid)
        self.renumbered(renumbered)

    def _free_blank_tiles(self, but: Slots = NO_SLOTS) -> None:
        pool = self.pool
        may_go = pool.records["is used"].copy()
        for slots in (*(find() for find in self.in_use), but):
            may_go[slots] = False
        blank = np.flatnonzero(may_go).astype(np.int32)
        for name, layer in pool.layers.items():
            if name != SCRATCH and len(blank):
                probes = (
                    Probe(self.gpu, TILE_TEXELS, 0, part, [(layer, None)]) for part in pool.slices(blank, 8)
                )
                blank = blank[np.concatenate([probe.take() for probe in probes]) == 0]
        if len(blank):
            self.gpu.check_alive()  # A lost context would have reported every tile as blank.
            self._release(blank)

    def _release(self, slots: NDArray[np.int32]) -> None:
        self.links.released(self.pool.places_at(slots))
        self.pool.release(slots)
