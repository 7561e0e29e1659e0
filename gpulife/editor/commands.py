"""This is the one table of commands. It drives the keys, the panel, the help sheet and docs/controls.md."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Concatenate, Generic, ParamSpec

from gpulife.core.cells import symmetry
from gpulife.core.cells.geometry import Edges
from gpulife.core.cells.shapes import Shape
from gpulife.core.objects.kinds import Kind
from gpulife.core.rules.gallery import RuleEntry
from gpulife.core.rules.rule import Rule
from gpulife.editor import actions
from gpulife.editor.editor import Editor
from gpulife.editor.modes.rules import Shelf
from gpulife.editor.world import edits

P = ParamSpec("P")


@dataclass(frozen=True, eq=False)
class Command(Generic[P]):
    """Something that a user can ask for. `P` stands for the arguments that it takes after the editor.

    Most commands first end any drag, so that no stroke is split by another change. They also close any page
    that hides the board, so that no board changes out of sight. The flags below make the exceptions.
    """

    group: str
    label: str
    keys: str  # They are separated by spaces. A command that only the panel gives has none.
    function: Callable[Concatenate[Editor, P], object]
    _: KW_ONLY
    repeats: bool = False  # It is given again and again while its key is held.
    in_drag: bool = False  # It lets any drag go on.
    in_row: bool = False  # It lets a drag go on if that is laying a row of stamps.
    in_any_mode: bool = False  # It leaves a page such as the atlas open.
    # If this is set, the help shows it in place of the keys, and the function is told which of the keys was
    # pressed, counting from 1.
    numbered: str = ""
    on_hold: Callable[[Editor], object] | None = None  # This follows it if its key stays down.
    on_release: Callable[[Editor], object] | None = None  # This is called when its key is let go.

    @property
    def keys_shown(self) -> str:
        return self.numbered or (" or " if "/" in self.keys else " / ").join(self.keys.split()[:2])


GESTURES = (
    ("Left drag", "Paint, or lay a row of stamps"),
    ("Click", "Toggle a cell, or stamp"),
    ("Right drag", "Erase"),
    ("Shift+drag", "Lay a run, or a straight row"),
    ("Wheel, digits", "Set its size or gap meanwhile"),
    ("Ctrl+drag", "Select; drag a selection to move it"),
    ("Middle, Alt+drag", "Pan"),
    ("Wheel", "Zoom at the cursor"),
)

# fmt: off
PLAY = Command("Time", "Play or pause", "Space Enter", actions.toggle_play)
STEP: Command[[]] = Command("Time", "One generation", "N", lambda e: actions.paused(e).step(1), repeats=True)
STEP_BACK: Command[[]] = Command("Time", "One back; hold to play backwards", "Backspace", lambda e: actions.paused(e).step(-1), repeats=True)
RESET: Command[[]] = Command("Time", "Back to the last edit", "Ctrl+R", lambda e: actions.paused(e).back_to_last_edit())
FASTER: Command[[]] = Command("Time", "Faster", "+ =", lambda e: actions.change_speed(e, 1), in_drag=True)
SLOWER: Command[[]] = Command("Time", "Slower", "-", lambda e: actions.change_speed(e, -1), in_drag=True)
ASK_GENERATION = Command("Time", "Go to a generation", "Ctrl+G", actions.ask_generation)
GO_TO: Command[[int]] = Command("Time", "Go to a generation", "", lambda e, generation: actions.paused(e).go_to(generation))
SEEK: Command[[int]] = Command("Time", "Drag along the timeline to go back or forward", "", lambda e, generation: actions.paused(e).seek(generation))
SPEED: Command[[float]] = Command("Time", "Generations a second", "", lambda e, speed: e.choose(speed=speed))
PAUSE_ON_SETTLE: Command[[]] = Command("Time", "Pause when the board settles", "", lambda e: e.choose(pause_on_settle=not e.settings.pause_on_settle))

PAINT: Command[[]] = Command("Draw", "Paint", "B", lambda e: e.pointer.choose("paint"))
ERASE: Command[[]] = Command("Draw", "Erase", "E", lambda e: e.pointer.choose("erase"))
RUN: Command[[]] = Command("Draw", "Shapes: run, line, box, ring", "L", lambda e: actions.choose_figure(e))
LINE: Command[[]] = Command("Draw", "Draw a line at any angle", "", lambda e: actions.choose_figure(e, "line"))
BOX: Command[[]] = Command("Draw", "Draw a box: a rectangle or a square", "", lambda e: actions.choose_figure(e, "box"))
RING: Command[[]] = Command("Draw", "Draw a ring: a circle or an ellipse", "", lambda e: actions.choose_figure(e, "ring"))
STRAIGHT_RUN: Command[[]] = Command("Draw", "Draw a run: level, upright or diagonal", "", lambda e: actions.choose_figure(e, "run"))
FILLED = Command("Draw", "Fill boxes and rings", "Shift+L", actions.toggle_filling, in_drag=True)
SPRAY = Command("Draw", "Spray soup, not solid cells", "Shift+B", actions.toggle_spray, in_drag=True)
SELECT: Command[[]] = Command("Draw", "Select", "M", lambda e: e.pointer.choose("select"))
PAN: Command[[]] = Command("Draw", "Pan", "V", lambda e: e.pointer.choose("pan"))
LARGER_BRUSH: Command[[]] = Command("Draw", "Larger brush", "}", lambda e: actions.change_brush(e, 1))
SMALLER_BRUSH: Command[[]] = Command("Draw", "Smaller brush", "{", lambda e: actions.change_brush(e, -1))
BRUSH_SIZE: Command[[int]] = Command("Draw", "Brush size", "", lambda e, size: e.choose(brush_size=size))
SYMMETRY = Command("Draw", "Next symmetry", "W", actions.set_symmetry, in_drag=True)
SHAPE = Command("Draw", "Plain, spiral or broken runs", "K", actions.set_shape, in_drag=True)
LONGER_ARMS: Command[[]] = Command("Draw", "Longer spiral arms", ".", lambda e: actions.set_arms(e, e.pointer.pen.arms + 1), in_drag=True)
SHORTER_ARMS: Command[[]] = Command("Draw", "Shorter spiral arms", ",", lambda e: actions.set_arms(e, e.pointer.pen.arms - 1), in_drag=True)
ARMS = Command("Draw", "Spiral arms", "", actions.set_arms)
SNAP = Command("Draw", "Snap runs to the centre lines", "J", actions.toggle_snapping, in_drag=True)
FORESIGHT: Command[[]] = Command("Draw", "Show what a run or stamp would do", "", lambda e: e.choose(foresight=not e.settings.foresight))

STAMP_KEY: Command[[int]] = Command("Stamps", "Choose a stamp", "1 2 3 4 5 6 7 8 9", lambda e, n: e.take_stamp(e.stamp_keys[n - 1]), numbered="1 to 9")
LIBRARY: Command[[]] = Command("Stamps", "Pattern library", "P", lambda e: actions.toggle_sheet(e, "library"))
WORDS: Command[[]] = Command("Stamps", "Type words to stamp", "Shift+W", lambda e: actions.toggle_sheet(e, "words"))
TYPE_WORDS: Command[[str]] = Command("Stamps", "Make these words the stamp", "", lambda e, text: e.stamp_sources.take_words(text))
PICTURE = Command("Stamps", "Choose a picture to stamp", "Shift+P", actions.choose_picture)
STAMP_SIZE: Command[[int]] = Command("Stamps", "Its size in cells; the wheel and the digits set it too", "", lambda e, size: e.pointer.stamp_tool.resize(size))
THRESHOLD: Command[[float]] = Command("Stamps", "The brightness that gives live cells", "", lambda e, threshold: e.pointer.stamp_tool.revise(threshold=threshold))
DITHER: Command[[]] = Command("Stamps", "Dither the picture, so that greys become densities", "", lambda e: actions.toggle_in_picture(e, "dither"))
INVERT_PICTURE: Command[[]] = Command("Stamps", "Invert the picture", "", lambda e: actions.toggle_in_picture(e, "invert"))
ATLAS: Command[[]] = Command("Stamps", "Atlas of runs", "Shift+A", lambda e: actions.toggle_page(e, e.atlas), in_any_mode=True)
ROTATE: Command[[]] = Command("Stamps", "Rotate clockwise", "> R", lambda e: e.pointer.turn("rotate", symmetry.CLOCKWISE), in_row=True)
ROTATE_BACK: Command[[]] = Command("Stamps", "Rotate anticlockwise", "< Shift+R", lambda e: e.pointer.turn("rotate", symmetry.ANTICLOCKWISE), in_row=True)
FLIP_X: Command[[]] = Command("Stamps", "Flip left to right", "X", lambda e: e.pointer.turn("flip", symmetry.FLIP_X), in_row=True)
FLIP_Y: Command[[]] = Command("Stamps", "Flip top to bottom", "Y", lambda e: e.pointer.turn("flip", symmetry.FLIP_Y), in_row=True)
ADVANCE: Command[[]] = Command("Stamps", "Advance the stamp or selection", "A", lambda e: e.pointer.advance(), repeats=True, in_row=True)
NUDGE = Command("Stamps", "Nudge by one cell", "Shift+Left Shift+Right Shift+Up Shift+Down", actions.nudge, repeats=True, in_drag=True, numbered="Shift+arrows")
LATTICE: Command[[]] = Command("Stamps", "Fill with a lattice of the stamp", "D", lambda e: e.pointer.repeat_stamp(scattered=False))
SCATTER: Command[[]] = Command("Stamps", "Fill with a scatter of the stamp", "Shift+D", lambda e: e.pointer.repeat_stamp(scattered=True))
GAP: Command[[int]] = Command("Stamps", "The gap between copies in a row, lattice or scatter", "", lambda e, gap: setattr(e.pointer.stamp_tool, "gap", gap))
STAMP_MODE = Command("Stamps", "Add, replace or toggle", "I", actions.set_stamp_mode)
STAMP_RULE = Command("Stamps", "Switch to the stamp's rule", "U", actions.adopt_stamps_rule)
STAMP = Command("Stamps", "Make this the stamp", "", Editor.take_stamp, in_any_mode=True)
ASSIGN_KEY = Command("Stamps", "Put this pattern on a key", "", actions.assign_key)
ATLAS_SHAPE: Command[[Shape]] = Command("Stamps", "The shape of the atlas's runs", "", lambda e, shape: actions.open_atlas(e).show(shape), in_any_mode=True)
ATLAS_ORDER: Command[[bool]] = Command("Stamps", "Sort the atlas", "", lambda e, by_lifetime: actions.open_atlas(e).view.sort(by_lifetime), in_any_mode=True)

UNDO = Command("Edit", "Undo", "Ctrl+Z", actions.undo, repeats=True)
REDO: Command[[]] = Command("Edit", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda e: actions.undo(e, redoing=True), repeats=True)
CLEAR: Command[[]] = Command("Edit", "Clear the cells", "C", lambda e: edits.clear(e.world))
SOUP: Command[[]] = Command("Edit", "Random soup", "S", lambda e: edits.soup(e.world, e.settings.soup_density, e.pointer.pen.symmetry))
HUGE_SOUP = Command("Edit", "Huge soup", "Shift+H", actions.huge_soup)
SELECT_ALL: Command[[]] = Command("Edit", "Select all", "Ctrl+A", lambda e: e.pointer.selection.select_all())
COPY: Command[[]] = Command("Edit", "Copy", "Ctrl+C", lambda e: e.pointer.selection.copy(e.host.write_clipboard))
CUT: Command[[]] = Command("Edit", "Cut", "Ctrl+X", lambda e: e.pointer.selection.copy(e.host.write_clipboard, cutting=True))
PASTE: Command[[]] = Command("Edit", "Paste as the stamp", "Ctrl+V", lambda e: e.stamp_sources.paste())
CLEAR_SELECTION: Command[[]] = Command("Edit", "Delete the selection's cells", "Delete", lambda e: e.pointer.selection.delete())
SOUP_SELECTION: Command[[]] = Command("Edit", "Soup in the selection", "Shift+S", lambda e: e.pointer.selection.soup(e.settings.soup_density, e.pointer.pen.symmetry))
INVERT: Command[[]] = Command("Edit", "Invert the selection", "Shift+I", lambda e: e.pointer.selection.invert())
SHRINK: Command[[]] = Command("Edit", "Shrink the selection to fit", "Shift+M", lambda e: e.pointer.selection.shrink())
ESCAPE = Command("Edit", "Drop, stop or leave full screen", "Esc", actions.escape, in_drag=True, in_any_mode=True)
ACCEPT: Command[[]] = Command("Edit", "Accept what a message offers", "Ctrl+Enter", lambda e: e.notices.answer(accepted=True))
KEEP_SELECTION: Command[[str]] = Command("Edit", "Save the selection in your library", "", lambda e, title: e.pointer.selection.save_to_library(title, e.library_list.reload))
DENSITY: Command[[float]] = Command("Edit", "Soup density", "", lambda e, density: e.choose(soup_density=density))
RULE: Command[[str | Rule]] = Command("Edit", "Rule", "", lambda e, rule: edits.set_rule(e.world, rule))
EDGES: Command[[Edges]] = Command("Edit", "What lies past the edges", "", lambda e, edges: edits.set_edges(e.world, edges))
RESIZE: Command[[tuple[int, int]]] = Command("Edit", "Grid size", "", lambda e, size: e.fitter.resize(size))
FILL_WINDOW: Command[[float]] = Command("Edit", "A grid that fills the window with cells of this size", "", lambda e, size: e.fitter.fill_window(size))

RULES: Command[[]] = Command("Edit", "Rule browser", "Shift+U", lambda e: actions.toggle_page(e, e.rules), in_any_mode=True)
RULES_LAYOUT: Command[[range, int]] = Command("Edit", "The rules that are on the screen", "", lambda e, in_view, room: e.rules.note_layout(in_view, room), in_any_mode=True)
TAKE_RULE = Command("Edit", "Take this rule to the board", "", actions.take_rule)
RULES_SHELF: Command[[Shelf]] = Command("Edit", "Which rules the browser shows", "", lambda e, shelf: e.rules.show(shelf), in_any_mode=True)
SIMILAR_RULES: Command[[RuleEntry]] = Command("Edit", "Find lively rules near this one", "", lambda e, entry: e.rules.show_similar(entry), in_any_mode=True)
EDIT_RULE: Command[[RuleEntry]] = Command("Edit", "Edit this rule", "", lambda e, entry: e.rules.edit(entry), in_any_mode=True)
TYPE_RULE: Command[[str]] = Command("Edit", "Type a rule to edit, or its name", "", lambda e, text: e.rules.type_rule(text), in_any_mode=True)
TOGGLE_COUNT: Command[[str]] = Command("Edit", "Turn this count of neighbours on or off", "", lambda e, count: e.rules.toggle(count), in_any_mode=True)
RULE_STATES: Command[[int]] = Command("Edit", "The rule's number of states", "", lambda e, states: e.rules.set_states(states), in_any_mode=True)
RESTART_RULE: Command[[]] = Command("Edit", "Try the rule on a new soup", "", lambda e: e.rules.draft.restart(), in_any_mode=True)
KEEP_RULE: Command[[str]] = Command("Edit", "Keep the rule under a name of your own", "", lambda e, name: e.rules.keep(name), in_any_mode=True)
FORGET_RULE: Command[[RuleEntry]] = Command("Edit", "Forget this rule of yours", "", lambda e, entry: e.rules.forget(entry), in_any_mode=True)

ZOOM_IN: Command[[]] = Command("View", "Zoom in", "]", lambda e: e.camera_controller.zoom(1, e.pointer.pixel), in_drag=True, on_hold=lambda e: e.camera_controller.hold_zoom(1, lambda: e.pointer.pixel), on_release=lambda e: e.camera_controller.release_zoom())
ZOOM_OUT: Command[[]] = Command("View", "Zoom out", "[", lambda e: e.camera_controller.zoom(-1, e.pointer.pixel), in_drag=True, on_hold=lambda e: e.camera_controller.hold_zoom(-1, lambda: e.pointer.pixel), on_release=lambda e: e.camera_controller.release_zoom())
PAN_VIEW = Command("View", "Pan", "Left Right Up Down", actions.pan, repeats=True, in_drag=True, in_any_mode=True, numbered="Arrows")
FIT: Command[[]] = Command("View", "Fit the grid", "F", lambda e: e.camera_controller.fit_grid(), in_drag=True)
FIT_CELLS: Command[[]] = Command("View", "Fit the live cells", "Shift+F", lambda e: e.camera_controller.fit_cells(e.pointer.selection.bounds))
FOLLOW = Command("View", "Follow the live cells", "O", actions.toggle_following)
LOUPE = Command("View", "Loupe, while held", "Z", actions.show_loupe, in_drag=True, on_release=lambda e: actions.show_loupe(e, False))
CENTRE_ON: Command[[tuple[float, float], bool]] = Command("View", "Go there", "", lambda e, position, gliding: e.camera_controller.centre_on(position, gliding))
FULLSCREEN = Command("View", "Full screen", "F11", actions.toggle_fullscreen, in_any_mode=True)
PANEL = Command("View", "Show or hide the panel", "Tab", actions.toggle_overlays)
HELP: Command[[]] = Command("View", "Help", "H F1 ?", lambda e: actions.toggle_sheet(e, "help"), in_any_mode=True)
CONTROLS: Command[[]] = Command("View", "Every control", "", lambda e: actions.toggle_sheet(e, "controls"), in_any_mode=True)
CLEAR_TRAILS: Command[[]] = Command("View", "Clear the trails", "T", lambda e: e.world.clear_trails())
TRAIL_MODE = Command("View", "Next trail mode", "Shift+T", actions.set_trail_mode)
THEME = Command("View", "Next theme", "Ctrl+T", actions.set_theme, in_any_mode=True)
GLOW: Command[[]] = Command("View", "Glow", "G", lambda e: e.choose(glow=not e.settings.glow))
TRAILS: Command[[float]] = Command("View", "Half-life of the trails, in generations", "", lambda e, trails: e.choose(trails=trails))
COLOURS: Command[[tuple[str, ...]]] = Command("View", "Your own colours: the background, the trails from faint to fresh, and the live cells", "", lambda e, colours: e.choose(colours=colours))
GRID_LINES: Command[[]] = Command("View", "Lines between large cells", "", lambda e: e.choose(grid_lines=None if e.settings.grid_lines is False else False))
REDUCED_FLICKER: Command[[]] = Command("View", "Fade cells in and out", "", lambda e: e.choose(reduced_flicker=not e.settings.reduced_flicker))

MARK = Command("Marks", "Mark this view and generation", "Q", actions.add_mark)
NEXT_MARK: Command[[]] = Command("Marks", "Go to the next mark", "/ PageDown", lambda e: e.marks.visit_next(1))
PREVIOUS_MARK: Command[[]] = Command("Marks", "Go to the mark before", "PageUp", lambda e: e.marks.visit_next(-1))
REMOVE_MARK: Command[[]] = Command("Marks", "Remove the nearest mark", "Shift+Q", lambda e: e.marks.remove_nearest())
FILM: Command[[]] = Command("Marks", "Make a film", "Shift+F9", lambda e: actions.toggle_page(e, e.film), in_any_mode=True)
FILM_SIZE: Command[[tuple[int, int]]] = Command("Marks", "The film's size", "", lambda e, size: e.film.set_size(size), in_any_mode=True)
FILM_LENGTH: Command[[int]] = Command("Marks", "The film's length", "", lambda e, seconds: e.film.set_length(seconds), in_any_mode=True)
RENDER_FILM: Command[[]] = Command("Marks", "Render the film that is being previewed", "", lambda e: e.film.render(), in_any_mode=True)

CENSUS = Command("Objects", "Census of the board or selection", "Shift+C", actions.toggle_census)
RECOUNT = Command("Objects", "Take the census again", "", actions.take_census)
VISIT: Command[[Kind]] = Command("Objects", "Fly to one of these", "", lambda e, kind: e.census.visit(kind))
VISIT_NEXT: Command[[]] = Command("Objects", "Fly to the next of its kind", "Shift+N", lambda e: e.census.visit())
COPY_APGCODE = Command("Objects", "Copy the object's apgcode", "Ctrl+Shift+C", actions.copy_apgcode)

NEW: Command[[]] = Command("Files", "New board", "Ctrl+N", lambda e: e.documents.new())
OPEN: Command[[]] = Command("Files", "Open", "Ctrl+O", lambda e: e.documents.ask_and_open())
OPEN_CLIPBOARD: Command[[]] = Command("Files", "Open the clipboard as a board", "Ctrl+Shift+O", lambda e: e.documents.open_clipboard())
RECENT: Command[[]] = Command("Files", "Recent boards", "Ctrl+E", lambda e: actions.toggle_sheet(e, "recent"))
OPEN_PATH = Command("Files", "Open this file", "", actions.open_path)
DROP_FILE = Command("Files", "Open this file, or make this picture the stamp", "", actions.drop_file)
LAST_BOARD = Command("Files", "Bring back the last board", "", actions.open_last_board)
ABOUT: Command[[]] = Command("Files", "Name, author and comments", "Ctrl+I", lambda e: actions.toggle_sheet(e, "about"))
SAVE = Command("Files", "Save", "Ctrl+S", actions.save)
SAVE_AS: Command[[]] = Command("Files", "Save as", "Ctrl+Shift+S", lambda e: actions.save(e, choosing_name=True))
SCREENSHOT: Command[[]] = Command("Files", "Screenshot", "F12", lambda e: e.capture.screenshot(), in_any_mode=True)
POSTER: Command[[]] = Command("Files", "Poster of the view or selection", "Shift+F12", lambda e: e.capture.poster(e.camera, e.pointer.selection.outline))
RECORD: Command[[]] = Command("Files", "Start or stop recording", "F9", lambda e: e.capture.toggle_recording(e.camera), in_any_mode=True)
QUIT: Command[[]] = Command("Files", "Quit", "Ctrl+Q", lambda e: e.host.close(), in_any_mode=True)
# fmt: on

COMMANDS: dict[str, Command[...]] = {
    name.lower(): row for name, row in dict(globals()).items() if isinstance(row, Command)
}


def help_rows() -> dict[str, list[tuple[str, str]]]:
    """Returns the keys and the label of each gesture and of each command that has keys, by group."""
    rows = {"Mouse": list(GESTURES)}
    for command in COMMANDS.values():
        if command.keys:
            rows.setdefault(command.group, []).append((command.keys_shown, command.label))
    return rows
