"""The atlas in the window: a scrolling page of runs, all alive, whose fates arrive in the background."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from gpulife.core.camera import Camera, Pixel
from gpulife.core.geometry import Rect
from gpulife.core.jobs import Job, complete
from gpulife.core.look import Look
from gpulife.editor.pacing import Pacer
from gpulife.editor.work import Slot
from gpulife.gpu.atlas import Atlas, Entry, explore, lay_out
from gpulife.gpu.device import Target
from gpulife.gpu.renderer import Renderer
from gpulife.gpu.trails import Trails, View

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_SPEED = 30  # generations a second
_REPLAY_AT = 1200  # generations


class AtlasView:
    def __init__(self, editor: Editor, atlas: Atlas) -> None:
        self._editor = editor
        self.atlas = atlas
        self.by_lifetime = False
        self.entries: dict[int, Entry] = {}  # by length; empty until all are known
        self.slot = Slot(editor.gpu, editor.notices)
        self.trails = Trails(editor.gpu)
        self.top_margin = 0  # pixels that the toolbar covers
        self._scrolled = 0  # pixels
        self.camera = self._page()
        self.board = complete(lay_out(editor.gpu, atlas, self._columns))
        self._pacer = Pacer()
        self.slot.start(self._explore())

    def close(self) -> None:
        self.slot.drop()
        self.trails.close()
        self.board.close()

    @property
    def lengths(self) -> list[int]:
        """In the order shown. Runs that never settled count as the longest lived."""

        def lifetime(length: int) -> float:
            found = self.entries[length].fate
            return found.settled_at if found else math.inf

        by_lifetime = self.by_lifetime and self.entries
        return (
            sorted(self.atlas.lengths, key=lifetime, reverse=True)
            if by_lifetime
            else list(self.atlas.lengths)
        )

    def sort(self, by_lifetime: bool) -> None:
        self.by_lifetime, self._scrolled = by_lifetime, 0
        self.replay()

    def replay(self) -> None:
        board = complete(lay_out(self._editor.gpu, replace(self.atlas, lengths=self.lengths), self._columns))
        self.board.close()
        self.board = board
        self.trails.clear()

    def scroll(self, pixels: float) -> None:
        self._scrolled += round(pixels)

    def length_at(self, pixel: Pixel) -> int | None:
        cell = self.camera.cell_at(pixel)
        return next((n for box, n in enumerate(self.lengths) if self.board.box_rect(box).holds(cell)), None)

    def tick(self, now: float) -> None:
        page = self._page()
        hidden = round(self.board.grid.height * page.scale) - page.height - page.top
        self._scrolled = max(0, min(self._scrolled, hidden))
        self.camera = page.panned(0, self._scrolled)
        if self.board.generation >= _REPLAY_AT or self.board.boxes[0] != self._columns:
            self.replay()
        # Whole boxes, since a magnified one shows more than its share.
        view, look = View.of(self.camera, self.board.grid.rect, snap=self.atlas.box.width), self._look
        due = int(self._pacer.due(now, _SPEED))
        complete(self.trails.mark(self.board, view, look))
        if due:
            complete(self.board.advance(due))
            self._pacer.paid(due, now)
            complete(self.trails.update(self.board, view, look))

    def draw(self, renderer: Renderer, target: Target) -> None:
        """Each box is magnified to what its run will reach."""
        look = self._look
        target.clear(*look.colours.background, 1.0)
        window = Rect(0, 0, *target.viewport[2:])
        for box, length in enumerate(self.lengths):
            own = self.board.box_rect(box)
            frame = own.scaled(int(self.camera.scale)).moved(-self.camera.left, -self.camera.top)
            if frame.intersection(window).area:
                span = max(self.entries[length].reach[2:]) if self.entries else 2 * length + 8
                scale = max(self.camera.scale, min(7 * self.camera.scale, int(0.85 * frame.width / span)))
                camera = Camera(window.width, window.height).showing(
                    (own.x + own.width / 2, own.y + own.height / 2),
                    (frame.x + frame.width / 2, frame.y + frame.height / 2),
                    scale,
                )
                renderer.draw(target, self.trails, camera, own, look, within=frame.intersection(window))

    @property
    def _look(self) -> Look:
        """Long exposures, so that a run that has died out still has a picture."""
        settings = self._editor.settings
        return Look(settings.theme, trail_mode="exposure", reduced_flicker=settings.reduced_flicker)

    @property
    def _columns(self) -> int:
        return max(
            1,
            min(len(self.atlas.lengths), int(self.camera.width / self.camera.scale) // self.atlas.box.width),
        )

    def _page(self) -> Camera:
        """About six boxes across, at a whole number of pixels a cell."""
        window, box = self._editor.stage.camera, self.atlas.box.width
        scale = max(1, round(window.width / (6 * box)))
        columns = max(1, min(len(self.atlas.lengths), window.width // (scale * box)))
        return Camera(
            window.width, window.height, scale, (columns * box * scale - window.width) // 2, -self.top_margin
        )

    def _explore(self) -> Job[None]:
        known = self._editor.known_atlases
        if self.atlas not in known:
            known[self.atlas] = yield from explore(self._editor.gpu, self.atlas)
        self.entries = {entry.length: entry for entry in known[self.atlas]}
        if self.by_lifetime:
            self.replay()
