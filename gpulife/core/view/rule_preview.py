"""A small soup under one rule, in the colours that the board would give it. It needs no GPU."""

import functools

import numpy as np
from numpy.typing import NDArray

from gpulife.core.rules.gallery import RuleEntry
from gpulife.core.rules.rule import Rule
from gpulife.core.rules.soups import Soups
from gpulife.core.view.look import Colour, Look, Theme, mixed

_OLD = 6  # A cell that has lived for this many generations has the colour of an old one.
_FORGOTTEN = 320  # A cell leaves no trace after this many generations, which is more than any rule's states.
_LONGEST_TRAIL = 24  # A trail with this half-life has faded before its cell is forgotten.
_UNDER_DYING = 0.36  # The trail that follows the last dying state begins with this strength.
_STILL_CHECK = 32  # This many generations pass between checks of whether the soup has settled.


class RulePreview:
    def __init__(self, entry: RuleEntry, size: tuple[int, int], seed: int | None = None) -> None:
        self.entry = entry
        self.size = size
        self.rule = Rule(entry.rule)
        self._random = np.random.default_rng(seed)
        # A dead cell's time is the generations since it lived. A live cell's is minus its age.
        self._times = np.full(size[::-1], _FORGOTTEN, np.int16)
        self.restart()

    @property
    def cells(self) -> NDArray[np.uint8]:
        cells: NDArray[np.uint8] = self._soups.cells[0]
        return cells

    def restart(self) -> None:
        """Begins again with a new soup. The old cells are left to fade as trails."""
        width, height = self.size
        side = self.entry.patch
        cells = self._random.random((height, width)) < (0 if side else self.entry.density)
        if side:
            grows_downward = self.entry.rule.startswith("W")  # Wolfram's rules do, so they start at the top.
            top = 0 if grows_downward else (height - side) // 2
            left = (width - side) // 2
            cells[top : top + side, left : left + side] = self.entry.patch_of_soup(self._random)
        self._times = np.where(cells, -1, np.maximum(self._times, self.rule.states))
        self._begin(cells.view(np.uint8))

    def change_rule(self, entry: RuleEntry) -> None:
        """Goes on under another rule with the same cells, as the board does."""
        self.entry = entry
        self.rule = Rule(entry.rule)
        self._begin(self.cells)

    def step(self) -> None:
        self._soups.step()
        since = np.clip(self._times, 0, _FORGOTTEN - 1) + 1
        self._times = np.where(self.cells == 1, np.clip(self._times, 1 - _OLD, 0) - 1, since)
        generation = self._soups.generation
        if (generation + 2) % _STILL_CHECK == 0:
            self._two_before = self.cells
        is_still = generation % _STILL_CHECK == 0 and np.array_equal(self.cells, self._two_before)
        self.is_spent = is_still or generation >= self.entry.lasts

    def pixels(self, look: Look) -> NDArray[np.uint8]:
        """Returns an RGBA picture with one pixel for each cell."""
        palette = _palette(look.active_theme, min(look.trails, _LONGEST_TRAIL), self.rule.states)
        return palette.take(self._times + _OLD, 0)

    def _begin(self, cells: NDArray[np.uint8]) -> None:
        self._soups = Soups([self.rule], cells)
        self._two_before = cells
        self.is_spent = False  # A soup is spent once it has settled, or has been stepped for long enough.


@functools.lru_cache(maxsize=64)
def _palette(theme: Theme, half_life: float, states: int) -> NDArray[np.uint8]:
    """Returns the RGBA colour for each time that a cell can have, from -_OLD on. It imitates palette.frag."""
    dying = states - 2

    def colour_at(time: int) -> Colour:
        if time <= 0:
            return mixed(theme.young, theme.old, (-1 - time) / (_OLD - 1))
        if time <= dying:
            share = (time - 0.5) / dying
            trail = theme.trail_colour(min(1, 1.27 - 0.87 * share))
            return mixed(trail, theme.old, max(0, 0.7 - 2.8 * share))
        strength = 0.5 ** ((time - dying) / half_life) if half_life and time < _FORGOTTEN else 0
        if strength <= 0.002:
            return theme.background
        return theme.trail_colour(strength * (_UNDER_DYING if dying else theme.freshest))

    colours = [(*colour_at(time), 1) for time in range(-_OLD, _FORGOTTEN + 1)]
    return np.array(np.round(np.clip(colours, 0, 1) * 255), np.uint8)
