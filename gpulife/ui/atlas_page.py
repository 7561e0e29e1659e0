"""The toolbar and the labels of the atlas."""

from slimgui import imgui

from gpulife.editor import commands
from gpulife.editor.views.atlas import LABEL, TOOLBAR, AtlasView
from gpulife.ui.panel import SHAPE_NAMES
from gpulife.ui.style import packed
from gpulife.ui.widgets import Widgets

_SMALL = 13.5  # This is the font size of the lines that say what a run leaves.


def draw(ui: Widgets) -> None:
    view, scale = ui.editor.atlas.view, ui.editor.ui_scale
    _labels(ui, view, scale)
    width = imgui.get_io().display_size[0]
    imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 0)
    with ui.card("atlas", (0, 0), size=(width, TOOLBAR)):
        imgui.align_text_to_frame_padding()
        with ui.bold():
            imgui.text("Atlas of runs")
        imgui.same_line(spacing=20)
        ui.choice(commands.ATLAS_SHAPE, SHAPE_NAMES, view.atlas.shape, width=62)
        imgui.same_line(spacing=20)
        ui.choice(commands.ATLAS_ORDER, {False: "By length", True: "By lifetime"}, view.by_lifetime, width=88)
        imgui.same_line(spacing=20)
        progress = f"finding their fates: {len(view.fates)} of {len(view.lengths)}"
        advice = "click a run to stamp with it" if view.is_complete else progress
        imgui.text_disabled(f"Generation {view.board.generation:,}  ·  {advice}" if width > 860 else "")
        imgui.same_line(width - 72)
        ui.button(commands.ATLAS, "Close", width=60)
    imgui.pop_style_var()


def _labels(ui: Widgets, view: AtlasView, scale: float) -> None:
    draw, palette, pointer = imgui.get_background_draw_list(), ui.palette, ui.editor.pointer.pixel
    hovered = pointer and view.length_at(pointer)
    for index, card in view.cards():
        length = view.lengths[index]
        left, top, right, bottom = (pixel / scale for pixel in (card.x, card.y, card.right, card.bottom))
        draw.add_rect((left, top), (right + 1, bottom + 1), packed(palette.control))
        if length == hovered:
            draw.add_rect((left + 1, top + 1), (right, bottom), packed(palette.accent), 3, thickness=1.5)
        y = bottom - LABEL
        with ui.bold(21):
            draw.add_text((left + 10, y), packed(palette.lead), str(length))
        if run := view.fates.get(length):
            draw.add_text(
                (right - 10 - imgui.calc_text_size(run.when)[0], y + 3), packed(palette.text), run.when
            )
            imgui.push_font(None, _SMALL)
            for row, line in enumerate(run.details):
                text = ui.shortened(line, right - left - 16)
                draw.add_text((left + 10, y + 28 + 17 * row), packed(palette.dim), text)
            imgui.pop_font()
