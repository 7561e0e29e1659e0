"""Draws ghosts: cells that are shown over the picture, but are not on the board yet.

A ghost is drawn as a quad for each of its runs. If too many of those are in view, as with a dithered
photograph, it is drawn from a texture of its density.
"""

from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Rect
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Colour
from gpulife.gpu.gl.device import OVER, Gpu, Surface, Target
from gpulife.gpu.gl.programs import link
from gpulife.gpu.picture.painter import SHAPED_FROM, upright

_MOST_RUNS = 50_000
_LONGEST_TEXTURE = 2048  # texels a side
_MOST_TEXTURES = 8  # There is a ghost for each mirror image.
_FAINTEST = 0.12  # This is the opacity of a block that has only one cell.


class Ghost(NamedTuple):
    cells: Cells
    colour: Colour
    opacity: float
    solid: bool = False  # A solid ghost is drawn as one area, and not as separate cells.


class GhostPainter:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._runs = gpu.context.buffer(reserve=12, dynamic=True)
        self._quads: moderngl.VertexArray | None = None
        self._densities: list[tuple[object, int, Surface]] = []  # each with its runs and its block

    def draw(self, target: Target, ghosts: Sequence[Ghost], camera: Camera) -> None:
        for ghost in ghosts:
            bounds, runs = ghost.cells.bounds, ghost.cells.local_runs()
            shown = camera.visible.grown(1).intersection(bounds)
            if not shown.area:
                continue
            first, last = runs.ys.searchsorted(
                np.array([shown.y - bounds.y, shown.bottom - bounds.y], np.int32)
            )
            if (last - first) * shown.width / bounds.width > _MOST_RUNS:
                self._draw_density(target, ghost, camera, shown)
            else:
                cells = ghost.cells.clipped(shown) if len(runs.xs) > _MOST_RUNS else ghost.cells
                self._draw_runs(target, ghost._replace(cells=cells), camera, shown)

    def _draw_runs(self, target: Target, ghost: Ghost, camera: Camera, shown: Rect) -> None:
        if self._quads is None:
            program = link(self._gpu.context, "ghost.vert", "ghost.frag")
            self._quads = self._gpu.context.vertex_array(program, [(self._runs, "3i/i", "run")])
        runs = np.stack(ghost.cells.local_runs(), axis=1).astype(np.int32)
        if not len(runs):
            return
        self._runs.orphan(runs.nbytes)
        self._runs.write(runs)
        self._gpu.prepare(
            self._quads.program,
            target,
            OVER,
            offset=(ghost.cells.bounds.x - shown.x, ghost.cells.bounds.y - shown.y),
            clip=(0, 0, *shown[2:]),
            corner=camera.pixel_of(shown[:2]),
            scale=camera.scale,
            viewSize=(camera.width, camera.height),
            colour=(*ghost.colour, ghost.opacity),
            shaped=camera.scale >= SHAPED_FROM and not ghost.solid,
        )
        self._quads.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(runs))

    def _draw_density(self, target: Target, ghost: Ghost, camera: Camera, shown: Rect) -> None:
        bounds = ghost.cells.bounds
        block = max(camera.block, -(-max(bounds[2:]) // _LONGEST_TEXTURE))
        left, top = camera.pixel_of(bounds[:2])
        pixels = camera.pixels_of(shown).intersection(Rect(0, 0, camera.width, camera.height))
        x, y, width, height = upright(pixels, camera)
        self._gpu.draw(
            "ghost_density.frag",
            target,
            np.array([[x, y, x + width, y + height]], np.int32),
            blend=OVER,
            density=self._density_of(ghost.cells, block),
            corner=(left, camera.height - top),
            texelsAPixel=1 / (block * camera.scale),
            tint=(*ghost.colour, ghost.opacity),
        )

    def _density_of(self, cells: Cells, block: int) -> Surface:
        """Cells that have only been moved share their runs, so the texture is made once for them all."""
        runs = cells.local_runs().xs
        for known, known_block, surface in self._densities:
            if known is runs and known_block == block:
                return surface
        opacities = _opacities(cells, block)
        surface = Surface(self._gpu, (opacities.shape[1], opacities.shape[0]), 1, "f1")
        surface.texture.write(opacities, alignment=1)
        self._densities.append((runs, block, surface))
        if len(self._densities) > _MOST_TEXTURES:
            self._densities.pop(0)[2].close()
        return surface


def _opacities(cells: Cells, block: int) -> NDArray[np.uint8]:
    """Returns a byte for each block. Each run adds a step up where it starts and a step down where it ends,
    each shared between two blocks, so that a sum along the row counts its cells."""
    xs, ys, lengths = cells.local_runs()
    height, width = -(-cells.height // block), -(-cells.width // block)
    steps, rows = np.zeros(height * (width + 2)), ys // block * (width + 2)
    for ends, sign in ((xs, 1), (xs + lengths, -1)):
        columns, within = np.divmod(ends, block)
        steps += sign * np.bincount(rows + columns, block - within, len(steps))
        steps[1:] += sign * np.bincount(rows + columns, within, len(steps))[:-1]
    density = steps.reshape(height, -1).cumsum(axis=1)[:, :width] / block**2
    return np.where(density > 0, 255 * np.maximum(_FAINTEST, density), 0).astype(np.uint8)
