"""What a held button is doing: one small class for each gesture."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from gpulife.core.camera import Pixel
from gpulife.core.cells import Cells
from gpulife.core.geometry import Point, Rect
from gpulife.core.jobs import Job
from gpulife.core.shapes import MAX_RUN_LENGTH, brush_stroke, run_shape
from gpulife.editor import edits, selection
from gpulife.editor.history import Entry
from gpulife.gpu.board import Mode

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_SNAP_PIXELS = 24
_TAN_22_5 = math.tan(math.pi / 8)


class Drag:
    holds_simulation = False
    scrolls = False  # whether the view follows a pointer that leaves the window

    def __init__(self, editor: Editor, pixel: Pixel) -> None:
        self.editor = editor
        self.start = self.end = editor.stage.camera.cell_at(pixel)

    def move(self, pixel: Pixel) -> None:
        self.end = self.editor.stage.camera.cell_at(pixel)

    def finish(self) -> None:
        pass

    def cancel(self) -> None:
        pass

    def preview(self) -> list[Cells]:
        return []

    def caption(self) -> str:
        return ""


class Pan(Drag):
    def __init__(self, editor: Editor, pixel: Pixel) -> None:
        super().__init__(editor, pixel)
        self._last = pixel

    def move(self, pixel: Pixel) -> None:
        self.editor.stage.pan(round(self._last[0]) - round(pixel[0]), round(self._last[1]) - round(pixel[1]))
        self._last = pixel


class Stroke(Drag):
    """Paints or erases. A click with the one-cell brush toggles."""

    holds_simulation = True

    def __init__(self, editor: Editor, pixel: Pixel, mode: Mode) -> None:
        super().__init__(editor, pixel)
        self._mode: Mode = mode
        self._size = editor.settings.brush_size
        self._may_toggle = mode == "add" and self._size == 1
        self._was_alive = self._begun = False
        self._could_redo: list[Entry] = []
        self._lay(self.start, mode)

    def move(self, pixel: Pixel) -> None:
        previous = self.end
        super().move(pixel)
        if self.end != previous:
            self._may_toggle = False
            self._lay(previous, self._mode)

    def finish(self) -> None:
        if self._may_toggle:
            self.editor.work.add(self._toggle_off(self._segment(self.end)))

    def cancel(self) -> None:
        def job() -> Job[None]:
            if self._begun:
                yield from self.editor.history.undo()
                self.editor.history.undone = self._could_redo

        self.editor.work.add(job())

    def _segment(self, origin: Point) -> Cells:
        images = self.editor.tools.images(brush_stroke(origin, self.end, self._size))
        return Cells.empty().union(*images).clipped(self.editor.board.grid.rect)

    def _lay(self, origin: Point, mode: Mode) -> None:
        def job(cells: Cells) -> Job[None]:
            if not self._begun:
                self._begun, self._could_redo = True, list(self.editor.history.undone)
                self.editor.history.begin("stroke")
                self._was_alive = bool(self.editor.board.read_cells(Rect(*self.start, 1, 1)))
            yield from edits.blit(self.editor, cells, mode)

        if cells := self._segment(origin):
            self.editor.work.add(job(cells), "Painting")

    def _toggle_off(self, cells: Cells) -> Job[None]:
        if self._was_alive:
            yield from edits.blit(self.editor, cells, "erase")


class Run(Drag):
    holds_simulation = scrolls = True

    def __init__(self, editor: Editor, pixel: Pixel) -> None:
        super().__init__(editor, pixel)
        self._exact = 0  # a length set by wheel or digits, which the pointer then leaves alone
        self._typing = False

    @property
    def direction(self) -> Point:
        dx, dy = self.end[0] - self.start[0], self.end[1] - self.start[1]
        least = _TAN_22_5 * max(abs(dx), abs(dy))
        x, y = (int(math.copysign(abs(offset) > least, offset)) for offset in (dx, dy))
        return (x, y) if x or y else (1, 0)

    @property
    def length(self) -> int:
        x, y = self.direction
        along = (self.end[0] - self.start[0]) * x + (self.end[1] - self.start[1]) * y
        return min(MAX_RUN_LENGTH, self._exact or 1 + along // (abs(x) + abs(y)))

    def lengthen(self, cells: int) -> None:
        self._exact, self._typing = max(1, self.length + cells), False

    def type_digit(self, digit: int) -> None:
        self._exact, self._typing = min(MAX_RUN_LENGTH, self._exact * 10 * self._typing + digit), True

    def erase_digit(self) -> None:
        self._exact, self._typing = self._exact // 10 * self._typing, True

    def preview(self) -> list[Cells]:
        tools = self.editor.tools
        cells = run_shape(tools.shape, self.length, tools.arms, self.direction).moved(*self.start)
        return tools.images(self._snapped(cells) if tools.snapping else cells)

    def caption(self) -> str:
        tools = self.editor.tools
        shape = {"run": "", "spiral": f", spiral arms {tools.arms}", "broken": ", broken"}[tools.shape]
        return f"{self.length:,} cell{'s' * (self.length > 1)}{shape}"

    def finish(self) -> None:
        edits.place(self.editor, "run", self.preview(), "add")

    def _snapped(self, cells: Cells) -> Cells:
        """Each axis on its own: the middle jumps to a centre line that is near."""
        (x, y, width, height), centre = cells.bounds, self.editor.board.grid.centre
        near = max(1.0, _SNAP_PIXELS / self.editor.stage.camera.scale)
        dx, dy = centre[0] - width // 2 - x, centre[1] - height // 2 - y
        return cells.moved(dx * (abs(dx) <= near), dy * (abs(dy) <= near))


class Select(Drag):
    scrolls = True

    def __init__(self, editor: Editor, pixel: Pixel) -> None:
        super().__init__(editor, pixel)
        editor.stage.selection = editor.tools.stamp = None

    def move(self, pixel: Pixel) -> None:
        super().move(pixel)
        stage = self.editor.stage
        if stage.selection or self.end != self.start:
            rect = Rect.spanning(self.start, self.end).intersection(stage.board.grid.rect)
            stage.selection = rect if rect.area else None

    def cancel(self) -> None:
        self.editor.stage.selection = None

    def caption(self) -> str:
        rect = self.editor.stage.selection
        return f"{rect.width:,} × {rect.height:,}" if rect else ""


class Move(Drag):
    """Carries the selection, which stops at the grid's edges so that no cell is lost."""

    holds_simulation = scrolls = True

    def __init__(self, editor: Editor, pixel: Pixel, source: Rect) -> None:
        super().__init__(editor, pixel)
        self._source, self._cells = source, Cells.empty()
        editor.work.add(self._lift(), "Lifting")

    @property
    def offset(self) -> Point:
        grid, source = self.editor.board.grid, self._source
        return (
            max(-source.x, min(self.end[0] - self.start[0], grid.width - source.right)),
            max(-source.y, min(self.end[1] - self.start[1], grid.height - source.bottom)),
        )

    def preview(self) -> list[Cells]:
        return [self._cells.moved(*self.offset)] if any(self.offset) else []

    def caption(self) -> str:
        return "{:+,}, {:+,}".format(*self.offset)

    def finish(self) -> None:
        if any(self.offset):
            selection.move(self.editor, self._source, *self.offset)

    def _lift(self) -> Job[None]:
        self._cells = yield from selection.read(self.editor, self._source)
