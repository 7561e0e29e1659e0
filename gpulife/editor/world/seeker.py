"""Moving the board along its timeline. None of it can be undone, since none of it loses anything."""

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

_BATCH_SECONDS = 0.02  # of stepping between counts
_GRAPH_POINTS = 64  # the least number of counts on a way forward
_CLOSING_IN = 4  # on a way back, a checkpoint is taken whenever the way left has shrunk so many times


class Seeker:
    def __init__(self, world: World) -> None:
        self._world = world
        self.least_work = 0.03  # seconds of stepping between checkpoints
        self.work_per_checkpoint = 30.0  # and at least so many times as long as one takes
        self._worked = 0.0  # seconds of stepping since the last checkpoint, which a replay would take again
        self._checkpoint_seconds = 0.0
        self._dragged_to = [0]  # where the last task of a drag along the timeline will go
        self._drag_task: Task | None = None  # that task, until it begins
        self.target: int | None = None  # of the task under way
        self.outgrown: Event[[]] = Event()  # the cells fill the GPU's memory, so the board has stopped
        world.trails_changed.listen(self._rebuild_trails)

    @property
    def is_drag_waiting(self) -> bool:
        """Whether another `seek` would only change where the last one goes."""
        return self._drag_task is not None and self._drag_task is self._world.tasks.last

    # Commands

    def go_to(self, generation: int) -> None:
        self._submit(self.to(generation), f"Going to generation {generation:,}")

    def step(self, generations: int) -> None:
        def job() -> Job[None]:
            yield from self.to(self._world.board.generation + generations)

        if generations > 0:
            self._world.submit(job(), "Stepping")
        else:
            self._submit(job(), "Stepping back")

    def seek(self, generation: int) -> None:
        """For a drag along the timeline: of the places that it passes, only the latest is gone to."""

        def job(wanted: list[int]) -> Job[None]:
            if wanted is self._dragged_to:
                self._drag_task = None
            timeline = self._world.timeline
            yield from self.to(max(timeline.earliest or timeline.start, min(timeline.end, wanted[0])))

        if not self.is_drag_waiting:
            self._dragged_to = [generation]
            self._drag_task = self._submit(job(self._dragged_to), "Seeking")
        self._dragged_to[0] = generation

    def undo(self, redoing: bool) -> None:
        self._world.tasks.add(self._world.undo(self.to, redoing), "Restoring")

    def back_to_last_edit(self) -> None:
        def job() -> Job[None]:
            world, timeline = self._world, self._world.timeline
            if world.board.generation == timeline.start:
                raise GpulifeError("there is no running to go back from since the last edit")
            yield from self.to(timeline.start)
            world.notices.info(f"Back to the last edit, at generation {timeline.start:,}")

        self._submit(job(), "Going back")

    def _rebuild_trails(self) -> None:
        """By a replay to the present generation, where the trails as they are will not do."""
        world = self._world

        def job() -> Job[None]:
            generation = world.board.generation
            can_replay = generation > world.timeline.start and world.timeline.checkpoints.leading_to(
                generation
            )
            if can_replay and not world.picture.is_exact(world.look):
                yield from self.to(generation, replaying=True)

        self._submit(job(), "Redrawing the trails")

    # Jobs

    def advance(self, generations: int, interval: int | None, racing: bool = False) -> Job[None]:
        """Steps on, with a checkpoint first if one is due. With no interval, it leaves no trails.
        A board that is `racing` replays its fading trails so quickly that they are not worth keeping."""
        world = self._world
        overdue = self._worked > max(self.least_work, self.work_per_checkpoint * self._checkpoint_seconds)
        if world.board.generation > world.timeline.start and (overdue or not world.picture.exposed):
            yield from self._checkpoint(
                with_picture=interval is not None and (world.look.exposing or not racing)
            )
        try:
            yield from timed(world.advance(generations, interval, racing), self._clock, self._stepped)
        except Outgrown:
            text = f"At generation {world.board.generation:,} life has outgrown the tiles that fit in memory"
            world.notices.warn(text, Offer("Use dead edges", lambda: edits.set_edges(world, "dead")))
            self.outgrown()
            raise Stopped from None

    def to(self, target: int, switching: bool = False, replaying: bool = False) -> Job[None]:
        """With `switching`, the board is not on this timeline yet. With `replaying`, it starts from a
        checkpoint wherever the board is."""
        world, board = self._world, self._world.board
        back = switching or replaying or target < board.generation
        if target == board.generation and not back:
            return
        earlier = world.timeline.checkpoints.leading_to(target)
        if back and not earlier:
            too_far = target < world.timeline.start
            raise GpulifeError(
                "the timeline begins at the last edit: undo that to go further back"
                if too_far
                else "the board was too large to keep, so there is no way back to that generation"
            )
        leads_to = world.picture.leads_to
        base = next((c for c in earlier if leads_to(c.picture, c.generation, target, world.look)), None)
        base = base or (earlier[-1] if earlier else None)
        self.target = target
        try:
            if base and (back or base.generation > board.generation):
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
        except GeneratorExit:  # by Esc or by quitting; nobody asked for the board half way there
            complete(world.restore(departure or base))
            raise

    def _run_to(self, target: int, closing_in: bool) -> Job[None]:
        world, batch = self._world, 4 * SAMPLE_EVERY
        way = target - world.board.generation
        mark, gap = way // _CLOSING_IN, way // _GRAPH_POINTS
        while left := target - world.board.generation:
            if closing_in and left <= mark:
                mark = left // _CLOSING_IN
                yield from self._checkpoint(with_picture=True)
            length, interval = world.picture.next_stretch(left, world.look)
            count = min(length, batch - world.board.generation % SAMPLE_EVERY)
            if closing_in and interval == 1 and mark > 1:
                count = min(count, max(1, left - mark))
            if not closing_in:
                unit = 1 if interval == 1 else SAMPLE_EVERY
                count = min(count, max(unit, gap - gap % unit) - world.board.generation % unit)
            before = self._worked
            yield from self.advance(count, interval)
            if count < length and count > batch // 2:
                quick = 0 <= self._worked - before < _BATCH_SECONDS
                batch = 2 * batch if quick else max(4 * SAMPLE_EVERY, batch // 2)
            yield from world.count(hurried=True)
            if interval is None and not closing_in:  # so that there is something to see on the way
                yield from world.picture.light.sample(world.board, world.look)

    def _checkpoint(self, with_picture: bool) -> Job[Checkpoint | None]:
        world, slices = self._world, list[float]()
        taken = yield from timed(world.checkpoint(with_picture=with_picture), self._clock, slices.append)
        self._worked, self._checkpoint_seconds = 0, sum(slices)
        return taken

    def _clock(self) -> float:
        self._world.gpu.keep_up()
        return self._world.gpu.clock()

    def _stepped(self, seconds: float) -> None:
        self._worked += seconds

    def _submit(self, job: Job[None], label: str) -> Task:
        def progress() -> float:
            return self._world.board.generation / self.target if self.target else 0

        return self._world.submit(job, label, progress)
