"""The stamp, which is the pattern that a click places, and the tool that holds it."""

import math
import random
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Any, get_args

from gpulife.core.cells import lettering
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point
from gpulife.core.cells.lettering import Lettering
from gpulife.core.cells.repeats import Lattice
from gpulife.core.cells.symmetry import Orientation
from gpulife.core.formats import Document
from gpulife.core.formats.document import UNDESCRIBED, Description
from gpulife.core.formats.halftone import Halftone
from gpulife.core.rules.rule import Rule, tables_of
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job, complete
from gpulife.editor.notices import Offer
from gpulife.editor.world import edits
from gpulife.editor.world.edits import StampMode
from gpulife.editor.world.tasks import Task
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board

Recipe = Lettering | Halftone
STAMP_MODES: tuple[StampMode, ...] = get_args(StampMode)
LARGEST_GAP = 100_000
WIDEST_PICTURE = 10_000  # cells
_NOTCH = 1.15  # The wheel makes a word or a picture so many times as large.
_TYPING_PAUSE = 1.5  # After so many seconds, a digit begins a new number.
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
    recipe: Recipe | None = None  # A word or a picture is made again from this when its size changes.
    turns: tuple[Orientation, ...] = ()  # It is then turned again as the user has turned it.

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
        self.remade: Event[[Cells]] = Event()  # A word or a picture has been made, or made again.
        self._remaking: Task | None = None  # This task will do that, and has not begun yet.
        self._typed, self._typed_at = 0, 0.0  # the size that is being typed, and when its last digit was
        self._wheel = 0.0  # This part of a notch has yet to change the size.
        world.edited.listen(self._withdraw_needless_offer)

    @property
    def other_rule(self) -> Rule | None:
        """The stamp's rule if the board has a different one, or else None."""
        rule = self.stamp.rule if self.stamp else None
        return rule if rule != self._world.board.rule else None

    @property
    def recipe(self) -> Recipe | None:
        return self.stamp.recipe if self.stamp else None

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
        self.hold(sources.as_document(sources.load(name)), name)

    def turn(self, orientation: Orientation) -> None:
        self._change(
            lambda old: edits.computed(self._world, old.cells.population, lambda: orientation(old.cells))
        )
        if self.stamp:
            self.stamp.turns += (orientation,)

    def advance(self) -> None:
        count = least_advance(self._world)
        self._change(lambda old: stepped(self._world, old.cells, old.generation, count), count)

    # Words and pictures

    def make(self, title: str, recipe: Recipe) -> None:
        """Makes the stamp from a recipe, on a thread. Of many changes in a row, only the last is made."""
        old, tasks = self.stamp if self.recipe else None, self._world.tasks
        if old and self._remaking is not None and self._remaking is tasks.last:
            old.title, old.recipe = title, recipe
            return
        turns = old.turns if old and type(old.recipe) is type(recipe) else ()
        new = Stamp(title, old.cells if old else Cells.empty(), is_ready=False, recipe=recipe, turns=turns)

        def remaking() -> Job[None]:
            self._remaking = None
            assert new.recipe
            try:
                made = new.recipe.cells
                new.cells = yield from tasks.wait_for(
                    lambda: reduce(lambda cells, turn: turn(cells), turns, made())
                )
            except GpulifeError:
                self.stamp = old if self.stamp is new else self.stamp
                raise
            finally:
                new.is_ready = True
            if not new.cells:
                self._world.notices.warn("None of it is alive: try another size or threshold, or invert it")
            self.remade(new.cells)

        self.drop()
        self.stamp = new
        self._remaking = tasks.add(remaking(), "Making the stamp")

    def revise(self, **changes: Any) -> None:
        """Changes those fields of the recipe."""
        if self.stamp and self.stamp.recipe and all(hasattr(self.stamp.recipe, name) for name in changes):
            self.make(self.stamp.title, replace(self.stamp.recipe, **changes))

    def resize(self, size: int) -> None:
        is_word = isinstance(self.recipe, Lettering)
        least, most = (lettering.SMALLEST, lettering.LARGEST) if is_word else (1, WIDEST_PICTURE)
        self.revise(size=max(least, min(most, size)))

    def scale(self, notches: float) -> None:
        self._wheel += notches
        if self.recipe and (change := self.recipe.size * (_NOTCH**self._wheel - 1)):
            step = round(change) or (int(math.copysign(1, change)) if abs(self._wheel) >= 1 else 0)
            if step:
                self._wheel, self._typed = 0, 0
                self.resize(self.recipe.size + step)

    def type_digit(self, digit: int) -> None:
        now = self._world.gpu.clock()
        earlier = self._typed if now < self._typed_at + _TYPING_PAUSE else 0
        self._typed, self._typed_at = min(10 * earlier + digit, 10**6), now
        self.resize(self._typed)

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

    def hold(self, document: Document, name: str) -> None:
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
