"""Conway's Game of Life on the GPU. Opens a window to paint, stamp and watch in; press H there for help."""

import argparse
import os
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpulife.cli import options
from gpulife.cli.console import tell
from gpulife.core.options import table
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage import autosave, files, library
from gpulife.core.system.errors import GpulifeError, UsageError
from gpulife.editor.launch import Launch
from gpulife.gpu.engine import GridOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_grid(parser)
    options.add_look(parser)
    group = parser.add_argument_group("window")
    options.add(group, *table.WINDOW)
    group.add_argument("--resume", action="store_true", help="bring back the autosaved board")
    group.add_argument("-o", "--output", type=Path, metavar="FILE", help="saved on Ctrl+S and on quitting")


def main(args: argparse.Namespace) -> None:
    if args.output and args.screensaver:
        raise UsageError("--screensaver saves nothing: leave out -o")
    if args.resume:
        if args.pattern or args.soup:
            raise GpulifeError("--resume brings back a whole board: leave out the pattern and --soup")
        args.pattern = next(map(str, autosave.newest_first()), None)
        if args.pattern is None:
            raise GpulifeError("there is no autosaved board to resume yet")
    folder = _path_named(args.pattern, Path.is_dir) if args.ambient or args.screensaver else None
    loaded = None if folder else options.load_pattern(args)
    if args.output:
        files.check_savable(args.output, args.rule or (loaded and loaded.rule) or LIFE)
    source = None if args.resume else _path_named(args.pattern, Path.is_file)
    for warning in show(vars(args), loaded=loaded, source=source, folder=folder, output=args.output):
        tell(f"warning: {warning}")


def show(values: Mapping[str, Any], **others: Any) -> list[str]:
    """Runs the window with parsed options and other fields of Launch. Returns the last warnings."""
    from gpulife.ui.app import run_window  # the only way in to a window library

    grid = replace(GridOptions(seed=random.getrandbits(63)), **table.picked(values, table.GRID))
    window, choices = table.picked(values, table.WINDOW), table.picked(values, table.LOOK)
    if "speed" in window:
        choices["speed"] = window.pop("speed")
    window["overlays"] = not window.pop("no_panel", False)
    window.setdefault("play", bool(grid.soup))
    return run_window(Launch(grid=grid, choices=choices, **window, **others))


def _path_named(pattern: str | None, is_wanted: Callable[[Path], bool]) -> Path | None:
    """Not a bundled name, an apgcode, standard input or a pipe."""
    if pattern is None or pattern == "-" or library.find(pattern):
        return None
    path = Path(os.path.expanduser(pattern))  # noqa: PTH111 (pathlib's raises for an unknown user)
    return path.absolute() if is_wanted(path) else None
