"""Takes the measurements for `gpulife bench`. It uses a wall clock, as not all drivers' timers work."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from gpulife.core.cells.shapes import run_shape
from gpulife.core.formats import Document
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look
from gpulife.gpu.engine import Board, GridOptions, KernelChoice, open_board
from gpulife.gpu.gl.device import Gpu, Surface
from gpulife.gpu.picture.light import SAMPLE_EVERY
from gpulife.gpu.picture.picture import Picture
from gpulife.gpu.picture.renderer import Renderer
from gpulife.gpu.picture.view import View

SCREEN = (1920, 1080)


class Speed(NamedTuple):
    seconds: float
    generations_per_second: float
    updates_per_second: float  # Only the cells that were really computed are counted.
    host_share: float  # For this share of the time, the host was busy and not waiting for the GPU.


def seconds(gpu: Gpu, work: Callable[[], object]) -> float:
    gpu.finish()
    start = time.perf_counter()
    work()
    gpu.finish()
    return time.perf_counter() - start


def soup(gpu: Gpu, size: tuple[int, int], kernel: KernelChoice = "auto") -> Board:
    return complete(open_board(gpu, None, GridOptions(size, soup=0.5, kernel=kernel)))


def long_run(gpu: Gpu, side: int, kernel: KernelChoice = "auto") -> Board:
    return complete(
        open_board(gpu, Document(run_shape("run", 2000)), GridOptions((side, side), kernel=kernel))
    )


def warm_up(gpu: Gpu, kernel: KernelChoice = "auto") -> None:
    """Steps two boards once, because a driver compiles a shader on its first use, and that must not be
    timed."""
    with closing(soup(gpu, (2048, 2048), kernel)) as dense, closing(long_run(gpu, 4096, kernel)) as sparse:
        complete(dense.advance(16))
        complete(sparse.advance(256))


def speed_of(board: Board, generations: int) -> Speed:
    complete(board.prepare())
    board.gpu.finish()
    before = board.effort
    start, thread_start = time.perf_counter(), time.thread_time()
    complete(board.advance(generations))
    busy = time.thread_time() - thread_start - (board.effort.waited - before.waited)
    board.gpu.finish()
    elapsed = time.perf_counter() - start
    updates = min(board.effort.updates - before.updates, board.grid.rect.area * generations)
    return Speed(elapsed, generations / elapsed, updates / elapsed, min(1.0, max(0.0, busy / elapsed)))


def frame_seconds(board: Board, look: Look) -> float:
    """Returns the time of one frame at 1920x1080 with the whole grid in view: a generation and its picture.

    Some work comes only every so many frames. So three rounds of that many are timed, and the result is the
    mean frame of the median round.
    """
    gpu, grid = board.gpu, board.grid.rect
    scale = SCREEN[0] / grid.width
    fills_screen = scale * grid.height == SCREEN[1]
    camera = Camera(*SCREEN, scale) if fills_screen else Camera(*SCREEN).fitted(grid)
    view = View.of(camera, board.grid)
    with (
        closing(Surface(gpu, SCREEN, 4, "f1")) as screen,
        closing(Picture(board)) as picture,
        closing(Renderer(gpu)) as renderer,
    ):

        def frames(count: int) -> None:
            for _ in range(count):
                complete(picture.advance(1, look))
                complete(picture.show(view, look))
                renderer.draw(screen.target, picture.layers(), camera, grid, look)
                gpu.finish()

        frames(2)  # This compiles the shaders.
        times = [seconds(gpu, lambda: frames(SAMPLE_EVERY)) for _ in range(3)]
        return statistics.median(times) / SAMPLE_EVERY
