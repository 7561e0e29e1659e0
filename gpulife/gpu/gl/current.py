"""Releases and restores the context that is current in this thread, whoever made it.

moderngl can switch only to its own contexts, so this module calls the system's libraries directly.
"""

import ctypes
import functools
import sys
from contextlib import suppress
from typing import Any, NamedTuple

_EGL_DRAW, _EGL_READ = 0x3059, 0x305A
_LIBRARIES = {
    "win32": {"wgl": "opengl32"},
    "darwin": {"CGL": "/System/Library/Frameworks/OpenGL.framework/OpenGL"},
}.get(sys.platform, {"egl": "libEGL.so.1", "glX": "libGL.so.1"})


class Current(NamedTuple):
    """Holds all that is needed to make a context current again."""

    make_current: Any  # This function of the system takes `display` and then `handles` as its arguments.
    display: tuple[int | None, ...]
    handles: tuple[int | None, ...]  # The surfaces come first, and the context is last.

    def restore(self) -> None:
        self.make_current(*map(ctypes.c_void_p, self.display + self.handles))


def release() -> Current | None:
    """Leaves no context current in this thread, so that another thread can take it. Returns the context that
    was current, if any."""
    for prefix, library in _libraries().items():
        if current := _current(prefix, library):
            current._replace(handles=(None,) * len(current.handles)).restore()
            return current
    return None


def _current(prefix: str, library: ctypes.CDLL) -> Current | None:
    def get(what: str, *arguments: int) -> int | None:
        function = getattr(library, f"{prefix}GetCurrent{what}")
        function.restype = ctypes.c_void_p
        handle: int | None = function(*arguments)
        return handle

    if not (context := get("Context")):
        return None
    if prefix == "egl":
        surfaces = get("Surface", _EGL_DRAW), get("Surface", _EGL_READ)
        return Current(library.eglMakeCurrent, (get("Display"),), (*surfaces, context))
    if prefix == "glX":
        surfaces = get("Drawable"), get("ReadDrawable")
        return Current(library.glXMakeContextCurrent, (get("Display"),), (*surfaces, context))
    if prefix == "wgl":
        return Current(library.wglMakeCurrent, (), (get("DC"), context))
    return Current(library.CGLSetCurrentContext, (), (context,))


@functools.cache
def _libraries() -> dict[str, ctypes.CDLL]:
    loaded = {}
    for prefix, name in _LIBRARIES.items():
        # If a library is missing, the attempt to make a context says what to install.
        with suppress(OSError):
            loaded[prefix] = ctypes.CDLL(name)
    return loaded
