"""Runs a copy of a board ahead, to learn where its cells will go and where they will be worth seeing."""

from collections.abc import Callable
from contextlib import closing

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import NOWHERE, TILE, Rect
from gpulife.core.cells.places import Places
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import Board

_MOST_TILES = 96  # So many are looked at near the middle, as many at the rim, and as many from all over.
_SPOT = 32  # cells a side


def reach_of(
    board: Board, lead: int, generations: int, check: Callable[[Rect], object] = lambda _: None
) -> Job[Rect | None]:
    """Returns the bounds of every cell that lives in so many generations, once `lead` others have passed.

    It runs a copy of the board. `check` is shown the reach so far, and may raise to end a long search early.
    """
    if not lead and (not generations or board.bounds == board.grid.extent):  # A soup needs no copy.
        return board.bounds
    if lead:
        with closing((yield from board.copied())) as early:
            yield from early.advance(lead)
            traced = yield from early.copied(keeps_reach=True)
    else:
        traced = yield from board.copied(keeps_reach=True)
    with closing(traced):
        seen, done = NOWHERE, 0
        while done < generations and (bounds := traced.bounds):
            check(seen := seen.around(bounds))
            count = min(generations - done, max(256, done // 32 * 8))
            yield from traced.advance(count)
            done += count
        yield from traced.put(traced.read_reach(), "add")
        return traced.bounds


def liveliest_spot(board: Board, generations: int) -> Job[tuple[float, float]]:
    """Returns the position at which the most varied things are going on, so many generations from now.

    Variety is the number of different neighbourhoods among the cells that change. Ash has none, and the even
    front of a long run has few. Of equal spots, the one nearer the middle wins.
    """
    with closing((yield from board.copied())) as copy:
        yield from copy.advance(generations)
        yield from copy.count()
        x, y, width, height = copy.bounds or board.bounds or board.grid.rect
        middle = x + width / 2, y + height / 2
        tiles = _candidates(copy.tally().places, middle)
        before = yield from _cells_of(copy, tiles)
        yield from copy.advance(2)
        changes = before != (yield from _cells_of(copy, tiles))
    best, found = 0.0, middle
    for corner, cells, changing in zip(places.positions_of(tiles).tolist(), before, changes, strict=True):
        codes = sliding_window_view(np.pad(cells, 1), (3, 3)).reshape(TILE, TILE, 9) @ (1 << np.arange(9))
        shown = changing if changes.any() else cells
        for left, top in np.ndindex(TILE // _SPOT, TILE // _SPOT):
            spot = Rect(left, top, 1, 1).scaled(_SPOT)
            ys, xs = np.nonzero(shown[spot.slices])
            if len(xs):
                at = corner[0] * TILE + spot.x + xs.mean() + 0.5, corner[1] * TILE + spot.y + ys.mean() + 0.5
                off_centre = np.hypot(at[0] - middle[0], at[1] - middle[1]) / max(width, height)
                if (score := len(np.unique(codes[spot.slices][ys, xs])) / (1 + off_centre)) > best:
                    best, found = score, (float(at[0]), float(at[1]))
        yield
    return found


def _candidates(tiles: Places, middle: tuple[float, float]) -> Places:
    distances = np.hypot(*((places.positions_of(tiles) + 0.5) * TILE - middle).T)
    ordered = tiles[distances.argsort()]
    spread = ordered[:: max(1, len(tiles) // _MOST_TILES)]
    return places.distinct(np.concatenate([ordered[:_MOST_TILES], ordered[-_MOST_TILES:], spread]))


def _cells_of(board: Board, tiles: Places) -> Job[NDArray[np.bool_]]:
    """Returns the cells of each of those tiles."""
    cells = np.zeros((len(tiles), TILE, TILE), np.bool_)
    for batch in (yield from board.keep(tiles)):
        if not batch.plane:
            cells[tiles.searchsorted(batch.places)] = np.unpackbits(batch.bits, axis=2, bitorder="little")
    return cells
