"""Pictures of a whole board at any size, through the same passes as the window."""

from collections.abc import Iterator
from contextlib import closing

from PIL import Image

from gpulife.core.camera import LARGEST_CELL, Camera
from gpulife.core.errors import GpulifeError
from gpulife.core.geometry import Grid, Rect
from gpulife.core.jobs import Job, complete
from gpulife.core.look import Look
from gpulife.gpu.board import Board
from gpulife.gpu.kernels import DEEPEST
from gpulife.gpu.renderer import Renderer
from gpulife.gpu.trails import Trails, View

MOST_PIXELS = 2**30
MOST_CELLS = 2**28  # each takes 16 bytes of trail
_PART = 4096  # cells or pixels a side
_OVERLAP = 64  # cells beyond a part's border that its glow may gather from
_UNSEEN_AFTER = 12  # half-lives
_LAYING_BUDGET = 2**31  # cells times generations, beyond which not every generation is laid


def check_size(grid: Grid, cell_size: int) -> None:
    if not 1 <= cell_size <= LARGEST_CELL:
        raise GpulifeError(f"the cell size must be from 1 to {LARGEST_CELL} pixels, not {cell_size}")
    if grid.rect.area * cell_size**2 > MOST_PIXELS or grid.rect.area > MOST_CELLS:
        raise GpulifeError(
            f"a picture of {grid.width * cell_size}x{grid.height * cell_size} pixels is too large: the limit "
            "is 32768x32768 pixels, and 16384x16384 cells, or the same area"
        )


def default_cell_size(grid: Grid) -> int:
    return max(1, min(8, 1024 // max(grid.width, grid.height)))


def overview(board: Board, look: Look, longest: int) -> Image.Image:
    """A grid too large for a pixel a cell, shaded by density in at most `longest` pixels a side."""
    block = Camera(1, 1, longest / max(board.grid.width, board.grid.height)).block
    blocks = board.grid.rect.in_blocks(block)
    with closing(Trails(board.gpu)) as trails, closing(Renderer(board.gpu)) as renderer:
        complete(trails.update(board, View(block, blocks), look))
        return renderer.photograph(trails, Camera(*blocks[2:], 1 / block), blocks.scaled(block), look)


class Studio:
    """Splits both the grid and the picture into parts that fit a texture."""

    def __init__(self, board: Board, look: Look, cell_size: int) -> None:
        check_size(board.grid, cell_size)
        self._board, self._look, self._cell_size = board, look, cell_size
        self._side = min(_PART, board.gpu.max_texture // 2)
        self._renderer = Renderer(board.gpu)
        self._parts = [
            (part, View(1, part.grown(_OVERLAP).intersection(board.grid.rect)), Trails(board.gpu))
            for part in _split(board.grid.rect, self._side)
        ]

    def close(self) -> None:
        self._renderer.close()
        for _, _, trails in self._parts:
            trails.close()

    def advance(self, generations: int) -> Job[None]:
        """Steps the board and lays its trails."""
        board, look = self._board, self._look
        end = board.generation + generations
        if not look.exposing:
            # Cells take some generations to look old, even with no trails.
            seen = max(32, round(_UNSEEN_AFTER * look.trails))
            yield from board.advance(max(0, generations - seen))
        # An odd stride sees both phases of a blinker.
        affordable = board.grid.rect.area * (end - board.generation) <= _LAYING_BUDGET
        stride = 1 if affordable else DEEPEST - 1
        for _, view, trails in self._parts:
            yield from trails.mark(board, view, look)
        while board.generation < end:
            yield from board.advance(min(stride, end - board.generation))
            yield from self.lay()

    def lay(self) -> Job[None]:
        for _, view, trails in self._parts:
            yield from trails.update(self._board, view, self._look)
            yield

    def image(self) -> Image.Image:
        grid, scale = self._board.grid.rect, self._cell_size
        image = Image.new("RGB", grid.scaled(scale)[2:])
        for part, view, trails in self._parts:
            if not trails.is_current(self._board, view):
                complete(trails.update(self._board, view, self._look))
            for x, y, width, height in _split(part.scaled(scale), self._side):
                camera = Camera(width, height, scale, x, y)
                image.paste(self._renderer.photograph(trails, camera, grid, self._look), (x, y))
        return image


def _split(rect: Rect, side: int) -> Iterator[Rect]:
    for y in range(rect.y, rect.bottom, side):
        for x in range(rect.x, rect.right, side):
            yield Rect(x, y, side, side).intersection(rect)
