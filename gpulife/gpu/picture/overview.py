"""An overview is the picture from afar. It holds how much of each block of cells is alive, and the block's
mean heat (see overview.glsl)."""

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

# Blocks of this many cells a side, or more, are made on the host. The tally counts such blocks, and one texel
# of them spans several tiles.
_QUARTER = TILE // 2
_HOTTEST, _COLDEST = 4.0, 0.002  # These must match overview.glsl.
_CELLS, _LIGHT = range(2)  # These are the surface's two channels.


class Overview:
    """The overview of one level of a view. An update draws only the tiles that have changed."""

    def __init__(self, gpu: Gpu, level: Level) -> None:
        self._gpu, self.level = gpu, level
        self.surface = Surface(gpu, (level.blocks.width // ACROSS, level.blocks.height), 2, "u4")
        self.surface.clear()
        self.used = NOWHERE  # All that is not dark lies within these cells.
        self.cells, self.light = CellReading(), LightReading()
        self.full_density = 1.0  # The highest byte stands for this density.
        self.states = 2  # The rule has this many states.
        self.exposed = 0  # generations since the picture was cleared
        # While it is behind, sleeping blinkers may be in another phase, and the last tally may be old.
        self.is_behind = True
        self.version = 0
        self._held = NO_PLACES  # These are the board's tiles that lie in this overview.
        self._held_as_of: tuple[Feed, int] | None = None
        self._drawn_at = 0  # This was the board's clock when the cells were last drawn.
        self._lit = NO_PLACES  # These are the heat's tiles that were last drawn.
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
        """Brings the overview up to date with the board and the heat. `gain` is the light's gain, and
        `metered` is the cells that the picture is exposed for."""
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
        """Returns whether that part was last made from other sources, and remembers these."""
        old, self._made_from[part] = self._made_from.get(part), sources
        return old != sources

    def _draw_cells(self, feed: Feed) -> Job[None]:
        clock = feed.clock
        held, gone = self._held, NO_PLACES
        as_of = feed, feed.layout_version
        is_same_board = self._held_as_of is not None and self._held_as_of[0] is feed
        if as_of != self._held_as_of:
            held = feed.tiles(self.area)
            gone = self._held[~places.among(self._held, held)]
        written_at = feed.written_at(held)
        is_stale = written_at > (self._drawn_at if is_same_board and not self.is_behind else 0)
        if as_of != self._held_as_of:
            # A tile that was shown may have been freed, and have a blank slot now.
            is_stale |= (written_at == 0) & places.among(held, self._held)
        stale = np.append(held[is_stale], gone)
        size = 4 * self._gpu.slice_tiles
        # If this job is dropped, the next one must still blank the tiles that have gone.
        self._held, self._held_as_of = np.append(held, gone), None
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
        """Draws one channel of each tile in its place. `sources` says where each tile lies in the texture
        that the shader reads, in cells."""
        self.used = self.used.around(places.bounds_of(tiles))
        corners = places.corners_from(tiles, self.area[:2]).astype(np.int32)
        texel = ACROSS * self.block, self.block  # cells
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
        # Densities are relative to the fullest block, or a lone glider would be lost in a huge one.
        fullest = float(counts.max(initial=1))
        self.full_density = fullest / self.block**2
        put(_CELLS, at, counts / fullest)
        at, heats = self._summed(heat.tiles[is_lit], heat.meter(gain)[is_lit, :, :, 0], part)
        put(_LIGHT, at, (heats * ((_QUARTER / self.block) ** 2 / self.light.typical) - _COLDEST) / _HOTTEST)
        x, y, width, height = part.moved(-self.level.blocks.x, -self.level.blocks.y)
        self.surface.texture.write(texels, viewport=(x // ACROSS, y, width // ACROSS, height))

    def _summed(
        self, tiles: Places, quarters: NDArray[Any], blocks: Rect
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Adds up the quarters by block. For each quarter that is not 0, it returns the index of its block
        within `blocks`, and the sum of all quarters in that block."""
        which, down, across = quarters.nonzero()
        corners = places.corners_from(tiles, blocks.scaled(self.block)[:2])[which]
        xs, ys = (
            (corners[:, axis] + half * _QUARTER) // self.block for axis, half in enumerate((across, down))
        )
        inside = (xs >= 0) & (xs < blocks.width) & (ys >= 0) & (ys < blocks.height)
        at, sums = (ys * blocks.width + xs)[inside], np.zeros(blocks.area, np.float32)
        np.add.at(sums, at, quarters[which, down, across][inside].astype(np.float32))
        return at, sums[at]
