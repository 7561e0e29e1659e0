"""A grid of 0 and 1 in brackets, as numpy prints one or as source code spells one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gpulife.core.formats import digits
from gpulife.core.formats.comments import described, without_comments
from gpulife.core.formats.digits import SAMPLE_BYTES, Row
from gpulife.core.formats.document import SEVERAL_PATTERNS, Document
from gpulife.core.formats.limits import check_side
from gpulife.core.formats.text import line_error

_OPEN, _CLOSE = rb"[\[{(]", rb"[\]})]"
_MAKER = rb"(?:new \w{1,20}\[\] ?|[a-z][\w.]{0,30})?"  # a word before a row's bracket, as in listOf(0, 1)
_VALUE = rb"[\"']?(?:\d[-+.\de]*|true|false|nan|null|none|inf\w{0,5})[\"']?"
# A position or a size, as in start = (0, 0).
_LONE_PAIR = rb" ?%s ?\w{1,9}, ?\w{1,9} ?%s;?$" % (_OPEN, _CLOSE)
# The first row follows a bracket or an =, or starts a line. Subscripts and asides follow a word.
_START = re.compile(
    rb"(?im)(?:(?P<outer>%s)|=(?!%s)|^(?![ \t]*[a-z]))\s{0,200}" % (_OPEN, _LONE_PAIR)
    + rb"(?=%s%s\s*%s(?:[,;\s]+%s|%s(?:%s|[,\s]+[][{}()])))" % (_MAKER, _OPEN, _VALUE, _VALUE, _CLOSE, _CLOSE)
)
_ROW = re.compile(rb"(?i)[\s,;]*%s%s(?P<values>[^][{}()]*)%s" % (_MAKER, _OPEN, _CLOSE))
_ROW_BEFORE = re.compile(rb"(?i)[,\s](?:[01]\.?0?|true|false)%s[,;\s]*\Z" % _CLOSE)
_END = re.compile(rb"[\s,;]*(?:(?P<closed>%s)|(?P<unclosed>%s))?" % (_CLOSE, _OPEN))
_LINE = re.compile(rb"[^;\s][^;\n]*")
_BLOCK_COMMENT = re.compile(rb"(?<![/\w])/\*.*?(?:\*/|\Z)", re.DOTALL)
_NUMPY_SCALAR = re.compile(rb"np\.(?:(?:u?int|float)\d\d?\(([^()]{1,40})\)|(True|False)_)")
_STRING = re.compile(rb"[\"']([^\"']*)[\"']")
_STRING_OF_CELLS = re.compile(rb"[\"'][01][01 ]+[\"']")


def matches(text: bytes) -> bool:
    return _START.search(_uncommented(text[:SAMPLE_BYTES])) is not None


def read(text: bytes) -> Document:
    code = _uncommented(text)
    start = _START.search(code)
    assert start is not None
    if damaged := _ROW_BEFORE.search(code, 0, start.end()):  # or the array would open without its first row
        raise line_error(code, damaged.start(), "expected 0 or 1 at the start of the array")
    spans, offset = [], start.end()
    while row := _ROW.match(code, offset):
        spans.append(row.span("values"))
        offset = row.end()
        check_side(0, len(spans))
    # One pair of brackets may hold every row, as in MATLAB. Where there are more, a row may wrap over lines.
    flat = len(spans) == 1 and start["outer"] in (None, b"(")
    lines = (line.span() for line in _LINE.finditer(code, *spans[0])) if flat else spans
    cells, (width, height) = digits.decode(code, (row for line in lines for row in _rows_in(code, *line)))
    end = _END.match(code, offset)
    assert end is not None
    if not spans or end["unclosed"] or (start["outer"] and not flat and not end["closed"]):
        offset = min(end.end(), len(code.rstrip()))
        raise line_error(code, offset, "the array is truncated, or holds something other than rows")
    document = described(Document(cells), text)
    if width == 2 and height > 1 and code[spans[0][0] - 1] == ord("("):
        document = document.warned(
            "read as a grid of 0 and 1, but it could be coordinates; for those, put one 'x y' on each line"
        )
    return document.warned(SEVERAL_PATTERNS) if matches(code[end.end() :]) else document


def _uncommented(text: bytes) -> bytes:
    text = _BLOCK_COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), text)
    text = _NUMPY_SCALAR.sub(rb"\1\2", text)
    return without_comments(text.replace(b"vec!", b"").replace(b"//", b"#"), b"#!")


def _rows_in(code: bytes, start: int, end: int) -> Iterator[Row]:
    """One row, unless it is made of strings such as "0110", which are a row each."""
    if _STRING_OF_CELLS.search(code, start, end):
        yield from (
            Row(string.start(), digits.split(string[1])) for string in _STRING.finditer(code, start, end)
        )
    elif values := digits.split(code[start:end]):
        yield Row(start, values)
