"""Turns lines of text into a table. Comments are dropped, and titles and notes are set aside."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from gpulife.core.formats.limits import MAX_SIDE, SAMPLE_BYTES
from gpulife.core.formats.loose.drawing import BLANK, is_drawn, marks_in
from gpulife.core.formats.loose.points import columns_named
from gpulife.core.formats.loose.table import IS_ALIVE, Row, Table, number
from gpulife.core.system.errors import GpulifeError

Line = tuple[int, str]  # its number and its text
_SEPARATORS = ";\t,"  # The comma comes late, because it may be a decimal one.
_PADDING = ' \t,;|"'
_COMMENT = re.compile(r"\s*(?:!|//|#[NOCcD](?![\w#/])|# .*?[^-#._\s]{3})|[\s|:-]*\|[\s|:]*--[\s|:-]*$")
_SHEET_ERROR = re.compile(r'\s*#(?:DIV/0!|N/A|NAME\?|(?:NULL|NUM|REF|VALUE)!|#+"?[,;\t]"?-?\d)')
_REMARK = re.compile(r"(?<=\d)\s*(?:#\s|//|\s#).*")  # after a number
_BANNER = re.compile(rb"(?m)^#{3,}\n((?:# .*\w\w\w.*\n)+)#{3,}$")  # a comment between two bars
_MOST_TITLES = 50


def table_in(text: bytes) -> Table:
    text = _BANNER.sub(rb"!\n\1!", text, count=1)
    has_hash_cells = _has_hash_cells(text[:SAMPLE_BYTES])
    separator = _separator_of(line for _, line in islice(_lines(text, has_hash_cells), 200))
    rows = (Row(at, line, split(line, separator)) for at, line in _lines(text, has_hash_cells))
    titles: list[Row] = []
    opening = list(islice((row for row in rows if row.filled), 1))
    while opening and len(titles) < _MOST_TITLES:
        while not opening[-1].filled or len(opening) < 2:  # The row below tells a heading from a drawing.
            if (below := next(rows, None)) is None:
                break
            opening.append(below)
        if not (_is_words(opening[0]) or _is_heading(opening[0], opening[-1])):
            break
        titles.append(opening[0])
        opening = [row for row in opening[1:] if row.filled]
    notes: list[Row] = []
    return Table(
        _without_notes(chain(opening, rows), notes),
        text.count(b"\n") + 1,
        [*_comment_above(text, opening[0].line, separator), *titles] if opening else titles,
        notes,
        separator,
        plain_text=text,
    )


def split(line: str, separator: str = "") -> list[str]:
    """The fields of a line. One that lacks the separator is split at white space and punctuation."""
    if not separator or separator not in line:
        return re.sub("[,;|\"']", " ", line).split(None, MAX_SIDE)
    if line.count(separator) > MAX_SIDE:
        raise GpulifeError(f"the pattern is too large: a row has more than {MAX_SIDE:,} values")
    try:
        fields = next(csv.reader([line.rstrip(" ;" if separator != ";" else " ")], delimiter=separator))
    except csv.Error:  # a field is longer than any value
        return [line]
    return [value.strip(" \t\"'") for value in fields[separator == "|" and line[0] == "|" :]]


def _lines(text: bytes, has_hash_cells: bool) -> Iterator[Line]:
    """All but the comments, and the ruling of a Markdown table."""
    for at, encoded in enumerate(io.BytesIO(text), 1):
        line = encoded.decode(errors="replace").removesuffix("\n")
        is_hashed = not has_hash_cells and line.lstrip().startswith("#") and not _SHEET_ERROR.match(line)
        if not (is_hashed or _COMMENT.match(line[:1000])):
            yield at, _REMARK.sub("", line) if "#" in line or "/" in line else line


def _has_hash_cells(sample: bytes) -> bool:
    """Whether # is a mark of a drawing here, rather than the start of a comment."""
    rows = [Row(at, line, split(line)) for at, line in _lines(sample, has_hash_cells=True)]
    marks = marks_in(row.text for row in rows if not (row.sizes or _is_words(row)))
    others = marks - {"#"}
    return len(others) <= 1 and ("#" in marks or not others.isdisjoint(BLANK))  # The first # may come late.


def _separator_of(lines: Iterable[str]) -> str:
    """The first that stands between values. A comma or semicolon before a value will do if none does."""
    rows = [line for line in lines if not _is_words(Row(0, line, split(line)))]
    has_values = any(
        re.search(r"\d|(?i:true|false)| \| ", row) for row in rows
    )  # A drawing may have | for a mark.
    between = (
        mark
        for mark in _SEPARATORS + ("|" if has_values else "")
        if any(mark in row.strip(_PADDING) for row in rows)
    )
    return next(
        chain(between, (mark for mark in ",;" if any(row.lstrip(" ").startswith(mark) for row in rows))), ""
    )


def _is_words(row: Row) -> bool:
    """Whether it is a title or a note. Rows may have letters too, as in "TRUE", "XOX" or "n/a,1,0"."""
    letters = {mark for mark in set(row.text) if mark.isalpha()}
    if len(letters) < 2 or not row.filled or number(row.filled[0]) is not None:
        return False
    cells = sum(number(value) in IS_ALIVE for value in row.fields[:100])
    return cells < 2 and not row.sizes and not is_drawn(marks_in([row.text]))


def _is_heading(row: Row, below: Row) -> bool:
    """Whether it names columns of numbers, however briefly, as "x,y" does."""
    if any(number(value) is not None for value in row.fields[:100]) or len(set(row.filled)) < len(row.filled):
        return False
    numbers = sum(number(value) is not None for value in below.fields[:100])
    has_letters = any(map(str.isalpha, row.text[:1000])) and not row.sizes
    return columns_named(row.fields) is not None or (
        has_letters and numbers >= (1 if len(row.filled) > 1 else 2)
    )


def _comment_above(text: bytes, line: int, separator: str) -> list[Row]:
    """numpy.savetxt writes its heading as a comment."""
    above = b"".join(islice(io.BytesIO(text), max(0, line - 2), line - 1)).decode(errors="replace").strip()
    heading = re.fullmatch(r"[#!%]+ ?([^\d]{3,200})", above)
    return [Row(line - 1, "", split(heading[1], separator))] if heading else []


def _without_notes(rows: Iterable[Row], notes: list[Row]) -> Iterator[Row]:
    """Words are notes only if no row follows. Otherwise they are passed on, to be refused as damage."""
    for row in rows:
        if _is_words(row) and len(notes) < MAX_SIDE:
            notes.append(row)
        elif row.filled or not notes:
            yield from notes
            notes.clear()
            yield row
