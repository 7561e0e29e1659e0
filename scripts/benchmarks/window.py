"""The real window, under Xvfb. Each measure runs in a process of its own, away from the headless context."""

import math
import os
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

import glfw
from desktop import desktop, running

from benchmarks.measure import in_own_process, medians_of_each, report, seconds, status_mib
from gpulife import Life
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import sources
from gpulife.editor import commands, dispatch
from gpulife.editor.launch import Launch
from gpulife.gpu.engine import GridOptions
from gpulife.gpu.export.timing import SCREEN
from gpulife.ui.app import App
from gpulife.ui.window import Window

_DENSITY = 0.3
_SETTLING, _COUNTING = 4.0, 4.0  # seconds; in the first the shaders compile and the panel fades


@contextmanager
def _environment() -> Iterator[dict[str, str]]:
    with desktop() as display:
        yield os.environ | {"DISPLAY": display}


def frame_rates(_: Path) -> None:
    with _environment() as environment:
        for block in (1, 4, 8):
            [(frames, reached)] = medians_of_each(
                partial(in_own_process, full_screen_rates, block, environment=environment)
            )
            report(f"full-screen soup at speed 60, a cell size of {Fraction(1, block)}", frames, "frames/s")
            report("speed reached", reached, "generations/s")


def pacing(_: Path) -> None:
    with _environment() as environment:
        for speed in (60, 30):
            frames, reached = in_own_process(small_torus_rates, speed, environment=environment)
            report(
                f"64² grid at speed {speed}, reaching {reached:.1f}", frames, "frames/s", f"≥ {0.95 * speed}"
            )


def panel(_: Path) -> None:
    with _environment() as environment:
        shown, hidden = in_own_process(frame_seconds_with_and_without_panel, environment=environment)
    report("full-screen 1920×1080 soup, a cell a pixel, with the panel", 1 / shown, "frames/s")
    report("time that the panel adds with every section open", 100 * (shown / hidden - 1), "%", "≤ 25")


def responsiveness(_: Path) -> None:
    with _environment() as environment:
        times = in_own_process(frame_seconds_on_a_huge_soup, environment=environment)
    report("65,536² filled with soup and run: median wait for input", 1000 * statistics.median(times), "ms")
    report("the longest", 1000 * max(times), "ms", "≤ 200")


def gun(_: Path) -> None:
    with _environment() as environment:
        reached, spent, peak = in_own_process(gun_at_full_speed, 60, environment=environment)
    with Life.open("gosper-glider-gun") as life:
        unseen = seconds(lambda: life.step(int(reached)))
    report(
        f"a gun at full speed for a minute, to generation {reached:,.0f}, against `run`",
        unseen / spent,
        "×",
        "≥ 0.5",
    )
    report("its peak memory", peak, "MiB", "≤ 476")


def idle(_: Path) -> None:
    command = [sys.executable, "-m", "gpulife", "acorn"]
    with _environment() as environment, running(command, env=environment) as program:

        def cpu_seconds_after(pause: float) -> float:
            time.sleep(pause)
            ticks = Path(f"/proc/{program.pid}/stat").read_text().split()[13:15]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        before, after = cpu_seconds_after(10), cpu_seconds_after(10)
    report("a paused window's use of one core", 100 * (after - before) / 10, "%", "≤ 2")


def ambient(_: Path) -> None:
    command = [sys.executable, "-m", "gpulife", "--ambient", "--speed", "240"]
    with _environment() as environment, running(command, env=environment) as program:
        samples = []
        for _minute in range(10):
            time.sleep(60)
            samples.append(status_mib(Path(f"/proc/{program.pid}/status").read_text(), "VmRSS"))
    print("  MiB at each minute:", " ".join(f"{sample:.0f}" for sample in samples))
    report("memory after ten minutes against after two", samples[-1] / samples[1], "×", "≤ 1.2")


def _full_screen(launch: Launch) -> App:
    window = Window(launch.window)
    window.is_fullscreen = True
    assert window.pixels == SCREEN
    return App(window, launch)


def _with_panel(app: App) -> App:
    app._opacity = lambda: 1.0  # type: ignore[method-assign]  # it stays although the pointer rests
    return app


def full_screen_rates(block: int) -> list[float]:
    """A soup fills the screen, with so many cells to a pixel's side."""
    grid = GridOptions((SCREEN[0] * block, SCREEN[1] * block), soup=_DENSITY)
    return _rates(_full_screen(Launch(grid=grid, choices={"speed": 60}, cell_size=1 / block, play=True)))


def small_torus_rates(speed: int) -> list[float]:
    never_settling = GridOptions((64, 64), Rule("B34/S34"), "wrap", _DENSITY)
    launch = Launch(grid=never_settling, choices={"speed": speed}, play=True)
    return _rates(App(Window(launch.window), launch))


def gun_at_full_speed(duration: float) -> list[float]:
    """The generation that it reaches, the seconds that this takes, and the peak memory in MiB."""
    launch = Launch(loaded=sources.load("gosper-glider-gun"), choices={"speed": math.inf}, play=True)
    app, began = App(Window(launch.window), launch), time.perf_counter()
    while (spent := time.perf_counter() - began) < duration:
        app.loop.turn()
    return [
        app.editor.world.board.generation,
        spent,
        status_mib(Path("/proc/self/status").read_text(), "VmHWM"),
    ]


def _rates(app: App) -> list[float]:
    """Frames and generations a second of the whole program."""
    swaps: list[tuple[float, int]] = []
    swap = glfw.swap_buffers

    def counted_swap(handle: object) -> None:
        swap(handle)
        swaps.append((time.perf_counter(), app.editor.world.board.generation))

    glfw.swap_buffers = counted_swap
    for duration in (_SETTLING, _COUNTING):
        swaps.clear()
        while len(swaps) < 2 or swaps[-1][0] - swaps[0][0] < duration:
            app.loop.turn()
    (start, first), (end, last) = swaps[0], swaps[-1]
    return [(len(swaps) - 1) / (end - start), (last - first) / (end - start)]


def frame_seconds_with_and_without_panel() -> list[float]:
    choices = {"speed": 60, "open_sections": ("Draw", "Board", "Look")}
    app = _with_panel(
        _full_screen(Launch(grid=GridOptions(soup=_DENSITY), choices=choices, cell_size=1, play=True))
    )
    times: dict[bool, list[float]] = {True: [], False: []}
    for frame in range(600):
        app.editor.overlays = frame // 20 % 2 == 0
        app.editor.mode.move(None)  # The pointer is on the panel. On the board it would have objects named.
        times[app.editor.overlays].append(seconds(app.loop.turn))
    # The panel is drawn afresh only in some frames, so a median would leave that out.
    return [statistics.fmean(times[overlays][20:]) for overlays in (True, False)]


def frame_seconds_on_a_huge_soup() -> list[float]:
    app = _with_panel(_full_screen(Launch(grid=GridOptions((65536, 65536)), choices={"speed": math.inf})))
    for _ in range(2):  # the first round compiles the shaders
        dispatch.perform(app.editor, commands.COMMANDS["soup"])
        app.editor.playback.play(True)
        times = [seconds(app.loop.turn)]
        while app.editor.world.tasks.current or app.editor.display.generation < 24:
            app.editor.notices.answer(True)  # so large a soup cannot be undone, so it asks first
            times.append(seconds(app.loop.turn))
    return times
