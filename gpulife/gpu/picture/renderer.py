"""Turns the layers of the picture into colours on a target, and draws ghosts over it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

import moderngl
import numpy as np
from PIL import Image

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import NOWHERE, Grid, Rect
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Colour, Look, mixed
from gpulife.gpu.gl.device import OVER, Gpu, Surface, Target
from gpulife.gpu.gl.programs import link
from gpulife.gpu.picture.painter import SHAPED_FROM, Painter, Painting, upright
from gpulife.gpu.picture.picture import Layer
from gpulife.gpu.picture.view import opacity_of

_MOST_GHOST_RUNS = 50_000  # A ghost of more runs than this is thinned out.


class Ghost(NamedTuple):
    cells: Cells
    colour: Colour
    opacity: float
    solid: bool = False  # A solid ghost is drawn as one area, and not as separate cells.


def ground_of(grid: Grid | Rect, camera: Camera) -> Rect:
    """Returns where cells can be, as far as the camera sees and a little further."""
    return (grid if isinstance(grid, Rect) else grid.extent).intersection(
        camera.visible.grown(64 * camera.block)
    )


def draw_to_image(gpu: Gpu, size: tuple[int, int], paint: Callable[[Target], None]) -> Image.Image:
    with closing(Surface(gpu, size, 4, "f1")) as surface:
        paint(surface.target)
        pixels = surface.target.read(components=4)
    gpu.check_alive()
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1)


class Renderer:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._painters = Painter(gpu), Painter(gpu)
        self._runs = gpu.context.buffer(reserve=12, dynamic=True)
        self._ghosts: moderngl.VertexArray | None = None

    def close(self) -> None:
        self._runs.release()
        for painter in self._painters:
            painter.close()
        if self._ghosts:
            self._ghosts.program.release()
            self._ghosts.release()

    def draw(
        self,
        target: Target,
        layers: Sequence[Layer],
        camera: Camera,
        grid: Grid | Rect,
        look: Look,
        within: Rect | None = None,
        magnification: int = 1,
    ) -> None:
        """Draws the layers, and the grid's edges except along an open axis.

        `within` limits the drawing to those pixels. With `magnification`, the result looks like a screen with
        that many times fewer pixels a side, only sharper. The parts that have never been lit are just filled
        with a colour, which is cheap.
        """
        theme, window = look.active_theme, within or Rect(0, 0, camera.width, camera.height)
        ground, used = ground_of(grid, camera), NOWHERE
        # An edge may run through a block, whose cells must still show.
        board = camera.pixels_of(ground.aligned(camera.block)) if ground.area else NOWHERE
        for layer in layers:
            used = used.around(layer.used)
        paintings = [
            Painting.of(layer, used, camera, look, magnification, board.intersection(window))
            for layer in layers
        ]

        edge = board.grown(magnification) if board.area else board
        lit = paintings[0].pixels if paintings else NOWHERE
        fills = (
            (window, edge, mixed(theme.background, mixed(theme.trails[0], theme.young, 0.15), 0.2)),
            (edge, board, mixed(theme.background, theme.old, 0.3)),
            (board, lit, theme.background),
        )
        for pixels, next_pixels, colour in fills:
            shown, hole = pixels.intersection(window), next_pixels.intersection(window)
            # A clear of the whole window is several times as fast as one of a part.
            for part in [shown] if shown == window and shown != hole else shown.without(hole):
                self._gpu.clear(target, (*colour, 1.0), upright(part, camera))
        for painter, painting in zip(self._painters, paintings, strict=False):
            opacity = 1 if painting is paintings[0] else opacity_of(painting.layer.block, camera.scale)
            if painting.pixels.area and opacity:
                painter.paint(target, painting, camera, look, opacity)

    def draw_to_image(
        self, layers: Sequence[Layer], camera: Camera, grid: Grid | Rect, look: Look, magnification: int = 1
    ) -> Image.Image:
        def paint(target: Target) -> None:
            self.draw(target, layers, camera, grid, look, magnification=magnification)

        return draw_to_image(self._gpu, (camera.width, camera.height), paint)

    def draw_ghosts(
        self, target: moderngl.Framebuffer, ghosts: Sequence[Ghost], camera: Camera, grid: Grid | Rect
    ) -> None:
        for ghost in ghosts:
            shown_cells = (
                camera.visible.grown(1).intersection(ground_of(grid, camera)).intersection(ghost.cells.bounds)
            )
            if not shown_cells.area:
                continue
            first = shown_cells[:2]
            if self._ghosts is None:
                program = link(self._gpu.context, "ghost.vert", "ghost.frag")
                self._ghosts = self._gpu.context.vertex_array(program, [(self._runs, "3i/i", "run")])
            runs = ghost.cells.local_runs()
            every = -(-len(runs.xs) // _MOST_GHOST_RUNS)
            shown = np.stack([runs.xs[::every], runs.ys[::every], runs.lengths[::every]], axis=1)
            self._runs.orphan(len(shown) * 12)
            self._runs.write(shown.astype(np.int32))
            self._gpu.prepare(
                self._ghosts.program,
                target,
                OVER,
                offset=(ghost.cells.bounds.x - first[0], ghost.cells.bounds.y - first[1]),
                clip=(0, 0, *shown_cells[2:]),
                corner=camera.pixel_of(first),
                scale=camera.scale,
                viewSize=(camera.width, camera.height),
                colour=(*ghost.colour, ghost.opacity),
                shaped=camera.scale >= SHAPED_FROM and not ghost.solid,
            )
            self._ghosts.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(shown))
