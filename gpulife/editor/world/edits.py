"""These are the changes that a user can ask for.

A function that returns None takes its arguments now, and queues a task. One that returns a job is a part of
its caller's task.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from gpulife.core.cells import places, repeats
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Edges, Grid, Rect
from gpulife.core.cells.places import NO_PLACES
from gpulife.core.cells.shapes import laps_on, onto, pieces_on
from gpulife.core.cells.symmetry import Symmetry
from gpulife.core.cells.tiles import Tiles
from gpulife.core.rules.gallery import RuleEntry
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.system.plain_text import counted
from gpulife.editor.world.history import Change
from gpulife.editor.world.timeline import Drawing, Origin, Sizing
from gpulife.editor.world.world import Seek, World
from gpulife.gpu.engine import Board, Mode, limits

T = TypeVar("T")
StampMode = Literal["add", "replace", "toggle"]
MANY_CELLS = 200_000  # Work on more cells is done in a thread, because it could hold up a frame.
_ROOM_FOR_A_RUN = 0.6  # A grid that grows for a run leaves this share of the run's length around it.
_MOST_ROOM = 8192  # cells
_LARGEST_GROWN = 2**32  # No run makes a grid grow to more cells than this.


def computed(world: World, population: int, compute: Callable[[], T]) -> Job[T]:
    """Returns what `compute` returns. It is called in a thread if the population that it works on is
    large."""
    return (yield from world.tasks.wait_for(compute)) if population > MANY_CELLS else compute()


class Edit:
    """A change to a part of the board. However often it paints and fills, it is undone as one."""

    def __init__(self, world: World, change: Change, could_redo: list[Change], only_moves: bool) -> None:
        self._world, self._change = world, change
        self._could_redo = could_redo  # These can be redone again if the edit is cancelled.
        self._only_moves = only_moves
        self._timeline, self._grid = world.timeline, world.board.grid

    @classmethod
    def begin(
        cls, world: World, label: str, rects: Iterable[Rect] = (), only_moves: bool = False
    ) -> "Job[Edit]":
        """Starts an edit. Give the rectangles that it will change if they may hold too much to undo, so that
        the user is asked first. An edit that `only_moves` puts back every cell that it removes, so nothing
        need be autosaved before it."""
        board = world.board
        could_redo = world.history.undone
        pieces = (board.tiles_in(piece) for rect in rects for piece in pieces_on(rect, board.grid))
        where = places.distinct(np.concatenate([NO_PLACES, *pieces]))
        change = yield from world.begin_edit(label, where)
        return cls(world, change, could_redo, only_moves)

    @property
    def can_go_on(self) -> bool:
        """Whether the edit can still be added to, because nothing else has happened to the board since."""
        untouched = self._world.timeline is self._timeline and not self._timeline.checkpoints
        return untouched and self._world.board.grid == self._grid

    @property
    def can_be_amended(self) -> bool:
        return self.can_go_on and self._change in self._world.history.done[-1:]

    def take_back(self, label: str, laid: Rect) -> Job[None]:
        """Restores all that it has changed, so that it can be made again in another way, under that label.
        The light is taken from where it had `laid` cells."""
        yield from self._world.amend(self._change)
        self._change.label = label
        for piece in pieces_on(laid, self._grid):
            self._world.erase_light(self._change, np.array([piece.sides], np.int64))
        self._timeline = self._world.timeline

    def paint(self, cells: Cells, mode: Mode) -> Job[None]:
        """Adds, erases or toggles those cells. They wrap round a torus, and are cut off at a dead edge."""
        world, grid = self._world, self._world.board.grid
        landed = yield from computed(world, cells.population, lambda: onto(cells, grid))
        yield from self.put(landed.tiles(), mode, cells.population)
        if mode != "add" and 0 < landed.population <= MANY_CELLS:
            xs, ys, lengths = landed.runs()
            world.erase_light(self._change, np.stack([xs, ys, xs + lengths, ys + 1], axis=1))

    def put(self, batches: Iterator[Tiles], mode: Mode, population: int = 0) -> Job[None]:
        """Writes the batches to the board. Each may be made only when it is asked for, so `population` gives
        the size of the pattern that they are made from, which decides whether that needs a thread."""
        world, board = self._world, self._world.board
        if mode != "add":
            yield from world.before_removing()
        while tiles := (yield from computed(world, population, lambda: next(batches, None))):
            yield from world.keep_overwritten(self._change, tiles.places)
            world.note_drawn(NO_PLACES if mode == "erase" else tiles.places)
            yield from board.put([tiles], mode)

    def fill(self, rect: Rect, density: float, seed: int = 0) -> Job[None]:
        board = self._world.board
        if not self._only_moves:
            yield from self._world.before_removing()
        for piece in pieces_on(rect, board.grid):
            written = places.under(piece) if density else board.tiles_in(piece)
            yield from self._world.keep_overwritten(self._change, written)
            yield from board.fill(piece, density, seed)
            self._world.erase_light(self._change, np.array([piece.sides], np.int64))

    def fill_with(
        self, rect: Rect, filler: repeats.Filler, symmetry: Symmetry, mode: Mode, population: int = 0
    ) -> Job[None]:
        laps = laps_on(rect, self._world.board.grid)
        for within, _ in laps:
            yield from self._world.keep_overwritten(self._change, places.under(within))
        batches = (
            tiles
            for piece in repeats.fill_pieces(rect, filler, symmetry)
            for within, shift in laps
            for tiles in repeats.tiles_of(piece._replace(rect=piece.rect.moved(*shift)), within)
        )
        yield from self.put(batches, mode, population)

    def finish(self) -> None:
        self._world.edited()

    def cancel(self, seek: Seek) -> Job[None]:
        if self.can_go_on:
            yield from self._world.discard(self._change, self._could_redo, seek)


def covering(world: World, size: tuple[int, int]) -> Grid:
    """Returns the board's grid, grown to at least that size, or as near to it as a soup would fit in memory.
    The grid never shrinks."""
    grid = world.board.grid
    if size[0] <= grid.width and size[1] <= grid.height:
        return grid
    width, height = limits.largest_like(world.gpu, max(grid.width, size[0]), max(grid.height, size[1]))
    return grid.resized(max(grid.width, width), max(grid.height, height))


def grid_for_run(world: World, bounds: Rect) -> Grid:
    """Returns the grid on which to lay a run with those bounds. A grid that fills the window grows to hold
    the run, with room for what the run will become. Any other grid stays as it is."""
    grid = world.board.grid
    if grid.wraps or not world.timeline.sizing.fills_window or grid.rect.contains(bounds):
        return grid
    room = min(_MOST_ROOM, round(_ROOM_FOR_A_RUN * max(bounds.width, bounds.height)))
    wanted = bounds.grown(room).moved(-grid.centre[0], -grid.centre[1])
    width, height = 2 * max(-wanted.x, wanted.right), 2 * max(-wanted.y, wanted.bottom)
    return covering(world, (width, height)) if width * height <= _LARGEST_GROWN else grid


def place(
    world: World,
    label: str,
    making: Job[Sequence[Cells]],
    mode: StampMode = "add",
    when_grown: Callable[[Rect], object] | None = None,
) -> None:
    """Queues the placing of some patterns, which `making` returns when their turn comes. If `when_grown` is
    given, the grid may grow to hold them as it does for a run, and `when_grown` is then given their
    bounds."""
    board = world.board

    def placing() -> Job[None]:
        parts = yield from making
        population = sum(part.population for part in parts)
        cells = yield from computed(world, population, lambda: Cells.empty().union(*parts))
        grid = grid_for_run(world, cells.bounds)
        if when_grown and grid != board.grid:
            yield from world.grow(grid)
            when_grown(cells.bounds)
        grid = board.grid
        rects = [part.bounds for part in parts]
        if not any(pieces_on(rect, grid) for rect in rects):
            return
        edit = yield from Edit.begin(world, label, rects)
        if mode == "replace":
            for rect in rects:
                yield from edit.fill(rect, 0)
        landed = yield from computed(world, cells.population, lambda: onto(cells, grid))
        yield from edit.paint(landed, "toggle" if mode == "toggle" else "add")
        edit.finish()
        if not grid.wraps and (lost := cells.population - landed.population):
            world.notices.warn(f"The edge cut {counted(lost, 'cell')} off the {label}")

    world.submit(placing(), "Placing")


def fill(world: World, label: str, rect: Rect, density: float, symmetry: Symmetry = "none") -> Job[None]:
    """Fills the rectangle with soup. A density of 0 clears it."""
    if density:
        _check_fillable(world, rect)
    edit = yield from Edit.begin(world, label, [rect])
    seed = random.getrandbits(63)
    if symmetry == "none":
        yield from edit.fill(rect, density, seed)
    else:
        yield from edit.fill(rect, 0, seed)
        yield from edit.fill_with(world.board.soup_area(rect), repeats.soup(density, seed), symmetry, "add")
    edit.finish()


def invert(world: World, rect: Rect) -> Job[None]:
    _check_fillable(world, rect)
    edit = yield from Edit.begin(world, "inversion", [rect])
    yield from edit.fill_with(rect, repeats.soup(1, 0), "none", "toggle")
    edit.finish()


def repeat(
    world: World, rect: Rect, lattice: repeats.Lattice, symmetry: Symmetry, mode: StampMode
) -> Job[None]:
    if not lattice.pattern:
        raise GpulifeError("the stamp has no cells in the states of this rule")
    _check_fillable(world, rect)
    label = "lattice" if lattice.seed is None else "scatter"
    count = lattice.count(rect, symmetry)
    if not count:
        raise GpulifeError(f"the stamp does not fit in {rect.width:,} × {rect.height:,}")
    edit = yield from Edit.begin(world, label, [rect])
    if mode == "replace":
        yield from edit.fill(rect, 0)
    how: Mode = "toggle" if mode == "toggle" else "add"
    yield from edit.fill_with(rect, lattice.pieces, symmetry, how, lattice.pattern.population)
    edit.finish()
    world.notices.info(f"A {label} of {count:,}")


def _check_fillable(world: World, rect: Rect) -> None:
    for piece in pieces_on(rect, world.board.grid):
        limits.check_soup(world.gpu, (piece.width, piece.height))


def clear(world: World) -> None:
    """Removes every cell, and dims the trails. If there are no cells, it clears the trails."""

    def emptying() -> Job[None]:
        yield from world.board.reset()
        world.picture.dim(world.look)

    def clearing() -> Job[None]:
        yield from world.count()
        if not world.population:
            world.clear_trails()
        elif world.picture.exposed and world.look.trails:
            world.notices.info("Cleared the cells. Clear again, or press T, to clear their trails too")
        if world.population or world.board.generation:
            yield from world.replace_all("clear", emptying(), "generated", world.drawing.emptied())

    world.submit(clearing(), "Clearing")


def soup(world: World, density: float, symmetry: Symmetry) -> None:
    def filling() -> Job[None]:
        yield from _make_soup(world.board, density, symmetry)
        world.picture.clear()

    def making_soup() -> Job[None]:
        yield from world.replace_all("soup", filling(), "generated", world.drawing.emptied())

    world.submit(making_soup(), "Making soup")


def soup_for_rule(world: World, entry: RuleEntry) -> Job[None]:
    """Replaces the board with the kind of soup that shows that rule best."""

    def filling() -> Job[None]:
        board = world.board
        yield from board.reset(0 if entry.patch else entry.density, random.getrandbits(63))
        if entry.patch:
            x, y = (middle - entry.patch // 2 for middle in board.grid.centre)
            cells = Cells.from_array(entry.patch_of_soup(np.random.default_rng()))
            yield from board.paint(cells.moved(x, y))
        world.picture.clear()

    yield from world.replace_all("soup", filling(), "generated", world.drawing.emptied())


def soup_on_new_grid(
    world: World, size: tuple[int, int], sizing: Sizing, density: float, symmetry: Symmetry
) -> Job[None]:
    old = world.board
    new = Board(world.gpu, Grid(*size, "wrap" if old.grid.wraps else "dead"), old.rule, old.kernel)
    with ExitStack() as if_dropped:
        if_dropped.enter_context(closing(new))
        yield from _make_soup(new, density, symmetry)
        if_dropped.pop_all()
    yield from replace_board(world, "soup", new, "generated", world.drawing.emptied(), sizing)


def _make_soup(board: Board, density: float, symmetry: Symmetry) -> Job[None]:
    seed = random.getrandbits(63)
    if symmetry == "none":
        yield from board.reset(density, seed)
    else:
        limits.check_soup(board.gpu, (board.grid.width, board.grid.height))
        yield from board.reset(0, seed)
        area = board.soup_area(board.grid.rect)
        yield from board.put(repeats.fill(area, repeats.soup(density, seed), symmetry), "add")


def set_rule(world: World, text: str | Rule) -> None:
    rule = Rule.parse(text)

    def changing_rule() -> Job[None]:
        if rule != world.board.rule:
            yield from world.change_rule(rule)
            world.notices.info(f"Rule {rule}")

    world.submit(changing_rule(), "Changing the rule")


def set_edges(world: World, edges: Edges) -> None:
    def changing_edges() -> Job[None]:
        grid = world.board.grid
        if edges != grid.edges or grid.endless_axis is not None:
            yield from world.count()
            sizing = world.timeline.sizing
            sizing = replace(sizing, fills_window=False) if edges == "open" else sizing
            new_grid = Grid.of(grid.grown_to(world.board.bounds), edges)
            yield from _change_grid(world, "change of edges", new_grid, sizing)

    world.submit(changing_edges(), "Changing the edges")


def resize(world: World, size: tuple[int, int], sizing: Sizing, then: Callable[[], object]) -> None:
    """Queues a change to a grid of that size. Open edges become dead ones, so that the size means
    something."""

    def resizing() -> Job[None]:
        old = world.board.grid
        grid = Grid(*size, "wrap" if old.wraps else "dead").centred_on(old.centre)
        if grid != old or sizing.fills_window != world.timeline.sizing.fills_window:
            yield from _change_grid(world, "resize", grid, sizing)
        world.choose_cell_size(sizing.cell_size)
        then()

    world.submit(resizing(), "Resizing")


def replace_board(
    world: World, label: str, new: Board, origin: Origin, drawing: Drawing, sizing: Sizing
) -> Job[None]:
    """Puts the new board in place of the present one, and clears the trails if it begins another drawing. If
    the user is asked first and declines, the new board is closed."""
    with ExitStack() as if_declined:
        if_declined.enter_context(closing(new))

        def swapping() -> Job[None]:
            if_declined.pop_all()
            world.board.replace_with(new)
            if drawing is not world.drawing:
                world.picture.clear()
            yield

        yield from world.replace_all(label, swapping(), origin, drawing, sizing)


def _change_grid(world: World, label: str, grid: Grid, sizing: Sizing) -> Job[None]:
    limits.check_grid(grid)
    yield from world.count()
    before = world.population
    yield from world.change_grid(label, grid, sizing)
    if lost := before - world.board.population:
        world.notices.warn(f"The new grid left out {counted(lost, 'live cell')}")
