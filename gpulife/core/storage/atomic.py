"""Writes any file so that a failure leaves the old one whole."""

from __future__ import annotations

import functools
import os
import platform
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from gpulife.core.system.errors import GpulifeError
from gpulife.core.system.plain_text import plain
from gpulife.core.system.signals import cleaning_up_first

StrPath = str | os.PathLike[str]
_MACHINE = f"gpulife{zlib.crc32(os.fsencode(platform.node())):08x}"


def checked_path(path: StrPath) -> str:
    """Returns the path as text, and refuses anything that is not a str or a Path."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str):
        raise GpulifeError(f"a file is named by a str or a Path, not by {type(name).__name__}")
    return name


def check_writable(path: StrPath) -> None:
    """Raises now what `atomic_write` would raise later. To find that out, it makes and removes a file."""
    with explained(path), _temporary_beside(_target(path)):
        pass


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Gives a file that takes the path's place only once the block has finished and the data is on disk."""
    with explained(path):
        target = _target(path)
        with _temporary_beside(target) as file:
            with suppress(OSError):  # There may be no old file, or no modes on this file system.
                shutil.copymode(target, file.name)
            yield file
            file.flush()
            os.fsync(file.fileno())
            file.close()
            Path(file.name).replace(target)


def _target(path: StrPath) -> Path:
    """Returns the file that the path leads to, or raises OSError if that may not be replaced."""
    if "\0" in os.fspath(path):
        raise OSError("the name holds a NUL character")
    target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise OSError("it is a folder")
    if not target.parent.is_dir():
        raise OSError(f"there is no folder {shown(target.parent)}")
    if target.exists() and not target.is_file():
        raise OSError("it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("the file is read-only")
    return target


@contextmanager
def _temporary_beside(target: Path) -> Iterator[BinaryIO]:
    # This does not use tempfile, whose files ignore the umask and are readable by their owner alone.
    _remove_abandoned(target.parent)
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(6)}.{_MACHINE}-{os.getpid()}.tmp")
    with cleaning_up_first():
        try:
            with temporary.open("xb") as file:
                yield file
        finally:
            with suppress(OSError):
                temporary.unlink()


@functools.cache
def _remove_abandoned(folder: Path) -> None:
    """Removes the temporary files of processes that were killed while they wrote.

    It leaves those of other machines that share the folder, because their processes cannot be seen from here.
    """
    with suppress(OSError):
        for temporary in folder.glob(f".*.{_MACHINE}-*.tmp"):
            process = temporary.stem.rpartition("-")[2]
            if re.fullmatch(r"[0-9]{1,9}", process) and not psutil.pid_exists(int(process)):
                temporary.unlink(missing_ok=True)


@contextmanager
def explained(path: StrPath) -> Iterator[None]:
    """Turns an OSError in the block into a GpulifeError that says which file could not be written."""
    try:
        yield
    except OSError as error:
        raise GpulifeError(f"cannot write {shown(path)}: {error.strerror or error}") from None


def shown(path: StrPath) -> str:
    return plain(os.fspath(path))
