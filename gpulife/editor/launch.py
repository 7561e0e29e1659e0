"""What an editor starts from, and what it needs of its window."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from gpulife.core.formats import Document, Snapshot
from gpulife.gpu.opening import GridOptions


@dataclass(frozen=True)
class Launch:
    loaded: Document | Snapshot | None = None
    grid: GridOptions = field(default_factory=GridOptions)
    choices: Mapping[str, Any] = field(default_factory=dict)  # settings given as flags
    window: tuple[int, int] = (1280, 720)
    cell_size: int | None = None
    fullscreen: bool = False
    overlays: bool = True
    play: bool = False
    ambient: bool = False
    output: Path | None = None


class Host(Protocol):
    clipboard: str
    is_fullscreen: bool

    def ask_path(self, saving: bool, near: Path | None) -> Future[Path | None]: ...

    def close(self) -> None: ...
