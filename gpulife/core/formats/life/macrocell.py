"""Golly's macrocell format: a quadtree, one node to a line, children before their parents."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.cells.packing import run_starts
from gpulife.core.cells.runs import Runs, check_span, joined
from gpulife.core.cells.tiles import BATCH, TILE, Tiles
from gpulife.core.formats.comments import Extension, described, tagged
from gpulife.core.formats.document import DEFAULT_SIZE, Document
from gpulife.core.formats.limits import generation_of
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.snapshot import Snapshot
from gpulife.core.formats.states import States
from gpulife.core.formats.universe import Universe
from gpulife.core.system.errors import GpulifeError

MAX_LINES = 500_000
MAX_LEVEL = 2000
MAX_TILES = 5_000_000
MAX_RUNS = 100_000_000  # This is more than other formats allow, for patterns built of metapixels.
_LONGEST_NODE = 200  # characters
_LEAF_LEVEL = 3  # A leaf is 8x8 cells, which fit one 64-bit integer with a byte for each row.
_TILE_LEVEL = 7
_MOST_TILES_AS_RUNS = 1 << 16  # A larger pattern opens as tiles, in a tenth of the time and memory.
_BINARY = bytes.maketrans(b".*", b"01")
_NO_CHILDREN = (0, 0, 0, 0)
# For each state, this has the bitmap of one cell, which sets bit 0 of each plane that the cell is in.
_IN_PLANES = [0] + [sum((2 * age + 1 >> plane & 1) << 64 * plane for plane in range(9)) for age in range(255)]


@dataclass
class _Tree:
    """Parallel lists with an entry for each node. Node 0 is empty at every level."""

    states: States
    states_used: set[int] = field(default_factory=set)
    levels: list[int] = field(default_factory=lambda: [0])
    children: list[tuple[int, int, int, int]] = field(default_factory=lambda: [_NO_CHILDREN])
    bitmaps: list[int] = field(default_factory=lambda: [0])  # 64 bits for each plane, plane 0 lowest
    tile_counts: list[int] = field(default_factory=lambda: [0])  # tiles with cells, repeats included

    def add(self, line: bytes) -> None:
        if len(line) > _LONGEST_NODE:
            raise ValueError("the line is too long to be a node")
        if line[0] in b".*$":
            rows = line.removesuffix(b"$").split(b"$")
            if len(rows) > 8:
                raise ValueError("a leaf has at most 8 rows")
            self._append(_LEAF_LEVEL, _NO_CHILDREN, int.from_bytes(bytes(map(_row_bits, rows)), "little"))
            return
        numbers = line.split()
        if len(numbers) != 5 or not b"".join(numbers).isdigit():
            raise ValueError("expected a leaf, or a level and four nodes")
        level, nw, ne, sw, se = map(int, numbers)
        if not 1 <= level <= MAX_LEVEL:
            raise ValueError(f"the level must be from 1 to {MAX_LEVEL}")
        children = nw, ne, sw, se
        if level == 1:
            if max(children) >= self.states.count:
                raise ValueError(f"the rule has no cell state {max(children)}")
            self.states_used.update(children)
            nw, ne, sw, se = (_IN_PLANES[self.states.opened[state]] for state in children)
            self._append(1, _NO_CHILDREN, nw | ne << 1 | sw << 8 | se << 9)
            return
        for child in children:
            if child >= len(self.levels):
                raise ValueError(f"node {child} does not exist yet")
            if child and self.levels[child] != level - 1:
                raise ValueError(f"node {child} is not of level {level - 1}")
        if level <= _LEAF_LEVEL:
            half = 1 << level - 1
            bits = self.bitmaps
            upper, lower = bits[nw] | bits[ne] << half, bits[sw] | bits[se] << half
            self._append(level, children, upper | lower << 8 * half)
        else:
            counts = self.tile_counts
            self._append(level, children, 0, counts[nw] + counts[ne] + counts[sw] + counts[se])

    def is_connected(self) -> bool:
        return set(chain.from_iterable(self.children)).issuperset(range(1, len(self.levels) - 1))

    def grow_to_a_tile(self) -> None:
        """Makes a small root the top-left corner of a tile."""
        for level in range(max(self.levels[-1], _LEAF_LEVEL), _TILE_LEVEL):
            self._append(level + 1, (len(self.levels) - 1, 0, 0, 0), 0, self.tile_counts[-1])

    def _append(self, level: int, children: tuple[int, int, int, int], bitmap: int, tiles: int = 0) -> None:
        if tiles > MAX_TILES:
            raise ValueError(f"the pattern is too large: it has cells in over {MAX_TILES:,} 128x128 tiles")
        self.levels.append(level)
        self.children.append(children)
        self.bitmaps.append(bitmap)
        self.tile_counts.append(tiles if level > _TILE_LEVEL else int(bitmap + tiles > 0))


@lru_cache(maxsize=1024)
def _row_bits(row: bytes) -> int:
    if len(row) > 8 or row.strip(b".*"):
        raise ValueError("a leaf's rows are up to 8 of '.' and '*'")
    return int(b"0" + row[::-1].translate(_BINARY), 2)


def read(text: bytes, overrides: Overrides) -> Document | Snapshot:
    universe = Universe.parse(tagged(text, "#R") or "", overrides)
    if text.count(b"\n") > MAX_LINES:
        raise GpulifeError(f"the pattern is too large: it has more than {MAX_LINES:,} lines")
    tree = _Tree(universe.states)
    for number, line in enumerate(map(bytes.strip, text.split(b"\n")), 1):
        if line and not line.startswith((b"#", b"[M2]")):
            try:
                tree.add(line)
            except ValueError as error:
                raise GpulifeError(f"line {number}: {error}") from None
    # The last node is the root, so a file cut short would open as a fragment. A timeline has many roots.
    if tagged(text, "#FRAMES") is None and not tree.is_connected():
        raise GpulifeError("truncated: the last node does not hold all the others")
    half = (1 << tree.levels[-1]) // 2
    tree.grow_to_a_tile()
    layout = _Layout(tree, universe.rule.planes)
    generation = generation_of(tagged(text, "#G") or "0")
    open_size = Extension.read(text).open_size

    def document_of(cells: Cells) -> Document:
        placed = cells.moved(layout.left - half, layout.top + 1 - half)
        document = universe.document(placed, positioned=True, states_used=tree.states_used)
        return described(replace(document, generation=generation, open_size=open_size), text)

    if len(layout.nodes) <= _MOST_TILES_AS_RUNS or universe.bounded or overrides.size or overrides.edges:
        return document_of(layout.cells())
    # Two corners are enough to place the pattern. The grid is then moved to fit the tiles.
    x, y, right, bottom = layout.bounds().sides
    outline = document_of(Cells.from_points([x, right - 1], [y, bottom - 1]))
    grid = Grid(*open_size or outline.size_with_room(DEFAULT_SIZE), "open")
    placed_x, placed_y, _, _ = outline.placed(grid).bounds
    return _Packed(
        grid.moved(x - placed_x, y - placed_y),
        universe.rule,
        generation,
        len(layout.nodes),
        lambda: layout.tiles(np.arange(len(layout.nodes))),
        outline.description,
        warnings=outline.warnings,
        unpacked=lambda: document_of(layout.cells()),
    )


@dataclass(frozen=True, kw_only=True)
class _Packed(Snapshot):
    """A huge pattern, whose runs are listed only if it is wanted as a document."""

    unpacked: Callable[[], Document]

    def to_document(self) -> Document:
        return self.unpacked()


class _Layout:
    """The node and position of each tile that holds cells, in reading order."""

    def __init__(self, tree: _Tree, planes: int) -> None:
        self._children = np.array(tree.children, np.int32)
        self._bitmaps = np.array(
            [[bitmap >> 64 * plane & (1 << 64) - 1 for bitmap in tree.bitmaps] for plane in range(planes)],
            "<u8",
        )
        # These give the corner of tile (0, 0), counted from the root's corner. They are Python integers,
        # because even a small pattern may lie further out than an int64 reaches.
        self.left = self.top = 0
        occupied = np.array(tree.tile_counts) > 0
        nodes = np.array([len(occupied) - 1] if occupied[-1] else [], np.int32)
        xs = ys = np.zeros_like(nodes)
        for level in reversed(range(_TILE_LEVEL, tree.levels[-1])) if len(nodes) else ():
            below = self._children[nodes].ravel()
            kept = np.flatnonzero(occupied[below]).astype(np.int32)
            nodes = below[kept]
            xs, ys = 2 * xs[kept >> 2] + (kept & 1), 2 * ys[kept >> 2] + (kept >> 1 & 1)
            x, y = int(xs.min()), int(ys.min())
            self.left += x << level
            self.top += y << level
            xs, ys = xs - x, ys - y
            check_span(int(xs.max()) - 1 << level, int(ys.max()) - 1 << level)
        order = np.argsort(ys.astype(np.int64) << 32 | xs)
        self.nodes = nodes[order]
        self._positions = np.stack([xs[order], ys[order]], axis=1)

    def bounds(self) -> Rect:
        positions = self._positions
        outermost = np.flatnonzero(((positions == 0) | (positions == positions.max(axis=0))).any(axis=1))
        return reduce(Rect.around, (tiles.bounds for tiles in self.tiles(outermost) if not tiles.plane))

    def tiles(self, chosen: NDArray[np.intp]) -> Iterator[Tiles]:
        for start in range(0, len(chosen), BATCH):
            batch = chosen[start : start + BATCH]
            distinct, which = np.unique(self.nodes[batch], return_inverse=True)
            for plane in range(len(self._bitmaps)):
                yield Tiles(self._positions[batch], self._bits(distinct, plane)[which], plane).without_empty()

    def cells(self) -> Cells:
        """Returns all the cells. Their runs are counted first, so that too many are refused early, and are
        then listed in bands of whole rows of tiles."""
        self._check_runs()
        rows = self._positions[:, 1]
        cuts = np.unique(np.append(np.searchsorted(rows, rows[::BATCH]), len(rows)))
        planes: list[list[Runs]] = [[] for _ in self._bitmaps]
        for chosen in map(np.arange, cuts[:-1], cuts[1:]):
            band = Cells.from_tiles(self.tiles(chosen))
            for parts, plane in zip(planes, (band, *band.dying), strict=False):
                xs, ys, lengths = plane.local_runs()
                x, y, _, _ = plane.bounds
                parts.append(Runs(xs + np.int32(x), ys + np.int32(y), lengths))
        first, *dying = (Cells.from_tidy_runs(joined(parts)) for parts in planes)
        return first.with_dying(dying)

    def _check_runs(self) -> None:
        repeats = np.bincount(self.nodes)
        distinct = np.flatnonzero(repeats)
        count = 0
        for start in range(0, len(distinct), BATCH):
            some = distinct[start : start + BATCH]
            count += int(run_starts(self._bits(some, 0).view("<u8")).sum((1, 2), np.int64) @ repeats[some])
            if count > MAX_RUNS:
                raise GpulifeError(
                    f"the pattern is too large: it has more than {MAX_RUNS:,} runs of live cells"
                )

    def _bits(self, nodes: NDArray[np.integer], plane: int) -> NDArray[np.uint8]:
        """Returns the bits of each node's tile in that plane."""
        squares = nodes.reshape(-1, 1, 1)
        across = TILE // 8
        for side in (1, 2, 4, 8):
            quarters = self._children[squares].reshape(-1, side, side, 2, 2)
            squares = quarters.transpose(0, 1, 3, 2, 4).reshape(-1, 2 * side, 2 * side)
        leaves: NDArray[np.uint8] = (
            self._bitmaps[plane, squares].view(np.uint8).reshape(-1, across, across, 8)
        )
        return leaves.transpose(0, 1, 3, 2).reshape(-1, TILE, across)
