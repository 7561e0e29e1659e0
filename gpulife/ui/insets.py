"""The minimap and the loupe."""

from slimgui import imgui

from gpulife.editor import commands
from gpulife.editor.views.display import Inset
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Spot, Widgets, diamond

_BORDER = 5  # This much of the card shows around the minimap.
_LEAST_VIEW = 5  # The box that shows the view on the minimap is at least this wide and high.


def minimap(ui: Widgets) -> None:
    editor, palette, scale = ui.editor, ui.palette, ui.editor.ui_scale
    inset = editor.display.minimap
    if not (inset.camera and inset.surface):
        return
    camera = inset.camera
    size = camera.width / scale, camera.height / scale
    imgui.push_style_var(imgui.StyleVar.WINDOW_PADDING, (_BORDER, _BORDER))
    imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 6)
    corner = imgui.get_io().display_size[0] - MARGIN, MARGIN
    with ui.card("minimap", corner, (1, 0), (size[0] + 2 * _BORDER, size[1] + 2 * _BORDER)):
        (left, top), draw = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()

        def spot(x: float, y: float) -> Spot:
            x, y = camera.pixel_of((x, y))
            return left + max(0, min(size[0], x / scale)), top + max(0, min(size[1], y / scale))

        imgui.invisible_button("map", size)
        _show(ui, draw, inset, (left, top))
        dots = editor.census.dots.tolist()
        for x, y in dots:
            draw.add_circle_filled(spot(x, y), 2.5 if len(dots) < 50 else 1.2, packed(palette.accent), 8)
        for mark in editor.marks.all:
            diamond(draw, spot(*mark.centre), packed(palette.accent))
        view = editor.camera.visible
        (x0, y0), (x1, y1) = spot(view.x, view.y), spot(view.right, view.bottom)
        dx, dy = (max(0, _LEAST_VIEW - side) / 2 for side in (x1 - x0, y1 - y0))
        draw.add_rect((x0 - dx, y0 - dy), (x1 + dx, y1 + dy), packed(palette.text), thickness=1.5)
        clicked = imgui.is_item_activated()
        if clicked or (imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton.LEFT, 3)):
            x, y = imgui.get_io().mouse_pos
            pixel = max(0, min(size[0], x - left)) * scale, max(0, min(size[1], y - top)) * scale
            ui.perform(commands.CENTRE_ON, camera.position_at(pixel), clicked)
    imgui.pop_style_var(2)


def loupe(ui: Widgets) -> None:
    """Draws the loupe centred on the pointer, with an outline around the cell that is aimed at."""
    editor, scale, draw = ui.editor, ui.editor.ui_scale, imgui.get_background_draw_list()
    inset, pixel = editor.display.loupe, editor.pointer.loupe_pixel
    if not (inset.camera and inset.surface and pixel):
        return
    x, y = round(pixel[0]) / scale, round(pixel[1]) / scale
    half = inset.camera.width // 2 / scale
    _show(ui, draw, inset, (x - half, y - half), rounding=10)
    for reach, rounding in ((half, 10), (inset.camera.scale / scale / 2 + 1, 0)):
        draw.add_rect((x - reach, y - reach), (x + reach, y + reach), packed(ui.palette.accent), rounding)


def _show(ui: Widgets, draw: imgui.DrawList, inset: Inset, at: Spot, rounding: float = 0) -> None:
    if inset.surface:
        width, height = (side / ui.editor.ui_scale for side in inset.surface.size)
        texture, white = ui.glue.borrow(inset.surface.texture), packed((1, 1, 1, 1))
        draw.add_image_rounded(texture, at, (at[0] + width, at[1] + height), (0, 1), (1, 0), white, rounding)
