"""Which layers of the picture a camera needs.

A layer shows the plane in square blocks of cells, whose side is a power of two. At a whole zoom, a block is a
pixel. Between two of those both layers are drawn, one fading into the other, so nothing ever pops.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.view.camera import Camera
from gpulife.core.view.motion import eased

_SNAP = 64  # blocks; small pans stay within one area
_FADE = 0.85  # octaves over which a finer layer comes in


class Level(NamedTuple):
    block: int  # cells a side
    blocks: Rect
    screen_block: int = 1  # on the screen that it should look like; for a poster, larger than `block`

    @property
    def is_far(self) -> bool:
        """Whether it is lit by the heat, and not by trails."""
        return self.screen_block > 1

    @property
    def cells(self) -> Rect:
        return self.blocks.scaled(self.block)


class View(NamedTuple):
    levels: tuple[Level, ...]  # one or two, the coarser first
    metered: Rect  # the cells that the picture is exposed for

    @classmethod
    def of(cls, camera: Camera, grid: Grid, margin: int = 1, magnification: int = 1) -> View:
        """With `magnification`, it is to look like a screen with so many times fewer pixels a side."""
        coarser, screen = camera.block, Camera(1, 1, camera.scale / magnification)
        has_finer = coarser > 1 and opacity_of(coarser // 2, camera.scale) > 0
        levels = []
        for block in (coarser, coarser // 2)[: 1 + has_finer]:
            wanted = camera.visible.grown(margin * coarser).in_blocks(block * _SNAP).scaled(_SNAP)
            blocks = wanted.intersection(grid.extent.in_blocks(block).aligned(4))
            blocks = blocks if blocks.area else Rect(*wanted[:2], 4, 4)
            levels.append(Level(block, blocks, block if magnification == 1 else screen.block))
        return cls(tuple(levels), camera.visible.intersection(grid.extent))

    @classmethod
    def close_up(cls, cells: Rect) -> View:
        """Their x is a multiple of four."""
        return cls((Level(1, cells),), cells)

    @property
    def close_cells(self) -> Rect | None:
        """Those that need trails, if any do."""
        return next((level.cells for level in self.levels if not level.is_far), None)

    @property
    def far_levels(self) -> list[Level]:
        return [level for level in self.levels if level.is_far]


def opacity_of(block: int, scale: float) -> float:
    """Of a layer of such blocks, over the one of the next size. It is 1 once a block fills a pixel."""
    return eased(1 + math.log2(block * scale) / _FADE)
