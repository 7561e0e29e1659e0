"""The OpenGL context used when there is no window."""

import functools
import sys
from typing import Any

import moderngl

from gpulife.core.errors import GpulifeError
from gpulife.gpu.device import Gpu

DRIVER_ADVICE = (
    "install a graphics driver (on Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri)"
    if sys.platform == "linux"
    else "install or update your graphics driver"
)


@functools.cache
def headless_gpu() -> Gpu:
    """One context serves the whole process, so each shader is compiled once."""
    backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        context = moderngl.create_context(require=330, standalone=True, **backend)
    except Exception as error:  # moderngl raises nothing more specific
        cause = " ".join(str(error).split())
        raise GpulifeError(f"OpenGL 3.3 is not available ({cause}): {DRIVER_ADVICE}") from error
    return Gpu(context)
