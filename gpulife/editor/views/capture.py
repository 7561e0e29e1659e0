"""Screenshots, posters and recordings of the picture, without the overlays."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import Image

from gpulife.core.cells.geometry import Rect
from gpulife.core.storage import media
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.jobs import Job
from gpulife.core.view.camera import Camera
from gpulife.editor.world.part import Part
from gpulife.editor.world.world import World
from gpulife.gpu.export.poster import poster

# This draws the window's picture, cut to a size if one is given.
DrawToImage = Callable[[tuple[int, int] | None], Image.Image]
_FPS = 25  # A frame then lasts a whole number of hundredths of a second, as a GIF needs.


class Recording:
    """A film of the window. Each picture stays in it for as long as it was on the screen, however slow the
    frames were. The pictures are encoded in a thread, and none is taken while that is busy.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.seconds = size, 0.0
        self._file = ExitStack()
        self.path = self._file.enter_context(fresh_path(".mp4"))
        self._thread = ThreadPoolExecutor(1)  # The film is begun, written and ended in this thread.
        self._encoding = self._thread.submit(self._begin)
        self._showing: Image.Image | None = None
        self._frames_written = 0

    @property
    def is_due(self) -> bool:
        return self._showing is None or (
            self._encoding.done() and int(self.seconds * _FPS) > self._frames_written
        )

    @property
    def failed(self) -> bool:
        return self._encoding.done() and self._encoding.exception() is not None

    def add(self, picture: Image.Image) -> None:
        if self._showing:
            times = int(self.seconds * _FPS) - self._frames_written
            self._frames_written += times
            self._encoding = self._thread.submit(self._write, self._showing, times)
        self._showing = picture

    def finish(self) -> Path:
        with self._thread:
            return self._thread.submit(self._end).result()

    def _begin(self) -> None:
        self._write = self._file.enter_context(media.film(self.path, self.size, _FPS))

    def _end(self) -> Path:
        with self._file:
            self._encoding.result()
            if self._showing:
                self._write(self._showing, max(1, round(self.seconds * _FPS) - self._frames_written))
        return self.path


class Capture(Part):
    def __init__(self, world: World, draw_to_image: DrawToImage) -> None:
        self._world, self._draw_to_image = world, draw_to_image
        self.recording: Recording | None = None

    def screenshot(self) -> None:
        self._save(self._draw_to_image(None))

    def poster(self, camera: Camera, selection: Rect | None) -> None:
        world = self._world

        def making_poster() -> Job[None]:
            self._save((yield from poster(world.picture, world.look, camera, selection)))

        world.submit(making_poster(), "Making a poster")

    def toggle_recording(self, camera: Camera) -> None:
        if self.recording:
            self.stop_recording()
        else:
            # Video needs an even width and height.
            self.recording = Recording((max(2, camera.width & ~1), max(2, camera.height & ~1)))
            self.update()

    def stop_recording(self) -> None:
        if self.recording:
            self._announce(self.recording.finish)
            self.recording = None

    def pass_time(self, seconds: float) -> None:
        if self.recording:
            self.recording.seconds += seconds

    def update(self) -> None:
        if self.recording and self.recording.failed:
            self.stop_recording()
        if self.recording and self.recording.is_due:
            self.recording.add(self._draw_to_image(self.recording.size))

    def _save(self, picture: Image.Image) -> None:
        def write() -> Path:
            with fresh_path(".png") as path:
                media.save_png(path, picture)
            return path

        self._announce(write)

    def _announce(self, write: Callable[[], Path]) -> None:
        tasks, notices = self._world.tasks, self._world.notices
        tasks.when_done(tasks.in_thread(write), lambda path: notices.info(f"Saved {path}"))


@contextmanager
def fresh_path(suffix: str) -> Iterator[Path]:
    """Gives a new file in the pictures folder. The file exists from the start, so that nothing else takes its
    name, and it is removed if the block fails.
    """
    folder = places.pictures_folder()
    try:
        path = places.unused_path(folder, time.strftime("gpulife-%Y%m%d-%H%M%S"), suffix)
    except OSError as error:
        raise GpulifeError(f"cannot write in {folder}: {error.strerror}") from None
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise
