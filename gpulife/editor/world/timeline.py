"""All the running since an edit: what the board was then, and how to get to any generation since."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.gpu.analysis.checkpoints import Checkpoint, Checkpoints
from gpulife.gpu.engine import Board

Origin = Literal["opened", "generated", "drawn"]  # of a timeline's first board; soup is generated
_MOST_SAMPLES = 512
_serials = itertools.count()


@dataclass(frozen=True, eq=False)
class Drawing:
    """One pattern through all its edits. Opening, clearing and soup each begin another."""

    source: Path | None = None  # that it was opened from
    output: Path | None = None  # given with -o
    subject: Rect | None = None  # around the cells that it was opened with
    opening: int = field(default_factory=_serials.__next__)  # the same after clearing and soup

    def emptied(self) -> Drawing:
        return Drawing(output=self.output, opening=self.opening)


@dataclass(eq=False)
class Sizing:
    """How the grid's size is chosen. Timelines share one, until an edit chooses in another way."""

    fills_window: bool = False  # whether the grid grows with the window
    cell_size: float | None = None  # pixels, if the user has chosen them, by an option or by zooming out


class Timeline:
    def __init__(self, board: Board, drawing: Drawing, sizing: Sizing, origin: Origin) -> None:
        self.serial = next(_serials)
        self.drawing, self.origin = drawing, origin
        self.rule, self.description = board.rule, board.description
        self.sizing = sizing
        self.start = self.end = board.generation  # of the edit, and the furthest reached
        # No cell can have passed an edge by this generation. It is None once one may have.
        self.clear_until = self.start if sizing.fills_window else None
        self.grids = {self.start: board.grid}  # by the generation from which each holds
        self.checkpoints = Checkpoints()  # none until the board first moves
        self.populations: dict[int, int] = {}  # by generation, evenly spread

    @property
    def earliest(self) -> int | None:
        """That the board can go back to. It is the start, unless that was too large to keep."""
        return self.checkpoints.first.generation if self.checkpoints else None

    @property
    def is_clear_of_edges(self) -> bool:
        """If so, it would have run the same on a larger grid."""
        return self.clear_until is not None

    def grid_at(self, generation: int) -> Grid:
        return self.grids[self._last_growth(generation)]

    def next_growth(self, generation: int) -> int | None:
        return min((at for at in self.grids if at > generation), default=None)

    def since_last_growth(self, generation: int) -> list[Checkpoint]:
        """Those that lead to that generation with the edges staying where they are, the latest first."""
        grown_at = self._last_growth(generation)
        return [kept for kept in self.checkpoints.leading_to(generation) if kept.generation >= grown_at]

    def note(self, generation: int, population: int) -> None:
        self.populations[generation] = population
        if len(self.populations) > 2 * _MOST_SAMPLES:
            gap = (self.end - self.start) // _MOST_SAMPLES + 1
            firsts = {at // gap: at for at in sorted(self.populations, reverse=True)}
            self.populations = {at: self.populations[at] for at in (*firsts.values(), generation)}

    def grow(self, generation: int, grid: Grid) -> None:
        """Once a cell has met an edge, moving that edge changes the future, which is then dropped."""
        if self.is_clear_of_edges:
            self.grids = {self.start: grid}
            return
        self.grids = {at: old for at, old in self.grids.items() if at < generation} | {generation: grid}
        self.checkpoints.drop_from(generation)
        self.populations = {at: count for at, count in self.populations.items() if at <= generation}
        self.end = generation

    def _last_growth(self, generation: int) -> int:
        return max((at for at in self.grids if at <= generation), default=self.start)
