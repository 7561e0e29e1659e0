"""Remembers what each shape is made of. Ash has few shapes, so nearly every clump is looked up, not run."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.geometry import Rect
from gpulife.core.objects import cycles, sparse
from gpulife.core.objects.cycles import Cycle
from gpulife.core.objects.kinds import Kind, kind_of
from gpulife.core.objects.separation import separated
from gpulife.core.objects.sparse import Indices, Keys
from gpulife.core.rules.rule import Rule
from gpulife.core.system.jobs import Job

UNKNOWN = -1
_CELLS_A_TRIAL = 1 << 12
_MOST_REMEMBERED = 1 << 21  # cells, over all shapes


class Form(NamedTuple):
    """A form is an object in one phase and orientation. All its positions are measured from its anchor,
    which is its first cell."""

    kind: Kind
    cycle: Cycle
    bounds: Rect
    reach: Rect  # This holds all of its phases.

    def found_at(self, anchors: Keys) -> Kind:
        return self.kind.found_at(anchors + sparse.key_of(self.bounds.x, self.bounds.y))


class Labels(NamedTuple):
    """Says, for each of some cells, which object it belongs to."""

    forms: NDArray[np.int32]  # Each is the index of the form of the cell's object, or UNKNOWN.
    anchors: NDArray[np.bool_]  # Each says whether the cell is the first of its object.

    @classmethod
    def unknown(cls, count: int) -> Labels:
        return cls(np.full(count, UNKNOWN, np.int32), np.zeros(count, np.bool_))


class Catalogue:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.forms: list[Form] = []
        self._form_indices: dict[bytes, int] = {}
        self._shapes: dict[int, Labels] = {}  # The shapes known to repeat are kept by their hashes.
        self._remembered = 0

    def label(self, keys: Keys, starts: Indices, limit: int) -> Job[Labels]:
        """Labels the cells of each clump that comes back within `limit` generations. The keys hold one
        clump after another, and `starts` has the index at which each begins."""
        if self._remembered > _MOST_REMEMBERED:
            self._shapes, self._remembered = {}, 0
        sizes = np.diff(starts, append=len(keys))
        shapes = keys - keys[starts].repeat(sizes)
        hashes, examples, shape_of = np.unique(
            np.add.reduceat(_scrambled(shapes), starts), return_index=True, return_inverse=True
        )
        distinct = list(
            zip(hashes.tolist(), starts[examples].tolist(), sizes[examples].tolist(), strict=True)
        )
        yield
        new = {code: shapes[at : at + size] for code, at, size in distinct if code not in self._shapes}
        yield from self._learn(new, limit)

        # The labels of the distinct shapes are laid end to end in a table, and each cell is looked up in it.
        offsets = sizes[examples].cumsum() - sizes[examples]
        table = Labels.unknown(int(sizes[examples].sum()))
        for (code, _, size), at in zip(distinct, offsets.tolist(), strict=True):
            if known := self._shapes.get(code):
                table.forms[at : at + size], table.anchors[at : at + size] = known
        places = np.arange(len(keys)) + (offsets[shape_of] - starts).repeat(sizes)
        return Labels(table.forms[places], table.anchors[places])

    def _learn(self, shapes: dict[int, Keys], limit: int) -> Job[None]:
        while shapes:
            batch, room = [], _CELLS_A_TRIAL
            while shapes and room > 0:
                batch.append(shapes.popitem())
                room -= len(batch[-1][1])
            for index in (yield from cycles.which_repeat([shape for _, shape in batch], self.rule, limit)):
                code, shape = batch[index]
                self._shapes[code] = yield from self._labels_of(shape, limit)
                self._remembered += len(shape)

    def _labels_of(self, shape: Keys, limit: int) -> Job[Labels]:
        labels = Labels.unknown(len(shape))
        if cycle := (yield from cycles.cycle_of(shape, self.rule, limit)):
            order, starts = sparse.gathered((yield from separated(cycle, self.rule)))
            for part in np.split(order, starts[1:]):
                labels.forms[part] = yield from self._form_index(shape[part] - shape[part[0]], cycle.period)
                labels.anchors[part[0]] = True
        return labels

    def _form_index(self, keys: Keys, limit: int) -> Job[int]:
        if keys.tobytes() not in self._form_indices:
            cycle = yield from cycles.cycle_of(keys, self.rule, limit)
            assert cycle, "a part repeats whenever the whole does"
            kind = yield from kind_of(cycle, self.rule)
            reach = sparse.bounds_of(np.concatenate(cycle.phases))
            self._form_indices[keys.tobytes()] = len(self.forms)
            self.forms.append(Form(kind, cycle, sparse.bounds_of(keys), reach))
        return self._form_indices[keys.tobytes()]


def _scrambled(keys: Keys) -> NDArray[np.uint64]:
    """Mixes the bits of each key with SplitMix64. The sum over a shape's cells is the shape's hash."""
    bits = keys.view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits
