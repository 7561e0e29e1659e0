"""Write a picture or a film of a board."""

import argparse
import os
import re
import sys
from contextlib import closing
from pathlib import Path

from gpulife.cli import options
from gpulife.cli.console import tell, with_progress
from gpulife.core.options import table
from gpulife.core.options.render_options import RenderOptions
from gpulife.core.system.errors import UsageError
from gpulife.core.system.jobs import complete
from gpulife.core.view.camera import DEFAULT_CELL, SMALLEST_CELL, cells_to_fill
from gpulife.gpu.engine import grid_for, is_sized, open_board
from gpulife.gpu.export import render_job
from gpulife.gpu.gl.context import headless_gpu

_DEFAULT_SIZE = (256, 256)
_FITTED_SOUP_CELL = 1 / 4  # pixels, where a zoom is to fit a soup that has no size


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_grid(parser)
    options.add_look(parser)
    options.add(parser.add_argument_group("picture and film"), *table.RENDER, source=table.RENDER)
    parser._negative_number_matcher = re.compile(r"-\d")  # This lets --centre take -5,3.
    kinds = ".png, .gif or .mp4; frames/%%04d.png for numbered frames; - for PPM frames on standard output"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=kinds)


def main(args: argparse.Namespace) -> None:
    if args.generations is None and not (args.loop or args.seconds or args.zoom or args.flight):
        raise UsageError("the following arguments are required: --generations, or --seconds")
    chosen = RenderOptions.of(vars(args))
    wanted = options.grid_options(args)
    for warning in render_job.check(chosen, args.output):
        tell(f"warning: {warning}")
    loaded = options.load_pattern(args)
    gpu = headless_gpu()
    at_least = _DEFAULT_SIZE
    if chosen.resolution and not (is_sized(loaded, wanted) or (loaded and (chosen.fit or chosen.flies))):
        # Nothing else decides the size of the grid, so it is made to fill the picture.
        at_least = cells_to_fill(chosen.resolution, chosen.cell_size or _widest_cell_size(chosen))
    render_job.check_whole_grid(grid_for(loaded, wanted, at_least), chosen, args.output)
    with closing(complete(open_board(gpu, loaded, wanted, at_least))) as board:
        job = render_job.RenderJob(board, chosen, args.output)
        try:
            with_progress(job.run(), lambda: job.total, lambda: job.done)
        except BrokenPipeError:  # The reader of `-o -` has had enough, which is no failure.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _widest_cell_size(chosen: RenderOptions) -> float:
    sizes = [size or _FITTED_SOUP_CELL for size in chosen.zoom or ()] + [
        view.cell_size for view in chosen.flight
    ]
    return max(SMALLEST_CELL, min(sizes, default=DEFAULT_CELL))
