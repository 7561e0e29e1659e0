"""Keeps boards in the autosave folder, by two rules.

1. Whatever was drawn by hand is written to a file that is never replaced, before anything removes it.
2. The latest board can be resumed. It is written soon after each edit, and again as it is left.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from gpulife.core.cells.places import Places
from gpulife.core.cells.tiles import total_tiles
from gpulife.core.formats import Snapshot
from gpulife.core.storage import autosave
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.editor.world.part import Part
from gpulife.editor.world.timeline import Drawing
from gpulife.editor.world.world import World

DELAY = 2.0  # seconds after an edit
RETRY_DELAY = 15.0  # seconds after a failure
LARGE = 32 * 2**20  # A board of more bytes is written only on quitting, unless it was drawn on.
_BYTES_A_SECOND = 8 * 2**20  # On average, the second rule writes no faster than this.


class Autosaver(Part):
    def __init__(self, world: World, file: Callable[[], Path | None]) -> None:
        """`file` returns the user's file that the board belongs to, if there is one."""
        self._world, self._file = world, file
        self.touched = False  # It is true once the user has edited or played any board.
        self._is_edited = False  # The board of the last edit has yet to be written.
        self._was_played = False  # The generation that the board reaches is worth writing too.
        self._not_before = 0.0  # The next edit is not written before this time.
        self._noted_timeline = world.timeline  # This began with the last edit that was finished.
        self._latest_paths: WeakKeyDictionary[Drawing, dict[str, Path]] = WeakKeyDictionary()
        self._unwritten: dict[Path, Snapshot] = {}
        world.edited.listen(self._note_edit)
        world.switched.listen(self._note_edit)
        world.drawing_keepers.append(self._keep_drawn)
        world.before_leaving.append(lambda _: self._leave())

    def note_running(self) -> None:
        """Call this when the user runs the board. One that was merely launched running is not worth
        keeping."""
        if self._world.population:
            self.touched = self._was_played = True

    def update(self) -> None:
        tasks, now = self._world.tasks, self._world.gpu.clock()
        if self.due_at <= now and tasks.question:  # Adding a task now would answer that question with no.
            self.due_at = now + DELAY
        elif self.due_at <= now:
            self.due_at = math.inf
            tasks.add(self._save_edit(), "Saving")

    def save_on_exit(self, even_untouched: bool = False) -> None:
        """Writes all that is still unwritten, before it returns. The cells go straight from the GPU to the
        file, because a copy of a huge board may not fit on the host."""
        world = self._world
        boards = dict(self._unwritten)
        if self._is_edited and (edited := world.snapshot_of_edit()).count:
            boards[self._latest_path(world.timeline.origin)] = autosave.with_file(edited, self._file())
        if even_untouched or (self._has_played_board and world.board.population):
            boards[self._latest_path("played")] = autosave.with_file(world.snapshot(), self._file())
        for path, snapshot in boards.items():
            autosave.write(path, snapshot)
            self._unwritten.pop(path, None)

    # The first rule

    def _keep_drawn(self, tiles: Places) -> Job[None]:
        """Writes the tiles that have been drawn on. A small board is written whole, but of a large one only
        those tiles are, so that the file stays small."""
        world, board = self._world, self._world.board
        yield from board.count()
        is_small = board.stored_bytes() < autosave.SMALL
        kept = yield from board.keep(None if is_small else tiles)
        snapshot = replace(board.snapshot(), count=total_tiles(kept), tiles=kept.__iter__)
        path = self._latest_path("drawn") if is_small else autosave.new_path("part")
        if (
            is_small
        ):  # This is also the latest board. Its path is forgotten, so that nothing replaces the file.
            del self._latest_paths[world.drawing]["drawn"]
            self._is_edited = False
        self._write(path, snapshot)

    # The second rule

    @property
    def _has_played_board(self) -> bool:
        """Whether the board is worth writing at its present generation, apart from the board of the edit."""
        timeline = self._world.timeline
        is_as_edited = timeline.origin != "opened" and self._world.board.generation == timeline.start
        return self._was_played and not is_as_edited

    def _latest_path(self, kind: str) -> Path:
        """Returns the file for the present drawing's latest board of that kind. Each drawing has one file for
        its board as drawn, one for it as generated, and one for it as played."""
        paths = self._latest_paths.setdefault(self._world.drawing, {})
        return paths.setdefault(kind, autosave.new_path("drawn" if kind == "drawn" else "played"))

    def _note_edit(self) -> None:
        self._noted_timeline = self._world.timeline
        self._is_edited = self._was_played = self._noted_timeline.origin != "opened"
        if self._is_edited:
            self.touched = True
            self.due_at = min(self.due_at, max(self._not_before, self._world.gpu.clock() + DELAY))

    def _save_edit(self) -> Job[None]:
        world = self._world
        if self._noted_timeline is not world.timeline:  # A stroke is still under way.
            self._note_edit()
        yield from world.count()
        size, origin = world.board.stored_bytes(), world.timeline.origin
        if self._is_edited and (size <= LARGE or origin == "drawn"):
            self._is_edited = False
            self._not_before = world.gpu.clock() + size / _BYTES_A_SECOND
            snapshot = yield from on_host(world.snapshot_of_edit())
            self._write(self._latest_path(origin), snapshot)
        else:
            self._write_all()

    def _leave(self) -> Job[None]:
        world = self._world
        yield from self._save_edit()
        if self._has_played_board and world.board.stored_bytes() <= LARGE:
            self._write(self._latest_path("played"), (yield from on_host(world.snapshot())))

    # Writing

    def _write(self, path: Path, snapshot: Snapshot) -> None:
        if snapshot.count:
            self._unwritten[path] = autosave.with_file(snapshot, self._file())
        self._write_all()

    def _write_all(self) -> None:
        """Writes the waiting boards in a thread. One that cannot be written stays on the host, to be tried
        again."""
        tasks = self._world.tasks

        def write() -> None:
            for path, snapshot in list(self._unwritten.items()):
                try:
                    autosave.write(path, snapshot)
                except GpulifeError:
                    self.due_at = self._world.gpu.clock() + RETRY_DELAY
                    raise
                if self._unwritten.get(path) is snapshot:
                    del self._unwritten[path]

        if self._unwritten:
            tasks.when_done(tasks.in_thread(write), lambda _: None)


def on_host(snapshot: Snapshot) -> Job[Snapshot]:
    """Copies the packed cells from the GPU, so that a thread can write them while the board goes on."""
    kept = []
    for tiles in snapshot.tiles():
        kept.append(tiles)
        yield
    return replace(snapshot, tiles=kept.__iter__)
