"""Steps small tori in numpy, each under a rule of its own. Unlike a board, they need no shader for a rule."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpulife.core.rules.neighbourhoods import NEIGHBOURHOODS
from gpulife.core.rules.rule import Rule, tables_of


class Soups:
    def __init__(self, rules: Sequence[Rule], start: NDArray[np.uint8]) -> None:
        """Starts every soup with the same cells, less any in a state that its rule lacks."""
        self.rules = list(rules)
        self.generation = 0
        # Each rule gets a table for even generations and one for odd ones, which are mostly the same.
        even_and_odd = ((tables[0], tables[-1]) for tables in map(tables_of, rules))
        self._tables = np.array([[bytearray(even), bytearray(odd)] for even, odd in even_and_odd])
        self._last_state = np.array([rule.states - 1 for rule in rules], np.uint8)[:, None, None]
        # This holds each cell's state, indexed [soup, y, x].
        self.cells: NDArray[np.uint8] = start * (start <= self._last_state)

    def step(self) -> None:
        cells = self.cells
        rows_of_three = _with_neighbours((cells == 1).astype(np.uint16), axis=2, bits=1)
        neighbourhoods = _with_neighbours(rows_of_three, axis=1, bits=3)
        tables = self._tables[:, self.generation % 2]
        table_starts = np.arange(len(cells))[:, None, None] * len(NEIGHBOURHOODS)
        lives = tables.take(neighbourhoods + table_starts) & (cells < 2)
        goes_on_dying = (cells > 0) & (cells < self._last_state) & (lives == 0)
        self.cells = lives + (cells + 1) * goes_on_dying
        self.generation += 1

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        """Drops the soups that are not wanted, with their rules."""
        self.rules = [rule for rule, is_wanted in zip(self.rules, wanted, strict=True) if is_wanted]
        self.cells, self._tables = self.cells[wanted], self._tables[wanted]
        self._last_state = self._last_state[wanted]


def _with_neighbours(values: NDArray[np.uint16], axis: int, bits: int) -> NDArray[np.uint16]:
    """Packs each value of so many bits between its two neighbours along an axis, the earlier one highest."""
    shift = np.uint16(bits)
    return (np.roll(values, 1, axis) << shift | values) << shift | np.roll(values, -1, axis)
