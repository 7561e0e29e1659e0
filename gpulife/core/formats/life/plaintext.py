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
from gpulife.core.formats.loose.lines import is_placed_by_tabs
from gpulife.core.formats.text import line_error
from gpulife.core.formats.universe import rule_field

_DEAD, _LIVE = DEAD.encode(), LIVE.encode()
MARKS = _DEAD + _LIVE
_TABLE = symbols.symbol_table(_DEAD + b" ", _LIVE, b"\n")
ROW = re.compile(rb"[-._Oo*Xx@ \t]+(?:\n|\Z)")
_COMMENT_LINE = re.compile(rb"\n[ \t]*[#!].*")
_CELLS_AS_C = bytes.maketrans(MARKS, b"c" * len(MARKS))
_CELLS_A_BAND = 1 << 22


def matches(text: bytes) -> bool:
    """Returns whether the text, apart from its comments, has only this format's marks. The reader of loose
    text gets a picture that has # for cells, or two live marks and no dead one, or tabs between its marks."""
    if text.count(b"#") > MAX_COMMENT_MARKS:
        return False
    with_hashes = without_comments(text, b"!")
    picture = without_comments(with_hashes, b"#", MARKS)
    if picture.translate(None, MARKS + b" \t\n"):
        return False
    live = [mark for mark in _LIVE if mark in picture]
    if _has_dead_marks(picture):
        return bool(live) or b"#" not in with_hashes
    has_hash_cells = b"#" in with_hashes and not with_hashes.translate(None, bytes(live) + b"# \t\n")
    is_sheet = re.search(rb"\S\t+\S", picture) or is_placed_by_tabs(picture)
    return len(live) == 1 and not has_hash_cells and not is_sheet


def read(text: bytes) -> Document:
    check_gaps(without_comments(text, b"#!"))
    picture = _COMMENT_LINE.sub(b"", b"\n" + text) if b"!" in text or b"#" in text else text
    return Document(cells_of(without_comments(picture, b"#!")))


def check_gaps(picture: bytes) -> None:
    """Refuses a space between two cells, unless spaces are the dead cells or stand between all the cells."""
    if _has_dead_marks(picture) and (b" " in picture or b"\t" in picture):
        shapes = picture.translate(_CELLS_AS_C).replace(b"\t", b" ")
        if b"cc" in shapes and (gap := re.search(b"c +c", shapes)):
            raise line_error(picture, gap.start(), "a space between cells: write each dead cell as '.'")


def cells_of(picture: bytes) -> Cells:
    """Decodes a picture without comments. Spaces are dead cells if it has no other mark for them, and are
    otherwise only layout."""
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
    yield Extension(document.position, document.generation, document.open_size).line("!")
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
