"""Trails are the picture close up. Each cell of an area has a record, in which its life adds up and fades."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import NOWHERE, TILE, Rect
from gpulife.core.cells.places import Places
from gpulife.core.view.look import Look
from gpulife.gpu.engine import Board, Feed
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.device import Gpu, Surface
from gpulife.gpu.gl.rects import Offsets, Rects
from gpulife.gpu.picture.heat import Areas, Heat
from gpulife.gpu.picture.light import half_life

ACROSS = 4  # records in a texel
_LONGEST_AGE = 2**23 - 1
_UNSEEN_AFTER = 10  # half-lives
SETTLING = 16  # A cell takes this many generations to look old, even with no trails.
_ANCIENT = 512  # A cell of this age has the last colour, as in ramps.glsl.


def memory_of(look: Look) -> float:
    """Returns the number of generations after which the trails keep no sign of a board."""
    least = _ANCIENT if look.trail_mode == "age" else SETTLING
    return float("inf") if look.exposing else max(least, round(_UNSEEN_AFTER * look.trails))


class TrailState(NamedTuple):
    """Says which generations the records have taken in."""

    generation: int = 0  # The records show this generation.
    exposed: int = 0  # generations since they were cleared
    # This is the last generation at which some records were guessed, or missed a generation.
    flawed_at: int | None = None

    def is_exact(self, look: Look) -> bool:
        return self.flawed_at is None or self.generation - self.flawed_at >= memory_of(look)


class TrailsCopy(NamedTuple):
    area: Rect
    corner: tuple[int, int]  # This is where the records begin, in texels from the area's corner.
    records: NDArray[np.uint32]  # [y, x, channel], without margins of zeros
    state: TrailState


class Trails:
    """The records of one area's cells. They always show one whole generation, so they can be drawn while the
    board is busy. Only the tiles that have held cells are drawn on, and the rest stay blank."""

    block = 1

    def __init__(self, gpu: Gpu, area: Rect, generation: int) -> None:
        """The area's x must be a multiple of ACROSS."""
        self._gpu, self.area, self._tiles = gpu, area, places.under(area)
        size = -(-area.width // ACROSS), area.height
        self.surface, self._spare = (Surface(gpu, size, 4, "u4") for _ in range(2))
        self.version = 0
        self.states = 2  # The records were last made under a rule with this many states.
        self.clear(generation)

    def close(self) -> None:
        self.surface.close()
        self._spare.close()

    @property
    def used_tiles(self) -> int:
        return int(np.count_nonzero(self._is_used))

    def clear(self, generation: int) -> None:
        for surface in (self.surface, self._spare):
            surface.clear()
        self.used = NOWHERE  # Every cell that has a record lies in this rectangle.
        self._is_used = np.zeros(len(self._tiles), np.bool_)
        self._planned: tuple[object, Rects, Offsets] | None = None
        self.state = TrailState(generation)
        self.version += 1

    def accumulate(
        self, board: Board, look: Look, elapsed: int | None = None, has_lives: bool = False
    ) -> None:
        """Blends the board into the records, and ages them by `elapsed` generations. By default that is the
        number since the last call.

        `has_lives` says that those were whole passes, which counted the generations in which each cell lived.
        An exposure then misses none.
        """
        generation, exposed, flawed_at = self.state
        if elapsed is None:
            elapsed = max(0, board.generation - generation)
            flawed_at = board.generation if elapsed > 1 and not has_lives else flawed_at
        feed = board.feed
        if not self._is_used.all():
            self._use(feed.written_at(self._tiles) > 0)
        if not (self._planned and self._planned[0] == (feed, feed.layout_version)):
            texels, offsets = rects.joined(*self._where(feed, self._tiles[self._is_used]))
            self._planned = (feed, feed.layout_version), texels, offsets
        self._gpu.draw(
            "trails.frag",
            self._spare.target,
            *self._planned[1:],
            defines={"EXPOSURE": look.exposing, "LIVES": has_lives, "PLANES": board.rule.planes},
            records=self.surface,
            elapsed=min(elapsed, _LONGEST_AGE - 1 + elapsed % 2),
            passes=min(elapsed // board.deepest_stride, _LONGEST_AGE),
            **feed.uniforms(),
        )
        self.surface, self._spare = self._spare, self.surface
        self.states = board.rule.states
        self.state = TrailState(board.generation, exposed + elapsed, flawed_at)
        self.version += 1

    def inherit(
        self, old: Trails | None, board: Board, heat: Heat, gain: float, look: Look, exposed: int
    ) -> None:
        """Takes over the records of `old`, which must show the same generation, and guesses the rest from the
        heat."""
        known = old.area if old and old.area.intersection(self.area).area else Rect(*self.area[:2], 0, 0)
        self._use((board.feed.written_at(self._tiles) > 0) | places.among(self._tiles, heat.tiles))
        if old:
            self._use(places.among(self._tiles, old._tiles[old._is_used]))
        tiles = self._tiles[self._is_used]
        texels, offsets = self._where(board.feed, tiles)
        with heat.interpolating(tiles) as uniforms:
            self._gpu.draw(
                "carry.frag",
                self.surface.target,
                texels,
                np.column_stack([offsets, np.arange(len(tiles))]),
                defines={"EXPOSURE": look.exposing},
                cells=board.feed.uniforms()["cells"],
                records=old.surface if old else self._spare,
                known=known.moved(-self.area.x, -self.area.y).sides,
                heatGain=gain,
                halfLife=look.trails,
                heatHalfLife=0 if look.exposing else half_life(look),
                exposed=min(exposed, _LONGEST_AGE),
                **uniforms,
            )
        self.state = old.state if old else TrailState(board.generation, exposed)
        if self.state.exposed and not known.contains(self.used):
            self.state = self.state._replace(flawed_at=self.state.generation)
        self.version += 1

    def erase(self, areas: Areas) -> None:
        """Blanks the records of those cells. A texel holds four, so each channel is drawn by itself."""
        inside = (areas - self.area[:2] * 2).clip(0, self.area[2:] * 2).astype(np.int32)
        inside, target = inside[(inside[:, :2] < inside[:, 2:]).all(axis=1)], self.surface.target
        for channel in range(ACROSS):
            texels = inside.copy()
            texels[:, ::2] = (inside[:, ::2] + ACROSS - 1 - channel) // ACROSS
            target.color_mask = channel == 0, channel == 1, channel == 2, channel == 3
            self._gpu.draw("zero.frag", target, texels)
        target.color_mask = True, True, True, True
        self.version += 1

    def copy(self) -> TrailsCopy:
        used = self.used.moved(-self.area.x, -self.area.y) if self.used.area else NOWHERE
        left, right = used.x // ACROSS, -(-used.right // ACROSS)
        records = self.surface.read((left, used.y, right - left, used.height))
        # The four flags of a texel are read as one number, because numpy is slow along a short axis.
        is_set = (records != 0).view("u4")[..., 0] != 0
        columns, rows = (np.flatnonzero(is_set.any(axis=axis)).tolist() for axis in (0, 1))
        kept = Rect.spanning((columns[0], rows[0]), (columns[-1], rows[-1])) if rows else NOWHERE
        cropped = records if kept[2:] == is_set.shape[::-1] else records[kept.slices].copy()
        return TrailsCopy(self.area, (left + kept.x, used.y + kept.y), cropped, self.state)

    def restore(self, copy: TrailsCopy) -> None:
        """Replaces the records with those of a copy, which must be of the same area."""
        self.clear(copy.state.generation)
        self.state = copy.state
        x, y = copy.corner
        height, width, _ = copy.records.shape
        if copy.records.size:
            self.surface.texture.write(copy.records, viewport=(x, y, width, height))
            written = Rect(x * ACROSS, y, width * ACROSS, height).moved(*self.area[:2])
            self._use(places.touching(self._tiles, written))

    def _use(self, wanted: NDArray[np.bool_]) -> None:
        if (wanted & ~self._is_used).any():
            self._is_used |= wanted
            self.used = places.bounds_of(self._tiles[self._is_used]).intersection(self.area)
            self._planned = None

    def _where(self, feed: Feed, tiles: Places) -> tuple[Rects, Offsets]:
        """Returns the texels of those tiles, and the offsets from their cells here to the same cells in the
        board's textures."""
        corners = places.corners_from(tiles, self.area[:2]).astype(np.int32)
        texels = rects.sized(corners // np.array([ACROSS, 1], np.int32), (TILE // ACROSS, TILE))
        return texels, feed.corners(tiles) - corners
