"""An answer that is worked out in the background, once the question has held still for a moment."""

import math
from collections.abc import Callable
from typing import Generic, TypeVar

from gpulife.core.system.jobs import Job
from gpulife.editor.world.part import Part
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World

Question = TypeVar("Question")
Answer = TypeVar("Answer")
_REFRESH = 0.4  # seconds between answers to one question, as the board changes
_IDLE_RATIO = 4  # and at least so many times as long as the last one took


class DebouncedQuery(Part, Generic[Question, Answer]):
    def __init__(self, world: World, delay: float, compute: Callable[[Question], Job[Answer | None]]) -> None:
        self._world, self._delay, self._compute = world, delay, compute
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self.answer: Answer | None = None
        self.due_at = math.inf
        self._question: Question | None = None
        self._moment: object = None
        self._grid = world.board.grid  # which may grow with the window
        self._took = 0.0  # seconds, for the last answer
        world.edited.listen(self._forget)
        world.switched.listen(self._forget)

    @property
    def is_pending(self) -> bool:
        return self.due_at < math.inf or bool(self.slot)

    def ask(self, question: Question | None, moment: object) -> None:
        """Call every frame. At a new moment the old answer stands until the new one is ready."""
        world, now = self._world, self._world.gpu.clock()
        if (question, world.board.grid) != (self._question, self._grid):
            self._forget()
            self._grid = world.board.grid
            self._question, self.due_at = question, math.inf if question is None else now + self._delay
        elif question is not None and now >= self.due_at and not world.tasks.is_changing_board:
            self.due_at, self._moment = math.inf, moment
            self.slot.start(self._answer(question))
        elif question is not None and moment != self._moment and not self.is_pending:
            self.due_at = now + max(_REFRESH, _IDLE_RATIO * self._took)

    def _answer(self, question: Question) -> Job[None]:
        began = self._world.gpu.clock()
        self.answer = yield from self._compute(question)
        self._took = self._world.gpu.clock() - began

    def _forget(self) -> None:
        self.slot.drop()
        self._question, self.answer, self.due_at = None, None, math.inf
