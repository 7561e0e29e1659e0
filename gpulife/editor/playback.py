"""Running, stepping and going to a generation."""

from __future__ import annotations

import time
from contextlib import closing
from typing import TYPE_CHECKING

from gpulife.core.errors import GpulifeError
from gpulife.core.jobs import Job, complete
from gpulife.editor.history import RUNNING
from gpulife.editor.pacing import Pacer
from gpulife.editor.settle_watch import SettleWatch
from gpulife.gpu.kernels import DEEPEST

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_QUICK = 0.002  # seconds; a stretch of stepping that takes less is made longer
_LOOK_EVERY = 0.1  # seconds between pictures on the way to a generation
_TRAILED = 256  # the most generations at the end of that way that leave trails


class Playback:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.playing = False
        self.pacer = Pacer()
        self.watch = SettleWatch(editor)
        self._in_stretch = False
        self._chunk = DEEPEST

    def play(self, playing: bool) -> None:
        self.playing, self.pacer, self._in_stretch = playing, Pacer(), False

    def toggle(self) -> None:
        self.play(not self.playing)
        self._count_as_touched()

    def interrupt(self) -> None:
        """The board has been changed by something other than its rule."""
        self._in_stretch, self._chunk = False, DEEPEST
        self.watch.reset()

    def step(self) -> None:
        self.play(False)
        self._editor.work.add(self._travel(1, relative=True), "Stepping")

    def step_back(self) -> None:
        self.go_to(-1, relative=True)

    def go_to(self, generation: int, relative: bool = False) -> None:
        self.play(False)
        self._editor.documents.autosave_if_due(early=True)  # or it would wait in the queue all the way
        stage = self._editor.stage

        def progress() -> float:
            return stage.board.generation / max(1, stage.generation - 1 if relative else generation)

        label = "Stepping back" if relative else f"Going to generation {generation:,}"
        self._editor.work.add(self._travel(generation, relative), label, progress)

    def back_to_last_edit(self) -> None:
        def job() -> Job[None]:
            history = self._editor.history
            if not history.runs_since_edit():
                raise GpulifeError("there is no run to go back from since the last edit")
            while history.runs_since_edit():
                yield from history.undo()
            self._editor.notices.info(
                f"Back to the last edit, at generation {self._editor.board.generation:,}"
            )

        self.play(False)
        self._editor.work.add(job(), "Going back")

    def run(self, now: float, deadline: float) -> Job[None]:
        """The generations that are due, or as many as can be started before the deadline."""
        editor = self._editor
        stage, owed = editor.stage, self.pacer.due(now, editor.settings.speed)
        if owed < 1:
            return
        yield from self._start_stretch()
        look, board, view = editor.settings, stage.board, stage.view
        yield from stage.trails.mark(board, view, look)
        while owed >= 1:
            began = time.monotonic()
            count = int(min(owed, self._chunk, view.stride if look.trails else owed))
            yield from board.advance(count)
            self._adapt_chunk(began, count)
            self.pacer.paid(count, now)
            owed -= count
            if time.monotonic() >= deadline or not self.playing:
                break
            if look.trails and owed >= 1:
                yield from stage.trails.update(board, view, look)
        yield from self.watch.note()

    def _adapt_chunk(self, began: float, count: int) -> None:
        """A picture can be taken only between chunks, so they stay short in time."""
        took = time.monotonic() - began
        if took < _QUICK and count == self._chunk:
            self._chunk = min(2 * self._chunk, 2**16)
        elif took > 4 * _QUICK:
            self._chunk = max(DEEPEST, self._chunk // 4)

    def _start_stretch(self) -> Job[None]:
        if not self._in_stretch:
            entry = yield from self._editor.history.keep_all(RUNNING)
            self._in_stretch = True
            if entry:
                yield from self.watch.start(entry.tiles)

    def _count_as_touched(self) -> None:
        if self._editor.stage.population:
            self._editor.documents.touched = True

    def _travel(self, target: int, relative: bool) -> Job[None]:
        editor = self._editor
        stage, history = editor.stage, editor.history
        target += stage.board.generation if relative else 0
        if target == stage.board.generation:
            return
        self._count_as_touched()
        if target > stage.board.generation:
            yield from self._start_stretch()
            self._in_stretch = False
            yield from self._advance_to(target, showing=True)
            yield from self.watch.note()
            return

        checkpoints = [entry for entry in history.runs_since_edit() if entry.generation <= target]
        if not checkpoints:
            raise GpulifeError("history does not go back further than the last edit: undo that to go on")
        before = yield from history.keep_all(RUNNING)
        self.interrupt()
        try:
            # The latest, for an earlier one may be from a past that has since gone another way.
            yield from history.restore(checkpoints[-1])
            yield from self._advance_to(target, showing=False)
        except GeneratorExit:  # by Esc or by quitting; nobody asked for the board half way there
            complete(history.restore(history.done.pop() if before else checkpoints[-1]))
            raise

    def _advance_to(self, target: int, showing: bool) -> Job[None]:
        """Trails are laid closely only near the end, where they will still be seen."""
        stage, look = self._editor.stage, self._editor.settings
        board = stage.board
        near = target - max(1, min(_TRAILED, round(4 * look.trails)))
        while board.generation < near:
            with closing(board.advance(near - board.generation)) as job:
                shown, start = time.monotonic(), board.generation
                for _ in job:
                    yield
                    if showing and board.generation > start and time.monotonic() - shown > _LOOK_EVERY:
                        break
            stage.trails.clear()
            if showing:
                yield from stage.refresh(look)
        yield from stage.trails.mark(board, stage.view, look)
        while board.generation < target:
            yield from board.advance(min(target - board.generation, stage.view.stride))
            yield from stage.trails.update(board, stage.view, look)
