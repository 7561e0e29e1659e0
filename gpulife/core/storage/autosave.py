"""The autosave folder, which Ctrl+E lists: boards, and the old contents of files that were overwritten.

A name holds the time, the window's process, and the kind of file. Over the budget, large files go first,
and then boards that were only run. A drawing takes a few kilobytes, and so stays.
"""

import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple, cast

import numpy as np
import psutil

from gpulife.core.formats import Document, Snapshot
from gpulife.core.storage import files
from gpulife.core.storage.atomic import atomic_write
from gpulife.core.system import places
from gpulife.core.system.errors import GpulifeError

# A board as it was drawn; one that was only run, or is mere soup; the tiles that were drawn on, of a large
# board; or what a file was before it was overwritten.
Kind = Literal["drawn", "run", "part", "was"]
BUDGET = 2**30  # bytes
SMALL = 2**20  # bytes; a larger file is pruned before any that is smaller
LARGEST_COPY = BUDGET // 4
_LEAST_COST = 2**17  # of a file, which keeps their number in the thousands
_NAME = re.compile(
    r"\d{8}-\d{6}-[0-9a-f]{6}(?:-p(?P<process>\d{1,9}))?(?:(?:-(?P<kind>run|part))?\.npz|-was-(?P<original>.+))",
    re.DOTALL,
)
_FILE = "file"  # the attachment that names a board's own file


class Autosave(NamedTuple):
    path: Path
    written: float
    size: int
    kind: Kind
    process: int | None  # of the window that wrote it
    original: str  # the name of the file that it is a copy of, if it is one


def new_path(kind: Kind, original: str = "") -> Path:
    ending = {"drawn": ".npz", "was": f"-was-{original[-50:]}"}.get(kind, f"-{kind}.npz")
    return (
        places.autosave_folder()
        / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}-p{os.getpid()}{ending}"
    )


def listed() -> list[Autosave]:
    """The newest first."""
    found = []
    for path in places.autosave_folder().glob("*"):
        with suppress(OSError):  # another window may be removing it
            if name := _NAME.fullmatch(path.name):
                stat, process = path.stat(), int(name["process"]) if name["process"] else None
                kind = cast(Kind, "was" if name["original"] else name["kind"] or "drawn")
                found.append(
                    Autosave(path, stat.st_mtime, stat.st_size, kind, process, name["original"] or "")
                )
    return sorted(found, key=lambda one: one.written, reverse=True)


def newest_first() -> list[Path]:
    """The whole boards, any of which can be resumed."""
    return [one.path for one in listed() if one.kind in ("drawn", "run")]


def write(path: Path, snapshot: Snapshot) -> None:
    _make_folder()
    files.save(path, snapshot)
    _prune()


def keep_copy(original: Path) -> None:
    """Call before overwriting a file. The copy is as private as the file is."""
    _make_folder()
    path = new_path("was", original.name)
    with atomic_write(path) as copy, original.open("rb") as source:
        with suppress(OSError):  # there may be no modes on this file system
            shutil.copymode(original, copy.name)
        shutil.copyfileobj(source, copy)
    _prune()


def with_file(snapshot: Snapshot, file: Path | None) -> Snapshot:
    """The same snapshot, which also says which file its board belongs to."""
    if file is None:
        return snapshot
    name = np.frombuffer(os.fsencode(file.absolute()), np.uint8)
    return replace(snapshot, attachments=lambda: {**snapshot.attachments(), _FILE: name})


def file_of(loaded: Document | Snapshot | None) -> Path | None:
    """What `with_file` was given for that autosave."""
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
    others = listed()
    # Whatever their size, each open window keeps its newest file of each kind, and the last drawing stays.
    spared = {(one.process, one.kind): one for one in reversed(others) if _is_in_use(one)}
    last = next((one for one in others if one.kind == "drawn" and not _is_in_use(one)), None)
    others = [one for one in others if one is not last and spared.get((one.process, one.kind)) is not one]
    excess = sum(max(one.size, _LEAST_COST) for one in others) - BUDGET
    for one in sorted(others, key=lambda one: (one.size < SMALL, one.kind != "run", one.written)):
        if excess > 0:
            excess -= max(one.size, _LEAST_COST)
            with suppress(OSError):
                one.path.unlink()


def _is_in_use(one: Autosave) -> bool:
    """Whether its window is still open. A process that began after the file was written only has the same
    number."""
    with suppress(psutil.Error):
        return one.process is not None and psutil.Process(one.process).create_time() <= one.written + 1
    return False
