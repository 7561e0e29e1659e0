"""Long work as generators that pause after each small slice, so that a window can keep drawing."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Job = Generator[None, None, T]


def complete(job: Job[T]) -> T:
    """Runs a job to its end and returns its result."""
    while True:
        try:
            next(job)
        except StopIteration as stop:
            result: T = stop.value
            return result
