"""Paints one layer of the picture on a target: its colours, the shapes of its cells, and their glow."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gpulife.core.cells.geometry import NOWHERE, Rect
from gpulife.core.view.camera import Camera
from gpulife.core.view.look import Look, mixed
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.device import OVER, Gpu, Surface, Target
from gpulife.gpu.picture.overview import Overview
from gpulife.gpu.picture.palette import Palette
from gpulife.gpu.picture.picture import Layer

SHAPED_FROM = 4  # pixels a cell
_GRID_LINES_FROM = 8  # Grid lines show from this many pixels a cell, unless the user turns them on or off.
_LINE_STRENGTH = 0.06
_GLOW_PIXELS = 9  # This is the standard deviation of the glow's blur.
_GLOW_REACH = 5  # texels, as in blur.frag


class _Style(NamedTuple):
    """Says how cells are drawn, which depends on their size on the screen."""

    scale: float  # pixels a cell
    lines: float  # This is the strength of the grid lines, from 0 to 1.

    @classmethod
    def of(cls, camera: Camera, look: Look, magnification: int) -> _Style:
        lined_from = {None: _GRID_LINES_FROM, True: SHAPED_FROM, False: math.inf}[look.grid_lines]
        return cls(camera.scale / magnification, _eased_in(camera.scale / magnification, lined_from))

    def glow_shrink(self, block: int) -> int:
        """Returns how many blocks lie along the side of one texel of the glow."""
        return 1 << min(4, max(0, round(math.log2(_GLOW_PIXELS / 2 / (self.scale * block)))))


def _eased_in(scale: float, full_from: float) -> float:
    """Returns a strength that rises from 0 to 1 as the scale goes from `full_from` - 1 to `full_from`. Gaps
    and grid lines change the picture's brightness, so they must not appear at once."""
    return max(0.0, min(1.0, scale + 1 - full_from))


def upright(pixels: Rect, camera: Camera) -> Rect:
    """Converts pixels to OpenGL's coordinates, in which y grows upward. No other code flips y."""
    return pixels._replace(y=camera.height - pixels.bottom)


class Painting(NamedTuple):
    """A layer, with the part of it that must be painted."""

    layer: Layer
    style: _Style
    cells: Rect
    pixels: Rect

    @classmethod
    def of(
        cls, layer: Layer, used: Rect, camera: Camera, look: Look, magnification: int, board: Rect
    ) -> Painting:
        """Works out which part of a layer to paint. `used` is the cells that may be lit, and `board` is the
        pixels that may be painted."""
        style, block = _Style.of(camera, look, magnification), layer.block
        # An overview may be standing in until the trails of a closer view are ready.
        if isinstance(layer, Overview):
            style = _Style(min(style.scale, 1), lines=0)
        reach = _GLOW_REACH * block * style.glow_shrink(block) if look.glow else 0
        cells = used.grown(reach + 2 * block) if used.area else NOWHERE
        cells = cells.intersection(layer.area).intersection(camera.visible.grown(2 * reach + 2 * block))
        if style.lines:
            return cls(layer, style, cells if cells.area else layer.area._replace(width=1, height=1), board)
        return cls(
            layer, style, cells, camera.pixels_of(cells).intersection(board) if cells.area else NOWHERE
        )


class Painter:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._palette = gpu, Palette(gpu)
        self._surfaces: dict[str, Surface] = {}
        self._coloured: object = None  # This identifies what the surface "coloured" shows.

    def close(self) -> None:
        self._palette.close()
        for surface in self._surfaces.values():
            surface.close()

    def paint(self, target: Target, painting: Painting, camera: Camera, look: Look, opacity: float) -> None:
        layer, style, cells, pixels = painting
        block = layer.block
        colours = self._palette.prepare(layer, look)
        x, y, _, _ = layer.area.in_blocks(block)
        blocks_are_pixels = camera.scale * block == 1 and camera.left % 1 == camera.top % 1 == 0
        if blocks_are_pixels and not look.glow:
            corner = camera.left - x, camera.top + camera.height - y
            self._gpu.draw(
                "colours.frag",
                target,
                rects.one(upright(pixels, camera)),
                corner=corner,
                downward=-1,
                **colours,
            )
            return
        # The part begins and ends on whole texels of the glow, so that the glow does not shimmer as the view
        # moves.
        snap = max(8, style.glow_shrink(block))
        part = cells.in_blocks(snap * block).scaled(snap).intersection(layer.area.in_blocks(block))
        self._colour(layer, part.moved(-x, -y), colours, style, block, look)
        self._present(target, painting, camera, part, look, opacity)

    def _colour(
        self, layer: Layer, part: Rect, colours: dict[str, Any], style: _Style, block: int, look: Look
    ) -> None:
        """Colours that part of the layer, a texel to a cell or block, and blurs it for the glow."""
        wanted = layer, layer.version, part, colours, self._palette.version, look.glow and style
        if self._coloured == wanted:
            return
        coloured = self._surface("coloured", part[2:], 4, "f1")
        self._coloured = wanted
        self._gpu.draw("colours.frag", coloured.target, corner=part[:2], downward=1, **colours)
        if look.glow:
            self._blur(coloured, style.glow_shrink(block), style.scale * block)

    def _blur(self, coloured: Surface, shrink: int, texel_pixels: float) -> None:
        size = Rect(0, 0, *coloured.size).in_blocks(shrink)[2:]
        source, between = (self._surface(name, size, 1, "f4") for name in ("source", "between"))
        glow = self._surface("glow", size, 4, "f1")
        spread = max(1.0, _GLOW_PIXELS / (texel_pixels * shrink))
        self._gpu.draw("glow_source.frag", source.target, defines={"SHRINK": shrink}, coloured=coloured)
        for start, end, direction in ((source, between, (1 / size[0], 0)), (between, glow, (0, 1 / size[1]))):
            self._gpu.draw(
                "blur.frag",
                end.target,
                defines={"IS_SECOND": end is glow},
                source=start,
                ramps=self._palette.ramps,
                direction=direction,
                texelSize=(1 / size[0], 1 / size[1]),
                falloff=math.exp(-0.5 / spread**2),
            )
        glow.interpolate(True)

    def _present(
        self, target: Target, painting: Painting, camera: Camera, part: Rect, look: Look, opacity: float
    ) -> None:
        style, block = painting.style, painting.layer.block
        texel_pixels = camera.scale * block
        coloured = self._surfaces["coloured"]
        theme = look.active_theme
        shaping = _eased_in(style.scale, SHAPED_FROM)
        filtered = shaping < 1 and any(value % 1 for value in (texel_pixels, camera.left, camera.top))
        coloured.interpolate(filtered)
        glow = self._surfaces["glow"] if look.glow else coloured
        shrink = style.glow_shrink(block)
        left, top = camera.pixel_of(part.scaled(block)[:2])
        self._gpu.draw(
            "present.frag",
            target,
            rects.one(upright(painting.pixels, camera)),
            defines={
                "SHAPED": shaping > 0,
                "FILTERED": filtered,
                "SHRUNK": texel_pixels < 1,
                "GLOW": look.glow,
                "LINED": style.lines > 0,
            },
            blend=OVER if opacity < 1 else None,
            opacity=opacity,
            lineStrength=_LINE_STRENGTH * style.lines,
            coloured=coloured,
            glow=glow,
            corner=(left, camera.height - top),
            texelPixels=texel_pixels,
            shaping=shaping,
            colouredScale=(1 / coloured.size[0], 1 / coloured.size[1]),
            glowScale=(1 / (glow.size[0] * shrink), 1 / (glow.size[1] * shrink)),
            background=theme.background,
            lineColour=mixed(theme.young, theme.trails[0], 0.2),
            lineWidth=camera.scale / style.scale,
        )

    def _surface(self, name: str, size: tuple[int, int], components: int, dtype: str) -> Surface:
        if name in self._surfaces and self._surfaces[name].size != size:
            self._surfaces.pop(name).close()
        if name not in self._surfaces:
            self._surfaces[name] = Surface(self._gpu, size, components, dtype)
        return self._surfaces[name]
