"""The object under the pointer."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gpulife.core.cells import Cells
from gpulife.core.geometry import Point, Rect
from gpulife.core.jobs import Job
from gpulife.core.objects import plane
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.plane import Keys
from gpulife.core.objects.species import bundled_title
from gpulife.core.objects.survey import Survey
from gpulife.core.rule import Rule

_BESIDE = 2  # cells from the pointer
_EFFORT = 300_000
_GAPS_IN_A_PATTERN = 4, 8, 16, 32


class Sighting(NamedTuple):
    caption: str
    apgcode: str | None  # None for what is no object
    bounds: Rect


def object_at(cells: Cells, point: Point, rule: Rule, grid: Rect | None = None) -> Job[Sighting | None]:
    """`cells` are those within 100 or so of the point. `grid` is the board's, if its edges are dead."""
    left, top = cells.bounds.x, cells.bounds.y
    spot, keys = Rect(point[0] - left, point[1] - top, 1, 1), plane.keys_of(cells)
    xs, ys = plane.coordinates(keys)
    near = np.flatnonzero(plane.inside(keys, spot.grown(_BESIDE)))
    if not len(near):
        return None
    nearest = near[np.hypot(xs[near] - spot.x, ys[near] - spot.y).argmin()]

    survey = Survey(keys, Catalogue(rule), grid and grid.moved(-left, -top))
    yield from survey.run(_EFFORT, spot.grown(32))
    for form, heads in survey.objects():
        for head in np.intersect1d(heads, keys[nearest] - form.cycle.phases[0]).tolist():
            bounds = form.bounds.moved(*plane.point_of(head)).moved(left, top)
            return Sighting(form.species.caption, form.species.apgcode, bounds)
    patches = yield from survey.leftovers(spot.grown(64))
    species, patch = next(each for each in patches if keys[nearest] in each[1])
    title, bounds = yield from _bundled_at(keys, int(nearest), rule)
    return Sighting(title or species.caption, None, (bounds or plane.bounds_of(patch)).moved(left, top))


def _bundled_at(keys: Keys, cell: int, rule: Rule) -> Job[tuple[str, Rect] | tuple[None, None]]:
    """A bundled pattern that does not repeat, such as a gun, if it lies here just as it was stamped."""
    for gap in _GAPS_IN_A_PATTERN:
        numbers = yield from plane.groups(keys, gap)
        cells = plane.cells_of(keys[numbers == numbers[cell]])
        if title := bundled_title(cells, rule):
            return title, cells.bounds
    return None, None
