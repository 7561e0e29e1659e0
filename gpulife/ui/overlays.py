"""Decides which overlays a frame has, and draws them."""

from collections.abc import Callable
from functools import partial

from slimgui import imgui

from gpulife.core.view.camera import Pixel
from gpulife.editor.editor import Editor
from gpulife.editor.modes.mode import Mode
from gpulife.gpu.gl.device import Target
from gpulife.ui import (
    atlas_page,
    census_sheet,
    film_bar,
    guides,
    help_sheet,
    hud,
    insets,
    panel,
    recent_sheet,
    sheets,
)
from gpulife.ui.imgui_glue import Imgui
from gpulife.ui.overlay_layer import OverlayLayer
from gpulife.ui.rules_page import RulesPage
from gpulife.ui.style import MARGIN, Palette
from gpulife.ui.widgets import Widgets

_PANEL_RIGHT = 2 * MARGIN + panel.WIDTH
_LONGEST_LAG = 0.25  # seconds


class Overlays:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._glue = Imgui(editor.gpu)
        self._ui = Widgets(editor, self._glue)
        self._library = sheets.LibrarySheet(self._ui)
        self._help = help_sheet.HelpSheet(self._ui)
        self._recent = recent_sheet.RecentSheet(self._ui)
        self._pages: dict[Mode, Callable[[], None]] = {
            editor.atlas: partial(atlas_page.draw, self._ui),
            editor.film: partial(film_bar.draw, self._ui),
            editor.rules: RulesPage(self._ui).draw,
        }
        self._ui.palette.apply()
        self._menu_open = False
        self._layer: OverlayLayer | None = None
        self._laid_out_at = editor.gpu.clock()

    @property
    def takes_keys(self) -> bool:
        return imgui.get_io().want_text_input or self._menu_open

    def covers(self, pixel: Pixel) -> bool:
        """Returns whether an overlay is at that pixel. ImGui's own answer is a frame late, which would let a
        quick click through to the board.
        """
        x, y = pixel[0] / self._editor.ui_scale, pixel[1] / self._editor.ui_scale
        return self._menu_open or any(
            0 <= x - left < width and 0 <= y - top < height for (left, top), (width, height) in self._ui.solid
        )

    def left_margin(self, width: int) -> int:
        """Returns how many pixels at the left a fitted grid should keep clear of."""
        margin = round((_PANEL_RIGHT - MARGIN) * self._editor.ui_scale)
        is_covered = self._editor.overlays or self._editor.sheet == "census"
        return margin if is_covered and width > 3 * margin else 0

    def draw(self, target: Target, opacity: float, may_lag: bool) -> None:
        """`opacity` is that of the panel and the status line, which fade when the pointer rests. Overlays
        that `may_lag` are brought up to date only now and then."""
        gpu, size = self._editor.gpu, (target.viewport[2], target.viewport[3])
        if self._layer and not (may_lag and self._layer.size == size):
            self._layer.close()
            self._layer = None
        if not may_lag:
            self._lay_out(size, opacity)
            self._glue.draw(target)
            return
        if not self._layer or gpu.clock() >= self._laid_out_at + _LONGEST_LAG:
            self._layer = self._layer or OverlayLayer(gpu, size)
            self._lay_out(size, opacity)
            self._layer.take(self._glue)
        self._layer.draw(target)

    def _lay_out(self, size: tuple[int, int], opacity: float) -> None:
        editor, ui, now = self._editor, self._ui, self._editor.gpu.clock()
        if ui.palette.theme != editor.world.look.active_theme:
            ui.palette = Palette(editor.world.look.active_theme)
            ui.palette.apply()
        self._glue.begin(size, editor.ui_scale, now - self._laid_out_at)
        self._laid_out_at = now
        ui.solid = []
        if draw_page := self._pages.get(editor.mode):
            draw_page()
        else:
            self._draw_over_board(opacity)
        match editor.sheet:
            case "help":
                self._help.draw()
            case "controls":
                help_sheet.draw_every_control(ui)
            case "words":
                sheets.draw_words(ui)
            case "about":
                sheets.draw_about(ui)
            case "census":
                census_sheet.draw(ui)
            case "recent":
                self._recent.draw()
            case "library":
                self._library.draw(_PANEL_RIGHT if editor.overlays else MARGIN)
        hud.messages(ui)
        hud.recording(ui)
        self._menu_open = imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP)

    def _draw_over_board(self, opacity: float) -> None:
        editor, ui = self._editor, self._ui
        guides.draw(ui)
        insets.loupe(ui)
        if editor.overlays and editor.sheet is None:
            hud.hint(ui, _PANEL_RIGHT)
        if editor.overlays and opacity and editor.sheet != "controls":
            imgui.push_style_var(imgui.StyleVar.ALPHA, opacity)
            if editor.sheet != "census":
                panel.draw(ui)
            if editor.sheet in (None, "census"):
                insets.minimap(ui)
            imgui.pop_style_var()
        if editor.overlays and editor.sheet not in ("controls", "about"):
            imgui.push_style_var(imgui.StyleVar.ALPHA, 1.0 if editor.pointer.is_aiming else opacity)
            hud.status(ui)
            imgui.pop_style_var()
        guides.caption(ui)
