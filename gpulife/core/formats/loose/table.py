"""Rows of fields, which is what all loose text becomes, and the values that a field can have."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from gpulife.core.system.errors import GpulifeError

IS_ALIVE = {0.0: False, 1.0: True, 255.0: True}  # by a cell's value
_SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+]?\d{1,40}(?:[.,]\d{0,40})?(?:e[-+]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},000")  # This could be a thousand, or one with a decimal comma.
_TRUTH_VALUES = {"false": 0.0, "true": 1.0}
_SIZE = re.compile(
    r"[1-9]\d{0,8}(?: ?[ xX×] ?[1-9]\d{0,8}){0,2}|\d{1,9} [a-zA-Z]{3}[a-zA-Z ]*", re.ASCII
)  # 9, 24x30, "11 cells"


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
        """Its start, for a message."""
        return repr(self.text.strip()[:40])

    @property
    def sizes(self) -> list[int]:
        """Its numbers, if it could be a line that gives a size or a count. Otherwise the list is empty."""
        text = " ".join(self.filled[:9])
        return (
            [int(digits) for digits in re.findall(r"\d+", text)]
            if _SIZE.fullmatch(text) and self.fields[0]
            else []
        )

    def error(self, cause: str) -> GpulifeError:
        return GpulifeError(f"line {self.line}: {cause}")


@dataclass
class Table:
    rows: Iterator[Row]  # A large file is split as it is read, so these can be gone through only once.
    length: int  # the most rows that there can be
    titles: list[Row] = field(default_factory=list)  # the lines of words above the rows, the nearest last
    notes: list[Row] = field(default_factory=list)  # those below; they are known once the rows have been read
    separator: str = ""  # between the fields, unless that is white space
    bracket: str = ""  # with which each row opens, in source code
    plain_text: bytes = b""  # the text that the lines are numbered by, unless it is source code
    warnings: tuple[str, ...] = ()
    damage: GpulifeError | None = None  # It is reported only if the rows themselves show no fault.

    def __post_init__(self) -> None:
        self._opening = list(islice(self.rows, _SAMPLE_ROWS))
        self.sample = [row for row in self._opening if row.filled]  # The form is told from these.

    @property
    def has_words(self) -> bool:
        """Whether there are titles or notes, other than in comments."""
        return any(row.text for row in (*self.titles, *self.notes))

    def all_rows(self) -> Iterator[Row]:
        yield from self._opening
        yield from self.rows

    def refuse_skipped(self, is_damaged_row: Callable[[Row], object], expected: str) -> None:
        """Call after reading the rows. A damaged row at either end must not be dropped as mere words."""
        for row in filter(is_damaged_row, [*self.titles, *self.notes]):
            raise row.error(f"expected {expected}, not {row.quoted}")


@lru_cache(maxsize=4096)
def number(value: str) -> float | None:
    """The number that a field spells, as in 1, 1.0, 1,0 or TRUE."""
    value = value.lower()
    return float(value.replace(",", ".")) if _NUMBER.fullmatch(value) else _TRUTH_VALUES.get(value)


@lru_cache(maxsize=4096)
def whole(value: str) -> int | None:
    """The field as a coordinate."""
    found = None if value.isalpha() or _THOUSANDS.fullmatch(value) else number(value)
    return int(found) if found is not None and found.is_integer() and abs(found) <= 2**53 else None
