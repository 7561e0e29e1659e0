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
WindowCells = Callable[[], tuple[int, int]]  # It returns the size of a grid that fills the window.


def make_board(
    gpu: Gpu, loaded: Loaded | None, options: GridOptions, window: WindowCells
) -> Job[tuple[Board, bool]]:
    """Returns a board that holds what was loaded, and whether its grid fills the window. A grid does so if it
    has edges, and neither the file nor the options give its size."""
    has_size = is_sized(loaded, options)
    fills_window = not has_size and edges_for(loaded, options) != "open"
    default_size = window() if fills_window or (options.soup and not has_size) else DEFAULT_SIZE
    board = yield from open_board(gpu, loaded, options, default_size)
    return board, fills_window


def drawing_of(board: Board, source: Path | None, output: Path | None = None) -> Drawing:
    return Drawing(source, output, board.bounds if board.grid.is_open else None)


class Documents:
    def __init__(self, world: World, saver: Saver, host: Host, launch: Launch, window: WindowCells) -> None:
        self._world, self._saver, self._host, self._window = world, saver, host, window
        # The grid and the rule that were given at launch apply only to the first board.
        self._options = GridOptions(kernel=launch.grid.kernel)
        # Reading has a thread of its own, so that no save waits for a slow file.
        self._reader = ThreadPoolExecutor(1)
        self._cell_size = launch.cell_size
        self.loading: str | None = None  # This names what is being read.
        self.opened: Event[[]] = Event()

    def new(self) -> None:
        """Opens an empty board under the same rule."""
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
        """Calls `read` in a thread, and then opens what it returns. Until then, all that the user does is
        done to the board on the screen."""
        tasks, notices = self._world.tasks, self._world.notices
        self.loading = name

        def opening(loaded: Loaded) -> Job[None]:
            with naming(name):
                yield from self._open("open", loaded, self._options, path)
            notices.info(f"Opened {name}")
            for warning in loaded.warnings:
                notices.warn(warning)

        reading = self._reader.submit(read)
        reading.add_done_callback(lambda _: setattr(self, "loading", None))
        tasks.when_done(reading, lambda loaded: tasks.add(opening(loaded), f"Opening {name}"))

    def _open(self, label: str, loaded: Loaded | None, options: GridOptions, path: Path | None) -> Job[None]:
        board, fills_window = yield from make_board(self._world.gpu, loaded, options, self._window)
        source = autosave.file_of(loaded) if path and _is_autosave(path) else path
        output = self._world.drawing.output
        # The file of -o stays the output only if it is the one being opened. Any other pattern would be
        # written over it on leaving.
        is_output = path and output and os.path.realpath(path) == os.path.realpath(output)
        drawing = drawing_of(board, source, output if is_output else None)
        sizing = Sizing(fills_window, self._cell_size)
        yield from edits.replace_board(self._world, label, board, "opened", drawing, sizing)
        self.opened()
        if isinstance(loaded, Snapshot):
            self._world.take_past(loaded)
        if path:
            self._saver.note_read(path)


def _is_autosave(path: Path) -> bool:
    """Returns whether the file is an autosave, which must not be taken for the board's own file."""
    return path.parent == places.autosave_folder()


def pasted(text: str) -> Document:
    if not text.strip():
        raise GpulifeError("the clipboard holds no text to paste")
    return parse(text, "the clipboard")
