"""Notices that the running board has settled, and works out when on a board of its own."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gpulife.core.geometry import Point
from gpulife.core.jobs import Job
from gpulife.core.tiles import TILE, Tiles
from gpulife.editor.work import Slot
from gpulife.gpu import fate, tiling
from gpulife.gpu.board import Board

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_MOST_SAMPLES = 50_000


class SettleWatch:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.slot = Slot(editor.gpu, editor.notices)
        self.verdict = ""
        self._log: fate.Logbook | None = None

    @property
    def has_repeated(self) -> bool:
        return self._log is not None and self._log.all_repeated

    def reset(self) -> None:
        self.slot.drop()
        self._log, self.verdict = None, ""

    def start(self, cells: list[Tiles]) -> Job[None]:
        """Shares history's copy of the board as its first checkpoint. A pause does not end a watch."""
        if self._log is None:
            log, board = fate.Logbook([0]), self._editor.board
            log.checkpoints[board.generation] = cells
            yield from log.note(board)
            self._log = log

    def note(self) -> Job[None]:
        log = self._log
        if log is None or log.all_repeated:
            return
        if len(log.generations) > _MOST_SAMPLES:
            log.forget_hashes()
        if (yield from log.note(self._editor.board)) and not self._editor.ambient:
            self.slot.start(self._pin_down(log))

    def _pin_down(self, log: fate.Logbook) -> Job[None]:
        editor, board = self._editor, self._editor.board
        # Life never left the tiles that were visited, so a board of just those behaves the same.
        area = tiling.extent(board.stepper.visited.map).grown(1).scaled(TILE).intersection(board.grid.rect)
        corner = area.x // TILE, area.y // TILE
        log.checkpoints = {at: _moved(kept, (-corner[0], -corner[1])) for at, kept in log.checkpoints.items()}
        grid = replace(board.grid, width=area.width, height=area.height)
        with closing(Board(board.gpu, grid, board.rule, board.kernel)) as scratch:
            try:
                found, cells = (yield from fate.pin_down(scratch, log))[0]
            except fate.HashCollision:  # it has not settled after all
                self._log = None
                return
        began_empty = not found.population and found.settled_at == log.generations[0]
        log.checkpoints.clear()
        if began_empty:
            return
        self.verdict = str(found)
        if found.settled_at == log.generations[0] > 0:  # it may have settled before the watch began
            self.verdict = f"has settled, {fate.cycle_text(found.period)}"
        population = f", population {found.population:,}" * bool(found.population)
        editor.notices.info(f"The board {self.verdict}{population}")
        if (
            editor.settings.pause_on_settle
            and editor.playback.playing
            and found.settled_at > log.generations[0]
        ):
            editor.playback.play(False)
            editor.work.add(self._rewind(log, found, _moved(cells, corner)))

    def _rewind(self, log: fate.Logbook, found: fate.Fate, cells: list[Tiles]) -> Job[None]:
        if self._log is log:  # no edit has come between
            yield from self._editor.board.restore(cells, found.settled_at)


def _moved(batches: list[Tiles], by: Point) -> list[Tiles]:
    return [Tiles(positions + np.array(by, np.int32), bits) for positions, bits in batches]
