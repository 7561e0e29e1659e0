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
LARGE = 32 * 2**20  # bytes; a larger board that nobody has drawn on is written only on quitting
_BYTES_A_SECOND = 8 * 2**20  # the most that the second rule writes, on the mean


class Autosaver(Part):
    def __init__(self, world: World, file: Callable[[], Path | None]) -> None:
        """`file` gives the one that the board belongs to, if there is one."""
        self._world, self._file = world, file
        self.touched = False  # whether the user has done anything to a board yet
        self._is_edited = self._is_run = False  # since the latest board was written
        self._not_before, self._timeline = 0.0, world.timeline
        self._latest: WeakKeyDictionary[Drawing, dict[str, Path]] = WeakKeyDictionary()
        self._unwritten: dict[Path, Snapshot] = {}
        world.edited.listen(self._note_edit)
        world.switched.listen(self._note_edit)
        world.drawing_keepers.append(self._keep_drawn)
        world.before_leaving.append(lambda _: self._leave())

    def note_running(self) -> None:
        """The user has asked for it. A board that was merely launched running is not worth keeping."""
        if self._world.population:
            self.touched = self._is_run = True

    def update(self) -> None:
        tasks, now = self._world.tasks, self._world.gpu.clock()
        if self.due_at <= now and tasks.question:  # another task would decline it
            self.due_at = now + DELAY
        elif self.due_at <= now:
            self.due_at = math.inf
            tasks.add(self._save_edit(), "Saving")

    def save_on_exit(self, even_untouched: bool = False) -> None:
        """It reads straight from the GPU, since a copy of a huge board may not fit on the host."""
        world, boards = self._world, dict(self._unwritten)
        if self._is_edited and (edited := world.snapshot_of_edit()).count:
            boards[self._latest_path(world.timeline.origin)] = autosave.with_file(edited, self._file())
        if even_untouched or (self._has_run and world.board.population):
            boards[self._latest_path("played")] = autosave.with_file(world.snapshot(), self._file())
        for path, snapshot in boards.items():
            autosave.write(path, snapshot)
            self._unwritten.pop(path, None)

    # The first rule

    def _keep_drawn(self, tiles: Places) -> Job[None]:
        """A small board is kept whole. Of a large one only those tiles are, so that the file stays small."""
        world, board = self._world, self._world.board
        yield from board.count()
        is_small = board.stored_bytes() < autosave.SMALL
        kept = yield from board.keep(None if is_small else tiles)
        snapshot = replace(board.snapshot(), count=total_tiles(kept), tiles=kept.__iter__)
        path = self._latest_path("drawn") if is_small else autosave.new_path("part")
        if is_small:  # that is the latest board too, and the next one gets another file
            del self._latest[world.drawing]["drawn"]
            self._is_edited = False
        self._write(path, snapshot)

    # The second rule

    @property
    def _has_run(self) -> bool:
        timeline = self._world.timeline
        return self._is_run and (
            timeline.origin == "opened" or self._world.board.generation != timeline.start
        )

    def _latest_path(self, moment: str) -> Path:
        """Each drawing has a file for its board as drawn, one for it as generated, and one for it as run."""
        paths = self._latest.setdefault(self._world.drawing, {})
        return paths.setdefault(moment, autosave.new_path("drawn" if moment == "drawn" else "played"))

    def _note_edit(self) -> None:
        self._timeline = self._world.timeline
        self._is_edited = self._is_run = self._timeline.origin != "opened"
        if self._is_edited:
            self.touched = True
            self.due_at = min(self.due_at, max(self._not_before, self._world.gpu.clock() + DELAY))

    def _save_edit(self) -> Job[None]:
        world = self._world
        if self._timeline is not world.timeline:  # a stroke is still under way
            self._note_edit()
        yield from world.count()
        size, origin = world.board.stored_bytes(), world.timeline.origin
        if self._is_edited and (size <= LARGE or origin == "drawn"):
            self._is_edited, self._not_before = False, world.gpu.clock() + size / _BYTES_A_SECOND
            self._write(self._latest_path(origin), (yield from on_host(world.snapshot_of_edit())))
        else:
            self._write_all()

    def _leave(self) -> Job[None]:
        world = self._world
        yield from self._save_edit()
        if self._has_run and world.board.stored_bytes() <= LARGE:
            self._write(self._latest_path("played"), (yield from on_host(world.snapshot())))

    # Writing

    def _write(self, path: Path, snapshot: Snapshot) -> None:
        if snapshot.count:
            self._unwritten[path] = autosave.with_file(snapshot, self._file())
        self._write_all()

    def _write_all(self) -> None:
        """In a thread. A board that cannot be written stays on the host, to be tried again."""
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
