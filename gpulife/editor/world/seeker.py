"""Moves the board along its timeline. Such moves are not in the undo history, since they lose nothing."""

from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job, complete, timed
from gpulife.editor.notices import Offer, Stopped
from gpulife.editor.world import edits
from gpulife.editor.world.tasks import Task
from gpulife.editor.world.world import World
from gpulife.gpu.analysis.checkpoints import Checkpoint
from gpulife.gpu.engine import Outgrown
from gpulife.gpu.picture.light import SAMPLE_EVERY

_BATCH_SECONDS = 0.02  # The board is stepped for about this long between counts.
_GRAPH_POINTS = 64  # On its way forward, the board is counted at least so often, for the population's graph.
_CLOSING_IN = 4  # A replay takes a checkpoint each time that the way still to go has shrunk by this factor.


class Seeker:
    def __init__(self, world: World) -> None:
        self._world = world
        # A checkpoint is due after `least_work` seconds of stepping, or after `work_per_checkpoint` times as
        # long as the last checkpoint took, whichever is longer.
        self.least_work = 0.03
        self.work_per_checkpoint = 30.0
        self._worked = 0.0  # seconds of stepping since the last checkpoint, which a replay would take again
        self._checkpoint_seconds = 0.0
        # A drag along the timeline queues a task, and may change its goal until it begins. The goal is in a
        # list of one, which that task shares.
        self._drag_task: Task | None = None
        self._dragged_to = [0]
        self.target: int | None = None  # The task that is under way is going to this generation.
        self.outgrown: Event[[]] = Event()  # The cells fill the GPU's memory, so the board has stopped.
        world.trails_changed.listen(self._rebuild_trails)

    @property
    def is_drag_waiting(self) -> bool:
        """Whether another `seek` would only change where the last one goes."""
        return self._drag_task is not None and self._drag_task is self._world.tasks.last

    # Commands

    def go_to(self, generation: int) -> None:
        self._submit_cancellable(self.to(generation), f"Going to generation {generation:,}")

    def step(self, generations: int) -> None:
        def stepping() -> Job[None]:
            yield from self.to(self._world.board.generation + generations)

        if generations > 0:
            self._world.submit(stepping(), "Stepping")
        else:
            self._submit_cancellable(stepping(), "Stepping back")

    def seek(self, generation: int) -> None:
        """Follows a drag along the timeline. If the board cannot keep up, it goes only to the latest of the
        generations that the drag has passed."""

        def seeking(goal: list[int]) -> Job[None]:
            if goal is self._dragged_to:
                self._drag_task = None
            timeline = self._world.timeline
            earliest = timeline.earliest or timeline.start
            yield from self.to(max(earliest, min(timeline.end, goal[0])))

        if not self.is_drag_waiting:
            self._dragged_to = [generation]
            self._drag_task = self._submit_cancellable(seeking(self._dragged_to), "Seeking")
        self._dragged_to[0] = generation

    def undo(self, redoing: bool) -> None:
        self._world.tasks.add(self._world.undo(self.to, redoing), "Restoring")

    def back_to_last_edit(self) -> None:
        def going_back() -> Job[None]:
            world, timeline = self._world, self._world.timeline
            if world.board.generation == timeline.start:
                raise GpulifeError("there is no running to go back from since the last edit")
            yield from self.to(timeline.start)
            world.notices.info(f"Back to the last edit, at generation {timeline.start:,}")

        self._submit_cancellable(going_back(), "Going back")

    def _rebuild_trails(self) -> None:
        """Replays the way to the present generation, if the recorded trails do not suit the new look."""
        world = self._world

        def redrawing() -> Job[None]:
            timeline, generation = world.timeline, world.board.generation
            can_replay = generation > timeline.start and timeline.checkpoints.leading_to(generation)
            if can_replay and not world.picture.is_exact(world.look):
                yield from self.to(generation, replaying=True)

        self._submit_cancellable(redrawing(), "Redrawing the trails")

    # Jobs

    def advance(self, generations: int, interval: int | None, racing: bool = False) -> Job[None]:
        """Steps the board on, and first takes a checkpoint if one is due. If `interval` is None, the steps
        leave no trails. The checkpoint of a `racing` board leaves out its fading trails, because a replay
        makes those again so quickly."""
        world = self._world
        overdue = self._worked > max(self.least_work, self.work_per_checkpoint * self._checkpoint_seconds)
        if world.board.generation > world.timeline.start and (overdue or not world.picture.exposed):
            has_trails_to_keep = interval is not None and (world.look.exposing or not racing)
            yield from self._checkpoint(with_picture=has_trails_to_keep)
        try:
            yield from timed(world.advance(generations, interval, racing), self._clock, self._note_work)
        except Outgrown:
            text = f"At generation {world.board.generation:,} life has outgrown the tiles that fit in memory"
            world.notices.warn(text, Offer("Use dead edges", lambda: edits.set_edges(world, "dead")))
            self.outgrown()
            raise Stopped from None

    def to(self, target: int, switching: bool = False, replaying: bool = False) -> Job[None]:
        """Brings the board to the target generation, by running on or by a replay from a checkpoint.

        `switching` says that the board still holds the cells of another timeline. `replaying` asks for a
        replay even if the board is at the target already. With either, it always starts from a checkpoint.
        """
        world, board = self._world, self._world.board
        needs_checkpoint = switching or replaying or target < board.generation
        if target == board.generation and not needs_checkpoint:
            return
        earlier = world.timeline.checkpoints.leading_to(target)
        if needs_checkpoint and not earlier:
            if target < world.timeline.start:
                raise GpulifeError("the timeline begins at the last edit: undo that to go further back")
            raise GpulifeError("the board was too large to keep, so there is no way back to that generation")
        # The base is the latest checkpoint from which the trails come out right, or else the first of all.
        base = None
        for base in earlier:
            if world.picture.leads_to(base.picture, base.generation, target, world.look):
                break
        self.target = target
        try:
            if base and (needs_checkpoint or base.generation > board.generation):
                yield from self._replay(base, target, cancellable=not switching)
            else:
                with world.tasks.leaving_board_readable():
                    yield from self._run_to(target, closing_in=False)
        finally:
            self.target = None

    def _replay(self, base: Checkpoint, target: int, cancellable: bool) -> Job[None]:
        world = self._world
        departure = (yield from self._checkpoint(with_picture=True)) if cancellable else None
        try:
            yield from world.restore(base)
            self._worked = 0
            yield from self._run_to(target, closing_in=True)
        except GeneratorExit:  # Esc or quitting has cancelled it, and nobody wants the board half way there.
            complete(world.restore(departure or base))
            raise

    def _run_to(self, target: int, closing_in: bool) -> Job[None]:
        """Runs forward to the target in batches, and counts the board after each. If it is `closing_in`, as a
        replay is, it leaves checkpoints ever closer to the target, so that the next step back is quick."""
        world = self._world
        batch = 4 * SAMPLE_EVERY  # generations
        way = target - world.board.generation
        left_at_checkpoint = (
            way // _CLOSING_IN
        )  # The next checkpoint is due when so many generations are left.
        graph_gap = way // _GRAPH_POINTS
        while left := target - world.board.generation:
            if closing_in and left <= left_at_checkpoint:
                left_at_checkpoint = left // _CLOSING_IN
                yield from self._checkpoint(with_picture=True)
            length, interval = world.picture.next_stretch(left, world.look)
            count = min(length, batch - world.board.generation % SAMPLE_EVERY)
            if closing_in and interval == 1 and left_at_checkpoint > 1:
                count = min(count, max(1, left - left_at_checkpoint))
            if not closing_in:  # It stops at the graph's next point, on a multiple of `unit`.
                unit = 1 if interval == 1 else SAMPLE_EVERY
                count = min(count, max(unit, graph_gap - graph_gap % unit) - world.board.generation % unit)
            before = self._worked
            yield from self.advance(count, interval)
            if batch // 2 < count < length:  # This was about a whole batch, so it shows how long one takes.
                quick = 0 <= self._worked - before < _BATCH_SECONDS
                batch = 2 * batch if quick else max(4 * SAMPLE_EVERY, batch // 2)
            yield from world.count(hurried=True)
            if interval is None and not closing_in:  # With no trails, the light is all there is to see.
                yield from world.picture.light.sample(world.board, world.look)

    def _checkpoint(self, with_picture: bool) -> Job[Checkpoint | None]:
        seconds: list[float] = []
        taking = self._world.checkpoint(with_picture=with_picture)
        taken = yield from timed(taking, self._clock, seconds.append)
        self._worked = 0
        self._checkpoint_seconds = sum(seconds)
        return taken

    def _clock(self) -> float:
        self._world.gpu.keep_up()
        return self._world.gpu.clock()

    def _note_work(self, seconds: float) -> None:
        self._worked += seconds

    def _submit_cancellable(self, job: Job[None], label: str) -> Task:
        def progress() -> float:
            return self._world.board.generation / self.target if self.target else 0

        return self._world.submit(job, label, progress)
