"""Holds horizontal runs of live cells as parallel arrays, and puts them in order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.system.errors import GpulifeError

MAX_RUNS = 48_000_000  # A soup of about 13,800 cells a side has this many.
MAX_SPAN = 1 << 30  # This leaves room for sums of coordinates in int32.


class TooManyRuns(GpulifeError):
    def __init__(self) -> None:
        super().__init__(f"the pattern is too large: it has more than {MAX_RUNS:,} runs of live cells")


class TooWide(GpulifeError):
    def __init__(self, limit: int = MAX_SPAN) -> None:
        super().__init__(f"the pattern is too large: it spans more than {limit:,} cells")


def check_span(width: int, height: int, limit: int = MAX_SPAN) -> None:
    if max(width, height) > limit:
        raise TooWide(limit)


class Runs(NamedTuple):
    """Runs at non-negative coordinates. They are tidy if they are in reading order and no two touch."""

    xs: NDArray[np.int32]
    ys: NDArray[np.int32]
    lengths: NDArray[np.int32]

    def select(self, which: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Runs:
        return Runs(self.xs[which], self.ys[which], self.lengths[which])


NO_RUNS = Runs(*np.zeros((3, 0), np.int32))


def joined(parts: Sequence[Runs]) -> Runs:
    return Runs(*(np.concatenate(column) for column in zip(NO_RUNS, *parts, strict=True)))


def tidied(runs: Runs) -> Runs:
    """Returns the same cells as tidy runs. Runs that are in order already are not sorted again."""
    xs, ys, lengths = runs
    ends = xs + lengths
    same_row = ys[1:] == ys[:-1]
    joins = same_row & (xs[1:] <= ends[:-1])
    if (ys[1:] < ys[:-1]).any() or (joins & (xs[1:] != ends[:-1])).any():
        return _sorted_and_merged(xs, ys, ends)
    if not joins.any():
        return runs
    first, last = np.append(True, ~joins), np.append(~joins, True)
    xs = xs[first]
    return Runs(xs, ys[first], ends[last] - xs)


def _sorted_and_merged(xs: NDArray[np.int32], ys: NDArray[np.int32], ends: NDArray[np.int32]) -> Runs:
    # A union of intervals does not depend on which end belongs to which start, so each is sorted alone.
    starts = ys.astype(np.int64) << 32
    stops = starts | ends
    starts |= xs
    starts.sort()
    stops.sort()
    gaps = starts[1:] > stops[:-1]
    starts, stops = starts[np.append(True, gaps)], stops[np.append(gaps, True)]
    return Runs(starts.astype(np.int32), (starts >> 32).astype(np.int32), (stops - starts).astype(np.int32))


def counted_up(starts: NDArray[np.int32], counts: NDArray[np.int32]) -> NDArray[np.int32]:
    """Returns range(start, start + count) for each start and count, joined into one array."""
    before = np.cumsum(counts, dtype=np.int32) - counts
    values = np.repeat(starts - before, counts)
    values += np.arange(len(values), dtype=np.int32)
    return values


def points(runs: Runs) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Returns the x and y of every cell."""
    return counted_up(runs.xs, runs.lengths), np.repeat(runs.ys, runs.lengths)
