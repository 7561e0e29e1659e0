"""The commands that take more than a line."""

from collections.abc import Sequence
from typing import TypeVar

from gpulife.core import symmetry
from gpulife.core.errors import GpulifeError
from gpulife.core.jobs import Job
from gpulife.core.look import THEMES, TRAIL_MODES
from gpulife.core.shapes import MAX_BRUSH_SIZE, SHAPES, Shape
from gpulife.editor.atlas_view import AtlasView
from gpulife.editor.editor import Editor, Sheet
from gpulife.editor.history import OPEN
from gpulife.editor.pacing import next_speed
from gpulife.editor.tools import STAMP_MODES, StampMode
from gpulife.gpu.atlas import Atlas

T = TypeVar("T")
MOST_ARMS = 50


def _after(current: T, choices: Sequence[T]) -> T:
    return choices[(choices.index(current) + 1) % len(choices)]


def escape(editor: Editor) -> None:
    tools = editor.tools
    if tools.drag:
        tools.cancel()
    elif editor.sheet:
        editor.sheet = None
    elif editor.atlas:
        toggle_atlas(editor)
    elif editor.work.cancel():
        editor.notices.info(f"Stopped at generation {editor.board.generation:,}")
    elif tools.stamp:
        tools.stamp = None
    elif editor.stage.selection:
        editor.stage.selection = None
    else:
        editor.host.is_fullscreen = False


def undo(editor: Editor, redoing: bool = False) -> None:
    def job() -> Job[None]:
        history = editor.history
        entries = history.undone if redoing else history.done
        if entries and entries[-1].label == OPEN:
            editor.documents.begin_another()
        yield from history.redo() if redoing else history.undo()

    editor.playback.play(False)
    editor.work.add(job(), "Restoring")


def change_speed(editor: Editor, direction: int) -> None:
    editor.choose(speed=next_speed(editor.settings.speed, direction))


def ask_generation(editor: Editor) -> None:
    editor.overlays = editor.wants_generation = True


def change_brush(editor: Editor, by: int) -> None:
    editor.choose(brush_size=max(1, min(MAX_BRUSH_SIZE, editor.settings.brush_size + by)))
    editor.notices.info(f"Brush size {editor.settings.brush_size}")


def set_shape(editor: Editor, shape: Shape | None = None) -> None:
    editor.tools.shape = shape or _after(editor.tools.shape, SHAPES)
    editor.notices.info(f"Runs are {'plain' if editor.tools.shape == 'run' else editor.tools.shape}")


def set_arms(editor: Editor, arms: int) -> None:
    editor.tools.shape, editor.tools.arms = "spiral", max(1, min(MOST_ARMS, arms))
    editor.notices.info(f"Spiral arms of {editor.tools.arms}")


def toggle_snapping(editor: Editor) -> None:
    editor.tools.snapping = not editor.tools.snapping
    editor.notices.info("Runs snap to the centre lines" if editor.tools.snapping else "Runs do not snap")


def set_symmetry(editor: Editor, chosen: symmetry.Symmetry | None = None) -> None:
    tools, grid = editor.tools, editor.board.grid
    tools.symmetry = chosen or _after(tools.symmetry, symmetry.SYMMETRIES)
    off_centre = symmetry.spans(tools.symmetry, grid) != (grid.width, grid.height)
    remark = ", about the centre cell: one side of this grid is odd and one even" * off_centre
    editor.notices.info(f"Symmetry: {tools.symmetry}{remark}")


def set_stamp_mode(editor: Editor, mode: StampMode | None = None) -> None:
    editor.tools.stamp_mode = mode or _after(editor.tools.stamp_mode, STAMP_MODES)
    editor.notices.info(f"Stamps {editor.tools.stamp_mode}")


def take_stamp(editor: Editor, name: str) -> None:
    editor.tools.take(name)
    editor.sheet = None
    if editor.atlas:
        toggle_atlas(editor)


def assign_key(editor: Editor, number: int, name: str) -> None:
    keys = editor.settings.stamp_keys
    editor.choose(stamp_keys=(*keys[: number - 1], name, *keys[number:]))
    editor.notices.info(f"Key {number} is now {editor.shelf.title_of(name)}")


def fit_cells(editor: Editor) -> None:
    def job() -> Job[None]:
        yield from editor.board.count()
        rect = editor.stage.selection or editor.board.bounds
        if rect is None:
            raise GpulifeError("there are no live cells to fit")
        editor.stage.fit(rect.grown(2), largest=32)

    editor.work.add(job())


def pan(editor: Editor, across: int, down: int) -> None:
    step = min(editor.stage.camera.width, editor.stage.camera.height) // 8
    if editor.atlas:
        editor.atlas.scroll(down * step)
    else:
        editor.stage.pan(across * step, down * step)


def toggle_setting(editor: Editor, name: str) -> None:
    editor.choose(**{name: not getattr(editor.settings, name)})


def set_theme(editor: Editor, theme: str | None = None) -> None:
    editor.choose(theme=theme or _after(editor.settings.theme, list(THEMES)))
    editor.notices.info(f"Theme: {editor.settings.theme}")


def set_trail_mode(editor: Editor, mode: str | None = None) -> None:
    editor.choose(trail_mode=mode or _after(editor.settings.trail_mode, TRAIL_MODES))
    editor.notices.info(f"Trails: {editor.settings.trail_mode}")


def toggle_overlays(editor: Editor) -> None:
    """Also the way out of the ambient display."""
    editor.overlays = not editor.overlays
    if editor.ambient:
        editor.ambient.close()
        editor.ambient = None
        editor.playback.interrupt()


def toggle_sheet(editor: Editor, sheet: Sheet) -> None:
    editor.sheet = None if editor.sheet == sheet else sheet
    if editor.sheet == "library":
        editor.shelf.reload()


def toggle_atlas(editor: Editor) -> None:
    if editor.atlas:
        editor.atlas.close()
        editor.atlas = None
    else:
        tools, editor.sheet = editor.tools, None
        editor.atlas = AtlasView(
            editor, Atlas(shape=tools.shape, arms=min(tools.arms, 28), rule=editor.board.rule)
        )


def show_atlas_of(editor: Editor, shape: Shape) -> None:
    by_lifetime = bool(editor.atlas and editor.atlas.by_lifetime)
    if editor.atlas:
        toggle_atlas(editor)
    editor.tools.shape = shape
    toggle_atlas(editor)
    sort_atlas(editor, by_lifetime)


def sort_atlas(editor: Editor, by_lifetime: bool) -> None:
    if editor.atlas:
        editor.atlas.sort(by_lifetime)
