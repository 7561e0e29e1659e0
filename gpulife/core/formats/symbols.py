"""Decodes rows of dead and live symbols with optional repeat counts: the body of RLE and of pictures."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.runs import MAX_RUNS, Runs, TooManyRuns, TooWide, check_span, joined, tidied
from gpulife.core.cells.tiles import dying_planes

# A symbol is a byte. The values 0 to 9 are the digits of a count, and the others are called tags.
DIGITS = bytes(range(10))
DEAD, LIVE, NEXT_ROW, UNKNOWN = 10, 11, 12, 13
_CHUNK = 1 << 16  # So many symbols are decoded at a time, so that temporaries stay in the processor's cache.
_MOST_DIGITS = 12
_TAG = re.compile(b"[^\x00-\x09]")


def symbol_table(dead: bytes, live: bytes, next_row: bytes, digits: bytes = b"") -> bytes:
    """Returns a table with which bytes.translate turns these characters into symbols."""
    table = bytearray([UNKNOWN]) * 256
    for value, digit in enumerate(digits):
        table[digit] = value
    for symbol, characters in ((DEAD, dead), (LIVE, live), (NEXT_ROW, next_row)):
        for character in characters:
            table[character] = symbol
    return bytes(table)


def decode(symbols: bytes) -> tuple[Cells, int]:
    """Returns the cells, with the first symbol at (0, 0), and the number of rows. The last symbol must not be
    a digit."""
    if len(symbols) > MAX_RUNS and _count_live(symbols) > MAX_RUNS:
        raise TooManyRuns
    parts = []
    x = y = 0
    for chunk in _chunks(symbols):
        tags, counts = _tokens(chunk)
        live, breaks = np.flatnonzero(tags == LIVE), np.flatnonzero(tags == NEXT_ROW)
        ends = np.cumsum(counts, dtype=np.int64)
        row_starts = np.append(-x, ends[breaks])
        row_ys = y + np.append(0, np.cumsum(counts[breaks], dtype=np.int64))
        x, y = int(ends[-1] - row_starts[-1]), int(row_ys[-1])
        check_span(x, y - 1)
        if len(live):
            per_row = np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live))
            rights = ends.take(live)
            rights -= np.repeat(row_starts, per_row)
            check_span(int(rights.max()), 0)
            lengths = counts.take(live).astype(np.int32)
            ys = np.repeat(row_ys.astype(np.int32), per_row)
            parts.append(tidied(Runs(rights.astype(np.int32) - lengths, ys, lengths)))
    runs = joined(parts)
    parts.clear()
    return Cells.from_tidy_runs(tidied(runs)), y + 1


def decode_states(symbols: bytes, states: bytes) -> tuple[Cells, int]:
    """Works as `decode` does, but `states` gives each live symbol a state, which may be 0. If `states` is
    empty, they are all in state 1."""
    if not states.strip(b"\1"):
        return decode(symbols)
    array, numbers = np.frombuffer(symbols, np.uint8).copy(), np.frombuffer(states, np.uint8)
    live = array == LIVE

    def plane(members: NDArray[np.bool_]) -> tuple[Cells, int]:
        array[live] = members + np.uint8(DEAD)
        return decode(array.tobytes())

    cells, rows = plane(numbers > 0)
    return cells.with_dying(plane(members)[0] for members in dying_planes(numbers)), rows


def _count_live(symbols: bytes) -> int:
    return sum(int(np.count_nonzero(chunk == LIVE)) for chunk in _chunks(symbols))


def _chunks(symbols: bytes) -> Iterator[NDArray[np.uint8]]:
    """Yields the symbols in pieces that each end with a tag, so that no count is cut in two."""
    array = np.frombuffer(symbols, np.uint8)
    start = 0
    while start < len(symbols):
        cut = min(start + _CHUNK, len(symbols)) - 1
        tag = _TAG.search(symbols, cut, cut + _MOST_DIGITS + 1)
        if tag is None:
            raise TooWide
        yield array[start : tag.end()]
        start = tag.end()


def _tokens(chunk: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.integer]]:
    """Returns each tag and its count. Counts under 100 are summed in bytes, which is fast, and the few longer
    ones are corrected afterwards."""
    padded = np.concatenate((np.full(3, DEAD, np.uint8), chunk))
    is_digit = padded < DEAD
    digits = padded * is_digit
    short = digits[1:-2] * is_digit[2:-1] * np.uint8(10) + digits[2:-1]
    places = np.flatnonzero(~is_digit[3:])
    counts: NDArray[np.integer] = short.take(places)
    has_hundreds = is_digit[:-3] & is_digit[1:-2] & is_digit[2:-1]
    if has_hundreds.any():
        counts = counts.astype(np.int64)
        longer = np.flatnonzero(has_hundreds.take(places))
        for power in range(2, _MOST_DIGITS + 1):
            digit_places = places[longer] + 2 - power
            more = is_digit[digit_places]
            longer = longer[more]
            if not len(longer):
                break
            counts[longer] += digits[digit_places[more]].astype(np.int64) * 10**power
        else:
            raise TooWide
    np.maximum(counts, 1, out=counts)  # A missing count means one, and so does 0 in Golly.
    return chunk.take(places), counts
