"""Prints messages and progress bars on standard error, and lets Ctrl+C stop long work cleanly."""

import io
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from typing import Any, TypeVar

from tqdm import tqdm

from gpulife.core.system import signals
from gpulife.core.system.jobs import Job
from gpulife.core.system.plain_text import plain

T = TypeVar("T")
INTERRUPTED = 130


def tell(message: str) -> None:
    with suppress(OSError):  # If standard error fails, there is nowhere left to report that.
        print(f"gpulife: {plain(message)}", file=sys.stderr or io.StringIO())


def progress_bar(total: int, unit: str, items: Iterable[object] | None = None) -> Any:
    """Returns a progress bar that shows only on a terminal, and only once the work has proved long."""
    style = {"disable": None if sys.stderr else True, "delay": 0.5, "leave": False, "dynamic_ncols": True}
    # The total is capped because tqdm reckons in floats, and a count can be larger than any float.
    return tqdm(items, total=min(total, 2**63), unit=f" {unit}", **style)


def with_progress(
    job: Job[T],
    total: int | Callable[[], int],
    done: Callable[[], int],
    unit: str = "generations",
    stopped_by: Iterable[signal.Signals] = signals.INTERRUPTS,
) -> T:
    """Runs a job to its end under a progress bar, and returns its result.

    `done` returns how much of the total is finished. The signals in `stopped_by` are held back until the job
    is between slices, so that they never leave a board half stepped.
    """
    total_now = total if callable(total) else lambda: total
    with signals.held_back(stopped_by) as caught, progress_bar(total_now(), unit) as bar, closing(job):
        while not caught:
            try:
                next(job)
            except StopIteration as stop:
                result: T = stop.value
                return result
            bar.total = total_now()
            bar.update(max(0, min(bar.total, done()) - bar.n))
    raise KeyboardInterrupt
