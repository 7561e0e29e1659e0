"""Finds cycles on the host, either in cells that run on their own or in a series of numbers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.objects import sparse
from gpulife.core.objects.sparse import ROW, Keys
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job

_MOST_KEPT = 1 << 24  # cells, over all the phases of one cycle
_LANE = 4096 * ROW  # No shape can cross so many rows while it is being tried.


class Cycle(NamedTuple):
    """Holds the cells of each generation of something that comes back, in place or moved."""

    phases: list[Keys]
    shift: int  # Adding this key to the cells moves them on by one period.

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def displacement(self) -> Point:
        return sparse.point_of(self.shift)

    def at(self, generation: int) -> Keys:
        laps, phase = divmod(generation, self.period)
        return self.phases[phase] + laps * self.shift


def cycle_of(keys: Keys, rule: Rule, limit: int, grid: Rect | None = None) -> Job[Cycle | None]:
    """Returns the cycle that begins with these cells, or None if they do not come back to their shape
    within `limit` generations. If a grid is given, every cell outside it is dead."""
    phases, kept = [keys], 0
    while len(phases) <= limit and kept <= _MOST_KEPT:
        later = yield from sparse.step(phases[-1], rule)
        if grid:
            later = later[sparse.inside(later, grid)]
        if sparse.same_shape(later, keys):
            return Cycle(phases, int(later[0] - keys[0]) if len(keys) else 0)
        phases.append(later)
        kept += len(later)
    return None


def which_repeat(shapes: list[Keys], rule: Rule, limit: int) -> Job[list[int]]:
    """Returns the indices of the small shapes that come back within `limit` generations.

    The first key of each shape must be 0. The shapes run as one pattern, each in a lane of rows of its own,
    because a step of a few cells is mostly overhead.
    """
    lanes = np.arange(len(shapes) + 1) * _LANE
    sizes = np.array([len(shape) for shape in shapes])
    lasts = np.array([shape[-1] for shape in shapes])
    keys = np.concatenate(shapes) + lanes[:-1].repeat(sizes)
    repeating = []
    for _ in range(limit):
        keys = yield from sparse.step(keys, rule)
        if not len(keys):
            break
        edges = keys.searchsorted(lanes - _LANE // 2)
        counts = edges[1:] - edges[:-1]
        done = counts > 8 * sizes + 256  # These shapes are exploding.
        alike = (counts == sizes).nonzero()[0]
        for lane in alike[keys[edges[alike + 1] - 1] - keys[edges[alike]] == lasts[alike]].tolist():
            if sparse.same_shape(keys[edges[lane] : edges[lane + 1]], shapes[lane]):
                repeating.append(lane)
                done[lane] = True
        if done.any():
            keys = keys[~done.repeat(counts)]
    return repeating


def period_at_end(values: ArrayLike, least: int, longest: int | None = None, whole: bool = True) -> int:
    """Returns the shortest period with which a series of numbers ends, or 0 if it ends with none.

    The last `least` values must equal those a period earlier. With `whole`, so must a whole period of them.
    Periods over `longest` are not tried.
    """
    latest = np.asarray(values)[::-1]
    room = min(len(latest) - least, len(latest) // 2 if whole else len(latest))
    periods = np.arange(1, min(room, longest or room) + 1)
    for back in range(min(8, least, len(latest))):  # A few values rule out most periods cheaply.
        periods = periods[latest[periods + back] == latest[back]]
    for period in periods.tolist():
        length = max(period, least) if whole else least
        if np.array_equal(latest[:length], latest[period : period + length]):
            return int(period)
    return 0
