"""A checkpoint is a copy of a board, kept on the host, from which any later generation can be replayed."""

from dataclasses import dataclass

from gpulife.core.cells.tiles import Tiles, total_bytes
from gpulife.core.system.checkpoint_store import CheckpointStore
from gpulife.gpu.picture.copies import PictureCopy

BUDGET = 256 * 2**20  # bytes


@dataclass
class Checkpoint:
    generation: int
    tiles: list[Tiles]
    picture: PictureCopy | None = None

    @property
    def size(self) -> int:
        return total_bytes(self.tiles) + (self.picture.size if self.picture else 0)


class Checkpoints(CheckpointStore[Checkpoint]):
    """Holds the checkpoints of a board, and knows how many bytes they take."""

    @property
    def size(self) -> int:
        return sum(kept.size for kept in self.all)

    @property
    def spare_size(self) -> int:
        """Returns the bytes of all the checkpoints but the first. They only save time, so they can be
        dropped."""
        return sum(kept.size for kept in self.all[1:])
