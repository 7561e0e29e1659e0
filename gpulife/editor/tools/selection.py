"""The selected rectangle, and what can be done with it.

A selection that is moved, turned or advanced is lifted: its cells are held as a stamp's are, and laid by one
edit. When it moves on, that edit is taken back and made again, so whatever it passed over comes back. Another
edit, a step or a new selection puts it down.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import NOWHERE, Grid, Point, Rect
from gpulife.core.cells.shapes import laps_on, pieces_on
from gpulife.core.cells.symmetry import Orientation, Symmetry
from gpulife.core.formats import Document
from gpulife.core.formats.life import rle
from gpulife.core.storage import library
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.editor.tools.stamp import least_advance, stepped
from gpulife.editor.world import edits
from gpulife.editor.world.world import World

_MOST_BYTES_LIFTED = 64 * 2**20
_ONLY_MOVING = "move", "rotate", "flip"  # the edits that put back every cell that they take up


class Lifted(NamedTuple):
    cells: Cells  # measured from the selection's corner
    edit: edits.Edit  # It has taken them from `origin`, and laid them where the selection is.
    origin: Rect
    pushed: Point = (0, 0)  # how far an edge pushed it in a turn, which the next turn takes back


@dataclass
class Area:
    """One selection. A command holds on to the one that it was given for, whatever is selected later.
    Select All and a move fill it in when their task runs, which is before any later command's does."""

    rect: Rect
    lifted: Lifted | None = None

    def on(self, grid: Grid) -> Rect:
        """Returns the part that is on the grid. It may lie across the seam of a torus."""
        fits = self.rect.width <= grid.extent.width and self.rect.height <= grid.extent.height
        return self.rect if grid.wraps and fits else self.rect.intersection(grid.extent)

    @property
    def still_lifted(self) -> Lifted | None:
        return self.lifted if self.lifted and self.lifted.edit.can_be_amended else None


def kept_on(rect: Rect, grid: Grid) -> Rect:
    """A selection stops at a dead edge, so that no cell is lost."""
    room = grid.extent
    x, y = (
        max(room.x, min(rect.x, room.right - rect.width)),
        max(room.y, min(rect.y, room.bottom - rect.height)),
    )
    return rect if grid.wraps else rect._replace(x=x, y=y)


class Selection:
    def __init__(self, world: World) -> None:
        self._world = world
        self.area: Area | None = None
        # Undo and redo take the last selection that was lifted along with its cells. For that, this has its
        # rectangle before and after the edit, by the serial number of the timeline.
        self._carried, self._ends = Area(NOWHERE), dict[int, Rect]()
        world.switched.listen(self._follow_cells)

    @property
    def outline(self) -> Rect | None:
        """The selected rectangle. On a torus it may run on past the seam."""
        rect = self.area and self.area.on(self._world.board.grid)
        return rect if rect and rect.area else None

    @property
    def bounds(self) -> Rect | None:
        """The rectangle around all its pieces on the grid."""
        return reduce(Rect.around, self.pieces()) if self.outline else None

    def pieces(self, offset: Point = (0, 0)) -> list[Rect]:
        return pieces_on(self.outline.moved(*offset), self._world.board.grid) if self.outline else []

    def holds(self, cell: Point) -> bool:
        return any(rect and rect.holds(cell) for rect in (self.outline, *self.pieces()))

    def select(self, rect: Rect | None) -> None:
        grid = self._world.board.grid
        rect = rect and rect.intersection(grid.extent)
        self.area = Area(rect) if rect and rect.area else None

    def select_all(self) -> None:
        board = self._world.board
        area = self.area = Area(NOWHERE)

        def job() -> Job[None]:
            yield from self._world.count()
            area.rect = board.bounds or board.grid.rect

        self._world.submit(job(), "Selecting")

    def shrink(self) -> None:
        def job(area: Area, rect: Rect) -> Job[None]:
            after.rect, after.lifted = area.rect, area.lifted
            cells = yield from self._live_cells(area, rect)
            after.rect = cells.bounds.moved(rect.x, rect.y)
            after.lifted = area.lifted and area.lifted._replace(cells=cells.at_origin())

        after = self._replace(job, "Selecting", lambda rect: rect)

    def edit(self, job: Callable[[Rect], Job[None]]) -> None:
        """Any edit of the selected rectangle as it is on the board."""
        self._submit(lambda _, rect: job(rect), "Filling")

    def soup(self, density: float, symmetry: Symmetry) -> None:
        self.edit(lambda rect: edits.fill(self._world, "soup", rect, density, symmetry))

    def invert(self) -> None:
        self.edit(lambda rect: edits.invert(self._world, rect))

    def delete(self) -> None:
        self._submit(lambda area, rect: self._delete("deletion", area, rect), "Deleting")

    def move(self, dx: int, dy: int) -> None:
        def unchanged(cells: Cells, _: Rect) -> Job[Cells]:
            yield from ()
            return cells

        self._carry("move", lambda source: kept_on(source.moved(dx, dy), self._world.board.grid), unchanged)

    def turn(self, label: str, orientation: Orientation) -> None:
        def target_of(source: Rect) -> Rect:
            _, _, width, height = orientation.of_rect(source)
            x, y = source.x + source.width // 2 - width // 2, source.y + source.height // 2 - height // 2
            return Rect(x, y, width, height)

        def turned(cells: Cells, frame: Rect) -> Job[Cells]:
            x, y, _, _ = orientation.of_rect(frame)
            return edits.computed(self._world, cells.population, lambda: orientation(cells).moved(-x, -y))

        self._carry(label, target_of, turned, is_turn=True)

    def advance(self) -> None:
        """As in Golly, all outside it counts as dead, and what is born there is left out."""

        def advanced(cells: Cells, frame: Rect) -> Job[Cells]:
            generation, count = self._world.board.generation, least_advance(self._world)
            after = yield from stepped(self._world, cells, generation, count)
            return (yield from edits.computed(self._world, after.population, lambda: after.clipped(frame)))

        self._carry("advance", lambda source: source, advanced)

    def copy(self, write_clipboard: Callable[[str], None], cutting: bool = False) -> None:
        world = self._world

        def job(area: Area, rect: Rect) -> Job[None]:
            document = yield from self._document(area, rect)
            write_clipboard((yield from world.tasks.wait_for(lambda: rle.dumps(document))))
            world.notices.info(f"{'Cut' if cutting else 'Copied'} {document.cells.population:,} cells")
            if cutting:
                yield from self._delete("cut", area, rect)

        self._submit(job, "Copying")

    def save_to_library(self, title: str, then: Callable[[], object]) -> None:
        def job(area: Area, rect: Rect) -> Job[None]:
            document = replace((yield from self._document(area, rect)), name=title.strip() or "Untitled")
            path = library.save_user_pattern(library.user_folder(), document)
            self._world.notices.info(f"Saved as {path}")
            then()

        self._submit(job, "Saving")

    def peek(self, then: Callable[[Cells], object]) -> None:
        """Hands on its cells, measured from its corner."""

        def job(area: Area, rect: Rect) -> Job[None]:
            then((yield from self._cells(area, rect)))

        self._submit(job, "Lifting")

    def _submit(self, job: Callable[[Area, Rect], Job[None]], label: str) -> Area:
        def when_due(area: Area) -> Job[None]:
            rect = area.on(self._world.board.grid)
            if not rect.area:
                raise GpulifeError("the selection is no longer on the grid")
            yield from job(area, rect)

        if self.area is None:
            raise GpulifeError("nothing is selected: Ctrl+drag selects")
        self._world.submit(when_due(self.area), label)
        return self.area

    def _replace(
        self, job: Callable[[Area, Rect], Job[None]], label: str, target_of: Callable[[Rect], Rect]
    ) -> Area:
        """Selects where the job is expected to leave the selection. The job has the last word."""
        self._submit(job, label)
        expected = self.outline and target_of(self.outline)
        self.area = Area(expected or NOWHERE)
        return self.area

    def _carry(
        self,
        label: str,
        target_of: Callable[[Rect], Rect],
        change: Callable[[Cells, Rect], Job[Cells]],
        is_turn: bool = False,
    ) -> None:
        world, board = self._world, self._world.board

        def job(area: Area, source: Rect) -> Job[None]:
            after.rect, after.lifted, self._carried, grid = source, area.lifted, after, board.grid
            lifted, cells = area.still_lifted, (yield from self._cells(area, source))
            pushed_x, pushed_y = lifted.pushed if lifted and is_turn else (0, 0)
            wanted = target_of(source.moved(-pushed_x, -pushed_y))
            target, room = kept_on(wanted, grid), grid.extent
            if target.width > room.width or target.height > room.height:
                raise GpulifeError("the selection would not fit the grid once turned")
            if target == source and label == "move":
                return
            self._check_size(target)
            cells = yield from change(cells, source._replace(x=0, y=0))
            if not lifted:
                self._ends = {world.timeline.serial: source}
            edit, origin = yield from self._take_up(label, area, source, target)
            yield from edit.paint(cells.moved(*target[:2]), "add")
            after.rect = target.moved(*laps_on(target, grid)[0][1])  # On a torus its corner comes back.
            after.lifted = Lifted(cells, edit, origin, (target.x - wanted.x, target.y - wanted.y))
            self._ends = dict(list(self._ends.items())[:1]) | {world.timeline.serial: after.rect}
            edit.finish()

        after = self._replace(job, "Moving", target_of)

    def _delete(self, label: str, area: Area, rect: Rect) -> Job[None]:
        edit, _ = yield from self._take_up(label, area, rect, rect)
        area.lifted = None
        edit.finish()

    def _take_up(self, label: str, area: Area, rect: Rect, target: Rect) -> Job[tuple[edits.Edit, Rect]]:
        """Removes its own cells from the board. Returns the edit, and where they first came from."""
        if label not in _ONLY_MOVING:
            yield from self._world.before_removing()
        if lifted := area.still_lifted:
            edit, origin = lifted.edit, lifted.origin
            yield from edit.fill(rect, 0)  # This takes their light away.
            yield from edit.take_back()
        else:
            edit, origin = (
                (yield from edits.Edit.begin(self._world, label, [rect, target], only_moves=True)),
                rect,
            )
        yield from edit.fill(origin, 0)
        return edit, origin

    def _cells(self, area: Area, rect: Rect) -> Job[Cells]:
        """Returns its own cells, measured from its corner, and none of those that it only lies over."""
        return lifted.cells if (lifted := area.still_lifted) else (yield from self._read(rect))

    def _live_cells(self, area: Area, rect: Rect) -> Job[Cells]:
        if not (cells := (yield from self._cells(area, rect))):
            raise GpulifeError("the selection holds no live cells")
        return cells

    def _document(self, area: Area, rect: Rect) -> Job[Document]:
        """Under a rule that alternates, it says whether its generation is odd."""
        cells, board = (yield from self._live_cells(area, rect)), self._world.board
        return Document(cells, board.rule, generation=board.generation % least_advance(self._world))

    def _read(self, rect: Rect) -> Job[Cells]:
        """Measured from its corner."""
        board, found = self._world.board, Cells.empty()
        yield from board.count()
        self._check_size(rect)
        for piece, (x, y) in laps_on(rect, board.grid):
            population, kept = board.tally().within(piece).population, (yield from board.keep(piece))
            found = yield from edits.computed(
                self._world,
                population + found.population,
                lambda: found.union(Cells.from_tiles(kept).clipped(piece).moved(-x - rect.x, -y - rect.y)),  # noqa: B023
            )
        return found

    def _check_size(self, rect: Rect) -> None:
        board = self._world.board
        if sum(board.stored_bytes(part) for part in pieces_on(rect, board.grid)) > _MOST_BYTES_LIFTED:
            raise GpulifeError("the selection holds too much to lift: select less, or save the board")

    def _follow_cells(self) -> None:
        self._carried.rect = self._ends.get(self._world.timeline.serial, self._carried.rect)
