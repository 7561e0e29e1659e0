"""Defines a checkpoint's copy of the picture, and converts it to and from the arrays that a snapshot
stores."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import PLANE, TILE, Grid, Point, Rect
from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.picture.heat import BLOCKS, HeatCopy
from gpulife.gpu.picture.light import LightCopy, LightState
from gpulife.gpu.picture.trails import ACROSS, TrailsCopy, TrailState

Arrays = Mapping[str, NDArray[Any]]
_VERSION = 2  # Version 1 stored the heat as one rectangle, and not as tiles.
_LONGEST_SIDE, _MOST_TEXELS = 2**15, 2**24  # A file may not ask for a larger surface than this.


class PictureCopy(NamedTuple):
    light: LightCopy
    trails: TrailsCopy | None
    exposed: int
    exposing: bool
    # This is the last generation that was reached by a pass of several generations.
    leapt_to: int | None = None

    @property
    def size(self) -> int:
        return self.light.map.values.nbytes + (self.trails.records.nbytes if self.trails else 0)


def to_arrays(copy: PictureCopy, grid: Grid) -> dict[str, NDArray[Any]]:
    """Returns the arrays to store. Whole numbers are stored as text, since a generation may not fit in 64
    bits."""
    heat, light = copy.light
    trails = copy.trails
    numbers = [_VERSION, copy.exposed, int(copy.exposing), *grid.centre, heat.block]
    numbers += [_number(light.generation), _number(light.flawed_at)]
    arrays = {
        "heat": heat.values,
        "heat_positions": places.positions_of(heat.tiles),
        "fading": np.array([light.weight, light.half_life]),
    }
    if trails:
        numbers += [*trails.area, *trails.corner, *map(_number, trails.state)]
        arrays["trails"] = trails.records
    return arrays | {"numbers": np.frombuffer(" ".join(map(str, numbers)).encode(), np.uint8)}


def from_arrays(arrays: Arrays, grid: Grid) -> PictureCopy:
    """Returns the copy that `to_arrays` stored for that grid. Raises an error if the arrays are damaged."""
    try:
        return _parsed(arrays, grid)
    except (KeyError, ValueError, TypeError, OverflowError):
        raise GpulifeError("its trails are damaged, or were saved by another version") from None


def _parsed(arrays: Arrays, grid: Grid) -> PictureCopy:
    version, exposed, exposing, x, y, *numbers = map(int, arrays["numbers"].tobytes()[:1024].split())
    # In version 1, cells count from the corner of an open grid's margins.
    shift = grid.centre[0] - x, grid.centre[1] - y
    _require(version in (1, _VERSION) and exposed >= 0 and not (shift[0] % TILE or shift[1] % TILE))
    if version == 1:
        heat, numbers = _tiled(arrays["heat"], numbers[:7], shift), numbers[11:]
    else:
        block, *numbers = numbers
        positions = arrays["heat_positions"]
        _require(shift == (0, 0) and positions.dtype == np.int32 and positions.shape[1:] == (2,))
        heat = HeatCopy(block, places.places_of(positions), arrays["heat"])
    _check(heat)
    generation, flawed_at, *numbers = numbers
    weight, half_life = map(float, arrays["fading"])
    _require(arrays["fading"].dtype == np.float64 and 1 <= weight < math.inf and half_life >= 0)
    light = LightCopy(heat, LightState(weight, half_life, _optional(generation), _optional(flawed_at)))
    return PictureCopy(
        light, _trails(arrays["trails"], numbers, shift) if numbers else None, exposed, bool(exposing)
    )


def _tiled(values: NDArray[Any], numbers: list[int], shift: Point) -> HeatCopy:
    """Converts a heat of version 1 to tiles. That version stored one rectangle of the map of an area,
    starting at texel (x, y) of the map."""
    x, y, block, *sides = numbers
    height, width, channels = values.shape
    _require(block in BLOCKS and min(x, y) >= 0)
    area, side = Rect(*sides).moved(*shift), TILE // (2 * block)
    _require(not values.size or (area == area.aligned(TILE) and PLANE.contains(area)))
    tiles = Rect(x, y, width, height).in_blocks(side)
    _require(tiles.area * side**2 <= 2 * _MOST_TEXELS)
    padded = np.zeros((tiles.height * side, tiles.width * side, channels), values.dtype)
    padded[Rect(x % side, y % side, width, height).slices] = values
    by_tile = padded.reshape(tiles.height, side, tiles.width, side, channels).swapaxes(1, 2)
    by_tile = by_tile.reshape(-1, side, side, channels)
    is_lit = (by_tile != 0).any(axis=(1, 2, 3))
    return HeatCopy(block, places.under(tiles.scaled(TILE).moved(area.x, area.y))[is_lit], by_tile[is_lit])


def _check(heat: HeatCopy) -> None:
    _require(heat.block in BLOCKS and heat.values.dtype == np.float32)
    side = TILE // (2 * heat.block)
    _require(heat.values.shape == (len(heat.tiles), side, side, 4) and heat.values.size <= 4 * _MOST_TEXELS)
    _require(bool((np.diff(heat.tiles) > 0).all()) and PLANE.contains(places.bounds_of(heat.tiles)))
    _require(bool(np.isfinite(heat.values).all() and (heat.values >= 0).all()))


def _trails(records: NDArray[Any], numbers: list[int], shift: Point) -> TrailsCopy:
    area = Rect(*numbers[:4]).moved(*shift)
    x, y, generation, exposed, flawed_at = numbers[4:]
    surface = Rect(0, 0, -(-area.width // ACROSS), area.height)
    height, width, channels = records.shape
    _require(
        min(area[2:]) > 0 and PLANE.contains(area) and not area.x % ACROSS and min(generation, exposed) >= 0
    )
    _require(max(surface) <= _LONGEST_SIDE and surface.area <= _MOST_TEXELS)
    _require(records.dtype == np.uint32 and channels == 4 and surface.contains(Rect(x, y, width, height)))
    state = TrailState(generation, exposed, _optional(flawed_at))
    return TrailsCopy(area, (x, y), np.ascontiguousarray(records), state)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


def _number(generation: int | None) -> int:
    return -1 if generation is None else generation


def _optional(number: int) -> int | None:
    return None if number < 0 else number
