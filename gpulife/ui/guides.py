"""What is drawn on the board over its cells: outlines, guides, and the caption beside the pointer."""

from slimgui import imgui

from gpulife.core.cells import symmetry
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.shapes import pieces_on
from gpulife.core.system.plain_text import plain
from gpulife.editor.tools.aimed import Row, Run
from gpulife.editor.tools.drags import Move
from gpulife.ui.style import DOT, packed
from gpulife.ui.widgets import Spot, Widgets

_BRACKET_REACH = 9  # A bracket is at least this far from the stamp's middle.
_LONGEST_LINE = 64  # A caption with more characters is split into lines.
_LEAST_SHOWN = 2  # With fewer pixels a cell than this, a stamp gets brackets.


def draw(ui: Widgets) -> None:
    editor, lines, accent = ui.editor, imgui.get_background_draw_list(), ui.palette.accent
    camera, scale, pointer = editor.camera, editor.ui_scale, editor.pointer
    selection = pointer.selection
    offset = pointer.drag.offset if isinstance(pointer.drag, Move) else (0, 0)
    if outline := selection.outline:
        for rect in selection.pieces(offset) if editor.world.board.grid.wraps else [outline.moved(*offset)]:
            (left, top), (right, bottom) = _box(ui, rect)
            lines.add_rect_filled((left, top), (right, bottom), packed(accent, 0.1))
            lines.add_rect((left - 1, top - 1), (right + 1, bottom + 1), packed(accent))
    if editor.sheet == "census" and (visited := editor.census.visited):
        x, y = camera.pixel_of((visited.x + visited.width / 2, visited.y + visited.height / 2))
        radius = max(9, (0.71 * visited.width + 3) * camera.scale / scale)
        lines.add_circle((x / scale, y / scale), radius, packed(accent, 0.8), 64, 1.5)
    if editor.overlays:
        _centre_lines(ui)
    aimed = pointer.aimed
    if isinstance(aimed, Row) and (camera.scale < _LEAST_SHOWN or not aimed.is_shown_whole):
        for box in aimed.boxes(3 * _BRACKET_REACH * scale / camera.scale):
            for rect in pieces_on(box, aimed.grid) if aimed.grid.wraps else [box]:
                _brackets(ui, rect)


def _box(ui: Widgets, rect: Rect) -> tuple[Spot, Spot]:
    """Returns the rectangle's corners in the overlays' units. A corner far outside the window is brought
    nearer, because ImGui has only float32.
    """
    camera, scale = ui.editor.camera, ui.editor.ui_scale
    first, last = (
        (max(-99, min(x, camera.width + 99)) / scale, max(-99, min(y, camera.height + 99)) / scale)
        for x, y in camera.box_of(rect)
    )
    return first, last


def _centre_lines(ui: Widgets) -> None:
    """Draws the grid's centre lines, if a symmetry mirrors in them or a run snaps to them."""
    pointer, grid = ui.editor.pointer, ui.editor.world.board.grid
    pen, lines, colour = pointer.pen, imgui.get_background_draw_list(), packed(ui.palette.accent, 0.28)
    snapping = pen.snapping and (pointer.tool == "run" or isinstance(pointer.drag, Run))
    across, down = symmetry.spans(pen.symmetry, grid)
    x, y = (pixel / ui.editor.ui_scale for pixel in ui.editor.camera.pixel_of((across / 2, down / 2)))
    (left, top), (right, bottom) = _box(ui, ui.editor.camera.visible if grid.is_open else grid.rect)
    if snapping or pen.symmetry not in ("none", "top-bottom"):
        lines.add_line((x, top), (x, bottom), colour)
    if snapping or pen.symmetry not in ("none", "left-right"):
        lines.add_line((left, y), (right, y), colour)


def _brackets(ui: Widgets, rect: Rect) -> None:
    """Draws only the four corners of the rectangle, which leaves the cells themselves in view."""
    (left, top), (right, bottom) = _box(ui, rect)
    x, y = round((left + right) / 2), round((top + bottom) / 2)
    across, down = (max(_BRACKET_REACH, round(side / 2) + 3) for side in (right - left, bottom - top))
    lines, arm = imgui.get_background_draw_list(), max(4, min(across, down) // 6)
    for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        corner = x + dx * across, y + dy * down
        points = [(corner[0] - dx * arm, corner[1]), corner, (corner[0], corner[1] - dy * arm)]
        lines.add_polyline(points, packed(ui.palette.accent), imgui.DrawFlags.NONE, 1.5)


def caption(ui: Widgets) -> None:
    editor, palette, scale = ui.editor, ui.palette, ui.editor.ui_scale
    pointer, forecast, loupe = editor.pointer, editor.foresight.answer, editor.display.loupe.camera
    stamp_has_caption = editor.overlays and (pointer.pixel or not editor.sheet)
    shown = pointer.drag or (pointer.aimed if stamp_has_caption else None)
    if not (shown and (text := shown.caption())):
        return
    parts = [(plain(text), palette.text)]
    if forecast and forecast.verdict:
        if len(text + forecast.verdict) < _LONGEST_LINE:
            parts.append((f": {forecast.verdict}", palette.accent))
        else:
            parts += [(f"\n{clause}", palette.accent) for clause in forecast.verdict.split("; ")]
        parts.append((f"{DOT}{forecast.warning}" if forecast.warning else "", palette.warning))
    elif editor.foresight.is_pending:
        parts.append((" …", palette.dim))
    x, y = (pixel / scale for pixel in pointer.loupe_pixel or pointer.pixel or editor.camera.middle)
    if loupe and pointer.loupe_pixel:
        ui.pill(parts, (x, y + loupe.height / scale / 2 + 8), (0.5, 0))
    else:
        height = shown.stamp.cells.height * editor.camera.scale / scale if isinstance(shown, Row) else 0
        ui.pill(parts, (x + 18, y + 22 + min(120, height / 2)))
