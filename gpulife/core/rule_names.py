"""The names by which rules are known, as LifeViewer spells them."""

import re

PRESET_NAMES = {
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
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
}
OTHER_NAMES = {
    **dict.fromkeys(["Conway", "Conway's Life", "Game of Life", "Conway's Game of Life"], "B3/S23"),
    "DayNight": "B3678/S34678",
    "Move": "B368/S245",
    "DryLife": "B37/S23",
    "Conway++": "B3/S234c",
    "Conway--": "B3/S2-ei3",
    "Conway+-1": "B3/S23-inqy4aikqtwz",
    "Conway+-2": "B3/S2-ak34aikqtwz5inqy",
}


def _key(name: str) -> str:
    """A hyphen between two words stands for a space. Any other may be all that tells two rules apart."""
    return re.sub(r"[\s_'’]|(?<=[a-z0-9\s])-(?=\s*[a-z0-9])", "", name.lower().replace("&", "and"))


_BY_KEY = {_key(name): spelling for name, spelling in (PRESET_NAMES | OTHER_NAMES).items()}


def spelling_of(name: str) -> str | None:
    return _BY_KEY.get(_key(name))
