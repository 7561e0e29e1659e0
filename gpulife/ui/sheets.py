"""The larger overlays: help, what a pattern's file says of it, and the pattern library."""

from slimgui import imgui

from gpulife.core.rules.explanation import explained, name_of
from gpulife.core.storage.library import Entry
from gpulife.core.system.plain_text import plain
from gpulife.editor import commands
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets, key_text

_HELP_COLUMN, _KEYS_WIDTH = 372, 140
_ABOUT_WIDTH, _MOST_COMMENTS = 640, 2000
_CARD, _THUMBNAIL = (112, 112), (100, 78)


def draw_help(ui: Widgets) -> None:
    room, groups = imgui.get_io().display_size, commands.help_rows()
    count = max(1, min(3, int((room[0] - 4 * MARGIN) // _HELP_COLUMN)))
    columns: list[list[str]] = [[] for _ in range(count)]
    heights = {group: len(rows) + 2 for group, rows in groups.items()}
    above = 0
    for group, height in heights.items():  # The groups keep their order, in columns of about equal length.
        columns[int((above + height / 2) / sum(heights.values()) * count)].append(group)
        above += height
    imgui.set_next_window_size_constraints((0, 0), (room[0], room[1] - 2 * MARGIN))
    with ui.card("help", (room[0] / 2, room[1] / 2), (0.5, 0.5), (count * _HELP_COLUMN + 30, 0)):
        rule = ui.editor.world.board.rule
        ui.heading(f"{ui.shortened(name_of(rule), 150)}, and its controls", commands.HELP)
        imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (0, 1))
        imgui.text_wrapped(explained(rule))
        for index, column in enumerate(columns):
            if index:
                imgui.same_line(12 + index * _HELP_COLUMN)
            imgui.begin_group()
            for group in column:
                imgui.dummy((0, 6))
                with ui.bold():
                    imgui.text(group)
                for keys, label in groups[group]:
                    imgui.text_colored(ui.palette.lead, key_text(keys))
                    imgui.same_line(_KEYS_WIDTH)
                    imgui.text(label)
            imgui.end_group()
        imgui.pop_style_var()


def draw_about(ui: Widgets) -> None:
    """Draws the name, author and comments of the stamp in hand, or else of the board."""
    room = imgui.get_io().display_size
    board, stamp = ui.editor.world.board, ui.editor.pointer.stamp_tool.stamp
    name, author, comments = (stamp or board).description
    rule = (stamp and stamp.rule) or board.rule
    imgui.set_next_window_size_constraints((0, 0), (room[0], room[1] - 2 * MARGIN))
    with ui.card("about", (room[0] / 2, room[1] / 2), (0.5, 0.5), (min(_ABOUT_WIDTH, room[0]), 0)):
        with ui.bold(23):
            title = ui.shortened(plain(name) or "Untitled", imgui.get_content_region_avail()[0] - 70)
        ui.heading(title, commands.ABOUT)
        if name and title != plain(name):
            imgui.text_wrapped(plain(name))
        imgui.text_disabled("  ·  ".join(filter(None, (plain(author)[:80], str(rule)[:40]))))
        imgui.separator()
        imgui.text_wrapped("\n".join(map(plain, comments[:_MOST_COMMENTS])) or "It has no comments.")


class LibrarySheet:
    def __init__(self, ui: Widgets) -> None:
        self._ui = ui
        self._query = ""
        self._described: Entry | None = None

    def draw(self, left: float) -> None:
        ui, room = self._ui, imgui.get_io().display_size
        left = left if room[0] - left > 3 * _CARD[0] + 60 else MARGIN
        columns = max(1, min(8, int((room[0] - left - MARGIN - 34) // (_CARD[0] + 5))))
        size = columns * (_CARD[0] + 5) + 32, min(760, room[1] - 2 * MARGIN - 38)
        with ui.card("library", (left, MARGIN), size=size):
            ui.heading("Patterns", commands.LIBRARY)
            if imgui.is_window_appearing():
                self._query, self._described = "", None
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(-0.01)
            _, self._query = imgui.input_text_with_hint(
                "##search", "Search by name, kind or discoverer", self._query
            )
            entries = ui.editor.library_list.matching(self._query)
            if self._described not in entries:
                self._described = None
            entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.KEY_ENTER)
            if entered and self._query and entries:
                ui.perform(commands.STAMP, entries[0].name)
            if imgui.begin_child("cards", (0, -78)):
                self._cards(entries, columns)
            imgui.end_child()
            imgui.separator()
            self._describe()

    def _cards(self, entries: list[Entry], columns: int) -> None:
        kind, column = None, 0
        for entry in entries:
            if entry.kind != kind:
                kind, column = entry.kind, 0
                imgui.text_disabled(kind.capitalize() + ("" if kind.endswith("s") else "s"))
            elif column % columns:
                imgui.same_line()
            self._card(entry)
            column += 1
        if not entries:
            imgui.text_disabled("Nothing matches.")

    def _card(self, entry: Entry) -> None:
        ui, palette = self._ui, self._ui.palette
        x, y = imgui.get_cursor_screen_pos()
        imgui.push_id(plain(entry.name).replace("#", "_"))  # ImGui reads ## in an id as markup.
        if imgui.invisible_button("card", _CARD):
            ui.perform(commands.STAMP, entry.name)
        hovered, visible = imgui.is_item_hovered(), imgui.is_item_visible()
        if imgui.begin_popup_context_item("keys"):
            for number, name in enumerate(ui.editor.settings.stamp_keys, 1):
                if imgui.selectable(f"Put on key {number}", name == entry.name)[0]:
                    ui.perform(commands.ASSIGN_KEY, number, entry.name)
                imgui.same_line(110)
                imgui.text_disabled(plain(ui.editor.library_list.title_of(name)))
            imgui.end_popup()
        imgui.pop_id()
        if not visible:
            return
        if hovered:
            self._described = entry
        draw, corner = imgui.get_window_draw_list(), (x + _CARD[0], y + _CARD[1])
        draw.add_rect_filled((x, y), corner, packed(palette.hovered if hovered else palette.on_lead), 8)
        ui.thumbnail(entry.document.cells, (x + 6, y + 6), _THUMBNAIL, (*palette.theme.old, 1))
        title = ui.shortened(entry.title, _CARD[0] - 8)
        draw.add_text(
            (round(x + (_CARD[0] - imgui.calc_text_size(title)[0]) / 2), y + 89), packed(palette.text), title
        )
        if entry.name in ui.editor.settings.stamp_keys:
            draw.add_text(
                (x + 7, y + 3),
                packed(palette.accent),
                str(ui.editor.settings.stamp_keys.index(entry.name) + 1),
            )

    def _describe(self) -> None:
        entry = self._described
        if entry is None:
            imgui.text_disabled(
                "Click a pattern to stamp with it. Right-click to put it on one of the keys 1 to 9."
            )
            return
        with self._ui.bold():
            imgui.text(entry.title)
        imgui.same_line(spacing=10)
        cells = entry.document.cells
        imgui.text_disabled("  ·  ".join(filter(None, (entry.discoverer, f"{cells.width} × {cells.height}"))))
        imgui.text_wrapped(entry.description[:260])
