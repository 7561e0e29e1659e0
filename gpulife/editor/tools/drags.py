"""What a held button is doing: one small class for each gesture."""

import random
from collections.abc import Callable

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.figures import sprayed
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.cells.shapes import brush_stroke, onto
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Pixel
from gpulife.editor.tools.pen import Pen
from gpulife.editor.tools.selection import Selection, kept_on
from gpulife.editor.world import edits
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Mode


class Drag:
    """A gesture, from the press of a button until it is let go or cancelled."""

    holds_simulation = False  # If true, the board stands still during the drag.
    scrolls = False  # If true, the view follows a pointer that leaves the window.

    def __init__(self, cell: Point) -> None:
        self.start = self.end = cell

    def move(self, cell: Point, pixel: Pixel) -> None:
        self.end = cell

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def preview(self) -> list[Cells]:
        return []

    def caption(self) -> str:
        return ""


class Pan(Drag):
    def __init__(self, cell: Point, pixel: Pixel, pan: Callable[[float, float], None]) -> None:
        super().__init__(cell)
        self._last, self._pan = pixel, pan

    def move(self, cell: Point, pixel: Pixel) -> None:
        if pixel != self._last:
            self._pan(round(self._last[0]) - round(pixel[0]), round(self._last[1]) - round(pixel[1]))
        self._last = pixel


class Stroke(Drag):
    """A stroke of the brush, which paints or erases. A click with the one-cell brush toggles its cell."""

    holds_simulation = True

    def __init__(self, cell: Point, world: World, seeker: Seeker, pen: Pen, mode: Mode) -> None:
        super().__init__(cell)
        self._world, self._seeker, self._pen = world, seeker, pen
        self._mode: Mode = mode
        self._may_toggle = mode == "add" and pen.size == 1
        self._seed = random.getrandbits(32)  # of the spray
        self._was_alive = False
        self._edit: edits.Edit | None = None
        self._paint(cell, mode)

    def move(self, cell: Point, pixel: Pixel) -> None:
        previous, self.end = self.end, cell
        if cell != previous:
            self._may_toggle = False
            self._paint(previous, self._mode)

    def finish(self) -> None:
        def finishing() -> Job[None]:
            if self._edit:
                self._edit.finish()
            yield

        if self._may_toggle:  # The press has painted the cell, so one that was alive is erased now.
            self._paint(self.end, "erase", only_if_alive=True)
        self._world.tasks.add(finishing(), "Painting")

    def cancel(self) -> None:
        def cancelling() -> Job[None]:
            if self._edit:
                yield from self._edit.cancel(self._seeker.to)

        self._world.tasks.add(cancelling(), "Painting")

    def _paint(self, origin: Point, mode: Mode, only_if_alive: bool = False) -> None:
        world, grid = self._world, self._world.board.grid
        stroke = brush_stroke(origin, self.end, self._pen.size)
        if mode == "add" and self._pen.sprays and self._pen.size > 1:
            stroke = sprayed(stroke, self._pen.density, self._seed)
        segment = Cells.empty().union(*self._pen.images(stroke, grid))

        def painting() -> Job[None]:
            if self._edit is None and self._pen.size == 1:
                under = onto(stroke, world.board.grid)
                self._was_alive = bool(world.board.read_cells(under.bounds).within_states(2))
            if self._was_alive or not only_if_alive:
                if not (self._edit and self._edit.can_go_on):
                    self._edit = yield from edits.Edit.begin(world, "stroke")
                yield from self._edit.paint(segment, mode)

        if onto(segment, grid):
            world.submit(painting(), "Painting")


class Select(Drag):
    scrolls = True

    def __init__(self, cell: Point, selection: Selection) -> None:
        super().__init__(cell)
        self._selection = selection
        selection.select(None)

    def move(self, cell: Point, pixel: Pixel) -> None:
        self.end = cell
        if self._selection.area or cell != self.start:
            self._selection.select(Rect.spanning(self.start, cell))

    def cancel(self) -> None:
        self._selection.select(None)

    def caption(self) -> str:
        rect = self._selection.outline
        return f"{rect.width:,} × {rect.height:,}" if rect else ""


class Move(Drag):
    """A drag that carries the selection. Its cells move only when it is let go."""

    holds_simulation = scrolls = True

    def __init__(self, cell: Point, world: World, selection: Selection) -> None:
        super().__init__(cell)
        self._world, self._selection = world, selection
        self._cells = Cells.empty()  # The ghost is empty until a task has read the selection.
        selection.peek(lambda cells: setattr(self, "_cells", cells))

    @property
    def offset(self) -> Point:
        grid = self._world.board.grid
        source = self._selection.outline or grid.rect
        target = kept_on(source.moved(self.end[0] - self.start[0], self.end[1] - self.start[1]), grid)
        return target.x - source.x, target.y - source.y

    def preview(self) -> list[Cells]:
        source = self._selection.outline
        return [self._cells.moved(*source[:2]).moved(*self.offset)] if source and any(self.offset) else []

    def caption(self) -> str:
        return "{:+,}, {:+,}".format(*self.offset)

    def finish(self) -> None:
        if any(self.offset):
            self._selection.move(*self.offset)
