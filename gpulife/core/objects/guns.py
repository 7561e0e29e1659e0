"""Recognises guns, which never repeat as a whole. Any gun is recognised when it is on its own, and the
bundled ones are also recognised among other cells."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from gpulife.core.cells.geometry import Rect
from gpulife.core.objects import apgcodes, sparse
from gpulife.core.objects.catalogue import Catalogue
from gpulife.core.objects.sparse import Keys
from gpulife.core.objects.survey import LONGEST_PERIOD, count_objects
from gpulife.core.rules.rule import Rule
from gpulife.core.storage import library
from gpulife.core.system.jobs import Job

_MOST_CELLS = 4000


class _Gun(NamedTuple):
    """Describes a gun in one orientation, with its box at the origin. The cells inside the box do repeat."""

    box: Rect
    phases: set[bytes]  # Each holds the keys of the cells in the box.
    stator: Keys  # These cells are alive in every phase.
    period: int


_known: dict[bytes, _Gun] = {}


def gun_period(keys: Keys, rule: Rule) -> Job[int | None]:
    """Returns the period with which the cells send out ships, or None if they are not a gun.

    A period later, a gun and its stream have all the cells that they had before, and more ships beyond.
    """
    # The cells first run for long enough that the stream gets clear of the gun.
    for _ in range(LONGEST_PERIOD + 4 * max(sparse.bounds_of(keys)[2:])):
        keys = yield from sparse.step(keys, rule)
        if not 0 < len(keys) <= _MOST_CELLS:
            return None
    later = keys
    for period in range(1, 2 * LONGEST_PERIOD + 1):
        later = yield from sparse.step(later, rule)
        if not 0 < len(later) <= _MOST_CELLS:
            break
        if len(later) > len(keys) and sparse.among(keys, later).all():
            added = yield from count_objects(np.setdiff1d(later, keys), Catalogue(rule))
            return period if all(kind.apgcode.startswith("xq") for kind in added) else None
    return None


def gun_at(keys: Keys, cell: int, rule: Rule) -> Job[str | None]:
    """Returns the caption of the bundled gun that holds the cell with this key, if there is one."""
    for entry in library.bundled():
        if entry.kind == "gun" and entry.document.rule == rule:
            for image in apgcodes.images(sparse.keys_of(entry.document.cells), rule):
                if image.tobytes() not in _known:
                    _known[image.tobytes()] = yield from _phases_in_box(image, rule)
                gun = _known[image.tobytes()]
                if _holds(gun, keys, cell):
                    return f"{entry.title}, gun of period {gun.period}"
                yield
    return None


def _phases_in_box(keys: Keys, rule: Rule) -> Job[_Gun]:
    """Runs a bundled gun until the cells inside its first bounds repeat, and returns what was seen there."""
    box = sparse.bounds_of(keys)
    generations: dict[bytes, int] = {}
    while (phase := keys[sparse.inside(keys, box)].tobytes()) not in generations:
        generations[phase] = len(generations)
        keys = yield from sparse.step(keys, rule)
    stator = functools.reduce(np.intersect1d, (np.frombuffer(each, np.int64) for each in generations))
    return _Gun(box, set(generations), stator, len(generations) - generations[phase])


def _holds(gun: _Gun, keys: Keys, cell: int) -> bool:
    """Returns whether the keys have some phase of the gun, in a box that includes the cell."""
    corners = keys - gun.stator[0]
    corners = corners[sparse.inside(cell - corners, gun.box)]
    for key in gun.stator.tolist():
        corners = corners[sparse.among(corners + key, keys)]
    for corner in corners.tolist():
        box = gun.box.moved(*sparse.point_of(corner))
        rows = keys[slice(*keys.searchsorted([corner, corner + box.height * sparse.ROW]))]
        if (rows[sparse.inside(rows, box)] - corner).tobytes() in gun.phases:
            return True
    return False
