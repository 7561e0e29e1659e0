"""Runs a copy of a board ahead, to learn where its cells will go."""

from collections.abc import Callable
from contextlib import closing

from gpulife.core.cells.geometry import NOWHERE, Rect
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import Board


def reach_of(
    board: Board, lead: int, generations: int, check: Callable[[Rect], object] = lambda _: None
) -> Job[Rect | None]:
    """Around every cell that lives in so many generations, once `lead` others have passed.
    `check` is shown the reach so far, and may raise to end a long run early."""
    if not lead and (not generations or board.bounds == board.grid.extent):  # a soup needs no copy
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
