"""A job is long work written as a generator. It pauses after each slice, so a window can keep drawing."""

from collections.abc import Callable, Generator
from contextlib import closing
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


def timed(job: Job[T], clock: Callable[[], float], spend: Callable[[float], object]) -> Job[T]:
    """Runs a job, and passes to `spend` the seconds that each of its slices takes."""
    with closing(job):
        while True:
            began = clock()
            try:
                next(job)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                spend(clock() - began)
            yield
