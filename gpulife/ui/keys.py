"""Gives a keystroke the name that the command table knows it by, on any keyboard layout."""

import sys
from dataclasses import dataclass

import glfw

from gpulife.editor.commands import COMMANDS

IS_MAC = sys.platform == "darwin"
COMMAND_KEY = glfw.MOD_CONTROL | (glfw.MOD_SUPER if IS_MAC else 0)
_NAMED_KEYS = {
    glfw.KEY_SPACE: "Space",
    glfw.KEY_ENTER: "Enter",
    glfw.KEY_KP_ENTER: "Enter",
    glfw.KEY_ESCAPE: "Esc",
    **{getattr(glfw, f"KEY_{name.upper()}"): name for name in ("Tab", "Backspace", "Delete", "Home", "End")},
    **{getattr(glfw, f"KEY_{name.upper()}"): name for name in ("Left", "Right", "Up", "Down")},
    glfw.KEY_PAGE_UP: "PageUp",
    glfw.KEY_PAGE_DOWN: "PageDown",
    **{getattr(glfw, f"KEY_F{number}"): f"F{number}" for number in range(1, 13)},
}
DIGIT_KEYS = {first + digit: str(digit) for first in (glfw.KEY_0, glfw.KEY_KP_0) for digit in range(10)}
# glfw numbers each of these keys by the character that it has on a US keyboard.
_US_PUNCTUATION = dict(zip("[]-=,./", "{}_+<>?", strict=True))  # Each is mapped to what it types with Shift.
_BOUND = {key for command in COMMANDS.values() for key in command.keys.split()}


@dataclass
class Keystroke:
    key: int = glfw.KEY_UNKNOWN
    name: str = ""  # This is the key's name without modifiers, if it is a letter or has a name.
    modifiers: int = 0
    repeated: bool = False
    character: str = ""  # The keystroke typed this.
    printed: str = ""  # The key types this when no modifier is held.
    is_latin: bool = True  # It is true if the layout has Latin letters.

    @classmethod
    def of(cls, key: int, scancode: int, modifiers: int = 0, repeated: bool = False) -> "Keystroke":
        """A letter is named as it is printed on the key. On a layout with no Latin letters, such as Russian,
        Hebrew or Greek, it is named as on a US keyboard."""
        printed: str = glfw.get_key_name(key, scancode) or ""
        is_latin = any((glfw.get_key_name(home, 0) or "a").isascii() for home in (glfw.KEY_S, glfw.KEY_D))
        letter = printed.upper() if is_latin and printed.isascii() else chr(max(0, key))
        name = _NAMED_KEYS.get(key, letter if letter.isascii() and letter.isupper() else "")
        return cls(key, name, modifiers, repeated, "", printed, is_latin)

    def binding(self, has_selection: bool) -> str:
        """Returns the keystroke as the command table spells it, such as "Ctrl+Z", or an empty string.

        Punctuation and digits are bound as characters, whichever keys type them: AltGr+F is [ in Czech.
        """
        held = modifier_names(self.modifiers)
        if character := self._bound_character(held):
            return character
        if not self.name or "Alt" in held:
            return ""
        if IS_MAC and self.name == "Backspace" and has_selection:  # On a Mac this key is labelled "delete".
            return "Delete"
        return "+".join([*held, self.name])

    def _bound_character(self, held: list[str]) -> str:
        """Returns the digit or punctuation that the keystroke stands for, or an empty string. A key whose own
        character has no use is taken for the key at its place on a US keyboard.
        """
        if not self.character.strip():
            return ""
        if glfw.KEY_1 <= self.key <= glfw.KEY_9 and self.character == self.printed:
            return chr(self.key)  # On AZERTY, the digit itself would need Shift.
        if self.character in _BOUND and not self.character.isalpha() and (self.is_latin or not self.name):
            return self.character
        if not self.name and self.key > 0 and (plain := chr(self.key)) in _US_PUNCTUATION:
            return _US_PUNCTUATION[plain] if "Shift" in held else plain
        return self.character if self.is_latin and not self.character.isalpha() else ""


def modifier_names(modifiers: int) -> list[str]:
    bits = {"Ctrl": COMMAND_KEY, "Shift": glfw.MOD_SHIFT, "Alt": glfw.MOD_ALT}
    return [name for name, bit in bits.items() if modifiers & bit]
