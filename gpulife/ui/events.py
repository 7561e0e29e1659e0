"""Sends each of glfw's events either to the overlays or to the editor, never to both."""

import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import glfw
from slimgui import imgui

from gpulife.core.camera import Pixel
from gpulife.editor import commands
from gpulife.editor.drags import Run
from gpulife.editor.editor import Editor
from gpulife.editor.tools import Button
from gpulife.ui.overlays import Overlays
from gpulife.ui.window import Window

_BUTTONS: dict[int, Button] = {0: "left", 1: "right", 2: "middle"}
_NAMED_KEYS = {
    glfw.KEY_SPACE: "Space",
    glfw.KEY_ENTER: "Enter",
    glfw.KEY_KP_ENTER: "Enter",
    glfw.KEY_ESCAPE: "Esc",
    **{getattr(glfw, f"KEY_{name.upper()}"): name for name in ("Tab", "Backspace", "Delete", "Home", "End")},
    **{getattr(glfw, f"KEY_{name.upper()}"): name for name in ("Left", "Right", "Up", "Down")},
    **{getattr(glfw, f"KEY_F{number}"): f"F{number}" for number in range(1, 13)},
}
_DIGIT_KEYS = {first + digit: str(digit) for first in (glfw.KEY_0, glfw.KEY_KP_0) for digit in range(10)}
_IMGUI_KEYS = {
    "Esc": imgui.Key.KEY_ESCAPE,
    **{name: imgui.Key[f"KEY_{name.upper()}_ARROW"] for name in ("Left", "Right", "Up", "Down")},
    **{
        name: imgui.Key[f"KEY_{name.upper()}"]
        for name in ("Enter", "Tab", "Backspace", "Delete", "Home", "End", *"ACVXYZ")
    },
}
_IMGUI_MODIFIERS = {
    glfw.MOD_CONTROL: imgui.Key.MOD_CTRL,
    glfw.MOD_SHIFT: imgui.Key.MOD_SHIFT,
    glfw.MOD_SUPER: imgui.Key.MOD_SUPER,
}
_COMMAND_KEY = glfw.MOD_CONTROL | (glfw.MOD_SUPER if sys.platform == "darwin" else 0)
_FRAMES_TO_REACT = 2  # ImGui's, to a click or a key


class Events:
    """ImGui knows what a click did only some frames later, so what follows a click waits until then.
    Otherwise a letter typed quickly into a field that was just clicked would reach the board."""

    def __init__(self, window: Window, editor: Editor, overlays: Overlays) -> None:
        self._window, self._editor, self._overlays = window, editor, overlays
        self._queue: deque[tuple[bool, Callable[[], None]]] = deque()
        self._pixel: Pixel = window.to_pixel(*glfw.get_cursor_pos(window.handle))
        self._held_by_overlay: set[int] = set()
        self._skip_character = self._copying = False
        self.frames_owed = 0
        self.last_input = time.monotonic()

        def listen(setter: Any, handler: Callable[..., None], must_wait: bool = True) -> None:
            setter(
                window.handle, lambda _, *values: self._queue.append((must_wait, partial(handler, *values)))
            )

        listen(glfw.set_cursor_pos_callback, self._move, must_wait=False)
        listen(glfw.set_cursor_enter_callback, self._enter, must_wait=False)
        listen(glfw.set_mouse_button_callback, self._button)
        listen(glfw.set_scroll_callback, self._scroll)
        listen(glfw.set_key_callback, self._key)
        listen(glfw.set_char_callback, self._character)
        listen(glfw.set_drop_callback, self._drop)
        # These only ask for a frame, which reads the size for itself.
        listen(glfw.set_framebuffer_size_callback, lambda *_: None, must_wait=False)
        listen(glfw.set_window_size_callback, lambda *_: None, must_wait=False)
        listen(glfw.set_window_refresh_callback, lambda: None, must_wait=False)

    @property
    def pending(self) -> bool:
        return bool(self._queue or self.frames_owed)

    def dispatch(self) -> bool:
        """Says if a frame must be drawn."""
        wanted = self.pending
        while self._queue and not (self._queue[0][0] and self.frames_owed):
            self._queue.popleft()[1]()
            self.last_input = time.monotonic()
        return wanted

    def frame_drawn(self) -> None:
        self.frames_owed = max(0, self.frames_owed - 1)
        if self._copying and not self.frames_owed:
            self._copying, self._window.clipboard = False, imgui.get_clipboard_text()
        if not self._editor.tools.drag and self._editor.tools.pointer and self._over_overlay():
            self._editor.tools.move(None)

    def _over_overlay(self) -> bool:
        return bool(self._held_by_overlay) or self._overlays.covers(self._pixel)

    def _move(self, x: float, y: float) -> None:
        self._pixel, tools, scale = self._window.to_pixel(x, y), self._editor.tools, self._overlays.scale
        at = (-1e9, -1e9) if tools.drag else (self._pixel[0] / scale, self._pixel[1] / scale)
        imgui.get_io().add_mouse_pos_event(*at)
        tools.move(self._pixel if tools.drag or not (self._over_overlay() or self._editor.ambient) else None)

    def _enter(self, inside: bool) -> None:
        if not (inside or self._editor.tools.drag or self._held_by_overlay):
            imgui.get_io().add_mouse_pos_event(-1e9, -1e9)
            self._editor.tools.move(None)

    def _button(self, number: int, action: int, modifiers: int) -> None:
        editor, io, pressed = self._editor, imgui.get_io(), action == glfw.PRESS
        if number not in _BUTTONS or editor.ambient:
            return
        # A click beside a field or a menu only closes it.
        for_overlay = not editor.tools.drag and (self._over_overlay() or io.want_text_input)
        if for_overlay if pressed else number in self._held_by_overlay:
            (self._held_by_overlay.add if pressed else self._held_by_overlay.remove)(number)
            scale = self._overlays.scale
            io.add_mouse_pos_event(self._pixel[0] / scale, self._pixel[1] / scale)
            io.add_mouse_button_event(number, pressed)
            self.frames_owed = _FRAMES_TO_REACT
        elif not pressed:
            editor.tools.release(_BUTTONS[number])
        elif editor.atlas:
            if number == 0 and (length := editor.atlas.length_at(self._pixel)):
                self._command(partial(commands.perform, editor, "stamp", editor.atlas.atlas.name(length)))
        else:
            with editor.notices.catching():
                editor.tools.press(_BUTTONS[number], self._pixel, _names(modifiers))

    def _scroll(self, across: float, down: float) -> None:
        editor = self._editor
        if not editor.tools.drag and self._over_overlay():
            imgui.get_io().add_mouse_wheel_event(across, down)
            self.frames_owed = 1
        elif editor.atlas:
            editor.atlas.scroll(-90 * self._overlays.scale * down)
        else:  # with Shift held, macOS turns the wheel sideways
            editor.tools.wheel(down or across * isinstance(editor.tools.drag, Run))

    def _key(self, key: int, scancode: int, action: int, modifiers: int) -> None:
        if action == glfw.RELEASE:
            return
        name, held = _key_name(key, scancode), _names(modifiers)
        self._skip_character = False
        if self._overlays.takes_keys and not self._passes_overlay(name, held):
            self._to_field(name, modifiers)
        elif key in _DIGIT_KEYS and isinstance(self._editor.tools.drag, Run):
            self._skip_character = True  # Shift may be held, and then this key types no digit
            commands.press_key(self._editor, _DIGIT_KEYS[key])
        elif name and "Alt" not in held:
            self._skip_character = True
            self._command(
                partial(commands.press_key, self._editor, "+".join([*held, name]), action == glfw.REPEAT)
            )

    def _passes_overlay(self, name: str, held: list[str]) -> bool:
        closes_sheet = name == "Esc" and self._editor.sheet is not None
        return closes_sheet or name in ("F11", "F12") or ("Ctrl" in held and name in ("O", "Q", "S"))

    def _to_field(self, name: str, modifiers: int) -> None:
        io = imgui.get_io()
        if name not in _IMGUI_KEYS or (len(name) == 1 and not modifiers & _COMMAND_KEY):
            return
        if name == "V":
            imgui.set_clipboard_text(self._window.clipboard[:1000])
        self._copying = name in ("C", "X")
        keys = [*(key for bit, key in _IMGUI_MODIFIERS.items() if modifiers & bit), _IMGUI_KEYS[name]]
        for down in (True, False):
            for key in keys if down else keys[::-1]:
                io.add_key_event(key, down)
        self.frames_owed = _FRAMES_TO_REACT

    def _character(self, code: int) -> None:
        """Punctuation and digits are bound as characters, so that they work on any keyboard layout."""
        if self._skip_character:
            self._skip_character = False
        elif self._overlays.takes_keys:
            imgui.get_io().add_input_character(code)
            self.frames_owed = 1  # or ImGui would put off the next key, and be late to say what it did
        elif not chr(code).isalpha():
            self._command(partial(commands.press_key, self._editor, chr(code)))

    def _drop(self, paths: list[str]) -> None:
        commands.perform(self._editor, "open_path", Path(paths[0]))
        if len(paths) > 1:
            self._editor.notices.warn("Only the first of the dropped files is opened")

    def _command(self, perform: Callable[[], None]) -> None:
        editor = self._editor
        before = editor.sheet, editor.overlays, editor.atlas
        perform()
        if before != (editor.sheet, editor.overlays, editor.atlas) or editor.wants_generation:
            self.frames_owed = 2 * _FRAMES_TO_REACT  # a new window is measured, then shown, then focused


def _names(modifiers: int) -> list[str]:
    bits = {"Ctrl": _COMMAND_KEY, "Shift": glfw.MOD_SHIFT, "Alt": glfw.MOD_ALT}
    return [name for name, bit in bits.items() if modifiers & bit]


def _key_name(key: int, scancode: int) -> str:
    """A letter is the one printed on the key; on a layout with no Latin letters, the one of a US keyboard."""
    if key in _NAMED_KEYS:
        return _NAMED_KEYS[key]
    printed: str = glfw.get_key_name(key, scancode) or ""
    if printed.isascii():
        return printed.upper() if printed.isalpha() else ""
    return chr(key) if glfw.KEY_A <= key <= glfw.KEY_Z else ""
