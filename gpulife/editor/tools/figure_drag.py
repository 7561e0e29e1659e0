"""The drag that lays a line at any angle, a box or a ring. It is aimed just as a run is."""

import math
import random
from collections.abc import Callable
from functools import lru_cache

from gpulife.core.cells import figures, symmetry
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.figures import Figure
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.cells.shapes import MAX_RUN_LENGTH, line
from gpulife.editor.tools.aimed import Run
from gpulife.editor.tools.pen import Pen
from gpulife.editor.world.edits import MANY_CELLS
from gpulife.editor.world.world import World

# A preview is asked for several times a frame, and mostly stays the same.
_sprayed = lru_cache(maxsize=1)(figures.sprayed)


@lru_cache(maxsize=1)
def _drawn(figure: Figure, size: Point, signs: Point, is_filled: bool) -> Cells:
    """Returns the cells for a drag that began at (0, 0)."""
    (width, height), (across, down) = size, signs
    far = across * (width - 1), down * (height - 1)
    if figure == "line":
        return line((0, 0), far)
    if figure == "box":
        return figures.box(width, height, is_filled).moved(min(0, far[0]), min(0, far[1]))
    return figures.ring(width, height, is_filled).moved(-(width // 2), -(height // 2))


class FigureDrag(Run):
    """A line or a box goes from corner to corner, and a ring grows from its centre.

    One number that is typed makes a square or a circle, or sets a line's length. After an x comes the height.
    """

    def __init__(
        self,
        cell: Point,
        world: World,
        pen: Pen,
        scale: Callable[[], float],
        when_grown: Callable[[Rect], object],
    ) -> None:
        super().__init__(cell, world, pen, scale, when_grown)
        self.label = self._figure = pen.figure
        self.is_square = False  # Shift is held.
        self._chosen_height = 0
        self._types_height = False
        self._seed = random.getrandbits(32)

    @property
    def size(self) -> Point:
        """The width and height of its bounds."""
        dx, dy = abs(self.end[0] - self.start[0]), abs(self.end[1] - self.start[1])
        if chosen := self._chosen_length:
            if self._figure != "line" or self._chosen_height:
                return chosen, self._chosen_height or chosen
            shorter = 1 + round((chosen - 1) * min(dx, dy) / max(1, dx, dy))
            return (chosen, shorter) if dx >= dy else (shorter, chosen)
        if self.is_square and self._figure != "line":
            dx = dy = round(math.hypot(dx, dy)) if self._figure == "ring" else max(dx, dy)
        reach = 2 if self._figure == "ring" else 1
        return min(MAX_RUN_LENGTH, reach * dx + 1), min(MAX_RUN_LENGTH, reach * dy + 1)

    @property
    def number(self) -> int:
        if self._types_height:
            return self.size[1]
        return self._chosen_length or max(self.size)

    @property
    def is_shown_whole(self) -> bool:
        return not self._is_solid or self._solid().population <= MANY_CELLS

    def set_number(self, number: int) -> None:
        if self._types_height:
            self._chosen_height = max(0, min(MAX_RUN_LENGTH, number))
        else:
            super().set_number(number)
            self._chosen_height = 0

    def begin_height(self) -> None:
        """The digits that follow give the height."""
        self._chosen_length = self._chosen_length or self.size[0]
        self._types_height, self._typed = True, 0

    def add(self, amount: int) -> None:
        """The wheel keeps the proportions."""
        width, height = self.size
        factor = max(1, max(width, height) + amount) / max(width, height)
        self._choose((round(width * factor), round(height * factor)))

    def nudge(self, by: Point) -> bool:
        """A nudge moves its far corner."""
        if not self._chosen_length:
            return True
        (width, height), (across, down) = self.size, self._signs
        self._choose((width + across * by[0], height + down * by[1]))
        return False

    def _choose(self, size: Point) -> None:
        self._chosen_length, self._chosen_height = (max(1, min(MAX_RUN_LENGTH, side)) for side in size)
        self._types_height, self._typed = False, 0

    @property
    def _signs(self) -> Point:
        return (1 if self.end[0] >= self.start[0] else -1), (1 if self.end[1] >= self.start[1] else -1)

    @property
    def _is_solid(self) -> bool:
        return self._pen.is_filled and self._figure != "line"

    def _solid(self) -> Cells:
        return _drawn(self._figure, self.size, self._signs, self._is_solid)

    def _cells(self) -> Cells:
        """A large spray is shown as the solid shape, since making it would hold up every frame."""
        is_sprayed = self._is_solid and self._pen.sprays and self.is_shown_whole
        cells = _sprayed(self._solid(), self._pen.density, self._seed) if is_sprayed else self._solid()
        return cells.moved(*self.start)

    def _parts_to_lay(self) -> Callable[[], list[Cells]]:
        if self.is_shown_whole or not self._pen.sprays:
            return super()._parts_to_lay()
        solid, density = self._placed(self._cells()), self._pen.density
        mirrors, grid = self._pen.symmetry, self._world.board.grid
        return lambda: symmetry.images(figures.sprayed(solid, density, self._seed), mirrors, grid)

    def _described(self, fitting: str) -> str:
        width, height = self.size
        text = f"{self._figure.capitalize()} {width:,} × {height:,}"
        if self._figure == "line":
            text += f", at {math.degrees(math.atan2(height - 1, width - 1)):.0f}°"
        return f"{text}: {fitting}" if fitting else text
