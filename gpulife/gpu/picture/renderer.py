"""Turns the layers of the picture into colours on a target."""

from collections.abc import Callable, Sequence
from contextlib import closing

from PIL import Image

from gpulife.core.cells.geometry import NOWHERE, Grid, Rect
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look, mixed
from gpulife.gpu.gl.device import Gpu, Surface, Target
from gpulife.gpu.picture.painter import Painter, Painting, upright
from gpulife.gpu.picture.picture import Layer
from gpulife.gpu.picture.view import opacity_of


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

    def close(self) -> None:
        for painter in self._painters:
            painter.close()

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
