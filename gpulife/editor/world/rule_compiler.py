"""Compiles the shaders of a rule that takes seconds over it, one at a time and with a word to the user."""

from contextlib import closing

from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board, is_slow_to_compile

_SMALL, _LARGE = 383, 2049  # cells a side; a large grid has programs of its own for its interior
_FRAME = 0.04  # seconds; longer than a frame's budget, so that the word is drawn before the wait


class RuleCompiler:
    def __init__(self, world: World) -> None:
        self._world = world
        self._done: set[tuple[Rule, Grid]] = set()
        world.edited.listen(self._check)
        self._check()

    def _check(self) -> None:
        board = self._world.board
        wanted = board.rule, _stand_in(board.grid)
        if wanted not in self._done and is_slow_to_compile(board.rule):
            self._done.add(wanted)
            self._world.tasks.add(self._compile(), "Compiling the rule", at_once=True)

    def _compile(self) -> Job[None]:
        """A driver compiles a shader when it is first drawn with."""
        board, clock = self._world.board, self._world.gpu.clock
        drawn_by = clock() + _FRAME
        while clock() < drawn_by:
            yield
        grid = _stand_in(board.grid)
        with closing(Board(board.gpu, grid, board.rule, board.kernel)) as scratch:
            yield from scratch.fill(grid.rect, 0.5)
            yield from scratch.prepare()
            yield from scratch.feed.look_ahead()
            yield from scratch.advance(2 * scratch.deepest_stride - 1)  # once at each stride


def _stand_in(grid: Grid) -> Grid:
    """A grid that is quick to fill, and is stepped by the same programs."""
    side = _LARGE if grid.edges == "dead" and grid.extent.area >= (_LARGE - 1) ** 2 else _SMALL
    return Grid(side, side, grid.edges)
