"""The autosave folder, which Ctrl+E lists: boards, and the old contents of files that were overwritten.

A file's name holds the time, the window's process, and the kind of file. When the folder is over its budget,
large files are removed first, and then boards that were only played. A drawing takes a few kilobytes, and so
stays.
"""

import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import psutil

from gpulife.core.formats import Document, Snapshot
from gpulife.core.storage import files
from gpulife.core.storage.atomic import atomic_write
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError

# The kinds of autosave are:
#   drawn   a board as it was drawn
#   played  a board that was only stepped, or is mere soup; file names spell this kind "run"
#   part    the tiles that were drawn on, of a large board
#   was     what a file held before it was overwritten
Kind = Literal["drawn", "played", "part", "was"]
BUDGET = 2**30  # bytes
SMALL = 2**20  # A file of this many bytes or more is removed before any smaller one.
LARGEST_COPY = BUDGET // 4
_LEAST_COST = (
    2**17
)  # Every file counts as at least this many bytes, which keeps their number in the thousands.
_ENDINGS: dict[Kind, str] = {"drawn": ".npz", "played": "-run.npz", "part": "-part.npz"}
_KIND_BY_ENDING = {ending: kind for kind, ending in _ENDINGS.items()}
_NAME = re.compile(
    r"\d{8}-\d{6}-[0-9a-f]{6}(?:-p(?P<process>\d{1,9}))?"
    r"(?:(?P<ending>(?:-run|-part)?\.npz)|-was-(?P<original>.+))",
    re.DOTALL,
)
_FILE = "file"  # The attachment of this name holds the path of the board's own file.


class Autosave(NamedTuple):
    path: Path
    written: float
    size: int
    kind: Kind
    process: int | None  # This is the process id of the window that wrote it.
    original: str  # For the kind "was", this is the name of the file that was overwritten.


def new_path(kind: Kind, original: str = "") -> Path:
    ending = f"-was-{original[-50:]}" if kind == "was" else _ENDINGS[kind]
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}-p{os.getpid()}{ending}"
    return places.autosave_folder() / name


def listed() -> list[Autosave]:
    """Returns every autosave, the newest first."""
    found = []
    for path in places.autosave_folder().glob("*"):
        with suppress(OSError):  # Another window may be removing the file.
            if name := _NAME.fullmatch(path.name):
                stat = path.stat()
                process = int(name["process"]) if name["process"] else None
                original = name["original"] or ""
                kind: Kind = "was" if original else _KIND_BY_ENDING[name["ending"]]
                found.append(Autosave(path, stat.st_mtime, stat.st_size, kind, process, original))
    return sorted(found, key=lambda one: one.written, reverse=True)


def newest_first() -> list[Path]:
    """Returns the paths of the autosaves that are whole boards, and so can be resumed."""
    return [one.path for one in listed() if one.kind in ("drawn", "played")]


def write(path: Path, snapshot: Snapshot) -> None:
    _make_folder()
    files.save(path, snapshot)
    _prune()


def keep_copy(original: Path) -> None:
    """Copies a file that is about to be overwritten into the folder, with the same permissions."""
    _make_folder()
    path = new_path("was", original.name)
    with atomic_write(path) as copy, original.open("rb") as source:
        with suppress(OSError):  # There may be no modes on this file system.
            shutil.copymode(original, copy.name)
        shutil.copyfileobj(source, copy)
    _prune()


def with_file(snapshot: Snapshot, file: Path | None) -> Snapshot:
    """Returns the same snapshot with an attachment that says which file its board belongs to."""
    if file is None:
        return snapshot
    name = np.frombuffer(os.fsencode(file.absolute()), np.uint8)
    return replace(snapshot, attachments=lambda: {**snapshot.attachments(), _FILE: name})


def file_of(loaded: Document | Snapshot | None) -> Path | None:
    """Returns the file that an autosaved board belongs to, as `with_file` recorded it, or None."""
    with suppress(GpulifeError, KeyError):
        if isinstance(loaded, Snapshot):
            return Path(os.fsdecode(loaded.attachments()[_FILE].tobytes()))
    return None


def _make_folder() -> None:
    try:
        places.autosave_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GpulifeError(f"cannot autosave in {places.autosave_folder()}: {error.strerror}") from None


def _prune() -> None:
    """Removes autosaves until the folder is within its budget."""
    saves = listed()
    # Whatever their size, each open window keeps its newest file of each kind, and the last drawing stays.
    spared = {(one.process, one.kind): one for one in reversed(saves) if _is_in_use(one)}
    last_drawing = next((one for one in saves if one.kind == "drawn" and not _is_in_use(one)), None)
    removable = [
        one for one in saves if one is not last_drawing and spared.get((one.process, one.kind)) is not one
    ]
    excess = sum(max(one.size, _LEAST_COST) for one in removable) - BUDGET
    for one in sorted(removable, key=lambda one: (one.size < SMALL, one.kind != "played", one.written)):
        if excess > 0:
            excess -= max(one.size, _LEAST_COST)
            with suppress(OSError):
                one.path.unlink()


def _is_in_use(one: Autosave) -> bool:
    """Returns whether the window that wrote an autosave is still open.

    A process that began after the file was written is another one, which merely has the same id.
    """
    with suppress(psutil.Error):
        return one.process is not None and psutil.Process(one.process).create_time() <= one.written + 1
    return False
