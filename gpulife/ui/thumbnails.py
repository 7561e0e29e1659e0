"""Small pictures of patterns, for the library and the census."""

import math

import numpy as np
from PIL import Image

from gpulife.core.cells.cells import Cells

_LARGEST_UNPACKED = 1024  # A pattern with a side of twice this many cells is shrunk before it is unpacked.
_LARGEST_CELL = 14  # in the overlays' units


def thumbnail(cells: Cells, room: tuple[int, int], scale: float) -> Image.Image:
    """Returns white cells on a clear ground, to be tinted. The pattern is scaled to fill the room."""
    size = round(room[0] * scale), round(room[1] * scale)
    opacity = Image.new("L", size)
    if cells:
        fit = min(size[0] / cells.width, size[1] / cells.height, _LARGEST_CELL * scale)
        shape = _cell_by_cell(cells, math.floor(fit), scale) if fit >= 2 else _from_afar(cells, fit)
        opacity.paste(shape, ((size[0] - shape.width) // 2, (size[1] - shape.height) // 2))
    image = Image.new("RGBA", size, "white")
    image.putalpha(opacity)
    return image


def _cell_by_cell(cells: Cells, side: int, scale: float) -> Image.Image:
    dot = np.full((side, side), 255, np.uint8)
    gap = round(scale) if side >= 4 * scale else 0
    dot[side - gap :] = dot[:, side - gap :] = 0
    return Image.fromarray(np.kron(cells.to_array(), dot))


def _from_afar(cells: Cells, fit: float) -> Image.Image:
    """Returns the opacity of each pixel. Any live cell under a pixel shows, and many show more."""
    if (shrink := max(cells.bounds[2:]) // _LARGEST_UNPACKED) > 1:
        xs, ys, lengths = cells.local_runs()
        cells, fit = Cells.from_runs(xs // shrink, ys // shrink, -(-lengths // shrink)), fit * shrink
    size = max(1, round(cells.width * fit)), max(1, round(cells.height * fit))
    shape = Image.fromarray(cells.to_array().astype(np.float32)).resize(size, Image.Resampling.BOX)
    density = np.asarray(shape)
    return Image.fromarray((255 * (density / density.max()) ** 0.45).astype(np.uint8))
