"""Rules on a cell's 3x3 neighbourhood. Every spelling becomes a table of 512 outcomes and a number of states.

With more than two states (Generations), a live cell that does not survive counts up through the others to 0.
Meanwhile it is no live neighbour, and nothing is born in its place.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gpulife.core.rules import own_names
from gpulife.core.rules.names import spelling_of
from gpulife.core.rules.neighbourhoods import CENTRE, LETTERS, MOORE, NE, NEIGHBOURHOODS, NEIGHBOURS, NW, N
from gpulife.core.system.errors import GpulifeError

MAX_STATES = 256
_COUNTS = r"(?:\d-?[aceijknqrtwyz]*)*"
_SPELLINGS = [
    rf"b(?P<births>{_COUNTS})(?:[/_,]?s(?P<survivals>{_COUNTS})|/)?",
    rf"s(?P<survivals>{_COUNTS})(?:[/_,]?b(?P<births>{_COUNTS})|/)?",
    rf"b(?P<births>{_COUNTS})[/_](?P<survivals>{_COUNTS})",
    rf"s?(?P<survivals>{_COUNTS})[/_]b?(?P<births>{_COUNTS})",
    rf"(?P<births>{_COUNTS})[/_]s(?P<survivals>{_COUNTS})",
]
# These match a rule in one of those spellings, with a number of states after or before it.
_WITH_STATES = [
    r"(?P<counts>.*[/_].*)[/_](?P<states>\d+)(?P<suffix>[hv]?)",
    r"(?P<counts>.+?)(?:[/_]c|[/_]?g)(?P<states>\d+)(?P<suffix>[hv]?)",
    r"[cg](?P<states>\d+)[/_]?(?P<counts>[bs].*)(?P<suffix>)",
]
_BASE64 = "[A-Za-z0-9+/]"
_MAP = re.compile(
    rf"(?i)map({_BASE64}{{86}}|{_BASE64}{{22}}|{_BASE64}{{6}})(?:==)?(?:/[cg]?(\d+))?", re.ASCII
)
# The length of a MAP rule's code tells which neighbours it is about.
_MAP_NEIGHBOURS = {86: MOORE, 22: NEIGHBOURS["H"], 6: NEIGHBOURS["V"]}
_OTHER_FAMILIES = {
    "a Larger than Life rule": r"r\d+,c\d+,.*|\d+(,\d+){4}|r\d+b\d+t\d+s\d+t\d+",
    "an isotropic hexagonal rule": r"[bsg/\d][bs/_\domp-]*[omp][bscg/_\d]*h",
    "a triangular rule": r"[bsg/\d][bscg/_\dxyz]*l[evio]?",
    "an alternating rule": r".+\|.+",
    "a Margolus rule": r"m(s,d)?\d+([,;]\d+){15}|.*margolus.*|bbm|critters|tron",
    "a multi-state rule": r".+(history|super|investigator)",
    "a rule table of many states": (  # These are the best known of Golly's.
        r"wireworld|langton.*|.*loops?(-finite)?|.*turmite.*|codd2?|devore|jvn29|(nobili|hutton)32"
    ),
}
_LONGEST = 200  # No rule needs more characters than this.

Outcome = Callable[[int], bool]  # Given a neighbourhood, it returns whether the centre lives next.
Table = tuple[bool, ...]  # It holds the outcome of each neighbourhood.


class _Parsed(NamedTuple):
    spelling: str  # This is the canonical spelling, as Golly writes it.
    neighbours: int  # This masks the bits of the neighbours that count.
    outcome: Outcome
    states: int = 2


class UnknownRule(GpulifeError):
    """The text is not a known name, and is not in the notation of any family of rules."""


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """A rule that decides whether a cell lives from the cell itself and its eight neighbours.

    A rule never changes. Rules compare by value, so `Rule("23/36") == Rule("HighLife")`, and `str(rule)`
    gives the canonical spelling, "B36/S23".

    Attributes:
        births: The set of the numbers of live neighbours with which a dead cell is born. If a rule also
            depends on where the neighbours lie, a number is in the set only if all its arrangements give
            birth.
        survivals: The set of the numbers of live neighbours with which a live cell lives on, likewise.
        states: The number of states. It is 2, or up to 256 in a Generations rule such as 345/2/4, where 1 is
            alive and 2 and up are dying.
    """

    _table: Table
    states: int
    births: frozenset[int] = field(compare=False)
    survivals: frozenset[int] = field(compare=False)
    _spelling: str = field(compare=False)

    def __init__(self, text: str = "B3/S23") -> None:
        """Reads a rule.

        Args:
            text: A name such as "HighLife", or any usual spelling: "B3/S23", "23/3", "B3/S2-i34q" with
                Hensel's letters, the hexagonal "B2/S34H", the Generations rule "345/2/4", Wolfram's "W30", or
                a MAP rule.

        Raises:
            GpulifeError: If the text is no known name or spelling, or is a rule of a family that gpulife does
                not run, such as Larger than Life.
        """
        if not isinstance(text, str):
            raise GpulifeError(f"a rule is text such as 'B3/S23', not {type(text).__name__}")
        text = text.strip()
        quoted = repr(text if len(text) <= 60 else text[:60] + "...")
        try:
            read = _read(spelling_of(text) or "".join(text.split()))
        except GpulifeError as error:
            raise GpulifeError(f"rule {quoted} {error}") from None
        if read is None:
            raise UnknownRule(f"unknown rule {quoted}: write it like B3/S23, or give a name such as HighLife")
        spelling, neighbours, outcome, states = read
        table = tuple(map(outcome, NEIGHBOURHOODS))
        if not 2 <= states <= MAX_STATES:
            raise GpulifeError(f"rule {quoted} has {states} for its number of states: give 2 to {MAX_STATES}")
        if table[0] and states > 2:
            raise GpulifeError(f"rule {quoted} has B0 (birth with no neighbours), which needs two states")
        object.__setattr__(self, "states", states)
        object.__setattr__(self, "_table", table)
        object.__setattr__(self, "_spelling", spelling)
        for name, centre in (("births", 0), ("survivals", CENTRE)):
            # A count is left out if the centre ends up dead in any of its arrangements.
            fatal = {
                (neighbourhood & neighbours).bit_count()
                for neighbourhood in NEIGHBOURHOODS
                if neighbourhood & CENTRE == centre and not table[neighbourhood]
            }
            object.__setattr__(self, name, frozenset(range(neighbours.bit_count() + 1)) - fatal)

    @classmethod
    def parse(cls, rule: str | Rule) -> Rule:
        """Reads a rule as `Rule(text)` does, but also knows the names under which the user has kept rules.

        It is meant for what a user types. The rule in a file is read by `Rule(text)`, so that a file means
        the same to everyone.

        Args:
            rule: A spelling, a name, or a `Rule`, which is returned as it is.

        Returns:
            The rule.

        Raises:
            GpulifeError: If `Rule(text)` refuses it and it is none of the user's names, or the user has given
                that name to more than one rule.
        """
        if isinstance(rule, Rule):
            return rule
        try:
            return cls(rule)
        except UnknownRule:
            if not (kept := own_names.rules_called(rule)):
                raise
        if len(kept) > 1:
            raise GpulifeError(f"{rule!r} is your name for {' and '.join(sorted(kept))}: forget all but one")
        return cls(*kept)

    @property
    def planes(self) -> int:
        """The number of bits in which a cell is stored under this rule. With two states it is 1."""
        return planes_for(self.states)

    def __str__(self) -> str:
        """Returns the canonical spelling, such as "B36/S23"."""
        return self._spelling

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"


def planes_for(states: int) -> int:
    """Returns the bits that a cell takes: one for not being in state 0, and those of its state less one."""
    return 1 + (states - 2).bit_length()


def tables_of(rule: Rule) -> tuple[Table, ...]:
    """Returns the tables by which live cells step. Generation g uses table number g % len(tables).

    None of them has B0. As in Golly, a board is inverted in the generations in which its background would be
    alive: all of them if a full board survives, and otherwise the odd ones.
    """
    table = rule._table
    if not table[0]:
        return (table,)
    if table[-1]:
        return (tuple(not lives for lives in reversed(table)),)
    return tuple(not lives for lives in table), table[::-1]


def is_wolframs(rule: Rule) -> bool:
    """Returns whether live cells stay, and each row is born from the one above and from nothing else."""
    table = rule._table
    above = NW | N | NE
    has_births = any(table[neighbourhood & above] for neighbourhood in NEIGHBOURHOODS)
    return has_births and all(
        lives == bool(neighbourhood & CENTRE or table[neighbourhood & above])
        for neighbourhood, lives in enumerate(table)
    )


def spelling_for(outcome: Outcome, states: int = 2) -> str:
    """Spells the rule with these outcomes, in counts and Hensel's letters if it can, or else as a MAP."""
    births, survivals = (
        {
            count: {letter for letter, alike in letters.items() if outcome(min(alike) | centre)}
            for count, letters in enumerate(LETTERS)
        }
        for centre in (0, CENTRE)
    )
    isotropic = _from_counts(_spelled(births), _spelled(survivals), "", states)
    if all(isotropic.outcome(neighbourhood) == outcome(neighbourhood) for neighbourhood in NEIGHBOURHOODS):
        return isotropic.spelling
    bits = sum(outcome(neighbourhood) << 511 - neighbourhood for neighbourhood in NEIGHBOURHOODS)
    code = base64.b64encode(bits.to_bytes(512 // 8, "big")).decode().rstrip("=")
    return _from_map(code, states).spelling


def _read(text: str) -> _Parsed | None:
    """Parses a rule's spelling. Returns None if the text is in no known notation.

    The message of an error that it raises lacks a subject, because `Rule` puts the rule's text before it.
    """
    if ":" in text:
        raise GpulifeError("names a grid: give the rule alone, and its size and edges separately")
    lower = text.lower()
    if len(text) > _LONGEST or lower in ("/", "_"):
        return None
    if coded := _MAP.fullmatch(text):
        return _from_map(coded[1], int(coded[2] or 2))
    if wolfram := re.fullmatch(r"(?:w|rule)([0-9]+)", lower):
        return _from_wolfram(int(wolfram[1]))
    counts, states = lower, 2
    if parts := _first_match(_WITH_STATES, lower):
        counts, states = parts["counts"] + parts["suffix"], int(parts["states"])
    if parts := _first_match([form + "(?P<suffix>[hv]?)" for form in _SPELLINGS], counts):
        return _from_counts(parts["births"], parts["survivals"], parts["suffix"].upper(), states)
    for family, form in _OTHER_FAMILIES.items():
        if re.fullmatch(form, lower):
            raise GpulifeError(
                f"is {family}; gpulife runs rules on the 3x3 square, such as B3/S23 and 345/2/4"
            )
    if lower.startswith("map") and len(text) > 8:
        raise GpulifeError("is no whole MAP rule: those have 86, 22 or 6 characters of base64 after MAP")
    return None


def _first_match(forms: list[str], text: str) -> dict[str, str] | None:
    matches = (re.fullmatch(form, text, re.ASCII) for form in forms)
    return next((match.groupdict("") for match in matches if match), None)


def _from_wolfram(number: int) -> _Parsed:
    """Makes one of Wolfram's one-dimensional rules.

    Live cells stay, and each row is born from the one above, so the board shows the history of a line.
    """
    if number % 2 or number > 254:
        raise GpulifeError(
            "is not one of Wolfram's even rules, W0 to W254: an odd one fills the plane at once"
        )

    def outcome(neighbourhood: int) -> bool:
        above = (neighbourhood & (NW | N | NE)) // NE
        return bool(neighbourhood & CENTRE or number >> above & 1)

    return _Parsed(f"W{number}", MOORE, outcome)


def _from_map(code: str, states: int) -> _Parsed:
    """Decodes a MAP rule, whose base64 has one bit for each arrangement of the cells that count, in order."""
    neighbours = _MAP_NEIGHBOURS[len(code)]
    bits = base64.b64decode(code + "==")
    relevant = neighbours | CENTRE
    listed = [neighbourhood for neighbourhood in NEIGHBOURHOODS if not neighbourhood & ~relevant]
    if (
        neighbours == NEIGHBOURS["H"] and states == 2
    ):  # In this case alone, Golly puts the bottom row highest.
        listed.sort(key=lambda neighbourhood: (neighbourhood & 0o7, neighbourhood & 0o70, neighbourhood))
    lives = {
        neighbourhood for index, neighbourhood in enumerate(listed) if bits[index // 8] << index % 8 & 0x80
    }
    spelling = "MAP" + base64.b64encode(bits).decode().rstrip("=") + (f"/{states}" if states > 2 else "")
    return _Parsed(spelling, neighbours, lambda neighbourhood: neighbourhood & relevant in lives, states)


def _from_counts(births: str, survivals: str, suffix: str, states: int) -> _Parsed:
    neighbours = NEIGHBOURS[suffix]
    if suffix and not re.fullmatch(r"\d*", births + survivals):
        raise GpulifeError("has Hensel's letters, which only a rule on all eight neighbours can have")
    parts = [_letters_by_count(part, neighbours.bit_count()) for part in (births, survivals)]
    born, surviving = (
        set[int]().union(*(LETTERS[count][letter] for count, letters in part.items() for letter in letters))
        for part in parts
    )
    births, survivals = map(_spelled, parts)
    spelling = f"{survivals}/{births}/{states}" if states > 2 else f"B{births}/S{survivals}"

    def outcome(neighbourhood: int) -> bool:
        return neighbourhood & neighbours in (surviving if neighbourhood & CENTRE else born)

    return _Parsed(spelling + suffix, neighbours, outcome, states)


def _letters_by_count(text: str, most: int) -> dict[int, set[str]]:
    """Returns the letters that each count has, in births or survivals such as "2-i34q".

    As in Golly, the letters of a count that comes twice add up, and one minus negates them all.
    """
    listed: dict[int, set[str]] = {}
    negated = set()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", text):
        count = int(digit)
        if count > most:
            raise GpulifeError(f"counts {count} neighbours, but a cell has {most}")
        if strangers := set(letters) - set(LETTERS[count]):
            raise GpulifeError(f"has {count}{min(strangers)}, which is not in Hensel's notation")
        listed.setdefault(count, set()).update(letters)
        if minus:
            negated.add(count)
    return {
        count: letters if letters and count not in negated else set(LETTERS[count]) - letters
        for count, letters in listed.items()
    }


def _spelled(letters_by_count: dict[int, set[str]]) -> str:
    """Spells each count with its letters, or with a minus and the letters it lacks if that is shorter."""
    spelling = ""
    for count, letters in sorted(letters_by_count.items()):
        if letters:
            present = "".join(sorted(letters))
            lacking = "".join(sorted(set(LETTERS[count]) - letters))
            shorter = min(present, f"-{lacking}", key=len) if lacking else ""
            spelling += f"{count}{shorter}"
    return spelling


LIFE = Rule()
