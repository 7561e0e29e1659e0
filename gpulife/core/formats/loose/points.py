"""A table as a list of live cells, with an x and a y in each row."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells import runs
from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.formats.document import Document
from gpulife.core.formats.limits import MAX_POINTS
from gpulife.core.formats.loose.table import IS_ALIVE, Row, Table, number, whole
from gpulife.core.system.errors import GpulifeError

_X, _Y = (re.compile(rf"(?i)(?<![a-z])(?:{name})(?![a-z])") for name in ("x|col(?:umn)?", "y|row"))
_STATE = re.compile(r"(?i)(?:is.?)?a?live|state|status|value|on")
_LABEL = re.compile(r"(?i)|#|n[or]?\.?|i|id|index|cell|unnamed.*")
_MOST_COLUMNS = 8
_MISSING = re.compile(r"(?i)\b(?:n/?a|nan|null|none|inf)\b")
_UNTIDY_LINE = re.compile(rb"(?m)^(?![ \t]*(?:[-+]?\d{1,18}[ \t,;]+[-+]?\d{1,18}[ \t]*)?$)")
_EXPECTED = "two whole numbers"
_COULD_BE_A_GRID = (
    "read as coordinates, but it could be a grid of 0 and 1; "
    "start it with '#Life 1.06', or put each row in [ ] for a grid"
)


class Columns(NamedTuple):
    names: list[str]
    x: int
    y: int
    state: int | None  # It says whether the cell is alive.


def columns_named(names: list[str]) -> Columns | None:
    """Returns None unless one of the names is x and another is y."""
    xs, ys = ([at for at, name in enumerate(names) if axis.search(name)] for axis in (_X, _Y))
    if len(xs) != 1 or len(ys) != 1 or xs == ys or sum(map(bool, names)) > _MOST_COLUMNS:
        return None
    return Columns(
        names, xs[0], ys[0], next((at for at, name in enumerate(names) if _STATE.fullmatch(name)), None)
    )


def matches(table: Table) -> bool:
    rows = table.sample[_count_sizes(table.sample) :]
    pairs = [row for row in rows if _is_pair(row)]
    is_mostly_pairs = 2 * len(pairs) > len(rows) and (len(pairs) > 1 or not table.has_words)
    return _columns_of(table) is not None or (is_mostly_pairs and not _are_a_grid(pairs, table.bracket))


def read(table: Table) -> Document:
    """Also leaves out a size or a count above the pairs, and warns of whatever was a guess."""
    columns = _columns_of(table)
    sizes = [] if columns else table.sample[: _count_sizes(table.sample)]
    first = table.sample[len(sizes)]
    cells, warnings = listed(table, first), list[str]()
    is_count = bool(sizes) and sizes[-1].filled == [str(cells.population)]
    if not (columns or is_count):
        if any(map(_is_pair, sizes)):  # The lone number below it was no count, so it is a damaged pair.
            raise sizes[-1].error(f"expected {_EXPECTED}, not {sizes[-1].quoted}")
        if not table.bracket and (others := _inside_size(cells, *_point(first, None) or (0, 0))):
            cells, sizes = others, [*sizes, first]
        if sizes:
            taken = ", ".join(row.quoted for row in sizes)
            warnings = [f"{taken} was taken as the size or a count; under '#Life 1.06' every line is a cell"]
        elif Rect(0, 0, 2, 2).contains(cells.bounds):
            warnings = [_COULD_BE_A_GRID]
    position = cells.bounds[:2] if cells and not table.bracket else None
    return Document(cells, position=position, warnings=tuple(warnings))


def listed(table: Table, first: Row) -> Cells:
    """A cell for every row from that one on."""
    if table.length > MAX_POINTS:
        raise GpulifeError(f"the pattern is too large: it lists more than {MAX_POINTS:,} cells")
    columns = _columns_of(table)
    tidy = _tidy_numbers(table.plain_text, first.line) if not columns or len(columns.names) == 2 else None
    if tidy is not None:
        pairs = tidy[:, ::-1] if columns and columns.x else tidy
    else:
        rows = (row for row in dropwhile(lambda row: row is not first, table.all_rows()) if row.filled)
        pairs = np.fromiter(chain.from_iterable(_points(rows, columns)), np.int64).reshape(-1, 2)
    table.refuse_skipped(_is_half_a_pair, _EXPECTED)
    return Cells.from_points(*pairs.T)


def _tidy_numbers(text: bytes, first_line: int) -> NDArray[np.int64] | None:
    """Where every line is a bare pair, numpy reads them many times as fast as rows can be split."""
    body = b"".join(text.split(b"\n", first_line - 1)[first_line - 1 :])
    body = re.sub(rb"(?m)^[ \t]*#[ CD].*", b"", body) if b"#" in body else body
    if not body or _UNTIDY_LINE.search(body):
        return None
    return np.fromstring(body.translate(bytes.maketrans(b",;", b"  ")), np.int64, sep=" ").reshape(-1, 2)


def _points(rows: Iterable[Row], columns: Columns | None) -> Iterator[Point]:
    return filter(None, (_point(row, columns) for row in rows))


def _point(row: Row, columns: Columns | None) -> Point | None:
    """Returns None for a cell that the row says is dead."""
    values, state = row.filled, "1"
    if columns and not any(row.fields[len(columns.names) :]):
        padded = row.fields + [""] * len(columns.names)
        values, state = (
            [padded[columns.x], padded[columns.y]],
            "1" if columns.state is None else padded[columns.state],
        )
    x, y = map(whole, values) if len(values) == 2 else (None, None)
    if x is None or y is None or number(state or "0") not in (0, 1):
        raise row.error(f"expected {_EXPECTED}, not {row.quoted}")
    return (x, y) if number(state) else None


def _columns_of(table: Table) -> Columns | None:
    """The columns, if a heading names them. Any other column of numbers is refused."""
    first = table.sample[0].fields
    is_spaced = not (table.separator or table.bracket)
    for heading in reversed(table.titles):
        # R and pandas print the rows' numbers under no name.
        names = (
            ["", *heading.fields] if is_spaced and len(first) == len(heading.fields) + 1 else heading.fields
        )
        is_sentence = is_spaced and 2 < len(names) != len(first)  # It may well have an x and a y.
        if is_sentence or re.search(r"[:=] *-?\d", heading.text) or not (columns := columns_named(names)):
            continue
        others = [
            name
            for at, (name, value) in enumerate(zip(names, first, strict=False))
            if at not in columns[1:] and not _LABEL.fullmatch(name) and whole(value) is not None
        ]
        if others and not is_spaced:
            raise heading.error(f"the column {others[0][:40]!r} is neither x nor y; delete it")
        return None if others else columns
    return None


def _is_pair(row: Row) -> bool:
    return len(row.filled) == 2 and None not in map(whole, row.filled)


def _is_half_a_pair(row: Row) -> bool:
    """As "n/a,3" is, but not "Generation 3"."""
    has_one_number = sorted(whole(value) is not None for value in row.filled[:3]) == [False, True]
    return has_one_number and bool(re.search(r"[,;\t]", row.text.strip(" \t,;")) or _MISSING.search(row.text))


def _are_a_grid(pairs: list[Row], bracket: str) -> bool:
    """Whether they are a grid that is two cells wide. Coordinates never repeat, and a sheet that leaves its
    dead cells blank has only ones."""
    values = [tuple(map(number, row.filled)) for row in pairs]
    has_gaps = any(",," in ",".join(row.fields).strip(",") for row in pairs)
    if has_gaps and all(second == 1 for _, second in values):
        return True
    are_cells = all(value in IS_ALIVE for pair in values for value in pair)
    has_repeats, has_zeros = len(set(values)) < len(values), any(0 in pair for pair in values)
    return are_cells and (bracket in ("[", "{") or has_repeats or not has_zeros)


def _count_sizes(rows: list[Row]) -> int:
    """How many rows stand above the pairs. A pair is among them only if a lone count follows it."""
    count = 0
    for row, below in pairwise(rows[:6]):
        is_size = len(below.filled) == 1 if _is_pair(row) else len(row.filled) == 1 or not count
        if not (is_size and row.sizes):
            break
        count += 1
    return count


def _inside_size(cells: Cells, x: int, y: int) -> Cells | None:
    """The other cells, if they fit a grid of that size either way round. Counted from 1 they may reach its
    last row, and then the pair must be no neighbour of theirs."""
    box = cells.bounds
    if cells.population < 3 or min(box.x, box.y) < 0 or max(x, y) + 1 < max(box.right, box.bottom):
        return None
    xs, ys = np.array(runs.points(cells.local_runs())) + np.array([[box.x], [box.y]])
    others = (xs != x) | (ys != y)
    slack = max(
        min(width - xs[others].max(), height - ys[others].max()) for width, height in ((x, y), (y, x))
    )
    is_alone = cells.clipped(Rect(x - 1, y - 1, 3, 3)).population == 1
    return Cells.from_points(xs[others], ys[others]) if slack > 0 or (slack == 0 and is_alone) else None
