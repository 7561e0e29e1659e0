"""Going back in time, and the checkpoints that make it quick. A real editor runs, without a window."""

import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from driver import Driver

from benchmarks.measure import MIB, report, seconds
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.system.jobs import timed
from gpulife.gpu.engine import GridOptions
from gpulife.gpu.gl.context import headless_gpu

_FRAME, _BUDGET = 1 / 60, 0.012  # seconds
# Life has all but settled by generation 30,000, and this rule boils for ever.
_BUSY_TORUS = GridOptions((1024, 1024), Rule("B34/S34"), "wrap", soup=0.5)


@contextmanager
def _at_full_speed(grid: GridOptions) -> Iterator[Any]:
    launch = {"pixels": (1280, 720), "grid": grid, "choices": {"speed": math.inf}}
    driver = Driver(headless_gpu(), **launch)  # type: ignore[no-untyped-call]
    with closing(driver.editor.world), closing(driver.editor):
        driver.editor.playback.play(True)
        yield driver


def _play_until(driver: Any, generation: int) -> None:
    while driver.generation < generation:
        driver.tick(_FRAME, _BUDGET)


def rewind(_: Path) -> None:
    with _at_full_speed(_BUSY_TORUS) as driver:
        _play_until(driver, 30_000)
        driver.editor.playback.play(False)
        start = driver.generation
        taken = seconds(lambda: driver.key(*["Backspace"] * 10))
        assert driver.generation == start - 10
        report(f"ten steps back from generation {start:,} of a busy 1024² torus", taken, "s", "≤ 1.5")
        report(
            "memory of its checkpoints", driver.editor.world.timeline.checkpoints.size / MIB, "MiB", "≤ 256"
        )


def checkpoints(_: Path) -> None:
    _report_share("a busy 1024² torus", _BUSY_TORUS, 30_000)
    _report_share("a 4096² soup", GridOptions((4096, 4096), LIFE, soup=0.5), 4096)


def _report_share(name: str, grid: GridOptions, generations: int) -> None:
    """They are timed where they are taken, since the difference of two runs would drown in noise."""
    spent: list[float] = []

    def clock() -> float:
        headless_gpu().finish()
        return time.perf_counter()

    with _at_full_speed(grid) as driver:
        world = driver.editor.world
        checkpoint = world.checkpoint
        _play_until(driver, 256)
        world.checkpoint = lambda *a, **k: timed(checkpoint(*a, **k), clock, spent.append)
        whole = seconds(lambda: _play_until(driver, generations))
    report(f"share of checkpoints in running {name} at full speed", 100 * sum(spent) / whole, "%", "≤ 5")
