"""Writes Golly's macrocell format: the quadtree is built a level at a time, and equal nodes are shared."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.runs import Runs, points
from gpulife.core.cells.tiles import TILE
from gpulife.core.formats.comments import Extension, description_lines
from gpulife.core.formats.document import Document
from gpulife.core.formats.life.macrocell import MAX_LINES
from gpulife.core.formats.limits import TooLargeForText
from gpulife.core.formats.universe import rule_field
from gpulife.core.rules.rule import LIFE

_MOST_LEAVES = 1 << 22  # Repeated leaves count each time.
_DEEPEST_ROOT = 32  # A square's column and row then fit in 31 bits each.
_Squares = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.integer]]  # columns, rows and contents
_ROWS = [f"{bits:08b}"[::-1].rstrip("0").replace("0", ".").replace("1", "*") + "$" for bits in range(256)]


def write(document: Document) -> Iterator[bytes]:
    cells = document.cells
    x, y = document.position or (0, 0)
    # The root is centred on (0, 1), and is at least two tiles wide.
    root = (max(-x, x + cells.width, 1 - y, y + cells.height, TILE) - 1).bit_length() + 1
    placed = cells.moved(x + (1 << root - 1), y - 1 + (1 << root - 1))
    if root > _DEEPEST_ROOT:
        raise TooLargeForText("it lies too far from the origin")
    has_states = (document.rule or LIFE).states > 2  # The tree then goes down to squares of 2x2 states.
    xs, ys, contents = _parents(*_states(placed)) if has_states else _leaves(placed)
    head = f"[M2] (gpulife)\n#R {rule_field(document)}\n#G {document.generation}\n".encode()
    head += Extension(open_size=document.open_size).line() + description_lines(document, "#N ", "#O ", "#C ")
    yield head
    written = 0
    for level in range(1 if has_states else 3, root + 1):
        distinct, which = np.unique(contents, axis=0, return_inverse=True)
        if written + len(distinct) + head.count(b"\n") > MAX_LINES:
            raise TooLargeForText("it has too many nodes")
        for node in distinct.tolist():
            is_leaf = len(node) == 8
            line = "".join(_ROWS[row] for row in node) if is_leaf else " ".join(map(str, [level, *node]))
            yield f"{line}\n".encode()
        xs, ys, contents = _parents(xs, ys, written + 1 + which.reshape(-1))
        written += len(distinct)


def _parents(xs: NDArray[np.int64], ys: NDArray[np.int64], numbers: NDArray[np.integer]) -> _Squares:
    """Returns the squares of twice the side, each with the numbers of its four quarters."""
    parents, parent = np.unique(ys >> 1 << 32 | xs >> 1, return_inverse=True)
    contents = np.zeros((len(parents), 4), np.int32)
    contents[parent, 2 * (ys & 1) + (xs & 1)] = numbers
    return parents & 0xFFFFFFFF, parents >> 32, contents


def _states(cells: Cells) -> _Squares:
    if cells.population > _MOST_LEAVES:
        raise TooLargeForText("it has too many cells")
    lefts, rows, lengths, states = cells.at_origin().state_runs()
    xs, ys = points(Runs(*np.array([lefts, rows, lengths], np.int32)))
    return xs + np.int64(cells.bounds.x), ys + np.int64(cells.bounds.y), np.repeat(states, lengths)


def _leaves(cells: Cells) -> _Squares:
    """Returns the column, the row and the eight bytes of each 8x8 square that has live cells."""
    parts = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, 8), np.uint8))]
    count = 0
    side = TILE // 8
    for positions, bits, _ in cells.tiles():
        squares = bits.reshape(-1, side, 8, side).transpose(0, 1, 3, 2)
        tile, row, column = np.nonzero(squares.any(axis=3))
        parts.append(
            (positions[tile, 0] * side + column, positions[tile, 1] * side + row, squares[tile, row, column])
        )
        if (count := count + len(tile)) > _MOST_LEAVES:
            raise TooLargeForText("it has too many leaves")
    xs, ys, rows = map(np.concatenate, zip(*parts, strict=True))
    return xs, ys, rows
