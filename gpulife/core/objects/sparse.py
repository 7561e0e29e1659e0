"""Steps and groups live cells on an endless plane.

The cells are a sorted array of keys, and the key of a cell is y * ROW + x. Adding one key to all of them
moves the cells.
"""

from __future__ import annotations

import functools
import importlib
import itertools
import threading
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.cells.runs import check_span, points
from gpulife.core.rules.rule import Rule, tables_of
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job

Keys = NDArray[np.int64]
Indices = NDArray[np.intp]

_ROW_BITS = 27  # Two such coordinates and a nine-bit neighbourhood fill an int64.
ROW = 1 << _ROW_BITS
FURTHEST = ROW // 2  # No key lies further than this from the origin, along either axis.
# Only cells within this range may become keys, which leaves them room to move.
RANGE = Rect(0, 0, 1, 1).grown(FURTHEST // 2)
NOTHING: Keys = np.zeros(0, np.int64)
# This maps the offset from a live cell to each cell around it to the bit that it sets in their neighbourhood.
BIT_BY_OFFSET = {dy * ROW + dx: 1 << 3 * dy + dx + 4 for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
_VOTES = np.array([[(offset << 9) + bit] for offset, bit in BIT_BY_OFFSET.items()], np.int64)
_CELLS_A_SLICE = 1 << 13


def supports(rule: Rule) -> bool:
    """Returns whether objects can be known under the rule. Keys hold neither states nor a generation, so
    the rule must need neither."""
    return rule.states == 2 and len(tables_of(rule)) == 1


def check_supports(rule: Rule) -> None:
    if not supports(rule):
        family = "a Generations rule" if rule.states > 2 else "a B0 rule"
        raise GpulifeError(f"objects cannot be named or counted under {rule}, which is {family}")


def keys_of(cells: Cells) -> Keys:
    """Returns the keys of the cells, measured from the top-left of their bounds."""
    check_span(cells.width, cells.height, RANGE.width)
    xs, ys = points(cells.local_runs())
    return ys.astype(np.int64) * ROW + xs


def placed_keys(cells: Cells) -> Keys:
    """Returns the keys of the cells, measured from the origin."""
    return keys_of(cells) + key_of(cells.bounds.x, cells.bounds.y)


def key_of(x: int, y: int) -> int:
    return y * ROW + x


def cells_of(keys: Keys) -> Cells:
    return Cells.from_points(*coordinates(keys))


def coordinates(keys: Keys) -> tuple[Keys, Keys]:
    ys = (keys + FURTHEST) >> _ROW_BITS
    return keys - (ys << _ROW_BITS), ys


def point_of(key: int) -> Point:
    y, x = divmod(key + FURTHEST, ROW)
    return x - FURTHEST, y


def bounds_of(keys: Keys) -> Rect:
    xs, ys = coordinates(keys)
    return Rect.spanning((int(xs.min()), int(ys.min())), (int(xs.max()), int(ys.max())))


def inside(keys: Keys, rect: Rect) -> NDArray[np.bool_]:
    xs, ys = coordinates(keys)
    return (rect.x <= xs) & (xs < rect.right) & (rect.y <= ys) & (ys < rect.bottom)


def among(keys: Keys, others: Keys) -> NDArray[np.bool_]:
    """Returns whether each key is one of the others. The keys may be in any order, but the others must be
    sorted and not empty."""
    return np.equal(others.take(others.searchsorted(keys), mode="clip"), keys)


def same_shape(a: Keys, b: Keys) -> bool:
    return len(a) == len(b) and (not len(a) or (a[-1] - a[0] == b[-1] - b[0] and not np.ptp(a - b)))


def union(parts: Iterable[Keys]) -> Keys:
    keys = np.concatenate([NOTHING, *parts])
    keys.sort(kind="stable")  # This sort merges sorted parts quickly.
    return keys.compress(_firsts(keys))


def step(keys: Keys, rule: Rule) -> Job[Keys]:
    """Returns the next generation. A large pattern is stepped in bands of rows, so that the work stays in
    the cache and the job can pause."""
    lives = _table(rule)
    if len(keys) <= _CELLS_A_SLICE:
        yield
        return _stepped(keys, lives)
    reach = ROW + 1
    borders = [keys[0] - reach, *keys[_CELLS_A_SLICE::_CELLS_A_SLICE], keys[-1] + reach + 1]
    bands = []
    for first, end in itertools.pairwise(borders):
        band = _stepped(keys[slice(*keys.searchsorted([first - reach, end + reach]))], lives)
        bands.append(band[slice(*band.searchsorted([first, end]))])
        yield
    return np.concatenate(bands)


def groups(keys: Keys, gap: int) -> Job[Indices]:
    """Returns the number of each cell's group, counting from 0. Cells that are up to `gap` apart along
    both axes are in the same group."""
    if not len(keys):
        return np.zeros(0, np.intp)
    # Cells that are so near in one row make a span. To link each span to the first one in reach in each
    # row above and below is enough to link them all.
    starts = np.append(True, np.diff(keys) > gap)
    lefts, rights = keys[starts], keys[np.append(starts[1:], True)]
    guarded_lefts = np.append(lefts, np.iinfo(np.int64).max)
    sources, targets = [], []
    for dy in (*range(-gap, 0), *range(1, gap + 1)):
        found = rights.searchsorted(lefts + (dy * ROW - gap))
        linked = np.flatnonzero(guarded_lefts[found] <= rights + (dy * ROW + gap))
        sources.append(linked)
        targets.append(found[linked])
        yield
    numbers = yield from components(len(lefts), np.concatenate(sources), np.concatenate(targets))
    span_of: Indices = starts.cumsum() - 1
    return numbers[span_of]


def components(count: int, sources: ArrayLike, targets: ArrayLike) -> Job[Indices]:
    """Returns the number of each node's connected component, in a graph with links from the sources to the
    targets."""
    while _scipy_import().is_alive():
        _scipy_import().join(0.005)
        yield
    from scipy.sparse import coo_array, csgraph

    links = np.asarray(sources, np.int32), np.asarray(targets, np.int32)
    graph = coo_array((np.ones(len(links[0])), links), shape=(count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], np.intp)


def gathered(numbers: Indices) -> tuple[Indices, Indices]:
    """Returns the order that brings equal numbers together, and the index in it at which each number
    starts."""
    order = numbers.argsort(kind="stable")
    return order, np.flatnonzero(_firsts(numbers[order]))


@functools.cache
def _scipy_import() -> threading.Thread:
    """Starts to import scipy in a thread, and returns the thread. The import takes a third of a second,
    which is too long for every start of the program and too long for one slice of a job."""
    thread = threading.Thread(target=importlib.import_module, args=["scipy.sparse.csgraph"])
    thread.start()
    return thread


def _stepped(keys: Keys, lives: NDArray[np.bool_]) -> Keys:
    """Returns the next generation. Each live cell sets a bit in nine neighbourhoods, and sorting brings
    together the bits of each neighbourhood."""
    votes = ((keys << 9) + _VOTES).ravel()
    votes.sort(kind="stable")
    neighbourhoods = np.bitwise_or.reduceat(votes, _firsts(votes >> 9).nonzero()[0])
    living: Keys = neighbourhoods.compress(lives.take(neighbourhoods & 511)) >> 9
    return living


def _firsts(values: Keys | Indices) -> NDArray[np.bool_]:
    firsts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=firsts[1:])
    return firsts


@functools.lru_cache(16)
def _table(rule: Rule) -> NDArray[np.bool_]:
    check_supports(rule)
    return np.array(tables_of(rule)[0])
