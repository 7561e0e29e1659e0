"""Running the board at a speed."""

import math
from collections.abc import Callable

from gpulife.core.system.jobs import Job, timed
from gpulife.editor.pacing import Pacer
from gpulife.editor.world.part import Part
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.engine import DEEPEST

_DEEP_FROM = 1000  # generations a second
_RACING_FROM = 500  # generations a second
_FLUID = 30  # passes a second, below which the generations had better fall behind
_RECONSIDER_EVERY = 0.6  # seconds; each change of interval costs a pass over all that is alive
_MOST_PASSES = 16  # between chances of a checkpoint
_MOST_ASLEEP = 2**16  # generations a frame


class Playback(Part):
    def __init__(self, world: World, seeker: Seeker, is_held: Callable[[], bool]) -> None:
        self._world, self._seeker, self._is_held = world, seeker, is_held
        self._slot = JobSlot(world.gpu, world.notices)
        self.playing = False
        self.speed = 1.0
        self.pacer = Pacer()
        self._interval = 1
        self._elapsed = self._worked = 0.0  # seconds since the interval was chosen, and those spent stepping
        self._stepped = 0  # generations in that time
        seeker.outgrown.listen(lambda: setattr(self, "playing", False))

    @property
    def is_running(self) -> bool:
        return self.playing and not self._is_held()

    @property
    def is_hurried(self) -> bool:
        """Whether it runs too fast for the eye to follow each generation, or is falling behind."""
        return self.is_running and (self.speed >= _FLUID or self.pacer.owed(self.speed) > 0)

    @property
    def is_racing(self) -> bool:
        """Whether it is asked to run as fast as it can, and each frame covers many generations."""
        return self.is_running and self.speed > _DEEP_FROM and (self.pacer.rate or 0) >= _RACING_FROM

    def play(self, playing: bool) -> None:
        self.stop_work()
        self.playing, self.pacer = playing, Pacer()
        self._restart(1)

    def toggle(self) -> None:
        self.play(not self.playing)

    def stop_work(self) -> None:
        """Drops a pass that is half done, which leaves the board as it was before."""
        self._slot.drop()

    def pass_time(self, seconds: float) -> None:
        if self.is_running:
            self.pacer.pass_time(seconds, self.speed)
            self._elapsed += seconds

    def seconds_until_due(self) -> float:
        if not self.is_running:
            return math.inf
        to_next_stop = self._interval - self._world.board.generation % self._interval
        return 0 if self._slot else self.pacer.seconds_until_owed(to_next_stop, self.speed)

    def run_until(self, deadline: float) -> None:
        """The generations that are owed, or as many as can be started by then."""
        if not self.is_running:
            self.stop_work()
            return
        clock = self._world.gpu.clock
        began, frame = clock(), 0
        self._choose_interval()
        while self._slot or (count := self._due(frame)):
            if not self._slot:
                frame += count
                self._slot.start(self._run(count))
            self._slot.run_until(deadline)
            if self._slot or clock() >= deadline or not self.playing:
                break
        if frame:  # a GPU runs behind its calls, and would seem to have time to spare
            self._world.gpu.finish()
        self._worked += clock() - began

    def _due(self, already: int) -> int:
        asleep = self._world.board.is_asleep(self._interval)
        most = max(0, _MOST_ASLEEP - already) if asleep else _MOST_PASSES * self._interval
        count = int(min(self.pacer.owed(self.speed), most))
        return max(0, count - (self._world.board.generation + count) % self._interval)

    def _run(self, count: int) -> Job[None]:
        board, counted = self._world.board, self._world.board.generation

        def count_progress(_: float) -> None:
            nonlocal counted
            self.pacer.paid(board.generation - counted)
            self._stepped, counted = self._stepped + board.generation - counted, board.generation

        advancing = self._seeker.advance(count, self._interval, self.is_racing)
        yield from timed(advancing, self._world.gpu.clock, count_progress)

    def _choose_interval(self) -> None:
        """Every generation is shown if the machine can keep up. If not, it takes several at a time."""
        least, interval = DEEPEST if self.speed >= _DEEP_FROM else 1, self._interval
        if self._elapsed >= _RECONSIDER_EVERY:
            rate = self._stepped / self._elapsed
            most = max(self.speed / _FLUID, self.speed / 2 if rate < interval * _FLUID / 5 else 1)
            if rate + interval / self._elapsed < 0.9 * self.speed and 2 * interval <= min(most, DEEPEST):
                interval *= 2
            elif interval > 1 and (self._worked < 0.25 * self._elapsed or interval > self.speed / 2):
                interval //= 2
            self._restart(interval)
        self._interval = max(least, interval)

    def _restart(self, interval: int) -> None:
        self._interval, self._elapsed, self._worked, self._stepped = interval, 0.0, 0.0, 0
