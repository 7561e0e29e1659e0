"""The picture, without a window."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measure import medians, report, seconds
from gpulife import Life
from gpulife.core.system.jobs import complete
from gpulife.core.view.look import Look
from gpulife.gpu.export import timing
from gpulife.gpu.gl.context import headless_gpu


def passes(_: Path) -> None:
    gpu = headless_gpu()
    for block in (1, 2, 4, 8):
        with closing(timing.soup(gpu, (timing.SCREEN[0] * block, timing.SCREEN[1] * block))) as soup:
            spent = timing.frame_seconds(soup, Look())
        report(f"frame of a soup that fills 1920×1080, {block**2} cells a pixel", 1000 * spent, "ms")


def frames(_: Path) -> None:
    gpu = headless_gpu()
    with closing(timing.soup(gpu, timing.SCREEN)) as soup, closing(timing.long_run(gpu, 65536)) as huge:
        complete(huge.advance(1000))  # near its largest
        on, off, far = medians(
            partial(timing.frame_seconds, soup, Look()),
            partial(timing.frame_seconds, soup, Look(trails=0)),
            partial(timing.frame_seconds, huge, Look()),
        )
    report("frame of a 1920×1080 soup, trails on", 1000 * on, "ms")
    report("the same, trails off", 1000 * off, "ms")
    report("frame of run:2000 on 65,536², all in view, against the soup's", far / on, "×", "≤ 2")


def exposure(_: Path) -> None:
    """An exposure misses no generation, yet should cost little more than stepping does."""

    def spent(work: Callable[[Life], object]) -> float:
        with Life.open("run:301") as life:
            return seconds(lambda: (work(life), life.population))

    look: dict[str, Any] = {"trail_mode": "exposure", "resolution": (1920, 1080), "cell_size": 1}
    rendering = partial(spent, lambda life: life.render(generations=1500, **look))
    rendering()  # compiles the shaders
    stepped, rendered = medians(partial(spent, lambda life: life.step(1500)), rendering)
    report(
        f"exposure of run:301, over stepping it: {rendered:.2f} s to {stepped:.2f} s",
        rendered / stepped,
        "×",
        "≤ 13",
    )
