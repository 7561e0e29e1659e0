"""Life-like rules: which neighbour counts give birth and which let a cell survive."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gpulife.core.errors import GpulifeError

_NAMED = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "Life without Death": "B3/S012345678",
    "Maze": "B3/S12345",
    "Coral": "B3/S45678",
    "Diamoeba": "B35678/S5678",
    "Anneal": "B4678/S35678",
    "Morley": "B368/S245",
    "2x2": "B36/S125",
    "Replicator": "B1357/S1357",
}
_ALIASES = {
    **dict.fromkeys(["Conway", "Conway's Life", "Game of Life", "Conway's Game of Life"], _NAMED["Life"]),
    "DayNight": _NAMED["Day & Night"],
    "Move": _NAMED["Morley"],
}
_SPELLINGS = [
    r"b(?P<births>\d*)(?:[/_,]?s(?P<survivals>\d*)|/)?",
    r"s(?P<survivals>\d*)(?:[/_,]?b(?P<births>\d*)|/)?",
    r"b(?P<births>\d*)/(?P<survivals>\d*)",
    r"(?P<survivals>\d*)/b?(?P<births>\d*)",
]
_OTHER_FAMILIES = {
    "a MAP rule": r"map[a-z0-9+/=]{6,}",
    "a Larger than Life rule": r"r\d+,c\d+,.*|\d+(,\d+){4}|r\d+b\d+t\d+s\d+t\d+",
    "a Generations rule": r"[bs]?[\dceaiknjqrytwz-]*/[bs]?[\dceaiknjqrytwz-]*/[cg]?\d+[hv]?|g\d+/?b\d.*",
    "a hexagonal rule": r"[bs/\d][bs/_\domp-]*h",
    "a von Neumann rule": r"[bs/\d][bs/_\d]*v",
    "a triangular rule": r"[bs/\d][bs/_\dxyz]*l[evio]?",
    "a one-dimensional Wolfram rule": r"w\d+",
    "an isotropic non-totalistic rule": r"[bs/]*\d[bs/_\dceaiknjqrytwz-]*[ceaiknjqrytwz][bs/_\d]*",
    "a multi-state rule": r".+(history|super|investigator)|wireworld|brian'?sbrain",
}
_LONGEST = 120  # characters; spellings are far shorter, but a MAP rule must still be recognised


def _name_key(name: str) -> str:
    return re.sub(r"[\s_'’-]", "", name.lower().replace("&", "and"))


_BY_NAME = {_name_key(name): spelling for name, spelling in {**_NAMED, **_ALIASES}.items()}


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """A two-state rule on the eight neighbours, from B3/S23, b3s23, 23/3, S23/B3 or a name."""

    births: frozenset[int]
    survivals: frozenset[int]

    def __init__(self, text: str = "B3/S23") -> None:
        births, survivals = _counts(text)
        object.__setattr__(self, "births", births)
        object.__setattr__(self, "survivals", survivals)

    @classmethod
    def parse(cls, rule: str | Rule) -> Rule:
        return rule if isinstance(rule, Rule) else cls(rule)

    def __str__(self) -> str:
        births, survivals = ("".join(map(str, sorted(part))) for part in (self.births, self.survivals))
        return f"B{births}/S{survivals}"

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"


def _counts(text: str) -> tuple[frozenset[int], frozenset[int]]:
    if not isinstance(text, str):
        raise GpulifeError(f"a rule is text such as 'B3/S23', not {type(text).__name__}")
    text = text.strip()
    quoted = repr(text if len(text) <= 60 else text[:60] + "...")
    if ":" in text:
        raise GpulifeError(
            f"rule {quoted} names a grid: give the rule alone, and its size and edges separately"
        )
    spelling = _BY_NAME.get(_name_key(text), "".join(text.split())).lower()
    for form in _SPELLINGS:
        if spelling != "/" and (match := re.fullmatch(form, spelling, re.ASCII)):
            births, survivals = (frozenset(map(int, match[part] or "")) for part in ("births", "survivals"))
            if 9 in births | survivals:
                raise GpulifeError(f"rule {quoted} counts 9 neighbours, but a cell has 8")
            if 0 in births:
                raise GpulifeError(
                    f"rule {quoted} is a B0 rule (birth with no neighbours), which gpulife does not run"
                )
            return births, survivals
    for family, form in _OTHER_FAMILIES.items():
        if re.fullmatch(form, spelling[:_LONGEST]):
            raise GpulifeError(f"rule {quoted} is {family}; gpulife runs two-state B/S rules such as B3/S23")
    raise GpulifeError(f"unknown rule {quoted}: write it like B3/S23, or give a name such as HighLife")


LIFE = Rule()
PRESETS: dict[str, Rule] = {name: Rule(spelling) for name, spelling in _NAMED.items()}
