"""The Python API."""

from __future__ import annotations

import io
import numbers
import os
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from gpulife.api import contexts, window_process
from gpulife.api.arrays import as_array, cells_of
from gpulife.api.pattern import Pattern
from gpulife.core.cells.geometry import NOWHERE, PLANE, Edges, Grid, Point, Rect
from gpulife.core.objects.fates import Fate
from gpulife.core.objects.kinds import Kind
from gpulife.core.options import parsing, table
from gpulife.core.options.parsing import whole
from gpulife.core.options.render_options import RenderOptions
from gpulife.core.rules.rule import Rule, tables_of
from gpulife.core.storage import files, sources
from gpulife.core.storage.atomic import checked_path
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look
from gpulife.gpu.analysis import fate
from gpulife.gpu.analysis.census import take_census
from gpulife.gpu.engine import Board, GridOptions, KernelChoice, KernelName, open_board
from gpulife.gpu.export import offscreen, render_job

_MOST_CELLS_READ = 2**31
_LONGEST_PICTURE = 2048
_CELLS_A_BAND = 2**22


class Life:
    """A Life grid on the GPU. Arrays are indexed [y, x], and y grows downward.
    Coordinates count from the corner that the grid had at first, so on an open one they can be negative."""

    _grown: Rect  # the grid as users see it, which on open edges holds every cell

    def __init__(
        self,
        width: int,
        height: int,
        rule: str | Rule = "B3/S23",
        edges: Edges = "dead",
        *,
        ctx: moderngl.Context | None = None,
        kernel: KernelChoice = "auto",
    ) -> None:
        grid, parsed = Grid(whole("width", width), whole("height", height), edges), Rule.parse(rule)
        with contexts.using(ctx) as gpu:
            self._adopt(Board(gpu, grid, parsed, kernel), ctx)

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        size: tuple[int, int] | None = None,
        rule: str | Rule | None = None,
        edges: Edges | None = None,
        ctx: moderngl.Context | None = None,
        kernel: KernelChoice = "auto",
    ) -> Life:
        """A board with the file's grid, rule, position and generation, except for what is given here."""
        given = {"size": size, "rule": rule, "edges": edges, "kernel": kernel}
        options = GridOptions(**table.parsed(given, table.GRID))
        loaded = sources.load(path, options.overrides)
        _warn(loaded.warnings)
        life = cls.__new__(cls)
        with contexts.using(ctx) as gpu:
            life._adopt(complete(open_board(gpu, loaded, options)), ctx)
        return life

    def close(self) -> None:
        """Frees the GPU's memory. Closing twice is harmless."""
        with contexts.using(self._context):
            self._finalizer()

    def __enter__(self) -> Life:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Life {self.width}x{self.height} {self.rule} {self.edges}, generation {self.generation}>"

    @property
    def grid(self) -> tuple[int, int, int, int]:
        """(x, y, width, height). x and y are 0 until an open grid has grown."""
        grid = self._board.grid
        if grid.is_open and self._finalizer.alive:
            with self._using() as board:
                self._grow_to(board.bounds)
        x, y, width, height = self._from_corner(self._grown)
        return x, y, width, height

    @property
    def width(self) -> int:
        return self.grid[2]

    @property
    def height(self) -> int:
        return self.grid[3]

    @property
    def edges(self) -> Edges:
        return self._board.grid.edges

    @property
    def rule(self) -> Rule:
        return self._board.rule

    @property
    def kernel(self) -> KernelName:
        """The one in use: what "auto" has chosen."""
        with self._using() as board:
            complete(board.prepare())
            return board.kernel_in_use

    @property
    def generation(self) -> int:
        return self._board.generation

    @property
    def population(self) -> int:
        with self._using() as board:
            return board.population

    @property
    def bounds(self) -> tuple[int, int, int, int] | None:
        """(x, y, width, height) around the live cells."""
        with self._using() as board:
            rect = board.bounds and self._from_corner(board.bounds)
        return rect and (rect.x, rect.y, rect.width, rect.height)

    def step(self, n: int = 1) -> None:
        with self._using() as board:
            complete(board.advance(whole("the number of generations", n, least=0)))

    def populations(self, n: int) -> NDArray[np.int64]:
        """Steps n generations, and returns the n + 1 populations from this one on."""
        with self._using() as board:
            return complete(board.populations(whole("the number of generations", n, least=0)))

    def settle(self, max_generations: int) -> Fate | None:
        """Runs to the first generation of the final cycle, or for `max_generations` if that comes first.
        On an open grid, ships may still be escaping from that cycle."""
        limit = whole("max_generations", max_generations, least=0)
        with self._using() as board:
            return complete(fate.settle(board, limit)).fates.get(0)

    def census(self) -> list[Kind]:
        """The objects on the board, commonest first."""
        with self._using() as board:
            kinds, corner = complete(take_census(board)), board.grid.corner
        return [replace(kind, positions=kind.positions - np.array(corner, np.int32)) for kind in kinds]

    def clear(self) -> None:
        self.randomize(0)

    def randomize(self, density: float = 0.5, seed: int = 0) -> None:
        """Starts again at generation 0, on the grid as it was before it grew."""
        if not (isinstance(density, numbers.Real) and 0 <= float(density) <= 1):
            raise GpulifeError(f"density must be a number from 0 to 1, not {density!r}")
        seed = whole("seed", seed)
        with self._using() as board:
            if any(board.grid.corner):  # a seed's soup depends on where the grid lies
                complete(board.clear())
                board.grid = replace(board.grid, corner=(0, 0))
            complete(board.reset(float(density), seed))
            self._grown = board.grid.rect

    def stamp(
        self, pattern: str | os.PathLike[str] | Pattern | ArrayLike | Image.Image, x: int, y: int
    ) -> None:
        """Adds the live cells of a pattern, a picture or a 2-D array, with its top-left at (x, y)."""
        if isinstance(pattern, str | os.PathLike):
            pattern = Pattern.load(pattern)
        elif isinstance(pattern, Image.Image):
            pattern = Pattern.from_array(pattern, self.rule)
        if isinstance(pattern, Pattern):
            own_rule, lag = pattern._document.rule, self.generation - pattern._document.generation
            if own_rule not in (None, self.rule):
                _warn((f"this pattern is meant for {own_rule}, and the board runs {self.rule}",))
            elif own_rule and lag % len(tables_of(own_rule)):  # the rule steps odd generations differently
                pattern = pattern.advanced(1)
        cells = pattern._document.cells if isinstance(pattern, Pattern) else cells_of(as_array(pattern))
        cells = cells.moved(whole("x", x), whole("y", y))
        with self._using() as board:
            _check_place(board, cells.bounds)
            complete(board.paint(cells.moved(*board.grid.corner)))

    def write(
        self, cells: ArrayLike, x: int | None = None, y: int | None = None, *, states: bool = False
    ) -> None:
        """Replaces a rectangle with an array in which all but 0 is alive, or with `states` each cell's state.
        By default it lies at (0, 0), but one as large as the grid covers that, as `read()` gave it."""
        array = as_array(cells, self.rule if states else None)
        height, width = array.shape
        corner = self.grid[:2] if (width, height) == self.grid[2:] else (0, 0)
        given = Rect(*_position(x, y, corner), width, height)
        with self._using() as board:
            _check_place(board, given)
            x, y, _, _ = given = given.moved(*board.grid.corner)
            rect = given.intersection(board.grid.extent)
            self._grow_to(rect)
            complete(board.fill(rect, 0))
            rows = max(1, _CELLS_A_BAND // max(1, rect.width))
            for top in range(rect.y, rect.bottom, rows):
                band = Rect(rect.x, top, rect.width, rows).intersection(rect)
                complete(
                    board.paint(cells_of(array[band.moved(-x, -y).slices], states).moved(band.x, band.y))
                )

    def read(
        self,
        x: int | None = None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
        *,
        states: bool = False,
    ) -> NDArray[Any]:
        """A rectangle of cells, by default from edge to edge of the grid. Past the edges all is dead.
        It is True for every state but 0, or with `states` has Golly's numbers."""
        grid = Rect(*self.grid) if None in (x, y, width, height) else NOWHERE
        x, y = _position(x, y, (grid.x, grid.y))
        width = max(0, grid.right - x) if width is None else whole("width", width, least=0)
        height = max(0, grid.bottom - y) if height is None else whole("height", height, least=0)
        if max(1, width) * max(1, height) > _MOST_CELLS_READ:
            raise GpulifeError(f"{width}x{height} cells are too many for one array: read smaller rectangles")
        cells: NDArray[Any] = np.zeros((height, width), np.uint8 if states else np.bool_)
        with self._using() as board:
            rect = Rect(x, y, width, height).moved(*board.grid.corner)
            for tiles in board.read(rect.intersection(board.grid.extent)):
                (tiles.add_states_to if states else tiles.unpack_into)(cells, rect)
        return cells

    def save(self, path: str | os.PathLike[str]) -> None:
        """The suffix chooses the format."""
        with self._using() as board:
            files.save(path, board.snapshot())

    def image(self, cell_size: float | None = None, *, theme: str = "ember") -> Image.Image:
        """The grid as it lay before it grew. With no cell size, 2048 pixels a side at most."""
        look, frame = Look(theme, trails=0), self._board.grid.rect
        if cell_size is None and max(frame[2:]) > _LONGEST_PICTURE:
            cell_size = 1 / Camera(1, 1, _LONGEST_PICTURE / max(frame[2:])).block
        elif cell_size is not None:
            cell_size = parsing.cell_size(cell_size)
        camera = render_job.whole_grid(frame, RenderOptions(cell_size=cell_size))
        with self._using() as board:
            return complete(offscreen.still(board, look, camera))

    def render(
        self, path: str | os.PathLike[str] | None = None, generations: int = 0, **options: Any
    ) -> Image.Image | None:
        """As `gpulife render`, with its options' names. Steps the board. No path gives the image."""
        chosen = RenderOptions.of(
            table.parsed(options | {"generations": generations}, table.LOOK, table.RENDER)
        )
        output = None if path is None else Path(checked_path(path))
        _warn(render_job.check(chosen, output))
        with self._using() as board:
            image = complete(render_job.RenderJob(board, chosen, output).run())
        return None if output else image

    def show(self, **options: Any) -> None:
        """Opens the window, with its options' names. On return the board is as the user left it."""
        values = table.parsed(options, table.LOOK, table.WINDOW) | {"kernel": self._board.kernel}
        with tempfile.TemporaryDirectory(prefix="gpulife-") as folder:
            exchange = window_process.Exchange(Path(folder))
            self.save(exchange.given)
            try:
                result = window_process.run(exchange, values)
            finally:
                if exchange.left.exists():
                    with self._using() as board:
                        left, same = sources.load(exchange.left), GridOptions(kernel=board.kernel)
                        board.replace_with(complete(open_board(board.gpu, left, same)))
                        self._grown = board.grid.rect
        _warn(result.warnings)
        if result.error:
            raise GpulifeError(f"the window failed: {result.error}")

    def _repr_png_(self) -> bytes | None:
        if not self._finalizer.alive:
            return None
        file = io.BytesIO()
        self.image().save(file, "PNG")
        return file.getvalue()

    def _adopt(self, board: Board, context: moderngl.Context | None) -> None:
        self._board, self._context = board, context
        self._grown = board.grid.rect
        self._finalizer = weakref.finalize(self, contexts.dropped.append, board)

    def _grow_to(self, cells: Rect | None) -> None:
        self._grown = self._grown.around(self._board.grid.grown_to(cells))

    def _from_corner(self, rect: Rect) -> Rect:
        """In users' coordinates."""
        x, y = self._board.grid.corner
        return rect.moved(-x, -y)

    @contextmanager
    def _using(self) -> Iterator[Board]:
        if not self._finalizer.alive:
            raise GpulifeError("this Life has been closed")
        with contexts.using(self._context):
            yield self._board


def _position(x: int | None, y: int | None, default: Point) -> Point:
    return default[0] if x is None else whole("x", x), default[1] if y is None else whole("y", y)


def _check_place(board: Board, rect: Rect) -> None:
    """An open edge cuts nothing off, so what lies past the end of the plane is refused."""
    placed = rect.moved(*board.grid.corner)
    for axis in board.grid.open_axes if rect.area else ():
        if placed[axis] < PLANE[axis] or placed.sides[2 + axis] > PLANE.sides[2 + axis]:
            raise GpulifeError(f"cells at ({rect.x}, {rect.y}) lie too far out: the limit is {PLANE.right:,}")


def _warn(messages: tuple[str, ...]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
