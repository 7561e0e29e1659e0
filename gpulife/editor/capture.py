"""Screenshots and recordings of the picture, without the overlays."""

from __future__ import annotations

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from gpulife.core import media, places
from gpulife.core.errors import GpulifeError

if TYPE_CHECKING:
    from gpulife.editor.editor import Editor

_FPS = 25  # a whole number of a GIF's hundredths of a second
_MOST_REPEATS = 8  # of one picture, to make up for slow frames


class Recording:
    """Frames are encoded in a thread, and none is taken while it is busy."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.began = size, time.monotonic()
        self.path = _fresh_path(".mp4" if media.can_write_mp4() else ".gif")
        self._file = ExitStack()
        self._add = self._file.enter_context(media.film(self.path, size, _FPS))
        self._thread = ThreadPoolExecutor(1)
        self._encoding: Future[None] | None = None
        self._frames = 0

    @property
    def frames_due(self) -> int:
        if self._encoding and not self._encoding.done():
            return 0
        return 1 + int((time.monotonic() - self.began) * _FPS) - self._frames

    @property
    def failed(self) -> bool:
        return bool(self._encoding and self._encoding.done() and self._encoding.exception())

    def add(self, picture: Image.Image, times: int) -> None:
        def encode() -> None:
            for _ in range(min(times, _MOST_REPEATS)):
                self._add(picture)

        self._frames += times
        self._encoding = self._thread.submit(encode)

    def finish(self) -> Path:
        with self._thread, self._file:
            if self._encoding:
                self._encoding.result()
        return self.path


class Capture:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.recording: Recording | None = None

    def screenshot(self) -> None:
        editor = self._editor
        picture, path = editor.photograph(), _fresh_path(".png")
        saved = editor.work.in_thread(lambda: media.save_png(path, picture))
        editor.work.when_done(saved, lambda _: editor.notices.info(f"Saved {path}"))

    def toggle_recording(self) -> None:
        editor = self._editor
        if self.recording:
            finished, self.recording = editor.work.in_thread(self.recording.finish), None
            editor.work.when_done(finished, lambda path: editor.notices.info(f"Saved {path}"))
        else:
            camera = editor.stage.camera
            self.recording = Recording((max(2, camera.width & ~1), max(2, camera.height & ~1)))
            self.take_frame()

    def take_frame(self) -> None:
        if self.recording and self.recording.failed:
            self.toggle_recording()
        if self.recording and (due := self.recording.frames_due) > 0:
            self.recording.add(self._editor.photograph(self.recording.size), due)


def _fresh_path(suffix: str) -> Path:
    folder = places.pictures_folder()
    try:
        return places.unused_path(folder, time.strftime("gpulife-%Y%m%d-%H%M%S"), suffix)
    except OSError as error:
        raise GpulifeError(f"cannot write in {folder}: {error.strerror}") from None
