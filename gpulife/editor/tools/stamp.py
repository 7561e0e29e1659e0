"""The stamp, which is the pattern that a click places, and the tool that holds it."""

import random
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point
from gpulife.core.cells.repeats import Lattice
from gpulife.core.cells.symmetry import Orientation
from gpulife.core.formats import Document
from gpulife.core.formats.document import UNDESCRIBED, Description
from gpulife.core.rules.rule import Rule, tables_of
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job, complete
from gpulife.editor.notices import Offer
from gpulife.editor.world import edits
from gpulife.editor.world.documents import pasted
from gpulife.editor.world.edits import StampMode
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board

STAMP_MODES: tuple[StampMode, ...] = get_args(StampMode)
LARGEST_GAP = 100_000
_USUAL_GAP = 12  # This is in cells, or in pixels when the view is from afar.


@dataclass(eq=False)
class Stamp:
    """A pattern in hand. A large one is turned or advanced by a task, and `is_ready` is false until that task
    has filled in `cells`. Tasks run in order, so a later command finds it ready.
    """

    title: str
    cells: Cells
    rule: Rule | None = None  # The pattern is meant for this rule.
    description: Description = UNDESCRIBED
    name: str = ""  # This is the library name or the path by which it was taken.
    # The cells are from this generation. A rule with B0 steps odd and even ones differently.
    generation: int = 0
    advanced: int = 0  # The user has advanced it by this many generations.
    is_ready: bool = True

    def centred_on(self, cell: Point) -> Cells:
        cells = self.cells.at_origin()
        return cells.moved(cell[0] - cells.width // 2, cell[1] - cells.height // 2)


def stepped(world: World, cells: Cells, generation: int, count: int) -> Job[Cells]:
    """Returns the cells of that generation as they are `count` later, alone on an endless plane."""
    with closing(Board(world.gpu, Grid(1, 1, "open"), world.board.rule)) as board:
        board.generation = generation
        states = board.rule.states
        packing = edits.computed(
            world, cells.population, lambda: list(cells.at_origin().within_states(states).tiles())
        )
        yield from board.put((yield from packing))
        yield from board.advance(count)
        tiles = yield from board.keep()
    after = yield from edits.computed(world, cells.population, lambda: Cells.from_tiles(tiles))
    return after.moved(cells.bounds.x, cells.bounds.y)


def least_advance(world: World) -> int:
    """Returns the generations by which the Advance command steps cells. Under a rule that alternates it is
    two, so that they keep in step with the board.
    """
    return len(tables_of(world.board.rule))


def in_step(world: World, stamp: Stamp) -> Stamp:
    """Returns the stamp to lay now. Under a rule that alternates, it may be a generation later."""
    board = world.board
    is_out_of_step = stamp.rule == board.rule and (board.generation - stamp.generation) % least_advance(world)
    return _one_later(world, stamp) if is_out_of_step and stamp.is_ready else stamp


@lru_cache(maxsize=1)
def _one_later(world: World, stamp: Stamp) -> Stamp:
    cells = complete(stepped(world, stamp.cells, stamp.generation, 1))
    return replace(stamp, cells=cells or stamp.cells, generation=stamp.generation + 1)


class StampTool:
    def __init__(self, world: World, block: Callable[[], int]) -> None:
        """`block` returns how many cells lie across a pixel of the view."""
        self._world, self._block = world, block
        self.stamp: Stamp | None = None
        self.mode: StampMode = "add"
        self._gap: int | None = None
        self._offer = ""  # This is the text of the last notice that offered a stamp's rule.
        world.edited.listen(self._withdraw_needless_offer)

    @property
    def other_rule(self) -> Rule | None:
        """The stamp's rule if the board has a different one, or else None."""
        rule = self.stamp.rule if self.stamp else None
        return rule if rule != self._world.board.rule else None

    @property
    def gap(self) -> int:
        """The dead cells between copies. Until it is chosen, it suits the zoom."""
        return _USUAL_GAP * self._block() if self._gap is None else self._gap

    @gap.setter
    def gap(self, cells: int) -> None:
        self._gap = max(0, min(LARGEST_GAP, cells))

    def lattice(self, scattered: bool) -> Callable[[], Lattice]:
        """Returns a function that makes the lattice. A task calls it, since the stamp is ready by then."""
        stamp, gap = self.stamp, self.gap
        if stamp is None:
            raise GpulifeError("there is no stamp to repeat: 1 to 9 choose one")
        world = self._world
        seed = random.getrandbits(63) if scattered else None
        return lambda: Lattice(in_step(world, stamp).cells.within_states(world.board.rule.states), gap, seed)

    def drop(self) -> None:
        self.stamp = None
        self._world.notices.withdraw(self._offer)

    def take(self, name: str) -> None:
        self._hold(sources.as_document(sources.load(name)), name)

    def paste(self, text: Future[str]) -> None:
        tasks = self._world.tasks

        def parse(text: str) -> None:
            tasks.when_done(
                tasks.in_thread(lambda: pasted(text)), lambda document: self._hold(document, "Pasted")
            )

        tasks.when_done(text, parse)

    def turn(self, orientation: Orientation) -> None:
        self._change(
            lambda old: edits.computed(self._world, old.cells.population, lambda: orientation(old.cells))
        )

    def advance(self) -> None:
        count = least_advance(self._world)
        self._change(lambda old: stepped(self._world, old.cells, old.generation, count), count)

    def _withdraw_needless_offer(self) -> None:
        if not self.other_rule:
            self._world.notices.withdraw(self._offer)

    def _change(self, change: Callable[[Stamp], Job[Cells]], generations: int = 0) -> None:
        """Replaces the stamp by a changed one. If the change fails, the new stamp has the old cells."""

        def changing(old: Stamp, new: Stamp) -> Job[None]:
            cells = Cells.empty()
            try:
                if not (cells := (yield from change(old))):
                    raise GpulifeError("the stamp would die out")
            finally:
                new.cells = cells or old.cells
                new.is_ready = True
                passed = generations if cells else 0
                new.generation, new.advanced = old.generation + passed, old.advanced + passed

        if old := self.stamp:
            self.stamp = replace(old, is_ready=False)
            if old.is_ready and old.cells.population <= edits.MANY_CELLS:
                complete(changing(old, self.stamp))
            else:
                self._world.tasks.add(changing(old, self.stamp), "Changing the stamp")

    def _hold(self, document: Document, name: str) -> None:
        board, notices = self._world.board, self._world.notices
        if not document.cells:
            raise GpulifeError("that pattern has no live cells to stamp")
        self.drop()
        self.stamp = Stamp(
            document.name or name,
            document.cells,
            document.rule,
            document.description,
            name,
            document.generation,
        )
        for warning in document.warnings:
            notices.warn(warning)
        if rule := self.other_rule:
            self._offer = (
                f"This pattern is meant for {document.rule}, and the board runs {board.rule}: U switches"
            )
            notices.warn(self._offer, Offer("Switch", lambda: edits.set_rule(self._world, rule)))
        is_larger = document.cells.width > board.grid.width or document.cells.height > board.grid.height
        if is_larger and not board.grid.is_open:
            notices.warn("This pattern is larger than the grid, so a stamp of it will not be whole")
