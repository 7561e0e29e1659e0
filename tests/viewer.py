"""A board and its picture, for the tests to look at."""

from contextlib import closing

import numpy as np
import oracle

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import THEMES, Look
from gpulife.gpu.engine import Board
from gpulife.gpu.picture.picture import Picture
from gpulife.gpu.picture.renderer import Renderer
from gpulife.gpu.picture.view import View

GLIDER = oracle.picture(".O./..O/OOO")
LUMA = [0.2126, 0.7152, 0.0722]


class Scene:
    """A board and its picture, looked at as the window does."""

    def __init__(self, gpu, size, cells=None, at=(0, 0), soup=0, rule=LIFE, **look):
        self.board, self.look = Board(gpu, Grid(*size), rule), Look(**look)
        complete(self.board.reset(soup, seed=1))
        if cells is not None:
            complete(self.board.paint(Cells.from_array(cells, *at)))
        self.picture = Picture(self.board)

    def fast_forward(self, generations):
        complete(self.picture.fast_forward(generations, self.look))
        return self

    def whole(self, scale):
        return Camera(round(self.board.grid.width * scale), round(self.board.grid.height * scale), scale)

    def see(self, camera, theme=None):
        board, look = self.board, Look(theme) if theme else self.look
        self.picture.recount()
        complete(self.picture.show(View.of(camera, board.grid), look))
        with closing(Renderer(board.gpu)) as renderer:
            return np.asarray(renderer.draw_to_image(self.picture.layers(), camera, board.grid, look)) * 1.0

    def light(self, camera, theme=None):
        """Each pixel's distance in lightness from the background, out of 255."""
        background = np.round(np.multiply(THEMES[theme or self.look.theme].background, 255))
        return np.abs((self.see(camera, theme) - background) @ LUMA)


def blocks(cells, side):
    return cells.reshape(cells.shape[0] // side, side, -1, side).sum(axis=(1, 3))
