"""David Bell's format: a picture in which a count may stand before any mark, as in .OO20.5O."""

import re

from gpulife.core.formats import symbols
from gpulife.core.formats.document import Document

_COMMENT = re.compile(rb"(?m)^[ \t]*!.*\n?")
# Before the rows, vi's keys may move the cursor to where the first one starts.
_MOVES = re.compile(rb"((?:\d{0,9}[hjkl])*)@!?")
_ROWS = re.compile(rb"[\d.O\s]*[.O]")
_DANGLING_COUNT = re.compile(rb"\d\s")
_COUNT_OF_ONE = re.compile(rb"(?<!\d)1O")
_STEPS = {b"h": (-1, 0), b"j": (0, 1), b"k": (0, -1), b"l": (1, 0)}
_TABLE = symbols.symbol_table(b".", b"O", b"\n", b"0123456789")


def matches(text: bytes) -> bool:
    moves, rows = _moves_and_rows(text)
    if not _ROWS.fullmatch(rows) or b"O" not in rows or _DANGLING_COUNT.search(rows):
        return False
    if moves is not None:
        return True
    # A count of 1 is needless, so rows of only 1 and O that would have one are a drawing in those two marks.
    is_drawing = not rows.translate(None, b"1O \t\n") and _COUNT_OF_ONE.search(rows)
    return re.search(rb"[1-9]", rows) is not None and not is_drawing


def read(text: bytes) -> Document:
    moves, rows = _moves_and_rows(text)
    cells, _ = symbols.decode(rows.translate(_TABLE, b" \t\f\v"))
    for count, key in re.findall(rb"(\d*)(.)", moves or b""):
        cells = cells.moved(*(int(count or 1) * step for step in _STEPS[key]))
    return Document(cells, position=cells.bounds[:2] if moves else None)


def _moves_and_rows(text: bytes) -> tuple[bytes | None, bytes]:
    """Returns the keys before the @, or None if there is no @, and the rest of the text without comments."""
    body = _COMMENT.sub(b"", text).strip()
    moves = _MOVES.match(body)
    return (moves[1], body[moves.end() :].lstrip()) if moves else (None, body)
