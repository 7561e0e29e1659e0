"""The toolbar and the labels of the atlas."""

from slimgui import imgui

from gpulife.editor import commands
from gpulife.editor.views.atlas import AtlasView
from gpulife.ui.panel import SHAPE_NAMES
from gpulife.ui.style import packed
from gpulife.ui.widgets import Widgets

_TOOLBAR = 50


def draw(ui: Widgets, view: AtlasView, scale: float) -> None:
    view.top_margin = round(_TOOLBAR * scale)
    _labels(ui, view, scale)
    width = imgui.get_io().display_size[0]
    imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 0)
    with ui.card("atlas", (0, 0), size=(width, _TOOLBAR)):
        imgui.align_text_to_frame_padding()
        with ui.bold():
            imgui.text("Atlas of runs")
        imgui.same_line(spacing=20)
        ui.choice(commands.ATLAS_SHAPE, SHAPE_NAMES, view.atlas.shape, width=62)
        imgui.same_line(spacing=20)
        ui.choice(commands.ATLAS_ORDER, {False: "By length", True: "By lifetime"}, view.by_lifetime, width=88)
        imgui.same_line(spacing=20)
        advice = "click a run to stamp with it" if view.fates else "finding their fates…"
        imgui.text_disabled(f"Generation {view.board.generation:,}  ·  {advice}" if width > 860 else "")
        imgui.same_line(width - 72)
        ui.button(commands.ATLAS, "Close", width=60)
    imgui.pop_style_var()


def _labels(ui: Widgets, view: AtlasView, scale: float) -> None:
    draw, palette, pointer = imgui.get_background_draw_list(), ui.palette, ui.editor.pointer.pixel
    hovered = pointer and view.length_at(pointer)
    for box, length in enumerate(view.lengths):
        (left, top), (right, bottom) = (
            (x / scale, y / scale) for x, y in view.camera.box_of(view.board.box_rect(box))
        )
        if bottom < 0 or top > imgui.get_io().display_size[1]:
            continue
        draw.add_rect((left, top), (right + 1, bottom + 1), packed(palette.control))
        if length == hovered:
            draw.add_rect((left + 1, top + 1), (right, bottom), packed(palette.accent), 3, thickness=1.5)
        with ui.bold(21):
            draw.add_text((left + 10, bottom - 29), packed(palette.lead), str(length))
        if run := view.fates.get(length):
            at = right - 10 - imgui.calc_text_size(run.summary)[0], bottom - 26
            draw.add_text(at, packed(palette.dim), run.summary)
