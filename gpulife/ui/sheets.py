"""The larger overlays: what a pattern's file says of it, the field for words, and the pattern library."""

from slimgui import imgui

from gpulife.core.cells.lettering import Lettering
from gpulife.core.storage.library import Entry
from gpulife.core.system.plain_text import plain
from gpulife.editor import commands
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets

_ABOUT_WIDTH, _MOST_COMMENTS = 640, 2000
_CARD, _THUMBNAIL = (112, 112), (100, 78)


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


def draw_words(ui: Widgets) -> None:
    """Draws the field in which words are typed. The stamp follows each letter."""
    room, recipe = imgui.get_io().display_size, ui.editor.pointer.stamp_tool.recipe
    with ui.card("words", (room[0] / 2, MARGIN), (0.5, 0), (min(420, room[0]), 0)):
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-0.01)
        shown = recipe.text if isinstance(recipe, Lettering) else ""
        changed, text = imgui.input_text_with_hint(
            "##words", "Type the words", shown, imgui.InputTextFlags.AUTO_SELECT_ALL
        )
        is_done = imgui.is_item_deactivated()
        imgui.text_disabled("Enter takes them. Then the wheel or digits set their height.")
    if changed:
        ui.perform(commands.TYPE_WORDS, text)
    if is_done and ui.editor.sheet == "words":
        ui.perform(commands.WORDS)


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
            entries = ui.editor.library_list.matching(self._query, ui.editor.world.board.rule)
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
                imgui.text_disabled(kind[0].upper() + kind[1:] + ("" if kind.endswith("s") else "s"))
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
            for number, name in enumerate(ui.editor.stamp_keys, 1):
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
        if entry.name in ui.editor.stamp_keys:
            draw.add_text(
                (x + 7, y + 3),
                packed(palette.accent),
                str(ui.editor.stamp_keys.index(entry.name) + 1),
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
