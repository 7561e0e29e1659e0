"""Check both kernels, and time them on a young soup, an old one and a long run; then frames."""

import argparse
import json
import os
import platform
from collections.abc import Callable
from contextlib import closing
from typing import Any

from gpulife.cli import options
from gpulife.core.options import parsing
from gpulife.core.system.jobs import complete
from gpulife.core.view.look import Look
from gpulife.gpu.engine import (
    DEEPEST,
    KernelChoice,
    KernelName,
    WrongKernel,
    available_kernels,
    check_choice,
    fastest_kernel,
    limits,
    verify_all,
)
from gpulife.gpu.export import timing
from gpulife.gpu.gl.context import headless_gpu
from gpulife.gpu.gl.device import Gpu

Size = tuple[int, int]
Say = Callable[[str], None]
SPARSE_GENERATIONS = 2048
OLD_AT = 4096  # The old soup is timed from this generation to twice that.
# Each frame that is timed has a number of cells along a pixel's side, and a look.
FRAMES = {
    "trails_on": (1, Look()),
    "trails_off": (1, Look(trails=0)),
    "16_cells_a_pixel": (4, Look()),
    "64_cells_a_pixel": (8, Look()),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--size",
        type=options.typed(parsing.size),
        metavar="WxH",
        help="of the soups (16384x16384; without a GPU 8192x8192, and 4096x4096 for the old one)",
    )
    options.add(parser, "kernel", default="auto", help="time only this one (auto: both)")
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")


def main(args: argparse.Namespace) -> None:
    gpu = headless_gpu()
    check_choice(gpu, args.kernel)
    large = limits.largest_like(gpu, 16384, 16384)
    sizes = {
        "dense_size": args.size or ((8192, 8192) if gpu.is_software else large),
        "old_size": args.size or ((4096, 4096) if gpu.is_software else large),
        "sparse_size": (min(large), min(large)),
    }

    def say(line: str) -> None:
        if not args.json:
            print(line, flush=True)

    say(f"{gpu.name}, OpenGL {gpu.version}")
    faults = {kernel: verify_all(gpu, kernel) for kernel in available_kernels(gpu)}
    for kernel, fault in faults.items():
        say(f"check     {fault or f'the {kernel} kernel agrees with the CPU'}")
    figures = {**_machine(gpu), **sizes, "check": {name: fault or "passed" for name, fault in faults.items()}}
    if not faults["fragment"]:  # Without that kernel no board can be stepped.
        figures["auto_kernel"] = complete(fastest_kernel(gpu))
        say(f"auto      takes the {figures['auto_kernel']} kernel for large grids")
        timed = [kernel for kernel, fault in faults.items() if not fault and args.kernel in ("auto", kernel)]
        figures["kernels"] = {kernel: _time_kernel(gpu, kernel, say, **sizes) for kernel in timed}
        figures["frame_ms"] = _time_frames(gpu, args.kernel, say)
    if args.json:
        print(json.dumps(figures))
    if faults["fragment"]:
        raise WrongKernel(faults["fragment"])


def _machine(gpu: Gpu) -> dict[str, Any]:
    return {
        "renderer": gpu.name,
        "vendor": gpu.context.info["GL_VENDOR"],
        "opengl": gpu.version,
        "software": gpu.is_software,
        "system": f"{platform.system()} {platform.machine()}",
        "cpus": os.cpu_count(),
        "python": platform.python_version(),
    }


def _time_kernel(
    gpu: Gpu, kernel: KernelName, say: Say, dense_size: Size, old_size: Size, sparse_size: Size
) -> dict[str, float]:
    def tell(what: str, size: Size, rate: str, speed: timing.Speed) -> None:
        say(f"{kernel:<9} {what}, {size[0]}x{size[1]}: {rate} a second, host busy {speed.host_share:.0%}")

    timing.warm_up(gpu, kernel)
    with closing(timing.soup(gpu, dense_size, kernel)) as board:
        complete(board.advance(DEEPEST))  # The first pass is not timed, because it also plans the rest.
        dense = timing.speed_of(board, 256 if gpu.is_software else 1024)
    tell("young soup", dense_size, f"{dense.updates_per_second / 1e9:,.1f} billion cell updates", dense)
    with closing(timing.soup(gpu, old_size, kernel)) as board:
        complete(board.advance(OLD_AT))
        old = timing.speed_of(board, OLD_AT)
    tell("old soup", old_size, f"{old.generations_per_second:,.0f} generations", old)
    with closing(timing.long_run(gpu, sparse_size[0], kernel)) as board:
        sparse = timing.speed_of(board, SPARSE_GENERATIONS)
    tell("run:2000", sparse_size, f"{sparse.generations_per_second:,.0f} generations", sparse)
    return {
        "dense_updates_per_second": dense.updates_per_second,
        "dense_host_share": dense.host_share,
        "old_generations_per_second": old.generations_per_second,
        "old_host_share": old.host_share,
        "sparse_generations_per_second": sparse.generations_per_second,
        "sparse_host_share": sparse.host_share,
    }


def _time_frames(gpu: Gpu, kernel: KernelChoice, say: Say) -> dict[str, float]:
    """Returns the milliseconds that each of FRAMES takes, but for those whose grid the GPU cannot hold."""
    frames = {}
    for name, (block, look) in FRAMES.items():
        size = timing.SCREEN[0] * block, timing.SCREEN[1] * block
        if limits.soup_fits(gpu, size):
            with closing(timing.soup(gpu, size, kernel)) as board:
                frames[name] = 1000 * timing.frame_seconds(board, look)
            say(f"frame     1920x1080 of soup, {name.replace('_', ' ')}: {frames[name]:.1f} ms")
    return frames
