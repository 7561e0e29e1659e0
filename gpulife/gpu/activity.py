"""What is known of each tile, and so which tiles a pass may skip.

After a pass, the back texture holds the board as it was one stride ago. Where a tile and its
neighbours are the same in both textures, the next pass of that stride would write what the back
texture already holds. A difference spreads one cell a generation at most, so a tile with no
restless neighbour can be skipped for a tile's width in generations; then a census must look again.
"""

import numpy as np
from numpy.typing import NDArray

from gpulife.core.tiles import TILE
from gpulife.gpu.tiling import TileMap


class Activity:
    def __init__(self, box_tiles: tuple[int, int], boxes: tuple[int, int], wraps: bool) -> None:
        self._by_box = boxes[1], box_tiles[1], boxes[0], box_tiles[0]
        self._wraps = wraps
        shape = boxes[1] * box_tiles[1], boxes[0] * box_tiles[0]
        self.population = np.zeros(shape, np.int32)  # as of each tile's last census
        self.hashes = np.zeros(shape, np.uint64)
        self._uncounted = np.zeros(shape, np.bool_)
        self._unseen = np.zeros(shape, np.bool_)  # changed since the picture last asked
        self._visited = np.zeros(shape, np.bool_)  # ever drawn or edited
        self._restless = np.zeros(shape, np.bool_)  # the textures may differ here
        self._edited = np.zeros(shape, np.bool_)  # since the last pass: equal textures prove nothing
        self._awake: TileMap | None = None
        self._drawn: TileMap | None = None  # drawn by passes but not yet marked uncounted
        self._stride: int | None = None
        self._age = 0  # generations since the last complete census

    def edited(self, where: object) -> None:
        """`where` is any numpy index into a tile map."""
        for marks in (self._uncounted, self._unseen, self._visited, self._restless, self._edited):
            marks[where] = True  # type: ignore[call-overload]
        self._awake = None

    def spoiled(self, tiles: TileMap) -> None:
        """The back texture is not one stride behind there, as after a pass left unfinished."""
        self._restless |= tiles
        self._edited |= tiles
        self._awake = None

    def forget_stride(self) -> None:
        """Under a new rule, what repeated before may not."""
        self._stride = None

    def needs_census(self, stride: int) -> bool:
        return self._age + stride > TILE

    def awake(self, stride: int) -> TileMap:
        """The tiles that a pass must draw. It is the same object for as long as it is unchanged."""
        if stride != self._stride:
            self.spoiled(self.population > 0)
            self._stride = stride
        if self._awake is None:
            self._awake = self._with_neighbours(self._restless)
        return self._awake

    def passed(self, drawn: TileMap, stride: int) -> None:
        if drawn is not self._drawn:
            self._mark_drawn()
            self._drawn = drawn
            self._edited[:] = False
        self._age += stride

    def uncounted(self) -> TileMap:
        self._mark_drawn()
        return self._uncounted

    def counted(self, positions: NDArray[np.int32], reports: NDArray[np.uint32]) -> None:
        """Takes census.frag's reports on some of the uncounted tiles."""
        at = positions[:, 1], positions[:, 0]
        self.population[at] = reports[:, 0]
        self.hashes[at] = np.ascontiguousarray(reports[:, 2:]).view(np.uint64)[:, 0]
        self._uncounted[at] = False
        self._age = TILE  # half a census is no guide to what may be skipped
        restless = (reports[:, 1] != 0) | self._edited[at]
        if not np.array_equal(restless, self._restless[at]):
            self._restless[at] = restless
            self._awake = None

    def census_complete(self) -> None:
        self._age = 0

    def occupied(self) -> TileMap:
        """The tiles that may hold live cells: exact after a census."""
        return (self.population > 0) | self.uncounted()

    def visited(self) -> TileMap:
        self._mark_drawn()
        return self._visited

    def take_unseen(self) -> TileMap:
        self._mark_drawn()
        unseen, self._unseen = self._unseen, np.zeros_like(self._unseen)
        return unseen

    def box_hashes(self) -> list[int]:
        hashes: list[int] = self.hashes.reshape(self._by_box).sum(axis=(1, 3)).ravel().tolist()
        return hashes

    def _mark_drawn(self) -> None:
        if self._drawn is not None:
            self._uncounted |= self._drawn
            self._unseen |= self._drawn
            self._visited |= self._drawn
            self._drawn = None

    def _with_neighbours(self, tiles: TileMap) -> TileMap:
        spread = tiles.reshape(self._by_box)
        for axis in (1, 3):
            source, spread = spread.swapaxes(0, axis), spread.copy()
            target = spread.swapaxes(0, axis)
            target[1:] |= source[:-1]
            target[:-1] |= source[1:]
            if self._wraps:
                # The last tile may be one cell wide, so the one before it also borders the first.
                target[0] |= source[-2:].any(axis=0)
                target[-2:] |= source[0]
        return spread.reshape(tiles.shape)
