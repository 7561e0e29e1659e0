"""Runs the board at the chosen speed."""

import math
from collections.abc import Callable

from gpulife.core.system.jobs import Job, timed
from gpulife.editor.pacing import Pacer
from gpulife.editor.world.part import Part
from gpulife.editor.world.seeker import Seeker
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.engine import DEEPEST

_DEEP_FROM = 1000  # From this speed up, in generations a second, every pass takes the deepest stride.
_RACING_FROM = 500  # A board must really reach this speed to count as racing.
_FLUID = 30  # Motion looks fluid from this many updates of the picture a second.
# The interval is kept for at least so many seconds, since each change costs a pass over all that is alive.
_RECONSIDER_EVERY = 0.6
_MOST_PASSES = 16  # One job runs no more passes, so that a checkpoint can be taken between jobs.
_MOST_ASLEEP = 2**16  # A board on which all is asleep runs at most so many generations a frame.


class Playback(Part):
    def __init__(self, world: World, seeker: Seeker, is_held: Callable[[], bool]) -> None:
        self._world, self._seeker, self._is_held = world, seeker, is_held
        self._slot = JobSlot(world.gpu, world.notices)
        self.playing = False
        self.speed = 1.0
        self.pacer = Pacer()
        self._interval = 1  # generations between updates of the picture
        self._elapsed = 0.0  # seconds since the interval was chosen
        self._worked = 0.0  # seconds of that time spent on stepping
        self._stepped = 0  # generations run in that time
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
        self.playing = playing
        self.pacer = Pacer()
        self._start_measuring(1)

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
        """Runs the generations that are owed, or as many of them as can be started before the deadline."""
        if not self.is_running:
            self.stop_work()
            return
        clock = self._world.gpu.clock
        began = clock()
        started = 0  # generations
        self._choose_interval()
        while self._slot or (count := self._generations_due(started)):
            if not self._slot:
                started += count
                self._slot.start(self._run(count))
            self._slot.run_until(deadline)
            if self._slot or clock() >= deadline or not self.playing:
                break
        if started:  # A GPU lags behind its calls, so without this wait it would seem to have time to spare.
            self._world.gpu.finish()
        self._worked += clock() - began

    def _generations_due(self, already: int) -> int:
        """Returns how many generations the next job should run, after those `already` started in this frame.
        They end on a multiple of the interval."""
        asleep = self._world.board.is_asleep(self._interval)
        most = max(0, _MOST_ASLEEP - already) if asleep else _MOST_PASSES * self._interval
        count = int(min(self.pacer.owed(self.speed), most))
        return max(0, count - (self._world.board.generation + count) % self._interval)

    def _run(self, count: int) -> Job[None]:
        board = self._world.board
        paid_until = board.generation

        def count_progress(_: float) -> None:
            nonlocal paid_until
            self.pacer.paid(board.generation - paid_until)
            self._stepped += board.generation - paid_until
            paid_until = board.generation

        advancing = self._seeker.advance(count, self._interval, self.is_racing)
        yield from timed(advancing, self._world.gpu.clock, count_progress)

    def _choose_interval(self) -> None:
        """Chooses how many generations pass between updates of the picture. Every generation is shown if the
        machine can keep up, and otherwise several are taken at a time."""
        least = DEEPEST if self.speed >= _DEEP_FROM else 1
        interval = self._interval
        if self._elapsed >= _RECONSIDER_EVERY:
            rate = self._stepped / self._elapsed
            # It is better to fall behind than to stop looking fluid, unless the motion is jerky anyway.
            is_jerky = rate < interval * _FLUID / 5
            longest = max(self.speed / _FLUID, self.speed / 2 if is_jerky else 1)
            is_behind = rate + interval / self._elapsed < 0.9 * self.speed
            has_time_to_spare = self._worked < 0.25 * self._elapsed
            if is_behind and 2 * interval <= min(longest, DEEPEST):
                interval *= 2
            elif interval > 1 and (has_time_to_spare or interval > self.speed / 2):
                interval //= 2
            self._start_measuring(interval)
        self._interval = max(least, interval)

    def _start_measuring(self, interval: int) -> None:
        self._interval = interval
        self._elapsed = self._worked = 0.0
        self._stepped = 0
