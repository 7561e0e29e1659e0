"""Finds what a pattern is, or what becomes of it, on an endless plane. It needs no GPU."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point
from gpulife.core.objects import ending, sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.cycles import Cycle, cycle_of
from gpulife.core.objects.ending import Ending, TooManyCells
from gpulife.core.objects.fates import Escapee, Fate
from gpulife.core.objects.kinds import bundled_title, kind_of
from gpulife.core.objects.sparse import Keys
from gpulife.core.rules.rule import Rule
from gpulife.core.system.checkpoint_store import CheckpointStore
from gpulife.core.system.jobs import Job

# A search may do as much work as it takes to step twice the first population, and _MEAN_GROWTH more cells,
# for its limit of generations or for _USUAL_GENERATIONS, whichever is more.
_MEAN_GROWTH = 3000
_USUAL_GENERATIONS = 50_000
# This limits both a pattern's size and the generations for which it runs, so its cells always fit in keys.
_FURTHEST = sparse.FURTHEST // 4
_SHORT_PERIOD = 8


@dataclass(frozen=True)
class Identity:
    """Describes what a pattern is, or what becomes of it.

    `apgcode`, `period` and `displacement` are None unless the pattern repeats from generation 0, and `fate`
    is None if it does. `lifespan` is the first generation with only ash and escaping ships, and `escaping`
    lists those ships, commonest first.
    """

    apgcode: str | None
    period: int | None
    displacement: Point | None
    lifespan: int
    escaping: tuple[Escapee, ...]
    name: str | None
    caption: str
    fate: Fate | None = field(default=None, repr=False)


def identify(cells: Cells, rule: Rule, max_generations: int) -> Job[Identity | None]:
    """Returns the identity of the cells, or None if they have not settled within `max_generations`. A
    pattern that keeps growing is given up sooner."""
    sparse.check_supports(rule)
    if _is_too_large(cells):
        return None
    catalogue = Catalogue(rule)
    if cycle := (yield from cycle_of(sparse.keys_of(cells), rule, _SHORT_PERIOD)):
        return (yield from _identity_of_cycle(cycle, rule))
    if not (found := (yield from _ending(cells, catalogue, max_generations))):
        return None
    lifespan, end = found
    if not lifespan and len(end.parts) == 1:
        return (yield from _identity_of_cycle(end.parts[0], rule))
    fate = yield from end.counted_fate(lifespan, catalogue)
    name = bundled_title(cells, rule)
    outcome = fate.when + fate.escapes
    caption = f"{name}, {outcome}" if name else outcome
    return Identity(None, None, None, lifespan, fate.escaping, name, caption, fate)


def fate_of(cells: Cells, rule: Rule, max_generations: int) -> Job[Fate | None]:
    """Returns the fate of the cells with its ash counted, or None where `identify` would return None or
    refuse the rule."""
    if _is_too_large(cells) or not sparse.supports(rule):
        return None
    catalogue = Catalogue(rule)
    if not (found := (yield from _ending(cells, catalogue, max_generations))):
        return None
    lifespan, end = found
    return (yield from end.counted_fate(lifespan, catalogue))


def _is_too_large(cells: Cells) -> bool:
    return cells.population > ending.MOST_CELLS or max(cells.width, cells.height) > _FURTHEST


def _ending(cells: Cells, catalogue: Catalogue, max_generations: int) -> Job[tuple[int, Ending] | None]:
    limit = min(max_generations, _FURTHEST)
    span = max(cells.width, cells.height)
    evolution = _HostEvolution(sparse.keys_of(cells), catalogue.rule, limit)
    try:
        return (yield from ending.find_ending(evolution, catalogue, limit, span))
    except TooManyCells:
        return None


class _Checkpoint(NamedTuple):
    generation: int
    keys: Keys


class _HostEvolution:
    """This Evolution steps the cells on the CPU. It raises TooManyCells once that has cost too much."""

    def __init__(self, keys: Keys, rule: Rule, limit: int) -> None:
        self._rule = rule
        self._checkpoints = CheckpointStore([_Checkpoint(0, keys)])
        self._work_left = (2 * len(keys) + _MEAN_GROWTH) * max(limit, _USUAL_GENERATIONS)

    def population_at(self, generation: int) -> Job[int]:
        return len((yield from self.cells_at(generation)))

    def cells_at(self, generation: int) -> Job[Keys]:
        start, keys = self._checkpoints.latest_until(generation)
        for _ in range(start, generation):
            self._work_left -= len(keys)
            if self._work_left < 0:
                raise TooManyCells
            keys = yield from sparse.step(keys, self._rule)
        self._checkpoints.add(_Checkpoint(generation, keys), generation)
        return keys


def _identity_of_cycle(cycle: Cycle, rule: Rule) -> Job[Identity]:
    kind = yield from kind_of(cycle, rule)
    return Identity(kind.apgcode, cycle.period, cycle.displacement, 0, (), kind.name, kind.caption)
