"""The options of `gpulife render` and `Life.render`, with their defaults."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gpulife.core.options import table
from gpulife.core.view.look import Look


@dataclass(frozen=True)
class RenderOptions:
    generations: int = 0  # This many are shown, counted from `start`.
    start: int | None = None  # The first generation shown is by default the one that the board is at.
    look: Look = field(default_factory=Look)
    cell_size: float | None = None
    resolution: tuple[int, int] | None = None
    fit: bool = False
    follow: bool = False
    loop: bool = False
    every: int = 1
    fps: float = 30

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> RenderOptions:
        """Picks the look and the render options out of values that the table has parsed."""
        return cls(look=Look(**table.picked(values, table.LOOK)), **table.picked(values, table.RENDER))
