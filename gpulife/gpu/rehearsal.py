"""Runs on a copy of a board, to learn how a picture of it must be framed."""

from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from gpulife.core.cells import Cells
from gpulife.core.errors import GpulifeError
from gpulife.core.geometry import Grid, Point, Rect
from gpulife.core.jobs import Job
from gpulife.gpu.board import Board

LONGEST_SEARCH = 4096  # generations
_FIRST_ROOM = 256  # cells
_MOST_WATCHED = 2048 * 2048
_CONFIRMATION = 128  # generations for which a cycle must hold, or two more turns of it if that is longer


class Cycle(NamedTuple):
    first: int  # generation
    period: int
    displacement: Point
    extent: Rect  # around its cells, each phase moved back by its share of the displacement


def with_room(grid: Grid, room: int) -> Grid:
    return replace(grid, width=grid.width + 2 * room, height=grid.height + 2 * room)


def reach_of(board: Board, lead: int, generations: int, grid: Grid | None = None) -> Job[Rect | None]:
    """Around every cell that lives in so many generations, once `lead` others have passed."""
    with closing((yield from board.copied(grid))) as early:
        yield from early.advance(lead)
        traced = yield from early.copied(keeps_reach=True)
    with closing(traced):
        yield from traced.advance(generations)
        yield from traced.restore(list(traced.read_reach()), 0)
        return traced.bounds


def room_for(board: Board, generations: int) -> Job[Grid]:
    """A grid on which no cell comes to the edge in that time."""
    room = _FIRST_ROOM
    while room <= generations:
        grid = with_room(board.grid, room)
        reach = yield from reach_of(board, 0, generations, grid)
        if not reach or reach.intersection(grid.rect.grown(-1)) == reach:
            break
        room *= 2
    return with_room(board.grid, room)


def cycle_of(board: Board, lead: int, frame: Rect | None, grid: Grid) -> Job[Cycle]:
    """The cycle of the cells within a frame, or with no frame of all of them, wherever they have moved to.
    The pattern must be in it after `lead` generations. A gun is, even while its frame still fills."""
    dx, dy = board.grid.shift_to(grid)
    with closing((yield from board.copied(grid))) as copy:
        yield from copy.advance(lead)
        start, own = copy.generation, _watched(copy, frame and frame.moved(dx, dy))
        shapes: list[int] = []
        boxes: list[Rect] = []
        last_seen: dict[int, int] = {}
        period = held = 0  # a possible period, and for how long it has held
        recurs = False
        while held < max(2 * period, _CONFIRMATION):
            if len(shapes) > LONGEST_SEARCH + held:
                raise GpulifeError(f"there is no loop: it does not repeat in {LONGEST_SEARCH:,} generations")
            cells, now = _watched(copy, frame and frame.moved(dx, dy)), len(shapes)
            shape = hash((frame and cells.bounds, *(column.tobytes() for column in cells.local_runs())))
            if period and shape == shapes[now - period]:
                held += 1
            else:
                period, held = now - last_seen.get(shape, now), 1
            if period:
                recurs |= own == cells.clipped(own.bounds) or (not frame and shape == shapes[0])
            last_seen[shape] = now
            shapes.append(shape)
            boxes.append(cells.bounds.moved(-dx, -dy))
            yield from copy.advance(1)

    first = len(shapes) - held - period
    if not boxes[-1].area:
        raise GpulifeError(
            "there is no loop: nothing stays in the frame" + "; a spaceship needs --follow" * bool(own)
        )
    if not recurs:
        raise GpulifeError(
            f"there is no loop: it does not repeat from generation {start:,}, but does with --start {start + first}"
        )
    x, y = (boxes[first + period][axis] - boxes[first][axis] for axis in (0, 1))
    extent = boxes[first]
    for phase, box in enumerate(boxes[first : first + period]):
        extent = extent.around(box.moved(-round(x * phase / period), -round(y * phase / period)))
    return Cycle(start + first, period, (x, y), extent)


def _watched(board: Board, frame: Rect | None) -> Cells:
    rect = frame or board.bounds or Rect(0, 0, 0, 0)
    if rect.area > _MOST_WATCHED:
        raise GpulifeError("there is no loop to be found in more than 2048x2048 cells")
    return board.read_cells(rect)
