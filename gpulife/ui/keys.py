"""Gives a keystroke the name that the command table knows it by, on any keyboard layout."""

import sys
from dataclasses import dataclass

import glfw

IS_MAC = sys.platform == "darwin"
COMMAND_KEY = glfw.MOD_CONTROL | (glfw.MOD_SUPER if IS_MAC else 0)
_NAMED_KEYS = {
    glfw.KEY_SPACE: "Space",
    glfw.KEY_ENTER: "Enter",
    glfw.KEY_KP_ENTER: "Enter",
    glfw.KEY_ESCAPE: "Esc",
    **{getattr(glfw, f"KEY_{name.upper()}"): name for name in ("Tab", "Backspace", "Delete", "Home", "End")},
    **{getattr(glfw, f"KEY_{name.upper()}"): name for name in ("Left", "Right", "Up", "Down")},
    **{getattr(glfw, f"KEY_F{number}"): f"F{number}" for number in range(1, 13)},
}
DIGIT_KEYS = {first + digit: str(digit) for first in (glfw.KEY_0, glfw.KEY_KP_0) for digit in range(10)}


@dataclass
class Keystroke:
    key: int = glfw.KEY_UNKNOWN
    name: str = ""  # of the key alone, if it is a letter or has a name
    modifiers: int = 0
    repeated: bool = False
    character: str = ""  # that it typed

    def binding(self, has_selection: bool) -> str:
        """Punctuation and digits are bound as characters, whichever keys type them: AltGr+F is [ in Czech."""
        if self.character.strip() and not self.character.isalpha():
            return self.character
        held = modifier_names(self.modifiers)
        if not self.name or "Alt" in held:
            return ""
        if IS_MAC and self.name == "Backspace" and has_selection:  # there the key is marked "delete"
            return "Delete"
        return "+".join([*held, self.name])


def modifier_names(modifiers: int) -> list[str]:
    bits = {"Ctrl": COMMAND_KEY, "Shift": glfw.MOD_SHIFT, "Alt": glfw.MOD_ALT}
    return [name for name, bit in bits.items() if modifiers & bit]


def key_name(key: int, scancode: int) -> str:
    """A letter is the one printed on the key; on a layout with no Latin letters, the one of a US keyboard."""
    if key in _NAMED_KEYS:
        return _NAMED_KEYS[key]
    printed: str = glfw.get_key_name(key, scancode) or ""
    if printed.isascii():
        return printed.upper() if printed.isalpha() else ""
    return chr(key) if glfw.KEY_A <= key <= glfw.KEY_Z else ""
