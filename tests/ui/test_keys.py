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


LAYOUTS = {  # what some keys type, by their names on a US keyboard
    "Russian": dict(zip("SDQ[].,/", "ывйхъюб.", strict=True)),
    "Hebrew": dict(zip("SDQW[]/", "דג/'][.", strict=True)),
    "Greek": dict(zip("SDQ[]", "σδ;[]", strict=True)),
    "AZERTY": dict(zip("SDAQ126-M", "sdqa&é-),", strict=True)),
    "Dvorak": dict(zip("SDQX-", "oe'q[", strict=True)),
}


@pytest.mark.parametrize(
    ("layout", "key", "modifiers", "typed", "binding"),
    [
        ("Russian", "[", 0, "х", "["),
        ("Russian", "]", glfw.MOD_SHIFT, "Ъ", "}"),
        ("Russian", ".", 0, "ю", "."),
        ("Russian", "S", 0, "ы", "S"),
        ("Russian", "Q", glfw.MOD_CONTROL, "", "Ctrl+Q"),
        ("Hebrew", "Q", glfw.MOD_CONTROL, "", "Ctrl+Q"),
        ("Hebrew", "W", 0, "'", "W"),
        ("Greek", "Q", glfw.MOD_CONTROL, "", "Ctrl+Q"),
        ("AZERTY", "1", 0, "&", "1"),
        ("AZERTY", "2", 0, "é", "2"),
        ("AZERTY", "6", 0, "-", "6"),
        ("AZERTY", "-", 0, ")", "-"),
        ("AZERTY", "5", 0, "[", "["),  # with AltGr
        ("AZERTY", "M", 0, ",", ","),
        ("AZERTY", "A", glfw.MOD_CONTROL, "", "Ctrl+Q"),
        ("Dvorak", "Q", glfw.MOD_CONTROL, "", ""),
        ("Dvorak", "X", glfw.MOD_CONTROL, "", "Ctrl+Q"),
        ("Dvorak", "-", 0, "[", "["),
    ],
)
def test_other_layouts(monkeypatch, layout, key, modifiers, typed, binding):
    monkeypatch.setattr(glfw, "get_key_name", lambda key, _: LAYOUTS[layout].get(chr(key)))
    stroke = Keystroke.of(ord(key), 0, modifiers)
    stroke.character = typed
    assert stroke.binding(has_selection=False) == binding
