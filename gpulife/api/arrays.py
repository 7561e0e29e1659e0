"""Checks the arrays and points that callers give."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from gpulife.core.cells.cells import Cells
from gpulife.core.rules.rule import Rule
from gpulife.core.system.errors import GpulifeError


def as_array(cells: ArrayLike | Image.Image, states_of: Rule | None = None) -> NDArray[Any]:
    """Returns the caller's cells as a checked 2-D array, indexed [y, x], in which all but 0 is alive.

    If `states_of` is a rule, each element must be one of that rule's states.
    """
    if isinstance(cells, Image.Image):  # as an array, its white paper would be alive
        raise GpulifeError("a picture is not an array of cells: stamp it, or pass numpy.asarray(picture)")
    try:
        array = np.asarray(cells)
    except ValueError:
        raise GpulifeError("cells must be a 2-D array, with rows of one length") from None
    if isinstance(cells, set | frozenset) or (not states_of and _are_points(cells, array)):
        raise GpulifeError(
            "these look like (x, y) points, not rows of cells: use Pattern.from_points(points)"
        )
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise GpulifeError(f"cells must be a 2-D array of numbers, not {array.ndim}-D of {array.dtype}")
    if states_of and array.size:
        is_whole = array.dtype.kind != "f" or np.array_equal(array, np.trunc(array))
        if not (is_whole and array.min() >= 0 and array.max() < states_of.states):
            raise GpulifeError(
                f"the states of rule {states_of} are whole numbers from 0 to {states_of.states - 1}"
            )
    return array


def cells_of(array: NDArray[Any], states: bool = False) -> Cells:
    return Cells.from_states(array.astype(np.uint8, copy=False)) if states else Cells.from_array(array)


def _are_points(given: object, array: NDArray[Any]) -> bool:
    """Returns whether an array of two columns is really a list of (x, y) points.

    Two columns of cells would mark every live cell with the same number, such as 1 or 255. So whole numbers
    that vary are taken for points, and so is a list of tuples that holds anything but 0 and 1.
    """
    if array.shape[1:] != (2,) or array.dtype.kind not in "iuf" or (array != np.trunc(array)).any():
        return False
    marks = np.unique(array[array != 0]).tolist()
    in_tuples = isinstance(given, list | tuple) and isinstance(given[0], tuple)
    return len(marks) > 1 or (in_tuples and marks not in ([], [1]))


def cells_at(points: Iterable[tuple[int, int]]) -> Cells:
    """Returns the cells at these (x, y) points, which must be pairs of whole numbers."""
    try:
        pairs = np.asarray(points if isinstance(points, np.ndarray) else [tuple(point) for point in points])
        if not len(pairs):
            return Cells.empty()
        if pairs.shape[1:] == (2,) and pairs.dtype.kind in "iuf":
            with np.errstate(invalid="ignore"):
                whole = pairs.astype(np.int64)
            if np.array_equal(whole, pairs):
                return Cells.from_points(*whole.T)
    except (TypeError, ValueError):
        pass
    raise GpulifeError("points must be (x, y) pairs of whole numbers")
