"""Finds the objects among some cells.

Cells whose paths stay more than two cells apart cannot affect each other, so they fall into clumps that
can each be run alone. The first round follows the paths for one generation, which explains nearly all of
any ash. Each later round follows them for longer. That gathers the halves of a pentadecathlon, then a queen
bee with her blocks, and at last a glider with the reflectors between which it flies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Rect
from gpulife.core.objects import cycles, kinds, sparse
from gpulife.core.objects.catalogue import UNKNOWN, Catalogue, Form, Labels
from gpulife.core.objects.kinds import BURNING, HELD, TOO_LARGE, Kind
from gpulife.core.objects.sparse import Indices, Keys
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job

# Anything beyond these limits is not taken for an object.
WIDEST = 320  # cells across or down
MOST_CELLS = 8000
LONGEST_PERIOD = 256
SHORT_PERIOD = 16  # This is the longest period that is quick to look for.

_REGION_GAP = 8  # Cells that belong to no object count as one region while they are this near.
_LONGEST_HELD = 16  # What leans on the edge is recognised up to this period.
_VICINITY = 8  # The second round follows what is unexplained together with so many cells around it.

Mask = NDArray[np.bool_]
Paths = Callable[[int], Job[Keys]]  # It returns every cell that lives within so many generations.


class _Round(NamedTuple):
    follows: int  # The paths are followed for so many generations.
    longest: int  # A clump is tried for periods up to this.


_FIRST = _Round(1, 4)
_SECOND = _Round(8, SHORT_PERIOD)
_LONG = _Round(32, 64), _Round(LONGEST_PERIOD, LONGEST_PERIOD)


class Survey:
    """Sorts some cells into objects. If a grid is given, every cell outside it is dead. Cells outside
    `wanted` serve only as the surroundings of the others."""

    def __init__(
        self, keys: Keys, catalogue: Catalogue, grid: Rect | None = None, wanted: Rect | None = None
    ) -> None:
        self.keys, self.rule, self._catalogue, self._grid = keys, catalogue.rule, catalogue, grid
        self._wanted = sparse.inside(keys, wanted) if wanted else np.ones(len(keys), np.bool_)
        self._labels = Labels.unknown(len(keys))
        self._clumps = np.zeros(len(keys), np.intp)  # A clump is known by one of its cells.
        self._too_large = np.zeros(len(keys), np.bool_)  # These were too large in the first round.
        self._hopeless = np.zeros(len(keys), np.bool_)  # These were too large in any round, or are held.
        self._held = np.zeros(len(keys), np.bool_)

    def run(self, longest_period: int = LONGEST_PERIOD, paths: Paths | None = None) -> Job[None]:
        """Labels the cells, leaving out the rounds that look for periods over `longest_period`. The long
        rounds get their paths from `paths` if it is given, and otherwise follow them on the host."""
        everything = np.ones(len(self.keys), np.bool_)
        yield from self._round(_FIRST, everything, everything)
        self._too_large = self._hopeless.copy()
        yield from self._find_held()
        if _SECOND.longest <= longest_period and (doubtful := self._doubtful(_FIRST, ships=False)).any():
            yield from self._round(_SECOND, self._near(doubtful) & ~self._hopeless, doubtful)
        for done, this in zip((_SECOND, *_LONG), _LONG, strict=False):
            if this.longest <= longest_period and (doubtful := self._doubtful(done, ships=True)).any():
                yield from self._round(this, everything, doubtful, paths)

    def objects(self) -> Iterator[tuple[Form, Keys]]:
        """Yields each form that was found, with the anchors of the objects that have it."""
        anchors = np.flatnonzero(self._labels.anchors)
        order, starts = sparse.gathered(self._labels.forms[anchors].astype(np.intp))
        for same in np.split(anchors[order], starts)[1:]:
            yield self._catalogue.forms[self._labels.forms[same[0]]], self.keys[same]

    def leftovers(self, sure: Rect) -> Job[list[tuple[Kind, Keys]]]:
        """Returns the regions of cells that belong to no object. `sure` is the area whose cells have all
        their surroundings in the survey."""
        burning = (self._labels.forms == UNKNOWN) & ~self._held
        still = np.zeros_like(burning)
        for clump in _split(np.flatnonzero(self._too_large), self._clumps):
            still[clump] = yield from self._holds_still(self.keys[clump], sure)
        regions = []
        for kind, mask in ((BURNING, burning & ~still), (HELD, self._held), (TOO_LARGE, still)):
            keys = self.keys[mask]
            if len(keys):
                numbers = yield from sparse.groups(keys, _REGION_GAP)
                regions += [(kind, keys[region]) for region in _split(np.arange(len(keys)), numbers)]
        return regions

    def _round(self, this: _Round, followed: Mask, doubtful: Mask, paths: Paths | None = None) -> Job[None]:
        """Labels each clump of the followed cells that has a doubtful cell and repeats."""
        keys = self.keys[followed]
        path = yield from paths(this.follows) if paths else _paths_of(keys, self.rule, this.follows)
        order, starts = sparse.gathered((yield from sparse.groups(path, 2))[path.searchsorted(keys)])
        yield
        cells, sizes = np.flatnonzero(followed)[order], np.diff(starts, append=len(order))
        spans = (
            np.maximum.reduceat(along, starts) - np.minimum.reduceat(along, starts)
            for along in sparse.coordinates(self.keys[cells])
        )
        too_large = (np.maximum(*spans) >= WIDEST) | (sizes > MOST_CELLS)
        clumps = cells[starts].repeat(sizes)
        self._hopeless[cells] |= too_large.repeat(sizes)
        tried = np.logical_or.reduceat(doubtful[cells], starts) & ~too_large
        if this == _FIRST:
            self._clumps[cells] = clumps
        elif this != _SECOND:
            tried &= np.logical_or.reduceat(self._wanted[cells], starts)
        yield
        cells, clumps, sizes = cells[tried.repeat(sizes)], clumps[tried.repeat(sizes)], sizes[tried]
        labels = yield from self._catalogue.label(self.keys[cells], sizes.cumsum() - sizes, this.longest)
        known = (labels.forms != UNKNOWN) & ~self._leaves_grid(self.keys[cells], labels)
        cells = cells[known]
        self._labels.forms[cells], self._labels.anchors[cells] = labels.forms[known], labels.anchors[known]
        self._clumps[cells] = clumps[known]
        yield

    def _leaves_grid(self, keys: Keys, labels: Labels) -> Mask:
        """Marks the cells of the objects that need room beyond the edge, and so will not repeat on this
        grid."""
        grid = self._grid
        if not grid:
            return np.zeros(len(keys), np.bool_)
        leaving = [sparse.NOTHING]
        for index in np.unique(labels.forms[labels.anchors]).tolist():
            form = self._catalogue.forms[index]
            anchors = keys[labels.anchors & (labels.forms == index)]
            x, y, width, height = form.reach
            room = Rect(grid.x - x, grid.y - y, grid.width - width + 1, grid.height - height + 1)
            leaving.append((anchors[~sparse.inside(anchors, room), None] + form.cycle.phases[0]).ravel())
        return np.isin(keys, np.concatenate(leaving))

    def _find_held(self) -> Job[None]:
        """Marks the unexplained clumps that repeat only because a dead edge holds them up."""
        if self._grid:
            left = (self._labels.forms == UNKNOWN) & ~self._too_large
            touching = self._whole_clumps(left & ~sparse.inside(self.keys, self._grid.grown(-1)))
            for clump in _split(np.flatnonzero(touching & left), self._clumps):
                cycle = yield from cycles.cycle_of(self.keys[clump], self.rule, _LONGEST_HELD, self._grid)
                self._held[clump] = self._hopeless[clump] = cycle is not None

    def _doubtful(self, done: _Round, ships: bool) -> Mask:
        """Marks the cells that are unexplained, and those of objects that may meet a neighbour later than
        the round `done` followed them."""
        known = (form.cycle for form in self._catalogue.forms)
        unsure = [ships if cycle.shift else cycle.period > done.follows + 1 for cycle in known]
        # UNKNOWN is -1, so it picks the True at the end.
        doubtful: Mask = np.array([*unsure, True])[self._labels.forms]
        return doubtful & ~self._hopeless

    def _near(self, cells: Mask) -> Mask:
        """Marks the clumps in the vicinity of the cells, and some that are up to twice as far away."""
        xs, ys = sparse.coordinates(self.keys)
        squares = ys // _VICINITY * sparse.ROW + xs // _VICINITY
        occupied = sparse.union([squares[cells]])
        around = sparse.union(occupied + offset for offset in sparse.BIT_BY_OFFSET)
        return self._whole_clumps(sparse.among(squares, around))

    def _whole_clumps(self, cells: Mask) -> Mask:
        marked = np.zeros(len(self.keys), np.bool_)
        marked[self._clumps[cells]] = True
        return marked[self._clumps]

    def _holds_still(self, keys: Keys, sure: Rect) -> Job[bool]:
        """Returns whether the cells are the same two generations later. They are tried in bands, so that a
        fire is ruled out by its first band."""
        for top in range(sure.y, sure.bottom, 32):
            band = Rect(sure.x, top, sure.width, 32).intersection(sure)
            rows = keys.searchsorted(np.array([band.y - 3, band.bottom + 3]) * sparse.ROW)
            before = later = keys[slice(*rows)]
            for _ in range(2):
                later = yield from sparse.step(later, self.rule)
                later = later[sparse.inside(later, self._grid)] if self._grid else later
            if not np.array_equal(before[sparse.inside(before, band)], later[sparse.inside(later, band)]):
                return False
        return True


def count_objects(keys: Keys, catalogue: Catalogue, grid: Rect | None = None) -> Job[tuple[Kind, ...]]:
    """Returns the census of some ash, commonest first."""
    if not len(keys):
        return ()
    survey = Survey(keys, catalogue, grid)
    yield from survey.run()
    found = [form.found_at(anchors) for form, anchors in survey.objects()]
    for kind, region in (yield from survey.leftovers(sparse.bounds_of(keys))):
        found.append(kind.found_at(region[:1]))
    return tuple(kinds.merged(found))


def _paths_of(keys: Keys, rule: Rule, generations: int) -> Job[Keys]:
    paths = keys
    for _ in range(generations):
        keys = yield from sparse.step(keys, rule)
        paths = sparse.union([paths, keys])
    return paths


def _split(cells: Indices, numbers: Indices) -> list[Indices]:
    """Splits the cells into an array for each of the numbers that they have."""
    order, starts = sparse.gathered(numbers[cells])
    return np.split(cells[order], starts)[1:]
