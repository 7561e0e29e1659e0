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
from gpulife.editor.tools.figure_drag import FigureDrag
from gpulife.editor.tools.pen import Pen
from gpulife.editor.tools.selection import Selection
from gpulife.editor.tools.stamp import StampTool
from gpulife.editor.world import edits
from gpulife.editor.world.part import Part
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.world import World

Button = Literal["left", "middle", "right"]
Tool = Literal["paint", "erase", "run", "select", "pan"]
# This many pixels inside the window count as past its edge, which in full screen the pointer cannot cross.
_EDGE = 2
_TREMBLE = 3  # The pointer may stray this many pixels, as in a click, without spoiling a fine aim.


class Viewer(Protocol):
    """What the pointer needs from the camera's controller."""

    camera: Camera

    def pan(self, dx: float, dy: float) -> None: ...

    def zoom(self, notches: float, at: Pixel | None) -> None: ...

    def zoom_out_to(self, rect: Rect) -> None: ...


def _tool_asked_for(button: Button, modifiers: Collection[str]) -> Tool | None:
    """Returns the tool that a button or a held key uses in place of the chosen one, if there is any."""
    if button == "middle" or "Alt" in modifiers:
        return "pan"
    if button == "right":
        return "erase"
    if "Shift" in modifiers:
        return "run"
    return "select" if "Ctrl" in modifiers else None


class Pointer(Part):
    def __init__(self, world: World, seeker: Seeker, viewer: Viewer) -> None:
        self._world, self._seeker, self._viewer = world, seeker, viewer
        self.pen = Pen()
        self.selection = Selection(world)
        self.stamp_tool = StampTool(world, lambda: viewer.camera.block)
        self.stamp_tool.remade.listen(self._make_room_for)
        self.tool: Tool = "paint"
        self.pixel: Pixel | None = None  # It is None while the pointer is not over the board.
        self.is_hidden = False  # In full screen, a pointer that rests is hidden.
        self.drag: drags.Drag | None = None
        self.loupe_scale = 0  # This is the loupe's pixels a cell, or 0 while it is away.
        # The loupe and the arrow keys aim more finely than the pixels can. Such an aim is a pixel, and an
        # offset in cells from the cell under that pixel.
        self._fine_aim: tuple[Pixel, Point] | None = None
        self._button: Button | None = None
        self._wheel = 0.0  # This fraction of a notch has yet to be used.
        self._seconds_past_edge = 0.0

    @property
    def cell(self) -> Point | None:
        """The cell that is aimed at. With a fine aim, that need not be the one under the pointer."""
        if not self.pixel:
            return None
        pixel, (dx, dy) = self._fine_aim or (self.pixel, (0, 0))
        x, y = self._viewer.camera.cell_at(pixel)
        across, down = self._moved_in_loupe
        return x + dx + across, y + dy + down

    @property
    def loupe_pixel(self) -> Pixel | None:
        """The pixel at the loupe's middle. It moves a whole cell at a time, so its picture stands still."""
        if not (self.loupe_scale and self.pixel and self._fine_aim):
            return None
        (x, y), (across, down) = self._fine_aim[0], self._moved_in_loupe
        return x + across * self.loupe_scale, y + down * self.loupe_scale

    @property
    def _moved_in_loupe(self) -> Point:
        """How many of the loupe's cells the pointer has crossed since the fine aim was taken."""
        if not (self.loupe_scale and self.pixel and self._fine_aim):
            return 0, 0
        x, y = (
            round((now - then) / self.loupe_scale)
            for now, then in zip(self.pixel, self._fine_aim[0], strict=True)
        )
        return x, y

    def magnify(self, scale: int) -> None:
        """Shows the loupe at that scale, or puts it away if the scale is 0. The aim stays on its cell."""
        if scale != self.loupe_scale:
            cell = self.cell
            self.loupe_scale = scale
            self._aim_at(cell)

    def nudge(self, by: Point) -> None:
        """Moves the selection by that many cells, or the aim if there is a drag, a stamp or no selection."""
        if not (self.drag or self.stamp_tool.stamp) and self.selection.area:
            self.selection.move(*by)
        elif (cell := self.cell) and (not isinstance(self.drag, Aimed) or self.drag.nudge(by)):
            self._aim_at((cell[0] + by[0], cell[1] + by[1]))

    def _aim_at(self, cell: Point | None) -> None:
        self._fine_aim = None
        if cell and self.pixel:
            x, y = self._viewer.camera.cell_at(self.pixel)
            if self.loupe_scale or cell != (x, y):
                self._fine_aim = self.pixel, (cell[0] - x, cell[1] - y)

    def choose(self, tool: Tool) -> None:
        self.tool = tool
        self.stamp_tool.drop()

    def press(self, button: Button, pixel: Pixel, modifiers: Collection[str] = ()) -> None:
        self.move(pixel)
        if self.drag or not (cell := self.cell):
            return
        self._button = button
        stamp = self.stamp_tool.stamp
        asked = _tool_asked_for(button, modifiers)
        if stamp and asked in (None, "run"):
            self.drag = Row(cell, self._world, self.pen, self.stamp_tool, stamp)
            self.hold_shift("Shift" in modifiers)
        elif not asked and self.selection.holds(cell) and self.tool != "pan":
            self.drag = drags.Move(cell, self._world, self.selection)
        elif not asked and self.tool == "run" and self.pen.figure != "run":
            viewer = self._viewer
            self.drag = FigureDrag(
                cell, self._world, self.pen, lambda: viewer.camera.scale, viewer.zoom_out_to
            )
        else:
            self.drag = self._begin(asked or self.tool, cell, pixel)

    def hold_shift(self, is_held: bool) -> None:
        """Shift makes a square or a circle, and straightens a row of stamps. A row stays straight if Shift is
        let go, as it may be to type a number."""
        if isinstance(self.drag, Row):
            self.drag.is_straight |= is_held
        elif isinstance(self.drag, FigureDrag):
            self.drag.is_square = is_held

    def move(self, pixel: Pixel | None) -> None:
        self.pixel = pixel
        aim = self._fine_aim
        keeps_fine_aim = pixel and aim and (self.loupe_scale or math.dist(pixel, aim[0]) <= _TREMBLE)
        if not keeps_fine_aim:
            self._fine_aim = (pixel, (0, 0)) if pixel and self.loupe_scale else None
        if self.drag and pixel and (cell := self.cell):
            self.drag.move(cell, pixel)

    def release(self, button: Button | None = None) -> None:
        """Finishes the drag if that button began it. With no button, it finishes any drag."""
        if self.drag and button in (None, self._button):
            drag, self.drag = self.drag, None
            drag.finish()

    def cancel(self) -> None:
        if self.drag:
            drag, self.drag = self.drag, None
            drag.cancel()

    def wheel(self, notches: float) -> None:
        """Changes the number of an aimed drag or the size of a word or picture, or else zooms. Trackpads send
        fractions of a notch."""
        if isinstance(self.drag, Aimed):
            whole = int(self._wheel + notches)
            self._wheel += notches - whole
            if whole:
                self.drag.add(whole * (1 if self.loupe_scale else self._viewer.camera.block))
        elif self.stamp_tool.recipe and not self.drag:
            self.stamp_tool.scale(notches)
        elif notches:
            self._fine_aim = None
            self.move(self.pixel)
            self._viewer.zoom(notches, self.pixel)

    @property
    def is_scrolling(self) -> bool:
        return self._seconds_past_edge > 0

    def pass_time(self, seconds: float) -> None:
        """Pans after a drag that has left the window, faster the further out and the longer it is there."""
        if not (self.drag and self.drag.scrolls and self.pixel):
            self._seconds_past_edge = 0
            return
        camera = self._viewer.camera
        seconds = min(0.1, seconds)
        beyond = [
            min(0, at - _EDGE) + max(0, at + 1 + _EDGE - side)
            for at, side in zip(self.pixel, (camera.width, camera.height), strict=True)
        ]
        self._seconds_past_edge = self._seconds_past_edge + seconds if any(beyond) else 0
        if any(beyond):
            pace = seconds * min(20, 1 + 2 * self._seconds_past_edge)
            speeds = [6 * over + math.copysign(200, over) if over else 0 for over in beyond]
            self._viewer.pan(pace * speeds[0], pace * speeds[1])
            self.move(self.pixel)

    # Commands for the stamp, or for the selection if there is no stamp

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
        """Fills the selection with copies of the stamp. With no selection it fills the grid, or the part in
        view if the grid is open.
        """
        world = self._world
        lattice = self.stamp_tool.lattice(scattered)
        symmetry, mode = self.pen.symmetry, self.stamp_tool.mode
        view = self._viewer.camera.visible

        def filling(rect: Rect | None = None) -> Job[None]:
            grid = world.board.grid
            whole = view.intersection(grid.extent) if grid.is_open else grid.rect
            yield from edits.repeat(world, rect or whole, lattice(), symmetry, mode)

        if self.selection.area:
            self.selection.edit(filling)
        else:
            world.submit(filling(), "Filling")

    # What is shown under the pointer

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
        has_brush = self.tool not in ("select", "pan") and not self.stamp_tool.stamp
        if not has_brush or self.drag or self.is_hidden or not self.cell:
            return []
        size = 1 if self.tool == "run" else self.pen.size
        return self.pen.images(brush_stroke(self.cell, self.cell, size), self._world.board.grid)

    def _make_room_for(self, cells: Cells) -> None:
        """Zooms out if a word or a picture has outgrown the view, and so lets the grid grow for it."""
        camera = self._viewer.camera
        if cells.width > 0.9 * camera.visible.width or cells.height > 0.9 * camera.visible.height:
            x, y = camera.cell_at(camera.middle)
            around = Rect(x - cells.width // 2, y - cells.height // 2, cells.width, cells.height)
            self._viewer.zoom_out_to(around.grown(max(around[2:]) // 8))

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
