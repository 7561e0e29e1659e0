"""Plain numpy Life, a cell per array element. It shares no code with gpulife."""

import numpy as np


def step(cells, generations=1, rule="B3/S23", edges="dead"):
    births, survivals = ([str(n) in part for n in range(9)] for part in rule.split("/"))
    table = np.array([births, survivals])
    cells = np.asarray(cells, dtype=np.uint8)
    height, width = cells.shape
    for _ in range(generations):
        padded = np.pad(cells, 1, mode="wrap" if edges == "wrap" else "constant")
        block = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3))
        cells = table[cells, block - cells].view(np.uint8)
    return cells.astype(bool)


def fate(cells, limit, rule="B3/S23", edges="dead"):
    """(settled_at, period, population), or None if no board comes twice within the limit."""
    seen = {}
    for generation in range(limit + 1):
        first = seen.setdefault(np.packbits(cells).tobytes(), generation)
        if first != generation:
            return first, generation - first, int(cells.sum())
        cells = step(cells, 1, rule, edges)
    return None


def picture(text):
    """'.O./..O/OOO' as an array."""
    return np.array([[char == "O" for char in row] for row in text.split("/")])


def centred(pattern, width, height):
    cells = np.zeros((height, width), dtype=bool)
    x, y = width // 2 - pattern.shape[1] // 2, height // 2 - pattern.shape[0] // 2
    cells[y : y + pattern.shape[0], x : x + pattern.shape[1]] = pattern
    return cells


def bounds(cells):
    ys, xs = np.nonzero(cells)
    if not len(xs):
        return None
    return xs.min(), ys.min(), xs.max() - xs.min() + 1, ys.max() - ys.min() + 1


def cropped(cells):
    x, y, width, height = bounds(cells) or (0, 0, 0, 0)
    return cells[y : y + height, x : x + width]
