"""Finds when a pattern on an endless plane has settled: when only ash and escaping ships are left.

1. The population is sampled as the pattern runs. Once the samples repeat, the cells are examined.
2. They have settled if they fall into parts, one for each velocity, that each repeat alone and that never
   meet. The ash is the part that stays.
3. The parts can be run backwards. The lifespan is the generation from which the pattern has matched them.

Only the first step is long, and it can run on the host or on a board: see Evolution.
"""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gpulife.core.objects import kinds, sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.cycles import Cycle, cycle_of, period_at_end
from gpulife.core.objects.fates import Fate
from gpulife.core.objects.kinds import Kind
from gpulife.core.objects.sparse import Keys
from gpulife.core.objects.survey import LONGEST_PERIOD, SHORT_PERIOD, Survey, count_objects
from gpulife.core.system.jobs import Job

MOST_CELLS = 1 << 20  # A larger population is not examined.
SAMPLE_GAP = 48  # This many generations are a multiple of the common periods and of the engine's stride.
_SAMPLES_TO_REPEAT = 2
_MOST_GROWTH = 20_000  # cells
_MOST_TRACKED = 200_000  # cells, for each velocity
_FEW_CELLS = 10_000  # So few cells are worth examining at length, even if the population has not repeated.


class Evolution(Protocol):
    """A pattern that can be run to any multiple of SAMPLE_GAP generations, counted from its start."""

    def population_at(self, generation: int) -> Job[int]: ...

    def cells_at(self, generation: int) -> Job[Keys]: ...


class TooManyCells(Exception):
    """The population repeats, but is too large to be examined."""


class Ending(NamedTuple):
    """Describes what a settled pattern does for ever after, as parts that each repeat on their own."""

    generation: int  # The parts are in their first phase at this generation.
    parts: list[Cycle]
    ships: list[Kind]
    last_contact: float  # After this generation, no two parts are ever near each other.

    def cells_at(self, generation: int) -> Keys:
        return sparse.union(part.at(generation - self.generation) for part in self.parts)

    def population_at(self, generation: int) -> int:
        return sum(len(part.phases[(generation - self.generation) % part.period]) for part in self.parts)

    def tracks(self, generations: int) -> Keys:
        """Returns the cells through which the ships fly in so many more generations. The tracks are cut
        short where they would hold too many cells."""
        tracks = []
        for part in self.parts:
            if part.shift:
                lap = sparse.union(part.phases)
                laps = min(generations // part.period, _MOST_TRACKED // len(lap))
                tracks.append((np.arange(laps)[:, None] * part.shift + lap).ravel())
        return sparse.union(tracks)

    @property
    def ash(self) -> Cycle | None:
        return next((part for part in self.parts if not part.shift), None)

    def fate(self, lifespan: int, start: int = 0) -> Fate:
        period = self.ash.period if self.ash else math.lcm(*(part.period for part in self.parts))
        return Fate(start + lifespan, period, self.population_at(lifespan), tuple(self.ships))

    def counted_fate(self, lifespan: int, catalogue: Catalogue) -> Job[Fate]:
        """Returns the fate together with a census of its ash."""
        ash = self.ash.at(lifespan - self.generation) if self.ash else sparse.NOTHING
        return replace(self.fate(lifespan), ash=(yield from count_objects(ash, catalogue)))


def find_ending(
    evolution: Evolution,
    catalogue: Catalogue,
    limit: int,
    span: int | None = None,
) -> Job[tuple[int, Ending] | None]:
    """Returns the pattern's lifespan and its ending, or None if it does not settle within `limit`
    generations.

    `span` is the pattern's longer side in cells. If it is given, the search gives up early on a pattern that
    keeps growing.
    """
    populations: list[int] = []
    next_check, failures = 0, 0
    last_sample = -(-limit // SAMPLE_GAP) + _SAMPLES_TO_REPEAT
    for sample in range(last_sample + 1):
        generation = sample * SAMPLE_GAP
        is_last = sample == last_sample
        population = yield from evolution.population_at(generation)
        populations.append(population)
        if sample < next_check and not is_last:
            continue
        next_check = sample + 1 + sample // 64
        period = period_at_end(populations, _SAMPLES_TO_REPEAT) * SAMPLE_GAP
        is_small = population <= _FEW_CELLS
        if period and population > MOST_CELLS:
            raise TooManyCells
        if period or (is_last and is_small):
            survey = Survey((yield from evolution.cells_at(generation)), catalogue)
            is_thorough = is_small and (is_last or failures >= 3)
            yield from survey.run(LONGEST_PERIOD if is_thorough else SHORT_PERIOD)
            if ending := (yield from _ending_of(survey, generation, max(2 * period, 64) + generation // 16)):
                lifespan = yield from _lifespan(evolution, ending, populations, catalogue)
                return (lifespan, ending) if lifespan <= limit else None
            failures += 1
            next_check += failures * sample // 32
        if span is not None and _keeps_growing(populations, span):
            break
    return None


def _keeps_growing(populations: list[int], span: int) -> bool:
    # The population of a long straight line peaks at under a sixteenth of the square of its length.
    if populations[-1] > 2 * populations[0] + _MOST_GROWTH + min(span**2 // 16, 4 * MOST_CELLS):
        return True
    # A gun's stream needs time to hit anything else in the pattern, and to come back.
    if len(populations) * SAMPLE_GAP <= 1024 + 16 * span:
        return False
    period = period_at_end(np.diff(populations), len(populations) // 2)
    return bool(period and populations[-1] > populations[-1 - period])


def _ending_of(survey: Survey, generation: int, longest: int) -> Job[Ending | None]:
    """Returns the ending that the surveyed cells make, or None unless each part repeats within `longest`
    generations and no two parts will meet."""
    ships = []
    by_velocity = defaultdict(list)
    for form, anchors in survey.objects():
        if form.cycle.shift:
            ships.append(form.found_at(anchors))
            velocity = tuple(Fraction(way, form.cycle.period) for way in form.cycle.displacement)
            by_velocity[velocity].append((anchors[:, None] + form.cycle.phases[0]).ravel())
    flying = [sparse.union(group) for group in by_velocity.values()]
    rest = np.setdiff1d(survey.keys, sparse.union(flying), assume_unique=True)
    parts = []
    for keys in filter(len, (*flying, rest)):
        if not (part := (yield from cycle_of(keys, survey.rule, longest))):
            return None
        parts.append(part)
    if len(rest) and parts[-1].shift:  # The rest moves, so it is a ship that the survey missed.
        ships.append((yield from kinds.kind_of(parts[-1], survey.rule)).found_at(rest[:1]))

    envelopes = []
    if len(parts) > 1:
        for part in parts:
            envelopes.append((yield from _envelope(part)))
    last_contact = -math.inf
    for one, other in itertools.combinations(envelopes, 2):
        last_contact = max(last_contact, (yield from _last_contact(one, other)))
        if last_contact >= 0:
            return None
    return Ending(generation, parts, kinds.merged(ships), generation + last_contact)


def _lifespan(evolution: Evolution, ending: Ending, populations: list[int], catalogue: Catalogue) -> Job[int]:
    """Returns the first generation from which the pattern matches its ending.

    The pattern is replayed from the last sample whose population differs from the ending's. Once the parts
    have had their last contact, a pattern that matches once will always match, so the replay stops there.
    """
    differing = (
        at
        for at in reversed(range(len(populations)))
        if populations[at] != ending.population_at(at * SAMPLE_GAP)
    )
    lifespan = first = next(differing, 0) * SAMPLE_GAP
    keys = yield from evolution.cells_at(first)
    for generation in range(first, ending.generation):
        has_same_population = len(keys) == ending.population_at(generation)
        if not (has_same_population and np.array_equal(keys, ending.cells_at(generation))):
            lifespan = generation + 1
        elif generation > ending.last_contact:
            break
        keys = yield from sparse.step(keys, catalogue.rule)
    return lifespan


class _Envelope(NamedTuple):
    """An envelope is some boxes that move at one velocity and hold all the cells of a part at all times."""

    velocity: NDArray[np.float64]  # x, y
    lows: NDArray[np.float64]  # [n, 2]
    highs: NDArray[np.float64]


def _envelope(part: Cycle) -> Job[_Envelope]:
    """Returns the envelope of a part. To one who moves with the part, its cells keep to a few places, and
    each group of those places gets a box."""
    velocity = np.array(part.displacement) / part.period
    places = sparse.NOTHING
    for generation, phase in enumerate(part.phases):
        dx, dy = (way * generation // part.period for way in part.displacement)
        places = sparse.union([places, phase - (dy * sparse.ROW + dx)])
        yield
    order, starts = sparse.gathered((yield from sparse.groups(places, 1)))
    points = np.stack(sparse.coordinates(places[order]), axis=1).astype(np.float64)
    rounding = np.ceil(velocity % 1)
    return _Envelope(
        velocity, np.minimum.reduceat(points, starts) - rounding, np.maximum.reduceat(points, starts)
    )


def _last_contact(one: _Envelope, other: _Envelope) -> Job[float]:
    """Returns the last time, counted from now, at which a box of one envelope is within two cells of a box
    of the other along both axes."""
    closing = one.velocity - other.velocity
    closing[closing == 0] = 1e-30  # Along such an axis they are either always near or never near.
    latest = -math.inf
    for low, high in zip(one.lows, one.highs, strict=True):
        near, far = (other.lows - high - 2.5) / closing, (other.highs - low + 2.5) / closing
        first, last = np.maximum(*np.minimum(near, far).T), np.minimum(*np.maximum(near, far).T)
        latest = last.max(initial=latest, where=first <= last)
        yield
    return latest
