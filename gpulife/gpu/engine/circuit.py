"""Turns a rule into the defines from which rule.glsl builds its circuit.

Life has a circuit of its own (life.glsl). Any other rule gets gates that are found for it (gates.py).
"""

import functools
from collections.abc import Callable

from gpulife.core.rules.neighbourhoods import CENTRE, MOORE, NEIGHBOURHOODS
from gpulife.core.rules.rule import LIFE, Rule, Table, tables_of
from gpulife.core.system.jobs import Job
from gpulife.gpu.engine import gates
from gpulife.gpu.engine.shared_job import SharedJob
from gpulife.gpu.gl.programs import Defines


def defines_of(rule: Rule, generation: int = 0) -> Job[Defines]:
    """Returns the rule's defines for a pass that starts at that generation.

    The search for gates is done only once for a rule, however many callers ask for it or give up waiting.
    """
    defines: dict[str, int | str] = {"PLANES": rule.planes, "OLDEST": rule.states - 2}
    tables = tables_of(rule)
    if tables == tables_of(LIFE):
        return defines
    for turn, prefix in zip(range(len(tables)), ("", "OTHER_"), strict=False):
        found, result = yield from _search_for(tables[(generation + turn) % len(tables)]).result()
        defines[f"{prefix}GATES"] = " ".join(f"uint {name} = {expression};" for name, expression in found)
        defines[f"{prefix}RESULT"] = result
    defines["SAME_UPSIDE_DOWN"] = all(_depends_only_on(table, _either_way_up) for table in tables)
    return defines


@functools.lru_cache(maxsize=64)
def only_counts(rule: Rule) -> bool:
    """Returns whether a cell's next state depends only on itself and the number of its live neighbours."""
    return all(_depends_only_on(table, _cell_and_count) for table in tables_of(rule))


def is_slow_to_compile(rule: Rule) -> bool:
    return rule.states > 2 or not only_counts(rule)


@functools.lru_cache(maxsize=64)
def _search_for(table: Table) -> SharedJob[gates.Found]:
    return SharedJob(lambda: gates.smallest(table, _depends_only_on(table, _cell_and_count)))


def _depends_only_on(table: Table, kind_of: Callable[[int], object]) -> bool:
    """Returns whether all 3x3 neighbourhoods of the same kind have the same outcome."""
    outcomes: dict[object, bool] = {}
    return all(
        outcomes.setdefault(kind_of(neighbourhood), table[neighbourhood]) == table[neighbourhood]
        for neighbourhood in NEIGHBOURHOODS
    )


def _cell_and_count(neighbourhood: int) -> tuple[int, int]:
    return neighbourhood & CENTRE, (neighbourhood & MOORE).bit_count()


def _either_way_up(neighbourhood: int) -> int:
    """Returns the same number for a neighbourhood and for its image upside down."""
    return min(neighbourhood, (neighbourhood & 0o007) << 6 | neighbourhood & 0o070 | neighbourhood >> 6)
