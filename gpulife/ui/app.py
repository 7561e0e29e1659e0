"""The window as the frame loop's screen: its events, its size, and the drawing of a frame."""

import warnings

import glfw

from gpulife.core.system import signals
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import plain
from gpulife.editor.editor import Editor
from gpulife.editor.launch import Launch
from gpulife.editor.loop import Loop
from gpulife.editor.modes.mode import Cursor
from gpulife.gpu.gl.device import ContextLost, Gpu
from gpulife.ui import monitors
from gpulife.ui.events import Events
from gpulife.ui.overlays import Overlays
from gpulife.ui.screensaver import close_on_input
from gpulife.ui.window import Window

# In full screen the panel stays this many seconds after input, and takes this many to fade.
_REST, _FADE = 2.5, 0.4
_LEFT_ALONE = 0.3  # seconds without input
_TOOLTIP_DELAY = 0.2


def run_window(launch: Launch) -> list[str]:
    """Runs the window until it is closed. Returns the warnings that came too late to be shown in it."""
    window = Window(launch.window, stays_up=launch.ambient)
    try:
        _place(window, launch)
        app = App(window, launch)
        signalled: list[int] = []

        def end(number: int, _: object) -> None:
            signalled.append(number)
            window.close()

        with signals.handling(signals.ENDINGS, end), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: app.editor.notices.warn(str(message))
            while True:
                app.run()
                window.visible = False
                try:
                    return app.editor.close()
                except GpulifeError as failure:
                    if signalled or not app.editor.stays_open_after(failure):
                        raise
                window.is_closing, window.visible = False, True
    finally:
        window.destroy()


def _place(window: Window, launch: Launch) -> None:
    monitor = monitors.numbered(launch.monitor) if launch.monitor else None
    if launch.screensaver and (area := monitor.area if monitor else monitors.desktop()):
        window.cover(area)
    elif monitor:
        window.fill(monitor)
    elif launch.fullscreen:
        window.is_fullscreen = True


class App:
    def __init__(self, window: Window, launch: Launch) -> None:
        self._window = window
        self._gpu = Gpu(window.ctx)
        self.editor = Editor(self._gpu, window, launch, window.pixels)
        self._overlays = Overlays(self.editor)
        self._events = Events(window, self.editor, self._overlays)
        if launch.screensaver:
            close_on_input(window)
        self._events.frames_owed = 2  # ImGui only measures a window in its first frame.
        self._shown: object = None
        self.loop = Loop(self.editor, self)

    def run(self) -> None:
        """Turns the loop until the window is asked to close."""
        try:
            while not self._window.is_closing:
                self.loop.turn()
        except ContextLost:  # There is no board left to save.
            raise
        except BaseException:  # Even a fault of ours must not cost the user their drawing.
            self.editor.close()
            raise

    @property
    def refresh_seconds(self) -> float:
        return self._window.refresh_seconds

    @property
    def is_minimised(self) -> bool:
        return self._window.is_minimised

    @property
    def wants_frame(self) -> bool:
        return self._events.pending or 0 < self._opacity() < 1

    def wait_for_input(self, seconds: float) -> None:
        self._window.wait_for_input(seconds)

    def take_input(self) -> bool:
        self._follow_size()
        self.editor.pointer.is_hidden = not self._opacity()
        return self._events.dispatch() or self._timed_state() != self._shown

    def draw(self) -> None:
        screen, camera = self._window.ctx.screen, self.editor.camera
        screen.viewport = (0, 0, camera.width, camera.height)
        before, self._shown = self._shown, self._timed_state()
        self.editor.draw(screen)
        self._overlays.draw(
            screen, self._opacity(), may_lag=self._shown == before and self._only_numbers_change
        )

    def swap(self) -> None:
        window = self._window
        glfw.swap_buffers(window.handle)
        self._events.frame_drawn()
        if window.title != (title := plain(self.editor.saver.title)):
            window.title = title
        window.show_cursor(self._cursor())

    @property
    def _only_numbers_change(self) -> bool:
        """Whether the overlays show nothing new but the figures of a board that runs faster than they can be
        read."""
        editor = self.editor
        is_left_alone = self._gpu.clock() > self._events.last_input + _LEFT_ALONE and not self._events.pending
        is_moving = editor.pointer.drag or editor.camera_controller.is_busy
        has_panel = editor.overlays and self._opacity() == 1
        return is_left_alone and has_panel and editor.playback.is_hurried and not is_moving

    def _cursor(self) -> Cursor:
        pointer = self.editor.pointer
        # The loupe outlines its own cell.
        if pointer.loupe_pixel or not (self._opacity() or pointer.is_aiming):
            return "hidden"
        return "arrow" if self._events.is_over_overlay and not pointer.drag else self.editor.mode.cursor

    def _follow_size(self) -> None:
        editor, window = self.editor, self._window
        pixels, camera = window.pixels, editor.camera
        # Use the system's scaling, or more for a very large window on a system that reports none.
        ui_scale = max(1.0, window.content_scale, pixels[1] // 540 / 2)
        resized = pixels != (camera.width, camera.height)
        if all(pixels) and (resized or self._shown is None or ui_scale != editor.ui_scale):
            editor.ui_scale = ui_scale
            editor.camera_controller.resize_view(
                pixels, self._overlays.left_margin(pixels[0]), window.content_scale
            )
            self._events.frames_owed = max(2, self._events.frames_owed)
        editor.camera_controller.left_margin = self._overlays.left_margin(pixels[0])

    def _opacity(self) -> float:
        """Returns the opacity of the panel, which fades in full screen once the input has stopped."""
        editor = self.editor
        in_use = editor.pointer.drag or editor.is_board_covered or self._overlays.takes_keys
        if in_use or not self._window.is_fullscreen:
            return 1.0
        return max(0.0, min(1.0, 1 - (self._gpu.clock() - self._events.last_input - _REST) / _FADE))

    def _timed_state(self) -> object:
        """Returns a value that changes whenever the passing of time alone calls for a new frame."""
        resting = self._gpu.clock() - self._events.last_input
        recording = self.editor.capture.recording
        tooltips = min(4, int(resting / _TOOLTIP_DELAY))  # ImGui needs a few frames to bring up a tooltip.
        recorded = recording and int(recording.seconds)
        return self.editor.notices.current(), self._opacity(), tooltips, recorded
