"""The monitors that are switched on, and where they lie on the desktop."""

from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import glfw

from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.system.errors import GpulifeError


class Monitor(NamedTuple):
    handle: Any
    area: Rect
    refresh_rate: int


def listed() -> list[Monitor]:
    """Returns the monitors, with the primary one first."""
    found = []
    for handle in glfw.get_monitors():
        with suppress(ValueError):  # glfw still lists one that has just been switched off, but it has no mode
            mode = glfw.get_video_mode(handle)
            found.append(Monitor(handle, Rect(*glfw.get_monitor_pos(handle), *mode.size), mode.refresh_rate))
    return found


def numbered(number: int) -> Monitor:
    """Returns the monitor with that number, counting from 1."""
    monitors = listed()
    if number > len(monitors):
        known = ", ".join(f"{n} is {one.area.width}x{one.area.height}" for n, one in enumerate(monitors, 1))
        raise GpulifeError(f"there is no monitor {number}: {known or 'none is on'}")
    return monitors[number - 1]


def at(point: Point) -> Monitor | None:
    """Returns the monitor that shows that point, or else the primary one."""
    monitors = listed()
    return next((one for one in monitors if one.area.holds(point)), monitors[0] if monitors else None)


def desktop() -> Rect | None:
    """Returns the rectangle around all the monitors."""
    areas = [one.area for one in listed()]
    return reduce(Rect.around, areas) if areas else None
