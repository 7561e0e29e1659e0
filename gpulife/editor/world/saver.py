"""Saves the board in the user's own files, and knows which file holds which board.

One rule protects those files: before one is overwritten, its contents are copied to the autosave folder.
Ctrl+S asks first if that cannot be done, or if another program has changed the file. `-o` never asks.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gpulife.core.formats import Snapshot
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import autosave, files
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.system.plain_text import plain
from gpulife.editor.launch import Host, Launch
from gpulife.editor.notices import Offer
from gpulife.editor.world.autosaver import on_host
from gpulife.editor.world.timeline import Drawing
from gpulife.editor.world.world import World
from gpulife.gpu.engine import GridOptions


class _Version(NamedTuple):
    """Tells one version of a file from the next: it changes whenever any program writes the file."""

    written: int
    size: int


class _Seen(NamedTuple):
    """Describes a file as it was when this editor last read or wrote it."""

    version: _Version | None
    fingerprint: object = None  # This is the `World.fingerprint` of the board in the file, if that is known.


class Saver:
    def __init__(self, world: World, host: Host, launch: Launch) -> None:
        self._world, self._host = world, host
        self._is_asking = False
        self._saved_as: WeakKeyDictionary[Drawing, Path] = WeakKeyDictionary()
        self._seen: dict[str, _Seen] = {}  # Its keys are real paths.
        # This is the drawing of -o as the user left it, until that has reached its file.
        self._unwritten_output: Snapshot | None = None
        self._output = launch.output
        if launch.output:
            self._note(launch.output, None)
        is_changed_by_options = replace(launch.grid, seed=0) != GridOptions(kernel=launch.grid.kernel)
        if launch.source and not launch.is_resumed and not is_changed_by_options:
            self.note_read(launch.source)
        world.before_leaving.append(self._leave)

    @property
    def path(self) -> Path | None:
        """The file to which Ctrl+S saves without asking for a name, if there is one."""
        drawing = self._world.drawing
        return self._saved_as.get(drawing, drawing.output)

    @property
    def file(self) -> Path | None:
        """The file that the board belongs to."""
        return self.path or self._world.drawing.source

    @property
    def is_saved(self) -> bool:
        return self.file is not None and self._holds_board(self.file)

    @property
    def title(self) -> str:
        world, file = self._world, self.file
        is_work = world.timeline.origin != "opened" and world.population > 0
        is_unsaved = not self.is_saved if file else is_work
        name = plain(file.name if file else world.board.description.name)[:80]
        if is_unsaved:
            return f"*{name or 'Untitled'} - gpulife"
        return f"{name} - gpulife" if name else "gpulife"

    def note_read(self, path: Path) -> None:
        """Call when the board has just been made from that file."""
        self._note(path, self._world.fingerprint)

    def ask_path(self, saving: bool, then: Callable[[Path], object]) -> None:
        if not self._is_asking:
            self._is_asking = True
            near = self.path or _savable_like(self._world.drawing.source, self._world.board.rule)
            answer = self._host.ask_path(saving, near)
            answer.add_done_callback(lambda _: setattr(self, "_is_asking", False))
            self._world.tasks.when_done(answer, lambda path: then(path) if path else None)

    # At the user's wish

    def save(self) -> None:
        """Queues a save. The drawing and its file are both looked up when its turn comes, so that a drawing
        is never written to the file of another."""

        def saving() -> Job[None]:
            # This waits for any earlier save, whose success decides which file the drawing has.
            yield from self._world.tasks.wait_for(lambda: None)
            if not (path := self.path):
                self.save_as()
                return
            if self._is_changed_by_another(path):
                yield from self._world.tasks.confirm(f"Another program has changed {path.name}", "Overwrite")
            yield from self._save_asking(path)

        self._world.tasks.add(saving(), "Saving")

    def save_as(self) -> None:
        drawing = self._world.drawing

        def saving(path: Path) -> Job[None]:
            if self._world.drawing is not drawing:
                raise GpulifeError(f"{path.name} was not saved: the board has been replaced meanwhile")
            if not path.suffix:  # The dialog asked about overwriting only the name as it was typed.
                path = path.with_suffix(".rle")
                if path.exists():
                    raise GpulifeError(f"{path} exists: give its whole name to replace it")
            files.check_savable(path)
            yield from self._save_asking(path)

        self.ask_path(True, lambda path: self._world.tasks.add(saving(path), "Saving"))

    def _save_asking(self, path: Path) -> Job[None]:
        """Saves the board to that file, but asks first if the file's old contents cannot be kept."""
        world, tasks = self._world, self._world.tasks
        drawing, fingerprint = world.drawing, world.fingerprint
        if self._holds_board(path):  # Writing could only lose what the reader left out, such as notes.
            self._saved_as[drawing] = path
            world.notices.info(f"{path.name} is up to date")
            return
        obstacle = yield from tasks.wait_for(lambda: _try_to_keep_copy(path, autosave.LARGEST_COPY))
        if obstacle:
            yield from tasks.confirm(f"The old {path.name} cannot be kept: {obstacle}", "Overwrite")
        snapshot = yield from self._snapshot_on_host()

        def write() -> None:
            self._write(path, snapshot, fingerprint)
            self._saved_as[drawing] = path

        writing = tasks.in_thread(write)
        tasks.when_done(writing, lambda _: world.notices.info(f"Saved {path}"), if_failed=self.offer_save_as)

    def offer_save_as(self, reason: object) -> None:
        self._world.notices.warn(str(reason), Offer("Save as", self.save_as))

    # For -o

    def save_output(self) -> None:
        """Writes the file of -o, if that is out of date. Call it on quitting."""
        if self._is_output_due:
            self._report_output(self._write_output(self._world.snapshot(), self._world.fingerprint))
        elif self._unwritten_output:
            self._report_output(self._write_output(self._unwritten_output, None))

    @property
    def _is_output_due(self) -> bool:
        """Whether the present board should be written to the file of -o. An existing file is not replaced by
        the board that it already holds, or by one that has had no cell yet."""
        timeline, output = self._world.timeline, self._world.drawing.output
        if output is None:
            return False
        if not output.exists():
            return True
        has_had_cells = any(timeline.populations.values()) or self._world.board.population
        is_blank = timeline.origin == "opened" and not has_had_cells
        seen = self._seen.get(os.path.realpath(output))
        is_written = seen is not None and seen.fingerprint == self._world.fingerprint
        return not is_blank and not is_written

    def _leave(self, following: Drawing) -> Job[None]:
        """Writes the file of -o now if its drawing is about to give way to one that will not be saved
        there."""
        if not following.output and self._is_output_due:
            tasks, fingerprint = self._world.tasks, self._world.fingerprint
            snapshot = self._unwritten_output = yield from self._snapshot_on_host()
            writing = tasks.in_thread(lambda: self._write_output(snapshot, fingerprint))
            tasks.when_done(writing, self._report_output)

    def _write_output(self, snapshot: Snapshot, fingerprint: object) -> str | None:
        """Writes the file of -o without asking, and returns a warning for the user if there is one."""
        assert self._output
        path = self._output
        was_changed = self._is_changed_by_another(path)
        obstacle = _try_to_keep_copy(path, None)
        self._write(path, snapshot, fingerprint)
        self._unwritten_output = None
        if obstacle:
            return f"The old {path.name} could not be kept: {obstacle}"
        return f"Another program had changed {path.name}: Ctrl+E lists its version" if was_changed else None

    def _report_output(self, warning: str | None) -> None:
        if warning:
            self._world.notices.warn(warning)
        else:
            self._world.notices.info(f"Saved {self._output}")

    # Files

    def _snapshot_on_host(self) -> Job[Snapshot]:
        yield from self._world.count()
        return (yield from on_host(self._world.snapshot()))

    def _write(self, path: Path, snapshot: Snapshot, fingerprint: object) -> None:
        files.save(path, snapshot)
        self._note(path, fingerprint)

    def _note(self, path: Path, fingerprint: object) -> None:
        self._seen[os.path.realpath(path)] = _Seen(_version_of(path), fingerprint)

    def _holds_board(self, path: Path) -> bool:
        return self._seen.get(os.path.realpath(path)) == _Seen(_version_of(path), self._world.fingerprint)

    def _is_changed_by_another(self, path: Path) -> bool:
        seen, version = self._seen.get(os.path.realpath(path)), _version_of(path)
        return bool(seen and version and version != seen.version)


def _try_to_keep_copy(path: Path, largest: int | None) -> str | None:
    """Copies the file to the autosave folder, if it exists and is not empty. Returns the reason if that could
    not be done, and otherwise None."""
    if not (version := _version_of(path)) or not version.size:
        return None
    if largest is not None and version.size > largest:
        return f"it is larger than {largest // 2**20} MiB"
    try:
        autosave.keep_copy(path)
    except GpulifeError as error:
        return str(error)
    return None


def _version_of(path: Path) -> _Version | None:
    with suppress(OSError):
        stat = path.stat()
        return _Version(stat.st_mtime_ns, stat.st_size)
    return None


def _savable_like(source: Path | None, rule: Rule) -> Path | None:
    """Returns the path to suggest in the dialog. It is the source's own, or ends in .rle if a board under
    that rule cannot be saved in the source's format."""
    if source is None:
        return None
    try:
        files.check_savable(source, rule)
    except GpulifeError:
        return source.with_suffix(".rle")
    return source
