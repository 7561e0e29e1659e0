"""One pass of 1, 2, 4 or 8 generations over a set of tiles, by either kernel."""

from typing import Literal, NamedTuple, get_args

import moderngl
import numpy as np
from numpy.typing import NDArray

from gpulife.core.errors import GpulifeError
from gpulife.core.geometry import Grid
from gpulife.core.rule import Rule
from gpulife.core.tiles import TILE
from gpulife.gpu import tiling
from gpulife.gpu.device import Gpu, Rects, Surface
from gpulife.gpu.tiling import TEXEL, TILE_TEXELS, TileMap

KernelName = Literal["fragment", "compute"]
KERNELS: tuple[KernelName, ...] = get_args(KernelName)
DEEPEST = 8  # generations in a pass: the width of a texel's halo

# Leaving out the edge masks saves a sixth of the work but costs a second program and draw.
_SEPARATE_RIM_FROM = 2048 * 2048
_RIM_TEXELS = 4  # rasterisers shade in blocks of up to 4x4, so a thinner rim is no cheaper


class Side(NamedTuple):
    """One half of the ping-pong."""

    cells: Surface
    reach: Surface | None
    target: moderngl.Framebuffer  # both of the above


class Slice(NamedTuple):
    """As much of a pass as is drawn without a pause."""

    tiles: NDArray[np.int32]  # positions, for the compute kernel
    inner: Rects  # texels whose halo lies on the grid
    rim: Rects
    cells: int


def available_kernels(gpu: Gpu) -> tuple[KernelName, ...]:
    return KERNELS if gpu.context.version_code >= 430 else ("fragment",)


def check_kernel(gpu: Gpu, name: str) -> None:
    if name not in KERNELS:
        raise GpulifeError(f"kernel must be 'fragment' or 'compute', not {name!r}")
    if name not in available_kernels(gpu):
        raise GpulifeError(
            f"the compute kernel needs OpenGL 4.3 and this driver offers {gpu.version}: "
            "use the fragment kernel"
        )


class Kernel:
    def __init__(self, gpu: Gpu, name: KernelName, box: Grid, many_boxes: bool) -> None:
        self._gpu, self._name, self._box, self._many_boxes = gpu, name, box, many_boxes
        self._wraps = box.edges == "wrap"
        _, _, columns, rows = box.rect.in_blocks(TILE)
        self._pitch = columns * TILE_TEXELS[0], rows * TILE_TEXELS[1]
        self._planned: TileMap | None = None
        self._plan: list[Slice] = []

        def inner_end(cells: int, texel: int) -> int:
            return max(_RIM_TEXELS, (cells - DEEPEST) // texel // _RIM_TEXELS * _RIM_TEXELS)

        rim, far = _RIM_TEXELS, gpu.max_texture
        right, bottom = inner_end(box.width, TEXEL[0]), inner_end(box.height, TEXEL[1])
        if many_boxes or (not self._wraps and box.rect.area < _SEPARATE_RIM_FROM):
            right = bottom = rim
        self._inner = np.array([[rim, rim, right, bottom]], np.int32)
        self._rim = tiling.whole(far, far)
        if right > rim and bottom > rim:
            strips = (0, 0, far, rim), (0, bottom, far, far), (0, rim, rim, bottom), (right, rim, far, bottom)
            self._rim = np.array(strips, np.int32)
        if self._wraps:  # padding is never drawn, and so stays dead
            used = tiling.whole(-(-box.width // TEXEL[0]), -(-box.height // TEXEL[1]))
            self._rim = tiling.clipped(self._rim, used)

    def plan(self, awake: TileMap) -> list[Slice]:
        if awake is not self._planned:
            parts = tiling.slices(tiling.cover(awake), self._gpu.slice_tiles)
            self._planned, self._plan = awake, [self._slice(part) for part in parts]
        return self._plan

    def run(self, part: Slice, rule: Rule, generations: int, front: Side, back: Side, trace: bool) -> None:
        defines = {
            "BIRTHS": sum(1 << count for count in rule.births),
            "SURVIVALS": sum(1 << count for count in rule.survivals),
            "GENERATIONS": generations,
            "MANY_BOXES": self._many_boxes,
            "TRACE": trace,
        }
        uniforms = {
            "cells": front.cells,
            "reach": front.reach,
            "boxSize": (self._box.width, self._box.height),
            "boxPitch": self._pitch,
        }

        def draw(rects: Rects, masked: bool, seam: bool) -> None:
            variant = defines | {"MASKED": masked, "SEAM": seam}
            target = back.target if trace else back.cells.target
            self._gpu.draw("step.frag", target, rects, defines=variant, **uniforms)  # type: ignore[arg-type]

        if self._name == "compute":
            back.cells.texture.bind_to_image(0, read=False, write=True)
            count = len(part.tiles)
            groups = -(-count * TILE_TEXELS[0] // 64)
            self._gpu.dispatch(
                "step.comp", groups, part.tiles, defines | {"MASKED": True}, tileCount=count, **uniforms
            )
        else:
            draw(part.inner, masked=False, seam=False)
        if self._wraps or self._name == "fragment":
            draw(part.rim, masked=True, seam=self._wraps)

    def _slice(self, rects: Rects) -> Slice:
        tiles: NDArray[np.int32] = np.empty((0, 2), np.int32)
        if self._name == "compute":
            blocks = [np.mgrid[top:bottom, left:right] for left, top, right, bottom in rects.tolist()]
            tiles = np.hstack([block.reshape(2, -1) for block in blocks])[::-1].T.astype(np.int32, order="C")
        texels = tiling.tile_rects(rects)
        inner, rim = tiling.clipped(texels, self._inner), tiling.clipped(texels, self._rim)
        return Slice(tiles, inner, rim, tiling.area(rects) * TILE * TILE)
