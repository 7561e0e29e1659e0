"""Writes pictures and films. A film is written a frame at a time, so memory does not grow with its length."""

import itertools
import logging
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Protocol

import imageio_ffmpeg
from PIL import GifImagePlugin, Image

from gpulife.core.storage.atomic import atomic_write, check_writable, explained
from gpulife.core.system.errors import GpulifeError

_STANDARD_OUTPUT = Path("-")
# This matches ffmpeg's placeholder for a frame's number, such as %04d, but not the one in 30%dense.png.
_FRAME_NUMBER = re.compile(r"%(\d{0,2})d(?![a-zA-Z])")
_LONGEST_FILM_SIDE = 8192
# A GIF's delays are in hundredths of a second. Browsers slow down any delay that is shorter than this.
_SHORTEST_GIF_DELAY, _LONGEST_GIF_DELAY = 2, 65535
# Left alone, ffmpeg converts by BT.601 and says nothing of it, and players then assume BT.709 for HD.
_BT709 = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)

# The warnings of imageio-ffmpeg only repeat gpulife's own errors.
logging.getLogger("imageio_ffmpeg").addHandler(logging.NullHandler())


class AddFrame(Protocol):
    def __call__(self, frame: Image.Image, times: int = 1) -> None: ...


def is_film(path: Path) -> bool:
    return _is_video(path) or _is_numbered(path) or path == _STANDARD_OUTPUT


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in (".gif", ".mp4")


def _is_numbered(path: Path) -> bool:
    return path.suffix.lower() == ".png" and bool(_FRAME_NUMBER.search(path.name))


def check_output(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise GpulifeError(f"cannot write {path}: the name must end in {' or '.join(suffixes)}")
    check_writable(path)


def check_film(path: Path, fps: float) -> tuple[str, ...]:
    """Raises now the error that writing this film would raise later. Returns any warnings about it."""
    if path == _STANDARD_OUTPUT:
        if not hasattr(sys.stdout, "buffer") or sys.stdout.isatty():
            raise GpulifeError("`-o -` writes binary frames: pipe them to a program, or into a file")
    elif _is_numbered(path):
        folder = path.parent.expanduser()
        check_writable(_numbered(path, 0) if folder.is_dir() else folder)
    else:
        check_writable(path)
    if path.suffix.lower() == ".mp4":
        _check_ffmpeg()
    if path.suffix.lower() == ".gif" and fps > (most := 100 // _SHORTEST_GIF_DELAY):
        return (
            f"a GIF plays at {most} frames a second at most, not {fps:g}: raise --every, or write a .mp4",
        )
    return ()


def _check_ffmpeg() -> None:
    """imageio-ffmpeg brings its own for the usual systems, and on any other looks on the PATH."""
    with suppress(RuntimeError):
        if shutil.which(imageio_ffmpeg.get_ffmpeg_exe()):
            return
    raise GpulifeError(
        "MP4 needs ffmpeg, and none comes with gpulife for this system: install it, or write a .gif"
    )


def check_size(path: Path, size: tuple[int, int]) -> None:
    if _is_video(path) and max(size) > _LONGEST_FILM_SIDE:
        raise GpulifeError(
            f"a film of {size[0]}x{size[1]} pixels is too large: the limit is {_LONGEST_FILM_SIDE} a side"
        )


def save_png(path: Path, image: Image.Image) -> None:
    with atomic_write(path) as file:
        image.save(file, "PNG")


def film(path: Path, size: tuple[int, int], fps: float) -> AbstractContextManager[AddFrame]:
    """Returns a context manager that gives a function to add frames, and finishes the film as it exits."""
    check_size(path, size)
    if not _is_video(path):
        return _separate_frames(path)
    return _mp4(path, size, fps) if path.suffix.lower() == ".mp4" else _gif(path, fps)


@contextmanager
def _separate_frames(path: Path) -> Iterator[AddFrame]:
    numbers = itertools.count()
    with explained(path):
        path.parent.expanduser().mkdir(exist_ok=True)

    def add(frame: Image.Image, times: int = 1) -> None:
        for number in itertools.islice(numbers, times):
            if path == _STANDARD_OUTPUT:
                sys.stdout.buffer.write(b"P6\n%d %d\n255\n" % frame.size + frame.tobytes())
                sys.stdout.buffer.flush()
            else:
                save_png(_numbered(path, number), frame)

    yield add


def _numbered(path: Path, number: int) -> Path:
    return path.with_name(_FRAME_NUMBER.sub(lambda match: str(number).zfill(int(match[1] or 0)), path.name))


@contextmanager
def _gif(path: Path, fps: float) -> Iterator[AddFrame]:
    owed = 0.0  # Rounding each delay has left over this many hundredths of a second.
    with atomic_write(path) as file:

        def add(frame: Image.Image, times: int = 1) -> None:
            nonlocal owed
            indexed = frame.quantize(256, dither=Image.Dither.NONE)
            if not file.tell():
                file.writelines(GifImagePlugin.getheader(indexed.copy(), info={"loop": 0})[0])
            owed += min(max(times * 100 / fps, _SHORTEST_GIF_DELAY), _LONGEST_GIF_DELAY - 1)
            delay = max(round(owed), _SHORTEST_GIF_DELAY)
            owed -= delay
            file.writelines(GifImagePlugin.getdata(indexed, duration=10 * delay, include_color_table=True))

        yield add
        file.write(b";")


@contextmanager
def _mp4(path: Path, size: tuple[int, int], fps: float) -> Iterator[AddFrame]:
    _check_ffmpeg()
    with atomic_write(path) as file:
        encoder = imageio_ffmpeg.write_frames(
            file.name,
            size,
            fps=float(fps),
            codec="libx264",
            pix_fmt_out="yuv444p" if size[0] % 2 or size[1] % 2 else "yuv420p",  # 420 needs even sides.
            quality=None,
            macro_block_size=1,
            ffmpeg_log_level="error",
            output_params=f"-vf {_BT709} -crf 18 -preset veryfast -movflags +faststart -f mp4".split(),
        )

        def add(frame: Image.Image, times: int = 1) -> None:
            try:
                for pixels in itertools.repeat(frame.tobytes(), times):
                    encoder.send(pixels)
            except OSError:  # ffmpeg has ended early.
                with explained(path):
                    raise _why_unfinished(Path(file.name)) from None

        with closing(encoder):
            encoder.send(None)
            yield add
        if not _is_whole_mp4(Path(file.name)):  # `write_frames` never says whether ffmpeg succeeded.
            raise _why_unfinished(Path(file.name))


def _is_whole_mp4(path: Path) -> bool:
    """Returns whether ffmpeg finished the file.

    An MP4 is a row of boxes, each led by its size and kind. The last thing that ffmpeg does is to move the
    index, "moov", into second place.
    """
    kinds = []
    end = 0
    with path.open("rb") as file:
        while (header := file.read(16)) and (size := int.from_bytes(header[:4], "big")):
            kinds.append(header[4:8])
            end = file.seek(end + max(8, int.from_bytes(header[8:], "big") if size == 1 else size))
    return kinds[1:2] == [b"moov"] and end == path.stat().st_size


def _why_unfinished(path: Path) -> OSError:
    """Returns an error that says why ffmpeg did not finish the file.

    It tries to write more to the file. If the disk stopped ffmpeg, that fails too, and tells the cause.
    """
    try:
        with path.open("ab") as file:
            file.write(bytes(2**20))
    except OSError as error:
        return error
    return OSError("ffmpeg stopped; any reason that it gave is on standard error")
