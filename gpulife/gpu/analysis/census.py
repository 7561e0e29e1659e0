"""Counts the objects on a board. It is read a square at a time, each with a margin that holds any object
that straddles its border, and an object counts in the square that has its centre."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect
from gpulife.core.cells.places import ROW, Places
from gpulife.core.cells.shapes import pieces_on
from gpulife.core.cells.tiles import TILE, cells_at
from gpulife.core.objects import kinds, sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.kinds import Kind
from gpulife.core.objects.sparse import Indices, Keys
from gpulife.core.objects.survey import LONGEST_PERIOD, WIDEST, Survey
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import Board

_SIDE = 16 * TILE
_CROWDED = 500_000  # A square with more cells is taken in quarters, to keep the slices short.
_MARGIN = WIDEST + 8


def take_census(
    board: Board,
    within: Rect | None = None,
    progress: Callable[[float], None] = lambda _: None,
    catalogue: Catalogue | None = None,
    longest_period: int = LONGEST_PERIOD,
) -> Job[list[Kind]]:
    """Returns the kinds of object on the board, or in the rectangle `within`, commonest first.

    The board is only read, and must not change meanwhile. On a torus, the rectangle may lie across the seam.
    An object whose period is over `longest_period` counts as burning.
    """
    sparse.check_supports(board.rule)
    yield from board.count()
    grid, tally = board.grid, board.tally()
    squares: list[Rect] = []
    for square in _squares_near(tally.places, grid, within or grid.extent):
        window = _tiles_under(_window(square, grid), grid)
        found_at = tally.places.searchsorted(window[places.among(window, tally.places)])
        if cells := tally.populations[found_at].sum():
            squares += _squares(square, _SIDE // 2 if cells > _CROWDED else _SIDE)
        yield

    catalogue = catalogue or Catalogue(board.rule)
    found: list[Kind] = []
    for done, square in enumerate(squares):
        progress(done / len(squares))
        # Keys cannot hold every coordinate, so they count from the square's corner.
        x, y = square.x, square.y
        own = square.moved(-x, -y)
        keys = yield from _read(board, _window(square, grid), (x, y))
        survey = Survey(keys, catalogue, grid.extent.moved(-x, -y) if grid.edges == "dead" else None, own)
        with closing(_PathFinder(board, keys)) as finder:
            yield from survey.run(longest_period, finder.paths)
        for kind in kinds.merged((yield from _owned(survey, own))):
            corner, size = grid.extent[:2], grid.extent[2:]
            on_grid = (kind.positions + np.array([x, y]) - corner) % size + corner
            found.append(replace(kind, positions=on_grid.astype(np.int32)))
    progress(1)
    return kinds.merged(found)


class _PathFinder:
    """Follows the cells for the survey's long rounds, on a scratch board that keeps its reach."""

    def __init__(self, original: Board, keys: Keys) -> None:
        self._original, self._keys = original, keys
        self._board: Board | None = None

    def close(self) -> None:
        if self._board:
            self._board.close()

    def paths(self, generations: int) -> Job[Keys]:
        original = self._original
        if not self._board:
            grid = Grid(1, 1, "open")
            self._board = Board(original.gpu, grid, original.rule, original.kernel, keeps_reach=True)
            yield from self._board.paint(sparse.cells_of(self._keys))
        yield from self._board.advance(generations - self._board.generation)
        return sparse.placed_keys(Cells.from_tiles(self._board.read_reach()))


def _squares(area: Rect, side: int) -> Iterator[Rect]:
    blocks = area.in_blocks(side)
    for row in range(blocks.y, blocks.bottom):
        for column in range(blocks.x, blocks.right):
            yield Rect(column, row, 1, 1).scaled(side).intersection(area)


def _squares_near(tiles: Places, grid: Grid, area: Rect) -> Iterator[Rect]:
    """Yields, in reading order, the squares of the area whose margins may hold one of those tiles."""
    lines = []
    for line, first, side in zip(
        places.columns_and_rows(tiles), grid.extent[:2], grid.extent[2:], strict=True
    ):
        ends = line * TILE - _MARGIN, line * TILE + TILE + _MARGIN
        wrapped = [(end - first) % side + first for end in ends] if grid.wraps else []
        at_edges = [
            np.where((ends[0] < first) | (ends[1] >= first + side), edge, line * TILE)
            for edge in (first, first + side - 1)
        ]
        lines.append([cells // _SIDE for cells in (*ends, *wrapped, *(at_edges if grid.wraps else ()))])
    numbers = [places.distinct(rows * ROW + columns) for columns in lines[0] for rows in lines[1]]
    pieces = pieces_on(area, grid)
    for column, row in places.positions_of(places.distinct(np.concatenate(numbers))).tolist():
        square = Rect(column, row, 1, 1).scaled(_SIDE)
        yield from (part for piece in pieces if (part := square.intersection(piece)).area)


def _window(square: Rect, grid: Grid) -> Rect:
    """Returns the square with its margin. On a torus the margin runs on past the seam, where the board
    begins again."""
    if not grid.wraps:
        return square.grown(_MARGIN).intersection(grid.extent)
    # No object is larger than its torus, but what goes all round must be seen to be too wide.
    return square.grown(min(_MARGIN, max(grid.extent.width + 8, grid.extent.height + 8, WIDEST // 2)))


def _lines_under(window: Rect, grid: Grid) -> tuple[Indices, Indices]:
    """Returns the columns and the rows of the board that the window covers."""
    x, y, width, height = grid.extent
    columns = (np.arange(window.x, window.right) - x) % width + x
    rows = (np.arange(window.y, window.bottom) - y) % height + y
    return columns, rows


def _tiles_under(window: Rect, grid: Grid) -> Places:
    columns, rows = (np.unique(lines // TILE) for lines in _lines_under(window, grid))
    return np.add.outer(rows * ROW, columns).ravel()


def _read(board: Board, window: Rect, origin: Point) -> Job[Keys]:
    kept = yield from board.keep(_tiles_under(window, board.grid))
    cells = cells_at(kept, *_lines_under(window, board.grid))
    yield
    live = np.flatnonzero(cells)
    corner = sparse.key_of(window.x - origin[0], window.y - origin[1])
    return live + live // window.width * (sparse.ROW - window.width) + corner


def _owned(survey: Survey, square: Rect) -> Job[list[Kind]]:
    """Returns the objects and regions that count in this square, and not in a neighbouring one."""
    owned = []
    for form, anchors in survey.objects():
        x, y, width, height = form.bounds
        owned.append(
            form.found_at(anchors[sparse.inside(anchors, square.moved(-x - width // 2, -y - height // 2))])
        )
    yield
    for kind, region in (yield from survey.leftovers(square)):
        # A region is found by one of its cells. One that may outgrow the margin counts in each square.
        bounds = sparse.bounds_of(region)
        if max(bounds.width, bounds.height) > WIDEST:
            region = region[sparse.inside(region, square)]
        middle = region[len(region) // 2 :][:1]
        owned.append(kind.found_at(middle[sparse.inside(middle, square)]))
        yield
    return owned
