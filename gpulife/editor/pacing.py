"""Turns a speed in generations a second into generations a frame."""

import math
from collections import deque

from gpulife.gpu.kernels import DEEPEST

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 240, 480, 1000, 2000, 5000, 10_000, math.inf)
_BACKLOG = 0.25  # seconds; a machine that falls further behind does not try to catch up
_RATE_WINDOW = 2.0  # seconds


def next_speed(speed: float, direction: int) -> float:
    further = [s for s in SPEEDS if s > speed] if direction > 0 else [s for s in SPEEDS[::-1] if s < speed]
    return further[0] if further else speed


class Pacer:
    def __init__(self) -> None:
        self._owed = 1.0  # the first generation comes at once
        self._last: float | None = None
        self._total = 0
        self._samples: deque[tuple[float, int]] = deque()

    def due(self, now: float, speed: float) -> float:
        """Whole generations owed by now; infinite at full speed."""
        elapsed, self._last = (0.0 if self._last is None else now - self._last), now
        if speed == math.inf:
            return speed
        self._owed = min(self._owed + elapsed * speed, 1 + speed * _BACKLOG)
        whole = math.floor(self._owed + 1e-9)
        # Passes of one depth let blinkers sleep, and the remainder is owed on.
        return whole - whole % DEEPEST if speed >= 1000 else whole

    def seconds_until_due(self, speed: float) -> float:
        return max(0.0, (1 - self._owed) / speed)

    def paid(self, generations: int, now: float) -> None:
        self._owed = max(0.0, self._owed - generations)
        self._total += generations
        self._samples.append((now, self._total))
        while len(self._samples) > 2 and now - self._samples[1][0] > _RATE_WINDOW:
            self._samples.popleft()

    @property
    def rate(self) -> float | None:
        """The generations a second really reached, once that is known."""
        if len(self._samples) < 2:
            return None
        (start, first), (end, last) = self._samples[0], self._samples[-1]
        return (last - first) / (end - start) if end - start > 0.2 else None
