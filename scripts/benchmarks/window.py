"""The real window, under Xvfb. Each measure runs in a process of its own, away from the headless context."""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop import desktop, running

from benchmarks.measure import report, seconds, status_mib
from gpulife.editor import commands
from gpulife.editor.launch import Launch
from gpulife.gpu.opening import GridOptions
from gpulife.ui.app import App
from gpulife.ui.window import Window


@contextmanager
def _environment(folder: Path) -> Iterator[dict[str, str]]:
    with desktop() as display:
        yield os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(folder), "XDG_STATE_HOME": str(folder)}


def _in_own_process(folder: Path, function: str) -> None:
    with _environment(folder) as environment:
        code = f"from benchmarks import window; window.{function}()"
        subprocess.run([sys.executable, "-c", code], env=environment, check=True)


def panel(folder: Path) -> None:
    _in_own_process(folder, "measure_panel")


def responsiveness(folder: Path) -> None:
    _in_own_process(folder, "measure_responsiveness")


def idle(folder: Path) -> None:
    command = [sys.executable, "-m", "gpulife", "acorn"]
    with _environment(folder) as environment, running(command, env=environment) as program:

        def cpu_seconds_after(pause: float) -> float:
            time.sleep(pause)
            ticks = Path(f"/proc/{program.pid}/stat").read_text().split()[13:15]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        before, after = cpu_seconds_after(10), cpu_seconds_after(10)
    report("a paused window's use of one core", 100 * (after - before) / 10, "%", "about 0")


def ambient(folder: Path) -> None:
    command = [sys.executable, "-m", "gpulife", "--ambient", "--speed", "240"]
    with _environment(folder) as environment, running(command, env=environment) as program:
        samples = []
        for _ in range(10):
            time.sleep(60)
            samples.append(status_mib(Path(f"/proc/{program.pid}/status").read_text(), "VmRSS"))
    print("  MiB at each minute:", " ".join(f"{sample:.0f}" for sample in samples))
    report("memory after ten minutes against after two", samples[-1] / samples[1], "×", "about 1")


def _full_screen(launch: Launch) -> App:
    window = Window(launch.window)
    window.is_fullscreen = True
    window.wait_for_fullscreen()
    app = App(window, launch)
    app._opacity = lambda: 1.0  # the panel stays although the pointer rests
    return app


def measure_panel() -> None:
    choices = {"speed": 60, "open_sections": ("Draw", "Board", "Look")}
    app = _full_screen(Launch(grid=GridOptions(soup=0.3), choices=choices, cell_size=1, play=True))
    times: dict[bool, list[float]] = {True: [], False: []}
    for frame in range(600):
        app.editor.overlays = frame // 20 % 2 == 0
        times[app.editor.overlays].append(seconds(app.turn))
    shown, hidden = (statistics.median(times[overlays]) for overlays in (True, False))
    report("full-screen 1920×1080 soup, a cell a pixel, with the panel", 1 / shown, "frames/s")
    report("time that the panel adds with every section open", 100 * (shown / hidden - 1), "%", "≤ 25")


def measure_responsiveness() -> None:
    app = _full_screen(Launch(grid=GridOptions((65536, 65536)), choices={"speed": math.inf}))
    for _ in range(2):  # the first round compiles the shaders
        commands.perform(app.editor, "soup")
        app.editor.playback.play(True)
        times = [seconds(app.turn)]
        while app.editor.work.current or app.editor.stage.generation < 24:
            times.append(seconds(app.turn))
    report("65,536² filled with soup and run: median wait for input", 1000 * statistics.median(times), "ms")
    report("the longest", 1000 * max(times), "ms")
