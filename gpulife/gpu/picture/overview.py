"""The picture from afar: how much of each block of cells is alive, and its mean heat (see overview.glsl)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import NOWHERE, TILE, Rect
from gpulife.core.cells.places import NO_PLACES, Places
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import Board, Feed, Tally
from gpulife.gpu.gl import rects
from gpulife.gpu.gl.device import Gpu, Surface
from gpulife.gpu.picture import metering
from gpulife.gpu.picture.heat import Heat
from gpulife.gpu.picture.metering import CellReading, LightReading
from gpulife.gpu.picture.trails import ACROSS
from gpulife.gpu.picture.view import Level

_QUARTER = TILE // 2  # cells; the host knows of blocks from this size up, and one texel spans several tiles
_HOTTEST, _COLDEST = 4.0, 0.002  # as in overview.glsl
_CELLS, _LIGHT = range(2)  # the channels


class Overview:
    """Only tiles that have changed are drawn again."""

    def __init__(self, gpu: Gpu, level: Level) -> None:
        self._gpu, self.level = gpu, level
        self.surface = Surface(gpu, (level.blocks.width // ACROSS, level.blocks.height), 2, "u4")
        self.surface.clear()
        self.used = NOWHERE  # cells, around all that is not dark
        self.cells, self.light = CellReading(), LightReading()
        self.full_density = 1.0  # what the highest byte stands for
        self.states = 2  # of the rule
        self.exposed = 0  # generations since the picture was cleared
        self.is_behind = True  # sleeping blinkers may be in another phase, and the last tally may be old
        self.version = 0
        self._held = NO_PLACES  # the board's tiles here
        self._held_as_of: tuple[Feed, int] | None = None
        self._drawn_at = 0  # on the board's clock
        self._lit = NO_PLACES  # the heat's tiles
        self._made_from: dict[str, tuple[object, ...]] = {}

    def close(self) -> None:
        self.surface.close()

    @property
    def block(self) -> int:
        return self.level.block

    @property
    def area(self) -> Rect:
        return self.level.cells

    def update(self, board: Board, heat: Heat, gain: float, metered: Rect) -> Job[None]:
        """`gain` is the light's, and `metered` the cells that it is to be exposed for."""
        is_from_tally = self.block >= _QUARTER
        if self.is_behind or is_from_tally:
            yield from board.count()
        tally = board.tally(may_be_old=not (self.is_behind or is_from_tally))
        if self._is_new("cell reading", tally, metered):
            self.cells = metering.read_cells(tally, metered, board.grid.extent, self.level.screen_block)
        if self._is_new("light reading", heat, heat.version, metered):
            self.light = metering.read_light(heat, gain, metered, self.level.screen_block)
        if is_from_tally:
            if self._is_new("both", tally, heat, heat.version, self.light.typical):
                self._gather(tally.within(self.area), heat, gain)
        else:
            if self._is_new("light", heat, heat.version, self.light.typical):
                self._draw_light(heat, gain)
            yield from self._draw_cells(board.feed)
        self.states, self.is_behind = board.rule.states, False
        self.version += 1

    def _is_new(self, part: str, *sources: object) -> bool:
        old, self._made_from[part] = self._made_from.get(part), sources
        return old != sources

    def _draw_cells(self, feed: Feed) -> Job[None]:
        clock, held, gone, as_of = feed.clock, self._held, NO_PLACES, (feed, feed.layout_version)
        is_same_board = self._held_as_of is not None and self._held_as_of[0] is feed
        if as_of != self._held_as_of:
            held = feed.tiles(self.area)
            gone = self._held[~places.among(self._held, held)]
        written_at = feed.written_at(held)
        is_stale = written_at > (self._drawn_at if is_same_board and not self.is_behind else 0)
        if as_of != self._held_as_of:  # a tile that was shown may have been freed, and have a blank slot now
            is_stale |= (written_at == 0) & places.among(held, self._held)
        stale, size = np.append(held[is_stale], gone), 4 * self._gpu.slice_tiles
        self._held, self._held_as_of = np.append(held, gone), None  # in case this is dropped
        self._held.sort(kind="stable")
        for start in range(0, len(stale), size):
            if start:
                yield
            part, uniforms = stale[start : start + size], feed.uniforms()
            self._draw("density.frag", _CELLS, part, feed.corners(part), {}, cells=uniforms["cells"])
        self._held, self._held_as_of, self._drawn_at = held, as_of, clock

    def _draw_light(self, heat: Heat, gain: float) -> None:
        tiles = heat.tiles[places.touching(heat.tiles, self.area)]
        drawn, self._lit = np.append(tiles, self._lit[~places.among(self._lit, tiles)]), tiles
        defines, gain = {"HEAT_BLOCK": heat.block}, gain / self.light.typical
        self._draw(
            "mean_heat.frag", _LIGHT, drawn, heat.corners(drawn), defines, gain=gain, **heat.uniforms()
        )

    def _draw(
        self,
        shader: str,
        channel: int,
        tiles: Places,
        sources: NDArray[np.int32],
        defines: dict[str, int],
        **uniforms: Any,
    ) -> None:
        """Draws each tile in its place. `sources` is where each lies in the texture that is read, in
        cells."""
        self.used = self.used.around(places.bounds_of(tiles))
        corners, texel = (
            places.corners_from(tiles, self.area[:2]).astype(np.int32),
            (ACROSS * self.block, self.block),
        )
        texels = rects.sized(corners // np.array(texel, np.int32), (TILE // texel[0], TILE // texel[1]))
        target = self.surface.target
        target.color_mask = (channel == _CELLS, channel == _LIGHT, False, False)
        self._gpu.draw(
            shader,
            target,
            *rects.joined(texels, sources - corners),
            defines=defines | {"BLOCK": self.block},
            **uniforms,
        )
        target.color_mask = (True, True, True, True)

    def _gather(self, tally: Tally, heat: Heat, gain: float) -> None:
        """Makes both channels on the host, from what is known of each quarter of a tile."""
        is_lit = places.touching(heat.tiles, self.area)
        for tiles in (tally.places, heat.tiles[is_lit]):
            self.used = self.used.around(places.bounds_of(tiles))
        part = self.used.in_blocks(self.block).aligned(ACROSS).intersection(self.level.blocks)
        if not part.area:
            return
        texels = np.zeros((part.height, part.width // ACROSS, 2, ACROSS), np.uint8)

        def put(channel: int, at: NDArray[np.int64], shares: NDArray[np.floating]) -> None:
            texels.reshape(-1, 2, ACROSS)[at // ACROSS, channel, at % ACROSS] = np.ceil(
                np.sqrt(shares.clip(0, 1)) * 255
            )

        at, counts = self._summed(tally.places, tally.quarters, part)
        fullest = float(counts.max(initial=1))  # a lone glider would be lost in the share of a huge block
        self.full_density = fullest / self.block**2
        put(_CELLS, at, counts / fullest)
        at, heats = self._summed(heat.tiles[is_lit], heat.meter(gain)[is_lit, :, :, 0], part)
        put(_LIGHT, at, (heats * ((_QUARTER / self.block) ** 2 / self.light.typical) - _COLDEST) / _HOTTEST)
        x, y, width, height = part.moved(-self.level.blocks.x, -self.level.blocks.y)
        self.surface.texture.write(texels, viewport=(x // ACROSS, y, width // ACROSS, height))

    def _summed(
        self, tiles: Places, quarters: NDArray[Any], blocks: Rect
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """For each quarter that is not 0, the number of its block among those, and the sum in that block."""
        which, down, across = quarters.nonzero()
        corners = places.corners_from(tiles, blocks.scaled(self.block)[:2])[which]
        xs, ys = (
            (corners[:, axis] + half * _QUARTER) // self.block for axis, half in enumerate((across, down))
        )
        inside = (xs >= 0) & (xs < blocks.width) & (ys >= 0) & (ys < blocks.height)
        at, sums = (ys * blocks.width + xs)[inside], np.zeros(blocks.area, np.float32)
        np.add.at(sums, at, quarters[which, down, across][inside].astype(np.float32))
        return at, sums[at]
