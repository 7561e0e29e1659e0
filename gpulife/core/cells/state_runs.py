"""Converts between runs that each have a state, and the runs of each plane (see tiles.py)."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.runs import Runs, counted_up, tidied
from gpulife.core.cells.tiles import dying_planes

_Column = NDArray[np.int64]
# A cell's place is y << 32 | x here, which sorts in reading order. This mask takes the x out of it.
_X = 0xFFFFFFFF


def from_planes(planes: Sequence[Sequence[_Column]]) -> tuple[_Column, _Column, _Column, NDArray[np.uint8]]:
    """Returns (xs, ys, lengths, states), given the tidy (xs, ys, lengths) of each plane."""
    ends = [_ends(*runs).ravel() for runs in planes]
    places = np.concatenate(ends)
    order = np.argsort(places, kind="stable")
    places = places[order]
    # Each end of a run switches its plane's bit on or off.
    switches = np.repeat(np.uint16(1) << np.arange(len(ends), dtype=np.uint16), list(map(len, ends)))
    bits = np.bitwise_xor.accumulate(switches[order])
    lengths = np.diff(places)
    kept = np.flatnonzero((lengths > 0) & (bits[:-1] > 0))
    return places[kept] & _X, places[kept] >> 32, lengths[kept], (bits[kept] >> 1).astype(np.uint8) + 1


def to_planes(runs: Runs, states: NDArray[np.integer], overlap: bool) -> Iterator[Runs]:
    """Yields the tidy runs of planes 1 and up. If the runs `overlap`, the lowest state wins there."""
    if overlap:
        runs, states = _lowest(runs, states)
    return (tidied(runs.select(members)) for members in dying_planes(states))


def _lowest(runs: Runs, states: NDArray[np.integer]) -> tuple[Runs, NDArray[np.integer]]:
    """Cuts the rows at both ends of every run, and gives each piece the lowest state that covers it."""
    cuts, numbers = np.unique(_ends(*runs), return_inverse=True)
    firsts, stops = numbers.astype(np.int32).T
    lowest = np.full(len(cuts), 256, np.int16)
    np.minimum.at(lowest, counted_up(firsts, stops - firsts), np.repeat(states, stops - firsts))
    kept = np.flatnonzero(lowest < 256)
    pieces = cuts[kept] & _X, cuts[kept] >> 32, cuts[kept + 1] - cuts[kept]
    return Runs(*(column.astype(np.int32) for column in pieces)), lowest[kept]


def _ends(xs: NDArray[np.integer], ys: NDArray[np.integer], lengths: NDArray[np.integer]) -> _Column:
    """Returns an [n, 2] array of the places where each run starts and stops."""
    starts = ys.astype(np.int64) << 32 | xs
    return np.stack([starts, starts + lengths], axis=1)
