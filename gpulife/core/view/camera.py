"""The camera decides which part of the plane is shown, and converts between cells and pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from gpulife.core.cells.geometry import Point, Rect

Pixel = tuple[float, float]
ZOOMS = (*(2.0**-level for level in range(22, 0, -1)), 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
LARGEST_CELL, SMALLEST_CELL = int(ZOOMS[-1]), 1 / 64  # A grid can be made for cell sizes in this range.
DEFAULT_CELL = 4  # pixels
_NOTCH = 1.5  # Smooth zooming multiplies the scale by this for each notch of the wheel.


def cells_to_fill(pixels: tuple[int, int], cell_size: float) -> tuple[int, int]:
    return math.ceil(pixels[0] / cell_size), math.ceil(pixels[1] / cell_size)


@dataclass(frozen=True)
class Camera:
    """A view of the plane.

    At rest the view is offset by whole pixels, so that panning never changes how a cell is drawn.
    """

    width: int  # framebuffer pixels
    height: int
    scale: float = 1  # pixels a cell
    left: float = 0  # The view's corner lies this many pixels from the corner of cell (0, 0).
    top: float = 0

    def position_at(self, pixel: Pixel) -> tuple[float, float]:
        """Returns the point of the plane at that pixel, measured in cells and not rounded."""
        return (pixel[0] + self.left) / self.scale, (pixel[1] + self.top) / self.scale

    def cell_at(self, pixel: Pixel) -> Point:
        """Returns the cell that is drawn at the middle of that pixel."""
        x, y = self.position_at((math.floor(pixel[0]) + 0.5, math.floor(pixel[1]) + 0.5))
        return math.floor(x), math.floor(y)

    def pixel_of(self, position: tuple[float, float]) -> Pixel:
        return position[0] * self.scale - self.left, position[1] * self.scale - self.top

    def box_of(self, rect: Rect) -> tuple[Pixel, Pixel]:
        """Returns where the rectangle's top-left and bottom-right corners lie in the view."""
        return self.pixel_of((rect.x, rect.y)), self.pixel_of((rect.right, rect.bottom))

    def pixels_of(self, rect: Rect) -> Rect:
        """Returns the pixels whose middles show the rectangle. There is always at least one."""
        corners = self.box_of(rect)
        (left, top), (right, bottom) = ((math.ceil(x - 0.5), math.ceil(y - 0.5)) for x, y in corners)
        return Rect(left, top, max(1, right - left), max(1, bottom - top))

    @property
    def middle(self) -> Pixel:
        return self.width / 2, self.height / 2

    @property
    def visible(self) -> Rect:
        """The rectangle of every cell that is in view, even in part."""
        left, top = map(math.floor, self.position_at((0, 0)))
        right, bottom = map(math.ceil, self.position_at((self.width, self.height)))
        return Rect(left, top, right - left, bottom - top)

    @property
    def block(self) -> int:
        """The side, a power of two, of the smallest square of cells that fills a pixel."""
        return 1 << max(0, math.ceil(-math.log2(self.scale)))

    @property
    def centre(self) -> tuple[float, float]:
        return self.position_at(self.middle)

    def panned(self, dx: float, dy: float) -> Camera:
        return replace(self, left=round(self.left + dx), top=round(self.top + dy))

    def showing(self, position: tuple[float, float], at: Pixel, scale: float) -> Camera:
        """Returns a camera of this scale that shows `position` at the pixel `at`, offset by whole pixels."""
        return self.passing(position, at, scale).panned(0, 0)

    def passing(self, position: tuple[float, float], at: Pixel, scale: float) -> Camera:
        """Is like `showing`, but does not round to whole pixels, which would make a glide tremble."""
        return replace(self, scale=scale, left=position[0] * scale - at[0], top=position[1] * scale - at[1])

    def zoomed(self, notches: float, at: Pixel, least: float = ZOOMS[0]) -> Camera:
        """Returns the camera zoomed about a pixel, by so many notches of the wheel.

        Whole notches go from one of the sharp ZOOMS to the next. A trackpad's fractions go anywhere between.
        """
        if notches % 1:
            scale = max(min(least, self.scale), min(ZOOMS[-1], self.scale * _NOTCH**notches))
        else:
            if notches > 0:
                ahead = [zoom for zoom in ZOOMS if zoom > self.scale]
            else:
                ahead = [zoom for zoom in reversed(ZOOMS) if least <= zoom < self.scale]
            passed = ahead[: int(abs(notches))]
            scale = passed[-1] if passed else self.scale
        return self.scaled(scale, at)

    def scaled(self, scale: float, at: Pixel) -> Camera:
        anchor = math.floor(at[0]) + 0.5, math.floor(at[1]) + 0.5
        return self.showing(self.position_at(anchor), anchor, scale)

    def fitted(
        self, rect: Rect, largest: float = LARGEST_CELL, left_margin: int = 0, spare: float = 0.2
    ) -> Camera:
        """Returns a camera that shows all of the rectangle, with a little room so that its edge can be seen.

        The scale is rounded down to a whole number, which draws all cells alike, if that loses no more than
        the share `spare` of it.
        """
        room = max(1, self.width - left_margin)
        scale = max(ZOOMS[0], min(largest, 0.96 * room / rect.width, 0.96 * self.height / rect.height))
        if math.floor(scale) >= (1 - spare) * scale:
            scale = math.floor(scale)
        middle = rect.x + rect.width / 2, rect.y + rect.height / 2
        return self.showing(middle, (left_margin + room / 2, self.height / 2), scale)

    def centred_on_cells(self, rect: Rect, cell_size: float) -> Camera:
        """Returns a camera that is centred on the rectangle, with a cell's corner at the view's corner."""
        across, down = cells_to_fill((self.width, self.height), cell_size)
        left, top = rect.x + rect.width // 2 - across // 2, rect.y + rect.height // 2 - down // 2
        return replace(self, scale=cell_size, left=round(left * cell_size), top=round(top * cell_size))

    def resized(self, width: int, height: int) -> Camera:
        moved = self.panned(self.width // 2 - width // 2, self.height // 2 - height // 2)
        return replace(moved, width=width, height=height)

    def kept_inside(self, rect: Rect) -> Camera:
        """Returns the camera panned as little as it takes to show nothing outside the rectangle.

        The rectangle must be at least as large as the view.
        """
        (left, top), (right, bottom) = self.box_of(rect)
        return self.panned(max(left, min(0, right - self.width)), max(top, min(0, bottom - self.height)))

    def kept_near(self, rect: Rect) -> Camera:
        """Returns the camera panned back, if need be, so that the rectangle is not out of sight."""
        (left, top), (right, bottom) = self.box_of(rect)
        margin = min(self.width, self.height) // 8
        dx = max(0, left - self.width + margin) + min(0, right - margin)
        dy = max(0, top - self.height + margin) + min(0, bottom - margin)
        return self.panned(dx, dy)
