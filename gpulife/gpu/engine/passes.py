"""Runs a slice of a pass: picks the variants of a kernel for it, and verifies each before its first use."""

import itertools
import warnings
from dataclasses import dataclass, field
from typing import get_args
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Point
from gpulife.core.rules.rule import LIFE, Rule, tables_of
from gpulife.core.system.errors import Fatal
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import circuit, kernels, verification
from gpulife.gpu.engine.activity import policy_for
from gpulife.gpu.engine.kernels import DEEPEST, Edge, Extra, KernelName, Textures, Variant
from gpulife.gpu.engine.plans import Slice
from gpulife.gpu.gl.device import Gpu
from gpulife.gpu.gl.programs import Defines

_DEEPEST_OF_LARGE_CIRCUITS = 4  # Deeper passes of a large circuit are no faster, and take seconds to compile.
_MOST_PLANES_AT_FULL_DEPTH = 3  # Each plane takes 24 registers.


class WrongKernel(Fatal):
    pass


@dataclass
class _Driver:
    """Remembers which variants have been verified on one driver, and any fault of its compute kernel."""

    verified: dict[Rule, dict[Variant, Defines]] = field(default_factory=dict)
    compute_fault: str | None = None


_drivers: WeakKeyDictionary[Gpu, _Driver] = WeakKeyDictionary()


def compute_fault(gpu: Gpu) -> str | None:
    """Returns why the compute kernel is no longer used on this GPU, or None if no fault has been found."""
    return _drivers.setdefault(gpu, _Driver()).compute_fault


def deepest_for(rule: Rule) -> int:
    is_small = circuit.only_counts(rule) and rule.planes <= _MOST_PLANES_AT_FULL_DEPTH
    return DEEPEST if is_small else _DEEPEST_OF_LARGE_CIRCUITS


def verify_all(gpu: Gpu, kernel: KernelName) -> str | None:
    """Verifies a kernel on Life at every stride and every kind of edge that it handles. Returns the first
    fault, or None."""
    edges: tuple[Edge, ...] = get_args(Edge) if kernel == "fragment" else ("none", "dead")
    patch = policy_for(gpu, kernel).patch
    runner = PassRunner(gpu, kernel, patch, LIFE)
    try:
        for edge, stride in itertools.product(edges, (1, 2, 4, DEEPEST)):
            if runner.kernel != kernel or not runner.verified(Variant(kernel, stride, edge, None, patch)):
                return compute_fault(gpu)
    except WrongKernel as error:
        return str(error)
    return None


class PassRunner:
    """Runs the passes of one rule. A rule is slow to hash, so all that follows from it is looked up once,
    when the runner is made."""

    def __init__(self, gpu: Gpu, kernel: KernelName, patch: Point, rule: Rule) -> None:
        self._gpu, self._patch = gpu, patch
        self._driver = _drivers.setdefault(gpu, _Driver())
        self._verified = self._driver.verified.setdefault(rule, {})
        self.rule, self.deepest = rule, deepest_for(rule)
        # There are two turns if odd and even generations have different circuits, and otherwise one.
        self.turns = len(tables_of(rule))
        self.suits_compute = rule.planes == self.turns == 1
        self.wanted: KernelName = kernel

    @property
    def kernel(self) -> KernelName:
        return self.wanted if self.suits_compute and not self._driver.compute_fault else "fragment"

    def computes(self, extra: Extra | None) -> bool:
        """Returns whether a pass with that extra goes to the compute kernel, which takes only whole tiles."""
        return self.kernel == "compute" and extra not in ("counts", "lives")

    def run(self, part: Slice, start: int, generations: int, textures: Textures) -> None:
        seams, turn = textures.links.seams, start % self.turns
        computes = self.computes(textures.extra)
        if len(part.in_place):
            self._launch(False, "in place", part.in_place, generations, turn, textures)
        if len(part.inner):
            self._launch(computes, "none", part.inner, generations, turn, textures)
        if len(part.rim):
            self._launch(
                computes and not seams, "seam" if seams else "dead", part.rim, generations, turn, textures
            )
        self._gpu.send_off(part.texels)

    def _launch(
        self,
        computes: bool,
        edge: Edge,
        listed: NDArray[np.int32],
        generations: int,
        turn: int,
        textures: Textures,
    ) -> None:
        """Launches one variant. If the compute kernel fails its check, the fragment kernel takes over."""
        variant = Variant(
            "compute" if computes else "fragment", generations, edge, textures.extra, self._patch, turn
        )
        if defines := self.verified(variant):
            kernels.launch(self._gpu, variant, defines, listed, textures)
        else:
            self._launch(False, edge, listed, generations, turn, textures)

    def verified(self, variant: Variant) -> Defines | None:
        """Returns the variant's defines, after verifying it if this is its first use. If it is faulty, the
        result is None for the compute kernel, and the fragment kernel raises `WrongKernel`."""
        gpu, driver = self._gpu, self._driver
        if defines := self._verified.get(variant):
            return defines
        defines = variant.defines(complete(circuit.defines_of(self.rule, variant.turn)), gpu.name)
        fault = verification.fault_of(gpu, self.rule, variant, defines)
        if not fault:
            self._verified[variant] = defines
            return defines
        fault = f"the {variant.kernel} kernel {fault} on {gpu.name}, OpenGL {gpu.version}"
        if variant.kernel == "fragment":
            raise WrongKernel(f"{fault}: update or change that graphics driver")
        driver.compute_fault = fault
        warnings.warn(f"{fault}, so the fragment kernel is used", RuntimeWarning, stacklevel=1)
        return None
