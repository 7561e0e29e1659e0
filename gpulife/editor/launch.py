"""What an editor starts from, and what it needs of its window."""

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
    choices: Mapping[str, Any] = field(default_factory=dict)  # settings given as flags
    window: tuple[int, int] | None = None  # None: the usual size, within the work area
    cell_size: float | None = None
    fullscreen: bool = False
    monitor: int | None = None  # counting from 1; it implies full screen
    overlays: bool = True
    play: bool = False
    ambient: bool = False
    folder: Path | None = None  # whose patterns ambient plays, in place of `loaded`
    screensaver: bool = False  # ambient over all monitors, until there is any input
    follow: bool = False
    source: Path | None = None  # the file that `loaded` came from, or that an autosave belongs to
    is_resumed: bool = False  # whether it is an autosave
    warnings: tuple[str, ...] = ()  # to show at once
    output: Path | None = None  # where this pattern is saved, but none that is opened later
    hand_back: Path | None = None  # where whichever board is on the screen is saved on quitting

    def __post_init__(self) -> None:
        if self.screensaver:
            object.__setattr__(self, "ambient", True)


class Host(Protocol):
    is_fullscreen: bool

    @property
    def content_scale(self) -> float:
        """Pixels to the system's unit of length: 2 on most HiDPI screens."""

    def ask_path(self, saving: bool, near: Path | None) -> Future[Path | None]: ...

    def read_clipboard(self) -> Future[str]: ...

    def write_clipboard(self, text: str) -> None: ...

    def close(self) -> None: ...
