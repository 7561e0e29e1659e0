"""What the run or stamp being aimed would do alone at that spot."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from gpulife.core.cells import Cells
from gpulife.core.geometry import Grid, Rect
from gpulife.core.jobs import Job
from gpulife.core.rule import Rule
from gpulife.editor.notices import Notices
from gpulife.editor.work import Slot
from gpulife.gpu import fate
from gpulife.gpu.board import Board
from gpulife.gpu.device import Gpu

GENERATIONS = 10_000
_ROOM = 1024  # cells around the pattern in which it is followed
_LARGEST = 4096  # cells a side
_MOST_CELLS = 100_000
_REST = 0.08  # seconds that the aim must hold before work starts


class Aim(NamedTuple):
    parts: tuple[Cells, ...]
    grid: Grid
    rule: Rule


@dataclass(frozen=True)
class Forecast:
    verdict: str
    warning: str = ""
    reach: Cells = field(default_factory=Cells.empty)


class Foresight:
    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self._gpu = gpu
        self.slot = Slot(gpu, notices)
        self.forecast: Forecast | None = None
        self._aim: Aim | None = None
        self._start_at: float | None = None

    @property
    def thinking(self) -> bool:
        return self._start_at is not None or bool(self.slot)

    def look_at(self, aim: Aim | None, now: float) -> None:
        if aim != self._aim:
            self.slot.drop()
            self._aim, self.forecast, self._start_at = aim, None, aim and now + _REST
        elif aim and self._start_at is not None and now >= self._start_at:
            self._start_at = None
            self.slot.start(self._think(aim))

    def _think(self, aim: Aim) -> Job[None]:
        self.forecast = yield from foresee(self._gpu, aim)


def foresee(gpu: Gpu, aim: Aim) -> Job[Forecast | None]:
    grid = aim.grid.rect
    if sum(part.population for part in aim.parts) > _MOST_CELLS:
        return Forecast("too large to foresee")
    cells = Cells.empty().union(*aim.parts).clipped(grid)
    if not cells:
        return None
    if max(cells.width, cells.height) > _LARGEST:
        return Forecast("too large to foresee")
    whole, wraps = max(grid[2:]) <= 2 * _ROOM, aim.grid.edges == "wrap"
    area = grid if whole else cells.bounds.grown(_ROOM)
    if not wraps:  # on a torus the area may lie across the seam
        area = area.intersection(grid)
    box = Grid(area.width, area.height, aim.grid.edges if whole else "dead")
    with closing(Board(gpu, box, aim.rule, keeps_reach=True)) as board:
        yield from board.paint(cells.moved(-area.x, -area.y))
        outcome = yield from fate.settle(board, GENERATIONS)
    reach = Cells.from_tiles(outcome.reach).moved(area.x, area.y)

    warning = "touches the edge" if _sides_touched(reach.bounds.intersection(grid), grid) else ""
    real = _sides_touched(area, grid) if whole or not wraps else set()
    spans = reach.bounds.grown(1)
    meets_itself = wraps and not whole and (spans.width > grid.width or spans.height > grid.height)
    if _sides_touched(reach.bounds, area) - real or meets_itself:  # what follows is not known
        return Forecast("spreads too far to foresee", warning, reach)
    found = outcome.fates.get(0)
    return Forecast(str(found) if found else f"not settled after {GENERATIONS:,}", warning, reach)


def _sides_touched(inner: Rect, outer: Rect) -> set[str]:
    return {side for side in ("x", "y", "right", "bottom") if getattr(inner, side) == getattr(outer, side)}
