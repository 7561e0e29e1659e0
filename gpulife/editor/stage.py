"""The board on show: its camera, its picture, and the grid's growth with the window."""

from collections import deque
from dataclasses import replace

from gpulife.core.camera import Camera, Pixel
from gpulife.core.geometry import Grid, Rect
from gpulife.core.jobs import Job
from gpulife.core.look import Look
from gpulife.gpu import limits
from gpulife.gpu.board import Board
from gpulife.gpu.trails import Trails, View

DEFAULT_CELL_SIZE = 4
_GRAPH_POINTS = 240


def cells_to_fill(pixels: tuple[int, int], cell_size: int | None) -> tuple[int, int]:
    size = cell_size or DEFAULT_CELL_SIZE
    return -(-pixels[0] // size), -(-pixels[1] // size)


class Stage:
    def __init__(
        self, board: Board, pixels: tuple[int, int], cell_size: int | None, follows_window: bool
    ) -> None:
        self.board, self.cell_size, self.follows_window = board, cell_size, follows_window
        self.camera = Camera(*pixels)
        self.trails = Trails(board.gpu)
        self.selection: Rect | None = None
        self.left_margin = 0  # pixels that the panel covers
        self.generation = self.population = 0  # of the picture, which can lag behind the board
        self.populations: deque[int] = deque(maxlen=_GRAPH_POINTS)
        self._at_home = True
        self.go_home()

    def close(self) -> None:
        self.trails.close()
        self.board.close()

    @property
    def view(self) -> View:
        return View.of(self.camera, self.board.grid.rect)

    @property
    def is_current(self) -> bool:
        return self.trails.is_current(self.board, self.view)

    @property
    def window_cells(self) -> tuple[int, int]:
        return cells_to_fill((self.camera.width, self.camera.height), self.cell_size)

    def refresh(self, look: Look) -> Job[None]:
        yield from self.board.count()
        if not self.is_current:
            yield from self.trails.update(self.board, self.view, look)
        if self.board.generation < self.generation:
            self.populations.clear()
        self.population = self.board.population
        if self.board.generation != self.generation:
            self.populations.append(self.population)
        self.generation = self.board.generation

    # The camera

    def go_home(self) -> None:
        """The view that the program starts with, which is kept through resizes until the user moves."""
        grid = self.board.grid.rect
        if self.follows_window or self.cell_size:
            self.camera = self.camera.centred_on_cells(grid, self.cell_size or DEFAULT_CELL_SIZE)
        else:
            self.camera = self.camera.fitted(grid, left_margin=self.left_margin)
        self._at_home = True

    def fit_grid(self) -> None:
        grid = self.board.grid.rect
        if grid[2:] == self.window_cells if self.follows_window else not self.cell_size:
            self.go_home()
        else:
            self.fit(grid)

    def fit(self, rect: Rect, largest: float = 128) -> None:
        self._look_through(self.camera.fitted(rect, largest, self.left_margin))

    def pan(self, dx: float, dy: float) -> None:
        self._look_through(self.camera.panned(dx, dy))

    def zoom(self, steps: int, at: Pixel | None) -> None:
        whole = self.camera.fitted(self.board.grid.rect).scale
        self._look_through(self.camera.zoomed(steps, at or self.camera.middle, least=min(1, whole / 4)))

    def resize_view(self, pixels: tuple[int, int], left_margin: int) -> None:
        self.camera, self.left_margin = self.camera.resized(*pixels), left_margin
        if self._at_home:
            self.go_home()

    def _look_through(self, camera: Camera) -> None:
        self.camera, self._at_home = camera.kept_near(self.board.grid.rect), False

    # The grid

    def grid_for_window(self) -> Grid:
        grid = self.board.grid
        if not self.follows_window:
            return grid
        width, height = self.window_cells
        size = limits.largest_like(self.board.gpu, max(grid.width, width), max(grid.height, height))
        return replace(grid, width=max(grid.width, size[0]), height=max(grid.height, size[1]))

    def regridded(self, grid: Grid) -> Job[Board]:
        """A copy of the board on another grid with the same centre."""
        old = self.board
        new = Board(old.gpu, grid, old.rule, old.kernel)
        yield from new.copy_from(
            old, (grid.centre[0] - old.grid.centre[0], grid.centre[1] - old.grid.centre[1])
        )
        return new

    def regrid(self, grid: Grid) -> Job[None]:
        if grid != self.board.grid:
            self.swap((yield from self.regridded(grid)))

    def swap(self, board: Board) -> None:
        """The view, the trails and the selection keep their place around the centre."""
        old, self.board = self.board, board
        dx, dy = board.grid.centre[0] - old.grid.centre[0], board.grid.centre[1] - old.grid.centre[1]
        old.close()
        self.trails.follow((dx, dy))
        selection = self.selection and self.selection.moved(dx, dy).intersection(board.grid.rect)
        self.selection = selection if selection and selection.area else None
        if self._at_home:
            self.go_home()
        else:
            self._look_through(self.camera.panned(dx * self.camera.scale, dy * self.camera.scale))
