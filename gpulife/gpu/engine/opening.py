"""Makes the board that a pattern and the user's options ask for."""

from dataclasses import dataclass

from gpulife.core.cells.geometry import Edges, Grid
from gpulife.core.formats import Document, Overrides, Snapshot
from gpulife.core.formats.document import DEFAULT_SIZE
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine.board import Board
from gpulife.gpu.engine.kernels import KernelChoice
from gpulife.gpu.gl.device import Gpu


@dataclass(frozen=True)
class GridOptions:
    """The user's choices for a new board. Each one that is given overrides what the file says."""

    size: tuple[int, int] | None = None
    rule: Rule | None = None
    edges: Edges | None = None
    soup: float | None = None
    seed: int = 0
    kernel: KernelChoice = "auto"

    @property
    def overrides(self) -> Overrides:
        """Returns the choices that a file's reader must know, so that it does not refuse the file for a value
        that they replace."""
        return Overrides(self.rule, self.size, self.edges)


def edges_for(loaded: Document | Snapshot | None, options: GridOptions) -> Edges:
    """Returns the kind of edges that the board gets. No other code decides this.

    Edges that the user names come first, and then those of the file's grid. A pattern without a grid gets
    open edges. Without a pattern, or if the user gives a size or a soup, dead edges replace open ones.
    """
    own = (loaded.grid.edges if loaded.grid else "open") if loaded else "dead"
    return options.edges or ("dead" if own == "open" and (options.size or options.soup) else own)


def is_sized(loaded: Document | Snapshot | None, options: GridOptions) -> bool:
    """Returns whether the user or the file gives the grid's size."""
    return bool(options.size or (loaded and loaded.grid))


def grid_for(loaded: Document | Snapshot | None, options: GridOptions, at_least: tuple[int, int]) -> Grid:
    """Returns the board's grid. `at_least` is its smallest size if neither the user nor the file gives
    one."""
    own = loaded.grid if loaded else None
    edges = edges_for(loaded, options)
    if options.size:
        grid = Grid(*options.size, edges)
        return grid.centred_on(own.centre) if own and isinstance(loaded, Snapshot) else grid
    if own:
        return own if own.edges == edges else Grid.of(own.rect, edges)
    if not isinstance(loaded, Document):
        return Grid(*at_least, edges)
    # The size of the board that was saved is kept, so that its coordinates carry over.
    if loaded.open_size and edges == "open":
        return Grid(*loaded.open_size, edges)
    return Grid(*loaded.size_with_room(at_least), edges)


def open_board(
    gpu: Gpu,
    loaded: Document | Snapshot | None,
    options: GridOptions,
    at_least: tuple[int, int] = DEFAULT_SIZE,
) -> Job[Board]:
    rule = options.rule or (loaded and loaded.rule) or LIFE
    if isinstance(loaded, Snapshot):
        may_not_fit = not grid_for(loaded, options, at_least).extent.contains(loaded.grid.extent)
        if may_not_fit or loaded.rule.states > rule.states:
            loaded = loaded.to_document()
    board = Board(gpu, grid_for(loaded, options, at_least), rule, options.kernel)
    try:
        cells = loaded.placed(board.grid) if isinstance(loaded, Document) else None
        if options.soup:
            yield from board.fill(board.grid.rect, options.soup, options.seed)
        if cells:
            yield from board.paint(cells)
        elif isinstance(loaded, Snapshot):
            yield from board.put(loaded.tiles(), "add", loaded.count)
    except BaseException:
        board.close()
        raise
    if loaded:
        board.generation, board.description = loaded.generation, loaded.description
    return board
