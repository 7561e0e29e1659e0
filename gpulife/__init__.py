"""Conway's Game of Life on the GPU."""

from gpulife.core.errors import GpulifeError
from gpulife.core.pattern import Pattern
from gpulife.core.rule import Rule
from gpulife.life import Life

__all__ = ["GpulifeError", "Life", "Pattern", "Rule"]
