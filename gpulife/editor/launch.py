"""Describes what an editor starts from, and what it needs of its window."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from gpulife.core.formats import Document, Snapshot
from gpulife.gpu.engine import GridOptions


@dataclass(frozen=True)
class Launch:
    loaded: Document | Snapshot | None = None
    grid: GridOptions = field(default_factory=GridOptions)
    choices: Mapping[str, Any] = field(default_factory=dict)  # These settings were given as flags.
    window: tuple[int, int] | None = None  # None means the usual size, within the work area.
    cell_size: float | None = None
    fullscreen: bool = False
    monitor: int | None = None  # It counts from 1, and implies full screen.
    overlays: bool = True
    play: bool = False
    ambient: bool = False
    folder: Path | None = None  # The wall display plays the patterns in it, in place of `loaded`.
    screensaver: bool = False  # The wall display covers all monitors, until there is any input.
    follow: bool = False
    source: Path | None = None  # `loaded` came from this file, or is an autosave that belongs to it.
    is_resumed: bool = False  # `loaded` is an autosave.
    warnings: tuple[str, ...] = ()  # These are shown at once.
    output: Path | None = None  # This pattern is saved here, but none that is opened later.
    hand_back: Path | None = None  # On quitting, whichever board is on the screen is saved here.

    def __post_init__(self) -> None:
        if self.screensaver:
            object.__setattr__(self, "ambient", True)


class Host(Protocol):
    """The editor asks its window for these things."""

    is_fullscreen: bool

    @property
    def content_scale(self) -> float:
        """The number of pixels in the system's unit of length, which is 2 on most HiDPI screens."""

    def ask_path(self, saving: bool, near: Path | None) -> Future[Path | None]: ...

    def read_clipboard(self) -> Future[str]: ...

    def read_clipboard_picture(self) -> Future[bytes]:
        """Starts to read the picture on the clipboard, as a file's bytes. There are none if it has no
        picture."""

    def write_clipboard(self, text: str) -> None: ...

    def close(self) -> None: ...
