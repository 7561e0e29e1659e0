"""Gives argparse the options of core/options/table.py."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from gpulife.cli.console import tell
from gpulife.core.formats import Document, Snapshot
from gpulife.core.formats.detection import NOT_AN_IMAGE
from gpulife.core.options import table
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.engine import GridOptions

T = TypeVar("T")


def typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Wraps a parser as an argparse type, so that argparse reports the parser's own message."""

    def parsed(text: str) -> T:
        try:
            return parse(text)
        except GpulifeError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parsed


def add(
    parser: argparse._ActionsContainer, *names: str, source: table.Table = table.ALL, **changes: Any
) -> None:
    """Adds the table's options of these names to a parser.

    A film's speed and the window's differ, so `source` says which table is meant.
    `changes` are keywords for argparse's `add_argument`. An option that the user does not give is None,
    unless they include a default.
    """
    for name in names:
        parse, metavar, help = source[name]
        how: dict[str, Any]
        if metavar is None:
            # The window remembers its look, so the look's switches also need a --no- form.
            how = {"action": argparse.BooleanOptionalAction if name in table.LOOK else "store_true"}
        else:
            # A bad rule or flight is an ordinary error, as a bad pattern file is, and not wrong usage.
            how = {"type": parse if name in ("rule", "flight") else typed(parse), "metavar": metavar}
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, **{"default": None, "help": help, **how, **changes})


def add_grid(parser: argparse.ArgumentParser) -> None:
    kinds = "a bundled name, a file, an apgcode, or - for standard input"
    parser.add_argument("pattern", nargs="?", metavar="PATTERN", help=kinds)
    add(parser.add_argument_group("grid"), *table.GRID, *table.IMAGE)


def add_look(parser: argparse.ArgumentParser) -> None:
    add(parser.add_argument_group("look"), *table.LOOK)


def grid_options(args: argparse.Namespace) -> GridOptions:
    return GridOptions(**table.picked(vars(args), table.GRID))


def load_pattern(args: argparse.Namespace) -> Document | Snapshot | None:
    """Loads the PATTERN argument and prints its warnings. Returns None if no pattern was given."""
    overrides = replace(grid_options(args).overrides, **table.picked(vars(args), table.IMAGE))
    if args.pattern is None and (overrides.width or overrides.dither):
        raise GpulifeError(NOT_AN_IMAGE)
    loaded = None if args.pattern is None else sources.load(args.pattern, overrides)
    for warning in loaded.warnings if loaded else ():
        tell(f"warning: {warning}")
    return loaded
