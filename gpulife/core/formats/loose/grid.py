"""A table as a grid of 0 and 1, in any spelling of those numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from gpulife.core.formats import symbols
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import MAX_SIDE, check_side
from gpulife.core.formats.loose.table import IS_ALIVE, Row, Table, number
from gpulife.core.system.errors import GpulifeError

_DIGITS = re.compile("[01]+")


def matches(table: Table) -> bool:
    """A single row counts only if it is a sheet's or all there is, since prose may have a 1 on a line."""
    rows = [row for row in table.sample if _is_mostly_cells(row)]
    is_all = len(table.sample) == 1 and (bool(table.separator) or not table.has_words)
    return bool(table.bracket) or len(rows) > 1 or (len(rows) == 1 and is_all)


def read(table: Table) -> Document:
    if table.length > MAX_SIDE:
        raise GpulifeError(f"the pattern is too large: a grid of cells has up to {MAX_SIDE:,} rows")
    top, sample = table.sample[0], table.sample
    is_sheet = len(sample) > 1 and not table.bracket
    size, labels = (_size_in(top, sample[1]), _column_numbers(top)) if is_sheet else ([], 0)
    sample = sample[1:] if size or labels else sample
    # A sheet may leave its dead cells blank. In any other, a blank row is only layout.
    has_blanks = bool(table.separator) and not any(
        number(value) == 0 for row in sample for value in row.fields[1:]
    )
    has_blanks &= not any(number(row.fields[0]) == 0 for row in sample[1:])
    rows: Iterator[Row] = dropwhile(lambda row: row is not sample[0], table.all_rows())
    rows = (row for row in rows if row.filled or (has_blanks and row.fields))
    first_column = [row.fields[0] for row in sample[:3]]
    if (labels and _width(sample[0].fields) > labels) or (
        is_sheet and len(sample) > 2 and _count_up(first_column)
    ):
        rows = _without_row_numbers(rows, must_count_up=not labels)
    body, found = _symbols(rows, is_ragged=has_blanks)
    if size and not labels and sorted(found) != sorted(size):
        raise GpulifeError(f"{top.quoted} is not the size of the {found[0]}x{found[1]} grid below it")
    return Document(symbols.decode(body)[0])


def _cells(row: Row) -> list[str]:
    """Its fields, or each digit of a row such as 0110."""
    is_unseparated = len(row.fields) == 1 and _DIGITS.fullmatch(row.fields[0])
    return list(row.fields[0][: MAX_SIDE + 1]) if is_unseparated else row.fields


def _is_mostly_cells(row: Row) -> bool:
    values = [value for value in _cells(row)[:100] if value]
    return 2 * sum(number(value) in IS_ALIVE for value in values) >= len(values)


def _width(values: list[str]) -> int:
    """How many values there are before any blank ones at the end."""
    return next((count for count in range(len(values), 0, -1) if values[count - 1]), 0)


@lru_cache(maxsize=64)
def _symbol(value: str) -> int:
    found = number(value) if value else 0
    return symbols.UNKNOWN if found not in IS_ALIVE else symbols.LIVE if IS_ALIVE[found] else symbols.DEAD


def _symbols(rows: Iterator[Row], is_ragged: bool) -> tuple[bytes, tuple[int, int]]:
    """The rows as `symbols.decode` takes them, and the width and height of their grid."""
    body, first, height = bytearray(), list[str](), 0
    for height, row in enumerate(rows, 1):
        values = _cells(row)
        check_side(len(values), height)
        states, first = bytes(map(_symbol, values)), first or values
        if (bad := states.find(symbols.UNKNOWN)) >= 0:
            hint = "; numpy prints only part of a large array, so use savetxt" if values[bad] == "..." else ""
            raise row.error(f"expected 0 or 1 in a grid of cells, not {values[bad][:40]!r}{hint}")
        if not is_ragged and (_width(values) > len(first) or _width(first) > len(values)):
            raise row.error(f"this row has {len(values):,} values, but the first has {len(first):,}")
        body += states
        body.append(symbols.NEXT_ROW)
    return bytes(body), (_width(first), height)


def _size_in(row: Row, below: Row) -> list[int]:
    """The two sides, if the row gives them or a square's one. "1 1" and "110" may well be cells."""
    sides = row.sizes if len(row.sizes) < 3 and not re.search("[a-z]{3}", row.text) else []
    is_cells = sides in ([1], [1, 1]) or (
        len(sides) == 1 and _DIGITS.fullmatch(row.text.strip()) and len(_cells(below)) < sides[0]
    )
    return [] if is_cells else (sides * 2)[:2]


def _column_numbers(row: Row) -> int:
    """How many columns the row numbers, if it is such a heading."""
    return len(row.filled) if len(row.fields) > 2 and len(row.filled) > 1 and _is_numbering(row) else 0


def _is_numbering(row: Row) -> bool:
    return _count_up(row.filled) and (len(row.filled) > 2 or row.fields == ["", "0", "1"])


def _count_up(values: list[str]) -> bool:
    return any(all(number(value) == n for n, value in enumerate(values, first)) for first in (0, 1))


def _without_row_numbers(rows: Iterator[Row], must_count_up: bool) -> Iterator[Row]:
    """With no heading, only their counting up tells the rows' numbers from cells in other states."""
    last = None
    for row in rows:
        if must_count_up and row.filled:
            if last is not None and number(row.fields[0]) != last + 1:
                raise row.error("the first column holds neither cells of 0 and 1 nor the rows' numbers")
            last = number(row.fields[0])
        yield row._replace(fields=row.fields[1:])
