"""Defines `Board`, through which other packages reach the cells. The GPU holds their only copy.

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
    updates: int  # This counts only the cell updates that were really computed.
    waited: float  # This thread spent so many seconds of its own time waiting for the GPU.


class Board(BoardReader):
    """The cells on a grid, with their rule and generation.

    With a `box`, the grid is many separate dead-edged rectangles of that size. The first is at (0, 0), and
    each lies on tiles of its own. With `keeps_reach`, the board also records every cell that has ever lived.
    """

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
        self.kernel: KernelChoice = kernel  # This is the kernel that was asked for. See also `kernel_in_use`.
        self.feed = Feed(self._stepper)
        self.description = UNDESCRIBED  # It describes the pattern that the board was opened from.
        self._prepared: object = None  # This identifies what `prepare` was last done for.

    def close(self) -> None:
        self._stepper.close()

    @property
    def grid(self) -> Grid:
        """Setting the grid removes the cells that lie outside the new one, and moves no cell."""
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
        """The rule can be set only to one with as many states. For any other, use `copied`."""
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
        """Finds the rule's circuit and chooses a kernel. `advance` does this by itself. If the job is
        dropped, the next one carries on from where it stopped."""
        runner = self._stepper.runner
        is_large = len(self._stepper.pool) >= autotune.MANY_TILES
        if self._prepared != (runner, is_large):
            yield from circuit.defines_of(runner.rule)
            if self.kernel == "auto" and runner.suits_compute and is_large:
                runner.wanted = yield from autotune.fastest_kernel(self.gpu)
            self._prepared = runner, is_large

    @property
    def kernel_in_use(self) -> KernelName:
        """Returns the kernel that steps the board. Under "auto", `prepare` chooses it."""
        return self._stepper.runner.kernel

    @property
    def deepest_stride(self) -> int:
        return self._stepper.deepest

    def is_asleep(self, stride: int) -> bool:
        """Returns whether advancing by passes of up to that stride is known to cost nothing."""
        return self._stepper.is_asleep(min(stride, self.deepest_stride))

    def advance(self, generations: int, deepest: int = DEEPEST) -> Job[None]:
        """Steps the board by that many generations, in passes of at most `deepest`.

        Whenever the job is paused or dropped, or raises `Outgrown`, the board is whole and at `generation`. A
        change of stride wakes every tile, so a caller that advances often should keep to one stride.
        """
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
        """Steps the board, and returns the present population followed by that of each new generation."""
        if generations > _MOST_POPULATIONS:
            raise GpulifeError(
                f"{generations:,} populations are too many for one array: the limit is {_MOST_POPULATIONS:,}"
            )
        found = np.zeros(generations + 1, np.int64)
        found[0] = self.population
        stride = self.deepest_stride
        done = 0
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
        """Stops recording the reach for a while. A replay uses this, since its reach is known already."""
        kept = self._stepper.extra
        self._stepper.set_extra(None)
        try:
            yield
        finally:
            self._stepper.set_extra(kept)

    def snapshot(self) -> Snapshot:
        """Returns a snapshot that reads the cells only as it is saved, so the board must not change until
        then."""
        return Snapshot(self.grid, self.rule, self.generation, len(self.tally()), self.read, self.description)

    # Editing

    def paint(self, cells: Cells, mode: Mode = "add") -> Job[None]:
        """Combines the cells with the board, leaving out any that lie off the grid or are in a state that the
        rule lacks."""
        cells = cells.clipped(self.grid.extent).within_states(self.rule.states)
        is_small = mode == "erase" or cells.bounds.in_blocks(TILE).area <= _SURELY_FITS
        yield from self.put(cells.tiles(), mode, 0 if is_small else cells.tile_count())

    def put(self, batches: Iterable[Tiles], mode: Mode = "whole tiles", count: int = 0) -> Job[None]:
        """Combines batches of tiles with the board. None of their cells may lie off the grid.

        If the `count` of tiles is given, it makes room for them all at once, or refuses them before it
        changes anything.
        """
        pool = self._stepper.pool
        if count > pool.layout.capacity and count > (most := limits.most_tiles(self.gpu, pool.tile_bytes)):
            raise limits.too_many(count, most)
        for tiles in batches:
            edits.blit(self._stepper, tiles, mode, max(0, count - len(tiles.positions) - len(pool)))
            count = 0
            yield

    def restore(self, kept: list[Tiles], generation: int) -> Job[None]:
        """Replaces all cells with the tiles that `keep` returned, and sets the generation."""
        yield from self.clear()
        self.generation = generation
        yield from self.put(merged(kept), count=total_tiles(kept))

    def reset(self, density: float = 0, seed: int = 0) -> Job[None]:
        """Makes the board empty, or a soup, at generation 0. If the soup is too large, nothing changes."""
        if density:
            yield from self.fill(self.grid.rect, density, seed)
            for outside in self.grid.extent.without(self.grid.rect):
                yield from self.fill(outside, 0)
        else:
            yield from self.clear()
            self._stepper.store.tidy()
        self.generation, self.description = 0, UNDESCRIBED

    def clear(self, where: Where = None) -> Job[None]:
        """Empties whole tiles, but keeps their reach."""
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
        """Returns the part of a rectangle that soup fills. Under a Wolfram rule that is only the top row,
        from which the rule draws the others."""
        return rect.intersection(self.grid.extent)._replace(height=1) if is_wolframs(self.rule) else rect

    # Other boards

    def copied(self, rule: Rule | None = None, keeps_reach: bool = False) -> Job[Board]:
        """Returns a new board with the same grid, cells and generation. If it is given another rule, cells in
        states that the rule lacks are left out."""
        new = Board(self.gpu, self.grid, rule or self.rule, self.kernel, keeps_reach=keeps_reach)
        new.generation, new.description, new._salt = self.generation, self.description, self._salt
        try:
            yield from edits.copy(self._stepper, new._stepper, self.tiles_in())
        except BaseException:
            new.close()
            raise
        return new

    def replace_with(self, other: Board) -> None:
        """Takes over all that the other board holds. That board must not be used or closed afterwards."""
        version = self.version
        self.close()
        self._stepper, self._salt, self.feed = other._stepper, other._salt, other.feed
        self.box, self.description, self._stepper.version = other.box, other.description, version + 1
        self._tally = None
