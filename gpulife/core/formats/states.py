"""The states that a file's cells may have, and the states in which they open."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from gpulife.core.rules.rule import MAX_STATES, Rule

_BOUNDARY = 6  # Only this marker changes what happens: it is never born, and it kills its neighbours.


@dataclass(frozen=True)
class States:
    opened: tuple[int, ...]  # For each of the file's states, this has the state in which it opens.
    markers: str = ""  # It is "History" or "Super" under a rule whose extra states only mark cells.

    @classmethod
    def under(cls, rule: Rule, count: int) -> States:
        """Returns the states of a file that has `count` of them. Those that the rule lacks open as dead."""
        return cls(tuple(state if state < rule.states else 0 for state in range(count)))

    @property
    def count(self) -> int:
        return len(self.opened)

    def has_boundary(self, used: Collection[int]) -> bool:
        return bool(self.markers) and _BOUNDARY in used

    def warnings(self, rule: Rule, used: Collection[int]) -> list[str]:
        """Returns warnings of what is lost when cells in the `used` states open."""
        if self.markers:
            return [f"opened as plain {rule}: the {self.markers} rule's marked cells were dropped"]
        loses_cells = any(state and not self.opened[state] for state in used)
        return [dropped_states(rule)] if loses_cells else []


def dropped_states(rule: Rule) -> str:
    return f"{rule} has {rule.states} states, so cells in states above {rule.states - 1} were dropped"


TWO_STATES = States((0, 1))
MARKED = {"history": States((0, 1) * 3 + (0,), "History"), "super": States((0, 1) * 13, "Super")}
COLOURS = States((0,) + (1,) * (MAX_STATES - 1))  # Under a two-state rule, MCell colours cells by age.
