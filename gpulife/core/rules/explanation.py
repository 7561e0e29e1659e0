"""Explains a rule in plain words."""

from gpulife.core.rules.gallery import entry_for
from gpulife.core.rules.rule import Rule
from gpulife.core.system.plain_text import counted


def name_of(rule: Rule) -> str:
    return entry_for(rule).title


def explained(rule: Rule) -> str:
    sentences = [_births_and_survivals(rule)]
    if rule.states > 2:
        steps = counted(rule.states - 2, "generation")
        sentences.append(
            f"A cell that dies lingers for {steps}: it is then no neighbour, and cannot be born."
        )
    if 0 in rule.births:
        when = "is always" if 8 in rule.survivals else "is at every odd generation"
        sentences.append(f"Empty space would come to life, so the board {when} shown inverted.")
    return " ".join([*sentences, "All cells change at once, and that is one generation."])


def _births_and_survivals(rule: Rule) -> str:
    spelling = str(rule)
    if spelling.startswith("MAP"):
        return "This rule lists whether a cell lives, for every arrangement of it and its neighbours."
    if spelling.startswith("W"):
        return f"A live cell stays. Each row is born from the one above it, by Wolfram's rule {spelling[1:]}."
    among = {"H": "of the six in a hexagon", "V": "of the four beside it"}.get(spelling[-1], "of its eight")
    has_letters = spelling != spelling.upper()
    if has_letters:
        first, second, *_ = spelling.split("/")
        births, survivals = (first[1:], second[1:]) if rule.states == 2 else (second, first)
    else:
        births, survivals = _listed(rule.births), _listed(rule.survivals)
    born = f"A dead cell with {births} live neighbours, {among}, comes to life."
    survives = f"A live cell with {survivals} live neighbours lives on, and any other dies."
    sentences = [
        born if births else "No cell comes to life.",
        survives if survivals else "Every live cell dies.",
    ]
    if has_letters:
        sentences.append(
            "Letters after a count are its arrangements, in Hensel's notation; a minus leaves those out."
        )
    return " ".join(sentences)


def _listed(counts: frozenset[int]) -> str:
    """Returns the counts as in "2, 3 or 6"."""
    return " or ".join(", ".join(map(str, sorted(counts))).rsplit(", ", 1))
