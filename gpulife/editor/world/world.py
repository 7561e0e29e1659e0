"""The world holds the board and its picture on a timeline, with the history of its edits.

Only this package changes the board, and only it changes what the picture has recorded. Which parts of the
picture are on view is up to views/display.py.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from gpulife.core.cells import places
from gpulife.core.cells.geometry import NOWHERE, TILE, Grid, Rect
from gpulife.core.cells.places import NO_PLACES, Places
from gpulife.core.cells.tiles import total_bytes
from gpulife.core.formats import Snapshot
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job
from gpulife.core.view.flight import Waypoint
from gpulife.core.view.look import Look
from gpulife.editor.notices import Notices
from gpulife.editor.world import stored_past
from gpulife.editor.world.history import Change, History, Overwritten, budget_text, drop_unreachable, fits
from gpulife.editor.world.tasks import Task, TaskQueue
from gpulife.editor.world.timeline import Drawing, Origin, Sizing, Timeline
from gpulife.gpu.analysis import checkpoints
from gpulife.gpu.analysis.checkpoints import Checkpoint
from gpulife.gpu.engine import DEEPEST, Board
from gpulife.gpu.picture.heat import Areas
from gpulife.gpu.picture.picture import MAIN, Picture

Seek = Callable[[int, bool], Job[None]]  # This is `Seeker.to`, with its arguments `target` and `switching`.
_COUNT_EVERY = 16  # A large running board is counted once in so many passes.


class World:
    def __init__(self, board: Board, drawing: Drawing, sizing: Sizing, look: Look, notices: Notices) -> None:
        self.gpu, self.notices, self.tasks = board.gpu, notices, TaskQueue(board.gpu, notices)
        self.board, self.picture, self.look = board, Picture(board), look
        self.history = History()
        self._adopt(Timeline(board, drawing, sizing, "opened"))
        self.population = 0  # It dates from the last count.
        self._occupied = NOWHERE  # On an open grid, this surrounds the tiles that held cells at that count.
        self._counted_version = -_COUNT_EVERY

        self.edited: Event[[]] = Event()  # An edit is complete.
        self.switched: Event[[]] = Event()  # The board is on a timeline that existed before, as after undo.
        self.counted: Event[[]] = Event()  # The population and the hashes are up to date.
        self.trails_changed: Event[[]] = Event()  # The trails have another mode or length.
        # Each of these is given the tiles that have been drawn on, before anything may remove their cells.
        self.drawing_keepers: list[Callable[[Places], Job[None]]] = []
        self._drawn = NO_PLACES  # These tiles have been drawn on since the keepers were last called.
        # Each of these is given the next drawing, before that replaces the present one.
        self.before_leaving: list[Callable[[Drawing], Job[None]]] = []

    def close(self) -> None:
        self.picture.close()
        self.board.close()

    @property
    def drawing(self) -> Drawing:
        return self.timeline.drawing

    @property
    def fingerprint(self) -> object:
        """A value that is equal at two moments only if the board is the same at both."""
        timeline, generation = self.timeline, self.board.generation
        grids_so_far = [(since, grid) for since, grid in timeline.grids.items() if since <= generation]
        return timeline.serial, generation, grids_so_far, tuple(self.drawing.marks)

    @property
    def span(self) -> Rect:
        """The rectangle that holds all that there is to see. It is the grid's, but along an open axis it
        grows to hold the cells, in steps of about a tenth."""
        grid = self.board.grid
        both = grid.rect.around(self._occupied).intersection(grid.extent)
        if both == grid.rect or grid.rect.aligned(TILE).contains(both):
            return grid.rect
        step = 1 << (max(both.width, both.height).bit_length() - 4)
        return both.aligned(step).intersection(grid.extent)

    def submit(
        self, job: Job[None], label: str = "Working", progress: Callable[[], float] | None = None
    ) -> Task:
        """Queues a job for the present pattern. It is left out if another one is opened before its turn."""
        opening = self.drawing.opening

        def checked() -> Job[None]:
            if self.drawing.opening != opening:
                raise GpulifeError(f"{label} was left out: it was meant for the pattern before this one")
            yield from job

        return self.tasks.add(checked(), label, progress)

    def change_look(self, look: Look) -> None:
        old, self.look = self.look, look
        if look.exposing != old.exposing:  # An exposure keeps another kind of record than other trails do.
            self.picture.clear()
            self.picture.accumulate(look)
            self.picture.restore(None, self.board.generation - self.timeline.start, look)
        if (look.trail_mode, look.trails) != (old.trail_mode, old.trails):
            self.trails_changed()

    def set_marks(self, marks: Iterable[Waypoint]) -> None:
        """They are kept in the order of their generations. Changing them is no edit."""
        self.drawing.marks[:] = sorted(marks, key=lambda mark: mark.generation)

    def clear_trails(self) -> None:
        self.picture.clear()
        for kept in self.timeline.checkpoints.all:
            kept.picture = None

    def take_replayed(self, replayed: Picture, name: str) -> None:
        """Replaces the guessed trails or light of the main view by those of a replay to this generation."""
        if name in replayed.trails:
            self.picture.replace_trails(replayed.trails.pop(name))
        else:
            self.picture.light.take_from(replayed.light, name, MAIN)

    # Counting

    @property
    def is_counted(self) -> bool:
        return self._counted_version == self.board.version

    def count(self, hurried: bool = False) -> Job[None]:
        """Brings the population up to date. That costs nearly as much as a pass, so a large board that is
        `hurried` is counted only now and then."""
        board = self.board
        # While the population's graph has few points, they must lie close together.
        gap = min(_COUNT_EVERY, len(self.timeline.populations) // 2)
        can_wait = hurried and board.version - self._counted_version < gap
        if self.is_counted or (can_wait and board.uncounted_tiles > self.gpu.slice_tiles / 16):
            return
        yield from board.count()
        self.population, self._counted_version = board.population, board.version
        self._occupied = places.bounds_of(board.tally().places) if board.grid.is_open else NOWHERE
        self.timeline.note(board.generation, self.population)
        self.counted()

    # Along the timeline

    def advance(self, generations: int, interval: int | None, racing: bool = False) -> Job[None]:
        """Steps the board on, as `Picture.advance_stretch` does. It may stop early: at a generation where the
        grid once grew, or where cells may be about to meet an edge."""
        board, timeline = self.board, self.timeline
        yield from self.before_removing()
        at_start = not timeline.checkpoints and board.generation == timeline.start
        if at_start:
            first = yield from self.checkpoint(needed=True)
            if first is None:
                self._lose_present("running")
        growth = timeline.next_growth(board.generation)
        count = generations if growth is None else min(generations, growth - board.generation)
        count = yield from self._limit_by_edges(count, interval or DEEPEST)
        try:
            for _ in self.picture.advance_stretch(count, interval, self.look, racing):
                timeline.end = max(timeline.end, board.generation)
                if board.generation == growth:
                    break
                yield
        finally:  # This must also be done if the job is dropped.
            timeline.end = max(timeline.end, board.generation)
            self._take_timelines_grid()

    def _limit_by_edges(self, generations: int, stride: int) -> Job[int]:
        """Returns how many of those generations to run before looking again at whether life has met an edge,
        and updates the timeline's `clear_until`. No cell travels faster than a cell a generation, so a gap of
        n cells to the nearest edge is safe for n generations."""
        board, timeline = self.board, self.timeline
        if timeline.clear_until is None or board.generation + generations <= timeline.clear_until:
            return generations
        yield from board.count()
        cells, grid = board.bounds, board.grid.rect
        if cells:
            gap = min(
                cells.x - grid.x, cells.y - grid.y, grid.right - cells.right, grid.bottom - cells.bottom
            )
        else:
            gap = generations
        room = max(gap, timeline.clear_until - board.generation)
        timeline.clear_until = board.generation + room if room >= min(stride, generations) else None
        return room - room % stride if stride <= room < generations else generations

    def checkpoint(self, needed: bool = False, with_picture: bool = True) -> Job[Checkpoint | None]:
        """Adds a checkpoint of the present board to the timeline, and returns it, or None if it does not fit
        the budget. One that is not `needed` is taken only if it leaves room for others."""
        board, timeline = self.board, self.timeline
        yield from self.count()
        kept, size = timeline.checkpoints, board.stored_bytes()
        essential_size = kept.size - kept.spare_size
        if not fits(size if needed else 3 * size + essential_size):
            return None
        tiles = yield from board.keep()
        picture = self.picture.copy(self.look) if with_picture else None
        picture_fits = picture and fits(size + 4 * picture.size) and picture.size < checkpoints.BUDGET / 6
        taken = Checkpoint(board.generation, tiles, picture if picture_fits else None)
        kept.add(taken, board.generation)
        self.history.trim(timeline, board.generation)
        return taken

    def restore(self, checkpoint: Checkpoint) -> Job[None]:
        board, timeline = self.board, self.timeline
        grid = timeline.grid_at(checkpoint.generation)
        if grid != board.grid or timeline.rule.states != board.rule.states:
            board.replace_with(Board(self.gpu, grid, timeline.rule, board.kernel))
        yield from board.restore(checkpoint.tiles, checkpoint.generation)
        self._adopt(timeline)
        self.picture.restore(checkpoint.picture, checkpoint.generation - timeline.start, self.look)

    def choose_cell_size(self, cell_size: float | None) -> None:
        """Sets the size of cell at which a grid fills the window. This does not count as an edit."""
        self.timeline.sizing.cell_size = cell_size

    def grow(self, grid: Grid) -> Job[None]:
        """Enlarges a grid that fills the window. This does not count as an edit: the timeline records it, and
        a replay repeats it."""
        timeline, undone, generation = self.timeline, self.history.undone, self.board.generation
        self.board.grid = grid
        timeline.grow(generation, grid)
        # An edit cannot be redone if it was made in a future that the growth has dropped.
        if undone and (edit := undone[-1].overwritten) and edit.generation > timeline.end:
            undone.clear()
        if generation > timeline.start:
            yield from self.checkpoint()

    # Snapshots

    def snapshot(self) -> Snapshot:
        """Returns a snapshot of the board, with its timeline and its trails. The cells are read from the GPU
        only when they are asked for, so the board must hold still until then."""
        generation = self.board.generation
        picture = self.picture.copy(self.look) if self.timeline.checkpoints else None
        attachments = stored_past.attachments(self.timeline, generation, picture)
        marks = stored_past.marks_attachment(self.drawing.marks, self.board.grid)
        return replace(self.board.snapshot(), attachments=lambda: {**attachments(), **marks})

    def snapshot_of_edit(self) -> Snapshot:
        """Returns the board as the last edit left it, or as it is now if that was too large to keep."""
        timeline = self.timeline
        if timeline.earliest != timeline.start or self.board.generation == timeline.start:
            return self.snapshot()
        return stored_past.as_snapshot(timeline.checkpoints.first, timeline)

    def take_past(self, opened: Snapshot) -> None:
        """Gives a board that has just been made from that snapshot the timeline and trails stored in it. If
        they are damaged, the user is warned and the board stays as it is."""
        timeline, board = self.timeline, self.board
        if opened.grid != board.grid or opened.rule != board.rule:
            return
        try:
            arrays = opened.attachments()  # They are read from the file at each call.
            opened = replace(opened, attachments=lambda: arrays)
            self.set_marks(stored_past.read_marks(opened))
            past = stored_past.read(opened)
        except GpulifeError as error:
            self.notices.warn(f"The board has opened without its past: {error}")
            return
        if past:
            timeline.start, timeline.end = past.first.generation, past.end
            timeline.grids, timeline.populations = past.grids, past.populations
            timeline.checkpoints.add(past.first, board.generation)
            self.picture.restore(past.picture, board.generation - timeline.start, self.look)
            self.tasks.add(self._keep_opened(), "Opening")
            self.switched()

    def _keep_opened(self) -> Job[None]:
        yield from self.checkpoint()

    # Edits

    def begin_edit(self, label: str, where: Places = NO_PLACES) -> Job[Change]:
        """Starts the timeline for an edit of a part of the board, as `Edit` makes, and returns its entry in
        the history. If the tiles at `where` are too many to keep for undo, it asks the user first."""
        board = self.board
        if len(where) and not fits(board.stored_bytes(where)):
            yield from self._confirm_loss(label)
        change = Change(label, self.timeline, board.generation, Overwritten(board.generation))
        self._record(change, self.drawing, self.timeline.sizing, "drawn")
        return change

    def note_drawn(self, where: Places) -> None:
        """Call when an edit adds cells to those tiles."""
        if len(new := where[~places.among(where, self._drawn)]):
            self._drawn = places.distinct(np.append(self._drawn, new))

    def before_removing(self) -> Job[None]:
        """Call before an edit or the passing of time may remove cells."""
        if len(self._drawn):
            for keep in self.drawing_keepers:
                yield from keep(self._drawn)
        self._drawn = NO_PLACES

    def keep_overwritten(self, change: Change, where: Places) -> Job[None]:
        """Keeps those tiles for undo. Call it before an edit writes to them."""
        board, kept = self.board, change.overwritten
        if not kept or change not in self.history.done[-1:]:
            return
        where = places.distinct(where[~places.among(where, kept.scope)])
        if not len(where):
            return
        yield from board.count()
        if not fits(total_bytes(kept.tiles) + board.stored_bytes(where)):
            self._lose_present(change.label)
            return
        kept.tiles += yield from board.keep(where)
        kept.scope = np.sort(np.append(kept.scope, where), kind="stable")
        self.history.trim(self.timeline, board.generation)

    def erase_light(self, change: Change, areas: Areas) -> None:
        """Takes the light away where an edit has removed cells, so that nothing seems to be left there."""
        self.picture.erase(areas)
        if change.overwritten:
            change.overwritten.erased.append(areas)

    def change_rule(self, rule: Rule) -> Job[None]:
        """Changes the rule. One with another number of states needs a new board, which leaves out the cells
        in states that the rule lacks."""
        board = self.board

        def converting() -> Job[None]:
            board.replace_with((yield from board.copied(rule=rule)))

        if rule.states != board.rule.states:
            yield from self.replace_all("rule", converting(), "drawn")
            return
        yield from self.begin_edit("rule")
        self.timeline.rule = board.rule = rule
        self.edited()

    def change_grid(self, label: str, grid: Grid, sizing: Sizing) -> Job[None]:
        """Gives the board another grid, and removes the cells that lie outside that."""

        def changing() -> Job[None]:
            self.board.grid = grid
            yield from self.board.count()

        yield from self.replace_all(label, changing(), "drawn", sizing=sizing)

    def replace_all(
        self,
        label: str,
        job: Job[None],
        origin: Origin,
        drawing: Drawing | None = None,
        sizing: Sizing | None = None,
    ) -> Job[None]:
        """Runs a job that rewrites the whole board, or gives it another grid."""
        before, generation = self.timeline, self.board.generation
        yield from self._leave_for(drawing or self.drawing)
        kept = yield from self._keep_present()
        if not kept:
            yield from self._confirm_loss(label)
        version = self.board.version

        def record() -> None:
            change = Change(label, before, generation)
            self._record(change, drawing or self.drawing, sizing or before.sizing, origin)
            if not kept:
                drop_unreachable(self.history.done)
            self.edited()

        try:
            yield from job
        except GpulifeError:
            if self.board.version != version:  # What it did before it failed can be undone too.
                record()
            raise
        record()

    def begin_again(self, board: Board) -> Job[None]:
        """Takes over that board's cells in place of the present ones, and clears undo."""
        drawing = Drawing()
        yield from self._leave_for(drawing)
        self.board.replace_with(board)
        self.picture.clear()
        self.history.clear()
        self._adopt(Timeline(self.board, drawing, Sizing(cell_size=self.timeline.sizing.cell_size), "opened"))
        yield from self.count()
        self.edited()

    def amend(self, change: Change) -> Job[None]:
        """Puts back what the last edit overwrote, so that it can be made again as the same edit."""
        assert change.overwritten and change in self.history.done[-1:]
        yield from self.board.clear(change.overwritten.scope)
        yield from self.board.put(change.overwritten.tiles)
        self._adopt(Timeline(self.board, self.drawing, self.timeline.sizing, "drawn"))

    # Undo

    def undo(self, seek: Seek, redoing: bool = False) -> Job[None]:
        """Undoes the last change, or redoes the last one undone, and records the way back on the other
        list."""
        history = self.history
        verb = "redo" if redoing else "undo"
        source = history.undone if redoing else history.done
        if not source:
            self.notices.info(f"Nothing to {verb}")
            return
        change = source.pop()  # It is in neither list meanwhile, so that the budget cannot drop it half way.
        back = Change(change.label, self.timeline, self.board.generation)
        try:
            reversible = change.overwritten is not None or (yield from self._keep_present())
            if not reversible:
                yield from self._confirm_loss(verb)
            yield from self._leave_for(change.timeline.drawing)
            if change.overwritten:  # Its tiles belong to the generation at which the edit was made.
                yield from seek(change.overwritten.generation, False)
        except BaseException:  # The board is still on its timeline, so the change must stay in the history.
            source.append(change)
            raise
        if change.overwritten:
            back.overwritten = yield from self._swap(change.overwritten)
            reversible = back.overwritten is not None
            if redoing:
                back.generation = change.overwritten.generation
                for areas in change.overwritten.erased:
                    self.picture.erase(areas)
        self._adopt(change.timeline)
        # Swapping the tiles is enough, unless a redone edit had been run on, and the board must go there too.
        if change.overwritten and not (redoing and change.timeline.checkpoints):
            self._take_timelines_grid()
        else:
            yield from seek(change.generation, True)
        target = history.done if redoing else history.undone
        target.append(back)
        if not reversible:
            drop_unreachable(target)
        history.trim(self.timeline, self.board.generation)
        self.notices.info(f"{verb.capitalize()}: {change.label}")
        self.switched()

    def discard(self, change: Change, could_redo: list[Change], seek: Seek) -> Job[None]:
        """Undoes the last edit so that it leaves no trace in the history."""
        if change in self.history.done[-1:]:
            yield from self.undo(seek)
            self.history.undone = could_redo

    def _swap(self, overwritten: Overwritten) -> Job[Overwritten | None]:
        """Puts those tiles back on the board. Returns the ones that they replace, or None if those are too
        many to keep."""
        board, where = self.board, overwritten.scope
        yield from board.count()
        tiles = (yield from board.keep(where)) if fits(board.stored_bytes(where)) else None
        yield from board.clear(where)
        yield from board.put(overwritten.tiles)
        return None if tiles is None else replace(overwritten, generation=board.generation, tiles=tiles)

    def _record(self, change: Change, drawing: Drawing, sizing: Sizing, origin: Origin) -> None:
        new = Timeline(self.board, drawing, sizing, origin)
        self.history.done.append(change)
        self.history.undone = []
        self._adopt(new)
        self.history.trim(new, new.start)

    def _adopt(self, timeline: Timeline) -> None:
        self.timeline = timeline
        board = self.board
        board.description = timeline.description
        # A rule with another number of states needs a new board, which `restore` makes.
        if board.rule != timeline.rule and board.rule.states == timeline.rule.states:
            board.rule = timeline.rule

    def _take_timelines_grid(self) -> None:
        """Puts the board on the grid that its timeline has at its generation, where it must always be."""
        self.board.grid = self.timeline.grid_at(self.board.generation)

    def _keep_present(self) -> Job[bool]:
        """Tries to take a checkpoint, and returns whether the timeline can bring the board back to here."""
        kept, generation = self.timeline.checkpoints, self.board.generation
        yield from self.checkpoint(needed=not kept.leading_to(generation))
        return bool(kept.leading_to(generation))

    def _leave_for(self, drawing: Drawing) -> Job[None]:
        """Lets the savers keep what they must. Call it before the whole board is replaced, with the drawing
        that the new board belongs to, which may be the present one."""
        yield from self.before_removing()
        if drawing is not self.drawing:
            for leave in self.before_leaving:
                yield from leave(drawing)

    def _confirm_loss(self, label: str) -> Job[None]:
        yield from self.tasks.confirm(f"This {label} cannot be undone: {budget_text()}", "Go ahead")

    def _lose_present(self, label: str) -> None:
        """Drops the changes that depend on the present board, since there will be no way back to it."""
        if drop_unreachable(self.history.done) + drop_unreachable(self.history.undone):
            self.notices.warn(f"Too large to undo ({label}): {budget_text()}")
