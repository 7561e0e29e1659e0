"""The census sheet. It takes the panel's place, so that the board stays in view during a tour."""

from slimgui import imgui

from gpulife.core.objects.kinds import Kind
from gpulife.core.system.plain_text import counted
from gpulife.editor import commands
from gpulife.ui import panel
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets

_ROW, _THUMBNAIL = 46, 36
_RARE = 2000  # A kind is rare if at most one object in this many is of it.


def draw(ui: Widgets) -> None:
    census, height = ui.editor.census, imgui.get_io().display_size[1] - 2 * MARGIN
    with ui.card("census", (MARGIN, MARGIN), size=(panel.WIDTH, height if census.kinds else 0)):
        ui.heading("Census", commands.CENSUS)
        if census.progress is not None and census.kinds is None:
            imgui.text_disabled(f"Counting…  {census.progress:.0%}")
            return
        if census.kinds is None:
            imgui.text_disabled("The board has changed.")
            ui.row({commands.RECOUNT: "Count again"})
            return
        objects = [kind for kind in census.kinds if kind.is_object]
        total = sum(kind.count for kind in objects)
        where = " in the selection" if census.within else ""
        imgui.text(f"{counted(total, 'object')} of {counted(len(objects), 'kind')}")
        imgui.text_disabled(f"at generation {census.generation:,}{where}")
        if not census.is_complete:
            state = "not searched for" if census.progress is None else f"searching, {census.progress:.0%}"
            imgui.text_colored(ui.palette.lead, f"Long periods: {state}")
        texts = {commands.VISIT_NEXT: "Next" if census.chosen else "Rarest", commands.RECOUNT: "Count again"}
        ui.row(texts, disabled=[] if objects else [commands.VISIT_NEXT])
        if not census.kinds:
            return
        if imgui.begin_child("kinds"):
            imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (0, 2))
            for number, kind in enumerate(census.kinds):
                _row(ui, number, kind, kind.is_object and kind.count * _RARE <= total)
            imgui.pop_style_var()
        imgui.end_child()


def _row(ui: Widgets, number: int, kind: Kind, is_rare: bool) -> None:
    census, palette = ui.editor.census, ui.palette
    (x, y), width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()[0]
    if imgui.invisible_button(str(number), (width, _ROW)):
        ui.perform(commands.VISIT, kind)
    chosen, draw = kind is census.chosen, imgui.get_window_draw_list()
    if chosen and ui.scrolled_to is not kind:
        ui.scrolled_to = kind
        if not imgui.is_item_visible():
            imgui.set_scroll_here_y(0.5)
    if not imgui.is_item_visible():
        return
    if chosen or imgui.is_item_hovered():
        draw.add_rect_filled(
            (x, y), (x + width, y + _ROW), packed(palette.pressed if chosen else palette.control), 6
        )
    ink = palette.accent if is_rare else palette.lead
    ui.thumbnail(kind.cells, (x + 5, y + 5), (_THUMBNAIL, _THUMBNAIL), ink)
    count = f"{census.index + 1:,} of {kind.count:,}" if chosen else f"{kind.count:,}"
    left, right = x + _THUMBNAIL + 13, x + width - 6
    title_ink = palette.accent if is_rare else palette.text if kind.is_object else palette.dim
    draw.add_text((left, y + 4), packed(title_ink), ui.shortened(kind.name or kind.apgcode, right - left))
    count_at = right - imgui.calc_text_size(count)[0]
    draw.add_text((count_at, y + 23), packed(palette.text), count)
    about = (
        kind.caption.removeprefix(f"{kind.name}, ")
        .removesuffix(f", {kind.apgcode}")
        .replace("oscillator of ", "")
    )
    draw.add_text(
        (left, y + 23),
        packed(palette.dim),
        ui.shortened(about if kind.is_object else "regions", count_at - left - 6),
    )
