"""Notices that the running board has settled, and works out when.

A repeated hash shows that it has, and a replay finds the generation. But with open edges, ships get away and
the board never repeats. So a small pattern's fate is found ahead on the host, and announced when the board
reaches it.
"""

from contextlib import closing, suppress
from dataclasses import replace

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.runs import TooWide
from gpulife.core.objects.fates import Fate, cycle_text
from gpulife.core.objects.identity import fate_of
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job
from gpulife.editor.world.part import Part
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.timeline import Timeline
from gpulife.editor.world.world import World
from gpulife.gpu.analysis import fate
from gpulife.gpu.analysis.checkpoints import Checkpoints
from gpulife.gpu.engine import Board

_MOST_SAMPLES = 50_000
_MOST_CELLS_ON_HOST, _MOST_GENERATIONS_ON_HOST = 5000, 50_000


class SettleWatch(Part):
    def __init__(self, world: World) -> None:
        self._world = world
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self.settled: Event[[int]] = Event()  # It gives the generation at which the board settled.
        self._has_searched = False
        self.verdict = ""
        self._foreseen: Fate | None = None
        self._may_foresee = False
        self._last_counted = 0  # a generation
        self._reset()
        world.edited.listen(self._reset)
        world.switched.listen(self._reset)
        world.counted.listen(self._note)

    def find_verdict(self) -> None:
        """Works towards a verdict. Call it in each frame in which one is wanted. Repeated hashes are noticed
        even while it is not called."""
        world = self._world
        if world.timeline is not self._timeline:  # An edit is under way.
            self.slot.drop()
        elif self.verdict or world.tasks.is_changing_board:
            return
        elif self._foreseen and world.board.generation >= self._foreseen.settled_at:
            self._announce(self._foreseen, from_the_start=self._foreseen.settled_at == self._timeline.start)
        elif self._log.all_repeated and not self._has_searched:
            self._has_searched = True
            self.slot.start(self._find_exact(self._log))
        elif self._may_foresee and self._timeline.checkpoints:
            self._may_foresee = False
            self.slot.start(self._foresee())

    @property
    def is_searching(self) -> bool:
        """Whether the board only repeats itself while its verdict is being found."""
        return self._has_searched and bool(self.slot)

    def _reset(self) -> None:
        self.slot.drop()
        self._grid = self._world.board.grid
        self._foreseen = None
        self._may_foresee = self._grid.edges == "open"
        self.verdict = ""
        self._timeline: Timeline = self._world.timeline
        self._settled_at: int | None = None
        self._start_log()

    def _start_log(self) -> None:
        self._log = fate.HashLog([0])
        self._has_searched = False

    def _foresee(self) -> Job[None]:
        first = self._timeline.checkpoints.first
        if sum(tiles.population for tiles in first.tiles) <= _MOST_CELLS_ON_HOST:
            with suppress(TooWide):
                cells = Cells.from_tiles(first.tiles)
                found = yield from fate_of(cells, self._timeline.rule, _MOST_GENERATIONS_ON_HOST)
                self._foreseen = found and replace(found, settled_at=first.generation + found.settled_at)

    def _note(self) -> None:
        if self._world.board.grid != self._grid:  # It has grown with the window, so life may go differently.
            self._reset()
        log = self._log
        before, self._last_counted = self._last_counted, self._world.board.generation
        # After going back, the board may pass the generation at which it settled once more.
        if self._settled_at is not None and before < self._settled_at <= self._last_counted:
            self.settled(self._settled_at)
        if not log.all_repeated:
            if len(log.generations) > _MOST_SAMPLES:
                log.forget_hashes()
            log.note(self._world.board)

    def _find_exact(self, log: fate.HashLog) -> Job[None]:
        world, board = self._world, self._world.board
        kept = world.timeline.since_last_growth(log.generations[-1])
        if not kept or kept[-1].generation > log.generations[0]:
            return
        checkpoints = Checkpoints(kept)
        with closing(Board(board.gpu, board.grid, board.rule, board.kernel)) as scratch:
            try:
                found, _ = (yield from fate.find_exact(scratch, log, checkpoints))[0]
            except fate.HashCollision:  # The board has not settled after all.
                self._start_log()
                return
        self._announce(found, found.settled_at == checkpoints.first.generation)

    def _announce(self, found: Fate, from_the_start: bool) -> None:
        if from_the_start and not found.population:
            return
        self.verdict = str(found)
        if from_the_start and found.settled_at:  # It may have settled before the timeline began.
            self.verdict = f"has settled, {cycle_text(found.period)}{found.escapes}"
        population = f", population {found.population:,}" if found.population and not found.escapes else ""
        self._world.notices.info(f"The board {self.verdict}{population}")
        if not from_the_start:
            self._settled_at = found.settled_at
            self.settled(found.settled_at)
