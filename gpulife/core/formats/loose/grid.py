"""A table as a grid of 0 and 1, in any spelling of those numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, dropwhile, islice

from gpulife.core.formats import symbols
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import MAX_SIDE, check_side
from gpulife.core.formats.loose.table import IS_ALIVE, Row, Table, number
from gpulife.core.system.errors import GpulifeError

_DIGITS = re.compile("[01]+")


def matches(table: Table) -> bool:
    """Returns whether the rows are mostly cells. A single row counts only if it is a spreadsheet's or has no
    words around it, since prose may have a 1 on a line."""
    rows = [row for row in table.sample if _is_mostly_cells(row)]
    is_all = len(table.sample) == 1 and (bool(table.separator) or not table.has_words)
    return bool(table.bracket) or len(rows) > 1 or (len(rows) == 1 and is_all)


def read(table: Table) -> Document:
    if table.most_rows > MAX_SIDE:
        raise GpulifeError(f"the pattern is too large: a grid of cells has up to {MAX_SIDE:,} rows")
    top, sample = table.sample[0], table.sample
    may_have_labels = len(sample) > 1 and not table.bracket
    size = _size_in(top, sample[1]) if may_have_labels else []
    numbered_columns = _column_numbers(top) if may_have_labels else 0
    if size or numbered_columns:
        sample = sample[1:]
    # A sheet that writes no zeros leaves its dead cells blank. In any other, a blank row is only layout.
    blanks_are_dead = bool(table.separator) and not _has_zeros(sample)
    rows: Iterator[Row] = dropwhile(lambda row: row is not sample[0], table.all_rows())
    rows = (row for row in rows if row.filled or (blanks_are_dead and row.fields))
    is_wider_than_heading = 0 < numbered_columns < _width(sample[0].fields)
    if is_wider_than_heading or (may_have_labels and _has_row_numbers(sample, table.titles)):
        rows = _without_row_numbers(rows, must_count_up=not numbered_columns)
    body, found = _symbols(rows, is_ragged=blanks_are_dead)
    if size and not numbered_columns and sorted(found) != sorted(size):
        raise GpulifeError(f"{top.quoted} is not the size of the {found[0]}x{found[1]} grid below it")
    return Document(symbols.decode(body)[0])


def _has_zeros(rows: list[Row]) -> bool:
    """Returns whether any cell is written as 0. The very first value may be a row's number, so it is
    skipped."""
    values = chain.from_iterable(row.fields for row in rows)
    return any(number(value) == 0 for value in islice(values, 1, None))


def _has_row_numbers(rows: list[Row], titles: list[Row]) -> bool:
    """Returns whether the first column counts up. Two rows could start with 0 and 1 by chance, so they also
    need a heading that gives that column no name, as pandas writes it."""
    heading = titles[-1].fields if titles else []
    has_unnamed_column = len(heading) > 2 and not heading[0] and all(heading[1:])
    return len(rows) > (1 if has_unnamed_column else 2) and _count_up([row.fields[0] for row in rows[:3]])


def _cells(row: Row) -> list[str]:
    """Returns the row's fields, or each digit of a row such as 0110."""
    is_unseparated = len(row.fields) == 1 and _DIGITS.fullmatch(row.fields[0])
    return list(row.fields[0][: MAX_SIDE + 1]) if is_unseparated else row.fields


def _is_mostly_cells(row: Row) -> bool:
    values = [value for value in _cells(row)[:100] if value]
    return 2 * sum(number(value) in IS_ALIVE for value in values) >= len(values)


def _width(values: list[str]) -> int:
    """Returns how many values there are before any blank ones at the end."""
    return next((count for count in range(len(values), 0, -1) if values[count - 1]), 0)


@lru_cache(maxsize=64)
def _symbol(value: str) -> int:
    found = number(value) if value else 0
    if found not in IS_ALIVE:
        return symbols.UNKNOWN
    return symbols.LIVE if IS_ALIVE[found] else symbols.DEAD


def _symbols(rows: Iterator[Row], is_ragged: bool) -> tuple[bytes, tuple[int, int]]:
    """Returns the rows as `symbols.decode` takes them, and the width and height of their grid."""
    body = bytearray()
    first: list[str] = []
    height = 0
    for height, row in enumerate(rows, 1):
        values = _cells(row)
        check_side(len(values), height)
        first = first or values
        states = bytes(map(_symbol, values))
        if (bad := states.find(symbols.UNKNOWN)) >= 0:
            hint = "; numpy prints only part of a large array, so use savetxt" if values[bad] == "..." else ""
            raise row.error(f"expected 0 or 1 in a grid of cells, not {values[bad][:40]!r}{hint}")
        if not is_ragged and (_width(values) > len(first) or _width(first) > len(values)):
            raise row.error(f"this row has {len(values):,} values, but the first has {len(first):,}")
        body += states
        body.append(symbols.NEXT_ROW)
    return bytes(body), (_width(first), height)


def _size_in(row: Row, below: Row) -> list[int]:
    """Returns the grid's two sides if the row gives them, or gives the one side of a square. Otherwise the
    list is empty. The rows "1 1" and "110" are more likely to be cells."""
    sides = row.sizes
    if len(sides) > 2 or sides in ([1], [1, 1]) or re.search("[a-z]{3}", row.text):
        return []
    if len(sides) != 1:
        return sides
    is_cells = _DIGITS.fullmatch(row.text.strip()) and len(_cells(below)) < sides[0]
    return [] if is_cells else [sides[0], sides[0]]


def _column_numbers(row: Row) -> int:
    """Returns how many columns a heading such as "0,1,2" numbers, or 0 for any other row."""
    is_long_enough = len(row.filled) > 2 or row.fields == ["", "0", "1"]
    return len(row.filled) if is_long_enough and _count_up(row.filled) else 0


def _count_up(values: list[str]) -> bool:
    """Returns whether the values count up from 0 or from 1."""
    return any(all(number(value) == n for n, value in enumerate(values, first)) for first in (0, 1))


def _without_row_numbers(rows: Iterator[Row], must_count_up: bool) -> Iterator[Row]:
    """Yields the rows without their first column. With no heading, that column must count up all the way,
    since nothing else tells row numbers from cells in other states."""
    last = None
    for row in rows:
        if must_count_up and row.filled:
            if last is not None and number(row.fields[0]) != last + 1:
                raise row.error("the first column holds neither cells of 0 and 1 nor the rows' numbers")
            last = number(row.fields[0])
        yield row._replace(fields=row.fields[1:])
