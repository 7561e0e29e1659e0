"""Makes a board of a file, and opens it in place of the one on the screen. saver.py writes files."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from gpulife.core.formats import Document, Snapshot, parse
from gpulife.core.formats.document import DEFAULT_SIZE
from gpulife.core.storage import autosave, sources
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job
from gpulife.editor.launch import Host, Launch
from gpulife.editor.world import edits
from gpulife.editor.world.saver import Saver
from gpulife.editor.world.timeline import Drawing, Sizing
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board, GridOptions, edges_for, is_sized, open_board
from gpulife.gpu.gl.device import Gpu

Loaded = Document | Snapshot
WindowCells = Callable[[], tuple[int, int]]  # the size of a grid that fills the window


def make_board(
    gpu: Gpu, loaded: Loaded | None, options: GridOptions, window: WindowCells
) -> Job[tuple[Board, bool]]:
    """Also says if the grid fills the window, as one does that has edges but no size given."""
    fills = not is_sized(loaded, options) and edges_for(loaded, options) != "open"
    wanted = window() if fills or (options.soup and not is_sized(loaded, options)) else DEFAULT_SIZE
    return (yield from open_board(gpu, loaded, options, wanted)), fills


def drawing_of(board: Board, source: Path | None, output: Path | None = None) -> Drawing:
    return Drawing(source, output, board.bounds if board.grid.is_open else None)


class Documents:
    def __init__(self, world: World, saver: Saver, host: Host, launch: Launch, window: WindowCells) -> None:
        self._world, self._saver, self._host, self._window = world, saver, host, window
        self._options = GridOptions(
            kernel=launch.grid.kernel
        )  # a launch's grid and rule are its first board's
        self._reader = ThreadPoolExecutor(1)  # its own, so that no save waits for a slow file
        self._cell_size = launch.cell_size
        self.loading: str | None = None
        self.opened: Event[[]] = Event()

    def new(self) -> None:
        """An empty board under the same rule."""
        options = replace(self._options, rule=self._world.board.rule)
        self._world.tasks.add(self._open("new board", None, options, None), "Making a new board")

    def ask_and_open(self) -> None:
        self._saver.ask_path(False, self.open)

    def open(self, path: Path) -> None:
        name = "the autosave" if _is_autosave(path) else path.name
        self._load(lambda: sources.load(path), name, path)

    def open_clipboard(self) -> None:
        text = self._host.read_clipboard()
        self._load(lambda: pasted(text.result()), "the clipboard", None)

    def _load(self, read: Callable[[], Loaded], name: str, path: Path | None) -> None:
        """Until it has been read, all that the user does is done to the board on the screen."""
        tasks, notices, self.loading = self._world.tasks, self._world.notices, name

        def job(loaded: Loaded) -> Job[None]:
            with naming(name):
                yield from self._open("open", loaded, self._options, path)
            notices.info(f"Opened {name}")
            for warning in loaded.warnings:
                notices.warn(warning)

        reading = self._reader.submit(read)
        reading.add_done_callback(lambda _: setattr(self, "loading", None))
        tasks.when_done(reading, lambda loaded: tasks.add(job(loaded), f"Opening {name}"))

    def _open(self, label: str, loaded: Loaded | None, options: GridOptions, path: Path | None) -> Job[None]:
        board, fills = yield from make_board(self._world.gpu, loaded, options, self._window)
        source = autosave.file_of(loaded) if path and _is_autosave(path) else path
        output = self._world.drawing.output
        is_output = path and output and os.path.realpath(path) == os.path.realpath(output)
        drawing = drawing_of(board, source, output if is_output else None)  # or leaving would write over it
        yield from edits.replace_board(
            self._world, label, board, "opened", drawing, Sizing(fills, self._cell_size)
        )
        if path:
            self._saver.note_read(path)
        self.opened()
        if isinstance(loaded, Snapshot):
            self._world.take_past(loaded)


def _is_autosave(path: Path) -> bool:
    """The autosave folder is no place to save to."""
    return path.parent == places.autosave_folder()


def pasted(text: str) -> Document:
    if not text.strip():
        raise GpulifeError("the clipboard holds no text to paste")
    return parse(text, "the clipboard")
