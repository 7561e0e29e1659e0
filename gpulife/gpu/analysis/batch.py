"""Runs many small patterns in step, because a pass costs much the same for one as for thirty.

Each has a box on one board. Its box is as good as an endless plane until a cell enters the outermost tiles.
"""

from dataclasses import dataclass
from typing import NamedTuple

from gpulife.core.cells import tiles
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Grid, Rect
from gpulife.core.cells.tiles import TILE, Tiles
from gpulife.core.objects import sparse
from gpulife.core.objects.ending import SAMPLE_GAP
from gpulife.core.objects.sparse import Keys
from gpulife.core.system.jobs import Job
from gpulife.gpu.analysis.boxes import Boxes
from gpulife.gpu.engine import Board, Tally

_BUDGET = 128 * 2**20  # bytes


class MustRunAlone(Exception):
    """The pattern has neared the edge of its box, or the samples have filled their memory."""


class _Sample(NamedTuple):
    tally: Tally
    tiles: list[Tiles]


class Batch:
    """Takes a board of boxes at generation 0, and runs it as far as any box is asked about.

    It keeps every sample, because each box is asked about the same generations in turn. So nothing is ever
    replayed, and it needs no checkpoints.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self._samples: list[_Sample] = []
        self._bytes = 0

    def sample(self, generation: int) -> Job[_Sample]:
        while len(self._samples) * SAMPLE_GAP <= generation:
            if self._bytes > _BUDGET:
                raise MustRunAlone
            yield from self.board.advance(len(self._samples) * SAMPLE_GAP - self.board.generation)
            kept = yield from self.board.keep()
            self._samples.append(_Sample(self.board.tally(), kept))
            self._bytes += tiles.total_bytes(kept)
        return self._samples[generation // SAMPLE_GAP]


@dataclass
class BoxEvolution:
    """This Evolution follows one box of a batch. It can be asked only about sampled generations, and its
    origin is the centre of the box."""

    batch: Batch
    box: int

    def population_at(self, generation: int) -> Job[int]:
        sample = yield from self.batch.sample(generation)
        own = sample.tally.within(self._rect)
        # No cell can cross a whole tile between two samples, so it is seen in the outermost tiles first.
        if len(own.within(self._rect.grown(-TILE))) < len(own):
            raise MustRunAlone
        return own.population

    def cells_at(self, generation: int) -> Job[Keys]:
        sample = yield from self.batch.sample(generation)
        x, y = Grid.of(self._rect).centre
        return sparse.placed_keys(Cells.from_tiles(tiles.within(sample.tiles, self._rect)).moved(-x, -y))

    @property
    def _rect(self) -> Rect:
        return Boxes.of(self.batch.board).rect(self.box)
