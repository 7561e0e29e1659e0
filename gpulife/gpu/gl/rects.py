"""Builds lists of rectangles in the form that a draw call takes."""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Rect

Rects = NDArray[np.int32]  # [n, 4] as left, top, right, bottom
# The shape is [n, 2] to [n, 4]. rects.vert hands each rectangle's row on to the fragment shader.
Offsets = NDArray[np.int32]


def one(rect: Rect) -> Rects:
    """Returns a list of just that rectangle, or an empty list if it has no area."""
    return np.array([rect.sides], np.int32)[: rect.area > 0]


def sized(corners: NDArray[np.integer], size: tuple[int, int]) -> Rects:
    """Returns rectangles of one size, with those top-left corners."""
    rects = np.empty((len(corners), 4), np.int32)
    rects[:, :2] = corners
    rects[:, 2], rects[:, 3] = rects[:, 0] + size[0], rects[:, 1] + size[1]
    return rects


def area(rects: Rects) -> int:
    return int(np.dot((rects[:, 2] - rects[:, 0]).astype(np.int64), rects[:, 3] - rects[:, 1]))


def joined(rects: Rects, offsets: Offsets) -> tuple[Rects, Offsets]:
    """Merges consecutive rectangles that have the same offsets: first those that lie side by side, and then
    those that lie one above the other. A few large rectangles are drawn much faster than many small ones."""
    for axis in (0, 1):
        if len(rects) < 2:
            break
        start, end, across = rects[:, axis], rects[:, 2 + axis], rects[:, 1 - axis :: 2]
        breaks = start[1:] != end[:-1]
        for column in (*across.T, *offsets.T):
            breaks |= column[1:] != column[:-1]
        firsts = np.append(True, breaks).nonzero()[0]
        rects, offsets = rects[firsts], offsets[firsts]
        rects[:, 2 + axis] = end[np.append(firsts[1:], len(end)) - 1]
    return rects, offsets
