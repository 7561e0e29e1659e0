"""What the user chose in place of what a file says."""

from __future__ import annotations

from dataclasses import dataclass

from gpulife.core.cells.geometry import Edges
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError


@dataclass(frozen=True)
class Overrides:
    """The user's choices. Each one replaces what the file says, so a rule or a grid that gpulife lacks no
    longer gets the file refused. A reader does not apply them to a file that names no rule or grid, so the
    caller must still use them when it makes the board."""

    rule: Rule | None = None
    size: tuple[int, int] | None = None
    edges: Edges | None = None
    width: int | None = None  # in cells, of an image
    dither: bool = False  # It turns an image's greys into densities.

    def allow_without(self, feature: str) -> None:
        """Refuses a file that needs a feature which gpulife lacks, unless the user has chosen the rule."""
        if self.rule is None:
            raise GpulifeError(
                f"it would run differently here, for gpulife lacks {feature}; give a --rule to open it anyway"
            )


NO_OVERRIDES = Overrides()
