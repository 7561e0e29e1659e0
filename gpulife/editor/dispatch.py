"""Carries out a command, and finds the one that a key stands for."""

from gpulife.editor import commands
from gpulife.editor.commands import Command, P
from gpulife.editor.doing import Doing
from gpulife.editor.editor import Editor
from gpulife.editor.tools.aimed import Aimed, Row, Run
from gpulife.editor.tools.drags import Drag
from gpulife.editor.tools.figure_drag import FigureDrag

_BY_KEY = {key: command for command in commands.COMMANDS.values() for key in command.keys.split()}
_DIGITS = tuple("0123456789")
_NUMBER_KEYS = "Backspace", "Enter", *_DIGITS


def perform(editor: Editor, command: Command[P], *args: P.args, **kwargs: P.kwargs) -> None:
    with editor.notices.catching():
        if not _lets_drag_go_on(editor.pointer.drag, command):
            editor.pointer.release()
        if editor.doing is Doing.BROWSING and not command.in_any_mode:
            editor.enter(None)
        command.function(editor, *args, **kwargs)
        editor.pointer.move(editor.pointer.pixel)  # The view may have moved under a drag.


def press_key(editor: Editor, key: str, repeated: bool = False) -> None:
    """Handles a key, which is a character or a name such as "Ctrl+Shift+Z". `repeated` says that it has been
    held down since an earlier call."""
    if not repeated:
        editor.catch_up()
    elif editor.world.tasks.current and _BY_KEY.get(key) is not commands.PAN_VIEW:
        return  # A held key would otherwise pile up more work than a large board can do.
    drag, stamp_tool = editor.pointer.drag, editor.pointer.stamp_tool
    if editor.mode.takes_key(key):
        return
    if isinstance(drag, FigureDrag) and key in ("X", "Shift+X", "*"):
        drag.begin_height()
        return
    if stamp_tool.recipe and not drag and key in _DIGITS:
        stamp_tool.type_digit(int(key))
        return
    key = _key_meant_in(drag, key) if drag else key
    if isinstance(drag, Aimed) and key in _NUMBER_KEYS:
        if key == "Enter":
            editor.pointer.release()
        elif key == "Backspace":
            drag.erase_digit()
        else:
            drag.type_digit(int(key))
    elif (command := _BY_KEY.get(key)) and (command.repeats or not repeated):
        if command.numbered:
            perform(editor, command, command.keys.split().index(key) + 1)
        else:
            perform(editor, command)


def _lets_drag_go_on(drag: Drag | None, command: Command[...]) -> bool:
    return command.in_drag or (command.in_row and isinstance(drag, Row))


def _key_meant_in(drag: Drag, key: str) -> str:
    """Returns the key that the user meant by one pressed during a drag, or "" if it should be ignored.

    The Shift or Ctrl that began the drag may still be held, so the user may not have meant it as part of the
    key. If the key is no command with it, it counts without it, provided that the drag then goes on. While a
    run or a row is being aimed, the same holds for every key with Shift but the arrows.
    """
    if isinstance(drag, Run):
        key = {"<": ",", ">": "."}.get(key, key)
    is_aimed = isinstance(drag, Aimed)
    is_doubtful = key not in _BY_KEY or (is_aimed and key.startswith("Shift+"))
    if not is_doubtful or _BY_KEY.get(key) is commands.NUDGE:
        return key
    bare = key.removeprefix("Shift+").removeprefix("Ctrl+")
    types_number = is_aimed and bare in _NUMBER_KEYS
    is_harmless = bare in _BY_KEY and _lets_drag_go_on(drag, _BY_KEY[bare])
    return bare if types_number or is_harmless else ""


def hold_key(editor: Editor, key: str) -> bool:
    """Call after `press_key` for a key that is still down. Returns whether its command goes on by itself
    until `release_key`, so that the key's repeats mean nothing."""
    command = _BY_KEY.get(key)
    if not (command and command.on_hold):
        return False
    command.on_hold(editor)
    return True


def release_key(editor: Editor, key: str) -> None:
    if (command := _BY_KEY.get(key)) and command.on_release:
        command.on_release(editor)
