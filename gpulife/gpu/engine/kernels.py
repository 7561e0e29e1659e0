"""Describes the variants of the two kernels, step.frag and step.comp, and launches them."""

import re
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Point
from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.engine.layout import TILE_TEXELS
from gpulife.gpu.engine.links import Links
from gpulife.gpu.engine.pool import Format
from gpulife.gpu.gl.device import Gpu, Surface
from gpulife.gpu.gl.programs import Defines

KernelName = Literal["fragment", "compute"]
KERNELS: tuple[KernelName, ...] = get_args(KernelName)
KernelChoice = Literal["auto", KernelName]
KERNEL_CHOICES: tuple[KernelChoice, ...] = get_args(KernelChoice)
# An extra is what a pass writes besides the planes. "reach" is every cell that has lived, "counts" is the
# population of each generation, and "marks" is where cells change (see changes.glsl). "lives" is the marks
# together with the number of generations in which each cell lives.
Extra = Literal["reach", "counts", "marks", "lives"]
LIVES = "lives 0", "lives 1", "lives 2"
EXTRA_LAYERS: dict[Extra | None, dict[str, Format]] = {
    None: {},
    "reach": {"reach": Format()},
    "counts": {"counts": Format(2)},
    "marks": {"marks": Format(1)},
    "lives": {"marks": Format(1)} | dict.fromkeys(LIVES, Format()),
}
# This is the kind of edge that a variant must handle. "in place" means that there is no edge, and no link to
# follow either, since each tile's neighbours lie around it in the pool.
Edge = Literal["in place", "none", "dead", "seam"]
DEEPEST = 8  # A pass takes at most this many generations, which is the width of a texel's halo.
COMPUTE_GROUP, TILES_A_GROUP = 128, 7  # These must match step.comp.
_MOST_OUTPUTS = 8  # Every driver allows this many outputs in one draw.
_NVIDIA = re.compile("nvidia|geforce|quadro", re.IGNORECASE)


Planes = tuple[Surface, ...]  # planes.glsl says what each plane holds.


class Variant(NamedTuple):
    """One way to compile and run a kernel. The compute kernel has no variant for a seam, for "counts" or for
    "lives"."""

    kernel: KernelName
    generations: int
    edge: Edge
    extra: Extra | None = None
    patch: Point = TILE_TEXELS  # Each listed number stands for a patch of this size, in texels.
    # The turn is 1 if the pass starts at an odd generation and the rule has another circuit for those.
    turn: int = 0

    @property
    def shader(self) -> str:
        return "step.frag" if self.kernel == "fragment" else "step.comp"

    def defines(self, circuit: Defines, renderer: str) -> Defines:
        return {
            **circuit,
            "FIRST_OUTPUT": 0,
            "OUTPUTS": min(int(circuit["PLANES"]) + len(EXTRA_LAYERS[self.extra]), _MOST_OUTPUTS),
            "FOR_NVIDIA": bool(_NVIDIA.search(renderer)),
            "FOR_RADEON": "radeon" in renderer.lower(),
            # step.comp takes the number of generations as a uniform instead.
            "GENERATIONS": self.generations if self.kernel == "fragment" else 0,
            "LINKED": self.edge != "in place",
            "MASKED": self.edge in ("dead", "seam"),
            "SEAM": self.edge == "seam",
            "PATCH_ACROSS": self.patch[0],
            "PATCH_DOWN": self.patch[1],
            "AS_POINTS": self.patch[0] == self.patch[1],
            "KEEPS_REACH": self.extra == "reach",
            "COUNTING": self.extra == "counts",
            "MARKS_CHANGES": self.extra in ("marks", "lives"),
            "COUNTS_LIVES": self.extra == "lives",
        }


class Textures(NamedTuple):
    """Holds all that a pass reads and writes."""

    planes: Planes
    written: Planes  # The next planes come first, and then the extra's layers.
    links: Links
    extra: Extra | None = None
    reach: Surface | None = None  # This is the reach before the pass.


def plane_inputs(planes: Planes) -> dict[str, Any]:
    """Returns the uniforms of planes.glsl, with plane 0 as `cells`."""
    return {"cells": planes[0]} | {f"age{bit}": plane for bit, plane in enumerate(planes[1:])}


def available_kernels(gpu: Gpu) -> tuple[KernelName, ...]:
    return KERNELS if gpu.context.version_code >= 430 else ("fragment",)


def check_choice(gpu: Gpu, name: str) -> None:
    if name not in KERNEL_CHOICES:
        raise GpulifeError(f"kernel must be 'auto', 'fragment' or 'compute', not {name!r}")
    if name not in ("auto", *available_kernels(gpu)):
        raise GpulifeError(
            f"the compute kernel needs OpenGL 4.3 and this driver offers {gpu.version}: "
            "use the fragment kernel"
        )


def launch(
    gpu: Gpu, variant: Variant, defines: Defines, listed: NDArray[np.int32], textures: Textures
) -> None:
    """Runs a kernel on numbers from a plan. Those are patches or squares for the fragment kernel, and slots
    for the compute kernel."""
    planes, written, links, _, reach = textures
    uniforms = {"reach": reach, **links.uniforms, **plane_inputs(planes)}
    if variant.kernel == "fragment":
        for first in range(0, len(written), _MOST_OUTPUTS):
            some = written[first : first + _MOST_OUTPUTS]
            defines = {**defines, "FIRST_OUTPUT": first, "OUTPUTS": len(some)} if first else defines
            gpu.draw_listed(variant.shader, some[-1].target_after(some[:-1]), listed, defines, **uniforms)
        return
    for unit, image in enumerate(written):
        image.texture.bind_to_image(unit, read=False, write=True)
    groups = -(-len(listed) // TILES_A_GROUP)
    gpu.dispatch(
        variant.shader,
        groups,
        listed,
        defines,
        tileCount=len(listed),
        generations=variant.generations,
        **uniforms,
    )
