"""The rules that the rule browser shows, each with a line on what it does and a soup that suits it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.rules.names import NAMES, spelling_of
from gpulife.core.rules.rule import Rule


class RuleEntry(NamedTuple):
    """A rule as it is listed and previewed.

    Attributes:
        rule: The rule's str(). It is kept as text because a whole page of Rules would take too long to make.
        name: The rule's name, if it has one.
        about: A line on what the rule does.
        density: The share of live cells in the preview's soup.
        patch: The side of a mirrored square of soup in empty space. With 0, plain soup fills the preview.
        lasts: The number of generations after which the preview begins again.
    """

    rule: str
    name: str | None = None
    about: str | None = None
    density: float = 0.3
    patch: int = 0
    lasts: int = 900

    @property
    def title(self) -> str:
        return self.name or self.rule

    def patch_of_soup(self, random: np.random.Generator) -> NDArray[np.bool_]:
        quarter = random.random([-(-self.patch // 2)] * 2) < self.density
        quarter[-1, -1] = True  # This makes sure that the patch is never empty.
        return np.pad(quarter, (0, self.patch // 2), "reflect" if self.patch % 2 else "symmetric")


def _named(name: str, about: str, density: float = 0.3, patch: int = 0, lasts: int = 900) -> RuleEntry:
    return RuleEntry(spelling_of(name) or str(Rule(name)), name, about, density, patch, lasts)


GALLERY = (  # The order keeps rules that look alike apart.
    _named("Life", "Conway's own: fires, gliders and ash."),
    _named("Brian's Brain", "Ships race about and never settle."),
    _named("Day & Night", "Land and sea obey the same law.", 0.5),
    _named("Bloomerang", "Soft rings bloom and rebound.", 0.5, 16, 500),
    _named("Star Wars", "Fleets, forts and streams of shots."),
    _named("Spirals", "Square waves wind round their cores.", 0.2),
    _named("HighLife", "Like Life, with a tiny replicator."),
    _named("Maze", "Grows into winding corridors.", 0.3, 28, 300),
    _named("Fireworks", "Each spark bursts into a bright square.", 0.3),
    _named("Living on the Edge", "Embers creep round frozen islands."),
    _named("Coral", "A reef that builds itself slowly.", 0.32),
    _named("Bombers", "Comets drag long, glowing tails.", 0.1),
    _named("BelZhab", "Ripples like a chemical clock's.", 0.15),
    _named("Anneal", "Specks merge into smooth continents.", 0.5, 0, 400),
    _named("Sticks", "Shots pile up into walls and rods."),
    _named("ThrillGrill", "A striped sun with a boiling core.", 0.5, 16, 240),
    _named("Prairie on Fire", "Small blazes wander and split."),
    _named("Faders", "Sparks branch, and fade slowly.", 0.1),
    _named("Lines", "Noise combs itself into stripes.", 0.3, 0, 500),
    _named("SediMental", "Ships silt up into solid islands."),
    _named("Diamoeba", "Diamond blobs with restless shores.", 0.49),
    _named("Flaming Starbows", "Broad fronts curl into spirals.", 0.3),
    _named("Seeds", "Every cell dies, yet it explodes.", 0.2, 16, 80),
    _named("Worms", "Ships tangle into squirming knots."),
    _named("Persian Rug", "One block weaves a carpet.", 1, 2, 72),
    _named("Frogs", "Little swarms hop and scatter."),
    _named("Lava", "A crust that cracks and glows."),
    _named("Transers", "Ships trail ribbons of sparks."),
    _named("Life without Death", "Nothing dies; ladders shoot out.", 0.15, 32, 300),
    _named("RainZha", "A few wide spirals take over.", 0.2),
    _named("Caterpillars", "Crawlers nose through the litter."),
    _named("Replicator", "Any shape makes copies of itself.", 0.5, 7, 32),
    _named("Brain 6", "Brian's Brain, in denser swarms."),
    _named("Xtasy", "Thick waves break on still specks.", 0.1),
    _named("Coagulations", "Froth clots into solid patches.", 0.5, 16, 600),
    _named("Glissergy", "Gliders slip among standing dots."),
    _named("Rule 30", "A line's history, from order to noise.", 1, 1, 75),
    _named("Rule 90", "One cell draws Sierpinski's triangle.", 1, 1, 63),
    _named("Cooties", "Short waves scurry everywhere."),
    _named("Circuit Genesis", "Etches tracks that carry pulses.", 0.4, 10, 300),
    _named("Morley", "Quick to clear, and rich in ships.", 0.45, 0, 400),
    _named("2x2", "Smoulders for long, in broad patches."),
    _named("Just Friends", "Touching pairs give no birth.", 0.3, 0, 300),
    _named("tlife", "A cooler Life, where a T is a ship."),
    _named("Neon Blobs", "Born of nothing (B0): glowing blots.", 0.5, 40, 400),
    _named("Rake", "Ships leave wakes of more ships."),
    _named("Gnarl", "One cell knots into square frost.", 1, 1, 37),
    _named("Wanderers", "Clumps drift, meet and break up."),
)
# This has an entry for every name that is known, those of the gallery first.
NAMED = GALLERY + tuple(
    RuleEntry(spelling, name)
    for name, spelling in sorted(NAMES.items(), key=lambda item: item[0].casefold())
    if all(name != entry.name for entry in GALLERY)
)
_BY_RULE = {entry.rule: entry for entry in reversed(NAMED)}


def entry_for(rule: Rule, about: str | None = None) -> RuleEntry:
    """Returns the rule's entry, or a nameless one. `about` describes a rule that has no line of its own."""
    entry = _BY_RULE.get(str(rule), RuleEntry(str(rule)))
    return entry._replace(about=entry.about or about)
