"""The measurements behind `gpulife bench`. They use a wall clock, as not all drivers' timers work."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing

from gpulife.core.camera import Camera
from gpulife.core.formats import Document
from gpulife.core.jobs import complete
from gpulife.core.look import Look
from gpulife.core.shapes import run_shape
from gpulife.gpu.board import Board
from gpulife.gpu.device import Gpu, Surface
from gpulife.gpu.kernels import DEEPEST, KernelName
from gpulife.gpu.opening import GridOptions, open_board
from gpulife.gpu.renderer import Renderer
from gpulife.gpu.trails import Trails, View

SCREEN = (1920, 1080)


def seconds(gpu: Gpu, work: Callable[[], object]) -> float:
    gpu.finish()
    start = time.perf_counter()
    work()
    gpu.finish()
    return time.perf_counter() - start


def soup(gpu: Gpu, size: tuple[int, int], kernel: KernelName = "fragment") -> Board:
    return complete(open_board(gpu, None, GridOptions(size, soup=0.5, kernel=kernel)))


def long_run(gpu: Gpu, side: int, kernel: KernelName = "fragment") -> Board:
    return complete(
        open_board(gpu, Document(run_shape("run", 2000)), GridOptions((side, side), kernel=kernel))
    )


def step_seconds(board: Board, generations: int) -> float:
    """Leaves out the compiling of shaders, which a first pass and census pay for."""
    complete(board.advance(DEEPEST))
    complete(board.count())
    board.stepper.updates = 0
    return seconds(board.gpu, lambda: complete(board.advance(generations)))


def dense_rate(board: Board, generations: int) -> float:
    """Cell updates a second, counting only the cells that were really computed."""
    elapsed = step_seconds(board, generations)
    return min(board.stepper.updates, board.grid.rect.area * generations) / elapsed


def frame_seconds(board: Board, look: Look, frames: int = 60) -> float:
    """The median frame at 1920x1080 with the whole grid in view: a generation, a census and the picture."""
    gpu, grid = board.gpu, board.grid.rect
    camera = Camera(*SCREEN) if grid[2:] == SCREEN else Camera(*SCREEN).fitted(grid)
    with (
        closing(Surface(gpu, SCREEN, 4, "f1")) as screen,
        closing(Trails(gpu)) as trails,
        closing(Renderer(gpu)) as renderer,
    ):

        def frame() -> None:
            complete(board.advance(1))
            complete(board.count())
            complete(trails.update(board, View.of(camera, grid), look))
            renderer.draw(screen.target, trails, camera, grid, look)

        return statistics.median(seconds(gpu, frame) for _ in range(frames))
