"""The board and its picture on a timeline, with the history of its edits.

Only this package changes the board, and only it changes what the picture has recorded. Which parts of the
picture are on view is up to views/display.py.
"""

from collections.abc import Callable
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

Seek = Callable[[int, bool], Job[None]]  # Seeker.to
_COUNT_EVERY = 16  # passes, on a large running board


class World:
    def __init__(self, board: Board, drawing: Drawing, sizing: Sizing, look: Look, notices: Notices) -> None:
        self.gpu, self.notices, self.tasks = board.gpu, notices, TaskQueue(board.gpu, notices)
        self.board, self.picture, self.look = board, Picture(board), look
        self.history = History()
        self._adopt(Timeline(board, drawing, sizing, "opened"))
        self.population = 0  # as last counted
        self._occupied = NOWHERE  # around the tiles that held cells then
        self._counted_version = -_COUNT_EVERY

        self.edited: Event[[]] = Event()  # once, when an edit is complete
        self.switched: Event[[]] = Event()  # to another timeline that exists already, as by undo
        self.counted: Event[[]] = Event()  # the population and hashes are the board's own
        self.trails_changed: Event[[]] = Event()  # in their mode or length
        # Each is given the tiles that have been drawn on, before anything may remove cells from them.
        self.drawing_keepers: list[Callable[[Places], Job[None]]] = []
        self._drawn = NO_PLACES  # the tiles that have been drawn on since they were last called
        self.before_leaving: list[Callable[[Drawing], Job[None]]] = []  # the present drawing for that one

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
        return timeline.serial, generation, [item for item in timeline.grids.items() if item[0] <= generation]

    @property
    def span(self) -> Rect:
        """All that there is to see. Along an open axis it grows to hold the cells, by steps of about a
        tenth."""
        grid = self.board.grid
        both = grid.rect.around(self._occupied).intersection(grid.extent)
        if both == grid.rect or grid.rect.aligned(TILE).contains(both):
            return grid.rect
        return both.aligned(1 << max(both[2:]).bit_length() - 4).intersection(grid.extent)

    def submit(
        self, job: Job[None], label: str = "Working", progress: Callable[[], float] | None = None
    ) -> Task:
        """Queues a job that is meant for this pattern, and for no other that is opened before its turn."""
        opening = self.drawing.opening

        def checked() -> Job[None]:
            if self.drawing.opening != opening:
                raise GpulifeError(f"{label} was left out: it was meant for the pattern before this one")
            yield from job

        return self.tasks.add(checked(), label, progress)

    def change_look(self, look: Look) -> None:
        old, self.look = self.look, look
        if look.exposing != old.exposing:  # whose records are of another kind
            self.picture.clear()
            self.picture.accumulate(look)
            self.picture.restore(None, self.board.generation - self.timeline.start, look)
        if (look.trail_mode, look.trails) != (old.trail_mode, old.trails):
            self.trails_changed()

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
        """A count costs nearly as much as a pass, so in a hurry a large board gets one only now and then."""
        board = self.board
        gap = min(_COUNT_EVERY, len(self.timeline.populations) // 2)  # a young graph needs its points close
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
        """Steps on, as Picture.advance_stretch does. It may stop early, as where the grid once grew."""
        board, timeline = self.board, self.timeline
        yield from self.before_removing()
        at_start = not timeline.checkpoints and board.generation == timeline.start
        if at_start and (yield from self.checkpoint(needed=True)) is None:
            self._lose_present("running")
        growth = timeline.next_growth(board.generation)
        count = generations if growth is None else min(generations, growth - board.generation)
        count = yield from self._clear_of_edges(count, interval or DEEPEST)
        try:
            for _ in self.picture.advance_stretch(count, interval, self.look, racing):
                timeline.end = max(timeline.end, board.generation)
                if board.generation == growth:
                    break
                yield
        finally:  # also if the job is dropped
            timeline.end = max(timeline.end, board.generation)
            self._take_timelines_grid()

    def _clear_of_edges(self, generations: int, stride: int) -> Job[int]:
        """How many of them to run before the timeline must look again at whether life has met an edge.
        No cell travels faster than a cell a generation."""
        board, timeline = self.board, self.timeline
        if timeline.clear_until is None or board.generation + generations <= timeline.clear_until:
            return generations
        yield from board.count()
        cells, grid = board.bounds, board.grid.rect
        gaps = cells and (
            cells.x - grid.x,
            cells.y - grid.y,
            grid.right - cells.right,
            grid.bottom - cells.bottom,
        )
        room = max(min(gaps) if gaps else generations, timeline.clear_until - board.generation)
        timeline.clear_until = board.generation + room if room >= min(stride, generations) else None
        return room - room % stride if stride <= room < generations else generations

    def checkpoint(self, needed: bool = False, with_picture: bool = True) -> Job[Checkpoint | None]:
        """Of the present. One that is not needed leaves room in the budget for others."""
        board, timeline = self.board, self.timeline
        yield from self.count()
        kept, size = timeline.checkpoints, board.stored_bytes()
        if not fits(size if needed else 3 * size + kept.size - kept.spare_size):
            return None
        tiles = yield from board.keep()
        picture = self.picture.copy(self.look) if with_picture else None
        roomy = picture and fits(size + 4 * picture.size) and picture.size < checkpoints.BUDGET / 6
        taken = Checkpoint(board.generation, tiles, picture if roomy else None)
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
        """A grid that fills the window does so at this size. Choosing it is no edit."""
        self.timeline.sizing.cell_size = cell_size

    def grow(self, grid: Grid) -> Job[None]:
        """For a grid that fills the window. It is no edit: the timeline records it, and replays it."""
        timeline, undone, generation = self.timeline, self.history.undone, self.board.generation
        self.board.grid = grid
        timeline.grow(generation, grid)
        if undone and (edit := undone[-1].overwritten) and edit.generation > timeline.end:
            undone.clear()
        if generation > timeline.start:
            yield from self.checkpoint()

    # Snapshots

    def snapshot(self) -> Snapshot:
        """With the timeline and the trails. Its cells are read from the GPU, so the board must hold still."""
        generation = self.board.generation
        picture = self.picture.copy(self.look) if self.timeline.checkpoints else None
        return replace(
            self.board.snapshot(), attachments=stored_past.attachments(self.timeline, generation, picture)
        )

    def snapshot_of_edit(self) -> Snapshot:
        """Of the timeline's start, unless that was too large to keep."""
        timeline = self.timeline
        if timeline.earliest != timeline.start or self.board.generation == timeline.start:
            return self.snapshot()
        return stored_past.as_snapshot(timeline.checkpoints.first, timeline)

    def take_past(self, opened: Snapshot) -> None:
        """For a board that has just been made from that snapshot, and has lost nothing if this fails."""
        timeline, board = self.timeline, self.board
        try:
            past = (
                stored_past.read(opened) if (opened.grid, opened.rule) == (board.grid, board.rule) else None
            )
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
        """Of a part of the board; see Edit. If those tiles are too many to keep, it asks first."""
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
        for keep in self.drawing_keepers if len(self._drawn) else ():
            yield from keep(self._drawn)
        self._drawn = NO_PLACES

    def keep_overwritten(self, change: Change, where: Places) -> Job[None]:
        """Call before an edit writes to those tiles."""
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
        """Call when an edit removes the cells there, so that nothing seems to be left."""
        self.picture.erase(areas)
        if change.overwritten:
            change.overwritten.erased.append(areas)

    def change_rule(self, rule: Rule) -> Job[None]:
        """A rule with another number of states needs another board, which drops the states that it lacks."""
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
        """The cells that lie outside it are removed."""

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
        if not (kept := (yield from self._keep_present())):
            yield from self._confirm_loss(label)
        yield from job
        change = Change(label, before, generation)
        self._record(change, drawing or self.drawing, sizing or before.sizing, origin)
        if not kept:
            drop_unreachable(self.history.done)
        self.edited()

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
        history, verb = self.history, "redo" if redoing else "undo"
        source = history.undone if redoing else history.done
        if not source:
            self.notices.info(f"Nothing to {verb}")
            return
        change = source.pop()  # out of the lists meanwhile, so that the budget cannot drop it half way
        back = Change(change.label, self.timeline, self.board.generation)
        try:
            reversible = change.overwritten is not None or (yield from self._keep_present())
            if not reversible:
                yield from self._confirm_loss(verb)
        except GeneratorExit:
            source.append(change)
            raise
        yield from self._leave_for(change.timeline.drawing)
        if change.overwritten:
            yield from seek(change.overwritten.generation, False)
            back.overwritten = yield from self._swap(change.overwritten)
            back.generation = change.overwritten.generation if redoing else back.generation
            reversible = back.overwritten is not None
            for areas in change.overwritten.erased if redoing else ():
                self.picture.erase(areas)
        self._adopt(change.timeline)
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
        """Returns what it overwrites in turn, unless that is too large."""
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
        self.timeline, board = timeline, self.board
        board.description = timeline.description
        if board.rule != timeline.rule and board.rule.states == timeline.rule.states:  # or `restore` does it
            board.rule = timeline.rule

    def _take_timelines_grid(self) -> None:
        """The board's grid is always the one that its timeline has at its generation."""
        self.board.grid = self.timeline.grid_at(self.board.generation)

    def _keep_present(self) -> Job[bool]:
        """Says if the timeline can bring the board back to where it is."""
        kept, generation = self.timeline.checkpoints, self.board.generation
        yield from self.checkpoint(needed=not kept.leading_to(generation))
        return bool(kept.leading_to(generation))

    def _leave_for(self, drawing: Drawing) -> Job[None]:
        """Call before the board is replaced by another of this drawing, or of that one."""
        yield from self.before_removing()
        for leave in self.before_leaving if drawing is not self.drawing else ():
            yield from leave(drawing)

    def _confirm_loss(self, label: str) -> Job[None]:
        yield from self.tasks.confirm(f"This {label} cannot be undone: {budget_text()}", "Go ahead")

    def _lose_present(self, label: str) -> None:
        """There will be no way back to the board as it is now."""
        if drop_unreachable(self.history.done) + drop_unreachable(self.history.undone):
            self.notices.warn(f"Too large to undo ({label}): {budget_text()}")
