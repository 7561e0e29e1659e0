"""Defines the part of a `Board` that counts and reads its cells without changing them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import TILE, Rect
from gpulife.core.cells.places import Places
from gpulife.core.cells.tiles import TILE_BYTES, Tiles
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.engine import transfer
from gpulife.gpu.engine.kernels import plane_inputs
from gpulife.gpu.engine.stepper import Stepper
from gpulife.gpu.engine.tally import Tally

# A choice of tiles is a rectangle that touches them, a list of them in reading order, or None for all.
Where = Rect | Places | None


class BoardReader:
    def __init__(self, stepper: Stepper) -> None:
        self.gpu, self._stepper = stepper.gpu, stepper
        self._salt = 0  # It is mixed into every tile's hash.
        self._tally: Tally | None = None
        self._tallied: object = None  # This identifies the state of the board that `_tally` describes.

    @property
    def version(self) -> int:
        """Returns a number that grows whenever the cells or the rule may have changed."""
        return self._stepper.version

    # Counting

    def count(self) -> Job[None]:
        """Brings the tally up to date, looking only where cells may have changed."""
        while True:
            stepper, state = self._stepper, self._state
            side, pool, uncounted = stepper.front, stepper.pool, self._uncounted()
            size = min(transfer.MOST_LISTED, 2 * self.gpu.slice_tiles)
            for start in range(0, len(uncounted), size):
                if start:
                    yield
                    if self._state != state:
                        break
                slots, planes = uncounted[start : start + size], stepper.planes(side)
                inputs = {"defines": {"PLANES": len(planes)}, "salt": self._salt, **plane_inputs(planes)}
                pool.records[side.tally][slots] = transfer.report(pool, "tally.frag", slots, **inputs)
            else:
                side.counted_at = stepper.clock
                return

    def tally(self, may_be_old: bool = False) -> Tally:
        """Counts the board and returns its tally. With `may_be_old`, it returns the last tally instead, if
        there is one."""
        if may_be_old and self._tally is not None:
            return self._tally
        complete(self.count())
        stepper, index = self._stepper, self._stepper.pool.index
        state = stepper, stepper.front.tally, stepper.front.counted_at, stepper.pool.version
        if self._tally is None or self._tallied != state:
            reports = stepper.pool.records[stepper.front.tally].take(index.slots, axis=0)
            holds_cells = reports[:, 0] | reports[:, 1] != 0
            chosen = slice(None) if holds_cells.all() else holds_cells
            self._tally, self._tallied = Tally(index.places[chosen], reports[chosen]), state
        return self._tally

    def change_hash(self) -> None:
        """Switches to another hash function, as a search must after a collision."""
        self._salt += 1
        self._stepper.edited(self._stepper.pool.index.slots)

    @property
    def uncounted_tiles(self) -> int:
        return len(self._uncounted())

    @property
    def population(self) -> int:
        return self.tally().population

    @property
    def bounds(self) -> Rect | None:
        return self.bounds_within(None)

    def bounds_within(self, where: Where) -> Rect | None:
        """Returns the rectangle around the cells of those tiles, or None if they hold none."""
        tiles, pool = _chosen(self.tally().places, where), self._stepper.pool
        if not len(tiles):
            return None
        positions = places.positions_of(tiles)
        outermost = np.flatnonzero(
            ((positions == positions.min(axis=0)) | (positions == positions.max(axis=0))).any(axis=1)
        )
        cells = self._stepper.planes(self._stepper.front)[0]
        parts = np.array_split(pool.index.find(tiles[outermost]), len(outermost) // transfer.MOST_LISTED + 1)
        boxes = np.vstack([transfer.report(pool, "bounds.frag", slots, cells=cells) for slots in parts])
        boxes = boxes + np.tile(positions[outermost] * np.int64(TILE), 2)
        (left, top), (right, bottom) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
        return Rect(left, top, right - left, bottom - top)

    def tiles_in(self, where: Where = None) -> Places:
        """Returns the tiles that may hold cells. It does not count the board, so it may list blank tiles too,
        except just after a count."""
        stepper, index = self._stepper, self._stepper.pool.index
        reports = stepper.pool.records[stepper.front.tally]
        may_hold = (reports[:, 0] | reports[:, 1] != 0) | (stepper.written_at() > stepper.front.counted_at)
        return _chosen(index.places[may_hold[index.slots]], where)

    # Reading

    def read(self, where: Where = None) -> Iterator[Tiles]:
        """Yields the tiles that hold cells, a batch at a time. Each batch's plane 0 comes before its other
        planes."""
        return transfer.gather(
            self._stepper.pool, self._stepper.front.planes, _chosen(self.tally().places, where)
        )

    def keep(self, where: Where = None) -> Job[list[Tiles]]:
        """Returns the same batches as `read` in a list, without the tiles that are blank in a plane. It
        counts the board first only if all of it is wanted."""
        if where is None:
            yield from self.count()
        kept = []
        for tiles in transfer.gather(self._stepper.pool, self._stepper.front.planes, self.tiles_in(where)):
            kept.append(tiles.without_empty())
            yield
        return [tiles for tiles in kept if len(tiles.positions)]

    def stored_bytes(self, where: Where = None) -> int:
        """Returns the size of what `keep` would return. With dying states, this is an upper bound."""
        return len(_chosen(self.tally().places, where)) * TILE_BYTES * len(self._stepper.front.planes)

    def read_cells(self, rect: Rect) -> Cells:
        return Cells.from_tiles(complete(self.keep(rect))).clipped(rect)

    def read_reach(self) -> Iterator[Tiles]:
        """Yields the tiles of every cell that has ever lived, or nothing if the board keeps no reach."""
        pool, front = self._stepper.pool, self._stepper.front
        if front.reach not in pool.layers:
            return
        # The reach lacks the cells that were put there since the last pass.
        layers = (transfer.gather(pool, [name], pool.index.places) for name in (front.reach, front.planes[0]))
        for stepped, present in zip(*layers, strict=True):
            yield Tiles(stepped.positions, stepped.bits | present.bits).without_empty()

    @property
    def _state(self) -> object:
        return self._stepper, self._stepper.version, self._stepper.clock, self._stepper.pool.version

    def _uncounted(self) -> NDArray[np.intp]:
        stepper = self._stepper
        if stepper.front.counted_at == stepper.clock:
            return np.zeros(0, np.intp)
        return np.flatnonzero(stepper.written_at() > stepper.front.counted_at)


def _chosen(tiles: Places, where: Where) -> Places:
    if where is None:
        return tiles
    return tiles[places.touching(tiles, where) if isinstance(where, Rect) else places.among(tiles, where)]
