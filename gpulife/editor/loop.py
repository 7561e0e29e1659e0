"""Runs the window's loop. Each turn waits, takes the input, works, and draws if anything has changed."""

import time
from collections.abc import Callable
from typing import Protocol

from gpulife.editor.editor import Editor
from gpulife.editor.pacing import FrameClock

# Python's signal handlers cannot run during a wait for input, so none lasts more seconds than this.
_LONGEST_WAIT = 0.25
# On Windows a wait for input ends up to 15.6 ms late. So it is cut short, and the next turn sleeps the rest.
_WAKE_EARLY = 0.017


class Screen(Protocol):
    @property
    def refresh_seconds(self) -> float: ...

    @property
    def is_minimised(self) -> bool: ...

    @property
    def wants_frame(self) -> bool:
        """Whether the window wants another frame, even if the editor has nothing to do."""

    def wait_for_input(self, seconds: float) -> None: ...

    def take_input(self) -> bool:
        """Hands the waiting input to the editor, and returns whether a frame must be drawn."""

    def draw(self) -> None: ...

    def swap(self) -> None: ...


class Loop:
    def __init__(self, editor: Editor, screen: Screen, sleep: Callable[[float], None] = time.sleep) -> None:
        self._editor, self._screen, self._sleep = editor, screen, sleep
        self._frame_clock = FrameClock(editor.gpu.clock, screen.refresh_seconds)

    def turn(self) -> None:
        editor, screen, frame_clock = self._editor, self._screen, self._frame_clock
        frame_clock.period = screen.refresh_seconds
        self._sleep(frame_clock.seconds_until())
        editor.is_hidden = screen.is_minimised
        idle = 0 if screen.wants_frame and not editor.is_hidden else editor.seconds_until_busy()
        until_next_turn = frame_clock.seconds_until(min(idle, _LONGEST_WAIT))
        screen.wait_for_input(max(0, until_next_turn - _WAKE_EARLY))
        editor.pass_time(frame_clock.advance())
        news = screen.take_input()
        news |= editor.tick(frame_clock.budget(editor.playback.is_racing))
        if news and not editor.is_hidden:
            frame_clock.present(self._draw, self._swap)

    def _draw(self) -> None:
        self._screen.draw()
        self._editor.gpu.finish()

    def _swap(self) -> None:
        self._screen.swap()
        self._editor.gpu.finish()  # Many drivers return from the swap at once, and wait for vsync here.
