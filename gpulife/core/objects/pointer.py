"""Finds the object under the pointer."""

from __future__ import annotations

import numpy as np

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.objects import sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.guns import gun_at
from gpulife.core.objects.kinds import Kind, bundled_title, described
from gpulife.core.objects.sparse import Keys
from gpulife.core.objects.survey import LONGEST_PERIOD, SHORT_PERIOD, Survey
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job

_BESIDE = 2  # cells from the pointer
_FEW_CELLS = 3000  # So few cells are followed for long enough to name any oscillator.
_GAPS_IN_A_PATTERN = 4, 8, 16, 32


def object_at(cells: Cells, point: Point, rule: Rule, grid: Rect | None = None) -> Job[Kind | None]:
    """Returns the kind of the object at or beside the point, or None if no live cell is near.

    `cells` are those within 100 or so of the point. `grid` is the board's grid if its edges are dead.
    """
    spot = Rect(*point, 1, 1)
    keys = sparse.placed_keys(cells)
    xs, ys = sparse.coordinates(keys)
    near = np.flatnonzero(sparse.inside(keys, spot.grown(_BESIDE)))
    if not len(near):
        return None
    nearest = int(keys[near[np.hypot(xs[near] - spot.x, ys[near] - spot.y).argmin()]])

    survey = Survey(keys, Catalogue(rule), grid, spot.grown(_BESIDE))
    yield from survey.run(LONGEST_PERIOD if len(keys) <= _FEW_CELLS else SHORT_PERIOD)
    kind = yield from _surveyed_at(survey, nearest)
    if not (kind.is_object and kind.name):
        whole = (yield from gun_at(keys, nearest, rule)) or (yield from _bundled_at(keys, nearest, rule))
        if whole and not (kind.is_object and kind.period > 2):  # A gun with its eater is an oscillator.
            return described(whole)
    return kind if kind.is_object else described(kind.caption)


def _surveyed_at(survey: Survey, cell: int) -> Job[Kind]:
    for form, anchors in survey.objects():
        if len(own := np.intersect1d(anchors, cell - form.cycle.phases[0])):
            return form.found_at(own)
    regions = yield from survey.leftovers(Rect(*sparse.point_of(cell), 1, 1).grown(64))
    return next(kind for kind, region in regions if cell in region)


def _bundled_at(keys: Keys, cell: int, rule: Rule) -> Job[str | None]:
    """Returns the title of a bundled pattern that does not repeat, such as a puffer, if it lies at that
    cell just as it was placed."""
    for gap in _GAPS_IN_A_PATTERN:
        numbers = yield from sparse.groups(keys, gap)
        cells = sparse.cells_of(keys[numbers == numbers[keys.searchsorted(cell)]])
        yield
        if title := bundled_title(cells, rule):
            return title
    return None
