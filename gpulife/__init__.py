"""Conway's Game of Life on the GPU.

`Life` is a board on the GPU, `Pattern` is a set of live cells that never changes, and `Rule` says how cells
are born and survive. Every mistake raises a `GpulifeError` that names its cause.

Example:
    with Life.open("r-pentomino") as life:
        life.step(1103)
        life.image().save("ash.png")
"""

from gpulife.api.life import Life
from gpulife.api.pattern import Pattern
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError

__all__ = ["GpulifeError", "Life", "Pattern", "Rule"]
