"""The files that films are written to."""

import subprocess
import sys

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

from gpulife import GpulifeError
from gpulife.core.storage import media


@pytest.mark.parametrize(("fps", "plays_at"), [(30, 30), (40, 40), (24, 24), (7.5, 7.5), (49, 49), (60, 50)])
def test_a_gif_keeps_time(tmp_path, fps, plays_at):
    with media.film(tmp_path / "film.gif", (4, 4), fps) as add:
        for shade in range(60):
            add(Image.new("RGB", (4, 4), (shade, 0, 0)))
    with Image.open(tmp_path / "film.gif") as film:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
    assert min(delays) >= 20
    assert np.abs(np.cumsum(delays) - np.arange(1, 61) * 1000 / plays_at).max() <= 5


@pytest.mark.parametrize("size", [(64, 48), (33, 17)])
def test_an_mp4_is_written_and_tagged_as_bt709(tmp_path, size):
    path = tmp_path / "film.mp4"
    with media.film(path, size, 25) as add:
        add(Image.new("RGB", size, (255, 0, 0)), times=3)
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, *["-f", "rawvideo", "-pix_fmt", "yuv444p", "-"]]
    result = subprocess.run(command, capture_output=True, check=True)
    assert b"(tv, bt709," in result.stderr.partition(b"Output")[0]  # one name if all three tags agree
    planes = np.frombuffer(result.stdout, np.uint8).reshape(3, 3, size[0] * size[1])
    assert planes.mean(axis=(0, 2)) == pytest.approx([63, 102, 240], abs=1.5)  # BT.601's red is 81, 90, 240


def test_mp4_is_refused_if_the_library_finds_no_ffmpeg(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "missing"))
    with pytest.raises(GpulifeError, match="needs ffmpeg"):
        media.check_film(tmp_path / "film.mp4", 30)

    def find_none():
        raise RuntimeError("No ffmpeg exe could be found")

    monkeypatch.setattr(imageio_ffmpeg, "get_ffmpeg_exe", find_none)
    with pytest.raises(GpulifeError, match="needs ffmpeg"):
        media.check_film(tmp_path / "film.mp4", 30)


@pytest.mark.parametrize(
    ("name", "twelfth"), [("%d.png", "12.png"), ("a%3d-b.PNG", "a012-b.PNG"), ("30%dense.png", None)]
)
def test_frames_are_numbered_as_ffmpeg_reads_them(tmp_path, name, twelfth):
    assert media.is_film(tmp_path / name) == bool(twelfth)
    if twelfth:
        with media.film(tmp_path / name, (1, 1), 30) as add:
            add(Image.new("RGB", (1, 1)), times=13)
        assert (tmp_path / twelfth).exists() and len(list(tmp_path.iterdir())) == 13


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("suffix", ["gif", "mp4"])
@pytest.mark.parametrize("room", [20, 20_000])
def test_a_film_that_cannot_be_finished_names_the_cause_and_spoils_nothing(tmp_path, suffix, room):
    path = tmp_path / f"film.{suffix}"
    path.write_text("old")
    # A limit on the size of files stands in for a full disk.
    script = f"""if True:
        import pathlib, random, resource, sys
        from PIL import Image
        from gpulife.core.system import errors
        from gpulife.core.storage import media
        resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
        try:
            with media.film(pathlib.Path(sys.argv[1]), (128, 128), 30) as add:
                for _ in range(60):
                    add(Image.frombytes("L", (128, 128), random.randbytes(128 * 128)).convert("RGB"))
        except errors.GpulifeError as error:
            print(error)"""
    result = subprocess.run([sys.executable, "-B", "-c", script, path], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (f"cannot write {path}: File too large\n", "")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize("suffix", ["gif", "mp4"])
def test_a_film_that_is_given_up_leaves_no_file(tmp_path, suffix):
    with pytest.raises(GpulifeError), media.film(tmp_path / f"film.{suffix}", (16, 16), 30) as add:
        add(Image.new("RGB", (16, 16)))
        raise GpulifeError("the GPU has gone")
    assert not list(tmp_path.iterdir())
