"""Makes OpenGL contexts, including the shared one that is used when there is no window."""

import functools
import os
import re
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import moderngl

from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.gl import current
from gpulife.gpu.gl.device import Gpu

T = TypeVar("T")
# NVIDIA's driver gives exactly the version that is asked for, and the compute kernel needs 4.3.
_VERSIONS = (4, 3), (3, 3)
_MOST_DEVICES = 32
_DRIVER_ADVICE = (
    "install a graphics driver (on Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri)"
    if sys.platform == "linux"
    else "install or update your graphics driver"
)


def with_best_version(create: Callable[[tuple[int, int]], T], advice: str = _DRIVER_ADVICE) -> T:
    """Returns what `create` makes with the newest OpenGL version that works. If none works, the error ends
    with `advice`."""
    for version in _VERSIONS:
        try:
            return create(version)
        except Exception as error:  # moderngl raises nothing more specific.
            failure = error
    raise GpulifeError(f"OpenGL 3.3 is not available ({cause_of(failure)}): {advice}")


def cause_of(error: Exception) -> str:
    """Returns the error's message as one line, without the b'...' in which glfw wraps its messages."""
    return re.sub(r".*\bb'(.*)'$", r"\1", " ".join(str(error).split()))


def standalone_context() -> moderngl.Context:
    """Makes a context that has no window. On Linux it uses the first EGL device that works."""

    def create(version: tuple[int, int], **backend: Any) -> moderngl.Context:
        return moderngl.create_context(100 * version[0] + 10 * version[1], standalone=True, **backend)

    if sys.platform != "linux":
        return with_best_version(create)
    # glcontext obeys this variable, whichever device index it is passed.
    if index := os.environ.get("GLCONTEXT_DEVICE_INDEX"):
        advice = f"GLCONTEXT_DEVICE_INDEX is {index!r}; try 0, 1 and so on"
        return with_best_version(functools.partial(create, backend="egl"), advice)
    failures = []
    # EGL also lists devices that have no driver, or that we may not open.
    for device in range(_MOST_DEVICES):
        try:
            return with_best_version(functools.partial(create, backend="egl", device_index=device))
        except GpulifeError as error:
            failures.append(error)
            if "requested device index" in str(error):  # There are no more devices.
                break
    raise failures[0]


def in_lasting_thread(create: Callable[[], moderngl.Context]) -> moderngl.Context:
    """Makes a context in a thread that never ends, and then makes it current in the calling thread.

    On Windows a context draws through a hidden window, which ends with the thread that made it.
    """
    made: Future[moderngl.Context] = Future()

    def make_and_stay() -> None:
        try:
            context = create()
            current.release()
        except BaseException as error:
            made.set_exception(error)
        else:
            made.set_result(context)
            threading.Event().wait()

    threading.Thread(target=make_and_stay, name="gpulife context", daemon=True).start()
    made.result().__enter__()
    return made.result()


@functools.cache
def headless_gpu() -> Gpu:
    """Returns the GPU for work without a window. The whole process shares it, so that each shader is compiled
    only once."""
    thread_may_end = sys.platform == "win32" and threading.current_thread() is not threading.main_thread()
    # moderngl.get_context() gives the newest context, which must stay the caller's own.
    default = moderngl._store.default_context  # type: ignore[attr-defined]
    context = in_lasting_thread(standalone_context) if thread_may_end else standalone_context()
    moderngl._store.default_context = default  # type: ignore[attr-defined]
    return Gpu(context)
