"""Holds the changes that can be undone and redone, within one budget that they share with all checkpoints."""

from dataclasses import dataclass, field

from gpulife.core.cells.places import NO_PLACES, Places
from gpulife.core.cells.tiles import Tiles, total_bytes
from gpulife.editor.world.timeline import Timeline
from gpulife.gpu.analysis import checkpoints
from gpulife.gpu.picture.heat import Areas

_CHANGE_BYTES = 1024  # Each change counts for this much more, so that empty ones cannot pile up without end.


@dataclass
class Overwritten:
    """Holds the tiles that a small edit replaced. Undo and redo swap them with the board's."""

    generation: int
    scope: Places = field(default_factory=NO_PLACES.copy)  # The edit wrote to the tiles at these places.
    tiles: list[Tiles] = field(default_factory=list)  # These are those of them that held live cells.
    erased: list[Areas] = field(default_factory=list)  # The edit took the light away from these areas.

    @property
    def size(self) -> int:
        return total_bytes(self.tiles) + self.scope.nbytes + sum(areas.nbytes for areas in self.erased)


@dataclass(eq=False)
class Change:
    """One step of undo or redo, which leads to another timeline. A small edit keeps the tiles that it
    overwrote. A change to the whole board relies on a checkpoint in that timeline instead."""

    label: str
    timeline: Timeline
    generation: int  # The board was at this generation when it left that timeline.
    overwritten: Overwritten | None = None

    @property
    def size(self) -> int:
        overwritten = self.overwritten.size if self.overwritten else 0
        return _CHANGE_BYTES + overwritten + self.timeline.checkpoints.size


class History:
    def __init__(self) -> None:
        self.done: list[Change] = []
        self.undone: list[Change] = []

    def size(self, present: Timeline) -> int:
        return present.checkpoints.size + sum(change.size for change in self.done + self.undone)

    def clear(self) -> None:
        self.done, self.undone = [], []

    def trim(self, present: Timeline, generation: int) -> None:
        """Drops what is least needed until all fits the budget.

        First go the checkpoints that only save time: those of other timelines, and then those of the present
        one, which may keep a quarter of the budget. Next go the furthest changes. Only when none is left does
        the present timeline lose its pictures, and at last its first checkpoint.
        """
        budget, own = checkpoints.BUDGET, present.checkpoints
        excess = self.size(present) - budget
        if excess <= 0:
            return
        for change in self.done + self.undone:
            others = change.timeline.checkpoints
            excess -= others.size
            while excess + others.size > 0 and others.thin(change.generation):
                pass
            excess += others.size
        while excess > 0:
            before = own.size
            has_changes = bool(self.done or self.undone)
            may_thin = own.spare_size > budget // 4 or not has_changes
            if may_thin and own.thin(generation):
                excess -= before - own.size
            elif has_changes:  # The last step of undo is kept for longer than any step of redo.
                changes = self.undone if self.undone and len(self.done) <= 1 else self.done
                excess -= changes.pop(0).size
            elif any(kept.picture for kept in own.all):
                next(kept for kept in own.all if kept.picture).picture = None
                excess -= before - own.size
            else:
                excess -= own.all.pop(0).size


def drop_unreachable(changes: list[Change]) -> int:
    """Drops the changes that cannot be reached once the present board is lost, and returns their number.

    A small edit is undone on the board that it left behind. So the nearest change that can still be reached
    is one whose timeline has a checkpoint. It stays, and so do all the changes beyond it.
    """
    count = len(changes)
    while changes and not changes[-1].timeline.checkpoints.leading_to(changes[-1].generation):
        changes.pop()
    if changes:
        changes[-1].overwritten = None
    return count - len(changes)


def fits(size: int) -> bool:
    """Returns whether a change that keeps so many bytes would fit the budget on its own."""
    return size + _CHANGE_BYTES <= checkpoints.BUDGET


def budget_text() -> str:
    return f"history holds {checkpoints.BUDGET // 2**20} MiB at most"
