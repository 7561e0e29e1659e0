"""Makes the few OpenGL calls that moderngl does not offer."""

import ctypes
from collections.abc import Callable
from typing import Any

import moderngl

# Each of these extensions has a query for free texture memory, whose first number is in KiB.
_MEMORY_QUERIES = {"GL_NVX_gpu_memory_info": 0x9049, "GL_ATI_meminfo": 0x87FC}


def function(context: moderngl.Context, name: str, *argument_types: Any) -> Callable[..., None]:
    """Returns the OpenGL function of that name, from the loader that moderngl itself uses."""
    return ctypes.CFUNCTYPE(None, *argument_types)(context.mglo._context.load_opengl_function(name))


def free_video_memory(context: moderngl.Context) -> int | None:
    """Returns the free video memory in bytes, or None if the driver does not say."""
    query = next((query for name, query in _MEMORY_QUERIES.items() if name in context.extensions), None)
    if query is None:
        return None
    numbers = (ctypes.c_int * 4)()
    function(context, "glGetIntegerv", ctypes.c_uint, ctypes.POINTER(ctypes.c_int))(query, numbers)
    return int(numbers[0]) * 1024
