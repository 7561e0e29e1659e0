"""The pointer's state: the tool, and the drag under way."""

import math
from collections.abc import Collection
from typing import Literal, Protocol

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.cells.shapes import brush_stroke
from gpulife.core.cells.symmetry import Orientation
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Camera, Pixel
from gpulife.editor.tools import drags
from gpulife.editor.tools.aimed import Aimed, Row, Run
from gpulife.editor.tools.pen import Pen
from gpulife.editor.tools.selection import Selection
from gpulife.editor.tools.stamp import StampTool
from gpulife.editor.world import edits
from gpulife.editor.world.part import Part
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.world import World

Button = Literal["left", "middle", "right"]
Tool = Literal["paint", "erase", "run", "select", "pan"]
_EDGE = 2  # pixels; in full screen the pointer can get no further than the edge
_TREMBLE = 3  # pixels that the pointer may stray, as in a click, without spoiling a fine aim


class Viewer(Protocol):
    camera: Camera

    def pan(self, dx: float, dy: float) -> None: ...

    def zoom(self, notches: float, at: Pixel | None) -> None: ...

    def zoom_out_to(self, rect: Rect) -> None: ...


class Pointer(Part):
    def __init__(self, world: World, seeker: Seeker, viewer: Viewer) -> None:
        self._world, self._seeker, self._viewer = world, seeker, viewer
        self.pen, self.selection = Pen(), Selection(world)
        self.stamp_tool = StampTool(world, lambda: viewer.camera.block)
        self.tool: Tool = "paint"
        self.pixel: Pixel | None = None  # None while it is not over the board
        self.is_hidden = False  # as in full screen, once it has rested
        self.drag: drags.Drag | None = None
        self.loupe_scale = 0  # pixels a cell, while the loupe is up
        self._fine: tuple[Pixel, Point] | None = None  # the aim is so many cells from the one at that pixel
        self._button: Button | None = None
        self._wheel = 0.0
        self._scrolled = 0.0  # seconds spent past the edge

    @property
    def cell(self) -> Point | None:
        """That it aims at. The loupe and the keys can aim more finely than the pixels."""
        if not self.pixel:
            return None
        pixel, (dx, dy) = self._fine or (self.pixel, (0, 0))
        (x, y), (across, down) = self._viewer.camera.cell_at(pixel), self._moved_in_loupe
        return x + dx + across, y + dy + down

    @property
    def loupe_pixel(self) -> Pixel | None:
        """The loupe's middle. It moves a whole cell at a time, so what it shows stands still."""
        if not (self.loupe_scale and self.pixel and self._fine):
            return None
        (x, y), (across, down) = self._fine[0], self._moved_in_loupe
        return x + across * self.loupe_scale, y + down * self.loupe_scale

    @property
    def _moved_in_loupe(self) -> Point:
        if not (self.loupe_scale and self.pixel and self._fine):
            return 0, 0
        x, y = (
            round((now - then) / self.loupe_scale)
            for now, then in zip(self.pixel, self._fine[0], strict=True)
        )
        return x, y

    def magnify(self, scale: int) -> None:
        """Puts the loupe up, or with 0 away. The aim stays on its cell."""
        if scale != self.loupe_scale:
            cell, self.loupe_scale = self.cell, scale
            self._aim_at(cell)

    def nudge(self, by: Point) -> None:
        if not (self.drag or self.stamp_tool.stamp) and self.selection.area:
            self.selection.move(*by)
        elif (cell := self.cell) and (not isinstance(self.drag, Aimed) or self.drag.nudge(by)):
            self._aim_at((cell[0] + by[0], cell[1] + by[1]))

    def _aim_at(self, cell: Point | None) -> None:
        self._fine = None
        if cell and self.pixel:
            x, y = self._viewer.camera.cell_at(self.pixel)
            if self.loupe_scale or cell != (x, y):
                self._fine = self.pixel, (cell[0] - x, cell[1] - y)

    def choose(self, tool: Tool) -> None:
        self.tool = tool
        self.stamp_tool.drop()

    def press(self, button: Button, pixel: Pixel, modifiers: Collection[str] = ()) -> None:
        self.move(pixel)
        if self.drag or not (cell := self.cell):
            return
        self._button, stamp = button, self.stamp_tool.stamp
        held: dict[str, Tool] = {"Alt": "pan", "Shift": "run", "Ctrl": "select"}
        asked = next((tool for key, tool in held.items() if key in modifiers), None)
        asked = "pan" if button == "middle" or asked == "pan" else "erase" if button == "right" else asked
        if stamp and asked in (None, "run"):
            self.drag = Row(cell, self._world, self.pen, self.stamp_tool, stamp)
            self.hold_shift("Shift" in modifiers)
        elif not asked and self.selection.holds(cell) and self.tool != "pan":
            self.drag = drags.Move(cell, self._world, self.selection)
        else:
            self.drag = self._begin(asked or self.tool, cell, pixel)

    def hold_shift(self, is_held: bool) -> None:
        """Like a run, a straight row stays so when Shift is let go, as it may be to type a number."""
        if isinstance(self.drag, Row):
            self.drag.is_straight |= is_held

    def move(self, pixel: Pixel | None) -> None:
        self.pixel = pixel
        if not (pixel and self._fine and (self.loupe_scale or math.dist(pixel, self._fine[0]) <= _TREMBLE)):
            self._fine = (pixel, (0, 0)) if pixel and self.loupe_scale else None
        if self.drag and pixel and (cell := self.cell):
            self.drag.move(cell, pixel)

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
        """Trackpads send fractions of a notch."""
        if isinstance(self.drag, Aimed):
            whole = int(self._wheel + notches)
            self._wheel += notches - whole
            if whole:
                self.drag.add(whole * (1 if self.loupe_scale else self._viewer.camera.block))
        elif notches:
            self._fine = None
            self.move(self.pixel)
            self._viewer.zoom(notches, self.pixel)

    @property
    def is_scrolling(self) -> bool:
        return self._scrolled > 0

    def pass_time(self, seconds: float) -> None:
        """Moves the view after a drag that has left it, faster the further and the longer."""
        if not (self.drag and self.drag.scrolls and self.pixel):
            self._scrolled = 0
            return
        camera, seconds = self._viewer.camera, min(0.1, seconds)
        beyond = [
            min(0, at - _EDGE) + max(0, at + 1 + _EDGE - side)
            for at, side in zip(self.pixel, (camera.width, camera.height), strict=True)
        ]
        self._scrolled = self._scrolled + seconds if any(beyond) else 0
        if any(beyond):
            pace = seconds * min(20, 1 + 2 * self._scrolled)
            self._viewer.pan(*(pace * (6 * over + 200 * ((over > 0) - (over < 0))) for over in beyond))
            self.move(self.pixel)

    # These act on the stamp, or else the selection

    def turn(self, label: str, orientation: Orientation) -> None:
        if self.stamp_tool.stamp:
            self.stamp_tool.turn(orientation)
        elif self.selection.area:
            self.selection.turn(label, orientation)
        else:
            self._world.notices.info(f"Choose a stamp or select something to {label}")

    def advance(self) -> None:
        if self.stamp_tool.stamp:
            self.stamp_tool.advance()
        elif self.selection.area:
            self.selection.advance()
        else:
            self._world.notices.info("Choose a stamp or select something to advance")

    def repeat_stamp(self, scattered: bool) -> None:
        """In the selection, or else on all the grid; of an open one, on the part in view."""
        world, lattice = self._world, self.stamp_tool.lattice(scattered)
        symmetry, mode, view = self.pen.symmetry, self.stamp_tool.mode, self._viewer.camera.visible

        def job(rect: Rect | None = None) -> Job[None]:
            grid = world.board.grid
            whole = view.intersection(grid.extent) if grid.is_open else grid.rect
            yield from edits.repeat(world, rect or whole, lattice(), symmetry, mode)

        if self.selection.area:
            self.selection.edit(job)
        else:
            world.submit(job(), "Filling")

    # What is shown under it

    @property
    def aimed(self) -> Aimed | None:
        """The run or stamps that would be laid now. With no pointer, a stamp waits in the middle."""
        if self.drag or not (stamp := self.stamp_tool.stamp):
            return self.drag if isinstance(self.drag, Aimed) else None
        cell = self.cell or self._viewer.camera.cell_at(self._viewer.camera.middle)
        return Row(cell, self._world, self.pen, self.stamp_tool, stamp)

    @property
    def is_aiming(self) -> bool:
        return bool(self.drag or self.stamp_tool.stamp or self.loupe_scale)

    def brush_outline(self) -> list[Cells]:
        if (
            self.drag
            or self.stamp_tool.stamp
            or self.is_hidden
            or not self.cell
            or self.tool in ("select", "pan")
        ):
            return []
        size = 1 if self.tool == "run" else self.pen.size
        return self.pen.images(brush_stroke(self.cell, self.cell, size), self._world.board.grid)

    def _begin(self, tool: Tool, cell: Point, pixel: Pixel) -> drags.Drag:
        match tool:
            case "pan":
                return drags.Pan(cell, pixel, self._viewer.pan)
            case "run":
                viewer = self._viewer
                return Run(cell, self._world, self.pen, lambda: viewer.camera.scale, viewer.zoom_out_to)
            case "select":
                return drags.Select(cell, self.selection)
            case "paint" | "erase":
                mode: Literal["add", "erase"] = "add" if tool == "paint" else "erase"
                return drags.Stroke(cell, self._world, self._seeker, self.pen, mode)
