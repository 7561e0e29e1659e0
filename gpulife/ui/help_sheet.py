"""The help: a dozen controls for a newcomer, a search through all commands, and the full list."""

from slimgui import imgui

from gpulife.core.rules.explanation import explained, name_of
from gpulife.editor import commands, help
from gpulife.editor.commands import Command
from gpulife.ui.style import MARGIN
from gpulife.ui.widgets import Widgets, key_text

_HELP_COLUMN, _KEYS_WIDTH = 372, 140
_WIDTH = 480


class HelpSheet:
    def __init__(self, ui: Widgets) -> None:
        self._ui, self._query, self._chosen = ui, "", 0
        self._found: list[Command[[]]] = []

    def draw(self) -> None:
        ui, room = self._ui, imgui.get_io().display_size
        top = max(MARGIN, room[1] / 2 - 290)  # Its top stays put as the list below changes.
        imgui.set_next_window_size_constraints((0, 0), (room[0], max(40, room[1] - top - MARGIN)))
        with ui.card("help", (room[0] / 2, top), (0.5, 0), (min(_WIDTH, room[0]), 0)):
            rule = ui.editor.world.board.rule
            ui.heading(ui.shortened(name_of(rule), 300), commands.HELP)
            imgui.push_text_wrap_pos()
            imgui.text_disabled(explained(rule))
            imgui.pop_text_wrap_pos()
            imgui.dummy((0, 2))
            picked = self._field()
            imgui.dummy((0, 2))
            if self._query.strip():
                picked = self._results() or picked
            else:
                for keys, label in help.BASICS:
                    _row(ui, keys, label)
            imgui.separator()
            ui.button(commands.CONTROLS, "Every control")
        if picked:
            ui.perform(commands.HELP)  # This closes the help.
            ui.perform(picked)

    def _field(self) -> Command[[]] | None:
        """Draws the search field. Returns the command to run, if Enter has been pressed."""
        if imgui.is_window_appearing():
            self._query = ""
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-0.01)
        changed, self._query = imgui.input_text_with_hint(
            "##command", "Type what you want to do", self._query
        )
        if changed or not self._query:
            self._found = help.search(self._query)[: len(help.BASICS)] if self._query.strip() else []
            self._chosen = 0
        if not self._found:
            return None
        step = imgui.is_key_pressed(imgui.Key.KEY_DOWN_ARROW) - imgui.is_key_pressed(imgui.Key.KEY_UP_ARROW)
        self._chosen = (self._chosen + step) % len(self._found)
        is_entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.KEY_ENTER)
        return self._found[self._chosen] if is_entered else None

    def _results(self) -> Command[[]] | None:
        """Lists what was found. Returns the command that was clicked, if one was."""
        clicked, width = None, imgui.get_content_region_avail()[0]
        for index, command in enumerate(self._found):
            if imgui.selectable(command.label, index == self._chosen)[0]:
                clicked = command
            keys = key_text(command.keys_shown)
            imgui.same_line(width - imgui.calc_text_size(keys)[0] + 6)
            imgui.text_colored(self._ui.palette.lead, keys)
        if not self._found:
            imgui.text_disabled("No command matches.")
        return clicked


def _row(ui: Widgets, keys: str, label: str) -> None:
    imgui.text_colored(ui.palette.lead, key_text(keys))
    imgui.same_line(_KEYS_WIDTH)
    imgui.text(label)


def draw_every_control(ui: Widgets) -> None:
    room, groups = imgui.get_io().display_size, commands.help_rows()
    count = max(1, min(3, int((room[0] - 4 * MARGIN) // _HELP_COLUMN)))
    columns: list[list[str]] = [[] for _ in range(count)]
    heights = {group: len(rows) + 2 for group, rows in groups.items()}
    above = 0
    for group, height in heights.items():  # The groups keep their order, in columns of about equal length.
        columns[int((above + height / 2) / sum(heights.values()) * count)].append(group)
        above += height
    imgui.set_next_window_size_constraints((0, 0), (room[0], room[1] - 2 * MARGIN))
    with ui.card("controls", (room[0] / 2, room[1] / 2), (0.5, 0.5), (count * _HELP_COLUMN + 30, 0)):
        ui.heading("Every control", commands.CONTROLS)
        imgui.push_style_var(imgui.StyleVar.ITEM_SPACING, (0, 1))
        for index, column in enumerate(columns):
            if index:
                imgui.same_line(12 + index * _HELP_COLUMN)
            imgui.begin_group()
            for group in column:
                imgui.dummy((0, 6))
                with ui.bold():
                    imgui.text(group)
                for keys, label in groups[group]:
                    _row(ui, keys, label)
            imgui.end_group()
        imgui.pop_style_var()
