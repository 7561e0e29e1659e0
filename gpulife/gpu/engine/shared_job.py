"""Does slow work only once, however many jobs want its result."""

from collections.abc import Callable
from typing import Generic, TypeVar

from gpulife.core.system.jobs import Job

T = TypeVar("T")


class SharedJob(Generic[T]):
    """A job that many can wait for. Whoever waits for the result moves the work on, and no work is lost when
    one of them stops waiting."""

    def __init__(self, start: Callable[[], Job[T]]) -> None:
        self._start = start
        self._job: Job[T] | None = None
        self._results: list[T] = []

    def result(self) -> Job[T]:
        while not self._results:
            job = self._job or self._start()
            self._job = None  # If the job raises an error, the next caller starts it again.
            try:
                next(job)
            except StopIteration as stop:
                self._results.append(stop.value)
            else:
                self._job = job
                yield
        return self._results[0]
