"""The pointer's state: the tool, the stamp in hand and the drag under way."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, get_args

from gpulife.core import sources, symmetry
from gpulife.core.camera import Pixel
from gpulife.core.cells import Cells
from gpulife.core.errors import GpulifeError
from gpulife.core.formats import Document
from gpulife.core.geometry import Grid, Point
from gpulife.core.jobs import Job
from gpulife.core.shapes import Shape, brush_stroke
from gpulife.editor import drags, edits, selection
from gpulife.gpu.board import Board

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

Button = Literal["left", "middle", "right"]
Tool = Literal["paint", "erase", "run", "select", "pan"]
StampMode = Literal["add", "replace", "toggle"]
STAMP_MODES: tuple[StampMode, ...] = get_args(StampMode)
_EDGE = 2  # pixels; in full screen the pointer can get no further than the edge


@dataclass(frozen=True)
class Stamp:
    title: str
    cells: Cells
    advanced: int = 0  # generations

    def centred_on(self, cell: Point) -> Cells:
        cells = self.cells.at_origin()
        return cells.moved(cell[0] - cells.width // 2, cell[1] - cells.height // 2)


class Tools:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.tool: Tool = "paint"
        self.stamp: Stamp | None = None
        self.stamp_mode: StampMode = "add"
        self.symmetry: symmetry.Symmetry = "none"
        self.shape: Shape = "run"
        self.arms = 3
        self.snapping = False
        self.pointer: Pixel | None = None  # None while it is not over the board
        self.drag: drags.Drag | None = None
        self._button: Button | None = None
        self._wheel = 0.0
        self._scrolled = 0.0  # seconds spent past the edge
        self._previewed: tuple[object, list[Cells]] = None, []

    @property
    def cell(self) -> Point | None:
        return self.pointer and self._editor.stage.camera.cell_at(self.pointer)

    def choose(self, tool: Tool) -> None:
        self.tool, self.stamp = tool, None

    def images(self, cells: Cells) -> list[Cells]:
        return symmetry.images(cells, self.symmetry, self._editor.board.grid)

    # The pointer

    def press(self, button: Button, pixel: Pixel, modifiers: Collection[str] = ()) -> None:
        editor, self.pointer = self._editor, pixel
        if self.drag:
            return
        editor.catch_up()
        self._button = button
        selected = editor.stage.selection
        inside = selected is not None and selected.holds(editor.stage.camera.cell_at(pixel))
        if button == "middle" or "Alt" in modifiers:
            self.drag = drags.Pan(editor, pixel)
        elif button == "right":
            self.drag = drags.Stroke(editor, pixel, "erase")
        elif "Shift" in modifiers:
            self.drag = drags.Run(editor, pixel)
        elif "Ctrl" in modifiers:
            self.drag = drags.Select(editor, pixel)
        elif self.stamp:
            mode = self.stamp_mode
            edits.place(
                editor, "stamp", self.aim(), "toggle" if mode == "toggle" else "add", mode == "replace"
            )
        elif selected and inside and self.tool != "pan":
            self.drag = drags.Move(editor, pixel, selected)
        elif self.tool in ("paint", "erase"):
            self.drag = drags.Stroke(editor, pixel, "add" if self.tool == "paint" else "erase")
        else:
            self.drag = {"run": drags.Run, "select": drags.Select, "pan": drags.Pan}[self.tool](editor, pixel)

    def move(self, pixel: Pixel | None) -> None:
        self.pointer = pixel
        if self.drag and pixel:
            self.drag.move(pixel)

    def release(self, button: Button | None = None) -> None:
        """With no button, ends the drag whichever began it."""
        if self.drag and button in (None, self._button):
            drag, self.drag = self.drag, None
            drag.finish()

    def cancel(self) -> None:
        if self.drag:
            drag, self.drag = self.drag, None
            drag.cancel()

    def wheel(self, notches: float) -> None:
        """Touchpads send fractions of a notch."""
        self._wheel += notches
        steps, self._wheel = int(self._wheel), self._wheel - int(self._wheel)
        if steps and isinstance(self.drag, drags.Run):
            self.drag.lengthen(steps)
        elif steps:
            self._editor.stage.zoom(steps, self.pointer)

    def scroll_past_edge(self, seconds: float) -> bool:
        """Moves the view after a drag that has left it, faster the further and the longer."""
        if not (self.drag and self.drag.scrolls and self.pointer):
            return False
        camera = self._editor.stage.camera
        beyond = [
            min(0, at - _EDGE) + max(0, at + 1 + _EDGE - side)
            for at, side in zip(self.pointer, (camera.width, camera.height), strict=True)
        ]
        self._scrolled = self._scrolled + seconds if any(beyond) else 0
        if any(beyond):
            pace = seconds * min(20, 1 + 2 * self._scrolled)
            self._editor.stage.pan(*(pace * (6 * over + 200 * ((over > 0) - (over < 0))) for over in beyond))
            self.drag.move(self.pointer)
        return any(beyond)

    # What is shown under it

    def aim(self) -> list[Cells]:
        """The run or stamp that would be placed now, with its symmetric copies."""
        if isinstance(self.drag, drags.Run):
            return self.drag.preview()
        if self.drag or not (self.stamp and self.cell):
            return []
        key = self.stamp, self.cell, self.symmetry, self._editor.board.grid
        if key != self._previewed[0]:  # mirroring a large stamp is too slow for every frame
            self._previewed = key, self.images(self.stamp.centred_on(self.cell))
        return self._previewed[1]

    def brush_outline(self) -> list[Cells]:
        if self.drag or self.stamp or not self.cell or self.tool in ("select", "pan"):
            return []
        size = 1 if self.tool == "run" else self._editor.settings.brush_size
        return self.images(brush_stroke(self.cell, self.cell, size))

    # The stamp

    def take(self, name: str) -> None:
        self.hold(sources.as_document(sources.load(name)), name)

    def hold(self, document: Document, fallback_title: str) -> None:
        editor = self._editor
        if not document.cells:
            raise GpulifeError("that pattern has no live cells to stamp")
        self.stamp, editor.stage.selection = Stamp(document.name or fallback_title, document.cells), None
        for warning in document.warnings:
            editor.notices.warn(warning)
        if document.rule and document.rule != editor.board.rule:
            editor.notices.warn(
                f"This pattern is meant for {document.rule}, and the board runs {editor.board.rule}"
            )
        grid = editor.board.grid
        if document.cells.width > grid.width or document.cells.height > grid.height:
            editor.notices.warn("This pattern is larger than the grid, so a stamp of it will be clipped")

    def transform(self, label: str, transform: Callable[[Cells], Cells]) -> None:
        """Turns or flips the stamp, or else the selection."""
        if self.stamp:
            self.stamp = replace(self.stamp, cells=transform(self.stamp.cells))
        elif self._editor.stage.selection:
            selection.rearrange(self._editor, label, transform)
        else:
            self._editor.notices.info(f"Choose a stamp or select something to {label}")

    def advance_stamp(self) -> None:
        def job() -> Job[None]:
            stamp, editor = self.stamp, self._editor
            if stamp is None:
                raise GpulifeError("there is no stamp to advance: 1 to 9 choose one")
            grid = Grid(stamp.cells.width + 2, stamp.cells.height + 2)
            with closing(Board(editor.gpu, grid, editor.board.rule)) as board:
                yield from board.paint(stamp.cells.at_origin().moved(1, 1))
                yield from board.advance(1)
                cells = board.read_cells(grid.rect)
            if not cells:
                raise GpulifeError("the stamp would die out")
            if self.stamp is stamp:
                self.stamp = Stamp(stamp.title, cells, stamp.advanced + 1)

        self._editor.work.add(job(), "Advancing the stamp")
