"""The window's OpenGL context: the version that it gets, and losing it."""

import os
import subprocess
import sys

import pytest
from desktop import desktop

# Runs a line of Python after the second frame, and closes the window after the last.
PROGRAM = """
import itertools, sys
from gpulife.cli import main
from gpulife.ui.app import App, glfw

line, last, *words = sys.argv[1:]
swap, frames = App.swap, itertools.count(1)

def swapping(app):
    swap(app)
    frame = next(frames)
    if frame == 2:
        exec(line)
    if frame == int(last):
        app._window.close()

App.swap = swapping
sys.exit(main(["--window=320x240", "--size=64x64", *words]))
"""


@pytest.fixture(scope="module")
def display():
    with desktop(640, 480) as name:
        yield name


def in_window(display, line, last_frame, *words, **environment):
    command = [sys.executable, "-c", PROGRAM, line, str(last_frame), *words]
    environment = os.environ | {"DISPLAY": display} | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(("offered", "asked"), [("4.5", "(4, 3)"), ("4.1", "(3, 3)")])
def test_the_window_asks_for_4_3_and_then_for_3_3(display, offered, asked):
    result = in_window(display, "print(app._window.gl_version)", 2, MESA_GL_VERSION_OVERRIDE=offered)
    assert (result.returncode, result.stdout.strip(), result.stderr) == (0, asked, "")


@pytest.mark.parametrize(("last_frame", "words"), [(2, ["glider"]), (1000, ["--soup=0.3"])])
def test_a_window_that_has_lost_its_context_saves_nothing(display, tmp_path, own_folders, last_frame, words):
    (tmp_path / "board.rle").write_text("old")
    losing = "glfw.make_context_current(None)"  # GL calls then do nothing, as they do on a lost context
    result = in_window(display, losing, last_frame, *words, "-o", tmp_path / "board.rle")
    assert result.returncode == 1
    assert "lost with its OpenGL context" in result.stderr and result.stderr.count("\n") == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    assert list(own_folders.rglob("*.npz")) == []
