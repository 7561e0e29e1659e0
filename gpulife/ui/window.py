"""The glfw window, as the editor's host."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

import glfw
from moderngl_window.context.glfw.window import Window as GlfwWindow
from PIL import Image, ImageDraw

from gpulife.core.cells.geometry import Rect
from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.camera import Pixel
from gpulife.editor.modes.mode import Cursor
from gpulife.gpu.gl.context import cause_of, with_best_version
from gpulife.ui import monitors
from gpulife.ui.clipboard import Clipboard
from gpulife.ui.file_dialog import FileDialog

_DEFAULT_SIZE = 1280, 720


class Window(GlfwWindow):
    def __init__(self, size: tuple[int, int] | None, stays_up: bool = False) -> None:
        """A window that `stays_up` remains in full screen when another gets the focus."""
        glfw.ERROR_REPORTING = "raise"
        try:
            glfw.init()
        except glfw.GLFWError as error:
            advice = "start it from a desktop" + (" or set DISPLAY" if sys.platform == "linux" else "")
            raise GpulifeError(
                f"there is no display to open a window on ({cause_of(error)}): {advice}, "
                "or use `gpulife run` and `gpulife render`, which need none"
            ) from None
        # On Windows and macOS a full-screen window lies above all others, so Alt+Tab must minimise it.
        glfw.window_hint(glfw.AUTO_ICONIFY, not stays_up and sys.platform in ("win32", "darwin"))
        glfw.window_hint_string(glfw.X11_CLASS_NAME, "gpulife")
        create = partial(
            super().__init__, title="gpulife", size=size or _DEFAULT_SIZE, aspect_ratio=None, samples=0
        )
        with_best_version(lambda version: create(gl_version=version))
        # From here on, glfw's errors are only such things as an empty clipboard.
        glfw.ERROR_REPORTING = "ignore"
        # Otherwise each clear would also clear a depth buffer that nothing uses.
        self.ctx.screen.depth_mask = False
        self.exit_key = None
        self.handle: Any = self._window
        if size is None:
            self._keep_within_work_area()
        self._windowed = (*glfw.get_window_pos(self.handle), *glfw.get_window_size(self.handle))
        self._dialog, self._clipboard = FileDialog(), Clipboard()
        self._refresh_rate = (0, 60)  # This is the second in which the rate was last asked for, and the rate.
        # Full screen comes back once this file dialog has closed.
        self._fullscreen_after: Future[Path | None] | None = None
        units = self.content_scale * glfw.get_window_size(self.handle)[0] / max(1, self.pixels[0])
        image = crosshair(max(1, round(units)))
        self._crosshair = glfw.create_cursor(image, image.width // 2, image.height // 2)
        self._shown_cursor: Cursor = "arrow"

    def destroy(self) -> None:
        self._dialog.dismiss()
        self._clipboard.close()
        super().destroy()

    def wait_for_input(self, seconds: float) -> None:
        if seconds > 0:
            glfw.wait_events_timeout(seconds)
        else:
            glfw.poll_events()
        if self._fullscreen_after and self._fullscreen_after.done():
            self.is_fullscreen = True

    def on_drop(self, handler: Callable[[list[Path]], None]) -> None:
        """glfw.set_drop_callback raises on a name that is not UTF-8, so this calls the C function itself."""
        setter = glfw.library.glfw.glfwSetDropCallback
        self._drop_callback = setter.argtypes[1](
            lambda _, count, names: handler([Path(os.fsdecode(name)) for name in names[:count]])
        )
        setter(self.handle, self._drop_callback)

    def show_cursor(self, cursor: Cursor) -> None:
        if cursor != self._shown_cursor:
            self._shown_cursor, self.cursor = cursor, cursor != "hidden"
            glfw.set_cursor(self.handle, self._crosshair if cursor == "crosshair" else None)

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and height in pixels. Either may be 0 while the window is minimised."""
        width, height = glfw.get_framebuffer_size(self.handle)
        return width, height

    def to_pixel(self, x: float, y: float) -> Pixel:
        """Converts a position from the pointer's units, which on a HiDPI screen can be larger than pixels."""
        (width, height), units = self.pixels, glfw.get_window_size(self.handle)
        return x * width / max(1, units[0]), y * height / max(1, units[1])

    @property
    def is_minimised(self) -> bool:
        return not all(self.pixels) or bool(glfw.get_window_attrib(self.handle, glfw.ICONIFIED))

    @property
    def content_scale(self) -> float:
        return float(glfw.get_window_content_scale(self.handle)[0])

    @property
    def refresh_seconds(self) -> float:
        """The time between refreshes of the window's monitor. Asking is slow, but the window may be moved to
        another monitor, so we ask once a second.
        """
        if (second := int(time.perf_counter())) != self._refresh_rate[0]:
            monitor = self._monitor()
            rate: int = (monitor.refresh_rate if monitor else 0) or 60
            is_rounded_down = rate in (59, 119, 143, 239)  # Windows reports 59.94 as 59.
            self._refresh_rate = second, rate + 1 if is_rounded_down else rate
        return 1 / self._refresh_rate[1]

    def read_clipboard(self) -> Future[str]:
        return self._clipboard.read()

    def read_clipboard_picture(self) -> Future[bytes]:
        return self._clipboard.read_picture()

    def write_clipboard(self, text: str) -> None:
        self._clipboard.write(text)

    @property
    def is_fullscreen(self) -> bool:
        return bool(glfw.get_window_monitor(self.handle))

    @is_fullscreen.setter
    def is_fullscreen(self, wanted: bool) -> None:
        self._fullscreen_after = None
        if wanted and not self.is_fullscreen and (monitor := self._monitor()):
            self.fill(monitor)
        elif self.is_fullscreen and not wanted:
            glfw.set_window_monitor(self.handle, None, *self._windowed, glfw.DONT_CARE)
        glfw.swap_interval(1)

    def fill(self, monitor: monitors.Monitor) -> None:
        """Goes to full screen on that monitor."""
        self._windowed = (*glfw.get_window_pos(self.handle), *glfw.get_window_size(self.handle))
        glfw.set_window_monitor(self.handle, monitor.handle, 0, 0, *monitor.area[2:], monitor.refresh_rate)
        glfw.swap_interval(1)
        self._wait_for_size(monitor.area[2:])

    def cover(self, area: Rect) -> None:
        """Covers that part of the desktop. Unlike full screen, this lets the display sleep."""
        if glfw.get_platform() == glfw.PLATFORM_WAYLAND:  # Wayland lets no window place itself.
            self.is_fullscreen = True
            return
        glfw.set_window_attrib(self.handle, glfw.DECORATED, False)
        glfw.set_window_attrib(self.handle, glfw.FLOATING, True)
        glfw.set_window_monitor(self.handle, None, *area, glfw.DONT_CARE)
        self._wait_for_size(area[2:])

    def _wait_for_size(self, size: tuple[int, ...]) -> None:
        """The window manager takes a moment, and the first grid should be made for the final size."""
        deadline = time.perf_counter() + 1
        while tuple(glfw.get_window_size(self.handle)) != size and time.perf_counter() < deadline:
            glfw.wait_events_timeout(0.02)

    def ask_path(self, saving: bool, near: Path | None) -> Future[Path | None]:
        was_fullscreen = self.is_fullscreen
        self.is_fullscreen = False  # Otherwise the dialog could open behind the window.
        answer = self._dialog.ask(saving, near)
        self._fullscreen_after = answer if was_fullscreen else None
        return answer

    def _keep_within_work_area(self) -> None:
        """glfw enlarges a new window by the screen's scaling, and on Windows even past its edges."""
        if not (monitor := self._monitor()):
            return
        x, y, across, down = glfw.get_monitor_workarea(monitor.handle)
        left, top, right, bottom = glfw.get_window_frame_size(self.handle)
        room = across - left - right, down - top - bottom
        width, height = glfw.get_window_size(self.handle)
        if min(room) > 0 and (width > room[0] or height > room[1]):
            width, height = min(width, room[0]), min(height, room[1])
            glfw.set_window_size(self.handle, width, height)
            glfw.set_window_pos(
                self.handle, x + left + (room[0] - width) // 2, y + top + (room[1] - height) // 2
            )

    def _monitor(self) -> monitors.Monitor | None:
        """Returns the monitor under the middle of the window."""
        (x, y), (width, height) = glfw.get_window_pos(self.handle), glfw.get_window_size(self.handle)
        return monitors.at((x + width // 2, y + height // 2))


def crosshair(scale: int) -> Image.Image:
    """Returns the cursor: four ticks around a gap that has room for a glider. They are outlined, so that they
    show on a light theme too.
    """
    image = Image.new("RGBA", (31, 31))
    for _ in range(4):
        ImageDraw.Draw(image).rectangle((0, 14, 7, 16), fill="white", outline=(0, 0, 0, 200))
        image = image.transpose(Image.Transpose.ROTATE_90)
    return image.resize((31 * scale, 31 * scale), Image.Resampling.NEAREST)
