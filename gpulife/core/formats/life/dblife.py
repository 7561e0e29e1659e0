"""David Bell's format: a picture in which a count may stand before any mark, as in .OO20.5O."""

import re

from gpulife.core.formats import symbols
from gpulife.core.formats.comments import described
from gpulife.core.formats.document import Document

_COMMENT = re.compile(rb"(?m)^[ \t]*!.*\n?")
# Before the rows, vi's keys may move the cursor to where the first one starts.
_FILE = re.compile(rb"\s*(?:(?P<moves>(?:\d{0,9}[hjkl])*)@!?\s*)?(?P<rows>[\d.O\s]*[.O])\s*")
_STEPS = {b"h": (-1, 0), b"j": (0, 1), b"k": (0, -1), b"l": (1, 0)}
_TABLE = symbols.symbol_table(b".", b"O", b"\n", b"0123456789")


def matches(text: bytes) -> bool:
    file = _FILE.fullmatch(_COMMENT.sub(b"", text))
    if not file or b"O" not in file["rows"] or re.search(rb"\d\s", file["rows"]):
        return False
    return file["moves"] is not None or re.search(rb"[1-9]", file["rows"]) is not None


def read(text: bytes) -> Document:
    file = _FILE.fullmatch(_COMMENT.sub(b"", text))
    assert file
    cells = symbols.decode(file["rows"].translate(_TABLE, b" \t\f\v"))[0]
    for count, key in re.findall(rb"(\d*)(.)", file["moves"] or b""):
        cells = cells.moved(*(int(count or 1) * step for step in _STEPS[key]))
    return described(Document(cells, position=cells.bounds[:2] if file["moves"] else None), text)
