"""Many copies of a pattern: a row of them, or a lattice or scatter that fills an area under a symmetry.

A filler gives its cells as arrays of a few megabytes, so time follows the area and memory does not:

    board.put(fill(area, Lattice(glider, gap=12).pieces, "both mirrors"), "add")
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import symmetry as symmetries
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Point, Rect
from gpulife.core.cells.runs import MAX_RUNS, Runs, TooManyRuns, points
from gpulife.core.cells.symmetry import ORIENTATIONS, Symmetry
from gpulife.core.cells.tiles import BATCH, TILE, Tiles, dying_planes
from gpulife.core.system.errors import GpulifeError

LARGEST_REPEATED = 8192  # cells a side
_PIECE = 2048  # cells a side


class Piece(NamedTuple):
    """A rectangle of the plane, with an array of its cells."""

    rect: Rect
    cells: NDArray[np.bool_] | NDArray[np.uint8]  # It is indexed [y, x], and holds states if any are dying.


Filler = Callable[[Rect], Iterator[Piece]]


def row(cells: Cells, step: Point, count: int) -> Cells:
    """Returns `count` copies of the cells, each `step` further on. The first copy is the cells themselves."""
    if count == 1:
        return cells
    if count * len(cells.local_runs().xs) > MAX_RUNS:
        raise TooManyRuns
    xs, ys, lengths, states = cells.state_runs()
    copies = np.arange(count)[:, None]
    return Cells.from_runs(xs + copies * step[0], ys + copies * step[1], lengths, states)


@dataclass(frozen=True)
class Lattice:
    """Whole copies of a pattern with `gap` dead cells between them, centred in an area.

    They keep that gap across the seam of a torus too. With a seed it is a scatter: each copy is turned and
    moved at random within its own site, but stays clear of the others.
    """

    pattern: Cells
    gap: int
    seed: int | None = None

    def __post_init__(self) -> None:
        if max(self._size) > LARGEST_REPEATED:
            raise GpulifeError(f"a pattern over {LARGEST_REPEATED:,} cells across is too large to repeat")

    def count(self, area: Rect, symmetry: Symmetry = "none") -> int:
        """Returns how many copies `fill` lays in the area."""
        grid = Grid(area.width, area.height)
        total = 0
        for part in symmetries.fundamental_domain(symmetry, grid):
            columns, rows = self._sites(part)
            total += len(columns) * len(rows) * len(_images_on(grid, part, symmetry))
        return total

    def pieces(self, area: Rect) -> Iterator[Piece]:
        """Yields the copies that fill an area, a few megabytes at a time. This method is a `Filler`."""
        is_scatter = self.seed is not None
        columns, rows = self._sites(area)
        width, height = self._size
        # A scattered copy strays either way from its site, but two dead cells keep neighbours apart.
        room = min((self.gap - 2) // 2, (area.width - width) // 2, (area.height - height) // 2)
        stray = max(0, room) if is_scatter else 0
        turns = ORIENTATIONS if is_scatter else ORIENTATIONS[:1]
        xs, ys, states = np.stack([_points(turn(self.pattern)) for turn in turns], axis=1)
        random = np.random.default_rng([self.seed or 0, *(side % 2**32 for side in area)])
        for tops, lefts in product(_in_pieces(rows), _in_pieces(columns)):
            rect = Rect.spanning((lefts[0], tops[0]), (lefts[-1] + width - 1, tops[-1] + height - 1))
            padded = rect.grown(stray)
            cells = np.zeros((padded.height, padded.width), np.uint8)
            across = padded.width
            corners = np.add.outer((np.array(tops) - rect.y) * across, np.array(lefts) - rect.x).ravel()
            turned: int | NDArray[np.int64] = 0
            if is_scatter:
                corners += np.dot((across, 1), random.integers(2 * stray + 1, size=(2, len(corners))))
                turned = random.integers(len(turns), size=len(corners))
            places = corners[:, None] + (ys * across + xs)[turned]
            cells.ravel()[places] = states[turned] if self.pattern.dying else 1
            yield Piece(padded, cells if self.pattern.dying else cells.view(np.bool_))

    @property
    def _size(self) -> Point:
        """The room that one copy needs. In a scatter that is a square, because the copy may be turned."""
        size = self.pattern.width, self.pattern.height
        return size if self.seed is None else (max(size), max(size))

    def _sites(self, area: Rect) -> tuple[range, range]:
        """Returns the x and the y at which the copies' top-left corners lie."""

        def along(start: int, length: int, size: int) -> range:
            pitch = size + self.gap
            count = max(length // pitch, int(length >= size))
            first = start + (length - count * pitch + self.gap) // 2
            return range(first, first + count * pitch, pitch)

        return along(area.x, area.width, self._size[0]), along(area.y, area.height, self._size[1])


def soup(density: float, seed: int) -> Filler:
    """Returns a filler of random cells, for a soup with a symmetry. `Board.fill` makes other soups, on the
    GPU.
    """
    random = np.random.default_rng(seed)

    def pieces(area: Rect) -> Iterator[Piece]:
        for y, x in product(range(area.y, area.bottom, _PIECE), range(area.x, area.right, _PIECE)):
            rect = Rect(x, y, _PIECE, _PIECE).intersection(area)
            noise = random.bit_generator.random_raw(rect.area // 4 + 1).view(np.uint16)[: rect.area]
            yield Piece(rect, noise.reshape(rect.height, rect.width) < round(density * 2**16))

    return pieces


def fill(area: Rect, filler: Filler, symmetry: Symmetry = "none") -> Iterator[Tiles]:
    """Yields the tiles that fill an area, symmetric about its centre.

    Two batches may share a tile, so they must be added to a board, and not replace its tiles.
    """
    for piece in fill_pieces(area, filler, symmetry):
        yield from tiles_of(piece, area)


def fill_pieces(area: Rect, filler: Filler, symmetry: Symmetry) -> Iterator[Piece]:
    grid = Grid(area.width, area.height)
    for part in symmetries.fundamental_domain(symmetry, grid):
        for rect, cells in filler(part):
            for turn, image in _images_on(grid, rect, symmetry):
                yield Piece(image.moved(area.x, area.y), turn.of_array(cells))


def tiles_of(piece: Piece, within: Rect) -> Iterator[Tiles]:
    """Yields the tiles that hold those of the piece's live cells that lie inside the rectangle `within`."""
    rect = piece.rect.intersection(within)
    if not rect.area:
        return
    x, y, columns, rows = rect.in_blocks(TILE)
    cells = piece.cells[rect.moved(-piece.rect.x, -piece.rect.y).slices]
    planes = [cells, *dying_planes(cells.view(np.uint8))] if cells.dtype == np.uint8 else [cells]
    padded = np.zeros((rows * TILE, columns * TILE), np.bool_)
    for plane, values in enumerate(planes):
        padded[rect.moved(-x * TILE, -y * TILE).slices] = values
        packed = np.packbits(padded, axis=1, bitorder="little").reshape(rows, TILE, columns, TILE // 8)
        held = np.argwhere(np.bitwise_or.reduce(packed.view(np.uint64), axis=1).any(axis=2))
        for start in range(0, len(held), BATCH):
            down, across = held[start : start + BATCH].T
            positions = np.stack([across + x, down + y], axis=1).astype(np.int32)
            yield Tiles(positions, packed[down, :, across], plane)


def _points(cells: Cells) -> tuple[NDArray[np.int32], ...]:
    """Returns the x, y and state of each cell, measured from the corner of the cells' bounds."""
    xs, ys, lengths, states = (column.astype(np.int32) for column in cells.at_origin().state_runs())
    return *points(Runs(xs, ys, lengths)), np.repeat(states, lengths)


def _images_on(grid: Grid, rect: Rect, symmetry: Symmetry) -> list[tuple[symmetries.Orientation, Rect]]:
    """Returns the rectangle's images under the symmetry that touch the grid, each with its orientation."""
    pairs = zip(symmetries.GROUPS[symmetry], symmetries.rect_images(rect, symmetry, grid), strict=True)
    return [(turn, image) for turn, image in pairs if image.intersection(grid.rect).area]


def _in_pieces(sites: range) -> list[range]:
    count = max(1, _PIECE // sites.step)
    return [sites[start : start + count] for start in range(0, len(sites), count)]
