"""Draws pictures of a board at any size, through the same passes as the window."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from PIL import Image

from gpulife.core.cells.geometry import PLANE, Rect
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Camera, cells_to_fill
from gpulife.core.view.look import Look
from gpulife.gpu.engine import Board
from gpulife.gpu.picture.picture import Picture
from gpulife.gpu.picture.renderer import Renderer
from gpulife.gpu.picture.view import View

MOST_PIXELS = 2**30
MOST_CELLS = 2**28  # This limits a picture from close up, where each cell takes 8 bytes of trail.
_PART = 4096  # pixels a side
_OVERLAP = 96  # A part's glow may gather light from so many cells or blocks beyond its border.


def check_size(size: tuple[int, int], scale: float) -> None:
    across, down = cells_to_fill(size, scale)
    if size[0] * size[1] > MOST_PIXELS or (scale >= 1 and across * down > MOST_CELLS):
        raise GpulifeError(
            f"a picture of {size[0]}x{size[1]} pixels is too large: the limit is 32768x32768 pixels, and "
            "16384x16384 cells at a pixel or more each, or the same area"
        )


def fitting_cell_size(rect: Rect) -> int:
    return max(1, min(8, 1024 // max(rect.width, rect.height)))


def parts_of(camera: Camera, longest: int) -> Iterator[Camera]:
    """Yields a camera for each part of the picture. No part has more than `longest` pixels a side."""
    for y in range(0, camera.height, longest):
        for x in range(0, camera.width, longest):
            width, height = min(longest, camera.width - x), min(longest, camera.height - y)
            yield Camera(width, height, camera.scale, camera.left + x, camera.top + y)


class OffscreenRenderer:
    """Draws a board into images. Aim it, step the board through `picture`, and then take an image.

    The grid's edges are drawn only with `shows_edges`. `is_fixed` promises that the renderer will not be
    aimed again, which saves work.

    The picture of a screen may be given. It lends its trails and is left as it was. The image then looks like
    that screen, with `magnification` times as many pixels a side.
    """

    def __init__(
        self,
        board: Board,
        look: Look,
        camera: Camera,
        shows_edges: bool = False,
        picture: Picture | None = None,
        magnification: int = 1,
        is_fixed: bool = False,
    ) -> None:
        check_size((camera.width, camera.height), camera.scale)
        self._board, self._shows_edges, self._magnification = board, shows_edges, magnification
        self._look = look if picture else replace(look, grid_lines=bool(look.grid_lines))
        self._renderer = Renderer(board.gpu)
        self.picture = picture or Picture(board)
        self._borrowed = picture is not None
        self._margin = 0 if is_fixed and not look.glow and camera.scale % 1 == 0 else _OVERLAP
        if is_fixed and not picture:
            self.picture.keeps_light = camera.block > 1
        self.aim(camera)

    def close(self) -> None:
        self._renderer.close()
        for index, _ in enumerate(self._parts()):
            self.picture.hide(index)
        if not self._borrowed:
            self.picture.close()

    def aim(self, camera: Camera, coming: Rect | None = None) -> None:
        """The cells that are `coming` get their trails from now on, though they are not in view yet."""
        self.camera, self._coming = camera, coming
        for index, (_, view) in enumerate(self._parts()):
            self.picture.track(view, self._look, index)

    def image(self) -> Job[Image.Image]:
        whole, picture, grid = self.camera, self.picture, self._board.grid
        image = Image.new("RGB", (whole.width, whole.height))
        ground = grid if self._shows_edges else PLANE.grown(PLANE.width)
        picture.recount()
        for index, (part, view) in enumerate(self._parts()):
            yield from picture.show(view, self._look, index)
            taken = self._renderer.draw_to_image(
                picture.layers(index), part, ground, self._look, self._magnification
            )
            image.paste(taken, (round(part.left - whole.left), round(part.top - whole.top)))
        return image

    def _parts(self) -> Iterator[tuple[Camera, View]]:
        grid = self._board.grid
        for part in parts_of(self.camera, min(_PART, self._board.gpu.max_texture // 4)):
            view = View.of(part, grid, self._margin, self._magnification)
            # Every part takes its exposure from the whole picture, so that they all look alike.
            yield (
                part,
                view._replace(metered=self.camera.visible.intersection(grid.extent), coming=self._coming),
            )


def still(board: Board, look: Look, camera: Camera) -> Job[Image.Image]:
    with closing(OffscreenRenderer(board, look, camera, is_fixed=True)) as offscreen_renderer:
        return (yield from offscreen_renderer.image())
