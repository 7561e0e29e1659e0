"""A rule as the defines from which rule.glsl builds its circuit.

A rule that only counts neighbours uses adders. Any other becomes a binary decision diagram: each node chooses
between two others by one of the nine cells, and so is one multiplexer over rows of 32 cells.
"""

import functools
import random

import numpy as np

from gpulife.core.neighbourhoods import CENTRE, MOORE, STATES
from gpulife.core.rule import Rule, table_of
from gpulife.gpu.programs import Defines

_CELLS = [f"{row}.{column}" for row in ("above", "level", "below") for column in ("west", "centre", "east")]
_TRIES = 1000  # at a better order of the cells; the size of a diagram depends much on it


@functools.lru_cache(maxsize=64)
def defines_of(rule: Rule) -> Defines:
    table = table_of(rule)
    counts = [0, 0]
    for state in STATES:
        counts[bool(state & CENTRE)] |= table[state] << (state & MOORE).bit_count()
    if all(table[s] == counts[bool(s & CENTRE)] >> (s & MOORE).bit_count() & 1 for s in STATES):
        return {"BIRTHS": counts[0], "SURVIVALS": counts[1]}
    nodes, result = _smallest_diagram(table)
    return {"NODES": " ".join(nodes), "RESULT": result}


def only_counts(rule: Rule) -> bool:
    return "BIRTHS" in defines_of(rule)


def _smallest_diagram(table: tuple[bool, ...]) -> tuple[list[str], str]:
    chance, order = random.Random(0), list(range(9))
    cube = np.array(table, np.uint8).reshape((2,) * 9)
    best = _diagram(cube.tobytes(), order)
    for _ in range(_TRIES):
        other = order.copy()
        other.insert(chance.randrange(9), other.pop(chance.randrange(9)))
        diagram = _diagram(cube.transpose(other).tobytes(), other)
        if _operations(diagram[0]) <= _operations(best[0]):
            best, order = diagram, other
    return best


def _operations(nodes: list[str]) -> int:
    """A multiplexer takes three. It folds to one if an input is constant, or the other's negation."""
    inputs = ([name.lstrip("~") for name in node.rstrip(")").split(", ")[2:]] for node in nodes)
    return sum(1 if dead == alive or "0u" in (dead, alive) else 3 for dead, alive in inputs)


def _diagram(table: bytes, order: list[int]) -> tuple[list[str], str]:
    """The nodes, children first, and the one that gives the result. A node also serves for its negation."""
    nodes: list[str] = []
    names = {b"\0": "0u"}
    negation = bytes.maketrans(b"\0\1", b"\1\0")

    def name_of(outcomes: bytes) -> str:
        if outcomes[0]:
            return "~" + name_of(outcomes.translate(negation))
        if outcomes not in names:
            dead, alive = name_of(outcomes[: len(outcomes) // 2]), name_of(outcomes[len(outcomes) // 2 :])
            cell = _CELLS[order[10 - len(outcomes).bit_length()]]
            if dead == alive:
                names[outcomes] = dead
            else:
                names[outcomes] = f"n{len(nodes)}"
                nodes.append(f"NODE({names[outcomes]}, {cell}, {dead}, {alive})")
        return names[outcomes]

    result = name_of(table)
    return nodes, result
