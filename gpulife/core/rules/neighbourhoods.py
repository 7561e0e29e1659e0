"""The 512 arrangements of a cell with its eight neighbours, and the classes into which rules sort them.

Such a 3x3 neighbourhood is nine bits in reading order, the highest first, as in Golly's MAP rules.
"""

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
NEIGHBOURHOODS = range(512)
MOORE = NW | N | NE | W | E | SW | S | SE
# A rule's suffix says which neighbours count. A hexagonal grid is a square one, sheared.
NEIGHBOURS = {"": MOORE, "H": MOORE & ~(NE | SW), "V": N | W | E | S}

_CLOCKWISE = N, NE, E, SE, S, SW, W, NW
# Each of Hensel's letters is given by one of its arrangements. A count over four takes the letters of its
# complement, in which live and dead neighbours are swapped.
# fmt: off
_EXAMPLES = {
    0: {"": 0},
    1: {"c": NW, "e": N},
    2: {"a": NW | N, "c": NW | NE, "e": N | W, "i": W | E, "k": NW | E, "n": NE | SW},
    3: {"a": NW | N | W, "c": NW | NE | SW, "e": N | W | E, "i": NW | N | NE, "j": N | NE | W,
        "k": N | E | SW, "n": NW | NE | W, "q": N | NE | SW, "r": NW | W | E, "y": NW | E | SW},
    4: {"a": NW | N | NE | W, "c": NW | NE | SW | SE, "e": N | W | E | S, "i": NW | NE | W | E,
        "j": N | W | E | SW, "k": NW | N | E | SW, "n": NW | N | NE | SW, "q": N | NE | E | SW,
        "r": NW | N | W | E, "t": NW | W | E | SW, "w": N | NE | W | SW, "y": NW | NE | E | SW,
        "z": NE | W | E | SW},
}
# fmt: on


def _turned_and_mirrored(neighbours: int) -> frozenset[int]:
    places = [place for place, bit in enumerate(_CLOCKWISE) if neighbours & bit]
    return frozenset(
        sum(_CLOCKWISE[(sign * place + turn) % 8] for place in places)
        for sign in (1, -1)
        for turn in range(0, 8, 2)
    )


# For each count of live neighbours, this gives the arrangements that each letter stands for.
LETTERS: list[dict[str, frozenset[int]]] = [
    {
        letter: _turned_and_mirrored(example ^ MOORE if count > 4 else example)
        for letter, example in _EXAMPLES[min(count, 8 - count)].items()
    }
    for count in range(9)
]
