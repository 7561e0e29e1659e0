"""The drags that only show a ghost until they are let go: a run, and a row of stamps."""

from collections.abc import Callable
from functools import lru_cache

from gpulife.core.cells import repeats, symmetry
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect
from gpulife.core.cells.lettering import Lettering
from gpulife.core.cells.shapes import MAX_RUN_LENGTH, direction_of, onto, run_shape
from gpulife.core.system.jobs import Job
from gpulife.core.system.plain_text import counted
from gpulife.editor.tools.drags import Drag
from gpulife.editor.tools.pen import Pen
from gpulife.editor.tools.stamp import Stamp, StampTool, in_step
from gpulife.editor.world import edits
from gpulife.editor.world.edits import StampMode
from gpulife.editor.world.world import World

_SNAP_PIXELS = 24

# A preview is asked for several times a frame, and mostly stays the same.
_run_shape = lru_cache(maxsize=1)(run_shape)
_row = lru_cache(maxsize=1)(repeats.row)
_images = lru_cache(maxsize=1)(symmetry.images)


class Aimed(Drag):
    """A drag that lays nothing until it is let go. Meanwhile the wheel and the digits set its `number`."""

    holds_simulation = scrolls = True
    mode: StampMode = "add"

    def __init__(self, cell: Point, world: World, pen: Pen) -> None:
        super().__init__(cell)
        self._world, self._pen = world, pen
        self._typed = 0  # The digits typed so far make this number.

    @property
    def grid(self) -> Grid:
        """The grid that the cells will be laid on."""
        return self._world.board.grid

    @property
    def is_shown_whole(self) -> bool:
        """Whether `preview` has all the cells that will be laid."""
        return True

    @property
    def number(self) -> int:
        raise NotImplementedError

    def set_number(self, number: int) -> None:
        raise NotImplementedError

    def add(self, amount: int) -> None:
        self.set_number(self.number + amount)
        self._typed = 0

    def type_digit(self, digit: int) -> None:
        self._type(self._typed * 10 + digit)

    def erase_digit(self) -> None:
        self._type(self._typed // 10)

    def _type(self, number: int) -> None:
        self.set_number(number)
        self._typed = min(number, self.number)

    def nudge(self, by: Point) -> bool:
        """Moves the aim as an arrow key asks. Returns whether the pointer's cell should move too."""
        self.start = self.start[0] + by[0], self.start[1] + by[1]
        return True


class Run(Aimed):
    """A straight line of cells, in the pen's shape, from where the drag began towards the pointer."""

    label = "run"

    def __init__(
        self,
        cell: Point,
        world: World,
        pen: Pen,
        scale: Callable[[], float],
        when_grown: Callable[[Rect], object],
    ) -> None:
        super().__init__(cell, world, pen)
        self._scale, self._when_grown = scale, when_grown
        # Once the wheel or the digits have set a length, the pointer no longer changes it.
        self._chosen_length = 0

    @property
    def direction(self) -> Point:
        return direction_of(self.end[0] - self.start[0], self.end[1] - self.start[1])

    @property
    def number(self) -> int:
        """The length of the run."""
        x, y = self.direction
        along = (self.end[0] - self.start[0]) * x + (self.end[1] - self.start[1]) * y
        return min(MAX_RUN_LENGTH, self._chosen_length or 1 + along // (abs(x) + abs(y)))

    def set_number(self, number: int) -> None:
        self._chosen_length = max(0, min(MAX_RUN_LENGTH, number))

    def add(self, amount: int) -> None:
        super().add(max(amount, 1 - self.number))

    def nudge(self, by: Point) -> bool:
        """A nudge along the run changes its length, and one across it moves the whole run."""
        if along := by[0] * self.direction[0] + by[1] * self.direction[1]:
            self.add(along)
            return False
        return super().nudge(by)

    @property
    def grid(self) -> Grid:
        """The grid that the run will be laid on, which may have to grow. It grows for a length that was
        chosen or a run that is too long for it, but not for one that is merely dragged past the edge.
        """
        grid = self._world.board.grid
        bounds = Rect(0, 0, 0, 0)
        for part in self.preview():
            bounds = bounds.around(part.bounds)
        may_grow = self._chosen_length or bounds.width > grid.width or bounds.height > grid.height
        return edits.grid_for_run(self._world, bounds) if may_grow else grid

    def preview(self) -> list[Cells]:
        return _images(self._placed(self._cells()), self._pen.symmetry, self._world.board.grid)

    def caption(self) -> str:
        grid, cells = self.grid, self.preview()[0]
        laid = cells.population if grid.extent.contains(cells.bounds) else onto(cells, grid).population
        text = self._described(
            f"{laid:,} of {cells.population:,} cells fit" if laid < cells.population else ""
        )
        if grid != self._world.board.grid:
            text += f", on a grid grown to {grid.width:,} × {grid.height:,}"
        return text

    def finish(self) -> None:
        when_grown = self._when_grown if self.grid != self._world.board.grid else None
        making = edits.computed(self._world, self._cells().population, self._parts_to_lay())
        edits.place(self._world, self.label, making, when_grown=when_grown)

    def _cells(self) -> Cells:
        pen = self._pen
        return _run_shape(pen.shape, self.number, pen.arms, self.direction).moved(*self.start)

    def _parts_to_lay(self) -> Callable[[], list[Cells]]:
        """Returns a function that makes them, which may be called later and on a thread."""
        return self.preview().copy

    def _described(self, fitting: str) -> str:
        """`fitting` says how much of it fits the grid, if not all does."""
        pen = self._pen
        shape = {"run": "", "spiral": f", spiral arms {pen.arms}", "broken": ", broken"}[pen.shape]
        return (fitting or counted(self.number, "cell")) + shape

    def _placed(self, cells: Cells) -> Cells:
        """Returns the cells with their middle moved onto each centre line that is near, if the pen snaps."""
        if not self._pen.snapping:
            return cells
        (x, y, width, height), centre = cells.bounds, self._world.board.grid.centre
        near = max(1.0, _SNAP_PIXELS / self._scale())
        dx, dy = centre[0] - width // 2 - x, centre[1] - height // 2 - y
        return cells.moved(dx if abs(dx) <= near else 0, dy if abs(dy) <= near else 0)


class Row(Aimed):
    """A row of copies of the stamp, as many as reach the pointer. A click lays one."""

    def __init__(self, cell: Point, world: World, pen: Pen, tool: StampTool, stamp: Stamp) -> None:
        super().__init__(cell, world, pen)
        self._tool, self._stamp = tool, stamp
        self.mode = tool.mode
        self.is_straight = False

    @property
    def stamp(self) -> Stamp:
        """The stamp as it is now, since the user may turn it during the drag."""
        return in_step(self._world, self._tool.stamp or self._stamp)

    @property
    def number(self) -> int:
        """The gap between the copies."""
        return self._tool.gap

    def set_number(self, number: int) -> None:
        self._tool.gap = number

    @property
    def is_shown_whole(self) -> bool:
        """If the row has a great many cells, only its first copy is shown, to keep the frames quick."""
        _, count = self._layout(self.stamp, self.number)
        return self.stamp.cells.population * count <= edits.MANY_CELLS

    def preview(self) -> list[Cells]:
        cells = self.stamp.centred_on(self.start)
        step, count = self._layout(self.stamp, self.number)
        if not self.is_shown_whole:
            return [cells]
        cells = cells.within_states(self._world.board.rule.states)
        return _images(_row(cells, step, count), self._pen.symmetry, self._world.board.grid)

    def boxes(self, least_step: float) -> list[Rect]:
        """Returns each copy's bounds, or only the first and last if they are under `least_step` apart."""
        bounds = self.stamp.centred_on(self.start).bounds
        (x, y), count = self._layout(self.stamp, self.number)
        shown = range(count) if max(abs(x), abs(y)) >= least_step else {0, count - 1}
        copies = (bounds.moved(x * n, y * n) for n in shown)
        grid = self._world.board.grid
        return [image for copy in copies for image in symmetry.rect_images(copy, self._pen.symmetry, grid)]

    def caption(self) -> str:
        stamp = self.stamp
        step, count = self._layout(stamp, self.number)
        title = stamp.title[:40] + (f" +{stamp.advanced}" if stamp.advanced else "")
        if stamp.recipe:
            title += f", {stamp.recipe.size:,} {'high' if isinstance(stamp.recipe, Lettering) else 'wide'}"
        apart = f"{max(map(abs, step)):,}" if 0 in step else "{:+,}, {:+,}".format(*step)
        return title if count == 1 else f"{count:,} × {title}, every {apart}, gap {self.number:,}"

    def finish(self) -> None:
        # These are read now, because the user may change them before the task runs.
        world = self._world
        held = self._tool.stamp or self._stamp
        gap, mode = self.number, self.mode
        mirrors, grid = self._pen.symmetry, world.board.grid

        def making() -> Job[list[Cells]]:
            stamp = in_step(world, held)
            cells = stamp.centred_on(self.start)
            (x, y), count = self._layout(stamp, gap)
            if mode == "replace":  # Each copy clears its own bounds, so each is a part of its own.
                copies = [(cells.moved(x * n, y * n), 1) for n in range(count)]
            else:
                copies = [(cells, count)]

            def parts() -> list[Cells]:
                rows = (
                    repeats.row(first.within_states(world.board.rule.states), (x, y), number)
                    for first, number in copies
                )
                return [image for row in rows for image in symmetry.images(row, mirrors, grid)]

            return (yield from edits.computed(world, cells.population * count, parts))

        edits.place(world, "stamp", making(), mode)

    def _layout(self, stamp: Stamp, gap: int) -> tuple[Point, int]:
        """Returns the step from one copy to the next, and the number of copies."""
        offset = self.end[0] - self.start[0], self.end[1] - self.start[1]
        heading = direction_of(*offset) if self.is_straight or not any(offset) else offset
        pitches = max(1, stamp.cells.width + gap), max(1, stamp.cells.height + gap)  # A stamp may be empty.
        # The step is the shortest multiple of the heading that clears the copy before, along either axis.
        multiple = min(pitch / abs(along) for pitch, along in zip(pitches, heading, strict=True) if along)
        x, y = (round(along * multiple) for along in heading)
        return (x, y), 1 + max(0, (offset[0] * x + offset[1] * y) // (x * x + y * y))
