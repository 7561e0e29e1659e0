"""Works out how many tiles the GPU can hold.

The limits are checked beforehand, because drivers start paging, or end the process, before they report an
error.
"""

import math
from fractions import Fraction

import psutil

from gpulife.core.cells.geometry import PLANE, TILE, Grid
from gpulife.core.cells.runs import MAX_SPAN
from gpulife.core.cells.tiles import TILE_BYTES
from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.camera import ZOOMS, cells_to_fill
from gpulife.gpu.engine.layout import TILE_TEXELS
from gpulife.gpu.gl import unwrapped
from gpulife.gpu.gl.device import Gpu, OutOfMemory

TWO_SIDES = 2 * TILE_BYTES  # A tile takes this many bytes under a rule with two states.
# Where the driver does not say how much is free, a pattern may grow by itself to this size.
UNASKED_BYTES = 2**31
_SOFTWARE_TEXTURE_BYTES = 2**30  # llvmpipe makes no larger texture.
_SHARE_OF_FREE = 0.8  # The picture and other programs need some memory too.
_SHARE_OF_SLOTS = 0.98  # The rest go to a pool's first row, and to rounding its sides.


class Outgrown(GpulifeError):
    def __init__(self, generation: int) -> None:
        super().__init__(
            f"at generation {generation:,} the pattern has outgrown the tiles that fit in memory: "
            "give a --size to run on, with dead edges"
        )


def most_slots(gpu: Gpu, tile_bytes: int = TWO_SIDES) -> int:
    """Returns how many slots a new pool can have, beside all that is on the GPU already."""
    slots: int = math.prod(gpu.max_texture // side - 1 for side in TILE_TEXELS)
    if gpu.shares_memory:
        slots = min(slots, (psutil.virtual_memory().total * 2 // 3 - gpu.surface_bytes) // tile_bytes)
    elif (free := unwrapped.free_video_memory(gpu.context)) is not None:
        slots = min(slots, int(_SHARE_OF_FREE * free) // tile_bytes)
    return max(0, min(slots, _SOFTWARE_TEXTURE_BYTES // TILE_BYTES) if gpu.is_software else slots)


def most_tiles(gpu: Gpu, tile_bytes: int = TWO_SIDES) -> int:
    return int(_SHARE_OF_SLOTS * most_slots(gpu, tile_bytes))


def most_unasked(gpu: Gpu, tile_bytes: int) -> float:
    """Returns how many tiles a board may grow to just by being stepped."""
    is_known = not gpu.shares_memory and unwrapped.free_video_memory(gpu.context) is not None
    return math.inf if is_known else UNASKED_BYTES // tile_bytes


def too_many(count: int, most: int) -> OutOfMemory:
    return OutOfMemory(
        f"the pattern is too large for this GPU: it needs {count:,} tiles of {TILE}x{TILE} cells, "
        f"and {most:,} fit"
    )


def check_grid(grid: Grid) -> None:
    """Raises an error if the grid is too large. An empty grid takes no memory, so only the range of the
    coordinates limits it."""
    if not PLANE.contains(grid.rect) or (grid.wraps and max(grid.extent[2:]) % PLANE.width > MAX_SPAN):
        raise GpulifeError(
            f"a {grid.width}x{grid.height} grid is too large: the limit is {MAX_SPAN:,} cells a side"
        )


def largest_like(gpu: Gpu, width: int, height: int, tile_bytes: int = TWO_SIDES) -> tuple[int, int]:
    """Returns the same size if the GPU can hold a soup of it, or else the nearest size that it can hold."""
    most = max(1, most_tiles(gpu, tile_bytes))
    while (excess := -(-width // TILE) * -(-height // TILE) / most) > 1:
        # A side of one tile cannot shrink, so the other may need another turn.
        width, height = (
            min(side, max(1, int(-(-side // TILE) / math.sqrt(excess))) * TILE) for side in (width, height)
        )
    return width, height


def soup_fits(gpu: Gpu, size: tuple[int, int]) -> bool:
    return largest_like(gpu, *size) == size


def check_soup(gpu: Gpu, size: tuple[int, int], tile_bytes: int = TWO_SIDES) -> None:
    if (largest := largest_like(gpu, *size, tile_bytes)) != size:
        raise OutOfMemory(
            f"a {size[0]}x{size[1]} area is too large for this GPU to fill; "
            f"the largest like it that fits is {largest[0]}x{largest[1]}"
        )


def grid_to_fill(gpu: Gpu, pixels: tuple[int, int], cell_size: float) -> tuple[int, int]:
    """Returns the size of a grid that fills those pixels. Raises an error if a soup of it would not fit."""
    width, height = cells_to_fill(pixels, cell_size)
    if not soup_fits(gpu, (width, height)):
        fitting = (size for size in ZOOMS if size > cell_size and soup_fits(gpu, cells_to_fill(pixels, size)))
        smallest = next(fitting, max(ZOOMS))
        raise GpulifeError(
            f"a cell size of {Fraction(cell_size).limit_denominator(1000)} needs a {width}x{height} grid, "
            f"which is too large for this GPU; the smallest cell size that fits is {Fraction(smallest)}"
        )
    return width, height
