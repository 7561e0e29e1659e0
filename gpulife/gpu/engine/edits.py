"""Runs the passes that change cells without stepping them. Other packages use them through `Board`."""

from typing import Any, Literal, get_args

import numpy as np

from gpulife.core.cells import places
from gpulife.core.cells.geometry import TILE, Grid, Rect
from gpulife.core.cells.places import Places
from gpulife.core.cells.tiles import Tiles
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.engine import kernels, limits, transfer
from gpulife.gpu.engine.layout import TEXEL, TILE_TEXELS, Slots
from gpulife.gpu.engine.pool import MISSING
from gpulife.gpu.engine.stepper import Stepper
from gpulife.gpu.gl.rects import Offsets, Rects

Mode = Literal["add", "erase", "toggle", "whole tiles"]
MODES: tuple[Mode, ...] = get_args(Mode)
_ADD_WHERE_ALLOWED = 4  # blit.frag has this mode besides those in MODES.
_DENSITY_DIGITS = 24
# Clearing both sides of a tile takes about a quarter of the time of any other pass over it.
_CLEARS_A_DRAW = 4


def blit(stepper: Stepper, tiles: Tiles, mode: Mode, expected: int = 0) -> None:
    """Combines one batch of tiles with the board, and makes room for `expected` more tiles.

    A batch of plane 0 is combined by the mode, and leaves each cell that it touches alive or dead. Batches of
    the other planes then add the ages of dying cells.
    """
    pool = stepper.pool
    if mode == "erase" or tiles.plane:  # Neither can put a cell on a blank tile.
        tiles = tiles.select(pool.index.find(tiles.places) != MISSING)
    if not len(tiles.positions):
        return
    slots = stepper.store.hold(tiles.places, expected=expected)
    stepper.edited(slots)
    mask, corners = transfer.upload(stepper.gpu, tiles)
    where = pool.rects(slots, corners - pool.layout.corners(slots))
    front = stepper.planes(stepper.front)

    def combine(plane: int, mode: int) -> None:
        _rewrite(stepper, plane, "blit.frag", *where, mask=mask, allowed=front[0], mode=mode)

    combine(tiles.plane, _ADD_WHERE_ALLOWED if tiles.plane else MODES.index(mode))
    for plane in () if tiles.plane else range(1, len(front)):
        if mode == "whole tiles":
            stepper.gpu.draw("zero.frag", front[plane].target, where[0])
        else:
            combine(plane, MODES.index("erase"))


def clear(stepper: Stepper, tiles: Places) -> Job[None]:
    """Empties those tiles on both sides of the board, so that they can be freed without being stepped."""
    for part in stepper.pool.slices(tiles, _CLEARS_A_DRAW):
        slots = _slots_of(stepper, part)
        stepper.edited(slots)
        for plane in (*stepper.planes(stepper.front), *stepper.planes(stepper.back)):
            stepper.gpu.draw("zero.frag", plane.target, stepper.pool.rects(slots)[0])
        yield


def fill(stepper: Stepper, rect: Rect, density: float, seed: int) -> Job[None]:
    """Replaces the cells of a rectangle with soup. At density 0 that clears it."""
    pool, rect = stepper.pool, rect.intersection(stepper.grid.extent)
    chance, digits = round(density * 2**_DENSITY_DIGITS), _DENSITY_DIGITS
    while digits and not chance % 2:
        chance, digits = chance // 2, digits - 1
    if not chance:
        tiles = pool.index.places[places.touching(pool.index.places, rect)]
    else:
        if rect.in_blocks(TILE).area > pool.layout.capacity:
            limits.check_soup(stepper.gpu, rect[2:], pool.tile_bytes)
        tiles = places.under(rect)
        # The tiles get their slots all at once, so that they lie side by side.
        stepper.edited(stepper.store.hold(tiles))
    texels, cells = zip(*map(divmod, rect.sides, TEXEL * 2), strict=True)
    keys = tuple(np.random.SeedSequence(seed % 2**128).generate_state(2).tolist())
    soup: dict[str, Any] = {"areaTexels": texels, "areaCells": cells, "seed": keys}
    for part in pool.slices(tiles):
        slots = stepper.store.hold(part)
        stepper.edited(slots)
        where = pool.rects(
            slots, places.positions_of(part) * np.array(TILE_TEXELS, np.int32) - pool.layout.corners(slots)
        )
        _rewrite(stepper, 0, "soup.frag", *where, chance=chance, digits=digits, **soup)
        for plane in range(1, len(stepper.front.planes)):
            _rewrite(stepper, plane, "soup.frag", *where, chance=0, digits=0, **soup)
        yield


def change_grid(stepper: Stepper, grid: Grid) -> None:
    """Gives the board another grid, and removes the cells that lie outside it. No cell moves."""
    limits.check_grid(grid)
    held, inside = places.bounds_of(stepper.pool.index.places), grid.extent
    stepper.drop(stepper.pool.index.slots[~places.touching(stepper.pool.index.places, inside)])
    for outside in held.without(inside):
        complete(fill(stepper, outside, 0, 0))
    stepper.store.change_grid(grid)


def copy(source: Stepper, empty: Stepper, tiles: Places) -> Job[None]:
    """Copies tiles to an empty board, on whose grid they must lie. Cells in states that its rule lacks are
    left out."""
    states, pool = empty.runner.rule.states, empty.pool
    empty.edited(empty.store.hold(tiles))
    for part in pool.slices(tiles):
        old, slots = source.planes(source.front), pool.index.find(part)
        # The ages are needed only to tell which cells to leave out.
        ages = old if states < source.runner.rule.states else old[:1]
        offsets = source.pool.layout.corners(source.pool.index.find(part)) - pool.layout.corners(slots)
        for plane, new in zip(old, empty.planes(empty.front), strict=False):
            empty.gpu.draw(
                "younger.frag",
                new.target,
                *pool.rects(slots, offsets),
                defines={"PLANES": len(ages)},
                source=plane,
                oldest=states - 2,
                **kernels.plane_inputs(ages),
            )
        yield


def _slots_of(stepper: Stepper, tiles: Places) -> Slots:
    """Returns the slots of those tiles that have one."""
    slots = stepper.pool.index.find(tiles)
    return slots.compress(slots != MISSING)


def _rewrite(
    stepper: Stepper, plane: int, shader: str, rects: Rects, offsets: Offsets, **arguments: Any
) -> None:
    """Runs an editing shader on one plane. A pass cannot read the texture that it draws on, so the result
    goes to the back side and is copied from there."""
    front, back = (stepper.planes(side)[plane] for side in (stepper.front, stepper.back))
    stepper.gpu.draw(shader, back.target, rects, offsets, cells=front, **arguments)
    stepper.gpu.draw("copy.frag", front.target, rects, source=back)
