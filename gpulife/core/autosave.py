"""Autosaves. Each drawing has a file of its own, so that no window overwrites another's."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from gpulife.core import files, places
from gpulife.core.errors import GpulifeError
from gpulife.core.formats import Snapshot

_KEPT = 6


def new_path() -> Path:
    return places.autosave_folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.npz"


def newest_first() -> list[Path]:
    written = {}
    for path in places.autosave_folder().glob("????????-??????-??????.npz"):
        with suppress(OSError):  # another window may be removing it
            written[path] = path.stat().st_mtime_ns
    return sorted(written, key=written.__getitem__, reverse=True)


def write(path: Path, snapshot: Snapshot) -> tuple[str, ...]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GpulifeError(f"cannot autosave in {path.parent}: {error.strerror}") from None
    warnings = files.save(path, snapshot)
    for old in [other for other in newest_first() if other != path][_KEPT - 1 :]:
        with suppress(OSError):
            old.unlink()
    return warnings
