"""Converts between runs and packed bits. Both ways go through sparse 64-cell words, a chunk at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Point
from gpulife.core.cells.places import columns_and_rows
from gpulife.core.cells.runs import MAX_RUNS, NO_RUNS, Runs, TooManyRuns, check_span, counted_up
from gpulife.core.cells.tiles import BATCH, TILE, Tiles
from gpulife.core.system.errors import GpulifeError

MAX_WORDS = 1 << 24
_WORD = np.dtype("<u8")
_WORDS_ACROSS = TILE // 64
_WORDS_A_TILE = TILE * _WORDS_ACROSS
_COLUMN = 0xFFFFFFFF
_RUNS_A_CHUNK = 1 << 15  # Temporary arrays of this length stay in the processor's cache.
_WORDS_A_CHUNK = 1 << 12
_WORDS_A_FLUSH = 1 << 17
_LOW_BITS = np.array([(1 << count) - 1 for count in range(65)], np.uint64)


class TooManyWords(GpulifeError):
    def __init__(self) -> None:
        super().__init__(f"the pattern is too large: it fills an area of more than {MAX_WORDS * 64:,} cells")


class Words(NamedTuple):
    """Stretches of 64 cells in a row, each with a live cell and listed once. Bit 0 is the leftmost."""

    keys: NDArray[np.int64]  # (y << 32) + x // 64
    bits: NDArray[np.uint64]


def words_of_array(array: NDArray[np.bool_]) -> Words:
    height, width = array.shape
    packed = np.zeros((height, -(-width // 64) * 8), np.uint8)
    packed[:, : -(-width // 8)] = np.packbits(array, axis=1, bitorder="little")
    bits = packed.view(_WORD)
    ys, columns = np.nonzero(bits)
    return Words(ys.astype(np.int64) << 32 | columns, bits[ys, columns])


def words_of_tiles(tiles: Tiles) -> Words:
    bits = np.ascontiguousarray(tiles.bits).view(_WORD).reshape(-1)
    live = np.flatnonzero(bits != 0)
    columns, rows = tiles.positions.astype(np.int64).T
    corners = (rows * TILE << 32) + columns * _WORDS_ACROSS
    within = np.arange(_WORDS_A_TILE, dtype=np.int64)
    offsets = (within // _WORDS_ACROSS) << 32 | within % _WORDS_ACROSS
    return Words(corners[live // _WORDS_A_TILE] + offsets[live & (_WORDS_A_TILE - 1)], bits[live])


def run_starts(bits: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Returns how many runs each word holds."""
    return np.bitwise_count(bits & ~(bits << np.uint64(1)))


def runs_of_words(batches: Iterable[Words]) -> tuple[Runs, Point]:
    """Returns the words' cells as tidy runs, and the cell that those are measured from.

    The limits are checked while the cells are still packed, so a refusal is cheap.
    """
    kept, run_count, word_count = [], 0, 0
    for words in batches:
        run_count += int(run_starts(words.bits).sum())
        word_count += len(words.bits)
        if run_count > MAX_RUNS:
            raise TooManyRuns
        if word_count > MAX_WORDS:
            raise TooManyWords
        kept.append(words)
    if not word_count:
        return NO_RUNS, (0, 0)
    keys, bits = _joined(kept)
    kept.clear()
    order = np.argsort(keys, kind="stable")
    keys, bits = keys[order], bits[order]
    del order

    # Mark the first and last cell of each run. A run that goes on into the next word does not end there.
    adjacent = np.diff(keys) == 1
    firsts, lasts = bits & ~(bits << np.uint64(1)), bits & ~(bits >> np.uint64(1))
    firsts[1:] &= ~((bits[:-1] >> 63) * adjacent)
    lasts[:-1] &= ~((bits[1:] << 63) * adjacent)
    columns, ys = columns_and_rows(keys)
    left, top = int(columns.min()), int(ys[0])
    check_span((int(columns.max()) - left - 1) * 64, int(ys[-1]) - top)
    lefts = (columns - left).astype(np.int32) * np.int32(64)
    xs, lengths = _set_bits(firsts, lefts), _set_bits(lasts, lefts + np.int32(1))
    lengths -= xs
    rows = np.repeat((ys - top).astype(np.int32), np.bitwise_count(firsts))
    return Runs(xs, rows, lengths), (left * 64, top)


def _set_bits(bits: NDArray[np.uint64], lefts: NDArray[np.int32]) -> NDArray[np.int32]:
    """Returns the x of every set bit, in order. `lefts` has the x of each word's bit 0."""
    counts = np.bitwise_count(bits)
    xs = np.repeat(lefts, counts)
    done = 0
    for start in range(0, len(bits), _WORDS_A_CHUNK):
        chunk = bits[start : start + _WORDS_A_CHUNK].astype(_WORD, copy=False)
        found = np.flatnonzero(np.unpackbits(chunk.view(np.uint8), bitorder="little").view(np.bool_))
        xs[done : done + len(found)] += found.astype(np.int32) & 63
        done += len(found)
    return xs


def tiles_of_runs(runs: Runs, x: int, y: int) -> Iterator[Tiles]:
    """Packs tidy runs, moved by (x, y), into tiles, and yields those in reading order."""
    waiting: list[Words] = []
    for chunk in _whole_rows(runs):
        words = _words_of_runs(Runs(chunk.xs + np.int32(x), chunk.ys + np.int32(y), chunk.lengths))
        open_row = int(words.keys[-1] >> 32) // TILE * TILE  # Later chunks may add to this row of tiles.
        waiting.append(words)
        if waiting[0].keys[0] >> 32 < open_row and sum(len(part.keys) for part in waiting) > _WORDS_A_FLUSH:
            keys, bits = _joined(waiting)
            cut = np.searchsorted(keys, open_row << 32)
            yield from _tiles_of_words(Words(keys[:cut], bits[:cut]))
            waiting = [Words(keys[cut:], bits[cut:])]
    if waiting:
        yield from _tiles_of_words(_joined(waiting))


def _joined(parts: list[Words]) -> Words:
    return Words(np.concatenate([part.keys for part in parts]), np.concatenate([part.bits for part in parts]))


def _whole_rows(runs: Runs) -> Iterator[Runs]:
    """Splits the runs into chunks of whole rows, each with few runs and few words."""
    start = 0
    while start < len(runs.xs):
        lengths = runs.lengths[start : start + _RUNS_A_CHUNK]
        count = len(lengths)
        if int(lengths.max()) * count > 64 * _RUNS_A_CHUNK:
            count = int(np.searchsorted(np.cumsum(lengths, dtype=np.int64), 64 * _RUNS_A_CHUNK)) or 1
        stop = int(np.searchsorted(runs.ys, runs.ys[start + count - 1], side="right"))
        yield runs.select(slice(start, stop))
        start = stop


def _words_of_runs(runs: Runs) -> Words:
    xs, ys, lengths = runs
    columns, offsets = xs >> 6, xs & 63
    bits = _LOW_BITS.take(lengths, mode="clip") << offsets.astype(np.uint64)
    firsts = np.flatnonzero(np.append(True, (columns[1:] != columns[:-1]) | (ys[1:] != ys[:-1])))
    keys = ys[firsts].astype(np.int64) << 32 | columns[firsts]
    bits = np.bitwise_or.reduceat(bits, firsts)

    # A run that passes the end of its first word spills into the words after it.
    spilling = np.flatnonzero(offsets + lengths > 64)
    if not len(spilling):
        return Words(keys, bits)
    spills = offsets[spilling] + lengths[spilling] - 64
    counts = (spills + 63) >> 6
    steps = counted_up(np.zeros_like(counts), counts)
    next_keys = (ys[spilling].astype(np.int64) << 32 | columns[spilling]) + 1
    keys = np.append(keys, np.repeat(next_keys, counts) + steps)
    bits = np.append(bits, _LOW_BITS.take(np.repeat(spills, counts) - 64 * steps, mode="clip"))
    order = np.argsort(keys, kind="stable")
    keys, bits = keys[order], bits[order]
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return Words(keys[firsts], np.bitwise_or.reduceat(bits, firsts))


def _tiles_of_words(words: Words) -> Iterator[Tiles]:
    ys, columns = words.keys >> 32, words.keys & _COLUMN
    tile_keys = (ys // TILE) << 32 | columns // _WORDS_ACROSS
    order = np.argsort(tile_keys, kind="stable")
    tile_keys, bits = tile_keys[order], words.bits[order]
    within = ((ys & (TILE - 1)) * _WORDS_ACROSS + (columns & (_WORDS_ACROSS - 1)))[order]
    edges = np.flatnonzero(np.concatenate(([True], tile_keys[1:] != tile_keys[:-1], [True])))
    for start in range(0, len(edges) - 1, BATCH):
        batch = edges[start : start + BATCH + 1]
        count = len(batch) - 1
        held = slice(batch[0], batch[-1])
        packed = np.zeros(count * _WORDS_A_TILE, _WORD)
        packed[np.repeat(np.arange(count) * _WORDS_A_TILE, np.diff(batch)) + within[held]] = bits[held]
        keys = tile_keys[batch[:-1]]
        positions = np.stack([keys & _COLUMN, keys >> 32], axis=1).astype(np.int32)
        yield Tiles(positions, packed.view(np.uint8).reshape(count, TILE, TILE // 8))


def transposed_tiles(tiles: Tiles) -> Tiles:
    """Returns the tiles with x and y swapped, by transposing 8x8 blocks of bits inside 64-bit words."""
    blocks = TILE // 8
    squares = tiles.bits.reshape(-1, blocks, 8, blocks).transpose(0, 3, 1, 2).copy().view(_WORD)
    for shift, mask in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)):
        swapped = (squares ^ (squares >> np.uint64(shift))) & np.uint64(mask)
        squares ^= swapped ^ (swapped << np.uint64(shift))
    bits = squares.view(np.uint8).transpose(0, 1, 3, 2).reshape(-1, TILE, blocks)
    return Tiles(tiles.positions[:, ::-1], bits, tiles.plane)
