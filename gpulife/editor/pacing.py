"""The window's timing: when a frame begins, how long it may work, and how many generations it owes."""

import math
from collections import deque
from collections.abc import Callable

Clock = Callable[[], float]
SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 240, 480, 1000, 2000, 5000, 10_000, math.inf)
_BACKLOG = 0.25  # seconds; a machine that falls further behind does not try to catch up
_RATE_WINDOW = 2.0  # seconds
_ROUNDING = 1e-6
_BUDGET, _RACING_BUDGET = (1, 0.03), (4, 0.05)  # times as long as drawing takes, and at most so many seconds
_NUDGE = 0.0025  # of a frame: enough to follow a screen of 59.94 Hz, and too little to change a speed


def next_speed(speed: float, direction: int) -> float:
    further = [s for s in SPEEDS if s > speed] if direction > 0 else [s for s in SPEEDS[::-1] if s < speed]
    return further[0] if further else speed


class FrameClock:
    """Counts time in whole refreshes of the screen, so that jitter cannot give one generation more frames
    than another. It keeps its own time, since vsync is not to be had everywhere."""

    def __init__(self, clock: Clock, period: float) -> None:
        self._clock, self.period = clock, period
        self._last = clock()
        self._drawing = 0.0

    def seconds_until(self, later: float = 0) -> float:
        """Until the first refresh that is at least so long after the present one."""
        refreshes = max(1, math.ceil(later / self.period - _ROUNDING))
        return max(0.0, self._last + refreshes * self.period - self._clock())

    def advance(self) -> float:
        """Returns the time that has passed."""
        passed = math.floor((self._clock() - self._last) / self.period + _ROUNDING) * self.period
        self._last += passed
        return passed

    def budget(self, racing: bool) -> float:
        """For stepping. Where drawing is slow, stepping gets as long as drawing does, and in a race more."""
        share, longest = _RACING_BUDGET if racing else _BUDGET
        return min(longest, max(0.75 * self.period - self._drawing, share * self._drawing))

    def present(self, draw: Callable[[], None], swap: Callable[[], None]) -> None:
        """Each must wait for the GPU, or a wait for vsync would be taken for work."""
        began = self._clock()
        draw()
        drawn = self._clock()
        swap()
        self._drawing, now = drawn - began, self._clock()
        if now - drawn > 0.1 * self.period:  # probably vsync: drift until frames begin just before it
            late = ((now - self._last) / self.period + 0.45) % 1 - 0.5
            self._last += max(-_NUDGE, min(_NUDGE, late)) * self.period


class Pacer:
    """Turns a speed in generations a second into generations that are owed."""

    def __init__(self) -> None:
        self._owed = 1.0  # the first generation comes at once
        self._now = 0.0
        self._total = 0
        self._samples: deque[tuple[float, int]] = deque()

    def pass_time(self, seconds: float, speed: float) -> None:
        self._samples.append((self._now, self._total))
        while len(self._samples) > 2 and self._now - self._samples[1][0] > _RATE_WINDOW:
            self._samples.popleft()
        self._now += seconds
        self._owed = (
            0 if speed == math.inf else min(self._owed + seconds * speed, 1 + speed * max(_BACKLOG, seconds))
        )

    def owed(self, speed: float) -> float:
        """Whole generations; infinite at full speed."""
        return speed if speed == math.inf else math.floor(self._owed + _ROUNDING)

    def seconds_until_owed(self, generations: int, speed: float) -> float:
        return max(0.0, (generations - self._owed) / speed)

    def paid(self, generations: int) -> None:
        self._owed = max(0.0, self._owed - generations)
        self._total += generations

    @property
    def rate(self) -> float | None:
        """The generations a second really reached, once that is known."""
        (start, first), (end, last) = (self._samples[at] for at in (0, -1)) if self._samples else [(0, 0)] * 2
        return (last - first) / (end - start) if end - start > 0.4 else None
