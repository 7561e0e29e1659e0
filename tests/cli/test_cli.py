import contextlib
import json
import os
import re
import signal
import struct
import subprocess
import sys
from types import SimpleNamespace

import imageio_ffmpeg
import numpy as np
import oracle
import pytest
from PIL import Image

from gpulife import Life
from gpulife.cli import main
from gpulife.core.storage import files, library, sources

GPULIFE = [sys.executable, "-m", "gpulife"]


@pytest.fixture
def cli(gpu, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        gpu.context.__enter__()
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return call


def separately(line, stdin=None, **environment):
    headless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    return subprocess.run(
        [*GPULIFE, *line.split()], env=headless | environment, input=stdin, capture_output=True, text=True
    )


def test_run_prints_one_object_and_saves(cli):
    status, out, err = cli("run glider --size 21x20 --generations 8 --json -o out.rle")
    expected = {
        "generation": 8,
        "population": 5,
        "width": 21,
        "height": 20,
        "rule": "B3/S23",
        "bounds": [11, 11, 3, 3],
    }
    assert (status, json.loads(out), err) == (0, expected, "")
    later = json.loads(cli("run out.rle --generations 4 --json")[1])
    assert later == expected | {"generation": 12, "bounds": [12, 12, 3, 3]}


@pytest.mark.parametrize("suffix", ["rle", "cells"])
def test_run_keeps_the_name_author_and_comments(cli, tmp_path, suffix):
    (tmp_path / "in.rle").write_text("#N Ship\n#O Zoë\n#C It flies.\nbo$2bo$3o!", encoding="utf-8")
    cli(f"run in.rle --generations 4 -o out.{suffix}")
    assert sources.load(f"out.{suffix}").description == ("Ship", "Zoë", ("It flies.",))


def test_patterns_are_found_by_their_headings(cli):
    assert "beehive" in cli("patterns still lifes")[1] and "lwss" in cli("patterns spaceships")[1]
    assert "no pattern matches" in cli("patterns zzz")[2]


def test_every_bundled_name_opens(cli):
    listing = cli("patterns")[1]
    for entry in library.bundled():
        assert entry.name in listing
        result = json.loads(cli(f"run {entry.name} --generations 0 --json")[1])
        assert result["population"] == entry.document.cells.population
    assert "run:N" in listing


@pytest.mark.parametrize(("limit", "expected"), [(5000, (209, 209, 3)), (100, (100, None, None))])
def test_until_settled(cli, limit, expected):
    result = json.loads(cli(f"run run:41 --size 256x256 --generations {limit} --until-settled --json")[1])
    assert (result["generation"], result["settled_at"], result["period"]) == expected


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("run glidder --generations 1", 1, "glider"),
        ("run --size 0x5 --generations 1", 2, "640x480"),
        ("run --size 9999999x9999999 --soup 0.5 --generations 1", 1, "largest"),
        ("run --size 9999999999x9 --generations 1", 1, "too large"),
        ("run --rule R5,C0,M1,S34..58,B34..45,NM --generations 1", 1, "Larger than Life"),
        ("run --soup 30 --generations 1", 2, "0 to 1"),
        ("run glider", 2, "--generations"),
        ("run run:50 --size 20x20 --generations 1", 1, "50x1"),
        ("run --soup 0.5 --generations 99999999999 -o nowhere/out.rle", 1, "nowhere"),
        ("render glider --generations 1 -o out.bmp", 1, ".png"),
        ("render --size 60000x60000 --generations 1 -o out.png", 1, "too large"),
        ("atlas --lengths 9-3", 2, "range"),
        ("atlas --lengths 1-999999999", 2, "4096"),
        ("atlas --lengths 300 --size 256x256", 1, "does not fit"),
        ("atlas --lengths 10001", 1, "too long"),
        ("--resume", 1, "no autosaved board"),
        ("--speed fast", 2, "fast"),
        ("rendr glider", 2, "gpulife render"),
        ("--size 9x9 run glider --generations 1", 2, "gpulife run"),
        ("run --generations 1,00", 2, "whole number"),
    ],
)
def test_mistakes_get_one_line(cli, line, status, cause):
    result = cli(line)
    assert result[:2] == (status, "")
    assert cause in result[2] and result[2].count("\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs DISPLAY and Mesa's variables")
@pytest.mark.parametrize(
    ("line", "environment", "cause"),
    [
        ("", {}, "no display"),
        ("info", {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3 is not available"),
        ("run --kernel compute --generations 1", {"MESA_GL_VERSION_OVERRIDE": "3.3"}, "OpenGL 4.3"),
    ],
)
def test_a_machine_that_lacks_something_gets_one_line(line, environment, cause):
    result = separately(line, **environment)
    assert result.returncode == 1
    assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.slow
def test_headless_commands_import_no_window_library():
    for line in ("run - --generations 4", "info", "patterns"):
        result = separately(line, "xq4_153", PYTHONPROFILEIMPORTTIME="1")
        assert result.returncode == 0 and result.stdout
        assert not any(name in result.stderr for name in ("glfw", "moderngl_window", "slimgui", "pyglet"))


def test_ctrl_c_keeps_the_generation_reached_and_progress_shows_on_a_terminal(tmp_path):
    fcntl, termios = map(pytest.importorskip, ("fcntl", "termios"))  # Windows has neither
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    line = f"run glider --size 40x40 --edges wrap --generations {10**12} --json -o {tmp_path}/out.rle"
    with subprocess.Popen([*GPULIFE, *line.split()], stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"generations" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):
            while os.read(ours, 1000):
                pass
        result = json.loads(process.stdout.read())
    assert process.returncode == 130
    with Life.open(tmp_path / "out.rle") as life:
        assert life.generation == result["generation"] > 0
        start = oracle.centred(oracle.picture(".O./..O/OOO"), 40, 40)
        assert np.array_equal(life.read(), oracle.step(start, life.generation % 160, edges="wrap"))


def test_a_result_too_dense_for_text_is_not_lost(cli, monkeypatch, tmp_path):
    save = files.save

    def refusing(path, snapshot):
        if path.suffix == ".rle":
            raise files.TooLargeForText("too dense")
        return save(path, snapshot)

    monkeypatch.setattr(files, "save", refusing)
    status, _, err = cli("run acorn --generations 9 -o out.rle")
    assert status == 1 and "out.rle.npz" in err
    assert Life.open(tmp_path / "out.rle.npz").generation == 9


def test_a_result_whose_folder_has_gone_is_not_lost(cli, monkeypatch, tmp_path):
    (tmp_path / "stick").mkdir()
    monkeypatch.setattr(files, "check_savable", lambda path, _: path.parent.rmdir())
    status, _, err = cli("run acorn --generations 9 -o stick/out.rle")
    assert status == 1 and "no folder" in err
    assert Life.open(re.search("the board is in (.*) instead", err)[1]).generation == 9


def test_render_writes_pictures_and_films(cli):
    for suffix in ("png", "gif", "mp4"):
        line = (
            f"render glider --size 21x15 --cell-size 3 --generations 10 --every 2 --trails 0 -o out.{suffix}"
        )
        assert cli(line) == (0, "", "")
    start = oracle.centred(oracle.picture(".O./..O/OOO"), 21, 15)

    def alive(frame):
        return np.asarray(frame)[1::3, 1::3].sum(axis=2) > 300

    assert np.array_equal(alive(Image.open("out.png")), oracle.step(start, 10))
    gif, (about, *video) = Image.open("out.gif"), imageio_ffmpeg.read_frames("out.mp4")
    assert gif.size == about["size"] == (63, 45) and gif.n_frames == len(video) == 6
    for index, frame in enumerate(video):
        gif.seek(index)
        assert np.array_equal(alive(gif.convert("RGB")), oracle.step(start, 2 * index))
        assert np.array_equal(alive(Image.frombytes("RGB", (63, 45), frame)), oracle.step(start, 2 * index))


def test_a_poster_wider_than_any_texture(cli, gpu):
    width = gpu.max_texture + 100
    assert cli(f"render run:{width} --size {width}x3 --cell-size 1 --generations 0 -o out.png")[0] == 0
    assert (np.asarray(Image.open("out.png")).sum(axis=2) > 300).sum(axis=1).tolist() == [0, width, 0]


def test_info_names_the_renderer(cli, gpu):
    assert gpu.name in cli("info")[1]


@pytest.mark.parametrize(
    ("line", "source"),
    [("mine.rle", "mine.rle"), ("glider", None), ("./glider", "glider"), ("xq4_153", None)],
)
def test_the_window_is_told_only_of_a_real_file(cli, tmp_path, monkeypatch, line, source):
    for name in ("mine.rle", "glider"):
        (tmp_path / name).write_text("3o!")
    launches = []
    window = SimpleNamespace(run_window=lambda launch: launches.append(launch) or [])
    monkeypatch.setitem(sys.modules, "gpulife.ui.app", window)
    assert cli(f"{line} --speed max --no-panel --no-glow") == (0, "", "")
    [launch] = launches
    assert launch.source == (source and tmp_path / source)
    assert (launch.choices, launch.overlays) == ({"glow": False, "speed": float("inf")}, False)
