"""A grid of cells on the GPU, which holds their only copy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import Cells
from gpulife.core.formats.document import UNDESCRIBED
from gpulife.core.formats.snapshot import Snapshot
from gpulife.core.geometry import Grid, Point, Rect
from gpulife.core.jobs import Job, complete
from gpulife.core.rule import Rule
from gpulife.core.tiles import BATCH, TILE, TILE_BYTES, Tiles, merged
from gpulife.gpu import limits, tiling, transfer
from gpulife.gpu.activity import Activity
from gpulife.gpu.device import Gpu, Rects, Surface
from gpulife.gpu.kernels import DEEPEST, Kernel, KernelName, Side, check_kernel
from gpulife.gpu.tiling import TileMap

Mode = Literal["add", "erase", "toggle", "whole tiles"]
MODES: tuple[Mode, ...] = get_args(Mode)
_DENSITY_DIGITS = 24


class Board:
    """With `boxes`, so many separate dead-edged copies of the grid lie side by side, each on tiles of its
    own. With `trace`, the board also records every cell that has ever lived."""

    def __init__(
        self,
        gpu: Gpu,
        box: Grid,
        rule: Rule,
        kernel: KernelName = "fragment",
        *,
        boxes: tuple[int, int] = (1, 1),
        trace: bool = False,
        skipping: bool = True,
    ) -> None:
        check_kernel(gpu, kernel)
        self.gpu, self.box, self.boxes = gpu, box, boxes
        self.box_count = boxes[0] * boxes[1]
        self.kernel: KernelName = kernel
        _, _, columns, rows = box.rect.in_blocks(TILE)
        self.pitch = columns * TILE, rows * TILE
        self.grid = Grid(
            (boxes[0] - 1) * self.pitch[0] + box.width, (boxes[1] - 1) * self.pitch[1] + box.height, box.edges
        )
        surfaces = limits.allocate(gpu, self.grid, 4 if trace else 2)
        self._front, self._back = (self._side(*surfaces[index::2]) for index in (0, 1))
        self.activity = Activity((columns, rows), boxes, box.edges == "wrap")
        self._kernel = Kernel(gpu, kernel, box, boxes != (1, 1))
        self._rule = rule
        self._salt = 0
        self.tracing = trace  # may be switched off for a replay, whose reach is known
        self.generation = 0
        self.description = UNDESCRIBED  # of the pattern that it was opened from
        self.version = 0  # grows whenever the cells or the rule may have changed
        self._skipping = skipping
        self.updates = 0  # cell updates really computed
        self._everywhere = np.ones_like(self.activity.uncounted())

    def close(self) -> None:
        for side in (self._front, self._back):
            side.cells.close()
            if side.reach:
                side.reach.close()
                self.gpu.release(side.target)

    @property
    def cells(self) -> Surface:
        return self._front.cells

    def box_rect(self, box: int) -> Rect:
        row, column = divmod(box, self.boxes[0])
        return self.box.rect.moved(column * self.pitch[0], row * self.pitch[1])

    @property
    def rule(self) -> Rule:
        return self._rule

    @rule.setter
    def rule(self, rule: Rule) -> None:
        self._rule = rule
        self.activity.forget_stride()
        self.version += 1

    # Stepping

    def advance(self, generations: int) -> Job[None]:
        """Whenever this job is paused or dropped, the board is whole, at `generation`."""
        while generations > 0:
            stride = min(DEEPEST, 1 << (generations.bit_length() - 1))
            if self._skipping and self.activity.needs_census(stride):
                yield from self.census()
            awake = self.activity.awake(stride) if self._skipping else self._everywhere
            plan = self._kernel.plan(awake)
            if not plan:  # the board repeats with this stride, for ever
                self.generation += generations - generations % stride
                generations %= stride
                continue
            version, whole = self.version, False
            try:
                for index, part in enumerate(plan):
                    if index:
                        self.gpu.finish()
                        yield
                        if self.version != version:
                            break
                    self._kernel.run(part, self._rule, stride, self._front, self._back, self.tracing)
                else:
                    whole = True
            finally:
                if not whole:
                    self.activity.spoiled(awake)
            if whole:
                self._front, self._back = self._back, self._front
                self.activity.passed(awake, stride)
                self.generation += stride
                self.version += 1
                self.updates += sum(part.cells for part in plan) * stride
                generations -= stride
                yield

    # Counting

    def census(self) -> Job[None]:
        """Updates populations and hashes, looking only where cells may have changed."""
        while len(positions := tiling.positions_of(self.activity.uncounted())):
            version = self.version
            for index, batch in enumerate(_batches(positions, 4 * self.gpu.slice_tiles)):
                if index:
                    yield
                    if self.version != version:
                        break
                reports = transfer.report(
                    self.gpu,
                    "census.frag",
                    batch,
                    defines={"TRACE": self.tracing},
                    cells=self._front.cells,
                    before=self._back.cells,
                    reach=self._front.reach,
                    reachBefore=self._back.reach,
                    salt=self._salt,
                )
                self.activity.counted(batch, reports)
            else:
                break
        self.activity.census_complete()

    def change_hash(self) -> None:
        self._salt += 1
        self.activity.edited(self.activity.occupied())

    @property
    def population(self) -> int:
        complete(self.census())
        return int(self.activity.population.sum(dtype=np.int64))

    @property
    def bounds(self) -> Rect | None:
        return self.bounds_within(self._everywhere)

    def bounds_within(self, where: TileMap) -> Rect | None:
        positions = tiling.positions_of(self.occupied() & where)
        if not len(positions):
            return None
        outermost = ((positions == positions.min(axis=0)) | (positions == positions.max(axis=0))).any(axis=1)
        boxes = transfer.report(self.gpu, "bounds.frag", positions[outermost], cells=self.cells)
        (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
        return Rect(left, top, right - left, bottom - top)

    def occupied(self) -> TileMap:
        complete(self.census())
        return self.activity.population > 0

    def no_tiles(self) -> TileMap:
        return np.zeros_like(self._everywhere)

    def tiles_under(self, rect: Rect) -> TileMap:
        tiles = self.no_tiles()
        tiles[rect.intersection(self.grid.rect).in_blocks(TILE).slices] = True
        return tiles

    # Reading

    def read(self, where: TileMap | None = None) -> Iterator[Tiles]:
        """The tiles that hold live cells, a batch at a time."""
        return self._gather(self.cells, self.occupied() if where is None else self.occupied() & where)

    def keep(self, where: TileMap | None = None) -> Job[list[Tiles]]:
        yield from self.census()
        kept = []
        for tiles in self.read(where):
            kept.append(tiles)
            yield
        return kept

    def peek(self, where: TileMap) -> Job[list[Tiles]]:
        """The same as `keep`, without its census of all the rest of the board."""
        kept = []
        for positions, bits in self._gather(self.cells, self.activity.occupied() & where):
            live = bits.any(axis=(1, 2))
            kept.append(Tiles(positions[live], bits[live]))
            yield
        return [tiles for tiles in kept if len(tiles.positions)]

    def stored_bytes(self, where: TileMap | None = None) -> int:
        """The size of what `keep` would return."""
        return int((self.occupied() if where is None else self.occupied() & where).sum()) * TILE_BYTES

    def read_cells(self, rect: Rect) -> Cells:
        return Cells.from_tiles(self.read(self.tiles_under(rect))).clipped(rect)

    def read_reach(self) -> Iterator[Tiles]:
        assert self._front.reach, "only a tracing board knows its reach"
        return self._gather(self._front.reach, self.activity.visited())

    def snapshot(self) -> Snapshot:
        """Reads from the GPU as it is saved, so the board must hold still until then."""
        count = int(self.occupied().sum())
        return Snapshot(self.grid, self._rule, self.generation, count, self.read, self.description)

    # Editing

    def blit(self, tiles: Tiles, mode: Mode) -> None:
        if not len(tiles.positions):
            return
        mask, offsets = transfer.stage(self.gpu, tiles)
        self.activity.edited((tiles.positions[:, 1], tiles.positions[:, 0]))
        rects = tiling.unit_rects(tiles.positions)
        self._rewrite("blit.frag", rects, offsets=offsets, mask=mask, mode=MODES.index(mode))

    def paint(self, cells: Cells, mode: Mode = "add") -> Job[None]:
        yield from self.put(cells.clipped(self.grid.rect).tiles(), mode)

    def put(self, batches: Iterable[Tiles], mode: Mode = "whole tiles") -> Job[None]:
        for tiles in batches:
            self.blit(tiles, mode)
            yield

    def restore(self, kept: list[Tiles], generation: int) -> Job[None]:
        yield from self.clear()
        self.generation = generation
        yield from self.put(merged(kept))

    def start_afresh(self, density: float = 0, seed: int = 0) -> Job[None]:
        """An empty board or a soup, at generation 0."""
        yield from self.fill(self.grid.rect, density, seed) if density else self.clear()
        self.generation, self.description = 0, UNDESCRIBED

    def clear(self, where: TileMap | None = None) -> Job[None]:
        tiles = self.activity.occupied() if where is None else self.activity.occupied() & where
        for part in self._edit_in_slices(tiles, 8):
            self.gpu.draw("zero.frag", self.cells.target, tiling.tile_rects(part))
            yield

    def fill(self, rect: Rect, density: float, seed: int = 0) -> Job[None]:
        """Replaces a rectangle with soup; at density 0 that clears it."""
        rect = rect.intersection(self.grid.rect)
        chance, digits = round(density * 2**_DENSITY_DIGITS), _DENSITY_DIGITS
        while digits and not chance % 2:
            chance, digits = chance // 2, digits - 1
        tiles = self.tiles_under(rect) if chance else self.tiles_under(rect) & self.activity.occupied()
        keys = tuple(np.random.SeedSequence(seed % 2**128).generate_state(2).tolist())
        area = rect.x, rect.y, rect.right, rect.bottom
        for part in self._edit_in_slices(tiles, 1):
            self._rewrite("soup.frag", part, area=area, seed=keys, chance=chance, digits=digits)
            yield

    def copy_from(self, source: Board, move_by: Point) -> Job[None]:
        """Fills a new board with another's cells and generation."""
        tiles = self.no_tiles()
        for left, top, right, bottom in tiling.cover(source.activity.occupied()).tolist():
            moved = Rect(left, top, right - left, bottom - top).scaled(TILE).moved(*move_by)
            tiles[moved.intersection(self.grid.rect).in_blocks(TILE).slices] = True
        self.generation, self.description = source.generation, source.description
        size = self.grid.width, self.grid.height
        for part in self._edit_in_slices(tiles, 1):
            rects = tiling.tile_rects(part)
            self.gpu.draw(
                "shift.frag", self.cells.target, rects, source=source.cells, moveBy=move_by, gridSize=size
            )
            yield

    def _edit_in_slices(self, tiles: TileMap, cheapness: int) -> Iterator[Rects]:
        for part in tiling.slices(tiling.cover(tiles), cheapness * self.gpu.slice_tiles):
            for left, top, right, bottom in part.tolist():
                self.activity.edited(np.s_[top:bottom, left:right])
            self.version += 1
            yield part
            self.gpu.finish()

    def _rewrite(self, shader: str, tiles: Rects, **arguments: Any) -> None:
        """A pass cannot read the texture it draws on, so an edit goes by way of the back one."""
        rects = tiling.tile_rects(tiles)
        self.gpu.draw(shader, self._back.cells.target, rects, cells=self.cells, **arguments)
        self.gpu.draw("copy.frag", self.cells.target, rects, source=self._back.cells)
        self.version += 1

    def _gather(self, source: Surface, tiles: TileMap) -> Iterator[Tiles]:
        for batch in _batches(tiling.positions_of(tiles), BATCH):
            yield transfer.gather(self.gpu, source, batch)

    def _side(self, cells: Surface, reach: Surface | None = None) -> Side:
        both = self.gpu.context.framebuffer([cells.texture, reach.texture]) if reach else cells.target
        return Side(cells, reach, both)


def _batches(positions: NDArray[np.int32], size: int) -> Iterator[NDArray[np.int32]]:
    return (positions[start : start + size] for start in range(0, len(positions), size))
