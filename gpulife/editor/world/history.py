"""The changes that can be undone and redone, and the one budget that they share with all checkpoints."""

from dataclasses import dataclass, field

from gpulife.core.cells.places import NO_PLACES, Places
from gpulife.core.cells.tiles import Tiles, total_bytes
from gpulife.editor.world.timeline import Timeline
from gpulife.gpu.analysis import checkpoints
from gpulife.gpu.picture.heat import Areas

_CHANGE_BYTES = 1024  # so that changes with no tiles cannot pile up without end


@dataclass
class Overwritten:
    """The tiles that a small edit replaced. Undo and redo swap them with the board's."""

    generation: int
    scope: Places = field(default_factory=NO_PLACES.copy)
    tiles: list[Tiles] = field(default_factory=list)  # those in scope that held live cells
    erased: list[Areas] = field(default_factory=list)  # where the edit took the light away

    @property
    def size(self) -> int:
        return total_bytes(self.tiles) + self.scope.nbytes + sum(areas.nbytes for areas in self.erased)


@dataclass(eq=False)
class Change:
    """The way to another timeline. A change to the whole board keeps a checkpoint there, not tiles."""

    label: str
    timeline: Timeline
    generation: int  # where the board was on it
    overwritten: Overwritten | None = None

    @property
    def size(self) -> int:
        return (
            _CHANGE_BYTES
            + (self.overwritten.size if self.overwritten else 0)
            + self.timeline.checkpoints.size
        )


class History:
    def __init__(self) -> None:
        self.done: list[Change] = []
        self.undone: list[Change] = []

    def size(self, present: Timeline) -> int:
        return present.checkpoints.size + sum(change.size for change in self.done + self.undone)

    def clear(self) -> None:
        self.done, self.undone = [], []

    def trim(self, present: Timeline, generation: int) -> None:
        """Checkpoints that only save time go first, though the present ones keep a quarter of the budget."""
        budget, own = checkpoints.BUDGET, present.checkpoints
        excess = self.size(present) - budget
        for change in self.done + self.undone if excess > 0 else ():
            others = change.timeline.checkpoints
            excess -= others.size
            while excess + others.size > 0 and others.thin(change.generation):
                pass
            excess += others.size
        while excess > 0:
            before = own.size
            if (own.spare_size > budget // 4 or not (self.done or self.undone)) and own.thin(generation):
                excess -= before - own.size
            elif self.done or self.undone:
                excess -= (self.undone if self.undone and len(self.done) <= 1 else self.done).pop(0).size
            elif any(kept.picture for kept in own.all):
                next(kept for kept in own.all if kept.picture).picture = None
                excess -= before - own.size
            else:
                excess -= own.all.pop(0).size


def drop_unreachable(changes: list[Change]) -> int:
    """For when the present board is lost. A small edit is undone on that board, so only a change with a
    checkpoint can still be reached, and all the changes beyond that. Returns the number dropped."""
    count = len(changes)
    while changes and not changes[-1].timeline.checkpoints.leading_to(changes[-1].generation):
        changes.pop()
    if changes:
        changes[-1].overwritten = None
    return count - len(changes)


def fits(size: int) -> bool:
    return size + _CHANGE_BYTES <= checkpoints.BUDGET


def budget_text() -> str:
    return f"history holds {checkpoints.BUDGET // 2**20} MiB at most"
