"""Pictures with a character for each cell: .cells files, and bare pictures from posts and the Lexicon."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Rect
from gpulife.core.cells.runs import MAX_RUNS
from gpulife.core.formats import symbols
from gpulife.core.formats.comments import Extension, description_lines, without_comments
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import MAX_COMMENT_MARKS, MAX_TEXT_BYTES, TooLargeForText
from gpulife.core.formats.loose.drawing import DEAD, LIVE
from gpulife.core.formats.text import character_at, line_error
from gpulife.core.formats.universe import rule_field

_DEAD, _LIVE = DEAD.encode(), LIVE.encode()
_TABLE = symbols.symbol_table(_DEAD + b" ", _LIVE, b"\n")
ROW = re.compile(rb"[-._Oo*Xx@ \t]+(?:\n|\Z)")
_COMMENT_LINE = re.compile(rb"\n[ \t]*[#!].*")
_SHAPES = bytes(b"c"[0] if code in _DEAD + _LIVE else code for code in range(256))
_CELLS_A_BAND = 1 << 22


def matches(text: bytes) -> bool:
    """Whether all but its comments is in this format's marks. A picture that has # for cells, or two of the
    live marks and no dead one, or tabs between its marks, is left to the reader of loose text."""
    if text.count(b"#") > MAX_COMMENT_MARKS:
        return False
    uncommented = without_comments(text, b"!")
    picture = without_comments(uncommented, b"#", _DEAD + _LIVE)
    if picture.translate(None, _DEAD + _LIVE + b" \t\n"):
        return False
    live = [mark for mark in _LIVE if mark in picture]
    if _has_dead_marks(picture):
        return bool(live) or b"#" not in uncommented
    return len(live) == 1 and not re.search(rb"\S\t+\S", picture)


def read(text: bytes) -> Document:
    check_characters(text, b"#!")
    picture = _COMMENT_LINE.sub(b"", b"\n" + text) if b"!" in text or b"#" in text else text
    return Document(cells_of(without_comments(picture, b"#!")))


def check_characters(text: bytes, comment_marks: bytes) -> None:
    picture = without_comments(text, comment_marks, _DEAD + _LIVE)
    if strangers := picture.translate(None, _DEAD + _LIVE + b" \t\n"):
        offset = picture.index(strangers[:1])
        raise line_error(picture, offset, f"unexpected {character_at(picture, offset)} in a picture of cells")
    if _has_dead_marks(picture) and (b" " in picture or b"\t" in picture):
        shapes = picture.translate(_SHAPES).replace(b"\t", b" ")
        if b"cc" in shapes and (gap := re.search(b"c +c", shapes)):
            raise line_error(picture, gap.start(), "a space between cells: write each dead cell as '.'")


def cells_of(picture: bytes) -> Cells:
    """Spaces are dead cells in a picture that has no other mark for them, and layout in any other."""
    if _has_dead_marks(picture):
        return symbols.decode(picture.translate(_TABLE, b" \t"))[0]
    return symbols.decode(picture.translate(_TABLE, b"\t"))[0]


def _has_dead_marks(picture: bytes) -> bool:
    return any(mark in picture for mark in _DEAD)


def write(document: Document) -> Iterator[bytes]:
    cells = document.cells
    if (cells.width + 1) * cells.height > MAX_TEXT_BYTES or cells.population > MAX_RUNS:
        raise TooLargeForText(f"a {cells.width}x{cells.height} picture is too large")
    yield description_lines(replace(document, comments=()), "!Name: ", "!Author: ", "!")
    yield f"!Rule: {rule_field(document)}\n".encode()
    yield Extension(document.position, document.generation, document.frame).line("!")
    yield description_lines(replace(document, name="", author=""), "", "", "!")
    if not cells:
        yield b".\n"
    rows = _CELLS_A_BAND // (cells.width + 1)
    for top in range(0, cells.height, rows):
        band = np.full((min(rows, cells.height - top), cells.width + 1), ord("."), np.uint8)
        band[:, -1] = ord("\n")
        part = cells.moved(0, -top).clipped(Rect(0, 0, cells.width, rows))
        band[part.bounds.slices] += part.to_array() * np.uint8(ord("O") - ord("."))
        yield band.tobytes()
