"""The selected rectangle, and what can be done with it.

A selection that is moved, turned or advanced is lifted: its cells are held as a stamp's are, and laid by one
edit. When it moves on, that edit is taken back and made again, so whatever it passed over comes back. Another
edit, a step, undo or a new selection puts it down.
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
    """The cells that a selection carries, and the edit that has laid them where it now is."""

    cells: Cells  # They are measured from the selection's corner.
    edit: edits.Edit
    origin: Rect  # The edit took the cells from here.
    pushed: Point = (0, 0)  # An edge pushed the last turn this far aside, and the next turn takes that back.


@dataclass
class Area:
    """One selection. A command keeps the area that was selected when it was given, even if another is
    selected before its task runs.

    Select All, Shrink and a move select a new area at once, and correct it when their task runs. Tasks run in
    order, so the area is right by the time a later command uses it.
    """

    rect: Rect
    lifted: Lifted | None = None

    def on(self, grid: Grid) -> Rect:
        """Returns the part that is on the grid. It may lie across the seam of a torus."""
        fits = self.rect.width <= grid.extent.width and self.rect.height <= grid.extent.height
        return self.rect if grid.wraps and fits else self.rect.intersection(grid.extent)

    @property
    def still_lifted(self) -> Lifted | None:
        """What it carries, or None if anything else has happened to the board since it was laid."""
        return self.lifted if self.lifted and self.lifted.edit.can_be_amended else None


def kept_on(rect: Rect, grid: Grid) -> Rect:
    """Returns the rectangle pushed back inside any dead edges, so that a move loses no cell."""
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
        # When undo or redo moves the cells of the selection that was lifted last, its outline goes with them.
        # For that we keep where it was on each timeline, by the timeline's serial number.
        self._last_lifted = Area(NOWHERE)
        self._rect_by_timeline: dict[int, Rect] = {}
        world.switched.listen(self._follow_undo)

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

        def finding_bounds() -> Job[None]:
            yield from self._world.count()
            area.rect = board.bounds or board.grid.rect

        self._world.submit(finding_bounds(), "Selecting")

    def shrink(self) -> None:
        def shrinking(area: Area, rect: Rect) -> Job[None]:
            cells = yield from self._live_cells(area, rect)
            area.rect = cells.bounds.moved(rect.x, rect.y)
            if lifted := area.still_lifted:
                area.lifted = lifted._replace(cells=cells.at_origin(), pushed=(0, 0))
            if area is self._last_lifted:
                self._rect_by_timeline[self._world.timeline.serial] = area.rect

        self._submit_change(shrinking, "Selecting", lambda rect: rect)

    def edit(self, job: Callable[[Rect], Job[None]]) -> None:
        """Queues a job that edits the selected rectangle, with all that is in it on the board."""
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
            x = source.x + source.width // 2 - width // 2
            y = source.y + source.height // 2 - height // 2
            return Rect(x, y, width, height)

        def turned(cells: Cells, box: Rect) -> Job[Cells]:
            x, y, _, _ = orientation.of_rect(box)
            return edits.computed(self._world, cells.population, lambda: orientation(cells).moved(-x, -y))

        self._carry(label, target_of, turned, is_turn=True)

    def advance(self) -> None:
        """Steps the selected cells. As in Golly, those outside count as dead, and none is born there."""

        def advanced(cells: Cells, box: Rect) -> Job[Cells]:
            generation, count = self._world.board.generation, least_advance(self._world)
            after = yield from stepped(self._world, cells, generation, count)
            return (yield from edits.computed(self._world, after.population, lambda: after.clipped(box)))

        self._carry("advance", lambda source: source, advanced)

    def copy(self, write_clipboard: Callable[[str], None], cutting: bool = False) -> None:
        world = self._world

        def copying(area: Area, rect: Rect) -> Job[None]:
            document = yield from self._document(area, rect)
            write_clipboard((yield from world.tasks.wait_for(lambda: rle.dumps(document))))
            world.notices.info(f"{'Cut' if cutting else 'Copied'} {document.cells.population:,} cells")
            if cutting:
                yield from self._delete("cut", area, rect)

        self._submit(copying, "Copying")

    def save_to_library(self, title: str, then: Callable[[], object]) -> None:
        def saving(area: Area, rect: Rect) -> Job[None]:
            document = replace((yield from self._document(area, rect)), name=title.strip() or "Untitled")
            path = library.save_user_pattern(library.user_folder(), document)
            self._world.notices.info(f"Saved as {path}")
            then()

        self._submit(saving, "Saving")

    def peek(self, then: Callable[[Cells], object]) -> None:
        """Calls `then` with the selected cells, measured from the corner, once they have been read."""

        def reading(area: Area, rect: Rect) -> Job[None]:
            then((yield from self._cells(area, rect)))

        self._submit(reading, "Lifting")

    def _submit(self, job: Callable[[Area, Rect], Job[None]], label: str) -> None:
        """Queues a job for the present selection. The job gets the area and the part of it on the grid."""

        def when_due(area: Area) -> Job[None]:
            rect = area.on(self._world.board.grid)
            if not rect.area:
                raise GpulifeError("the selection is no longer on the grid")
            yield from job(area, rect)

        if self.area is None:
            raise GpulifeError("nothing is selected: Ctrl+drag selects")
        self._world.submit(when_due(self.area), label)

    def _submit_change(
        self, job: Callable[[Area, Rect], Job[None]], label: str, target_of: Callable[[Rect], Rect]
    ) -> None:
        """Queues a job that changes the selection itself.

        A new area is selected at once, where `target_of` expects the job to leave it. When the job's turn
        comes, that area becomes a copy of the old one, and the job changes it.
        """
        new = Area(target_of(self.outline) if self.outline else NOWHERE)

        def taking_over(old: Area, rect: Rect) -> Job[None]:
            new.rect, new.lifted = old.rect, old.lifted
            if old is self._last_lifted:
                self._last_lifted = new
            yield from job(new, rect)

        self._submit(taking_over, label)
        self.area = new

    def _carry(
        self,
        label: str,
        target_of: Callable[[Rect], Rect],
        change: Callable[[Cells, Rect], Job[Cells]],
        is_turn: bool = False,
    ) -> None:
        """Lifts the selection unless it is lifted already, changes its cells, and lays them at the target.

        `change` gets the cells and the selection's rectangle, both with their corner at the origin.
        """
        world = self._world

        def carrying(area: Area, source: Rect) -> Job[None]:
            grid = world.board.grid
            lifted = area.still_lifted
            cells = yield from self._cells(area, source)
            pushed_x, pushed_y = lifted.pushed if lifted and is_turn else (0, 0)
            wanted = target_of(source.moved(-pushed_x, -pushed_y))
            target = kept_on(wanted, grid)
            if target.width > grid.extent.width or target.height > grid.extent.height:
                raise GpulifeError("the selection would not fit the grid once turned")
            if target == source and label == "move":
                return
            self._check_size(target)
            cells = yield from change(cells, source._replace(x=0, y=0))
            if not lifted:
                self._last_lifted = area
                self._rect_by_timeline = {world.timeline.serial: source}
            edit, origin = yield from self._take_up(label, area, source, target)
            yield from edit.paint(cells.moved(*target[:2]), "add")
            _, wrap = laps_on(target, grid)[0]  # On a torus, this brings the corner back onto the grid.
            area.rect = target.moved(*wrap)
            area.lifted = Lifted(cells, edit, origin, (target.x - wanted.x, target.y - wanted.y))
            self._rect_by_timeline[world.timeline.serial] = area.rect
            edit.finish()

        self._submit_change(carrying, "Moving", target_of)

    def _delete(self, label: str, area: Area, rect: Rect) -> Job[None]:
        edit, _ = yield from self._take_up(label, area, rect, rect)
        area.lifted = None
        edit.finish()

    def _take_up(self, label: str, area: Area, rect: Rect, target: Rect) -> Job[tuple[edits.Edit, Rect]]:
        """Removes the selection's cells from the board. Returns the edit, and where they first lay."""
        if label not in _ONLY_MOVING:
            yield from self._world.before_removing()
        if lifted := area.still_lifted:
            edit, origin = lifted.edit, lifted.origin
            yield from edit.take_back(label, rect)
        else:
            edit = yield from edits.Edit.begin(self._world, label, [rect, target], only_moves=True)
            origin = rect
        yield from edit.fill(origin, 0)
        return edit, origin

    def _cells(self, area: Area, rect: Rect) -> Job[Cells]:
        """Returns the selection's cells, measured from its corner, without any that it only lies over."""
        return lifted.cells if (lifted := area.still_lifted) else (yield from self._read(rect))

    def _live_cells(self, area: Area, rect: Rect) -> Job[Cells]:
        if not (cells := (yield from self._cells(area, rect))):
            raise GpulifeError("the selection holds no live cells")
        return cells

    def _document(self, area: Area, rect: Rect) -> Job[Document]:
        """Returns the cells as a document. Its generation is 1 at odd ones of a rule that alternates."""
        cells = yield from self._live_cells(area, rect)
        board = self._world.board
        return Document(cells, board.rule, generation=board.generation % least_advance(self._world))

    def _read(self, rect: Rect) -> Job[Cells]:
        """Returns the board's cells in the rectangle, measured from its corner."""
        board, found = self._world.board, Cells.empty()
        yield from board.count()
        self._check_size(rect)
        for piece, (x, y) in laps_on(rect, board.grid):
            population = board.tally().within(piece).population
            kept = yield from board.keep(piece)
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

    def _follow_undo(self) -> None:
        area = self._last_lifted
        area.rect = self._rect_by_timeline.get(self._world.timeline.serial, area.rect)
        # It is put down, because making its edit again would change the board that redo builds on.
        area.lifted = None
