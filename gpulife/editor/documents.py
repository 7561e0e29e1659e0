"""Opening, saving and autosaving the board."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gpulife.core import autosave, files, sources
from gpulife.core.errors import GpulifeError, naming
from gpulife.core.formats import Document, Snapshot
from gpulife.core.formats.document import plain
from gpulife.core.jobs import Job
from gpulife.editor.history import OPEN
from gpulife.gpu.opening import GridOptions, open_board

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_AUTOSAVE_DELAY = 2.0  # seconds after an edit
_AUTOSAVED_AREA = 8192 * 8192  # larger grids are autosaved on exit only


class Documents:
    def __init__(self, editor: Editor, options: GridOptions, output: Path | None) -> None:
        self._editor, self._output = editor, output
        self._options = GridOptions(size=options.size, kernel=options.kernel)  # for files opened later
        self._autosave = autosave.new_path()
        self.path = output
        self._opened: Path | None = None
        self.touched = False
        self.autosave_at: float | None = None
        self._asking = False

    @property
    def title(self) -> str:
        path = self.path or self._opened
        name = plain(path.name if path else self._editor.board.description.name)[:80]
        return f"{name} - gpulife" if name else "gpulife"

    def edited(self) -> None:
        self.touched = True
        if self.autosave_at is None:
            self.autosave_at = time.monotonic() + _AUTOSAVE_DELAY

    def autosave_if_due(self, early: bool = False) -> None:
        if self.autosave_at is None or (time.monotonic() < self.autosave_at and not early):
            return
        editor, self.autosave_at = self._editor, None
        if editor.board.grid.rect.area <= _AUTOSAVED_AREA:
            editor.work.add(self._save(partial(autosave.write, self._autosave), ""), "Saving")

    def ask_and_open(self) -> None:
        self._ask(False, self.open)

    def begin_another(self, opened: Path | None = None) -> None:
        """Neither Ctrl+S nor the autosave may overwrite one pattern with another."""
        self.path, self._opened, self._autosave = self._output, opened, autosave.new_path()

    def open(self, path: Path) -> None:
        self._editor.tools.release()
        self.autosave_if_due(early=True)
        self._editor.work.add(self._open(path), f"Opening {path.name}")

    def save(self) -> None:
        if self.path:
            self.save_to(self.path)
        else:
            self.ask_and_save()

    def ask_and_save(self) -> None:
        self._ask(True, self._save_as)

    def save_to(self, path: Path) -> None:
        files.check_savable(path)
        self.path = path
        self._editor.work.add(self._save(lambda board: files.save(path, board), f"Saved {path}"), "Saving")

    def save_on_exit(self) -> list[str]:
        """Returns warnings. If -o cannot be written, the board is autosaved even if untouched."""
        board = self._editor.board
        warnings: list[str] = []
        try:
            if self._output:
                warnings += files.save(self._output, board.snapshot())
        except GpulifeError as error:
            autosave.write(self._autosave, board.snapshot())
            raise GpulifeError(f"{error}; `gpulife --resume` brings the board back") from None
        if self.touched:
            autosave.write(self._autosave, board.snapshot())
        return warnings

    def show(self, loaded: Document | Snapshot | None) -> None:
        """Frames a board that has just been opened."""
        stage = self._editor.stage
        stage.go_home()
        if isinstance(loaded, Document) and loaded.cells and stage.follows_window:
            bounds = loaded.placed(stage.board.grid).bounds
            if bounds.intersection(stage.camera.visible) != bounds:
                stage.fit(bounds.grown(max(bounds[2:]) // 8), stage.camera.scale)

    def _ask(self, saving: bool, then: Callable[[Path], None]) -> None:
        def answered(path: Path | None) -> None:
            if path:
                then(path)

        if not self._asking:
            self._asking = True
            near = self.path or (self._opened and self._opened.with_suffix(".rle"))
            answer = self._editor.host.ask_path(saving, near)
            answer.add_done_callback(lambda _: setattr(self, "_asking", False))
            self._editor.work.when_done(answer, answered)

    def _save_as(self, path: Path) -> None:
        if not path.suffix:  # the dialog asked about overwriting only the name as typed
            path = path.with_suffix(".rle")
            if path.exists():
                raise GpulifeError(f"{path} exists: give its whole name to replace it")
        self.save_to(path)

    def _open(self, path: Path) -> Job[None]:
        editor = self._editor
        stage = editor.stage
        loaded = yield from editor.work.wait_for(lambda: sources.load(path))
        with naming(path.name):
            board = yield from open_board(editor.gpu, loaded, self._options, stage.window_cells)
        editor.playback.play(False)
        yield from editor.history.keep_all(OPEN)
        stage.follows_window, stage.selection = not (self._options.size or loaded.grid), None
        stage.swap(board)
        stage.trails.clear()
        self.begin_another(path)
        self.show(loaded)
        editor.notices.info(f"Opened {path.name}")
        for warning in loaded.warnings if isinstance(loaded, Document) else ():
            editor.notices.warn(warning)

    def _save(self, write: Callable[[Snapshot], tuple[str, ...]], success: str) -> Job[None]:
        """Copies the packed cells to the host, and leaves the writing to the thread."""
        editor = self._editor
        kept = yield from editor.board.keep()
        snapshot = replace(editor.board.snapshot(), tiles=lambda: iter(kept))

        def report(warnings: tuple[str, ...]) -> None:
            for warning in warnings:
                editor.notices.warn(warning)
            if success:
                editor.notices.info(success)

        editor.work.when_done(editor.work.in_thread(lambda: write(snapshot)), report)
