"""The wall display: a new soup or run whenever the board has nothing more to show."""

from __future__ import annotations

import random
from collections import deque
from typing import TYPE_CHECKING

from gpulife.core import symmetry
from gpulife.core.cells import Cells
from gpulife.core.formats import Document
from gpulife.core.jobs import Job
from gpulife.core.shapes import SHAPES, run_shape
from gpulife.gpu.trails import Trails

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

FADE_SECONDS = 5.0
_SHORTEST_SCENE = 8.0  # seconds
_LONGEST_SCENE = 6000  # generations
_SAMPLE_EVERY, _SAMPLES = 24, 25  # generations, and how many of them decide staleness
_STALE_SPREAD = 0.04  # of the population


class Ambient:
    def __init__(self, editor: Editor, now: float) -> None:
        self._editor = editor
        self._began, self._first = now, editor.board.generation
        self._sampled = self._first
        self._populations: deque[int] = deque(maxlen=_SAMPLES)
        self.fading: Trails | None = None  # the last picture of the scene before
        self.opacity = 0.0
        self.scenes = 0
        if not editor.board.population:
            editor.work.add(self._new_scene(now))

    def close(self) -> None:
        if self.fading:
            self.fading.close()
            self.fading = None

    def tick(self, now: float) -> None:
        editor, stage = self._editor, self._editor.stage
        share = min(1.0, (now - self._began) / FADE_SECONDS)
        self.opacity = 1 - share * share * (3 - 2 * share)
        if share == 1:
            self.close()
        if stage.generation >= self._sampled + _SAMPLE_EVERY:
            self._sampled = stage.generation
            self._populations.append(stage.population)
        over = editor.playback.watch.has_repeated or self._is_stale()
        if (
            over
            and now - self._began > _SHORTEST_SCENE
            and editor.playback.playing
            and not editor.work.current
        ):
            editor.work.add(self._new_scene(now))

    def _is_stale(self) -> bool:
        """Ash with a few gliders still crossing it has not settled, but its population hardly moves."""
        counts = self._populations
        flat = len(counts) == _SAMPLES and max(counts) - min(counts) <= _STALE_SPREAD * max(counts)
        return flat or self._editor.stage.generation - self._first > _LONGEST_SCENE

    def _new_scene(self, now: float) -> Job[None]:
        editor, stage = self._editor, self._editor.stage
        board, grid = stage.board, stage.board.grid
        self.close()
        self.fading, stage.trails = stage.trails, Trails(editor.gpu)
        self._began, self._first, self._sampled, self.opacity = now, 0, 0, 1.0
        self._populations.clear()
        editor.history.clear()
        editor.playback.interrupt()
        editor.documents.touched = False  # a scene must not replace a drawing in the autosave
        yield from board.start_afresh()
        if self.scenes % 2 == 0 or min(grid.width, grid.height) < 16:
            yield from board.fill(grid.rect, random.uniform(0.12, 0.45), random.getrandbits(63))
        else:
            longest = min(2000, grid.width - 8, 3 * grid.height // 2)
            length = random.randint(longest // 3, longest)
            run = Document(run_shape(random.choice(SHAPES), length)).placed(grid)
            mirrored = symmetry.images(run, random.choice(("none", "none", "quarter-turn")), grid)
            yield from board.paint(Cells.empty().union(*mirrored))
        self.scenes += 1
