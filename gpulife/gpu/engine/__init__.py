"""Stepping the cells. Other packages use only the names here.

Board ── Stepper ── Activity, Planner, PassRunner    which patches to draw, and the kernels that draw them
            └────── Store ── Pool, Links             the tiles that have slots, and their neighbours
"""

from gpulife.gpu.engine import limits
from gpulife.gpu.engine.autotune import fastest_kernel
from gpulife.gpu.engine.board import Board
from gpulife.gpu.engine.circuit import is_slow_to_compile
from gpulife.gpu.engine.edits import Mode
from gpulife.gpu.engine.feed import Changes, Feed
from gpulife.gpu.engine.kernels import DEEPEST, KernelChoice, KernelName, available_kernels, check_choice
from gpulife.gpu.engine.limits import Outgrown
from gpulife.gpu.engine.opening import GridOptions, edges_for, grid_for, is_sized, open_board
from gpulife.gpu.engine.passes import WrongKernel, verify_all
from gpulife.gpu.engine.tally import Tally

__all__ = [
    "DEEPEST",
    "Board",
    "Changes",
    "Feed",
    "GridOptions",
    "KernelChoice",
    "KernelName",
    "Mode",
    "Outgrown",
    "Tally",
    "WrongKernel",
    "available_kernels",
    "check_choice",
    "edges_for",
    "fastest_kernel",
    "grid_for",
    "is_sized",
    "is_slow_to_compile",
    "limits",
    "open_board",
    "verify_all",
]
