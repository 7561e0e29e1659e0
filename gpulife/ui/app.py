"""The window's loop: events, the editor's tick, and a frame if anything has changed."""

import signal
import time

import glfw

from gpulife.editor.editor import Editor
from gpulife.editor.launch import Launch
from gpulife.gpu.device import Gpu
from gpulife.ui.events import Events
from gpulife.ui.overlays import Overlays
from gpulife.ui.window import Window

_LONGEST_SLEEP = 0.25  # seconds; Python's signal handlers cannot run during one
_LEAST_BUDGET, _MOST_BUDGET = 0.005, 0.03
_REST, _FADE = 2.5, 0.4  # seconds until the panel leaves a full screen, and for its going
_TOOLTIP_DELAY = 0.2
_ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP")  # by name, for Windows has no SIGHUP


def run_window(launch: Launch) -> list[str]:
    """Returns the warnings that came too late to be shown in it."""
    window = Window(launch.window)
    try:
        if launch.fullscreen:
            window.is_fullscreen = True
            window.wait_for_fullscreen()
        app = App(window, launch)
        for ending in signal.Signals:
            if ending.name in _ENDINGS:
                signal.signal(ending, lambda *_: window.close())
        try:
            while not window.is_closing:
                app.turn()
        finally:  # even a fault of ours must not cost the drawing
            window.visible = False
            warnings = app.editor.close()
        return warnings
    finally:
        window.destroy()


class App:
    def __init__(self, window: Window, launch: Launch) -> None:
        self._window = window
        self._gpu = Gpu(window.ctx)
        self.editor = Editor(self._gpu, window, launch, window.pixels)
        self._overlays = Overlays(self.editor)
        self._events = Events(window, self.editor, self._overlays)
        self._events.frames_owed = 2  # ImGui measures a window in its first frame
        self._frame_seconds = window.frame_seconds
        self._drawing_seconds = 0.0
        self._drawn_at = self._began = time.monotonic()
        self._shown: object = None

    def turn(self) -> None:
        self._wait()
        editor, now = self.editor, time.monotonic()
        self._follow_size()
        news = self._events.dispatch()
        # Where drawing is slow, stepping gets as long as drawing does.
        budget = max(
            self._frame_seconds - self._drawing_seconds - 0.003, self._drawing_seconds, _LEAST_BUDGET
        )
        news |= editor.tick(now, min(budget, _MOST_BUDGET))
        if all(self._window.pixels) and (news or self._timed_state() != self._shown):
            self._began = now
            self.draw()

    def draw(self) -> None:
        window, began = self._window, time.monotonic()
        screen, camera, opacity = window.ctx.screen, self.editor.stage.camera, self._opacity()
        screen.viewport = screen.scissor = (0, 0, camera.width, camera.height)
        self._shown = self._timed_state()
        self.editor.draw(screen)
        self._overlays.draw(screen, began - self._drawn_at, opacity)
        self._gpu.finish()
        self._drawing_seconds, self._drawn_at = time.monotonic() - began, began
        glfw.swap_buffers(window.handle)
        self._events.frame_drawn()
        if window.title != (title := self.editor.documents.title):
            window.title = title
        if window.cursor != (visible := bool(opacity) and not self.editor.ambient):
            window.cursor = visible

    def _wait(self) -> None:
        # Vsync is not to be had everywhere, so the frame rate is capped here too.
        time.sleep(max(0, self._began + 0.97 * self._frame_seconds - time.monotonic()))
        restless = self._events.pending or 0 < self._opacity() < 1
        seconds = 0 if restless else min(_LONGEST_SLEEP, self.editor.seconds_until_busy())
        if seconds > 0.001:
            glfw.wait_events_timeout(seconds)
        else:
            glfw.poll_events()

    def _follow_size(self) -> None:
        stage, pixels = self.editor.stage, self._window.pixels
        resized = pixels != (stage.camera.width, stage.camera.height)
        if all(pixels) and (resized or self._shown is None or self._window.ui_scale != self._overlays.scale):
            self._overlays.scale, self._frame_seconds = self._window.ui_scale, self._window.frame_seconds
            stage.resize_view(pixels, self._overlays.left_margin(pixels[0]))
            self._events.frames_owed = max(2, self._events.frames_owed)

    def _opacity(self) -> float:
        editor = self.editor
        in_use = editor.tools.drag or editor.sheet or editor.atlas or self._overlays.takes_keys
        if in_use or not self._window.is_fullscreen:
            return 1.0
        return max(0.0, min(1.0, 1 - (time.monotonic() - self._events.last_input - _REST) / _FADE))

    def _timed_state(self) -> object:
        """What changes on the screen merely because time passes."""
        resting = time.monotonic() - self._events.last_input
        return self.editor.notices.current(), self._opacity(), min(4, int(resting / _TOOLTIP_DELAY))
