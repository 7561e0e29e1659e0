"""Opening and saving the board, and knowing which file holds which board."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gpulife.core.formats import Document, Snapshot, parse
from gpulife.core.formats.document import DEFAULT_SIZE
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import files, sources
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.system.events import Event
from gpulife.core.system.jobs import Job
from gpulife.core.system.plain_text import plain
from gpulife.editor.launch import Host, Launch
from gpulife.editor.world import edits
from gpulife.editor.world.autosaver import on_host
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


class _Content(NamedTuple):
    """What a file held when it was last read or written."""

    board: object  # see Documents._state
    stamp: tuple[int, int] | None  # of the file, which another program may have written since


class Documents:
    def __init__(self, world: World, host: Host, launch: Launch, window: WindowCells) -> None:
        self._world, self._host, self._window = world, host, window
        self._options = GridOptions(size=launch.grid.size, kernel=launch.grid.kernel)  # for later boards
        self._reader = ThreadPoolExecutor(1)  # its own, so that no save waits for a slow file
        self._cell_size = launch.cell_size
        self._asking = False
        self._saved_as: WeakKeyDictionary[Drawing, Path] = WeakKeyDictionary()
        self._contents: dict[str, _Content] = {}  # by real path
        self._unwritten_output: tuple[Path, Snapshot] | None = None  # it failed as its drawing was left
        self.loading: str | None = None
        self.opened: Event[[]] = Event()
        if launch.source and replace(launch.grid, seed=0) == GridOptions(kernel=launch.grid.kernel):
            self._note_content(launch.source, self._state)
        world.before_leaving.append(self._leave)

    @property
    def path(self) -> Path | None:
        """Where Ctrl+S saves without asking."""
        drawing = self._world.drawing
        return self._saved_as.get(drawing, drawing.output)

    @property
    def title(self) -> str:
        world = self._world
        path = self.path or world.drawing.source
        is_work = world.timeline.origin != "opened" and world.population > 0
        mark = "*" * (not self._holds_board(path) if path else is_work)
        name = plain(path.name if path else world.board.description.name)[:80] or "Untitled" * bool(mark)
        return f"{mark}{name} - gpulife" if name else "gpulife"

    # Opening

    def new(self) -> None:
        """An empty board under the same rule."""
        options = replace(self._options, rule=self._world.board.rule)
        self._world.tasks.add(self._open("new board", None, options, None), "Making a new board")

    def ask_and_open(self) -> None:
        self._ask(False, self.open)

    def open(self, path: Path) -> None:
        is_autosave = path.parent == places.autosave_folder()  # which is no place to save to
        name = "the autosave" if is_autosave else path.name
        self._load(lambda: sources.load(path, self._options.overrides), name, None if is_autosave else path)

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
        output = self._world.drawing.output
        is_output = path and output and os.path.realpath(path) == os.path.realpath(output)
        drawing = drawing_of(board, path, output if is_output else None)  # or leaving would write over it
        yield from edits.replace_board(
            self._world, label, board, "opened", drawing, Sizing(fills, self._cell_size)
        )
        if path and not options.size:
            self._note_content(path, self._state)
        self.opened()
        if isinstance(loaded, Snapshot):
            self._world.take_past(loaded)

    # Saving

    def save(self) -> None:
        """The drawing and its file are both found when its turn comes, so neither can be another's."""

        def job() -> Job[None]:
            if self.path:
                yield from self._write(self.path)
            else:
                self.ask_and_save()

        self._world.tasks.add(job(), "Saving")

    def ask_and_save(self) -> None:
        drawing = self._world.drawing

        def job(path: Path) -> Job[None]:
            if self._world.drawing is not drawing:
                raise GpulifeError(f"{path.name} was not saved: the board has been replaced meanwhile")
            if not path.suffix:  # the dialog asked about overwriting only the name as typed
                path = path.with_suffix(".rle")
                if path.exists():
                    raise GpulifeError(f"{path} exists: give its whole name to replace it")
            files.check_savable(path)
            self._saved_as[drawing] = path
            yield from self._write(path)

        self._ask(True, lambda path: self._world.tasks.add(job(path), "Saving"))

    def save_output(self) -> None:
        """Call on quitting."""
        if self._is_output_due:
            assert self._world.drawing.output
            files.save(self._world.drawing.output, self._world.snapshot())
        elif self._unwritten_output:
            files.save(*self._unwritten_output)

    @property
    def _is_output_due(self) -> bool:
        """A board that is as it was read, or that has had no cell yet, does not replace the file."""
        world, output = self._world, self._world.drawing.output
        if not (output and output.exists()):
            return output is not None
        known = self._contents.get(os.path.realpath(output))
        is_blank = world.timeline.origin == "opened" and not world.timeline.end and not world.board.population
        return not (is_blank or (known and known.board == self._state))

    def _leave(self, following: Drawing) -> Job[None]:
        """The file of -o keeps its own drawing, as that was left."""
        if (output := self._world.drawing.output) and not following.output and self._is_output_due:
            yield from self._write(output, is_last_chance=True)

    def _write(self, path: Path, is_last_chance: bool = False) -> Job[None]:
        world, state = self._world, self._state
        if self._holds_board(path):  # writing could only lose what the reader left out, such as notes
            world.notices.info(f"{path.name} is up to date")
            return
        yield from world.count()
        snapshot = yield from on_host(world.snapshot())
        self._contents.pop(os.path.realpath(path), None)

        def write() -> None:
            if is_last_chance:
                self._unwritten_output = path, snapshot
            files.save(path, snapshot)
            self._note_content(path, state)
            if self._unwritten_output and self._unwritten_output[0] == path:
                self._unwritten_output = None

        world.tasks.when_done(world.tasks.in_thread(write), lambda _: world.notices.info(f"Saved {path}"))

    def _ask(self, saving: bool, then: Callable[[Path], object]) -> None:
        if not self._asking:
            self._asking = True
            answer = self._host.ask_path(
                saving, self.path or _savable_like(self._world.drawing.source, self._world.board.rule)
            )
            answer.add_done_callback(lambda _: setattr(self, "_asking", False))
            self._world.tasks.when_done(answer, lambda path: then(path) if path else None)

    @property
    def _state(self) -> object:
        """Two boards that have the same are the same."""
        timeline, generation = self._world.timeline, self._world.board.generation
        return timeline.serial, generation, [item for item in timeline.grids.items() if item[0] <= generation]

    def _note_content(self, path: Path, state: object) -> None:
        self._contents[os.path.realpath(path)] = _Content(state, _stamp_of(path))

    def _holds_board(self, path: Path) -> bool:
        return self._contents.get(os.path.realpath(path)) == (self._state, _stamp_of(path))


def _stamp_of(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_mtime_ns, stat.st_size
    return None


def _savable_like(source: Path | None, rule: Rule) -> Path | None:
    """The file's own name, unless gpulife cannot write there in that format."""
    if source:
        with suppress(GpulifeError):
            files.check_savable(source, rule)
            return source
    return source and source.with_suffix(".rle")


def pasted(text: str) -> Document:
    if not text.strip():
        raise GpulifeError("the clipboard holds no text to paste")
    return parse(text, "the clipboard")
