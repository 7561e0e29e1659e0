"""Which patches a pass must draw, and which it may skip.

A pass writes the next board over the one before the present. Where those two are the same, there is nothing
to write: so still lifes sleep, and so do blinkers. A probe (probe.vert) finds the patches in which they
differ. A difference spreads one cell a generation at most, so all that lies further from it than a margin can
sleep for that many generations. Then the awake patches are probed again. A tile gets a slot when a patch of
it wakes.

Where nearly all is awake, as in a young soup, probes cost more than they save. Those tiles are the crowd. It
is drawn whole and seldom probed, and the tiles around it are kept awake.

A patch's number is its tile's slot times the patches in a tile, plus its place in that tile.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import TILE, Point
from gpulife.core.cells.places import ACROSS, DOWN, ROW, Places
from gpulife.gpu.engine.kernels import KernelName
from gpulife.gpu.engine.layout import TEXEL, TILE_TEXELS, Slots
from gpulife.gpu.engine.links import ENTRIES, NEIGHBOURS
from gpulife.gpu.engine.pool import MISSING, RESERVED
from gpulife.gpu.engine.probe import Reports
from gpulife.gpu.engine.store import Store
from gpulife.gpu.gl.device import Gpu

Patches = NDArray[np.int32]
NONE: Patches = np.zeros(0, np.int32)
CROWD_SAMPLE = 2048  # patches that tell whether a large crowd is still one
_REVIEW_EVERY = 128  # generations between looks at whether there is a crowd
_FEW_TILES = 256  # with so few awake, all their neighbours get slots at once, which spares later visits
_SIDES = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(np.bool_)  # by a probe's report
_CHUNK = 1 << 15  # patches, so that the temporary arrays stay small


class SkipPolicy(NamedTuple):
    """How finely a board skips."""

    patch: Point  # texels
    margin: int  # cells; no more than a patch's shorter side, nor than half a tile
    narrow_margin: int  # for when many patches are awake, so that drawing costs more than probing
    lead: int  # generations between sending a probe and needing its answer
    overhead: int  # patches that take as long to draw as the host takes over a probe
    crowded: float  # of the patches; with more awake, skipping the rest does not pay for the probes

    @property
    def across(self) -> int:
        return TILE_TEXELS[0] // self.patch[0]

    @property
    def per_tile(self) -> int:
        return self.across * (TILE_TEXELS[1] // self.patch[1])

    @property
    def cells(self) -> Point:
        return self.patch[0] * TEXEL[0], self.patch[1] * TEXEL[1]

    def corners(self, patches: NDArray[np.integer]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """The x and y of each patch's first cell, within its tile."""
        within = patches & self.per_tile - 1
        return (within & self.across - 1) * self.cells[0], within // self.across * self.cells[1]

    def patches_of(self, slots: NDArray[np.integer]) -> Patches:
        return (slots[:, None] * self.per_tile + np.arange(self.per_tile)).astype(np.int32).ravel()


# llvmpipe shades 4x4 texels at once, and has nothing else to do while the host thinks.
FINE = SkipPolicy((4, 4), margin=32, narrow_margin=16, lead=0, overhead=200, crowded=0.75)
TILES = SkipPolicy(TILE_TEXELS, margin=64, narrow_margin=16, lead=0, overhead=8, crowded=0.9)
# A GPU draws far faster than the host can list patches, and goes on drawing while a probe is answered.
TILES_AHEAD = SkipPolicy(TILE_TEXELS, margin=64, narrow_margin=64, lead=32, overhead=256, crowded=0.5)


def policy_for(gpu: Gpu, kernel: KernelName) -> SkipPolicy:
    if not gpu.is_software:
        return TILES_AHEAD
    return FINE if kernel == "fragment" else TILES


class Activity:
    """`crowd` and `patches` are each the same object for as long as they are unchanged."""

    def __init__(self, store: Store, policy: SkipPolicy) -> None:
        self._store, self._pool, self.policy = store, store.pool, policy
        self._per_tile, self._shift = policy.per_tile, policy.per_tile.bit_length() - 1
        self.crowd: Slots = NONE
        self.patches = NONE  # that are awake outside the crowd
        self.good_for = 0  # generations for which these are known to hold every difference
        self._around_crowd: Slots = NONE
        self._review_in = 0  # generations
        self._doubts_crowd = False
        self._marks = np.zeros(0, np.bool_)  # by patch; all False between uses
        store.in_use += [self.slots, lambda: store.links.beside(self.slots())]  # those may be about to wake
        store.renumbered.listen(self._renumber)

    @property
    def is_asleep(self) -> bool:
        return not (len(self.patches) or len(self.crowd))

    @property
    def size(self) -> int:
        """The number of awake patches."""
        return len(self.patches) + len(self.crowd) * self._per_tile

    def pass_time(self, generations: int) -> None:
        self.good_for -= generations
        self._review_in -= generations

    def forget(self) -> None:
        """Puts everything to sleep. The caller must wake whatever needs it."""
        self.crowd = self.patches = self._around_crowd = NONE

    def slots(self) -> Slots:
        """Of the tiles with an awake patch. Some may come more than once."""
        return np.append(self.crowd, self.patches >> self._shift)

    def wake(self, slots: Slots, margin: int) -> None:
        """Wakes whole tiles. With those that are awake, they hold every difference for `margin`
        generations."""
        self.good_for = margin if self.is_asleep else min(self.good_for, margin)
        marks = self._blank_marks()
        marks[self.patches] = True
        by_tile = marks.reshape(-1, self._per_tile)
        by_tile[slots] = by_tile[self.crowd] = True
        self._choose_crowd()
        self._take_marks()
        self._review_in = 0

    # Probes

    def to_probe(self) -> Patches:
        """The patches outside the crowd, and at a review then all of the crowd's or a sample."""
        if self._review_in > 0 or not len(self.crowd):
            return self.patches
        count = len(self.crowd) * self._per_tile
        if count <= 2 * CROWD_SAMPLE or self._doubts_crowd or 2 * len(self.patches) > count:
            return np.append(self.patches, self.policy.patches_of(self.crowd))
        sample = _sample_of(count, CROWD_SAMPLE)
        return np.append(
            self.patches, (self.crowd[sample >> self._shift] << self._shift) + sample % self._per_tile
        )

    def probed(self, listed: Patches, reports: Reports, margin: int, age: int) -> None:
        """Takes the reports on what `to_probe` gave, as it stood `age` generations ago."""
        is_review, is_whole = self._review_in <= 0, len(listed) == self.size
        if not is_whole:
            outside = len(self.patches)
            if len(listed) > outside:  # about twice as many patches are woken as have changed
                self._doubts_crowd = (
                    2 * int(np.count_nonzero(reports[outside:])) < self.policy.crowded * CROWD_SAMPLE
                )
                self._review_in = 0 if self._doubts_crowd else _REVIEW_EVERY
            listed, reports = listed[:outside], reports[:outside]
        changed = reports.nonzero()[0]
        self.patches, reports = listed.take(changed), reports.take(changed)
        self._mark_reached(reports, margin)
        if is_whole and is_review:
            self._choose_crowd()
            self._review_in, self._doubts_crowd = _REVIEW_EVERY, False
        self._take_marks()
        is_all_crowd = len(self.crowd) and not len(self.patches)
        self.good_for = max(margin, self._review_in) if is_all_crowd else margin - max(0, age)

    def places_reached(self, patches: Patches, reports: Reports, margin: int) -> Places:
        """The tiles that lie within the margin of what a probe found, and have no slot."""
        slots, links = patches >> self._shift, self._store.links
        entries = _steps(self.policy)[0][(patches & self._per_tile - 1) << 9 | reports]
        which, side = (links.table[slots[:, None], entries] == MISSING).nonzero()
        around = links.around(self._pool.places_at(slots[which]))
        reached = around[np.arange(len(which)), NEIGHBOURS.searchsorted(entries[which, side])]
        if links.seams:
            across, _ = self._across_seam(patches[reports > 0], margin)
            reached = np.append(reached, across[self._pool.index.find(across) == MISSING])
        return places.distinct(reached)

    def _mark_reached(self, reports: Reports, margin: int) -> None:
        """Marks every patch within the margin of a change. Meanwhile `patches` are those that changed, so
        that they keep their slots, and follow them if they move."""
        store, (entries, withins) = self._store, _steps(self.policy)
        while True:
            marks, table = self._blank_marks(), store.links.table.ravel()
            for start in range(0, len(reports), _CHUNK):
                patches = self.patches[start : start + _CHUNK]
                kinds = (patches & self._per_tile - 1) << 9 | reports[start : start + _CHUNK]
                links = entries.take(kinds, axis=0)
                links += ((patches >> self._shift) * ENTRIES)[:, None]
                reached = table.take(links)
                reached <<= self._shift
                reached += withins.take(kinds, axis=0)
                marks[reached] = True
            if store.links.seams:
                across, within = self._across_seam(self.patches, margin)
                marks[(self._pool.index.find(across) << self._shift) + within] = True
            if not marks[: self._per_tile].any():
                return
            marks[:] = False
            store.hold(self._wanted_places(reports, margin), asked=False)

    def _wanted_places(self, reports: Reports, margin: int) -> Places:
        links, slots = self._store.links, self.patches >> self._shift
        if len(slots) <= _FEW_TILES and not links.seams:
            which, side = (links.table[slots[:, None], NEIGHBOURS] == MISSING).nonzero()
            return places.distinct(links.around(self._pool.places_at(slots))[which, side])
        parts = (
            self.places_reached(self.patches[start : start + _CHUNK], reports[start : start + _CHUNK], margin)
            for start in range(0, len(reports), _CHUNK)
        )
        return places.distinct(np.concatenate(list(parts)))

    def _across_seam(self, patches: Patches, margin: int) -> tuple[Places, NDArray[np.int64]]:
        """Finds the tile, and the patch in it, of all that is within the margin of those near a seam.
        The patches on a seam may be one cell wide, so this goes by cells and not by links."""
        links, extent = self._store.links, self._store.links.grid.extent
        patches = patches[links.are_on_seam(patches >> self._shift)]
        tiles = places.columns_and_rows(self._pool.places_at(patches >> self._shift))
        reached, crosses = [], np.zeros(len(patches), np.bool_)
        for axis, within in enumerate(self.policy.corners(patches)):
            first, end, side = extent[axis], extent.sides[2 + axis], self.policy.cells[axis]
            own = tiles[axis] * TILE + within
            start, stop = np.maximum(own, first), np.minimum(own + side, end)
            passes = (start - margin < first) | (stop + margin > end)
            # A stretch that is no longer than a patch touches only the patches that hold its two ends.
            ends = start - margin, start - 1, start, stop, stop + margin - 1
            cells = np.stack(
                [*ends, np.where(passes, first, start), np.where(passes, end - 1, start)], axis=1
            )
            reached.append((cells - first) % (end - first) + first)
            crosses |= passes
        xs, ys = reached[0][crosses, None, :], reached[1][crosses, :, None]
        across, down = xs % TILE // self.policy.cells[0], ys % TILE // self.policy.cells[1]
        return (ys // TILE * ROW + xs // TILE).ravel(), (down * self.policy.across + across).ravel()

    # From marks to lists

    def _blank_marks(self) -> NDArray[np.bool_]:
        if len(self._marks) != self._pool.layout.capacity * self._per_tile:
            self._marks = np.zeros(self._pool.layout.capacity * self._per_tile, np.bool_)
        return self._marks

    def _take_marks(self) -> None:
        marks = self._marks
        marks[: RESERVED * self._per_tile] = False
        if len(self.crowd):
            by_tile = marks.reshape(-1, self._per_tile)
            by_tile[self._around_crowd], by_tile[self.crowd] = True, False
        awake = marks.nonzero()[0]
        marks[awake] = False
        self.patches = awake.astype(np.int32) if len(awake) else NONE

    def _choose_crowd(self) -> None:
        """The crowd is all of the pool's inner tiles if enough of their patches are marked, or else none."""
        pool, policy, marks = self._pool, self.policy, self._marks
        marks[: RESERVED * self._per_tile] = False
        before, self.crowd, self._around_crowd = self.crowd, NONE, NONE
        marked = np.count_nonzero(marks)
        if not marked or marked + policy.overhead < policy.crowded / 2 * len(pool) * self._per_tile:
            return
        inner = self._inner()
        is_everything = len(inner) == len(pool)  # then no patch is left to probe
        marked = np.count_nonzero(marks.reshape(-1, self._per_tile)[inner]) + policy.overhead * is_everything
        if marked > policy.crowded * len(inner) * self._per_tile and 3 * len(inner) > len(pool):
            self.crowd = before if np.array_equal(before, inner) else inner
            self._around_crowd = NONE if is_everything else self._store.links.beside(inner)

    def _inner(self) -> Slots:
        """The tiles that are at least two steps from a seam, or from a tile that has no slot."""
        pool, links = self._pool, self._store.links
        slots = np.flatnonzero(pool.records["is used"]).astype(np.int32)
        if len(pool) == links.grid.extent.in_blocks(TILE).area:
            return slots
        frontier, is_inner = slots[links.are_on_frontier(slots)], pool.records["is used"].copy()
        is_inner[links.table[frontier[:, None], NEIGHBOURS]] = False
        return np.flatnonzero(is_inner).astype(np.int32)

    def _renumber(self, new_slots: Slots) -> None:
        self.crowd, self._around_crowd = np.sort(new_slots[self.crowd]), new_slots[self._around_crowd]
        self.patches = (
            new_slots[self.patches >> self._shift] << self._shift | self.patches & self._per_tile - 1
        )


@functools.lru_cache(maxsize=8)
def _sample_of(count: int, size: int) -> Patches:
    return np.random.default_rng(0).integers(count, size=size, dtype=np.int32)


@functools.cache
def _steps(policy: SkipPolicy) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The way from a patch to the nine that its report may wake: the entry of each one's tile in the links,
    and its place in that tile. Both are [512 * the patch's place in its tile + the report, 9].
    A side that the report leaves asleep leads back to the patch itself."""
    across, down = policy.across, policy.per_tile // policy.across
    rows, columns = np.divmod(np.arange(policy.per_tile)[:, None, None], across)
    (tile_x, x), (tile_y, y) = (
        np.divmod(columns + _SIDES * ACROSS, across),
        np.divmod(rows + _SIDES * DOWN, down),
    )
    entries = NEIGHBOURS[3 * (tile_y + 1) + tile_x + 1]
    return entries.reshape(-1, 9).astype(np.intp), (y * across + x).reshape(-1, 9).astype(np.int32)
