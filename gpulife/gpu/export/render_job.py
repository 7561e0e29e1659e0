"""Makes a picture or a film. `gpulife render` and `Life.render` both come here."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path

from PIL import Image

from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.options import flights
from gpulife.core.options.render_options import RenderOptions
from gpulife.core.storage import media
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import DEFAULT_CELL, LARGEST_CELL, Camera, cells_to_fill
from gpulife.core.view.flight import Flight, mean_speed
from gpulife.core.view.motion import Follower
from gpulife.gpu.engine import Board, Outgrown
from gpulife.gpu.export import flight_plan, frames, offscreen
from gpulife.gpu.export.frames import Frame
from gpulife.gpu.export.loop_search import FilmLoop, RepeatsLater, find_loop
from gpulife.gpu.export.offscreen import OffscreenRenderer
from gpulife.gpu.export.scouting import reach_of
from gpulife.gpu.picture.light import light_memory_of
from gpulife.gpu.picture.trails import memory_of

_SUFFIXES = ".png", ".gif", ".mp4"
_LONGEST_LEAD_IN = 4096  # Up to so many generations run before a loop, for its trails to become steady.
_ROOM = 0.35  # This share of a pattern's size is left around it for a gun's gliders or a ship's trail.
_STAYING = 256  # A pattern stays where it is if it reaches no further in twice so many generations.
_MARGIN = 0.02  # This share of a fitted subject's size is left as a margin.


def check(options: RenderOptions, path: Path | None) -> tuple[str, ...]:
    """Raises for any option or path that can be refused before there is a board, and returns any warnings."""
    if options.resolution:
        _check_size(Camera(*options.resolution, LARGEST_CELL), path)
    if options.loop and not (path and media.is_film(path)):
        raise GpulifeError("a loop is a film: write it to a .gif or .mp4")
    if not path:
        return ()
    if media.is_film(path):
        return media.check_film(path, options.fps)
    media.check_output(path, _SUFFIXES)
    return ()


def check_whole_grid(grid: Grid, options: RenderOptions, path: Path | None) -> None:
    """Refuses a picture of the whole grid that is too large, before the grid's memory is spent."""
    if not options.fit:
        _check_size(whole_grid(grid.rect, options), path)


def _check_size(camera: Camera, path: Path | None) -> None:
    size = camera.width, camera.height
    if path:
        media.check_size(path, size)
    offscreen.check_size(size, camera.scale)


def whole_grid(rect: Rect, options: RenderOptions) -> Camera:
    """Returns the camera that is used when --fit is not given."""
    if options.resolution is None:
        scale = options.cell_size or offscreen.fitting_cell_size(rect)
        camera = Camera(math.ceil(rect.width * scale), math.ceil(rect.height * scale), scale)
        return camera.panned(rect.x * scale, rect.y * scale)
    camera = Camera(*options.resolution)
    scale = options.cell_size or DEFAULT_CELL
    if options.centre:
        return camera.showing(flights.on_plane(options.centre, rect[:2]), camera.middle, scale)
    if options.cell_size or options.follow or rect[2:] == cells_to_fill(options.resolution, scale):
        return camera.centred_on_cells(rect, scale)
    scale = min(LARGEST_CELL, camera.width / rect.width, camera.height / rect.height)
    return camera.showing((rect.x + rect.width / 2, rect.y + rect.height / 2), camera.middle, scale)


class RenderJob:
    def __init__(self, board: Board, options: RenderOptions, path: Path | None) -> None:
        self._board, self._options, self._path = board, options, path
        self._first = board.generation
        start = options.flight[0].generation if options.flight else options.start
        self._start = self._first if start is None else start
        if self._start < self._first:
            raise GpulifeError(
                f"it cannot start at {self._start:,}: the board is at generation {self._first:,}"
            )
        self._lead = self._start - self._first
        self._length = 0 if options.loop else options.generations
        self.last_frame: Image.Image | None = None  # of those written so far
        self.frames_written = 0
        self._fits_reach = options.fit and not (options.loop or options.follow)
        self._is_cropped = False  # It is set if the fitted view holds only a part of a growing reach.

    @property
    def done(self) -> int:
        """Returns how many generations the board has run so far."""
        return self._board.generation - self._first

    @property
    def total(self) -> int:
        """Returns how many generations it will run in all, as far as that is known yet."""
        return self._start - self._first + self._length

    def run(self) -> Job[Image.Image]:
        """Returns the last frame. If the pattern outgrows the tiles that fit, the output ends there."""
        options, board, path = self._options, self._board, self._path
        check_whole_grid(board.grid, options, path)
        camera = whole_grid(board.grid.rect, options)
        flight = None
        if options.flies:
            flight = yield from flight_plan.planned(board, options, camera, self._start)
        elif options.seconds or options.speed:
            flight = flight_plan.steady(options, camera, self._start)
        if flight:
            self._length = flight.waypoints[-1].generation - self._start
        if self._fits_reach:
            reach = yield from reach_of(board, self._lead, self._length, self._fitted)
            camera = self._fitted((reach or board.grid.rect).grown(1))
        elif options.fit:
            camera = self._fitted((yield from self._subject()))
        loop = (yield from self._find_loop(camera)) if options.loop else None
        size = camera.width, camera.height
        with media.film(path, size, options.fps) if path and media.is_film(path) else nullcontext() as add:
            image, outgrown = yield from self._draw_frames(camera, self._frames(camera, flight), loop, add)
        if path and not add:
            media.save_png(path, image)
        if outgrown:
            raise outgrown
        return image

    def _subject(self) -> Job[Rect]:
        """Returns the area that a loop or a moving camera must show. A gun's reach has no end, so it is
        cut short."""
        board, follow = self._board, self._options.follow
        lead = self._lead if self._options.loop else 0
        if not follow:
            whole = yield from reach_of(board, lead, _STAYING)
            if whole and whole == (yield from reach_of(board, lead, 2 * _STAYING)):
                return whole.grown(2)
            self._is_cropped = True
        near = (yield from reach_of(board, lead, 16)) or board.grid.rect
        room = 2 * _ROOM if follow else _ROOM
        return near.grown(round(room * max(near[2:])) + 2)

    def _fitted(self, rect: Rect) -> Camera:
        """Returns the camera that fits the rectangle. It raises if the picture would be too large."""
        options = self._options
        if options.resolution is None:
            rect = rect.grown(max(round(_MARGIN * max(rect[2:])), int(1 / (options.cell_size or 2))))
            camera = whole_grid(rect, options)
            # Browsers and phones play an MP4 only if its sides are even.
            camera = camera.resized(camera.width + camera.width % 2, camera.height + camera.height % 2)
            try:
                _check_size(camera, self._path)
            except GpulifeError as error:
                raise GpulifeError(f"{error}; give --fit a --resolution or a smaller --cell-size") from None
            return camera
        camera = Camera(*options.resolution)
        largest = options.cell_size or LARGEST_CELL
        rect = rect.grown(2 * (camera.fitted(rect, largest).block - 1))  # From afar, whole blocks are lit.
        # A loop with a moving camera closes only if a cell is a whole number of pixels.
        return camera.fitted(rect, largest, spare=0.9 if options.loop and options.follow else 0.06)

    def _find_loop(self, camera: Camera) -> Job[FilmLoop]:
        options = self._options
        memory = memory_of(options.look) if camera.block == 1 else light_memory_of(options.look)
        lead_in = int(min(memory, _LONGEST_LEAD_IN))
        watched = None if options.follow else camera.visible
        try:
            loop = yield from find_loop(self._board, self._lead, watched, lead_in)
        except RepeatsLater:
            if not self._is_cropped:
                raise
            # A later start would be fitted with a larger view, so there is no start to advise.
            raise GpulifeError(
                f"there is no loop: from generation {self._start:,} it keeps spreading, so it has no frame "
                "that repeats; leave out --fit"
            ) from None
        if loop.period % options.every:
            raise GpulifeError(f"--every {options.every} does not divide the period, which is {loop.period}")
        self._start = loop.first + lead_in + -lead_in % loop.period
        self._length = loop.period - options.every
        return loop

    def _frames(self, camera: Camera, flight: Flight | None) -> Iterator[Frame]:
        options, end = self._options, self._start + self._length
        if not (self._path and media.is_film(self._path)):  # A picture is the last frame of the film.
            last = flight.camera_at(flight.seconds, camera) if flight and options.flies else None
            return iter([Frame(end, camera=last)])
        if not flight:
            return map(Frame, chain(range(self._start, end, options.every), [end]))
        moving = camera if options.flies else None
        return frames.of_flight(flight, options.fps, moving, self._board.grid, memory_of(options.look))

    def _draw_frames(
        self, camera: Camera, planned: Iterator[Frame], loop: FilmLoop | None, add: media.AddFrame | None
    ) -> Job[tuple[Image.Image, Outgrown | None]]:
        options, board = self._options, self._board
        has_edge = bool(options.resolution) and not options.fit
        follow = self._following(camera, loop) if options.follow else None
        first = next(planned)
        first_view = first.camera or (follow() if follow else camera)
        is_fixed = not (follow or options.flies)
        with closing(
            OffscreenRenderer(board, options.look, first_view, has_edge, is_fixed=is_fixed)
        ) as renderer:

            def go_to(generation: int) -> Job[None]:
                # A camera that follows must keep up, for trails are kept only where it looks.
                trailed = generation - min(memory_of(options.look), _LONGEST_LEAD_IN)
                while board.generation < generation:
                    left = generation - board.generation
                    count = max(min(left, 16), int(trailed - board.generation)) if follow else left
                    yield from renderer.picture.fast_forward(count, options.look)
                    if follow:
                        renderer.aim(follow())

            def image_of(frame: Frame) -> Job[Image.Image]:
                if frame.camera:
                    renderer.aim(frame.camera, frame.coming)
                yield
                return (yield from renderer.image())

            def write(image: Image.Image) -> None:
                self.last_frame = image
                self.frames_written += 1
                if add:
                    add(image)

            outgrown = None
            renderer.aim(first_view, first.coming)
            try:
                yield from frames.draw(chain([first], planned), go_to, image_of, write)
            except Outgrown as error:
                outgrown = error
                write((yield from renderer.image()))
            assert self.last_frame
            return self.last_frame, outgrown

    def _following(self, camera: Camera, loop: FilmLoop | None) -> Callable[[], Camera]:
        """Returns a function that gives the camera for wherever the pattern is when it is called."""
        board, options = self._board, self._options
        follower = Follower(camera)
        speed = mean_speed(*options.speed) if options.speed else options.every * options.fps
        last: int | None = None

        def steadily() -> Camera:
            assert loop
            turns, phase = divmod(board.generation - loop.first, loop.period)
            x, y, width, height = loop.extent
            dx, dy = loop.displacement
            share = phase / loop.period
            middle = x + width / 2 + dx * share, y + height / 2 + dy * share
            moved = camera.showing(middle, camera.middle, camera.scale)
            return moved.panned(turns * dx * camera.scale, turns * dy * camera.scale)

        def eased() -> Camera:
            nonlocal camera, last
            passed = math.inf if last is None else min(board.generation - last, 2**40)
            last = board.generation
            if bounds := board.bounds:
                camera = follower.follow(camera, bounds, passed / speed)
            return camera

        return steadily if loop else eased
