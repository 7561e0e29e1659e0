"""Turns the picture into colours on a target, and draws ghosts over it."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import moderngl
import numpy as np
from PIL import Image

from gpulife.core.camera import Camera
from gpulife.core.cells import Cells
from gpulife.core.geometry import Rect
from gpulife.core.look import Colour, Look, mixed
from gpulife.gpu.device import Gpu, Surface
from gpulife.gpu.programs import link
from gpulife.gpu.trails import Trails

_OVER = (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA)
_SHAPED_FROM = 4  # pixels a cell
_GRID_LINES_FROM = 8
_GLOW_PIXELS = 9  # its standard deviation
_MOST_GHOST_RUNS = 50_000  # a larger ghost is thinned out


class Ghost(NamedTuple):
    cells: Cells
    colour: Colour
    opacity: float
    solid: bool = False  # an area rather than separate cells


def photograph(gpu: Gpu, size: tuple[int, int], paint: Callable[[moderngl.Framebuffer], None]) -> Image.Image:
    with closing(Surface(gpu, size, 4, "f1")) as film:
        paint(film.target)
        pixels = film.target.read(components=4)
    gpu.check_alive()
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1)


class Renderer:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._glow: tuple[Surface, ...] = ()
        self._runs = gpu.context.buffer(reserve=12, dynamic=True)
        self._ghosts: moderngl.VertexArray | None = None

    def close(self) -> None:
        self._runs.release()
        for surface in self._glow:
            surface.close()
        if self._ghosts:
            self._ghosts.program.release()
            self._ghosts.release()

    def draw(
        self,
        target: moderngl.Framebuffer,
        trails: Trails,
        camera: Camera,
        grid: Rect,
        look: Look,
        opacity: float = 1.0,
        within: Rect | None = None,
    ) -> None:
        """`within` limits the drawing to those pixels."""
        theme = look.colours
        if trails.picture is None:
            target.clear(*theme.background, 1.0)
            return
        texel_pixels = camera.scale * trails.block
        shaped = trails.block == 1 and camera.scale >= _SHAPED_FROM
        filtered = trails.block == 1 and not shaped and camera.scale % 1 != 0
        trails.picture.texture.filter = (moderngl.LINEAR if filtered else moderngl.NEAREST,) * 2
        modes = {"EXPOSURE": look.exposing, "ACTIVITY": look.trail_mode == "activity"}
        light: dict[str, Any] = {
            "picture": trails.picture,
            "parity": (1 - trails.generation % 2, trails.generation % 2),
            "trailGain": (0.75 if look.reduced_flicker else 1.0) if look.trails else 0.0,
            "fullExposure": max(4, 0.4 * trails.exposed),
            "calm": float(look.reduced_flicker),
        }
        glow = self._blurred(trails.picture, texel_pixels, modes, light) if look.glow else {}
        (left, top), (right, bottom) = camera.box_of(grid)
        self._gpu.draw(
            "present.frag",
            target,
            within
            and np.array([[within.x, camera.height - within.bottom, within.right, camera.height - within.y]]),
            defines=modes | {"SHAPED": shaped, "FILTERED": filtered, "GLOW": look.glow},
            blend=_OVER if opacity < 1 else None,
            viewHeight=camera.height,
            corner=camera.pixel_of(trails.area[:2]),
            texelPixels=texel_pixels,
            grid=(left, top, max(right, left + 1), max(bottom, top + 1)),
            outside=mixed(theme.background, mixed(theme.faint, theme.young, 0.15), 0.2),
            edge=mixed(theme.background, theme.old, 0.3),
            gridLines=0.055 if camera.scale >= _GRID_LINES_FROM else 0.0,
            opacity=opacity,
            **theme._asdict(),
            **light,
            **glow,
        )
        trails.picture.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)

    def draw_ghosts(
        self, target: moderngl.Framebuffer, ghosts: Sequence[Ghost], camera: Camera, grid: Rect
    ) -> None:
        first = camera.visible[:2]
        clip = camera.visible.grown(1).intersection(grid).moved(-first[0], -first[1])
        for ghost in ghosts:
            if not ghost.cells or not clip.area:
                continue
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
                _OVER,
                offset=(ghost.cells.bounds.x - first[0], ghost.cells.bounds.y - first[1]),
                clip=(clip.x, clip.y, clip.right, clip.bottom),
                corner=camera.pixel_of(first),
                scale=camera.scale,
                viewSize=(camera.width, camera.height),
                colour=(*ghost.colour, ghost.opacity),
                shaped=camera.scale >= _SHAPED_FROM and not ghost.solid,
            )
            self._ghosts.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(shown))

    def photograph(self, trails: Trails, camera: Camera, grid: Rect, look: Look) -> Image.Image:
        size = camera.width, camera.height
        return photograph(self._gpu, size, lambda film: self.draw(film, trails, camera, grid, look))

    def _blurred(
        self, picture: Surface, texel_pixels: float, modes: dict[str, bool], light: dict[str, Any]
    ) -> dict[str, Any]:
        shrink = 1 << min(3, max(0, round(math.log2(_GLOW_PIXELS / 2 / texel_pixels))))
        size = -(-picture.size[0] // shrink), -(-picture.size[1] // shrink)
        if not self._glow or self._glow[0].size != size:
            for surface in self._glow:
                surface.close()
            self._glow = tuple(Surface(self._gpu, size, 1, "f2") for _ in range(2))
            self._glow[0].texture.filter = (moderngl.LINEAR, moderngl.LINEAR)
        glow, between = self._glow
        spread = max(1.0, _GLOW_PIXELS / (texel_pixels * shrink))
        self._gpu.draw("glow_source.frag", glow.target, defines=modes | {"SHRINK": shrink}, **light)
        self._gpu.draw("blur.frag", between.target, source=glow, direction=(1, 0), spread=spread)
        self._gpu.draw("blur.frag", glow.target, source=between, direction=(0, 1), spread=spread)
        return {"glow": glow, "glowScale": (1 / (size[0] * shrink), 1 / (size[1] * shrink))}
