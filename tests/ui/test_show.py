"""`Life.show`, with a real window under Xvfb."""

import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import oracle
import psutil
import pytest
from desktop import desktop, until
from PIL import ImageGrab

from gpulife import GpulifeError, Life
from gpulife.core.system import signals

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def screen():
    with desktop(640, 480) as name:
        yield name


@pytest.fixture
def display(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen)
    return screen


def xdotool(line):
    return subprocess.run(["xdotool", *line.split()], capture_output=True, text=True, timeout=60).stdout


def windows():
    return [child for child in psutil.Process().children() if "gpulife" in " ".join(child.cmdline())]


def shows(display, colour, least=50):
    return (np.asarray(ImageGrab.grab(xdisplay=display)) == colour).all(axis=2).sum() > least


@contextmanager
def user(display, colour, act):
    """Acts on the window, in another thread, once it shows that colour."""

    def visit():
        try:
            until(lambda: shows(display, colour))
            window = int(until(lambda: xdotool("search --onlyvisible --name gpulife")))
            xdotool(f"windowactivate --sync {window}")
            act(window)
        except BaseException:
            for process in windows():
                process.kill()
            raise

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(visit)
        yield
        done.result()


def test_a_board_is_edited_in_the_window_and_read_back_again_and_again(display):
    cells = np.zeros((30, 40), dtype=bool)
    cells[2:5, 2:5] = oracle.picture(".O./..O/OOO")
    with Life(40, 30, "B36/S23", "wrap") as life:
        life.write(cells)
        life.step(4)
        cells = oracle.step(cells, 4, "B36/S23", "wrap")
        for turn, (x, y) in enumerate([(20, 15), (30, 7)]):

            def edit(window, x=x, y=y):
                xdotool(f"key n mousemove --window {window} {x * 8 + 4} {y * 8 + 4} click 1")
                xdotool("keydown ctrl key q keyup ctrl")

            with user(display, (0, 16, 32 + turn), edit):
                life.show(window=(320, 240), cell_size=8, no_panel=True, colours=[f"00102{turn}", "white"])
            cells = oracle.step(cells, 1, "B36/S23", "wrap")
            cells[y, x] = True
            assert repr(life) == f"<Life 40x30 B36/S23 wrap, generation {5 + turn}>"
            assert np.array_equal(life.read(), cells)
        life.step(3)
        assert np.array_equal(life.read(), oracle.step(cells, 3, "B36/S23", "wrap"))


def test_a_grown_board_comes_back_in_the_same_coordinates(display):
    def step_and_quit(_):
        xdotool("key n n n n keydown ctrl key q keyup ctrl")

    with Life(40, 30, edges="open") as life:
        life.stamp("glider", -900, 5)
        with user(display, (0, 16, 32), step_and_quit):
            life.show(window=(320, 240), no_panel=True, colours=["001020", "white"])
        assert (life.bounds, life.edges, life.generation) == ((-899, 6, 3, 3), "open", 4)


def test_an_interrupt_closes_the_window_and_keeps_the_drawing(display):
    def draw_and_interrupt(window):
        xdotool(f"mousemove --window {window} 12 12 click 1")
        until(lambda: shows(display, (255, 248, 224), 10) or shows(display, (255, 196, 107), 10))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    # A shell's background job starts with SIGINT ignored.
    with Life(40, 30) as life, signals.handling([signal.SIGINT], signal.default_int_handler):
        with user(display, (7, 7, 15), draw_and_interrupt), pytest.raises(KeyboardInterrupt):
            life.show(window="320x240", cell_size=8, no_panel=True)
        assert life.bounds == (1, 1, 1, 1) and not windows()


@pytest.mark.parametrize(("options", "cause"), [({}, "no display"), ({"theme": "plaid"}, "plaid")])
def test_a_window_that_cannot_open_says_why_and_leaves_the_board(monkeypatch, options, cause):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with Life(9, 9) as life:
        life.stamp("glider", 1, 2)
        with pytest.raises(GpulifeError, match=cause):
            life.show(**options)
        assert life.bounds == (1, 2, 3, 3)


def test_the_window_imports_nothing_from_the_current_folder(monkeypatch, tmp_path):
    for name in ("glfw", "random", "numpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(7)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with Life(8, 8) as life, pytest.raises(GpulifeError, match="no display"):
        life.show()
