"""Many numbers as text at once."""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.formats.limits import MAX_SIDE

WIDTH = len(str(MAX_SIDE))


def numerals(values: NDArray[np.integer], width: int = WIDTH) -> NDArray[np.uint8]:
    """A row of ASCII digits for each non-negative value, padded on the left with NULs."""
    rows = np.empty((len(values), width), np.uint8)
    rest = values.astype(np.uint32)
    for place in reversed(range(width)):
        tens = rest // 10
        digits = (rest - tens * 10).astype(np.uint8) + np.uint8(ord("0"))
        rows[:, place] = digits if place == width - 1 else digits * (rest > 0)
        rest = tens
    return rows


def unpadded(rows: NDArray[np.unsignedinteger]) -> bytes:
    return rows.tobytes().translate(None, b"\0")
