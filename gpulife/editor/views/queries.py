"""What is worked out in the background about the thing pointed at: its forecast, and its name."""

import math
from collections.abc import Callable
from typing import Generic, TypeVar

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.objects import sparse
from gpulife.core.objects.guns import gun_period
from gpulife.core.objects.identity import identify
from gpulife.core.objects.kinds import Kind, bundled_title, described
from gpulife.core.objects.pointer import object_at
from gpulife.core.system.jobs import Job
from gpulife.editor.world.part import Part
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.analysis.forecast import Aim, Forecast, foresee

Question = TypeVar("Question")
Answer = TypeVar("Answer")
_REFRESH = 0.4  # While the board changes, answers to one question are at least this many seconds apart.
_IDLE_RATIO = 4  # They are also at least this many times as far apart as the last one took.
_FORESIGHT_DELAY, _NAMING_DELAY = 0.08, 0.25  # A question must hold still for this many seconds.
_AROUND = 100  # This many cells are read on each side of the pointer.
_LARGEST_SELECTION, _MOST_CELLS = 2048**2, 5000  # A selection with more area or cells gets no name.
_GENERATIONS = 50_000  # A selection is stepped this far at most, to find its fate.


class DebouncedQuery(Part, Generic[Question, Answer]):
    """An answer that is worked out in the background, once the question has held still for `delay`."""

    def __init__(self, world: World, delay: float, compute: Callable[[Question], Job[Answer | None]]) -> None:
        self._world, self._delay, self._compute = world, delay, compute
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self.answer: Answer | None = None
        self.due_at = math.inf
        self._question: Question | None = None
        self._moment: object = None
        self._grid = world.board.grid  # A grid that grows with the window makes the question a new one.
        self._took = 0.0  # The last answer took this many seconds.
        world.edited.listen(self._forget)
        world.switched.listen(self._forget)

    @property
    def is_pending(self) -> bool:
        return self.due_at < math.inf or bool(self.slot)

    def ask(self, question: Question | None, moment: object) -> None:
        """Call this in every frame, with None if there is no question.

        A new question drops the answer at once. `moment` stands for the state of the board: when only that
        changes, the old answer is kept until a new one is ready.
        """
        world, now = self._world, self._world.gpu.clock()
        if (question, world.board.grid) != (self._question, self._grid):
            self._forget()
            self._grid = world.board.grid
            self._question = question
            self.due_at = math.inf if question is None else now + self._delay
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
        self._question = self.answer = None
        self.due_at = math.inf


class Foresight(DebouncedQuery[Aim, Forecast]):
    """Keeps a forecast for the run or stamp that is being aimed."""

    def __init__(self, world: World) -> None:
        super().__init__(world, _FORESIGHT_DELAY, lambda aim: foresee(world.board, aim, self._show))
        self._seen: Forecast | None = None
        self._asked_at: int | None = None

    def ask_about(self, aim: Aim | None, running: bool) -> None:
        """A running board is taken as it was when the aim came to rest."""
        moment = None if running else self._world.board.generation
        # A paused board must not show the forecast for another generation.
        if not running and moment != self._asked_at:
            self._forget()
        self._asked_at = moment
        self.ask(aim, moment)

    def has_news(self) -> bool:
        """Returns whether the answer has changed since the last call."""
        seen, self._seen = self._seen, self.answer
        return seen is not self.answer

    def _show(self, interim: Forecast) -> None:
        self.answer = interim


class ObjectNamer(DebouncedQuery[Point | Rect, Kind]):
    """Finds what the object under the pointer is, or what the selection holds."""

    def __init__(self, world: World) -> None:
        super().__init__(world, _NAMING_DELAY, self._name)

    def ask_about(self, subject: Point | Rect | None) -> None:
        self.ask(subject, self._world.board.generation)

    def _name(self, subject: Point | Rect) -> Job[Kind | None]:
        if not sparse.supports(self._world.board.rule):
            return None
        if isinstance(subject, Rect):
            return (yield from self._name_selection(subject))
        return (yield from self._name_object_at(subject))

    def _name_object_at(self, cell: Point) -> Job[Kind | None]:
        board, grid = self._world.board, self._world.board.grid
        if not grid.extent.holds(cell):
            return None
        # The keys of `sparse` cannot hold every coordinate, so everything is measured from this cell.
        x, y = cell
        cells = self._read(Rect(x, y, 1, 1).grown(_AROUND)).moved(-x, -y)
        walls = grid.extent.moved(-x, -y) if grid.edges == "dead" else None
        return (yield from object_at(cells, (0, 0), board.rule, walls)) if cells else None

    def _name_selection(self, rect: Rect) -> Job[Kind | None]:
        board = self._world.board
        if rect.area > _LARGEST_SELECTION:
            return None
        cells = self._read(rect)
        if not 0 < cells.population <= _MOST_CELLS:
            return None
        if found := (yield from identify(cells, board.rule, _GENERATIONS)):
            if not found.fate:
                return described(found.caption, found.apgcode)
            title, about = found.name, f"alone, {found.fate}"
        else:
            period = yield from gun_period(sparse.keys_of(cells), board.rule)
            title, about = bundled_title(cells, board.rule), f"gun, period {period}" if period else ""
        return described(": ".join(filter(None, [title, about]))) if title or about else None

    def _read(self, rect: Rect) -> Cells:
        """Returns the cells in the rectangle, which on a torus may lie across the seam."""
        board = self._world.board
        laps = (-1, 0, 1) if board.grid.wraps else (0,)
        _, _, width, height = board.grid.extent
        shifts = [(across * width, down * height) for across in laps for down in laps]
        return Cells.empty().union(*(board.read_cells(rect.moved(x, y)).moved(-x, -y) for x, y in shifts))
