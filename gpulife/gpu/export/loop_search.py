"""Finds the cycle that a film must show to loop with no seam."""

from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import NOWHERE, Point, Rect
from gpulife.core.rules.rule import tables_of
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.engine import Board

_LONG_STEP = 64  # generations
LONGEST_SEARCH = _LONG_STEP**2
_MOST_WATCHED = 2048 * 2048
_MOST_NEW_CELLS = 2**15  # This is far more than guns and rakes make during a search.
_CONFIRMATION = 128  # A cycle must hold for so many generations, or for two more turns if that is longer.
_NEVER_REPEATS = f"there is no loop: it does not repeat in {LONGEST_SEARCH:,} generations"


class RepeatsLater(GpulifeError):
    """The pattern has a cycle, but is not yet in it at the generation at which the film starts."""


class FilmLoop(NamedTuple):
    first: int  # generation
    period: int
    displacement: Point
    extent: Rect  # This holds every phase, once each is moved back by its share of the displacement.


@dataclass
class _Sample:
    rect: Rect
    cells: NDArray[np.uint8]  # Each is the state of a cell.
    turn: int  # This says which of the rule's tables steps them next. A rule with B0 may have two.

    def __post_init__(self) -> None:
        self.shape = hash((self.cells.shape, self.turn, self.cells.tobytes()))

    def cropped(self) -> "_Sample":
        box = Cells.from_array(self.cells > 0).bounds
        return _Sample(box.moved(self.rect.x, self.rect.y), self.cells[box.slices], self.turn)


def find_loop(board: Board, lead: int, watched: Rect | None, lasting: int) -> Job[FilmLoop]:
    """Returns the cycle of the cells within `watched`. If that is None, it returns the cycle of all the
    cells, wherever they move to.

    The pattern must be in the cycle after `lead` generations, and must stay in it for `lasting` generations
    and one more turn. A gun counts as being in its cycle even while its stream is still filling the watched
    area.
    """
    with closing((yield from board.copied())) as copy:
        yield from copy.advance(lead)
        start = copy.generation
        own = _sample(copy, watched)
        origin = own.cropped()
        skipped = yield from _generations_before_cycle(copy, watched)
        yield from copy.advance(skipped)
        shapes: list[int] = []
        boxes: list[Rect] = []
        last_seen: dict[int, int] = {}
        period = held = 0  # These are a possible period, and the generations for which it has held.
        # These say whether the pattern as it began has come back while that period held, and while any did.
        recurs = has_recurred = False
        while held < max(2 * period, _CONFIRMATION):
            if skipped + len(shapes) > LONGEST_SEARCH + held:
                raise GpulifeError(_NEVER_REPEATS)
            seen = _sample(copy, watched)
            now = len(shapes)
            if period and seen.shape == shapes[now - period]:
                held += 1
            else:
                period = now - last_seen.get(seen.shape, now)
                held = 1
                recurs = False
            if period and not recurs:
                recurs = seen.shape == own.shape or _sample(copy, origin.rect).shape == origin.shape
                has_recurred |= recurs
            last_seen[seen.shape] = now
            shapes.append(seen.shape)
            boxes.append(seen.rect)
            yield from copy.advance(1)
        first = len(shapes) - held - period
        later = max(len(shapes), first + lasting + 2 * period)
        yield from copy.advance(later - len(shapes))
        last = _sample(copy, watched)
        begins = start + skipped + first

    if has_recurred and not recurs and not watched:
        raise GpulifeError(
            f"there is no loop: it stops repeating by generation {begins:,}; a larger grid may help"
        )
    if not seen.cells.any():
        advice = "; a spaceship needs --follow" if own.cells.any() and watched else ""
        raise GpulifeError(f"there is no loop: nothing stays in the frame{advice}")
    if not recurs:
        raise RepeatsLater(
            f"there is no loop: it does not repeat from generation {start:,}, but does with --start {begins}"
        )
    x, y = (boxes[first + period][axis] - boxes[first][axis] for axis in (0, 1))
    turns, phase = divmod(later - first, period)
    # On a torus a ship keeps its shape across the seam, but the camera cannot follow it there.
    on_course = last.rect == boxes[first + phase].moved(turns * x, turns * y)
    if not on_course or last.shape != shapes[first + phase]:
        raise GpulifeError(
            "there is no loop: it stops repeating or meets an edge by generation "
            f"{start + skipped + later:,}, before its trails are steady; shorter --trails or a larger grid "
            "may help"
        )
    extent = boxes[first]
    for phase, box in enumerate(boxes[first : first + period]):
        extent = extent.around(box.moved(-round(x * phase / period), -round(y * phase / period)))
    return FilmLoop(begins, period, (x, y), extent)


def _generations_before_cycle(copy: Board, watched: Rect | None) -> Job[int]:
    """Returns how many generations the search may skip, or raises if there is no cycle to find.

    This takes about 200 samples to refuse what the search itself would refuse in 4,096. Within a cycle, 64
    single steps and then 64 long ones must see some phase twice (the baby-step giant-step method).
    """
    most_cells = 2 * copy.population + _MOST_NEW_CELLS
    seen_at: dict[int, int] = {}
    with closing((yield from copy.copied())) as scout:
        for step in [0] + [_LONG_STEP] * _LONG_STEP + [1] * _LONG_STEP + [_LONG_STEP] * _LONG_STEP:
            yield from scout.advance(step)
            shape = _sample(scout, watched).shape
            now = scout.generation - copy.generation
            if shape in seen_at:
                return max(0, seen_at[shape] - _LONG_STEP) if now <= LONGEST_SEARCH else 0
            if now <= LONGEST_SEARCH + _LONG_STEP:
                seen_at[shape] = now
            if scout.grid.is_open and scout.population > most_cells:
                raise GpulifeError("there is no loop: it keeps growing, and does not repeat")
    raise GpulifeError(_NEVER_REPEATS)


def _sample(copy: Board, watched: Rect | None) -> _Sample:
    """Returns the copy's cells within `watched`, or all of them if that is None."""
    rect = watched or copy.bounds or NOWHERE
    if rect.area > _MOST_WATCHED:
        raise GpulifeError("there is no loop to be found in more than 2048x2048 cells")
    cells = np.zeros((rect.height, rect.width), np.uint8)
    for tiles in complete(copy.keep(rect)):
        tiles.add_states_to(cells, rect)
    return _Sample(rect, cells, copy.generation % len(tables_of(copy.rule)))
