"""A rule as its births, survivals and number of states, which can be changed one at a time."""

from __future__ import annotations

import re
from typing import NamedTuple

from gpulife.core.rules.neighbourhoods import NEIGHBOURS
from gpulife.core.rules.rule import Rule

_FORMS = (
    r"B(?P<B>.*)/S(?P<S>.*?)(?P<states>)(?P<suffix>[HV]?)",
    r"(?P<S>[^A-Z]*)/(?P<B>.*)/(?P<states>\d+)(?P<suffix>[HV]?)",
)


class Counts(NamedTuple):
    terms: frozenset[str]  # A term is a count such as B3 or S2, or one with Hensel's letters, such as S2-i.
    states: int = 2
    suffix: str = ""  # "H" means hexagonal neighbours, "V" the four beside a cell, and "" all eight.

    @classmethod
    def of(cls, spelling: str) -> Counts | None:
        """Splits a rule's str() into counts. Returns None for a MAP or Wolfram rule, which has none."""
        for form in _FORMS:
            if parts := re.fullmatch(form, spelling):
                terms = (part + term for part in "BS" for term in re.findall(r"\d\D*", parts[part]))
                return cls(frozenset(terms), int(parts["states"] or 2), parts["suffix"])
        return None

    @property
    def neighbours(self) -> int:
        return NEIGHBOURS[self.suffix].bit_count()

    @property
    def rule(self) -> Rule:
        births, survivals = ("".join(term[1:] for term in self.terms if term[0] == part) for part in "BS")
        return Rule(f"{survivals}/{births}/{self.states}{self.suffix}")

    def term_for(self, count: str) -> str | None:
        """Returns the rule's term for a count. For "S2" that is "S2" itself, one such as "S2-i", or None."""
        return next((term for term in self.terms if term.startswith(count)), None)

    def toggled(self, count: str) -> Counts:
        """Returns the rule with one count switched on or off.

        If that count has Hensel's letters, it loses them and is then wholly on. Other counts keep their
        letters.
        """
        others = frozenset(term for term in self.terms if not term.startswith(count))
        return self._replace(terms=others if count in self.terms else others | {count})
