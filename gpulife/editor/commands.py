"""The one table of commands. It drives the keys, the panel, the help sheet and docs/controls.md."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gpulife.core import symmetry
from gpulife.core.cells import Cells
from gpulife.editor import actions, drags, edits, selection
from gpulife.editor.editor import Editor


class Command(NamedTuple):
    name: str
    label: str
    keys: str  # separated by spaces; none for a command that needs a value from the panel
    function: Callable[..., object]


GESTURES = (
    ("Left drag", "Paint; a click toggles or stamps"),
    ("Right drag", "Erase"),
    ("Shift+drag", "Straight run"),
    ("Wheel, digits", "Set its length while dragging"),
    ("Ctrl+drag", "Select; drag a selection to move it"),
    ("Middle, Alt+drag", "Pan"),
    ("Wheel", "Zoom at the cursor"),
)

# fmt: off
GROUPS = {
    "Time": (
        Command("play", "Run or pause", "Space Enter", lambda e: e.playback.toggle()),
        Command("step", "One generation", "N", lambda e: e.playback.step()),
        Command("step_back", "One generation back", "Backspace", lambda e: e.playback.step_back()),
        Command("reset", "Back to the last edit", "Ctrl+R", lambda e: e.playback.back_to_last_edit()),
        Command("faster", "Faster", "+ =", lambda e: actions.change_speed(e, 1)),
        Command("slower", "Slower", "-", lambda e: actions.change_speed(e, -1)),
        Command("ask_generation", "Go to a generation", "Ctrl+G", actions.ask_generation),
        Command("go_to", "Go to a generation", "", lambda e, generation: e.playback.go_to(generation)),
        Command("speed", "Generations a second", "", lambda e, speed: e.choose(speed=speed)),
        Command("pause_on_settle", "Pause when the board settles", "", lambda e: actions.toggle_setting(e, "pause_on_settle")),
    ),
    "Draw": (
        Command("paint", "Paint", "B", lambda e: e.tools.choose("paint")),
        Command("erase", "Erase", "E", lambda e: e.tools.choose("erase")),
        Command("run", "Straight runs", "L", lambda e: e.tools.choose("run")),
        Command("select", "Select", "M", lambda e: e.tools.choose("select")),
        Command("pan", "Pan", "V", lambda e: e.tools.choose("pan")),
        Command("larger_brush", "Larger brush", "}", lambda e: actions.change_brush(e, 1)),
        Command("smaller_brush", "Smaller brush", "{", lambda e: actions.change_brush(e, -1)),
        Command("brush_size", "Brush size", "", lambda e, size: e.choose(brush_size=size)),
        Command("symmetry", "Next symmetry", "W", actions.set_symmetry),
        Command("shape", "Plain, spiral or broken runs", "K", actions.set_shape),
        Command("longer_arms", "Longer spiral arms", ".", lambda e: actions.set_arms(e, e.tools.arms + 1)),
        Command("shorter_arms", "Shorter spiral arms", ",", lambda e: actions.set_arms(e, e.tools.arms - 1)),
        Command("arms", "Spiral arms", "", actions.set_arms),
        Command("snap", "Snap runs to the centre lines", "J", actions.toggle_snapping),
        Command("foresight", "Show what a run or stamp would do", "", lambda e: actions.toggle_setting(e, "foresight")),
    ),
    "Stamps": (
        Command("stamp_key", "Choose a stamp", "1 2 3 4 5 6 7 8 9", lambda e, n: actions.take_stamp(e, e.settings.stamp_keys[n - 1])),
        Command("library", "Pattern library", "P", lambda e: actions.toggle_sheet(e, "library")),
        Command("atlas", "Atlas of runs", "Shift+A", actions.toggle_atlas),
        Command("rotate", "Rotate clockwise", "> R", lambda e: e.tools.transform("rotate", symmetry.turned)),
        Command("rotate_back", "Rotate anticlockwise", "< Shift+R", lambda e: e.tools.transform("rotate", symmetry.turned_back)),
        Command("flip_x", "Flip left to right", "X", lambda e: e.tools.transform("flip", Cells.flipped_x)),
        Command("flip_y", "Flip top to bottom", "Y", lambda e: e.tools.transform("flip", Cells.flipped_y)),
        Command("advance_stamp", "Advance the stamp", "A", lambda e: e.tools.advance_stamp()),
        Command("stamp_mode", "Add, replace or toggle", "I", actions.set_stamp_mode),
        Command("stamp", "Make this the stamp", "", actions.take_stamp),
        Command("assign_key", "Put this pattern on a key", "", actions.assign_key),
        Command("atlas_shape", "The shape of the atlas's runs", "", actions.show_atlas_of),
        Command("atlas_order", "Sort the atlas", "", actions.sort_atlas),
    ),
    "Edit": (
        Command("undo", "Undo", "Ctrl+Z", actions.undo),
        Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda e: actions.undo(e, redoing=True)),
        Command("clear", "Clear the cells", "C", edits.clear),
        Command("soup", "Random soup", "S", edits.soup),
        Command("select_all", "Select all", "Ctrl+A", selection.select_all),
        Command("copy", "Copy", "Ctrl+C", selection.copy),
        Command("cut", "Cut", "Ctrl+X", lambda e: selection.copy(e, cutting=True)),
        Command("paste", "Paste as the stamp", "Ctrl+V", selection.paste),
        Command("clear_selection", "Clear the selection", "Delete", lambda e: selection.refill(e, "clear", 0)),
        Command("soup_selection", "Soup in the selection", "Shift+S", lambda e: selection.refill(e, "soup", e.settings.soup_density)),
        Command("escape", "Drop, stop or leave full screen", "Esc", actions.escape),
        Command("keep_selection", "Save the selection in your library", "", selection.save_to_library),
        Command("density", "Soup density", "", lambda e, density: e.choose(soup_density=density)),
        Command("rule", "Rule", "", edits.set_rule),
        Command("edges", "What lies past the edges", "", edits.set_edges),
        Command("resize", "Grid size", "", edits.resize),
    ),
    "View": (
        Command("zoom_in", "Zoom in", "]", lambda e: e.stage.zoom(1, e.tools.pointer)),
        Command("zoom_out", "Zoom out", "[", lambda e: e.stage.zoom(-1, e.tools.pointer)),
        Command("pan_view", "Pan", "Left Right Up Down", lambda e, n: actions.pan(e, *((-1, 0), (1, 0), (0, -1), (0, 1))[n - 1])),
        Command("fit", "Fit the grid", "F", lambda e: e.stage.fit_grid()),
        Command("fit_cells", "Fit the live cells", "Shift+F", actions.fit_cells),
        Command("fullscreen", "Full screen", "F11", lambda e: setattr(e.host, "is_fullscreen", not e.host.is_fullscreen)),
        Command("panel", "Show or hide the panel", "Tab", actions.toggle_overlays),
        Command("help", "Help", "H F1 ?", lambda e: actions.toggle_sheet(e, "help")),
        Command("clear_trails", "Clear the trails", "T", lambda e: e.stage.trails.clear()),
        Command("trail_mode", "Next trail mode", "Shift+T", actions.set_trail_mode),
        Command("theme", "Next theme", "Ctrl+T", actions.set_theme),
        Command("glow", "Glow", "G", lambda e: actions.toggle_setting(e, "glow")),
        Command("trails", "Half-life of the trails, in generations", "", lambda e, trails: e.choose(trails=trails)),
        Command("reduced_flicker", "Fade cells in and out", "", lambda e: actions.toggle_setting(e, "reduced_flicker")),
    ),
    "Files": (
        Command("open", "Open", "Ctrl+O", lambda e: e.documents.ask_and_open()),
        Command("open_path", "Open this file", "", lambda e, path: e.documents.open(path)),
        Command("save", "Save", "Ctrl+S", lambda e: e.documents.save()),
        Command("save_as", "Save as", "Ctrl+Shift+S", lambda e: e.documents.ask_and_save()),
        Command("screenshot", "Screenshot", "F12", lambda e: e.capture.screenshot()),
        Command("record", "Start or stop recording", "F9", lambda e: e.capture.toggle_recording()),
        Command("quit", "Quit", "Ctrl+Q", lambda e: e.host.close()),
    ),
}
# fmt: on

COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
_BY_KEY = {key: command for command in COMMANDS.values() for key in command.keys.split()}
_NUMBERED = {"stamp_key": "1 to 9", "pan_view": "Arrows"}  # these are told which of their keys it was
_REPEATING = {"step", "step_back", "undo", "redo", "pan_view", "advance_stamp"}
# Any other command first ends a drag, so that a stroke is never split by another change.
_DURING_DRAG = {"escape", "shape", "longer_arms", "shorter_arms", "snap", "symmetry", "zoom_in", "zoom_out", "pan_view", "fit", "faster", "slower"}  # fmt: skip
# Any other first closes the atlas, so that nothing happens to a board that is out of sight.
_IN_ATLAS = {"escape", "atlas", "atlas_shape", "atlas_order", "stamp", "help", "pan_view", "fullscreen", "theme", "screenshot", "record", "quit"}  # fmt: skip


def keys_of(name: str) -> str:
    """As the user reads them."""
    return _NUMBERED.get(name) or " / ".join(COMMANDS[name].keys.split()[:2])


def help_rows() -> dict[str, list[tuple[str, str]]]:
    """(keys, label) by group."""
    keyed = {
        group: [(keys_of(command.name), command.label) for command in members if command.keys]
        for group, members in GROUPS.items()
    }
    return {"Mouse": list(GESTURES), **keyed}


def perform(editor: Editor, name: str, *values: Any) -> None:
    with editor.notices.catching():
        if name not in _DURING_DRAG:
            editor.tools.release()
        if editor.atlas and name not in _IN_ATLAS:
            actions.toggle_atlas(editor)
        COMMANDS[name].function(editor, *values)
        editor.tools.move(editor.tools.pointer)  # the view may have moved under a drag


def press_key(editor: Editor, key: str, repeated: bool = False) -> None:
    """`key` is a character or a name such as "Ctrl+Shift+Z"."""
    if not repeated:
        editor.catch_up()
    elif editor.work.current and key not in COMMANDS["pan_view"].keys.split():
        return  # or a held key would pile up more work than a large board can do
    drag = editor.tools.drag
    if drag and key not in _BY_KEY:
        key = key.removeprefix("Shift+").removeprefix("Ctrl+")
    elif isinstance(drag, drags.Run):
        key = {"<": ",", ">": "."}.get(key, key.removeprefix("Shift+"))  # it may still be held
    if isinstance(drag, drags.Run) and key in ("Backspace", "Enter", *"0123456789"):
        if key == "Enter":
            editor.tools.release()
        elif key == "Backspace":
            drag.erase_digit()
        else:
            drag.type_digit(int(key))
    elif (command := _BY_KEY.get(key)) and (not repeated or command.name in _REPEATING):
        which = [command.keys.split().index(key) + 1] if command.name in _NUMBERED else []
        perform(editor, command.name, *which)
