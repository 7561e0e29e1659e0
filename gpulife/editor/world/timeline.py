"""A timeline is all the running since an edit. It knows how to get to any generation since then."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.view.flight import Waypoint
from gpulife.gpu.analysis.checkpoints import Checkpoint, Checkpoints
from gpulife.gpu.engine import Board

# This says where a timeline's first board came from. Soup and clearing count as generated.
Origin = Literal["opened", "generated", "drawn"]
_MOST_SAMPLES = 512
_serials = itertools.count()


@dataclass(frozen=True, eq=False)
class Drawing:
    """Stands for one pattern through all its edits. Opening, clearing and soup each begin another."""

    source: Path | None = None  # It was opened from this file.
    output: Path | None = None  # This file was given with -o.
    subject: Rect | None = None  # On an open grid, these are the bounds of the cells that it was opened with.
    # Each pattern that is opened gets a new number here. Clearing and soup keep the number.
    opening: int = field(default_factory=_serials.__next__)
    marks: list[Waypoint] = field(default_factory=list)  # the views that the user has marked

    def emptied(self) -> Drawing:
        return Drawing(output=self.output, opening=self.opening)


@dataclass(eq=False)
class Sizing:
    """Says how the grid's size is chosen. Timelines share one of these, until an edit chooses in another
    way."""

    fills_window: bool = False  # The grid grows with the window.
    cell_size: float | None = None  # The user has chosen this size in pixels, by an option or by zooming out.


class Timeline:
    def __init__(self, board: Board, drawing: Drawing, sizing: Sizing, origin: Origin) -> None:
        self.serial = next(_serials)
        self.drawing, self.origin = drawing, origin
        self.rule, self.description = board.rule, board.description
        self.sizing = sizing
        self.start = board.generation  # The edit was made at this generation.
        self.end = board.generation  # This is the furthest that the board has been since.
        # No cell can have passed an edge by this generation. It is None once one may have.
        self.clear_until = self.start if sizing.fills_window else None
        self.grids = {self.start: board.grid}  # Each key is the generation from which that grid applies.
        self.checkpoints = Checkpoints()  # There are none until the board first moves.
        self.populations: dict[int, int] = {}  # The keys are generations, about evenly spread.

    @property
    def earliest(self) -> int | None:
        """The earliest generation that the board can go back to, or None if there is no checkpoint. It is the
        start, unless the board was then too large to keep."""
        return self.checkpoints.first.generation if self.checkpoints else None

    @property
    def is_clear_of_edges(self) -> bool:
        """Whether no cell has met an edge yet, so that the board would have run the same on a larger grid."""
        return self.clear_until is not None

    def grid_at(self, generation: int) -> Grid:
        return self.grids[self._last_growth(generation)]

    def next_growth(self, generation: int) -> int | None:
        return min((at for at in self.grids if at > generation), default=None)

    def since_last_growth(self, generation: int) -> list[Checkpoint]:
        """Returns the checkpoints that lead to that generation with no change of grid, the latest first."""
        grown_at = self._last_growth(generation)
        return [kept for kept in self.checkpoints.leading_to(generation) if kept.generation >= grown_at]

    def note(self, generation: int, population: int) -> None:
        """Records a population for the graph. When there are too many, only the first of each gap is kept."""
        self.populations[generation] = population
        if len(self.populations) > 2 * _MOST_SAMPLES:
            gap = (self.end - self.start) // _MOST_SAMPLES + 1
            firsts = {at // gap: at for at in sorted(self.populations, reverse=True)}
            self.populations = {at: self.populations[at] for at in (*firsts.values(), generation)}

    def grow(self, generation: int, grid: Grid) -> None:
        """Records that the grid grew at that generation. If no cell has met an edge, the new grid applies
        from the start. Otherwise moving the edge changes the future, which is then dropped."""
        if self.is_clear_of_edges:
            self.grids = {self.start: grid}
            return
        self.grids = {at: old for at, old in self.grids.items() if at < generation} | {generation: grid}
        self.checkpoints.drop_from(generation)
        self.populations = {at: count for at, count in self.populations.items() if at <= generation}
        self.end = generation

    def _last_growth(self, generation: int) -> int:
        return max((at for at in self.grids if at <= generation), default=self.start)
