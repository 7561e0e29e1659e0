"""Finds the pattern that a user means by a name, a path, an apgcode or "-"."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import IO

from PIL import Image

from gpulife.core.formats import Document, Overrides, Snapshot, archive, parse, picture
from gpulife.core.formats.detection import NOT_AN_IMAGE, as_document, parse_lazily, parse_zip
from gpulife.core.formats.life import apgcode
from gpulife.core.formats.overrides import NO_OVERRIDES
from gpulife.core.formats.text import read_limited
from gpulife.core.storage import library
from gpulife.core.storage.atomic import checked_path
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.system.plain_text import plain

__all__ = ["as_document", "image_at", "load"]


def load(source: str | os.PathLike[str], overrides: Overrides = NO_OVERRIDES) -> Document | Snapshot:
    """Loads a bundled name, a path, an apgcode, or "-" for standard input.

    A bundled name wins over a file of that name, which "./name" opens.
    """
    if isinstance(source, os.PathLike):
        return _load_file(checked_path(source), overrides)
    if not isinstance(source, str):
        raise GpulifeError(f"a pattern is given by a name or a path, not by {type(source).__name__}")
    if source == "-":
        if sys.stdin is None:
            raise GpulifeError("there is no standard input to read a pattern from")
        return _load_stream(sys.stdin.buffer, "standard input", overrides)
    if (bundled := library.find(source)) is not None:
        if overrides.width or overrides.dither:
            raise GpulifeError(NOT_AN_IMAGE)
        return bundled
    if os.path.lexists(source):
        return _load_file(source, overrides)
    if apgcode.matches(source.strip()):
        return parse(source, "apgcode", overrides)
    if "/" in source or os.sep in source:
        return _load_file(source, overrides)
    near = library.suggestions(source)
    advice = f"did you mean {' or '.join(near)}?" if near else "`gpulife patterns` lists the names"
    raise GpulifeError(f"no such file or bundled pattern: {source[:200]!r}; {advice}")


def image_at(path: str | os.PathLike[str]) -> Image.Image | None:
    """Returns the image in that file, or None if the file is of another kind."""
    name = checked_path(path)
    try:
        with Path(os.path.expanduser(name)).open("rb") as file:  # noqa: PTH111
            if not picture.MAGIC.match(file.peek(4096)):
                return None
            data = _read(file, plain(name))
    except (OSError, ValueError) as error:
        raise GpulifeError(f"cannot read {plain(name)}: {getattr(error, 'strerror', error)}") from None
    with naming(plain(name)):
        return picture.opened(data)


def _load_file(name: str, overrides: Overrides) -> Document | Snapshot:
    source = plain(name)
    try:
        path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 (pathlib's raises for an unknown user)
        if path.is_dir():
            raise GpulifeError(f"{source} is a folder, not a pattern file")
        file = path.open("rb")
    except (OSError, ValueError) as error:
        raise GpulifeError(f"cannot read {source}: {getattr(error, 'strerror', error)}") from None
    with file:
        try:
            streamed = file.seekable() and file.peek(4).startswith(archive.MAGIC)
        except OSError as error:
            raise GpulifeError(f"cannot read {source}: {error.strerror}") from None
        if streamed:
            return parse_zip(lambda: path.open("rb"), source, overrides)
        return _load_stream(file, source, overrides)


def _load_stream(file: IO[bytes], source: str, overrides: Overrides) -> Document | Snapshot:
    return parse_lazily(_read(file, source), source, overrides)


def _read(file: IO[bytes], source: str) -> bytes:
    try:
        return read_limited(file)
    except OSError as error:
        raise GpulifeError(f"cannot read {source}: {error.strerror}") from None
    except GpulifeError as error:
        raise GpulifeError(f"{source}: {error}") from None
