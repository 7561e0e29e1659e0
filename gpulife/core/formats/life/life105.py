"""Life 1.05: pictures, each after a #P line that gives its position."""

from __future__ import annotations

import re

import numpy as np

from gpulife.core.cells.cells import Cells
from gpulife.core.formats.comments import described, tagged, without_comments
from gpulife.core.formats.document import Document
from gpulife.core.formats.life import plaintext
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.text import character_at, line_at, line_error
from gpulife.core.formats.universe import Universe
from gpulife.core.system.errors import GpulifeError

MAX_BLOCKS = 200_000
MAX_BYTES = 8 << 20
_BLOCK = re.compile(rb"\n[ \t]*#P(?![a-zA-Z])(.*)")
_POSITION = re.compile(rb"\s*(?:([-+]?\d{1,15})[\s,]+([-+]?\d{1,15})\s*)?")


def read(text: bytes, overrides: Overrides) -> Document:
    if len(text) > MAX_BYTES:
        raise GpulifeError(f"too large: the limit for Life 1.05 is {MAX_BYTES >> 20} MiB")
    universe = Universe.parse(tagged(text, "#R") or "", overrides)
    _check_characters(text)
    if text.count(b"#P") > MAX_BLOCKS:
        raise GpulifeError(f"the pattern is too large: it has more than {MAX_BLOCKS:,} #P blocks")
    lines = b"\n" + text
    corners = [(0, 0)]  # Rows before the first #P line start at the origin.
    pictures = []
    start = 0
    positioned = False
    for block in _BLOCK.finditer(lines):
        position = _POSITION.fullmatch(block[1][:100])
        if position is None:
            found = line_at(text, block.start())
            raise line_error(text, block.start(), f"expected a position like '#P -3 7', not {found}")
        positioned |= position[1] is not None
        corners.append((int(position[1] or 0), int(position[2] or 0)))
        pictures.append(_rows(lines[start : block.start()]))
        start = block.end()
    pictures.append(_rows(lines[start:]))

    # The blocks are decoded as one tall picture, and then each is moved to its place.
    tops = np.cumsum([0] + [picture.count(b"\n") for picture in pictures[:-1]])
    xs, ys, lengths = plaintext.cells_of(b"".join(pictures)).runs()
    blocks = np.searchsorted(tops, ys, side="right") - 1
    lefts, rows = np.array(corners, np.int64).T
    cells = Cells.from_runs(xs + lefts[blocks], ys + (rows - tops)[blocks], lengths)
    return described(universe.document(cells, positioned), text)


def _check_characters(text: bytes) -> None:
    picture = without_comments(text, b"#", plaintext.MARKS)
    if unexpected := picture.translate(None, plaintext.MARKS + b" \t\n"):
        offset = picture.index(unexpected[:1])
        raise line_error(picture, offset, f"unexpected {character_at(picture, offset)} in a picture of cells")
    plaintext.check_gaps(picture)


def _rows(block: bytes) -> bytes:
    """Returns the block's rows without comments or blank lines, since an empty row is written as a dot."""
    rows = without_comments(block).translate(None, b" \t") + b"\n"
    while b"\n\n" in rows:
        rows = rows.replace(b"\n\n", b"\n")
    return rows.removeprefix(b"\n")
