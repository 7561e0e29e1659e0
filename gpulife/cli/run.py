"""Step a board, then print or save it."""

import argparse
import json
from contextlib import closing
from pathlib import Path
from typing import Any

from gpulife.cli import options
from gpulife.cli.console import tell, with_progress
from gpulife.core.objects.fates import Fate, listed
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage import files
from gpulife.core.system import places, signals
from gpulife.core.system.errors import Fatal, GpulifeError
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.analysis import fate
from gpulife.gpu.engine import Board, Outgrown, open_board
from gpulife.gpu.gl.context import headless_gpu


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_grid(parser)
    options.add(parser, "generations", required=True)
    parser.add_argument(
        "--until-settled", action="store_true", help="stop once only ash and escaping ships are left"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=".rle, .mc, .cells, .lif (or .gz) or .npz"
    )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def main(args: argparse.Namespace) -> None:
    loaded = options.load_pattern(args)
    wanted = options.grid_options(args)
    if args.output:
        files.check_savable(args.output, wanted.rule or (loaded and loaded.rule) or LIFE)
    board = complete(open_board(headless_gpu(), loaded, wanted))
    # Whichever signal asks the program to end, it first saves and prints what it has reached.
    with signals.held_back(signals.ENDINGS), closing(board):
        try:
            found = _step(board, args.generations, args.until_settled)
        except Outgrown:
            _save(board, args.output)
            raise
        _save(board, args.output)
        result = _describe(board)
        if args.until_settled:
            result |= {"settled_at": found and found.settled_at, "period": found and found.period}
        if found and found.escaping and not args.json:
            result["escapes"] = listed(found.ships)
        lines = (f"{key + ':':<12}{'none' if value is None else value}" for key, value in result.items())
        print(json.dumps(result) if args.json else "\n".join(lines), flush=True)


def _step(board: Board, generations: int, until_settled: bool) -> Fate | None:
    """Steps the board until it is done or interrupted. Returns its fate, if that was asked for and found."""
    start = board.generation
    job: Job[Any] = fate.settle(board, generations) if until_settled else board.advance(generations)
    try:
        outcome = with_progress(
            job, generations, lambda: board.generation - start, stopped_by=signals.ENDINGS
        )
    except KeyboardInterrupt:
        tell(f"stopped at generation {board.generation}")
        return None
    return outcome.fates.get(0) if until_settled else None


def _describe(board: Board) -> dict[str, object]:
    bounds = board.bounds
    x, y = board.grid.corner
    grid = board.grid.grown_to(bounds)
    return {
        "generation": board.generation,
        "population": board.population,
        "width": grid.width,
        "height": grid.height,
        "rule": str(board.rule),
        "bounds": bounds and list(bounds.moved(-x, -y)),
    }


def _save(board: Board, path: Path | None) -> None:
    """Saves the board, if there is a path.

    Some failures show only now, after what may have been hours of stepping. The board is then rescued into an
    .npz file, which the error names.
    """
    if path is None:
        return
    try:
        files.save(path, board.snapshot())
    except Fatal:
        raise
    except GpulifeError as error:
        folder = path.parent if isinstance(error, files.TooLargeForText) else places.autosave_folder()
        rescue = places.unused_path(folder, path.name, ".npz")
        try:
            files.save(rescue, board.snapshot())
        except GpulifeError:
            rescue.unlink()
            raise error from None
        raise GpulifeError(f"{error}; the board is in {rescue} instead") from None
