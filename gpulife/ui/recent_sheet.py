"""The autosaved boards, newest first. A click opens one."""

import time
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from slimgui import imgui

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import Snapshot
from gpulife.core.storage import autosave, sources
from gpulife.core.storage.autosave import Autosave
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import plain
from gpulife.editor import commands
from gpulife.ui.style import MARGIN, packed
from gpulife.ui.widgets import Widgets

_WIDTH, _ROW, _THUMBNAIL = 520, 64, (84, 54)
_MOST_TILES_SHOWN = 256  # A board with more tiles gets no thumbnail.
_NAMES = {"drawn": "As it was drawn", "played": "As it had run", "part": "What was drawn on a large board"}


class _Preview(NamedTuple):
    name: str
    about: str
    cells: Cells = Cells.empty()


class RecentSheet:
    def __init__(self, ui: Widgets) -> None:
        self._ui = ui
        self._listed: list[Autosave] = []

    def draw(self) -> None:
        ui, room = self._ui, imgui.get_io().display_size
        size = min(_WIDTH, room[0]), min(room[1] - 2 * MARGIN, 64 + (_ROW + 6) * max(1, len(self._listed)))
        with ui.card("recent", (room[0] / 2, room[1] / 2), (0.5, 0.5), size):
            if imgui.is_window_appearing():
                self._listed = autosave.listed()
            ui.heading("Recent boards", commands.RECENT)
            if imgui.begin_child("boards"):
                for saved in self._listed:
                    self._row(saved)
                if not self._listed:
                    imgui.text_disabled("Whatever you draw is saved by itself, and is then listed here.")
            imgui.end_child()

    def _row(self, saved: Autosave) -> None:
        ui, palette, draw = self._ui, self._ui.palette, imgui.get_window_draw_list()
        (x, y), width = imgui.get_cursor_screen_pos(), max(1, imgui.get_content_region_avail()[0])
        if imgui.invisible_button(saved.path.name, (width, _ROW)):
            ui.perform(commands.OPEN_PATH, saved.path)
        if not imgui.is_item_visible():
            return
        preview = _preview(saved)
        left = x + _THUMBNAIL[0] + 18
        fill = palette.hovered if imgui.is_item_hovered() else palette.on_lead
        draw.add_rect_filled((x, y), (x + width, y + _ROW), packed(fill), 8)
        ui.thumbnail(preview.cells, (x + 6, y + 5), _THUMBNAIL, (*palette.theme.old, 1))
        when = time.strftime("%d %b, %H:%M", time.localtime(saved.written))
        at = x + width - 10 - imgui.calc_text_size(when)[0]
        draw.add_text((at, y + 11), packed(palette.dim), when)
        draw.add_text((left, y + 11), packed(palette.text), ui.shortened(preview.name, at - left - 8))
        draw.add_text((left, y + 33), packed(palette.dim), ui.shortened(preview.about, x + width - left - 8))


@lru_cache(maxsize=256)
def _preview(saved: Autosave) -> _Preview:
    if saved.kind == "was":
        with suppress(GpulifeError):
            is_small = saved.size < autosave.SMALL
            cells = sources.as_document(sources.load(saved.path)).cells if is_small else Cells.empty()
            return _Preview(plain(saved.original), "As it was before it was overwritten", cells)
    name = _NAMES.get(saved.kind) or plain(saved.original)
    with suppress(GpulifeError):
        if isinstance(board := sources.load(saved.path), Snapshot):
            grid = board.grid
            size = "open edges" if grid.edges == "open" else f"{grid.width:,} × {grid.height:,}"
            about = f"{size}  ·  generation {board.generation:,}  ·  {board.rule}"
            cells = Cells.from_tiles(board.tiles() if board.count <= _MOST_TILES_SHOWN else ())
            name = "Soup" if saved.kind == "played" and not board.generation else name
            return _Preview(plain(board.description.name) or name, about, cells)
    return _Preview(name, "This file cannot be read.")
