"""Copies of a running board on the host, from which any later generation can be replayed."""

from bisect import bisect_right
from dataclasses import dataclass

from gpulife.core.cells.tiles import Tiles, total_bytes
from gpulife.gpu.picture.copies import PictureCopy

BUDGET = 256 * 2**20  # bytes
_MOST = 48


@dataclass
class Checkpoint:
    generation: int
    tiles: list[Tiles]
    picture: PictureCopy | None = None

    @property
    def size(self) -> int:
        return total_bytes(self.tiles) + (self.picture.size if self.picture else 0)


class Checkpoints:
    """The first is the only way to the generations after it, so it is never thinned out."""

    def __init__(self) -> None:
        self.all: list[Checkpoint] = []  # by generation

    def __bool__(self) -> bool:
        return bool(self.all)

    @property
    def first(self) -> Checkpoint:
        return self.all[0]

    @property
    def size(self) -> int:
        return sum(kept.size for kept in self.all)

    @property
    def spare_size(self) -> int:
        """Of those that only save time."""
        return sum(kept.size for kept in self.all[1:])

    def add(self, new: Checkpoint, present: int) -> None:
        self.all = [kept for kept in self.all if kept.generation != new.generation]
        self.all.insert(self._count_until(new.generation), new)
        if len(self.all) > _MOST:
            self.thin(present)

    def leading_to(self, generation: int) -> list[Checkpoint]:
        """Those from which it can be replayed, the latest first."""
        return self.all[: self._count_until(generation)][::-1]

    def drop_from(self, generation: int) -> None:
        del self.all[self._count_until(generation - 1) :]

    def thin(self, present: int) -> bool:
        """Drops the one whose loss leaves the smallest gap for its distance from the present, if any."""
        at = [kept.generation for kept in self.all]

        def cost(index: int) -> float:
            following = at[index + 1] if index + 1 < len(at) else max(2 * at[index] - at[index - 1], present)
            return (following - at[index - 1]) / (abs(present - at[index]) + 1)

        spare = range(1, len(self.all))
        if spare:
            del self.all[min(spare, key=cost)]
        return bool(spare)

    def _count_until(self, generation: int) -> int:
        return bisect_right(self.all, generation, key=lambda kept: kept.generation)
