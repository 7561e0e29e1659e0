"""Holds copies of a running pattern, so that any generation can be replayed from the latest one before it.

Only a few dozen are kept. They lie close together near the present generation, and further apart away from
it. The editor's timelines, the search for a board's fate and the same search on the host all use this store.
"""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

_MOST_CHECKPOINTS = 48


class _HasGeneration(Protocol):
    @property
    def generation(self) -> int: ...


T = TypeVar("T", bound=_HasGeneration)


class CheckpointStore(Generic[T]):
    """Holds checkpoints in the order of their generations. The first one is never thinned out, because it is
    the only way to reach the generations just after it."""

    def __init__(self, checkpoints: Iterable[T] = ()) -> None:
        self.all: list[T] = sorted(checkpoints, key=lambda kept: kept.generation)

    def __bool__(self) -> bool:
        return bool(self.all)

    @property
    def first(self) -> T:
        return self.all[0]

    def add(self, new: T, present: int) -> None:
        """Adds a checkpoint in place of any at the same generation, and drops one if there are too many."""
        self.all = [kept for kept in self.all if kept.generation != new.generation]
        self.all.insert(self._count_until(new.generation), new)
        if len(self.all) > _MOST_CHECKPOINTS:
            self.thin(present)

    def leading_to(self, generation: float) -> list[T]:
        """Returns the checkpoints from which that generation can be replayed, the latest first."""
        return self.all[: self._count_until(generation)][::-1]

    def latest_until(self, generation: float) -> T:
        """Returns the last checkpoint at or before that generation. There must be one."""
        return self.leading_to(generation)[0]

    def drop_from(self, generation: int) -> None:
        """Drops the checkpoints at and after that generation."""
        del self.all[self._count_until(generation - 1) :]

    def thin(self, present: int) -> bool:
        """Drops the checkpoint whose loss leaves the smallest gap for its distance from the present
        generation. Returns whether there was one to drop."""
        at = [kept.generation for kept in self.all]

        def cost(index: int) -> float:
            following = at[index + 1] if index + 1 < len(at) else max(2 * at[index] - at[index - 1], present)
            return (following - at[index - 1]) / (abs(present - at[index]) + 1)

        spare = range(1, len(self.all))
        if spare:
            del self.all[min(spare, key=cost)]
        return bool(spare)

    def _count_until(self, generation: float) -> int:
        return bisect_right(self.all, generation, key=lambda kept: kept.generation)
