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
from gpulife.core.objects.cycles import Cycle, cycle_of
from gpulife.core.objects.fates import Fate
from gpulife.core.objects.kinds import Kind
from gpulife.core.objects.sparse import Keys
from gpulife.core.objects.survey import LONGEST_PERIOD, SHORT_PERIOD, Survey, count_objects
from gpulife.core.system.jobs import Job

MOST_CELLS = 1 << 20  # that are examined
SAMPLE_GAP = 48  # generations: a multiple of the common periods, and of the engine's stride
_SAMPLES_TO_REPEAT = 2
_MOST_GROWTH = 20_000  # cells
_MOST_TRACKED = 200_000  # cells, for each velocity
_FEW_CELLS = 10_000  # so few are worth examining at length, or on the off chance


class Evolution(Protocol):
    """A pattern that can be run to any multiple of SAMPLE_GAP generations, counted from its start."""

    def population_at(self, generation: int) -> Job[int]: ...

    def cells_at(self, generation: int) -> Job[Keys]: ...


class TooManyCells(Exception):
    """The population repeats, but is too large to be examined."""


class Ending(NamedTuple):
    """What a settled pattern does for ever after."""

    generation: int  # at which the parts are in their first phase
    parts: list[Cycle]
    ships: list[Kind]
    last_contact: float  # the generation after which no two parts are ever near each other

    def cells_at(self, generation: int) -> Keys:
        return sparse.union(part.at(generation - self.generation) for part in self.parts)

    def population_at(self, generation: int) -> int:
        return sum(len(part.phases[(generation - self.generation) % part.period]) for part in self.parts)

    def tracks(self, generations: int) -> Keys:
        """The cells through which the ships fly in so many more generations, or as many as is affordable."""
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
        """The same, with a census of the ash."""
        ash = self.ash.at(lifespan - self.generation) if self.ash else sparse.NOTHING
        return replace(self.fate(lifespan), ash=(yield from count_objects(ash, catalogue)))


def find_ending(
    evolution: Evolution,
    catalogue: Catalogue,
    limit: int,
    span: int | None = None,
) -> Job[tuple[int, Ending] | None]:
    """The lifespan and the ending, if the lifespan is within the limit.
    Given the pattern's span in cells, it gives up early on one that keeps growing."""
    populations: list[int] = []
    next_check, failures = 0, 0
    last_sample = -(-limit // SAMPLE_GAP) + _SAMPLES_TO_REPEAT
    for sample in range(last_sample + 1):
        generation, is_last = sample * SAMPLE_GAP, sample == last_sample
        populations.append(population := (yield from evolution.population_at(generation)))
        if sample < next_check and not is_last:
            continue
        next_check = sample + 1 + sample // 64
        period, is_small = _period_of(populations, _SAMPLES_TO_REPEAT) * SAMPLE_GAP, population <= _FEW_CELLS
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


def _period_of(values: list[int], least: int) -> int:
    """The period with which the values end, over a whole period and `least` values or more; or 0."""
    latest = np.array(values[::-1])
    periods = np.arange(1, min(len(latest) // 2, len(latest) - least) + 1)
    for back in range(min(8, least, len(latest))):
        periods = periods[latest[periods + back] == latest[back]]
    for period in periods.tolist():
        length = max(period, least)
        if np.array_equal(latest[:length], latest[period : period + length]):
            return int(period)
    return 0


def _keeps_growing(populations: list[int], span: int) -> bool:
    # A long run peaks at under a sixteenth of its square.
    if populations[-1] > 2 * populations[0] + _MOST_GROWTH + min(span**2 // 16, 4 * MOST_CELLS):
        return True
    # A gun's stream needs time to hit anything else in the pattern, and to come back.
    if len(populations) * SAMPLE_GAP <= 1024 + 16 * span:
        return False
    period = _period_of(np.diff(populations).tolist(), len(populations) // 2)
    return bool(period and populations[-1] > populations[-1 - period])


def _ending_of(survey: Survey, generation: int, longest: int) -> Job[Ending | None]:
    """None unless each part repeats within `longest` generations, and no two will meet."""
    ships, by_velocity = [], defaultdict(list)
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
    if len(rest) and parts[-1].shift:  # a ship that the survey missed
        ships.append((yield from kinds.kind_of(parts[-1], survey.rule)).found_at(rest[:1]))

    envelopes, last_contact = [], -math.inf
    for part in parts if len(parts) > 1 else ():
        envelopes.append((yield from _envelope(part)))
    for one, other in itertools.combinations(envelopes, 2):
        last_contact = max(last_contact, (yield from _last_contact(one, other)))
        if last_contact >= 0:
            return None
    return Ending(generation, parts, kinds.merged(ships), generation + last_contact)


def _lifespan(evolution: Evolution, ending: Ending, populations: list[int], catalogue: Catalogue) -> Job[int]:
    """Replays from the last sample that differs. After the last contact, what matches once always will."""
    differing = (
        at
        for at in reversed(range(len(populations)))
        if populations[at] != ending.population_at(at * SAMPLE_GAP)
    )
    lifespan = first = next(differing, 0) * SAMPLE_GAP
    keys = yield from evolution.cells_at(first)
    for generation in range(first, ending.generation):
        if len(keys) != ending.population_at(generation) or not np.array_equal(
            keys, ending.cells_at(generation)
        ):
            lifespan = generation + 1
        elif generation > ending.last_contact:
            break
        keys = yield from sparse.step(keys, catalogue.rule)
    return lifespan


class _Envelope(NamedTuple):
    """Boxes that move at one velocity, and hold all the cells of a part at all times."""

    velocity: NDArray[np.float64]  # x, y
    lows: NDArray[np.float64]  # [n, 2]
    highs: NDArray[np.float64]


def _envelope(part: Cycle) -> Job[_Envelope]:
    """Seen from the part, its cells keep to a few places. Each group of those gets a box."""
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
    """The last time, counted from now, at which two boxes are within two cells along both axes."""
    closing = one.velocity - other.velocity
    closing[closing == 0] = 1e-30  # along that axis they are then always near, or never
    latest = -math.inf
    for low, high in zip(one.lows, one.highs, strict=True):
        near, far = (other.lows - high - 2.5) / closing, (other.highs - low + 2.5) / closing
        first, last = np.maximum(*np.minimum(near, far).T), np.minimum(*np.maximum(near, far).T)
        latest = last.max(initial=latest, where=first <= last)
        yield
    return latest
