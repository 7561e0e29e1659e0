"""The screensaver's input: all of it closes the window, and none of it reaches the editor."""

import math

import glfw

from gpulife.ui.window import Window

_LEAST_MOVEMENT = 12  # This is in the system's units. A bumped desk moves the pointer less.
_REST = 1.0  # After this many seconds a movement counts afresh, so a night of bumps does not add up.


def close_on_input(window: Window) -> None:
    """Makes any input close the window, by replacing the callbacks that Events has set."""
    handle = window.handle

    def placement() -> object:
        return glfw.get_window_pos(handle), glfw.get_window_size(handle)

    anchor = last = glfw.get_cursor_pos(handle)
    placed, moved_at = placement(), -math.inf

    def move(*_: object) -> None:
        """A window that goes to full screen under a resting pointer reports movements, some of them late."""
        nonlocal anchor, last, placed, moved_at
        now = glfw.get_cursor_pos(handle)
        if placement() != placed:
            anchor, placed = now, placement()
        elif glfw.get_time() - moved_at > _REST:
            anchor = last
        last, moved_at = now, glfw.get_time()
        if math.dist(anchor, last) > _LEAST_MOVEMENT * window.content_scale:
            window.close()

    def close_if(wanted: bool) -> None:
        if wanted:
            window.close()

    # A release does not count, since it may be of the key or button that started the program.
    glfw.set_key_callback(handle, lambda _, key, code, action, held: close_if(action == glfw.PRESS))
    glfw.set_mouse_button_callback(handle, lambda _, button, action, held: close_if(action == glfw.PRESS))
    for set_callback in (glfw.set_char_callback, glfw.set_scroll_callback, glfw.set_drop_callback):
        set_callback(handle, lambda *_: window.close())
    glfw.set_cursor_pos_callback(handle, move)
