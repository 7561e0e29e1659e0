"""Making a film of the marks: a preview of the flight, and then its rendering, frame by frame.

Both run on a board of their own, so the user's board and its timeline stay as they are.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import accumulate

from PIL import Image, ImageOps

from gpulife.core.options import flights
from gpulife.core.options.render_options import FULL_HD, RenderOptions
from gpulife.core.storage import files
from gpulife.core.storage.atomic import atomic_write
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import LARGEST_CELL, ZOOMS, Camera
from gpulife.core.view.flight import Flight, Waypoint, mean_speed, speed_for
from gpulife.core.view.look import Look
from gpulife.editor.modes.mode import Page
from gpulife.editor.views.capture import fresh_path
from gpulife.editor.world.autosaver import on_host
from gpulife.editor.world.tasks import JobSlot
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board, Outgrown
from gpulife.gpu.export import flight_plan
from gpulife.gpu.export.render_job import RenderJob
from gpulife.gpu.gl.device import Surface, Target
from gpulife.gpu.picture.picture import Picture
from gpulife.gpu.picture.renderer import Renderer
from gpulife.gpu.picture.trails import memory_of
from gpulife.gpu.picture.view import View

Size = tuple[int, int]
SIZES: dict[Size, str] = {(1280, 720): "720p", FULL_HD: "1080p", (3840, 2160): "4K"}
LENGTHS = 3, 5, 8, 10, 12, 15, 20, 25, 30, 40, 60, 90, 120  # seconds
_CLOSEST = 32  # pixels a cell, at which a film of no marks begins
_LEG_SECONDS, _SECONDS_A_LENGTH = 3, 2.5  # The least for a leg, and what it gets for each unit of its length.
_STEP_SECONDS = 0.03  # of stepping, between the preview's pictures
_REST = 1.0  # seconds at the end of the preview, before it starts again


class FilmMode(Page):
    def __init__(self, world: World, window: Callable[[], Camera], close: Callable[[], object]) -> None:
        self._world, self._window, self._close = world, window, close
        self.slot: JobSlot = JobSlot(world.gpu, world.notices)
        self.size: Size = FULL_HD
        self.flight: Flight | None = None  # It is None while it is being planned. It is made for the window.
        self.time = 0.0  # of the preview, in seconds
        self.rendering: RenderJob | None = None
        self._draw: Callable[[Target, Look], None] | None = None  # It draws what the job has to show.

    @property
    def progress(self) -> float:
        """The share of the frames that have been rendered."""
        frames = self.flight.seconds * RenderOptions.fps if self.flight else 1
        return min(1.0, self.rendering.frames_written / frames) if self.rendering else 0.0

    def enter(self) -> None:
        self.flight = None
        self.slot.start(self._plan_and_preview())

    def leave(self) -> None:
        if self.rendering:
            self._world.notices.info("The film was cancelled")
        self.slot.drop()

    def set_length(self, seconds: float) -> None:
        if self.flight and not self.rendering:
            stretch = seconds / self.flight.seconds
            self.flight = self._flight_of(
                [view._replace(at=view.at * stretch) for view in self.flight.waypoints]
            )
            self.time *= stretch

    def set_size(self, size: Size) -> None:
        if not self.rendering:
            self.size = size

    def render(self) -> None:
        if self.flight and self.slot and not self.rendering:
            self.slot.start(self._render(self.flight))

    def takes_key(self, key: str) -> bool:
        """Most commands would close this page, so a stray key must not reach them during a long rendering."""
        if key in ("Enter", "Shift+F9"):
            self.render()
            return True
        return self.rendering is not None and key not in ("Esc", "F11", "Ctrl+Q")

    def pass_time(self, seconds: float) -> None:
        self.time += min(seconds, 0.25) if self._draw else 0

    def update(self) -> None:
        if not self.slot:  # The film is finished, or has failed and said why.
            self._close()

    def draw(self, target: Target, look: Look) -> None:
        if self._draw:
            self._draw(target, look)
        else:
            self._world.gpu.clear(target, (*look.active_theme.background, 1.0))

    # The flight

    def _plan_and_preview(self) -> Job[None]:
        while self._world.tasks.current:  # The board may be half changed.
            yield
        self.flight = yield from self._planned()
        while True:
            yield from self._preview()

    def _planned(self) -> Job[Flight]:
        """Flies through the marks. With only one, it goes on from there to all that lives, and with none it
        begins close to wherever most is going on."""
        world, window = self._world, self._window()
        kept = world.timeline.since_last_growth(world.board.generation)
        earliest = kept[-1].generation if kept else world.board.generation
        marks = [mark._replace(generation=max(earliest, mark.generation)) for mark in world.drawing.marks]
        if len(marks) < 2:
            start = marks[0].generation if marks else earliest
            with closing((yield from self._board_before(start))) as board:
                options = RenderOptions(zoom=(marks[0].cell_size if marks else _CLOSEST, None))
                first, last = (yield from flight_plan.planned(board, options, window, start)).waypoints
            return self._flight_of([view._replace(speed=None) for view in (*(marks or [first]), last)])
        lengths = self._flight_of([mark._replace(at=index) for index, mark in enumerate(marks)]).lengths
        legs = [max(_LEG_SECONDS, round(_SECONDS_A_LENGTH * length)) for length in lengths]
        views = [mark._replace(at=at) for mark, at in zip(marks, accumulate(legs, initial=0), strict=True)]
        if marks[0].generation == marks[-1].generation:  # They were made in one pause, but a film must move.
            for index, seconds in enumerate(legs):
                speed = mean_speed(*(speed_for(view.cell_size) for view in views[index : index + 2]))
                views[index + 1] = views[index + 1]._replace(
                    generation=views[index].generation + round(seconds * speed)
                )
        return self._flight_of(views)

    def _flight_of(self, views: list[Waypoint]) -> Flight:
        return Flight(views, self._window().width)

    def _board_before(self, generation: int) -> Job[Board]:
        """Returns a new board, early enough if it can be that its trails have grown by that generation."""
        world, board = self._world, self._world.board
        kept = world.timeline.since_last_growth(board.generation)
        if not kept:
            return (yield from board.copied())
        base = next((one for one in kept if one.generation <= generation - memory_of(world.look)), kept[-1])
        new = Board(board.gpu, board.grid, board.rule, board.kernel)
        try:
            yield from new.restore(base.tiles, base.generation)
        except BaseException:
            new.close()
            raise
        return new

    # The two jobs

    def _preview(self) -> Job[None]:
        """Flies once, in real time. On a slow machine the generations fall behind the camera."""
        assert self.flight
        gpu, start = self._world.gpu, self.flight.waypoints[0].generation
        with (
            closing((yield from self._board_before(start))) as board,
            closing(Picture(board)) as picture,
            closing(Renderer(gpu)) as renderer,
        ):
            camera = self.flight.camera_at(0, self._window())
            picture.track(View.of(camera, board.grid), self._world.look)
            yield from picture.fast_forward(start - board.generation, self._world.look)
            yield from picture.show(View.of(camera, board.grid), self._world.look)
            self.time = 0
            self._draw = lambda target, look: renderer.draw(
                target, picture.layers(), camera, board.grid, look
            )
            try:
                while (time := self.time) < self.flight.seconds + _REST:
                    due, deadline = start + int(self.flight.generations_at(time)), gpu.clock() + _STEP_SECONDS
                    while board.generation < due and gpu.clock() < deadline:
                        count = min(due - board.generation, 8 - board.generation % 8)
                        yield from picture.advance(count, self._world.look, 8 if count == 8 else 1)
                    moved = self.flight.camera_at(time, self._window())
                    yield from picture.show(View.of(moved, board.grid), self._world.look)
                    camera = moved
                    yield from self.slot.end_of_frame()
            finally:
                self._draw = None

    def _render(self, flight: Flight) -> Job[None]:
        """Beside the film go its flight and its first board, from which `gpulife render` can make it
        again."""
        world, window, size = self._world, self._window(), self.size
        scale = min(size[0] / window.width, size[1] / window.height)
        views = [
            view._replace(cell_size=max(ZOOMS[0], min(LARGEST_CELL, view.cell_size * scale)))
            for view in flight.waypoints
        ]
        with (
            closing((yield from self._board_before(views[0].generation))) as board,
            closing(Surface(world.gpu, (window.width // 2 + 1, window.height // 2 + 1), 4, "f1")) as monitor,
            fresh_path(".mp4") as path,
        ):
            entries = flights.as_entries(views, board.grid.corner)
            look = replace(world.look, grid_lines=False)
            first = yield from on_host(board.snapshot())
            job = RenderJob(
                board, RenderOptions(look=look, resolution=size, flight=flights.parse(entries)), path
            )
            self.rendering, self._draw = job, self._showing_frames_of(job, monitor)
            try:
                yield from job.run()
            except Outgrown as error:  # The film is whole as far as that, so it is kept.
                world.notices.warn(f"The film ends early: {error}")
            finally:
                self.rendering = self._draw = None
        with atomic_write(path.with_suffix(".json")) as file:
            file.write(flights.dumps(entries))
        yield from world.tasks.wait_for(lambda: files.save(path.with_suffix(".npz"), first))
        world.notices.info(f"Saved {path}, with its flight and its board beside it")

    def _showing_frames_of(self, job: RenderJob, monitor: Surface) -> Callable[[Target, Look], None]:
        shown = -1
        monitor.clear()
        monitor.interpolate(True)

        def draw(target: Target, _: Look) -> None:
            nonlocal shown
            if job.last_frame and shown != job.frames_written:
                small = ImageOps.pad(job.last_frame.reduce(2), monitor.size, Image.Resampling.NEAREST)
                monitor.texture.write(ImageOps.flip(small).tobytes("raw", "RGBX"))
                shown = job.frames_written
            width, height = target.viewport[2:]
            self._world.gpu.draw(
                "fade.frag", target, frame=monitor, scale=(1 / width, 1 / height), opacity=1.0
            )

        return draw
