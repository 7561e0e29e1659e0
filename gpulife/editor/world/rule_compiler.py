"""Compiles a rule's shaders in a labelled task if that takes seconds, so the window does not seem to hang."""

from contextlib import closing

from gpulife.core.cells.geometry import Grid
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job
from gpulife.editor.world.world import World
from gpulife.gpu.engine import Board, is_slow_to_compile

# These are the sides of the scratch grid, in cells. A large grid has programs of its own for its interior.
_SMALL, _LARGE = 383, 2049
# The task first waits so many seconds, which is more than a frame's budget, so that its label gets drawn.
_WAIT_FOR_LABEL = 0.04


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
        """Steps a scratch board in every way, since a driver compiles a shader when it first draws with
        it."""
        board, clock = self._world.board, self._world.gpu.clock
        drawn_by = clock() + _WAIT_FOR_LABEL
        while clock() < drawn_by:
            yield
        grid = _stand_in(board.grid)
        with closing(Board(board.gpu, grid, board.rule, board.kernel)) as scratch:
            yield from scratch.fill(grid.rect, 0.5)
            yield from scratch.prepare()
            yield from scratch.feed.look_ahead()
            yield from scratch.advance(2 * scratch.deepest_stride - 1)  # This uses each stride once.


def _stand_in(grid: Grid) -> Grid:
    """Returns a grid that is quick to fill, and is stepped by the same programs as that one."""
    side = _LARGE if grid.edges == "dead" and grid.extent.area >= (_LARGE - 1) ** 2 else _SMALL
    return Grid(side, side, grid.edges)
