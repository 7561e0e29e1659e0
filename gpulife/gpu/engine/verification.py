"""Checks the driver, by running a variant of a kernel on a small soup and comparing that with the CPU.

The soup lies across the corner of four tiles that are out of order in their pool, so every link is used.
"""

import functools
from contextlib import closing

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import places
from gpulife.core.cells.geometry import TILE, Edges, Grid, Rect
from gpulife.core.rules.rule import Rule
from gpulife.core.rules.soups import Soups
from gpulife.gpu.engine import kernels
from gpulife.gpu.engine.activity import FINE
from gpulife.gpu.engine.kernels import EXTRA_LAYERS, LIVES, Textures, Variant
from gpulife.gpu.engine.layout import TEXEL, TILE_TEXELS, Layout
from gpulife.gpu.engine.links import Links
from gpulife.gpu.engine.pool import Format, Pool
from gpulife.gpu.engine.probe import Probe
from gpulife.gpu.gl.device import Gpu
from gpulife.gpu.gl.programs import Defines

States = NDArray[np.uint8]  # [y, x]
# Each kernel gets a soup whose edges fall inside texels. The compute kernel's is wider, because it has
# different code for each column of a tile, and for the cells just beyond the tile.
_SOUPS = {"fragment": Rect(-30, -17, 59, 35), "compute": Rect(-TILE, -21, TILE + 5, 43)}
_TILES = Rect(-TILE, -TILE, 2 * TILE, 2 * TILE)
_SCRAMBLING = Layout(3, 3)  # In this layout, no two of those tiles lie side by side.
_IN_ORDER = Layout(3, 3, (-1, -1))
_EDGES: dict[kernels.Edge, Edges] = {"in place": "open", "none": "open", "dead": "dead", "seam": "wrap"}


def fault_of(gpu: Gpu, rule: Rule, variant: Variant, defines: Defines) -> str | None:
    """Returns what is wrong with the variant on this driver, or None if it gives the right results."""
    soup, policy = _SOUPS[variant.kernel], FINE._replace(patch=variant.patch)
    grid = Grid.of(soup, _EDGES[variant.edge])
    history = _history(soup, rule, grid.edges, variant.turn, variant.generations)
    with closing(Pool(gpu, _IN_ORDER if variant.edge == "in place" else _SCRAMBLING)) as pool:
        slots = pool.add(places.under(_TILES))
        boxes = [(x, y, *TILE_TEXELS) for x, y in pool.layout.corners(slots).tolist()]
        before, after = ([f"{side}{plane}" for plane in range(rule.planes)] for side in "ab")
        extras = EXTRA_LAYERS[variant.extra]
        for name, format in (dict.fromkeys(before + after, Format()) | extras).items():
            pool.add_layer(name, format)
        layers = pool.layers
        for name, plane in zip(before, _planes(history[0], rule), strict=True):
            for box, texels in zip(boxes, _packed(plane), strict=True):
                layers[name].texture.write(texels, viewport=box)

        def read(name: str) -> NDArray[np.uint32]:
            return np.stack([layers[name].read(box) for box in boxes])

        def holds(name: str, cells: NDArray[np.bool_]) -> bool:
            return np.array_equal(read(name), _packed(cells))

        patches, planes = policy.patches_of(slots), tuple(layers[name] for name in before)
        try:
            with closing(Links(pool, grid)) as links:
                written = tuple(layers[name] for name in (*after, *extras))
                textures = Textures(planes, written, links, variant.extra, planes[0])
                kernels.launch(gpu, variant, defines, patches, textures)
                reports = Probe(gpu, variant.patch, 0, patches, [(written[0], planes[0])]).take()
        except moderngl.Error as error:
            gpu.check_alive()
            return f"does not compile ({' '.join(str(error).replace('=', '').split())[:200]})"

        if not all(map(holds, after, _planes(history[-1], rule))):
            return "gives wrong cells"
        differs = (read(after[0]) != read(before[0])).reshape(
            4, -1, variant.patch[1], policy.across, variant.patch[0] * 4
        )
        if not np.array_equal(reports > 0, differs.any(axis=(2, 4)).ravel()):
            return "loses track of where cells change"
        if variant.extra == "reach" and not holds("reach", np.any(history, axis=0)):
            return "loses track of the cells that have lived"
        if variant.extra == "counts":
            counts = read("counts").view(np.uint8).sum(axis=(0, 1, 2))
            if not np.array_equal(counts[: variant.generations], np.count_nonzero(history[1:], axis=(1, 2))):
                return "counts cells wrongly"
        if variant.extra == "lives":
            lives = sum((states == 1 for states in history[1:-1]), np.zeros_like(history[0]))
            if not all(holds(name, lives >> bit & 1 == 1) for bit, name in enumerate(LIVES)):
                return "counts cells' lives wrongly"
    return None


@functools.lru_cache(maxsize=32)
def _history(soup: Rect, rule: Rule, edges: Edges, start: int, steps: int) -> list[States]:
    """Returns the cells of all four tiles at generation `start`, and after each of `steps` steps on the
    CPU."""
    chance = np.random.default_rng(0)
    some = chance.integers(rule.states, size=(soup.height, soup.width), dtype=np.uint8)
    cells = np.where(chance.random(some.shape) < 0.75, chance.random(some.shape) < 0.4, some)
    if edges == "open":  # The soup needs room to spread.
        inner = soup.intersection(_TILES.grown(-kernels.DEEPEST))
        cells = np.pad(cells[: inner.height, : inner.width], kernels.DEEPEST)
        soup = inner.grown(kernels.DEEPEST)
    history = np.zeros((steps + 1, _TILES.height, _TILES.width), np.uint8)
    for step, tiles in enumerate(history):
        if step:
            # The CPU steps a torus, which a dead border turns into a grid with dead edges.
            border = 0 if edges == "wrap" else 1
            soups = Soups([rule], np.pad(cells, (0, border)))
            soups.generation = start + step - 1
            soups.step()
            cells = soups.cells[0, : soup.height, : soup.width]
        tiles[soup.moved(TILE, TILE).slices] = cells
    return list(history)


def _planes(states: States, rule: Rule) -> list[NDArray[np.bool_]]:
    return [states > 0, *((states > 1) & (states - 1 >> bit & 1 == 1) for bit in range(rule.planes - 1))]


def _packed(cells: NDArray[np.bool_]) -> NDArray[np.uint32]:
    """Packs the cells into texels as in cells.glsl, indexed by [tile, y, x, channel]."""
    rows = np.packbits(cells, axis=1, bitorder="little").view("<u2")
    by_tile = rows.reshape(2, TILE_TEXELS[1], TEXEL[1], 2, TILE_TEXELS[0]).transpose(0, 3, 1, 4, 2)
    return np.ascontiguousarray(by_tile).view("<u4").reshape(4, TILE_TEXELS[1], TILE_TEXELS[0], 4)
