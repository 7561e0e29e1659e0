"""Chooses a kernel for "auto" by timing both, once for each card, driver and version of gpulife."""

import hashlib
import math
from contextlib import closing, suppress
from importlib import metadata
from pathlib import Path
from weakref import WeakKeyDictionary

import platformdirs

from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.engine import edits, passes
from gpulife.gpu.engine.kernels import DEEPEST, KERNELS, KernelName, available_kernels
from gpulife.gpu.engine.shared_job import SharedJob
from gpulife.gpu.engine.stepper import Stepper
from gpulife.gpu.gl.device import Gpu, OutOfMemory

MANY_TILES = 1024  # With fewer tiles than this, a GPU waits for the host whichever kernel it runs.
# The compute kernel must be this many times as fast, because the fragment kernel is better tested.
CLEAR_WIN = 1.15
_TRIAL_SIZE = 8192, 8192
_ROUNDS, _ROUND_SECONDS = 4, 0.004

_trials: WeakKeyDictionary[Gpu, SharedJob[KernelName]] = WeakKeyDictionary()


def fastest_kernel(gpu: Gpu) -> Job[KernelName]:
    """Returns the kernel that is faster on this GPU for boards of many tiles."""
    if gpu.is_software or "compute" not in available_kernels(gpu) or passes.compute_fault(gpu):
        return "fragment"
    if gpu not in _trials:
        _trials[gpu] = SharedJob(lambda: _choose(gpu))
    try:
        return (yield from _trials[gpu].result())
    except OutOfMemory:  # The trial is tried again later, when there may be room for it.
        return "fragment"


def answer_file(gpu: Gpu) -> Path:
    """Returns the file in the user's cache that remembers the choice for this GPU."""
    driver = f"{gpu.name}\n{gpu.version}\n{metadata.version('gpulife')}"
    name = f"kernel-{hashlib.sha256(driver.encode()).hexdigest()[:16]}"
    return platformdirs.user_cache_path("gpulife", appauthor=False) / name


def _choose(gpu: Gpu) -> Job[KernelName]:
    path = answer_file(gpu)
    with suppress(OSError, ValueError):
        return KERNELS[KERNELS.index(path.read_text(encoding="ascii"))]
    seconds = yield from _seconds_a_pass(gpu)
    wins = seconds["fragment"] > CLEAR_WIN * seconds["compute"] and not passes.compute_fault(gpu)
    kernel: KernelName = "compute" if wins else "fragment"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(kernel, encoding="ascii")
    return kernel


def _seconds_a_pass(gpu: Gpu) -> Job[dict[KernelName, float]]:
    """Returns each kernel's best time for a pass, over a few rounds in which they take turns. The first round
    also compiles them."""
    grid, best = Grid(*_TRIAL_SIZE), dict.fromkeys(KERNELS, math.inf)
    with closing(Stepper(gpu, grid, LIFE, "fragment")) as stepper:
        yield from edits.fill(stepper, grid.rect, 0.5, seed=0)
        for kernel in KERNELS * _ROUNDS:
            stepper.runner.wanted = kernel
            count = min(64, max(1, int(_ROUND_SECONDS / max(best[kernel], 1e-9))))
            spent = yield from _timed_passes(gpu, stepper, count)
            best[kernel] = min(best[kernel], spent / count)
    return best


def _timed_passes(gpu: Gpu, stepper: Stepper, count: int) -> Job[float]:
    """Returns the seconds that `count` passes take. It pauses only before them, so that nothing else is drawn
    while the clock runs."""
    yield
    gpu.finish()
    began = gpu.clock()
    for _ in range(count):
        complete(stepper.step(DEEPEST))
    gpu.finish()
    return gpu.clock() - began
