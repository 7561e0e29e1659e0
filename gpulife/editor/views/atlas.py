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

TOOLBAR, LABEL = 50, 72  # the heights of the toolbar and of the words under a run, in the overlays' units
_SPEED = 30  # generations a second
_LONGEST_FRAME = 0.25  # seconds that count
_REPLAY_AT = 1200  # generations
_EXPOSURE = Look(trail_mode="exposure")  # so that a run that has died out still has a picture
_SHOWN = 256  # cells across the picture of a run
_BOX = Grid(384, 384)  # until the replay, nothing from its edges gets into the picture
_MOST_MAGNIFIED = 7
_known: dict[Atlas, dict[int, RunFate]] = {}


class AtlasView:
    def __init__(self, gpu: Gpu, notices: Notices, atlas: Atlas, window: Camera) -> None:
        self._gpu, self.atlas, self._window = gpu, atlas, window
        self.by_lifetime = False
        self.fates = _known.setdefault(atlas, {})  # by length, as they arrive
        self.lengths = list(atlas.lengths)  # in the order shown
        self.slot = JobSlot(gpu, notices)
        self._top_margin, self._label_height = TOOLBAR, LABEL  # pixels
        self._scrolled = 0  # pixels
        self.board = self._new_board()
        self._picture, self._renderer = Picture(self.board), Renderer(gpu)
        self._pacer, self._search_seconds = Pacer(), 0.0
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
        """The index in `lengths` of each run in view, and the pixels of its picture with its label."""
        width, height = self._card_size
        left, top = (self._window.width - self._columns * width) // 2, self._top_margin - self._scrolled
        for index in range(len(self.lengths)):
            row, column = divmod(index, self._columns)
            card = Rect(left + column * width, top + row * height, width, height)
            if card.bottom > 0 and card.y < self._window.height:
                yield index, card

    def length_at(self, pixel: Pixel) -> int | None:
        point = int(pixel[0]), int(pixel[1])
        return next((self.lengths[index] for index, card in self.cards() if card.holds(point)), None)

    def pass_time(self, seconds: float) -> None:
        """Where drawing leaves no time over, the animation slows down to let the fates arrive."""
        self._search_seconds = min(seconds, _LONGEST_FRAME) / 2
        self._pacer.pass_time(min(seconds, 2 / _SPEED if self.slot else _LONGEST_FRAME), _SPEED)

    def tick(self, window: Camera, ui_scale: float = 1) -> None:
        self._window = window
        self._top_margin, self._label_height = round(TOOLBAR * ui_scale), round(LABEL * ui_scale)
        page_height = self._top_margin + -(-len(self.lengths) // self._columns) * self._card_size[1]
        self._scrolled = max(0, min(self._scrolled, page_height - window.height))
        if self.board.generation >= _REPLAY_AT or Boxes.of(self.board).columns != self._columns:
            self._replay()
        in_view = [self._shown(index) for index, _ in self.cards()] or [self._shown(0)]
        self._picture.track(View.close_up(functools.reduce(Rect.around, in_view)), _EXPOSURE, "page")
        owed = int(self._pacer.owed(_SPEED))
        complete(self._picture.advance(owed, _EXPOSURE))
        self._pacer.paid(owed)
        self.slot.run_until(self._gpu.clock() + self._search_seconds)

    def draw(self, target: Target, look: Look) -> None:
        """Each run is magnified to what it will reach."""
        look = replace(look, trails=_EXPOSURE.trails, trail_mode="exposure", glow=False)
        self._gpu.clear(target, (*look.active_theme.background, 1.0))
        window, least = Camera(self._window.width, self._window.height), self._scale
        for index, card in self.cards():
            length, cells, pixels = self.lengths[index], self._shown(index), card._replace(height=card.width)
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
        """About six runs across, at a whole number of pixels a cell."""
        return max(1, round(self._window.width / (6 * _SHOWN)))

    @property
    def _card_size(self) -> tuple[int, int]:
        return self._scale * _SHOWN, self._scale * _SHOWN + self._label_height

    @property
    def _columns(self) -> int:
        return max(1, min(len(self.lengths), self._window.width // self._card_size[0]))

    def _shown(self, index: int) -> Rect:
        return Boxes.of(self.board).rect(index).grown((_SHOWN - _BOX.width) // 2)

    def _new_board(self) -> Board:
        return complete(
            make_board(self._gpu, replace(self.atlas, lengths=self.lengths, box=_BOX), self._columns)
        )

    def _replay(self) -> None:
        """Runs that never settled count as the longest lived, and those not yet known as the shortest."""

        def lifetime(length: int) -> float:
            run = self.fates.get(length)
            return -1 if run is None else run.generations if run.fate else math.inf

        lengths = self.atlas.lengths
        self.lengths = sorted(lengths, key=lifetime, reverse=True) if self.by_lifetime else list(lengths)
        board = self._new_board()
        self._picture.close()
        self.board.close()
        self.board, self._picture = board, Picture(board)

    def _explore(self) -> Job[None]:
        """The runs in view come first."""
        catalogue = Catalogue(self.atlas.rule)
        while not self.is_complete:
            in_view = [self.lengths[index] for index, _ in self.cards()]
            unknown = [length for length in dict.fromkeys(in_view + self.lengths) if length not in self.fates]
            part = replace(self.atlas, lengths=unknown[: self._columns])  # a row at a time
            yield from explore(self._gpu, part, lambda run: self.fates.setdefault(run.length, run), catalogue)
        if self.by_lifetime:
            self._replay()
