"""The command line. Each subcommand has a module with `add_arguments` and `main`."""

import argparse
import difflib
import os
import sys
from collections.abc import Sequence
from importlib import metadata
from typing import NoReturn

from gpulife.cli import atlas, bench, info, patterns, render, run, window
from gpulife.cli.console import INTERRUPTED, tell
from gpulife.core.errors import GpulifeError

SUBCOMMANDS = {
    "run": run,
    "render": render,
    "atlas": atlas,
    "patterns": patterns,
    "info": info,
    "bench": bench,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        tell(f"{message} (see {self.prog} --help)")
        self.exit(2)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in SUBCOMMANDS else ""
    command = SUBCOMMANDS.get(name, window)
    # No abbreviations: a new flag would break the scripts that used them.
    parser = _Parser(
        prog=f"gpulife {name}".strip(),
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if not name:
        parser.add_argument("--version", action="version", version=f"gpulife {metadata.version('gpulife')}")
        listed = (f"  gpulife {key:<9} {module.__doc__}" for key, module in SUBCOMMANDS.items())
        parser.epilog = "\n".join(["without a window:", *listed])
    command.add_arguments(parser)
    try:
        args, unknown = parser.parse_known_args(words)
        if unknown:
            parser.error(f"unrecognized arguments: {' '.join(unknown)}{'' if name else _meant(args.pattern)}")
        status: int = command.main(args) or 0
        sys.stdout.flush()
        return status
    except GpulifeError as error:
        tell(str(error))
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _meant(pattern: str | None) -> str:
    """A misspelt or misplaced subcommand is taken for the window's pattern."""
    near = difflib.get_close_matches(pattern or "", SUBCOMMANDS, 1)
    return f"; did you mean `gpulife {near[0]} ...`, with that word first?" if near else ""
