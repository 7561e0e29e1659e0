"""The rule browser: the rule being edited at the left, and the cards beside it."""

import math

import numpy as np
from numpy.typing import NDArray
from slimgui import imgui

from gpulife.core.rules.counts import Counts
from gpulife.core.rules.explanation import explained
from gpulife.core.rules.gallery import RuleEntry
from gpulife.core.system.plain_text import plain
from gpulife.core.view.rule_preview import RulePreview
from gpulife.editor import commands as do
from gpulife.editor.commands import Command
from gpulife.editor.modes.rules import CARD_CELLS, DRAFT_CELLS, RulesMode, Shelf
from gpulife.gpu.gl.device import Surface
from gpulife.ui.panel import WIDTH
from gpulife.ui.style import MARGIN, Rgba, packed
from gpulife.ui.widgets import Spot, Widgets

_CELL = 2  # This and the next sizes are in the overlays' units.
_NARROWEST, _LABEL, _GAP, _ROUNDING = 224, 50, 12, 8
_CONTROLS = 344  # The rule being edited needs this much height besides its picture.
_SMALL = 14.5  # This is the font size of a card's second line.
_STATES = (*range(2, 13), 14, 16, 18, 20, 24, 32, 48, 64, 128, 256)
_CALM = 0.25  # With reduced flicker, each new generation makes up this share of the picture.


class _Picture:
    """A preview's texture. It is written again only when the preview has changed."""

    def __init__(self, ui: Widgets, size: tuple[int, int]) -> None:
        self._ui, self._surface = ui, Surface(ui.editor.gpu, size, 4, "f1")
        self._shown: tuple[RulePreview, int] | None = None
        self._pixels: NDArray[np.uint8]

    def draw(
        self, mode: RulesMode, preview: RulePreview, at: Spot, size: Spot, corners: imgui.DrawFlags
    ) -> None:
        """Draws the middle of the preview, at a whole number of pixels a cell."""
        editor = self._ui.editor
        wanted = preview, mode.versions.get(preview, 0)
        if self._shown != wanted:
            pixels = preview.pixels(editor.world.look)
            if editor.world.look.reduced_flicker and self._shown and self._shown[0] is preview:
                pixels = np.rint(_CALM * pixels + (1 - _CALM) * self._pixels).astype(np.uint8)
            self._surface.texture.write(pixels)
            self._shown, self._pixels = wanted, pixels
        cell = math.ceil(_CELL * editor.ui_scale) / editor.ui_scale
        spans = [room / cell / side for room, side in zip(size, preview.size, strict=True)]
        left, top = (
            int((1 - span) / 2 * side) / side for span, side in zip(spans, preview.size, strict=True)
        )
        imgui.get_window_draw_list().add_image_rounded(
            self._ui.glue.borrow(self._surface.texture),
            at,
            (at[0] + size[0], at[1] + size[1]),
            (left, top),
            (left + spans[0], top + spans[1]),
            packed((1, 1, 1, 1)),
            _ROUNDING,
            corners,
        )


class RulesPage:
    def __init__(self, ui: Widgets) -> None:
        self._ui, self._draft = ui, _Picture(ui, DRAFT_CELLS)
        self._pictures: list[_Picture] = []  # There are as many as the most cards that have been in view.
        self._layout = range(0), 0  # These are the cards in view, and how many there is room for.
        self._panned, self._pages_shown = 0.0, 0  # The mode had these values when we last scrolled for them.

    def draw(self) -> None:
        mode = self._ui.editor.rules
        ui, (width, height) = self._ui, imgui.get_io().display_size
        imgui.push_style_var(imgui.StyleVar.WINDOW_BORDER_SIZE, 0)
        imgui.set_next_window_bg_alpha(0)
        left = WIDTH + MARGIN
        with ui.card("rules", (left, 0), size=(max(8, width - left), height)):
            self._toolbar(mode)
            if imgui.begin_child("cards", (0, 0), window_flags=imgui.WindowFlags.NO_NAV):
                self._cards(mode)
            imgui.end_child()
        imgui.pop_style_var()
        imgui.set_next_window_size_constraints((WIDTH, 0), (WIDTH, max(40, height - 2 * MARGIN)))
        with ui.card("rule editor", (MARGIN, MARGIN), size=(WIDTH, 0)):
            self._editor(mode, height)
        if self._layout != (mode.in_view, mode.room):
            ui.perform(do.RULES_LAYOUT, *self._layout)

    def _toolbar(self, mode: RulesMode) -> None:
        ui, width = self._ui, imgui.get_content_region_avail()[0]
        if width > 560:
            with ui.bold(23):
                imgui.text("Rule browser")
            imgui.same_line(spacing=24)
        shelves: dict[Shelf, str] = {"named": "Named", "yours": "Yours", "random": "Surprise me"}
        ui.choice(do.RULES_SHELF, shelves, mode.shelf, width=96)
        imgui.same_line(spacing=20)
        room = width - 60 - imgui.get_cursor_pos_x()
        imgui.text_disabled(ui.shortened(_advice(mode), room) if room > 60 else "")
        imgui.same_line(width - 48)
        ui.button(do.RULES, "Close", width=60)
        imgui.dummy((0, 1))

    def _cards(self, mode: RulesMode) -> None:
        room = imgui.get_content_region_avail()
        count = len(mode.entries) + mode.awaited
        across = imgui.get_window_size()[0] - imgui.get_style().scrollbar_size - 4 + _GAP
        columns = max(1, int(across // (_NARROWEST + _GAP)))
        width = max(8, min(_CELL * CARD_CELLS[0], across // columns - _GAP))
        height = _CELL * CARD_CELLS[1] + _LABEL
        x, y = imgui.get_cursor_screen_pos()
        scrolled = imgui.get_scroll_y()
        pitch = height + _GAP
        first, last = (columns * int(edge // pitch) for edge in (scrolled, scrolled + room[1] + pitch))
        in_view = range(first, min(count, last))
        self._layout = in_view, columns * math.ceil(room[1] / pitch - 0.2)
        while len(self._pictures) < len(in_view):
            self._pictures.append(_Picture(self._ui, CARD_CELLS))
        if mode.pages_shown != self._pages_shown:
            imgui.set_scroll_y(0)
        elif mode.panned != self._panned:
            imgui.set_scroll_y(max(0, scrolled + mode.panned - self._panned))
        self._panned, self._pages_shown = mode.panned, mode.pages_shown
        entries = mode.entries  # A click on a card may replace the mode's entries.
        for index in in_view:
            at = x + index % columns * (width + _GAP), y + index // columns * pitch
            corner = at[0] + width, at[1] + height
            imgui.get_window_draw_list().add_rect_filled(at, corner, packed(self._ui.palette.card), _ROUNDING)
            if index < len(entries):
                imgui.push_id(index)
                self._card(mode, entries[index], self._pictures[index % len(self._pictures)], at, corner)
                imgui.pop_id()
        imgui.set_cursor_screen_pos((x, y))
        imgui.dummy((1, max(0, math.ceil(count / columns) * pitch - _GAP)))

    def _card(self, mode: RulesMode, entry: RuleEntry, picture: _Picture, at: Spot, corner: Spot) -> None:
        ui, draw = self._ui, imgui.get_window_draw_list()
        (left, top), (right, bottom) = at, corner
        if mode.is_forgotten(entry):
            draw.add_text((left + 10, top + 8), packed(ui.palette.dim), "Forgotten")
        elif preview := mode.previews.get(entry):
            size = right - left, bottom - top - _LABEL
            picture.draw(mode, preview, at, size, imgui.DrawFlags.ROUND_CORNERS_TOP)
        self._label(entry, (left + 10, bottom - _LABEL + 4), right - left - 20)
        is_hovered = imgui.is_mouse_hovering_rect(at, corner) and imgui.is_window_hovered(
            imgui.HoveredFlags.ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM
        )
        is_in_use = entry.rule == str(ui.editor.world.board.rule)
        colour = ui.palette.accent if is_hovered else ui.palette.lead if is_in_use else ui.palette.line
        draw.add_rect(at, corner, packed(colour), _ROUNDING, thickness=1.5 if is_hovered or is_in_use else 1)
        if is_hovered:
            buttons = {do.EDIT_RULE: "Edit"}
            buttons |= {do.SIMILAR_RULES: "More like this"} if Counts.of(entry.rule) else {}
            if mode.shelf == "yours":
                buttons[do.FORGET_RULE] = "Keep" if mode.is_forgotten(entry) else "Forget"
            imgui.set_cursor_screen_pos((left + 6, bottom - _LABEL - imgui.get_frame_height() - 6))
            for command, text in buttons.items():
                self._button(command, text, entry, imgui.calc_text_size(text)[0] + 14)
                imgui.same_line()
        # The card's own button comes last, since a click goes to the first button under it.
        imgui.set_cursor_screen_pos(at)
        if imgui.invisible_button("rule", (right - left, bottom - top)):
            ui.perform(do.TAKE_RULE, entry)
        if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
            ui.perform(do.EDIT_RULE, entry)

    def _label(self, entry: RuleEntry, at: Spot, width: float) -> None:
        """Draws the rule's name, its notation if there is room, and a line about it."""
        ui, (x, y) = self._ui, at

        def write(text: str, x: float, y: float, colour: Rgba) -> float:
            text = ui.shortened(plain(text), width)
            imgui.get_window_draw_list().add_text((round(x), y), packed(colour), text)
            return imgui.calc_text_size(text)[0]

        with ui.bold():
            taken = write(entry.title, x, y, ui.palette.text)
        imgui.push_font(None, _SMALL)
        needed = imgui.calc_text_size(entry.rule)[0]
        if entry.name and entry.about and taken + needed + 8 < width:
            write(entry.rule, x + width - needed, y + 2, ui.palette.dim)
        write(entry.about or (entry.rule if entry.name else ""), x, y + 22, ui.palette.dim)
        imgui.pop_font()

    def _button(self, command: Command[[RuleEntry]], text: str, entry: RuleEntry, width: float) -> None:
        """Draws a button that performs the command on that rule. Only "Take to board" is lit."""
        self._ui.choice(command, {entry: text}, entry if command is do.TAKE_RULE else RuleEntry(""), width)

    def _editor(self, mode: RulesMode, room: float) -> None:
        ui, draft, counts = self._ui, mode.draft, mode.counts
        at, width = imgui.get_cursor_screen_pos(), max(1, imgui.get_content_region_avail()[0])
        size = width, max(80, min(_CELL * DRAFT_CELLS[1], room - _CONTROLS))
        self._draft.draw(mode, draft, at, size, imgui.DrawFlags.ROUND_CORNERS_ALL)
        if imgui.invisible_button("draft", size):
            ui.perform(do.RESTART_RULE)
        ui.tooltip(do.RESTART_RULE)
        entry = draft.entry._replace(about=draft.entry.about or "Change it below, and watch.")
        self._label(entry, imgui.get_cursor_screen_pos(), width)
        imgui.dummy((0, 42))
        ui.label("Rule")
        ui.field(do.TYPE_RULE, str, entry.rule)
        if counts:
            self._toggles("Born with so many live neighbours", "B", counts)
            self._toggles("Survives with so many", "S", counts)
            imgui.dummy((0, 0))
            ui.label("States")
            dying = f"{counts.states}, of which {counts.states - 2} dying"
            ui.slider(
                do.RULE_STATES, _STATES, counts.states, dying if counts.states > 2 else "2: dead or alive"
            )
        ui.label("Keep as")
        ui.field(do.KEEP_RULE, str, "", "a name, then Enter")
        imgui.separator()
        half = ui.share(2)
        imgui.begin_disabled(not counts)
        self._button(do.SIMILAR_RULES, "More like this", draft.entry, half)
        imgui.end_disabled()
        imgui.same_line()
        self._button(do.TAKE_RULE, "Take to board", draft.entry, half)
        imgui.push_font(None, _SMALL)
        words = explained(draft.rule)
        if imgui.get_cursor_pos_y() + imgui.calc_text_size(words, wrap_width=width)[1] < room - 4 * MARGIN:
            imgui.separator()
            imgui.push_text_wrap_pos()
            imgui.text_disabled(words)
            imgui.pop_text_wrap_pos()
        imgui.pop_font()

    def _toggles(self, title: str, part: str, counts: Counts) -> None:
        """Draws a button for each count of neighbours, with a star if only some arrangements have it."""
        imgui.text_disabled(title)
        width = self._ui.share(9)
        for number in range(counts.neighbours + 1):
            count = f"{part}{number}"
            term = counts.term_for(count)
            if number:
                imgui.same_line()
            text = str(number) if term in (None, count) else f"{number}*"
            self._ui.choice(do.TOGGLE_COUNT, {count: text}, count if term else "", width)


def _advice(mode: RulesMode) -> str:
    if mode.shelf == "yours" and not mode.entries:
        return "None yet. Give a rule a name under “Keep as”."
    if mode.shelf == "similar":
        state = "Looking for" if mode.awaited else "Some" if mode.entries else "There are no"
        return f"{state} lively rules like {plain(mode.model)}"
    return "Looking for lively rules…" if mode.awaited else "Click a rule to take it to the board"
