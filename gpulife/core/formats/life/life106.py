"""Life 1.06, which has a live cell's x and y on each line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.runs import points
from gpulife.core.formats.comments import Extension, described, tagged
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import MAX_POINTS, TooLargeForText
from gpulife.core.formats.loose import lines
from gpulife.core.formats.loose.points import listed
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.universe import Universe, rule_field
from gpulife.core.rules.rule import LIFE

_CELLS_A_CHUNK = 1 << 16


def read(text: bytes, overrides: Overrides) -> Document:
    field = tagged(text, "#R")
    table = lines.table_in(text)
    universe = Universe.parse(field or "", overrides)
    if table.titles and not table.sample:
        raise table.titles[0].error(f"expected two whole numbers, not {table.titles[0].quoted}")
    cells = listed(table, table.sample[0]) if table.sample else Cells.empty()
    _, generation, open_size = Extension.read(text)
    document = universe.document(cells, positioned=True)
    rule = universe.rule if field else None
    return described(replace(document, rule=rule, generation=generation, open_size=open_size), text)


def write(document: Document) -> Iterator[bytes]:
    cells = document.cells
    if cells.population > MAX_POINTS - 4:  # The header takes a few lines.
        raise TooLargeForText(f"{cells.population:,} cells are too many")
    yield b"#Life 1.06\n"
    # Some programs allow no comments in this format, so only those that are needed are written.
    if rule_field(document) != str(LIFE):
        yield f"#R {rule_field(document)}\n".encode()
    yield Extension(None, document.generation, document.open_size if document.generation else None).line()
    left, top = document.position or (0, 0)
    xs, ys = points(cells.local_runs())
    for start in range(0, len(xs), _CELLS_A_CHUNK):
        chunk = slice(start, start + _CELLS_A_CHUNK)
        pairs = np.rec.fromarrays([_spelled(xs[chunk], left, b"%d "), _spelled(ys[chunk], top, b"%d\n")])
        yield pairs.tobytes().translate(None, b"\0")


def _spelled(offsets: NDArray[np.int32], origin: int, form: bytes) -> NDArray[np.bytes_]:
    """Returns the NUL-padded text of each coordinate. Many cells share a coordinate, so each is spelled only
    once."""
    used, which = np.unique(offsets, return_inverse=True)
    return np.array([form % (origin + offset) for offset in used.tolist()], np.bytes_).take(which)
