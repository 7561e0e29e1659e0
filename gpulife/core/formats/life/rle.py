"""Run-length encoded patterns, with Golly's extensions for position, generation and bounded grids."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpulife.core.cells.cells import Cells
from gpulife.core.cells.geometry import Point, Rect
from gpulife.core.cells.runs import MAX_RUNS, TooManyRuns
from gpulife.core.formats import symbols
from gpulife.core.formats.comments import Extension, described, description_lines, tagged, without_comments
from gpulife.core.formats.document import SEVERAL_PATTERNS, Document
from gpulife.core.formats.life.viewer_script import without_scripts
from gpulife.core.formats.limits import MAX_COMMENTS_KEPT, MAX_PREAMBLE_BYTES
from gpulife.core.formats.overrides import Overrides
from gpulife.core.formats.states import States
from gpulife.core.formats.text import character_at, line_at, line_error
from gpulife.core.formats.universe import Universe, rule_field
from gpulife.core.rules.rule import LIFE
from gpulife.core.system.errors import GpulifeError

# It does not match source code that assigns an array to x.
_HEADER_START = re.compile(rb"\n[ \t]*[`\"]?[xX][ \t]*=(?![ \t]*(?:[a-z][\w.]*)?[\[{(])")
# Other keys, such as h = -1, may come before the rule as well as after it.
_HEADER = re.compile(
    rb"[ \t]*[`\"]?x[ \t]*=[ \t]*(-?\d{1,40})[ \t,;]*y[ \t]*=[ \t]*(-?\d{1,40})[ \t,;]*"
    rb"(?:(?!rule)[a-z_]{1,40}[ \t]*=[ \t]*[-+]?[\w.]{1,40}(?:,-?\d+)?(?![^\s,;])[ \t,;]*){0,20}"
    rb"(\n?[ \t]*rule[ \t]*[=: ][ \t]*)?",
    re.IGNORECASE,
)
_FURTHER_FIELDS = re.compile(rb"#|[,;\s][ \t]*[a-zA-Z_]+[ \t]*=")
_DIGITS, _BLANKS = b"0123456789", b" \t\n\f\v"
_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWX"  # These spell the states from 1 to 24.
_PREFIXES = b"pqrstuvwxy"  # Each adds a further 24 to the letter after it.
_SPELLINGS = [_PREFIXES[:count][-1:] + bytes([letter]) for count in range(11) for letter in _LETTERS]
_LAST_LINE = re.compile(rb"\n[ \t]*[0-9bo$]+!")
_CLOSING = re.compile(rb"(?m)^[^#!\n]*!")  # This finds the first ! that is not in a comment.
_MARKUP = re.compile(rb"\[/?\w{1,20}\]|</?\w{1,20} ?/?>")
_COMMENT_TAG = re.compile(rb"#[CcDNO]? ")
_LINE = re.compile(rb".{0,69}[bo$!.A-X]")
_CHUNK = re.compile(rb"(?s).{1,65536}[A-X]?")  # A chunk never parts a letter from its prefix.
_RUNS_A_CHUNK = 1 << 15
_SHORT = 1000  # Counts below this are spelled from a table.


def header_offset(text: bytes) -> int | None:
    """Returns the offset of the first line that begins with "x =", or None if there is none."""
    found = _HEADER_START.search(b"\n" + text[:MAX_PREAMBLE_BYTES])
    return found.start() if found else None


def read(text: bytes, start: int, overrides: Overrides) -> Document:
    """Reads the pattern whose header begins at `start`. If it has no header, its body begins there."""
    preamble = text[:start]
    box, field, body_start = _header(text, start)
    universe = Universe.parse(field or tagged(preamble, "#r") or "", overrides)
    cells, states_used, warnings, notes = _body(text, body_start, universe.states, box[1])
    is_first = preamble.lstrip().startswith(b"#CXRLE")
    corner, generation, open_size = Extension.read(preamble) if is_first else Extension()
    if not is_first and tagged(preamble, "#CXRLE"):
        warnings.append("the #CXRLE line was ignored, as in Golly, because it is not the first line")
    if corner is None and universe.bounded:
        corner = _centred_corner(cells, box, universe.size)
    document = universe.document(cells.moved(*corner or (0, 0)), corner is not None, states_used)
    document = replace(document, generation=generation, open_size=open_size)
    return described(document.warned(*warnings), preamble + notes)


def _header(text: bytes, start: int) -> tuple[Point, str, int]:
    """Returns the size that the header claims, its rule field, and the offset at which the body starts."""
    if not _HEADER_START.match(b"\n" + text[start : start + 1000]):
        return (0, 0), "", start
    header = _HEADER.match(text, start)
    if header is None:
        raise line_error(text, start, f"expected a header like 'x = 3, y = 3', not {line_at(text, start)}")
    box = int(header[1]), int(header[2])
    rest = text[header.end() : header.end() + 1000].partition(b"\n")[0]
    if not header[3]:
        return box, "", header.end()
    field = _FURTHER_FIELDS.split(rest)[0]
    if b"$" in field or b"!" in field:  # The text was pasted and has lost its line ends.
        rest = field = field.split()[0]
    return box, field.strip(b" \t,;\"'").decode(errors="replace"), header.end() + len(rest)


def _body(
    text: bytes, start: int, states: States, rows_promised: int
) -> tuple[Cells, list[int], list[str], bytes]:
    """Returns the cells, the states that they use, any warnings, and the notes after the ! as comment
    lines."""
    with_comments = text
    end = notes_at = text.find(b"!", start)
    if text.find(b"#", start, len(text) if end < 0 else end) >= 0:
        text = text[:start] + without_comments(text[start:])
        end = text.find(b"!", start)
        closing = _CLOSING.search(with_comments[start:])
        notes_at = start + closing.end() - 1 if closing else -1
    closed = end >= 0
    if not closed:
        end = len(text)
    body, opened, states_used = symbols_of(text, start, end, states)
    counted_last = bool(body) and body[-1] < symbols.DEAD
    if counted_last and not closed:
        last = end - 1 if text.endswith(b"\n") else end
        raise line_error(text, last, "truncated: the RLE stops inside a count")
    body = body.rstrip(symbols.DIGITS)
    cells, rows = symbols.decode_states(body, opened)
    if body.endswith(bytes([symbols.NEXT_ROW])) or not body:
        rows -= 1
        # Some writers drop a last b or $ and leave its count. A row that is only a count has lost its o.
        if counted_last and rows < rows_promised:
            raise line_error(text, end, "a count has no b, o or $ after it")
    if closed:
        rest = without_scripts(text[end : end + MAX_PREAMBLE_BYTES])
        more = header_offset(rest) is not None or _LAST_LINE.search(rest)
        if more:
            return cells, states_used, [SEVERAL_PATTERNS], b""
        return cells, states_used, [], _notes(with_comments, notes_at)
    if rows < rows_promised:
        raise GpulifeError(f"truncated: the RLE stops after {rows} of {rows_promised} rows, with no '!'")
    return cells, states_used, ["the RLE has no closing '!', so its end may be missing"], b""


def _notes(text: bytes, end: int) -> bytes:
    """Returns each line of words after the ! at that offset as a comment. Lines of mere markup are left
    out."""
    after = text[end + 1 : end + MAX_PREAMBLE_BYTES]
    lines = map(bytes.strip, after.split(b"\n", MAX_COMMENTS_KEPT)[:MAX_COMMENTS_KEPT])
    notes = (line for line in lines if re.search(rb"[\w\x80-\xff]", _MARKUP.sub(b"", line)))
    return b"".join((b"\n" if _COMMENT_TAG.match(note) else b"\n#C ") + note for note in notes)


def symbols_of(text: bytes, start: int, end: int, states: States) -> tuple[bytes, bytes, list[int]]:
    """Returns the symbols and the states that `symbols.decode_states` takes for this stretch of RLE, and a
    list of the file's states that it uses."""
    body = text[start:end]
    numbers = b""
    live = b"oA" if states.markers else b"oAxyz"
    if states.count > 2:
        body, numbers = _without_states(body.translate(None, _BLANKS), live, states.count)
        live = b"o"
    translated = body.translate(symbols.symbol_table(b"b.", live, b"$", _DIGITS), _BLANKS)
    if (bad := translated.find(symbols.UNKNOWN)) >= 0:
        character = body.translate(None, _BLANKS)[bad : bad + 2]
        character = character if character in _SPELLINGS and character in text[start:end] else character[:1]
        offset = text.index(character, start)
        found = repr(character.decode()) if len(character) > 1 else character_at(text, offset)
        hint = " (a cell state that this rule does not have?)" if character in _SPELLINGS else ""
        raise line_error(text, offset, f"unexpected {found} in the RLE{hint}")
    used = [state for state in range(states.count) if state in numbers]
    return translated, numbers.translate(bytes(states.opened).ljust(256)), used


def _without_states(body: bytes, live: bytes, count: int) -> tuple[bytes, bytes]:
    """Returns the body with an o for each cell in a state from 1 up, and the state of each o. A state that is
    too high keeps its spelling, so that the caller can report it."""
    by_letter, by_prefix = np.zeros((2, 256), np.uint16)
    by_letter[list(live)] = 1
    by_letter[list(_LETTERS)] = np.arange(1, len(_LETTERS) + 1)
    by_prefix[list(_PREFIXES)] = np.arange(1, len(_PREFIXES) + 1) * len(_LETTERS)
    bodies, states = [], []
    for chunk in _CHUNK.finditer(body):
        characters = np.frombuffer(chunk[0], np.uint8).copy()
        numbers = by_letter[characters]
        added = by_prefix[characters[:-1]] * (characters[1:] - np.uint8(_LETTERS[0]) < len(_LETTERS))
        numbers[:-1][added > 0] = 0
        numbers[1:] += added
        cells = (numbers > 0) & (numbers < count)
        characters[cells] = ord("o")
        bodies.append(characters[np.append((added == 0) | ~cells[1:], True)].tobytes())
        states.append(numbers[cells].astype(np.uint8).tobytes())
    return b"".join(bodies), b"".join(states)


def _centred_corner(cells: Cells, box: Point, grid_size: Point) -> Point | None:
    """Returns the corner of the header's box when that is centred on a bounded grid, as Golly does it. If the
    header is wrong, the result is None."""
    needed = cells.bounds.right, cells.bounds.bottom
    for least, side, grid_side in zip(needed, box, grid_size, strict=True):
        if side < least or 0 < grid_side < side:
            return None
    return -(box[0] // 2), -(box[1] // 2)


def dumps(document: Document) -> str:
    return b"".join(write(document)).decode()


def write(document: Document) -> Iterator[bytes]:
    cells = document.cells
    yield Extension(document.position, document.generation, document.open_size).line()
    yield description_lines(document, "#N ", "#O ", "#C ")
    field = rule_field(document)
    yield f"x = {cells.width}, y = {cells.height}, rule = {field}\n".encode()
    unfinished = b""
    for chunk in _encoded(cells, has_states=(document.rule or LIFE).states > 2):
        *lines, unfinished = _LINE.findall(unfinished + chunk)
        yield b"\n".join([*lines, b""])
    yield unfinished + b"\n"


def _encoded(cells: Cells, has_states: bool) -> Iterator[bytes]:
    y = run_count = 0
    for xs, ys, lengths, *states in _bands(cells, has_states):
        if (run_count := run_count + len(xs)) > MAX_RUNS:
            raise TooManyRuns
        drops = np.diff(ys, prepend=np.int32(y))
        new_rows = np.flatnonzero(drops != 0)
        gaps = xs - np.append(np.int32(0), xs[:-1] + lengths[:-1])
        gaps[new_rows] = xs[new_rows]
        y = int(ys[-1])
        if has_states:
            tokens = [_tokens(gaps, b"."), _tokens(lengths, b""), _STATE_TOKENS[states[0] - 1]]
        else:
            tokens = [_tokens(gaps, b"b"), _tokens(lengths, b"o")]
        row_ends = _tokens(drops[new_rows], b"$")
        flat = np.stack(tokens, axis=1, dtype=np.result_type(row_ends, *tokens)).reshape(-1)
        yield np.insert(flat, len(tokens) * new_rows, row_ends).tobytes().translate(None, b"\0")
    yield b"!"


def _bands(cells: Cells, has_states: bool) -> Iterator[tuple[NDArray[Any], ...]]:
    """Yields the runs of a few whole rows at a time."""
    runs = cells.local_runs()
    starts = np.unique(runs.ys.searchsorted(runs.ys[::_RUNS_A_CHUNK])).tolist()
    for start, stop in pairwise([*starts, len(runs.ys)]):
        rows = Rect.spanning((0, int(runs.ys[start])), (cells.width - 1, int(runs.ys[stop - 1])))
        yield cells.clipped(rows).state_runs() if has_states else runs.select(slice(start, stop))


def _tokens(counts: NDArray[np.integer], tag: bytes) -> NDArray[np.bytes_]:
    """Returns each count with its tag as NUL-padded bytes. A count of 1 gives only the tag, and 0 gives
    nothing."""
    if counts.max(initial=0) < _SHORT:
        return _SHORT_TOKENS[tag].take(counts)
    distinct, which = np.unique(counts, return_inverse=True)
    return _spelled(distinct.tolist(), tag).take(which)


def _spelled(counts: Iterable[int], tag: bytes) -> NDArray[np.bytes_]:
    spellings = [b"%d%s" % (count, tag) if count > 1 else tag if count else b"" for count in counts]
    return np.array(spellings, np.bytes_)


_SHORT_TOKENS = {tag: _spelled(range(_SHORT), tag).astype("S4") for tag in (b"b", b"o", b"$", b".", b"")}
_STATE_TOKENS = np.array(_SPELLINGS, "S4")
