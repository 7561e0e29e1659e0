"""Filling a huge grid, and handling a huge stamp, in the editor."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from driver import Driver
from PIL import Image

from benchmarks.measure import medians_of_each, report, seconds
from gpulife import Pattern
from gpulife.core.cells.cells import Cells
from gpulife.editor.tools.stamp import Stamp
from gpulife.gpu.gl.context import headless_gpu

_FRAME = 1 / 60


def _timed(app: Driver, action: Callable[[], object]) -> tuple[float, float]:
    """The seconds until the result is on the screen, and those of the longest frame."""
    editor, ends = app.editor, [time.perf_counter()]
    action()
    while len(ends) == 1 or editor.is_busy:
        app.tick(_FRAME, budget=_FRAME / 2)
        editor.mode.ghosts()
        editor.gpu.finish()
        ends.append(time.perf_counter())
    return ends[-1] - ends[0], float(np.diff(ends).max())


def _full_screen() -> Driver:
    """15,360 x 8,640 cells."""
    gpu = headless_gpu()
    gpu.context.__enter__()
    app = Driver(gpu, pixels=(1920, 1080), cell_size=1 / 8, choices={"foresight": False})
    app.editor.world.before_leaving.clear()  # no autosaves
    app.editor.world.drawing_keepers.clear()
    return app


def fills(_: Path) -> None:
    app = _full_screen()
    app.do("stamp", "acorn")

    def fill(command: str, symmetry: str = "none", gap: int = 96) -> tuple[float, float]:
        app.do("clear")
        app.do("symmetry", symmetry)
        app.do("gap", gap)
        return _timed(app, partial(app.give, command))

    others = {
        "a lattice of 12,963 acorns": partial(fill, "lattice"),
        "a scatter of 12,367": partial(fill, "scatter"),
        "a scatter of a million": partial(fill, "scatter", gap=4),
        "a soup with both mirrors": partial(fill, "soup", "both mirrors"),
    }
    (soup, _longest), *figures = medians_of_each(partial(fill, "soup"), *others.values())
    report("a soup on 15,360×8,640, from the key to the picture", 1000 * soup, "ms")
    for what, (taken, _longest) in zip(others, figures, strict=True):
        report(f"{what}, against that", taken / soup, "×", "≤ 2.5")
    report("the longest frame of those", 1000 * max(longest for _, longest in figures), "ms", "≤ 200")


def large_stamp(_: Path) -> None:
    app = _full_screen()
    pointer, cells = (
        app.editor.pointer,
        Cells.from_array(np.random.default_rng(0).random((4000, 4000)) < 0.35),
    )
    pointer.stamp_tool.stamp = Stamp("Soup", cells)
    app.do("symmetry", "left-right")

    def click() -> None:
        pointer.press("left", (500, 500))
        pointer.release()

    actions = {name: partial(app.give, name) for name in ("rotate", "flip_x", "advance")}
    for what, action in (actions | {"place, mirrored": click}).items():
        longest = _timed(app, action)[1]
        report(f"a stamp of {cells.population:,} cells, longest frame: {what}", 1000 * longest, "ms", "≤ 200")


def figures(folder: Path) -> None:
    app = Driver(headless_gpu(), (200_000, 100_000), pixels=(1920, 1080), choices={"foresight": False})
    app.editor.world.before_leaving.clear()
    app.editor.world.drawing_keepers.clear()
    pointer = app.editor.pointer

    def lay(command: str, pixel: tuple[int, int], number: int) -> list[float]:
        app.do("clear")
        app.do(command)
        pointer.press("left", pixel)
        pointer.drag.set_number(number)
        return [_timed(app, pointer.release)[0]]

    (ring,), (run,) = medians_of_each(
        partial(lay, "ring", (960, 540), 60_001), partial(lay, "straight_run", (20, 540), 169_708)
    )
    report("a ring 60,001 across, from letting go to the picture", 1000 * ring, "ms")
    report("against a run of its outline's 169,708 cells", ring / run, "×", "≤ 1.5")

    noise = np.random.default_rng(0).integers(0, 256, (361, 541, 3), np.uint8)
    Image.fromarray(noise).resize((8660, 5774), Image.Resampling.BICUBIC).save(photo := folder / "photo.jpg")
    scaling = seconds(lambda: Pattern.from_image(photo, 2000, dither=True))
    report("a JPEG of 50 million pixels, dithered at 2,000 cells across", scaling, "s", "≤ 2")
