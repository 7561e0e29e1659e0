"""Write a picture or a film of a board."""

import argparse
from contextlib import closing
from pathlib import Path

from gpulife.cli import options
from gpulife.cli.console import with_progress
from gpulife.core import media
from gpulife.core.camera import LARGEST_CELL
from gpulife.core.jobs import Job, complete
from gpulife.core.look import Look
from gpulife.gpu import studio
from gpulife.gpu.context import headless_gpu
from gpulife.gpu.opening import grid_for, open_board

_DEFAULT_SIZE = (256, 256)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_grid(parser)
    options.add_look(parser)
    count = options.number(int, 1)
    parser.add_argument(
        "--generations", type=options.number(int, 0), required=True, metavar="N", help="how many to run"
    )
    parser.add_argument(
        "--cell-size",
        type=options.number(int, 1, LARGEST_CELL),
        metavar="PX",
        help="default: up to 8, by grid",
    )
    parser.add_argument("--every", type=count, default=1, metavar="N", help="generations a frame of film")
    parser.add_argument(
        "--fps", type=options.number(float, 1, 240), default=30, help="frames a second of film"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=".png, .gif or .mp4")


def main(args: argparse.Namespace) -> None:
    wanted, look = options.grid_options(args), Look(**options.look_choices(args))
    media.check_output(args.output, (".png", ".gif", ".mp4"))
    loaded, gpu = options.load_pattern(args.pattern), headless_gpu()
    grid = grid_for(gpu, loaded, wanted, _DEFAULT_SIZE)
    cell_size = args.cell_size or studio.default_cell_size(grid)
    studio.check_size(grid, cell_size)
    with (
        closing(complete(open_board(gpu, loaded, wanted, _DEFAULT_SIZE))) as board,
        closing(studio.Studio(board, look, cell_size)) as camera,
    ):
        start = board.generation

        def picture() -> Job[None]:
            yield from camera.advance(args.generations)
            media.save_png(args.output, camera.image())

        def film() -> Job[None]:
            with media.film(args.output, grid.rect.scaled(cell_size)[2:], args.fps) as add:
                add(camera.image())
                for done in range(0, args.generations, args.every):
                    yield from camera.advance(min(args.every, args.generations - done))
                    add(camera.image())

        job = picture() if args.output.suffix.lower() == ".png" else film()
        with_progress(job, args.generations, lambda: board.generation - start)
