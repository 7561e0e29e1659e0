"""Writes a window's autosave, and moves aside one that another window left."""

from contextlib import suppress
from itertools import pairwise

from gpulife.core import files, places
from gpulife.core.errors import GpulifeError
from gpulife.core.formats import Snapshot


class Autosave:
    def __init__(self) -> None:
        self._paths = places.autosave_files()
        self._written: int | None = None  # when, which tells this window's file from another's

    def write(self, snapshot: Snapshot) -> tuple[str, ...]:
        latest = self._paths[0]
        try:
            latest.parent.mkdir(parents=True, exist_ok=True)
            if self._modified() not in (None, self._written):
                for older, newer in pairwise(reversed(self._paths)):
                    with suppress(FileNotFoundError):
                        newer.replace(older)
        except OSError as error:
            raise GpulifeError(f"cannot autosave in {latest.parent}: {error.strerror}") from None
        warnings = files.save(latest, snapshot)
        self._written = self._modified()
        return warnings

    def _modified(self) -> int | None:
        with suppress(FileNotFoundError):
            return self._paths[0].stat().st_mtime_ns
        return None
