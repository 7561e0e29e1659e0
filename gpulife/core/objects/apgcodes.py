"""Writes Catagolue's apgcodes: the shortest spelling of any phase, turned in any way that the rule allows."""

from __future__ import annotations

import functools
import re

import numpy as np
from numpy.typing import NDArray

from gpulife.core.objects import sparse
from gpulife.core.objects.cycles import Cycle
from gpulife.core.objects.sparse import Keys
from gpulife.core.rules.neighbourhoods import NEIGHBOURHOODS
from gpulife.core.rules.rule import Rule, tables_of
from gpulife.core.system.jobs import Job

# The code of a larger object gives only its kind, as Catagolue's codes do: ov_s1000, ov_p30 or ov_q96.
_LARGEST_AREA = 2048**2
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_CHARACTERS = np.frombuffer(_DIGITS.encode(), np.uint8)
_MOORE = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
_HEXAGONAL = [(dx, dy) for dx, dy in _MOORE if dx * dy != -1]

Matrix = NDArray[np.int64]


def canonical(cycle: Cycle, rule: Rule) -> Job[tuple[str, Keys]]:
    """Returns the apgcode of a cycle, and the cells of the phase and orientation that it spells."""
    keys = cycle.phases[0]
    if not len(keys):
        return "xs0_0", keys
    kind = f"q{cycle.period}" if cycle.shift else f"p{cycle.period}" if cycle.period > 1 else f"s{len(keys)}"
    code = None
    for phase in cycle.phases:
        if sparse.bounds_of(phase).area <= _LARGEST_AREA:
            for image in images(phase, rule):
                spelling = _spelled(image)
                if code is None or (len(spelling), spelling) < (len(code), code):
                    code, keys = spelling, image
                yield
        yield
    return f"x{kind}_{code}" if code else f"ov_{kind}", keys


def images(keys: Keys, rule: Rule) -> list[Keys]:
    """Returns the cells under each symmetry of the rule, with their top-left at the origin."""
    turned = _symmetries(rule) @ np.stack(sparse.coordinates(keys))
    turned -= turned.min(axis=2, keepdims=True)
    return list(np.sort(turned[:, 1] * sparse.ROW + turned[:, 0]))


@functools.lru_cache(16)
def _symmetries(rule: Rule) -> Matrix:
    """Returns the matrices of the turns and reflections that leave the rule the same. A hexagonal rule has
    up to twelve, most of which shear the square grid."""
    square = _dihedral(np.array([[0, -1], [1, 0]]), 4)
    hexagonal = _dihedral(np.array([[1, -1], [1, 0]]), 6)
    families = (
        [matrix for matrix in matrices if _keeps(rule, matrix, cells)]
        for matrices, cells in ((square, _MOORE), (hexagonal, _HEXAGONAL))
    )
    return np.array(max(families, key=len), np.int64)


def _dihedral(turn: Matrix, turns: int) -> list[Matrix]:
    rotations = [np.linalg.matrix_power(turn, count) for count in range(turns)]
    return rotations + [rotation[::-1] for rotation in rotations]


def _keeps(rule: Rule, matrix: Matrix, cells: list[tuple[int, int]]) -> bool:
    """Returns whether the rule heeds only these neighbours, and gives the same outcomes once the matrix
    has moved them."""
    table, neighbourhoods = np.array(tables_of(rule)[0]), np.array(NEIGHBOURHOODS)
    moved = np.zeros_like(neighbourhoods)
    for cell in cells:
        dx, dy = (matrix @ cell).tolist()
        moved |= (neighbourhoods >> 8 - _MOORE.index(cell) & 1) << 8 - _MOORE.index((dx, dy))
    return np.array_equal(table[moved], table)


def _spelled(keys: Keys) -> str:
    """Spells the cells as strips five cells high, with a character for each column of a strip."""
    xs, ys = sparse.coordinates(keys)
    strips = np.zeros((ys[-1] // 5 + 1, xs.max() + 1), np.uint8)
    np.bitwise_or.at(strips, (ys // 5, xs), (1 << ys % 5).astype(np.uint8))
    text = b"z".join(strip.tobytes().rstrip(b"0") for strip in _CHARACTERS[strips]).decode()
    return re.sub("0{2,39}", lambda blanks: _blank_columns(len(blanks[0])), text)


def _blank_columns(count: int) -> str:
    return "wx"[count - 2] if count < 4 else f"y{_DIGITS[count - 4]}"
