"""Decides which patches a pass must draw, and which it may skip.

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
CROWD_SAMPLE = 2048  # This many patches are probed to tell whether a large crowd is still mostly awake.
_REVIEW_EVERY = 128  # A review decides whether there is a crowd. This many generations pass between reviews.
# With at most this many changed patches, all neighbours of their tiles get slots at once, which saves finding
# slots again soon.
_FEW_TILES = 256
# For each report of a probe, this says which of the 3x3 patches it wakes.
_SIDES = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(np.bool_)
_CHUNK = 1 << 15  # Patches are handled this many at a time, so that the temporary arrays stay small.


class SkipPolicy(NamedTuple):
    """Sets how finely a board skips its sleeping parts, and how often it probes them."""

    patch: Point  # texels
    margin: int  # The margin is in cells. It must not exceed a patch's shorter side, or half a tile.
    # This margin is used when many patches are awake, so that drawing costs more than probing.
    narrow_margin: int
    lead: int  # A probe is sent this many generations before its answer is needed.
    overhead: int  # Drawing this many patches takes as long as the host spends on a probe.
    # With more than this share of the patches awake, skipping the rest does not pay for the probes.
    crowded: float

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
        """Returns the x and y of each patch's first cell, within its tile."""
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
    """Keeps the list of awake patches. `crowd` and `patches` are never changed in place, so a caller that
    finds the same object again knows that it is unchanged."""

    def __init__(self, store: Store, policy: SkipPolicy) -> None:
        self._store, self._pool, self.policy = store, store.pool, policy
        self._per_tile, self._shift = policy.per_tile, policy.per_tile.bit_length() - 1
        self.crowd: Slots = NONE
        self.patches = NONE  # These are the awake patches outside the crowd.
        # The awake patches are known to hold every difference for this many more generations.
        self.good_for = 0
        self._around_crowd: Slots = NONE
        self._review_in = 0  # generations
        self._doubts_crowd = False
        # There is a mark for each patch of the pool, and all are False between uses.
        self._marks = np.zeros(0, np.bool_)
        # The awake tiles keep their slots, and so do their neighbours, which may be about to wake.
        store.in_use += [self.slots, lambda: store.links.beside(self.slots())]
        store.renumbered.listen(self._renumber)

    @property
    def is_asleep(self) -> bool:
        return not (len(self.patches) or len(self.crowd))

    @property
    def size(self) -> int:
        """Returns the number of awake patches, including those of the crowd."""
        return len(self.patches) + len(self.crowd) * self._per_tile

    def pass_time(self, generations: int) -> None:
        self.good_for -= generations
        self._review_in -= generations

    def forget(self) -> None:
        """Puts everything to sleep. The caller must wake whatever needs it."""
        self.crowd = self.patches = self._around_crowd = NONE

    def slots(self) -> Slots:
        """Returns the slots of the tiles that have an awake patch. A slot may be listed more than once."""
        return np.append(self.crowd, self.patches >> self._shift)

    def wake(self, slots: Slots, margin: int) -> None:
        """Wakes whole tiles. Together with the patches that are awake already, they must hold every
        difference for the next `margin` generations."""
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
        """Returns the patches that the next probe must look at. Those outside the crowd come first. If a
        review is due, the crowd's patches follow, or a sample of them."""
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
        """Updates the awake patches from the reports on those that `to_probe` listed. The reports describe
        the board as it was `age` generations ago."""
        is_review = self._review_in <= 0
        is_whole = len(listed) == self.size
        if not is_whole:
            outside = len(self.patches)
            if len(listed) > outside:
                # About twice as many patches are woken as have changed.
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
        """Returns the tiles that have no slot and lie within the margin of a difference that a probe
        found."""
        slots, links = patches >> self._shift, self._store.links
        entries = _neighbour_tables(self.policy)[0][(patches & self._per_tile - 1) << 9 | reports]
        which, side = (links.table[slots[:, None], entries] == MISSING).nonzero()
        around = links.around(self._pool.places_at(slots[which]))
        reached = around[np.arange(len(which)), NEIGHBOURS.searchsorted(entries[which, side])]
        if links.seams:
            across, _ = self._across_seam(patches[reports > 0], margin)
            reached = np.append(reached, across[self._pool.index.find(across) == MISSING])
        return places.distinct(reached)

    def _mark_reached(self, reports: Reports, margin: int) -> None:
        """Marks every patch within the margin of a change, and finds slots for the tiles that lack one.

        During this call `self.patches` must be the patches that changed, so that they keep their slots and
        are renumbered if the pool moves.
        """
        store = self._store
        entries, withins = _neighbour_tables(self.policy)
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
            # A mark in slot 0 means that a tile without a slot was reached.
            if not marks[: self._per_tile].any():
                return
            marks[:] = False
            store.hold(self._wanted_places(reports, margin), asked=False)

    def _wanted_places(self, reports: Reports, margin: int) -> Places:
        """Returns the tiles that must be given slots before the changed patches can wake their neighbours."""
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
        """Finds the patches that a change in the given ones can reach across a seam. Returns the tile of
        each, and its number within that tile.

        A patch on a seam may be only one cell wide, so this works in cells and does not follow the links.
        """
        links, extent = self._store.links, self._store.links.grid.extent
        patches = patches[links.are_on_seam(patches >> self._shift)]
        tiles = places.columns_and_rows(self._pool.places_at(patches >> self._shift))
        reached, crosses = [], np.zeros(len(patches), np.bool_)
        for axis, within in enumerate(self.policy.corners(patches)):
            first, end, side = extent[axis], extent.sides[2 + axis], self.policy.cells[axis]
            own = tiles[axis] * TILE + within
            start, stop = np.maximum(own, first), np.minimum(own + side, end)
            wraps = (start - margin < first) | (stop + margin > end)
            # A stretch that is no longer than a patch touches only the patches that hold its two ends.
            ends = start - margin, start - 1, start, stop, stop + margin - 1
            cells = np.stack([*ends, np.where(wraps, first, start), np.where(wraps, end - 1, start)], axis=1)
            reached.append((cells - first) % (end - first) + first)
            crosses |= wraps
        xs, ys = reached[0][crosses, None, :], reached[1][crosses, :, None]
        across, down = xs % TILE // self.policy.cells[0], ys % TILE // self.policy.cells[1]
        return (ys // TILE * ROW + xs // TILE).ravel(), (down * self.policy.across + across).ravel()

    # From marks to lists

    def _blank_marks(self) -> NDArray[np.bool_]:
        if len(self._marks) != self._pool.layout.capacity * self._per_tile:
            self._marks = np.zeros(self._pool.layout.capacity * self._per_tile, np.bool_)
        return self._marks

    def _take_marks(self) -> None:
        """Makes the marked patches, and the tiles around the crowd, the new `patches`. Clears the marks."""
        marks = self._marks
        marks[: RESERVED * self._per_tile] = False
        if len(self.crowd):
            by_tile = marks.reshape(-1, self._per_tile)
            by_tile[self._around_crowd], by_tile[self.crowd] = True, False
        awake = marks.nonzero()[0]
        marks[awake] = False
        self.patches = awake.astype(np.int32) if len(awake) else NONE

    def _choose_crowd(self) -> None:
        """Makes all of the pool's inner tiles the crowd if enough of their patches are marked. Otherwise
        there is no crowd."""
        pool, policy, marks = self._pool, self.policy, self._marks
        marks[: RESERVED * self._per_tile] = False
        before, self.crowd, self._around_crowd = self.crowd, NONE, NONE
        marked = np.count_nonzero(marks)
        if not marked or marked + policy.overhead < policy.crowded / 2 * len(pool) * self._per_tile:
            return
        inner = self._inner()
        is_everything = len(inner) == len(pool)  # In that case no patch is left to probe.
        saved_overhead = policy.overhead if is_everything else 0
        marked = np.count_nonzero(marks.reshape(-1, self._per_tile)[inner]) + saved_overhead
        if marked > policy.crowded * len(inner) * self._per_tile and 3 * len(inner) > len(pool):
            self.crowd = before if np.array_equal(before, inner) else inner
            self._around_crowd = NONE if is_everything else self._store.links.beside(inner)

    def _inner(self) -> Slots:
        """Returns the tiles that are at least two steps from any seam and from any tile that has no slot."""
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
def _neighbour_tables(policy: SkipPolicy) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Returns two tables that lead from a patch to the nine patches that its report may wake.

    The first gives the entry of each one's tile in the links, and the second its number within that tile.
    Both are indexed by [512 * the patch's number within its tile + the report, neighbour]. A neighbour that
    the report leaves asleep leads back to the patch itself.
    """
    across, down = policy.across, policy.per_tile // policy.across
    rows, columns = np.divmod(np.arange(policy.per_tile)[:, None, None], across)
    tile_x, x = np.divmod(columns + _SIDES * ACROSS, across)
    tile_y, y = np.divmod(rows + _SIDES * DOWN, down)
    entries = NEIGHBOURS[3 * (tile_y + 1) + tile_x + 1]
    return entries.reshape(-1, 9).astype(np.intp), (y * across + x).reshape(-1, 9).astype(np.int32)
