"""Which part of the grid the window shows."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from gpulife.core.geometry import Point, Rect

Pixel = tuple[float, float]
ZOOMS = (*(2.0**-level for level in range(10, 0, -1)), 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
LARGEST_CELL = int(ZOOMS[-1])


@dataclass(frozen=True)
class Camera:
    """The view is offset by whole pixels, so that panning never changes how a cell is drawn."""

    width: int  # of the view, in framebuffer pixels
    height: int
    scale: float = 1  # pixels a cell
    left: int = 0  # pixels from the grid's corner to the view's
    top: int = 0

    def position_at(self, pixel: Pixel) -> tuple[float, float]:
        return (pixel[0] + self.left) / self.scale, (pixel[1] + self.top) / self.scale

    def cell_at(self, pixel: Pixel) -> Point:
        """The cell drawn at the middle of that pixel."""
        x, y = self.position_at((math.floor(pixel[0]) + 0.5, math.floor(pixel[1]) + 0.5))
        return math.floor(x), math.floor(y)

    def pixel_of(self, position: tuple[float, float]) -> Pixel:
        return position[0] * self.scale - self.left, position[1] * self.scale - self.top

    def box_of(self, rect: Rect) -> tuple[Pixel, Pixel]:
        return self.pixel_of((rect.x, rect.y)), self.pixel_of((rect.right, rect.bottom))

    @property
    def middle(self) -> Pixel:
        return self.width / 2, self.height / 2

    @property
    def visible(self) -> Rect:
        return Rect.spanning(self.cell_at((0, 0)), self.cell_at((self.width - 1, self.height - 1)))

    @property
    def block(self) -> int:
        """The side, a power of two, of the smallest square of cells that fills a pixel."""
        return 1 << max(0, math.ceil(-math.log2(self.scale)))

    def panned(self, dx: float, dy: float) -> Camera:
        return replace(self, left=self.left + round(dx), top=self.top + round(dy))

    def showing(self, position: tuple[float, float], at: Pixel, scale: float) -> Camera:
        left, top = round(position[0] * scale - at[0]), round(position[1] * scale - at[1])
        return replace(self, scale=scale, left=left, top=top)

    def zoomed(self, steps: int, at: Pixel, least: float = ZOOMS[0]) -> Camera:
        further = (
            [z for z in ZOOMS if z > self.scale]
            if steps > 0
            else [z for z in ZOOMS[::-1] if least <= z < self.scale]
        )
        if not further or not steps:
            return self
        anchor = math.floor(at[0]) + 0.5, math.floor(at[1]) + 0.5
        return self.showing(self.position_at(anchor), anchor, further[: abs(steps)][-1])

    def fitted(self, rect: Rect, largest: float = LARGEST_CELL, left_margin: int = 0) -> Camera:
        """Shows all of the rectangle, with a little room around it so that its edge can be seen."""
        room = max(1, self.width - left_margin)
        scale = max(ZOOMS[0], min(largest, 0.96 * room / rect.width, 0.96 * self.height / rect.height))
        if math.floor(scale) >= 0.8 * scale:  # even cells are worth a little empty space
            scale = math.floor(scale)
        middle = rect.x + rect.width / 2, rect.y + rect.height / 2
        return self.showing(middle, (left_margin + room / 2, self.height / 2), scale)

    def centred_on_cells(self, rect: Rect, cell_size: int) -> Camera:
        """Centres the rectangle with a cell's corner on the view's."""
        left = rect.x + rect.width // 2 - -(-self.width // cell_size) // 2
        top = rect.y + rect.height // 2 - -(-self.height // cell_size) // 2
        return replace(self, scale=cell_size, left=left * cell_size, top=top * cell_size)

    def resized(self, width: int, height: int) -> Camera:
        moved = self.panned(self.width // 2 - width // 2, self.height // 2 - height // 2)
        return replace(moved, width=width, height=height)

    def kept_near(self, rect: Rect) -> Camera:
        """Stops a pan before the rectangle is out of sight."""
        (left, top), (right, bottom) = self.box_of(rect)
        margin = min(self.width, self.height) // 8
        dx = max(0, left - self.width + margin) + min(0, right - margin)
        dy = max(0, top - self.height + margin) + min(0, bottom - margin)
        return self.panned(dx, dy)
