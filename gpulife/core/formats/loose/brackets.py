"""Turns an array in source code, in JSON or as numpy prints it into a table.

The languages differ too much to parse, but in all of them a row is a pair of brackets with none inside, and
an array is such rows one after another.
"""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from gpulife.core.formats.comments import without_comments
from gpulife.core.formats.document import SEVERAL_PATTERNS
from gpulife.core.formats.limits import MAX_POINTS, SAMPLE_BYTES
from gpulife.core.formats.loose.lines import split
from gpulife.core.formats.loose.points import columns_named
from gpulife.core.formats.loose.table import Row, Table, number
from gpulife.core.system.errors import GpulifeError

Span = tuple[int, int]  # The text inside one row's brackets starts and ends at these offsets.
_OPENING, _CLOSING = "[{(", "]})"
_ROW = re.compile(r"[\[{(]([^][{}()]*)[\]})]")
_CONSTRUCTOR = re.compile(r"(?:new \w+ ?|[\w.]*)\Z")
_PUNCTUATION = re.compile(r"[\s,;]*")
_NEXT_ROW = re.compile(r"[\s,]*[\w ]*[\[{(]")
_LINE = re.compile(r"[^;\s][^;\n]*")
_STRING = re.compile(rb'"[^"\n]*"')
_MEMBER = re.compile(r"""\b(\w+)["']?\s*[:=]\s*["']?([^,\s"']*)""")
_STRING_OF_CELLS = re.compile(r"""["']([01][01 ]+)["']""")
_UNCLOSED = re.compile(r"\[\s*\[\s*\d[^][]*\Z")
_BLOCK_COMMENT = re.compile(rb"(?<![/\w])/\*.*?(?:\*/|\Z)", re.DOTALL)
_NUMPY_SCALAR = re.compile(rb"np\.(?:(?:u?int|float)\d\d?\(([^()]{1,40})\)|(True|False)_)")
_TRUNCATED = "the array is truncated, or holds something other than rows"


def table_in(text: bytes) -> Table | None:
    """Returns the first array of the text as a table, or None if there is no array."""
    sample = _code_of(text[:SAMPLE_BYTES])
    if not next(_arrays(sample), None):
        if unclosed := len(text) < SAMPLE_BYTES and _UNCLOSED.search(sample):
            raise GpulifeError(f"line {_line_at(sample, unclosed.start())}: {_TRUNCATED}")
        return None
    code = _code_of(text)
    arrays = _arrays(code)
    if not (spans := next(arrays, None)):
        return None
    first = spans[0]
    is_nested = _is_nested(code, first)
    rows_have_brackets = is_nested or len(spans) > 1
    names = [name for name, _ in _MEMBER.findall(code, *first)]
    return Table(
        _rows(code, spans if rows_have_brackets else _lines_in(code, first), names),
        most_rows=len(spans),
        titles=[Row(_line_at(code, first[0]), "", names)] if names else [],
        bracket=code[first[0] - 1] if rows_have_brackets else "[",
        warnings=(SEVERAL_PATTERNS,) if next(arrays, None) else (),
        damage=_damage_after(code, spans[-1], is_nested),
    )


def _damage_after(code: str, last_row: Span, is_nested: bool) -> GpulifeError | None:
    """Returns an error if the array is not closed after that row, or if a further row is left open."""
    punctuation = _PUNCTUATION.match(code, last_row[1] + 1)
    assert punctuation  # The pattern matches an empty string too.
    end = punctuation.end()
    following = code[end : end + 1]
    is_cut_off = following not in set(_CLOSING) if is_nested else following in set(_OPENING)
    return GpulifeError(f"line {_line_at(code.rstrip(), end)}: {_TRUNCATED}") if is_cut_off else None


def _code_of(text: bytes) -> str:
    """Returns the text without comments or the brackets that only name a type. Its lines keep their
    numbers."""
    text = _BLOCK_COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), text)
    text = _NUMPY_SCALAR.sub(rb"\1\2", text).replace(b"vec!", b"").replace(b"[]", b"")
    text = text.replace(b"//", b"#")
    if b"#" in text or b"!" in text:  # Inside a string, such as a name or an address, they start no comment.
        text = _STRING.sub(lambda string: string[0].translate(None, b"#!"), text)
    return without_comments(text, b"#!").decode(errors="replace")


def _arrays(code: str) -> Iterator[list[Span]]:
    """Yields each sequence of rows that holds values, rather than being a subscript, a call or an aside."""
    for _, rows in groupby(_numbered_rows(code), key=lambda row: row[0]):
        spans = [span for _, span in islice(rows, MAX_POINTS + 1)]
        if len(spans) > MAX_POINTS:
            raise GpulifeError(f"the pattern is too large: its array has more than {MAX_POINTS:,} rows")
        if _holds_values(code, spans):
            yield spans


def _numbered_rows(code: str) -> Iterator[tuple[int, Span]]:
    """Yields each row with the number of its array. Rows belong to the same array if they open alike and only
    commas, semicolons or space lie between them."""
    array = end = 0
    opening = ""
    for row in _ROW.finditer(code):
        if code[end : row.start() + 1].lstrip(" \t\n,;") != opening:
            array += 1
            opening = _constructor(code, row.start()) + row[0][0]
        end = row.end()
        yield array, row.span(1)


def _holds_values(code: str, spans: list[Span]) -> bool:
    start, end = spans[0]
    constructor = _constructor(code, start - 1)
    is_alone = len(spans) == 1 and not _is_nested(code, spans[0])
    if members := _MEMBER.findall(code[start:end][:1000]):
        return not is_alone and columns_named([name for name, _ in members]) is not None
    values = [value for first, last in spans[:5] for value in split(code[first:last][:1000])]
    are_values = 2 * sum(number(value) is not None for value in values) > len(values)
    is_subscript = constructor and code[start - 1] == "["
    is_call = constructor and code[start - 1] == "(" and is_alone
    # A lone pair is a position or a size, as in start = (0, 0).
    is_short = is_alone and len(values) < 3 and not _STRING_OF_CELLS.search(code, start, end)
    return are_values and not (is_subscript or is_call or is_short)


def _constructor(code: str, bracket: int) -> str:
    """Returns the word before the bracket at that offset, such as the listOf of listOf(0, 1)."""
    word = _CONSTRUCTOR.search(code, max(0, bracket - 40), bracket)
    return word[0] if word else ""


def _is_nested(code: str, row: Span) -> bool:
    """Returns whether the row is the first inside an array's own brackets. The only argument of a call is
    not."""
    start = row[0] - 1 - len(_constructor(code, row[0] - 1))
    outer = code[max(0, start - 200) : start].rstrip()[-1:]
    is_argument = outer == "(" and not _NEXT_ROW.match(code, row[1] + 1, row[1] + 201)
    return outer in set(_OPENING) and not is_argument


def _lines_in(code: str, span: Span) -> list[Span]:
    """Splits the span at semicolons and line ends, since one pair of brackets may hold every row, as in
    MATLAB."""
    return [line.span() for line in _LINE.finditer(code, *span)]


def _rows(code: str, spans: list[Span], names: list[str]) -> Iterator[Row]:
    """Yields the row in each span. If there are `names`, each span is an object such as {"x": 1, "y": 0},
    and its fields come in the order of the names."""
    line = 1
    previous_start = 0
    for start, end in spans:
        line += code.count("\n", previous_start, start)
        previous_start = start
        text = code[start:end]
        if names:
            members = dict(_MEMBER.findall(text))
            yield Row(line, text, [members.get(name, "") for name in names])
            continue
        fields = split(text)
        is_point = len(spans) > 1 and len(fields) == 2  # ["10", "11"] is then not two rows of cells.
        strings = [] if is_point else _STRING_OF_CELLS.findall(text)
        if strings and not _STRING_OF_CELLS.sub("", text).strip(" \t\n,"):
            yield from (Row(line, string, split(string)) for string in strings)
        else:
            yield Row(line, text, fields)


def _line_at(code: str, offset: int) -> int:
    return code.count("\n", 0, offset) + 1
