"""Carries out those commands in commands.py that take more than a line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeVar

from gpulife.core.cells import symmetry
from gpulife.core.cells.figures import FIGURES, Figure
from gpulife.core.cells.shapes import MAX_BRUSH_SIZE, SHAPES, Shape
from gpulife.core.formats.halftone import Halftone
from gpulife.core.rules.gallery import RuleEntry
from gpulife.core.system.errors import GpulifeError
from gpulife.core.view.look import TRAIL_MODES
from gpulife.editor.doing import Doing
from gpulife.editor.editor import Editor, Sheet
from gpulife.editor.modes.atlas import AtlasMode
from gpulife.editor.modes.mode import Page
from gpulife.editor.modes.rules import take_to_board
from gpulife.editor.pacing import next_speed
from gpulife.editor.settings import OWN_COLOURS
from gpulife.editor.tools.stamp import STAMP_MODES
from gpulife.editor.world import edits
from gpulife.editor.world.edits import StampMode
from gpulife.editor.world.seeker import Seeker

T = TypeVar("T")
MOST_ARMS = 50
_LOUPE_CELL = 4  # The loupe's cells are at least this wide, in the overlays' units.
_ARROWS = (-1, 0), (1, 0), (0, -1), (0, 1)
_FIGURE_HINTS: dict[Figure, str] = {
    "run": "Run: level, upright or diagonal. Type its length",
    "line": "Line: at any angle. Type its length",
    "box": "Box: hold Shift for a square, or type 300x200",
    "ring": "Ring: from its centre. Hold Shift for a circle, or type its diameter",
}


def _next_choice(current: T, choices: Sequence[T]) -> T:
    return choices[(choices.index(current) + 1) % len(choices)]


def escape(editor: Editor) -> None:
    """Backs out of one thing: the first of these that applies."""
    pointer = editor.pointer
    if pointer.drag:
        pointer.cancel()
    elif editor.sheet:
        if editor.sheet == "census":
            editor.world.tasks.cancel()
        editor.sheet = None
    elif editor.doing is Doing.BROWSING:
        editor.enter(None)
    elif editor.notices.offering:
        editor.notices.answer(accepted=False)
    elif editor.world.tasks.cancel():
        editor.notices.info(f"Stopped at generation {editor.world.board.generation:,}")
    elif pointer.stamp_tool.stamp:
        pointer.stamp_tool.drop()
    elif pointer.selection.area:
        pointer.selection.select(None)
    else:
        editor.host.is_fullscreen = False


def undo(editor: Editor, redoing: bool = False) -> None:
    editor.playback.play(False)
    editor.seeker.undo(redoing)


def toggle_play(editor: Editor) -> None:
    editor.playback.toggle()
    editor.autosaver.note_running()


def paused(editor: Editor) -> Seeker:
    """Pauses the board for a command that moves it in time, and returns the seeker that can move it."""
    editor.playback.play(False)
    editor.autosaver.note_running()
    return editor.seeker


def change_speed(editor: Editor, direction: int) -> None:
    editor.choose(speed=next_speed(editor.settings.speed, direction))


def ask_generation(editor: Editor) -> None:
    if not editor.overlays:
        toggle_overlays(editor)
    editor.sheet = None
    editor.wants_generation = True


def change_brush(editor: Editor, by: int) -> None:
    editor.choose(brush_size=max(1, min(MAX_BRUSH_SIZE, editor.settings.brush_size + by)))
    editor.notices.info(f"Brush size {editor.settings.brush_size}")


def set_shape(editor: Editor, shape: Shape | None = None) -> None:
    pen = editor.pointer.pen
    pen.shape = shape or _next_choice(pen.shape, SHAPES)
    editor.notices.info(f"Runs are {'plain' if pen.shape == 'run' else pen.shape}")


def choose_figure(editor: Editor, figure: Figure | None = None) -> None:
    """With none given, it takes up the shape tool, or goes on to the next shape if that is in use already."""
    pointer, pen = editor.pointer, editor.pointer.pen
    is_in_use = pointer.tool == "run" and not pointer.stamp_tool.stamp
    pen.figure = figure or (_next_choice(pen.figure, FIGURES) if is_in_use else pen.figure)
    pointer.choose("run")
    editor.notices.info(_FIGURE_HINTS[pen.figure])


def toggle_filling(editor: Editor) -> None:
    pen = editor.pointer.pen
    pen.is_filled = not pen.is_filled
    editor.notices.info(f"Boxes and rings are {'filled' if pen.is_filled else 'outlines'}")


def toggle_spray(editor: Editor) -> None:
    pen = editor.pointer.pen
    pen.sprays = not pen.sprays
    editor.pointer.stamp_tool.revise(density=pen.density)
    editor.notices.info(f"The brush, filled shapes and words lay {'soup' if pen.sprays else 'solid cells'}")


def choose_picture(editor: Editor) -> None:
    editor.sheet = None
    editor.saver.ask_path(False, lambda path: editor.stamp_sources.take_file(path, pictures_only=True))


def toggle_in_picture(editor: Editor, field: Literal["dither", "invert"]) -> None:
    if not isinstance(recipe := editor.pointer.stamp_tool.recipe, Halftone):
        raise GpulifeError("the stamp is no picture: drop one on the window, or press Shift+P")
    editor.pointer.stamp_tool.revise(**{field: not getattr(recipe, field)})


def drop_file(editor: Editor, path: Path) -> None:
    editor.sheet = None
    editor.stamp_sources.take_file(path)


def open_last_board(editor: Editor) -> None:
    if not editor.last_board:
        raise GpulifeError("there is no autosaved board from before this window")
    open_path(editor, editor.last_board)


def add_mark(editor: Editor) -> None:
    editor.marks.add()
    editor.autosaver.note_running()  # The board is now worth keeping, with its marks.


def set_arms(editor: Editor, arms: int) -> None:
    pen = editor.pointer.pen
    pen.shape = "spiral"
    pen.arms = max(1, min(MOST_ARMS, arms))
    editor.notices.info(f"Spiral arms of {pen.arms}")


def toggle_snapping(editor: Editor) -> None:
    pen = editor.pointer.pen
    pen.snapping = not pen.snapping
    editor.notices.info("Runs snap to the centre lines" if pen.snapping else "Runs do not snap")


def set_symmetry(editor: Editor, chosen: symmetry.Symmetry | None = None) -> None:
    pen, grid = editor.pointer.pen, editor.world.board.grid
    pen.symmetry = chosen or _next_choice(pen.symmetry, symmetry.SYMMETRIES)
    off_centre = symmetry.spans(pen.symmetry, grid) != symmetry.spans("none", grid)
    remark = ", about the centre cell: one side of this grid is odd and one even" if off_centre else ""
    editor.notices.info(f"Symmetry: {pen.symmetry}{remark}")


def set_stamp_mode(editor: Editor, mode: StampMode | None = None) -> None:
    stamp_tool = editor.pointer.stamp_tool
    stamp_tool.mode = mode or _next_choice(stamp_tool.mode, STAMP_MODES)
    editor.notices.info(f"Stamps {stamp_tool.mode}")


def adopt_stamps_rule(editor: Editor) -> None:
    if (rule := editor.pointer.stamp_tool.other_rule) is None:
        raise GpulifeError("no stamp in hand is meant for another rule")
    edits.set_rule(editor.world, rule)


def assign_key(editor: Editor, number: int, name: str) -> None:
    """Puts the pattern of that name on a digit key, which `number` counts from 1."""
    keys = editor.settings.stamp_keys
    editor.choose(stamp_keys=(*keys[: number - 1], name, *keys[number:]))
    editor.notices.info(f"Key {number} is now {editor.library_list.title_of(name)}")


def pan(editor: Editor, arrow: int) -> None:
    """Pans by an eighth of the window. `arrow` counts from 1: left, right, up, down."""
    across, down = _ARROWS[arrow - 1]
    step = min(editor.camera.width, editor.camera.height) // 8
    editor.mode.pan(across * step, down * step)


def nudge(editor: Editor, arrow: int) -> None:
    editor.pointer.nudge(_ARROWS[arrow - 1])


def huge_soup(editor: Editor) -> None:
    editor.pointer.selection.select(None)
    editor.fitter.fill_with_soup(
        editor.settings.soup_density, editor.pointer.pen.symmetry, then=lambda: editor.playback.play(True)
    )


def toggle_following(editor: Editor) -> None:
    controller = editor.camera_controller
    controller.follow(not controller.is_following)
    editor.notices.info("Following the live cells" if controller.is_following else "The view stays put")


def show_loupe(editor: Editor, wanted: bool = True) -> None:
    scale = max(round(_LOUPE_CELL * editor.ui_scale), 2 * int(editor.camera.scale))
    editor.pointer.magnify(scale if wanted else 0)


def toggle_fullscreen(editor: Editor) -> None:
    editor.host.is_fullscreen = not editor.host.is_fullscreen


def set_theme(editor: Editor, theme: str | None = None) -> None:
    settings = editor.settings
    theme = theme or _next_choice(settings.theme_in_use, settings.themes)
    own_colours = settings.colours or settings.own_colours
    if theme == OWN_COLOURS:
        editor.choose(colours=own_colours)
    elif own_colours:  # They are put aside, so that the user can come back to them.
        editor.choose(theme=theme, colours=(), own_colours=own_colours)
    else:
        editor.choose(theme=theme)
    editor.notices.info(f"Theme: {theme}")


def set_trail_mode(editor: Editor, mode: str | None = None) -> None:
    editor.choose(trail_mode=mode or _next_choice(editor.settings.trail_mode, TRAIL_MODES))
    editor.notices.info(f"Trails: {editor.settings.trail_mode}")


def toggle_overlays(editor: Editor) -> None:
    """Shows or hides the overlays. This is also the way out of the wall display."""
    editor.overlays = not editor.overlays
    editor.enter(None)


def toggle_sheet(editor: Editor, sheet: Sheet) -> None:
    editor.sheet = None if editor.sheet == sheet else sheet
    if editor.sheet == "library":
        editor.library_list.reload()


def open_path(editor: Editor, path: Path) -> None:
    editor.sheet = None
    editor.documents.open(path)


def save(editor: Editor, choosing_name: bool = False) -> None:
    editor.sheet = None  # A sheet would hide any question that saving asks.
    if choosing_name:
        editor.saver.save_as()
    else:
        editor.saver.save()


def toggle_census(editor: Editor) -> None:
    if editor.sheet == "census":
        escape(editor)
    elif editor.census.is_of(editor.pointer.selection.outline):
        editor.sheet = "census"
    else:
        take_census(editor)


def take_census(editor: Editor) -> None:
    editor.playback.play(False)  # The objects must stay where the census finds them.
    editor.sheet = "census"
    editor.census.take(editor.pointer.selection.outline)


def copy_apgcode(editor: Editor) -> None:
    """Copies the apgcode of the object that the status line names, or else of the kind chosen in the
    census."""
    named = editor.namer.answer or editor.census.chosen
    if not (named and named.apgcode):
        raise GpulifeError("rest the pointer on an object that repeats, or select one, to copy its apgcode")
    editor.host.write_clipboard(named.apgcode)
    editor.notices.info(f"Copied {named.apgcode[:60]}")


def toggle_page(editor: Editor, page: Page) -> None:
    editor.sheet = None
    editor.enter(None if editor.mode is page else page)


def open_atlas(editor: Editor) -> AtlasMode:
    editor.enter(editor.atlas)
    return editor.atlas


def take_rule(editor: Editor, entry: RuleEntry) -> None:
    take_to_board(editor.world, entry, lambda: editor.playback.play(True))
