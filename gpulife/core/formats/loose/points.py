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

_X = re.compile(r"(?i)(?<![a-z])(?:x|col(?:umn)?)(?![a-z])")
_Y = re.compile(r"(?i)(?<![a-z])(?:y|row)(?![a-z])")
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
    """The names in a heading, and the indices of the columns that matter."""

    names: list[str]
    x: int
    y: int
    state: int | None  # This column says whether the cell is alive.


def columns_named(names: list[str]) -> Columns | None:
    """Returns the columns of a heading, or None unless one of the names means x and another means y."""
    if [name.lower() for name in names[:3]] == [
        "r",
        "c",
    ]:  # Among other names, these letters could be anything.
        return Columns(names, x=1, y=0, state=None)
    xs = [at for at, name in enumerate(names) if _X.search(name)]
    ys = [at for at, name in enumerate(names) if _Y.search(name)]
    if len(xs) != 1 or len(ys) != 1 or xs == ys or sum(map(bool, names)) > _MOST_COLUMNS:
        return None
    state = next((at for at, name in enumerate(names) if _STATE.fullmatch(name)), None)
    return Columns(names, xs[0], ys[0], state)


def matches(table: Table) -> bool:
    rows = table.sample[_count_sizes(table.sample) :]
    pairs = [row for row in rows if _is_pair(row)]
    is_mostly_pairs = 2 * len(pairs) > len(rows) and (len(pairs) > 1 or not table.has_words)
    return _columns_of(table) is not None or (is_mostly_pairs and not _are_a_grid(pairs, table.bracket))


def read(table: Table) -> Document:
    """Returns the listed cells, without any size or count above them, and with a warning of whatever was a
    guess."""
    columns = _columns_of(table)
    sizes = [] if columns else table.sample[: _count_sizes(table.sample)]
    first = table.sample[len(sizes)]
    cells = listed(table, first)
    warnings: list[str] = []
    is_count = bool(sizes) and sizes[-1].filled == [str(cells.population)]
    if not (columns or is_count):
        if any(map(_is_pair, sizes)):  # The lone number below it was no count, so it is a damaged pair.
            raise sizes[-1].error(f"expected {_EXPECTED}, not {sizes[-1].quoted}")
        first_pair = _point(first, None)
        if first_pair and not table.bracket and (others := _without_size(cells, *first_pair)):
            cells = others
            sizes.append(first)
        if sizes:
            taken = ", ".join(row.quoted for row in sizes)
            warnings = [f"{taken} was taken as the size or a count; under '#Life 1.06' every line is a cell"]
        elif Rect(0, 0, 2, 2).contains(cells.bounds):
            warnings = [_COULD_BE_A_GRID]
    position = cells.bounds[:2] if cells and not table.bracket else None
    return Document(cells, position=position, warnings=tuple(warnings))


def listed(table: Table, first: Row) -> Cells:
    """Returns a cell for every row from `first` on."""
    if table.most_rows > MAX_POINTS:
        raise GpulifeError(f"the pattern is too large: it lists more than {MAX_POINTS:,} cells")
    columns = _columns_of(table)
    tidy = _tidy_numbers(table.source_text, first.line) if not columns or len(columns.names) == 2 else None
    if tidy is not None:
        pairs = tidy[:, ::-1] if columns and columns.x else tidy
    else:
        rows = (row for row in dropwhile(lambda row: row is not first, table.all_rows()) if row.filled)
        pairs = np.fromiter(chain.from_iterable(_points(rows, columns)), np.int64).reshape(-1, 2)
    table.refuse_skipped(_is_half_a_pair, _EXPECTED)
    return Cells.from_points(*pairs.T)


def _tidy_numbers(text: bytes, first_line: int) -> NDArray[np.int64] | None:
    """Returns the pairs from that line on, or None unless every line is a bare pair. numpy reads such lines
    many times as fast as they can be split into rows."""
    body = b"".join(text.split(b"\n", first_line - 1)[first_line - 1 :])
    body = re.sub(rb"(?m)^[ \t]*#[ CD].*", b"", body) if b"#" in body else body
    if not body or _UNTIDY_LINE.search(body):
        return None
    return np.fromstring(body.translate(bytes.maketrans(b",;", b"  ")), np.int64, sep=" ").reshape(-1, 2)


def _points(rows: Iterable[Row], columns: Columns | None) -> Iterator[Point]:
    return filter(None, (_point(row, columns) for row in rows))


def _point(row: Row, columns: Columns | None) -> Point | None:
    """Returns the row's cell, or None if the row says that the cell is dead."""
    values = row.filled
    state = "1"
    if columns and not any(row.fields[len(columns.names) :]):
        padded = row.fields + [""] * len(columns.names)
        values = [padded[columns.x], padded[columns.y]]
        if columns.state is not None:
            state = padded[columns.state]
    x, y = map(whole, values) if len(values) == 2 else (None, None)
    if x is None or y is None or number(state or "0") not in (0, 1):
        raise row.error(f"expected {_EXPECTED}, not {row.quoted}")
    return (x, y) if number(state) else None


def _columns_of(table: Table) -> Columns | None:
    """Returns the columns, if a heading names them. A further column of numbers is refused."""
    first = table.sample[0].fields
    is_spaced = not (table.separator or table.bracket)
    for heading in reversed(table.titles):
        names = heading.fields
        if is_spaced and len(first) == len(names) + 1:  # R and pandas print the rows' numbers under no name.
            names = ["", *names]
        # A sentence or a setting such as "x: 3, y: 4" may mention x and y without being a heading.
        is_sentence = is_spaced and len(names) > 2 and len(names) != len(first)
        is_setting = re.search(r"[:=] *-?\d", heading.text)
        if is_sentence or is_setting or not (columns := columns_named(names)):
            continue
        known = (columns.x, columns.y, columns.state)
        others = [
            name
            for at, (name, value) in enumerate(zip(names, first, strict=False))
            if at not in known and not _LABEL.fullmatch(name) and whole(value) is not None
        ]
        if others and not is_spaced:
            raise heading.error(f"the column {others[0][:40]!r} is neither x nor y; delete it")
        return None if others else columns
    return None


def _is_pair(row: Row) -> bool:
    return len(row.filled) == 2 and None not in map(whole, row.filled)


def _is_half_a_pair(row: Row) -> bool:
    """Returns whether the row is a pair that has lost a number, as "n/a,3" has but "Generation 3" has not."""
    has_one_number = sorted(whole(value) is not None for value in row.filled[:3]) == [False, True]
    return has_one_number and bool(re.search(r"[,;\t]", row.text.strip(" \t,;")) or _MISSING.search(row.text))


def _are_a_grid(pairs: list[Row], bracket: str) -> bool:
    """Returns whether the pairs are really rows of cells. Coordinates never repeat, and a sheet that leaves
    its dead cells blank has only ones."""
    values = [tuple(map(number, row.filled)) for row in pairs]
    has_gaps = any(",," in ",".join(row.fields).strip(",") for row in pairs)
    if has_gaps and all(second == 1 for _, second in values):
        return True
    are_cells = all(value in IS_ALIVE for pair in values for value in pair)
    has_repeats = len(set(values)) < len(values)
    has_zeros = any(0 in pair for pair in values)
    return are_cells and (bracket in ("[", "{") or has_repeats or not has_zeros)


def _count_sizes(rows: list[Row]) -> int:
    """Returns how many of the first rows give a size or a count. A pair does only if a lone count follows
    it."""
    count = 0
    for row, below in pairwise(rows[:6]):
        is_above_a_count = len(below.filled) == 1
        is_first_or_lone = count == 0 or len(row.filled) == 1
        is_size = is_above_a_count if _is_pair(row) else is_first_or_lone
        if not (is_size and row.sizes):
            break
        count += 1
    return count


def _without_size(cells: Cells, x: int, y: int) -> Cells | None:
    """Returns the cells without (x, y), if that pair looks like the size of a grid that holds all the others,
    either way round. Otherwise returns None. Cells that are counted from 1 may reach the grid's last row or
    column, and then the pair is a size only if it touches none of them."""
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
