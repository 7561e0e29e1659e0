"""Square tiles of packed cells: the form in which cells travel to and from the GPU.

Plane 0 has every cell that is not in state 0. Under a rule of more than two states, planes 1 and up have the
bits of (state - 1), lowest first. In a list of batches, a tile's plane 0 comes before its other planes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import TILE as TILE
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.places import NO_PLACES, ROW, Places, distinct, places_of, positions_of, touching

TILE_BYTES = TILE * TILE // 8
BATCH = 2048  # One `Tiles` holds at most this many tiles, so that no step needs more than a few megabytes.


class Tiles(NamedTuple):
    """Distinct tiles of one plane. Tile (column, row) starts at cell (column * TILE, row * TILE)."""

    positions: NDArray[np.int32]  # [n, 2] as (column, row)
    bits: NDArray[np.uint8]  # [n, TILE, TILE // 8]: rows of cells, packed with bitorder="little"
    plane: int = 0

    @property
    def population(self) -> int:
        return 0 if self.plane else int(np.bitwise_count(self.bits).sum())

    @property
    def places(self) -> Places:
        return places_of(self.positions)

    @property
    def bounds(self) -> Rect:
        """The smallest rectangle around the cells. It is right only if no tile is blank."""
        columns = np.unpackbits(np.bitwise_or.reduce(self.bits, axis=1), axis=1, bitorder="little")
        rows = np.bitwise_or.reduce(self.bits, axis=2) != 0
        sides = []
        for lines, starts in zip((columns, rows), self.positions.T * np.int64(TILE), strict=True):
            first, last = starts + lines.argmax(axis=1), starts + TILE - 1 - lines[:, ::-1].argmax(axis=1)
            sides.append((int(first.min()), int(last.max())))
        return Rect.spanning(*zip(*sides, strict=True))

    def select(self, wanted: NDArray[np.bool_]) -> Tiles:
        return self if wanted.all() else Tiles(self.positions[wanted], self.bits[wanted], self.plane)

    def without_empty(self) -> Tiles:
        return self.select(are_occupied(self.bits))

    def unpack_into(self, array: NDArray[np.bool_], rect: Rect) -> None:
        """Writes the cells into an array that covers `rect`, indexed [y, x]. Only plane 0 changes it."""
        if not self.plane:
            for place, cells in self._unpacked(rect):
                array[place.slices] = cells

    def add_states_to(self, array: NDArray[np.uint8], rect: Rect) -> None:
        """Adds this plane's part of each cell's state to an array that covers `rect`.

        An array that began as zeros holds the states once every batch has been added.
        """
        for place, cells in self._unpacked(rect):
            array[place.slices] += cells * np.uint8(weight_of(self.plane))

    def _unpacked(self, rect: Rect) -> Iterator[tuple[Rect, NDArray[np.uint8]]]:
        """Yields the part of each tile that lies in `rect`: its place within `rect`, and its cells."""
        unpacked = np.unpackbits(self.bits, axis=2, bitorder="little")
        for (column, row), tile in zip(self.positions.tolist(), unpacked, strict=True):
            own = Rect(column, row, 1, 1).scaled(TILE)
            shared = own.intersection(rect)
            yield shared.moved(-rect.x, -rect.y), tile[shared.moved(-own.x, -own.y).slices]


def are_occupied(bits: NDArray[np.uint8]) -> NDArray[np.bool_]:
    words = np.ascontiguousarray(bits).reshape(len(bits), TILE_BYTES).view(np.uint64)
    return np.asarray(np.bitwise_or.reduce(words, axis=1) != 0)


def weight_of(plane: int) -> int:
    """Returns what being in this plane adds to a cell's state."""
    return 1 << max(plane - 1, 0)


def dying_planes(states: NDArray[np.integer]) -> Iterator[NDArray[np.bool_]]:
    """Yields a mask of the cells in plane 1, then in plane 2, and so on to the last plane that has any."""
    ages = np.maximum(states, 1) - 1
    return (ages & 1 << bit > 0 for bit in range(int(ages.max(initial=0)).bit_length()))


def total_bytes(batches: list[Tiles]) -> int:
    return sum(tiles.bits.nbytes for tiles in batches)


def total_tiles(batches: list[Tiles]) -> int:
    """Returns the number of tiles in plane 0."""
    return sum(len(tiles.positions) for tiles in batches if not tiles.plane)


def places_in(batches: list[Tiles]) -> Places:
    return distinct(np.concatenate([NO_PLACES, *(tiles.places for tiles in batches)]))


def are_equal(a: list[Tiles], b: list[Tiles]) -> bool:
    """Returns whether two lists hold the same tiles in the same order, however each is split into batches."""
    ones, others = _joined(a), _joined(b)
    return len(ones) == len(others) and all(
        one.plane == other.plane
        and np.array_equal(one.positions, other.positions)
        and np.array_equal(one.bits, other.bits)
        for one, other in zip(ones, others, strict=True)
    )


def cells_at(batches: list[Tiles], xs: NDArray[np.intp], ys: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Returns the cells where the columns `xs` cross the rows `ys`, indexed [y, x].

    Each tile that is given must lie under one of those crossings.
    """
    columns, across = np.unique(xs // TILE, return_inverse=True)
    rows, down = np.unique(ys // TILE, return_inverse=True)
    mosaic = np.zeros((len(rows), TILE, len(columns), TILE // 8), np.uint8)
    for positions, bits, plane in batches:
        if not plane:
            mosaic[rows.searchsorted(positions[:, 1]), :, columns.searchsorted(positions[:, 0])] = bits
    lines = mosaic.reshape(len(rows) * TILE, -1)[down * TILE + ys % TILE]
    unpacked = np.unpackbits(lines, axis=1, bitorder="little")
    return unpacked.take(across * TILE + xs % TILE, axis=1).view(np.bool_)


def moved(batches: list[Tiles], dx: int, dy: int) -> list[Tiles]:
    """Returns the tiles of the same cells, moved by (dx, dy) cells."""
    columns, across = divmod(dx, TILE)
    rows, down = divmod(dy, TILE)
    step = np.array([columns, rows], np.int32)
    batches = [tiles._replace(positions=tiles.positions + step) for tiles in batches]
    if not (across or down):
        return batches
    # What is left of the move is less than a tile, so each tile's cells fall on up to four tiles.
    first, shift = divmod(across, 8)  # bytes, bits
    landed = []
    for plane in sorted({tiles.plane for tiles in batches}):
        own = [tiles for tiles in batches if tiles.plane == plane]
        wanted = distinct(np.add.outer(places_in(own), (0, 1, ROW, ROW + 1)))
        bits = np.zeros((len(wanted), TILE, TILE // 8), np.uint8)
        for tiles in own:
            spread = np.zeros((len(tiles.bits), 2 * TILE, TILE // 4), np.uint8)
            spread[:, down : down + TILE, first : first + TILE // 8] = tiles.bits << shift
            spread[:, down : down + TILE, first + 1 : first + 1 + TILE // 8] |= tiles.bits >> 8 - shift
            quarters = spread.reshape(-1, 2, TILE, 2, TILE // 8)
            for row, column in np.ndindex(2, 2):
                bits[wanted.searchsorted(tiles.places + (row * ROW + column))] |= quarters[:, row, :, column]
        for part in (slice(start, start + BATCH) for start in range(0, len(wanted), BATCH)):
            landed.append(Tiles(positions_of(wanted[part]), bits[part], plane).without_empty())
    return [tiles for tiles in landed if len(tiles.positions)]


def within(batches: list[Tiles], cells: Rect) -> list[Tiles]:
    """Returns the tiles that a rectangle touches."""
    chosen = ((tiles, touching(tiles.places, cells)) for tiles in batches)
    return [tiles.select(wanted) for tiles, wanted in chosen if wanted.any()]


def merged(batches: Iterable[Tiles]) -> Iterator[Tiles]:
    """Yields the same tiles in fewer batches, because each batch costs an upload and two draws.

    No tile may be given twice.
    """
    group: list[Tiles] = []
    counts: Counter[int] = Counter()  # This counts the group's tiles in each plane.
    for tiles in batches:
        if counts[tiles.plane] + len(tiles.positions) > BATCH:
            yield from _joined(group)
            group, counts = [], Counter()
        group.append(tiles)
        counts[tiles.plane] += len(tiles.positions)
    yield from _joined(group)


def _joined(batches: list[Tiles]) -> list[Tiles]:
    """Returns one batch for each plane that has tiles, in the planes' order."""
    joined = []
    for plane in sorted({tiles.plane for tiles in batches if len(tiles.positions)}):
        positions, bits, _ = zip(*(tiles for tiles in batches if tiles.plane == plane), strict=True)
        joined.append(Tiles(np.concatenate(positions), np.concatenate(bits), plane))
    return joined
