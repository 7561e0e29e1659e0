import glfw
import pytest

from gpulife.ui import keys
from gpulife.ui.keys import Keystroke


@pytest.mark.parametrize(
    ("stroke", "binding"),
    [
        (Keystroke(glfw.KEY_F, "F", 0, character="f"), "F"),
        (Keystroke(glfw.KEY_F, "F", 0, character="["), "["),  # AltGr on X11
        (Keystroke(glfw.KEY_F, "F", glfw.MOD_CONTROL | glfw.MOD_ALT, character="["), "["),  # on Windows
        (Keystroke(glfw.KEY_S, "S", glfw.MOD_CONTROL | glfw.MOD_ALT, character="đ"), ""),
        (Keystroke(glfw.KEY_S, "S", glfw.MOD_CONTROL | glfw.MOD_SHIFT), "Ctrl+Shift+S"),
        (Keystroke(glfw.KEY_SPACE, "Space", 0, character=" "), "Space"),
    ],
)
def test_bindings(stroke, binding):
    assert stroke.binding(has_selection=False) == binding


def test_the_delete_key_of_a_mac_clears_a_selection_and_otherwise_steps_back(monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)
    stroke = Keystroke(glfw.KEY_BACKSPACE, "Backspace")
    assert (stroke.binding(has_selection=True), stroke.binding(has_selection=False)) == (
        "Delete",
        "Backspace",
    )
