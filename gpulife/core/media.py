"""PNG, GIF and MP4 files. Films are written a frame at a time, so memory does not grow with their length."""

import importlib.util
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from PIL import GifImagePlugin, Image

from gpulife.core.errors import GpulifeError
from gpulife.core.files import atomic_write, check_writable

AddFrame = Callable[[Image.Image], None]
_LONGEST_FILM_SIDE = 8192


def can_write_mp4() -> bool:
    return importlib.util.find_spec("imageio_ffmpeg") is not None


def check_output(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise GpulifeError(f"cannot write {path}: the name must end in {' or '.join(suffixes)}")
    if path.suffix.lower() == ".mp4" and not can_write_mp4():
        raise GpulifeError(
            "MP4 needs the video extra: run `pip install imageio-ffmpeg` in gpulife's environment "
            '(or `pip install ".[video]"` in its folder), or write a .gif'
        )
    check_writable(path)


def save_png(path: Path, image: Image.Image) -> None:
    with atomic_write(path) as file:
        image.save(file, "PNG")


def film(path: Path, size: tuple[int, int], fps: float) -> AbstractContextManager[AddFrame]:
    if max(size) > _LONGEST_FILM_SIDE:
        raise GpulifeError(
            f"a film of {size[0]}x{size[1]} pixels is too large: the limit is {_LONGEST_FILM_SIDE} a side"
        )
    return _mp4(path, size, fps) if path.suffix.lower() == ".mp4" else _gif(path, fps)


@contextmanager
def _gif(path: Path, fps: float) -> Iterator[AddFrame]:
    milliseconds = 10 * max(2, round(100 / fps))  # browsers slow down anything under 20
    with atomic_write(path) as file:

        def add(frame: Image.Image) -> None:
            indexed = frame.quantize(256, dither=Image.Dither.NONE)
            if not file.tell():
                file.writelines(GifImagePlugin.getheader(indexed.copy(), info={"loop": 0})[0])
            file.writelines(GifImagePlugin.getdata(indexed, duration=milliseconds, include_color_table=True))

        yield add
        file.write(b";")


@contextmanager
def _mp4(path: Path, size: tuple[int, int], fps: float) -> Iterator[AddFrame]:
    import imageio_ffmpeg

    with atomic_write(path) as file, tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "film.mp4")
        encoder = imageio_ffmpeg.write_frames(
            str(draft),
            size,
            fps=fps,
            pix_fmt_out="yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p",  # 420 needs even sides
            quality=None,
            macro_block_size=1,
            ffmpeg_log_level="error",
            output_params=["-crf", "18", "-preset", "veryfast", "-movflags", "+faststart"],
        )
        encoder.send(None)
        try:
            yield lambda frame: encoder.send(frame.tobytes())
        finally:
            encoder.close()
        with draft.open("rb") as finished:
            shutil.copyfileobj(finished, file)
