"""The changes that can be made to the board. Each is one entry in the history."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gpulife.core.cells import Cells
from gpulife.core.geometry import Edges, Grid, Rect
from gpulife.core.jobs import Job
from gpulife.core.rule import Rule
from gpulife.gpu.board import Mode

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor


def blit(editor: Editor, cells: Cells, mode: Mode) -> Job[None]:
    """Goes into the history entry that is open."""
    board = editor.board
    for tiles in cells.clipped(board.grid.rect).tiles():
        where = board.no_tiles()
        where[tiles.positions[:, 1], tiles.positions[:, 0]] = True
        yield from editor.history.keep(where)
        board.blit(tiles, mode)
        yield
    editor.changed()


def fill(editor: Editor, rect: Rect, density: float) -> Job[None]:
    board = editor.board
    yield from editor.history.keep(board.tiles_under(rect))
    yield from board.fill(rect, density, random.getrandbits(63))
    editor.changed()


def place(editor: Editor, label: str, parts: Sequence[Cells], mode: Mode, replacing: bool = False) -> None:
    def job() -> Job[None]:
        editor.history.begin(label)
        for part in parts if replacing else ():
            yield from fill(editor, part.bounds, 0)
        cells = Cells.empty().union(*parts)
        yield from blit(editor, cells, mode)
        if lost := cells.population - cells.clipped(editor.board.grid.rect).population:
            editor.notices.warn(f"The edge cut {lost:,} cell{'s' * (lost > 1)} off the {label}")

    if any(part.bounds.intersection(editor.board.grid.rect).area for part in parts):
        editor.work.add(job(), "Placing")


def clear(editor: Editor) -> None:
    """The trails only dim, unless there is nothing else to clear."""

    def job() -> Job[None]:
        board, trails = editor.board, editor.stage.trails
        yield from board.count()
        if not board.population:
            trails.clear()
        elif trails.exposed and editor.settings.trails:
            editor.notices.info("Cleared the cells. Clear again, or press T, to clear their trails too")
        if board.population or board.generation:
            yield from editor.history.keep_all("clear")
            yield from board.start_afresh()
            trails.dim(board, editor.settings)

    editor.work.add(job(), "Clearing")


def soup(editor: Editor) -> None:
    density = editor.settings.soup_density

    def job() -> Job[None]:
        yield from editor.history.keep_all("soup")
        yield from editor.board.start_afresh(density, random.getrandbits(63))
        editor.stage.trails.clear()

    editor.work.add(job(), "Making soup")


def set_rule(editor: Editor, text: str | Rule) -> None:
    rule = Rule.parse(text)

    def job() -> Job[None]:
        if rule != editor.board.rule:
            editor.history.begin("rule")
            editor.board.rule = rule
            editor.notices.info(f"Rule {rule}")
        yield

    editor.work.add(job())


def set_edges(editor: Editor, edges: Edges) -> None:
    editor.work.add(_regrid(editor, "edges", lambda grid: replace(grid, edges=edges)), "Changing the edges")


def resize(editor: Editor, size: tuple[int, int] | None) -> None:
    """With no size, the grid fills the window and grows with it."""

    def wanted(grid: Grid) -> Grid:
        return Grid(*(size or editor.stage.window_cells), grid.edges)

    editor.work.add(_regrid(editor, "resize", wanted, follows_window=size is None), "Resizing")


def _regrid(
    editor: Editor, label: str, wanted: Callable[[Grid], Grid], follows_window: bool | None = None
) -> Job[None]:
    stage = editor.stage
    grid = wanted(stage.board.grid)
    if grid == stage.board.grid and follows_window in (None, stage.follows_window):
        return
    new = yield from stage.regridded(grid)  # first, for it may be refused
    yield from editor.history.keep_all(label)
    yield from new.count()
    lost = stage.board.population - new.population
    stage.swap(new)
    if follows_window is not None:
        stage.follows_window = follows_window
        stage.fit_grid()
    if lost:
        editor.notices.warn(f"The new grid left out {lost:,} live cell{'s' * (lost > 1)}")
