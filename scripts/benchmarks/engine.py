"""Stepping and drawing."""

import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.measure import bgolly_seconds, medians, peak_mib, report
from gpulife.core import files
from gpulife.core.cells import Cells
from gpulife.core.formats import Document, rle
from gpulife.core.geometry import Grid
from gpulife.core.jobs import complete
from gpulife.core.look import Look
from gpulife.core.rule import LIFE
from gpulife.gpu import timing
from gpulife.gpu.board import Board
from gpulife.gpu.context import headless_gpu
from gpulife.gpu.kernels import DEEPEST, KernelName, available_kernels


def soup_rate(side: int, generations: int, kernel: KernelName = "fragment") -> float:
    """Billions of cell updates a second."""
    with closing(timing.soup(headless_gpu(), (side, side), kernel)) as board:
        return timing.dense_rate(board, generations) / 1e9


def skipping_cost() -> float:
    """A few percent would drown in the machine's noise, so two boards take turns at every pass."""
    gpu, grid, spent = headless_gpu(), Grid(8192, 8192), [0.0, 0.0]
    with closing(Board(gpu, grid, LIFE, skips=False)) as off, closing(Board(gpu, grid, LIFE)) as on:
        for board in (off, on):
            complete(board.fill(grid.rect, 0.5))
            timing.step_seconds(board, 0)
        for _ in range(1024 // DEEPEST):
            for index, board in enumerate((off, on)):
                spent[index] += timing.seconds(gpu, partial(complete, board.advance(DEEPEST)))
        assert on.stepper.updates == off.stepper.updates, "the soup must leave nothing to skip"
    return spent[1] / spent[0] - 1


def against_quicklife(folder: Path) -> None:
    gpu, path = headless_gpu(), folder / "soup.rle"
    with closing(timing.soup(gpu, (4096, 4096))) as board:
        path.write_text(rle.dumps(Document(Cells.from_tiles(board.read()), LIFE)))
        timing.step_seconds(board, 0)

    def ours() -> float:
        with closing(timing.soup(gpu, (4096, 4096))) as board:
            return timing.seconds(gpu, lambda: complete(board.advance(1024)))

    own, golly = medians(ours, lambda: bgolly_seconds(path, 1024) - bgolly_seconds(path, 0))
    report("4096² soup, 1,024 generations", own, "s")
    report("QuickLife, unbounded, less its loading", golly, "s")
    report("speed against QuickLife", golly / own, "×", "≥ 7")


def dense(folder: Path) -> None:
    baseline, kernels = folder / "life_simd", available_kernels(headless_gpu())
    source = Path(__file__).with_name("life_simd.c")
    subprocess.run(["cc", "-O3", "-march=native", "-fopenmp", source, "-o", baseline], check=True)

    def native() -> float:
        return float(subprocess.check_output([baseline, "8192", "512"]).split()[0]) / 1e9

    ours = [partial(soup_rate, 8192, 512, kernel) for kernel in kernels]
    c, *rates = medians(native, *ours, rounds=7)
    for kernel, rate in zip(kernels, rates, strict=True):
        report(f"8192² soup, {kernel} kernel", rate, "10⁹ updates/s")
    report("C baseline", c, "10⁹ updates/s")
    report("best kernel against C", max(rates) / c, "×", "≥ 0.30")
    report("cost of skipping", 100 * medians(skipping_cost)[0], "%", "≤ 5")
    small, large = medians(partial(soup_rate, 8192, 512), partial(soup_rate, 32768, 128))
    report("time a cell, 32,768² against 8192²", small / large, "×", "≤ 1.3")


def sparse(folder: Path) -> None:
    gpu, path = headless_gpu(), folder / "run.rle"
    with closing(timing.long_run(gpu, 65536)) as board:
        files.save(path, board.snapshot())

    def ours(side: int, kernel: KernelName = "fragment") -> float:
        with closing(timing.long_run(gpu, side, kernel)) as board:
            return 2048 / timing.step_seconds(board, 2048)

    def golly() -> float:
        return 2048 / (bgolly_seconds(path, 2048) - bgolly_seconds(path, 0))

    peer, small, *huge = medians(
        golly, partial(ours, 8192), *(partial(ours, 65536, kernel) for kernel in available_kernels(gpu))
    )
    for kernel, rate in zip(available_kernels(gpu), huge, strict=True):
        report(f"run:2000 on 65,536², {kernel} kernel", rate, "generations/s")
    report("bgolly on :P65536,65536", peer, "generations/s")
    report("against bgolly", huge[0] / peer, "×", "≥ 0.5")
    report("against our own speed on 8192²", huge[0] / small, "×", "≥ 0.7")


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


def memory(_: Path) -> None:
    peak = peak_mib("life = Life(65536, 65536); life.randomize(); life.step(8); life.population; life.bounds")
    report("peak memory, 65,536² soup", peak / 1024, "GiB", "≤ 1.5")
