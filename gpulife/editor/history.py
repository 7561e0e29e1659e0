"""Undo and redo. An entry holds the tiles that a change overwrote; undoing swaps them with the board's."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gpulife.core.formats.document import Description
from gpulife.core.geometry import Grid
from gpulife.core.jobs import Job
from gpulife.core.rule import Rule
from gpulife.core.tiles import Tiles, total_bytes
from gpulife.editor.notices import Notices
from gpulife.editor.stage import Stage
from gpulife.gpu.board import Board
from gpulife.gpu.tiling import TileMap

BUDGET = 256 * 2**20  # bytes
RUNNING, OPEN = "running", "open"
_ENTRY_BYTES = 1024  # so that entries with no tiles cannot pile up without end


@dataclass
class Entry:
    label: str
    grid: Grid
    follows_window: bool
    rule: Rule
    generation: int
    description: Description
    scope: NDArray[np.intp] | None  # flat indices of the tiles it covers; None for the whole board
    tiles: list[Tiles] = field(default_factory=list)  # those in scope that held live cells
    size: int = _ENTRY_BYTES

    def where(self, board: Board) -> TileMap | None:
        if self.scope is None:
            return None
        tiles = board.no_tiles()
        tiles.flat[self.scope] = True
        return tiles


class History:
    def __init__(self, stage: Stage, notices: Notices, on_change: Callable[[], None]) -> None:
        self._stage, self._notices, self._on_change = stage, notices, on_change
        self.done: list[Entry] = []
        self.undone: list[Entry] = []
        self._open: Entry | None = None

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.done + self.undone)

    def clear(self) -> None:
        self.done, self.undone, self._open = [], [], None

    def keep_all(self, label: str) -> Job[Entry | None]:
        """Call before a change that may touch the whole board. If it is dropped, there is no entry."""
        kept = yield from self._fetch(None, BUDGET - _ENTRY_BYTES)
        self.begin(label)
        entry = self.done[-1]
        entry.scope = None
        self._add(entry, kept)
        return None if kept is None else entry

    def begin(self, label: str) -> None:
        """Opens an entry, to be followed by `keep` for each place before it is changed."""
        self._open = self._describe(label, np.empty(0, np.intp))
        self.done.append(self._open)
        self.undone.clear()
        self._trim()
        if label != RUNNING:
            self._on_change()

    def keep(self, where: TileMap) -> Job[None]:
        entry, board = self._open, self._stage.board
        if entry is None or entry.scope is None:
            return
        fresh = where.copy()
        fresh.flat[entry.scope] = False
        if fresh.any():
            added = np.flatnonzero(fresh)
            entry.scope, entry.size = np.append(entry.scope, added), entry.size + added.nbytes
            self._add(entry, (yield from self._fetch(fresh, BUDGET - entry.size)))
        assert entry.grid == board.grid, "an entry must not outlast its grid"

    def undo(self) -> Job[None]:
        yield from self._swap(self.done, self.undone, "undo")

    def redo(self) -> Job[None]:
        yield from self._swap(self.undone, self.done, "redo")

    def runs_since_edit(self) -> list[Entry]:
        """The stretches of running since the last edit, oldest first."""
        first = len(self.done)
        while first and self.done[first - 1].label == RUNNING:
            first -= 1
        return self.done[first:]

    def restore(self, entry: Entry) -> Job[None]:
        stage = self._stage
        if entry.scope is None and entry.grid != stage.board.grid:
            stage.swap(Board(stage.board.gpu, entry.grid, entry.rule, stage.board.kernel))
        board = stage.board
        yield from board.clear(entry.where(board))
        yield from board.put(entry.tiles)
        if entry.rule != board.rule:
            board.rule = entry.rule
        if entry.generation != board.generation:
            stage.trails.clear()
        board.generation, board.description = entry.generation, entry.description
        stage.follows_window = entry.follows_window

    def _swap(self, source: list[Entry], target: list[Entry], verb: str) -> Job[None]:
        if not source:
            self._notices.info(f"Nothing to {verb}")
            return
        entry, stage, self._open = source[-1], self._stage, None
        if entry.scope is not None:
            # The window may have grown the grid since. All that was drawn out there has been undone.
            yield from stage.regrid(entry.grid)
        yield from stage.board.count()
        present, where = self._describe(entry.label, entry.scope), entry.where(stage.board)
        present.size += stage.board.stored_bytes(where) + (0 if entry.scope is None else entry.scope.nbytes)
        if present.size <= BUDGET:
            present.tiles = yield from stage.board.keep(where)
        yield from self.restore(entry)
        source.pop()
        if present.size <= BUDGET:
            target.append(present)
            self._notices.info(f"{verb.capitalize()}: {entry.label}")
        else:
            target.clear()
            self._notices.warn(f"This {verb} cannot be taken back: {_over_budget()}")
        self._trim()
        self._on_change()

    def _describe(self, label: str, scope: NDArray[np.intp] | None) -> Entry:
        board, follows = self._stage.board, self._stage.follows_window
        return Entry(label, board.grid, follows, board.rule, board.generation, board.description, scope)

    def _fetch(self, where: TileMap | None, most_bytes: int) -> Job[list[Tiles] | None]:
        board = self._stage.board
        yield from board.count()
        return (yield from board.keep(where)) if board.stored_bytes(where) <= most_bytes else None

    def _add(self, entry: Entry, kept: list[Tiles] | None) -> None:
        if kept is None:
            self.clear()  # older entries lead nowhere without this one
            self._notices.warn(f"Too large to undo ({entry.label}): {_over_budget()}")
            return
        entry.tiles += kept
        entry.size += total_bytes(kept)
        self._trim()

    def _trim(self) -> None:
        excess = self.size - BUDGET
        while excess > 0:
            # Ctrl+R's checkpoint outlives the stretches after it, each of which holds a whole board.
            spares_checkpoint = len(self.done) > 2 and len(self.runs_since_edit()) == len(self.done)
            if self.undone and len(self.done) <= 1:
                excess -= self.undone.pop(0).size
            else:
                excess -= self.done.pop(1 if spares_checkpoint else 0).size


def _over_budget() -> str:
    return f"history holds {BUDGET // 2**20} MiB at most"
