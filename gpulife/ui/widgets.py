"""Controls that perform a command of the table and show its keys in their tooltip."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from slimgui import imgui

from gpulife.core.cells.cells import Cells
from gpulife.core.view.look import Colour
from gpulife.editor import dispatch
from gpulife.editor.commands import Command, P
from gpulife.editor.editor import Editor
from gpulife.ui.imgui_glue import Imgui
from gpulife.ui.keys import IS_MAC
from gpulife.ui.style import FONT_SIZE, Palette, Rgba, packed
from gpulife.ui.thumbnails import thumbnail

T = TypeVar("T")
Number = TypeVar("Number", int, float)
Spot = tuple[float, float]
Polygon = Sequence[Spot]
_Flags = imgui.WindowFlags
_PLAIN = _Flags.NO_TITLE_BAR | _Flags.NO_RESIZE | _Flags.NO_MOVE | _Flags.NO_SAVED_SETTINGS | _Flags.NO_NAV
_LABEL_WIDTH = 70
MOST_THUMBNAILS = 512  # No screen shows this many at once.


def _bar(left: float, right: float) -> Polygon:
    return (left, -5.5), (right, -5.5), (right, 5.5), (left, 5.5)


ICONS: dict[str, Sequence[Polygon]] = {
    "play": [((-4, -6.5), (7, 0), (-4, 6.5))],
    "pause": [_bar(-5, -1.5), _bar(1.5, 5)],
    "step": [((-5, -5.5), (3, 0), (-5, 5.5)), _bar(3.5, 5.5)],
    "step_back": [((5, -5.5), (5, 5.5), (-3, 0)), _bar(-5.5, -3.5)],
    "reset": [((0, -5.5), (0, 5.5), (-7.5, 0)), ((7, -5.5), (7, 5.5), (-0.5, 0))],
}


def key_text(keys: str) -> str:
    return keys.replace("Ctrl", "Cmd") if IS_MAC else keys


def diamond(draw: imgui.DrawList, at: Spot, colour: int) -> None:
    """Draws the sign of a mark."""
    draw.add_ngon_filled(at, 4.5, colour, 4)


class Widgets:
    def __init__(self, editor: Editor, glue: Imgui) -> None:
        self.editor, self.glue = editor, glue
        self.palette = Palette(editor.world.look.active_theme)
        # These are the corner and size of each overlay in this frame that takes the pointer.
        self.solid: list[tuple[Spot, Spot]] = []
        self.unfolding: str | None = None  # This section was just clicked, and is to be scrolled into view.
        self.panel_height = 600.0  # The panel wanted this height in the last frame.
        self.scrolled_to: object = None  # This row of a list was last brought into view.
        self._thumbnails: dict[object, int] = {}

    def perform(self, command: Command[P], *args: P.args, **kwargs: P.kwargs) -> None:
        dispatch.perform(self.editor, command, *args, **kwargs)

    @contextmanager
    def card(self, name: str, at: Spot, pivot: Spot = (0, 0), size: Spot = (0, 0)) -> Iterator[None]:
        """Opens a plain ImGui window for the block. A side whose size is 0 fits the contents."""
        imgui.set_next_window_pos(at, imgui.Cond.ALWAYS, pivot)
        imgui.set_next_window_size(size)
        imgui.begin(name, flags=_PLAIN)
        self.solid.append((imgui.get_window_pos(), imgui.get_window_size()))
        yield
        imgui.end()

    @contextmanager
    def bold(self, size: float = FONT_SIZE) -> Iterator[None]:
        imgui.push_font(self.glue.bold, size)
        yield
        imgui.pop_font()

    def pill(
        self, parts: Sequence[tuple[str, Rgba]], at: Spot, pivot: Spot = (0, 0), wrap: float = 0
    ) -> float:
        """Draws text on a rounded plate that is kept inside the window, and returns the plate's height. A
        part that starts with a newline begins a new line.
        """
        placed = []
        left = top = width = height = 0.0
        for text, colour in parts:
            if text.startswith("\n"):
                text, left, top = text[1:], 0, height + 3
            size = imgui.calc_text_size(text, wrap_width=wrap or -1)
            placed.append((left, top, text, colour))
            left += size[0]
            width, height = max(width, left), max(height, top + size[1])
        width, height = width + 22, height + 10
        room = imgui.get_io().display_size
        x = round(max(4, min(at[0] - pivot[0] * width, room[0] - width - 4)))
        y = round(max(4, min(at[1] - pivot[1] * height, room[1] - height - 4)))
        draw = imgui.get_foreground_draw_list()
        draw.add_rect_filled((x, y), (x + width, y + height), packed(self.palette.card, 0.94), 8)
        draw.add_rect((x, y), (x + width, y + height), packed(self.palette.line), 8)
        for left, top, text, colour in placed:
            draw.add_text(
                self.glue.regular, FONT_SIZE, (x + 11 + left, y + 5 + top), packed(colour), text, wrap
            )
        return height

    def heading(self, title: str, closing: Command[[]]) -> None:
        with self.bold(23):
            imgui.text(title)
        imgui.same_line(imgui.get_content_region_avail()[0] - 48)
        self.button(closing, "Close", width=60)

    def shortened(self, text: str, width: float) -> str:
        while len(text) > 2 and imgui.calc_text_size(text)[0] > width:
            text = text.rstrip("…")[:-1][:60].rstrip() + "…"
        return text

    def thumbnail(self, cells: Cells, at: Spot, size: tuple[int, int], ink: Rgba) -> None:
        key = cells, size, self.editor.ui_scale
        # The dictionary is kept in the order of use, so the first is the one to free.
        self._thumbnails[key] = self._thumbnails.pop(key, 0) or self.glue.add_image(thumbnail(*key))
        if len(self._thumbnails) > MOST_THUMBNAILS:
            self.glue.remove_image(self._thumbnails.pop(next(iter(self._thumbnails))))
        corner = at[0] + size[0], at[1] + size[1]
        imgui.get_window_draw_list().add_image(self._thumbnails[key], at, corner, col=packed(ink))

    def tooltip(self, command: Command[...], *keyed: Command[...]) -> None:
        """Gives the last control a tooltip with the command's keys, or else those of the `keyed` commands."""
        if imgui.begin_item_tooltip():
            imgui.text(command.label)
            if keys := command.keys_shown or " / ".join(other.keys.split()[0] for other in keyed):
                imgui.same_line(spacing=12)
                imgui.text_colored(self.palette.lead, key_text(keys))
            imgui.end_tooltip()

    def share(self, count: int) -> float:
        """Returns the width that each control gets if that many share the row."""
        return (imgui.get_content_region_avail()[0] - (count - 1) * imgui.get_style().item_spacing[0]) / count

    def label(self, text: str) -> None:
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(text)
        imgui.same_line(_LABEL_WIDTH)
        imgui.set_next_item_width(-0.01)

    def button(
        self, command: Command[[]], text: str, width: float = 0, on: bool = False, enabled: bool = True
    ) -> None:
        """Draws a button, which is lit if it is `on`. `text` may be the name of an icon."""
        if self._clicked(command, "", text, width, on, enabled):
            self.perform(command)

    def _clicked(
        self, command: Command[...], value: object, text: str, width: float, on: bool, enabled: bool
    ) -> bool:
        imgui.push_style_var(imgui.StyleVar.FRAME_PADDING, (0 if width else 12, 6 if text in ICONS else 4))
        lit = (imgui.Col.BUTTON, imgui.Col.BUTTON_HOVERED, imgui.Col.BUTTON_ACTIVE) if on else ()
        for use in lit:
            imgui.push_style_color(use, self.palette.lead)
        ink = self.palette.on_lead if on else self.palette.text
        imgui.push_style_color(imgui.Col.TEXT, ink)
        imgui.begin_disabled(not enabled)
        clicked = imgui.button(f"{'' if text in ICONS else text}###{id(command)}{value}", (width, 0))
        (left, top), (right, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        for polygon in ICONS.get(text, ()):
            points = [((left + right) / 2 + x, (top + bottom) / 2 + y) for x, y in polygon]
            imgui.get_window_draw_list().add_convex_poly_filled(points, packed(ink))
        imgui.end_disabled()
        imgui.pop_style_color(len(lit) + 1)
        imgui.pop_style_var()
        self.tooltip(command)
        return clicked

    def row(
        self,
        texts: Mapping[Command[[]], str],
        on: Command[[]] | None = None,
        disabled: Sequence[Command[[]]] = (),
    ) -> None:
        """Draws a row with a button for each command."""
        width = self.share(len(texts))
        for index, (command, text) in enumerate(texts.items()):
            if index:
                imgui.same_line()
            self.button(command, text, width, command is on, command not in disabled)

    def choice(self, command: Command[[T]], options: Mapping[T, str], current: T, width: float = 0) -> None:
        """Draws a row with a button for each value of one command, and lights the current one."""
        width = width or self.share(len(options))
        for index, (value, text) in enumerate(options.items()):
            if index:
                imgui.same_line()
            if self._clicked(command, value, text, width, value == current, enabled=True):
                self.perform(command, value)

    def menu(
        self,
        command: Command[[T]],
        options: Mapping[T, str],
        current: T,
        otherwise: str = "",
        width: float = 0,
    ) -> None:
        flags = imgui.ComboFlags.HEIGHT_LARGE | imgui.ComboFlags.NO_ARROW_BUTTON
        (x, y), width = imgui.get_cursor_screen_pos(), width or imgui.get_content_region_avail()[0]
        outer = imgui.get_window_draw_list()
        imgui.set_next_item_width(width)
        if imgui.begin_combo(f"##{id(command)}", options.get(current, otherwise), flags):
            for value, text in options.items():
                if imgui.selectable(text, value == current)[0]:
                    self.perform(command, value)
            imgui.end_combo()
        else:
            self.tooltip(command)
        self.chevron(outer, (x + width - 13, y + imgui.get_frame_height() / 2), down=True)

    def chevron(self, draw: imgui.DrawList, at: Spot, down: bool) -> None:
        offsets = ((-4, -2), (0, 2), (4, -2)) if down else ((-2, -4), (2, 0), (-2, 4))
        points = [(at[0] + x, at[1] + y) for x, y in offsets]
        draw.add_polyline(points, packed(self.palette.dim), imgui.DrawFlags.NONE, 1.5)

    def slider(
        self,
        command: Command[[Number]],
        stops: Sequence[Number],
        value: Number,
        text: str,
        *keyed: Command[[]],
    ) -> None:
        """Draws a slider that moves from stop to stop, filled up to the stop nearest the value."""
        if value in stops:  # It may be infinite, and then has no distance from its own stop.
            at = stops.index(value)
        else:
            at = min(range(len(stops)), key=lambda i: abs(stops[i] - value))
        x, y = imgui.get_cursor_screen_pos()
        width, height = imgui.get_content_region_avail()[0], imgui.get_frame_height()
        imgui.invisible_button(str(id(command)), (width, height))
        draw, palette = imgui.get_window_draw_list(), self.palette
        draw.add_rect_filled(
            (x, y),
            (x + width, y + height),
            packed(palette.hovered if imgui.is_item_hovered() else palette.control),
            6,
        )
        draw.add_rect_filled(
            (x, y), (x + max(10, width * (at + 1) / len(stops)), y + height), packed(palette.lead_soft), 6
        )
        draw.add_text(
            (round(x + (width - imgui.calc_text_size(text)[0]) / 2), y + 4), packed(palette.text), text
        )
        if imgui.is_item_active():
            index = math.floor(
                max(0, min(len(stops) - 1, (imgui.get_io().mouse_pos[0] - x) / width * len(stops)))
            )
            if stops[index] != value:
                self.perform(command, stops[index])
        else:
            self.tooltip(command, *keyed)

    def swatch(self, name: str, colour: Colour, size: Spot) -> Colour:
        """Draws a patch of colour that opens a picker when clicked. Returns the colour as it now is."""
        flags = imgui.ColorEditFlags
        imgui.push_style_var(imgui.StyleVar.FRAME_BORDER_SIZE, 1)
        if imgui.color_button(
            name, (*colour, 1), flags.NO_TOOLTIP | flags.NO_DRAG_DROP, (max(1, size[0]), size[1])
        ):
            imgui.open_popup(name)
        imgui.pop_style_var()
        imgui.set_item_tooltip(name.partition("#")[0])
        changed, picked = False, colour
        if imgui.begin_popup(name):
            imgui.set_next_item_width(220)
            plain = flags.NO_SIDE_PREVIEW | flags.NO_SMALL_PREVIEW | flags.NO_LABEL | flags.NO_OPTIONS
            changed, picked = imgui.color_picker3(name, colour, plain | flags.DISPLAY_HEX)
            imgui.end_popup()
        return picked if changed else colour

    def check(self, command: Command[[]], text: str, value: bool) -> None:
        imgui.push_style_var(imgui.StyleVar.FRAME_PADDING, (1, 1))
        changed, _ = imgui.checkbox(text, value)
        imgui.pop_style_var()
        self.tooltip(command)
        if changed:
            self.perform(command)

    def field(
        self,
        command: Command[[T]],
        parse: Callable[[str], T],
        shown: str,
        hint: str = "",
        *keyed: Command[[]],
    ) -> None:
        """Draws a text field, which performs the command on its parsed text when Enter is pressed."""
        flags = imgui.InputTextFlags.ENTER_RETURNS_TRUE | imgui.InputTextFlags.AUTO_SELECT_ALL
        entered, text = imgui.input_text_with_hint(f"##{id(command)} field", hint, shown, flags)
        if not imgui.is_item_active():
            self.tooltip(command, *keyed)
        if entered and text:
            with self.editor.notices.catching():
                self.perform(command, parse(text))
