"""Splits what repeats into the most parts that would each behave the same alone, as apgsearch does.

An island is cells that touch, in one generation or from one to the next. Islands meet only at dead cells.
If one alone would bring such a cell to life, it needs the other: so a bi-block is two objects, and an
aircraft carrier is one.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from gpulife.core.objects import sparse
from gpulife.core.objects.cycles import Cycle
from gpulife.core.objects.sparse import Indices
from gpulife.core.rules.rule import Rule, tables_of
from gpulife.core.system.jobs import Job

# A gap is a dead cell. It lists each island beside it, with that island's bits in its neighbourhood.
Gap = tuple[tuple[int, int], ...]
_MOST_TRIES = 2000  # After so many ways to join the islands have been tried, the best so far stands.
_CELLS_A_SLICE = 2000


def separated(cycle: Cycle, rule: Rule) -> Job[Indices]:
    """Returns a number for each cell of the first phase, which it shares with the rest of its object."""
    islands, gaps = yield from _islands(cycle)
    parts = yield from _finest(max(islands) + 1, gaps, tables_of(rule)[0])
    return np.array([parts[island] for island in islands[: len(cycle.phases[0])]], np.intp)


def _islands(cycle: Cycle) -> Job[tuple[list[int], list[Gap]]]:
    """Returns the island of each cell, phase after phase, and the dead cells at which islands meet."""
    sources, targets = array("i"), array("i")
    dead: list[list[tuple[int, int]]] = []
    total = sum(map(len, cycle.phases))
    first = 0
    for generation, phase in enumerate(cycle.phases):
        now = {key: node for node, key in enumerate(phase.tolist(), first)}
        first = (first + len(phase)) % total  # The last phase leads back to the first.
        then = {key: node for node, key in enumerate(cycle.at(generation + 1).tolist(), first)}
        around = defaultdict(list)
        for key, node in now.items():
            for offset, bit in sparse.BIT_BY_OFFSET.items():
                around[key + offset].append((node, bit))
            if not node % _CELLS_A_SLICE:
                yield
        for index, (key, neighbours) in enumerate(around.items()):
            own = then.get(key, now.get(key))
            if own is not None:
                sources.extend([own] * len(neighbours))
                targets.extend([node for node, _ in neighbours])
            elif len(neighbours) > 1:
                dead.append(neighbours)
            if not index % _CELLS_A_SLICE:
                yield
    islands: list[int] = (yield from sparse.components(total, sources, targets)).tolist()
    gaps = set()
    for index, neighbours in enumerate(dead):
        if len(bits := _bits_by_part(neighbours, islands)) > 1:
            gaps.add(tuple(bits.items()))
        if not index % _CELLS_A_SLICE:
            yield
    return islands, sorted(gaps)


def _finest(count: int, gaps: list[Gap], lives: tuple[bool, ...]) -> Job[list[int]]:
    """Returns the part to which each island belongs. The search begins with all islands apart, and joins
    two wherever one of them alone would bring a cell to life."""
    best = [0] * count
    untried = [list(range(count))]
    tries = 0
    while untried and tries < count + _MOST_TRIES:
        parts = untried.pop()
        if len(set(parts)) <= len(set(best)):
            continue
        births = [
            (part, bits.keys() - {part})
            for bits in (_bits_by_part(gap, parts) for gap in gaps)
            for part, neighbourhood in bits.items()
            if lives[neighbourhood]
        ]
        if births:
            lonely, partners = min(births, key=lambda birth: len(birth[1]))
            untried += [[partner if part == lonely else part for part in parts] for partner in partners]
        else:
            best = parts
        tries += 1
        yield
    return best


def _bits_by_part(neighbours: Iterable[tuple[int, int]], parts: list[int]) -> dict[int, int]:
    bits: dict[int, int] = {}
    for neighbour, bit in neighbours:
        bits[parts[neighbour]] = bits.get(parts[neighbour], 0) | bit
    return bits
