"""MCell's families of 3x3 rules, each with a notation of its own."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulife.core.rules.neighbourhoods import CENTRE, NE, NW, SE, SW, E, N, S, W
from gpulife.core.rules.rule import Outcome, spelling_for
from gpulife.core.system.errors import GpulifeError

_CLOCKWISE = {"M": (N, NE, E, SE, S, SW, W, NW), "N": (N, E, S, W)}  # M is Moore, N von Neumann.
_WEIGHTED = {"NW": NW, "NN": N, "NE": NE, "WW": W, "ME": CENTRE, "EE": E, "SW": SW, "SS": S, "SE": SE}


def spelling(family: str, rule: str) -> str:
    """Returns the rule of a file's #GAME and #RULE lines, as Golly would spell it."""
    if family.lower() in ("life", "generations", "larger than life"):  # Rule refuses the last by name.
        return rule
    wolfram_code = re.fullmatch(r"(?i)R1,W([0-9A-F]{1,2})(?:,H[012])?", rule)
    if family.lower() == "1-d binary" and wolfram_code:
        return f"W{int(wolfram_code[1], 16)}"
    outcome = _FAMILIES[family.lower()](rule) if family.lower() in _FAMILIES else None
    # B0 is refused because these files hold such a rule's real cells, and not the ones that Golly shows.
    if outcome is None or outcome(0):
        raise GpulifeError(
            f"MCell's {family[:40]!r} rule {rule[:40]!r} is not one that gpulife reads: "
            "it reads those on the 3x3 square without B0"
        )
    states = re.search(r"(?i)(?:^C|HI)([0-9]{1,9})", rule)  # States above two die as they do in Generations.
    return spelling_for(outcome, max(2, int(states[1])) if states else 2)


def _vote(rule: str) -> Outcome | None:
    """Reads a rule that lists the counts which give life, with the cell itself counted."""
    if not re.fullmatch("[0-9]*", rule):
        return None
    return lambda neighbourhood: str(neighbourhood.bit_count()) in rule


def _general_binary(rule: str) -> Outcome | None:
    """Reads a rule that lists its outcomes, a for dead and b for alive, with counts for repeats. The index
    into that list has a bit for each neighbour."""
    parts = re.fullmatch(r"C[0-9]+,N([MN]),S((?:[0-9]{0,3}[ab])*),B((?:[0-9]{0,3}[ab])*)", rule)
    if parts is None:
        return None
    survivals, births = (re.sub(r"(\d+)(.)", lambda item: int(item[1]) * item[2], parts[n]) for n in (2, 3))

    def outcome(neighbourhood: int) -> bool:
        index = sum(1 << place for place, bit in enumerate(_CLOCKWISE[parts[1]]) if neighbourhood & bit)
        return (survivals if neighbourhood & CENTRE else births).startswith("b", index)

    return outcome


def _weighted(rule: str) -> Outcome | None:
    """Reads a rule that gives a weight for each of the nine cells, and the sums that give survival (RS) and
    birth (RB). MCell takes a negative sum for 0."""
    terms = {(key, int(number)) for key, number in re.findall(r"([A-Z]{2})(-?[0-9]{1,9})", rule.upper())}
    values = dict(terms)
    if not values.keys() >= _WEIGHTED.keys():
        return None

    def outcome(neighbourhood: int) -> bool:
        total = sum(values[key] for key, bit in _WEIGHTED.items() if neighbourhood & bit)
        return ("RS" if neighbourhood & CENTRE else "RB", max(0, total)) in terms

    return outcome


_FAMILIES: dict[str, Callable[[str], Outcome | None]] = {
    "vote for life": _vote,
    "general binary": _general_binary,
    "weighted life": _weighted,
}
