"""Life 1.06: a live cell's x and y on each line. With no header, also as sheets and courses have them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point
from gpulife.core.cells.runs import points
from gpulife.core.formats import pair_lines, pairs
from gpulife.core.formats.comments import Extension, annotated, described, tagged, without_comments
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import TooLargeForText
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.pair_lines import Layout, no_pair
from gpulife.core.formats.universe import Universe, rule_field
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.errors import GpulifeError

MAX_LINES = 10_000_000
_MOST_UNTIDY_LINES = 1_000_000  # those are read one by one
_ROW = rb"[ \t]*[-+]?\d{1,18}[ \t,;]+[-+]?\d{1,18}[ \t]*$"
_SHEET_ERROR = re.compile(
    rb"#(?<![^\n,;\t\"]#)(?:DIV/0!|N/A|NAME\?|(?:NULL|NUM|REF|VALUE)!|#+\"?[,;\t]\"?-?\d)"
)
_BAD_LINE = re.compile(rb"\n(?!" + _ROW + rb"|[ \t]*$)", re.MULTILINE)
_SEPARATORS = bytes.maketrans(b",;", b"  ")
_BYTES_A_CHUNK = 1 << 20
_CELLS_A_CHUNK = 1 << 16


def read(text: bytes, overrides: Overrides, layout: Layout | None = None) -> Document:
    """With no layout, the text has the header, and every line is a pair or a comment."""
    field = tagged(text, "#R")
    universe = Universe.parse(field or "", overrides)
    if error := _SHEET_ERROR.search(text):
        raise no_pair(text, error.start())
    start, columns, _ = layout or Layout()
    body = b"\n" * text.count(b"\n", 0, start) + without_comments(text[start:])
    if body.count(b"\n") > MAX_LINES:
        raise GpulifeError(f"the pattern is too large: it has more than {MAX_LINES:,} lines")
    parts = [Cells.from_points(*chunk.T) for chunk in _points(body, columns)]
    cells, warnings = Cells.empty().union(*parts), list[str]()
    if layout and not columns and not field:
        cells, warnings = pair_lines.without_size(text, cells, layout)
    _, generation, frame = Extension.read(text)
    document = universe.document(cells, positioned=True).warned(*warnings)
    document = replace(document, rule=universe.rule if field else None, generation=generation, frame=frame)
    return annotated(document, text, overrides) if layout and not field else described(document, text)


def _points(body: bytes, columns: pairs.Columns | None) -> Iterator[NDArray[np.int64]]:
    """A chunk at a time. Tidy lines are left to numpy."""
    start = untidy = 0
    notes: list[int] = []
    while start < len(body):
        end = body.find(b"\n", start + _BYTES_A_CHUNK) + 1 or len(body)
        chunk = body[start:end]
        if notes or (columns and columns.width > 2) or _BAD_LINE.search(b"\n" + chunk):
            if (untidy := untidy + chunk.count(b"\n")) > _MOST_UNTIDY_LINES:
                raise GpulifeError(f"too large: past {_MOST_UNTIDY_LINES:,} lines, each must be a bare 'x y'")
            yield np.array([*_untidy_points(body, start, end, columns, notes)], np.int64).reshape(-1, 2)
        elif not chunk.isspace():
            numbers = np.fromstring(chunk.translate(_SEPARATORS), np.int64, sep=" ").reshape(-1, 2)
            yield numbers[:, ::-1] if columns and columns.x else numbers
        start = end


def _untidy_points(
    body: bytes, start: int, end: int, columns: pairs.Columns | None, notes: list[int]
) -> Iterator[Point]:
    """Adds to `notes` where each line of words starts. They may only come last."""
    for line in pair_lines.LINE.finditer(body, start, end):
        if pair_lines.COMMENT.match(line[0]):
            continue
        try:
            point = pairs.point(pairs.fields(line[0]), columns)
        except ValueError:
            if not pair_lines.is_note(line[0]):
                raise no_pair(body, line.start()) from None
            notes.append(line.start())
            continue
        if notes:
            raise no_pair(body, notes[0])
        if point:
            yield point


def write(document: Document) -> Iterator[bytes]:
    cells = document.cells
    if cells.population >= MAX_LINES:
        raise TooLargeForText(f"{cells.population:,} cells are too many")
    yield b"#Life 1.06\n"
    if rule_field(document) != str(LIFE):  # some programs allow no comments here, so only what is needed
        yield f"#R {rule_field(document)}\n".encode()
    yield Extension(None, document.generation, document.frame if document.generation else None).line()
    left, top = document.position or (0, 0)
    xs, ys = points(cells.local_runs())
    for start in range(0, len(xs), _CELLS_A_CHUNK):
        chunk = slice(start, start + _CELLS_A_CHUNK)
        lines = np.rec.fromarrays([_spelled(xs[chunk], left, b"%d "), _spelled(ys[chunk], top, b"%d\n")])
        yield lines.tobytes().translate(None, b"\0")


def _spelled(offsets: NDArray[np.int32], origin: int, form: bytes) -> NDArray[np.bytes_]:
    """The NUL-padded text of each coordinate. Many cells share one, which is spelled once."""
    used, which = np.unique(offsets, return_inverse=True)
    return np.array([form % (origin + offset) for offset in used.tolist()], np.bytes_).take(which)
