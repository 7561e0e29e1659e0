"""The atlas in the window: a scrolling page of runs, all alive, whose fates arrive in the background."""

import functools
import math
from collections.abc import Iterator
from dataclasses import replace

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.system.jobs import Job, complete
from gpulife.core.view.camera import Camera, Pixel
from gpulife.core.view.look import Look
from gpulife.editor.notices import Notices
from gpulife.editor.pacing import Pacer
from gpulife.editor.world.tasks import JobSlot
from gpulife.gpu.analysis.atlas import Atlas, RunFate, explore, make_board
from gpulife.gpu.analysis.boxes import Boxes
from gpulife.gpu.engine import Board
from gpulife.gpu.gl.device import Gpu, Target
from gpulife.gpu.picture.picture import Picture
from gpulife.gpu.picture.renderer import Renderer
from gpulife.gpu.picture.view import View

# These are the heights of the toolbar and of the words under a run, in the overlays' units.
TOOLBAR, LABEL = 50, 72
_SPEED = 30  # generations a second
_LONGEST_FRAME = 0.25  # A longer frame counts as only this many seconds.
_REPLAY_AT = 1200  # The runs start again at this generation.
_EXPOSURE = Look(trail_mode="exposure")  # With this look, a run that has died out still has a picture.
_SHOWN = 256  # cells across the picture of a run
_BOX = Grid(384, 384)  # Before the replay, nothing from the box's edges can reach the picture.
_MOST_MAGNIFIED = 7
_known: dict[Atlas, dict[int, RunFate]] = {}  # The fates are kept for when the page is opened again.


class AtlasView:
    def __init__(self, gpu: Gpu, notices: Notices, atlas: Atlas, window: Camera) -> None:
        self._gpu, self.atlas, self._window = gpu, atlas, window
        self.by_lifetime = False
        self.fates = _known.setdefault(atlas, {})  # They are added as they arrive, by the run's length.
        self.lengths = list(atlas.lengths)  # They are in the order shown.
        self.slot = JobSlot(gpu, notices)
        self._top_margin, self._label_height = TOOLBAR, LABEL  # pixels
        self._scrolled = 0  # pixels
        self.board = self._new_board()
        self._picture, self._renderer = Picture(self.board), Renderer(gpu)
        self._pacer = Pacer()
        self._search_seconds = 0.0  # The next tick may spend this long on finding fates.
        if not self.is_complete:
            self.slot.start(self._explore())

    def close(self) -> None:
        self.slot.drop()
        for part in (self._renderer, self._picture, self.board):
            part.close()

    @property
    def is_complete(self) -> bool:
        return len(self.fates) == len(self.lengths)

    def sort(self, by_lifetime: bool) -> None:
        self.by_lifetime, self._scrolled = by_lifetime, 0
        self._replay()

    def scroll(self, pixels: float) -> None:
        self._scrolled += round(pixels)

    def cards(self) -> Iterator[tuple[int, Rect]]:
        """Yields each run in view as its index in `lengths`, and the pixels of its picture and label."""
        width, height = self._card_size
        left = (self._window.width - self._columns * width) // 2
        top = self._top_margin - self._scrolled
        for index in range(len(self.lengths)):
            row, column = divmod(index, self._columns)
            card = Rect(left + column * width, top + row * height, width, height)
            if card.bottom > 0 and card.y < self._window.height:
                yield index, card

    def length_at(self, pixel: Pixel) -> int | None:
        point = int(pixel[0]), int(pixel[1])
        return next((self.lengths[index] for index, card in self.cards() if card.holds(point)), None)

    def pass_time(self, seconds: float) -> None:
        """While fates are being found, slow frames slow the animation down, which leaves time for them."""
        self._search_seconds = min(seconds, _LONGEST_FRAME) / 2
        self._pacer.pass_time(min(seconds, 2 / _SPEED if self.slot else _LONGEST_FRAME), _SPEED)

    def tick(self, window: Camera, ui_scale: float = 1) -> None:
        self._window = window
        self._top_margin, self._label_height = round(TOOLBAR * ui_scale), round(LABEL * ui_scale)
        rows = math.ceil(len(self.lengths) / self._columns)
        page_height = self._top_margin + rows * self._card_size[1]
        self._scrolled = max(0, min(self._scrolled, page_height - window.height))
        if self.board.generation >= _REPLAY_AT or Boxes.of(self.board).columns != self._columns:
            self._replay()
        in_view = [self._pictured_cells(index) for index, _ in self.cards()] or [self._pictured_cells(0)]
        self._picture.track(View.close_up(functools.reduce(Rect.around, in_view)), _EXPOSURE, "page")
        owed = int(self._pacer.owed(_SPEED))
        complete(self._picture.advance(owed, _EXPOSURE))
        self._pacer.paid(owed)
        self.slot.run_until(self._gpu.clock() + self._search_seconds)

    def draw(self, target: Target, look: Look) -> None:
        """Draws the runs in view, each magnified so that all it will reach just fits its card."""
        look = replace(look, trails=_EXPOSURE.trails, trail_mode="exposure", glow=False)
        self._gpu.clear(target, (*look.active_theme.background, 1.0))
        window = Camera(self._window.width, self._window.height)
        least = self._scale
        for index, card in self.cards():
            length, cells = self.lengths[index], self._pictured_cells(index)
            pixels = card._replace(height=card.width)  # The label lies below this square.
            span = max(self.fates[length].subject[2:]) if length in self.fates else 2 * length + 8
            camera = window.showing(
                (cells.x + cells.width / 2, cells.y + cells.height / 2),
                (pixels.x + pixels.width / 2, pixels.y + pixels.height / 2),
                max(least, min(_MOST_MAGNIFIED * least, int(0.85 * pixels.width / span))),
            )
            if (visible := pixels.intersection(Rect(0, 0, window.width, window.height))).area:
                self._renderer.draw(target, self._picture.layers("page"), camera, cells, look, visible)

    @property
    def _scale(self) -> int:
        """The whole number of pixels a cell at which about six runs fit across the window."""
        return max(1, round(self._window.width / (6 * _SHOWN)))

    @property
    def _card_size(self) -> tuple[int, int]:
        return self._scale * _SHOWN, self._scale * _SHOWN + self._label_height

    @property
    def _columns(self) -> int:
        return max(1, min(len(self.lengths), self._window.width // self._card_size[0]))

    def _pictured_cells(self, index: int) -> Rect:
        return Boxes.of(self.board).rect(index).grown((_SHOWN - _BOX.width) // 2)

    def _new_board(self) -> Board:
        return complete(
            make_board(self._gpu, replace(self.atlas, lengths=self.lengths, box=_BOX), self._columns)
        )

    def _replay(self) -> None:
        """Starts all the runs again on a new board, in the chosen order."""

        def lifetime(length: int) -> float:
            """A run that never settled counts as the longest lived, and one not yet known as the shortest."""
            run = self.fates.get(length)
            if run is None:
                return -1
            return run.generations if run.fate else math.inf

        lengths = self.atlas.lengths
        self.lengths = sorted(lengths, key=lifetime, reverse=True) if self.by_lifetime else list(lengths)
        board = self._new_board()
        self._picture.close()
        self.board.close()
        self.board, self._picture = board, Picture(board)

    def _explore(self) -> Job[None]:
        """Finds the fates a row at a time, beginning with the runs in view."""
        catalogue = Catalogue(self.atlas.rule)
        while not self.is_complete:
            in_view = [self.lengths[index] for index, _ in self.cards()]
            unknown = [length for length in dict.fromkeys(in_view + self.lengths) if length not in self.fates]
            part = replace(self.atlas, lengths=unknown[: self._columns])
            yield from explore(self._gpu, part, lambda run: self.fates.setdefault(run.length, run), catalogue)
        if self.by_lifetime:
            self._replay()
