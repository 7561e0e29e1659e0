"""Cells on the GPU, which holds their only copy. All other code reaches the engine through a board.

This file steps and edits a board. reader.py has the methods that only look at one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import TILE, Grid, Rect
from gpulife.core.cells.tiles import Tiles, merged, total_tiles
from gpulife.core.formats.document import UNDESCRIBED
from gpulife.core.formats.snapshot import Snapshot
from gpulife.core.rules.rule import Rule, is_wolframs
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import autotune, circuit, edits, limits
from gpulife.gpu.engine.edits import Mode
from gpulife.gpu.engine.feed import Feed
from gpulife.gpu.engine.kernels import DEEPEST, KernelChoice, KernelName, check_choice
from gpulife.gpu.engine.populations import PassCounter
from gpulife.gpu.engine.reader import BoardReader, Where
from gpulife.gpu.engine.stepper import Stepper
from gpulife.gpu.gl.device import Gpu

_MOST_POPULATIONS = 2**28
_SURELY_FITS = 4096  # tiles


class Effort(NamedTuple):
    updates: int  # cell updates really computed
    waited: float  # seconds of this thread's time that went on waiting for the GPU


class Board(BoardReader):
    """With a `box`, the grid is many separate dead-edged rectangles of that size, the first at (0, 0) and
    each on tiles of its own. With `keeps_reach`, it also records every cell that has ever lived."""

    def __init__(
        self,
        gpu: Gpu,
        grid: Grid,
        rule: Rule,
        kernel: KernelChoice = "auto",
        *,
        box: Rect | None = None,
        keeps_reach: bool = False,
    ) -> None:
        check_choice(gpu, kernel)
        super().__init__(
            Stepper(gpu, grid, rule, "fragment" if kernel == "auto" else kernel, box, keeps_reach)
        )
        self.box = box
        self.kernel: KernelChoice = kernel  # as it was asked for; see `kernel_in_use`
        self.feed = Feed(self._stepper)
        self.description = UNDESCRIBED  # of the pattern that it was opened from
        self._prepared: object = None  # what `prepare` was last done for

    def close(self) -> None:
        self._stepper.close()

    @property
    def grid(self) -> Grid:
        """Setting it removes the cells outside the new one, and moves none."""
        return self._stepper.grid

    @grid.setter
    def grid(self, grid: Grid) -> None:
        if grid != self.grid:
            edits.change_grid(self._stepper, grid)

    @property
    def generation(self) -> int:
        return self._stepper.generation

    @generation.setter
    def generation(self, generation: int) -> None:
        self._stepper.set_generation(generation)

    @property
    def rule(self) -> Rule:
        """Can be set to one with as many states. For any other, see `copied`."""
        return self._stepper.runner.rule

    @rule.setter
    def rule(self, rule: Rule) -> None:
        if rule.states != self.rule.states:
            raise GpulifeError(f"a board of {self.rule.states} states cannot take rule {rule} in place")
        self._stepper.change_rule(rule)

    @property
    def effort(self) -> Effort:
        return Effort(self._stepper.updates, self._stepper.waited)

    # Stepping

    def prepare(self) -> Job[None]:
        """Finds the rule's circuit and chooses a kernel. Stepping does this first by itself.
        If it is dropped, none of its work is lost."""
        runner, is_large = self._stepper.runner, len(self._stepper.pool) >= autotune.MANY_TILES
        if self._prepared != (runner, is_large):
            yield from circuit.defines_of(runner.rule)
            if self.kernel == "auto" and runner.suits_compute and is_large:
                runner.wanted = yield from autotune.fastest_kernel(self.gpu)
            self._prepared = runner, is_large

    @property
    def kernel_in_use(self) -> KernelName:
        """Under "auto", this is settled by `prepare`."""
        return self._stepper.runner.kernel

    @property
    def deepest_stride(self) -> int:
        return self._stepper.deepest

    def is_asleep(self, stride: int) -> bool:
        """Whether advancing by passes of up to that stride is known to cost nothing."""
        return self._stepper.is_asleep(min(stride, self.deepest_stride))

    def advance(self, generations: int, deepest: int = DEEPEST) -> Job[None]:
        """Whenever this job is paused or dropped, or raises `Outgrown`, the board is whole, at `generation`.
        A change of stride wakes all that is alive, so a caller that advances often keeps to one."""
        while generations > 0:
            yield from self.prepare()
            stepper = self._stepper
            stride = min(deepest, stepper.deepest, 1 << (generations.bit_length() - 1))
            if stepper.is_asleep(stride):
                stepper.sleep_through(generations // stride, stride)
                generations %= stride
            elif (yield from stepper.step(stride)):
                generations -= stride
                yield from stepper.probe_if_due()
                yield

    def populations(self, generations: int) -> Job[NDArray[np.int64]]:
        """Steps the board, and returns one more population than that, the present one first."""
        if generations > _MOST_POPULATIONS:
            raise GpulifeError(
                f"{generations:,} populations are too many for one array: the limit is {_MOST_POPULATIONS:,}"
            )
        found, stride = np.zeros(generations + 1, np.int64), self.deepest_stride
        found[0], done = self.population, 0
        if generations >= stride:
            with closing(PassCounter(self._stepper)) as counter:
                while done + stride <= generations:
                    passes = (generations - done) // stride if self.is_asleep(stride) else 1
                    yield from self.advance(passes * stride)
                    found[done + 1 :][: passes * stride].reshape(-1, stride)[:] = counter.of_last_pass()
                    done += passes * stride
        for at in range(done, generations):
            yield from self.advance(1)
            found[at + 1] = self.population
        return found

    @contextmanager
    def pausing_reach(self) -> Iterator[None]:
        """For a replay, whose reach is known."""
        kept = self._stepper.extra
        self._stepper.set_extra(None)
        try:
            yield
        finally:
            self._stepper.set_extra(kept)

    def snapshot(self) -> Snapshot:
        """Reads from the GPU as it is saved, so the board must hold still until then."""
        return Snapshot(self.grid, self.rule, self.generation, len(self.tally()), self.read, self.description)

    # Editing

    def paint(self, cells: Cells, mode: Mode = "add") -> Job[None]:
        """Leaves out the cells that lie off the grid, or are in states that the rule lacks."""
        cells = cells.clipped(self.grid.extent).within_states(self.rule.states)
        is_small = mode == "erase" or cells.bounds.in_blocks(TILE).area <= _SURELY_FITS
        yield from self.put(cells.tiles(), mode, 0 if is_small else cells.tile_count())

    def put(self, batches: Iterable[Tiles], mode: Mode = "whole tiles", count: int = 0) -> Job[None]:
        """No cell may lie off the grid. Given the `count` of tiles, it makes room for them all at once, or
        refuses them before it changes anything."""
        pool = self._stepper.pool
        if count > pool.layout.capacity and count > (most := limits.most_tiles(self.gpu, pool.tile_bytes)):
            raise limits.too_many(count, most)
        for tiles in batches:
            edits.blit(self._stepper, tiles, mode, max(0, count - len(tiles.positions) - len(pool)))
            count = 0
            yield

    def restore(self, kept: list[Tiles], generation: int) -> Job[None]:
        yield from self.clear()
        self.generation = generation
        yield from self.put(merged(kept), count=total_tiles(kept))

    def reset(self, density: float = 0, seed: int = 0) -> Job[None]:
        """An empty board or a soup, at generation 0. A soup that is refused changes nothing."""
        if density:
            yield from self.fill(self.grid.rect, density, seed)
            for outside in self.grid.extent.without(self.grid.rect):
                yield from self.fill(outside, 0)
        else:
            yield from self.clear()
            self._stepper.store.tidy()
        self.generation, self.description = 0, UNDESCRIBED

    def clear(self, where: Where = None) -> Job[None]:
        """Empties whole tiles. Their reach stays."""
        stepper = self._stepper
        yield from edits.clear(stepper, stepper.pool.index.places if where is None else self.tiles_in(where))
        if where is None:
            stepper.settle_empty()

    def fill(self, rect: Rect, density: float, seed: int = 0) -> Job[None]:
        """Replaces a rectangle with soup. At density 0 that clears it."""
        area = self.soup_area(rect) if density else rect
        yield from edits.fill(self._stepper, area, density, seed)
        for rest in rect.without(area):
            yield from edits.fill(self._stepper, rest, 0, seed)

    def soup_area(self, rect: Rect) -> Rect:
        """The part of a rectangle that soup fills. A Wolfram rule draws the other rows from the top one."""
        return rect.intersection(self.grid.extent)._replace(height=1) if is_wolframs(self.rule) else rect

    # Other boards

    def copied(self, rule: Rule | None = None, keeps_reach: bool = False) -> Job[Board]:
        """A new board with this grid, cells and generation. Another rule drops the states that it lacks."""
        new = Board(self.gpu, self.grid, rule or self.rule, self.kernel, keeps_reach=keeps_reach)
        new.generation, new.description, new._salt = self.generation, self.description, self._salt
        try:
            yield from edits.copy(self._stepper, new._stepper, self.tiles_in())
        except BaseException:
            new.close()
            raise
        return new

    def replace_with(self, other: Board) -> None:
        """Takes over all that the other holds, which must not be used or closed afterwards."""
        version = self.version
        self.close()
        self._stepper, self._salt, self.feed = other._stepper, other._salt, other.feed
        self.box, self.description, self._stepper.version = other.box, other.description, version + 1
        self._tally = None
