"""Finds lively rules: those whose soup neither dies, nor freezes, nor turns into even noise."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from gpulife.core.rules.counts import Counts
from gpulife.core.rules.gallery import RuleEntry, entry_for
from gpulife.core.rules.rule import MAX_STATES, Rule
from gpulife.core.rules.soups import Soups
from gpulife.core.system.jobs import Job

# Each rule is tried on a soup of _SIDE cells a side, whose change is measured in blocks of _BLOCK a side.
_SIDE, _BLOCK = 64, 8
_DENSITY = 0.3
_GENERATIONS = 200
# The last generation is compared with those so many before it. Most oscillators' periods divide one of them.
_LAGS = 12, 60
_LEAST_CHANGE = 0.02  # More than this share of all cells must have changed.
_LEAST_CHANGE_OF_LIT = 0.15  # So must this share of the cells not in state 0, which a freezing maze misses.
_LEAST_PATCHINESS = 0.45  # Patchiness is the standard deviation of the blocks' change, over its mean.
_BATCH = 24  # This many rules are stepped together, and one generation of them is a slice of work.
_CHANCE = 0.35  # A random rule has each count with this chance.
_STATES = 2, 3, 4, 5, 6, 8, 12
_MOST_CHANGES = 3  # A rule's neighbours differ from it by at most this many changes.


def random_rules(seed: int) -> Iterator[Counts]:
    """Yields different random rules, one after another. None has B0 or B1, which fill the plane at once."""
    chance = random.Random(str(seed)).random  # Only random() is the same in every version of Python.
    met = set()
    while True:
        terms = frozenset(count for count in _counts(8) if chance() < _CHANCE)
        counts = Counts(terms, _STATES[int(chance() * len(_STATES))])
        if counts not in met:
            met.add(counts)
            yield counts


def neighbours_of(counts: Counts) -> Iterator[Counts]:
    """Yields the rules that differ from this one by a few changes, the nearest first.

    A change switches one count, or takes one step in the number of states.
    """
    ring, met = [counts], {counts}
    for _ in range(_MOST_CHANGES):
        inner, ring = ring, []
        for near in itertools.chain.from_iterable(map(_one_change_from, inner)):
            if near not in met:
                met.add(near)
                ring.append(near)
                yield near
        random.Random(0).shuffle(ring)  # Otherwise the next ring would begin with many rules of one kind.


def search(candidates: Iterable[Counts], wanted: int, found: Callable[[RuleEntry], object]) -> Job[None]:
    """Passes the first `wanted` lively candidates to `found`. Each rule is judged on its own."""
    remaining = iter(candidates)
    while wanted and (batch := list(itertools.islice(remaining, _BATCH))):
        rules = []
        for counts in batch:
            rules.append(counts.rule)
            yield
        for entry in (yield from _lively_among(rules))[:wanted]:
            found(entry)
            wanted -= 1


def first_soup() -> NDArray[np.uint8]:
    """Returns the soup on which every rule is tried. It is always the same."""
    chance = random.Random(0).random
    return np.array([chance() < _DENSITY for _ in range(_SIDE**2)], np.uint8).reshape(_SIDE, _SIDE)


def _lively_among(rules: list[Rule]) -> Job[list[RuleEntry]]:
    soups = Soups(rules, first_soup())
    past = {}
    while soups.generation < _GENERATIONS:
        ago = _GENERATIONS - soups.generation
        if ago in (2, *_LAGS):
            past[ago] = soups.cells
        before = soups.cells
        soups.step()
        if not past and soups.generation % 8 == 0:  # Most rules soon stand still, and can be dropped.
            soups.keep((soups.cells != before).any((1, 2)))
            if not soups.rules:
                return []
        yield
    cells = soups.cells
    blocks = _SIDE // _BLOCK
    lit = (cells > 0).mean((1, 2))
    changing = np.min([(cells != past[lag]).mean((1, 2)) for lag in _LAGS], 0)
    by_block = (cells != past[2]).reshape(-1, blocks, _BLOCK, blocks, _BLOCK).mean((2, 4))
    is_patchy = by_block.std((1, 2)) > _LEAST_PATCHINESS * by_block.mean((1, 2))
    is_lively = is_patchy & (changing > np.maximum(_LEAST_CHANGE, _LEAST_CHANGE_OF_LIT * lit))
    standing = ((cells == 1) & (past[2] == 1) & (past[_LAGS[0]] == 1)).mean((1, 2))
    return [
        entry_for(soups.rules[index], _described(lit[index], standing[index] / lit[index]))
        for index in np.flatnonzero(is_lively)
    ]


def _described(lit: float, standing: float) -> str:
    """Returns a line on how a lively rule's soup looks.

    `lit` is the share of all cells that are not in state 0, and `standing` is the share of those that stay
    put.
    """
    crowd = "Sparse" if lit < 0.12 else "Patchy" if lit < 0.35 else "Crowded"
    if standing < 0.04:
        ground = "all in motion"
    elif standing < 0.3:
        ground = "with some debris"
    else:
        ground = "amid solid ground"
    return f"{crowd}, {ground}; {lit:.0%} full."


def _counts(neighbours: int) -> list[str]:
    """Returns the counts that a search may switch on or off, which are all but B0 and B1."""
    births = [f"B{count}" for count in range(2, neighbours + 1)]
    survivals = [f"S{count}" for count in range(neighbours + 1)]
    return births + survivals


def _one_change_from(counts: Counts) -> Iterator[Counts]:
    yield from map(counts.toggled, _counts(counts.neighbours))
    step = max(1, counts.states // 4)
    for states in (counts.states - step, counts.states + step):
        if 2 <= states <= MAX_STATES and "B0" not in counts.terms:
            yield counts._replace(states=states)
