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
    """Holds a job between frames. A slot is true while it has one."""

    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self._gpu, self._notices = gpu, notices
        self._job: Job[None] | None = None
        self._waits_for_frame = False

    def __bool__(self) -> bool:
        return self._job is not None

    def start(self, job: Job[None]) -> None:
        self.drop()
        self._job = job

    def drop(self) -> None:
        job, self._job = self._job, None
        if job:
            job.close()

    def end_of_frame(self) -> Job[None]:
        """For the slot's own job, when it has nothing more to do until the next frame."""
        self._waits_for_frame = True
        yield

    def run_until(self, deadline: float, is_blocked: Callable[[], object] = lambda: False) -> None:
        """Runs the job until it ends, the deadline passes or it is blocked. It runs one slice at least, so
        that work goes on however slow the machine is."""
        job, self._job = self._job, None
        if job is None:
            return
        self._waits_for_frame = False
        with self._notices.catching():
            for _ in job:
                self._gpu.keep_up()
                if self._gpu.clock() >= deadline or is_blocked() or self._waits_for_frame:
                    self._job = job
                    return


@dataclass(eq=False)
class Task:
    job: Job[None]
    label: str
    progress: Callable[[], float] | None = None  # Only a task that reports its progress can be cancelled.
    label_delay: float = 0  # seconds before its label is shown
    shown_from: float = math.inf


class TaskQueue:
    """Runs the tasks that change the board, one after another, and has a thread for work on files."""

    def __init__(self, gpu: Gpu, notices: Notices) -> None:
        self._gpu, self._notices = gpu, notices
        self._slot = JobSlot(gpu, notices)
        self._tasks: deque[Task] = deque()
        self._thread = futures.ThreadPoolExecutor(1)
        self._awaited: list[Callable[[], bool]] = []
        self._leaves_board_readable = False
        self.ended = 0  # This counts the tasks that have run to their end.
        self.question: str | None = None  # The current task is waiting for the user to answer this.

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
        """Surrounds a part of a task that leaves the board fit to be read and drawn whenever it pauses."""
        self._leaves_board_readable = True
        try:
            yield
        finally:
            self._leaves_board_readable = False

    @property
    def waiting(self) -> bool:
        """Whether the result of any future given to `when_done` has yet to be handed on."""
        return bool(self._awaited)

    def add(
        self,
        job: Job[None],
        label: str = "Working",
        progress: Callable[[], float] | None = None,
        at_once: bool = False,
    ) -> Task:
        """Queues a job. Its label is shown if it takes long, or from the start if `at_once` is set."""
        self._decline()  # The user has gone on to something else without answering.
        self._tasks.append(Task(job, label, progress, 0 if at_once else _LABEL_DELAY))
        return self._tasks[-1]

    def confirm(self, question: str, yes: str) -> Job[None]:
        """Asks the user a question, from within a task that has changed nothing yet. The task goes on if the
        user agrees, and is dropped if not."""
        self.question = question
        self._notices.warn(question, Offer(yes, lambda: setattr(self, "question", None)))
        yield

    def cancel(self) -> bool:
        """Declines any question, and drops the tasks that can be cancelled. Returns whether there were
        any."""
        self._decline()
        doomed = [task for task in self._tasks if task.progress]
        if doomed and doomed[0] is self.current:
            self._slot.drop()
        for task in doomed:
            self._tasks.remove(task)
        return bool(doomed)

    def run_until(self, deadline: float) -> None:
        if not self._notices.offering:  # Any question has left the screen without being agreed to.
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
        """Calls the function in the queue's thread. There is only one, so that saves reach the disk in
        order."""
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
        """Has `collect` give the future's result to `then` once it is done. An error goes to `if_failed`, or
        by default is shown as a warning."""

        def hand_on_if_done() -> bool:
            if not future.done():
                return False
            with self._notices.catching():
                error = future.exception()
                if if_failed and isinstance(error, GpulifeError):
                    if_failed(error)
                else:
                    then(future.result())
            return True

        self._awaited.append(hand_on_if_done)

    def collect(self) -> bool:
        """Hands on the results that have arrived, and returns whether there were any."""
        due, self._awaited = self._awaited, []
        pending = [hand_on_if_done for hand_on_if_done in due if not hand_on_if_done()]
        self._awaited += pending
        return len(pending) < len(due)

    def finish(self) -> None:
        """Runs every task to its end, so cancel the long ones first."""
        for _ in range(2):  # What the thread hands back may queue more tasks.
            while self._tasks:
                self.run_until(math.inf)
                self._decline()
            self.in_thread(lambda: None).result()
            self.collect()

    def _decline(self) -> None:
        """Answers any open question with no, which drops the task that asked it."""
        if self.question:
            self._notices.withdraw(self.question)
            self.question = None
            self._slot.drop()
            self._tasks.popleft()
