"""Stepping, beside lifelib, QuickLife and plain C."""

import math
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest import mock

import moderngl

from benchmarks import lifelib
from benchmarks.measure import (
    bgolly_seconds,
    in_own_process,
    medians,
    medians_of_each,
    peak_mib,
    report,
    seconds,
)
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Edges
from gpulife.core.cells.shapes import run_shape
from gpulife.core.formats import Document
from gpulife.core.formats.life import rle
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.storage import sources
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import DEEPEST, Board, GridOptions, KernelName, available_kernels, open_board
from gpulife.gpu.export import timing
from gpulife.gpu.gl.context import headless_gpu

_SOUP = (4096, 4096)
_SOUP_LEGS = (1024, 3072, 4096)  # generations
_RUN_GENERATIONS = 2048
_BREEDER = "/usr/share/golly/Patterns/Life/Breeders/breeder.lif"
_GOLLY_GENERATIONS = 4  # its Generations is a hashing algorithm, which takes seconds over each


def _saved(board: Board, path: Path) -> Path:
    """With no grid, so that a peer runs it on its endless plane. Closes the board."""
    with closing(board):
        path.write_text(rle.dumps(Document(Cells.from_tiles(board.read()), board.rule)))
    return path


def _soup_rate(side: int, generations: int, kernel: KernelName = "fragment") -> float:
    """Billions of cell updates a second."""
    with closing(timing.soup(headless_gpu(), (side, side), kernel)) as board:
        return timing.speed_of(board, generations).updates_per_second / 1e9


def _warm_kernels() -> tuple[KernelName, ...]:
    kernels = available_kernels(headless_gpu())
    for kernel in kernels:
        timing.warm_up(headless_gpu(), kernel)
    return kernels


def against_lifelib(folder: Path) -> None:
    gpu = headless_gpu()
    timing.warm_up(gpu)
    soup = _saved(timing.soup(gpu, _SOUP), folder / "soup.rle")
    run = _saved(timing.long_run(gpu, 16384), folder / "run.rle")
    populations = set()

    def spans(young: float, middle: float, old: float) -> list[float]:
        return [young, young + middle + old, old]

    def our_soup() -> list[float]:
        with closing(timing.soup(gpu, _SOUP)) as board:
            return spans(*(timing.speed_of(board, leg).seconds for leg in _SOUP_LEGS))

    def our_run() -> float:
        with closing(timing.long_run(gpu, 16384)) as board:
            spent = timing.speed_of(board, _RUN_GENERATIONS).seconds
            populations.add(board.population)
        return spent

    def their_run() -> float:
        [(spent, population)] = lifelib.legs(run, _RUN_GENERATIONS)
        populations.add(population)
        return spent

    ours, theirs = medians_of_each(
        our_soup, lambda: spans(*(spent for spent, _ in lifelib.legs(soup, *_SOUP_LEGS))), rounds=5
    )
    own, peer = medians(our_run, their_run, rounds=9)
    assert len(populations) == 1, "the run meets no edge, so the two must agree"
    rows = {
        "4096² soup, first 1,024 generations": "≥ 1.2",
        "the same, first 8,192": "≥ 0.55",
        "the same, 4,096 to 8,192": "≥ 0.3",
        "run:2000 on 16,384², 2,048 generations": "≥ 0.4",
    }
    for (work, target), mine, other in zip(rows.items(), [*ours, own], [*theirs, peer], strict=True):
        report(f"{work}: {mine:.3f} s to {other:.3f} s", other / mine, "×", target)


def against_quicklife(folder: Path) -> None:
    _race_quicklife(folder, LIFE, 1024, "≥ 7")
    for generations in (256, 1024):  # this soup thins out within a few hundred
        _race_quicklife(folder, Rule("B3/S2-i34q"), generations, "≥ 2.5")


def _race_quicklife(folder: Path, rule: Rule, generations: int, target: str) -> None:
    def soup() -> Board:
        board = timing.soup(headless_gpu(), _SOUP)
        board.rule = rule
        return board

    def ours() -> float:
        with closing(soup()) as board:
            return timing.speed_of(board, generations).seconds

    path = _saved(soup(), folder / "soup.rle")
    ours()  # compiles the shaders
    own, golly = medians(ours, lambda: bgolly_seconds(path, generations) - bgolly_seconds(path, 0))
    work = f"4096² soup of {rule}, {generations:,} generations"
    report(f"{work}: {own:.2f} s to {golly:.2f} s", golly / own, "×", target)


def sparse_against_quicklife(folder: Path) -> None:
    """Patterns that spread far over an endless plane."""

    def opened(source: str) -> Board:
        return complete(open_board(headless_gpu(), sources.load(source), GridOptions()))

    def ours(source: str, generations: int) -> float:
        with closing(opened(source)) as board:
            return timing.speed_of(board, generations).seconds

    def theirs(path: Path, generations: int) -> float:
        return bgolly_seconds(path, generations) - bgolly_seconds(path, 0)

    for source, generations, target in (
        ("acorn", 5216, ""),
        ("acorn", 100_000, ""),
        ("run:2000", 100_000, ""),
        ("gosper-glider-gun", 100_000, "≥ 1"),
        (_BREEDER, 10_000, "≥ 1"),
    ):
        path = _saved(opened(source), folder / "pattern.rle")
        ours(source, 256)  # compiles the shaders
        own, golly = medians(partial(ours, source, generations), partial(theirs, path, generations))
        work = f"{Path(source).name}, {generations:,} generations"
        report(f"{work}: {own:.2f} s to {golly:.2f} s", golly / own, "×", target)


def dense(folder: Path) -> None:
    baseline, kernels = folder / "life_simd", _warm_kernels()
    source = Path(__file__).with_name("life_simd.c")
    subprocess.run(["cc", "-O3", "-march=native", "-fopenmp", source, "-o", baseline], check=True)

    def native() -> float:
        return float(subprocess.check_output([baseline, "8192", "512"]).split()[0]) / 1e9

    c, *rates = medians(native, *(partial(_soup_rate, 8192, 512, kernel) for kernel in kernels))
    for kernel, rate in zip(kernels, rates, strict=True):
        report(f"8192² soup, {kernel} kernel", rate, "10⁹ updates/s")
    report("C baseline", c, "10⁹ updates/s")
    report("best kernel against C", max(rates) / c, "×", "≥ 0.30")
    small, large = medians(partial(_soup_rate, 8192, 512), partial(_soup_rate, 32768, 64))
    report("time a cell, 32,768² against 8192²", small / large, "×", "≤ 1.3")


def sparse(_: Path) -> None:
    def rate(side: int, kernel: KernelName) -> float:
        with closing(timing.long_run(headless_gpu(), side, kernel)) as board:
            return timing.speed_of(board, _RUN_GENERATIONS).generations_per_second

    for kernel in _warm_kernels():
        small, huge = medians(partial(rate, 8192, kernel), partial(rate, 65536, kernel), rounds=7)
        report(f"run:2000 on 65,536², {kernel} kernel", huge, "generations/s")
        report("against the same on 8192²", huge / small, "×", "≥ 0.9")


def generations(folder: Path) -> None:
    """Rules with dying states on a dense soup, beside a two-state rule and beside bgolly."""
    count, gpu = 128, headless_gpu()

    def soup(rule: str) -> Board:
        return complete(open_board(gpu, None, GridOptions(_SOUP, Rule(rule), soup=0.5)))

    def rate(rule: str) -> float:
        with closing(soup(rule)) as board:
            return timing.speed_of(board, count).updates_per_second

    def golly_seconds(path: Path, steps: int) -> float:
        command = ["bgolly", "-q", "-q", "-a", "Generations", "-M", "4000", "-m", str(steps), str(path)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    for name, rule, target in (("Brian's Brain", "/2/3", "≥ 0.4"), ("Star Wars", "345/2/4", "≥ 0.3")):
        own, two_states = medians(partial(rate, rule), partial(rate, "B36/S23"), rounds=5)
        report(f"4096² soup of {name}", own / 1e9, "10⁹ updates/s")
        report("against B36/S23", own / two_states, "×", target)
        path = _saved(soup(rule), folder / "soup.rle")
        golly = (
            math.prod(_SOUP)
            * _GOLLY_GENERATIONS
            / (golly_seconds(path, _GOLLY_GENERATIONS) - golly_seconds(path, 0))
        )
        report(f"against bgolly's first {_GOLLY_GENERATIONS} generations", own / golly, "×")


def open_grid(_: Path) -> None:
    """A run that stays clear of the edge, on an open grid and on the same with dead edges."""

    def spent_on(shape: Cells, side: int, generations: int, edges: Edges) -> float:
        options = GridOptions((side, side), edges=edges)
        with closing(complete(open_board(headless_gpu(), Document(shape), options))) as board:
            return timing.speed_of(board, generations).seconds

    r_pentomino = Cells.from_points([1, 2, 0, 1, 1], [0, 0, 1, 1, 2])
    for name, *work in (
        ("the R-pentomino on 1024²", r_pentomino, 1024, 1104),
        ("run:2000 on 8192²", run_shape("run", 2000), 8192, _RUN_GENERATIONS),
    ):
        dead, endless = medians(*(partial(spent_on, *work, edges) for edges in ("dead", "open")), rounds=15)
        report(f"speed on open edges against dead ones, {name}", dead / endless, "×", "≥ 0.9")


def host(_: Path) -> None:
    for kernel in available_kernels(headless_gpu()):
        rate = in_own_process(updates_without_draws, kernel) / 1e12
        report(f"dense 16,384² with no draws, {kernel} kernel", rate, "10¹² updates/s", "≥ 20")


def updates_without_draws(kernel: KernelName) -> float:
    """In a second of processor time, were the GPU to take no time at all."""
    gpu, generations = headless_gpu(), 32768
    gpu.is_software = False  # so that the host plans as it would for a card
    board = timing.soup(gpu, (16384, 16384), kernel)
    complete(board.advance(DEEPEST))

    def report_changes(_: object, reports: moderngl.Buffer, *__: object) -> None:
        reports.clear(chunk=(511).to_bytes(4, "little"))  # a probe finds change all over every patch

    def processor_seconds() -> float:
        began = time.process_time()
        complete(board.advance(generations))
        return time.process_time() - began

    with (
        mock.patch.object(moderngl.VertexArray, "render", lambda *_, **__: None),
        mock.patch.object(moderngl.ComputeShader, "run", lambda *_, **__: None),
        mock.patch.object(moderngl.VertexArray, "transform", report_changes),
    ):
        complete(board.advance(1024))  # until the slices have grown to suit so fast a card
        before = board.effort.updates
        [spent] = medians(processor_seconds, rounds=5)
    updates = generations * board.grid.rect.area
    assert board.effort.updates - before == 5 * updates, "nothing may be skipped"
    assert board.kernel_in_use == kernel
    return updates / spent


def memory(folder: Path) -> None:
    peak = peak_mib("life = Life(65536, 65536); life.randomize(); life.step(8); life.population; life.bounds")
    report("peak memory, 65,536² soup", peak / 1024, "GiB", "≤ 1.2")
    path = str(folder / "acorn.npz")
    peak = peak_mib(
        f"life = Life.open('acorn'); life.step(10**6); life.save({path!r})\n"
        f"assert Life.open({path!r}).population == 633"
    )
    report("peak memory, the acorn for a million generations, saved and opened", peak, "MiB", "≤ 380")
