"""The options of `gpulife render` and `Life.render`, with their defaults."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gpulife.core.options import table
from gpulife.core.system.errors import UsageError
from gpulife.core.view.flight import Waypoint
from gpulife.core.view.look import Look

FULL_HD = 1920, 1080
_EXCLUDED = {  # the options that each leaves nothing to decide
    "flight": "zoom centre seconds speed generations start every cell_size fit follow loop",
    "zoom": "cell_size fit follow loop",
    "centre": "fit follow",
    "seconds": "generations loop",
    "speed": "every loop",
}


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
    zoom: tuple[float | None, float | None] | None = None  # None stands for the size that fits.
    centre: tuple[float, float] | None = None
    seconds: float | None = None
    speed: tuple[float, float] | None = None  # generations a second, at first and at last
    flight: tuple[Waypoint, ...] = ()  # with its centres as users write them

    @property
    def flies(self) -> bool:
        return bool(self.zoom or self.flight)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> RenderOptions:
        """Picks the look and the render options out of values that the table has parsed."""
        given = table.picked(values, table.RENDER)
        for name, others in _EXCLUDED.items():
            for other in others.split():
                if given.get(name) and given.get(other):
                    raise UsageError(f"--{name} and --{other.replace('_', '-')} do not go together")
        if given.keys() & {"zoom", "flight", "centre"}:
            given.setdefault("resolution", FULL_HD)
        if "every" in given and given.keys() & {"seconds", "zoom"}:
            given["speed"] = (given.pop("every") * given.get("fps", cls.fps),) * 2
        return cls(look=Look(**table.picked(values, table.LOOK)), **given)
