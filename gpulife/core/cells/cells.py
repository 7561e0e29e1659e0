"""A sparse, immutable set of cells, each in a state from 1 up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpulife.core.cells import packing, state_runs
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.runs import MAX_RUNS, NO_RUNS, Runs, TooManyRuns, check_span, joined, points, tidied
from gpulife.core.cells.tiles import TILE, Tiles, dying_planes, weight_of
from gpulife.core.system.errors import GpulifeError

MAX_ARRAY_CELLS = 1 << 30
_FEW_CELLS = 1 << 20  # Up to this many cells are handled one by one, and more as packed tiles.
_RUNS_A_COUNT = 1 << 17  # Tiles are counted from so many runs at a time, which fit in the cache.


@dataclass(frozen=True, eq=False, repr=False)
class Cells:
    """Cells anywhere on the plane, stored as horizontal runs so that empty space takes no memory.

    Make one with a `from_` method. The bounds, population and runs take in every state but 0, as Golly does.
    """

    bounds: Rect
    population: int
    # The runs are tidy (see runs.py) and measured from the top-left of `bounds`, so moved copies share them.
    _runs: Runs
    # These are planes 1 and up (see tiles.py), in the same coordinates. The last is never empty.
    dying: tuple[Cells, ...] = ()

    @classmethod
    def empty(cls) -> Cells:
        return cls(Rect(0, 0, 0, 0), 0, NO_RUNS)

    @classmethod
    def from_array(cls, array: ArrayLike, x: int = 0, y: int = 0) -> Cells:
        """Returns the non-zero elements of an array, indexed [y, x], whose first element lies at (x, y)."""
        try:
            values = np.asarray(array)
        except ValueError:
            raise GpulifeError("cells must be a 2-D array, with rows of equal length") from None
        if values.ndim != 2 or values.dtype.kind not in "biuf":
            raise GpulifeError(
                f"cells must be a 2-D array of booleans or numbers, not {values.ndim}-D of {values.dtype}"
            )
        return cls.from_words([packing.words_of_array(values.astype(np.bool_, copy=False))]).moved(x, y)

    @classmethod
    def from_states(cls, array: NDArray[np.uint8], x: int = 0, y: int = 0) -> Cells:
        """Is like `from_array`, but each element is the state of its cell."""
        dying = (cls.from_array(plane, x, y) for plane in dying_planes(array))
        return cls.from_array(array, x, y).with_dying(dying)

    @classmethod
    def from_points(cls, xs: ArrayLike, ys: ArrayLike) -> Cells:
        return cls.from_runs(xs, ys, 1)

    @classmethod
    def from_runs(cls, xs: ArrayLike, ys: ArrayLike, lengths: ArrayLike, states: ArrayLike = 1) -> Cells:
        """Returns the cells of runs that start at (x, y) and go right.

        The runs may come in any order. Where they overlap, the lowest state wins.
        """
        has_dying = np.max(states, initial=0) > 1
        columns = [xs, ys, lengths, states] if has_dying else [xs, ys, lengths]
        flat: list[NDArray[Any]] = [part.reshape(-1) for part in np.broadcast_arrays(*columns)]
        if flat[2].size and flat[2].min() < 1:
            flat = [part[flat[2] > 0] for part in flat]
        lefts, rows, counts = flat[:3]
        if not counts.size:
            return cls.empty()
        x, y = int(lefts.min()), int(rows.min())
        check_span(max(int(lefts.max()) - x + 1, int(counts.max())), int(rows.max()) - y + 1)
        runs = Runs(_offsets(lefts, x), _offsets(rows, y), counts.astype(np.int32))
        cells = cls.from_tidy_runs(tidied(runs))
        if has_dying:
            planes = state_runs.to_planes(runs, flat[3], overlap=cells.population < counts.sum())
            cells = cells.with_dying(map(cls.from_tidy_runs, planes))
        return cells.moved(x, y)

    @classmethod
    def from_tiles(cls, batches: Iterable[Tiles]) -> Cells:
        dying: list[list[packing.Words]] = []

        # Plane 0 is streamed, so that too many cells are refused before all the tiles have been read.
        def first_plane() -> Iterator[packing.Words]:
            for tiles in batches:
                dying.extend([] for _ in range(len(dying), tiles.plane))
                if tiles.plane:
                    dying[tiles.plane - 1].append(packing.words_of_tiles(tiles))
                else:
                    yield packing.words_of_tiles(tiles)

        return cls.from_words(first_plane()).with_dying(map(cls.from_words, dying))

    @classmethod
    def from_words(cls, batches: Iterable[packing.Words]) -> Cells:
        runs, (x, y) = packing.runs_of_words(batches)
        return cls.from_tidy_runs(runs).moved(x, y)

    @classmethod
    def from_tidy_runs(cls, runs: Runs) -> Cells:
        """Returns the cells of tidy runs. It keeps their arrays, so the caller must not change them."""
        xs, ys, lengths = runs
        if not len(xs):
            return cls.empty()
        x, y = int(xs.min()), int(ys[0])
        bounds = Rect(x, y, int((xs + lengths).max()) - x, int(ys[-1]) + 1 - y)
        check_span(bounds.width, bounds.height)
        runs = Runs(xs - np.int32(x) if x else xs, ys - np.int32(y) if y else ys, lengths)
        for column in runs:
            column.flags.writeable = False
        return cls(bounds, int(lengths.sum(dtype=np.int64)), runs)

    def with_dying(self, planes: Iterable[Cells]) -> Cells:
        """Returns the same cells in the states that these planes give. Those must hold no other cells."""
        dying = list(planes)
        while dying and not dying[-1]:
            dying.pop()
        return replace(self, dying=tuple(dying)) if dying or self.dying else self

    def within_states(self, count: int) -> Cells:
        """Leaves out the cells whose state a rule of `count` states lacks. With 2, only live cells stay."""
        if 1 << len(self.dying) < count:
            return self
        xs, ys, lengths, states = self.at_origin().state_runs()
        if (kept := states < count).all():
            return self
        return Cells.from_runs(xs[kept], ys[kept], lengths[kept], states[kept]).moved(*self.bounds[:2])

    @property
    def width(self) -> int:
        return self.bounds.width

    @property
    def height(self) -> int:
        return self.bounds.height

    def __bool__(self) -> bool:
        return self.population > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return NotImplemented
        return (self.bounds, self.dying) == (other.bounds, other.dying) and (
            self._runs is other._runs or all(map(np.array_equal, self._runs, other._runs))
        )

    def __hash__(self) -> int:
        return hash((self.bounds, self.population))

    def __repr__(self) -> str:
        return f"<Cells: {self.population} in {self.bounds}>"

    def runs(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """Returns the runs as (xs, ys, lengths), in reading order. No two of them touch."""
        xs, ys, lengths = (column.astype(np.int64) for column in self._runs)
        return xs + self.bounds.x, ys + self.bounds.y, lengths

    def state_runs(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], NDArray[np.uint8]]:
        """Returns the runs as (xs, ys, lengths, states), split wherever the state changes."""
        if not self.dying:
            return *self.runs(), np.ones(len(self._runs.xs), np.uint8)
        x, y, _, _ = self.bounds
        xs, ys, lengths, states = state_runs.from_planes(
            [plane.moved(-x, -y).runs() for plane in (self, *self.dying)]
        )
        return xs + x, ys + y, lengths, states

    def local_runs(self) -> Runs:
        """Returns the runs measured from the top-left of the bounds. They are read-only, and not copied."""
        return self._runs

    def moved(self, dx: int, dy: int) -> Cells:
        if not self:
            return self
        dying = tuple(plane.moved(dx, dy) for plane in self.dying)
        return Cells(self.bounds.moved(int(dx), int(dy)), self.population, self._runs, dying)

    def at_origin(self) -> Cells:
        return self.moved(-self.bounds.x, -self.bounds.y)

    def clipped(self, rect: Rect) -> Cells:
        shared = self.bounds.intersection(rect)
        if not shared.area:
            return Cells.empty()
        if shared == self.bounds:
            return self
        keep = shared.moved(-self.bounds.x, -self.bounds.y)
        rows = np.searchsorted(self._runs.ys, np.array([keep.y, keep.bottom], np.int32))
        xs, ys, lengths = self._runs.select(slice(*rows))
        starts = np.maximum(xs, np.int32(keep.x))
        runs = Runs(starts, ys, np.minimum(xs + lengths, np.int32(keep.right)) - starts)
        cells = Cells.from_tidy_runs(runs.select(runs.lengths > 0)).moved(self.bounds.x, self.bounds.y)
        return cells.with_dying(plane.clipped(rect) for plane in self.dying)

    def union(self, *others: Cells) -> Cells:
        """Returns all of these cells together. Where they overlap, the lowest state wins."""
        parts = [part for part in (self, *others) if part]
        if len(parts) < 2:
            return parts[0] if parts else self
        boxes = [part.bounds for part in parts]
        x, y = min(box.x for box in boxes), min(box.y for box in boxes)
        check_span(max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)
        if sum(len(part._runs.xs) for part in parts) > MAX_RUNS:
            raise TooManyRuns
        if any(part.dying for part in parts):
            columns = zip(*(part.moved(-x, -y).state_runs() for part in parts), strict=True)
            return Cells.from_runs(*map(np.concatenate, columns)).moved(x, y)
        shifted = [
            Runs(xs + np.int32(box.x - x), ys + np.int32(box.y - y), lengths)
            for box, (xs, ys, lengths) in ((part.bounds, part._runs) for part in parts)
        ]
        return Cells.from_tidy_runs(tidied(joined(shifted))).moved(x, y)

    def flipped_x(self) -> Cells:
        """Returns the cells mirrored so that x becomes -x - 1."""
        xs, ys, lengths = self._runs.select(slice(None, None, -1))
        mirrored = Runs(np.int32(self.width) - xs - lengths, ys, lengths)
        cells = _with_rows_sorted(mirrored).moved(-self.bounds.right, self.bounds.y)
        return cells.with_dying(map(Cells.flipped_x, self.dying))

    def flipped_y(self) -> Cells:
        """Returns the cells mirrored so that y becomes -y - 1."""
        xs, ys, lengths = self._runs
        mirrored = Runs(xs, np.int32(self.height - 1) - ys, lengths)
        cells = _with_rows_sorted(mirrored).moved(self.bounds.x, -self.bounds.bottom)
        return cells.with_dying(map(Cells.flipped_y, self.dying))

    def transposed(self) -> Cells:
        if self.population <= _FEW_CELLS:
            xs, ys = points(self._runs)
            swapped = Cells.from_points(ys, xs)
        else:
            swapped = Cells.from_tiles(map(packing.transposed_tiles, self.with_dying([]).at_origin().tiles()))
        return swapped.moved(self.bounds.y, self.bounds.x).with_dying(map(Cells.transposed, self.dying))

    @overload
    def to_array(self, states: Literal[False] = False) -> NDArray[np.bool_]: ...
    @overload
    def to_array(self, states: bool) -> NDArray[Any]: ...
    def to_array(self, states: bool = False) -> NDArray[Any]:
        """Returns an array of the bounds, indexed [y, x]. It holds booleans, or the states as uint8."""
        if self.bounds.area > MAX_ARRAY_CELLS:
            raise GpulifeError(
                f"a {self.width}x{self.height} pattern is too large for an array: "
                f"the limit is {MAX_ARRAY_CELLS:,} cells"
            )
        array = np.zeros((self.height, self.width), np.bool_)
        if self.population <= _FEW_CELLS:
            xs, ys = points(self._runs)
            array[ys, xs] = True
        else:
            for tiles in self.with_dying([]).at_origin().tiles():
                tiles.unpack_into(array, Rect(0, 0, self.width, self.height))
        if not states:
            return array
        values = array.view(np.uint8)
        for number, plane in enumerate(self.dying, 1):
            place = plane.bounds.moved(-self.bounds.x, -self.bounds.y)
            values[place.slices] += plane.to_array() * np.uint8(weight_of(number))
        return values

    def tiles(self) -> Iterator[Tiles]:
        """Yields each tile that holds a cell, once, in reading order, a plane at a time from plane 0."""
        for number, plane in enumerate((self, *self.dying)):
            column, x = divmod(plane.bounds.x, TILE)
            row, y = divmod(plane.bounds.y, TILE)
            for positions, bits, _ in packing.tiles_of_runs(plane._runs, x, y):
                yield Tiles(positions + np.array([column, row], np.int32), bits, number)

    def tile_count(self) -> int:
        """Returns how many tiles hold a cell. It is quick even where packing them would take minutes."""
        x, y = self.bounds.x % TILE, self.bounds.y % TILE
        parts = []
        for start in range(0, len(self._runs.xs), _RUNS_A_COUNT):
            xs, ys, lengths = self._runs.select(slice(start, start + _RUNS_A_COUNT))
            firsts, lasts = (xs + np.int32(x)) // TILE, (xs + lengths + np.int32(x - 1)) // TILE
            spans = Runs(firsts, (ys + np.int32(y)) // TILE, lasts - firsts + 1)
            # In a soup most runs lie in the same tile as the one before, and need not be sorted.
            is_new = np.any([column[1:] != column[:-1] for column in spans], axis=0)
            parts.append(tidied(spans.select(np.append(True, is_new))))
        return int(tidied(joined(parts)).lengths.sum(dtype=np.int64))


def _offsets(values: NDArray[np.integer], least: int) -> NDArray[np.int32]:
    return (values.astype(np.int64, copy=False) - least).astype(np.int32)


def _with_rows_sorted(runs: Runs) -> Cells:
    return Cells.from_tidy_runs(runs.select(np.argsort(runs.ys, kind="stable")))
