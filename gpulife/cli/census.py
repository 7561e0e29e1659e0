"""Count the objects on a board, commonest first."""

import argparse
import json
from contextlib import closing

from gpulife.cli import options
from gpulife.cli.console import tell, with_progress
from gpulife.core.objects import sparse
from gpulife.core.system.jobs import complete
from gpulife.gpu.analysis.census import take_census
from gpulife.gpu.engine import open_board
from gpulife.gpu.gl.context import headless_gpu


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_grid(parser)
    options.add(parser, "generations", default=0, help="how many to run first")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def main(args: argparse.Namespace) -> None:
    grid = options.grid_options(args)
    loaded = options.load_pattern(args)
    with closing(complete(open_board(headless_gpu(), loaded, grid))) as board:
        sparse.check_supports(board.rule)  # Refuse the rule before stepping, which may take long.
        start = board.generation
        with_progress(board.advance(args.generations), args.generations, lambda: board.generation - start)
        shares_done = [0.0]
        counting = take_census(board, None, shares_done.append)
        kinds = with_progress(counting, 100, lambda: int(100 * shares_done[-1]), "%")
    if args.json:
        print(json.dumps([kind.as_json() for kind in kinds]))
    elif kinds:
        for kind in kinds:
            print(f"{kind.count:>11,}  {kind.apgcode:<24} {kind.name or ''}".rstrip())
    else:
        tell("the board is empty")
