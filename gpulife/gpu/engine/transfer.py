"""Moves tiles, and reports about them, between the host and the GPU."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.places import Places
from gpulife.core.cells.tiles import BATCH, TILE, Tiles
from gpulife.gpu.engine.layout import TEXEL, TILE_TEXELS, Layout
from gpulife.gpu.engine.pool import Pool
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.device import Gpu, Surface

_STAGING = Layout(64, BATCH // 64)
_LIST_SIZE = (1024, 64)
MOST_LISTED = _LIST_SIZE[0] * _LIST_SIZE[1]
_ACROSS, _DOWN = TILE_TEXELS


def upload(gpu: Gpu, tiles: Tiles) -> tuple[Surface, NDArray[np.int32]]:
    """Sends the tiles to the staging texture. Returns that texture, and the first texel of each tile."""
    corners, columns, rows = _staged(len(tiles.positions))
    bits = np.zeros((rows * columns, TILE, TILE // 8), np.uint8)
    bits[: len(corners)] = tiles.bits
    texels = bits.view("<u2").reshape(rows, columns, _DOWN, TEXEL[1], _ACROSS).transpose(0, 2, 1, 4, 3)
    staging = _staging(gpu)
    staging.texture.write(np.ascontiguousarray(texels), viewport=(0, 0, columns * _ACROSS, rows * _DOWN))
    return staging, corners


def gather(pool: Pool, layers: Sequence[str], wanted: Places) -> Iterator[Tiles]:
    """Downloads tiles, a batch of one layer at a time. The layers are numbered as planes, in order."""
    for start in range(0, len(wanted), BATCH):
        for plane, name in enumerate(layers):
            yield _download(pool, pool.layers[name], wanted[start : start + BATCH])._replace(plane=plane)


def _download(pool: Pool, source: Surface, wanted: Places) -> Tiles:
    corners, columns, rows = _staged(len(wanted))
    staging = _staging(pool.gpu)
    offsets = pool.layout.corners(pool.index.find(wanted)) - corners
    pool.gpu.draw(
        "copy.frag", staging.target, *rects.joined(rects.sized(corners, TILE_TEXELS), offsets), source=source
    )
    texels = staging.read((0, 0, columns * _ACROSS, rows * _DOWN)).view("<u2")
    by_tile = texels.reshape(rows, _DOWN, columns, _ACROSS, TEXEL[1]).transpose(0, 2, 1, 4, 3)
    bits = np.ascontiguousarray(by_tile).view(np.uint8).reshape(-1, TILE, TILE // 8)
    # A padded batch is copied, so that keeping it does not keep the padding too.
    return Tiles(
        places.positions_of(wanted), bits if len(bits) == len(wanted) else bits[: len(wanted)].copy()
    )


def report(pool: Pool, shader: str, slots: NDArray[np.integer], **arguments: Any) -> NDArray[np.uint32]:
    """Runs a shader once for each of at most MOST_LISTED tiles, and returns its four numbers for each. The
    shader is given the tile's first texel, and its column and row on the plane."""
    gpu = pool.gpu
    # The list has at least four rows, or most lanes of each 4x4 block of fragments would idle.
    height = 4 * -(-len(slots) // (4 * _LIST_SIZE[0]))
    width = -(-len(slots) // height)
    listed, reports = gpu.scratch("list", _LIST_SIZE, 4, "i4"), gpu.scratch("reports", _LIST_SIZE, 4, "u4")
    padded = np.zeros((height * width, 4), np.int32)
    padded[: len(slots), :2] = pool.layout.corners(slots)
    padded[: len(slots), 2], padded[: len(slots), 3] = places.columns_and_rows(pool.places_at(slots))
    listed.texture.write(padded, viewport=(0, 0, width, height))
    gpu.draw(shader, reports.target, np.array([[0, 0, width, height]], np.int32), listed=listed, **arguments)
    return reports.read((0, 0, width, height)).reshape(-1, 4)[: len(slots)]


def _staging(gpu: Gpu) -> Surface:
    return gpu.scratch("staging", (_STAGING.columns * _ACROSS, _STAGING.rows * _DOWN), 4, "u4")


def _staged(count: int) -> tuple[NDArray[np.int32], int, int]:
    """Returns the first texel of each of `count` tiles in the staging texture, and the columns and rows of
    tiles that they take."""
    return _STAGING.corners(np.arange(count)), min(count, _STAGING.columns), -(-count // _STAGING.columns)
