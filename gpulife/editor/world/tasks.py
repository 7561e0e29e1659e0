"""Spends a frame's time on jobs, a slice at a time."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.editor.notices import Notices, Offer
from gpulife.gpu.gl.device import Gpu

T = TypeVar("T")
_LABEL_DELAY = 0.3  # seconds


class JobSlot:
    """Holds a job between frames."""

    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self._gpu, self._notices = gpu, notices
        self._job: Job[None] | None = None

    def __bool__(self) -> bool:
        return self._job is not None

    def start(self, job: Job[None]) -> None:
        self.drop()
        self._job = job

    def drop(self) -> None:
        job, self._job = self._job, None
        if job:
            job.close()

    def run_until(self, deadline: float, is_blocked: Callable[[], object] = bool) -> None:
        """Runs one slice at least, so that work goes on however slow the machine."""
        job, self._job = self._job, None
        if job is None:
            return
        with self._notices.catching():
            for _ in job:
                self._gpu.keep_up()
                if self._gpu.clock() >= deadline or is_blocked():
                    self._job = job
                    return


@dataclass(eq=False)
class Task:
    job: Job[None]
    label: str
    progress: Callable[[], float] | None = None  # a task that has this can be cancelled
    label_delay: float = 0  # seconds before its label is shown
    shown_from: float = math.inf


class TaskQueue:
    """The queue of changes to the board, and a thread for files."""

    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self._gpu, self._notices = gpu, notices
        self._slot = JobSlot(gpu, notices)
        self._tasks: deque[Task] = deque()
        self._thread = futures.ThreadPoolExecutor(1)
        self._awaited: list[Callable[[], bool]] = []
        self._leaves_board_readable = False
        self.ended = 0  # tasks
        self.question: str | None = None  # that the present task waits to have answered

    @property
    def current(self) -> Task | None:
        return self._tasks[0] if self._tasks else None

    @property
    def last(self) -> Task | None:
        return self._tasks[-1] if self._tasks else None

    @property
    def has_begun(self) -> bool:
        """Whether the current task has had a slice of time, and is not waiting for an answer."""
        return bool(self._slot) and not self.question

    @property
    def is_changing_board(self) -> bool:
        """Whether a task has paused with the board half changed."""
        return self.has_begun and not self._leaves_board_readable

    @contextmanager
    def leaving_board_readable(self) -> Iterator[None]:
        """Surrounds a part of a task at whose every pause the board may be read and drawn."""
        self._leaves_board_readable = True
        try:
            yield
        finally:
            self._leaves_board_readable = False

    @property
    def waiting(self) -> bool:
        return bool(self._awaited)

    def add(
        self,
        job: Job[None],
        label: str = "Working",
        progress: Callable[[], float] | None = None,
        at_once: bool = False,
    ) -> Task:
        """The label is shown if the job takes long, or `at_once`."""
        self._decline()  # the user has gone on to something else
        self._tasks.append(Task(job, label, progress, 0 if at_once else _LABEL_DELAY))
        return self._tasks[-1]

    def confirm(self, question: str, yes: str) -> Job[None]:
        """For a task that has changed nothing yet. It goes on if the user agrees, and is dropped if not."""
        self.question = question
        self._notices.warn(question, Offer(yes, lambda: setattr(self, "question", None)))
        yield

    def cancel(self) -> bool:
        self._decline()
        doomed = [task for task in self._tasks if task.progress]
        if doomed and doomed[0] is self.current:
            self._slot.drop()
        for task in doomed:
            self._tasks.remove(task)
        return bool(doomed)

    def run_until(self, deadline: float) -> None:
        if not self._notices.offering:
            self._decline()
        while self._tasks and not self.question:
            if not self._slot:
                self._tasks[0].shown_from = self._gpu.clock() + self._tasks[0].label_delay
                self._slot.start(self._tasks[0].job)
            self._slot.run_until(deadline, lambda: self.question)
            if self._slot:
                return
            self._tasks.popleft()
            self.ended += 1

    def in_thread(self, function: Callable[[], T]) -> futures.Future[T]:
        """One thread, so that saves reach the disk in order."""
        return self._thread.submit(function)

    def wait_for(self, function: Callable[[], T]) -> Job[T]:
        future = self.in_thread(function)
        while not futures.wait([future], timeout=0.002).done:
            yield
        return future.result()

    def when_done(
        self,
        future: futures.Future[T],
        then: Callable[[T], object],
        if_failed: Callable[[GpulifeError], object] | None = None,
    ) -> None:
        """By default, a failure is shown as a warning."""

        def settled() -> bool:
            if not future.done():
                return False
            with self._notices.catching():
                error = future.exception()
                if_failed(error) if if_failed and isinstance(error, GpulifeError) else then(future.result())
            return True

        self._awaited.append(settled)

    def collect(self) -> bool:
        """Hands on the results that have arrived, and says if there were any."""
        due, self._awaited = self._awaited, []
        pending = [settled for settled in due if not settled()]
        self._awaited += pending
        return len(pending) < len(due)

    def finish(self) -> None:
        """Runs every task to its end, so cancel the long ones first."""
        for _ in range(2):  # what the thread hands back may queue more
            while self._tasks:
                self.run_until(math.inf)
                self._decline()
            self.in_thread(lambda: None).result()
            self.collect()

    def _decline(self) -> None:
        if self.question:
            self._notices.withdraw(self.question)
            self.question = None
            self._slot.drop()
            self._tasks.popleft()
