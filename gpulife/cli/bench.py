"""Measure this machine: both kernels, dense and sparse, and frame times."""

import argparse
import json
from contextlib import closing

from gpulife.cli import options
from gpulife.core.look import Look
from gpulife.gpu import limits, timing
from gpulife.gpu.context import headless_gpu
from gpulife.gpu.kernels import available_kernels

_SPARSE_GENERATIONS = 2048


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--size",
        type=options.size,
        metavar="WxH",
        help="of the dense soup (16384x16384; without a GPU 8192x8192)",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")


def main(args: argparse.Namespace) -> None:
    gpu = headless_gpu()
    size = args.size or ((8192, 8192) if gpu.is_software else (16384, 16384))
    side = min(limits.largest_like(gpu, 16384, 16384))

    def say(line: str) -> None:
        if not args.json:
            print(line, flush=True)

    say(f"{gpu.name}, OpenGL {gpu.version}")
    kernels = {}
    for kernel in available_kernels(gpu):
        with closing(timing.soup(gpu, size, kernel)) as board:
            dense = timing.dense_rate(board, 256 if gpu.is_software else 1024)
        say(f"{kernel:<9} dense, {size[0]}x{size[1]} soup: {dense / 1e9:,.1f} billion cell updates a second")
        with closing(timing.long_run(gpu, side, kernel)) as board:
            sparse = _SPARSE_GENERATIONS / timing.step_seconds(board, _SPARSE_GENERATIONS)
        say(f"{kernel:<9} sparse, run:2000 on {side}x{side}: {sparse:,.0f} generations a second")
        kernels[kernel] = {"dense_updates_per_second": dense, "sparse_generations_per_second": sparse}

    frames = {}
    for name, look in {"trails_on": Look(), "trails_off": Look(trails=0)}.items():
        with closing(timing.soup(gpu, timing.SCREEN)) as board:
            frames[name] = 1000 * timing.frame_seconds(board, look)
        say(f"frame     1920x1080 soup, {name.replace('_', ' ')}: {frames[name]:.1f} ms")
    if args.json:
        sizes = {"dense_size": size, "sparse_size": (side, side)}
        print(
            json.dumps(
                {"renderer": gpu.name, "opengl": gpu.version, **sizes, "kernels": kernels, "frame_ms": frames}
            )
        )
