"""Saves a board in the format that the file's suffix names."""

from __future__ import annotations

import gzip
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from gpulife.core.cells.packing import TooManyWords
from gpulife.core.cells.runs import TooManyRuns, TooWide
from gpulife.core.formats import Document, Snapshot
from gpulife.core.formats.life import life106, macrocell_writer, plaintext, rle
from gpulife.core.formats.limits import MAX_TEXT_BYTES, TooLargeForText, most_unzipped
from gpulife.core.formats.snapshot import write as write_snapshot
from gpulife.core.rules.rule import LIFE, Rule
from gpulife.core.storage.atomic import StrPath, atomic_write, check_writable, checked_path, shown
from gpulife.core.system.errors import GpulifeError

__all__ = ["TooLargeForText", "check_savable", "save"]

_Writer = Callable[[Document], Iterator[bytes]]
_TEXT_FORMATS: dict[str, tuple[str, _Writer]] = {
    ".rle": ("RLE", rle.write),
    ".mc": ("macrocell", macrocell_writer.write),
    ".cells": ("plaintext", plaintext.write),
    ".lif": ("Life 1.06", life106.write),
    ".life": ("Life 1.06", life106.write),
}
_WITH_STATES = (".rle", ".mc", ".npz")
_GZIP_LEVEL = 2  # The default level is ten times slower on a soup, for a file that is a tenth smaller.


def save(path: StrPath, snapshot: Snapshot) -> None:
    suffix, zipped = _suffix_of(path)
    with atomic_write(path) as file:
        if suffix == ".npz":
            write_snapshot(file, snapshot)
            return
        name, write = _TEXT_FORMATS[suffix]
        try:
            document = snapshot.to_document()
            if document.cells.dying and suffix not in _WITH_STATES:
                raise _lost_states(path, name, snapshot.rule)
            _write_text(file, write(document), zipped)
        except (TooLargeForText, TooManyRuns, TooManyWords, TooWide):
            raise TooLargeForText(
                f"{shown(path)}: the board is too large or dense for {name}; save it as .npz"
            ) from None


def check_savable(path: StrPath, rule: Rule = LIFE) -> None:
    """Raises an error unless every board under this rule, if not too large, could be saved there."""
    check_writable(path)
    suffix, _ = _suffix_of(path)
    if rule.states > 2 and suffix not in _WITH_STATES:
        raise _lost_states(path, _TEXT_FORMATS[suffix][0], rule)


def _lost_states(path: StrPath, name: str, rule: Rule) -> GpulifeError:
    return GpulifeError(
        f"{shown(path)}: {name} has only live and dead cells, but {rule} has {rule.states} states; "
        "save it as .rle, .mc or .npz"
    )


def _write_text(file: BinaryIO, chunks: Iterator[bytes], zipped: bool) -> None:
    with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) if zipped else nullcontext(file) as stream:
        written = 0
        for chunk in chunks:
            written += stream.write(chunk)
            if written > MAX_TEXT_BYTES:
                raise TooLargeForText("it would be too large to open again")
    if zipped and written > most_unzipped(file.tell()):
        raise TooLargeForText("it would expand too far to open again")


def _suffix_of(path: StrPath) -> tuple[str, bool]:
    """Returns the suffix that names the format, and whether .gz follows it."""
    name = Path(checked_path(path)).name.lower()
    suffix = "".join(name.removesuffix(".gz").rpartition(".")[1:])
    if suffix in _TEXT_FORMATS or name.endswith(".npz"):
        return suffix, name.endswith(".gz")
    raise GpulifeError(
        f"cannot tell the format of {shown(path)}: "
        "end the name with .rle, .mc, .cells or .lif (add .gz to compress), or with .npz"
    )
