"""Handles or postpones the signals that ask a program to end."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any


def _named(*names: str) -> list[signal.Signals]:
    return [number for number in signal.Signals if number.name in names]  # No system has them all.


INTERRUPTS = _named("SIGINT", "SIGBREAK")  # These are Ctrl+C, and Ctrl+Break on Windows.
TERMINATIONS = _named("SIGTERM", "SIGHUP")
ENDINGS = INTERRUPTS + TERMINATIONS


@contextmanager
def handling(numbers: Iterable[signal.Signals], handler: Callable[[int, Any], object]) -> Iterator[None]:
    """Installs a handler for these signals until the block ends.

    It does nothing outside the main thread, where Python allows no handler. A termination signal that is
    being ignored, as a hang-up is under `nohup`, stays ignored.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    heeded = [
        number
        for number in numbers
        if is_main_thread and (number in INTERRUPTS or signal.getsignal(number) != signal.SIG_IGN)
    ]
    previous = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, before in previous.items():
            signal.signal(number, before)


@contextmanager
def held_back(numbers: Iterable[signal.Signals], unwinds: bool = False) -> Iterator[list[int]]:
    """Postpones these signals until the block has ended, when the first that came takes effect.

    It gives the block a list of the signals that have come so far. With `unwinds`, a signal also raises
    SystemExit inside the block, so that the block ends at once but still cleans up.
    """
    caught: list[int] = []

    def note(number: int, _: object) -> None:
        caught.append(number)
        if unwinds:
            raise SystemExit(128 + number)

    try:
        with handling(numbers, note):
            yield caught
    finally:
        if caught:
            signal.raise_signal(caught[0])


def cleaning_up_first() -> AbstractContextManager[object]:
    """Lets a block clean up after itself before a signal kills the process."""
    return held_back(
        [number for number in ENDINGS if signal.getsignal(number) == signal.SIG_DFL], unwinds=True
    )
