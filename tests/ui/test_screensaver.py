"""The screensaver in a real window under Xvfb."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from desktop import desktop, running, until
from PIL import ImageGrab

pytestmark = pytest.mark.slow
SCREENSAVER = [sys.executable, "-m", "gpulife", "--screensaver"]


def shows_cells(display):
    """The top is left out, for a title bar shows there before the window fills the screen."""
    return np.asarray(ImageGrab.grab(xdisplay=display))[100:-100, 100:-100].max() > 200


@pytest.mark.parametrize("event", ["key F12", "key shift", "click 1", "click 4", "mousemove_relative 40 0"])
def test_any_input_but_a_bump_ends_it_and_nothing_is_saved(own_folders, tmp_path, event):
    (tmp_path / "art.rle").write_text("x = 49, y = 1\n49o!")
    with desktop(640, 360) as display:
        environment = os.environ | {"DISPLAY": display}
        with running([*SCREENSAVER, tmp_path], env=environment, stderr=subprocess.PIPE, text=True) as program:
            until(lambda: shows_cells(display))
            subprocess.run(["xdotool", "mousemove_relative", "3", "2"], env=environment, check=True)
            time.sleep(0.5)
            assert program.poll() is None
            subprocess.run(["xdotool", *event.split()], env=environment, check=True)
            assert (program.communicate(timeout=60)[1], program.returncode) == ("", 0)
    assert not [path for path in own_folders.rglob("*") if path.is_file() and path.stem != "openbox"]


def test_going_to_full_screen_under_a_resting_pointer_does_not_end_it():
    with desktop(960, 540) as display:
        environment = os.environ | {"DISPLAY": display}
        with running([*SCREENSAVER, "pulsar"], env=environment) as program:
            until(lambda: program.poll() is not None or shows_cells(display))
            time.sleep(1)
            assert program.poll() is None


def test_it_refuses_a_file_to_save_to(tmp_path):
    result = subprocess.run([*SCREENSAVER, "-o", tmp_path / "a.rle"], capture_output=True, text=True)
    assert result.returncode == 2 and "saves nothing" in result.stderr


def test_it_covers_the_desktop_and_lets_the_display_sleep():
    with desktop(640, 360) as display:
        quiet = {"env": os.environ | {"DISPLAY": display}}
        subprocess.run(["xset", "s", "600"], check=True, **quiet)
        with running([*SCREENSAVER, "pulsar", "--colours", "#204060,white"], **quiet):
            corners = lambda: np.asarray(ImageGrab.grab(xdisplay=display))[::359, ::639]  # noqa: E731
            until(lambda: (corners() == (32, 64, 96)).all())
            assert "timeout:  600" in subprocess.check_output(["xset", "q"], text=True, **quiet)
