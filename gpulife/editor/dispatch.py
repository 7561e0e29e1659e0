"""Carries out a command, and finds the one that a key stands for."""

from gpulife.editor import commands
from gpulife.editor.commands import Command, P
from gpulife.editor.doing import Doing
from gpulife.editor.editor import Editor
from gpulife.editor.tools.aimed import Aimed, Row, Run
from gpulife.editor.tools.drags import Drag

_BY_KEY = {key: command for command in commands.COMMANDS.values() for key in command.keys.split()}
_NUMBER_KEYS = "Backspace", "Enter", *"0123456789"


def perform(editor: Editor, command: Command[P], *args: P.args, **kwargs: P.kwargs) -> None:
    with editor.notices.catching():
        if not _goes_on_with(editor.pointer.drag, command):
            editor.pointer.release()
        if editor.doing is Doing.BROWSING and not command.in_any_mode:
            editor.enter(None)
        command.function(editor, *args, **kwargs)
        editor.pointer.move(editor.pointer.pixel)  # the view may have moved under a drag


def press_key(editor: Editor, key: str, repeated: bool = False) -> None:
    """`key` is a character or a name such as "Ctrl+Shift+Z"."""
    if not repeated:
        editor.catch_up()
    elif editor.world.tasks.current and _BY_KEY.get(key) is not commands.PAN_VIEW:
        return  # or a held key would pile up more work than a large board can do
    drag = editor.pointer.drag
    key = _meant_in(drag, key) if drag else key
    if isinstance(drag, Aimed) and key in _NUMBER_KEYS:
        if key == "Enter":
            editor.pointer.release()
        elif key == "Backspace":
            drag.erase_digit()
        else:
            drag.type_digit(int(key))
    elif (command := _BY_KEY.get(key)) and (command.repeats or not repeated):
        which = [command.keys.split().index(key) + 1] if command.numbered else []
        perform(editor, command, *which)


def _goes_on_with(drag: Drag | None, command: Command[...]) -> bool:
    return command.in_drag or (command.in_row and isinstance(drag, Row))


def _meant_in(drag: Drag, key: str) -> str:
    """The Shift or Ctrl that began a drag may still be held, so it is not known whether the key is meant to
    have it. The key counts without it only if it then leaves the drag going on. Shift never ends an aim."""
    if isinstance(drag, Run):
        key = {"<": ",", ">": "."}.get(key, key)
    bare, is_aimed = key.removeprefix("Shift+").removeprefix("Ctrl+"), isinstance(drag, Aimed)
    is_doubtful = key not in _BY_KEY or (is_aimed and key.startswith("Shift+"))
    if not is_doubtful or _BY_KEY.get(key) is commands.NUDGE:
        return key
    goes_on = (is_aimed and bare in _NUMBER_KEYS) or (bare in _BY_KEY and _goes_on_with(drag, _BY_KEY[bare]))
    return bare if goes_on else ""


def release_key(editor: Editor, key: str) -> None:
    if (command := _BY_KEY.get(key)) and command.on_release:
        command.on_release(editor)
