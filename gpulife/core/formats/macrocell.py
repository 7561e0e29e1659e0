"""Golly's macrocell format: a quadtree, one node to a line, children before their parents."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import Cells
from gpulife.core.errors import GpulifeError
from gpulife.core.formats.comments import described, tagged
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import check_side, generation_of
from gpulife.core.formats.universe import Universe
from gpulife.core.packing import Words

MAX_LINES = 500_000
MAX_LEVEL = 2000
MAX_LEAVES = 1 << 22
_LONGEST_NODE = 200  # characters
_LEAF_LEVEL = 3  # 8x8 cells, which fit one 64-bit integer with a byte for each row
_LEAVES_A_CHUNK = 1 << 16
_BINARY = bytes.maketrans(b".*", b"01")
_NO_CHILDREN = (0, 0, 0, 0)


@dataclass
class _Tree:
    """Parallel lists with an entry for each node. Node 0 is empty at every level."""

    history: bool
    levels: list[int] = field(default_factory=lambda: [0])
    children: list[tuple[int, int, int, int]] = field(default_factory=lambda: [_NO_CHILDREN])
    bitmaps: list[int] = field(default_factory=lambda: [0])
    leaf_counts: list[int] = field(default_factory=lambda: [0])  # of leaves with live cells, repeats included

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
            if max(children) > (6 if self.history else 1):
                raise ValueError(f"the rule has no cell state {max(children)}")
            self._append(1, _NO_CHILDREN, nw & 1 | (ne & 1) << 1 | (sw & 1) << 8 | (se & 1) << 9)
            return
        for child in children:
            if child >= len(self.levels):
                raise ValueError(f"node {child} does not exist yet")
            if child and self.levels[child] != level - 1:
                raise ValueError(f"node {child} is not of level {level - 1}")
        if level <= _LEAF_LEVEL:
            half, bits = 1 << level - 1, self.bitmaps
            self._append(
                level, children, bits[nw] | bits[ne] << half | (bits[sw] | bits[se] << half) << 8 * half
            )
        else:
            counts = self.leaf_counts
            self._append(level, children, 0, counts[nw] + counts[ne] + counts[sw] + counts[se])

    def _append(self, level: int, children: tuple[int, int, int, int], bitmap: int, leaves: int = 0) -> None:
        if leaves > MAX_LEAVES:
            raise ValueError(f"the pattern is too large: it has cells in more than {MAX_LEAVES:,} 8x8 blocks")
        self.levels.append(level)
        self.children.append(children)
        self.bitmaps.append(bitmap)
        self.leaf_counts.append(1 if bitmap else leaves)


@lru_cache(maxsize=1024)
def _row_bits(row: bytes) -> int:
    if len(row) > 8 or row.strip(b".*"):
        raise ValueError("a leaf's rows are up to 8 of '.' and '*'")
    return int(b"0" + row[::-1].translate(_BINARY), 2)


def read(text: bytes) -> Document:
    universe = Universe.parse(tagged(text, "#R") or "")
    if text.count(b"\n") > MAX_LINES:
        raise GpulifeError(f"the pattern is too large: it has more than {MAX_LINES:,} lines")
    tree = _Tree(universe.history)
    for number, line in enumerate(map(bytes.strip, text.split(b"\n")), 1):
        if line and not line.startswith((b"#", b"[M2]")):
            try:
                tree.add(line)
            except ValueError as error:
                raise GpulifeError(f"line {number}: {error}") from None
    children = np.array(tree.children, np.int32)
    # The last node is the root, so a file cut short would open as a fragment. A timeline has many roots.
    if (
        tagged(text, "#FRAMES") is None
        and not np.bincount(children.ravel(), minlength=len(children))[1:-1].all()
    ):
        raise GpulifeError("truncated: the last node does not hold all the others")
    document = universe.document(_cells(tree, children), positioned=True)
    return described(replace(document, generation=generation_of(tagged(text, "#G") or "0")), text)


def _cells(tree: _Tree, children: NDArray[np.int32]) -> Cells:
    """Descends a level at a time. Positions count nodes from a corner that may lie beyond any int64."""
    if not tree.leaf_counts[-1]:
        return Cells.empty()
    occupied = np.array(tree.leaf_counts) > 0
    root_level = tree.levels[-1]
    left, top = -(1 << root_level - 1), 1 - (1 << root_level - 1)
    nodes, xs, ys = np.array([len(children) - 1], np.int32), np.zeros(1, np.int32), np.zeros(1, np.int32)
    for level in reversed(range(_LEAF_LEVEL, root_level)):
        below = children[nodes].ravel()
        kept = np.flatnonzero(occupied[below]).astype(np.int32)
        nodes, xs, ys = below[kept], 2 * xs[kept >> 2] + (kept & 1), 2 * ys[kept >> 2] + (kept >> 1 & 1)
        x, y = int(xs.min()), int(ys.min())
        left, top, xs, ys = left + (x << level), top + (y << level), xs - x, ys - y
        check_side(int(xs.max()) - 1 << level, int(ys.max()) - 1 << level)
    order = np.argsort(ys.astype(np.int64) << 32 | xs)
    bitmaps = np.array(tree.bitmaps, "<u8")[nodes[order]]
    xs, ys = xs[order], ys[order]
    cuts = np.unique(np.append(np.searchsorted(ys, ys[::_LEAVES_A_CHUNK]), len(ys)))
    rows = map(slice, cuts[:-1], cuts[1:])
    return Cells.from_words(_words(xs[part], ys[part], bitmaps[part]) for part in rows).moved(left, top)


def _words(xs: NDArray[np.int32], ys: NDArray[np.int32], bitmaps: NDArray[np.uint64]) -> Words:
    """Eight leaves side by side make a strip of eight words, one above the other."""
    strip_keys, strips = np.unique(ys.astype(np.int64) * 8 << 32 | xs >> 3, return_inverse=True)
    packed = np.zeros((len(strip_keys), 8, 8), np.uint8)
    packed[strips, :, xs & 7] = bitmaps.view(np.uint8).reshape(-1, 8)
    bits = packed.view("<u8").ravel()
    keys = (strip_keys[:, None] + (np.arange(8, dtype=np.int64) << 32)).ravel()
    return Words(keys[bits != 0], bits[bits != 0])
