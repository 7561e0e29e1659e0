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
from gpulife.core.formats import Document, Snapshot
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
    if args.resume and (args.pattern or args.soup):
        raise GpulifeError("--resume brings back a whole board: leave out the pattern and --soup")
    folder = _path_named(args.pattern, Path.is_dir) if args.ambient or args.screensaver else None
    loaded: Document | Snapshot | None = None
    skipped: tuple[str, ...] = ()
    if args.resume:
        loaded, skipped = _resumed(args)
    elif not folder:
        loaded = options.load_pattern(args)
    if args.output:
        files.check_savable(args.output, args.rule or (loaded and loaded.rule) or LIFE)
    source = autosave.file_of(loaded) if args.resume else _path_named(args.pattern, Path.is_file)
    origin = {"source": source, "is_resumed": args.resume, "warnings": skipped, "folder": folder}
    for warning in show(vars(args), loaded=loaded, output=args.output, **origin):
        tell(f"warning: {warning}")


def show(values: Mapping[str, Any], **others: Any) -> list[str]:
    """Opens the window, and returns the warnings that are left to print once it has closed.

    `values` are the parsed options, and `others` are further fields of `Launch`.
    """
    # This is imported late, so that no other command loads a window library.
    from gpulife.ui.app import run_window

    grid = replace(GridOptions(seed=random.getrandbits(63)), **table.picked(values, table.GRID))
    window = table.picked(values, table.WINDOW)
    choices = table.picked(values, table.LOOK)
    if "speed" in window:
        choices["speed"] = window.pop("speed")
    window["overlays"] = not window.pop("no_panel", False)
    window.setdefault("play", bool(grid.soup))
    return run_window(Launch(grid=grid, choices=choices, **window, **others))


def _resumed(args: argparse.Namespace) -> tuple[Document | Snapshot | None, tuple[str, ...]]:
    """Returns the newest autosave that can be read to its end, and a warning if a newer one could not."""
    failures: list[str] = []
    for path in autosave.newest_first():
        args.pattern = str(path)
        try:
            loaded = options.load_pattern(args)
            if isinstance(loaded, Snapshot):
                for _ in loaded.tiles():  # Damage shows only when the tiles are read.
                    pass
        except GpulifeError as error:
            failures.append(str(error))
        else:
            return loaded, tuple(f"This is an older autosave: {failure}" for failure in failures[:1])
    raise GpulifeError(failures[0] if failures else "there is no autosaved board to resume yet")


def _path_named(pattern: str | None, is_wanted: Callable[[Path], bool]) -> Path | None:
    """Returns the path that PATTERN names, if it passes `is_wanted`. A bundled name or "-" names no path."""
    if pattern is None or pattern == "-" or library.find(pattern):
        return None
    path = Path(os.path.expanduser(pattern))  # noqa: PTH111 (pathlib's raises for an unknown user)
    return path.absolute() if is_wanted(path) else None
