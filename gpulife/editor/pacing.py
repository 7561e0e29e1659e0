"""Works out when a frame begins, how long it may work, and how many generations it owes."""

import math
from collections import deque
from collections.abc import Callable

Clock = Callable[[], float]
SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 240, 480, 1000, 2000, 5000, 10_000, math.inf)
_BACKLOG = 0.25  # A machine that falls more seconds behind than this does not try to catch up.
_RATE_WINDOW = 2.0  # seconds
_ROUNDING = 1e-6
_LONGEST_BUDGET, _LONGEST_RACING_BUDGET = 0.03, 0.05  # seconds
# The frame clock drifts by at most this share of each frame. That is enough to follow a screen of 59.94 Hz,
# and too little to change a speed.
_NUDGE = 0.0025


def next_speed(speed: float, direction: int) -> float:
    if direction > 0:
        return min((faster for faster in SPEEDS if faster > speed), default=speed)
    return max((slower for slower in SPEEDS if slower < speed), default=speed)


class FrameClock:
    """Counts time in whole refreshes of the screen, so that jitter cannot give one generation more frames
    than another. It keeps its own time, since vsync is not to be had everywhere."""

    def __init__(self, clock: Clock, period: float) -> None:
        self._clock, self.period = clock, period
        self._last = clock()
        self._drawing_seconds = 0.0

    def seconds_until(self, later: float = 0) -> float:
        """Returns the time until the next refresh that is at least `later` seconds after the present one."""
        refreshes = max(1, math.ceil(later / self.period - _ROUNDING))
        return max(0.0, self._last + refreshes * self.period - self._clock())

    def advance(self) -> float:
        """Moves on to the latest refresh, and returns the seconds since the one that it was at."""
        passed = math.floor((self._clock() - self._last) / self.period + _ROUNDING) * self.period
        self._last += passed
        return passed

    def budget(self, racing: bool) -> float:
        """Returns the seconds that a frame may spend on stepping. Where drawing is slow, stepping gets as
        long as drawing takes, or four times as long if the board is racing."""
        left_of_frame = 0.75 * self.period - self._drawing_seconds
        if racing:
            return min(_LONGEST_RACING_BUDGET, max(left_of_frame, 4 * self._drawing_seconds))
        return min(_LONGEST_BUDGET, max(left_of_frame, self._drawing_seconds))

    def present(self, draw: Callable[[], None], swap: Callable[[], None]) -> None:
        """Draws a frame and swaps it onto the screen, and times both. Each of the two functions must wait for
        the GPU, or a wait for vsync would be taken for work."""
        began = self._clock()
        draw()
        drawn = self._clock()
        swap()
        now = self._clock()
        self._drawing_seconds = drawn - began
        if now - drawn > 0.1 * self.period:
            # The swap has probably waited for vsync. The clock drifts until frames begin a twentieth of a
            # period before that. `late` is the way still to go, between -0.5 and 0.5 periods.
            late = ((now - self._last) / self.period + 0.45) % 1 - 0.5
            self._last += max(-_NUDGE, min(_NUDGE, late)) * self.period


class Pacer:
    """Turns a speed in generations a second into generations that are owed."""

    def __init__(self) -> None:
        self._owed = 1.0  # The first generation comes at once.
        self._now = 0.0
        self._total = 0
        self._samples: deque[tuple[float, int]] = deque()  # Each is a time, and the total paid by then.

    def pass_time(self, seconds: float, speed: float) -> None:
        self._samples.append((self._now, self._total))
        while len(self._samples) > 2 and self._now - self._samples[1][0] > _RATE_WINDOW:
            self._samples.popleft()
        self._now += seconds
        if speed == math.inf:
            self._owed = 0
        else:
            most = 1 + speed * max(_BACKLOG, seconds)
            self._owed = min(self._owed + seconds * speed, most)

    def owed(self, speed: float) -> float:
        """Returns the number of whole generations that are owed, which at full speed is infinite."""
        return speed if speed == math.inf else math.floor(self._owed + _ROUNDING)

    def seconds_until_owed(self, generations: int, speed: float) -> float:
        return max(0.0, (generations - self._owed) / speed)

    def paid(self, generations: int) -> None:
        self._owed = max(0.0, self._owed - generations)
        self._total += generations

    @property
    def rate(self) -> float | None:
        """The speed that has really been reached, in generations a second, or None until that is known."""
        if not self._samples:
            return None
        start, total_at_start = self._samples[0]
        end, total_at_end = self._samples[-1]
        return (total_at_end - total_at_start) / (end - start) if end - start > 0.4 else None
