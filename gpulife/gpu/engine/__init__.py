"""Keeps a board's cells on the GPU, and steps, edits and reads them.

Other packages import only the names in `__all__`, of which `limits` is a whole module. Most work goes through
a `Board`, which `open_board` makes from a pattern and the user's options. Its parts own one another so:

    Board                   steps and edits (with edits.py), and as a BoardReader counts and reads
    ├── Feed                tells the picture where tiles lie in the textures, and where cells change
    └── Stepper             runs passes between the board's two sides, and probes between passes
        ├── Activity        lists the patches that are awake
        ├── Planner         divides those into the draws of a pass
        ├── PassRunner      picks a variant of a kernel for each draw, and verifies it before its first use
        └── Store           finds a slot for each tile that needs one, and frees those of blank tiles
            ├── Pool        holds the textures, and the host's record of each slot
            └── Links       knows each slot's neighbours, and where the grid's edges lie

circuit.py and gates.py turn a rule into the circuit that the kernels run. autotune.py chooses between the two
kernels, and transfer.py moves tiles between the host and the GPU.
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
