"""The blocks in which a snapshot stores tiles: their positions, and for each plane the same tiles' bits."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.places import places_of
from gpulife.core.cells.tiles import TILE, Tiles, are_occupied

BLOCK = 2048  # Every block but the last has so many tiles. Stored files depend on this number.
_Block = tuple[NDArray[np.int32], NDArray[np.uint8]]  # shapes [n, 2] and [plane, n, TILE, TILE // 8]


def blocks_of(batches: Iterable[Tiles], planes: int) -> Iterator[_Block]:
    """Regroups the tiles that hold cells into blocks."""
    waiting: list[_Block] = []
    room = BLOCK
    for positions, bits in _with_all_planes(batches, planes):
        if not (live := are_occupied(bits[0])).all():
            positions, bits = positions[live], bits[:, live]
        while len(positions):
            waiting.append((positions[:room], bits[:, :room]))
            positions, bits = positions[room:], bits[:, room:]
            room -= len(waiting[-1][0])
            if not room:
                yield _joined(waiting)
                waiting, room = [], BLOCK
    if waiting:
        yield _joined(waiting)


def beyond_states(dying: Sequence[NDArray[np.uint8]], states: int) -> NDArray[np.uint8]:
    """Returns the bits of the cells whose state a rule with that many states lacks. There must be enough
    planes in `dying` to count up to the rule's last state."""
    beyond = np.zeros_like(dying[0])
    for bit, plane in enumerate(dying):  # This compares with states - 2, from the lowest bit up.
        beyond = plane & beyond if states - 2 >> bit & 1 else plane | beyond
    return beyond


def _with_all_planes(batches: Iterable[Tiles], planes: int) -> Iterator[_Block]:
    """Yields the tiles with their planes stacked. Batches are held back until every plane has delivered the
    same number of tiles, or until the last batch has come."""
    waiting: list[Tiles] = []
    counts = [0] * planes
    for tiles in batches:
        if not len(tiles.positions):
            continue
        waiting.append(tiles)
        counts[tiles.plane] += len(tiles.positions)
        if min(counts) == max(counts):
            yield _stacked(waiting, planes)
            waiting = []
    if waiting:
        yield _stacked(waiting, planes)


def _stacked(batches: list[Tiles], planes: int) -> _Block:
    if planes == len(batches) == 1:
        return batches[0].positions, batches[0].bits[None]
    positions = np.concatenate([tiles.positions for tiles in batches if not tiles.plane])
    keys = places_of(positions)
    order, bits = np.argsort(keys), np.zeros((planes, len(keys), TILE, TILE // 8), np.uint8)
    for tiles in batches:
        bits[tiles.plane, order[np.searchsorted(keys, tiles.places, sorter=order)]] = tiles.bits
    return positions, bits


def _joined(parts: list[_Block]) -> _Block:
    positions, bits = zip(*parts, strict=True)
    return np.concatenate(positions), np.concatenate(bits, axis=1)
