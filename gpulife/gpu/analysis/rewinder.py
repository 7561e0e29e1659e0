"""Takes a running board back to an earlier generation."""

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point
from gpulife.core.cells.tiles import places_in
from gpulife.core.objects import sparse
from gpulife.core.objects.ending import TooManyCells
from gpulife.core.objects.sparse import Keys
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.analysis.checkpoints import BUDGET, Checkpoint, Checkpoints
from gpulife.gpu.engine import Board

_CHECKPOINT_EVERY = 256  # generations


class Rewinder:
    """Takes checkpoints as a board runs, so that it can be moved to any generation since `start`.

    It is also an Evolution (see core/objects/ending.py). In that role its generations count from `start`, and
    its positions count from `origin`.
    """

    def __init__(self, board: Board, origin: Point = (0, 0)) -> None:
        self._board, self._origin = board, origin
        self.start = board.generation
        self.checkpoints = Checkpoints()

    def checkpoint_if_due(self) -> Job[None]:
        board, kept = self._board, self.checkpoints
        yield from board.count()
        if not kept or (
            board.generation >= kept.all[-1].generation + _CHECKPOINT_EVERY
            and board.stored_bytes() <= BUDGET // 2
        ):
            kept.add(Checkpoint(board.generation, (yield from board.keep())), board.generation)
            while kept.size > BUDGET and kept.thin(board.generation):
                pass

    def restore(self, latest: float) -> None:
        """Puts the board back to the last checkpoint at or before that generation. It does not pause, so
        the board is never seen half restored."""
        kept = self.checkpoints.latest_until(latest)
        complete(self._board.restore(kept.tiles, kept.generation))

    def seek(self, generation: int) -> Job[None]:
        if generation < self._board.generation:
            self.restore(generation)
        yield from self._board.advance(generation - self._board.generation)

    def population_at(self, generation: int) -> Job[int]:
        yield from self.seek(self.start + generation)
        yield from self.checkpoint_if_due()
        return self._board.population

    def cells_at(self, generation: int) -> Job[Keys]:
        yield from self.seek(self.start + generation)
        kept = yield from self._board.keep()
        x, y = self._origin
        if not sparse.RANGE.moved(x, y).contains(places.bounds_of(places_in(kept))):
            raise TooManyCells
        return sparse.placed_keys(Cells.from_tiles(kept).moved(-x, -y))
