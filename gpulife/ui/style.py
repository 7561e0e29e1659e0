"""The overlays' colours and measures, taken from the theme."""

from slimgui import imgui

from gpulife.core.view.look import Colour, Theme, mixed

Rgba = tuple[float, float, float, float]
FONT_SIZE = 17
MARGIN = 12  # between an overlay and the window's edge
DOT = "  ·  "  # between the parts of a line


class Palette:
    """The overlays' colours for one theme.

    `lead` is the colour of whatever is switched on or stands out, and `on_lead` is that of text on it, which
    is also the board's background.
    """

    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        ink = (0.07, 0.07, 0.09) if theme.is_light else (0.93, 0.93, 0.97)

        def shade(share: float, towards: Colour = ink) -> Rgba:
            return (*mixed(theme.background, towards, share), 1.0)

        lead = theme.accent if theme.is_light else theme.old
        self.card, self.line = shade(0.05), shade(0.17)
        self.control, self.hovered, self.pressed = shade(0.115), shade(0.19), shade(0.26)
        self.text, self.dim = shade(1), shade(0.6)
        self.lead, self.lead_soft, self.on_lead = shade(1, lead), shade(0.3, lead), shade(0)
        self.accent = shade(1, theme.accent)
        self.warning: Rgba = (0.75, 0.15, 0.1, 1) if theme.is_light else (1, 0.56, 0.46, 1)

    def apply(self) -> None:
        style, col = imgui.get_style(), imgui.Col
        style.window_padding, style.frame_padding = (12, 12), (8, 4)
        style.item_spacing, style.item_inner_spacing = (5, 6), (7, 4)
        style.window_rounding, style.popup_rounding = 10, 8
        style.frame_rounding = style.grab_rounding = 6
        style.window_border_size = style.popup_border_size = 1
        style.window_min_size = (8, 8)
        style.scrollbar_size, style.grab_min_size = 9, 10
        style.disabled_alpha = 0.38
        assignments = {
            self.text: (col.TEXT, col.INPUT_TEXT_CURSOR),
            self.dim: (col.TEXT_DISABLED,),
            self.card: (col.WINDOW_BG, col.POPUP_BG),
            self.line: (col.BORDER, col.SEPARATOR, col.SCROLLBAR_GRAB),
            self.control: (col.FRAME_BG, col.BUTTON, col.CHECKBOX_SELECTED_BG),
            self.hovered: (col.FRAME_BG_HOVERED, col.FRAME_BG_ACTIVE, col.BUTTON_HOVERED, col.HEADER_HOVERED),
            self.pressed: (
                col.BUTTON_ACTIVE,
                col.HEADER_ACTIVE,
                col.SCROLLBAR_GRAB_HOVERED,
                col.SCROLLBAR_GRAB_ACTIVE,
            ),
            self.lead: (col.CHECK_MARK,),
            self.lead_soft: (col.HEADER, col.TEXT_SELECTED_BG),
            (0.0, 0.0, 0.0, 0.0): (col.SCROLLBAR_BG, col.NAV_CURSOR, col.SLIDER_GRAB, col.SLIDER_GRAB_ACTIVE),
        }
        for colour, uses in assignments.items():
            for use in uses:
                style.colors[use] = colour


def packed(colour: Rgba, opacity: float = 1.0) -> int:
    return imgui.get_color_u32((*colour[:3], colour[3] * opacity))
