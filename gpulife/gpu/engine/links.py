"""Records which tiles of a pool are neighbours, and where the grid's edges lie in each.

Nothing else turns the endless plane into a grid. Dead edges are a mask, a torus has links that wrap round,
and open edges need neither. The shaders read the same table: see links.glsl.
"""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import TILE, Grid, Rect
from gpulife.core.cells.places import ACROSS, DOWN, ROW, Places, columns_and_rows
from gpulife.core.cells.runs import MAX_SPAN
from gpulife.gpu.engine.layout import Slots
from gpulife.gpu.engine.pool import MISSING, OUTSIDE, Pool
from gpulife.gpu.gl.device import Surface

ENTRIES = 16  # Each slot's row of the table has this many entries.
# These entries hold the slots of the 3x3 tiles around it, in reading order.
NEIGHBOURS = 4 * (DOWN + 1) + ACROSS + 1
_SEAM_ROW, _EDGES = 7, slice(12, 16)
_NO_EDGES = np.array([-1, -1, 1, 1], np.int32) << 29  # These edges are too far off to matter.
_WIDEST_MARGIN = 64  # cells
_SLOTS_A_ROW, _SEAM_TILES_A_ROW = 256, 64  # These are the widths of the two textures.
_SEAM_DOWN, _SEAM_ACROSS = np.divmod(np.arange(49), 7) - np.array([[3], [3]])
_CHUNK = 8192  # Tiles are linked this many at a time, so that the temporary arrays stay small.


class Links:
    """The table of each slot's neighbours and edges, on the host and on the GPU.

    With a `box`, the grid is many separate dead-edged rectangles of that size, each on tiles of its own.
    """

    def __init__(self, pool: Pool, grid: Grid, box: Rect | None = None) -> None:
        self._pool, self.grid, self.box = pool, grid, box
        self._tiles = grid.extent.in_blocks(TILE)
        self._wrapped = [axis for axis in (0, 1) if grid.wraps and axis not in grid.open_axes]
        aligned = grid.rect.aligned(TILE)
        # Links alone join the edges of a torus if those fall between tiles. Any other join is a seam.
        self.seams = [axis for axis in self._wrapped if aligned[2 + axis] != grid.rect[2 + axis]]
        self._edged = self.seams if grid.wraps else [axis for axis in (0, 1) if axis not in grid.open_axes]
        self.has_edges = bool(self._edged)
        rows = -(-pool.layout.capacity // _SLOTS_A_ROW)
        self._table = np.zeros((rows * _SLOTS_A_ROW, ENTRIES), np.int32)
        self._surface = Surface(pool.gpu, (4 * _SLOTS_A_ROW, rows), 4, "i4")
        self._seam_surface = Surface(pool.gpu, (49 * _SEAM_TILES_A_ROW, 1), 1, "i4") if self.seams else None
        self._stale = [pool.index.slots]
        self._gone: list[Places] = []

    def close(self) -> None:
        self._surface.close()
        if self._seam_surface:
            self._seam_surface.close()

    def added(self, slots: Slots) -> None:
        self._stale.append(slots)

    def released(self, places: Places) -> None:
        self._gone.append(places)

    @property
    def table(self) -> NDArray[np.int32]:
        """Returns the up-to-date table, indexed by [slot, entry]. The rows of free slots mean nothing."""
        if self._stale or self._gone:
            self._relink()
        return self._table

    @property
    def uniforms(self) -> dict[str, Surface | None]:
        if self._stale or self._gone:
            self._relink()
        return {"links": self._surface, "seamLinks": self._seam_surface}

    def edges(self, slots: NDArray[np.integer]) -> NDArray[np.int32]:
        """Returns the grid's left, top, right and bottom, in cells from the corner of each of those tiles."""
        return self.table[slots, _EDGES]

    def are_on_seam(self, slots: NDArray[np.integer]) -> NDArray[np.bool_]:
        """Returns, for each tile, whether a change in it could cross a seam before the next probe."""
        return self.are_near_edge(slots, _WIDEST_MARGIN)

    def are_near_edge(self, slots: NDArray[np.integer], cells: int) -> NDArray[np.bool_]:
        left, top, right, bottom = self.edges(slots).T
        return np.asarray((np.maximum(left, top) > -cells) | (np.minimum(right, bottom) < TILE + cells))

    def are_on_frontier(self, slots: NDArray[np.integer]) -> NDArray[np.bool_]:
        """Returns, for each tile, whether a change in it could spread to a tile that has no slot."""
        found = self.are_on_seam(slots) if self.seams else np.zeros(len(slots), np.bool_)
        for entry in NEIGHBOURS:
            found |= self.table[slots, entry] == MISSING
        return found

    def beside(self, slots: NDArray[np.integer]) -> Slots:
        """Returns the slots of the other tiles to which a change in these could spread before the next
        probe."""
        pool, table = self._pool, self.table
        is_near = np.zeros(pool.layout.capacity, np.bool_)
        for entry in NEIGHBOURS:
            is_near[table[slots, entry]] = True
        if self.seams:
            on_seam = pool.places_at(slots[self.are_on_seam(slots)])
            is_near[pool.index.find(self.around(on_seam, far=True))] = True
        is_near[slots] = is_near[[MISSING, OUTSIDE]] = False
        return np.flatnonzero(is_near).astype(np.int32)

    def are_in_place(self, slots: NDArray[np.integer]) -> NDArray[np.bool_]:
        """Returns, for each tile, whether its eight neighbours also lie around it in the pool."""
        columns, table = self._pool.layout.columns, self.table
        in_place = (slots % columns > 0) & (slots % columns < columns - 1)
        for entry, step in zip(NEIGHBOURS, DOWN * columns + ACROSS, strict=True):
            in_place &= table[slots, entry] == slots + step
        return np.asarray(in_place)

    def around(self, places: Places, far: bool = False) -> Places:
        """Returns a row for each tile with the places of the 3x3 tiles around it, or with `far` of the 7x7.
        Some of those may be off the grid."""
        across, down = (_SEAM_ACROSS, _SEAM_DOWN) if far else (ACROSS, DOWN)
        if not self._wrapped:
            return np.asarray(places[:, None] + (down * ROW + across))
        lines = [
            line[:, None] + step for line, step in zip(columns_and_rows(places), (across, down), strict=True)
        ]
        for axis in self._wrapped:
            lines[axis] = (lines[axis] - self._tiles[axis]) % self._tiles[2 + axis] + self._tiles[axis]
        return np.asarray(lines[1] * ROW + lines[0])

    def _relink(self) -> None:
        """Updates the rows of the tiles that were added, and of the neighbours of those that were added or
        released. Then it sends the changed rows to the GPU."""
        pool = self._pool
        changed = np.concatenate([*self._stale, np.zeros(0, np.int32)])
        changed = changed[pool.records["is used"][changed]]
        is_stale = np.zeros(pool.layout.capacity, np.bool_)
        for places in self._gone:
            is_stale[pool.index.find(self.around(places))] = True
        for start in range(0, len(changed), _CHUNK):
            is_stale[self._link(changed[start : start + _CHUNK])] = True
        self._stale, self._gone = [], []
        is_stale[changed] = is_stale[[MISSING, OUTSIDE]] = False
        neighbours = np.flatnonzero(is_stale)
        for start in range(0, len(neighbours), _CHUNK):
            self._link(neighbours[start : start + _CHUNK])
        is_stale[changed] = True
        if self.seams:
            is_stale[self._link_seam()] = True
        if len(rows := np.flatnonzero(is_stale) // _SLOTS_A_ROW):
            first, end = int(rows[0]), int(rows[-1]) + 1
            written = self._table[first * _SLOTS_A_ROW : end * _SLOTS_A_ROW]
            self._surface.texture.write(written, viewport=(0, first, 4 * _SLOTS_A_ROW, end - first))

    def _link(self, slots: NDArray[np.integer]) -> Slots:
        """Fills in the rows of those slots, and returns their neighbours."""
        places = self._pool.places_at(slots)
        neighbours = self._pool.index.find(self.around(places))
        if self.has_edges:
            edges = self._table[slots, _EDGES] = self._edges_at(places)
            if not self.grid.wraps:
                left, top, right, bottom = edges.T[:, :, None]
                is_beside = (right <= ACROSS * TILE) | (left >= ACROSS * TILE + TILE)
                neighbours[is_beside | (bottom <= DOWN * TILE) | (top >= DOWN * TILE + TILE)] = OUTSIDE
        else:
            self._table[slots, _EDGES] = _NO_EDGES
        self._table[slots[:, None], NEIGHBOURS] = neighbours
        return neighbours

    def _edges_at(self, places: Places) -> NDArray[np.int32]:
        edges = np.tile(_NO_EDGES, (len(places), 1))
        rect = self.box or self.grid.rect
        for axis in self._edged:
            corners = columns_and_rows(places)[axis] * TILE
            if self.box:
                corners %= self.box.aligned(TILE)[2 + axis]
            for side in (axis, 2 + axis):
                edges[:, side] = (rect.sides[side] - corners).clip(-MAX_SPAN - TILE, MAX_SPAN + TILE)
        return edges

    def _link_seam(self) -> Slots:
        """Makes the table of seam.glsl anew, and returns the slots that have a row in it."""
        pool = self._pool
        slots = pool.index.slots[self.are_on_seam(pool.index.slots)]
        self._table[slots, _SEAM_ROW] = np.arange(len(slots))
        corners = pool.layout.corners(pool.index.find(self.around(pool.places_at(slots), far=True)).ravel())
        table = np.zeros((len(slots) // _SEAM_TILES_A_ROW + 1, 49 * _SEAM_TILES_A_ROW), np.int32)
        table.ravel()[: len(corners)] = corners[:, 0] + 65536 * corners[:, 1]
        assert self._seam_surface
        if self._seam_surface.size[1] != len(table):
            old, self._seam_surface = self._seam_surface, Surface(pool.gpu, table.shape[::-1], 1, "i4")
            old.close()
        self._seam_surface.texture.write(table)
        return slots
