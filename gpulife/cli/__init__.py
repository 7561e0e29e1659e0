"""The command line.

Each subcommand has a module with `add_arguments` and `main`. That module's docstring is its text in --help.
"""

import argparse
import difflib
import errno
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import metadata
from typing import NoReturn

from gpulife.cli import atlas, bench, census, info, patterns, render, rules, run, window
from gpulife.cli.console import INTERRUPTED, tell
from gpulife.core.system import signals
from gpulife.core.system.errors import GpulifeError, UsageError
from gpulife.gpu.gl.device import explaining_loss

SUBCOMMANDS = {
    "run": run,
    "render": render,
    "census": census,
    "atlas": atlas,
    "patterns": patterns,
    "rules": rules,
    "info": info,
    "bench": bench,
}
# Writing to a closed pipe, as under `| head`, raises the first of these, or on Windows the second.
_CLOSED_PIPE = errno.EPIPE, errno.EINVAL


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        tell(f"{message} (see {self.prog} --help)")
        self.exit(2)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command line, reports any error in one line, and returns the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console's code page may hold few characters.
    try:
        interruptible = signals.handling(signals.INTERRUPTS, signal.default_int_handler)
        with interruptible, explaining_loss(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: tell(f"warning: {message}")
            try:
                return _perform(list(sys.argv[1:] if arguments is None else arguments))
            finally:
                if sys.stdout:
                    sys.stdout.flush()
    except GpulifeError as error:
        tell(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        tell("the computer is out of memory")
    except OSError as error:
        if error.filename:
            tell(f"{error.filename}: {error.strerror}")
            return 1
        if error.errno not in _CLOSED_PIPE:
            tell(f"cannot write the output: {error.strerror or error}")
        # Discard the rest of the output, or Python would try to write it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 1


def _perform(words: list[str]) -> int:
    """Runs the subcommand that the first word names, or else the window, and returns the exit status."""
    name = words.pop(0) if words and words[0] in SUBCOMMANDS else ""
    command = SUBCOMMANDS.get(name, window)
    # Abbreviated flags are not allowed, because a new flag would break the scripts that used them.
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
    args, unknown = parser.parse_known_args(words)
    if unknown:
        hint = "" if name else _subcommand_hint(args.pattern)
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    try:
        status: int = command.main(args) or 0
    except UsageError as error:
        parser.error(str(error))
    return status


def _subcommand_hint(pattern: str | None) -> str:
    """Returns a hint if the window's pattern looks like a misspelt or misplaced subcommand, or else ""."""
    near = difflib.get_close_matches(pattern or "", SUBCOMMANDS, 1)
    return f"; did you mean `gpulife {near[0]} ...`, with that word first?" if near else ""
