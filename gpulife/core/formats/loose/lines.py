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

_SEPARATORS = ";\t,"  # The comma comes late, because it may be a decimal one.
_PADDING = ' \t,;|"'
_COMMENT = re.compile(
    r"\s*(?:!|//|#[NOCcD](?![\w#/])|# .*?[^-#._\s]{3})"  # These are comments even where # is a cell.
    r"|(?=.*\|[\s:]*--)[\s|:-]*$"  # This is the ruling of a Markdown table.
)
# A spreadsheet writes these in place of a value, so they are damage and not comments.
_SHEET_ERROR = re.compile(r'\s*#(?:DIV/0!|N/A|NAME\?|(?:NULL|NUM|REF|VALUE)!|#+"?[,;\t]"?-?\d)')
_COMMENT_AFTER_NUMBER = re.compile(r"(?<=\d)\s*(?:#\s|//|\s#).*")
# A banner is a comment between two bars of #, which must not be taken for rows of cells.
_BANNER = re.compile(rb"(?m)^#{3,}\n((?:# (?=.*\w\w\w).*\n)+)#{3,}$")
_LONE_MARK = re.compile(rb"(?m)^(\t*)\S[\x80-\xbf]*\t*$")  # A mark may take several bytes of UTF-8.
_MOST_TITLES = 50
_SAMPLE_LINES = 200


def table_in(text: bytes) -> Table:
    text = _BANNER.sub(rb"!\n\1!", text, count=1)
    has_hash_cells = _has_hash_cells(text[:SAMPLE_BYTES])
    written = (line for _, line in _lines(text, has_hash_cells) if line.strip())
    separator = _separator_of(islice(written, _SAMPLE_LINES)) or ("\t" if is_placed_by_tabs(text) else "")
    rows = (Row(at, line, split(line, separator)) for at, line in _lines(text, has_hash_cells))
    titles, opening = _take_titles(rows)
    if opening:
        titles = [*_comment_above(text, opening[0].line, separator), *titles]
    notes: list[Row] = []
    return Table(
        _without_notes(chain(opening, rows), notes),
        most_rows=text.count(b"\n") + 1,
        titles=titles,
        notes=notes,
        separator=separator,
        source_text=text,
    )


def is_placed_by_tabs(text: bytes) -> bool:
    """Returns whether lone marks stand behind different numbers of tabs. Such tabs are no indentation: they
    are the blank fields of a sheet that has one live cell in a row."""
    return len(set(_LONE_MARK.findall(text, 0, SAMPLE_BYTES))) > 1


def _take_titles(rows: Iterator[Row]) -> tuple[list[Row], list[Row]]:
    """Reads past the titles. Returns them, and the rows after them that had to be read to find their end."""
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
    return titles, opening


def split(line: str, separator: str = "") -> list[str]:
    """Returns the fields of a line. A line that lacks the separator is split at white space and
    punctuation."""
    if not separator or separator not in line:
        return re.sub("[,;|\"']", " ", line).split(None, MAX_SIDE)
    if line.count(separator) > MAX_SIDE:
        raise GpulifeError(f"the pattern is too large: a row has more than {MAX_SIDE:,} values")
    try:
        fields = next(csv.reader([line.rstrip(" ;" if separator != ";" else " ")], delimiter=separator))
    except csv.Error:  # A field is far too long to be a value.
        return [line]
    if separator == "|" and line.startswith("|"):  # That bar is the table's border, not a blank field.
        fields = fields[1:]
    return [value.strip(" \t\"'") for value in fields]


def _lines(text: bytes, has_hash_cells: bool) -> Iterator[tuple[int, str]]:
    """Yields the number and the text of each line, except comments and the ruling of a Markdown table."""
    for at, encoded in enumerate(io.BytesIO(text), 1):
        line = encoded.decode(errors="replace").removesuffix("\n")
        is_hashed = not has_hash_cells and line.lstrip().startswith("#") and not _SHEET_ERROR.match(line)
        if not (is_hashed or _COMMENT.match(line[:1000])):
            yield at, _COMMENT_AFTER_NUMBER.sub("", line) if "#" in line or "/" in line else line


def _has_hash_cells(sample: bytes) -> bool:
    """Returns whether # is a mark of a drawing here, rather than the start of a comment."""
    rows = [Row(at, line, split(line)) for at, line in _lines(sample, has_hash_cells=True)]
    marks = marks_in(row.text for row in rows if not (row.sizes or _is_words(row)))
    others = marks - {"#"}
    # If the sample has only dead cells, the first # may still come after it.
    return len(others) <= 1 and ("#" in marks or not others.isdisjoint(BLANK))


def _separator_of(lines: Iterable[str]) -> str:
    """Returns the first separator that stands between two values. Failing that, a comma or a semicolon at
    the start of a line will do. The result is empty if there is neither."""
    rows = [line for line in lines if not _is_words(Row(0, line, split(line)))]
    # A drawing may have | for a mark, so it separates only numbers, truth values or spaced fields.
    may_have_bars = any(re.search(r"\d|(?i:true|false)| \| ", row) for row in rows)
    for mark in _SEPARATORS + ("|" if may_have_bars else ""):
        if any(mark in row.strip(_PADDING) for row in rows):
            return mark
    for mark in ",;":
        if any(row.lstrip(" ").startswith(mark) for row in rows):
            return mark
    return ""


def _is_words(row: Row) -> bool:
    """Returns whether the row is a title or a note. Cells may have letters too, as in "TRUE", "XOX" or
    "n/a,1,0"."""
    letters = {mark for mark in set(row.text) if mark.isalpha()}
    if len(letters) < 2 or not row.filled or number(row.filled[0]) is not None:
        return False
    cells = sum(number(value) in IS_ALIVE for value in row.fields[:100])
    return cells < 2 and not row.sizes and not is_drawn(marks_in([row.text]))


def _is_heading(row: Row, below: Row) -> bool:
    """Returns whether the row names columns of numbers, however briefly, as "x,y" does."""
    if any(number(value) is not None for value in row.fields[:100]) or len(set(row.filled)) < len(row.filled):
        return False
    numbers = sum(number(value) is not None for value in below.fields[:100])
    has_letters = any(map(str.isalpha, row.text[:1000])) and not row.sizes
    is_above_numbers = numbers >= (1 if len(row.filled) > 1 else 2)
    return columns_named(row.fields) is not None or (has_letters and is_above_numbers)


def _comment_above(text: bytes, line: int, separator: str) -> list[Row]:
    """Returns the comment just above that line as a title, since numpy.savetxt writes its heading so."""
    before = b"".join(islice(io.BytesIO(text), line - 1)).rstrip()
    above = before.rpartition(b"\n")[2].decode(errors="replace").strip()
    heading = re.fullmatch(r"[#!%]+ ?([^\d]{3,200})", above)
    return [Row(before.count(b"\n") + 1, "", split(heading[1], separator))] if heading else []


def _without_notes(rows: Iterable[Row], notes: list[Row]) -> Iterator[Row]:
    """Yields the rows, and leaves the lines of words at the end in `notes`. Words that have a row after them
    are yielded too, so that they are refused as damage."""
    for row in rows:
        if _is_words(row) and len(notes) < MAX_SIDE:
            notes.append(row)
        elif row.filled or not notes:
            yield from notes
            notes.clear()
            yield row
