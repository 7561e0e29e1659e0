"""The panel at the left of the window."""

import math
from collections.abc import Callable

from slimgui import imgui

from gpulife.core import parsing
from gpulife.core.look import THEMES, TRAIL_MODES
from gpulife.core.rule import PRESETS
from gpulife.core.symmetry import SYMMETRIES
from gpulife.editor.pacing import SPEEDS
from gpulife.editor.tools import STAMP_MODES
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets

WIDTH = 272
SHAPE_NAMES = {"run": "Plain", "spiral": "Spiral", "broken": "Broken"}
_BRUSHES = (1, 2, 3, 4, 5, 7, 9, 12, 16, 24, 32, 48, 64)
_HALF_LIVES = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 150, 250, 500, 1000)
_DENSITIES = (0.01, 0.02, *(step / 20 for step in range(1, 20)))


def speed_text(speed: float) -> str:
    return "max" if speed == math.inf else f"{speed:,.10g} a second"


def draw(ui: Widgets) -> None:
    imgui.set_next_window_size_constraints(
        (WIDTH, 0), (WIDTH, max(40, imgui.get_io().display_size[1] - 2 * MARGIN))
    )
    with ui.card("panel", (MARGIN, MARGIN), size=(WIDTH, 0)):
        editor = ui.editor
        _time(ui)
        tools = {"paint": "Paint", "erase": "Erase", "run": "Line", "select": "Select", "pan": "Pan"}
        ui.row(tools, on=None if editor.tools.stamp else editor.tools.tool)
        ui.row({"library": "Patterns", "atlas": "Atlas", "soup": "Soup", "clear": "Clear"}, on=editor.sheet)
        # What is in hand takes the place of the drawing options, so that the panel stays short.
        if editor.tools.stamp:
            _section(ui, "Stamp", _stamp, always=True)
        elif editor.stage.selection and not editor.tools.drag:
            _section(ui, "Selection", _selection, always=True)
        else:
            _section(ui, "Draw", _drawing)
        _section(ui, "Board", _board)
        _section(ui, "Look", _look)
        imgui.separator()
        history = editor.history
        idle = [name for name, entries in (("undo", history.done), ("redo", history.undone)) if not entries]
        ui.row(
            {"undo": "Undo", "redo": "Redo", "open": "Open", "save": "Save", "help": "Help"},
            editor.sheet,
            idle,
        )


def _section(ui: Widgets, title: str, contents: Callable[[Widgets], None], always: bool = False) -> None:
    opened = ui.editor.settings.open_sections
    is_open = always or title in opened
    imgui.separator()
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    unfolding = ui.unfolding == title
    if imgui.invisible_button(title, (width, 18)) and not always:
        ui.unfolding = title
        ui.editor.choose(open_sections=tuple(sorted(set(opened) ^ {title})))
    colour = ui.palette.lead if imgui.is_item_hovered() and not always else ui.palette.text
    with ui.bold():
        imgui.get_window_draw_list().add_text((x, y), packed(colour), title)
    if not always:
        ui.chevron(imgui.get_window_draw_list(), (x + width - 13, y + 9), down=is_open)
    if is_open:
        contents(ui)
    if unfolding:
        ui.unfolding = None
        if is_open and imgui.get_cursor_screen_pos()[1] > imgui.get_io().display_size[1] - MARGIN:
            imgui.set_scroll_here_y(1)


def _time(ui: Widgets) -> None:
    editor = ui.editor
    width, can_go_back = ui.share(5), bool(editor.history.runs_since_edit())
    for name in ("reset", "step_back"):
        ui.button(name, name, width=width, enabled=can_go_back)
        imgui.same_line()
    ui.button("play", "pause" if editor.playback.playing else "play", width=2 * width + 5, on=True)
    imgui.same_line()
    ui.button("step", "step", width=width)
    _graph(ui)
    ui.label("Speed")
    ui.slider("speed", SPEEDS, editor.settings.speed, speed_text(editor.settings.speed), "slower", "faster")
    ui.label("Go to")
    if editor.wants_generation:
        imgui.set_keyboard_focus_here()
        editor.wants_generation = False
    if text := ui.field("go_to", "", "generation, or +100", "ask_generation"):
        with editor.notices.catching():
            ui.perform("go_to", parsing.generation(text, editor.stage.generation))
    imgui.separator()


def _graph(ui: Widgets) -> None:
    counts, palette = ui.editor.stage.populations, ui.palette
    (x, y), width, height = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0], 46
    imgui.dummy((width, height))
    draw = imgui.get_window_draw_list()
    draw.add_rect_filled((x, y), (x + width, y + height), packed(palette.on_lead, 0.75), 6)
    if len(counts) > 1:
        shown = list(counts)[::-2][::-1] if len(counts) > 120 else counts
        low, high = min(shown), max(shown)
        across, up = (width - 12) / (len(shown) - 1), (height - 25) / max(1, high - low)
        points = [(x + 6 + i * across, y + height - 5 - (count - low) * up) for i, count in enumerate(shown)]
        draw.add_polyline(points, packed(palette.lead), imgui.DrawFlags.NONE, 1.5)
    population = f"{ui.editor.stage.population:,}"
    draw.add_text((x + 7, y + 2), packed(palette.dim), "Population")
    draw.add_text(
        (x + width - 7 - imgui.calc_text_size(population)[0], y + 2), packed(palette.text), population
    )


def _drawing(ui: Widgets) -> None:
    tools, settings = ui.editor.tools, ui.editor.settings
    ui.label("Brush")
    size = f"{settings.brush_size} cell{'s' * (settings.brush_size > 1)}"
    ui.slider("brush_size", _BRUSHES, settings.brush_size, size, "smaller_brush", "larger_brush")
    _symmetry(ui)
    ui.label("Runs")
    ui.choice("shape", SHAPE_NAMES, tools.shape)
    if tools.shape == "spiral":
        ui.label("Arms")
        ui.slider("arms", range(1, 21), tools.arms, str(tools.arms), "shorter_arms", "longer_arms")
    ui.check("snap", "Snap to centre", tools.snapping)
    imgui.same_line(spacing=16)
    ui.check("foresight", "Foresee fate", settings.foresight)


def _symmetry(ui: Widgets) -> None:
    ui.label("Symmetry")
    ui.menu("symmetry", {name: name.capitalize() for name in SYMMETRIES}, ui.editor.tools.symmetry)


def _stamp(ui: Widgets) -> None:
    ui.row({"rotate": "Rotate", "flip_x": "Flip X", "flip_y": "Flip Y", "advance_stamp": "Advance"})
    ui.label("Mode")
    ui.choice("stamp_mode", {mode: mode.capitalize() for mode in STAMP_MODES}, ui.editor.tools.stamp_mode)
    _symmetry(ui)


def _selection(ui: Widgets) -> None:
    ui.row({"copy": "Copy", "cut": "Cut", "clear_selection": "Clear", "soup_selection": "Soup"})
    ui.row({"rotate": "Rotate", "flip_x": "Flip X", "flip_y": "Flip Y", "escape": "Drop"})
    ui.label("Keep as")
    if (title := ui.field("keep_selection", "", "a name, then Enter")) is not None:
        ui.perform("keep_selection", title)


def _board(ui: Widgets) -> None:
    editor = ui.editor
    board, density = editor.board, editor.settings.soup_density
    ui.label("Rule")
    ui.menu("rule", {rule: name for name, rule in PRESETS.items()}, board.rule, "Custom")
    ui.label("")
    if text := ui.field("rule", str(board.rule)):
        ui.perform("rule", text)
    ui.label("Edges")
    ui.choice("edges", {"dead": "Dead", "wrap": "Wrap"}, board.grid.edges)
    ui.label("Size")
    imgui.set_next_item_width(-66)
    if text := ui.field("resize", f"{board.grid.width}x{board.grid.height}"):
        with editor.notices.catching():
            ui.perform("resize", parsing.size(text))
    imgui.same_line()
    ui.button("resize", "Window", None, width=61, on=editor.stage.follows_window)
    ui.label("Soup")
    ui.slider("density", _DENSITIES, density, f"{density:.0%} alive")
    ui.check("pause_on_settle", "Pause when settled", editor.settings.pause_on_settle)


def _look(ui: Widgets) -> None:
    editor, settings = ui.editor, ui.editor.settings
    ui.label("Theme")
    ui.menu("theme", {name: name.capitalize() for name in THEMES}, settings.theme)
    ui.label("Trails")
    ui.menu("trail_mode", {mode: mode.capitalize() for mode in TRAIL_MODES}, settings.trail_mode)
    ui.label("Length")
    length = f"{settings.trails:g} generations" if settings.trails else "no trails"
    ui.slider("trails", _HALF_LIVES, settings.trails, length)
    ui.check("glow", "Glow", settings.glow)
    imgui.same_line(spacing=16)
    ui.check("reduced_flicker", "Reduce flicker", settings.reduced_flicker)
    recording = "record" if editor.capture.recording else None
    ui.row({"fit": "Fit", "fullscreen": "Full screen", "clear_trails": "Clear trails"})
    ui.row({"screenshot": "Screenshot", "record": "Stop recording" if recording else "Record"}, on=recording)
