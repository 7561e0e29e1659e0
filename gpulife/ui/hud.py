"""What is written over the board: status, hint, messages, guides and the caption beside the cursor."""

import time

from slimgui import imgui

from gpulife.core import symmetry
from gpulife.editor import commands
from gpulife.editor.drags import Move, Run
from gpulife.ui.panel import speed_text
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets

_PATIENCE = 0.3  # seconds before a task is announced
_DOT = "   ·   "


def status(ui: Widgets) -> None:
    editor, palette = ui.editor, ui.palette
    stage, tools, playback, wanted = editor.stage, editor.tools, editor.playback, editor.settings.speed
    pace = f"paused, {speed_text(wanted)}"
    if playback.playing:
        rate = playback.pacer.rate
        reached = rate is None or abs(rate / wanted - 1) < 0.05
        pace = speed_text(wanted if reached or rate is None else round(rate, 1 if rate < 10 else 0))
        pace += "" if reached else " (max)" if wanted == float("inf") else f" (of {wanted:,.10g})"
    tool = tools.stamp.title[:40] if tools.stamp else commands.COMMANDS[tools.tool].label
    parts = [
        ("Generation ", palette.dim),
        (f"{stage.generation:,}", palette.text),
        (f"{_DOT}Population ", palette.dim),
        (f"{stage.population:,}", palette.text),
        (f"{_DOT}{pace}{_DOT}", palette.dim),
        (tool, palette.text),
    ]
    if playback.watch.verdict:
        parts[2:2] = [(f" ({playback.watch.verdict})", palette.lead)]
    if editor.capture.recording:
        parts.append((f"{_DOT}Recording", palette.warning))
    room = imgui.get_io().display_size
    ui.pill(parts, (room[0] - MARGIN, room[1] - MARGIN), (1, 1))


def hint(ui: Widgets, left: float) -> None:
    editor = ui.editor
    if editor.documents.touched or editor.stage.population or editor.tools.drag or editor.tools.stamp:
        return
    room, draw = imgui.get_io().display_size, imgui.get_background_draw_list()
    x, y = (left + room[0]) / 2, room[1] / 2 - 90
    with ui.bold(30 if room[0] - left > 400 else 23):
        title = "Draw something, then press Space"
        draw.add_text(
            (round(x - imgui.calc_text_size(title)[0] / 2), round(y)), packed(ui.palette.text), title
        )
    ways = (
        ("Drag", "paints cells"),
        ("Shift+drag", "lays a straight run: try 41"),
        (commands.keys_of("stamp_key"), "pick a pattern to stamp"),
        (commands.keys_of("soup"), "fills the grid with soup"),
        ("H", "shows every control"),
    )
    for index, (keys, effect) in enumerate(ways):
        line = round(y + 52 + 25 * index)
        draw.add_text((round(x - 52 - imgui.calc_text_size(keys)[0]), line), packed(ui.palette.lead), keys)
        draw.add_text((round(x - 40), line), packed(ui.palette.dim), effect)


def messages(ui: Widgets) -> None:
    """With the overlays hidden, only warnings are shown."""
    editor, palette, room = ui.editor, ui.palette, imgui.get_io().display_size
    lines = [
        (notice.text, palette.warning if notice.level == "warning" else palette.text)
        for notice in editor.notices.current()
        if editor.overlays or notice.level == "warning"
    ]
    task = editor.work.current
    if task and editor.overlays and time.monotonic() - task.since > _PATIENCE:
        more = f" {min(1, task.progress()):.0%}{_DOT}Esc stops" if task.progress else ""
        lines.append((f"{task.label}…{more}", palette.lead))
    y = room[1] - MARGIN - 36
    for line in reversed(lines):
        y -= ui.pill([line], (room[0] - MARGIN, y), (1, 1), wrap=min(720, room[0] - 60)) + 6


def marks(ui: Widgets, scale: float) -> None:
    """The selection, and the centre lines while they matter."""
    editor, draw = ui.editor, imgui.get_background_draw_list()
    camera, tools, grid = editor.stage.camera, editor.tools, editor.board.grid

    def spot(x: float, y: float) -> tuple[float, float]:
        px, py = camera.pixel_of((x, y))
        return max(-9, min(px, camera.width + 9)) / scale, max(-9, min(py, camera.height + 9)) / scale

    if rect := editor.stage.selection:
        rect = rect.moved(*tools.drag.offset) if isinstance(tools.drag, Move) else rect
        (left, top), (right, bottom) = spot(rect.x, rect.y), spot(rect.right, rect.bottom)
        draw.add_rect_filled((left, top), (right, bottom), packed(ui.palette.accent, 0.1))
        draw.add_rect((left - 1, top - 1), (right + 1, bottom + 1), packed(ui.palette.accent))
    snapping = tools.snapping and (tools.tool == "run" or isinstance(tools.drag, Run))
    if editor.overlays and (snapping or tools.symmetry != "none"):
        x, y = (span / 2 for span in symmetry.spans(tools.symmetry, grid))
        if snapping or tools.symmetry != "top-bottom":
            draw.add_line(spot(x, 0), spot(x, grid.height), packed(ui.palette.accent, 0.28))
        if snapping or tools.symmetry != "left-right":
            draw.add_line(spot(0, y), spot(grid.width, y), packed(ui.palette.accent, 0.28))


def caption(ui: Widgets, scale: float) -> None:
    editor, palette = ui.editor, ui.palette
    tools, forecast = editor.tools, editor.foresight.forecast
    text = tools.drag.caption() if tools.drag else ""
    below = 22.0
    if tools.stamp and not tools.drag and editor.overlays:
        text = tools.stamp.title[:40] + (f" +{tools.stamp.advanced}" if tools.stamp.advanced else "")
        below += min(120, tools.stamp.cells.height * editor.stage.camera.scale / scale / 2)
    if not (text and tools.pointer):
        return
    parts = [(text, palette.text)]
    if forecast:
        parts.append((f": {forecast.verdict}", palette.accent))
        parts.append((f"{_DOT}{forecast.warning}" * bool(forecast.warning), palette.warning))
    elif editor.foresight.thinking:
        parts.append((" …", palette.dim))
    ui.pill(parts, (tools.pointer[0] / scale + 18, tools.pointer[1] / scale + below))
