"""The editor's state, and what happens in one frame."""

from __future__ import annotations

import math
import time
from dataclasses import replace
from typing import Any, Literal

from PIL import Image

from gpulife.core import places
from gpulife.core.camera import Camera
from gpulife.core.jobs import Job, complete
from gpulife.core.look import Look
from gpulife.editor import settings
from gpulife.editor.ambient import Ambient
from gpulife.editor.atlas_view import AtlasView
from gpulife.editor.capture import Capture
from gpulife.editor.documents import Documents
from gpulife.editor.foresight import Aim, Foresight
from gpulife.editor.history import History
from gpulife.editor.launch import Host, Launch
from gpulife.editor.notices import Notices
from gpulife.editor.playback import Playback
from gpulife.editor.shelf import Shelf
from gpulife.editor.stage import Stage, cells_to_fill
from gpulife.editor.tools import Tools
from gpulife.editor.work import Slot, Work
from gpulife.gpu.atlas import Atlas, Entry
from gpulife.gpu.board import Board
from gpulife.gpu.device import Gpu, Target
from gpulife.gpu.opening import open_board
from gpulife.gpu.renderer import Ghost, Renderer, photograph

Sheet = Literal["help", "library"]
_CATCH_UP = 0.02  # seconds


class Editor:
    def __init__(self, gpu: Gpu, host: Host, launch: Launch, pixels: tuple[int, int]) -> None:
        self.gpu, self.host = gpu, host
        self.notices = Notices()
        remembered, problem = settings.load(places.settings_file())
        self.settings = replace(remembered, **launch.choices)
        self._chosen: dict[str, Any] = {}
        if problem:
            self.notices.warn(problem)

        board = complete(open_board(gpu, launch.loaded, launch.grid, cells_to_fill(pixels, launch.cell_size)))
        own_grid = launch.grid.size or (launch.loaded and launch.loaded.grid)
        self.stage = Stage(board, pixels, launch.cell_size, follows_window=not own_grid)
        self.work = Work(gpu, self.notices)
        self.history = History(self.stage, self.notices, self.changed)
        self.playback = Playback(self)
        self.tools = Tools(self)
        self.documents = Documents(self, launch.grid, launch.output)
        self.foresight = Foresight(gpu, self.notices)
        self.shelf = Shelf(self.work, self.notices)
        self.capture = Capture(self)
        self.overlays = launch.overlays and not launch.ambient
        self.sheet: Sheet | None = None
        self.atlas: AtlasView | None = None
        self.known_atlases: dict[Atlas, list[Entry]] = {}
        self.wants_generation = False  # asks the panel to focus its field
        self._renderer = Renderer(gpu)
        self._frame = Slot(gpu, self.notices)
        self._now = time.monotonic()
        self._scrolling = False
        self.ambient = Ambient(self, self._now) if launch.ambient else None
        self.documents.show(launch.loaded)
        self.playback.play(launch.play or launch.ambient)

    @property
    def board(self) -> Board:
        return self.stage.board

    def choose(self, **changes: Any) -> None:
        """Changes settings, to be remembered."""
        was_exposing, self.settings = self.settings.exposing, replace(self.settings, **changes)
        self._chosen |= changes
        if self.settings.exposing != was_exposing:
            self.stage.trails.clear()

    def changed(self) -> None:
        """The board has been changed by something other than its rule."""
        self.playback.interrupt()
        self.documents.edited()

    def catch_up(self) -> None:
        """Call before a key or click, so that earlier ones in its frame have their selection and stamp."""
        self._change_board(_CATCH_UP)

    def close(self) -> list[str]:
        """Finishes what was asked for, saves, and returns any warnings that the user has yet to see."""
        self.tools.release()
        for slot in (self._frame, *self._background()):
            slot.drop()
        seen = self.notices.current()
        if self.capture.recording:
            self.capture.toggle_recording()
        self.work.finish()
        with self.notices.catching():
            if self._chosen:
                settings.save(places.settings_file(), self._chosen)
        late = [n.text for n in self.notices.current() if n.level == "warning" and n not in seen]
        return late + self.documents.save_on_exit()

    # A frame

    def tick(self, now: float, budget: float) -> bool:
        """Works for about `budget` seconds at each of its duties. Says if there is anything new to draw."""
        elapsed, self._now = min(0.1, now - self._now), now
        news = self.work.collect() or bool(self.work.current or self._frame or self.ambient or self.atlas)
        self._scrolling = self.tools.scroll_past_edge(elapsed)
        self.documents.autosave_if_due()
        if self.ambient:
            self.ambient.tick(now)
        self._change_board(budget)
        if not self.work.current and self._outgrown:  # after the changes, for an undo can shrink the grid
            self.work.add(self._grow(), "Growing the grid")
            self._change_board(budget)

        if self.atlas:
            self.atlas.tick(now)
        elif not self.work.half_done:
            shown = self.board.generation, self.stage.is_current
            if not self._frame:
                self._frame.start(self._run_and_refresh(now, time.monotonic() + budget))
            self._frame.run_until(time.monotonic() + 3 * budget)  # the picture may overrun a little
            news |= shown != (self.board.generation, True)

        self.foresight.look_at(self._aim(), now)
        for slot in filter(None, self._background()):
            slot.run_until(time.monotonic() + (3 * budget if self.atlas else budget))
            news |= not slot
        self.capture.take_frame()
        return news or self._scrolling

    def seconds_until_busy(self) -> float:
        """How long the window may sleep if no input comes."""
        busy = self.work.current or self._frame or any(self._background()) or self.foresight.thinking
        if busy or self._scrolling or self.ambient or self.atlas or self.capture.recording:
            return 0
        if not self.stage.is_current or self._outgrown:
            return 0
        waits = [0.05 if self.work.waiting else math.inf]
        if self._running:
            waits.append(self.playback.pacer.seconds_until_due(self.settings.speed))
        if self.documents.autosave_at is not None:
            waits.append(self.documents.autosave_at - time.monotonic())
        return max(0, min(waits))

    def draw(self, target: Target) -> None:
        self._draw_picture(target, self.stage.camera)
        if not self.atlas:
            self._renderer.draw_ghosts(target, self._ghosts(), self.stage.camera, self.board.grid.rect)

    def photograph(self, size: tuple[int, int] | None = None) -> Image.Image:
        camera = self.stage.camera.resized(*size) if size else self.stage.camera
        return photograph(
            self.gpu, (camera.width, camera.height), lambda film: self._draw_picture(film, camera)
        )

    def _draw_picture(self, target: Target, camera: Camera) -> None:
        if self.atlas:
            self.atlas.draw(self._renderer, target)
            return
        look, grid = self._look(), self.board.grid.rect
        self._renderer.draw(target, self.stage.trails, camera, grid, look)
        if self.ambient and self.ambient.fading and self.ambient.fading.picture:
            self._renderer.draw(target, self.ambient.fading, camera, grid, look, self.ambient.opacity)

    @property
    def _running(self) -> bool:
        return self.playback.playing and not (self.tools.drag and self.tools.drag.holds_simulation)

    @property
    def _outgrown(self) -> bool:
        return not self.tools.drag and self.stage.grid_for_window() != self.board.grid

    def _change_board(self, budget: float) -> None:
        if self.work.current:
            self._frame.drop()
            self.work.run_until(time.monotonic() + budget)

    def _run_and_refresh(self, now: float, deadline: float) -> Job[None]:
        if self._running and not self.work.current:
            yield from self.playback.run(now, deadline)
        yield from self.stage.refresh(self.settings)

    def _grow(self) -> Job[None]:
        self.playback.interrupt()
        follows, self.stage.follows_window = self.stage.grid_for_window(), False  # a refusal is not repeated
        board = yield from self.stage.regridded(follows)
        self.stage.follows_window = True
        self.stage.swap(board)

    def _background(self) -> list[Slot]:
        return [self.foresight.slot, self.playback.watch.slot, *([self.atlas.slot] if self.atlas else [])]

    def _aim(self) -> Aim | None:
        parts = self.tools.aim() if self.overlays and self.settings.foresight and not self.atlas else []
        return Aim(tuple(parts), self.board.grid, self.board.rule) if parts else None

    def _look(self) -> Look:
        """A paused board does not flicker, and what is painted on it must show at once."""
        if self.settings.reduced_flicker and not self._running:
            return replace(self.settings, reduced_flicker=False)
        return self.settings

    def _ghosts(self) -> list[Ghost]:
        tools, accent, forecast = self.tools, self.settings.colours.accent, self.foresight.forecast
        ghosts = [Ghost(forecast.reach, accent, 0.13, solid=True)] if forecast else []
        ghosts += [
            Ghost(part, accent, 0.85) for part in (tools.drag.preview() if tools.drag else tools.aim())
        ]
        return ghosts + [Ghost(part, accent, 0.35) for part in tools.brush_outline() if self.overlays]
