"""Finds what a run or stamp would do at some spot of a board, alone or with the cells that it meets.

It is first run on an endless plane. That is the answer unless it reaches an edge of the grid, in which case
it is run again on a copy of the grid.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.cells.places import NO_PLACES, ROW, Places
from gpulife.core.cells.shapes import onto, pieces_on
from gpulife.core.cells.tiles import TILE
from gpulife.core.objects import sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.fates import Fate, listed
from gpulife.core.objects.guns import gun_period
from gpulife.core.objects.kinds import Kind
from gpulife.core.objects.sparse import Keys
from gpulife.core.rules.rule import tables_of
from gpulife.core.system.jobs import Job
from gpulife.gpu.analysis.trials import Trial, Trials
from gpulife.gpu.engine import Board

GENERATIONS = 10_000  # A pattern gets as many again for each _LARGE cells of its length.
LARGEST = 8192  # cells a side
MOST_CELLS = 100_000
_SMALL_GRID = 4096  # On a grid of up to so many cells a side, ships are followed until they crash.
_LONGEST_COPY = 2**20  # The pattern is run again only on a grid of up to so many cells a side.
_LONGEST_TRACK = 2**16  # cells
_OPEN_ROOM = 512  # On open edges, ships' tracks are shown for so many cells around the pattern.
# The board is read within the widest of these margins around the pattern that is not crowded.
_MARGINS = 4096, 512, 128, 32
_CROWD = 3000  # cells
_CROWDED_TILES = 256
_NEIGHBOURS_GENERATIONS = 1024  # The cells around the pattern are followed for so long.
_ROUNDS = 3  # The pattern is run again with more of the cells that it meets up to so many times.
_MOST_REACHED = 800_000  # cells
_LARGE = 1000  # With so many cells, a forecast takes long enough to report its progress.
_GAVE_UP = "alone: too much around it to foresee"
_AT_THE_EDGE = "touches the edge"


class Aim(NamedTuple):
    """Holds the cells that are about to be placed, and how they will be placed."""

    parts: tuple[Cells, ...]
    mode: str = "add"  # It may also be "replace" or "toggle", like the mode of a stamp.
    grid: Grid | None = None  # The board will have grown to this grid once the cells are placed.


@dataclass(frozen=True)
class Forecast:
    verdict: str  # It is empty while only the reach is known.
    warning: str = ""
    reach: Cells = field(default_factory=Cells.empty)


def foresee(
    board: Board, aim: Aim, show: Callable[[Forecast], object] = lambda _: None
) -> Job[Forecast | None]:
    """Returns the forecast for the aim, or None if the aim has no cells on the grid.

    The board is read at once, and may then run on. `show` is given whatever is known before the end.
    """
    if sum(part.population for part in aim.parts) > MOST_CELLS:
        return Forecast("too large to foresee")
    grid = aim.grid or board.grid
    cells = onto(Cells.empty().union(*aim.parts), grid)
    if not cells:
        return None
    # A pattern that lies across the seam of a torus has bounds as large as the grid.
    largest = max(LARGEST, min(_LONGEST_COPY, max(grid.rect[2:]))) if grid.wraps else LARGEST
    if max(cells.width, cells.height) > largest:
        return Forecast("too large to foresee")
    others, unseen = _neighbours(board, cells.bounds)
    if grid.edges == "open":  # Ships are followed as far as there is anything to hit.
        occupied = places.bounds_of(board.tiles_in(cells.bounds.grown(_LONGEST_TRACK // 2)))
        grid = Grid.of(cells.bounds.grown(_OPEN_ROOM + max(cells.bounds[2:])).around(occupied), "open")
    # Keys cannot hold every coordinate, so the work is done in ones that count from the pattern's corner.
    x, y, _, _ = cells.bounds
    grid, cells, others = grid.moved(-x, -y), cells.moved(-x, -y), others and others.moved(-x, -y)
    aim = aim._replace(parts=tuple(part.moved(-x, -y) for part in aim.parts))
    has_run = board.generation > 0
    parity = board.generation % len(tables_of(board.rule))

    def report(generation: int) -> None:
        if cells.population >= _LARGE and not generation % 200:
            show(Forecast(f"looking ahead, to generation {generation:,} …"))

    forecaster = _Forecaster(Trials(board.gpu, Catalogue(board.rule), board.kernel, report, parity), grid)
    forecast = yield from forecaster.alone(cells)
    met: Forecast | None = forecast
    if others:
        show(Forecast("", "", forecast.reach.moved(x, y)))
        met = yield from forecaster.meeting(aim, cells, others, forecast)
    reach = (met or forecast).reach.moved(x, y)
    verdict = (met or forecast).verdict
    if has_run:  # The count is from now, so it must not read as one of the board's generations.
        verdict = re.sub(r"\b(settles|dies out|burns out) at ", r"\1 after ", verdict)
    is_complete = met and others is not None and not _crosses(reach, unseen)
    return Forecast(verdict, met.warning if met and is_complete else _GAVE_UP, reach)


def _neighbours(board: Board, around: Rect) -> tuple[Cells | None, Places]:
    """Returns the board's cells within the widest margin that is not crowded, and the board's tiles
    outside that margin. The cells are None if every margin is crowded. On a torus the margin goes on
    across the seam."""
    for margin in _MARGINS:
        area = around.grown(margin).aligned(TILE) if margin >= TILE else around.grown(margin)
        pieces = pieces_on(area, board.grid) if max(board.grid.rect[2:]) <= _LONGEST_COPY else [area]
        seen = np.concatenate([NO_PLACES, *map(board.tiles_in, pieces)])
        if len(seen) <= _CROWDED_TILES:
            cells = Cells.empty().union(*map(board.read_cells, pieces))
            if cells.population <= _CROWD:
                return cells, np.setdiff1d(board.tiles_in(), seen)
    return None, NO_PLACES


def _crosses(reach: Cells, tiles: Places) -> bool:
    xs, ys, lengths = reach.runs()
    return any(places.among(ys // TILE * ROW + ends // TILE, tiles).any() for ends in (xs, xs + lengths - 1))


class _Forecaster:
    def __init__(self, trials: Trials, grid: Grid) -> None:
        self._trials, self._grid, self._rule = trials, grid, trials.catalogue.rule
        self._side = max(grid.width, grid.height)

    def meeting(self, aim: Aim, cells: Cells, others: Cells, alone: Forecast) -> Job[Forecast | None]:
        """Returns the forecast for the pattern together with the board's cells whose reach touches its
        own, or None if it keeps meeting more of them."""
        theirs = sparse.placed_keys((yield from self._reach_of(others)))
        own, waiting = sparse.placed_keys(cells), sparse.placed_keys(others)
        forecast = alone
        if aim.mode == "replace":
            for part in aim.parts:
                for piece in pieces_on(part.bounds, self._grid):
                    waiting = waiting[~sparse.inside(waiting, piece)]
        for _ in range(_ROUNDS + 1):
            if forecast.reach.population + len(theirs) > _MOST_REACHED:
                break
            reached = sparse.placed_keys(self._past_the_seams(forecast.reach))
            both = sparse.union([reached, theirs])
            groups = yield from sparse.groups(both, 2)  # Cells further apart share no neighbour.
            touched = np.isin(groups[both.searchsorted(waiting)], groups[both.searchsorted(reached)])
            if not touched.any():
                prefix = "" if forecast is alone else "with what it meets, "
                return replace(forecast, verdict=prefix + forecast.verdict)
            own = (np.setxor1d if aim.mode == "toggle" else np.union1d)(own, waiting[touched])
            waiting = waiting[~touched]
            forecast = yield from self.alone(_with_states(own, cells, others))
        return None

    def alone(self, cells: Cells) -> Job[Forecast]:
        """Returns the forecast for the cells on an otherwise empty grid."""
        grid = self._grid
        length = min(LARGEST, max(cells.width, cells.height))
        limit = GENERATIONS * (1 + length // _LARGE)
        if not cells:
            return Forecast("dies out at 0")
        if not self._is_clear(cells):
            return (yield from self._on_the_grid(cells, limit))
        trial = yield from self._trials.endless(cells, limit)
        fate = trial.fate
        reach = self._with_tracks(trial)
        is_clear = self._is_clear(trial.reach)
        if not fate:
            return (yield from self._undecided(cells, limit, trial.generations < limit, reach))
        is_one_ship = bool(fate.ships) and _only_object(fate) is not None
        only_laps = is_one_ship and grid.wraps and min(grid.width, grid.height) > length + 8
        if grid.edges == "open" or (is_clear and not fate.ships) or only_laps:
            return Forecast(_words(fate), "", reach)
        if self._side <= _SMALL_GRID or not is_clear:
            prefix = f"{_words(fate)}, then " if is_one_ship else ""
            bounded = yield from self._on_the_grid(cells, limit, prefix)
            if not (is_clear and bounded.verdict.endswith(_unsettled(limit))):
                return bounded
            reach = bounded.reach
        # The ships are still flying when the search ends, so the board will not have settled.
        way = "round the torus" if grid.wraps else "to the edge"
        if is_one_ship:
            return Forecast(f"{_words(fate)}, {way}", "", reach)
        leaves = f", leaves {listed(fate.ash)}" if fate.ash else ""
        return Forecast(
            f"burns out at {fate.settled_at:,}{leaves}; sends {listed(fate.ships)} {way}", "", reach
        )

    def _undecided(self, cells: Cells, limit: int, is_growing: bool, reach: Cells) -> Job[Forecast]:
        """Returns the forecast for cells that do not settle on an endless plane."""
        is_known = sparse.supports(self._rule)
        if is_known and (period := (yield from gun_period(sparse.keys_of(cells), self._rule))):
            return Forecast(f"gun, period {period}", "", reach)
        if self._grid.edges != "open" and (self._side <= _SMALL_GRID or not is_growing):
            return (yield from self._on_the_grid(cells, limit))
        growth = "keeps growing" if is_known else "spreads far"
        return Forecast(growth if is_growing else _unsettled(limit), "", reach)

    def _on_the_grid(self, cells: Cells, limit: int, prefix: str = "") -> Job[Forecast]:
        if max(self._grid.rect[2:]) > _LONGEST_COPY:
            return Forecast("the grid is too large to foresee it here", _AT_THE_EDGE)
        fate, reach, _, _ = yield from self._trials.on_grid(cells, self._grid, limit)
        verdict = _words(fate) if fate else _unsettled(limit)
        return Forecast(prefix + verdict, "" if self._is_clear(reach) else _AT_THE_EDGE, reach)

    def _reach_of(self, others: Cells) -> Job[Cells]:
        if self._grid.edges != "open" and self._side <= _SMALL_GRID:
            return (yield from self._trials.on_grid(others, self._grid, _NEIGHBOURS_GENERATIONS)).reach
        return self._with_tracks((yield from self._trials.endless(others, _NEIGHBOURS_GENERATIONS)))

    def _with_tracks(self, trial: Trial) -> Cells:
        """Returns the trial's reach, together with the tracks that its ships will follow across the grid."""
        tracks = trial.ending.tracks(4 * min(_LONGEST_TRACK, self._side)) if trial.ending else sparse.NOTHING
        reach = trial.reach.union(sparse.cells_of(tracks).clipped(self._grid.rect))
        return reach if self._grid.edges == "open" else reach.clipped(self._grid.extent)

    def _past_the_seams(self, cells: Cells) -> Cells:
        """Returns the cells, and on a torus also their copies just outside the grid. Those copies lie
        beside the cells at the opposite edge."""
        torus = self._grid.extent
        laps = (-1, 0, 1) if self._grid.wraps else ()
        copies = (cells.moved(x * torus.width, y * torus.height) for x in laps for y in laps if x or y)
        return cells.union(*(copy.clipped(torus.grown(2)) for copy in copies))

    def _is_clear(self, cells: Cells) -> bool:
        """Returns whether no cell lies on or past an edge."""
        return self._grid.extent.grown(-1).contains(cells.bounds)


def _with_states(keys: Keys, aimed: Cells, under: Cells) -> Cells:
    """Returns the cells with those keys. Each has its state in `aimed`, or else its state in `under`."""
    covered = sparse.placed_keys(aimed)
    dying = []
    for over, below in zip_longest(aimed.dying, under.dying, fillvalue=Cells.empty()):
        shown = np.append(sparse.placed_keys(over), np.setdiff1d(sparse.placed_keys(below), covered))
        dying.append(sparse.cells_of(np.intersect1d(shown, keys)))
    return sparse.cells_of(keys).with_dying(dying)


def _only_object(fate: Fate) -> Kind | None:
    """Returns the kind of the pattern if it is a single object from the start, and otherwise None."""
    kinds = fate.ash + fate.ships
    is_one = not fate.settled_at and len(kinds) == 1 and kinds[0].count == 1 and kinds[0].is_object
    return kinds[0] if is_one else None


def _words(fate: Fate) -> str:
    kind = _only_object(fate)
    return kind.caption.removeprefix(f"{kind.name}, ") if kind else str(fate)


def _unsettled(limit: int) -> str:
    return f"not settled after {limit:,}"
