"""`Life`, the public class for a board on the GPU."""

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
_LONGEST_PICTURE = 2048  # pixels
_CELLS_A_BAND = 2**22  # `write` uploads a large array in bands of rows, each of about this many cells.


class Life:
    """A board of cells on the GPU, with its grid, rule and generation.

    Arrays are indexed [y, x], and y grows downward. Coordinates count from the corner that the grid had at
    first, so on an open grid they can be negative. Under a Generations rule, state 1 is alive and the states
    from 2 up are dying, as in Golly.

    Use a board in a `with` block, or call `close`, to free its GPU memory. After that, whatever needs its
    cells raises a GpulifeError. Several boards can be open at once, and any thread may use them.
    """

    _grown: Rect  # This is the grid as users see it. With open edges it grows to hold every cell.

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
        """Makes an empty board at generation 0. To start from a pattern, use `Life.open`.

        Args:
            width: The number of cells across, from 1 to 2**30. Only the parts that hold cells take memory.
            height: The number of cells down, likewise.
            rule: A `Rule`, or a spelling or name such as "B36/S23" or "HighLife".
            edges: "dead" if all past the edges is dead, "wrap" for a torus, or "open" for edges that stop no
                cell.
            ctx: A moderngl context of OpenGL 3.3 or later for the board to live in. By default gpulife uses a
                context of its own, which needs no display.
            kernel: The shader that steps the board: "auto", "fragment", or "compute", which needs OpenGL 4.3.
                All give the same cells.

        Raises:
            GpulifeError: If an argument is not valid, or OpenGL or the chosen kernel is not available.
        """
        grid = Grid(whole("width", width), whole("height", height), edges)
        parsed_rule = Rule.parse(rule)
        with contexts.using(ctx) as gpu:
            self._adopt(Board(gpu, grid, parsed_rule, kernel), ctx)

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
        """Opens a pattern as a new board, with the file's grid, edges, rule, position and generation.

        If the file names no grid, the board gets an open one of at least 1024x1024. A note on how the file
        was read is issued as a Python warning.

        Args:
            path: The path of a file, the name of a bundled pattern such as "glider", or an apgcode.
            size: The grid's (width, height), in place of the file's. A grid that is given only a size does
                not grow.
            rule: A `Rule`, or its spelling or name, in place of the file's rule.
            edges: "dead", "wrap" or "open", in place of the file's edges.
            ctx: A moderngl context for the board to live in. By default gpulife uses its own.
            kernel: "auto", "fragment" or "compute", as for `Life`.

        Returns:
            The new board.

        Raises:
            GpulifeError: If the pattern cannot be found or read, it does not fit, or an argument is not
                valid.
        """
        given = {"size": size, "rule": rule, "edges": edges, "kernel": kernel}
        options = GridOptions(**table.parsed(given, table.GRID))
        loaded = sources.load(path, options.overrides)
        _warn(loaded.warnings)
        life = cls.__new__(cls)
        with contexts.using(ctx) as gpu:
            life._adopt(complete(open_board(gpu, loaded, options)), ctx)
        return life

    def close(self) -> None:
        """Frees the board's GPU memory, as leaving a `with` block does. Closing twice is harmless."""
        with contexts.using(self._context):
            self._finalizer()

    def __enter__(self) -> Life:
        """Returns the board itself, which is closed when the `with` block ends."""
        return self

    def __exit__(self, *_: object) -> None:
        """Closes the board."""
        self.close()

    def __repr__(self) -> str:
        return f"<Life {self.width}x{self.height} {self.rule} {self.edges}, generation {self.generation}>"

    @property
    def grid(self) -> tuple[int, int, int, int]:
        """The grid's rectangle, as (x, y, width, height).

        x and y are 0 unless cells have left an open grid. Such a grid is widened, by multiples of 128 on both
        sides, to hold every cell.
        """
        grid = self._board.grid
        if grid.is_open and self._finalizer.alive:
            with self._using() as board:
                self._grow_to(board.bounds)
        x, y, width, height = self._from_corner(self._grown)
        return x, y, width, height

    @property
    def width(self) -> int:
        """The number of cells across the grid. On an open grid it grows with `grid`."""
        return self.grid[2]

    @property
    def height(self) -> int:
        """The number of cells down the grid. On an open grid it grows with `grid`."""
        return self.grid[3]

    @property
    def edges(self) -> Edges:
        """What happens at the grid's edges: "dead", "wrap" or "open"."""
        return self._board.grid.edges

    @property
    def rule(self) -> Rule:
        """The `Rule` by which the board steps."""
        return self._board.rule

    @property
    def kernel(self) -> KernelName:
        """The kernel in use, "fragment" or "compute". If "auto" was asked for, this is what it chose."""
        with self._using() as board:
            complete(board.prepare())
            return board.kernel_in_use

    @property
    def generation(self) -> int:
        """The number of the generation that the board is at."""
        return self._board.generation

    @property
    def population(self) -> int:
        """The exact number of cells that are not dead. Under a Generations rule, dying cells count too."""
        with self._using() as board:
            return board.population

    @property
    def bounds(self) -> tuple[int, int, int, int] | None:
        """The smallest (x, y, width, height) around all cells that are not dead, or None if all are."""
        with self._using() as board:
            rect = board.bounds and self._from_corner(board.bounds)
        return rect and (rect.x, rect.y, rect.width, rect.height)

    def step(self, n: int = 1) -> None:
        """Steps the board by exactly `n` generations.

        Args:
            n: The number of generations, from 0 up.

        Raises:
            GpulifeError: If `n` is not a whole number from 0 up, or the cells outgrow the GPU's memory. In
                that case the board stays at the last generation that is exact, and can still be saved.
        """
        with self._using() as board:
            complete(board.advance(whole("the number of generations", n, least=0)))

    def populations(self, n: int) -> NDArray[np.int64]:
        """Steps the board by `n` generations, and records its population at each.

        Args:
            n: The number of generations, from 0 up.

        Returns:
            An int64 array of n + 1 populations. The first is that before the first step.

        Raises:
            GpulifeError: If `n` is not a whole number from 0 up, or the cells outgrow the GPU's memory.
        """
        with self._using() as board:
            return complete(board.populations(whole("the number of generations", n, least=0)))

    def settle(self, max_generations: int) -> Fate | None:
        """Steps the board until it settles, and leaves it at the first generation of its final cycle.

        On an open grid, that is the first generation with only still lifes, oscillators and escaping ships.

        Args:
            max_generations: The most generations to step, counted from the present one.

        Returns:
            The board's fate, or None if it has not settled in time, which leaves it `max_generations` further
            on. The fate has `settled_at`, `period`, `population` and `escaping`. The last lists each kind of
            ship that leaves an open grid, with its `apgcode`, `name` and `number`.

        Raises:
            GpulifeError: If `max_generations` is not a whole number from 0 up, or the cells outgrow the GPU's
                memory.
        """
        limit = whole("max_generations", max_generations, least=0)
        with self._using() as board:
            return complete(fate.settle(board, limit)).fates.get(0)

    def census(self) -> list[Kind]:
        """Counts the objects on the board, such as blocks, blinkers and gliders.

        Returns:
            One entry for each kind of object, commonest first. Each has `apgcode`, `name` (or None), `count`
            and `positions`, which is an array of the (x, y) of each object's top-left corner.

        Raises:
            GpulifeError: If objects cannot be named under the rule, as under a Generations rule.
        """
        with self._using() as board:
            kinds = complete(take_census(board))
            corner = board.grid.corner
        return [replace(kind, positions=kind.positions - np.array(corner, np.int32)) for kind in kinds]

    def clear(self) -> None:
        """Empties the board and goes back to generation 0. An open grid goes back to its first size."""
        self.randomize(0)

    def randomize(self, density: float = 0.5, seed: int = 0) -> None:
        """Replaces the board with random cells at generation 0. An open grid goes back to its first size.

        Args:
            density: The chance that each cell is alive, from 0 to 1.
            seed: Any whole number. The same seed gives the same cells on every GPU.

        Raises:
            GpulifeError: If an argument is not valid, or the soup does not fit in the GPU's memory. The
                message then gives the largest size that does.
        """
        if not (isinstance(density, numbers.Real) and 0 <= float(density) <= 1):
            raise GpulifeError(f"density must be a number from 0 to 1, not {density!r}")
        seed = whole("seed", seed)
        with self._using() as board:
            if any(board.grid.corner):  # A seed's soup depends on where the grid lies, so move it home.
                complete(board.clear())
                board.grid = replace(board.grid, corner=(0, 0))
            complete(board.reset(float(density), seed))
            self._grown = board.grid.rect

    def stamp(
        self, pattern: str | os.PathLike[str] | Pattern | ArrayLike | Image.Image, x: int, y: int
    ) -> None:
        """Adds a pattern's live cells to the board, and keeps the cells that are already there.

        Cells past a dead or wrapped edge are left out, and so are cells in a state that the board's rule
        lacks. A pattern that is meant for another rule is added with a Python warning.

        Args:
            pattern: A bundled name, a path, an apgcode, a `Pattern`, a 2-D array in which all but 0 is alive,
                or a Pillow image, which is read as its file would be.
            x: The column of the pattern's left side.
            y: The row of the pattern's top.

        Raises:
            GpulifeError: If the pattern cannot be read, would lie too far out, or does not fit in memory. A
                list of (x, y) points is refused too: give that to `Pattern.from_points`.
        """
        if isinstance(pattern, str | os.PathLike):
            pattern = Pattern.load(pattern)
        elif isinstance(pattern, Image.Image):
            pattern = Pattern.from_array(pattern, self.rule)
        if isinstance(pattern, Pattern):
            own_rule = pattern._document.rule
            generations_behind = self.generation - pattern._document.generation
            if own_rule not in (None, self.rule):
                _warn((f"this pattern is meant for {own_rule}, and the board runs {self.rule}",))
            elif own_rule and generations_behind % len(tables_of(own_rule)):
                # This rule steps odd and even generations differently, so the pattern must match the board.
                pattern = pattern.advanced(1)
        cells = pattern._document.cells if isinstance(pattern, Pattern) else cells_of(as_array(pattern))
        cells = cells.moved(whole("x", x), whole("y", y))
        with self._using() as board:
            _check_place(board, cells.bounds)
            complete(board.paint(cells.moved(*board.grid.corner)))

    def write(
        self, cells: ArrayLike, x: int | None = None, y: int | None = None, *, states: bool = False
    ) -> None:
        """Replaces a rectangle of the board with the cells of an array, dead ones included.

        By default the array lies at (0, 0). One of the grid's size covers the grid instead, so that what
        `read()` returned goes back to where it was. Cells past a dead or wrapped edge are left out.

        Args:
            cells: A 2-D array, indexed [y, x], in which all but 0 is alive.
            x: The column of the array's left side.
            y: The row of the array's top.
            states: If true, each element is its cell's state under a Generations rule.

        Raises:
            GpulifeError: If `cells` is not a 2-D array of numbers, holds a state that the rule lacks, would
                lie too far out, or does not fit in memory. A list of (x, y) points is refused too: give that
                to `Pattern.from_points`.
        """
        array = as_array(cells, self.rule if states else None)
        height, width = array.shape
        corner = self.grid[:2] if (width, height) == self.grid[2:] else (0, 0)
        given = Rect(*_position(x, y, corner), width, height)
        with self._using() as board:
            _check_place(board, given)
            placed = given.moved(*board.grid.corner)
            rect = placed.intersection(board.grid.extent)
            self._grow_to(rect)
            complete(board.fill(rect, 0))
            rows = max(1, _CELLS_A_BAND // max(1, rect.width))
            for top in range(rect.y, rect.bottom, rows):
                band = Rect(rect.x, top, rect.width, rows).intersection(rect)
                values = array[band.moved(-placed.x, -placed.y).slices]
                complete(board.paint(cells_of(values, states).moved(band.x, band.y)))

    def read(
        self,
        x: int | None = None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
        *,
        states: bool = False,
    ) -> NDArray[Any]:
        """Copies a rectangle of the board into an array. By default that is all of `grid`.

        Args:
            x: The rectangle's first column. By default it is the grid's.
            y: The rectangle's first row. By default it is the grid's.
            width: The number of columns. By default they reach the grid's right edge.
            height: The number of rows. By default they reach the grid's bottom edge.
            states: If true, the array holds each cell's state.

        Returns:
            An array indexed [y, x]. It is a bool array that is True for every state but 0, or with `states` a
            uint8 array of the states. Past the edges all is dead.

        Raises:
            GpulifeError: If an argument is not a whole number, a size is negative, or the rectangle has more
                than 2**31 cells.
        """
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
                if states:
                    tiles.add_states_to(cells, rect)
                else:
                    tiles.unpack_into(cells, rect)
        return cells

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the board to a file. If that fails, any old file of that name stays whole.

        Args:
            path: The file to write. Its suffix chooses the format: .rle, .mc, .cells or .lif, each of which
                may be followed by .gz, or .npz.

        Raises:
            GpulifeError: If the suffix names no format, the file cannot be written, or the format cannot hold
                the board's size or states. The .npz format holds any board.
        """
        with self._using() as board:
            files.save(path, board.snapshot())

    def image(self, cell_size: float | None = None, *, theme: str = "ember") -> Image.Image:
        """Draws the grid, without trails. A notebook shows a board as this picture.

        An open grid is drawn at its first size. To see all that lives, use `render(fit=True)`.

        Args:
            cell_size: The pixels for each cell: a whole number from 1 to 128, or 1/2, 1/4 and so on to 1/64.
                By default it is chosen so that the picture is at most 2048 pixels a side.
            theme: The colours: "ember", "aurora", "glacier", "orchid", "ink" or "colourblind".

        Returns:
            A Pillow image.

        Raises:
            GpulifeError: If the cell size or theme is not valid, or the picture would be too large.
        """
        look = Look(theme, trails=0)
        rect = self._board.grid.rect
        longest_side = max(rect.width, rect.height)
        if cell_size is not None:
            cell_size = parsing.cell_size(cell_size)
        elif longest_side > _LONGEST_PICTURE:
            cell_size = 1 / Camera(1, 1, _LONGEST_PICTURE / longest_side).block
        camera = render_job.whole_grid(rect, RenderOptions(cell_size=cell_size))
        with self._using() as board:
            return complete(offscreen.still(board, look, camera))

    def render(
        self, path: str | os.PathLike[str] | None = None, generations: int = 0, **options: Any
    ) -> Image.Image | None:
        """Makes a picture or a film with trails, to the same pixels as `gpulife render`.

        It steps the board to the last generation shown. Trails begin at this call.

        Args:
            path: The file to write: a .png, .gif or .mp4, or a name such as "frames/%04d.png" for numbered
                frames. With None, the picture is returned instead.
            generations: The number of generations to step and show.
            **options: The options of `gpulife render`, as text or as values, such as `fit=True` or
                `resolution=(1920, 1080)`. For the look there are theme, colours, trails, trail_mode, glow,
                grid_lines and reduced_flicker. For the view there are cell_size, resolution, centre, fit and
                follow. For a film there are start, loop, every, fps, seconds, speed, zoom and flight. A
                flight is a file, or a list such as
                [{"at": 0, "centre": (9, 9), "cell_size": 32, "generation": 0}].

        Returns:
            A Pillow image if there is no path, and otherwise None.

        Raises:
            GpulifeError: If an option is unknown or not valid, the picture would be too large, or the file
                cannot be written.
        """
        values = table.parsed(options | {"generations": generations}, table.LOOK, table.RENDER)
        chosen = RenderOptions.of(values)
        output = None if path is None else Path(checked_path(path))
        _warn(render_job.check(chosen, output))
        with self._using() as board:
            image = complete(render_job.RenderJob(board, chosen, output).run())
        return None if output else image

    def show(self, **options: Any) -> None:
        """Opens the board in the window, and returns when that closes.

        The board is then as the user left it, with its generation, rule and grid. The window runs in a
        process of its own, and needs a display. An interrupt closes it and keeps the board, but on Windows it
        waits for the user to close it.

        Args:
            **options: The window's options, as text or as values, such as `play=True`. For the look there are
                theme, colours, trails, trail_mode, glow, grid_lines and reduced_flicker. The others are
                window, cell_size, follow, fullscreen, monitor, play, speed, no_panel, ambient and
                screensaver.

        Raises:
            GpulifeError: If an option is unknown or not valid, or the window fails.
        """
        values = table.parsed(options, table.LOOK, table.WINDOW) | {"kernel": self._board.kernel}
        with tempfile.TemporaryDirectory(prefix="gpulife-") as folder:
            exchange = window_process.Exchange(Path(folder))
            self.save(exchange.given)
            try:
                result = window_process.run(exchange, values)
            finally:
                if exchange.left.exists():
                    with self._using() as board:
                        as_left = sources.load(exchange.left)
                        same_kernel = GridOptions(kernel=board.kernel)
                        board.replace_with(complete(open_board(board.gpu, as_left, same_kernel)))
                        self._grown = board.grid.rect
        _warn(result.warnings)
        if result.error:
            raise GpulifeError(f"the window failed: {result.error}")

    def _repr_png_(self) -> bytes | None:
        """Returns the picture that a notebook shows for the board, or None once the board is closed."""
        if not self._finalizer.alive:
            return None
        file = io.BytesIO()
        self.image().save(file, "PNG")
        return file.getvalue()

    def _adopt(self, board: Board, context: moderngl.Context | None) -> None:
        """Takes charge of a new board, and arranges for it to be freed when this object is closed or
        collected.
        """
        self._board = board
        self._context = context
        self._grown = board.grid.rect
        self._finalizer = weakref.finalize(self, contexts.dropped.append, board)

    def _grow_to(self, cells: Rect | None) -> None:
        self._grown = self._grown.around(self._board.grid.grown_to(cells))

    def _from_corner(self, rect: Rect) -> Rect:
        """Converts a rectangle of the plane to users' coordinates, which count from the grid's corner."""
        x, y = self._board.grid.corner
        return rect.moved(-x, -y)

    @contextmanager
    def _using(self) -> Iterator[Board]:
        """Gives the board, with its OpenGL context current for the block."""
        if not self._finalizer.alive:
            raise GpulifeError("this Life has been closed")
        with contexts.using(self._context):
            yield self._board


def _position(x: int | None, y: int | None, default: Point) -> Point:
    return default[0] if x is None else whole("x", x), default[1] if y is None else whole("y", y)


def _check_place(board: Board, rect: Rect) -> None:
    """Refuses a rectangle that passes the end of the plane along an open axis, where nothing is cut off."""
    placed = rect.moved(*board.grid.corner)
    for axis in board.grid.open_axes if rect.area else ():
        if placed[axis] < PLANE[axis] or placed.sides[2 + axis] > PLANE.sides[2 + axis]:
            raise GpulifeError(f"cells at ({rect.x}, {rect.y}) lie too far out: the limit is {PLANE.right:,}")


def _warn(messages: tuple[str, ...]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
