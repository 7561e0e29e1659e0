"""The drags that show what they would lay until they are let go: a run, and a row of stamps."""

from collections.abc import Callable
from functools import lru_cache

from gpulife.core.cells import repeats, symmetry
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect
from gpulife.core.cells.shapes import MAX_RUN_LENGTH, direction_of, onto, run_shape
from gpulife.core.system.jobs import Job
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
    """Lays nothing until it is let go. Meanwhile the wheel and the digits set a number."""

    holds_simulation = scrolls = True
    mode: StampMode = "add"

    def __init__(self, cell: Point, world: World, pen: Pen) -> None:
        super().__init__(cell)
        self._world, self._pen, self._typed = world, pen, 0

    @property
    def grid(self) -> Grid:
        """That it will be laid on."""
        return self._world.board.grid

    @property
    def is_shown_whole(self) -> bool:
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
        """Says if the pointer is to go along."""
        self.start = self.start[0] + by[0], self.start[1] + by[1]
        return True


class Run(Aimed):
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
        self._exact = 0  # a length set by wheel or digits, which the pointer then leaves alone

    @property
    def direction(self) -> Point:
        return direction_of(self.end[0] - self.start[0], self.end[1] - self.start[1])

    @property
    def number(self) -> int:
        """Its length."""
        x, y = self.direction
        along = (self.end[0] - self.start[0]) * x + (self.end[1] - self.start[1]) * y
        return min(MAX_RUN_LENGTH, self._exact or 1 + along // (abs(x) + abs(y)))

    def set_number(self, number: int) -> None:
        self._exact = max(0, min(MAX_RUN_LENGTH, number))

    def add(self, amount: int) -> None:
        super().add(max(amount, 1 - self.number))

    def nudge(self, by: Point) -> bool:
        """Along the run that moves its end, and across it the whole run."""
        if along := by[0] * self.direction[0] + by[1] * self.direction[1]:
            self.add(along)
            return False
        return super().nudge(by)

    @property
    def grid(self) -> Grid:
        """A run that is only dragged past the edge does not grow it."""
        grid, bounds = self._world.board.grid, Rect(0, 0, 0, 0)
        for part in self.preview():
            bounds = bounds.around(part.bounds)
        may_grow = self._exact or bounds.width > grid.width or bounds.height > grid.height
        return edits.grid_for_run(self._world, bounds) if may_grow else grid

    def preview(self) -> list[Cells]:
        pen = self._pen
        cells = _run_shape(pen.shape, self.number, pen.arms, self.direction).moved(*self.start)
        return _images(self._snapped(cells) if pen.snapping else cells, pen.symmetry, self._world.board.grid)

    def caption(self) -> str:
        pen, length, present, grid = self._pen, self.number, self._world.board.grid, self.grid
        shape = {"run": "", "spiral": f", spiral arms {pen.arms}", "broken": ", broken"}[pen.shape]
        text, cells = f"{length:,} cell{'s' * (length > 1)}{shape}", self.preview()[0]
        laid = onto(cells, grid).population
        if laid < cells.population:
            text = f"{laid:,} of {cells.population:,} cells fit{shape}"
        return text + f", on a grid grown to {grid.width:,} × {grid.height:,}" * (grid != present)

    def finish(self) -> None:
        def making(parts: list[Cells]) -> Job[list[Cells]]:
            yield from ()
            return parts

        grows = self.grid != self._world.board.grid
        edits.place(
            self._world, "run", making(self.preview()), when_grown=self._when_grown if grows else None
        )

    def _snapped(self, cells: Cells) -> Cells:
        """Each axis on its own: the middle jumps to a centre line that is near."""
        (x, y, width, height), centre = cells.bounds, self._world.board.grid.centre
        near = max(1.0, _SNAP_PIXELS / self._scale())
        dx, dy = centre[0] - width // 2 - x, centre[1] - height // 2 - y
        return cells.moved(dx * (abs(dx) <= near), dy * (abs(dy) <= near))


class Row(Aimed):
    """Copies of the stamp, as many as reach the pointer. A click lays one."""

    def __init__(self, cell: Point, world: World, pen: Pen, tool: StampTool, stamp: Stamp) -> None:
        super().__init__(cell, world, pen)
        self._tool, self._stamp, self.mode = tool, stamp, tool.mode
        self.is_straight = False

    @property
    def stamp(self) -> Stamp:
        """It may be turned during the drag."""
        return in_step(self._world, self._tool.stamp or self._stamp)

    @property
    def number(self) -> int:
        return self._tool.gap

    def set_number(self, number: int) -> None:
        self._tool.gap = number

    @property
    def is_shown_whole(self) -> bool:
        """Of a great many cells, `preview` has only the first copy: the rest would hold up the frame."""
        return self.stamp.cells.population * self._layout(self.stamp, self.number)[1] <= edits.MANY_CELLS

    def preview(self) -> list[Cells]:
        cells, (step, count) = self.stamp.centred_on(self.start), self._layout(self.stamp, self.number)
        if not self.is_shown_whole:
            return [cells]
        cells = cells.within_states(self._world.board.rule.states)
        return _images(_row(cells, step, count), self._pen.symmetry, self._world.board.grid)

    def boxes(self, least_step: float) -> list[Rect]:
        """The bounds of the copies, or of the first and last if they are closer together than that."""
        bounds, ((x, y), count) = (
            self.stamp.centred_on(self.start).bounds,
            self._layout(self.stamp, self.number),
        )
        copies = (
            bounds.moved(x * n, y * n)
            for n in (range(count) if max(abs(x), abs(y)) >= least_step else {0, count - 1})
        )
        grid = self._world.board.grid
        return [image for copy in copies for image in symmetry.rect_images(copy, self._pen.symmetry, grid)]

    def caption(self) -> str:
        stamp, (step, count) = self.stamp, self._layout(self.stamp, self.number)
        title = stamp.title[:40] + f" +{stamp.advanced}" * bool(stamp.advanced)
        apart = f"{max(map(abs, step)):,}" if 0 in step else "{:+,}, {:+,}".format(*step)
        return title if count == 1 else f"{count:,} × {title}, every {apart}, gap {self.number:,}"

    def finish(self) -> None:
        world, held, gap, mode = self._world, self._tool.stamp or self._stamp, self.number, self.mode
        mirrors, grid = self._pen.symmetry, world.board.grid

        def making() -> Job[list[Cells]]:
            stamp = in_step(world, held)
            cells, ((x, y), count) = stamp.centred_on(self.start), self._layout(stamp, gap)
            if mode == "replace":  # each copy clears its own bounds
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
        """The step from one copy to the next, and their number."""
        offset = self.end[0] - self.start[0], self.end[1] - self.start[1]
        heading = direction_of(*offset) if self.is_straight or not any(offset) else offset
        pitches = stamp.cells.width + gap, stamp.cells.height + gap
        reach = min(pitch / abs(along) for pitch, along in zip(pitches, heading, strict=True) if along)
        x, y = (round(along * reach) for along in heading)
        return (x, y), 1 + max(0, (offset[0] * x + offset[1] * y) // (x * x + y * y))
