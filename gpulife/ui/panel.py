"""The panel at the left of the window."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from slimgui import imgui

from gpulife.core.cells.geometry import Edges
from gpulife.core.cells.lettering import Lettering
from gpulife.core.cells.shapes import Shape
from gpulife.core.cells.symmetry import SYMMETRIES
from gpulife.core.options import parsing
from gpulife.core.rules.explanation import name_of
from gpulife.core.rules.rule import Rule
from gpulife.core.system.plain_text import counted, plain
from gpulife.core.view.camera import SMALLEST_CELL, ZOOMS
from gpulife.core.view.look import TRAIL_MODES
from gpulife.editor import commands as do
from gpulife.editor.pacing import SPEEDS
from gpulife.editor.tools.drags import Select
from gpulife.editor.tools.stamp import STAMP_MODES, Recipe
from gpulife.ui import timeline_graph
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets

WIDTH = 272
_FOOT = 50  # This is the height of the buttons at the foot, with the space around them.
_KEY_HEIGHT, _KEY_GAP = 40, 2
TOOLS = {"paint": do.PAINT, "erase": do.ERASE, "run": do.RUN, "select": do.SELECT, "pan": do.PAN}
TOOL_NAMES = {"paint": "Paint", "erase": "Erase", "run": "Shape", "select": "Select", "pan": "Pan"}
_FIGURES = {"run": do.STRAIGHT_RUN, "line": do.LINE, "box": do.BOX, "ring": do.RING}
_STAMP_SIZES = (
    8,
    10,
    12,
    16,
    20,
    24,
    32,
    48,
    64,
    100,
    150,
    200,
    300,
    400,
    600,
    800,
    1000,
    1500,
    2000,
    3000,
    4000,
)
_THRESHOLDS = tuple(step / 20 for step in range(1, 20))
SHAPE_NAMES: dict[Shape, str] = {"run": "Plain", "spiral": "Spiral", "broken": "Broken"}
_TURNS = {do.ROTATE: "Rotate", do.FLIP_X: "Flip X", do.FLIP_Y: "Flip Y", do.ADVANCE: "Advance"}
_EDGE_NAMES: dict[Edges, str] = {"dead": "Dead", "wrap": "Wrap", "open": "Open"}
_CELL_SIZES = {
    size: f"Fill window, {Fraction(size)} px" for size in ZOOMS[::-1] if SMALLEST_CELL <= size <= 16
}
_BRUSHES = (1, 2, 3, 4, 5, 7, 9, 12, 16, 24, 32, 48, 64)
_GAPS = (
    *range(2, 16),
    *range(16, 32, 2),
    *range(32, 64, 4),
    *range(64, 128, 8),
    *(128, 160, 192, 256, 384, 512, 1024),
)
_HALF_LIVES = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 150, 250, 500, 1000)
_DENSITIES = (0.01, 0.02, *(step / 20 for step in range(1, 20)))


def speed_text(speed: float) -> str:
    return "max" if speed == math.inf else f"{speed:,.10g} a second"


def draw(ui: Widgets) -> None:
    """Draws the panel. Only its middle scrolls, so the buttons at the foot are always in view."""
    editor, history = ui.editor, ui.editor.world.history
    # ImGui would take three frames to fit a window around one that fits its own contents.
    height = min(ui.panel_height, max(40, imgui.get_io().display_size[1] - 2 * MARGIN))
    with ui.card("panel", (MARGIN, MARGIN), size=(WIDTH, height)):
        _time(ui)
        _tools(ui)
        fixed_height = imgui.get_cursor_pos_y() + _FOOT
        if imgui.begin_child(
            "sections", (0, max(60, height - fixed_height)), window_flags=imgui.WindowFlags.NO_NAV
        ):
            if editor.pointer.stamp_tool.stamp:
                _section(ui, "Draw", _stamp, "Stamp")
            elif editor.pointer.selection.outline and not isinstance(editor.pointer.drag, Select):
                _section(ui, "Draw", _selection, "Selection")
            else:
                _section(ui, "Draw", _drawing)
            _section(ui, "Board", _board)
            _section(ui, "Look", _look)
            ui.panel_height = fixed_height + imgui.get_cursor_pos_y() - imgui.get_style().item_spacing[1]
        imgui.end_child()
        imgui.separator()
        idle: list[do.Command[[]]] = [] if history.done else [do.UNDO]
        if not history.undone:
            idle.append(do.REDO)
        ui.row(
            {do.UNDO: "Undo", do.REDO: "Redo", do.OPEN: "Open", do.SAVE: "Save", do.HELP: "Help"},
            disabled=idle,
        )


def _tools(ui: Widgets) -> None:
    editor, pointer = ui.editor, ui.editor.pointer
    ui.row(
        {tool: TOOL_NAMES[name] for name, tool in TOOLS.items()},
        on=None if pointer.stamp_tool.stamp else TOOLS[pointer.tool],
    )
    _stamp_keys(ui)
    texts = {do.LIBRARY: "Patterns", do.WORDS: "Words", do.PICTURE: "Picture", do.SOUP: "Soup"}
    ui.row(texts, on={"library": do.LIBRARY, "words": do.WORDS}.get(editor.sheet or ""))
    ui.row({do.ATLAS: "Run atlas", do.RULES: "Rules", do.CENSUS: "Census", do.CLEAR: "Clear"})


def _stamp_keys(ui: Widgets) -> None:
    editor, palette, draw = ui.editor, ui.palette, imgui.get_window_draw_list()
    width = (imgui.get_content_region_avail()[0] + _KEY_GAP) / 9 - _KEY_GAP
    for number, name in enumerate(editor.stamp_keys, 1):
        if number > 1:
            imgui.same_line(spacing=_KEY_GAP)
        (x, y), entry = imgui.get_cursor_screen_pos(), editor.library_list.entry(name)
        if imgui.invisible_button(f"key {number}", (width, _KEY_HEIGHT)):
            ui.perform(do.STAMP_KEY, number)
        is_held = (stamp := editor.pointer.stamp_tool.stamp) and stamp.name == name
        if is_held:
            fill = palette.lead_soft
        else:
            fill = palette.hovered if imgui.is_item_hovered() else palette.on_lead
        draw.add_rect_filled((x, y), (x + width, y + _KEY_HEIGHT), packed(fill), 5)
        imgui.set_item_tooltip(plain(editor.library_list.title_of(name)))
        if entry:
            side = round(width) - 4
            ui.thumbnail(entry.document.cells, (round(x + 2), y + 3), (side, side), (*palette.theme.old, 1))
        draw.add_text(
            ui.glue.regular,
            14,
            (round(x + width / 2 - 3), y + _KEY_HEIGHT - 15),
            packed(palette.dim),
            str(number),
        )


def _section(ui: Widgets, title: str, contents: Callable[[Widgets], None], shown_title: str = "") -> None:
    """Draws a heading that folds its contents. The settings know it by `title`, whatever it shows."""
    opened = ui.editor.settings.open_sections
    is_open = title in opened
    imgui.separator()
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    unfolding = ui.unfolding == title
    if imgui.invisible_button(title, (width, 18)):
        ui.unfolding = title
        ui.editor.choose(open_sections=tuple(sorted(set(opened) ^ {title})))
    colour = ui.palette.lead if imgui.is_item_hovered() else ui.palette.text
    with ui.bold():
        imgui.get_window_draw_list().add_text((x, y), packed(colour), shown_title or title)
    ui.chevron(imgui.get_window_draw_list(), (x + width - 13, y + 9), down=is_open)
    if is_open:
        imgui.push_id(title)  # A command may have a button in two sections.
        contents(ui)
        imgui.pop_id()
    if unfolding:
        ui.unfolding = None
        if is_open and imgui.get_cursor_screen_pos()[1] > imgui.get_io().display_size[1] - MARGIN - _FOOT:
            imgui.set_scroll_here_y(1)


def _time(ui: Widgets) -> None:
    editor, world, speed = ui.editor, ui.editor.world, ui.editor.settings.speed
    width = ui.share(5)
    can_go_back = editor.display.generation > world.timeline.start
    for command, icon in ((do.RESET, "reset"), (do.STEP_BACK, "step_back")):
        ui.button(command, icon, width, enabled=can_go_back)
        imgui.same_line()
    ui.button(do.PLAY, "pause" if editor.playback.playing else "play", 2 * width + 5, on=True)
    imgui.same_line()
    ui.button(do.STEP, "step", width)
    timeline_graph.draw(ui)
    ui.label("Speed")
    ui.slider(do.SPEED, SPEEDS, speed, speed_text(speed), do.SLOWER, do.FASTER)
    ui.label("Go to")
    if editor.wants_generation:
        imgui.set_keyboard_focus_here()
        if not imgui.is_window_appearing():  # A window takes no focus in its first frame.
            editor.note_generation_focused()
    now = editor.display.generation
    ui.field(
        do.GO_TO, lambda text: parsing.generation(text, now), "", "generation, or +100", do.ASK_GENERATION
    )
    imgui.separator()


# The controls of a stamp or a selection take the place of the drawing options. Each of the three has four
# rows, so that nothing below them moves.


def _drawing(ui: Widgets) -> None:
    pointer, pen = ui.editor.pointer, ui.editor.pointer.pen
    figure = pen.figure if pointer.tool == "run" else None
    ui.label("Shape")
    ui.row({command: name.capitalize() for name, command in _FIGURES.items()}, on=_FIGURES.get(figure or ""))
    if figure:
        _figure_options(ui)
    else:
        ui.label("Brush")
        ui.slider(
            do.BRUSH_SIZE, _BRUSHES, pen.size, counted(pen.size, "cell"), do.SMALLER_BRUSH, do.LARGER_BRUSH
        )
    _symmetry(ui)
    with _row_of_checks():
        if figure:
            ui.check(do.SNAP, "Snap to centre", pen.snapping)
        else:
            ui.check(do.SPRAY, "Spray soup", pen.sprays)
        imgui.same_line(spacing=16)
        ui.check(do.FORESIGHT, "Foresee fate", ui.editor.settings.foresight)


def _figure_options(ui: Widgets) -> None:
    pen = ui.editor.pointer.pen
    if pen.figure == "run":
        ui.label("Ends")
        ui.menu(do.SHAPE, SHAPE_NAMES, pen.shape, width=ui.share(2) if pen.shape == "spiral" else 0)
        if pen.shape == "spiral":
            imgui.same_line()
            ui.slider(do.ARMS, range(1, 21), pen.arms, f"arms {pen.arms}", do.SHORTER_ARMS, do.LONGER_ARMS)
        return
    with _row_of_checks():
        imgui.begin_disabled(pen.figure == "line")
        ui.check(do.FILLED, "Filled", pen.is_filled)
        imgui.same_line(spacing=16)
        ui.check(do.SPRAY, "with soup", pen.sprays)
        imgui.end_disabled()


@contextmanager
def _row_of_checks() -> Iterator[None]:
    """Makes it as high as a row of buttons."""
    top = imgui.get_cursor_pos_y()
    imgui.set_cursor_pos_y(top + 3)
    yield
    imgui.set_cursor_pos_y(top + imgui.get_frame_height_with_spacing())


def _symmetry(ui: Widgets) -> None:
    ui.label("Symmetry")
    ui.menu(do.SYMMETRY, {name: name.capitalize() for name in SYMMETRIES}, ui.editor.pointer.pen.symmetry)


def _stamp(ui: Widgets) -> None:
    stamp_tool = ui.editor.pointer.stamp_tool
    if stamp_tool.recipe:
        _recipe(ui, stamp_tool.recipe)
    ui.row(_TURNS)
    ui.label("Mode")
    ui.choice(do.STAMP_MODE, {mode: mode.capitalize() for mode in STAMP_MODES}, stamp_tool.mode)
    _symmetry(ui)
    width = ui.share(4)
    for command, text in ((do.LATTICE, "Lattice"), (do.SCATTER, "Scatter")):
        ui.button(command, text, width)
        imgui.same_line()
    ui.slider(do.GAP, _GAPS, stamp_tool.gap, f"gap {stamp_tool.gap:,}")


def _recipe(ui: Widgets, recipe: Recipe) -> None:
    """Draws the controls of the word or the picture that is in hand."""
    ui.label("Height" if isinstance(recipe, Lettering) else "Width")
    ui.slider(do.STAMP_SIZE, _STAMP_SIZES, recipe.size, counted(recipe.size, "cell"))
    if isinstance(recipe, Lettering):
        ui.check(do.SPRAY, "Spray: letters of soup", recipe.density < 1)
        return
    ui.label("Threshold")
    ui.slider(do.THRESHOLD, _THRESHOLDS, recipe.threshold, f"{recipe.threshold:.0%}")
    ui.check(do.DITHER, "Dither", recipe.dither)
    imgui.same_line(spacing=16)
    ui.check(do.INVERT_PICTURE, "Invert", recipe.invert)


def _selection(ui: Widgets) -> None:
    ui.row(_TURNS)
    ui.row({do.COPY: "Copy", do.CUT: "Cut", do.CLEAR_SELECTION: "Delete", do.ESCAPE: "Done"})
    ui.row({do.SHRINK: "Shrink to fit", do.INVERT: "Invert", do.SOUP_SELECTION: "Randomise"})
    ui.label("Keep as")
    ui.field(do.KEEP_SELECTION, str, "", "a name, then Enter")


def _board(ui: Widgets) -> None:
    editor, world = ui.editor, ui.editor.world
    board, density = world.board, editor.settings.soup_density
    ui.label("Rule")
    ui.button(do.RULES, f"{ui.shortened(name_of(board.rule), 150)}…", ui.share(1))
    ui.label("")
    ui.field(do.RULE, Rule.parse, str(board.rule))
    ui.label("Edges")
    ui.choice(do.EDGES, _EDGE_NAMES, board.grid.edges)
    ui.label("Size")
    ui.menu(
        do.FILL_WINDOW,
        _CELL_SIZES,
        editor.fitter.scale if editor.fitter.fills_window else 0,
        "Grows with life" if board.grid.is_open else "Fixed",
    )
    ui.label("")
    ui.field(do.RESIZE, parsing.size, "{}x{}".format(*world.span[2:]))
    ui.label("Density")
    ui.slider(do.DENSITY, _DENSITIES, density, f"{density:.0%} alive")
    ui.check(do.PAUSE_ON_SETTLE, "Pause when settled", editor.settings.pause_on_settle)
    ui.row({do.NEW: "New", do.RECENT: "Recent"} | ({do.ABOUT: "About"} if any(board.description) else {}))


def _look(ui: Widgets) -> None:
    editor, settings = ui.editor, ui.editor.settings
    ui.label("Theme")
    ui.menu(
        do.THEME,
        {name: name.capitalize() for name in settings.themes},
        settings.theme_in_use,
    )
    _colours(ui)
    ui.label("Trails")
    ui.menu(do.TRAIL_MODE, {mode: mode.capitalize() for mode in TRAIL_MODES}, settings.trail_mode)
    ui.label("Length")
    length = f"{settings.trails:g} generations" if settings.trails else "no trails"
    ui.slider(do.TRAILS, _HALF_LIVES, settings.trails, length)
    ui.check(do.GLOW, "Glow", settings.glow)
    imgui.same_line(spacing=10)
    ui.check(do.GRID_LINES, "Lines", settings.grid_lines is not False)
    imgui.same_line(spacing=10)
    ui.check(do.REDUCED_FLICKER, "Less flicker", settings.reduced_flicker)
    ui.row(
        {do.FIT: "Fit", do.FOLLOW: "Follow"}, on=do.FOLLOW if editor.camera_controller.is_following else None
    )
    ui.row({do.FULLSCREEN: "Full screen", do.CLEAR_TRAILS: "Clear trails"})
    ui.row({do.MARK: "Mark this view", do.FILM: "Make a film"})
    recording = do.RECORD if editor.capture.recording else None
    ui.row(
        {do.SCREENSHOT: "Screenshot", do.POSTER: "Poster", do.RECORD: "Stop" if recording else "Record"},
        on=recording,
    )


def _colours(ui: Widgets) -> None:
    """Draws a swatch for each of the theme's colours. Changing one makes the theme the user's own."""
    theme = ui.editor.settings.active_theme
    colours = [theme.background, *theme.trails, theme.old]
    ui.label("Colours")
    size = ui.share(len(colours)), imgui.get_frame_height()
    names = {0: "Background", len(colours) - 1: "Live cells"}
    edited = False
    for index, colour in enumerate(colours):
        if index:
            imgui.same_line()
        name = names.get(index, "Trails")
        colours[index] = ui.swatch(f"{name}##{index}", colour, size)
        edited |= colours[index] != colour
    if edited:
        ui.perform(do.COLOURS, tuple("#" + bytes(round(255 * part) for part in rgb).hex() for rgb in colours))
