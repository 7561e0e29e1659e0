"""Show the renderer, its OpenGL version, the largest grid and the kernel in use."""

import argparse
import math

from gpulife.core.cells.geometry import TILE
from gpulife.core.storage import library
from gpulife.core.system import places
from gpulife.core.system.jobs import complete
from gpulife.gpu.engine import available_kernels, fastest_kernel, limits
from gpulife.gpu.gl.context import headless_gpu


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds nothing, because this subcommand has no arguments."""


def main(args: argparse.Namespace) -> None:
    gpu = headless_gpu()
    tiles = limits.most_tiles(gpu)
    side = math.isqrt(tiles) * TILE
    fastest = complete(fastest_kernel(gpu))
    facts = {
        "renderer": gpu.name + (" (software: no GPU in use)" if gpu.is_software else ""),
        "OpenGL": gpu.version,
        "largest grid": f"{side}x{side} if full, or any with cells in {tiles:,} tiles",
        "kernels": ", ".join(available_kernels(gpu)),
        "in use": "compute on large grids, else fragment" if fastest == "compute" else fastest,
        "settings": places.settings_file(),
        "autosaves": places.autosave_folder(),
        "patterns": library.user_folder(),
        "pictures": places.pictures_folder(),
    }
    for name, fact in facts.items():
        print(f"{name + ':':<14}{fact}")
