"""Takes a running board back to an earlier generation."""

from gpulife.core.cells import places
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point
from gpulife.core.cells.tiles import Tiles, places_in
from gpulife.core.objects import sparse
from gpulife.core.objects.ending import TooManyCells
from gpulife.core.objects.sparse import Keys
from gpulife.core.system.jobs import Job, complete
from gpulife.gpu.analysis.checkpoints import BUDGET, Checkpoint, Checkpoints
from gpulife.gpu.engine import Board

_CHECKPOINT_EVERY = 256  # generations


class Rewinder:
    """It is also an Evolution, whose generations count from `start`, and its positions from `origin`."""

    def __init__(self, board: Board, origin: Point = (0, 0)) -> None:
        self._board, self._origin = board, origin
        self.start, self._checkpoints = board.generation, Checkpoints()

    def checkpoint_if_due(self) -> Job[None]:
        board, kept = self._board, self._checkpoints
        yield from board.count()
        if not kept or (
            board.generation >= kept.all[-1].generation + _CHECKPOINT_EVERY
            and board.stored_bytes() <= BUDGET // 2
        ):
            kept.add(Checkpoint(board.generation, (yield from board.keep())), board.generation)
            while kept.size > BUDGET and kept.thin(board.generation):
                pass

    def checkpoints(self) -> dict[int, list[Tiles]]:
        """By generation."""
        return {kept.generation: kept.tiles for kept in self._checkpoints.all}

    def restore(self, latest: float) -> None:
        """To the last checkpoint up to that generation. It does not pause, so the board is always whole."""
        kept = self.checkpoints()
        generation = max(at for at in kept if at <= latest)
        complete(self._board.restore(kept[generation], generation))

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
        kept, (x, y) = (yield from self._board.keep()), self._origin
        if not sparse.RANGE.moved(x, y).contains(places.bounds_of(places_in(kept))):
            raise TooManyCells
        return sparse.placed_keys(Cells.from_tiles(kept).moved(-x, -y))
