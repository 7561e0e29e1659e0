"""What is written over the board: the status line, the first hint, messages and the recording's time."""

import math

from slimgui import imgui

from gpulife.core.rules.explanation import name_of
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.plain_text import plain
from gpulife.editor import commands
from gpulife.editor.editor import Editor
from gpulife.ui.panel import TOOL_NAMES, WIDTH, speed_text
from gpulife.ui.style import DOT, MARGIN, packed
from gpulife.ui.widgets import Widgets


def status(ui: Widgets) -> None:
    editor, palette, room = ui.editor, ui.palette, imgui.get_io().display_size
    grid, stamp = editor.world.board.grid, editor.pointer.stamp_tool.stamp
    named = editor.namer.answer
    # There is no room for the fates of both the selection and the board.
    verdict = "" if named and editor.pointer.selection.outline else editor.watch.verdict
    tool = plain(stamp.title)[:40] if stamp else _tool_name(editor)
    size = "open edges" if grid.edges == "open" else f"{grid.width:,} × {grid.height:,}"
    rule, cell = editor.world.board.rule, editor.pointer.cell
    generation = [("Generation ", palette.dim), (f"{editor.display.generation:,}", palette.text)]
    verdicts = [(f" ({ui.shortened(verdict, 420)})" if verdict else "", palette.lead)]
    population = [(f"{DOT}Population ", palette.dim), (f"{editor.world.population:,}", palette.text)]
    rules = [(DOT, palette.dim), (ui.shortened(name_of(rule), 160), palette.lead)] if rule != LIFE else []
    following = ", following" if editor.camera_controller.is_following else ""
    view = [(f"{DOT}{size}{DOT}zoom {_zoom(editor.camera.scale)}{following}", palette.dim)]
    pace = [(f"{DOT}{_pace(editor)}", palette.dim)]
    subject = [
        (DOT, palette.dim),
        (ui.shortened(named.caption, 420), palette.accent) if named else (tool, palette.text),
    ]
    # The line is aligned right, and this comes first so that the rest holds still as the pointer moves.
    place = [(f"x {cell[0] - grid.rect.x:,}  y {cell[1] - grid.rect.y:,}{DOT}", palette.dim)] if cell else []
    groups = [place, generation, verdicts, population, rules, view, pace, subject]
    for optional in (population, view, pace, place):  # A narrow window leaves these out, in this order.
        line = "".join(text for group in groups for text, _ in group)
        if imgui.calc_text_size(line)[0] > room[0] - WIDTH - 5 * MARGIN:
            optional.clear()
    parts = [part for group in groups for part in group]
    ui.pill(parts, (room[0] - MARGIN, room[1] - MARGIN), (1, 1))


def _zoom(scale: float) -> str:
    if scale >= 1:
        return f"{scale:.3g}"
    return f"1/{1 / scale:.0f}" if scale < 0.1 else f"1/{1 / scale:.2g}"


def _tool_name(editor: Editor) -> str:
    pointer = editor.pointer
    return pointer.pen.figure.capitalize() if pointer.tool == "run" else TOOL_NAMES[pointer.tool]


def _pace(editor: Editor) -> str:
    playback = editor.playback
    wanted, rate = playback.speed, playback.pacer.rate
    if not playback.playing:
        return f"paused, {speed_text(wanted)}"
    if rate is None or rate > 0.95 * wanted - 1:
        return speed_text(wanted)
    asked = "max" if wanted == math.inf else f"of {wanted:,.10g}"
    return f"{speed_text(round(rate, 1 if rate < 10 else 0))} ({asked})"


def recording(ui: Widgets) -> None:
    """Draws the recording's time. It shows even with the overlays hidden, and is never in the film."""
    if film := ui.editor.capture.recording:
        minutes, seconds = divmod(int(film.seconds), 60)
        parts = [("•  Recording ", ui.palette.warning), (f"{minutes}:{seconds:02}", ui.palette.text)]
        ui.pill(parts, (imgui.get_io().display_size[0] / 2, MARGIN), (0.5, 0))


def hint(ui: Widgets, left: float) -> None:
    """Says how to begin, on an empty board that the user has yet to touch."""
    editor, pointer = ui.editor, ui.editor.pointer
    if editor.autosaver.touched or editor.world.population or pointer.drag or pointer.stamp_tool.stamp:
        return
    room, draw = imgui.get_io().display_size, imgui.get_background_draw_list()
    x, y = (left + room[0]) / 2, room[1] / 2 - 130
    with ui.bold(30 if room[0] - left > 400 else 23):
        title = "Draw something, then press Space"
        draw.add_text(
            (round(x - imgui.calc_text_size(title)[0] / 2), round(y)), packed(ui.palette.text), title
        )
    ways = (
        ("Drag", "paints cells"),
        ("Shift+drag", "lays a run: type 41, or 5000"),
        (commands.STAMP_KEY.keys_shown, "pick a pattern to stamp"),
        (commands.SOUP.keys_shown, "fills the grid with soup"),
        ("Wheel", "zooms out, and the grid grows" if editor.fitter.fills_window else "zooms"),
        ("H", "helps, and finds any command"),
    )
    for index, (keys, effect) in enumerate(ways):
        line = round(y + 52 + 25 * index)
        draw.add_text((round(x - 52 - imgui.calc_text_size(keys)[0]), line), packed(ui.palette.lead), keys)
        draw.add_text((round(x - 40), line), packed(ui.palette.dim), effect)
    imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (0, 0))
    imgui.push_style_var(imgui.StyleVar.WINDOW_BORDER_SIZE, 0)
    imgui.set_next_window_bg_alpha(0)
    with ui.card("huge soup", (round(x), line + 42), (0.5, 0)):
        ui.button(commands.HUGE_SOUP, f"Or watch a huge soup{DOT}{commands.HUGE_SOUP.keys_shown}")
        if editor.last_board:
            imgui.same_line(spacing=8)
            ui.button(commands.LAST_BOARD, "Or bring back the last board")
    imgui.pop_style_var(2)


def messages(ui: Widgets) -> None:
    """Draws the notices and the task under way. With the overlays hidden, only warnings are shown."""
    editor, palette, room = ui.editor, ui.palette, imgui.get_io().display_size
    lines = [
        (notice.text, palette.warning if notice.level == "warning" else palette.text)
        for notice in editor.notices.current()
        if not notice.offer and (editor.overlays or notice.level == "warning")
    ]
    task = editor.world.tasks.current
    if task and editor.overlays and not editor.world.tasks.question and editor.gpu.clock() >= task.shown_from:
        more = f" {min(1, task.progress()):.0%}{DOT}Esc stops" if task.progress else ""
        lines.append((f"{task.label}…{more}", palette.lead))
    if editor.documents.loading:
        lines.append((f"Reading {editor.documents.loading}…", palette.lead))
    y = room[1] - MARGIN - 36 - _offer(ui)
    for text, colour in reversed(lines):
        y -= ui.pill([(plain(text), colour)], (room[0] - MARGIN, y), (1, 1), wrap=min(720, room[0] - 60)) + 6


def _offer(ui: Widgets) -> float:
    """Draws the notice that has a button, if there is one. Returns the height that it takes."""
    notice, room = ui.editor.notices.offering, imgui.get_io().display_size
    if ui.editor.is_board_covered:  # The offer waits beneath, and Esc closes what covers it first.
        return 0
    if not (notice and notice.offer and (ui.editor.overlays or notice.level == "warning")):
        return 0
    imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (11, 6))
    with ui.card("offer", (room[0] - MARGIN, room[1] - MARGIN - 36), (1, 1)):
        imgui.align_text_to_frame_padding()
        imgui.text_colored(ui.palette.warning if notice.level == "warning" else ui.palette.text, notice.text)
        if room[0] > 900:
            imgui.same_line(spacing=14)
        ui.button(commands.ACCEPT, notice.offer.label, on=True)
        if notice.level == "warning":
            imgui.same_line()
            ui.button(commands.ESCAPE, "No")
        height = imgui.get_window_size()[1] + 6
    imgui.pop_style_var()
    return height
