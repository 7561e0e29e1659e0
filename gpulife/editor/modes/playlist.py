"""Reads the files in a folder for the wall display, one after another, round and round."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gpulife.core.formats import Document, Overrides, Snapshot
from gpulife.core.storage import sources


class _File(NamedTuple):
    path: Path
    written: int  # nanoseconds


class Playlist:
    """The folder is listed afresh for each round, so files can come and go meanwhile."""

    def __init__(self, folder: Path, overrides: Overrides) -> None:
        self._folder, self._overrides = folder, overrides
        self._round: Iterator[_File] = iter(())
        self._skipped: set[_File] = set()
        self._last: _File | None = None

    @property
    def name(self) -> str:
        """The name of the file that was last read, or else the folder's path."""
        return self._last.path.name if self._last else str(self._folder)

    def read_next(self) -> Document | Snapshot | None:
        """Returns the next file's pattern, or None if there is nothing to play. This waits for the disk, so
        call it in a thread."""
        self._last = next(self._round, None)
        if not self._last:
            self._round = self._files()
            self._last = next(self._round, None)
        return sources.load(self._last.path, self._overrides) if self._last else None

    def skip_last(self) -> bool:
        """Leaves the last file out until it is written again, and returns whether there was such a file."""
        if self._last:
            self._skipped.add(self._last)
        return self._last is not None

    def _files(self) -> Iterator[_File]:
        for parent, folders, names in os.walk(self._folder):
            folders[:] = _visible(folders)
            for path in (Path(parent, name) for name in _visible(names)):
                with suppress(OSError):  # The file may have gone meanwhile.
                    file = _File(path, path.stat().st_mtime_ns)
                    if path.is_file() and file not in self._skipped:  # Reading a pipe would never end.
                        yield file


def _visible(names: list[str]) -> list[str]:
    return sorted((name for name in names if not name.startswith(".")), key=str.casefold)
