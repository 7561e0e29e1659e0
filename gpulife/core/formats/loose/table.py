"""Rows of fields, which is what all loose text becomes, and the values that a field can have."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from gpulife.core.system.errors import GpulifeError

IS_ALIVE = {0.0: False, 1.0: True, 255.0: True}  # These are all the values that a cell may have.
_SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+]?\d{1,40}(?:[.,]\d{0,40})?(?:e[-+]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},000")  # This could be a thousand, or one with a decimal comma.
_TRUTH_VALUES = {"false": 0.0, "true": 1.0}
# A size or a count is written as 9, 24x30 or "11 cells".
_SIZE = re.compile(r"[1-9]\d{0,8}(?: ?[ xX×] ?[1-9]\d{0,8}){0,2}|\d{1,9} [a-zA-Z]{3}[a-zA-Z ]*", re.ASCII)


class Row(NamedTuple):
    line: int  # counting from 1
    text: str
    fields: list[str]

    @property
    def filled(self) -> list[str]:
        """The fields that are not blank."""
        return [value for value in self.fields if value]

    @property
    def quoted(self) -> str:
        """The start of the row in quotes, for use in a message."""
        return repr(self.text.strip()[:40])

    @property
    def sizes(self) -> list[int]:
        """The row's numbers, if it could give a size or a count. Otherwise the list is empty."""
        text = " ".join(self.filled[:9])
        if not _SIZE.fullmatch(text) or not self.fields[0]:
            return []
        return [int(digits) for digits in re.findall(r"\d+", text)]

    def error(self, cause: str) -> GpulifeError:
        return GpulifeError(f"line {self.line}: {cause}")


@dataclass
class Table:
    rows: Iterator[Row]  # A large file is split as it is read, so these can be gone through only once.
    most_rows: int  # This is known before the rows are read, so a huge file can be refused at once.
    titles: list[Row] = field(default_factory=list)  # These are the lines of words above the rows.
    notes: list[Row] = field(default_factory=list)  # Words below the rows are added as the rows are read.
    separator: str = ""  # It is empty if white space separates the fields.
    bracket: str = ""  # In source code, each row opens with this bracket.
    source_text: bytes = b""  # The rows are lines of this text. For source code it is empty.
    warnings: tuple[str, ...] = ()
    damage: GpulifeError | None = None  # It is reported only if the rows themselves show no fault.

    def __post_init__(self) -> None:
        self._opening = list(islice(self.rows, _SAMPLE_ROWS))
        self.sample = [row for row in self._opening if row.filled]  # These decide what the table is.

    @property
    def has_words(self) -> bool:
        """Whether there are titles or notes, other than in comments."""
        return any(row.text for row in (*self.titles, *self.notes))

    def all_rows(self) -> Iterator[Row]:
        yield from self._opening
        yield from self.rows

    def refuse_skipped(self, is_damaged_row: Callable[[Row], bool], expected: str) -> None:
        """Raises an error if a title or a note is really a damaged row, which must not be dropped as mere
        words. Call this after reading the rows, when the notes are known."""
        for row in (*self.titles, *self.notes):
            if is_damaged_row(row):
                raise row.error(f"expected {expected}, not {row.quoted}")


@lru_cache(maxsize=4096)
def number(value: str) -> float | None:
    """Returns the number that a field spells, as in 1, 1.0, 1,0 or TRUE, or None if it spells none."""
    value = value.lower()
    return float(value.replace(",", ".")) if _NUMBER.fullmatch(value) else _TRUTH_VALUES.get(value)


@lru_cache(maxsize=4096)
def whole(value: str) -> int | None:
    """Returns the field as a whole number that can be a coordinate, or None if it is not one."""
    found = None if value.isalpha() or _THOUSANDS.fullmatch(value) else number(value)
    return int(found) if found is not None and found.is_integer() and abs(found) <= 2**53 else None
