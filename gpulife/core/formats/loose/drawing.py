"""A table as a drawing in any two marks, such as X and O, or in one mark among blanks."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile

from gpulife.core.formats import symbols
from gpulife.core.formats.document import Document
from gpulife.core.formats.loose.table import Row, Table, number

# These are the marks of the plaintext format. One picture may mix any of them.
DEAD = ".-_"
LIVE = "Oo*Xx@"
# Marks are ranked by their ink. One that is not listed ranks between the hollow and the solid ones.
BLANK = DEAD + "·⋅∙–—"
_HOLLOW = "0Oo◻□▫☐⬜○◯◦⚪░"
_SOLID = "1#*Xx@◼■▪⬛●•⚫█▓"
_LAYOUT = set(' \t\n,;"')
_PUNCTUATION = set("'[](){}$!23456789")  # These belong to other formats, and are never marks.


def marks_in(lines: Iterable[str]) -> set[str]:
    return set("".join(lines)) - _LAYOUT


def is_drawn(marks: set[str]) -> bool:
    """Returns whether one picture could have all these marks."""
    return len(marks) <= 2 or _are_plaintext(marks)


def matches(table: Table) -> bool:
    rows = list(dropwhile(_is_size, table.sample))
    text = "\n".join(row.text for row in rows)
    counts = Counter(mark for mark in text if mark not in _LAYOUT and mark != table.separator)
    marks = set(counts)
    if not is_drawn(marks):  # A few other characters are damage, which `read` reports.
        marks = {mark for mark, _ in counts.most_common(2)}
        if sum(counts[mark] for mark in marks) < 0.75 * counts.total() or marks & set("01"):
            return False
    is_sheet = _is_sheet(table, rows)
    if table.bracket or not marks or marks & _PUNCTUATION or (table.separator.strip() and not is_sheet):
        return False
    if marks == {"1"}:  # Ones among spaces are a drawing, unless they line up as numbers do.
        return " " in text and not is_sheet and ("11" in text or len({row.text for row in rows}) > 1)
    if marks <= {"0", "1"} or (marks & {"0", "1"} and all(map(_is_numbers, rows))):
        return False
    if marks <= set(BLANK + _HOLLOW + _SOLID) or marks == {"b", "o"}:
        return len(text.strip()) > 2 or not table.has_words
    if any(mark.isalpha() for mark in marks):  # A few short words are not a picture.
        return len(marks) == 2 and len(rows) > 2 and counts.total() >= 3 * len(rows)
    return len(rows) > 1 or not text.isascii()


def read(table: Table) -> Document:
    rows = list(dropwhile(lambda row: not row.filled or _is_size(row), table.all_rows()))
    is_sheet = _is_sheet(table, rows)
    lines = ["".join(value or " " for value in row.fields) if is_sheet else row.text for row in rows]
    text = "\n".join(lines).replace("\t", "")
    counts = {mark: text.count(mark) for mark in set(text) - set(" \n")}
    dead, live, warnings = _dead_and_live(counts)
    marks = set(dead + live)
    if marks.intersection(counts) <= set(dead):
        raise rows[0].error("every mark of this picture stands for a dead cell; draw the live ones as 'O'")

    def is_mostly_marks(row: Row) -> bool:
        return 2 * sum(map(row.text.count, marks)) > len(row.text)

    table.refuse_skipped(is_mostly_marks, "a row of the picture")
    spaces_are_layout = bool(dead) and not is_sheet  # Otherwise they are the dead cells.
    if counts.keys() - marks or (spaces_are_layout and " " in text):
        marks_touch = re.search(r"\S\S", text) is not None
        _check_rows(rows, lines, marks, forbids_gaps=spaces_are_layout and marks_touch)
    codes = {" ": None if spaces_are_layout else chr(symbols.DEAD), "\n": chr(symbols.NEXT_ROW)}
    codes |= dict.fromkeys(dead, chr(symbols.DEAD)) | dict.fromkeys(live, chr(symbols.LIVE))
    return Document(symbols.decode(text.translate(str.maketrans(codes)).encode())[0], warnings=warnings)


def _are_plaintext(marks: set[str]) -> bool:
    return marks <= set(DEAD + LIVE) and not marks.isdisjoint(DEAD)


def _is_sheet(table: Table, rows: list[Row]) -> bool:
    """Returns whether the rows come from a spreadsheet that has one mark, or none, in each field."""
    return bool(table.separator) and all(len(value) < 2 for row in rows for value in row.fields)


def _is_size(row: Row) -> bool:
    return bool(row.sizes) and marks_in([row.text]) != {"1"}


def _is_numbers(row: Row) -> bool:
    return len(row.filled) > 1 and all(number(value) is not None for value in row.filled)


def _check_rows(rows: list[Row], lines: list[str], marks: set[str], forbids_gaps: bool) -> None:
    for row, line in zip(rows, lines, strict=True):
        if unexpected := set(line) - marks - set(" \t"):
            raise row.error(f"unexpected {min(unexpected, key=line.index)!r} in a picture of cells")
        if forbids_gaps and " " in line.strip():
            raise row.error("a space between cells: write each dead cell as '.'")


def _dead_and_live(counts: dict[str, int]) -> tuple[str, str, tuple[str, ...]]:
    """Returns the dead marks, the live marks, and a warning if the choice was a guess. The mark with more ink
    is alive, unless it fills so much of the picture that it must be the background."""

    def ink(mark: str) -> int:
        return 0 if mark in BLANK else 1 if mark in _HOLLOW else 3 if mark in _SOLID else 2

    if _are_plaintext(set(counts)):
        return DEAD, LIVE, ()
    if counts.keys() == {"b", "o"}:  # They mean what they do in RLE.
        return "b", "o", ()
    commonest = sorted(counts, key=lambda mark: (-counts[mark], mark))[:2]
    *lighter, heavy = sorted(commonest, key=ink)
    if not lighter:
        return (heavy, "", ()) if heavy in BLANK else ("", heavy, ())
    light = lighter[0]
    is_inverted = light not in BLANK and counts[heavy] > 2 * counts[light]
    dead, live = (heavy, light) if is_inverted else (light, heavy)
    is_hollow_and_solid = light in _HOLLOW and heavy in _SOLID and not light.isalpha()
    is_certain = light in BLANK or (is_hollow_and_solid and not is_inverted)
    guess = f"{live!r} was taken as alive and {dead!r} as dead; if not, write the dead cells as '.'"
    return dead, live, () if is_certain else (guess,)
