"""Works out which layers of the picture a camera needs.

A layer shows the plane in square blocks of cells, whose side is a power of two. At a whole zoom, a block is a
pixel. Between two of those both layers are drawn, one fading into the other, so nothing ever pops.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.view.camera import Camera
from gpulife.core.view.motion import eased

_SNAP = 64  # A level's area is rounded out to this many blocks, so that a small pan stays within it.
_FADE = 0.85  # A finer layer fades in over this many doublings of the zoom.


class Level(NamedTuple):
    block: int  # cells a side
    blocks: Rect
    # This is the block of the screen that the level should look like. For a poster it is larger than `block`.
    screen_block: int = 1

    @property
    def is_far(self) -> bool:
        """Returns whether the level is lit by the heat, and not by trails."""
        return self.screen_block > 1

    @property
    def cells(self) -> Rect:
        return self.blocks.scaled(self.block)


class View(NamedTuple):
    levels: tuple[Level, ...]  # There are one or two, the coarser first.
    metered: Rect  # The picture is exposed for these cells.
    coming: Rect | None = None  # These cells will soon be seen close up, so their trails are kept already.

    @classmethod
    def of(cls, camera: Camera, grid: Grid, margin: int = 1, magnification: int = 1) -> View:
        """Returns the view that a camera needs. With `magnification`, it is made to look like a screen with
        that many times fewer pixels a side."""
        coarser, screen = camera.block, Camera(1, 1, camera.scale / magnification)
        has_finer = coarser > 1 and opacity_of(coarser // 2, camera.scale) > 0
        levels = []
        for block in (coarser, coarser // 2) if has_finer else (coarser,):
            wanted = camera.visible.grown(margin * coarser).in_blocks(block * _SNAP).scaled(_SNAP)
            blocks = wanted.intersection(grid.extent.in_blocks(block).aligned(4))
            blocks = blocks if blocks.area else Rect(*wanted[:2], 4, 4)
            levels.append(Level(block, blocks, block if magnification == 1 else screen.block))
        return cls(tuple(levels), camera.visible.intersection(grid.extent))

    @classmethod
    def close_up(cls, cells: Rect) -> View:
        """Returns a view with trails for just those cells, whose x must be a multiple of four."""
        return cls((Level(1, cells),), cells)

    @property
    def close_cells(self) -> Rect | None:
        """Returns the cells that need trails, or None if the view is from afar."""
        return next((level.cells for level in self.levels if not level.is_far), None)

    @property
    def far_levels(self) -> list[Level]:
        return [level for level in self.levels if level.is_far]


def opacity_of(block: int, scale: float) -> float:
    """Returns the opacity of a layer of such blocks over the next coarser layer. It is 1 once a block fills a
    pixel."""
    return eased(1 + math.log2(block * scale) / _FADE)
