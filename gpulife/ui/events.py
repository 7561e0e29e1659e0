"""Sends each of glfw's events either to the overlays or to the editor, never to both."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import glfw
from slimgui import imgui

from gpulife.core.view.camera import Pixel
from gpulife.editor import commands
from gpulife.editor.dispatch import hold_key, perform, press_key, release_key
from gpulife.editor.editor import Editor
from gpulife.editor.tools.aimed import Aimed
from gpulife.editor.tools.pointer import Button
from gpulife.ui.keys import COMMAND_KEY, DIGIT_KEYS, Keystroke, modifier_names
from gpulife.ui.overlays import Overlays
from gpulife.ui.window import Window

_BUTTONS: dict[int, Button] = {0: "left", 1: "right", 2: "middle"}
_IMGUI_KEYS = {
    "Esc": imgui.Key.KEY_ESCAPE,
    **{name: imgui.Key[f"KEY_{name.upper()}_ARROW"] for name in ("Left", "Right", "Up", "Down")},
    **{
        name: imgui.Key[f"KEY_{name.upper()}"]
        for name in ("Enter", "Tab", "Backspace", "Delete", "Home", "End", *"ACXYZ")
    },
}
_IMGUI_MODIFIERS = {
    glfw.MOD_CONTROL: imgui.Key.MOD_CTRL,
    glfw.MOD_SHIFT: imgui.Key.MOD_SHIFT,
    glfw.MOD_SUPER: imgui.Key.MOD_SUPER,
}
_FAR_AWAY = -1e9, -1e9  # ImGui is told that the pointer is here when it should ignore it.
_FRAMES_TO_REACT = 2  # ImGui takes this many frames to react to a click or a key.


class Events:
    """ImGui knows what a click did only some frames later, so what follows a click waits until then.
    Otherwise a letter typed quickly into a field that was just clicked would reach the board."""

    def __init__(self, window: Window, editor: Editor, overlays: Overlays) -> None:
        self._window, self._editor, self._overlays = window, editor, overlays
        # Each event says whether it must wait until no frames are owed, and has the call that handles it.
        self._queue: deque[tuple[bool, Callable[[], None]]] = deque()
        self._pixel: Pixel = window.to_pixel(*glfw.get_cursor_pos(window.handle))
        self._is_inside = bool(glfw.get_window_attrib(window.handle, glfw.HOVERED))
        self._held_by_overlay: set[int] = set()
        self._last_keystroke: Keystroke | None = None  # This is the last key among the events just polled.
        self._held: dict[int, str] = {}  # A release types no character, so its binding is remembered by key.
        self._copying = False
        self.frames_owed = 0  # ImGui needs this many more frames to catch up with the input.
        self.last_input = editor.gpu.clock()

        def listen(setter: Any, handler: Callable[..., None], must_wait: bool = True) -> None:
            setter(
                window.handle, lambda _, *values: self._queue.append((must_wait, partial(handler, *values)))
            )

        listen(glfw.set_cursor_pos_callback, self._move, must_wait=False)
        listen(glfw.set_cursor_enter_callback, self._enter, must_wait=False)
        listen(glfw.set_mouse_button_callback, self._button)
        listen(glfw.set_scroll_callback, self._scroll)
        glfw.set_key_callback(window.handle, self._queue_key)
        glfw.set_char_callback(window.handle, self._queue_character)
        window.on_drop(lambda paths: self._queue.append((True, partial(self._drop, paths))))
        # These only ask for a frame, which reads the size for itself.
        listen(glfw.set_framebuffer_size_callback, lambda *_: None, must_wait=False)
        listen(glfw.set_window_size_callback, lambda *_: None, must_wait=False)
        listen(glfw.set_window_refresh_callback, lambda: None, must_wait=False)

    @property
    def pending(self) -> bool:
        return bool(self._queue or self.frames_owed)

    def dispatch(self) -> bool:
        """Handles the events that need not wait. Returns whether a frame must be drawn."""
        wanted = self.pending
        self._last_keystroke = None
        while self._queue:
            must_wait, handle = self._queue[0]
            if must_wait and self.frames_owed:
                break
            self._queue.popleft()
            handle()
            self.last_input = self._editor.gpu.clock()
        return wanted

    def frame_drawn(self) -> None:
        self.frames_owed = max(0, self.frames_owed - 1)
        if self._copying and not self.frames_owed:
            self._copying = False
            if text := imgui.get_clipboard_text():  # There may have been nothing to copy.
                imgui.set_clipboard_text("")
                self._window.write_clipboard(text)
        # An overlay may have come or gone under a pointer that has not moved.
        pointer = self._editor.pointer
        is_on_board = self._is_inside and not self.is_over_overlay
        if not pointer.drag and is_on_board != bool(pointer.pixel):
            self._editor.mode.move(self._pixel if is_on_board else None)
            if is_on_board == bool(pointer.pixel):  # The mode took the move, so there is something to show.
                self.frames_owed = max(self.frames_owed, 1)

    @property
    def is_over_overlay(self) -> bool:
        return bool(self._held_by_overlay) or self._overlays.covers(self._pixel)

    def _move(self, x: float, y: float) -> None:
        self._pixel = self._window.to_pixel(x, y)
        pointer, scale = self._editor.pointer, self._editor.ui_scale
        at = _FAR_AWAY if pointer.drag else (self._pixel[0] / scale, self._pixel[1] / scale)
        imgui.get_io().add_mouse_pos_event(*at)
        self._editor.mode.move(self._pixel if pointer.drag or not self.is_over_overlay else None)

    def _enter(self, inside: bool) -> None:
        self._is_inside = inside
        if not (inside or self._editor.pointer.drag or self._held_by_overlay):
            imgui.get_io().add_mouse_pos_event(*_FAR_AWAY)
            self._editor.mode.move(None)

    def _button(self, number: int, action: int, modifiers: int) -> None:
        editor, io, pressed = self._editor, imgui.get_io(), action == glfw.PRESS
        if number not in _BUTTONS:
            return
        if pressed:  # A click beside a field or a menu only closes it.
            is_for_overlay = not editor.pointer.drag and (self.is_over_overlay or io.want_text_input)
        else:  # A release goes where its press went.
            is_for_overlay = number in self._held_by_overlay
        if is_for_overlay:
            if pressed:
                self._held_by_overlay.add(number)
            else:
                self._held_by_overlay.remove(number)
            scale = self._editor.ui_scale
            io.add_mouse_pos_event(self._pixel[0] / scale, self._pixel[1] / scale)
            io.add_mouse_button_event(number, pressed)
            self.frames_owed = _FRAMES_TO_REACT
        elif not pressed:
            editor.mode.release(_BUTTONS[number])
        else:
            with editor.notices.catching():
                self._command(
                    partial(editor.mode.press, _BUTTONS[number], self._pixel, modifier_names(modifiers))
                )

    def _scroll(self, across: float, down: float) -> None:
        editor = self._editor
        if not editor.pointer.drag and self.is_over_overlay:
            imgui.get_io().add_mouse_wheel_event(across, down)
            self.frames_owed = 1
        elif isinstance(editor.pointer.drag, Aimed):  # With Shift held, macOS turns the wheel sideways.
            editor.mode.wheel(down or across)
        else:
            editor.mode.wheel(down)

    def _queue_key(self, _: object, key: int, scancode: int, action: int, modifiers: int) -> None:
        stroke = Keystroke.of(key, scancode, modifiers, action == glfw.REPEAT)
        if key in (glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT):
            self._queue.append((True, partial(self._editor.pointer.hold_shift, action != glfw.RELEASE)))
        if action == glfw.RELEASE:
            self._queue.append((True, partial(self._release, stroke)))
        else:
            self._last_keystroke = stroke
            self._queue.append((True, partial(self._type, stroke)))

    def _queue_character(self, _: object, code: int) -> None:
        """glfw reports a character right after the key that typed it, if any did."""
        if self._last_keystroke and not self._last_keystroke.character:
            self._last_keystroke.character = chr(code)
        else:
            self._queue.append((True, partial(self._type, Keystroke(character=chr(code)))))

    def _type(self, stroke: Keystroke) -> None:
        editor, pointer = self._editor, self._editor.pointer
        binding = stroke.binding(has_selection=bool(pointer.selection.area and not pointer.drag))
        if self._overlays.takes_keys and not self._passes_overlay(binding):
            self._to_field(stroke)
        elif stroke.key in DIGIT_KEYS and (
            isinstance(pointer.drag, Aimed) or (pointer.stamp_tool.recipe and stroke.character)
        ):
            press_key(editor, DIGIT_KEYS[stroke.key])  # Shift may be held, and then this key types no digit.
        elif binding and not (stroke.repeated and stroke.key in self._held):
            self._command(
                partial(press_key, editor, binding, stroke.repeated and binding != stroke.character)
            )
            if stroke.key != glfw.KEY_UNKNOWN and hold_key(editor, binding):
                self._held[stroke.key] = binding

    def _release(self, stroke: Keystroke) -> None:
        release_key(self._editor, self._held.pop(stroke.key, stroke.name))

    def _passes_overlay(self, binding: str) -> bool:
        """Returns whether the key goes to the editor even though a field or a menu has the keyboard."""
        # With no field in use it is a menu that takes the keys, and Esc closes only that.
        closes_sheet = binding == "Esc" and self._editor.sheet is not None and imgui.get_io().want_text_input
        return closes_sheet or binding.replace("Shift+", "") in ("F11", "F12", "Ctrl+O", "Ctrl+Q", "Ctrl+S")

    def _to_field(self, stroke: Keystroke) -> None:
        io, name = imgui.get_io(), stroke.name
        if stroke.character:
            self._insert(stroke.character)
        elif name == "V" and stroke.modifiers & COMMAND_KEY:
            self._editor.world.tasks.when_done(self._window.read_clipboard(), self._insert)
        elif name in _IMGUI_KEYS and (len(name) > 1 or stroke.modifiers & COMMAND_KEY):
            self._copying = name in ("C", "X")
            held = [key for bit, key in _IMGUI_MODIFIERS.items() if stroke.modifiers & bit]
            for key in (*held, _IMGUI_KEYS[name]):
                io.add_key_event(key, True)
            for key in (_IMGUI_KEYS[name], *held):
                io.add_key_event(key, False)
            self.frames_owed = _FRAMES_TO_REACT

    def _insert(self, text: str) -> None:
        for character in text[:1000]:
            imgui.get_io().add_input_character(ord(character))
        # Without a frame, ImGui would put off the next key and be late to say what it did.
        self.frames_owed = 1

    def _drop(self, paths: list[Path]) -> None:
        if paths:
            perform(self._editor, commands.DROP_FILE, paths[0])
        if len(paths) > 1:
            self._editor.notices.warn("Only the first of the dropped files is opened")

    def _command(self, carry_out: Callable[[], None]) -> None:
        """Carries out a command, and owes ImGui some frames if that has changed which overlays show."""
        editor = self._editor
        before = editor.sheet, editor.overlays, editor.mode
        carry_out()
        if before != (editor.sheet, editor.overlays, editor.mode) or editor.wants_generation:
            self.frames_owed = 2 * _FRAMES_TO_REACT  # A new window is measured, then shown, then focused.
