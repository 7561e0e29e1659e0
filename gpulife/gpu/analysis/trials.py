"""Runs some cells on a scratch board, to learn their fate and every cell that they reach."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import TILE, Grid
from gpulife.core.objects import sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.ending import Ending, TooManyCells, find_ending
from gpulife.core.objects.fates import Fate
from gpulife.core.system.jobs import Job, timed
from gpulife.gpu.analysis.census import take_census
from gpulife.gpu.analysis.fate import settle_into_cycles
from gpulife.gpu.analysis.rewinder import Rewinder
from gpulife.gpu.engine import Board, KernelChoice, Outgrown
from gpulife.gpu.gl.device import Gpu

T = TypeVar("T")
# On open edges, a search for a cycle ends once the cells have spread by their own size and this many more.
_ROOM = 640


class Trial(NamedTuple):
    """Holds what came of running some cells, in the same coordinates as those cells."""

    fate: Fate | None  # Its ash has been counted.
    reach: Cells
    generations: int  # The cells settled, or were given up, after so many.
    ending: Ending | None = None


@dataclass
class Trials:
    """Runs one trial after another. They share a catalogue, so each shape of ash is studied only once."""

    gpu: Gpu
    catalogue: Catalogue
    kernel: KernelChoice = "auto"
    progress: Callable[[int], object] = lambda generation: None  # It is told how far a trial has got.
    parity: int = 0  # Under some B0 rules it matters whether the first generation is odd.

    def endless(self, cells: Cells, generations: int) -> Job[Trial]:
        """Runs the cells on an endless plane. A pattern that keeps growing is given up early."""
        grid = Grid.of(cells.bounds.grown(1), "open")
        if not sparse.supports(self.catalogue.rule):  # Ships are not known, so only a cycle can be found.
            return (yield from self.on_grid(cells, grid, generations))
        with closing(self._board(grid)) as board:
            yield from board.paint(cells)
            rewinder = Rewinder(board)
            found = None
            with suppress(TooManyCells, Outgrown):
                search = find_ending(rewinder, self.catalogue, generations, max(cells.width, cells.height))
                found = yield from self._reporting(search, board)
            reach = Cells.from_tiles(board.read_reach())
            last = min(board.generation - self.parity, generations)
        if not found:
            return Trial(None, reach, last)
        lifespan, ending = found
        return Trial((yield from ending.counted_fate(lifespan, self.catalogue)), reach, lifespan, ending)

    def on_grid(self, cells: Cells, grid: Grid, generations: int) -> Job[Trial]:
        """Runs the cells on that grid until they enter a cycle. On an open grid, the trial is given up
        once they have spread far."""
        room = cells.bounds.grown(_ROOM + max(cells.bounds[2:])).around(grid.rect).aligned(TILE)

        def stop_if_spread(_: float) -> None:
            if grid.is_open and not room.contains(places.bounds_of(board.tally(may_be_old=True).places)):
                raise Outgrown(board.generation)

        with closing(self._board(grid)) as board:
            yield from board.paint(cells)
            try:
                search = timed(settle_into_cycles(board, generations), self.gpu.clock, stop_if_spread)
                fates, tiles = yield from self._reporting(search, board)
            except Outgrown:
                fates, tiles = {}, list(board.read_reach())
            last = board.generation - self.parity
            reach = Cells.from_tiles(tiles)
            fate = replace(fates[0], settled_at=last) if fates else None
            if fate and sparse.supports(board.rule):
                fate = replace(fate, ash=tuple((yield from take_census(board, catalogue=self.catalogue))))
            return Trial(fate, reach, last)

    def _reporting(self, job: Job[T], board: Board) -> Job[T]:
        furthest = 0

        def report(_: float) -> None:
            nonlocal furthest
            if board.generation > furthest:  # A replay goes back, and that is not reported.
                furthest = board.generation
                self.progress(furthest)

        return timed(job, self.gpu.clock, report)

    def _board(self, grid: Grid) -> Board:
        board = Board(self.gpu, grid, self.catalogue.rule, self.kernel, keeps_reach=True)
        board.generation = self.parity
        return board
