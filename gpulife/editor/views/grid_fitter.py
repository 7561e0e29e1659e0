"""Keeps a grid that fills the window filling it, as the window grows and as the user zooms out."""

from collections.abc import Callable

from gpulife.core.cells.geometry import NOWHERE, Grid
from gpulife.core.cells.symmetry import Symmetry
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import SMALLEST_CELL, ZOOMS, cells_to_fill
from gpulife.editor.notices import Offer
from gpulife.editor.world import edits
from gpulife.editor.world.part import Part
from gpulife.editor.world.timeline import Sizing
from gpulife.editor.world.world import World
from gpulife.gpu.engine import limits

# The most cells to which zooming takes a grid unasked. The first fills 1920x1080 at 1/8.
_MOST_IN_SOFTWARE, _MOST_IN_SHARED_MEMORY, _MOST_ON_A_CARD = 2**27, 2**29, 2**31
_HUGE_SOUP_CELL = 1 / 8  # pixels


class GridFitter(Part):
    def __init__(self, world: World, pixels: tuple[int, int], usual: float) -> None:
        self._world = world
        self.pixels = pixels  # This is the size of the window.
        self.usual_cell_size = usual
        self.resized: Event[[]] = Event()  # It fires when the user has asked for another size.

    @property
    def cell_size(self) -> float | None:
        """The pixels a cell that the user has chosen, or None."""
        return self._world.timeline.sizing.cell_size

    @property
    def fills_window(self) -> bool:
        return self._world.timeline.sizing.fills_window

    @property
    def scale(self) -> float:
        """The pixels a cell at which the grid just fills the window."""
        return self.cell_size or self.usual_cell_size

    @property
    def window_cells(self) -> tuple[int, int]:
        return cells_to_fill(self.pixels, self.scale)

    @property
    def smallest_cell_size(self) -> float:
        """The cell size of the largest grid that fills the window and that this machine runs well."""
        gpu = self._world.gpu
        if gpu.is_software:
            most = _MOST_IN_SOFTWARE
        else:
            most = _MOST_IN_SHARED_MEMORY if gpu.shares_memory else _MOST_ON_A_CARD
        grids = ((size, Grid(*cells_to_fill(self.pixels, size))) for size in ZOOMS if size >= SMALLEST_CELL)
        return next(
            size for size, grid in grids if grid.rect.area <= most and limits.soup_fits(gpu, grid.rect[2:])
        )

    @property
    def furthest_zoom(self) -> float | None:
        """The scale that shows all of the grid once it has grown as far as it will, or None before then."""
        grid = self._world.board.grid
        if not self.fills_window or self.scale > self.smallest_cell_size:
            return None
        whole = min(self.scale, self.pixels[0] / grid.width, self.pixels[1] / grid.height)
        return max((zoom for zoom in ZOOMS if zoom <= whole), default=ZOOMS[0])

    @property
    def is_busy(self) -> bool:
        return self._wanted() is not None

    def update(self) -> None:
        if not self._world.tasks.current and self.is_busy:
            self._world.tasks.add(self._grow(), "Growing the grid")

    def resize(self, size: tuple[int, int]) -> None:
        edits.resize(self._world, size, Sizing(False, self.cell_size), self.resized)

    def fill_window(self, cell_size: float) -> None:
        """Makes the grid fill the window at that cell size, and grow with it from now on."""
        size = limits.grid_to_fill(self._world.gpu, self.pixels, cell_size)
        edits.resize(self._world, size, Sizing(True, cell_size), self.resized)

    def fill_with_soup(self, density: float, symmetry: Symmetry, then: Callable[[], object]) -> None:
        """Replaces the board with soup on a huge grid that fills the window."""

        def making_soup() -> Job[None]:
            cell_size = max(_HUGE_SOUP_CELL, self.smallest_cell_size)
            yield from edits.soup_on_new_grid(
                self._world, cells_to_fill(self.pixels, cell_size), Sizing(True, cell_size), density, symmetry
            )
            self.resized()
            then()

        self._world.submit(making_soup(), "Making soup")

    def follow_zoom(self, scale: float) -> bool:
        """Returns whether the grid will fill the window at that scale. If it cannot, a notice says why."""
        world, grid = self._world, self._world.board.grid
        size = max((zoom for zoom in ZOOMS if zoom <= scale), default=ZOOMS[0])
        width, height = cells_to_fill(self.pixels, scale)
        if grid.is_open or (width <= grid.width and height <= grid.height):
            return self.fills_window
        if not (obstacle := self._obstacle(size)):
            world.choose_cell_size(min(size, self.scale))
            return True
        if width >= grid.width and height >= grid.height:
            larger = Grid(*cells_to_fill(self.pixels, size))
            can_be_made = size >= SMALLEST_CELL and limits.soup_fits(world.gpu, larger.rect[2:])
            offer = Offer(f"Make it {larger.width:,} × {larger.height:,}", lambda: self.fill_window(size))
            world.notices.info(obstacle, offer if can_be_made else None)
        return False

    def _obstacle(self, cell_size: float) -> str | None:
        """Returns the reason why the grid cannot grow to fill the window at that cell size, or None."""
        world = self._world
        if not self.fills_window:
            return "This grid has a fixed size"
        if cell_size >= self.scale:
            return None
        if not world.timeline.is_clear_of_edges or self._touches_edge():
            return "Life has met the edge, so the grid no longer grows by itself"
        return "A larger grid would be slow on this machine" if cell_size < self.smallest_cell_size else None

    def _touches_edge(self) -> bool:
        """Returns whether a live cell lies on the edge now. A half-changed board cannot be asked."""
        if self._world.tasks.is_changing_board:
            return False
        board = self._world.board
        return not board.grid.rect.grown(-1).contains(board.bounds or NOWHERE)

    def _wanted(self) -> Grid | None:
        """Returns the grid to grow to now, if any. Growth that would change the generations ahead waits until
        the board is at the end of its timeline.
        """
        board, timeline = self._world.board, self._world.timeline
        may_grow = timeline.is_clear_of_edges or board.generation >= timeline.end
        if not (self.fills_window and may_grow):
            return None
        grid = edits.covering(self._world, self.window_cells)
        return None if grid == board.grid else grid

    def _grow(self) -> Job[None]:
        if grid := self._wanted():
            yield from self._world.grow(grid)
