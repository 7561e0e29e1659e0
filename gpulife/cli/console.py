"""Messages, progress and Ctrl+C."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

from gpulife.core.formats.document import plain
from gpulife.core.jobs import Job

T = TypeVar("T")
INTERRUPTED = 130


def tell(message: str) -> None:
    print(f"gpulife: {plain(message)}", file=sys.stderr)


def progress_bar(total: int, unit: str, items: Iterable[object] | None = None) -> Any:
    """Shows only on a terminal, and only once the work has proved long."""
    return tqdm(items, total=total, unit=f" {unit}", disable=None, delay=0.5, leave=False, dynamic_ncols=True)


def with_progress(job: Job[T], total: int, done: Callable[[], int]) -> T:
    """Runs a job that steps a board. Ctrl+C is held back until the job is between slices."""
    with progress_bar(total, "generations") as bar, _held_interrupt() as interrupted, closing(job):
        while not interrupted.is_set():
            try:
                next(job)
            except StopIteration as stop:
                result: T = stop.value
                return result
            bar.update(max(0, min(total, done()) - bar.n))
    raise KeyboardInterrupt


@contextmanager
def _held_interrupt() -> Iterator[threading.Event]:
    interrupted = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)
